#!/usr/bin/env python3
"""Times nvcc on a file with one call of each of the kernels' headers, and of CUB's like it."""

import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import print_head, print_row

ROOT = Path(__file__).resolve().parents[2]
PAIRS = "SortPairs(s, bytes, keys, out, ints, more, n"
SEGMENTS = f"{PAIRS}, n, ints, ints + 1)"
CALLS = {
    "cuda_runtime.h": "cudaSuccess",
    "kernels/device_topk.cuh": "cubscope::DeviceTopK::largest(s, bytes, keys, out, more, {})",
    "kernels/device_sort.cuh": f"cubscope::DeviceSort::{PAIRS})",
    "cub/device/device_radix_sort.cuh": f"cub::DeviceRadixSort::{PAIRS})",
    "kernels/device_segmented_sort.cuh": f"cubscope::DeviceSegmentedSort::{SEGMENTS}",
    "cub/device/device_segmented_sort.cuh": f"cub::DeviceSegmentedSort::{SEGMENTS}",
}
SIGNATURE = (
    "void* s, size_t bytes, const float* keys, float* out, const int* ints, int* more, int n"
)


def seconds(header: str, call: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "call.cu"
        source.write_text(f"#include <{header}>\nint call({SIGNATURE}) {{ return {call}; }}\n")
        start = time.perf_counter()
        command = ["nvcc", "-std=c++17", "-O3", "-arch=sm_90", f"-I{ROOT}", "-c", source.name]
        subprocess.run(command, cwd=folder, check=True)
        return time.perf_counter() - start


def main() -> None:
    print_head("Header", "Included", "With one call")
    for header, call in CALLS.items():
        with ThreadPoolExecutor() as pool:
            times = pool.map(seconds, [header] * 2, ["0", call])
        print_row(f"`{header}`", *(f"{each:.1f}" for each in times))


if __name__ == "__main__":
    main()
