"""The gate: what fails it, what it says, and what it reads."""

import json
import shlex
import xml.etree.ElementTree as ET

import pytest
from support.gate import verdicts
from support.made_up import CORPUS, google_benchmark, nvbench, results, save, steady, timed, untimed

STEADY = timed("f/steady", 100)


def compare(cubscope, base, new, *flags):
    files = save(cubscope.folder / "base.json", base), save(cubscope.folder / "new.json", new)
    return cubscope.with_results("compare", *files, *flags)


@pytest.mark.parametrize(
    ("base", "new", "flags", "verdict", "status"),
    [
        (100, 103, "", "slower", 1),
        (100, 103, "--threshold 5%", "same", 0),
        (100, 101, "", "same", 0),
        (100, 101, "--threshold 0.5", "slower", 1),
        (100, 90, "", "faster", 0),
        (5, 5.3, "", "same", 0),
        (5, 5.3, "--floor 0", "slower", 1),
        ([100], [104], "", "inconclusive", 0),
        ([21], [23.1], "", "slower", 1),
        ([100], [150], "--threshold 60", "same", 0),
        (100, [200, 1000, 200, 1000, 300], "", "slower", 1),
        (100, [1000, 100, 1000, 100, 1000], "", "slower", 1),
        (100, 200, "--no-gate", "slower", 0),
        (100, "invalid", "", "failed", 1),
        (100, "crashed", "--allow-removed", "failed", 1),
        (100, "timeout", "", "failed", 1),
        (100, "skipped", "", "skipped", 1),
        (100, "skipped", "--allow-removed", "skipped", 1),
        (100, None, "", "missing", 1),
        (100, None, "--allow-removed", "removed", 0),
        (None, 100, "", "added", 0),
        (None, "invalid", "", "failed", 1),
        ("skipped", "invalid", "", "failed", 1),
        ("invalid", 100, "", "added", 0),
        ("invalid", "invalid", "", "failed", 1),
        ("crashed", "crashed", "", "failed", 1),
        ("skipped", "skipped", "", "unmeasured", 0),
    ],
)
def test_verdict_and_exit_status(cubscope, base, new, flags, verdict, status):
    def side(outcome):
        make = untimed if isinstance(outcome, str) else timed
        return results(STEADY, *([] if outcome is None else [make("f/v", outcome)]))

    run = compare(cubscope, side(base), side(new), *flags.split(), "--out", "junit.xml")
    assert (verdicts(run), run.status) == ({"f/v": verdict, "f/steady": "same"}, status)
    assert [line.split()[0] for line in run.stdout.splitlines() if "f/v" in line] == [verdict]
    assert len(ET.parse(cubscope.folder / "junit.xml").findall(".//failure")) == status


def test_an_inconclusive_verdict_says_what_would_settle_it(cubscope):
    base = results(timed("f/noisy", [100, 102, 98]), timed("f/once", [100]))
    new = results(timed("f/noisy", [104, 106, 102]), timed("f/once", [104]))
    remarks = [case["remark"] for case in compare(cubscope, base, new).results["cases"]]
    assert sorted(remarks) == [
        "--rounds 7 a side should settle it",
        "within the 6% allowed to single rounds; use --rounds 5",
    ]


def test_a_call_that_blocks_has_a_higher_floor(cubscope):
    def side(small, large):
        times = {"f/small": small, "f/large": large}
        return results(*(timed(name, us, timing_mode="blocking") for name, us in times.items()))

    run = compare(cubscope, side(40, 40), side(43, 46))
    assert verdicts(run) == {"f/small": "same", "f/large": "slower"}
    assert "Only the floor keeps 1 from" in run.stdout


def test_a_runner_that_lost_its_gpu_is_never_green(cubscope):
    run = compare(cubscope, results(STEADY), results(STEADY, gpu_name=None), "--allow-removed")
    assert run.status == 1
    assert "the new run had no GPU: no driver" in run.stdout


