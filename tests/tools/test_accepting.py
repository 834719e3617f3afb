"""What a team can tell the gate: --accept, --accept-file, --allowance and --filter."""

import csv
import xml.etree.ElementTree as ET

import pytest
from support.gate import gate, verdicts
from support.made_up import google_benchmark, profile, results, save, site, timed, untimed

STEADY = timed("f/steady", 100)
LARGE = site("large", 100, 3000, api="cub::Merge")


def accepted(run):
    return {case["name"] for case in run.results["cases"] if case["accepted"]}


@pytest.mark.parametrize(
    ("new", "verdict", "status"),
    [
        ([timed("f/v", 200)], "slower", 1),
        ([timed("f/v", [100, 100, 100, 150, 150])], "inconclusive", 2),
        ([], "missing", 1),
        ([untimed("f/v", "skipped")], "skipped", 1),
        ([untimed("f/v", "crashed")], "failed", 1),
    ],
)
def test_what_is_accepted_keeps_its_verdict_in_every_format(cubscope, new, verdict, status):
    sides = results(STEADY, timed("f/v", 100)), results(STEADY, *new)
    assert gate(cubscope, *sides, "--accept", "f/other").status == status
    run = gate(cubscope, *sides, "--accept", "F/V")
    assert (run.status, verdicts(run)["f/v"], accepted(run)) == (0, verdict, {"f/v"})

    def read(extension):
        return (cubscope.folder / f"out.{extension}").read_text()

    for text in (run.stdout, read("md"), read("html")):
        assert any(f"{verdict}, accepted" in line and "f/v" in line for line in text.splitlines())
    rows = {row["name"]: row for row in csv.DictReader(read("csv").splitlines())}
    assert [rows["f/v"][key] for key in ("verdict", "fails", "accepted")] == [verdict, "no", "yes"]
    assert rows["f/steady"]["accepted"] == "no"
    skip = ET.fromstring(read("xml")).find(".//testcase[@name='f/v']/skipped")
    assert skip.get("message").startswith(f"accepted, {verdict}")


@pytest.mark.parametrize(("first", "rest", "status"), [(9, 1, 0), (0.1, 1.05, 1), (9, 1.05, 1)])
def test_an_accepted_time_is_no_part_of_the_whole(cubscope, first, rest, status):
    def side(first, rest):
        others = (timed(f"f/rest{i}", [1000 * rest]) for i in range(9))
        return results(timed("f/first", [1000 * first]), *others)

    run = gate(cubscope, side(1, 1), side(first, rest), "--accept", "first")
    assert (run.status, run.results["wholes"][0]["ratio"]) == (status, pytest.approx(rest))


@pytest.mark.parametrize("runs", [1, 5])
@pytest.mark.parametrize(
    ("base", "new", "status"),
    [
        ([site("f", 100, 500)], [site("f", 100, 5000)], 0),
        ([], [site("f", 100, 5000)], 0),
        ([site("f", 100, 500)], [site("f", 100, [])], 0),
        ([site("old", 100, 500)], [site("f", 100, 5000)], 0),
        ([site("f", 100, 500)], [site("f", 100, 5000), site("g", 100, 500, api="cub::Scan")], 1),
        ([site("f", 100, 5000)], [site("f", 100, 50), site("g", 100, 500, api="cub::Scan")], 1),
        ([site("f", 100, 5000)], [site("g", 100, 500, api="cub::Scan")], 1),
    ],
)
def test_an_accepted_site_is_no_part_of_the_sum(cubscope, base, new, status, runs):
    sides = (
        [profile(LARGE, *sites, date=f"2026-01-0{day + 1}T00:00:00Z") for day in range(runs)]
        for sites in (base, new)
    )
    assert gate(cubscope, *sides, "--accept", "in f$").status == status


