#!/usr/bin/env python3
"""Measures what `cubscope profile` costs, and how well its times and its predictions hold."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2] / "tests" / "profiler" / "programs.cu"


@dataclass
class Run:
    printed: dict[str, float]
    seconds: float
    sites: list[dict[str, Any]]


PYTHON_LOOP = """
import time, torch
keys = torch.rand(64, 16, device="cuda")
def loop(depth):
    if depth > 1:
        return loop(depth - 1)
    start = time.perf_counter()
    for _ in range(2000):
        keys.topk(1)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / 2000 * 1e6
for depth in (1, 100):
    print(depth, min(loop(depth) for _ in range(9)))
"""


def run(build: Path, program: str | list[str], flags: str | None = None) -> Run:
    """A command, or else the arguments of programs.cu. Under `profile`, unless `flags` is None."""
    if isinstance(program, str):
        program = [str(build / "tests" / "profiler" / "programs"), *program.split()]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "profile.json"
        profile = [str(build / "cubscope"), "profile", f"--out={out}"]
        under = [] if flags is None else [*profile, *flags.split(), "--"]
        start = time.monotonic()
        done = subprocess.run(
            [*under, *program],
            capture_output=True,
            text=True,
            check=True,
        )
        printed = {name: float(value) for name, value in map(str.split, done.stdout.splitlines())}
        sites = json.loads(out.read_text())["sites"] if under else []
        return Run(printed, time.monotonic() - start, sites)


def costs(build: Path) -> None:
    plain = run(build, "sums_16 100000").printed
    for calls in (100_000, 1_000_000):
        profiled = run(build, f"sums_16 {calls}", "--no-advice").printed
        print(
            f"{calls} sums of two launches: {plain['sum']} -> {profiled['sum']} us a call, "
            f"{plain['kilobytes'] / 1024:.0f} -> {profiled['kilobytes'] / 1024:.0f} MiB"
        )
    alone, observed, advised = (run(build, "sorts_24 1000", f) for f in (None, "--no-advice", ""))
    print(
        f"1000 sorts of 2^24 keys: {alone.printed['sort']} us a call, {observed.printed['sort']} "
        f"with --no-advice, {advised.printed['sort']} with advice; {alone.seconds:.1f}, "
        f"{observed.seconds:.1f} and {advised.seconds:.1f} s in all"
    )


def python(build: Path) -> None:
    plain, profiled = (
        run(build, [sys.executable, "-c", PYTHON_LOOP], flags).printed
        for flags in (None, "--no-advice")
    )
    for depth, alone in plain.items():
        print(f"A top-k of one launch, {depth} deep: {alone:.1f} -> {profiled[depth]:.1f} us")


def agreement(build: Path) -> None:
    for program, variant, n in (
        ("sorts_22", "sort/cub_radix", "2^22"),
        ("sorts_24", "sort/cub_radix", "2^24"),
        ("sums_27", "reduce/cub", "2^27"),
    ):
        (site,) = run(build, f"{program} 200", "--no-advice").sites
        with tempfile.NamedTemporaryFile(suffix=".json") as out:
            flags = f"run --launch stream --cache warm --axis n={n} --axis type=u32 --filter"
            pattern = f"^{variant}/type:u32/(values:none/)?n:"
            command = [str(build / "cubscope"), *flags.split(), pattern, f"--out={out.name}"]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            benchmarks = json.loads(Path(out.name).read_text())["benchmarks"]
        timed = statistics.fmean(one["real_time"] for one in benchmarks)
        seen = site["gpu_us"] / site["calls"]
        print(f"{variant} at {n}: {seen:.1f} us seen, {timed:.1f} timed ({seen / timed - 1:+.1%})")


def predictions(build: Path) -> None:
    calls = 100
    slow, fixed = (run(build, f"{name} {calls}") for name in ("planted", "fixed"))
    profiled = run(build, f"planted {calls}", "")
    print(
        f"The planted program takes {slow.seconds:.1f} s, and {profiled.seconds:.1f} s with advice"
    )
    lines = SOURCE.read_text().splitlines()
    followed = {"range": "bits", "key": "u32", "merge": "DeviceRadixSort", "thrust": "scratch"}
    for site in profiled.sites:
        name = lines[site["line"] - 2].split("// site: ")[1]
        advice = next(one for one in site["advice"] if followed.get(name, "") in one["change"])
        predicted, saved = advice["saved_us"] / calls, slow.printed[name] - fixed.printed[name]
        print(f"{advice['change']}: {predicted:.1f} us a call predicted, {saved:.1f} saved", end="")
        print(f" ({saved / predicted - 1:+.1%})")


def main() -> None:
    parts = {part.__name__: part for part in (costs, python, agreement, predictions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--build", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    parts[arguments.part](arguments.build.resolve())


if __name__ == "__main__":
    main()
