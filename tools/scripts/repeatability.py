#!/usr/bin/env python3
"""Runs twelve configurations in several processes, and prints how far their medians spread."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

RUN = (
    "run --require-gpu --filter ^(reduce/cub|scan/cub|sort/cub_radix)/ --axis type=u32 "
    "--axis values=none --axis dist=uniform --axis bits=all --axis n=2^16,2^20,2^24,2^28"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/cubscope")
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--launch", choices=["graph", "stream"], default="graph")
    parser.add_argument("--kernels", action="store_true", help="kernel_time, not real_time")
    arguments = parser.parse_args()

    figure = "kernel_time" if arguments.kernels else "real_time"
    medians: defaultdict[str, list[float]] = defaultdict(list)
    for _ in range(arguments.processes):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "run.json")
            start = time.perf_counter()
            command = [
                arguments.program,
                *RUN.split(),
                f"--launch={arguments.launch}",
                f"--out={out}",
                *(["--kernels"] if arguments.kernels else []),
            ]
            if status := subprocess.call(command, stdout=subprocess.DEVNULL):
                parser.exit(status, f"{arguments.program} exited with {status}\n")
            wall = time.perf_counter() - start
            results = json.loads(out.read_text())
        print(f"{wall:.2f} s on {results['context']['gpu']['name']}")
        for entry in results["benchmarks"]:
            medians[f"{entry['family']} n={entry['params']['n']}"].append(entry[figure])

    print(f"{'':20} {'median us':>10} {'max - min':>10}")
    for name, times in medians.items():
        middle = statistics.median(times)
        spread = max(times) - min(times)
        print(f"{name:20} {middle:10.2f} {spread:10.2f} {spread / middle:7.2%}")


if __name__ == "__main__":
    main()
