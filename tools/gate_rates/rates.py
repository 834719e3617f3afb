#!/usr/bin/env python3
"""Measures how often `compare` raises a false alarm, and how often it finds a small slowdown."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

RUN = (
    "run --require-gpu --rounds 5 --filter ^(reduce/cub|scan/cub|sort/cub_(radix|merge)|"
    "topk/fast|select_indexed/(cub|kernel|thrust))/ "
    "--axis type=u32,u64 --axis n=2^16,2^20,2^22,2^24 --axis rows=16 --axis values=none "
    "--axis dist=uniform --axis bits=all --axis selectivity=0.5"
)
SLOWDOWN = 0.03
SHORTEST_SLOWED_US = 50


def run(program: Path, out: Path, delays: Path | None = None) -> None:
    environment = os.environ | ({"CUBSCOPE_DELAYS": str(delays)} if delays else {})
    command = [str(program), *RUN.split(), f"--out={out}"]
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)


def graph_times(results: Path) -> dict[str, float]:
    """Outside a graph, one more launch would cost more than the slowdown that is wanted."""
    return {
        entry["name"]: statistics.fmean(one["median"] for one in entry["rounds"])
        for entry in json.loads(results.read_text())["benchmarks"]
        if entry["timing_mode"] == "graph"
    }


def calibrate(plain: Path, slowed: Path, folder: Path) -> Path:
    """The delay's own launch takes time too, so a trial run finds how much to take off."""
    path = folder / "delays.txt"

    def write(delays: dict[str, float]) -> None:
        path.write_text(
            "".join(f"{name} {max(round(us * 1e3), 0)}\n" for name, us in delays.items())
        )

    # The first run on an idle GPU is a little slow.
    for _ in range(2):
        run(plain, folder / "trial-plain.json")
    before = graph_times(folder / "trial-plain.json")
    wanted = {name: SLOWDOWN * us for name, us in before.items() if us > SHORTEST_SLOWED_US}
    write(wanted)
    run(slowed, folder / "trial-slowed.json", path)
    after = graph_times(folder / "trial-slowed.json")
    write({name: 2 * us - (after[name] - before[name]) for name, us in wanted.items()})
    return path


def take_runs(build: Path, folder: Path, comparisons: int) -> None:
    plain, slowed = build / "cubscope", build / "tools" / "cubscope_slowed"
    folder.mkdir(parents=True)
    start = time.monotonic()
    delays = calibrate(plain, slowed, folder)
    for number in range(comparisons + 1):
        run(plain, folder / f"plain-{number:03}.json")
        if number % 4 == 1:
            run(slowed, folder / f"slowed-{number:03}.json", delays)
    print(f"The runs took {time.monotonic() - start:.0f} s.")


def compare(build: Path, base: Path, new: Path) -> list[dict[str, Any]]:
    out = base.parent / "comparison.json"
    out.unlink(missing_ok=True)
    command = [str(build / "cubscope"), "compare", str(base), str(new), f"--out={out}"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return [case for case in json.loads(out.read_text())["cases"] if not case["is_reference"]]


def print_false_alarms(title: str, comparisons: list[list[dict[str, Any]]]) -> None:
    alarms = sum(any(case["fails"] for case in cases) for cases in comparisons)
    verdicts = Counter(case["verdict"] for cases in comparisons for case in cases)
    print(f"{title}: {alarms} false alarms in {len(comparisons)} comparisons", end="")
    print(f" of {len(comparisons[0])} configurations; {dict(verdicts)}")


def print_rates(build: Path, plain: list[Path], folder: Path) -> None:
    print(json.loads(plain[0].read_text())["context"]["gpu"]["name"])
    print_false_alarms("In turn", [compare(build, *pair) for pair in itertools.pairwise(plain)])
    every_pair = [compare(build, base, new) for base, new in itertools.permutations(plain, 2)]
    print_false_alarms("Every pair", every_pair)

    planted = (folder / "delays.txt").read_text().split()[::2]
    cases = [
        case
        for new in folder.glob("slowed-*.json")
        for case in compare(build, new.with_name(new.name.replace("slowed", "plain")), new)
    ]
    slowed = [case for case in cases if case["name"] in planted]
    sizes = sorted(
        statistics.fmean(case["ratio"] - 1 for case in slowed if case["name"] == name)
        for name in planted
    )
    print(f"{len(planted)} slowed by {statistics.median(sizes):.2%}", end="")
    print(f" ({sizes[0]:.2%} to {sizes[-1]:.2%}): {dict(Counter(c['verdict'] for c in slowed))}")
    print(f"The rest: {dict(Counter(c['verdict'] for c in cases if c['name'] not in planted))}")


def one_round_of(results: Path, index: int, folder: Path, factor: float = 1) -> Path:
    """What that process alone would have written, with its times multiplied."""
    document = json.loads(results.read_text())
    document["context"]["rounds"] = 1
    for entry in document["benchmarks"]:
        entry["rounds"] = [entry["rounds"][index]]
        entry["real_time"] = entry["rounds"][0]["median"] = entry["rounds"][0]["median"] * factor
    path = folder / f"{results.stem}-{index}-{factor}.json"
    path.write_text(json.dumps(document))
    return path


def print_rates_of_one_round(build: Path, plain: list[Path], folder: Path) -> None:
    def compare_in_turn(factor: float) -> list[list[dict[str, Any]]]:
        return [
            compare(build, one_round_of(base, i, folder), one_round_of(new, i, folder, factor))
            for base, new in itertools.pairwise(plain)
            for i in range(5)
        ]

    print_false_alarms("Single rounds", compare_in_turn(1))
    above_20_us = {
        entry["name"]: entry["timing_mode"]
        for entry in json.loads(plain[0].read_text())["benchmarks"]
        if entry["real_time"] > 20
    }
    verdicts = Counter(
        (above_20_us[case["name"]], case["verdict"])
        for cases in compare_in_turn(1.1)
        for case in cases
        if case["name"] in above_20_us
    )
    print(f"Single rounds above 20 us, with 10% added: {dict(verdicts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs; those already there are used")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--comparisons", type=int, default=20)
    arguments = parser.parse_args()
    if not arguments.folder.exists():
        take_runs(arguments.build, arguments.folder, arguments.comparisons)
    plain = sorted(arguments.folder.glob("plain-*.json"))
    print_rates(arguments.build, plain, arguments.folder)
    with tempfile.TemporaryDirectory() as scratch:
        print_rates_of_one_round(arguments.build, plain, Path(scratch))


if __name__ == "__main__":
    main()
