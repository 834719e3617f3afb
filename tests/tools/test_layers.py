"""No include crosses the layers of docs/architecture.md."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BELOW_BENCH = ["core", "gpu", "validators"]
# What each may include, besides itself. The longest name that fits a file decides.
LAYERS = {
    "core": [],
    "gpu": ["core"],
    "kernels": ["core"],
    "validators": ["core", "gpu"],
    "probe/headers": [],
    "probe/sites": ["core"],
    "probe/rules": [*BELOW_BENCH, "probe/headers", "probe/sites"],
    "probe/intrusions": [*BELOW_BENCH, "probe/headers", "probe/rules"],
    "probe/inspections": [*BELOW_BENCH, "probe/headers", "probe/rules", "probe/intrusions"],
    "probe/profile": [*BELOW_BENCH, "probe/headers", "probe/sites", "probe/rules"],
    "probe/runtime": [*BELOW_BENCH, "probe"],
    "reports": ["core"],
    "bench": [*BELOW_BENCH, "reports"],
    "cases": [*BELOW_BENCH, "bench", "kernels"],
    "cases/misuse": [*BELOW_BENCH, "bench", "kernels", "probe", "reports"],
}
WITHOUT_CUDA = ("core", "reports")


def is_under(path, folder):
    return path.startswith(folder + "/")


def crossings(path, text):
    layer = max((name for name in LAYERS if is_under(path, name)), key=len)
    for mark, included in re.findall(r'^\s*#\s*include\s*([<"])([^">]+)', text, re.M):
        beside = os.path.normpath(Path(path).parent / included)
        target = beside if mark == '"' and (ROOT / beside).exists() else included
        if (ROOT / target).exists():
            if not any(is_under(target, folder) for folder in [layer, *LAYERS[layer]]):
                yield f"{path} includes {target}"
        elif layer in WITHOUT_CUDA and re.match("cuda|cub/|thrust/|cupti", included):
            yield f"{path} includes {included}"


def sources(folder):
    files = (ROOT / folder).rglob("*.*")
    return [file for file in files if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")]


def test_no_include_crosses_a_layer():
    files = [file for folder in {name.split("/")[0] for name in LAYERS} for file in sources(folder)]
    assert len(files) > 300
    found = [crossings(str(file.relative_to(ROOT)), file.read_text()) for file in files]
    assert [one for of_file in found for one in of_file] == []


@pytest.mark.parametrize(
    ("path", "include"),
    [
        ("cases/sort/a.cu", '"probe/rules/call.hpp"'),
        ("probe/rules/a.cpp", '"probe/inspections/inspection.hpp"'),
        ("kernels/a.cuh", '"../gpu/array.hpp"'),
        ("validators/a.cu", "<bench/case.hpp>"),
        ("reports/model/a.cpp", "<cuda_runtime_api.h>"),
    ],
)
def test_a_crossing_is_found(path, include):
    assert len(list(crossings(path, f"#include {include}\n"))) == 1


# Running the user's code, waiting for the user's work, patching imports, and handlers at exit.
INTRUSION = re.compile(
    r"\.(has_no_effects|invoke)\(|(\.read|call_?\.compare|call_?\.combine)\.run\b"
    r"|\.wait_for\(|DeviceSynchronize|mprotect|\batexit"
)


def test_all_that_can_alter_a_program_is_in_one_folder():
    def intruding(folder):
        return {file.name for file in sources(folder) if INTRUSION.search(file.read_text())}

    assert intruding("probe/inspections") == set()
    # These make the call itself, or are the profiler's.
    others = intruding("probe/rules") | intruding("probe/runtime")
    assert others - {"profiler.cpp"} == {"call.hpp", "checker.cpp"}
    listed = (ROOT / "docs/checker.md").read_text()
    assert len(intruding("probe/intrusions")) == 4
    assert all(f"intrusions/{name}" in listed for name in intruding("probe/intrusions"))


def test_reports_name_no_family():
    families = {path.parent.name for path in ROOT.glob("cases/*/problem.hpp")}
    assert "topk" in families
    for file in sources("reports"):
        code = re.sub("//.*", "", file.read_text())
        assert not families & set(re.findall(r'"(\w+)"', code)), file
