#!/usr/bin/env python3
"""Measures how often `compare` raises a false alarm, and how often it finds a small slowdown.

Five runs of each kind give 20 ordered pairs. Runs that the folder has already are not made again,
so a full folder is judged without a GPU.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ONE_ROUND = "run --require-gpu --filter ^[^/]+/(?!host_)"
FIVE_ROUNDS = (
    "run --require-gpu --rounds 5 --filter ^(reduce/cub|scan/cub|sort/cub_(radix|merge)|"
    "sort/thrust|topk/fast|select_indexed/(cub|kernel|thrust))/ "
    "--axis type=u32 --axis n=2^16,2^20,2^22,2^24 --axis rows=16 --axis values=none "
    "--axis dist=uniform --axis bits=all --axis selectivity=0.5"
)
# Large calls of CUB, and small ones of Thrust that mostly allocate.
PROFILED = '"$0" planted && "$0" thrust'
SLOWDOWN = 0.03
SHORTEST_SLOWED_US = 50

Json = dict[str, Any]


@dataclass
class Runner:
    build: Path
    folder: Path

    def call(self, program: str, *arguments: str | Path, **variables: str) -> int:
        # A build that tools/gpu_tests.py has unpacked has its libraries beside it.
        libraries = ":".join(filter(None, [str(self.build), os.getenv("LD_LIBRARY_PATH")]))
        done = subprocess.run(
            [self.build / program, *arguments],
            env=os.environ | {"LD_LIBRARY_PATH": libraries} | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0 and arguments[0] != "compare":
            sys.exit(f"{done.args} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.returncode

    def keep(
        self, name: str, words: list[str], program: str = "cubscope", **variables: str
    ) -> Path:
        out = self.folder / f"{name}.json"
        if not out.exists():
            start = time.monotonic()
            # Only a run that succeeded gets the name, so that none is taken for done.
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                made = Path(scratch) / out.name
                self.call(program, words[0], f"--out={made}", *words[1:], **variables)
                made.rename(out)
            print(f"{name}: {time.monotonic() - start:.1f} s", file=sys.stderr, flush=True)
        return out

    def compare(self, base: Path, new: Path) -> Json:
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "comparison.json"
            status = self.call("cubscope", "compare", base, new, f"--out={out}")
            if not out.exists():
                sys.exit(f"{base} and {new} cannot be compared")
            summary: Json = json.loads(out.read_text())
        return summary | {"status": status}


def graph_times(results: Path) -> dict[str, float]:
    """Outside a graph, one more launch would cost more than the slowdown that is wanted."""
    return {
        entry["name"]: entry["real_time"]
        for entry in json.loads(results.read_text())["benchmarks"]
        if entry["timing_mode"] == "graph"
    }


def run_slowed(runner: Runner, plain: Path) -> tuple[Path, set[str]]:
    """The delay's own launch takes time too, so a trial run finds how much to take off."""

    def run(name: str, delays: dict[str, float]) -> Path:
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(f"{one} {max(round(us * 1e3), 0)}\n" for one, us in delays.items())
            file.flush()
            slowed = "tools/cubscope_slowed"
            return runner.keep(name, FIVE_ROUNDS.split(), slowed, CUBSCOPE_DELAYS=file.name)

    before = graph_times(plain)
    wanted = {name: SLOWDOWN * us for name, us in before.items() if us > SHORTEST_SLOWED_US}
    after = graph_times(run("slowed-trial", wanted))
    delays = {name: 2 * us - (after[name] - before[name]) for name, us in wanted.items()}
    return run("slowed", delays), set(wanted)


def tally(cases: Iterable[Json]) -> str:
    counts = Counter(case["verdict"] for case in cases)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def print_false_alarms(runner: Runner, title: str, runs: list[Path]) -> int:
    comparisons = [runner.compare(*pair) for pair in itertools.permutations(runs, 2)]
    statuses = Counter(one["status"] for one in comparisons)
    cases = [case for one in comparisons for case in one["cases"]]
    wholes = [whole for one in comparisons for whole in one.get("wholes", [])]
    print(
        f"{title}: of {len(comparisons)} comparisons of {len(comparisons[0]['cases'])} times,"
        f" {statuses[1]} exit 1 and {statuses[2]} exit 2; {tally(cases)};"
        f" the whole moved by at most {max((w['ratio'] for w in wholes), default=1) - 1:.2%}"
    )
    for one in comparisons:
        pair = f"{Path(one['base']).stem} to {Path(one['new']).stem}"
        for cause in one["faults"] + one["obstacles"]:
            print(f"  {pair}: {cause}")
        for case in one["cases"] + one.get("wholes", []):
            if case["fails"] or case.get("in_doubt"):
                times = f"{case['base_time']} to {case['new_time']} us"
                print(f"  {pair}: {case['name']} is {case['verdict']}, {times}; {case['remark']}")
    return len(comparisons) - statuses[0]


def print_finds(runner: Runner, plain: list[Path], slowed: Path, planted: set[str]) -> None:
    cases = [case for base in plain for case in runner.compare(base, slowed)["cases"]]
    sizes = [case["ratio"] - 1 for case in cases if case["name"] in planted]
    print(
        f"{len(planted)} slowed by {statistics.median(sizes):.1%}"
        f" ({min(sizes):.1%} to {max(sizes):.1%}), against each of {len(plain)} runs:"
        f" {tally(case for case in cases if case['name'] in planted)};"
        f" the rest: {tally(case for case in cases if case['name'] not in planted)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the runs")
    parser.add_argument("--build", type=Path, default=Path("build"), help="or an unpacked one")
    parser.add_argument("--runs", type=int, default=5, choices=range(2, 22), metavar="N")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    runner = Runner(arguments.build.resolve(), arguments.folder)

    program = ["--", "sh", "-c", PROFILED, str(runner.build / "tests" / "profiler" / "programs")]
    kinds = {
        "one-round": ONE_ROUND.split(),
        "five-rounds": FIVE_ROUNDS.split(),
        "profile-one-round": ["profile", "--no-advice", *program],
        "profile-five-rounds": ["profile", "--no-advice", "--rounds=5", *program],
    }
    # The kinds take turns, so that the runs of each lie as far apart as they can.
    runs: dict[str, list[Path]] = {kind: [] for kind in kinds}
    for number, kind in itertools.product(range(1, arguments.runs + 1), kinds):
        runs[kind].append(runner.keep(f"{kind}-{number}", kinds[kind]))

    print(json.loads(runs["one-round"][0].read_text())["context"]["gpu"]["name"])
    alarms = sum(print_false_alarms(runner, kind, runs[kind]) for kind in kinds)
    sys.stdout.flush()
    print_finds(runner, runs["five-rounds"], *run_slowed(runner, runs["five-rounds"][-1]))
    sys.exit(1 if alarms else 0)


if __name__ == "__main__":
    main()
