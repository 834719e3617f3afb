#!/usr/bin/env python3
"""Measures what the checker adds to the time of a build, and with a GPU to calls and kernels."""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[3]
SORT = Path(__file__).parent / "sort.cu"
NVCC = ["nvcc", "-O3", "-std=c++20", "-arch=sm_90", "--extended-lambda"]
ROUNDS = 5
BUILD_ROUNDS = 3
# Pairs, calls in a batch, level.
SORTS = [(1000, 50, "args"), (2**20, 20, "args"), (1000, 1, "data"), (2**24, 1, "data")]


def output(*command: str | Path, level: str = "data") -> str:
    environment = os.environ | {"CUBSCOPE_LEVEL": level}
    return subprocess.check_output(command, text=True, env=environment)


def processor_seconds(*command: str | Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    output(*command)
    return used() - before


def measure_builds(flags: list[str], folder: Path) -> None:
    print("| Source | Plain | Checked | Growth |\n|---|---|---|---|")
    for source in [SORT, *sorted(ROOT.glob("tests/checker/programs/*.cu"))]:
        command: list[str | Path] = [*NVCC, f"-I{ROOT}", "-w", "-c", source, "-o", folder / "out.o"]
        # The least of several, since a busy machine only ever adds time.
        rounds = [
            [processor_seconds(*command, *extra) for extra in ([], flags)]
            for _ in range(BUILD_ROUNDS)
        ]
        plain, checked = map(min, zip(*rounds, strict=True))
        print(f"| {source.name} | {plain:.1f} s | {checked:.1f} s | {checked / plain - 1:.0%} |")


def measure_calls(flags: list[str], folder: Path) -> None:
    output(*NVCC, SORT, "-o", folder / "plain")
    output(*NVCC, *flags, SORT, "-o", folder / "checked")
    print("| Pairs | Time of | Level | Plain | Checked |\n|---|---|---|---|---|")
    for n, calls, level in SORTS:
        column = int(level == "data")
        times: dict[str, list[float]] = {"plain": [], "checked": []}
        for _ in range(ROUNDS):
            for program, deciles in times.items():
                printed = output(folder / program, str(n), str(calls), level=level)
                deciles.append(float(printed.split()[column]))
        plain, checked = map(statistics.median, times.values())
        what = ["the host", "host and GPU"][column]
        print(f"| {n} | {what} | {level} | {plain:.1f} µs | {checked:.1f} µs |")


def measure_collectives(flags: list[str], folder: Path) -> None:
    times = []
    for extra in ([], flags):
        output(*NVCC, *extra, SORT.with_name("collectives.cu"), "-o", folder / "program")
        times.append(dict(line.split("\t") for line in output(folder / "program").splitlines()))
    print("| Kernel | Plain | Checked | Growth |\n|---|---|---|---|")
    for name in times[0]:
        plain, checked = (float(side[name]) for side in times)
        print(f"| {name} | {plain:.1f} µs | {checked:.1f} µs | {checked / plain - 1:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {
        "builds": measure_builds,
        "calls": measure_calls,
        "collectives": measure_collectives,
    }
    parser.add_argument("what", choices=measures)
    parser.add_argument("--cubscope", type=Path, default=ROOT / "build" / "cubscope")
    arguments = parser.parse_args()
    flags = output(arguments.cubscope, "check", "--cflags").split()
    with tempfile.TemporaryDirectory() as folder:
        measures[arguments.what](flags, Path(folder))


if __name__ == "__main__":
    main()
