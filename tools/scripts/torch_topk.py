#!/usr/bin/env python3
"""Times torch.topk on the shapes of topk_figures.py: normal f32, unsorted, from a cold cache."""

import torch
from figures import print_head, print_row
from topk_figures import SHAPES
from torch_timing import microseconds


def measure(rows: int, n: int, k: int) -> float:
    keys = torch.randn(rows, n, device="cuda")
    values, indices = torch.topk(keys, k, sorted=False)
    right = keys.sort(descending=True).values[:, :k]
    taken = keys.gather(1, indices)
    if not (taken.equal(values) and taken.sort(descending=True).values.equal(right)):
        raise SystemExit(f"torch.topk is wrong for {rows} rows of {n}, k = {k}")
    return microseconds(lambda: torch.topk(keys, k, sorted=False))


def main() -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    print_head("Rows", "n", "k", "`torch.topk`")
    for shape in SHAPES:
        print_row(*shape, f"{measure(*shape):.1f}")


if __name__ == "__main__":
    main()
