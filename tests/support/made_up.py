"""Result files with times that a test chooses, built on the shape of a real one."""

import copy
import json
import statistics
from pathlib import Path

CORPUS = Path(__file__).parents[1] / "reports" / "corpus"
REAL = json.loads((CORPUS / "cubscope.json").read_text())
PROFILE = json.loads((CORPUS.parents[1] / "fixtures" / "version-1-profile.json").read_text())


def steady(time):
    """Five rounds' medians."""
    return [time * (1 + offset) for offset in (0, 0.001, -0.001, 0.002, -0.002)]


def identity(name):
    family, variant, *axes = [*name.split("/"), "v"][: max(2, name.count("/") + 1)]
    params = dict(axis.partition(":")[::2] for axis in axes)
    return {"name": name, "family": family, "variant": variant, "params": params}


def timed(name, medians, **fields):
    medians = medians if isinstance(medians, list) else steady(medians)
    time = statistics.median(medians)
    return (
        REAL["benchmarks"][0]
        | identity(name)
        | {
            "run_name": name,
            "real_time": time,
            "interval": {"low": min(medians), "high": max(medians), "confidence": 0.9375},
            "bytes_per_second": 1e14 / time,
            "rounds": [{"median": median, "samples": [median]} for median in medians],
        }
        | fields
    )


def untimed(name, status, reason="as planned"):
    return identity(name) | {"status": status, "reason": reason}


def results(*entries, gpu_name="GPU A", findings=(), **context):
    document = {"schema_version": 1, "context": copy.deepcopy(REAL["context"]) | context}
    if gpu_name:
        document["context"]["gpu"]["name"] = gpu_name
    else:
        document["context"] |= {"gpu": None, "no_gpu_reason": "no driver"}
    return document | {
        "benchmarks": [entry for entry in entries if entry["status"] == "ok"],
        "unmeasured": [entry for entry in entries if entry["status"] != "ok"],
        "findings": list(findings),
    }


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def google_benchmark(*rows):
    """Each row is a name, a time, a unit and a repetition's index."""
    keys = ("name", "real_time", "time_unit", "repetition_index")
    return {"context": {}, "benchmarks": [dict(zip(keys, row, strict=True)) for row in rows]}


def nvbench(slower_by=1.0):
    document = json.loads((CORPUS / "nvbench.json").read_text())
    for state in document["benchmarks"][0]["states"]:
        for summary in state["summaries"] or []:
            if summary["tag"] == "nv/cold/time/gpu/mean":
                summary["data"][0]["value"] = str(float(summary["data"][0]["value"]) * slower_by)
    return document


def site(function, calls, call_us, allocating_us=None, **fields):
    """`call_us` is a time, or a list with that of each round."""
    rounds = call_us if isinstance(call_us, list) else steady(call_us)
    one = PROFILE["sites"][0] | {"api": "cub::Sort", "key_type": "u32", "advice": []} | fields
    return one | {
        "id": f"{one['api']} {one['key_type']} in {function}",
        "function": function,
        "calls": calls,
        "rounds": rounds,
        "gpu_us": calls * statistics.fmean(rounds or [0]),
        "allocating_us": allocating_us,
    }


def profile(*sites, date="2026-01-01T00:00:00Z", **fields):
    gpu_us = sum(one["gpu_us"] for one in sites)
    return PROFILE | {
        "context": PROFILE["context"] | {"date": date},
        "profile": PROFILE["profile"] | {"gpu_us": gpu_us} | fields,
        "sites": list(sites),
    }
