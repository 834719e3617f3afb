"""`check --baseline` and `--allow-unchecked`, and the merging of checks. No GPU is needed."""

import csv
import json
import subprocess
import xml.etree.ElementTree as ET

import pytest
from support.checks import NO_GPU, RELEASED, check, finding
from support.made_up import results, save, timed


@pytest.fixture
def callers(build):
    """Two wrappers, each of which main calls from two lines."""
    return build / "tests" / "checker" / "programs" / "callers"


@pytest.fixture
def base(cubscope, callers):
    document = cubscope.check(callers, **NO_GPU).results
    assert [found["function"].rsplit(":")[-1] for found in document["findings"]] == [
        *["my_sum"] * 2,
        *["my_shift"] * 2,
    ]
    return document


@pytest.fixture
def against(cubscope, callers):
    def run(baseline, *program, flags=()):
        save(cubscope.folder / "base.json", baseline)
        flags = ["--baseline=base.json", "--allow-unchecked", *flags]
        return cubscope.check(*(program or [callers]), flags=flags, **NO_GPU)

    return run


def known(run):
    return [found["known"] for found in run.findings]


def gone(run):
    return [found["function"] for found in run.results["check"]["baseline"]["gone"]]


def move(document, lines=100):
    for found in document["findings"]:
        for place in (found, *found["callers"]):
            place["line"] += lines
            place["file"] = "/another/checkout/" + place["file"].rsplit("/")[-1]
    return document


def test_known_findings_pass_though_lines_and_the_checkout_move(base, against):
    run = against(move(base))
    assert (run.status, known(run), gone(run)) == (0, [True] * 4, [])
    assert run.stderr.count("known: [overlap]") == 4
    assert "error [overlap]" not in run.stderr
    assert "0 errors, 0 warnings, 0 notes, 4 known, 0 gone" in run.stderr


def test_known_findings_pass_on_a_gpu(gpu, cubscope, callers):
    save(cubscope.folder / "base.json", cubscope.check(callers).results)
    assert cubscope.check(callers, flags=["--baseline=base.json"]).status == 0


def test_a_baseline_is_no_evidence(cubscope, base, callers):
    save(cubscope.folder / "base.json", base)
    run = cubscope.check(callers, flags=["--baseline=base.json"], **NO_GPU)
    assert (run.status, "nothing was checked" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    "change",
    [
        {"rule": "pointer"},
        {"api": "DeviceReduce::Max"},
        {"function": "another"},
        {"callers": [{"file": "callers.cu", "line": 1, "function": "other", "module": "callers"}]},
        {"callers": []},
    ],
    ids=str,
)
def test_a_finding_that_differs_is_new_and_the_old_one_gone(base, against, change):
    base["findings"][0] |= change
    run = against(base)
    assert (run.status, known(run), len(gone(run))) == (1, [False, True, True, True], 1)
    assert (run.stderr.count("error [overlap]"), run.stderr.count("  gone: ")) == (1, 1)


@pytest.mark.parametrize("lines", [0, 100])
def test_a_second_mistake_of_a_kind_in_a_function_is_new(base, against, lines):
    del base["findings"][0]
    run = against(move(base, lines))
    assert (run.status, known(run).count(False)) == (1, 1)
    assert run.stderr.count("error [overlap]") == 1
    assert ("the new one of two like findings may be" in run.stderr) == (lines != 0)
    assert lines != 0 or known(run) == [False, True, True, True]


def test_a_severity_that_rose_is_new(base, against):
    base["findings"][2]["severity"] = "warning"
    run = against(base)
    assert (run.status, known(run), gone(run)) == (1, [True, True, False, True], [])


@pytest.mark.parametrize("function", ["", None])
def test_without_a_function_only_the_same_line_is_known(base, against, function):
    for found in base["findings"]:
        found["function"] = function
    run = against(base)
    assert (run.status, "older release" in run.stderr) == (0, function is None)
    assert known(against(move(base))) == [False] * 4


def test_a_stripped_program_is_known_by_its_lines(cubscope, callers, against):
    subprocess.run(["strip", "-o", cubscope.folder / "stripped", callers], check=True)
    stripped = cubscope.check("./stripped", **NO_GPU).results
    assert {found["function"] for found in stripped["findings"]} == {""}
    assert against(stripped, "./stripped").status == 0
    assert not any(known(against(move(stripped), "./stripped")))


