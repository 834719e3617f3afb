"""A header from `cubscope tune`, compiled into a program with the call that it gives."""

import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = """
#include "tuned.cuh"
#include "pasted_main.cuh"

int main() {{
  compare_with([](const Arrays& a) {{
    const auto [keys_in, keys_out, values_in, values_out, n, segments, begins, ends, stream] = a;
    {call}
  }});
}}
"""


@pytest.mark.alone
def test_the_pasted_call_gives_the_same_result_in_the_tuned_time(cubscope, gpu, with_nvcc):
    cccl = os.getenv("CUBSCOPE_TUNING_CCCL") or pytest.skip("CUBSCOPE_TUNING_CCCL is not set")
    cccl = Path(cccl).resolve()
    axes = [f"--axis={axis}" for axis in ("values=u32", "n=2^24", "segments=100..400")]
    flags = ["--filter=^segmented_sort/cub/", f"--cccl={cccl}", "--header=tuned.cuh"]
    # The first policies take half a minute to compile, and more on a slow host.
    budget = 60 if os.cpu_count() >= 16 else 120
    run = cubscope.with_results("tune", *flags, *axes, f"--budget={budget}", **with_nvcc)
    assert run.status == 0, run.stdout + run.stderr
    (tuning,) = run.results["tunings"]
    assert "segments=huge" in [other["label"] for other in tuning["elsewhere"]]
    assert "cubscope::DeviceSegmentedSort" in [peer["api"] for peer in tuning["peers"]]

    (cubscope.folder / "app.cu").write_text(PROGRAM.format(call=tuning["code"].split("\n\n")[1]))
    architecture = gpu["compute_capability"].replace(".", "")
    headers = next(cccl.rglob("cub/version.cuh")).parents[1]
    build = [with_nvcc["CUDACXX"], f"-arch=sm_{architecture}", "-std=c++17", "-O1", "app.cu"]
    subprocess.run(
        [*build, "-I", headers, "-I", Path(__file__).parent], cwd=cubscope.folder, check=True
    )
    printed = subprocess.check_output([cubscope.folder / "a.out"], text=True)
    print(run.stdout, printed)
    verdict, before, after = printed.split()
    assert verdict == "same"
    # A policy that did not reach the kernels would take CUB's time, which is several times longer.
    assert 3 * float(after) < float(before)
    assert float(after) == pytest.approx(tuning["after_us"], rel=0.3)
