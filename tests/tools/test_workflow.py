"""The example project under the example workflow, from the archive that --archive names."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

yaml = pytest.importorskip("yaml")
workflow = pytest.importorskip("support.workflow")

EXAMPLES = Path(__file__).parents[2] / "examples"


class Project:
    """A repository that has followed docs/ci.md."""

    def __init__(self, folder, archive):
        self.folder = folder
        self.runs = itertools.count(101)
        self.repository = shutil.copytree(EXAMPLES / "project", folder / "repository")
        actions = shutil.copytree(EXAMPLES / "ci/actions", self.repository / ".github/actions")
        self.archive = Path(shutil.copy(archive, folder))
        action = actions / "cubscope" / "action.yml"
        action.write_text(action.read_text().replace("''", self.archive.as_uri(), 1))
        self.jobs = yaml.safe_load((EXAMPLES / "ci/github-actions.yml").read_text())["jobs"]
        (folder / "cache").mkdir()

    def run(self, job, event="pull_request", plant=""):
        number = str(next(self.runs))
        repository = shutil.copytree(self.repository, self.folder / f"commit-{number}")
        build = repository / "CMakeLists.txt"
        build.write_text(build.read_text().replace('PLANT ""', f'PLANT "{plant}"'))
        facts = {"event_name": event, "job": job, "run_attempt": "1", "sha": f"c{number}"}
        facts["run_id"] = number
        values = {f"github.{name}": value for name, value in facts.items()}
        one = workflow.Job(repository, self.folder / "cache", self.folder / number, values)
        return one.run(self.jobs[job]["steps"])


@pytest.fixture
def project(request, tmp_path):
    archive = request.config.getoption("--archive") or pytest.skip("--archive is not given")
    made = Project(tmp_path, archive)
    first = made.run("cubscope")
    assert not first.failed, first.log
    # The other jobs must find it in the cache.
    made.archive.unlink()
    return made


def test_a_runner_without_a_gpu_passes_no_job(project, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    gate, check = project.run("gate", "push"), project.run("check")
    assert (gate.failed, "Built target benchmarks" in gate.log) == (True, True), gate.log
    assert not list(project.folder.glob("cache/baseline.*"))
    assert (check.failed, "few_players (Skipped)" in check.log) == (True, True), check.log


def test_the_planted_mistake_turns_the_check_red(project, gpu):
    green, red = project.run("check"), project.run("check", plant="MISTAKE")
    assert not green.failed, green.log
    (run,) = json.loads((red.workspace / "findings.sarif").read_text())["runs"]
    errors = [one["ruleId"] for one in run["results"] if one["level"] == "error"]
    assert (red.failed, errors) == (True, ["overlap"]), red.log


@pytest.mark.alone
@pytest.mark.parametrize(("job", "name"), [("gate", "^scores/"), ("profile", "in sort_scores")])
def test_the_planted_slowdown_is_red_until_it_is_accepted(project, gpu, job, name):
    for run in (project.run(job, "push"), project.run(job, "push"), project.run(job)):
        assert not run.failed, run.log
    assert len(list((run.workspace / "baseline").iterdir())) == 2
    red = project.run(job, plant="SLOWDOWN")
    assert (red.failed, "slower" in (red.folder / "STEP_SUMMARY").read_text()) == (True, True)
    (project.repository / ".github" / "accepted.txt").write_text(name)
    accepted = project.run(job, plant="SLOWDOWN")
    assert not accepted.failed, accepted.log
