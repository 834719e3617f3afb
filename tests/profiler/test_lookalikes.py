"""Advice on calls that look like others, for which the obvious change would be wrong."""

import json
import subprocess
from pathlib import Path

import pytest

LINES = [line.strip() for line in Path(__file__).with_name("lookalikes.cu").read_text().split("\n")]


@pytest.fixture
def lookalikes(build, gpu):
    return build / "tests" / "profiler" / "lookalikes"


def site_named(run, name):
    line = LINES.index(f"// site: {name}") + 2
    (site,) = (site for site in run.results["sites"] if site["line"] == line)
    return site


def codes(run, name):
    return [one["code"] for one in site_named(run, name)["advice"]]


def test_a_call_that_allocates_stays_as_it_is_but_for_its_scratch(profile, lookalikes):
    run = profile(lookalikes, "allocations")
    assert run.status == 0, run.stderr
    for name in ("inclusive sum", "one tile", "unique"):
        (code,) = codes(run, name)
        assert "allocate(allocated)" in code
        assert "cub::" not in code
    for name in ("reduce", "exclusive_scan", "transform_reduce", "reduce_by_key", "count"):
        (code,) = codes(run, name)
        assert code.endswith(
            f"thrust::{name}(thrust::cuda::par(PoolAllocator{{stream}}).on(stream), ...)"
        )
    for name in ("new output", "new flag", "from the host", "vector"):
        assert codes(run, name) == []
    assert run.stderr.count("struct PoolAllocator") == 1


@pytest.mark.alone
def test_a_sort_or_sum_is_replaced_only_by_its_like(profile, lookalikes):
    run = profile(lookalikes, "sorts")
    assert run.status == 0, run.stderr
    assert all("PoolAllocator" in code for code in codes(run, "reversed"))
    assert any(
        "keys, spare_keys" in code or "keys, keys," in code for code in codes(run, "forward")
    )
    replacements = [code for code in codes(run, "copy") if "using Key" not in code]
    assert replacements
    assert all("keys_in, keys_out" in code for code in replacements)
    assert codes(run, "argsort") == codes(run, "from 100") == []


@pytest.mark.parametrize("flag", ["--strip-debug", "--strip-all"])
def test_without_frames_a_reversed_sort_is_still_not_replaced(profile, lookalikes, tmp_path, flag):
    subprocess.run(["strip", flag, "-o", tmp_path / "app", lookalikes], check=True)
    sites = profile(tmp_path / "app", "sorts").results["sites"]
    radix = [site for site in sites if site["end_bit"] is not None]
    assert radix
    # The forward sort cannot be told from it, or else has none of its kernels.
    for site in radix:
        has_copies = any("Radix" not in kernel["name"] for kernel in site["kernels"])
        if has_copies or site["calls"] > 10:
            assert all(one["saves_host_time"] for one in site["advice"]), json.dumps(site)
    assert sum(any(not one["saves_host_time"] for one in site["advice"]) for site in radix) <= 1


@pytest.mark.parametrize("flag", ["--no-advice", "--capture=kept"])
def test_no_launch_waits_for_a_kernel_that_waits_for_the_host(profile, lookalikes, tmp_path, flag):
    run = profile(lookalikes, "held", flags=[flag], CUDA_MODULE_LOADING="EAGER")
    assert run.stdout == "in time\n", run.stderr
    if flag != "--no-advice":
        kept = json.loads((tmp_path / "kept" / "calls.json").read_text())["calls"]
        assert sorted(call["family"] for call in kept) == ["segmented_sort", "sort"]
