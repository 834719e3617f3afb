#!/usr/bin/env python3
"""Times torch.sort on the rows of sort_figures.py: 2^24 normal f32, from a cold cache."""

import torch  # type: ignore[import-not-found]
from figures import print_head, print_row
from sort_figures import ROW_LENGTHS
from torch_timing import microseconds


def measure(n: int) -> float:
    keys = torch.randn(2**24 // n, n, device="cuda")
    values, indices = torch.sort(keys)
    if not (keys.gather(1, indices).equal(values) and (values.diff() >= 0).all()):
        raise SystemExit(f"torch.sort is wrong for rows of {n}")
    return microseconds(lambda: torch.sort(keys))


def main() -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    print_head("Row length", "`torch.sort`")
    for n in ROW_LENGTHS:
        print_row(n, f"{measure(n):.0f}")


if __name__ == "__main__":
    main()
