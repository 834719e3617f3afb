"""A folder of main's last runs as the base. tests/reports/rolling_base_test.cpp has its rates."""

import itertools

import pytest
from support.gate import gate, save_side, verdicts
from support.made_up import google_benchmark, nvbench, profile, results, save, site, timed, untimed

WOBBLES = [1, 1.002, 0.999, 1.001, 0.998, 1.0015, 0.9985, 1.0005]
STEADY = timed("f/steady", 100)
LARGE = site("large", 100, 3000, api="cub::Merge")


def date(day):
    return f"2026-01-{day + 1:02}T00:00:00Z"


def commit(day, *entries, **context):
    return results(*entries, commit=f"c{day}", date=date(day), **context)


def one_round(day, level):
    return commit(day, timed("f/v", [1000 * level]))


def five_rounds(day, level):
    return commit(day, timed("f/v", 1000 * level))


def of_profile(day, level):
    return profile(site("f", 100, [1000 * level]), date=date(day))


def of_google_benchmark(day, level):
    rows = google_benchmark(("BM_a/manual_time", 1000 * level, "us", 0))
    return rows | {"context": {"date": date(day)}}


def of_nvbench(_day, level):
    return nvbench(level)


def folder(make, levels):
    wobbles = itertools.cycle(WOBBLES)
    return [make(day, level * next(wobbles)) for day, level in enumerate(levels)]


KINDS = [one_round, five_rounds, of_profile, of_google_benchmark, of_nvbench]


@pytest.mark.parametrize("make", KINDS)
@pytest.mark.parametrize(
    ("levels", "passes", "fails"),
    [
        ([1] * 8, 1, 1.04),
        ([1, 1], 1, 1.1),
        ([1] * 6 + [0.9] * 2, 0.9, 1),
        ([1] * 7 + [0.9], 0.9, 1),
        ([1, 0.9], 0.9, 1),
        ([1] * 6 + [1.2] * 2, 1.2, 1.26),
        ([1, 1, 1, 0.8, 0.6], 0.6, 0.7),
        ([0.97**day for day in range(8)], 0.97**7, 0.97**5),
        ([1.03**day for day in range(8)], 1.03**7, 1.03**9),
        ([1, 0.9, 0.8, 0.7, 0.6], 0.6, 0.7),
        ([1, 1, 1.5, 1, 1], 1, 1.05),
        ([1, 1, 1, 1, 1, 1.5, 1.5, 1], 1, 1.05),
        ([1.5, 1, 1, 1, 1], 1, 1.05),
        ([1, 0.9, 0.9, 0.7, 0.6], 0.6, 0.7),
        ([1, 1, 1.5, 1, 0.5], 0.5, 1),
        ([1, 1.2, 0.85, 1.25, 0.95, 1.05, 0.8, 1.18, 0.5, 0.5], 0.5, 1),
    ],
)
def test_the_base_is_the_current_level(cubscope, make, levels, passes, fails):
    if len(levels) < 5 and make not in (one_round, five_rounds):
        levels = levels[:1] * 3 + levels  # Fewer files that name no commit are repeats.
    past = folder(make, levels)
    assert [gate(cubscope, past, make(20, level)).status for level in (passes, fails)] == [0, 1]


def test_it_says_what_it_rests_on_and_goes_by_dates(cubscope):
    run = gate(cubscope, folder(one_round, [1] * 6 + [0.9] * 2)[::-1], one_round(20, 1))
    (case,) = run.results["cases"]
    assert (run.status, run.results["base_runs"], case["base_rounds"]) == (1, 8, 2)
    assert "the base is its level since c6" in case["remark"]
    assert "the current level of 8 runs, up to c7" in run.stdout


@pytest.mark.parametrize(
    ("make", "statuses"), [(one_round, [0, 2, 2, 1]), (five_rounds, [0, 0, 0, 1])]
)
def test_one_slower_process_of_main_does_not_raise_the_level(cubscope, make, statuses):
    past = folder(make, [1] * 7 + [1.3])
    runs = [gate(cubscope, past, make(20, level)) for level in (1, 1.08, 1.3, 1.5)]
    assert [run.status for run in runs] == statuses
    assert ("another run of the base should settle it" in runs[2].stderr) == (statuses[2] == 2)


def test_a_last_run_that_is_slower_in_everything_does_not_raise_the_levels(cubscope):
    def make(day, level):
        return commit(day, *(timed(f"f/{i}", 1000 * level) for i in range(6)))

    past = folder(make, [1] * 7 + [1.3])
    assert [gate(cubscope, past, make(20, level)).status for level in (1, 1.2)] == [0, 2]
    assert gate(cubscope, [*past, make(7, 1.301)], make(20, 1.3)).status == 0


@pytest.mark.parametrize("make", KINDS)
def test_the_folder_gives_the_spread_of_the_runners(cubscope, make):
    noisy = folder(make, [1, 1.05, 0.96, 1.03, 0.94, 1.06, 1.01, 0.97])
    assert gate(cubscope, noisy[-1], make(20, 1.11)).status == 1
    assert [gate(cubscope, noisy, make(20, level)).status for level in (1.11, 1.24)] == [0, 1]
    assert gate(cubscope, noisy, make(20, 1.11), "--allowance=3").status == 1


def test_a_step_that_only_the_whole_shows_is_its_level(cubscope):
    def make(day, level):
        noise = [1.012, 0.988, 1, 1.006, 0.994]
        return commit(
            day, *(timed(f"f/{i}", [1000 * level * noise[(i + day) % 5]]) for i in range(20))
        )

    past = folder(make, [1] * 6 + [0.974] * 2)
    assert [gate(cubscope, past, make(20, level)).status for level in (0.974, 1)] == [0, 1]


