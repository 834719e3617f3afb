"""The catalogue of mistakes."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_without_a_gpu_it_explains_and_runs_nothing(cubscope):
    run = cubscope.with_results("diagnose", CUDA_VISIBLE_DEVICES="")
    entries = run.results["diagnoses"]
    assert (run.status, "None was run" in run.stdout) == (2, True)
    assert {(entry["outcome"], entry["wrong"]) for entry in entries} == {("skipped", None)}
    assert all(entry["symptom"] and entry["cause"] and entry["fix"] for entry in entries)
    assert {ROOT / entry["file"] for entry in entries} == set(ROOT.glob("checker/catalogue/*.cu"))


def test_entries_are_chosen_by_name_or_rule(cubscope):
    run = cubscope.with_results("diagnose", "--list", "Aliased-Pairs", "block-shape")
    assert {entry["rule"] for entry in run.results["diagnoses"][1:]} == {"block-shape"}
    assert run.results["diagnoses"][0]["name"] == "aliased-pairs"
    unknown = cubscope.call("diagnose", "aliased-pair")
    assert (unknown.status, "did you mean 'aliased-pairs'" in unknown.stderr) == (2, True)


@pytest.mark.slow
def test_every_mistake_is_seen_and_every_fix_is_clean(gpu, cubscope):
    run = cubscope.with_results("diagnose")
    assert run.status == 0, run.stdout
    entries = {entry["name"]: entry for entry in run.results["diagnoses"]}
    assert entries["aliased-keys"]["outcome"] == "latent"
    assert entries["shared-scratch"]["outcome"] == "reproduced"
    aliased = entries["aliased-pairs"]["wrong"]
    assert {"overlap", "duplicate"} <= {
        found["rule"] for found in aliased["evidence"] + aliased["symptoms"]
    }

    for name in ("whole-last-tile", "early-return", "omitted-stream", "unsorted-merge"):
        assert entries[name]["rule"] in {
            found["rule"] for found in entries[name]["wrong"]["evidence"]
        }

    overrun = entries["block-sort-overrun"]["wrong"]["symptoms"][0]["message"]
    assert "A (24576 items) was overrun at indices" in overrun
    assert "items of B" in overrun

    # Only guard pages see the reads.
    beside, zones, pages = entries["block-sort-overrun"]["investigation"]["cells"][-3:]
    assert [cell["failure"] is None for cell in (beside, zones, pages)] == [True, True, False]
