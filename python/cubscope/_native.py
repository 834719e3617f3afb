"""The functions of python/native/axis.h and calls.h. Arrays and streams are their addresses."""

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


_prepare = _declare("prepare", c_void_p)
launch = _declare("launch", *[c_void_p] * 6)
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


class Call(NamedTuple):
    """The arguments of a `CubscopeAxisCall`."""

    key: int
    flags: int
    rows: int
    n: int
    k: int
    row_stride: int
    step_in: int
    step_out: int


class _AxisCall(ctypes.Structure):
    _fields_ = (
        ("key", c_int),
        ("flags", c_uint),
        *((name, c_int64) for name in Call._fields[2:]),
        ("scratch_bytes", c_size_t),
        ("scratch_bytes_of_rows", c_size_t),
    )


@functools.lru_cache(maxsize=4096)
def prepare(device: int, call: Call) -> tuple[Any, int]:
    """The first argument of `launch`, and the bytes of scratch. `device` is the current one."""
    prepared = _AxisCall(*call)
    check(_prepare(ctypes.byref(prepared)))
    return ctypes.byref(prepared), prepared.scratch_bytes
