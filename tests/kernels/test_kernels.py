"""The kernels as a user builds them, as for older GPUs, and under compute-sanitizer."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KERNELS = ["DeviceSegmentedSort", "DeviceSort", "DeviceTopK"]


@pytest.mark.parametrize("name", ["sort", "topk"])
def test_the_example_prints_what_the_docs_say(gpu, build, name):
    printed = subprocess.check_output(build / "examples" / f"{name}_example", text=True)
    assert f"```text\n{printed}```" in (ROOT / "docs" / f"{name}.md").read_text()


@pytest.mark.parametrize("name", ["sort", "topk"])
def test_it_compiles_for_the_oldest_gpu_with_one_include_path(request, tmp_path, name):
    nvcc = [request.config.getoption("--nvcc"), "-std=c++17", "-arch=sm_75", "-Werror=all-warnings"]
    done = subprocess.run(
        [*nvcc, f"-I{ROOT}", ROOT / "examples" / f"{name}.cu", "-c", "-o", tmp_path / "out.o"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("setting", ["compute_75", "compute_80", "green"])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.slow
def test_as_for_an_older_gpu_or_in_a_green_context(gpu, build, kernel, setting):
    # The tests past 2^31 items would not fit the GPU side by side.
    done = subprocess.run(
        [build / "tests" / "kernel_tests", "--gtest_brief=1", f"--gtest_filter={kernel}.*-*2To3*"],
        env=os.environ | {"CUBSCOPE_KERNELS": setting},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    if "[  PASSED  ] 0 tests" in done.stdout:
        pytest.skip(f"this GPU cannot run {setting}")


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck", "synccheck"])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.slow
def test_clean_under_the_sanitizer(gpu, build, kernel, tool):
    if shutil.which("compute-sanitizer") is None:
        pytest.skip("compute-sanitizer is not on PATH")
    tests = [build / "tests" / "kernel_tests", f"--gtest_filter={kernel}.EachRoute*"]
    options = [f"--tool={tool}", "--error-exitcode=9", "--print-limit=5"]
    # The tool's table of mbarriers is too small for the top-k's mailboxes.
    options += ["--num-cuda-barriers=2048"] if tool == "synccheck" else []
    done = subprocess.run(
        ["compute-sanitizer", *options, *tests],
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    assert "[  PASSED  ] 1 test" in done.stdout