def test_a_run_that_was_cut_short_is_never_green(cubscope):
    assert compare(cubscope, results(STEADY), results(STEADY, complete=False)).status == 1


def test_nothing_in_common_is_not_a_pass(cubscope):
    run = compare(cubscope, results(STEADY), results(timed("f/other", 1)), "--allow-removed")
    assert run.status == 2
    assert "nothing to compare" in run.stderr


def test_what_differs_between_the_contexts_is_shown_and_does_not_lift_the_gate(cubscope):
    base, new = (
        results(STEADY, cub_version="3.0.1"),
        results(timed("f/steady", 110), cub_version="3.2.0"),
    )
    base["context"]["gpu"]["driver"], new["context"]["gpu"]["driver"] = "580", "590"
    run = compare(cubscope, base, new)
    assert run.status == 1
    rows = [line.split() for line in run.stdout.splitlines()]
    assert ["driver", "580", "590"] in rows
    assert ["CUB", "3.0.1", "3.2.0"] in rows
    assert len(run.results["differences"]) == 2


def test_google_benchmarks_repetitions_are_one_round_in_any_unit(cubscope):
    units = [("ns", 1e3), ("us", 1), ("ms", 1e-3), ("s", 1e-6), ("us", 1)]
    base = google_benchmark(*(("BM_a/8", us, "us", i) for i, us in enumerate(steady(100))))
    new = google_benchmark(
        *(("BM_a/8", us * units[i][1], units[i][0], i) for i, us in enumerate(steady(110)))
    )
    run = compare(cubscope, base, new)
    (case,) = run.results["cases"]
    assert (run.status, case["ratio"], case["new_rounds"]) == (0, pytest.approx(1.1), 1)
    assert "use a folder of 5 runs" in case["remark"]


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--floor", "1"], 0)])
def test_the_default_floor_is_for_gpu_launches(cubscope, flags, status):
    base, new = (google_benchmark(("BM_a", ns, "ns", 0)) for ns in (22, 300))
    assert compare(cubscope, base, new, *flags).status == status


def test_a_benchmark_that_was_optimised_away_leaves_the_others(cubscope):
    base, new = (google_benchmark(("a", 8e-7, "ns", 0), ("b", ns, "ns", 0)) for ns in (50, 500))
    assert verdicts(compare(cubscope, base, new)) == {"a": "unmeasured", "b": "slower"}


def test_a_real_google_benchmark_file_has_its_aggregates_and_errors_understood(cubscope):
    real = json.loads((CORPUS / "google-benchmark.json").read_text())
    aggregates = real | {
        "benchmarks": [r for r in real["benchmarks"] if r["run_type"] == "aggregate"]
    }
    run = compare(cubscope, aggregates, real)
    cases = {
        c["name"]: (c["base_rounds"], c["new_rounds"], c["fails"]) for c in run.results["cases"]
    }
    assert cases == {
        "sum/n:4096": (1, 1, False),
        "sum/n:65536": (1, 1, False),
        "fails/repeats:1": (0, 0, True),
    }


def test_one_nvbench_file_is_one_round_and_a_folder_of_them_is_a_gate(cubscope):
    run = compare(cubscope, nvbench(), nvbench(1.5))
    case = next(c for c in run.results["cases"] if c["name"] == "scale/Type:F32/Elements:16777216")
    assert (run.status, case["verdict"]) == (1, "slower")
    assert (case["base_time"], case["ratio"]) == pytest.approx((82.838, 1.5), rel=1e-4)

    for side, factor in (("before", 1), ("after", 1.5)):
        for i, wobble in enumerate(steady(factor)):
            save(cubscope.folder / side / f"{i}.json", nvbench(wobble))
    run = cubscope.with_results("compare", "before", "after")
    assert run.status == 1
    assert sorted(verdicts(run).values()) == ["slower", "slower", "slower", "unmeasured"]


