#!/usr/bin/env python3
"""Prints, for each mistake of the catalogue, what cubscope and compute-sanitizer say of it."""

import argparse
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TOOLS = ["memcheck", "racecheck", "initcheck", "synccheck"]


def objects(tool: str, catalogue: Path, name: str, version: str) -> bool:
    """Whether the tool reports anything, with the checker off and without guard zones."""
    done = subprocess.run(
        [
            "compute-sanitizer",
            f"--tool={tool}",
            "--print-limit=1",
            catalogue,
            name,
            version,
            "--bare",
        ],
        env=os.environ | {"CUBSCOPE_LEVEL": "off"},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    summary = re.search(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)", done.stdout)
    if summary is None:
        raise RuntimeError(f"{tool} did not finish {name}: {done.stdout}{done.stderr}")
    return summary[1] != "0"


def verdict(tool: str, catalogue: Path, name: str) -> str:
    """A tool counts only if it passes the fix: some object to any launch from the device."""
    try:
        wrong = objects(tool, catalogue, name, "wrong")
        return tool if wrong and not objects(tool, catalogue, name, "fixed") else ""
    except (RuntimeError, subprocess.TimeoutExpired):
        return f"({tool} did not finish)"


def row(catalogue: Path, entry: dict[str, Any]) -> str:
    name = entry["name"]
    found = {
        f"{finding['severity']} `{finding['rule']}`"
        for finding in entry["wrong"]["evidence"]
        if finding["severity"] != "note" or finding["rule"] == entry["rule"]
    }
    tools = filter(None, (verdict(tool, catalogue, name) for tool in TOOLS))
    return f"| `{name}` | {entry['outcome']} | {', '.join(sorted(found))} | {', '.join(tools)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="from `cubscope diagnose --out`")
    parser.add_argument("--catalogue", type=Path, default=Path("build/cubscope_misuse"))
    arguments = parser.parse_args()
    entries = json.loads(arguments.results.read_text())["diagnoses"]
    ran = [
        entry
        for entry in entries
        if entry["outcome"] != "skipped" and entry["rule"] != "slow-shape"
    ]
    print("| Entry | Outcome | `cubscope check` | compute-sanitizer |\n|---|---|---|---|")
    with ThreadPoolExecutor(8) as pool:
        for line in pool.map(lambda entry: row(arguments.catalogue, entry), ran):
            print(line)


if __name__ == "__main__":
    main()
