"""Maximum pooling with sliding windows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.largest import (
    NARROW_ON_910B,
    NOTE,
    backward,
    check_like,
    check_pooled,
    forward,
    largest,
    require_countable,
    scattered,
)
from aclnn_py.operators.pooling.windows import (
    Sliding,
    checked_sliding,
    pooled,
    require_planes,
    sliding,
)

_ON_910B_ONLY = PerChip(on_910b=dt.FLOATS, on_950=())
_DEFAULTS = {"stride": (), "padding": (0,), "dilation": (1,), "ceilMode": False}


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
    require_planes(self, axes)
    windows = checked_sliding(self, axes, kernel, stride, padding, dilation, ceil_mode)
    if max(dilation) > 1:
        checks.require(chip.is_950, f"dilation is {dilation}; the 910B takes only 1")
        if not all(each.taps()[1].any(axis=1).all() for each in windows):
            raise not_emulated("a dilated window that holds nothing but padding")
    return windows


def _declare_forward(name: str, axes: int, index_dtypes: PerChip) -> None:
    def rule(chip: Chip, self: TensorArg, *options: Any) -> tuple[Output, Output]:
        out = pooled(self, sliding(self, axes, *options))
        return out, out._replace(dtype=dt.INT32)

    @operator(name, rule, out=2, dtypes=dt.FLOATS, checks="main", note=NOTE, defaults=_DEFAULTS)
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
        check_pooled(dt.FLOATS, self, windows, out)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        return forward(self, windows, out, indices)


def _declare_backward(name: str, axes: int, dtypes: PerChip) -> None:
    @operator(name, like_second, dtypes=dtypes, checks="main", note=NOTE, defaults=_DEFAULTS)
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
        check_pooled(dtypes_on(chip, dtypes), self, windows, grad)
        require_countable(chip, self, axes)
        checks.require_dtype(dtypes_on(chip, NARROW_ON_910B), indices)
        return backward(grad, self, axes, indices, out)


_declare_forward("aclnnMaxPool2dWithIndices", 2, PerChip(dt.INDEXES, dt.INDEXES))
_declare_forward("aclnnMaxPool3dWithArgmax", 3, NARROW_ON_910B)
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
    note=NOTE,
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
    check_pooled(dtypes_on(chip, _ON_910B_ONLY), self, windows, out)
    holds_indices = _mask_holds_indices(self, windows, mask)

    def pool(x: Array, result: Array, buffer: Array) -> None:
        result[...], indices = largest(x, windows)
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
    note=NOTE,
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
    check_pooled(dtypes_on(chip, _ON_910B_ONLY), self, windows, grad)
    check_like(self, out)
    holds_indices = _mask_holds_indices(self, windows, mask)

    def scatter(incoming: Array, x: Array, buffer: Array) -> Array:
        if holds_indices:
            indices = buffer.ravel()[: 4 * grad.size].view(np.int32)
        else:
            _, indices = largest(x, windows)
        return scattered(incoming, indices, self.shape, axes=2)

    return NOTHING if self.is_empty else Launch(scatter, [grad, self, mask], [out])
