"""A run whose code the driver compiled from another architecture's PTX."""

from dataclasses import replace

from support.gate import gate
from support.made_up import results, save, timed

JIT = "compiled just in time from compute_75"


def run_of(code):
    document = results(timed("sort/cub/n:1", 100))
    document["context"]["gpu"]["code"] = code
    return document


def test_it_is_no_match_for_a_run_of_machine_code(cubscope):
    run = gate(cubscope, run_of("sm_90"), run_of("compute_75"))
    assert (run.status, JIT in run.stdout) == (2, True)
    assert gate(cubscope, run_of("compute_75"), run_of("compute_75")).status == 0
    assert gate(cubscope, run_of("sm_90"), run_of("sm_90")).status == 0


def test_its_report_says_so(cubscope):
    for code in ("sm_90", "compute_75"):
        cubscope.call("report", save(cubscope.folder / "run.json", run_of(code)), "--out=run.md")
        assert ("just in time" in (cubscope.folder / "run.md").read_text()) == (code != "sm_90")


def test_a_projects_own_architectures_count(cubscope, build, gpu):
    assert gpu["code"].startswith("sm_")
    older = replace(cubscope, path=build / "tests" / "cubscope_from_ptx")
    run = older.run("^faulty_sum/steady", "--suite=full")
    is_older = gpu["compute_capability"] != "7.5"
    assert run.results["context"]["gpu"]["code"] == ("compute_75" if is_older else "sm_75")
    assert (JIT in run.stdout) == is_older
