"""The kernels on PyTorch's tensors, below autograd. None leaves a call to PyTorch."""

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
_TOPK_FLAGS = native.WIDE_INDICES | native.BEST_FIRST | native.AS_TORCH

# The public way takes as long as a launch.
_current_stream = torch._C._cuda_getCurrentRawStream


def _with_rows_last(output: Tensor, dim: int) -> Tensor:
    """The output itself if its rows lie end to end, or else a stand-in to copy from."""
    rows = output.movedim(dim, -1)
    return rows if rows.is_contiguous() else rows.new_empty(rows.shape)


def _copy_back(output: Tensor, rows: Tensor, dim: int) -> None:
    if rows.data_ptr() != output.data_ptr():
        output.movedim(dim, -1).copy_(rows)


def sort(keys: Tensor, dim: int, descending: bool, stable: bool | None) -> Pair | None:
    key = _SORT_KEYS.get(keys.dtype)
    shape = keys.shape
    if key is None or not -len(shape) <= dim < len(shape) or not (n := shape[dim]):
        return None
    rows = keys.numel() // n
    strided = keys.stride(dim) != 1 or not keys.is_contiguous()
    if not native.outruns_torch(key, 0, rows, n, 0, strided):
        return None
    device = keys.get_device()
    if device != torch.cuda.current_device():
        with torch.cuda.device(device):
            return sort(keys, dim, descending, stable)
    if not native.runs_on(device):
        return None

    flags = native.WITH_VALUES | (native.DESCENDING if descending else 0)
    if n <= 32 and not stable:
        # Only here PyTorch compares keys, and any NaN is then the largest.
        flags |= native.NANS_FIRST if descending else native.NANS_LAST
    values = row_values = torch.empty_like(keys)
    indices = row_indices = torch.empty_like(keys, dtype=torch.int64)
    if strided:
        keys = keys.movedim(dim, -1).contiguous()
        row_values, row_indices = _with_rows_last(values, dim), _with_rows_last(indices, dim)
    size, size_pointer = native.sort_scratch(key, flags, rows, n)
    scratch = keys.new_empty(size, dtype=torch.uint8)
    arrays = keys.data_ptr(), row_values.data_ptr(), row_indices.data_ptr()
    native.check(
        native.sort_rows(
            scratch.data_ptr(), size_pointer, key, flags, *arrays, rows, n, _current_stream(device)
        )
    )
    if strided:
        _copy_back(values, row_values, dim)
        _copy_back(indices, row_indices, dim)
    return values, indices


def topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> Pair | None:
    key = _TOPK_KEYS.get(keys.dtype)
    shape = keys.shape
    if key is None or not -len(shape) <= dim < len(shape) or not 0 < k <= (n := shape[dim]):
        return None
    rows = keys.numel() // n
    row_stride = n
    strided = keys.stride(dim) != 1
    if not strided and not keys.is_contiguous():
        # Such as the last position's logits.
        row_stride = keys.stride(0)
        strided = rows != shape[0] or row_stride < n or dim not in (-1, len(shape) - 1)
    if not native.outruns_torch(key, native.BEST_FIRST if sorted else 0, rows, n, k, strided):
        return None
    device = keys.get_device()
    if device != torch.cuda.current_device():
        with torch.cuda.device(device):
            return topk(keys, k, dim, largest, sorted)
    if not native.runs_on(device):
        return None

    flags = _TOPK_FLAGS | (native.DESCENDING if largest else 0)
    result_shape = list(shape)
    result_shape[dim] = k
    values = row_values = keys.new_empty(result_shape)
    indices = row_indices = torch.empty_like(values, dtype=torch.int64)
    if strided:
        keys, row_stride = keys.movedim(dim, -1).contiguous(), n
        row_values, row_indices = _with_rows_last(values, dim), _with_rows_last(indices, dim)
    size, size_pointer = native.topk_scratch(device, key, rows, n, k)
    scratch = keys.new_empty(size, dtype=torch.uint8)
    arrays = keys.data_ptr(), row_values.data_ptr(), row_indices.data_ptr()
    sizes = rows, n, k, row_stride
    native.check(
        native.topk(
            scratch.data_ptr(), size_pointer, key, flags, *arrays, *sizes, _current_stream(device)
        )
    )
    if strided:
        _copy_back(values, row_values, dim)
        _copy_back(indices, row_indices, dim)
    return values, indices
