"""Slowdowns that could hide in an allowance, a spread or a folder, and the runs that must pass."""

import copy
import itertools
import json
import random
import re
from pathlib import Path

import pytest
from support.gate import gate, save_side, verdicts
from support.made_up import (
    CORPUS,
    google_benchmark,
    nvbench,
    profile,
    results,
    site,
    steady,
    timed,
    untimed,
)

ROOT = Path(__file__).parents[2]
H100, H200, FIVE_ROUNDS = (
    json.loads((ROOT / path).read_text())
    for path in (
        "reports/reference/h100.json",
        "reports/reference/h200.json",
        "tests/fixtures/version-1-rounds.json",
    )
)


def scaled(document, factor):
    document = copy.deepcopy(document)
    for entry in document["benchmarks"]:
        entry["real_time"] *= factor
        for one in entry["rounds"]:
            one["median"] *= factor
    return document


@pytest.mark.parametrize(("factor", "status"), [(0.9, 0), (1.02, 0), (1.04, 1), (1.055, 1)])
def test_a_slowdown_of_everything_does_not_hide_in_each_allowance(cubscope, factor, status):
    run = gate(cubscope, H100, scaled(H100, factor))
    (whole,) = run.results["wholes"]
    assert (run.status, whole["fails"]) == (status, status == 1)
    assert whole["ratio"] == pytest.approx(factor)
    assert not any(case["fails"] for case in run.results["cases"])


def test_the_whole_suite_is_surer_than_any_of_its_noisy_configurations(cubscope):
    noise = random.Random(1)

    def side(time):
        rounds = ([time * noise.gauss(1, 0.03) for _ in range(5)] for _ in range(100))
        return results(*(timed(f"f/{i}", one) for i, one in enumerate(rounds)))

    wholes = [gate(cubscope, side(100), side(us)).results["wholes"][0] for us in (100, 103)]
    assert [whole["verdict"] for whole in wholes] == ["same", "slower"]


def test_ten_per_cent_is_named_wherever_the_docs_say(cubscope):
    cases = gate(cubscope, H100, scaled(H100, 1.1)).results["cases"]
    named = {case["name"] for case in cases if case["fails"] or case["in_doubt"]}
    for entry in H100["benchmarks"]:
        least = {"net": 0.2, "graph": 7.5, "blocking": 120}[entry["timing_mode"]]
        expected = entry["real_time"] >= least and entry["device_allocations"] == 0
        assert (entry["name"] in named) == expected, entry["name"]


@pytest.mark.parametrize(
    ("base", "new", "fields", "status"),
    [
        (100, [105, 115, 120, 124, 140], {}, 1),
        ([100], [105, 115, 120, 124, 140], {}, 1),
        (100, [103, 103, 103, 103, 119], {}, 1),
        (100, [100, 100, 100, 150, 150], {}, 2),
        (100, [100, 100, 100, 100, 130], {}, 0),
        ([90, 95, 100, 105, 110], [99, 105, 110, 116, 121], {}, 2),
        ([90, 95, 100, 105, 110], [91, 96, 102, 106, 112], {}, 0),
        ([10], [11], {}, 2),
        ([10], [10.7], {}, 0),
        ([1.8], [2.27], {"timing_mode": "net"}, 1),
        (1.8, 1.9, {"timing_mode": "net"}, 1),
        ([1.8], [1.83], {"timing_mode": "net"}, 0),
        ([1.8], [2.27], {}, 0),
        ([2000], [2420], {"timing_mode": "blocking", "device_allocations": 1}, 2),
    ],
)
def test_a_large_slowdown_fails_or_asks_for_rounds(cubscope, base, new, fields, status):
    run = gate(cubscope, *(results(timed("f/v", times, **fields)) for times in (base, new)))
    assert run.status == status
    assert bool(re.search(r"--rounds \d+ a side should settle it", run.stderr)) == (status == 2)


def test_a_pass_says_what_it_could_not_exclude(cubscope):
    def not_excluded(times):
        both = results(timed("f/v", times))
        return float(re.search(r"a slowdown of ([\d.]+)%", gate(cubscope, both, both).stdout)[1])

    assert not_excluded([1000]) == 2.1
    assert not_excluded([1000, 1300]) == 30
    assert not_excluded(1000) < 0.5
    assert not_excluded([900, 950, 1000, 1050, 1100]) > 10


