"""What the maximum poolings share. An index counts positions within one channel of one sample."""

from __future__ import annotations

import itertools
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
from aclnn_py.operators.pooling.windows import Adaptive, Sliding, Windows, pooled

NOTE = "channels-last formats"
NARROW_ON_910B = PerChip(on_910b=[dt.INT32], on_950=dt.INDEXES)


def _positions(windows: Sliding | Adaptive) -> Array:
    """Each window's positions, with those outside it or the input moved onto its last."""
    positions, inside = windows.taps()
    last = np.where(inside, positions, 0).max(axis=1, keepdims=True)
    return np.asarray(np.minimum(positions, last))


def _largest_of_few(x: Array, taps: list[Array]) -> tuple[Array, Array]:
    """Window by window, where there are fewer windows than steps through one."""
    sizes = x.shape[-len(taps) :]
    planes = widen(x).reshape(-1, math.prod(sizes))
    columns = []
    for ranges in itertools.product(*taps):
        members = np.ravel_multi_index(np.ix_(*ranges), sizes).ravel()
        values = planes.take(members, axis=1)
        best = values.argmax(axis=1)
        with_nan = np.isnan(values[np.arange(len(values)), best])
        best[with_nan] = len(members) - 1 - np.isnan(values[with_nan, ::-1]).argmax(axis=1)
        columns.append(members[best])
    indices, shape = np.stack(columns, axis=1), (*x.shape[: -len(taps)], *map(len, taps))
    return np.take_along_axis(planes, indices, 1).reshape(shape), indices.astype(np.int32).reshape(
        shape
    )


def largest(x: Array, windows: Windows) -> tuple[Array, Array]:
    """Each window's maximum and its index: the first of equals, or the last NaN."""
    sizes, taps = x.shape[-len(windows) :], [_positions(each) for each in windows]
    if math.prod(map(len, taps)) < sum(each.shape[1] for each in taps):
        return _largest_of_few(x, taps)
    # With the channels last, every step below runs over long contiguous rows.
    values = np.ascontiguousarray(np.moveaxis(widen(x).reshape(-1, *sizes), 0, -1))
    indices = np.arange(math.prod(sizes), dtype=np.int32).reshape(*sizes, 1)
    for axis in reversed(range(len(windows))):
        first, *others = taps[axis].T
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
