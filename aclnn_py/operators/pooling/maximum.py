"""Maximum pooling. An index counts positions within one channel of one sample."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.windows import (
    Adaptive,
    Sliding,
    Windows,
    adaptive,
    checked_sliding,
    pooled,
    require_planes,
    sliding,
)

_NOTE = "channels-last formats"
_ON_910B_ONLY = PerChip(on_910b=dt.FLOATS, on_950=())
_NARROW_ON_910B = PerChip(on_910b=[dt.INT32], on_950=dt.INDEXES)
_DEFAULTS = {"stride": (), "padding": (0,), "dilation": (1,), "ceilMode": False}


def _positions(windows: Sliding | Adaptive) -> Array:
    """Each window's positions, with those outside the input moved onto the nearest one inside."""
    positions, inside = windows.taps()
    first = np.where(inside, positions, windows.size - 1).min(axis=1, keepdims=True)
    last = np.where(inside, positions, 0).max(axis=1, keepdims=True)
    return np.clip(positions, first, last)


def _largest(x: Array, windows: Windows) -> tuple[Array, Array]:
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


def _scattered(grad: Array, indices: Array, shape: Shape, axes: int) -> Array:
    planes, area = math.prod(shape[:-axes]), math.prod(shape[-axes:])
    if indices.min() < 0 or indices.max() >= area:
        raise device_fault(f"indices holds a value outside 0..{area - 1}")
    flat = indices.reshape(planes, -1) + np.arange(planes)[:, None] * area
    return np.bincount(flat.ravel(), widen(grad).ravel(), planes * area).reshape(shape)


def _windows(
    chip: Chip,
    self: TensorArg,
    axes: int,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
) -> list[Sliding]:
    windows = checked_sliding(self, axes, kernel, stride, padding, dilation, ceil_mode)
    if max(dilation) > 1:
        checks.require(chip.is_950, f"dilation is {dilation}; the 910B takes only 1")
        if not all(each.taps()[1].any(axis=1).all() for each in windows):
            raise not_emulated("a dilated window that holds nothing but padding")
    return windows


def _check_pooled(
    dtypes: Sequence[DType], self: TensorArg, windows: Windows, result: TensorArg
) -> None:
    checks.require_dtype(dtypes, self)
    checks.require_same_format(self, result)
    checks.require_output(pooled(self, windows), result)


def _check_like(self: TensorArg, grad_input: TensorArg) -> None:
    checks.require_same_format(self, grad_input)
    checks.require_output(like(self), grad_input)


def _forward(self: TensorArg, windows: Windows, out: TensorArg, indices: TensorArg) -> Launch:
    checks.require_same_shape(out, indices)
    return (
        NOTHING if self.is_empty else Launch(lambda x: _largest(x, windows), [self], [out, indices])
    )


def _backward(
    grad: TensorArg, self: TensorArg, axes: int, indices: TensorArg, out: TensorArg
) -> Launch:
    _check_like(self, out)
    checks.require_same_shape(grad, indices)
    kernel = partial(_scattered, shape=self.shape, axes=axes)
    return NOTHING if self.is_empty else Launch(kernel, [grad, indices], [out])


def _declare_forward(name: str, axes: int, index_dtypes: PerChip) -> None:
    def rule(chip: Chip, self: TensorArg, *options: Any) -> tuple[Output, Output]:
        out = pooled(self, sliding(self, axes, *options))
        return out, out._replace(dtype=dt.INT32)

    @operator(name, rule, out=2, dtypes=dt.FLOATS, checks="main", note=_NOTE, defaults=_DEFAULTS)
    def plan(
        chip: Chip,
        self: TensorArg,
        kernel: Shape,
        stride: Shape,
        padding: Shape,
        dilation: Shape,
        ceil_mode: bool,
        out: TensorArg,
        indices: TensorArg,
    ) -> Launch:
        windows = _windows(chip, self, axes, kernel, stride, padding, dilation, ceil_mode)
        _check_pooled(dt.FLOATS, self, windows, out)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        return _forward(self, windows, out, indices)


def _declare_backward(name: str, axes: int, dtypes: PerChip) -> None:
    @operator(name, like_second, dtypes=dtypes, checks="main", note=_NOTE, defaults=_DEFAULTS)
    def plan(
        chip: Chip,
        grad: TensorArg,
        self: TensorArg,
        indices: TensorArg,
        kernel: Shape,
        stride: Shape,
        padding: Shape,
        dilation: Shape,
        ceil_mode: bool,
        out: TensorArg,
    ) -> Launch:
        windows = _windows(chip, self, axes, kernel, stride, padding, dilation, ceil_mode)
        _check_pooled(dtypes_on(chip, dtypes), self, windows, grad)
        checks.require_dtype(dtypes_on(chip, _NARROW_ON_910B), indices)
        return _backward(grad, self, axes, indices, out)


