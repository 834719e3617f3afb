"""Every variant is right at the sizes and on the data where such code tends to break."""

import json
import shutil

import pytest

DISTS = "dist=uniform,normal,ascending,descending,equal,small,narrow,entropy,zipf,special"
SUM_TYPES = "type=u32,u64,i32,i64,f32,f64"
RUNS = "segments=medium,tiny,huge,skewed"
SEGMENTS = f"{RUNS},empty"
SIZES = "n=0,1,2,4097,100001"
BLOCK_TILES = "tile=128x4,128x16,256x8,512x2 n=1,2047,2048,100001"
WARP_TILES = "n=1,31,384,100001 tile=32x1,32x4,8x4"


def around(*sizes):
    return ",".join(str(size + step) for size in sizes for step in (-1, 0, 1))


# Tiles of CUB's u32 kernels on sm_90 and of ours, and the sizes at which CUB changes kernel.
SWEEPS = [
    ("sort", f"type=u32 values=none,u32 n=0,1,2,{around(4352, 4864, 7680, 8832)}"),
    ("sort", f"type=u16,u32,u64,i32,f32 values=none,u32 n=20001 bits=all,tight {DISTS}"),
    ("sort", "type=u32 values=none,u32 n=1,20001 direction=ascending,descending count=32,64"),
    ("block_sort", "tile=512x2,256x8,512x127,771x85 tiles=1,3"),
    ("topk", f"rows=1,3 n=0,1,{around(32, 1024, 4864)} k=0,1,31,1023,1024,1025"),
    ("sort", "type=u32,u64,f32 values=u32 n=300001 bits=all dist=timestamps,tile_depth"),
    ("topk", f"type=f32,u32,i32 rows=3 n=5000 k=100 {DISTS}"),
    ("topk", "rows=2 n=4096 k=4096"),
    # More rows than may have launches pending at once.
    ("topk", "rows=700 n=100 k=7 dist=small"),
    ("select_indexed", f"n=0,1,{around(32, 640, 8192)},2^23+1 selectivity=0,0.3,1"),
    ("reduce", f"{SUM_TYPES} n=0,1,{around(4096)}"),
    ("reduce", f"{SUM_TYPES} n=100001 {DISTS}"),
    ("scan", f"{SUM_TYPES} n=0,1,{around(3072)}"),
    ("scan", f"{SUM_TYPES} n=100001 {DISTS}"),
    ("segmented_sort", f"type=u32,u64 values=none,u32 {SIZES} {SEGMENTS} dist=uniform,small"),
    ("segmented_sort", "type=u32,f32 values=u32 n=0,9000 segments=1,90,9000,0..99 dist=special"),
    ("segmented_reduce", f"type=u32,f32,f64 {SIZES} {SEGMENTS} dist=uniform,normal"),
    ("reduce_by_key", f"type=u32,f32,f64 {SIZES} {RUNS} dist=uniform,normal"),
    ("scan_by_key", f"type=u32,f32,f64 {SIZES} {RUNS} dist=uniform,normal"),
    ("run_length", f"{SIZES} {RUNS}"),
    ("batched_copy", f"type=u32,u8 {SIZES} {SEGMENTS}"),
    ("arg_extreme", f"type=u32,i64,f32 find=min,max n=1,100001 {DISTS}"),
    ("select", f"{SUM_TYPES} by=if,flagged {SIZES} selectivity=0,0.3,1 dist=special"),
    ("select_unique", f"{SUM_TYPES} values=none,u32 {SIZES} repeats=1,7 dist=special"),
    ("partition", f"type=u32,f64 by=if,flagged,three_way {SIZES} selectivity=0,0.3,1 dist=special"),
    ("histogram", f"type=u32,i32,u8,f32 levels=even,range bins=64,2048 n=0,1,100001 {DISTS}"),
    ("histogram", f"type=i16 levels=range n=100001 {DISTS}"),
    ("merge", f"type=u32,u64 values=none,u32 {SIZES} lists=interleaved,apart"),
    ("adjacent_difference", f"type=u32,u8,u64 {SIZES}"),
    ("transform", f"type=u32,u8,u64 {SIZES}"),
    ("for_each", f"type=u32,u8,u64 {SIZES}"),
    ("find", f"{SIZES} at=0,0.4,0.99999,1"),
    ("find_bound", f"{SIZES} bound=lower,upper"),
    ("segmented_scan", f"type=u32,f32,f64 {SIZES} {SEGMENTS} dist=uniform,normal"),
    ("block_reduce", f"type=u32,f32,u64 {BLOCK_TILES}"),
    ("block_scan", f"type=u32,f32,u64 {BLOCK_TILES}"),
    ("block_load_store", f"type=u32,u64 {BLOCK_TILES}"),
    ("block_merge_sort", BLOCK_TILES),
    ("warp_reduce", f"type=u32,f32,u64 {WARP_TILES},24x4"),
    ("warp_scan", f"type=u32,f32,u64 {WARP_TILES},24x4"),
    ("warp_merge_sort", f"{WARP_TILES},32x16"),
]


