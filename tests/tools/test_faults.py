"""Cases that go wrong: each is named for what it is, has no time, and costs only itself."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_before_a_right_one(faulty, variant, *arguments):
    right = "gpu_z_right" if variant.startswith("gpu_") else "z_right"
    run = faulty.run(f"/(a_right|{variant}|{right})/", *arguments)
    assert [entry["variant"] for entry in run.results["benchmarks"]] == ["a_right", right]
    assert run.results["context"]["complete"]
    assert "real_time" not in run.of_variant(variant)
    return run


def need_gpu_for(variant, request):
    if variant.startswith("gpu_"):
        request.getfixturevalue("gpu")


@pytest.mark.parametrize(
    ("variant", "rule", "message"),
    [
        ("one_wrong", "duplicate", "first input[499] = 499"),
        ("one_short", "missing", "never written, the first at index 999"),
        ("stops_working", "missing", "1000 of 1000 items"),
        ("in_place", "overlap", "output is input"),
        ("modifies_input", "input-modified", "input[3] = 4 was 3"),
        ("overruns", "out-of-bounds", "output (1000 items) was written past its end"),
        ("overruns_scratch", "out-of-bounds", "histogram (10 items) was written before its start"),
        ("gpu_one_short", "missing", "never written, the first at index 999"),
        ("gpu_stops_working", "missing", "never written, the first at index 999"),
        ("gpu_overruns", "out-of-bounds", "from index 1000"),
        ("gpu_overruns_own_block", "out-of-bounds", "a cudaMalloc block"),
    ],
)
def test_a_wrong_result_is_invalid_with_line_rule_and_fix(faulty, request, variant, rule, message):
    need_gpu_for(variant, request)
    run = run_before_a_right_one(faulty, variant)
    assert (run.status, run.of_variant(variant)["status"]) == (1, "invalid")

    findings = run.results["findings"]
    finding = next(f for f in findings if f["rule"] == rule and message in f["message"])
    assert finding["benchmark"] == run.of_variant(variant)["name"]
    source = (ROOT / finding["file"]).read_text().splitlines()
    assert "trial.measure(" in source[finding["line"] - 1]
    assert f"{finding['file']}:{finding['line']}: error [{rule}]" in run.stdout
    assert f"fix: {finding['fix']}" in run.stdout


@pytest.mark.parametrize(
    ("variant", "status", "reason"),
    [
        ("segfaults", "crashed", "signal 11"),
        ("exits", "crashed", "exited with status 0"),
        ("throws", "crashed", "thrown on purpose"),
        ("never_measures", "crashed", "never called measure()"),
        ("out_of_memory", "skipped", "needs at least 115292150"),
        ("gpu_illegal_address", "crashed", "cudaErrorIllegalAddress"),
        ("gpu_bad_launch", "crashed", "launching: invalid"),
        ("gpu_fails_on_device", "crashed", "cudaErrorLaunchPendingCountExceeded"),
        ("gpu_out_of_memory", "skipped", "needs at least 11258999"),
    ],
)
def test_a_fault_costs_that_configuration_alone(faulty, request, variant, status, reason):
    need_gpu_for(variant, request)
    run = run_before_a_right_one(faulty, variant)
    assert run.status == (0 if status == "skipped" else 1)
    assert run.of_variant(variant)["status"] == status
    assert reason in run.of_variant(variant)["reason"]


@pytest.mark.parametrize("variant", ["hangs", "gpu_hangs"])
@pytest.mark.alone
def test_a_hang_times_out(faulty, request, variant):
    need_gpu_for(variant, request)
    run = run_before_a_right_one(faulty, variant, "--timeout", "1.5")
    assert (run.status, run.of_variant(variant)["status"]) == (1, "timeout")


@pytest.mark.parametrize(("launch", "plain_mode"), [("graph", "graph"), ("stream", "held")])
@pytest.mark.alone
def test_each_launch_gets_a_mode_that_suits_it(faulty, gpu, launch, plain_mode):
    run = faulty.run("/gpu_(allocates|default_stream|synchronises|z_right)/", "--launch", launch)
    assert {entry["variant"]: entry.get("timing_mode") for entry in run.entries} == {
        "gpu_allocates": "held",
        "gpu_default_stream": "held",
        "gpu_synchronises": "blocking",
        "gpu_z_right": plain_mode,
    }


@pytest.mark.parametrize(
    ("flag", "crashed"),
    [
        ("--profile", []),
        ("--guard-pages=end", ["gpu_reads_after"]),
        ("--guard-pages=start", ["gpu_reads_before"]),
    ],
)
def test_only_guard_pages_see_a_stray_read(faulty, gpu, flag, crashed):
    run = faulty.run("/(gpu_reads_.*|gpu_z_right)/", flag)
    assert [entry["variant"] for entry in run.entries if entry["status"] == "crashed"] == crashed
    assert (run.status, len(run.entries), run.results["benchmarks"]) == (len(crashed), 3, [])


def run_sum(faulty, variant, *arguments):
    return faulty.run(f"^faulty_sum/{variant}/", "--suite", "full", *arguments)


def test_a_known_bug_is_reported_without_a_time_and_fails_no_run(faulty):
    run = run_sum(faulty, "(known|steady)")
    entry = run.of_variant("known")
    assert (run.status, entry["status"], entry["known_bug"]) == (0, "invalid", "planted")
    assert "real_time" not in entry
    assert [(f["rule"], f["severity"]) for f in run.findings] == [("cub-bug", "warning")]
    assert "a known bug of CUB" in run.stdout
    assert faulty.call("compare", "out.json", "out.json").status == 0


@pytest.mark.parametrize(
    ("variant", "status"),
    [
        ("known_but_mended", "ok"),
        ("known_but_overruns", "invalid"),
        ("of_another_version", "invalid"),
    ],
)
def test_a_known_bug_excuses_nothing_else(faulty, variant, status):
    run = run_sum(faulty, variant)
    assert (run.status, run.of_variant(variant)["status"]) == (int(status != "ok"), status)


@pytest.mark.parametrize(
    ("variant", "rounds", "repeat"),
    [
        ("steady", 2, True),
        ("varies_by_launch", 1, False),
        ("varies_by_process", 1, True),
        ("varies_by_process", 3, False),
    ],
)
def test_whether_floating_sums_repeat(faulty, variant, rounds, repeat):
    run = run_sum(faulty, variant, f"--rounds={rounds}")
    assert run.of_variant(variant)["float_sums"]["repeat"] is repeat
    assert ("sums repeat" if repeat else "sums vary") in run.stdout
