"""`sort`, `argsort` and `topk` with PyTorch's signatures and results, and `enable()`.

A call goes to PyTorch if the kernels do not take it, or would not be faster.
"""

import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import _torch_kernels as kernels
from ._torch_kernels import Pair

__all__ = ["argsort", "disable", "enable", "sort", "topk"]

if torch.__version__ < "2.9.0a0":
    raise ImportError(f"cubscope needs PyTorch 2.9 or later, and this is {torch.__version__}")


def _untraced(function: Callable[..., Any]) -> Callable[..., Any]:
    """Keeps `torch.compile` out of a kernel. `torch.compiler.disable` would cost every call."""
    frames = torch._C._dynamo.eval_frame
    skip = frames._FrameAction.SKIP
    frames.set_code_exec_strategy(function.__code__, frames._FrameExecStrategy(skip, skip))
    return function


@_untraced
def _sort(keys: Tensor, dim: int, descending: bool, stable: bool) -> Pair:
    return kernels.sort(keys, dim, descending, stable) or _torch_sort(keys, dim, descending, stable)


@_untraced
def _topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> Pair:
    return kernels.topk(keys, k, dim, largest, sorted) or _torch_topk(keys, k, dim, largest, sorted)


_takes_topk = _untraced(kernels.takes_topk)


def _torch_sort(keys: Tensor, dim: int, descending: bool, stable: bool) -> Pair:
    values, indices = torch.sort(keys, stable=stable, dim=dim, descending=descending)
    return values, indices


def _torch_topk(keys: Tensor, k: int, dim: int, largest: bool, sorted: bool) -> Pair:
    values, indices = torch.topk(keys, k, dim, largest, sorted)
    return values, indices


# As operators they are seen by torch.compile, and by all else that watches the dispatcher.
_operators = torch.library.Library("cubscope", "DEF")
_operators.define("sort(Tensor keys, int dim, bool descending, bool stable) -> (Tensor, Tensor)")
_operators.define(
    "topk(Tensor keys, SymInt k, int dim, bool largest, bool sorted) -> (Tensor, Tensor)"
)
_operators.impl("sort", _sort, "CUDA")
_operators.impl("topk", _topk, "CUDA")
torch.library.register_fake("cubscope::sort", _torch_sort, lib=_operators)
torch.library.register_fake("cubscope::topk", _torch_topk, lib=_operators)
_SORT = torch.ops.cubscope.sort.default
_TOPK = torch.ops.cubscope.topk.default


class _Selected(torch.autograd.Function):
    """Ties `values` to the keys that `indices` took them from. `gather` would save the keys."""

    @staticmethod
    def forward(context: Any, keys: Tensor, dim: int, k: int | None, *options: bool) -> Pair:
        values, indices = _SORT(keys, dim, *options) if k is None else _TOPK(keys, k, dim, *options)
        context.save_for_backward(indices)
        context.mark_non_differentiable(indices)
        context.set_materialize_grads(False)
        context.shape, context.dim = keys.shape, dim
        return values, indices

    @staticmethod
    def backward(context: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        gradient = gradients[0]
        if gradient is not None:
            (indices,) = context.saved_tensors
            gradient = gradient.new_zeros(context.shape).scatter(context.dim, indices, gradient)
        return gradient, None, None, None, None


def _is_plain(keys: object, dim: object, first: object, second: object) -> bool:
    """All else, every mistake included, gets what PyTorch makes of it."""
    return (
        not torch._C._are_functorch_transforms_active()
        and torch.autograd.forward_ad._current_level < 0
        and not _is_being_saved()
        and (type(keys) is Tensor or type(keys) is torch.nn.Parameter)
        and keys.is_cuda
        and keys.layout is torch.strided
        and not keys.is_nested
        and type(dim) is int
        and type(first) is bool
        and type(second) is bool
    )


def _is_being_saved() -> bool:
    """Such a model must load and train without this package."""
    # In the versions that have this flag, torch.compile takes `is_exporting()` for true.
    may_export = getattr(torch.compiler, "_is_exporting_flag", True)
    return bool((may_export and torch.compiler.is_exporting()) or torch.jit.is_tracing())


def _needs_gradient(keys: Tensor) -> bool:
    if not keys.requires_grad or not torch.is_grad_enabled():
        return False
    return bool(torch.compiler.is_compiling() or not torch.is_inference_mode_enabled())


def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool = False,
    out: Pair | None = None,
    axis: int | None = None,
) -> torch.return_types.sort:
    """`torch.sort`."""
    dim = dim if axis is None else axis
    if out is not None or not _is_plain(input, dim, descending, stable):
        return torch.sort(input, stable=stable, dim=dim, descending=descending, out=out)
    if _needs_gradient(input):
        return torch.return_types.sort(_Selected.apply(input, dim, None, descending, stable))
    return torch.return_types.sort(_SORT(input, dim, descending, stable))