@pytest.mark.parametrize(
    "name", ["BM_a<int>(x+1)/[8]", "operator(", "a[", "*p", "[a,b]", "a+b", "f {lambda()#1} #2"]
)
def test_a_pasted_name_means_that_name_alone(cubscope, name):
    def side(*times):
        names = (name, name + "6", "steady")
        return google_benchmark(*((n, us, "us", 0) for n, us in zip(names, times, strict=True)))

    (cubscope.folder / "list").write_text(f"{name} # it is slower on purpose\n")
    for flags in (["--accept", name], ["--accept-file", "list"]):
        run = gate(cubscope, side(9, 9, 9), side(90, 9, 9), *flags)
        assert (run.status, accepted(run)) == (0, {name})
        assert gate(cubscope, side(9, 9, 9), side(90, 90, 9), *flags).status == 1


def test_patterns_may_stand_anywhere_and_come_from_files(cubscope):
    for name, us in (("base", 100), ("new", 200)):
        entries = (timed(f"f/{one}", us) for one in "abcde")
        save(cubscope.folder / f"{name}.json", results(STEADY, *entries))
    (cubscope.folder / "one").write_bytes(b"\xef\xbb\xbff/c\r\n\r\n  #12 f/e\rf/d\t# why\nf/gone")
    (cubscope.folder / "two").write_text("f/e\n")
    flags = "--accept f/a --accept-file one base.json --accept /b$ new.json"
    run = cubscope.with_results("compare", *flags.split())
    assert (run.status, accepted(run)) == (1, {"f/a", "f/b", "f/c", "f/d"})
    assert run.results["unmatched_patterns"] == ["f/gone"]
    assert "1 pattern to accept matched nothing: 'f/gone'" in run.stdout
    assert cubscope.call("compare", "--accept-file", "two", *flags.split()).status == 0


def test_a_pattern_stays_text(cubscope):
    gate(cubscope, results(STEADY), results(STEADY), "--accept", "<img src=x>")
    for extension in ("html", "xml"):
        assert "&lt;img src=x&gt;" in (cubscope.folder / f"out.{extension}").read_text()


def test_the_only_time_may_be_accepted(cubscope):
    for base, new, pattern in (
        (results(timed("f/v", 100)), results(timed("f/v", 200)), "f/v"),
        (profile(site("f", 100, 100)), profile(site("f", 100, 200)), "in f"),
    ):
        run = gate(cubscope, base, new, "--accept", pattern)
        assert (run.status, "Every time was accepted" in run.stdout) == (0, True)


def test_what_is_accepted_without_a_time_is_no_evidence(cubscope):
    host = timed("f/host_std", 100, timing_mode="host")
    for beside in ([], [host]):
        sides = results(STEADY, *beside), results(untimed("f/steady", "crashed"), *beside)
        assert gate(cubscope, *sides, "--accept", "steady").status == 2


def test_what_is_wrong_with_the_run_cannot_be_accepted(cubscope):
    cut_short = results(STEADY, complete=False)
    assert gate(cubscope, results(STEADY, timed("f/v", 9)), cut_short, "--accept=f/v").status == 1


