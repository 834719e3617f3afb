"""Checks that are the same with a GPU and without, and files made from them."""

import copy
import json
from pathlib import Path

RELEASED = Path(__file__).parents[1] / "fixtures" / "version-1-check-callers.json"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def finding(function="total", line=10, file="/src/app.cu", callers=("main",), **fields):
    places = [{"file": file, "line": 90, "function": name, "module": "/app"} for name in callers]
    return {
        "benchmark": "",
        "rule": "overlap",
        "severity": "error",
        "api": "DeviceReduce::Sum",
        "file": file,
        "line": line,
        "message": "d_out overlaps d_in.",
        "fix": "pass a separate output.",
        "callers": places,
        "count": 1,
        "function": function,
    } | fields


def check(program, *findings, calls=1, **fields):
    """The file of a program that succeeded, with so many calls checked."""
    document = copy.deepcopy(json.loads(RELEASED.read_text()))
    sums = [{"api": "DeviceReduce::Sum", "calls": calls, "validated": 0}] if calls else []
    summary = {"program": [program], "level": "data", "checked": True, "observed": True}
    summary |= {"exit_status": 0, "signal": None, "suppressed": 0, "dropped": 0, "calls": sums}
    summary["allows_unchecked"] = True
    return document | {"findings": list(findings), "check": summary | fields}
