"""Result files keep to their schema, and their figures agree with their samples."""

import json
import shutil
import statistics
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def violations(schema, results):
    return [f"{error.json_path}: {error.message[:200]}" for error in schema.iter_errors(results)]


def test_fixtures_keep_to_the_schema(schema, fixtures):
    assert fixtures
    for fixture in [*fixtures, *ROOT.glob("reports/reference/*.json")]:
        assert violations(schema, json.loads(fixture.read_text())) == [], fixture.name


def test_fresh_output_keeps_to_the_schema(schema, cubscope, faulty):
    right = cubscope.run(".", "--kernels", axes="n=100 rows=2 tiles=2 tile=512x2")
    wrong = faulty.run("/(one_wrong|throws|hangs)/", "--timeout", "1")
    shard = cubscope.run("^scan/", "--rounds", "2", "--shard", "1/1", axes="n=100")
    assert violations(schema, shard.results) == []
    assert {entry["status"] for entry in wrong.entries} == {"invalid", "crashed", "timeout"}
    assert violations(schema, right.results) + violations(schema, wrong.results) == []


def test_fresh_checks_and_diagnoses_keep_to_the_schema(schema, cubscope, spellings):
    checked = cubscope.check(spellings).results
    diagnosed = cubscope.with_results("diagnose", "child-grid-read").results
    assert checked["check"]["calls"]
    assert diagnosed["diagnoses"]
    assert violations(schema, checked) + violations(schema, diagnosed) == []


def test_a_merge_of_checks_with_a_baseline_keeps_to_the_schema(schema, cubscope, spellings):
    cubscope.call("check", "--out=base.json", "--", spellings)
    for name, flags in (("a", []), ("b", ["--suppress=overlap"])):
        cubscope.call(
            "check", "--baseline=base.json", f"--out={name}.json", *flags, "--", spellings
        )
    merged = cubscope.with_results("report", "a.json", "b.json").results
    assert (len(merged["check"]["programs"]), violations(schema, merged)) == (2, [])
    assert merged["check"]["baseline"]["gone"]


def test_the_schema_refuses_a_time_without_a_validated_result(schema, faulty):
    results = faulty.run("/(a_right|one_wrong)/").results
    results["unmeasured"][0]["real_time"] = 1.0
    results["benchmarks"][0]["validators"] = []
    assert len(violations(schema, results)) == 2


def test_figures_follow_from_the_samples(cubscope):
    run = cubscope.run("^scan/", "--seed", "77", "--cache", "Warm", axes="type=u64 n=2^16")
    context = run.results["context"]
    assert (context["seed"], context["cache"]) == (77, "warm")
    assert run.results["benchmarks"]
    for entry in run.results["benchmarks"]:
        samples = entry["rounds"][0]["samples"]
        seconds = entry["real_time"] * 1e-6
        ceilings = context["host_bandwidth" if entry["variant"] == "host_std" else "gpu_bandwidth"]
        assert entry["name"] == f"scan/{entry['variant']}/type:u64/n:65536/dist:uniform"
        assert entry["params"] == {"type": "u64", "n": 65536, "dist": "uniform"}
        assert entry["iterations"] == len(samples)
        assert entry["real_time"] == pytest.approx(statistics.median(samples))
        assert entry["interval"]["low"] <= statistics.median(samples) <= entry["interval"]["high"]
        assert entry["items_per_second"] == pytest.approx(2**16 / seconds)
        assert entry["bytes_per_second"] == pytest.approx(16 * 2**16 / seconds)
        assert entry["bandwidth_share"] == pytest.approx(
            entry["bytes_per_second"] / ceilings["copy_bytes_per_second"]
        )
        assert entry["validators"] == ["guards", "inputs-unchanged", "prefix-sums", "written"]


def test_a_released_capture_replays(cubscope):
    run = cubscope.run("/host_std/", f"--replay={ROOT}/tests/fixtures/capture")
    timed = {(entry["family"], entry["params"]["n"]) for entry in run.results["benchmarks"]}
    assert (run.status, timed) == (0, {("sort", 3000), ("segmented_sort", 3000)})


def test_released_summaries_are_passed_over_among_results(cubscope, fixtures):
    shutil.copytree(ROOT / "tests" / "fixtures" / "summaries", cubscope.folder / "runs")
    assert len(list((cubscope.folder / "runs").iterdir())) == 2
    shutil.copy(fixtures[-1], cubscope.folder / "runs")
    assert cubscope.call("report", "runs", "--out=a.md").status == 0
