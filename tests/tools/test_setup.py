"""What `tools/setup` asks apt for, on a system that is made of stand-ins."""

import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "tools" / "setup"


@pytest.fixture
def installs(tmp_path):
    """Gives the packages that are installed where dpkg lacks some, and some commands exist."""

    def run(lacking, commands):
        log = tmp_path / "apt.log"
        log.touch()
        stand_ins = {
            "dpkg-query": f"case $3 in {'|'.join(lacking)}) exit 1 ;; esac; echo installed",
            "apt-get": f'[ "$1" = update ] || echo "$@" >>{log}',
            "sudo": 'exec "$@"',
        } | dict.fromkeys(commands, "")
        for name, body in stand_ins.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        for name in ("bash", "dirname", "env", "nproc"):
            (tmp_path / name).symlink_to(shutil.which(name))
        subprocess.run([SETUP, "check"], env={"PATH": str(tmp_path)}, check=True)
        return [word for word in log.read_text().split()[1:] if not word.startswith("-")]

    return run


def test_cmake_and_ninja_from_elsewhere_need_no_network(installs):
    assert installs(lacking=["cmake", "ninja-build"], commands=["cmake", "ninja"]) == []


def test_what_is_missing_is_installed(installs):
    missing = ["libfmt-dev", "ninja-build"]
    assert installs(lacking=missing, commands=["cmake"]) == missing
