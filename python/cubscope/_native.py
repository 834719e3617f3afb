"""The functions of python/native/calls.h. Arrays and streams are their addresses."""

import ctypes
import functools
import warnings
from collections.abc import Callable
from ctypes import c_int, c_int64, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

DESCENDING = 1
WITH_VALUES = 2
NANS_FIRST = 4
NANS_LAST = 8
BEST_FIRST = 16
WIDE_INDICES = 32
RADIX_ORDER = 64

# By the names that PyTorch and NumPy share, in the order of `KeyType`.
KEY_TYPES = {
    name: number
    for number, name in enumerate(
        [f"{sign}int{bits}" for sign in ("u", "") for bits in (8, 16, 32, 64)]
        + ["float16", "bfloat16", "float32", "float64"]
    )
} | {"bool": 0}

_library = ctypes.CDLL(str(Path(__file__).with_name("libcubscope_calls.so")))


def _declare(name: str, *parameters: Any, result: Any = c_int) -> Callable[..., Any]:
    function = _library[f"cubscope_{name}"]
    function.argtypes = parameters
    function.restype = result
    return function


_ARRAYS = (c_void_p, c_void_p, c_int, c_uint, c_void_p, c_void_p, c_void_p)
sort_rows = _declare("sort_rows", *_ARRAYS, c_int64, c_int64, c_void_p)
topk = _declare("topk", *_ARRAYS, c_int64, c_int64, c_int64, c_int64, c_void_p)
outruns_torch = _declare("outruns_torch", c_int, c_uint, c_int64, c_int64, c_int64, c_int)
_probe_device = _declare("probe_device")
_error_text = _declare("error_text", c_int, result=ctypes.c_char_p)


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"CUDA error in cubscope: {_error_text(status).decode()}")


@functools.cache
def runs_on(device: int) -> bool:
    """`device` is the current one."""
    status = _probe_device()
    if status != 0:
        warnings.warn(
            f"cubscope leaves all calls on GPU {device} to the framework: "
            f"{_error_text(status).decode()}. Build it for this GPU and its driver.",
            RuntimeWarning,
            stacklevel=2,
        )
    return bool(status == 0)


class Scratch(NamedTuple):
    size: int
    pointer: Any
    """To the size, for the second phase."""


def _ask(function: Callable[..., int], key: int, flags: int, *shape: int) -> Scratch:
    size = c_size_t()
    check(function(None, ctypes.byref(size), key, flags, None, None, None, *shape, None))
    return Scratch(size.value, ctypes.byref(size))


@functools.lru_cache(maxsize=1024)
def sort_scratch(key: int, flags: int, rows: int, n: int) -> Scratch:
    return _ask(sort_rows, key, flags, rows, n)


@functools.lru_cache(maxsize=1024)
def topk_scratch(device: int, key: int, rows: int, n: int, k: int) -> Scratch:
    """`device` is the current one."""
    return _ask(topk, key, WIDE_INDICES, rows, n, k, n)
