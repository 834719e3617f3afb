"""Advice on a program's own types and shapes."""

import json
import subprocess
from pathlib import Path

import pytest


@pytest.mark.slow
def test_a_struct_is_measured_at_its_size_in_each_shape(profile, cubscope, gpu, with_nvcc):
    architecture = gpu["compute_capability"].replace(".", "")
    source = Path(__file__).with_name("large_values.cu")
    build = [with_nvcc["CUDACXX"], "-g", "-std=c++17", f"-arch=sm_{architecture}", source]
    subprocess.run(build, cwd=cubscope.folder, check=True)

    def notes_of(run):
        assert run.status == 0, run.stderr
        return " ".join(run.results["sites"][0]["notes"])

    plain = notes_of(profile("./a.out"))
    assert "with 4-byte values and ascending order" in plain
    assert "is no nvcc" in plain

    run = profile("./a.out", flags=["--capture=kept"], **with_nvcc)
    print(run.stderr)
    assert "measured with" not in notes_of(run)
    calls = json.loads((cubscope.folder / "kept" / "calls.json").read_text())["calls"]
    real = {"values": 52, "direction": "descending"}
    assert [(one["type"], one["settings"]) for one in calls] == [("i64", real)] * 3

    replay = cubscope.run("/cub_gather/", "--replay=kept", "--profile", **with_nvcc)
    assert [("validated" in one["reason"]) for one in replay.entries] == [True] * 3
    assert {one["params"]["n"] for one in replay.entries} == {1 << 22, 1 << 19, 1 << 16}
    stood_in = cubscope.run("/cub_radix/", "--replay=kept", "--profile")
    assert (stood_in.status, "runs with 4-byte values" in stood_in.stdout) == (0, True)
