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


def objects(tool: str, catalogue: Path, name: str) -> bool:
    """Whether the tool reports anything on the wrong version, with the checker off."""
    done = subprocess.run(
        ["compute-sanitizer", "--tool", tool, "--print-limit", "1", catalogue, name, "wrong"],
        env=os.environ | {"CUBSCOPE_LEVEL": "off"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    summary = re.search(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)", done.stdout)
    if summary is None:
        raise RuntimeError(f"{tool} did not finish {name}: {done.stdout}{done.stderr}")
    # Some tools refuse a program that launches from the device, and count that as an error.
    return summary[1] != "0" and "not supported" not in done.stdout


def row(catalogue: Path, entry: dict[str, Any]) -> str:
    name = entry["name"]
    found = {
        f"{finding['severity']} `{finding['rule']}`"
        for finding in entry["wrong"]["evidence"]
        if finding["severity"] != "note" or finding["rule"] == entry["rule"]
    }
    tools = [tool for tool in TOOLS if objects(tool, catalogue, name)]
    return f"| `{name}` | {entry['outcome']} | {', '.join(sorted(found))} | {', '.join(tools)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="from `cubscope diagnose --out`")
    parser.add_argument("--catalogue", type=Path, default=Path("build/cubscope_misuse"))
    arguments = parser.parse_args()
    entries = json.loads(arguments.results.read_text())["diagnoses"]
    ran = [entry for entry in entries if entry["outcome"] != "skipped"]
    print("| Entry | Outcome | `cubscope check` | compute-sanitizer |\n|---|---|---|---|")
    with ThreadPoolExecutor(8) as pool:
        print(*pool.map(lambda entry: row(arguments.catalogue, entry), ran), sep="\n")


if __name__ == "__main__":
    main()
