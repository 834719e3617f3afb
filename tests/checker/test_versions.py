"""The checked headers and the kernels with each CCCL given by --cccl. No GPU is needed."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from cub_overloads import overloads_in, program_for

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).with_name("programs")
# Their kernels are listed as unchecked. docs/checker.md names them.
PASSED_THROUGH = re.compile(
    r"Device(Spmv|Find|SegmentedScan|BatchedTopK)::|DeviceFor::ForEachIn|DeviceCopy::Copy|NoNVTX"
)


@pytest.fixture
def nvcc(request, cccl, cubscope):
    compiler, folder = cccl
    flags = cubscope.call("check", "--cflags").stdout.split()

    def compile_with(*arguments, checked=True):
        command = [compiler, "-std=c++17", "-arch=sm_90", "--extended-lambda", f"-I{ROOT}"]
        command += [*(flags if checked else []), f"-I{folder}", *arguments]
        done = subprocess.run(
            command, cwd=cubscope.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr[:4000]

    return compile_with


def unchecked_among(headers, overloads, nvcc, folder):
    (folder / "ask.cu").write_text(program_for(headers, overloads))
    nvcc("ask.cu", "-o", "ask", "-w")
    missed = subprocess.check_output([folder / "ask"], text=True).split()
    return [str(overloads[int(number)]) for number in missed]


def test_every_overload_is_checked_or_knowingly_passed_through(cccl, nvcc, tmp_path):
    found = {header: list(overloads_in(header)) for header in cccl[1].glob("cub/device/*.cuh")}
    covered = {
        header: [one for one in overloads if not PASSED_THROUGH.search(one.api)]
        for header, overloads in found.items()
    }
    overloads = [one for some in covered.values() for one in some]
    assert len(overloads) > 120
    # As if a later CUB had given a reduction one more argument. It alone must be missed.
    known = next(one for one in overloads if one.api == "DeviceReduce::Min")
    planted = replace(known, parameters=[*known.parameters[:-1], *known.parameters[-2:]])
    headers = filter(covered.get, covered)
    assert unchecked_among(headers, [*overloads, planted], nvcc, tmp_path) == [str(planted)]


def test_every_collective_is_checked_or_named_as_unchecked(cccl):
    headers = [*cccl[1].glob("cub/block/*.cuh"), *cccl[1].glob("cub/warp/*.cuh")]
    text = "".join(header.read_text() for header in headers)
    classes = set(re.findall(r"^(?:class|struct) ((?:Block|Warp)\w+)", text, re.M))
    helpers = {name for name in classes if re.search("Type|Callback|Layout|Strategy", name)}
    checked = set(
        re.findall(r"#define (\w+)", (ROOT / "checker/headers/cubscope/names.cuh").read_text())
    )
    named = re.search(
        r"\| Collectives that are not checked .*", (ROOT / "docs/checker.md").read_text()
    )
    assert len(classes & checked) == 21
    assert classes - helpers - checked <= set(re.findall(r"`(\w+)`", named[0]))


@pytest.mark.slow
def test_programs_and_kernels_compile(cccl, nvcc, tmp_path):
    sources = ["collectives.cu", "other_calls.cu", "thrust_calls.cu", "thrust_forms.cu"]
    (tmp_path / "all.cu").write_text("".join(f'#include "{PROGRAMS / name}"\n' for name in sources))
    nvcc("all.cu", "-ptx")
    assert "module_state" in (tmp_path / "all.ptx").read_text()
    for name in ("sort.cu", "topk.cu"):
        nvcc(ROOT / "examples" / name, "-c", "-Werror=all-warnings", checked=False)


def test_the_cases_for_newer_primitives_compile(cccl, nvcc, tmp_path):
    sources = ["find/cub", "find_bound/cub", "segmented_scan/cub", "topk/cub_batched"]
    if not (cccl[1] / "cub/device/device_find.cuh").exists():
        pytest.skip("this CUB has none of them")
    (tmp_path / "all.cu").write_text("".join(f'#include "cases/{name}.cu"\n' for name in sources))
    nvcc("all.cu", "-std=c++20", "-ptx", checked=False)
    assert "segmented_scan" in (tmp_path / "all.ptx").read_text()


def architectures_with_a_policy(header):
    """Some headers also hold the policies of the deterministic sums, which no family calls."""
    text = header.read_text() if header.exists() else ""
    found = re.findall(r"ChainedPolicy<\s*(\d+)0\b|compute_capability\{(\d+), (\d)", text)
    architectures = {int("".join(digits)) for digits in found}
    not_ours = {86, 90} if header.name == "tuning_reduce.cuh" else set()
    return {one for one in architectures - not_ours if one >= 75}


def test_no_tuning_is_said_to_be_missing_that_cub_has(cccl):
    version = int(re.search(r"CUB_VERSION (\d+)", (cccl[1] / "cub/version.cuh").read_text())[1])
    table = (ROOT / "core" / "cub_tunings.hpp").read_text().replace("'", "")
    shared = dict(re.findall(r"> (\w+)(\{.*\});", table))
    rows = re.findall(r'"cub::[\w:]+",\s*"(\w+)",\s*([^"]*)', table)
    assert len(rows) > 20
    seen = set()
    for name, text in rows:
        policies = re.findall(r"\{(\d+)(?:, (\d+))?\}", shared.get(text.split("}")[0], text))
        listed = {int(sm) for sm, since in policies if int(since or 0) <= version}
        tunings = cccl[1] / "cub/device/dispatch/tuning"
        present = architectures_with_a_policy(tunings / f"tuning_{name}.cuh")
        assert present <= listed, name
        seen |= present
    assert 90 in seen


def test_a_cub_outside_the_range_gets_one_message(request, cubscope, tmp_path):
    (tmp_path / "cub").mkdir()
    (tmp_path / "cub" / "version.cuh").write_text("#pragma once\n#define CUB_VERSION 200200\n")
    (tmp_path / "app.cu").write_text("#include <cub/device/device_scan.cuh>\n")
    flags = cubscope.call("check", "--cflags").stdout.split()
    command = [request.config.getoption("--nvcc"), *flags, "-I.", "-c", "app.cu"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "needs CUB 2.3 or later" in done.stderr.split("error: ")[1]
