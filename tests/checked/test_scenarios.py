"""On a GPU, each scenario has exactly the errors and warnings that it says it expects."""

import re
from pathlib import Path

import pytest

SCENARIOS = [
    name
    for source in sorted(Path(__file__).parent.glob("*.cu"))
    for name in re.findall(r"^SCENARIO\((\w+)\)", source.read_text(), re.M)
]
# Those in which nothing is expected that only the data can show.
WITHIN_LEVEL_ARGS = re.compile(r"legal|overloads|overlaps|scratch|pointer|block|capture|pending")
RESULT_RULES = ["order", "duplicate", "missing", "stability", "value"]


def expectations(run):
    for line in run.stdout.splitlines():
        if line.startswith("expect"):
            _, file, number, findings = line.split("\t")
            for finding in findings.split(" | "):
                kind, text = finding.split(": ", 1)
                yield (file, int(number), *kind.split()), text


def assert_as_expected(run):
    expected = dict(expectations(run))
    found = {
        (finding["file"], finding["line"], finding["severity"], finding["rule"]): finding["message"]
        for finding in run.findings
    }
    assert run.results["check"]["exit_status"] == 0, run.stderr
    # What an overlap does to the result depends on the GPU.
    allowed = expected.keys() | {
        (*site[:3], rule) for site in expected if site[3] == "overlap" for rule in RESULT_RULES
    }
    assert {site for site in found if site[2] != "note"} <= allowed, run.stderr
    for site, text in expected.items():
        assert text in found.get(site, ""), f"{site}\n{run.stderr}"
    assert run.status == int(any(site[2] == "error" for site in expected))


@pytest.fixture
def scenarios(gpu, build):
    return build / "tests" / "checked" / "scenarios"


@pytest.mark.parametrize("name", SCENARIOS)
def test_level_data(cubscope, scenarios, name):
    run = cubscope.check(scenarios, name)
    assert_as_expected(run)
    validated = sum(api["validated"] for api in run.results["check"]["calls"])
    assert validated >= run.stdout.count("validated\n"), run.stderr


@pytest.mark.parametrize("name", list(filter(WITHIN_LEVEL_ARGS.search, SCENARIOS)))
def test_level_args(cubscope, scenarios, name):
    run = cubscope.check(scenarios, name, flags=["--level", "args"])
    assert_as_expected(run)
    assert not any(api["validated"] for api in run.results["check"]["calls"])


def test_level_args_never_waits(cubscope, scenarios):
    assert cubscope.check(scenarios, "call_behind_held_work", flags=["--level=args"]).stdout == (
        "the stream is still busy\n"
    )
    assert cubscope.check(scenarios, "call_behind_held_work").stdout == ""


def test_warnings_fail_only_on_request(cubscope, scenarios):
    program = scenarios, "scratch_that_is_null"
    assert cubscope.check(*program).status == 0
    assert cubscope.check(*program, flags=["--fail-on", "warning"]).status == 1


def test_a_site_is_reported_once_with_its_count(cubscope, scenarios):
    run = cubscope.check(scenarios, *["radix_sort_overlaps"] * 3)
    assert {finding["count"] for finding in run.findings} == {3}
    assert run.stderr.count("d_keys_out is d_keys_in") == 1
