"""No include crosses the layers of docs/architecture.md."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# What each uses directly. It may include those, and all that they may.
USES = {
    "core": [],
    "gpu": ["core"],
    "kernels": ["core"],
    "validators": ["gpu"],
    "reports": ["core"],
    "bench": ["validators", "reports"],
    "python": ["kernels"],
    "cases": ["bench", "python"],
    "probe": ["gpu"],
    "checker/headers": [],
    "checker/rules": ["checker/headers", "probe", "validators"],
    "checker/intrusions": ["checker/rules"],
    "checker/inspections": ["checker/intrusions"],
    "checker/runtime": ["checker/inspections"],
    "checker/sanitizer": ["checker/runtime"],
    "checker/catalogue": ["checker/runtime", "reports"],
    "profiler/runtime": ["probe"],
    "profiler/sites": ["profiler/runtime", "bench"],
    "profiler/advice": ["profiler/sites"],
    "tuner": ["cases"],
}
WITHOUT_CUDA = ("core", "reports")


def is_under(path, folder):
    return path.startswith(folder + "/")


def within_reach(layer):
    return {layer}.union(*map(within_reach, USES[layer]))


def crossings(path, text):
    [layer] = [name for name in USES if is_under(path, name)]
    for mark, included in re.findall(r'^\s*#\s*include\s*([<"])([^">]+)', text, re.M):
        beside = os.path.normpath(Path(path).parent / included)
        target = beside if mark == '"' and (ROOT / beside).exists() else included
        if (ROOT / target).exists():
            if not any(is_under(target, folder) for folder in within_reach(layer)):
                yield f"{path} includes {target}"
        elif layer in WITHOUT_CUDA and re.match("cuda|cub/|thrust/|cupti", included):
            yield f"{path} includes {included}"


def sources(folder):
    files = (ROOT / folder).rglob("*.*")
    return [file for file in files if file.suffix in (".cpp", ".hpp", ".h", ".cu", ".cuh")]


def test_no_include_crosses_a_layer():
    files = [file for folder in {name.split("/")[0] for name in USES} for file in sources(folder)]
    assert len(files) > 300
    found = [crossings(str(file.relative_to(ROOT)), file.read_text()) for file in files]
    assert [one for of_file in found for one in of_file] == []


@pytest.mark.parametrize(
    ("path", "include"),
    [
        ("cases/sort/a.cu", '"checker/rules/call.hpp"'),
        ("checker/rules/a.cpp", '"checker/inspections/inspection.hpp"'),
        ("checker/catalogue/a.cu", '"bench/case.hpp"'),
        ("probe/a.cpp", '"checker/rules/call.hpp"'),
        ("profiler/runtime/a.cpp", '"validators/overlap.hpp"'),
        ("profiler/advice/a.cpp", '"checker/rules/call.hpp"'),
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

    assert intruding("checker/inspections") == set()
    # These make the call itself.
    others = intruding("checker/rules") | intruding("checker/runtime")
    assert others == {"call.hpp", "checker.cpp"}
    listed = (ROOT / "docs/checker.md").read_text()
    assert len(intruding("checker/intrusions")) == 4
    assert all(f"intrusions/{name}" in listed for name in intruding("checker/intrusions"))


def test_reports_name_no_family():
    families = {path.parent.name for path in ROOT.glob("cases/*/problem.hpp")}
    assert "topk" in families
    for file in sources("reports"):
        code = re.sub("//.*", "", file.read_text())
        assert not families & set(re.findall(r'"(\w+)"', code)), file
