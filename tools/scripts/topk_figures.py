#!/usr/bin/env python3
"""Times DeviceTopK beside the read floor and its peers, and prints Markdown."""

from pathlib import Path
from statistics import geometric_mean

import figures
from figures import print_chosen, print_head, print_row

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
ODD: list[Shape] = [
    (100000, 200, 10),
    (50000, 300, 16),
    (65536, 333, 8),
    (40000, 500, 50),
    (30000, 601, 20),
    (16384, 1001, 10),
    (8192, 4099, 32),
    (1000, 50257, 50),
    (128, 128257, 40),
    (5, 4000037, 100),
]
FEW_ROWS: list[Shape] = [
    (1, 1001, 32),
    (1, 50257, 50),
    (1, 131072, 50),
    (1, 131072, 2048),
    (8, 151936, 50),
    (64, 8192, 50),
    (3, 300007, 20000),
]
TYPES = ["f16", "bf16", "f32", "i32", "u64", "f64"]
HARD = ["ascending", "descending", "equal", "narrow"]
PEERS = ["raft", "cub_topk"]


def measure(program: Path, shapes: list[Shape], dists: list[str], pattern: str) -> Times:
    """Runs every combination of the shapes' values that `pattern` lets through."""
    axes = dict(zip(["rows", "n", "k", "dist"], [*zip(*shapes, strict=True), dists], strict=True))
    times = figures.measure(program, f"^topk/{pattern}", axes)
    return {((rows, n, k), dist): row for (rows, n, k, dist), row in times.items()}


def any_of(shapes: list[Shape]) -> str:
    return "|".join(f"rows:{rows}/n:{n}/k:{k}" for rows, n, k in shapes)


def print_odd(program: Path) -> None:
    times = measure(program, ODD, ["normal"], f"(fast|read_floor)/type:f32/({any_of(ODD)})/")
    print_head("Rows", "n", "k", "`fast`", "`fast` / floor")
    ratios = []
    for shape in ODD:
        row = times[shape, "normal"]
        ratios.append(row["fast"] / row["read_floor"])
        print_row(*shape, f"{row['fast']:.1f}", f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")


def print_types(program: Path) -> None:
    shapes = FEW_ROWS + ODD[::3]
    axes = dict(zip(["rows", "n", "k"], zip(*shapes, strict=True), strict=True))
    pattern = f"^topk/(fast|read_floor)/type:[^/]*/({any_of(shapes)})/"
    times = figures.measure(program, pattern, {"type": TYPES, **axes})
    print_head("Rows", "n", "k", *TYPES)
    for shape in shapes:
        rows = (times[(name, *shape)] for name in TYPES)
        print_row(*shape, *(f"{row['fast']:.1f} ({row['read_floor']:.1f})" for row in rows))


def print_shapes(program: Path) -> None:
    others = "|".join(["read_floor", "fast_sorted", *PEERS])
    pattern = f"(fast/|({others})/(?=.*normal))type:f32/({any_of(SHAPES)})/"
    times = measure(program, SHAPES, ["normal", *HARD], pattern)
    normal = [times[shape, "normal"] for shape in SHAPES]
    variants = ["read_floor", "fast", "fast_sorted", *PEERS]
    print_head("Rows", "n", "k", *(f"`{name}`" for name in variants), "`fast` / floor")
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


if __name__ == "__main__":
    print_chosen(__doc__, {"shapes": print_shapes, "odd": print_odd, "types": print_types})
