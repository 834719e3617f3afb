"""The scorecard, and the reference results that it holds a run against."""

import json
import re
import shlex
from pathlib import Path

import pytest
from support.made_up import save

FOLDER = Path(__file__).parents[2] / "reports" / "reference"
SCAN = "scan/cub/type:u32/n:268435456/dist:uniform"
MERGE_SORT = "sort/cub_merge/type:u32/values:none/n:268435456/"


@pytest.fixture
def run():
    """A run on an H100 that is just as the reference."""
    document = json.loads((FOLDER / "h100.json").read_text())
    del document["context"]["is_reference"]
    return document


def entry_of(run, start):
    (entry,) = (one for one in run["benchmarks"] if one["name"].startswith(start))
    return entry


def slow_down(entry, factor):
    entry["real_time"] *= factor
    entry["bytes_per_second"] /= factor
    entry["bandwidth_share"] /= factor


def take_time_from(run, entry, status):
    run["benchmarks"].remove(entry)
    identity = {key: entry[key] for key in ("name", "family", "variant", "params")}
    run["unmeasured"].append(identity | {"status": status, "reason": "as planned"})


def as_another_card(run, capability):
    run["context"]["gpu"] |= {"name": "Another card", "compute_capability": capability}
    run["context"]["architectures"] = capability.replace(".", "")


def report(cubscope, run, extension="md"):
    save(cubscope.folder / "run.json", run)
    done = cubscope.call("report", "run.json", f"--out=report.{extension}")
    assert done.status == 0, done.stderr
    return (cubscope.folder / f"report.{extension}").read_text().replace("\\", "")


def rows_of(markdown):
    """By primitive, the cells that follow."""
    section = markdown.split("### Scorecard")[1].split("### ")[0]
    rows = [line.strip("| ").split(" | ") for line in section.splitlines() if "/" in line]
    return {row[0]: row[1:] for row in rows if len(row) > 1}


def test_every_primitive_has_a_bar_and_the_picture_comes_first(cubscope, run):
    rows = rows_of(report(cubscope, run))
    timed = {one["family"] for one in run["benchmarks"] if one.get("bandwidth_share")}
    assert {label.split("/")[0] for label in rows} == timed
    shares = [float(cells[0].rstrip("%")) for cells in rows.values()]
    assert shares == sorted(shares, reverse=True)
    assert rows["scan/cub"][0] == f"{entry_of(run, SCAN)['bandwidth_share']:.0%}"
    assert "sort/fast" not in rows
    page = report(cubscope, run, "html")
    assert re.findall("<h2>(.*?)</h2>", page)[0] == "Scorecard"
    assert all(label in page.split("</svg>")[0] for label in [*rows, "reference H200"])


def test_a_share_stands_before_its_bar_and_not_by_a_reference_mark(cubscope, run):
    scan = entry_of(run, SCAN)
    slow_down(scan, 2)
    row = report(cubscope, run, "html").split(f"<title>{SCAN}</title>")[1].split("</g>")[0]
    places = {text: float(x) for x, text in re.findall(r'<text x="(.*?)".*?>(.*?)</text>', row)}
    bar_start = float(re.search(r'<rect x="(.*?)"', row)[1])
    assert places[f"{scan['bandwidth_share']:.0%}"] < bar_start < places["LOW"]


def test_a_card_like_its_reference_is_not_slow(cubscope, run):
    slow_down(entry_of(run, SCAN), 1.15)
    text = report(cubscope, run)
    assert f"None of {len(rows_of(text))} primitives is unusually slow" in text


def test_slow_primitives_are_named_with_those_that_lack_a_tuning(cubscope, run):
    for name in (SCAN, MERGE_SORT):
        slow_down(entry_of(run, name), 2)
    text = report(cubscope, run)
    assert re.search(r"Unusually slow here.*: scan/cub \(.*\), sort/cub_merge \([^,]*\n", text)
    assert "has no tuning for sm_90 in sort/cub_merge." in text
    as_another_card(run, "12.0")
    assert "has no tuning for sm_120 in scan/cub, sort/cub_merge." in report(cubscope, run)
    run["context"]["cub_version"] = "3.4.0"
    assert "has no tuning for sm_120 in sort/cub_merge." in report(cubscope, run)


def test_another_model_is_held_to_its_own_level_and_the_same_model_is_not(cubscope):
    run = json.loads((FOLDER / "h200.json").read_text())
    del run["context"]["is_reference"]
    for entry in run["benchmarks"]:
        if entry["bandwidth_share"]:
            slow_down(entry, 4 if entry["name"] == SCAN else 2)
    assert all("LOW" in " ".join(cells) for cells in rows_of(report(cubscope, run)).values())
    as_another_card(run, "10.0")
    text = report(cubscope, run)
    assert [label for label, cells in rows_of(text).items() if "LOW" in cells] == ["scan/cub"]
    assert "Shares here are typically 50% of" in text


def test_a_low_ceiling_does_not_pass_for_good_shares(cubscope, run):
    assert "The ceilings are low" not in report(cubscope, run)
    run["context"]["gpu_bandwidth"]["read_bytes_per_second"] /= 2
    assert "The ceilings are low" in report(cubscope, run)


