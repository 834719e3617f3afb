#!/usr/bin/env python3
"""Times DeviceSegmentedSort and DeviceSort beside CUB's sorts, and prints Markdown."""

from pathlib import Path
from statistics import geometric_mean

from figures import Axes, measure, print_chosen, print_head, print_row

VALUES = ["none", "u32"]
LENGTHS = ["128", "1024", "2048", "1..256", "1..2048"]
ROW_LENGTHS = [128, 1024, 2048]
SHAPES = ["tiny", "huge", "skewed", "empty"]
SWEEP = [3, 18, 33, 100, 129, 1025, 4097, 5801, 8193, 100003]
LONG_ROWS = [(rows, n) for n in (32000, 151936, 262144) for rows in (1, 16, 256)]
LONG_ROW_TYPES = ["f32", "bf16"]
# CUB's radix sort gives each of these a block, and takes up to half a second.
SEGMENTED = r"^segmented_sort/(fast|cub|cub_radix(?!.*n:\d{7}.*segments:(tiny|\d\d?)/))/"


def print_segments(program: Path, name: str, lengths: list[str], n: int, key: str = "u32") -> None:
    axes: Axes = {"segments": lengths, "values": VALUES, "n": [n], "type": [key]}
    times = measure(program, SEGMENTED, axes)
    print_head(name, "Keys", "CUB", "Lead", "Pairs", "CUB", "Lead")
    leads: dict[str, list[float]] = {values: [] for values in VALUES}
    for length in lengths:
        cells = []
        for values in VALUES:
            row = times[int(length) if length.isdigit() else length, values, n, key]
            fast = row.pop("fast")
            leads[values].append(min(row.values()) / fast)
            cells += [f"{fast:.0f}", f"{min(row.values()):.0f}", f"{leads[values][-1]:.2f}"]
        print_row(length, *cells)
    keys, pairs = (f"{geometric_mean(leads[values]):.1f}" for values in VALUES)
    print_row("Geometric mean", "", "", keys, "", "", pairs)


def print_segmented(program: Path) -> None:
    print_segments(program, "Lengths", LENGTHS, 2**24)
    print_segments(program, "Lengths", [*SHAPES, *map(str, SWEEP)], 2**24)
    for n in (5001, 100_003, 2_000_003):
        print_segments(program, f"Lengths, n = {n}", ["tiny", "100", "medium", "5001", "skewed"], n)


def print_narrow(program: Path) -> None:
    """Needs nvcc, since CUB's sorts of these keys are compiled on demand."""
    print_segments(program, "u16", ["2048", "16385", "32768", "65536", "100003"], 2**24, "u16")


def print_rows(program: Path) -> None:
    pattern = "^segmented_sort/fast_rows/"
    times = measure(
        program,
        pattern,
        {
            "segments": ROW_LENGTHS,
            "type": ["f32"],
            "values": ["u32"],
            "n": [2**24],
            "dist": ["normal"],
        },
    )
    print_head("Row length", "`SortRows`")
    for (length, *_), row in times.items():
        print_row(length, f"{row['fast_rows']:.0f}")
    print_head("Rows", "n", *LONG_ROW_TYPES)
    for rows, n in LONG_ROWS:
        axes: Axes = {"segments": [n], "n": [rows * n], "values": ["u32"], "dist": ["normal"]}
        times = measure(program, pattern, {"type": LONG_ROW_TYPES, **axes})
        by_type = {workload[0]: row["fast_rows"] for workload, row in times.items()}
        print_row(rows, n, *(f"{by_type[name]:.0f}" for name in LONG_ROW_TYPES))


def print_leads(program: Path, dists: list[str], exponents: list[int]) -> None:
    types = ["u32", "f32", "u16", "u64"]
    sizes = [2**exponent for exponent in exponents]
    axes = {"dist": dists, "n": sizes, "type": types, "values": VALUES, "bits": ["all"]}
    times = measure(program, "^sort/(fast|cub_radix)/", axes)
    print_head("Keys", "n", "u32 in µs", *(f"{name} keys, pairs" for name in types))
    for dist in dists:
        for exponent, n in zip(exponents, sizes, strict=True):
            rows = [[times[dist, n, name, values, "all"] for values in VALUES] for name in types]
            leads = (", ".join(f"{t['cub_radix'] / t['fast']:.2f}" for t in two) for two in rows)
            print_row(dist, f"2^{exponent}", f"{rows[0][0]['fast']:.0f}", *leads)


def print_whole(program: Path) -> None:
    print_leads(program, ["uniform"], [8, 12, 14, 16, 19, 20, 22, 24, 27])
    print_leads(program, ["normal", "timestamps", "tile_depth", "small", "entropy"], [13, 24])


def print_odd(program: Path) -> None:
    types = ["u16", "i32", "f32", "i64", "f64"]
    sizes = [77, 3001, 9001, 70_001, 1_500_007, 5_000_011]
    axes: Axes = {"n": sizes, "type": types, "values": VALUES, "bits": ["all"], "dist": ["normal"]}
    times = measure(program, "^sort/(fast|cub_radix)/", axes)
    print_head("n", *(f"{name} keys, pairs" for name in types))
    for n in sizes:
        rows = [[times[n, name, values, "all", "normal"] for values in VALUES] for name in types]
        print_row(n, *(", ".join(f"{t['cub_radix'] / t['fast']:.2f}" for t in two) for two in rows))


def print_host(program: Path) -> None:
    """What a call takes of the host's time."""
    print_head("Call", "Workload", "`fast`", "CUB")
    calls: list[tuple[str, Axes]] = [
        ("sort/(fast|cub_radix)", {"n": [1000, 2**14, 2**20], "bits": ["all"]}),
        ("segmented_sort/(fast|cub)", {"n": [2**12, 2**22], "segments": [128, 65536]}),
        ("topk/fast", {"rows": [1, 256], "n": [131072, 2**20]}),
    ]
    for variants, axes in calls:
        for workload, row in measure(program, f"^{variants}/", axes, "cpu_time").items():
            fast = row.pop("fast")
            cub = "".join(f"{time:.1f}" for time in row.values())
            print_row(variants.split("/")[0], workload, f"{fast:.1f}", cub)


if __name__ == "__main__":
    print_chosen(
        __doc__,
        {
            "segmented": print_segmented,
            "narrow": print_narrow,
            "rows": print_rows,
            "whole": print_whole,
            "odd": print_odd,
            "host": print_host,
        },
    )
