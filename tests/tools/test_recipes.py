"""The recipes' own commands, run here. Only the scheduler and the choice of cases are replaced."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[2] / "examples" / "ci"
SBATCH = """
shift 2
for task in 1 2 3 4; do
  [ "$task" = "$LOST" ] || SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=4 "$@" || status=$?
done
exit "${status:-0}"
"""
# Swaps the recipe's GPU cases for a host variant. A floor of a second keeps noise from the gate.
PROGRAM = """
for word; do
  shift
  case $word in
    --require-gpu) set -- "$@" --rounds=1 --axis=n=100,200,300,400 --axis=type=u32 ;;
    compare) set -- "$@" compare --floor=1000000 ;;
    *host_*) set -- "$@" ^reduce/host_std ;;
    *) set -- "$@" "$word" ;;
  esac
done
"""


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\n" + body)
    path.chmod(0o755)


@pytest.fixture
def shell(cubscope):
    folder = cubscope.folder
    script(folder / "build" / "cubscope", f'{PROGRAM}exec {shlex.quote(str(cubscope.path))} "$@"')
    script(folder / "bin" / "sbatch", SBATCH)

    def run(command, **variables):
        environment = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"} | variables
        return subprocess.call(["bash", "-e", "-c", command], cwd=folder, env=environment)

    return run


def test_the_slurm_array_gates_on_all_its_shards(cubscope, shell):
    recipe = shlex.quote(str(RECIPES / "slurm.sh"))
    assert shell(f"{recipe} build/cubscope first") == 0
    merged = json.loads((cubscope.folder / "first" / "results.json").read_text())
    assert len(merged["benchmarks"]) == 4
    assert shell(f"{recipe} build/cubscope second first/results.json") == 0
    assert shell(f"{recipe} build/cubscope third first/results.json", LOST="3") == 1


def test_the_workflows_steps_gate_on_all_its_shards(cubscope, shell):
    jobs = pytest.importorskip("yaml").safe_load((RECIPES / "github-actions.yml").read_text())[
        "jobs"
    ]
    steps = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}

    def workflow(last_step, shards):
        for shard in shards:
            assert shell(steps["Run"], SHARD=shard, SHARDS="4") == 0
        assert shell("rm -rf shards; mkdir shards; mv shard-*.json shards") == 0
        assert shell(steps["Report"]) == 0
        return shell(steps[last_step], GITHUB_STEP_SUMMARY="step-summary")

    assert workflow("Make the baseline", "1234") == 0
    assert workflow("Compare", "1234") == 0
    assert workflow("Compare", "124") == 1
    assert "Failed: 1 missing" in (cubscope.folder / "step-summary").read_text()