def test_a_build_for_another_architecture_is_named(cubscope, run):
    as_another_card(run, "10.0")
    assert "Build again" not in report(cubscope, run)
    run["context"]["architectures"] = "90"
    assert "-DCMAKE_CUDA_ARCHITECTURES=100" in report(cubscope, run)


def test_failures_and_throttling_are_marked(cubscope, run):
    entry_of(run, SCAN)["clocks"]["throttled_by"] = ["power cap"]
    for start in ("reduce/cub/type:f32", "warp_scan/cub/type:u32/n:16777216/tile:8x4"):
        take_time_from(run, entry_of(run, start), "invalid")
    rows = {label: " ".join(cells) for label, cells in rows_of(report(cubscope, run)).items()}
    assert "THROTTLED" in rows["scan/cub"]
    assert {label for label in rows if "FAILED in 1" in rows[label]} == {
        "reduce/cub",
        "warp_scan/cub",
    }


def test_what_has_no_reference_is_not_called_fine(cubscope, run):
    for entry in run["benchmarks"]:
        entry["name"] += "0" if entry["family"] == "scan" else ""
    assert "Not judged, for want of a reference: scan/cub." in report(cubscope, run)
    run["context"]["cache"] = "warm"
    text = report(cubscope, run)
    assert "No reference is shown" in text
    assert "unusually slow" not in text


@pytest.mark.parametrize(
    ("skipped", "named"),
    [
        ("scan/", {"scan/cub"}),
        (MERGE_SORT, {"sort/cub_merge"}),
        ("block_scan/", {"block_scan"}),
        ("warp_scan/", {"warp_scan/cub"}),
        ("warp_scan/cub/type:u32/n:16777216/tile:8x4", set()),
        ("sort/fast/", set()),
    ],
)
def test_a_primitive_that_was_skipped_is_named(cubscope, run, skipped, named):
    def untimed():
        (names,) = re.findall(r"for want of a time .*: (.*)\.", report(cubscope, run))
        return set(names.split(", "))

    # A call for each segment suits only a few segments.
    before = untimed()
    assert before == {"segmented_reduce/cub_each"}
    entries = [one for one in run["benchmarks"] if one["name"].startswith(skipped)]
    assert entries
    for entry in entries:
        take_time_from(run, entry, "skipped")
    assert untimed() - before == named


@pytest.mark.parametrize("suite", ["quick", "ci", "full"])
def test_every_suite_has_the_workloads_of_the_scorecard(cubscope, run, suite):
    scored = {f"{label}/{cells[-1]}" for label, cells in rows_of(report(cubscope, run)).items()}
    flags = ["--suite", suite, "--profile"]
    planned = cubscope.run("^[^/]+/(?!host_std)", *flags, CUDA_VISIBLE_DEVICES="")
    assert scored - {entry["name"] for entry in planned.entries} == set()


def test_without_a_gpu_the_first_run_is_short_and_shows_the_references(cubscope):
    first = cubscope.with_results("run", "--axis=n=100", CUDA_VISIBLE_DEVICES="")
    assert (first.status, len(first.stdout.splitlines()) <= 12) == (0, True), first.stdout
    assert "report --reference" in first.stdout
    page = report(cubscope, first.results, "html")
    captions = re.findall("<figcaption>(.*?)</figcaption>", page)[:2]
    assert [one.split(": ")[1] for one in captions] == ["a reference, not measured here"] * 2


def test_the_reference_report_says_what_it_is(cubscope):
    assert cubscope.call("report", "--reference", "--out=a.md").status == 0
    text = (cubscope.folder / "a.md").read_text()
    assert "not measured here" in text.splitlines()[0]
    assert (
        len(re.findall("Not measured here: the reference results of an NVIDIA H[12]00", text)) == 2
    )
    assert "Measured with" not in text
    mine = Path(__file__).parents[1] / "fixtures" / "version-1-kernels-32.json"
    assert cubscope.call("report", mine, "--reference", "--out=a.md").status == 0
    assert "n:4096, reference NVIDIA H100" in (cubscope.folder / "a.md").read_text()
    for words in (["--out=b.md"], ["--reference", "--out=b.json"]):
        refused = cubscope.call("report", *words)
        assert (refused.status, "--reference" in refused.stderr) == (2, True)


def test_the_terminal_opens_with_the_scorecard(cubscope, gpu):
    run = cubscope.run("^(reduce|scan)/cub/", axes="type=u32 n=2^24")
    top = run.stdout.split("variant")[0]
    assert re.search(r"here +H100 +H200\n +\w+/cub +[\d.]+ MiB +[#.]{30}( +[\d.]+%){3}", top), top


def test_the_command_to_tune_names_what_is_low_and_just_its_workload(cubscope, run):
    def command():
        return shlex.split(re.search(r"cubscope tune (.*)", report(cubscope, run))[1])

    assert "scan/cub" not in command()[1]
    slow_down(entry_of(run, SCAN), 2)
    planned = cubscope.with_results("run", *command(), "--profile")
    assert [entry["name"] for entry in planned.entries] == [SCAN]
