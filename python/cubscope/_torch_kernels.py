"""The kernels on PyTorch's tensors, below autograd. None leaves a call to PyTorch."""

import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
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
# Inductor's way to the allocator, which takes a third of the time of `torch.empty`.
_allocate = torch._C._dynamo.guards._empty_strided_cuda


class _Plan(NamedTuple):
    call: native.Call
    needs_copy: bool
    shape: tuple[int, ...]
    """With `strides`, of the results."""
    strides: tuple[int, ...]


def _contiguous_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return (*itertools.accumulate(shape[:0:-1], operator.mul, initial=1),)[::-1]


def _is_packed(dimensions: Iterable[tuple[int, int]]) -> bool:
    """Of the stride and size of each, the innermost first."""
    span = 1
    for stride, size in dimensions:
        if size > 1 and stride != span:
            return False
        span *= size
    return True


# Cached, since the host's time is most of a small call's.
@functools.lru_cache(maxsize=4096)
def _plan_sort(
    dtype: torch.dtype,
    shape: torch.Size,
    strides: tuple[int, ...],
    dim: int,
    descending: bool,
    stable: bool | None,
) -> _Plan | None:
    key = _SORT_KEYS.get(dtype)
    if key is None or not -len(shape) <= dim < len(shape) or not (n := shape[dim]):
        return None
    rows, step = shape.numel() // n, strides[dim] if n > 1 else 1
    if not native.outruns_torch(key, 0, rows, n, 0, step != 1):
        return None
    flags = native.WITH_VALUES | (native.DESCENDING if descending else 0)
    if n <= _MERGED or (n <= _COMPARED and not stable):
        flags |= native.NANS_FIRST if descending else native.NANS_LAST
    # The results lie as the keys do, in whichever order their dimensions are.
    is_dense = _is_packed(sorted(zip(strides, shape, strict=True)))
    return _Plan(
        native.Call(key, flags, rows, n, 0, n, step, step), not is_dense, (*shape,), strides
    )


@functools.lru_cache(maxsize=4096)
def _plan_topk(
    dtype: torch.dtype,
    shape: torch.Size,
    strides: tuple[int, ...],
    dim: int,
    k: int,
    largest: bool,
    sorted: bool,
) -> _Plan | None:
    key = _TOPK_KEYS.get(dtype)
    if key is None or not -len(shape) <= dim < len(shape) or not 0 < k <= (n := shape[dim]):
        return None
    rows, dim = shape.numel() // n, dim % len(shape)
    top_shape = (*shape[:dim], k, *shape[dim + 1 :])
    top_strides = _contiguous_strides(top_shape)
    is_contiguous = _is_packed(zip(strides[::-1], shape[::-1], strict=True))
    # Such as the last position's logits.
    has_gaps = rows == shape[0] and strides[0] >= n and dim == len(shape) - 1 and strides[dim] == 1
    is_strided = top_strides[dim] != 1 or not (is_contiguous or has_gaps)
    if not native.outruns_torch(key, native.BEST_FIRST if sorted else 0, rows, n, k, is_strided):
        return None
    flags = _TOPK_FLAGS | (native.DESCENDING if largest else 0)
    flags |= native.RADIX_ORDER if k > max(_COMPARED, _MERGED) else 0
    steps = top_strides[dim] if is_contiguous else 1, top_strides[dim]
    call = native.Call(key, flags, rows, n, k, strides[0] if has_gaps else n, *steps)
    return _Plan(call, not (is_contiguous or has_gaps), top_shape, top_strides)


def _run(plan: _Plan, keys: Tensor) -> Pair | None:
    device = keys.get_device()
    # The public ways to the current device and stream take as long as a launch.
    if device != torch._C._cuda_getDevice():
        with torch.cuda.device(device):
            return _run(plan, keys)
    if not native.runs_on(device):
        return None
    call, _, shape, strides = plan
    prepared, size = native.prepare(device, call)
    values, indices = _allocate(shape, strides, keys.dtype), _allocate(shape, strides, torch.int64)
    scratch = _allocate((size,), (1,), torch.uint8) if size else None
    status = native.launch(
        prepared,
        None if scratch is None else scratch.data_ptr(),
        keys.data_ptr(),
        values.data_ptr(),
        indices.data_ptr(),
        torch._C._cuda_getCurrentRawStream(device),
    )
    native.check(status)
    return values, indices


def sort(keys: Tensor, dim: int, descending: bool, stable: bool | None) -> Pair | None:
    plan = _plan_sort(keys.dtype, keys.shape, keys.stride(), dim, descending, stable)
    if plan and plan.needs_copy:
        return sort(keys.clone(), dim, descending, stable)
    return plan and _run(plan, keys)


def topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> Pair | None:
    plan = _plan_topk(keys.dtype, keys.shape, keys.stride(), dim, k, largest, sorted)
    if plan and plan.needs_copy:
        keys = keys.movedim(dim, -1).contiguous()
    return plan and _run(plan, keys)


def takes_topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> bool:
    return _plan_topk(keys.dtype, keys.shape, keys.stride(), dim, k, largest, sorted) is not None
