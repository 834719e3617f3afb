"""The proof that a functor has no effects, as ptxas reports it. No GPU is needed."""

import re
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).with_name("programs")
PURE = {"ByTable", "ByString", "ChangesItsCopy", "TakesRvalues"}
OTHERS = {"Adds", "StoresOnATie", "Prints", "Remembers", "TakesOtherItems"}
PROGRAM = """\
#include <cubscope/user_code.cuh>
#include "functors.cuh"
using namespace cubscope::checked;
using namespace scenario::functors;
"""


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("-arch=sm_75", PURE),
        ("-arch=sm_90 -rdc=true", PURE),
        ("-arch=sm_90 -Xptxas=-O0", PURE),
        ("-arch=sm_90 -G", set()),
    ],
)
def test_only_a_functor_without_effects_loses_its_witness(request, cubscope, flags, shown):
    command = [request.config.getoption("--nvcc"), *flags.split(), "-Xptxas=-v", "-cubin"]
    assert without_witness(cubscope, command) == shown


@pytest.mark.parametrize(("level", "shown"), [("-O2", PURE), ("-O0", set())])
def test_the_same_holds_with_clang(clang_command, cubscope, level, shown):
    command = [*clang_command, level, "-Xcuda-ptxas", "-v", "--cuda-device-only", "-c"]
    assert without_witness(cubscope, command) == shown


def without_witness(cubscope, command):
    uses = [
        f"auto of_{name} = user_code<ApplyToPair<int, bool>, {name}>;" for name in PURE | OTHERS
    ]
    (cubscope.folder / "all.cu").write_text(PROGRAM + "\n".join(uses))
    command += [*cubscope.call("check", "--cflags").stdout.split(), f"-I{PROGRAMS}", "all.cu"]
    done = subprocess.run(command, cwd=cubscope.folder, capture_output=True, text=True, check=True)
    kernels = re.findall(
        r"entry function '\w+8functors\d+(\w+?)E.*?(Used [^\n]*)", done.stderr, re.S
    )
    assert {name for name, _ in kernels} == PURE | OTHERS
    return {name for name, used in kernels if "smem" not in used}