_declare_forward("aclnnMaxPool2dWithIndices", 2, PerChip(dt.INDEXES, dt.INDEXES))
_declare_forward("aclnnMaxPool3dWithArgmax", 3, _NARROW_ON_910B)
_declare_backward("aclnnMaxPool2dWithIndicesBackward", 2, PerChip([dt.FLOAT32], dt.FLOATS))
_declare_backward("aclnnMaxPool3dWithArgmaxBackward", 3, PerChip(dt.FLOATS, dt.FLOATS))


def _mask_of(self: TensorArg, windows: Sequence[Sliding]) -> Output:
    taps = math.prod(each.kernel for each in windows)
    blocks = math.ceil(math.prod(each.number for each in windows) / 16) + 1
    return Output((*self.shape[:-2], taps, 32 * blocks), dt.INT8)


def _mask_rule(chip: Chip, self: TensorArg, *options: Any) -> tuple[Output, Output]:
    windows = sliding(self, 2, *options)
    return pooled(self, windows), _mask_of(self, windows)


def _mask_holds_indices(self: TensorArg, windows: Sequence[Sliding], mask: TensorArg) -> bool:
    """Check the mask. It starts with int32 indices, unless each window is a single element."""
    checks.require_output(_mask_of(self, windows), mask)
    return mask.shape[-2] > 1


@operator(
    "aclnnMaxPool2dWithMask",
    _mask_rule,
    out=2,
    dtypes=_ON_910B_ONLY,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
def max_pool_with_mask(
    chip: Chip,
    self: TensorArg,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
    out: TensorArg,
    mask: TensorArg,
) -> Launch:
    windows = _windows(chip, self, 2, kernel, stride, padding, dilation, ceil_mode)
    _check_pooled(dtypes_on(chip, _ON_910B_ONLY), self, windows, out)
    holds_indices = _mask_holds_indices(self, windows, mask)

    def pool(x: Array, result: Array, buffer: Array) -> None:
        result[...], indices = _largest(x, windows)
        if holds_indices:
            raw = indices.ravel().view(np.int8)
            if buffer.flags.c_contiguous:
                buffer.reshape(-1)[: raw.size] = raw
            else:
                buffer.flat[: raw.size] = raw

    return NOTHING if self.is_empty else Launch(pool, [self], [out, mask], fills_outputs=True)


@operator(
    "aclnnMaxPool2dWithMaskBackward",
    like_second,
    dtypes=_ON_910B_ONLY,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
def max_pool_with_mask_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    mask: TensorArg,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
    out: TensorArg,
) -> Launch:
    windows = _windows(chip, self, 2, kernel, stride, padding, dilation, ceil_mode)
    _check_pooled(dtypes_on(chip, _ON_910B_ONLY), self, windows, grad)
    _check_like(self, out)
    holds_indices = _mask_holds_indices(self, windows, mask)

    def scatter(incoming: Array, x: Array, buffer: Array) -> Array:
        if holds_indices:
            indices = buffer.ravel()[: 4 * grad.size].view(np.int32)
        else:
            _, indices = _largest(x, windows)
        return _scattered(incoming, indices, self.shape, axes=2)

    return NOTHING if self.is_empty else Launch(scatter, [grad, self, mask], [out])


def _declare_adaptive(name: str, axes: int, dtypes: Sequence[DType], index_dtypes: PerChip) -> None:
    def windows_of(chip: Chip, self: TensorArg, output_size: Shape) -> Windows:
        if chip.is_950 and axes == 3 and len(output_size) < 2:
            output_size = output_size * axes or self.shape[-axes:]
        return adaptive(self, axes, output_size)

    def rule(chip: Chip, self: TensorArg, output_size: Shape) -> tuple[Output, Output]:
        out = pooled(self, windows_of(chip, self, output_size))
        return out, out._replace(dtype=dtypes_on(chip, index_dtypes)[-1])

    @operator(name, rule, out=2, dtypes=dtypes, checks="main", note=_NOTE)
    def plan(
        chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg, indices: TensorArg
    ) -> Launch:
        require_planes(self, axes)
        windows = windows_of(chip, self, output_size)
        _check_pooled(dtypes, self, windows, out)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        return _forward(self, windows, out, indices)


def _declare_adaptive_backward(name: str, axes: int, index_dtypes: PerChip) -> None:
    @operator(name, like_second, dtypes=dt.FLOATS, checks="main", note=_NOTE)
    def plan(
        chip: Chip, grad: TensorArg, self: TensorArg, indices: TensorArg, out: TensorArg
    ) -> Launch:
        require_planes(self, axes)
        _check_pooled(dt.FLOATS, self, adaptive(self, axes, grad.shape[-axes:]), grad)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        checks.require_same_format(self, indices)
        return _backward(grad, self, axes, indices, out)


_declare_adaptive("aclnnAdaptiveMaxPool2d", 2, dt.ALL_FLOATS, PerChip([dt.INT64], [dt.INT64]))
_declare_adaptive("aclnnAdaptiveMaxPool3d", 3, dt.FLOATS, _NARROW_ON_910B)
_declare_adaptive_backward("aclnnAdaptiveMaxPool2dBackward", 2, PerChip(dt.INDEXES, dt.INDEXES))
_declare_adaptive_backward("aclnnAdaptiveMaxPool3dBackward", 3, _NARROW_ON_910B)
