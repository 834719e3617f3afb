"""Runs the gate, and holds every format of its answer to its exit status."""

import csv
import shutil
import xml.etree.ElementTree as ET

from support.made_up import save


def save_side(folder, name, side):
    """A list of documents becomes a folder of runs."""
    if not isinstance(side, list):
        return save(folder / f"{name}.json", side)
    shutil.rmtree(folder / name, ignore_errors=True)
    for number, document in enumerate(side):
        save(folder / name / f"{number}.json", document)
    return folder / name


def gate(cubscope, base, new, *flags):
    folder = cubscope.folder
    sides = save_side(folder, "base", base), save_side(folder, "new", new)
    outs = [f"--out=out.{extension}" for extension in ("xml", "md", "html", "csv")]
    run = cubscope.with_results("compare", *sides, *outs, *flags)
    assert run.results, run.stderr
    answer = ["No regression found", "Failed", "No verdict"][run.status]
    for text in (run.stdout, (folder / "out.md").read_text(), (folder / "out.html").read_text()):
        assert ("Side by side" if "--no-gate" in flags else answer) in text
        assert ("No regression found" in text) == ("cannot exclude a slowdown of" in text)
    junit = ET.parse(folder / "out.xml")
    assert bool(junit.findall(".//failure")) == (run.status == 1)
    assert run.status == 1 or bool(junit.findall(".//error")) == (run.status == 2)
    rows = csv.DictReader((folder / "out.csv").read_text().splitlines())
    assert any(row["fails"] == "yes" for row in rows) == run.results["fails"] == (run.status != 0)
    return run


def verdicts(run):
    return {case["name"]: case["verdict"] for case in run.results["cases"]}
