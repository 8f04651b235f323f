"""Hardtanh, which clips to an interval, and its gradient."""

from __future__ import annotations

import functools

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import require_scalar_dtype
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import as_float32, cast, store, widen
from aclnn_py.operators.kit.outputs import like_first, like_second
from aclnn_py.operators.kit.overlap import warn_of_partial_overlap
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator

_BOUNDS = {"clipValueMin": -1, "clipValueMax": 1}
_INFINITY_BITS = {dt.FLOAT16: 0x7C00, dt.BFLOAT16: 0x7F80}
_SIGN = 0x8000
# The passes over a block are so quick that smaller ones would spend their time in Python.
_BLOCK_BYTES = 1 << 19
_LOOP_BYTES = 1 << 21


@operator("aclnnHardtanh", like_first, dtypes=dt.NUMBERS, checks="all", defaults=_BOUNDS)
def hardtanh(
    chip: Chip, self: TensorArg, low: ScalarArg, high: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.NUMBERS, self)
    require_scalar_dtype(dt.NUMBERS, low, high)
    checks.require_same_dtype(self, out)
    checks.require_max_rank(self)
    checks.require_same_shape(self, out)
    # CANN compares the bounds in the first one's kind.
    upper = np.trunc(high.real) if low.dtype.is_integer and high.dtype.is_floating else high.real
    if low.real > upper:
        raise Refusal(
            f"{low.name} is {low} and {high.name} is {high}; the first must not be larger"
        )
    if self.is_empty:
        return NOTHING
    warn_of_partial_overlap(out, self)

    def kernel(values: Array, out: Array) -> None:
        bounds = [widen(cast(np.asarray(bound.real), self.dtype)) for bound in (low, high)]
        fill_in_blocks(lambda out, values: store(out, widen(values).clip(*bounds)), out, values)

    return Launch(kernel, [self], [out], fills_outputs=True)


@operator("aclnnInplaceHardtanh", inout=1, dtypes=dt.NUMBERS, checks="all", defaults=_BOUNDS)
def inplace_hardtanh(chip: Chip, self: TensorArg, low: ScalarArg, high: ScalarArg) -> Launch:
    return hardtanh(chip, self, low, high, self)


@operator(
    "aclnnHardtanhBackward",
    like_second,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"min": -1.0, "max": 1.0},
)
def hardtanh_backward(
    chip: Chip, grad: TensorArg, self: TensorArg, low: ScalarArg, high: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad, self, out)
    checks.require_same_dtype(grad, self)
    checks.require_max_rank(grad, self)
    checks.require_same_shape(grad, self)
    if self.is_empty:
        return NOTHING
    checks.require_same_dtype(self, out, status=checks.LATE)
    if (out.shape or (1,)) != (self.shape or (1,)):
        if chip.is_950:
            checks.require_same_shape(self, out, status=checks.LATE)
        chip_may_differ(
            f"self is {self.shape} and out is {out.shape}; their shapes should match. The 910B "
            "does not check this, and may write past the end of out. The emulator writes as many "
            "elements as fit"
        )
    warn_of_partial_overlap(out, grad, self)
    bounds = as_float32(low.real), as_float32(high.real)
    if bounds[0] != bounds[0] or bounds[1] != bounds[1]:  # nothing lies inside a NaN bound
        bounds = np.float32(np.inf), np.float32(-np.inf)

    def with_numpy(out: Array, grads: Array, values: Array) -> None:
        mask = _Mask(chip, *bounds)
        passes = mask.fill if self.dtype is dt.FLOAT32 else _BitMask(mask, self.dtype).fill
        fill_in_blocks(passes, out, grads, values, block_size=_BLOCK_BYTES // out.itemsize)

    fill = _speedups.or_else(with_numpy, "hardtanh_backward", *map(float, bounds), chip.is_950)

    def kernel(grads: Array, values: Array, out: Array) -> None:
        if out.shape == values.shape:
            fill_in_blocks(fill, out, grads, values, block_size=_LOOP_BYTES // out.itemsize)
        else:
            result = np.empty(values.shape, values.dtype)
            fill_in_blocks(fill, result, grads, values)
            out.flat[: result.size] = result.reshape(-1)[: out.size]

    return Launch(kernel, [grad, self], [out], fills_outputs=True)


class _Mask:
    """The 950 selects +0.0 where it masks. The 910B multiplies by zero, giving -0.0 and NaN too."""

    def __init__(self, chip: Chip, low: np.float32, high: np.float32) -> None:
        self.selects = chip.is_950
        self.low, self.high = low, high

    def fill(self, out: Array, grads: Array, values: Array) -> None:
        masked = values <= self.low
        masked |= values >= self.high
        passes = np.logical_not(masked, out=masked)
        if self.selects:
            out, grads = out.view(np.uint32), grads.view(np.uint32)
        np.copyto(out, passes.view(np.uint8))
        out *= grads


class _BitMask:
    """The same for 16-bit floats, whose conversion would take longer than all the rest.

    As signed integers, the bits of positive numbers are in order, above all negative ones. As
    unsigned integers, those of negative numbers are in order of magnitude, above all positive ones.
    """

    def __init__(self, wide: _Mask, dtype: DType) -> None:
        self.wide = wide
        self.infinity = _INFINITY_BITS[dtype]
        rank = _magnitudes(dtype).searchsorted
        self.low_bits = rank(wide.low, "right") if wide.low >= 0 else _SIGN + rank(-wide.low)
        self.high_bits = rank(wide.high) if wide.high > 0 else _SIGN + rank(-wide.high, "right")

    def fill(self, out: Array, grads: Array, values: Array) -> None:
        # The rare values are looked for just after their array was read, while it is in the cache.
        keep, has_nan = self._all_ones_inside(values)
        if not self.wide.selects:
            keep |= np.int16(-_SIGN)
        np.bitwise_and(grads.view(np.int16), keep, out=out.view(np.int16))
        if has_nan or (not self.wide.selects and _reaches(grads, self.infinity)):
            result = np.empty(out.shape, np.float32)
            self.wide.fill(result, widen(grads), widen(values))
            store(out, result)

    def _all_ones_inside(self, values: Array) -> tuple[Array, bool]:
        """An int16 mask of the values between the bounds, and whether any value is NaN."""
        signed, unsigned = values.view(np.int16), values.view(np.uint16)
        low, high = int(self.low_bits), int(self.high_bits)
        if low == _SIGN + high:  # as with the default bounds, the magnitude decides
            excess = signed & np.int16(_SIGN - 1)
            has_nan = excess.max() > self.infinity
            excess -= np.int16(high)
            return np.right_shift(excess, np.int16(15), out=excess), has_nan
        passes = signed >= low if low < _SIGN else unsigned < low
        passes &= signed < high if high < _SIGN else unsigned >= high
        ones = np.negative(passes.view(np.int8), out=passes.view(np.int8))
        return ones.astype(np.int16), _reaches(values, self.infinity + 1)


def _reaches(values: Array, magnitude: int) -> bool:
    """Whether the bits of any 16-bit value, without its sign, are at least these."""
    if values.view(np.int16).max() >= magnitude:
        return True
    return bool(values.view(np.uint16).max() >= _SIGN + magnitude)


@functools.cache
def _magnitudes(dtype: DType) -> Array:
    """The values from 0 to infinity, as float32. Each one's index is its bit pattern."""
    return widen(np.arange(_INFINITY_BITS[dtype] + 1, dtype=np.uint16).view(dtype.numpy))
