#!/usr/bin/env python3
"""Times torch.topk on the shapes of topk_figures.py: normal f32, unsorted, from a cold cache."""

import statistics

import torch  # type: ignore[import-not-found]
from topk_figures import SHAPES, print_row

SAMPLES = 15


def microseconds(rows: int, n: int, k: int) -> float:
    keys = torch.randn(rows, n, device="cuda")
    # Reading this clears L2, and keeps the GPU busy while the call is queued.
    other = torch.ones(2**28, device="cuda")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples: list[float] = []
    for _ in range(SAMPLES):
        other.sum()
        start.record()
        values, indices = torch.topk(keys, k, sorted=False)
        stop.record()
        stop.synchronize()
        samples.append(1000 * start.elapsed_time(stop))
    right = keys.sort(descending=True).values[:, :k]
    taken = keys.gather(1, indices)
    if not (taken.equal(values) and taken.sort(descending=True).values.equal(right)):
        raise SystemExit(f"torch.topk is wrong for {rows} rows of {n}, k = {k}")
    return statistics.median(samples)


def main() -> None:
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}\n")
    print_row("Rows", "n", "k", "`torch.topk`")
    print_row(*["---"] * 4)
    for shape in SHAPES:
        print_row(*shape, f"{microseconds(*shape):.1f}")


if __name__ == "__main__":
    main()
