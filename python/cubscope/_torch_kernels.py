"""The kernels on PyTorch's tensors, below autograd. None leaves a call to PyTorch."""

import functools
from typing import NamedTuple

import torch
from torch import Tensor

from . import _native as native

Pair = tuple[Tensor, Tensor]

# PyTorch refuses the wider unsigned types, and so must we.
_SORT_KEYS = {
    getattr(torch, name): key
    for name, key in native.KEY_TYPES.items()
    if name == "uint8" or not name.startswith("uint")
}
_TOPK_KEYS = {dtype: key for dtype, key in _SORT_KEYS.items() if dtype.itemsize > 1}
# In order even where none is asked for, since PyTorch's is the same in every run.
_TOPK_FLAGS = native.WIDE_INDICES | native.BEST_FIRST
# PyTorch sorts rows of up to so many keys by comparing them, and any NaN is then the largest. To
# its radix sorts, one with the sign bit is the smallest. From 2.13 it has a stable merge sort too.
_COMPARED = 32
_MERGED = 128 if torch.__version__ >= "2.13.0a0" else 0


class _Plan(NamedTuple):
    key: int
    flags: int
    sizes: tuple[int, ...]
    """As the C function takes them."""
    is_strided: bool
    top_shape: tuple[int, ...] | None = None


# Cached, since a call that is left to PyTorch should lose as little as it can.
@functools.lru_cache(maxsize=4096)
def _plan_sort(
    dtype: torch.dtype,
    shape: torch.Size,
    strides: tuple[int, ...],
    is_contiguous: bool,
    dim: int,
    descending: bool,
    stable: bool | None,
) -> _Plan | None:
    key = _SORT_KEYS.get(dtype)
    if key is None or not -len(shape) <= dim < len(shape) or not (n := shape[dim]):
        return None
    rows, is_strided = shape.numel() // n, strides[dim] != 1 or not is_contiguous
    if not native.outruns_torch(key, 0, rows, n, 0, is_strided):
        return None
    flags = native.WITH_VALUES | (native.DESCENDING if descending else 0)
    if n <= _MERGED or (n <= _COMPARED and not stable):
        flags |= native.NANS_FIRST if descending else native.NANS_LAST
    return _Plan(key, flags, (rows, n), is_strided)


@functools.lru_cache(maxsize=4096)
def _plan_topk(
    dtype: torch.dtype,
    shape: torch.Size,
    strides: tuple[int, ...],
    is_contiguous: bool,
    dim: int,
    k: int,
    largest: bool,
    sorted: bool,
) -> _Plan | None:
    key = _TOPK_KEYS.get(dtype)
    if key is None or not -len(shape) <= dim < len(shape) or not 0 < k <= (n := shape[dim]):
        return None
    rows, dim = shape.numel() // n, dim % len(shape)
    # Such as the last position's logits.
    has_gaps = not is_contiguous and rows == shape[0] and strides[0] >= n and dim == len(shape) - 1
    is_strided = strides[dim] != 1 or not (is_contiguous or has_gaps)
    if not native.outruns_torch(key, native.BEST_FIRST if sorted else 0, rows, n, k, is_strided):
        return None
    flags = _TOPK_FLAGS | (native.DESCENDING if largest else 0)
    flags |= native.RADIX_ORDER if k > max(_COMPARED, _MERGED) else 0
    sizes = rows, n, k, strides[0] if has_gaps and not is_strided else n
    return _Plan(key, flags, sizes, is_strided, (*shape[:dim], k, *shape[dim + 1 :]))


def _with_rows_last(output: Tensor, dim: int) -> Tensor:
    """The output itself if its rows lie end to end, or else a stand-in to copy from."""
    rows = output.movedim(dim, -1)
    return rows if rows.is_contiguous() else rows.new_empty(rows.shape)


def _copy_back(output: Tensor, rows: Tensor, dim: int) -> None:
    if rows.data_ptr() != output.data_ptr():
        output.movedim(dim, -1).copy_(rows)


def _run(plan: _Plan, keys: Tensor, dim: int) -> Pair | None:
    device = keys.get_device()
    # The public ways to the current device and stream take as long as a launch.
    if device != torch._C._cuda_getDevice():
        with torch.cuda.device(device):
            return _run(plan, keys, dim)
    if not native.runs_on(device):
        return None
    key, flags, sizes, is_strided, top_shape = plan
    if top_shape is None:
        call, (size, size_pointer) = native.sort_rows, native.sort_scratch(key, flags, *sizes)
        values = row_values = torch.empty_like(keys)
    else:
        call, (size, size_pointer) = native.topk, native.topk_scratch(device, key, *sizes[:3])
        values = row_values = keys.new_empty(top_shape)
    indices = row_indices = torch.empty_like(values, dtype=torch.int64)
    if is_strided:
        keys = keys.movedim(dim, -1).contiguous()
        row_values, row_indices = _with_rows_last(values, dim), _with_rows_last(indices, dim)
    scratch = keys.new_empty(size, dtype=torch.uint8)
    arrays = keys.data_ptr(), row_values.data_ptr(), row_indices.data_ptr()
    stream = torch._C._cuda_getCurrentRawStream(device)
    native.check(call(scratch.data_ptr(), size_pointer, key, flags, *arrays, *sizes, stream))
    if is_strided:
        _copy_back(values, row_values, dim)
        _copy_back(indices, row_indices, dim)
    return values, indices


def sort(keys: Tensor, dim: int, descending: bool, stable: bool | None) -> Pair | None:
    plan = _plan_sort(
        keys.dtype, keys.shape, keys.stride(), keys.is_contiguous(), dim, descending, stable
    )
    return plan and _run(plan, keys, dim)


def topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> Pair | None:
    plan = _plan_topk(
        keys.dtype, keys.shape, keys.stride(), keys.is_contiguous(), dim, k, largest, sorted
    )
    return plan and _run(plan, keys, dim)
