"""What the scripts for the docs' tables share."""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

Axes = Mapping[str, Iterable[object]]
# By the values of a workload's axes, each variant's microseconds.
Times = dict[tuple[Any, ...], dict[str, float]]


def measure(program: Path, pattern: str, axes: Axes, time: str = "real_time") -> Times:
    """Runs every combination of the axes' values that `pattern` lets through."""
    flags = [f"--axis={name}={','.join(map(str, dict.fromkeys(axes[name])))}" for name in axes]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "times.json"
        command = [str(program), "run", "--require-gpu", "--launch=stream", f"--out={out}", *flags]
        done = subprocess.run(
            [*command, f"--filter={pattern}"], capture_output=True, text=True, check=False
        )
        if not out.exists():
            raise SystemExit(done.stderr)
        results = json.loads(out.read_text())
    for entry in results["unmeasured"]:
        if entry["status"] != "skipped":
            print(f"{entry['name']} is {entry['status']}: {entry['reason']}")
    times: Times = defaultdict(dict)
    for entry in results["benchmarks"]:
        times[tuple(entry["params"][name] for name in axes)][entry["variant"]] = entry[time]
    return times


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_chosen(description: str, tables: Mapping[str, Callable[[Path], None]]) -> None:
    """The command line of a script that prints one of several `tables`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("what", choices=tables)
    parser.add_argument("--cubscope", type=Path, default=Path("build/cubscope"))
    arguments = parser.parse_args()
    tables[arguments.what](arguments.cubscope)
