"""`run --kernels`, and what `compare` makes of them."""

import json
import shutil
from pathlib import Path

import pytest
from support.made_up import results, save, timed

FIXTURES = Path(__file__).parents[1] / "fixtures"
ONE_SORT = "type=u32 values=none dist=uniform bits=all n=2^20"


def kernel(name, time, **fields):
    shape = {"launches": 1, "grid": 8, "threads": 256, "registers": 32}
    return {"name": name, "gpu_us": time, "shared_bytes": 0, "local_bytes": 0} | shape | fields


def compare(cubscope, base, new, *flags):
    paths = [
        save(cubscope.folder / name, results(*entries))
        for name, entries in (("a.json", base), ("b.json", new))
    ]
    done = cubscope.call("compare", *paths, "--out=c.json", *flags)
    done.results = json.loads((cubscope.folder / "c.json").read_text())
    return done


def test_compare_names_the_kernel_that_moved_and_what_changed(cubscope):
    base = timed("f/v/n:1", 100, kernels=[kernel("a", 60), kernel("b", 38), kernel("gone", 1)])
    new = timed("f/v/n:1", 120, kernels=[kernel("a", 61), kernel("b", 58, registers=90)])
    done = compare(cubscope, [base], [new])
    assert done.status == 1
    assert "In f/v/n:1, b takes 20.00 us more: registers 32 to 90." in done.stdout
    assert "gone    no longer launched" in done.stdout
    assert [one["name"] for one in done.results["cases"][0]["kernels"]] == ["b", "a", "gone"]


def test_a_change_outside_the_kernels_is_not_blamed_on_them(cubscope):
    base = timed("f/v/n:1", 100, kernels=[kernel("a", 60)])
    done = compare(cubscope, [base], [timed("f/v/n:1", 150, kernels=[kernel("a", 61)])])
    assert "its kernels do not account for it" in done.stdout


def test_kernels_are_shown_only_where_both_have_them_and_something_changed(cubscope):
    base = timed("f/v/n:1", 100, kernels=[kernel("a", 60)])
    assert "Kernels" not in compare(cubscope, [base], [base]).stdout
    assert "Kernels" not in compare(cubscope, [base], [timed("f/v/n:1", 150)]).stdout
    spills = timed("f/v/n:1", 100, kernels=[kernel("a", 60, local_bytes=16)])
    assert "local 0 B to 16 B" in compare(cubscope, [base], [spills]).stdout


@pytest.mark.parametrize("flags", [["--no-gate"], []])
@pytest.mark.parametrize(("time", "is_explained"), [(100, False), (100.5, False), (150, True)])
def test_noise_between_counterparts_is_not_explained(cubscope, flags, time, is_explained):
    base = timed("f/v/c:32", 100, kernels=[kernel("a", 100)])
    new = timed("f/v/c:64", time, kernels=[kernel("a", time)])
    cases = compare(cubscope, [base], [new], *flags).results["cases"]
    assert any(one["explanation"] for one in cases) == is_explained


def test_counterparts_are_paired_side_by_side_and_pass_no_gate(cubscope):
    def verdicts(base, new, *flags):
        sides = ([timed(name, 100) for name in names] for names in (base, new))
        done = compare(cubscope, *sides, *flags)
        return done.status, {one["name"]: one["verdict"] for one in done.results["cases"]}

    one, other = "f/v/n:1/c:32", "f/v/n:1/c:64"
    assert verdicts([one], [other]) == (1, {one: "missing", other: "added"})
    assert verdicts([one], [other], "--no-gate") == (0, {"f/v/n:1/c:32 -> 64": "same"})
    assert verdicts([one], ["f/w/n:1/c:32"], "--no-gate")[1] == {"f/v -> w/n:1/c:32": "same"}
    for unlike in (["f/v/n:2/c:64"], [other, "f/v/n:2/c:32"], [other, "f/v/n:1/c:16"]):
        assert verdicts([one], unlike, "--no-gate")[1][one] == "missing"


@pytest.mark.parametrize("flags", [["--no-gate"], []])
def test_it_explains_why_a_64_bit_count_sorts_faster(cubscope, flags):
    files = [FIXTURES / f"version-1-kernels-{count}.json" for count in (32, 64)]
    (line,) = (
        line
        for line in cubscope.call("compare", *files, *flags).stdout.splitlines()
        if line.startswith("In sort/")
    )
    for words in ("OnesweepKernel takes", "less", "registers 74 to 56", "(2 blocks", "(3 blocks"):
        assert words in line


def test_the_host_has_no_kernels_and_a_profile_no_times(cubscope):
    run = cubscope.run("^scan/host_std/", "--kernels", axes="type=u32 n=100")
    assert (run.status, run.of_variant("host_std")["kernels"]) == (0, None)
    assert cubscope.call("run", "--kernels", "--profile").status == 2


def test_a_sorts_kernels_are_its_own(cubscope, gpu):
    run = cubscope.run("^sort/(cub_radix|fast|thrust)/", "--kernels", "--rounds=2", axes=ONE_SORT)
    assert run.status == 0, run.stderr
    assert all(entry["kernels"] and len(entry["rounds"]) == 2 for entry in run.entries)
    entry = run.of_variant("cub_radix")
    assert [(one["name"], one["launches"]) for one in entry["kernels"]] == [
        ("cub::DeviceRadixSortHistogramKernel", 1),
        ("cub::DeviceRadixSortExclusiveSumKernel", 1),
        ("cub::DeviceRadixSortOnesweepKernel", 4),
    ]
    for one in entry["kernels"]:
        assert min(one["gpu_us"], one["grid"], one["registers"], one["shared_bytes"]) > 0
        assert 0 < one["occupancy"]["share"] <= 1
    assert "4 x cub::DeviceRadixSortOnesweepKernel <<<" in run.stdout


def test_a_cupti_that_cannot_be_loaded_loses_no_time_and_is_no_success(cubscope, build, gpu):
    prefix = cubscope.folder / "prefix"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib" / "cubscope" / "checked").mkdir(parents=True)
    (prefix / "lib" / "cubscope" / "libcubscope_profiler.so").write_text("not a library")
    cubscope.path = shutil.copy(build / "cubscope", prefix / "bin")
    run = cubscope.run("^scan/cub/", "--kernels", axes="type=u32 n=100")
    assert (run.status, "kernels are missing" in run.stderr) == (2, True), run.stderr
    assert (run.of_variant("cub")["status"], run.of_variant("cub")["kernels"]) == ("ok", None)