@pytest.mark.parametrize(
    ("flags", "content", "message"),
    [
        ("--accept=f/(", b"", "--accept 'f/(' is not a regular expression"),
        ("--accept=*v*", b"", "did you mean 'v'?"),
        ("--accept=" + "(" * 5000, b"", "longer than 1000"),
        ("--accept-file=list", b"# fine\nf/[\n", "in 'list', line 2 'f/[' is not a regular"),
        ("--accept-file=list", b"#" * 102401, "larger than 100 KiB"),
        ("--accept-file=list", "f/v".encode("utf-16"), "not text in UTF-8"),
        ("--accept-file=absent", b"", "cannot read 'absent'"),
        ("--accept-file=.", b"", "cannot read '.'"),
        ("--allowance=-1", b"", "--allowance takes a number"),
        ("--filter=(", b"", "--filter '(' is not a regular expression"),
        ("--filter=other", b"", "--filter 'other' matches nothing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_usage(cubscope, flags, content, message):
    (cubscope.folder / "list").write_bytes(content)
    both = save(cubscope.folder / "run.json", results(STEADY))
    run = cubscope.call("compare", both, both, flags)
    assert (run.status, message in run.stderr) == (2, True), run.stderr


@pytest.mark.parametrize(("pattern", "message"), [("(", "not a regular"), ("", "is empty")])
def test_a_bad_pattern_costs_no_runs(cubscope, pattern, message):
    run = cubscope.call("compare", "--exec", cubscope.path, cubscope.path, "--accept", pattern)
    assert (run.status, message in run.stderr, "Round 1" in run.stderr) == (2, True, False)


ALLOCATES = {"timing_mode": "blocking", "device_allocations": 1}


@pytest.mark.parametrize(
    ("base", "new", "fields", "allowance", "by_default", "status"),
    [
        ([1000], [1040], {}, "3", 0, 1),
        ([1000], [1025], {}, "3", 0, 0),
        ([1000], [1025], {}, "0", 0, 1),
        ([1000], [1000], {}, "0", 0, 0),
        ([1000], [1080], {}, "10%", 1, 0),
        ([1000], [1140], {}, "15", 1, 0),
        ([1000], [1160], {}, "15", 1, 1),
        ([1000], [1300], {}, "40", 1, 0),
        ([1000], [1450], {}, "40", 1, 1),
        ([20], [21], {}, "3", 0, 1),
        ([5], [5.7], {}, "10", 0, 0),
        ([2000], [2300], ALLOCATES, "10", 0, 0),
        ([2000], [2300], ALLOCATES, "3", 0, 1),
        ([1000], [1120], {"timing_mode": "host"}, "10", 0, 1),
        (1000, 1040, {}, "10", 1, 1),
    ],
)
@pytest.mark.parametrize("count", [1, 20])
def test_an_allowance_takes_the_place_of_the_measured_one(
    cubscope, base, new, fields, allowance, by_default, status, count
):
    sides = [results(*(timed(f"f/{i}", us, **fields) for i in range(count))) for us in (base, new)]
    assert count > 1 or gate(cubscope, *sides).status == by_default
    assert gate(cubscope, *sides, "--allowance", allowance).status == status


def test_a_filter_narrows_files_and_their_whole(cubscope):
    base = results(STEADY, timed("f/steady2", 50), timed("g/v", 100), timed("g/gone", 9))
    new = results(STEADY, timed("f/steady2", 50), timed("g/v", 900), untimed("g/x", "crashed"))
    run = gate(cubscope, base, new, "--filter", "^F/")
    assert (run.status, set(verdicts(run))) == (0, {"f/steady", "f/steady2"})
    assert "Only names that match '^F/'" in run.stdout
    for pattern in ("g/v", "steady|gone", "steady|x"):
        assert gate(cubscope, base, new, "--filter", pattern).status == 1


@pytest.mark.parametrize(("pattern", "status"), [("merge", 0), ("sort", 1)])
def test_a_filter_narrows_profiles_and_their_sum(cubscope, pattern, status):
    sides = (profile(LARGE, site("f", 100, us)) for us in (500, 5000))
    assert gate(cubscope, *sides, "--filter", pattern).status == status


def test_a_name_that_the_runs_lack_accepts_no_longer_value(cubscope):
    sides = [results(STEADY, timed("topk/a/k:16", time)) for time in (100, 200)]
    assert gate(cubscope, *sides, "--accept", "topk/a/k:1").status == 1
    assert gate(cubscope, *sides, "--accept", "a/k:16").status == 0


def test_several_patterns_may_follow_one_flag(cubscope):
    for name, time in (("base", 100), ("new", 200)):
        save(cubscope.folder / name, results(STEADY, timed("f/a", time), timed("f/b", time)))
    for words, status in (
        ("base new --accept f/a f/[b,c] --floor 1", 0),
        ("--accept f/a base new", 1),
        ("base new --accept f/a --floor 1 f/b", 2),
        ("--accept f/a f/b base new", 2),
    ):
        assert cubscope.call("compare", *words.split()).status == status, words