def test_a_released_file_is_a_baseline(against):
    run = against(json.loads(RELEASED.read_text()))
    assert (run.status, "older release" in run.stderr) == (1, True)


def test_a_function_may_move_to_another_file_of_the_same_program_only(base, against):
    for found in base["findings"]:
        found["file"] = "/src/old.cu"
    assert against(base).status == 0
    base["check"]["program"] = ["./another"]
    assert known(against(base)) == [False] * 4


def test_fewer_calls_are_said_and_show_nothing_gone(base, against):
    assert "fewer calls" not in against(base).stderr
    base["check"]["calls"][0]["not_validated"] = []
    base["findings"].append(finding())
    run = against(base)
    assert (run.status, gone(run)) == (0, [])
    assert "than in the baseline: 0 of 4 of DeviceReduce::Sum" in run.stderr
    assert "did not meet 1 finding of the baseline" in run.stderr


def test_a_program_that_fails_by_itself_still_fails(base, against, callers):
    run = against(base, "sh", "-c", '"$0"; exit 7', callers)
    assert (run.status, known(run)) == (7, [True] * 4)


def merged(cubscope, *documents):
    for number, document in enumerate(documents):
        save(cubscope.folder / "parts" / f"{number}.json", document)
    return cubscope.with_results("report", "parts").results


def test_one_program_is_held_to_its_own_part_of_a_merged_baseline(cubscope, base, against):
    mine = base | {"findings": [*base["findings"], finding("mended")]}
    run = against(merged(cubscope, check("other", finding("theirs"), calls=9), move(mine)))
    assert (run.status, gone(run), "fewer" in run.stderr) == (0, ["mended"], False)


def test_another_programs_finding_excuses_only_the_same_line(cubscope, base, against):
    first, *rest = base["findings"]
    for lines, status in ((0, 0), (100, 1)):
        theirs = move(check("other", json.loads(json.dumps(first))), lines)
        assert against(merged(cubscope, theirs, base | {"findings": rest})).status == status


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--baseline=absent.json", "cannot read 'absent.json'"),
        ("--baseline=", "cannot read ''"),
        ("--baseline=times.json", "it holds no check"),
        ("--baseline=text.json", "cannot read 'text.json'"),
        ("--baseline=base.json --out=./base.json", "one of the inputs"),
    ],
)
def test_a_bad_baseline_is_refused_before_the_program_runs(cubscope, flags, cause):
    save(cubscope.folder / "times.json", results(timed("f/v", 1)))
    save(cubscope.folder / "base.json", check("app"))
    (cubscope.folder / "text.json").write_text("overlap")
    words = [word for flag in flags.split() for word in flag.split("=")]
    run = cubscope.call("check", *words, "--", "echo", "ran")
    assert (run.status, run.stdout, cause in run.stderr) == (2, "", True), run.stderr


def test_every_format_tells_known_from_new(cubscope, base, against):
    base["findings"][0] = finding("<b>mended")
    kinds = ("html", "md", "csv", "xml", "sarif")
    run = against(base, flags=["--github", *(f"--out=page.{kind}" for kind in kinds)])
    html, md, sheet, xml, sarif = ((cubscope.folder / f"page.{kind}").read_text() for kind in kinds)
    for page in (html, md):
        assert (page.count("new error"), page.count("known error")) == (1, 3)
        assert "Known: 3. Gone: 1." in page
        assert "in &lt;b&gt;mended at app.cu:10" in page
    ages = [row["baseline"] for row in csv.DictReader(sheet.splitlines())]
    assert ages == ["new", "known", "known", "known"]
    suite = ET.fromstring(xml)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("1", "3")
    states = [result["baselineState"] for result in json.loads(sarif)["runs"][0]["results"]]
    assert states == ["new", "unchanged", "unchanged", "unchanged"]
    assert [line.split()[0] for line in run.stdout.splitlines()] == ["::error", *["::notice"] * 3]


