"""The command, the gate and the reports, on a program that plays a trace and so needs no GPU."""

import csv
import json
import struct
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

HERE = Path(__file__).parent
TRACE = HERE / "traces" / "planted-3.0.trace"
OBSERVE = ["--no-advice"]


@pytest.fixture
def play(build):
    return build / "tests" / "profiler" / "play"


@pytest.fixture
def played(cubscope, play):
    """Writes a profile in which the second caller's kernels take so many per cent."""

    def write(name, per_cent=100, ending=0, trace=TRACE, flags=()):
        run = cubscope.call(
            "profile",
            *OBSERVE,
            *flags,
            f"--out={name}",
            "--",
            play,
            trace,
            str(per_cent),
            str(ending),
        )
        run.results = json.loads((cubscope.folder / name).read_text())
        return run

    return write


def test_sites_have_their_lines_and_callers_tell_them_apart(played):
    lines = (HERE / "play.cpp").read_text().splitlines()
    site, first, second = (
        1 + next(i for i, line in enumerate(lines) if line.endswith(f"// {name}"))
        for name in ("site", "first caller", "second caller")
    )
    run = played("p.json")
    sites = run.results["sites"]
    assert (run.status, run.stdout) == (0, "played\n")
    assert "at 12 sites" in run.stderr
    assert f"play.cpp:{site}  cub::DeviceMergeSort" in run.stderr
    assert {(one["line"], one["function"]) for one in sites} == {(site, "play")}
    assert sorted(one["callers"][0]["line"] for one in sites) == [first] * 6 + [second] * 6
    assert len({one["id"] for one in sites}) == 12


@pytest.mark.parametrize(("ending", "status"), [(7, 7), ("kill", 137)])
def test_a_failure_keeps_its_status_and_its_profile_and_passes_no_gate(
    played, cubscope, ending, status
):
    played("base.json")
    run = played("new.json", 90, ending)
    assert (run.status, len(run.results["sites"])) == (status, 12)
    assert cubscope.call("compare", "base.json", "new.json").status == 1


def test_the_gate_finds_the_slower_sites_after_their_lines_have_moved(played, cubscope):
    played("base.json")
    for name, per_cent in (("same.json", 101), ("slow.json", 150)):
        moved = played(name, per_cent).results
        for site in moved["sites"]:
            site["line"] += 40
        (cubscope.folder / name).write_text(json.dumps(moved))
    assert cubscope.call("compare", "base.json", "same.json").status == 0
    run = cubscope.with_results("compare", "base.json", "slow.json")
    verdicts = sorted(case["verdict"] for case in run.results["cases"])
    assert (run.status, verdicts) == (1, ["same"] * 6 + ["slower"] * 6)


def test_rounds_rerun_the_program(played):
    run = played("p.json", flags=["--rounds=3"])
    assert run.stdout == "played\n" * 3
    assert {(site["calls"], len(site["rounds"])) for site in run.results["sites"]} == {(2, 3)}


def test_history_finds_the_run_at_which_a_site_slowed(played, cubscope):
    (cubscope.folder / "runs").mkdir()
    for day in range(1, 9):
        name = f"runs/{day}.json"
        results = played(name, (100 if day < 5 else 200) + day % 2).results
        results["context"]["date"] = f"2026-01-0{day}T00:00:00Z"
        (cubscope.folder / name).write_text(json.dumps(results))
    run = cubscope.call("history", "runs")
    assert "cub::DeviceMergeSort u32 in play from main #2" in run.stdout
    assert "2026-01-05" in run.stdout


def test_an_aliased_sort_fails_the_command_the_gate_and_junit(played, cubscope):
    trace = HERE / "traces" / "aliased.trace"
    played("base.json", trace=trace)
    run = played("new.json", 101, trace=trace, flags=["--out=new.xml"])
    assert (run.status, {one["rule"] for one in run.findings}) == (1, {"overlap"})
    assert ET.parse(cubscope.folder / "new.xml").find(".//failure") is not None
    assert cubscope.call("compare", "base.json", "new.json").status == 1


def test_reports_keep_a_sites_name_as_text(played, cubscope):
    results = played("p.json").results
    for site in results["sites"]:
        site["file"] = site["function"] = "=<img src=x>|*a*"
    (cubscope.folder / "p.json").write_text(json.dumps(results))
    outs = [f"--out=r.{kind}" for kind in ("html", "md", "csv")]
    assert cubscope.call("report", "p.json", *outs).status == 0
    page, text, sheet = ((cubscope.folder / out[6:]).read_text() for out in outs)
    assert "<img" not in page
    assert "&lt;img src=x&gt;" in page
    assert "<svg" in page
    assert "x>|*a*" not in text
    assert "DeviceMergeSort" in text
    rows = list(csv.DictReader(sheet.splitlines()))
    assert len(rows) == 12
    assert not rows[0]["file"].startswith("=")


