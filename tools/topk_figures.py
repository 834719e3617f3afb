#!/usr/bin/env python3
"""Times DeviceTopK beside the read floor and its peers, and prints Markdown."""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

Shape = tuple[int, int, int]
# By shape and distribution, each variant's microseconds.
Times = dict[tuple[Shape, str], dict[str, float]]

SHAPES: list[Shape] = [
    (1, 2**24, 32),
    (1, 2**28, 1024),
    (16, 2**20, 64),
    (64, 131072, 50),
    (256, 131072, 2048),
    (1024, 65536, 32),
    (1024, 65536, 256),
    (4096, 16384, 100),
    (16384, 4096, 16),
    (65536, 1024, 8),
    (65536, 256, 32),
]
HARD = ["ascending", "descending", "equal", "narrow"]
PEERS = ["raft", "cub_topk"]
SWEEP_N = [7, 100, 1001, 20011, 300007, 1200007, 4000037, 2**24 + 1]
SWEEP_K = [1, 2, 5, 64, 777, 2048, 5000, 20000]


def measure(program: Path, shapes: list[Shape], dists: list[str], pattern: str) -> Times:
    """Runs every combination of the shapes' values that `pattern` lets through."""
    values = [*zip(*shapes, strict=True), dists]
    axes = [
        f"--axis={name}={','.join(map(str, dict.fromkeys(each)))}"
        for name, each in zip(["rows", "n", "k", "dist"], values, strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "topk.json"
        command = [str(program), "run", "--require-gpu", "--launch=stream", f"--out={out}", *axes]
        done = subprocess.run(
            [*command, f"--filter=^topk/{pattern}"], capture_output=True, text=True, check=False
        )
        if not out.exists():
            raise SystemExit(done.stderr)
        results = json.loads(out.read_text())
    for entry in results["unmeasured"]:
        if entry["status"] != "skipped":
            print(f"{entry['name']} is {entry['status']}: {entry['reason']}")
    times: Times = defaultdict(dict)
    for entry in results["benchmarks"]:
        params = entry["params"]
        shape = (params["rows"], params["n"], params["k"])
        times[shape, params["dist"]][entry["variant"]] = entry["real_time"]
    return times


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_shapes(program: Path) -> None:
    shapes = "|".join(f"rows:{rows}/n:{n}/k:{k}" for rows, n, k in SHAPES)
    others = "|".join(["read_floor", "fast_sorted", *PEERS])
    pattern = f"(fast/|({others})/(?=.*normal))type:f32/({shapes})/"
    times = measure(program, SHAPES, ["normal", *HARD], pattern)
    normal = [times[shape, "normal"] for shape in SHAPES]
    variants = ["read_floor", "fast", "fast_sorted", *PEERS]
    print_row("Rows", "n", "k", *(f"`{name}`" for name in variants), "`fast` / floor")
    print_row(*["---"] * (len(variants) + 4))
    for shape, row in zip(SHAPES, normal, strict=True):
        cells = (f"{row[name]:.1f}" if name in row else "" for name in variants)
        print_row(*shape, *cells, f"{row['fast'] / row['read_floor']:.2f}")

    print("\nGeometric means:")
    for name in variants[1:]:
        if all(name in row for row in normal):
            mean = geometric_mean(row[name] / row["read_floor"] for row in normal)
            print(f"- `{name}` takes {mean:.2f} times the floor")
    for dist in HARD:
        ratios = [times[shape, dist]["fast"] / times[shape, "normal"]["fast"] for shape in SHAPES]
        print(f"- {dist} over normal: {geometric_mean(ratios):.2f}, at most {max(ratios):.2f}")


def print_sweep(program: Path) -> None:
    """`cdp` is left out: a call takes it longer than any of these."""
    # One block would sort the longest rows, for a second each.
    variants = "|".join(["fast", "heap", f"cub_sort(?!.*n:{SWEEP_N[-1]})", *PEERS])
    print_row("Rows", "n", "k", "`fast`", "Best other", "Its time", "Lead")
    print_row(*["---"] * 7)
    leads: dict[str, list[float]] = defaultdict(list)
    for rows in [1, 3, 50, 333, 5000]:
        shapes = [(rows, n, k) for n in SWEEP_N for k in SWEEP_K if rows * n <= 2**28]
        for (shape, _), row in measure(program, shapes, ["normal"], f"({variants})/").items():
            fast = row.pop("fast")
            best = min(row, key=row.__getitem__)
            lead = row[best] / fast
            leads["k up to 2048" if shape[2] <= 2048 else "larger k"].append(lead)
            print_row(*shape, f"{fast:.1f}", f"`{best}`", f"{row[best]:.1f}", f"{lead:.2f}")
    print()
    for name, each in leads.items():
        least, mean = min(each), geometric_mean(each)
        print(f"- {name}: {len(each)} shapes, least lead {least:.2f}, geometric mean {mean:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["shapes", "sweep"])
    parser.add_argument("--cubscope", type=Path, default=Path("build/cubscope"))
    arguments = parser.parse_args()
    (print_shapes if arguments.what == "shapes" else print_sweep)(arguments.cubscope)


if __name__ == "__main__":
    main()
