"""The code that advice prints, run in the place of the call that it is for."""

import subprocess

import pytest


@pytest.mark.slow
def test_cpp_leaves_all_inputs_and_outputs_as_the_call_does(build, gpu):
    printed = subprocess.check_output([build / "tests" / "profiler" / "pasted"], text=True)
    rows = [line.split("\t") for line in printed.splitlines()]
    planted = [name for _, name in rows if name.startswith("planted")]
    assert len(planted) == 3
    assert len(rows) > 60
    assert [name for verdict, name in rows if verdict != "same"] == planted
