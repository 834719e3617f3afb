#!/usr/bin/env python3
"""Times torch.sort on the rows of sort_figures.py: normal floats, from a cold cache."""

import torch
from figures import print_head, print_row
from sort_figures import LONG_ROW_TYPES, LONG_ROWS, ROW_LENGTHS
from torch_timing import microseconds

TYPES = {"f32": torch.float32, "bf16": torch.bfloat16}


def measure(rows: int, n: int, key: str) -> float:
    keys = torch.randn(rows, n, device="cuda").to(TYPES[key])
    values, indices = torch.sort(keys)
    if not (keys.gather(1, indices).equal(values) and (values.diff() >= 0).all()):
        raise SystemExit(f"torch.sort is wrong for rows of {n}")
    return microseconds(lambda: torch.sort(keys))


def main() -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    print_head("Row length", "`torch.sort`")
    for n in ROW_LENGTHS:
        print_row(n, f"{measure(2**24 // n, n, 'f32'):.0f}")
    print_head("Rows", "n", *LONG_ROW_TYPES)
    for rows, n in LONG_ROWS:
        print_row(rows, n, *(f"{measure(rows, n, key):.0f}" for key in LONG_ROW_TYPES))


if __name__ == "__main__":
    main()
