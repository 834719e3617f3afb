#!/usr/bin/env python3
"""Runs the quick suite on the GPU, and writes it as a compact reference result.

It has no samples, and kernels only for CUB's large calls.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

RUN = ["run", "--require-gpu", "--kernels", "--filter=^[^/]+/(?!host_std/)"]
OPTIONAL = {"kernels", "kernel_time", "float_sums", "is_floor", "order", "uuid", "reproduce"}


def compact(value: Any) -> Any:
    """Without the nulls that may be left out, and with five digits a number."""
    if isinstance(value, dict):
        return {
            key: compact(member)
            for key, member in value.items()
            if member is not None or key not in OPTIONAL
        }
    if isinstance(value, list):
        return [compact(element) for element in value]
    return float(f"{value:.5g}") if isinstance(value, float) else value


def as_reference(results: dict[str, Any]) -> str:
    context = results["context"]
    # Nothing names the machine.
    context |= {"is_reference": True, "executable": "cubscope", "arguments": RUN, "host_name": ""}
    context["gpu"]["uuid"] = None
    for entry in results["benchmarks"]:
        moved = entry["bytes_per_second"] * entry["real_time"] / 1e6
        if not (entry["variant"].startswith("cub") and entry["bandwidth_share"] and moved > 2**25):
            entry["kernels"] = entry["kernel_time"] = None
        for one in entry["rounds"]:
            one["samples"] = []
    results["unmeasured"] = [one for one in results["unmeasured"] if one["status"] != "skipped"]
    for entry in results["unmeasured"]:
        entry["reproduce"] = None
    # A line an entry, so that a new version's changes can be read.
    text = json.dumps(compact(results), separators=(",", ":"))
    return re.sub(r'\{"name":"\w+/', r"\n\g<0>", text) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="such as reports/reference/h100.json")
    parser.add_argument("--cubscope", type=Path, default=Path("build/cubscope"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder) / "run.json"
        if status := subprocess.call([arguments.cubscope, *RUN, f"--out={run}"]):
            parser.exit(status, "A reference needs a run that passed.\n")
        results = json.loads(run.read_text())
    arguments.out.write_text(as_reference(results))


if __name__ == "__main__":
    main()