def argsort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool = False,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """`torch.argsort`."""
    dim = dim if axis is None else axis
    if out is not None or not _is_plain(input, dim, descending, stable):
        return torch.argsort(input, stable=stable, dim=dim, descending=descending, out=out)
    keys = input.detach() if input.requires_grad else input
    indices: Tensor = _SORT(keys, dim, descending, stable)[1]
    return indices


def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: Pair | None = None,
    axis: int | None = None,
) -> torch.return_types.topk:
    """`torch.topk`."""
    dim = dim if axis is None else axis
    is_ours = out is None and type(k) is int and _is_plain(input, dim, largest, sorted)
    # Our operator would pass it on too, but that would double the time of a small call.
    if is_ours and not torch.compiler.is_compiling():
        is_ours = _takes_topk(input, k, dim, largest, sorted)
    if not is_ours:
        return torch.topk(input, k, dim, largest, sorted, out=out)
    if _needs_gradient(input):
        return torch.return_types.topk(_Selected.apply(input, dim, k, largest, sorted))
    return torch.return_types.topk(_TOPK(input, k, dim, largest, sorted))


class _Rerouting:
    """Takes the place of PyTorch's two kernels, which it keeps for the calls that it leaves."""

    def __init__(self) -> None:
        self.is_on = True
        own_sort = torch.library.get_kernel("aten::sort.stable", "CUDA").call_boxed
        own_topk = torch.library.get_kernel("aten::topk", "CUDA").call_boxed
        # No key comes after the device's, and to be handed the set would cost every call.
        keyset = torch.DispatchKeySet(torch.DispatchKey.CUDA)

        @_untraced
        def sort(
            keys: Tensor, *, stable: bool | None, dim: int = -1, descending: bool = False
        ) -> object:
            ours = self.is_on and kernels.sort(keys, dim, descending, stable)
            return ours or own_sort(keyset, keys, stable=stable, dim=dim, descending=descending)

        @_untraced
        def topk(
            keys: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
        ) -> object:
            ours = self.is_on and kernels.topk(keys, k, dim, largest, sorted)
            return ours or own_topk(keyset, keys, k, dim, largest, sorted)

        self.library = torch.library.Library("aten", "IMPL")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
            self.library.impl("sort.stable", sort, "CUDA")
            self.library.impl("topk", topk, "CUDA")


_rerouting: _Rerouting | None = None
_switching = threading.Lock()


def enable() -> None:
    """Reroutes PyTorch's own `sort`, `argsort` and `topk` in this process, in libraries too."""
    global _rerouting
    with _switching:
        _rerouting = _rerouting or _Rerouting()
        _rerouting.is_on = True


def disable() -> None:
    """Undoes `enable()`. Graphs that were captured meanwhile keep their kernels."""
    global _rerouting
    with _switching:
        if _rerouting is not None:
            _rerouting.is_on = False
            # PyTorch would free a kernel under another thread's call.
            if len(sys._current_frames()) == 1:
                _rerouting.library._destroy()
                _rerouting = None