@pytest.mark.parametrize("path", ["./bin/{}.base", "/build/{}/bench"])
def test_programs_that_share_a_benchmarks_name_stay_apart(cubscope, path):
    for side in ("before", "after"):
        for program, time in (("scan", 1), ("sort", 2), ("reduce", 3)):
            document = nvbench(time * (1.2 if (side, program) == ("after", "sort") else 1))
            document["meta"]["argv"][0] = path.format(program)
            save(cubscope.folder / side / f"{program}.json", document)
    run = cubscope.with_results("compare", "before", "after")
    rows = {
        name: verdict for name, verdict in verdicts(run).items() if "F32/Elements:16777216" in name
    }
    assert (run.status, sorted(rows.values())) == (1, ["same", "same", "slower"])
    assert all(("sort" in name) == (verdict == "slower") for name, verdict in rows.items())


def wrapper(folder, name, body):
    path = folder / name
    path.write_text(f'#!/bin/sh\necho "{name} $CUBSCOPE_ROUND $*" >> calls\n{body}\n')
    path.chmod(0o755)
    return path


@pytest.mark.alone
def test_exec_alternates_the_builds_and_passes_options_on(faulty):
    real = shlex.quote(str(faulty.path))
    old = wrapper(faulty.folder, "old", f'exec {real} "$@"')
    new = wrapper(faulty.folder, "new", f'FAULTY_SLEEP=1 exec {real} "$@"')
    options = "--filter /records/ --axis n=10 --axis n=20 --no-guards"
    run = faulty.with_results("compare", "--exec", old, new, *options.split(), "--keep", "kept")
    assert run.status == 1
    assert list(verdicts(run).values()) == ["slower", "slower"]

    calls = [line.split() for line in (faulty.folder / "calls").read_text().splitlines()]
    assert " ".join(call[0] + call[1] for call in calls) == (
        "old1 new1 new2 old2 old3 new3 new4 old4 old5 new5"
    )
    # A build from before rounds would refuse --rounds.
    assert {" ".join(call[5:]) for call in calls} == {options}
    again = faulty.with_results("compare", "kept/base.json", "kept/new.json")
    assert again.results["cases"] == run.results["cases"]


@pytest.mark.parametrize(
    ("times", "status"),
    [([100] * 5, 0), ([105, 115, 120, 124, 140], 1), ([100, 150] * 2 + [100], 2)],
)
def test_exec_answers_as_the_files_that_it_keeps_do(cubscope, times, status):
    for name, medians in (("old", steady(100)), ("new", times)):
        wrapper(cubscope.folder, name, f'cp {name}-$CUBSCOPE_ROUND.json "$3"')
        for number, us in enumerate(medians, start=1):
            save(cubscope.folder / f"{name}-{number}.json", results(timed("f/v", [us])))
    run = cubscope.with_results("compare", "--exec", "./old", "./new", "--keep", "kept")
    again = cubscope.with_results("compare", "kept/base.json", "kept/new.json")
    assert (run.status, again.status) == (status, status)
    assert again.results["cases"] == run.results["cases"]


def test_exec_of_one_build_runs_single_rounds_of_the_ci_suite(cubscope, gpu):
    options = "--suite ci --filter ^scan/cub/type:u32/n:134217728 --rounds 3 --require-gpu"
    run = cubscope.with_results("compare", "--exec", cubscope.path, cubscope.path, *options.split())
    (case,) = run.results["cases"]
    assert (case["base_rounds"], case["new_rounds"]) == (3, 3)
    assert run.results["differences"] == []


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("exit 0", 2, "its results cannot be read: it is empty"),
        ("exit 2", 2, "exited with status 2"),
        ("exit 3", 3, "exited with status 3"),
        ("kill -SEGV $$", 1, "died of signal 11"),
    ],
)
def test_exec_of_a_program_that_gives_no_results(faulty, body, status, message):
    broken = wrapper(faulty.folder, "broken", body)
    run = faulty.call("compare", "--exec", faulty.path, broken, "--filter", "/a_right/")
    assert run.status == status
    assert message in run.stderr
