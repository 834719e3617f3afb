"""The code that advice prints, run in the place of the call that it is for."""

import subprocess

import pytest

COMPARE = """
import torch
ARRAYS = "keys", "values", "indices"
def run(code):
    names = dict(torch=torch, keys=make())
    exec(code.replace("...", "descending=True, stable=True"), names)
    return [(str(names[name].dtype), names[name].tolist()) for name in ARRAYS]
def make():
    return torch.arange(300_000, device="cuda") * 7919 % 8192
print(run({original!r}) == run({pasted!r}), run({original!r}) == run({wrong!r}))
"""


@pytest.mark.slow
def test_cpp_leaves_all_inputs_and_outputs_as_the_call_does(build, gpu):
    printed = subprocess.check_output([build / "tests" / "profiler" / "pasted"], text=True)
    rows = [line.split("\t") for line in printed.splitlines()]
    planted = [name for _, name in rows if name.startswith("planted")]
    assert len(planted) == 3
    assert len(rows) > 60
    assert [name for verdict, name in rows if verdict != "same"] == planted


@pytest.mark.slow
def test_python_gives_the_same_arrays_and_types(build, python):
    lines = (build / "tests" / "profiler" / "pasted_python.txt").read_text().splitlines()
    rows = [line.split("\t") for line in lines]
    assert rows
    script = "".join(
        COMPARE.format(
            original=original,
            pasted="\n".join(code),
            wrong="\n".join(code).replace("int16", "int8"),
        )
        for original, *code in rows
    )
    printed = subprocess.check_output([python("torch"), "-c", script], text=True)
    assert printed == "True False\n" * len(rows)
