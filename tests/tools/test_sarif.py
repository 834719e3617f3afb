"""SARIF, as code scanning reads it."""

import json
import re
from pathlib import Path

import pytest
from support.checks import NO_GPU, check, finding
from support.made_up import save

ROOT = Path(__file__).parents[2]


def sarif(cubscope, document, status=0):
    """Its one run, with what the schema and code scanning require."""
    save(cubscope.folder / "in.json", document)
    run = cubscope.call("report", cubscope.folder / "in.json", "--out=out.sarif")
    assert run.status == status, run.stderr
    log = json.loads((cubscope.folder / "out.sarif").read_text())
    assert (log["version"], log["$schema"].endswith("sarif-schema-2.1.0.json")) == ("2.1.0", True)
    (run,) = log["runs"]
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        assert result["message"]["text"]
        assert len(result["locations"]) == len(result["partialFingerprints"]) == 1
    return run


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical.get("region", {}).get("startLine")


def test_a_result_has_its_level_place_and_callers(cubscope):
    file = f"{cubscope.folder}/src/a b#é.cu"
    run = sarif(cubscope, check("app", finding(file=file, severity="warning")))
    (result,) = run["results"]
    uri = "src/a%20b%23%C3%A9.cu"
    assert (result["level"], place(result["locations"][0])) == ("warning", (uri, 10))
    assert [place(related) for related in result["relatedLocations"]] == [(uri, 90)]
    frames = [place(frame["location"]) for frame in result["stacks"][0]["frames"]]
    assert frames == [(uri, 10), (uri, 90)]
    assert "baselineState" not in result
    assert run["invocations"][0]["executionSuccessful"]


def test_the_rules_are_those_of_the_docs(cubscope):
    rules = {rule["id"] for rule in sarif(cubscope, check("app"))["tool"]["driver"]["rules"]}
    page = (ROOT / "docs" / "rules.md").read_text()
    assert set(re.findall(r"^## ([a-z-]+)$", page, re.M)) < rules


@pytest.mark.parametrize("file", ["{}/src/app.cu", "../src/app.cu", "/gone/checkout/src/app.cu"])
def test_paths_start_at_the_root_of_the_repository(cubscope, file):
    root = cubscope.folder
    for folder in (".git", "src", "build"):
        (root / folder).mkdir()
    (root / "src" / "app.cu").write_text("Sum\n" * 99)
    cubscope.folder = root / "build"
    (result,) = sarif(cubscope, check("app", finding(file=file.format(root))))["results"]
    assert place(result["locations"][0]) == ("src/app.cu", 10)
    assert place(result["relatedLocations"][0]) == ("src/app.cu", 90)


def test_a_call_outside_the_repository_is_shown_at_its_caller(cubscope):
    found = finding(file="/home/secret/lib.cuh", rule="order", message="keys[7] = 4711 {0} [a](1)")
    found["callers"][0]["file"] = f"{cubscope.folder}/app.cu"
    run = sarif(cubscope, check("/home/secret/app", found, exit_status=1))
    (result,) = run["results"]
    assert place(result["locations"][0]) == ("app.cu", 90)
    assert place(result["relatedLocations"][0]) == ("lib.cuh", 10)
    assert "keys[7] = … {{…}} [a] (…)" in result["message"]["text"]
    assert not re.search(f"secret|4711|{cubscope.folder}", json.dumps(run))


def test_fingerprints_survive_moved_lines_and_tell_like_findings_apart(cubscope):
    def fingerprints(*findings):
        run = sarif(cubscope, check("app", *findings))
        return [str(result["partialFingerprints"]) for result in run["results"]]

    before = fingerprints(finding(line=10), finding(line=20), finding("other", 30))
    assert len(set(before)) == 3
    assert fingerprints(finding(line=70, file="/b/app.cu"), finding(line=60)) == before[1::-1]


@pytest.mark.parametrize(
    ("fields", "status", "says"),
    [({"calls": 0}, 2, "No verdict"), ({"exit_status": 3}, 0, "ended with status 3")],
)
def test_no_result_is_not_always_a_success(cubscope, fields, status, says):
    (invocation,) = sarif(cubscope, check("app", **fields), status)["invocations"]
    assert not invocation["executionSuccessful"]
    assert says in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_planted_mistakes_are_no_alerts(cubscope):
    document = json.loads((ROOT / "tests" / "fixtures" / "version-1-diagnose.json").read_text())
    assert document["findings"]
    assert sarif(cubscope, document)["results"] == []


def test_a_check_of_nothing_replaces_a_verdict_but_no_page(cubscope, spellings):
    outs = ["--out=a.sarif", "--out=a.xml", "--out=a.html"]
    assert cubscope.call("check", *outs, "--", spellings, **NO_GPU).status == 1
    run = cubscope.call("check", *outs, "--", "true")
    assert (run.status, "'a.html' is left as it was" in run.stderr) == (2, True)
    for name, is_kept in (("a.sarif", False), ("a.xml", False), ("a.html", True)):
        assert ("DeviceReduce::Sum" in (cubscope.folder / name).read_text()) == is_kept
