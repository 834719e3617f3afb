#!/usr/bin/env python3
"""Measures how often `compare` raises a false alarm, and how often it finds a 3% slowdown."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

RUN = (
    "run --require-gpu --rounds 5 --filter "
    "^(reduce/cub|scan/cub|sort/cub_(radix|merge)|topk/fast|select_indexed/(cub|kernel|thrust))/ "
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

    run(plain, folder / "trial-plain.json")
    before = graph_times(folder / "trial-plain.json")
    wanted = {name: SLOWDOWN * us for name, us in before.items() if us > SHORTEST_SLOWED_US}
    write(wanted)
    run(slowed, folder / "trial-slowed.json", path)
    after = graph_times(folder / "trial-slowed.json")
    write({name: 2 * us - (after[name] - before[name]) for name, us in wanted.items()})
    return path


def take_runs(build: Path, folder: Path, pairs: int) -> None:
    plain, slowed = build / "cubscope", build / "tools" / "cubscope_slowed"
    folder.mkdir(parents=True)
    start = time.monotonic()
    delays = calibrate(plain, slowed, folder)
    for pair in range(pairs):
        run(plain, folder / f"base-{pair}.json")
        run(plain, folder / f"same-{pair}.json")
        if pair % 2 == 0:
            run(slowed, folder / f"slowed-{pair}.json", delays)
    print(f"The runs took {time.monotonic() - start:.0f} s.")


def compare(build: Path, base: Path, new: Path) -> list[dict[str, Any]]:
    out = base.parent / "comparison.json"
    out.unlink(missing_ok=True)
    command = [str(build / "cubscope"), "compare", str(base), str(new), f"--out={out}"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return list(json.loads(out.read_text())["cases"])


def print_false_alarms(title: str, comparisons: list[list[dict[str, Any]]]) -> None:
    alarms = sum(any(case["fails"] for case in cases) for cases in comparisons)
    verdicts = Counter(case["verdict"] for cases in comparisons for case in cases)
    print(f"{title}: {alarms} false alarms in {len(comparisons)} comparisons", end="")
    print(f" of {len(comparisons[0])} configurations; {dict(verdicts)}")


def print_rates(build: Path, folder: Path) -> None:
    def against_base(kind: str) -> list[list[dict[str, Any]]]:
        runs = sorted(folder.glob(f"{kind}-*.json"))
        return [compare(build, new.with_name(new.name.replace(kind, "base")), new) for new in runs]

    plain = sorted([*folder.glob("base-*.json"), *folder.glob("same-*.json")])
    print(json.loads(plain[0].read_text())["context"]["gpu"]["name"])
    print_false_alarms("Separate pairs", against_base("same"))
    every_pair = [compare(build, base, new) for base, new in itertools.permutations(plain, 2)]
    print_false_alarms("Every pair", every_pair)

    planted = (folder / "delays.txt").read_text().split()[::2]
    cases = [case for cases in against_base("slowed") for case in cases]
    slowed = [case for case in cases if case["name"] in planted]
    sizes = sorted(
        statistics.fmean(case["ratio"] - 1 for case in slowed if case["name"] == name)
        for name in planted
    )
    print(f"{len(planted)} slowed by {statistics.median(sizes):.2%}", end="")
    print(f" ({sizes[0]:.2%} to {sizes[-1]:.2%}): {dict(Counter(c['verdict'] for c in slowed))}")
    print(f"The rest: {dict(Counter(c['verdict'] for c in cases if c['name'] not in planted))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs; those already there are used")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--pairs", type=int, default=20)
    arguments = parser.parse_args()
    if not arguments.folder.exists():
        take_runs(arguments.build, arguments.folder, arguments.pairs)
    print_rates(arguments.build, arguments.folder)


if __name__ == "__main__":
    main()