def test_no_output_has_the_programs_arguments(cubscope, play):
    outs = [f"--out=p.{kind}" for kind in ("html", "md", "csv", "xml")]
    assert cubscope.call("profile", *OBSERVE, *outs, "--", play, TRACE).status == 0
    assert [out for out in outs if TRACE.name in (cubscope.folder / out[6:]).read_text()] == []


def test_nothing_is_left_in_the_temporary_folder(profile, play, tmp_path):
    private = tmp_path / "tmp"
    private.mkdir()
    run = profile(play, TRACE, "100", "kill", TMPDIR=str(private))
    assert (run.status, list(private.iterdir())) == (137, [])
    assert all(site["advice"] == [] for site in run.results["sites"])
    assert "No advice: no copy of its input was completed" in run.stderr


def test_a_program_without_cuda_is_no_success_and_no_base(profile, played, cubscope):
    run = profile("true")
    assert run.status == 2
    assert "no usable GPU" in run.stderr or "loaded into no process" in run.stderr
    played("new.json")
    assert cubscope.call("compare", "out.json", "new.json").status == 2


def test_another_tools_library_is_not_displaced(profile):
    run = profile("touch", "ran", CUDA_INJECTION64_PATH="other.so")
    assert (run.status, run.results) == (2, None)
    assert "another tool has CUPTI" in run.stderr


@pytest.mark.parametrize("flag", ["--out=data.json", "--capture=."])
def test_no_output_replaces_what_is_there(cubscope, flag):
    data = cubscope.folder / "data.json"
    data.write_text("[1]")
    run = cubscope.call("profile", flag, "--", "cp", "data.json", "ran")
    assert (run.status, data.read_text(), (cubscope.folder / "ran").exists()) == (2, "[1]", False)


def save_npy(path, code, numbers):
    size = struct.calcsize(code)
    header = f"{{'descr': '<u{size}', 'fortran_order': False, 'shape': ({len(numbers)},)}}\n"
    start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode()
    path.write_bytes(start + struct.pack(f"<{len(numbers)}{code}", *numbers))


@pytest.fixture
def captured(tmp_path):
    folder = tmp_path / "calls"
    folder.mkdir()
    common = {"site": "a site", "type": "u32", "settings": {}, "tight_bits": ""}
    calls = [
        common | {"call": 1, "family": "sort", "has_segments": False, "tight_bits": "0..4"},
        common | {"call": 2, "family": "segmented_reduce", "has_segments": True},
    ]
    (folder / "calls.json").write_text(json.dumps({"calls": calls}))
    for call in (1, 2):
        save_npy(folder / f"{call}-keys.npy", "I", [9, 3, 7, 1, 5])
    save_npy(folder / "2-lengths.npy", "Q", [2, 0, 3])
    return folder


def test_captured_calls_run_as_benchmarks(cubscope, captured):
    run = cubscope.run("/(host_std|cub|cub_radix)/", f"--replay={captured}")
    timed = {(one["family"], one["params"]["call"]) for one in run.results["benchmarks"]}
    assert (run.status, timed) == (0, {("sort", 1), ("segmented_reduce", 2)})
    assert {one["params"]["n"] for one in run.entries} == {5}
    assert any(one["params"].get("bits") == "0..4" for one in run.entries)


def test_a_damaged_capture_is_refused(cubscope, captured):
    save_npy(captured / "2-lengths.npy", "Q", [2, 2**64 - 1, 4])
    run = cubscope.run(".", f"--replay={captured}")
    assert run.status == 2
    assert "do not add up to 5" in run.stderr
    (captured / "calls.json").unlink()
    assert "has no calls.json" in cubscope.run(".", f"--replay={captured}").stderr


def test_the_same_keys_in_other_segments_are_another_input(cubscope, captured):
    replay = ["run", f"--replay={captured}", "--filter=^segmented_reduce/host_std/"]
    cubscope.call(*replay, "--out=base.json")
    save_npy(captured / "2-lengths.npy", "Q", [1, 4])
    cubscope.call(*replay, "--out=new.json")
    run = cubscope.call("compare", "base.json", "new.json")
    assert run.status == 2
    assert "the input differs" in run.stderr