@pytest.mark.parametrize(
    ("name", "factor", "flags", "status"),
    [
        ("BM_sort/8/manual_time", 1.2, "", 1),
        ("BM_sort/8/manual_time/threads:1", 1.2, "--threshold 5", 1),
        ("BM_sort/8/manual_time", 1.04, "--threshold 5", 0),
        ("BM_sort/8/manual_time", 1.2, "--threshold 30", 0),
        ("BM_sort/8/manual_time", 1.04, "--threshold 3", 2),
        ("BM_sort/8", 1.2, "--threshold 5", 2),
        ("BM_sort/8", 1.04, "--threshold 5", 0),
        ("BM_sort/8", 1.04, "--threshold 2", 2),
    ],
)
def test_manual_time_is_a_gpus_and_a_users_threshold_holds(cubscope, name, factor, flags, status):
    base, new = (
        google_benchmark(*((name, us, "us", i) for i, us in enumerate(2 * steady(time))))
        for time in (100, 100 * factor)
    )
    assert gate(cubscope, base, new, *flags.split()).status == status


def test_a_manual_time_that_is_shorter_than_any_launch_has_no_floor(cubscope):
    base, new = (google_benchmark(("BM_a/manual_time", ns, "ns", 0)) for ns in (22, 300))
    assert gate(cubscope, base, new).status == 1


def test_nvbenchs_warm_batches_are_not_held_to_its_cold_launches(cubscope):
    batches = json.loads(json.dumps(nvbench()).replace("nv/cold/time/gpu/mean", "other"))
    run = gate(cubscope, nvbench(), batches)
    assert (run.status, "the cache differs" in run.stderr) == (2, True)


def runs_of(*factors):
    """In files whose names go against their dates."""
    return [
        results(timed("f/v", [100 * factor]), date=f"2026-01-{day + 1:02}T00:00:00Z")
        for day, factor in enumerate(factors)
    ][::-1]


@pytest.mark.parametrize(
    ("factors", "status"),
    [
        ([1, 1, 1, 1, 2], 2),
        ([1, 1, 2, 1, 1], 2),
        ([1] * 19 + [1.08], 2),
        ([1, 1, 2, 2, 2], 1),
        ([1.2, 1, 1, 1, 1], 0),
        ([1, 1, 1, 1, 1.01], 0),
    ],
)
def test_the_latest_run_of_a_folder_is_no_outlier(cubscope, factors, status):
    assert gate(cubscope, runs_of(*steady(1)), runs_of(*factors)).status == status
    assert gate(cubscope, runs_of(*factors), runs_of(*factors)).status == 0


@pytest.mark.parametrize(("last", "status"), [(1, 0), (1.3, 2)])
def test_a_disturbed_run_of_the_base_hides_no_slow_latest_run(cubscope, last, status):
    assert gate(cubscope, runs_of(1, 1.5, 1, 1, 1), runs_of(1, 1, 1, 1, last)).status == status


def test_an_earlier_run_does_not_stand_in_for_a_skip_in_the_latest(cubscope):
    skip = results(untimed("f/v", "skipped"), date="2026-01-09T00:00:00Z")
    run = gate(cubscope, runs_of(1), [skip, *runs_of(1, 1)])
    assert (run.status, verdicts(run)) == (1, {"f/v": "skipped"})


def test_what_a_check_in_the_new_folder_found_counts(cubscope):
    run = results(timed("f/v", 100))
    wrong = json.loads((ROOT / "tests" / "fixtures" / "version-1-check.json").read_text())
    wrong["check"] |= {"exit_status": 0}
    failed = gate(cubscope, run, [run, wrong])
    assert (failed.status, wrong["findings"][0]["message"] in failed.stdout) == (1, True)
    assert gate(cubscope, [run, wrong], run).status == 0

    warned = wrong | {"findings": [wrong["findings"][0] | {"severity": "warning"}]}
    for fields, status in (
        ({}, 0),
        ({"fail_on": "warning"}, 1),
        ({"exit_status": 3}, 1),
        ({"calls": []}, 2),
    ):
        check = warned | {"check": warned["check"] | fields}
        assert gate(cubscope, run, [run, check]).status == status, fields


def test_the_mistakes_that_diagnose_plants_fail_no_gate(cubscope):
    run = results(timed("f/v", 100))
    planted = json.loads((ROOT / "tests" / "fixtures" / "version-1-diagnose.json").read_text())
    assert gate(cubscope, run, [run, planted]).status == 0


@pytest.mark.parametrize(("bytes_", "is_said"), [(409600, True), (4200, False), (10, False)])
def test_scratch_that_grew_is_said(cubscope, bytes_, is_said):
    run = gate(cubscope, *(results(timed("f/v", 9, temporary_bytes=b)) for b in (4096, bytes_)))
    assert (run.status, "f/v, from 4.00 KiB to 400 KiB" in run.stdout) == (0, is_said)
    assert ("scratch of" in run.stdout) == is_said


