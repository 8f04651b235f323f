"""Hardtanh, which clips to an interval, and its gradient."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.emulator import checks
from aclnn_py.emulator.arguments import ScalarArg, TensorArg
from aclnn_py.emulator.launch import NOTHING, Launch
from aclnn_py.emulator.numerics import as_float32, cast, store, widen
from aclnn_py.emulator.parallel import fill_in_blocks
from aclnn_py.emulator.refusal import Refusal, chip_may_differ
from aclnn_py.emulator.registry import operator

_CLIPPED = (*dt.FLOATS, dt.FLOAT64, *dt.INTEGERS)
_INFINITY_BITS = {dt.FLOAT16: 0x7C00, dt.BFLOAT16: 0x7F80}
_MAGNITUDE = np.int16(0x7FFF)


@operator("aclnnHardtanh", dtypes=_CLIPPED, checks="all")
def hardtanh(
    chip: Chip, self: TensorArg, low: ScalarArg, high: ScalarArg, out: TensorArg
) -> Launch:
    checks.require_dtype(_CLIPPED, self)
    for bound in (low, high):
        if bound.dtype not in _CLIPPED:
            raise Refusal(f"{bound.name} is {bound.dtype}; it must be {checks.one_of(_CLIPPED)}")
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

    def kernel(values: Array, out: Array) -> None:
        bounds = [widen(cast(np.asarray(bound.real), self.dtype)) for bound in (low, high)]
        fill_in_blocks(lambda out, values: store(out, widen(values).clip(*bounds)), out, values)

    return Launch(kernel, [self], [out], fills_outputs=True)


@operator("aclnnInplaceHardtanh", dtypes=_CLIPPED, checks="all")
def inplace_hardtanh(chip: Chip, self: TensorArg, low: ScalarArg, high: ScalarArg) -> Launch:
    return hardtanh(chip, self, low, high, self)


@operator("aclnnHardtanhBackward", dtypes=dt.FLOATS, checks="all")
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
    bounds = as_float32(low.real), as_float32(high.real)
    if bounds[0] != bounds[0] or bounds[1] != bounds[1]:  # nothing lies inside a NaN bound
        bounds = np.float32(np.inf), np.float32(-np.inf)

    def kernel(grads: Array, values: Array, out: Array) -> None:
        fill = _masker(chip, self.dtype, *bounds)
        if out.shape == values.shape:
            fill_in_blocks(fill, out, grads, values)
        else:
            result = np.empty(values.shape, values.dtype)
            fill_in_blocks(fill, result, grads, values)
            out.flat[: result.size] = result.reshape(-1)[: out.size]

    return Launch(kernel, [grad, self], [out], fills_outputs=True)


def _masker(
    chip: Chip, dtype: DType, low: np.float32, high: np.float32
) -> Callable[[Array, Array, Array], None]:
    """The 950 selects +0.0 where it masks. The 910B multiplies by zero, giving -0.0 and NaN too."""
    if dtype is dt.FLOAT32:
        return functools.partial(_mask_float32, chip, low, high)
    ordered = _in_order(dtype)
    lowest_key = -_INFINITY_BITS[dtype] - 1
    first, stop = int(ordered.searchsorted(low, "right")), int(ordered.searchsorted(high, "left"))
    keys = range(lowest_key + first, lowest_key + stop)
    return functools.partial(_mask_16_bit, chip, _INFINITY_BITS[dtype], keys)


def _mask_float32(
    chip: Chip, low: np.float32, high: np.float32, out: Array, grads: Array, values: Array
) -> None:
    masked = values <= low
    masked |= values >= high
    passes = np.logical_not(masked, out=masked)
    if chip.is_950:
        out, grads = out.view(np.uint32), grads.view(np.uint32)
    np.multiply(grads, passes, out=out)


def _mask_16_bit(
    chip: Chip, infinity: int, inside: range, out: Array, grads: Array, values: Array
) -> None:
    """Works on the bit patterns, since converting them would take longer than all the rest."""
    bits, grad_bits = values.view(np.int16), grads.view(np.int16)
    keys = _flip_negatives(bits)
    keys -= np.int16(inside.start)
    passes = keys.view(np.uint16) < np.uint16(len(inside))
    passes |= np.bitwise_and(bits, _MAGNITUDE, out=keys) > infinity  # NaN
    if chip.is_950:
        np.multiply(grad_bits, passes, out=out.view(np.int16))
    elif np.bitwise_and(grad_bits, _MAGNITUDE, out=keys).max() >= infinity:
        store(out, widen(grads) * passes)
    else:
        keys *= ~passes
        np.bitwise_xor(grad_bits, keys, out=out.view(np.int16))


def _flip_negatives(bits: Array) -> Array:
    """Turns 16-bit floats into integer keys in the same order, and those keys back again."""
    keys: Array = bits >> np.int16(15)
    keys &= _MAGNITUDE
    keys ^= bits
    return keys


@functools.cache
def _in_order(dtype: DType) -> Array:
    """Every value of a 16-bit dtype from -inf to inf, as float32."""
    infinity = _INFINITY_BITS[dtype]
    keys = np.arange(-infinity - 1, infinity + 1, dtype=np.int16)
    return widen(_flip_negatives(keys).view(dtype.numpy))
