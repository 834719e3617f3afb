"""The gate judges a profile by the total time of each site, and of all."""

import pytest
from support.gate import gate, save_side, verdicts
from support.made_up import PROFILE, profile, results, site, timed

LARGE = site("large", 100, 3000, api="cub::Merge")
SMALL = site("small", 10, 50)
THRUST = {"api": "thrust::sort", "calls": 100, "call_us": 200}
UNRECORDED = "No site has 900000 calls: a process had over 2048 call stacks."
UNTIMED = "The times leave out 1 call, whose process ended before they were known."
RUNNING = "A process that the program started was still running; its later calls are missing."


def single_round(one):
    return one | {"rounds": one["rounds"][:1]}


CHANGES = {
    "ten times the calls": ([SMALL], [site("small", 100, 50)], 1),
    "many more and shorter calls": ([SMALL], [site("small", 80, 20)], 1),
    "more calls in the same time": ([SMALL], [site("small", 20, 25)], 0),
    "few and longer calls": ([SMALL], [site("small", 1, 200)], 0),
    "a new site that takes 90%": ([], [site("new", 900, 3000)], 1),
    "many new small sites": ([], [site(f"new{i}", 1, 3000) for i in range(12)], 1),
    "a new site that costs little": ([], [SMALL], 0),
    "the costliest site deleted": ([site("gone", 1000, 3000)], [], 0),
    "renamed": ([SMALL], [site("other", 10, 50)], 0),
    "renamed and slower": ([SMALL], [site("other", 10, 500)], 1),
    "keys narrowed": ([site("f", 100, 610, key_type="u64")], [site("f", 100, 260)], 0),
    "keys widened": ([site("f", 100, 260)], [site("f", 100, 800, key_type="u64")], 1),
    "the first of two alike deleted": (
        [site("f", 10, 50), site("f #2", 10, 500)],
        [site("f", 10, 500)],
        0,
    ),
    "the second of two alike slower": (
        [site("f", 10, 500), site("f #2", 10, 50)],
        [site("f", 10, 500), site("f #2", 10, 100)],
        1,
    ),
    "slower, beside a new one alike": (
        [site("f", 10, 50)],
        [site("f", 10, 500), site("f #2", 10, 400)],
        1,
    ),
    "a new one alike, before it": (
        [site("f", 10, 50)],
        [site("f", 10, 500), site("f #2", 10, 50)],
        0,
    ),
    "one of two alike deleted, and the other slower": (
        [site("f", 10, 50), site("f #2", 10, 60)],
        [site("f", 10, 500)],
        1,
    ),
    "a new site that only allocates": (
        [site("f", 100, 10, allocating_us=90000)],
        [site("f", 100, 10, allocating_us=90000), site("g", 100, 1, allocating_us=80000)],
        1,
    ),
    "allocating 1000 times as long": (
        [site("f", allocating_us=9000, **THRUST)],
        [site("f", allocating_us=9e6, **THRUST)],
        1,
    ),
    "allocating that begins": (
        [site("f", **THRUST)],
        [site("f", allocating_us=9000, **THRUST)],
        1,
    ),
    "allocating that wanders": (
        [site("f", allocating_us=9000, **THRUST)],
        [site("f", allocating_us=16000, **THRUST)],
        0,
    ),
    "more calls that mostly allocate": (
        [site("f", 100, 10, allocating_us=9000)],
        [site("f", 130, 10, allocating_us=11700)],
        1,
    ),
    "kept scratch and a slower kernel": (
        [site("f", 100, 200, allocating_us=9000)],
        [site("f", 100, 230)],
        0,
    ),
}


@pytest.mark.parametrize("rounds", [single_round, dict])
@pytest.mark.parametrize(("base", "new", "status"), CHANGES.values(), ids=CHANGES)
def test_the_totals_decide(cubscope, base, new, status, rounds):
    sides = [profile(*map(rounds, [LARGE, *sites])) for sites in (base, new)]
    assert gate(cubscope, *sides).status == status
    assert gate(cubscope, *sides, "--allow-removed").status == status


