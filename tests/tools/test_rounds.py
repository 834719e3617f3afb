"""Rounds, shards, and merging them again."""

import json
import statistics

import pytest
from support.made_up import results, save, timed, untimed

HOST = "^(reduce|scan)/host_std/type:u32"
SIZES = "n=100,200,300,400,500"


def test_rounds_are_pooled_in_the_order_of_the_plan(cubscope):
    single = cubscope.run(HOST, axes=SIZES)
    pooled = cubscope.run(HOST, "--rounds", "3", axes=SIZES)
    assert [e["name"] for e in pooled.entries] == [e["name"] for e in single.entries]
    assert pooled.results["context"]["complete"]
    for entry in pooled.entries:
        medians = [one["median"] for one in entry["rounds"]]
        assert [one["order"] for one in entry["rounds"]] == [1, 2, 3]
        assert entry["real_time"] == statistics.median(medians)
        assert (entry["interval"]["low"], entry["interval"]["high"]) == (min(medians), max(medians))
        assert entry["iterations"] == sum(len(one["samples"]) for one in entry["rounds"])
        rate = entry["params"]["n"] / entry["real_time"] * 1e6
        assert entry["items_per_second"] == pytest.approx(rate)


@pytest.mark.parametrize(
    ("flags", "rounds"), [("", 1), ("--suite ci", 5), ("--suite ci --rounds 2", 2)]
)
def test_only_the_ci_suite_has_rounds_by_default(cubscope, flags, rounds):
    run = cubscope.run("^reduce/host_std/type:u32", *flags.split(), axes="n=100")
    assert len(run.of_variant("host_std")["rounds"]) == rounds


def visits(faulty, sizes, *flags):
    """For each process, the sizes in the order that it ran them."""
    record = faulty.folder / "record"
    record.unlink(missing_ok=True)
    faulty.run("/records/", *flags, axes=f"n={sizes}", FAULTY_RECORD=str(record))
    orders = {}
    for line in record.read_text().splitlines():
        process, n = line.split()
        orders.setdefault(process, []).append(n)
    return list(orders.values())


def test_each_round_is_a_process_with_an_order_that_later_runs_repeat(faulty):
    orders = visits(faulty, "1,2,3,4,5,6,7,8", "--rounds", "3")
    assert len({tuple(order) for order in orders}) == 3
    assert all(sorted(order) == list("12345678") for order in orders)
    with_one_more = visits(faulty, "1,2,3,4,5,6,7,8,9", "--rounds", "3")
    assert [[n for n in order if n != "9"] for order in with_one_more] == orders


def test_a_result_that_is_wrong_in_one_round_has_no_time(faulty):
    record = faulty.folder / "record"
    run = faulty.run(
        "/(a_right|records)/", "--rounds", "4", FAULTY_RECORD=str(record), FAULTY_VISIT="2"
    )
    assert run.status == 1
    assert run.of_variant("records")["status"] == "invalid"
    assert len(record.read_text().splitlines()) == 2
    assert len(run.of_variant("a_right")["rounds"]) == 4
    assert run.results["context"]["complete"]


def shards(cubscope, count):
    runs = [
        cubscope.run("^scan/.*u32", "--shard", f"{i}/{count}", axes=SIZES)
        for i in range(1, count + 1)
    ]
    assert [run.status for run in runs] == [0] * count
    for number, run in enumerate(runs, 1):
        save(cubscope.folder / "shards" / f"{number}.json", run.results)
    return runs


@pytest.mark.parametrize("count", [2, 7])
def test_shards_divide_the_workloads_evenly_and_merge_to_the_whole(cubscope, count):
    sizes = [{entry["params"]["n"] for entry in run.entries} for run in shards(cubscope, count)]
    assert sorted(n for shard in sizes for n in shard) == [100, 200, 300, 400, 500]
    assert max(map(len, sizes)) - min(map(len, sizes)) <= 1

    merged = cubscope.with_results("report", "shards")
    whole = cubscope.run("^scan/.*u32", axes=SIZES)
    assert sorted(e["name"] for e in merged.entries) == sorted(e["name"] for e in whole.entries)
    assert merged.results["context"]["complete"]
    assert all(entry["rounds"][0]["samples"] for entry in merged.results["benchmarks"])


def test_a_lost_shard_fails_the_gate_even_if_removals_are_allowed(cubscope):
    shards(cubscope, 3)
    cubscope.call("report", "shards", "--out", "base.json")
    (cubscope.folder / "shards" / "2.json").unlink()
    gate = cubscope.call("compare", "base.json", "shards", "--allow-removed")
    assert gate.status == 1
    assert "lacks a shard" in gate.stdout


def merge(cubscope, *documents):
    files = [save(cubscope.folder / f"{i}.json", one) for i, one in enumerate(documents)]
    return cubscope.with_results("report", *files)


def test_repeats_of_a_run_become_rounds_and_a_failure_stands(cubscope):
    first = results(timed("f/a", [10]), timed("f/b", [10]))
    second = results(timed("f/a", [20, 30]), untimed("f/b", "invalid"))
    merged = merge(cubscope, first, second)
    assert [one["median"] for one in merged.of_variant("a")["rounds"]] == [10, 20, 30]
    assert merged.of_variant("a")["real_time"] == 20
    assert merged.of_variant("b")["status"] == "invalid"


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"gpu_name": "GPU B"}, "the GPU differs (GPU A and GPU B)"),
        ({"cub_version": "9.9"}, "the CUB differs"),
        ({"commit": "other"}, "the commit differs"),
        ({"cache": "warm"}, "the cache differs"),
    ],
)
def test_times_that_do_not_belong_together_are_not_merged(cubscope, other, cause):
    merged = merge(cubscope, results(timed("f/a", 10)), results(timed("f/b", 10), **other))
    assert (merged.status, merged.results) == (2, None)
    assert cause in merged.stderr


def test_one_run_is_not_counted_twice(cubscope):
    merged = merge(cubscope, results(timed("f/a", 10)), results(timed("f/a", 10)))
    assert (merged.status, merged.results) == (2, None)
    assert "they are one run" in merged.stderr


def test_a_merge_of_one_released_file_changes_nothing(cubscope, fixtures):
    for fixture in fixtures:
        original = json.loads(fixture.read_text())
        merged = cubscope.with_results("report", fixture).results
        for key in ("findings", "check", "diagnoses", "unmeasured", "benchmarks"):
            assert without_nulls(merged[key]) == without_nulls(original.get(key))
        # A migration may add to a site.
        for site, kept in zip(original.get("sites") or [], merged.get("sites") or [], strict=True):
            assert without_nulls(site).items() <= without_nulls(kept).items()


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value
