#!/usr/bin/env python3
"""Measures the time and memory of `history`, on made-up runs of 500 configurations each."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

CONFIGURATIONS = 500
PLANTED_STEPS = 10


def write_run(path: Path, real: dict[str, Any], number: int, has_steps: bool) -> None:
    noise = random.Random(number)
    entries = []
    for index in range(CONFIGURATIONS):
        entry = real["benchmarks"][index % len(real["benchmarks"])]
        level = 105 if has_steps and index < PLANTED_STEPS else 100
        name = f"{entry['name']}/copy:{index}"
        entries.append(entry | {"name": name, "real_time": noise.gauss(level, 0.3)})
    date = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    context = real["context"] | {"date": date.isoformat(), "commit": f"{number:07x}"}
    path.write_text(json.dumps(real | {"context": context, "benchmarks": entries}))


def measure(program: Path, real: dict[str, Any], runs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(runs):
            write_run(folder / f"{number}.json", real, number, number >= runs // 2)
        size = sum(path.stat().st_size for path in folder.iterdir())
        out = folder / "changes.csv"
        start = time.monotonic()
        command = [str(program), "history", name, f"--out={out}", f"--out={out}.html"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.monotonic() - start
        print(
            f"{runs} runs, {size / 1e9:.2f} GB: {seconds:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB; "
            f"{out.read_text().count(',step,')} steps found, {PLANTED_STEPS} planted"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a real run, whose entries are copied")
    parser.add_argument("--program", type=Path, default=Path("build/cubscope"))
    parser.add_argument("--runs", type=int, nargs="+", default=[250, 500, 1000])
    arguments = parser.parse_args()
    for runs in arguments.runs:
        measure(arguments.program, json.loads(arguments.results.read_text()), runs)


if __name__ == "__main__":
    main()
