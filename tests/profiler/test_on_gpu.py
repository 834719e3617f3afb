"""`cubscope profile` on programs that were built without it."""

import json
import subprocess

import pytest

OBSERVE = ["--no-advice"]


def site_at(run, line):
    (site,) = (site for site in run.results["sites"] if site["line"] == line)
    return site


def ranges(site):
    return [(one["begin_bit"], one["end_bit"]) for one in site["advice"] if "end_bit" in one]


def changes(site):
    return " | ".join(one["change"] for one in site["advice"])


@pytest.mark.alone
def test_each_planted_inefficiency_gets_its_advice(profile, programs, line_of, cubscope, tmp_path):
    private = tmp_path / "tmp"
    private.mkdir()
    run = profile(programs, "planted", flags=["--capture=kept"], TMPDIR=str(private))
    assert run.status == 0, run.stderr
    assert list(private.iterdir()) == []
    assert run.results["benchmarks"] == []
    sites = run.results["sites"]
    assert [site["calls"] for site in sites] == [20] * 6
    assert [site["gpu_us"] for site in sites] == sorted((s["gpu_us"] for s in sites), reverse=True)
    assert 0.9 < sum(site["share"] for site in sites) < 1
    assert all(one["after_us"] < one["before_us"] for site in sites for one in site["advice"])

    wide = site_at(run, line_of("range"))
    assert (wide["api"], wide["key_type"], wide["value_type"]) == (
        "cub::DeviceRadixSort",
        "u32",
        "u32",
    )
    assert ranges(wide) == [(0, 13)]
    assert "u32" in changes(site_at(run, line_of("key")))
    assert "DeviceRadixSort" in changes(site_at(run, line_of("merge")))
    assert "DeviceSegmentedSort::Stable" in changes(site_at(run, line_of("segments")))
    assert "cubscope::DeviceSegmentedSort" in changes(site_at(run, line_of("segments")))
    has_device_for = not run.results["context"]["cub_version"].startswith("2.3")
    assert ("DeviceFor" in changes(site_at(run, line_of("sums")))) == has_device_for
    thrust = site_at(run, line_of("thrust"))
    assert thrust["api"] == "thrust::sort_by_key"
    assert "scratch that you keep" in changes(thrust)
    assert ranges(thrust) == []

    replay = cubscope.run("/cub", "--replay=kept", "--profile")
    assert replay.status == 0, replay.stderr
    validated = {entry["name"] for entry in replay.entries if "validated" in entry["reason"]}
    assert len(validated) > 12
    assert {one["benchmark"] for one in wide["advice"] if "end_bit" in one} <= validated


def test_one_wide_key_in_one_call_bars_a_narrower_range_and_key(profile, programs):
    run = profile(programs, "once_wide")
    (site,) = run.results["sites"]
    assert (run.status, site["calls"], site["items"]) == (0, 20, {"least": 100, "most": 1 << 22})
    assert [one for one in site["advice"] if "end_bit" in one or "key_type" in one] == []
    assert "No advice" not in " ".join(site["notes"])


@pytest.mark.alone
def test_the_users_of_a_wrapper_are_two_sites(profile, programs, line_of):
    sites = profile(programs, "two_users").results["sites"]
    by_caller = {site["callers"][0]["line"]: site for site in sites}
    assert {site["line"] for site in sites} == {line_of("wrapper")}
    assert ranges(by_caller[line_of("narrow user")]) == [(0, 7)]
    assert f"from programs.cu:{line_of('narrow user')} only" in changes(
        by_caller[line_of("narrow user")]
    )
    assert ranges(by_caller[line_of("wide user")]) == []


def test_segments_are_copied_behind_a_long_queue(profile, programs, cubscope):
    # Loading a kernel on its first use would wait for the queue.
    run = profile(
        programs, "backlog", flags=[*OBSERVE, "--capture=kept"], CUDA_MODULE_LOADING="EAGER"
    )
    kept = json.loads((cubscope.folder / "kept" / "calls.json").read_text())["calls"]
    assert [call["family"] for call in kept] == ["segmented_sort"], run.stderr


def test_a_comparator_with_another_order_is_not_replaced(profile, programs):
    (site,) = profile(programs, "other_order").results["sites"]
    assert site["advice"] == []
    assert "not seen to order the keys by their value" in site["notes"][0]


def test_each_replay_of_a_graph_counts_and_its_shape_stays(profile, programs, line_of):
    run = profile(programs, "graph")
    (site,) = run.results["sites"]
    assert (site["line"], site["calls"], site["advice"]) == (line_of("wrapper"), 20, [])
    assert run.stdout == subprocess.check_output([programs, "graph"], text=True)


def test_threads_children_and_rounds(profile, programs):
    run = profile(
        "sh", "-c", '"$0" threads 5 & "$0" threads 7; wait', programs, flags=["--rounds=2"]
    )
    site, *others = run.results["sites"]
    assert others == [], run.stderr
    assert (run.status, site["calls"], len(site["rounds"])) == (0, 4 * 12, 2)
    assert "In all 96 calls the keys differed only in bits 0-8" in site["notes"][0]


def test_an_aliased_sort_is_reported_and_a_double_buffer_is_not(profile, programs, line_of):
    run = profile(programs, "aliased", flags=OBSERVE)
    assert run.status == 1
    assert [(one["rule"], one["line"]) for one in run.findings] == [("overlap", line_of("aliased"))]
    assert "DeviceRadixSort::SortKeys: d_keys_out is d_keys_in (4194304 bytes)" in run.stderr


def test_thrusts_calls_have_their_own_names_and_counts(profile, programs, line_of):
    run = profile(programs, "thrust")
    assert run.stdout == subprocess.check_output([programs, "thrust"], text=True)
    assert {site["line"]: (site["api"], site["calls"]) for site in run.results["sites"]} == {
        line_of("vector"): ("thrust::device_vector", 1),
        line_of("reduce"): ("thrust::reduce", 20),
        line_of("small sort"): ("thrust::sort", 20),
        line_of("scan"): ("thrust::inclusive_scan", 20),
    }
    assert all(site["allocating_us"] > 0 for site in run.results["sites"])


def test_a_kill_keeps_what_was_recorded(profile, programs):
    run = profile(programs, "killed", flags=OBSERVE)
    (site,) = run.results["sites"]
    assert (run.status, site["calls"], run.results["profile"]["gaps"]) == (128 + 9, 20, [])
    assert site["gpu_us"] > 0


def test_a_program_without_cub_is_no_success(profile, programs):
    run = profile(programs, "no_cub")
    assert run.status == 2
    assert "no kernel of CUB or Thrust ran, among 1 kernel" in run.stderr


def test_cupti_in_other_hands_is_no_success(profile, spellings, gpu):
    run = profile(spellings)
    assert run.status == 2
    assert "another tool has CUPTI" in run.stderr


def test_scratch_from_a_streams_pool_is_timed_and_draws_no_allocator(profile, programs, line_of):
    site = site_at(profile(programs, "pool"), line_of("pooled sum"))
    assert (site["calls"], site["allocating_us"] > 0) == (20, True)
    assert "scratch that you keep" not in changes(site)
