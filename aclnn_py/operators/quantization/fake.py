"""Rounding to the levels of a quantisation, in floats, as training for it does."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.quantization.static import along


def _rule(chip: Chip, self: TensorArg, *others: Any) -> tuple[Output, Output]:
    return like(self), like(self, dt.BOOL)


@operator(
    "aclnnFakeQuantPerTensorAffineCachemask",
    _rule,
    out=2,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    defaults={"fakeQuantEnabled": 1.0},
    unlisted_on="950",
)
def fake_quant_per_tensor(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg,
    zero: TensorArg,
    enabled: float,
    low: int,
    high: int,
    out: TensorArg,
    mask: TensorArg,
) -> Launch:
    checks.require_dtype([dt.INT32], zero)
    message = f"scale is {scale.shape} and zeroPoint {zero.shape}; each must hold one value"
    checks.require(scale.size == zero.size == 1, message)
    launch = _plan(self, scale, zero, 0, low, high, out, mask)
    return launch if enabled >= 1 else Launch(lambda values: (values, True), [self], [out, mask])


@operator(
    "aclnnFakeQuantPerChannelAffineCachemask",
    _rule,
    out=2,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    unlisted_on="950",
)
def fake_quant_per_channel(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg,
    zero: TensorArg,
    axis: int,
    low: int,
    high: int,
    out: TensorArg,
    mask: TensorArg,
) -> Launch:
    checks.require_dtype((dt.INT32, *dt.FLOATS_BUT_BF16), zero)
    axis = checks.axis_of(self, axis, "axis")
    checks.require_shape((length_along(self, axis),), scale, zero)
    return _plan(self, scale, zero, axis, low, high, out, mask)


def _plan(
    self: TensorArg,
    scale: TensorArg,
    zero: TensorArg,
    axis: int,
    low: int,
    high: int,
    out: TensorArg,
    mask: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS_BUT_BF16, self, scale)
    checks.require_dtype([dt.BOOL], mask)
    checks.require_same_shape(self, out, mask)
    checks.require(
        low <= high, f"quantMin is {low} and quantMax {high}; the first cannot be larger"
    )

    def kernel(values: Array, steps: Array, origins: Array) -> tuple[Array, Array]:
        steps, origins = along(steps, axis, self.rank), along(origins, axis, self.rank)
        scaled = widen(values) / steps
        levels = np.rint(scaled) + origins if zero.dtype.is_integer else np.rint(scaled + origins)
        return (np.clip(levels, low, high) - origins) * steps, (levels >= low) & (levels <= high)

    return NOTHING if self.is_empty else Launch(kernel, [self, scale, zero], [out, mask])
