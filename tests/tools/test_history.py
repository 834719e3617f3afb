"""Trends over a folder of runs."""

import csv
import random

import pytest
from support.made_up import google_benchmark, nvbench, results, save, timed, untimed


@pytest.fixture
def past(cubscope):
    """Forty runs on each of two GPUs, in files whose names are not in the order of their dates."""
    noise = random.Random(3)
    for run in range(40):
        for gpu, scale in (("GPU A", 1), ("GPU B", 2)):
            levels = {
                "f/steady": 100,
                "f/step": 110 if run >= 25 and gpu == "GPU A" else 100,
                "f/drift": 100 + run / 5,
                "f/spike": 150 if run == 12 else 100,
            }
            entries = [timed(k, scale * v * noise.gauss(1, 0.003)) for k, v in levels.items()]
            entries.append(timed("f/breaks", 100) if run < 37 else untimed("f/breaks", "invalid"))
            # Zones that alternate would scramble an order by text.
            hour, zone = (f"{12 + 2 * (run % 2)}", f"+0{2 * (run % 2)}:00")
            document = results(
                *entries,
                gpu_name=gpu,
                commit=f"c{run}",
                date=f"2026-01-01T{hour}:{run:02}:00{zone}",
                cub_version="3.0.1" if run < 25 else "3.2.0",
            )
            save(cubscope.folder / "past" / gpu / f"{noise.random()}.json", document)
    return cubscope.folder / "past"


def test_steps_drift_and_failures_are_named_for_each_gpu(cubscope, past):
    run = cubscope.with_results("history", past, "--out", "trends.csv")
    assert run.status == 0
    trends = {(one["gpu"], one["name"]): one for one in run.results["trends"]}
    common = {"f/steady": "steady", "f/drift": "drift", "f/spike": "steady", "f/breaks": "failing"}
    assert {key: one["trend"] for key, one in trends.items()} == {
        **{(gpu, name): trend for gpu in ("GPU A", "GPU B") for name, trend in common.items()},
        ("GPU A", "f/step"): "step",
        ("GPU B", "f/step"): "steady",
    }
    (step,) = trends["GPU A", "f/step"]["changes"]
    assert (step["last_at_old_level"], step["first_at_new_level"]) == ("c24", "c25")
    (drift,) = trends["GPU B", "f/drift"]["changes"]
    assert drift["after"] / drift["before"] == pytest.approx(1.078, abs=0.01)

    lines = run.stdout.splitlines()
    assert any(
        "f/step" in line and "c25" in line and "CUB 3.0.1 to 3.2.0" in line for line in lines
    )
    assert any("f/breaks" in line and "c37" in line for line in lines)
    with (cubscope.folder / "trends.csv").open() as file:
        assert [r["first_at_new_level"] for r in csv.DictReader(file) if r["kind"] == "step"] == [
            "c25"
        ]


def test_its_own_summary_in_the_folder_is_passed_over(cubscope, past):
    first, second = (
        cubscope.call("history", past, "--out", past / "history.json") for _ in range(2)
    )
    assert (second.status, second.stdout) == (0, first.stdout)


def test_warm_and_cold_runs_are_separate_series(cubscope):
    for run in range(12):
        cache, time = ("cold", 100) if run < 6 else ("warm", 50)
        save(cubscope.folder / "past" / f"{run}.json", results(timed("f/v", time), cache=cache))
    trends = cubscope.with_results("history", "past").results["trends"]
    assert [(one["gpu"], one["trend"]) for one in trends] == [
        ("GPU A", "steady"),
        ("GPU A, warm cache", "steady"),
    ]


@pytest.mark.parametrize(
    "make", [nvbench, lambda factor: google_benchmark(("BM_a", 100 * factor, "us", 0))]
)
def test_files_without_dates_or_commits_go_by_their_names(cubscope, make):
    for run in range(1, 15):
        save(cubscope.folder / "past" / f"run{run}.json", make(1 if run < 10 else 1.2))
    for trend in cubscope.with_results("history", "past").results["trends"]:
        assert [change["first_at_new_level"] for change in trend["changes"]] == ["run10.json"]


def trends_of(cubscope, *documents):
    for run, document in enumerate(documents):
        save(cubscope.folder / "past" / f"{run}.json", document)
    run = cubscope.with_results("history", "past")
    return {one["name"]: one["trend"] for one in run.results["trends"]}, run.stdout


@pytest.mark.parametrize(("runs", "trend"), [(2, "unconfirmed"), (3, "unconfirmed"), (8, "step")])
def test_a_step_after_the_first_run(cubscope, runs, trend):
    documents = [results(timed("f/v", 1000 if run else 100)) for run in range(runs)]
    assert trends_of(cubscope, *documents)[0] == {"f/v": trend}


def test_a_configuration_that_vanished_is_named(cubscope):
    both = results(timed("f/stays", 1), timed("f/goes", 1), commit="old")
    trends, text = trends_of(cubscope, both, both, both, results(timed("f/stays", 1), commit="new"))
    assert trends == {"f/stays": "steady", "f/goes": "missing"}
    assert ["missing", "new", "f/goes"] in [line.split() for line in text.splitlines()]


def test_what_another_shard_or_suite_has_did_not_vanish(cubscope):
    shards = [results(timed(f"f/{i}", 1), shard={"index": i, "count": 2}) for i in (1, 2)]
    trends, _ = trends_of(cubscope, *shards * 4, results(timed("f/3", 1), suite="full"))
    assert trends == {"f/1": "steady", "f/2": "steady", "f/3": "too few runs"}


def test_programs_that_share_a_benchmarks_name_have_their_own_series(cubscope):
    documents = [nvbench(time) for time in (1, 5) * 4]
    for document, program in zip(documents, ["scan", "sort"] * 4, strict=True):
        document["meta"]["argv"][0] = program
    trends, _ = trends_of(cubscope, *documents)
    assert {(name.split("/")[0], trend) for name, trend in trends.items()} == {
        ("scan", "steady"),
        ("sort", "steady"),
    }


def test_a_host_variant_beside_a_gpu_does_not_change_by_size_alone(cubscope):
    documents = [results(timed("f/host_std", time, timing_mode="host")) for time in (100, 200)]
    assert trends_of(cubscope, *documents)[0] == {"f/host_std": "too few runs"}