def rounds_of(document, chosen):
    return document | {
        "benchmarks": [
            entry | {"rounds": [entry["rounds"][i] for i in chosen]}
            for entry in document["benchmarks"]
        ]
    }


@pytest.mark.parametrize("count", [1, 2, 3])
def test_real_rounds_of_one_build_raise_no_alarm(cubscope, count):
    for chosen in itertools.combinations(range(5), count):
        others = [i for i in range(5) if i not in chosen]
        for new in (others, others[:1]):
            sides = rounds_of(FIVE_ROUNDS, chosen), rounds_of(FIVE_ROUNDS, new)
            assert gate(cubscope, *sides).status == 0


def test_real_times_that_memory_does_not_bound_raise_no_alarm_even_on_another_card(cubscope):
    def side(document):
        return H100 | {"benchmarks": [e for e in document["benchmarks"] if e["name"] in names]}

    names = {
        entry["name"]
        for entry in H100["benchmarks"]
        if entry["timing_mode"] != "graph" or entry["real_time"] < 15
    }
    assert len(names) > 90
    assert [gate(cubscope, *map(side, two)).status for two in ((H100, H200), (H200, H100))] == [
        0,
        0,
    ]


# Each makes a side of the gate from the times of some subjects, with a list of rounds for each.


def as_run(times):
    kinds = [{}, {"timing_mode": "net"}, {"timing_mode": "blocking", "device_allocations": 1}]
    return results(*(timed(f"f/{i}", list(one), **kinds[i % 3]) for i, one in enumerate(times)))


def as_folder(times):
    return [
        as_run([[time] for time in run]) | {"context": results(date=str(day))["context"]}
        for day, run in enumerate(zip(*times, strict=True))
    ]


def as_google_benchmark(times):
    names = ["BM_a/manual_time", "BM_b", "BM_c/manual_time"]
    return [
        google_benchmark(*((name, us, "us", 0) for name, us in zip(names, run, strict=True)))
        for run in zip(*times, strict=True)
    ]


def as_nvbench(times):
    documents = [json.loads((CORPUS / "nvbench.json").read_text()) for _ in times[0]]
    for document, run in zip(documents, zip(*times, strict=True), strict=True):
        for state, us in zip(document["benchmarks"][0]["states"], run, strict=False):
            state["summaries"][1]["data"][0]["value"] = str(us / 1e6)
    return documents


def as_profile(times, **fields):
    """The second and third are a site's calls and its allocating."""
    time, calls, allocating = times
    thrust = site("g", round(sum(calls)), 50, allocating_us=10 * sum(allocating))
    return profile(site("f", 10, list(time)), thrust, **fields)


def as_profiles(times):
    return [
        as_profile([[time] for time in run], date=str(day))
        for day, run in enumerate(zip(*times, strict=True))
    ]


@pytest.mark.parametrize(
    "make", [as_run, as_folder, as_google_benchmark, as_nvbench, as_profile, as_profiles]
)
def test_a_slower_new_side_never_turns_a_failure_into_a_pass(cubscope, make):
    chance = random.Random(28)
    gravity = {0: 0, 2: 1, 1: 2}
    seen = set()

    def measure(levels, rounds, noise):
        return [[us * chance.lognormvariate(0, noise) for _ in range(rounds)] for us in levels]

    for _ in range(25):
        levels = [chance.choice([8, 100, 3000]) for _ in range(3)]
        shape = chance.choice([1, 3, 5, 5]), chance.choice([0.002, 0.002, 0.03])
        base = save_side(cubscope.folder, "base", make(measure(levels, *shape)))
        # A slowdown that only just fails is the one that more spread could hide.
        times = measure(levels, *shape)
        slowed, factor = chance.choice(times), chance.choice([1, 1.03, 1.04, 1.06, 1.12, 1.3])
        slowed[:] = [us * factor for us in slowed]
        gravities = []
        for _ in range(4):
            run = cubscope.call("compare", base, save_side(cubscope.folder, "new", make(times)))
            assert "The base is" in run.stdout, run.stderr
            gravities.append(gravity[run.status])
            rounds = chance.choice([slowed, slowed, chance.choice(times)])
            rounds[chance.randrange(len(rounds))] *= chance.choice([1.03, 1.1, 1.2, 2])
        assert gravities == sorted(gravities)
        seen.update(gravities)
    assert seen >= {0, 2}
