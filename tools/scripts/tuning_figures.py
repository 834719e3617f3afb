#!/usr/bin/env python3
"""Measures the figures of docs/tuning.md. Each search starts with an empty cache, unless said."""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MERGE_SORT = ("sort/cub_merge", "type=u64 values=none n=2^24 dist=uniform bits=all")
WORKLOADS = {
    "headline": [
        ("segmented_sort/cub", "values=u32 n=2^24 segments=100..400"),
        MERGE_SORT,
        ("segmented_reduce/cub", "type=f32 n=2^24 segments=8..64"),
    ],
    "others": [
        ("sort/cub_radix", "type=f32 values=8 n=5000000 dist=normal bits=all"),
        ("sort/cub_merge", "type=i32 values=u32 n=3000000 dist=zipf bits=all"),
        ("segmented_sort/cub_stable", "type=u64 values=none n=7000000 segments=600..1500"),
        ("scan/cub", "type=f64 n=10000000"),
        ("reduce/cub", "type=i64 n=3000000"),
        ("segmented_reduce/cub", "type=f64 n=20000000 segments=300..900"),
        ("select/cub", "type=i64 by=flagged n=20000000 selectivity=0.1"),
        ("histogram/cub", "type=f32 levels=range bins=2048 n=30000000 dist=normal"),
    ],
}
AT_THE_CEILING = ("reduce/cub", "type=u32 n=2^28")


@dataclass
class Search:
    tuning: dict[str, Any]
    seconds: float
    processor_seconds: float

    def __str__(self) -> str:
        one = self.tuning
        cubs = one["cub_policy"].split()
        changes = " ".join(word for word in one["policy"].split() if word not in cubs)
        failed = sum(tried["status"] != "ok" for tried in one["candidates"])
        times = (
            f"{one['before_us']:.1f} -> {one['after_us']:.1f} us, "
            f"{one['before_us'] / one['after_us']:.3f}x {changes}"
            if one["after_us"]
            else one["obstacle"]
        )
        return (
            f"{one['name']}\n  {times}\n  {len(one['candidates'])} policies ({failed} failed) in "
            f"{self.seconds:.1f} s, {self.processor_seconds:.0f} s of processors: {one['ended_by']}"
        )


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def search(
    arguments: argparse.Namespace, workload: tuple[str, str], *flags: str, cache: str = ""
) -> Search:
    variant, axes = workload
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.json"
        command = [arguments.cubscope, "tune", "--cccl", arguments.cccl, "--out", out]
        command += ["--filter", f"^{variant}/", *(f"--axis={axis}" for axis in axes.split())]
        start, before = time.monotonic(), processor_seconds()
        subprocess.run(
            [*command, *(flags or ["--budget", str(arguments.budget)])],
            env=os.environ | {"XDG_CACHE_HOME": cache or folder},
            stdout=subprocess.DEVNULL,
            check=False,
        )
        seconds = time.monotonic() - start
        (tuning,) = json.loads(out.read_text())["tunings"]
        if arguments.keep:
            with arguments.keep.open("a") as kept:
                print(json.dumps(tuning), file=kept)
        return Search(tuning, seconds, processor_seconds() - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", choices=[*WORKLOADS, "whole-space", "no-gain"])
    parser.add_argument("--cubscope", default="build/cubscope")
    parser.add_argument("--cccl", required=True)
    parser.add_argument("--budget", type=int, default=45)
    parser.add_argument("--keep", type=Path, help="a file that gets each tuning as a line of JSON")
    arguments = parser.parse_args()
    if arguments.figures == "whole-space":
        print(search(arguments, MERGE_SORT, "--exhaustive", "--budget", "3600"))
    elif arguments.figures == "no-gain":
        # These share a cache, which changes no time on the GPU.
        with tempfile.TemporaryDirectory() as cache:
            for _ in range(20):
                print(search(arguments, AT_THE_CEILING, cache=cache), flush=True)
    else:
        for workload in WORKLOADS[arguments.figures]:
            print(search(arguments, workload), flush=True)


if __name__ == "__main__":
    main()
