"""What the maximum poolings share. An index counts positions within one channel of one sample."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.pooling.windows import (
    Adaptive,
    Sliding,
    Windows,
    pooled,
)

NOTE = "channels-last formats"
NARROW_ON_910B = PerChip(on_910b=[dt.INT32], on_950=dt.INDEXES)


def _positions(windows: Sliding | Adaptive) -> Array:
    """Each window's positions, with those outside it or the input moved onto its last."""
    positions, inside = windows.taps()
    return np.minimum(positions, np.where(inside, positions, 0).max(axis=1, keepdims=True))


def largest(x: Array, windows: Windows) -> tuple[Array, Array]:
    """Each window's maximum and its index: the first of equals, or the last NaN."""
    sizes = x.shape[-len(windows) :]
    # With the channels last, every step below runs over long contiguous rows.
    values = np.ascontiguousarray(np.moveaxis(widen(x).reshape(-1, *sizes), 0, -1))
    indices = np.arange(math.prod(sizes), dtype=np.int32).reshape(*sizes, 1)
    for axis in reversed(range(len(windows))):
        first, *others = _positions(windows[axis]).T
        best = values.take(first, axis)
        best_at = np.broadcast_to(indices.take(first, axis), best.shape).copy()
        for tap in others:
            candidate = values.take(tap, axis)
            better = (candidate > best) | np.isnan(candidate)
            np.maximum(best, candidate, out=best)
            best_at += better * (indices.take(tap, axis) - best_at)
        values, indices = best, best_at
    shape = x.shape[: -len(windows)] + values.shape[:-1]
    return np.moveaxis(values, -1, 0).reshape(shape), np.moveaxis(indices, -1, 0).reshape(shape)


def scattered(grad: Array, indices: Array, shape: Shape, axes: int) -> Array:
    planes, area = math.prod(shape[:-axes]), math.prod(shape[-axes:])
    if indices.min() < 0 or indices.max() >= area:
        raise device_fault(f"indices holds a value outside 0..{area - 1}")
    flat = indices.reshape(planes, -1) + np.arange(planes)[:, None] * area
    return np.bincount(flat.ravel(), widen(grad).ravel(), planes * area).reshape(shape)


def check_pooled(
    dtypes: Sequence[DType], self: TensorArg, windows: Windows | None, result: TensorArg
) -> None:
    checks.require_dtype(dtypes, self)
    checks.require_same_format(self, result)
    checks.require_output(pooled(self, windows) if windows else like(result, self.dtype), result)


def require_countable(chip: Chip, self: TensorArg, axes: int) -> None:
    area = math.prod(self.shape[-axes:])
    message = f"a channel of self has {area} elements; the 910B counts them in int32"
    checks.require(chip.is_950 or area < 2**31, message)


def check_like(self: TensorArg, grad_input: TensorArg) -> None:
    checks.require_same_format(self, grad_input)
    checks.require_output(like(self), grad_input)


def forward(self: TensorArg, windows: Windows, out: TensorArg, indices: TensorArg) -> Launch:
    checks.require_same_shape(out, indices)
    return (
        NOTHING if self.is_empty else Launch(lambda x: largest(x, windows), [self], [out, indices])
    )


def backward(
    grad: TensorArg, self: TensorArg, axes: int, indices: TensorArg, out: TensorArg
) -> Launch:
    check_like(self, out)
    checks.require_same_shape(grad, indices)
    kernel = partial(scattered, shape=self.shape, axes=axes)
    return NOTHING if self.is_empty else Launch(kernel, [grad, indices], [out])
