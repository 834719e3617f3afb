"""What is made for sharing quotes no key of a user's, and has no absolute path."""

import html
import json
import re
from pathlib import Path

import pytest
from support.made_up import results, save, timed

FIXTURES = Path(__file__).parents[1] / "fixtures"
PAGES = ("html", "md", "csv", "xml")


def pages(cubscope, *command, formats=PAGES):
    run = cubscope.call(*command, *(f"--out=page.{kind}" for kind in formats))
    assert "Wrote" in run.stdout, run.stderr
    return [html.unescape((cubscope.folder / f"page.{kind}").read_text()) for kind in formats]


def check_with(**finding):
    check = json.loads((FIXTURES / "version-1-check-callers.json").read_text())
    check["findings"] = [check["findings"][0] | finding]
    return check


@pytest.mark.parametrize(
    ("rule", "message", "shared"),
    [
        (
            "order",
            "out[12] = 4711 follows -4712, against ascending order on bits [0, 8) (3 of 99 keys).",
            "out[12] = … follows …, against ascending order on bits [0, 8) (3 of 99 keys).",
        ),
        (
            "overflow",
            "out[0] = 4.711e+09, but should be -inf (2 such items): that does not fit u32.",
            "out[0] = …, but should be … (2 such items): that does not fit u32.",
        ),
        ("missing", "first values[1] = 47 of keys[1] = 11.", "first values[1] = … of keys[1] = …."),
        ("operator", "op(a, b) = 4711 but op(b, a) = 0.", "op(a, b) = … but op(b, a) = …."),
        (
            "overlap",
            "map[3] = 4711 (one of 2) names an item.",
            "map[3] = … (one of 2) names an item.",
        ),
        ("cub-bug", "in CUB 3.0.0 to 3.0.2, 7 to 9.", "in CUB 3.0.0 to 3.0.2, … to …."),
        ("block-shape", "it is for 128, but has 256.", "it is for 128, but has 256."),
    ],
)
def test_a_findings_values_are_left_out_and_the_rest_stays(cubscope, rule, message, shared):
    save(cubscope.folder / "check.json", check_with(rule=rule, message=message))
    for page in pages(cubscope, "report", "check.json"):
        assert shared in page.replace("\\", "")
    cubscope.call("report", "check.json", "--out=merged.json")
    assert message in (cubscope.folder / "merged.json").read_text()


def test_a_run_on_own_keys_quotes_none(faulty):
    (faulty.folder / "keys.txt").write_text("17\n5\n400\n")
    run = faulty.run("/loses_400", "--input=keys.txt")
    assert (run.status, "= 400" in run.stdout) == (1, True)
    for page in pages(faulty, "report", "out.json"):
        assert ("= …" in page, "= 400" in page) == (True, False)


def test_generated_keys_are_no_secret(cubscope):
    diagnoses = FIXTURES / "version-1-diagnose.json"
    (page,) = pages(cubscope, "report", diagnoses, formats=["csv"])
    assert re.search(r"\] = \d", page)


def test_no_page_of_a_report_has_an_absolute_path(cubscope):
    check = check_with(severity="error", file="/home/Ann Secret/app/sort.cu")
    caller = {"file": f"{cubscope.folder}/src/main.cu", "line": 7, "function": "f", "module": ""}
    check["findings"][0]["callers"] = [caller]
    check["check"]["program"] = ["/home/Ann Secret/app/app"]
    check["check"]["failures"] = [{"name": "/opt/Secret/libcupti.so: too short", "count": 1}]
    profile = json.loads((FIXTURES / "version-1-profile.json").read_text())
    profile["profile"]["program"] = "/home/Secret/app"
    for site in profile["sites"]:
        site["file"], site["module"] = "/home/Secret/sort.cu", "/home/Secret/app"
    for name, document in (("profile", profile), ("check", check)):
        texts = pages(cubscope, "report", save(cubscope.folder / f"{name}.json", document))
        assert [text for text in texts if "Secret" in text or str(cubscope.folder) in text] == []
        assert "sort.cu" in texts[2]
    assert "called from src/main.cu:" in texts[3]


def test_runs_from_elsewhere_are_told_apart_without_their_folder(cubscope, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("Secret")
    runs = [save(elsewhere / day / "run.json", results(timed("f/v", 100))) for day in "ab"]
    texts = pages(cubscope, "report", *runs)
    assert ("a/run.json" in texts[2], "b/run.json" in texts[2]) == (True, True)
    texts += pages(cubscope, "compare", *runs, formats=(*PAGES, "json"))
    (cubscope.folder / "page.json").unlink()
    texts += pages(cubscope, "history", *runs, formats=(*PAGES[:3], "json"))
    assert [text for text in texts if "Secret" in text] == []


def test_what_only_looks_like_a_path_stays(cubscope):
    message = "see https://example.org/a/b, n / 2, /* this */ and sort/cub/n:4."
    save(cubscope.folder / "check.json", check_with(rule="stream", message=message))
    assert message in pages(cubscope, "report", "check.json", formats=["csv"])[0]


def test_annotations_have_no_absolute_path(cubscope, build):
    run = cubscope.check(build / "tests" / "checker" / "programs" / "callers", flags=["--github"])
    assert run.findings[0]["callers"][0]["file"].startswith("/")
    assert "called from callers.cu:" in run.stdout
    assert not re.search(r"[= ]/\w", run.stdout)


def test_junit_of_no_result_is_no_pass(cubscope):
    cubscope.with_results("diagnose", "--list")
    run = cubscope.call("report", "out.json", "--out=out.xml")
    assert (run.status, "no verdict" in run.stderr) == (2, True)
    assert 'errors="1"' in (cubscope.folder / "out.xml").read_text()
    assert cubscope.call("report", "out.json", "--out=out.html").status == 0


def test_a_comparison_quotes_no_key(faulty):
    (faulty.folder / "keys.txt").write_text("17\n5\n400\n")
    faulty.run("/loses_400", "--input=keys.txt")
    for page in pages(faulty, "compare", "out.json", "out.json"):
        assert ("= …" in page, "= 400" in page) == (True, False)
