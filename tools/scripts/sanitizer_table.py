#!/usr/bin/env python3
"""Prints, for each mistake of the catalogue, what cubscope and compute-sanitizer say of it."""

import argparse
import json
import os
import re
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TOOLS = ["memcheck", "racecheck", "initcheck", "synccheck"]
SECONDS = 20


def objects(tool: str, catalogue: Path, name: str, version: str) -> bool:
    """Whether the tool reports anything, with the checker off and without guard zones."""
    # Unlike Python's own limit, this one also ends the program under the tool.
    limit = ["timeout", "--signal=KILL", str(SECONDS)]
    sanitizer = ["compute-sanitizer", f"--tool={tool}", "--print-limit=1"]
    done = subprocess.run(
        [*limit, *sanitizer, catalogue, name, version, "--bare"],
        env=os.environ | {"CUBSCOPE_LEVEL": "off"},
        capture_output=True,
        text=True,
        check=False,
    )
    # A tool can take minutes to count the errors after its first.
    if re.search(r"^=+ +at ", done.stdout, re.MULTILINE):
        return True
    summary = re.search(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)", done.stdout)
    if summary is None:
        raise RuntimeError(f"{tool} did not finish {name}: {done.stdout}{done.stderr}")
    return summary[1] != "0"


def verdict(tool: str, catalogue: Path, name: str) -> str:
    """A tool counts only if it passes the fix: some object to any launch from the device."""
    try:
        wrong = objects(tool, catalogue, name, "wrong")
        return tool if wrong and not objects(tool, catalogue, name, "fixed") else ""
    except RuntimeError:
        return f"({tool} did not finish)"


def row(entry: dict[str, Any], verdicts: Iterable[str]) -> str:
    name = entry["name"]
    found = {
        f"{finding['severity']} `{finding['rule']}`"
        for finding in entry["wrong"]["evidence"]
        if finding["severity"] != "note" or finding["rule"] == entry["rule"]
    }
    tools = filter(None, verdicts)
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
        started = [
            [pool.submit(verdict, tool, arguments.catalogue, entry["name"]) for tool in TOOLS]
            for entry in ran
        ]
        for entry, verdicts in zip(ran, started, strict=True):
            print(row(entry, (each.result() for each in verdicts)))


if __name__ == "__main__":
    main()
