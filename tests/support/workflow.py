"""Runs the jobs of a workflow of GitHub Actions here, as far as examples/ci needs it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import yaml


def copy(source, target):
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


@dataclass
class Job:
    """One run of a job, in a fresh folder."""

    repository: Path
    cache: Path
    folder: Path
    values: dict  # By their names in expressions.
    environment: dict = field(default_factory=lambda: dict(os.environ))
    failed: bool = False
    log: str = ""

    @property
    def workspace(self):
        return self.folder / "workspace"

    def run(self, steps):
        self.workspace.mkdir(parents=True)
        self.values["runner.temp"] = str(self.folder)
        for name, value in self.values.items():
            self.environment[name.upper().replace(".", "_")] = value
        for name in ("OUTPUT", "ENV", "PATH", "STEP_SUMMARY"):
            self.environment[f"GITHUB_{name}"] = str(self.folder / name)
        self.follow(steps)
        return self

    def expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: self.values[name[1]], text)

    def is_due(self, condition):
        if condition == "${{ !cancelled() }}":
            return True
        if condition is None or self.failed:
            return not self.failed
        name, relation, value = condition.split()
        return (self.values[name] == value.strip("'")) == (relation == "==")

    def follow(self, steps):
        for step in steps:
            if not self.is_due(step.get("if")):
                continue
            if "run" in step:
                self.in_shell(step)
            else:
                self.use(step, {k: self.expand(v) for k, v in step.get("with", {}).items()})

    def take_lines(self, name):
        path = self.folder / name
        path.touch()
        lines = path.read_text().splitlines()
        path.unlink()
        return lines

    def in_shell(self, step):
        variables = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.failed |= done.returncode != 0
        self.log += done.stdout
        self.environment |= dict(line.split("=", 1) for line in self.take_lines("ENV"))
        self.environment["PATH"] = ":".join([*self.take_lines("PATH"), self.environment["PATH"]])
        for name, value in (line.split("=", 1) for line in self.take_lines("OUTPUT")):
            self.values[f"steps.{step['id']}.outputs.{name}"] = value

    def use(self, step, given):
        action = step["uses"].split("@")[0]
        if action == "actions/checkout":
            copy(self.repository, self.workspace)
        elif action == "actions/cache/save":
            copy(self.workspace / given["path"], self.cache / given["key"])
        elif action == "actions/cache/restore":
            found = sorted(self.cache.glob(given.get("restore-keys", given["key"]) + "*"))
            if found:
                copy(found[-1], self.workspace / given["path"])
            self.values[f"steps.{step.get('id')}.outputs.cache-hit"] = str(bool(found)).lower()
        elif action != "actions/upload-artifact":
            composite = yaml.safe_load((self.workspace / action / "action.yml").read_text())
            for name, meaning in composite["inputs"].items():
                self.values[f"inputs.{name}"] = given.get(name) or self.expand(meaning["default"])
            self.follow(composite["runs"]["steps"])
