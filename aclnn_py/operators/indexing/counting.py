"""Histograms."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import filling, require_result, scalar_as
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import can_cast
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_HISTC_DTYPES = (dt.FLOAT32, dt.FLOAT16, *dt.INTEGERS)


def _bincount_rule(chip: Chip, self: TensorArg, weights: TensorArg | None, least: int) -> Output:
    """The caller finds the largest value, and makes room for a bin more than that."""
    dtype = dt.INT64
    if weights is not None:
        dtype = dt.FLOAT32 if weights.dtype is dt.FLOAT32 else dt.FLOAT64
    return Output((max(least, 0),), dtype, shape_from="inputs" if self.is_empty else "caller")


@operator(
    "aclnnBincount", _bincount_rule, dtypes=dt.INTEGERS, checks="main", defaults={"minlength": 0}
)
def bincount(
    chip: Chip, self: TensorArg, weights: TensorArg | None, least: int, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.INTEGERS, self)
    checks.require_dtype((dt.FLOAT32, dt.FLOAT64, *dt.INDEXES), out)
    checks.require_dtype((*_HISTC_DTYPES, dt.FLOAT64, dt.BOOL), weights)
    checks.require_plain_format(self, out)
    checks.require_rank((1,), self)
    checks.require_same_format(self, weights)
    checks.require_same_shape(self, weights)
    if self.is_empty:
        return filling(0, out) if least > 0 else NOTHING
    bins = max(out.size, least)
    checks.require(bins < 2**31, f"there would be {bins} bins; the limit is {2**31 - 1}")
    require_result((bins,), out, status=checks.LATE)

    def kernel(x: Array, amounts: Array | None) -> Array:
        amounts = None if amounts is None else cast(amounts, dt.FLOAT64)
        return np.bincount(in_range(x, bins, "self"), amounts, bins).reshape(out.shape)

    return Launch(kernel, (self, weights), (out,))


def _histc_rule(chip: Chip, self: TensorArg, bins: int, *bounds: Any) -> Output:
    checks.require(bins > 0, f"bins is {bins}; it must be positive")
    return Output((bins,), self.dtype)


@operator(
    "aclnnHistc",
    _histc_rule,
    dtypes=_HISTC_DTYPES,
    checks="main",
    defaults={"bins": 100, "min": 0, "max": 0},
)
def histc(
    chip: Chip, self: TensorArg, bins: int, low: ScalarArg, high: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_dtype(_HISTC_DTYPES, self, out)
    finite = math.isfinite(low.real) and math.isfinite(high.real)
    ordered = low.real == high.real or (finite and low.real < high.real)
    checks.require(ordered, f"min is {low} and max is {high}; they must be a finite range")
    message = f"out is {out.dtype}, which cannot be cast to self's {self.dtype}"
    checks.require(can_cast(out.dtype, self.dtype), message)
    checks.require_shape(_histc_rule(chip, self, bins).shape, out)
    checks.require_max_rank(self)
    if self.is_empty:
        return filling(0, out)

    def kernel(x: Array) -> Array:
        values = cast(x, dt.FLOAT32)
        first, last = (np.float32(scalar_as(each, self.dtype)) for each in (low, high))
        if not last - first >= 1e-6:
            first, last = values.min(), values.max()
        if first == last:
            first, last = first - np.float32(1), last + np.float32(1)
        if not np.isfinite(last - first):
            raise device_fault(f"the range of self, {first} to {last}, is not finite")
        inside = values[(values >= first) & (values <= last)]
        slots = ((inside - first) * np.float32(bins) / (last - first)).astype(np.intp)
        return np.bincount(np.minimum(slots, bins - 1), minlength=bins)

    return Launch(kernel, (self,), (out,))
