#!/usr/bin/env python3
"""Measures the figures of docs/python.md. It needs the package, PyTorch and a GPU."""

import argparse
import itertools
import math
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import cubscope.torch
import torch
from cubscope import _native
from figures import print_head, print_row

CALLS = 8


class Time(NamedTuple):
    """Of a call, in microseconds. In a loop, it takes the longer of the two."""

    host: float
    gpu: float


def time_of(call: Callable[[], object], samples: int = 5) -> Time:
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    call()
    times = []
    for _ in range(samples):
        # Holds the GPU while the calls are queued, so that it never waits for the host.
        torch.cuda._sleep(2_500_000)
        start.record()
        began = time.perf_counter()
        for _ in range(CALLS):
            call()
        host = time.perf_counter() - began
        stop.record()
        stop.synchronize()
        times.append((1e6 * host / CALLS, 1e3 * start.elapsed_time(stop) / CALLS))
    hosts, gpus = zip(*times, strict=True)
    # Other processes only ever add to the host's time.
    return Time(min(hosts), statistics.median(gpus))


@contextmanager
def rerouted() -> Iterator[None]:
    cubscope.torch.enable()
    yield
    cubscope.torch.disable()


def make(kind: str, rows: int, n: int) -> Any:
    """`f32`, `bf16`, `f16` and `f64` are normal, and `i64:1000` is uniform below 1000."""
    name, _, below = kind.partition(":")
    prefix = {"f": "float", "b": "bfloat", "i": "int", "u": "uint"}[name[0]]
    dtype = getattr(torch, prefix + name.lstrip("bfiu"))
    if below:
        return torch.randint(int(below), (rows, n), device="cuda").to(dtype)
    return torch.randn(rows, n, device="cuda", dtype=dtype)


def call_on(module: Any, keys: Any, k: int, dim: int = -1, **more: bool) -> Callable[[], object]:
    return lambda: module.topk(keys, k, dim, **more) if k else module.sort(keys, dim)


def large(_: argparse.Namespace) -> None:
    rows = [("f32", 65536, 64), ("f32", 16384, 256), ("bf16", 4096, 1024), ("f32", 1024, 8192)]
    logits = [("f32", 32, 151936), ("bf16", 32, 128256), ("f32", 8, 262144), ("f32", 256, 32000)]
    integers = [("i64:64", 1, 2**20), ("i64:50000", 1, 2**24), ("i32:256", 1, 2**22)]
    shapes = [*rows, *logits, *integers, ("i64:1000", 512, 4096)]
    print_head("Keys", "Shape", "Call", "PyTorch", "`cubscope.torch`", "Under `enable()`", "Gain")
    gains: dict[str, list[float]] = {"sort": [], "topk": []}
    for name, (kind, count, n) in itertools.product(gains, shapes):
        keys, k = make(kind, count, n), 0 if name == "sort" else 50 if n > 1024 else 8
        own, direct = (max(time_of(call_on(one, keys, k), 7)) for one in (torch, cubscope.torch))
        with rerouted():
            enabled = max(time_of(call_on(torch, keys, k), 7))
        gains[name].append(own / direct)
        times = (f"{one:.0f}" for one in (own, direct, enabled))
        print_row(kind, f"{count} x {n}", f"{name} {k or ''}", *times, f"{own / direct:.1f}")
    for name, ratios in [*gains.items(), ("both", gains["sort"] + gains["topk"])]:
        print(f"{name}: {statistics.geometric_mean(ratios):.2f} by geometric mean")


