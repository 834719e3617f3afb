"""The gate passes only on evidence, and says the same in every format."""

import json
import os
from pathlib import Path

import pytest
from support.gate import gate
from support.made_up import results, save, timed, untimed

STEADY = timed("f/steady", 100)
DEFAULT_RUN = Path(__file__).parents[1] / "fixtures" / "version-1.json"


def scaled(factor, chosen=lambda entry: True):
    document = json.loads(DEFAULT_RUN.read_text())
    for entry in filter(chosen, document["benchmarks"]):
        entry["real_time"] *= factor
        entry["rounds"][0]["median"] *= factor
    return document


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.03, 0), (2, 1), (10, 1), (1000, 1)])
def test_two_default_runs_are_a_gate(cubscope, factor, status):
    assert gate(cubscope, scaled(1), scaled(factor)).status == status


def test_ten_per_cent_is_caught_in_each_launch_above_20_us(cubscope):
    def chosen(entry):
        return entry["timing_mode"] in ("graph", "net") and entry["real_time"] > 20

    run = gate(cubscope, scaled(1), scaled(1.1, chosen))
    failed = {case["name"] for case in run.results["cases"] if case["fails"]}
    assert failed == {entry["name"] for entry in filter(chosen, scaled(1)["benchmarks"])}


def test_host_variants_gate_only_where_nothing_ran_on_a_gpu(cubscope):
    base, new = (timed("f/host_std", time, timing_mode="host") for time in (100, 200))
    assert gate(cubscope, results(STEADY, base), results(STEADY, new)).status == 0
    assert gate(cubscope, results(base), results(new)).status == 1
    wrong = untimed("f/host_std", "invalid")
    assert gate(cubscope, results(STEADY, base), results(STEADY, wrong)).status == 1


@pytest.mark.parametrize(
    ("base", "reason"),
    [
        ({"gpu_name": "GPU B"}, "the GPU differs (GPU B and GPU A)"),
        ({"gpu_name": None}, "the GPU differs (no GPU and GPU A)"),
        ({"cache": "warm"}, "the cache differs"),
        ({"launch": "stream"}, "the launch differs"),
        ({"library_build_type": "debug"}, "the build type differs"),
        ({"input": "keys.npy (checksum 01)"}, "the input differs"),
        ({"complete": False}, "The base is incomplete"),
        ({"shard": {"index": 1, "count": 4}}, "The base is incomplete"),
    ],
)
def test_unlike_runs_get_no_verdict(cubscope, base, reason):
    base, new = results(STEADY, **base), results(STEADY, timed("f/other", 1000))
    run = gate(cubscope, base, new)
    assert (run.status, reason in run.stderr) == (2, True), run.stderr
    side_by_side = gate(cubscope, base, new, "--no-gate")
    assert (side_by_side.status, "f/steady" in side_by_side.stdout) == (0, True)
    assert gate(cubscope, base, results(STEADY, untimed("f/other", "invalid"))).status == 1


def test_the_same_keys_may_come_under_another_name(cubscope):
    base, new = (results(STEADY, input=f"{name}.npy (checksum 01)") for name in "ab")
    assert gate(cubscope, base, new).status == 0


def test_a_known_bug_on_both_sides_is_no_failure(cubscope):
    both = results(STEADY, untimed("f/wrong", "invalid") | {"known_bug": "it overflows"})
    assert gate(cubscope, both, both).status == 0


def test_one_shard_is_held_to_the_same_shard_but_is_no_whole_run(cubscope):
    shard = results(STEADY, shard={"index": 1, "count": 4})
    assert gate(cubscope, shard, shard).status == 0
    assert gate(cubscope, results(STEADY), shard, "--allow-removed").status == 1
    save(cubscope.folder / "shards" / "1.json", shard)
    assert cubscope.call("compare", "shards", "shards").status == 1
    assert cubscope.with_results("report", "shards").results["context"]["complete"] is False


@pytest.mark.parametrize(
    ("day", "age", "status"),
    [("02", 0, 2), ("02", 99, 2), ("01", 0, 2), ("01", 99, 0), ("00", 0, 0)],
)
def test_a_rerun_that_was_killed_does_not_pass_on_the_old_file(cubscope, day, age, status):
    for name in ("base", "new"):
        save(cubscope.folder / f"{name}.json", results(STEADY, date="2026-01-01"))
    cut_short = results(complete=False, date=f"2026-01-{day}")
    partial = save(cubscope.folder / "new.partial.json", cut_short)
    os.utime(partial, (0, partial.stat().st_mtime + 1 - age))
    for command in ("compare base.json new.json", "report new.json --out merged.json"):
        run = cubscope.call(*command.split())
        assert (run.status, "new.partial.json" in run.stderr) == (status, status == 2)


@pytest.mark.parametrize(
    ("base", "new", "allocations", "status"),
    [
        (125, 192, 1, 0),
        (132, 222, 1, 0),
        (132, 240, 1, 2),
        (125, 250, 1, 1),
        (2070, 2413, 1, 0),
        (2070, 2600, 1, 1),
        (30, 41, 0, 0),
        (30, 46, 0, 1),
        (100, 113, 0, 2),
        (100, 116, 0, 1),
    ],
)
def test_a_call_that_blocks_is_allowed_what_the_host_was_seen_to_wander(
    cubscope, base, new, allocations, status
):
    def side(time):
        return results(timed("f/v", [time], timing_mode="blocking", device_allocations=allocations))

    assert gate(cubscope, side(base), side(new)).status == status


@pytest.mark.parametrize(
    ("median", "fastest", "allocations", "flags", "verdict", "backwards"),
    [
        (230, 166, 1, [], "inconclusive", "inconclusive"),
        (230, 220, 1, [], "slower", "faster"),
        (230, None, 1, [], "slower", "faster"),
        (190, 180, 1, [], "slower", "faster"),
        (300, 166, 1, [], "slower", "faster"),
        (230, 171, 1, ["--threshold=5"], "slower", "faster"),
        (180, 166, 0, [], "inconclusive", "inconclusive"),
        (184, 166, 0, [], "slower", "faster"),
    ],
)
@pytest.mark.parametrize("names", [["f/v"], ["f/v", "f/w"]])
def test_rounds_that_share_a_busy_host_are_told_by_their_fastest_sample(
    cubscope, names, median, fastest, allocations, flags, verdict, backwards
):
    def side(time, least):
        fields = {"timing_mode": "blocking", "device_allocations": allocations}
        entries = [timed(name, time, **fields) for name in names]
        for entry in entries:
            entry["rounds"][2]["samples"] = [time + 9, least, time] if least else []
        return results(*entries)

    sides = side(170, 161), side(median, fastest)
    for pair, expected in ((sides, verdict), (sides[::-1], backwards)):
        run = gate(cubscope, *pair, *flags)
        case = run.results["cases"][0]
        assert (run.status, case["verdict"]) == (int(expected == "slower"), expected)
        assert ("a busier host" in case["remark"]) == (expected == "inconclusive")
