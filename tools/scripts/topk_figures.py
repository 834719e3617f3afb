#!/usr/bin/env python3
"""Times DeviceTopK beside the read floor and its peers, and prints Markdown."""

from collections import defaultdict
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
FEW_SHORT_ROWS: list[Shape] = [(1, 1024, 32), (64, 8192, 50), (1024, 8192, 2048)]
HARD = ["ascending", "descending", "equal", "narrow"]
PEERS = ["raft", "cub_topk"]
SWEEP_N = [7, 100, 1001, 20011, 300007, 1200007, 4000037, 2**24 + 1]
SWEEP_K = [1, 2, 5, 64, 777, 2048, 5000, 20000]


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


def print_batched(program: Path) -> None:
    """Needs CCCL 3.5. Its DeviceBatchedTopK takes rows of up to 8192."""
    shapes = [shape for shape in SHAPES + ODD if shape[1] <= 8192] + FEW_SHORT_ROWS
    times = measure(program, shapes, ["normal"], f"(fast|cub_batched)/type:f32/({any_of(shapes)})/")
    print_head("Rows", "n", "k", "`fast`", "`cub_batched`", "Lead")
    leads = []
    for shape in shapes:
        fast, peer = (times[shape, "normal"][name] for name in ("fast", "cub_batched"))
        leads.append(peer / fast)
        print_row(*shape, f"{fast:.1f}", f"{peer:.1f}", f"{leads[-1]:.2f}")
    print(f"\nGeometric mean: {geometric_mean(leads):.2f}")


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


def print_sweep(program: Path) -> None:
    """`cdp` is left out: a call takes it longer than any of these."""
    # One block would sort the longest rows, for a second each.
    variants = "|".join(["fast", "heap", f"cub_sort(?!.*n:{SWEEP_N[-1]})", *PEERS])
    print_head("Rows", "n", "k", "`fast`", "Best other", "Its time", "Lead")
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


if __name__ == "__main__":
    print_chosen(
        __doc__,
        {"shapes": print_shapes, "odd": print_odd, "batched": print_batched, "sweep": print_sweep},
    )