@pytest.mark.parametrize(("rounds", "status"), [(single_round, 2), (dict, 1)])
def test_five_rounds_settle_a_rise_in_allocating(cubscope, rounds, status):
    sides = (profile(rounds(site("f", allocating_us=us, **THRUST))) for us in (9000, 24000))
    assert gate(cubscope, *sides).status == status


@pytest.mark.parametrize("rounds", [single_round, dict])
@pytest.mark.parametrize(
    ("allocating_us", "verdict"),
    [(7000, "inconclusive"), (300, "faster"), (None, "faster")],
)
def test_a_chance_fall_in_allocating_is_no_gain(cubscope, rounds, allocating_us, verdict):
    base = profile(rounds(site("f", 100, 10, allocating_us=9000)))
    new = profile(rounds(site("f", 100, 10, allocating_us=allocating_us)))
    run = gate(cubscope, base, new)
    assert (run.status, run.results["cases"][0]["verdict"]) == (0, verdict)


@pytest.mark.parametrize(
    ("rounds", "call_us", "status"), [(single_round, 10, 0), (single_round, 30, 2), (dict, 30, 0)]
)
def test_a_chance_fall_in_allocating_pays_for_no_slower_kernel(cubscope, rounds, call_us, status):
    base = profile(rounds(site("f", 100, 10, allocating_us=9000)))
    new = profile(rounds(site("f", 100, call_us, allocating_us=5000)))
    run = gate(cubscope, base, new)
    assert run.status == status
    assert ("too slow to pass" in run.stdout) == (status == 2)
    assert "fall in allocating may be noise" in run.stdout


@pytest.mark.parametrize("threshold", ["2", "5"])
def test_no_rise_in_allocating_passes_a_users_threshold(cubscope, threshold):
    sides = [profile(site("f", allocating_us=us, **THRUST)) for us in (9000, 12000)]
    assert gate(cubscope, *sides).status == 0
    assert gate(cubscope, *sides, "--threshold", threshold).status == 2


def test_a_site_is_charged_only_to_the_rounds_that_it_ran_in(cubscope):
    def side(*totals):
        return profile(LARGE, site("cold", 1, [300000]) | {"totals": totals})

    first_only, always = side(300000, 0, 0, 0, 0), side(*[300000] * 5)
    assert [gate(cubscope, first_only, new).status for new in (first_only, always)] == [0, 1]


@pytest.mark.parametrize(("us", "status"), [(1020, 0), (1055, 1)])
def test_a_slowdown_of_all_sites_does_not_hide_in_each_allowance(cubscope, us, status):
    sides = (profile(*(site(name, 10, [time]) for name in "abcd")) for time in (1000, us))
    assert gate(cubscope, *sides).status == status


def test_what_came_and_went_explains_the_verdict(cubscope):
    base = profile(LARGE, SMALL, site("gone", 1, 10, api="cub::Scan"))
    new = profile(site("moved", 200, 3000, api="cub::Merge"), SMALL, site("came", 1, 10))
    run = gate(cubscope, base, new)
    assert verdicts(run) == {
        "cub::Merge u32 in moved, against cub::Merge u32 in large": "slower",
        "cub::Scan u32 in gone": "removed",
        "cub::Sort u32 in came": "added",
        "cub::Sort u32 in small": "same",
    }
    assert "100 calls, and now 200" in run.stdout
    (whole,) = run.results["wholes"]
    assert (whole["base_time"], whole["new_time"]) == pytest.approx((300510, 600510))


def test_sites_that_all_have_new_names_are_compared_by_their_sum(cubscope):
    def side(name, time):
        return profile(site(f"{name}1", 10, time), site(f"{name}2", 10, time))

    assert [gate(cubscope, side("a", 90), side("b", us)).status for us in (90, 120)] == [0, 1]