def test_benchmarks_come_and_go(cubscope):
    old, young = timed("f/old", 100), timed("f/young", 100)
    past = [commit(day, STEADY, old if day < 4 else young) for day in range(5)]
    run = gate(cubscope, past, commit(9, STEADY, young))
    assert (run.status, verdicts(run)) == (0, {"f/steady": "same", "f/young": "same"})
    assert gate(cubscope, past, commit(9, STEADY, timed("f/young", 105))).status == 1
    assert verdicts(gate(cubscope, past, commit(9, STEADY)))["f/young"] == "missing"


@pytest.mark.parametrize("day", [1, 4])
@pytest.mark.parametrize(
    ("entries", "context", "note"),
    [
        ([STEADY, untimed("f/v", "crashed")], {}, None),
        ([STEADY], {}, None),
        ([timed("f/v", 500)], {"complete": False}, "it is incomplete"),
        ([timed("f/v", 500)], {"shard": {"index": 1, "count": 2}}, "it is incomplete"),
        ([timed("f/v", 500)], {"gpu_name": None}, "the GPU differs"),
    ],
)
def test_one_bad_run_neither_stops_nor_blinds_the_gate(cubscope, day, entries, context, note):
    past = [commit(i, STEADY, timed("f/v", 100)) for i in range(5)]
    past[day] = commit(day, *entries, **context)
    runs = [gate(cubscope, past, commit(9, STEADY, timed("f/v", us))) for us in (100, 110)]
    assert [run.status for run in runs] == [0, 1]
    assert (f"{day}.json: {note}" in runs[0].stdout) == bool(note)


def test_a_rerun_of_main_that_was_killed_is_left_out(cubscope):
    past = save_side(cubscope.folder, "main", [commit(day, STEADY) for day in range(3)])
    save(past / "2.partial.json", commit(5, STEADY, complete=False))
    run = cubscope.call("compare", past, save(cubscope.folder / "new.json", commit(9, STEADY)))
    assert (run.status, "2.partial.json: it is incomplete" in run.stdout) == (0, True)


def test_a_folder_without_a_whole_run_like_the_new_one_is_no_base(cubscope):
    cut_short = [commit(day, STEADY, complete=False) for day in range(3)]
    moved = [commit(0, STEADY), commit(1, STEADY), commit(2, STEADY, gpu_name="GPU B")]
    for past, cause in ((cut_short, "base is incomplete"), (moved, "the GPU differs")):
        run = gate(cubscope, past, commit(9, STEADY))
        assert (run.status, cause in run.stderr) == (2, True)


def test_each_commit_may_have_shards_and_its_own_cub(cubscope):
    def shards(day, us):
        return [
            commit(day, entry, shard={"index": i, "count": 2}, cub_version=f"3.{day}")
            for i, entry in enumerate([STEADY, timed("f/v", us)], 1)
        ]

    past = [shard for day in range(5) for shard in shards(day, 100 if day < 3 else 80)]
    runs = [gate(cubscope, past, shards(9, us)) for us in (80, 100)]
    assert [(run.status, run.results["base_runs"]) for run in runs] == [(0, 5), (1, 5)]


def test_repeats_of_one_commit_stay_rounds_and_a_new_side_has_one_commit(cubscope):
    repeats = [
        results(timed("f/v", [us]), date=date(day)) for day, us in enumerate([99, 99, 99, 92, 92])
    ]
    run = gate(cubscope, repeats, results(timed("f/v", [99])))
    assert (run.status, run.results["base_runs"]) == (0, 0)
    gate(cubscope, folder(one_round, [1, 1]), one_round(9, 1))
    run = cubscope.call("compare", "base", "base")
    assert (run.status, "the commit differs" in run.stderr) == (2, True)


def test_a_program_of_another_harness_that_is_lost_is_missing(cubscope):
    def program(name, day):
        rows = google_benchmark((name, 100 + day / 10, "us", 0))
        return rows | {"context": {"date": date(day), "executable": name}}

    past = [program("a", day) for day in range(5)] + [program("b", day) for day in (3, 4)]
    assert gate(cubscope, past, [program("a", 9), program("b", 9)]).status == 0
    assert verdicts(gate(cubscope, past, [program("a", 9)]))["b"] == "missing"


@pytest.mark.parametrize(("before", "after", "status"), [(0, 1, 0), (1, 0, 1)])
def test_the_sum_of_sites_has_a_level_of_its_own(cubscope, before, after, status):
    extra = site("extra", 100, 3000, api="cub::Scan")
    past = [
        profile(LARGE, *[extra] * (before if day < 4 else after), date=date(day))
        for day in range(6)
    ]
    assert gate(cubscope, past, profile(LARGE, extra)).status == status


def test_a_profile_with_short_totals_is_no_gain(cubscope):
    gaps = ["The times leave out 1 call, whose process ended before they were known."]
    past = [*folder(of_profile, [1] * 4), profile(site("f", 100, [500]), date=date(5), gaps=gaps)]
    assert [gate(cubscope, past, of_profile(9, level)).status for level in (1, 1.1)] == [0, 1]


def test_accepting_and_filtering_work_on_it(cubscope):
    past = [commit(day, STEADY, timed("f/v", 100)) for day in range(5)]
    new = commit(9, STEADY, timed("f/v", 300))
    flags = ["--accept=f/v", "--filter=steady", "--filter=f/v"]
    assert [gate(cubscope, past, new, flag).status for flag in flags] == [0, 0, 1]


def test_a_few_files_that_name_no_commit_are_repeats(cubscope):
    repeats = folder(of_google_benchmark, [1, 1, 0.9])
    run = gate(cubscope, repeats, of_google_benchmark(20, 1))
    assert (run.status, "current level" in run.stdout) == (0, False)