def any_input(arguments: argparse.Namespace) -> None:
    """Seeded shapes of up to 2^24 keys, under `enable()`. `--force` shows what routing avoids."""
    if arguments.force:
        _native.outruns_torch = lambda *_: True
    rng = random.Random(arguments.seed)
    print("kind order rows n k sorted strided own_host own_gpu our_host our_gpu")
    deadline, misses, count = time.monotonic() + arguments.seconds, 0, 0
    while time.monotonic() < deadline:
        kind = rng.choice(["f32", "f32", "bf16", "f16", "f64", "i64:9", "i32:1000000", "u8:256"])
        items = 2 ** rng.uniform(3, 24)
        n = round(items ** rng.uniform(0.05, 1.2)) if rng.random() < 0.85 else round(items)
        n = max(2, min(n, round(items)))
        rows, is_strided = round(items / n), rng.random() < 0.25
        k = rng.choice([0, math.floor(n ** (rng.random() ** 2 * 1.01))]) * (kind != "u8:256")
        keys = make(kind, rows, n)
        order = rng.choice(["any"] * 6 + ["sorted", "outlier"])
        if order == "sorted":
            keys = keys.sort().values
        elif order == "outlier":
            keys[:, 0] = 100 if keys.itemsize < 4 else 1e9
        keys, dim = (keys.t().contiguous(), 0) if is_strided else (keys, 1)
        k, is_sorted = min(k, n), k == 0 or rng.random() < 0.75
        call = call_on(torch, keys, k, dim, sorted=is_sorted)
        own = time_of(call)
        with rerouted():
            ours = time_of(call)
        count += 1
        misses += max(ours) > max(1.1 * max(own), max(own) + 5)
        times = " ".join(f"{one:.1f}" for one in (*own, *ours))
        print(kind, order, rows, n, k, int(is_sorted), int(is_strided and rows > 1), times)
    print(f"{misses} of {count} calls were slower by over 10% and 5 us")


def sampling(_: argparse.Namespace) -> None:
    """The loop of Hugging Face's transformers, on a small Qwen2 with random weights."""
    import transformers

    torch.manual_seed(0)
    config = transformers.Qwen2Config(
        hidden_size=256,
        intermediate_size=512,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
    )
    with torch.device("cuda"):
        model = transformers.Qwen2ForCausalLM(config).eval()

    def generate(prompts: Any) -> tuple[float, Any]:
        torch.manual_seed(1)
        torch.cuda.synchronize()
        began = time.perf_counter()
        options = {"max_new_tokens": 32, "top_k": 50, "top_p": 0.9, "pad_token_id": 0}
        tokens = model.generate(prompts, do_sample=True, **options).cpu()
        return 1e3 * (time.perf_counter() - began), tokens

    for batch in (32, 256):
        prompts = torch.randint(1, config.vocab_size, (batch, 8), device="cuda")
        runs = []
        for _round in range(6):
            own = generate(prompts)
            with rerouted():
                runs.append((own, generate(prompts)))
        own_ms, our_ms = (statistics.median(run[i][0] for run in runs[1:]) for i in (0, 1))
        same = all(torch.equal(own[1], ours[1]) for own, ours in runs)
        print(f"{batch} sequences: {own_ms:.1f} ms, and {our_ms:.1f} rerouted; same tokens: {same}")


def with_cupy(_: argparse.Namespace) -> None:
    import cubscope.cupy
    import cupy

    shapes = [(1, 1000), (1, 2**20), (1, 2**24), (100, 100), (16384, 256), (32, 151936)]
    for name, kind, (rows, n) in itertools.product(("sort", "argsort"), ("f32", "f64"), shapes):
        keys = cupy.from_dlpack(make(kind, rows, n).squeeze(0))
        own, ours = (
            max(time_of(lambda: getattr(module, name)(keys)))  # noqa: B023
            for module in (cupy, cubscope.cupy)
        )
        print_row(name, kind, f"{rows} x {n}", f"{own:.0f}", f"{ours:.0f}", f"{own / ours:.1f}")


def main() -> None:
    figures = {"large": large, "any-input": any_input, "sampling": sampling, "cupy": with_cupy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="+", choices=figures)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--force", action="store_true")
    arguments = parser.parse_args()
    print(torch.cuda.get_device_name(), "PyTorch", torch.__version__)
    for name in arguments.figures:
        figures[name](arguments)


if __name__ == "__main__":
    main()