@pytest.mark.parametrize("gap", [UNRECORDED, UNTIMED, RUNNING])
def test_calls_that_are_in_no_total_leave_no_verdict(cubscope, gap):
    whole, short, slower = profile(SMALL), profile(SMALL, gaps=[gap]), profile(SMALL, LARGE)
    run = gate(cubscope, whole, short)
    assert (run.status, gap in run.stderr) == (2, True)
    assert gate(cubscope, whole, [whole, profile(SMALL, gaps=[gap], date="later")]).status == 2
    assert gate(cubscope, short, slower).status == 2
    assert gate(cubscope, whole, profile(SMALL, LARGE, gaps=[gap])).status == 1


def test_a_site_without_a_time_leaves_no_verdict(cubscope):
    assert gate(cubscope, profile(SMALL), profile(SMALL, site("new", 5, []))).status == 2


def test_missing_symbols_take_nothing_from_the_totals(cubscope):
    unnamed = profile(SMALL, gaps=["Some calls have no line: addr2line was not found."])
    assert gate(cubscope, profile(SMALL), unnamed).status == 0


def test_a_profile_that_is_lost_from_a_folder_is_no_pass(cubscope):
    run = results(timed("f/v", 100)) | {"context": PROFILE["context"]}
    assert gate(cubscope, [run, profile(SMALL)], [run]).status == 2


def test_work_that_moved_to_the_programs_own_kernels_is_said(cubscope):
    run = gate(cubscope, profile(LARGE, SMALL), profile(SMALL, gpu_us=2000500))
    assert "other kernels, which are not judged, took 0.000 us and now take 2.000 s" in run.stdout


def days(*sites):
    return [
        profile(LARGE, *map(single_round, of_day), date=f"2026-01-{day + 1:02}T00:00:00Z")
        for day, of_day in enumerate(sites)
    ]


@pytest.mark.parametrize(
    ("later", "runs", "status"),
    [
        (SMALL, 1, 0),
        (site("small", 100, 50), 1, 2),
        (site("small", 100, 50), 4, 1),
        (site("small", 10, 50, allocating_us=9000), 1, 1),
    ],
)
def test_each_profile_of_a_folder_has_its_own_total(cubscope, later, runs, status):
    new = days(*[[SMALL]] * (5 - runs), *[[later]] * runs)
    assert gate(cubscope, days(*[[SMALL]] * 5), new).status == status


def test_a_site_that_left_the_base_folder_hides_no_new_one(cubscope):
    base = days([site("gone", 100, 3000, api="cub::Scan")], [], [], [], [])
    assert gate(cubscope, base, days(*[[site("new", 100, 3000)]] * 5)).status == 1


@pytest.mark.parametrize(
    ("later", "steps"),
    [
        ([site("small", 100, 50)], {"cub::Sort u32 in small"}),
        ([site("small", 1, 500)], set()),
        ([SMALL, site("new", 900, 3000)], {"all sites"}),
    ],
)
def test_history_follows_the_same_totals(cubscope, later, steps):
    past = save_side(cubscope.folder, "past", days(*[[SMALL]] * 4, *[later] * 4))
    trends = cubscope.with_results("history", past).results["trends"]
    assert {one["name"] for one in trends if one["trend"] == "step"} == steps


def test_a_real_profile_passes_against_itself(cubscope):
    assert set(verdicts(gate(cubscope, PROFILE, PROFILE)).values()) == {"same"}


@pytest.mark.parametrize("fields", [{"calls": 0}, {"allocating_us": -5}, {"totals": [-1]}])
def test_a_site_that_cannot_be_is_refused(cubscope, fields):
    bad = save_side(cubscope.folder, "bad", profile(SMALL | fields))
    run = cubscope.call("compare", bad, bad)
    assert (run.status, "cannot read" in run.stderr) == (2, True)