@pytest.fixture(params=["host", "gpu"])
def runs_on(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param


def variants_of(cubscope, family, runs_on):
    families = json.loads(cubscope.call("list", "--json").stdout)["families"]
    (variants,) = (each["variants"] for each in families if each["name"] == family)
    return {variant["name"] for variant in variants if variant["runs_on"] == runs_on}


def is_lacking(entry):
    """This CUB is too old for it."""
    return entry["reason"].startswith("needs CUB")


def assert_all_validated(run, variants):
    """For a run with --profile, which checks without spending time on timing."""
    any_ran = any("validated" in one["reason"] or one.get("known_bug") for one in run.entries)
    assert run.status == (0 if any_ran else 2), run.stdout + run.stderr
    known = {entry["name"] for entry in run.entries if entry.get("known_bug")}
    assert [one for one in run.results["findings"] if one["benchmark"] not in known] == []
    settled = [
        entry for entry in run.entries if "validated" in entry["reason"] or is_lacking(entry)
    ]
    assert {entry["variant"] for entry in settled} == variants


@pytest.mark.parametrize(("family", "axes"), SWEEPS)
def test_right_at_the_edges(cubscope, runs_on, family, axes):
    variants = variants_of(cubscope, family, runs_on)
    if "rows=700" in axes:
        variants.discard("cub_topk")  # It takes at most 64 rows.
    if SEGMENTS in axes:
        variants.discard("fast_rows")  # It takes segments of one length.
    if not variants:
        pytest.skip(f"{family} has no {runs_on} variant")
    run = cubscope.run(f"^{family}/({'|'.join(variants)})/", "--profile", axes=axes)
    assert_all_validated(run, variants)


def test_a_sort_on_part_of_the_key_is_right_and_warns(cubscope, gpu):
    axes = "type=u32,i32,f32 values=u32 n=20001 bits=3..13,20..32 dist=special"
    run = cubscope.run("^sort/cub_radix/", "--profile", axes=axes)
    assert (run.status, sum("validated" in entry["reason"] for entry in run.entries)) == (0, 6)
    assert [finding["rule"] for finding in run.findings] == ["bit-range"] * 6


def test_top_k_of_other_widths(cubscope, gpu):
    axes = "type=f16,bf16,u64,i64,f64 rows=3 n=5001 k=100 dist=normal,special"
    run = cubscope.run("^topk/", "--profile", axes=axes)
    assert_all_validated(run, {"fast", "fast_sorted", "read_floor"})


def test_sorts_of_other_widths(cubscope, runs_on):
    variants = {"host_std"} if runs_on == "host" else {"cub_radix", "cub_merge", "fast"}
    axes = "type=u8,i8,i16,i64,f16,bf16,f64 values=none,u32 n=20001 dist=normal,special"
    run = cubscope.run(f"^sort/({'|'.join(variants)})/", "--profile", axes=axes)
    assert_all_validated(run, variants)


def test_cubs_wrong_histograms_are_known_and_fail_no_run(cubscope, gpu):
    run = cubscope.run("^histogram/cub/", "--profile", axes="type=i8,i16 levels=even n=5001")
    assert run.status == 0, run.stdout
    if run.results["context"]["cub_version"] in ("2.3.2", "3.0.1", "3.2.0", "3.5.0"):
        assert [bool(entry["known_bug"]) for entry in run.entries] == [True] * 2


def test_bytes_are_those_of_the_inputs_and_outputs(cubscope):
    n = 10_000
    expected = {"transform": 12 * n, "for_each": 8 * n, "arg_extreme": 4 * n + 12, "merge": 8 * n}
    run = cubscope.run(f"^({'|'.join(expected)})/host_std/", axes=f"n={n}")
    moved = {e["family"]: round(e["bytes_per_second"] * e["real_time"] / 1e6) for e in run.entries}
    assert moved == expected


def test_a_variant_skips_a_type_that_it_is_not_compiled_for(cubscope):
    run = cubscope.run("^topk/host_std/", axes="type=f16 rows=1 n=100")
    assert (run.status, run.of_variant("host_std")["reason"]) == (2, "not compiled for f16")


@pytest.mark.parametrize("n", [0, 1, 5000])
def test_still_right_after_being_timed(cubscope, runs_on, n):
    axes = f"type=u32 values=u32 bits=all dist=small n={n} rows=2 k={min(n, 9)} tiles=2"
    # The largest tile is not for every variant, and a collective needs an item.
    pattern = "^(?!.*771x85)" + ("" if n else "(?!.*n:0/tile)")
    run = cubscope.run("/host_std/" if runs_on == "host" else pattern, axes=axes)
    assert run.status == 0, run.stdout
    assert run.results["benchmarks"]
    # These take only equal rows, only f32, and no empty row. All but the first are optional.
    declining = {"fast_rows", "raft", "cub_batched"} | ({"cub_topk"} if n == 0 else set())
    ran = {entry["variant"] for entry in run.entries}
    # No items have no least one, and CUB's FindIf refuses them.
    need_items = {"arg_extreme", "find"} if n == 0 else set()
    unmeasured = [e for e in run.results["unmeasured"] if e["family"] not in need_items]
    assert {entry["variant"] for entry in unmeasured if not is_lacking(entry)} == declining & ran


@pytest.mark.slow
def test_clean_under_memcheck(cubscope, gpu):
    sanitizer = shutil.which("compute-sanitizer")
    if sanitizer is None:
        pytest.skip("compute-sanitizer is not on PATH")
    under = (sanitizer, "--tool=memcheck", "--error-exitcode=9", "--target-processes=all")
    axes = "n=0,1,1025,9001 k=1,1025 rows=3 tiles=2 tile=512x2,256x8,771x85,8x4,24x4"
    run = cubscope.run("^(?!.*type:i16)", "--profile", "--no-guards", axes=axes, under=under)
    assert_all_validated(run, {entry["variant"] for entry in run.entries})
    assert "ERROR SUMMARY: 0 errors" in run.stdout


def test_memcheck_reaches_the_worker(faulty, gpu):
    sanitizer = shutil.which("compute-sanitizer")
    if sanitizer is None:
        pytest.skip("compute-sanitizer is not on PATH")
    under = (sanitizer, "--target-processes=all")
    run = faulty.run("/gpu_overruns/", "--profile", "--no-guards", under=under)
    assert "Invalid __global__ write" in run.stdout


@pytest.mark.alone
def test_a_sort_above_2_to_the_31(cubscope, gpu):
    if gpu["memory_bytes"] < 30 << 30:
        pytest.skip("needs 30 GiB on the GPU")
    axes = "type=u32 values=none dist=uniform bits=all n=2^31+1 count=32,64"
    run = cubscope.run("^sort/cub_radix/", axes=axes)
    assert [entry["params"]["count"] for entry in run.results["benchmarks"]] == [64]
    assert "use count:64" in run.results["unmeasured"][0]["reason"]


def test_a_size_that_does_not_fit_is_skipped_with_its_bytes(cubscope, runs_on):
    variant = "cub" if runs_on == "gpu" else "host_std"
    run = cubscope.run(f"^scan/{variant}/", axes="type=u32 n=2^44")
    assert (run.status, run.of_variant(variant)["status"]) == (2, "skipped")
    assert f"needs at least {8 * 2**44} bytes" in run.of_variant(variant)["reason"]


def test_allocations_in_a_call_are_counted(cubscope, gpu):
    run = cubscope.run("^select_indexed/", axes="n=2^16 selectivity=0.5")
    allocating = {e["variant"] for e in run.results["benchmarks"] if e["device_allocations"]}
    assert allocating == {"thrust"}
    assert run.of_variant("thrust_cached")["temporary_bytes"] > 0


def test_segment_lengths_are_a_count_or_a_range(cubscope):
    def run(lengths):
        return cubscope.run(
            "^segmented_sort/host_std/", axes=f"n=999 values=u32 segments={lengths}"
        )

    good = run("2^7,128..128,1..2^8,tiny")
    assert [entry["params"]["segments"] for entry in good.entries] == [128, "1..256", "tiny"]
    assert cubscope.call("report", "out.json", "--out=out.html").status == 0
    for bad, words in (("0", "hold no keys"), ("5..3", "a range such as"), ("1..2^60", "a range")):
        refused = cubscope.call("run", "--filter=segmented_sort/host", f"--axis=segments={bad}")
        assert (refused.status, words in refused.stderr) == (2, True), refused.stderr
