#!/usr/bin/env python3
"""Times DeviceSegmentedSort and DeviceSort beside CUB's sorts, and prints Markdown."""

from pathlib import Path
from statistics import geometric_mean

from figures import measure, print_chosen, print_head, print_row

VALUES = ["none", "u32"]
LENGTHS = ["128", "1024", "2048", "1..256", "1..2048"]
ROW_LENGTHS = [128, 1024, 2048]
SHAPES = ["tiny", "huge", "skewed", "empty"]
SWEEP = [3, 18, 32, 33, 100, 129, 1025, 2049, 4096, 4097, 5801, 8192, 8193, 100003]
# CUB's radix sort gives each of these a block, and takes up to half a second.
SEGMENTED = r"^segmented_sort/(fast|cub|cub_radix(?!.*n:\d{7}.*segments:(tiny|\d\d?)/))/"


def print_segments(program: Path, name: str, lengths: list[str], n: int) -> None:
    times = measure(program, SEGMENTED, {"segments": lengths, "values": VALUES, "n": [n]})
    print_head(name, "Keys", "CUB", "Lead", "Pairs", "CUB", "Lead")
    leads: dict[str, list[float]] = {values: [] for values in VALUES}
    for length in lengths:
        cells = []
        for values in VALUES:
            row = times[int(length) if length.isdigit() else length, values, n]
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
    print_leads(program, ["uniform"], [12, 13, 14, 15, 16, 17, 18, 20, 22, 24, 27])
    print_leads(program, ["small", "entropy", "ascending"], [13, 24])
    pattern = "^sort/(fast|cub_radix)/type:u32/"
    print_head("n", "Keys", "Bits", "Count", "`cub_radix`", "`fast`")
    for sizes, dist, bits, count in [
        ([2**24, 2**27], "small", "tight", 32),
        ([2**24, 2**27], "small", "all", 32),
        ([2**24, 2**27, 2**31 + 1], "uniform", "all", 64),
    ]:
        times = measure(
            program,
            pattern,
            {"n": sizes, "dist": [dist], "bits": [bits], "count": [count], "values": ["none"]},
        )
        for workload, row in times.items():
            print_row(*workload[:4], *(f"{row[name]:.0f}" for name in sorted(row)))


if __name__ == "__main__":
    print_chosen(__doc__, {"segmented": print_segmented, "whole": print_whole})