@pytest.mark.parametrize(("is_known", "status"), [(True, 0), (False, 1)])
def test_a_known_finding_fails_no_comparison(cubscope, is_known, status):
    document = check("app", finding(known=is_known))
    for side in ("base", "new"):
        save(cubscope.folder / side / "times.json", results(timed("f/v", 100)))
    save(cubscope.folder / "new" / "check.json", document)
    assert cubscope.call("compare", "base", "new").status == status


@pytest.mark.parametrize(("script", "status"), [("true", 0), ("exit 77", 77), ("kill -9 $$", 137)])
def test_an_unchecked_program_may_keep_its_status(cubscope, script, status):
    assert cubscope.check("sh", "-c", script, flags=["--allow-unchecked"]).status == status
    assert cubscope.check("sh", "-c", script).status == 2


def test_findings_and_failures_of_the_checker_are_not_allowed(cubscope, callers):
    allow = ["--allow-unchecked"]
    assert cubscope.check("sh", "-c", '"$0"; exit 77', callers, flags=allow, **NO_GPU).status == 1
    run = cubscope.check("env", "CUBSCOPE_LIBRARY=/absent.so", callers, flags=allow, **NO_GPU)
    assert (run.status, "/absent.so" in run.stderr) == (2, True)


def test_a_merge_has_each_finding_once_and_whose_it_is(cubscope):
    shared = finding(count=2, known=True)
    whole = merged(
        cubscope,
        check("/bin/a", shared, finding("only_a", 20), calls=2),
        check("idle", calls=0),
        check("b", shared | {"count": 3, "message": "other bytes.", "known": False}, calls=3),
    )
    assert [(f["function"], f["count"], f["programs"], f["known"]) for f in whole["findings"]] == [
        ("total", 5, ["a", "b"], False),
        ("only_a", 1, ["a"], None),
    ]
    assert whole["check"]["calls"][0]["calls"] == 5
    assert cubscope.call("report", "out.json", "--out=a.md", "--out=a.xml").status == 0
    page = (cubscope.folder / "a.md").read_text()
    assert ("Checked 5 calls of 3 programs" in page, "(in a, b)" in page) == (True, True)
    suite = ET.parse(cubscope.folder / "a.xml").getroot()[0]
    assert (suite.get("failures"), suite.get("errors"), suite.get("skipped")) == ("2", "0", "1")


@pytest.mark.parametrize(
    ("other", "says"),
    [
        ({"calls": 0}, "No verdict: nothing was checked, and 2 programs ran unchecked"),
        ({"exit_status": 3}, "Of those programs, 1 failed"),
        ({"failures": [{"name": "no memory", "count": 1}]}, "check of 'b' is not complete"),
        ({"exit_status": 77, "status_is_expected": True}, None),
    ],
)
def test_a_merge_hides_no_failure(cubscope, other, says):
    merged(cubscope, check("a", calls=0), check("b", **other))
    cubscope.call("report", "parts", "--out=a.md", "--out=a.xml")
    assert ('errors="0"' in (cubscope.folder / "a.xml").read_text()) == (says is None)
    assert (says or "as its test allows") in (cubscope.folder / "a.md").read_text()


def test_a_merge_says_that_the_baseline_had_more_programs(cubscope):
    for checked, says in ((2, False), (3, True)):
        baseline = {"checked": checked, "gone": [], "remarks": []}
        merged(cubscope, check("a", baseline=baseline), check("b", baseline=baseline))
        cubscope.call("report", "out.json", "--out=a.md")
        assert ("than in the baseline: 2 of 3" in (cubscope.folder / "a.md").read_text()) == says


def test_a_program_that_the_baseline_lacks_is_excused_only_the_same_lines(cubscope, base, against):
    base["check"]["program"] = ["./older"]
    assert against(merged(cubscope, base, check("other"))).status == 0
    assert against(merged(cubscope, move(base), check("other"))).status == 1


@pytest.mark.parametrize(("allows", "status"), [(True, 0), (False, 2)])
def test_a_good_check_does_not_hide_one_of_nothing(cubscope, allows, status):
    merged(cubscope, check("good"), check("idle", calls=0, allows_unchecked=allows))
    for side in ("base", "parts"):
        save(cubscope.folder / side / "times.json", results(timed("f/v", 100)))
    assert cubscope.call("compare", "base", "parts").status == status
