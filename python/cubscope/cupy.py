"""`sort` and `argsort` with CuPy's signatures and results, and a `topk`, which CuPy lacks."""

import operator
from collections.abc import Callable
from typing import Any

import cupy
from cupy import ndarray

from . import _native as native

__all__ = ["argsort", "sort", "topk"]

_KEYS = {cupy.dtype(name): key for name, key in native.KEY_TYPES.items() if name != "bfloat16"}
_MOST = 2**31 - 1


def _key_of(a: object, axis: object) -> int | None:
    """None for what the kernels do not take, every mistake included."""
    if not isinstance(a, ndarray) or type(a) is not ndarray or a.size == 0:
        return None
    device = cupy.cuda.runtime.getDevice()
    has_axis = type(axis) is int and -a.ndim <= axis < a.ndim
    fits = has_axis and max(a.shape[axis], a.size // a.shape[axis]) <= _MOST
    return (
        _KEYS.get(a.dtype)
        if fits and a.data.device_id == device and native.runs_on(device)
        else None
    )


def _rows_of(a: ndarray, axis: int) -> ndarray:
    return cupy.ascontiguousarray(a if axis == -1 else cupy.moveaxis(a, axis, -1))


def _along(rows: ndarray, axis: int) -> ndarray:
    return rows if axis == -1 else cupy.ascontiguousarray(cupy.moveaxis(rows, -1, axis))


def _launch(call: Callable[..., int], scratch: native.Scratch, *arguments: int | None) -> None:
    # The pool hands it out again only in this stream's order.
    memory = cupy.cuda.alloc(scratch.size)
    native.check(call(memory.ptr, scratch.pointer, *arguments, cupy.cuda.get_current_stream().ptr))


def _sort_rows(keys: ndarray, key: int, flags: int) -> tuple[ndarray, ndarray | None]:
    n = keys.shape[-1]
    rows = keys.size // n
    values = cupy.empty(keys.shape, keys.dtype)
    indices = cupy.empty(keys.shape, cupy.int64) if flags & native.WITH_VALUES else None
    arrays = keys.data.ptr, values.data.ptr, None if indices is None else indices.data.ptr
    _launch(
        native.sort_rows, native.sort_scratch(key, flags, rows, n), key, flags, *arrays, rows, n
    )
    return values, indices


def _sorted(name: str, a: ndarray, axis: int | None, kind: str | None, descending: bool) -> ndarray:
    if axis is None and type(a) is ndarray and a.ndim != 0:
        a, axis = a.ravel(), -1
    key = _key_of(a, axis)
    if key is None or axis is None or kind not in (None, "stable") or type(descending) is not bool:
        # CuPy has `descending` from 14.3 on.
        more: dict[str, Any] = {} if descending is False else {"descending": descending}
        return getattr(cupy, name)(a, axis, kind, **more)
    flags = (native.DESCENDING if descending else 0) | (native.WITH_VALUES if name != "sort" else 0)
    # Otherwise CuPy makes a radix sort, which parts the NaNs by their signs.
    if a.ndim > 1 or descending or a.itemsize == 2:
        flags |= native.NANS_LAST
    values, indices = _sort_rows(_rows_of(a, axis), key, flags)
    return _along(values if indices is None else indices, axis)


def sort(
    a: ndarray, axis: int | None = -1, kind: str | None = None, *, descending: bool = False
) -> ndarray:
    """`cupy.sort`."""
    return _sorted("sort", a, axis, kind, descending)


def argsort(
    a: ndarray, axis: int | None = -1, kind: str | None = None, *, descending: bool = False
) -> ndarray:
    """`cupy.argsort`."""
    return _sorted("argsort", a, axis, kind, descending)


def topk(
    a: ndarray, k: int, axis: int = -1, largest: bool = True, sorted: bool = True
) -> tuple[ndarray, ndarray]:
    """The k largest or smallest along an axis, and their int64 indices.

    Ties go to the lowest index, and any NaN is the largest. With `sorted`, the best comes first.
    """
    if not isinstance(a, ndarray) or a.dtype not in _KEYS:
        what = getattr(a, "dtype", "") if isinstance(a, ndarray) else type(a).__name__
        raise TypeError(f"topk takes a CuPy array of integers or floats, and not {what}")
    k, axis = operator.index(k), operator.index(axis)
    if not -a.ndim <= axis < a.ndim:
        raise cupy.exceptions.AxisError(axis, a.ndim)
    n = a.shape[axis]
    if not 0 <= k <= n:
        raise ValueError(f"k is {k}, and the axis has {n} items")
    if a.data.device_id != cupy.cuda.runtime.getDevice():
        raise ValueError(f"the array is on GPU {a.data.device_id}, which is not the current one")
    # The kernels take no keys of one byte.
    keys = _rows_of(a.astype(cupy.int16) if a.itemsize == 1 else a, axis)
    values = cupy.empty((*keys.shape[:-1], k), keys.dtype)
    indices = cupy.empty(values.shape, cupy.int64)
    if values.size != 0:
        key, rows = _KEYS[keys.dtype], keys.size // n
        flags = native.WIDE_INDICES | (native.DESCENDING if largest else 0)
        flags |= native.BEST_FIRST if sorted else 0
        scratch = native.topk_scratch(a.data.device_id, key, rows, n, k)
        arrays = keys.data.ptr, values.data.ptr, indices.data.ptr
        _launch(native.topk, scratch, key, flags, *arrays, rows, n, k, n)
    return _along(values.astype(a.dtype, copy=False), axis), _along(indices, axis)
