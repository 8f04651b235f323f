"""Widening and rounding as the chip does them."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType


def widen(array: Array) -> Array:
    """16-bit floats as float32, in which the chip computes them. Other arrays stay as they are."""
    if array.itemsize == 2 and array.dtype.kind not in "iu":
        return array.astype(np.float32)
    return array


def store(out: Array, result: Array) -> None:
    """Cast a result to its output's dtype, rounding to nearest even, and write it there."""
    if result.dtype.kind == "c" and out.dtype.kind not in "cb":
        result = result.real
    np.copyto(out, result, casting="unsafe")


def cast(array: Array, dtype: DType) -> Array:
    """The array in another dtype; itself if it has that one."""
    if array.dtype == dtype.numpy:
        return array
    out = np.empty(array.shape, dtype.numpy)
    store(out, array)
    return out


def round_to(array: Array, dtype: DType) -> Array:
    """The values that `dtype` would hold, widened again for further arithmetic."""
    return widen(cast(array, dtype))


def round_to_hf32(array: Array, mantissa_bits: int) -> Array:
    """Float32 values rounded to HF32: to nearest, ties away from zero."""
    values = cast(array, dt.FLOAT32)
    dropped = 23 - mantissa_bits
    bits = np.asarray(values.view(np.uint32) + np.uint32(1 << (dropped - 1)))
    bits &= np.uint32(0xFFFFFFFF >> dropped << dropped)
    rounded = bits.view(np.float32)
    # The carry would turn some NaNs into zero, and the mask others into infinity.
    np.copyto(rounded, values, where=np.isnan(values))
    return rounded
