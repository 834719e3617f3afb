"""`sort` and `argsort` with CuPy's signatures and results, and a `topk`, which CuPy lacks."""

import math
import operator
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


def _run(a: ndarray, key: int, flags: int, axis: int, k: int = 0) -> tuple[ndarray, ndarray | None]:
    """A sort, or else a top-k."""
    axis %= a.ndim
    n, step = a.shape[axis], math.prod(a.shape[axis + 1 :])
    keys = a if a.flags.c_contiguous else cupy.ascontiguousarray(cupy.moveaxis(a, axis, -1))
    call = native.Call(key, flags, a.size // n, n, k, n, step if keys is a else 1, step)
    prepared, size = native.prepare(a.data.device_id, call)
    values = cupy.empty(_shape_along(a, axis, k or n), a.dtype)
    indices = cupy.empty(values.shape, cupy.int64) if k or flags & native.WITH_VALUES else None
    # The pool hands it out again only in this stream's order.
    scratch = cupy.cuda.alloc(size)
    arrays = keys.data.ptr, values.data.ptr, None if indices is None else indices.data.ptr
    native.check(native.launch(prepared, scratch.ptr, *arrays, cupy.cuda.get_current_stream().ptr))
    return values, indices


def _shape_along(a: ndarray, axis: int, size: int) -> tuple[int, ...]:
    return (*a.shape[:axis], size, *a.shape[axis:][1:])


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
    values, indices = _run(a, key, flags, axis)
    return values if indices is None else indices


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
    if k == 0 or a.size == 0:
        shape = _shape_along(a, axis, k)
        return cupy.empty(shape, a.dtype), cupy.empty(shape, cupy.int64)
    # The kernels take no keys of one byte.
    keys = a.astype(cupy.int16) if a.itemsize == 1 else a
    flags = native.WIDE_INDICES | (native.DESCENDING if largest else 0)
    flags |= native.BEST_FIRST if sorted else 0
    values, indices = _run(keys, _KEYS[keys.dtype], flags, axis, k)
    return values.astype(a.dtype, copy=False), indices
