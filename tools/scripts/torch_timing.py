"""Times a call of PyTorch as the harness times a launch: by events, from a cold cache."""

import statistics
from collections.abc import Callable

import torch

SAMPLES = 15


def microseconds(call: Callable[[], object]) -> float:
    # Reading this clears L2, and keeps the GPU busy while the call is queued.
    other = torch.ones(2**28, device="cuda")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples: list[float] = []
    for _ in range(SAMPLES):
        other.sum()
        start.record()
        call()
        stop.record()
        stop.synchronize()
        samples.append(1000 * start.elapsed_time(stop))
    return statistics.median(samples)
