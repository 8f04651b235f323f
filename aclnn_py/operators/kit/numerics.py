"""Widening and rounding as the chip does them.

NumPy and ml_dtypes convert 16-bit floats one element at a time. Larger arrays are converted here
by the C extension, or else by integer arithmetic on blocks of bit patterns, with the same bits.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.parallel import fill_in_blocks

# Below this many elements, one NumPy call beats several quicker passes.
_FEW = 1 << 13
# And below this many, it beats a call of the extension.
_VERY_FEW = 256
# Passes over smaller blocks are so short that threads spend their time waiting for the GIL.
_CONVERTED_AT_ONCE = 160_000

_SIGN = np.uint32(0x80000000)
_EXPONENT = np.uint32(0x7F800000)
_SMALLEST_NORMAL_FLOAT16 = np.float32(2.0**-14)
_OVERFLOWS_FLOAT16 = np.float32(65520)
_SUBNORMAL = np.float32(2.0**-140)


def widen(array: Array) -> Array:
    """16-bit floats as float32, in which the chip computes them. Other arrays stay as they are."""
    if array.itemsize == 2 and array.dtype.kind not in "iu":
        return array.astype(np.float32) if array.size < _VERY_FEW else cast(array, dt.FLOAT32)
    return array


def store(out: Array, result: Array) -> None:
    """Cast a result to its output's dtype, rounding to nearest even, and write it there."""
    if result.dtype.kind == "c" and out.dtype.kind not in "cb":
        result = result.real
    convert = _converter(result.dtype, out.dtype) if out.size >= _VERY_FEW else None
    if convert is None or result.shape != out.shape or np.may_share_memory(out, result):
        _copy(out, result)
    elif out.size <= _CONVERTED_AT_ONCE and out.flags.c_contiguous and result.flags.c_contiguous:
        convert(out, result)
    else:
        fill_in_blocks(convert, *_in_memory_order(out, result), block_size=_CONVERTED_AT_ONCE)


def cast(array: Array, dtype: DType) -> Array:
    """The array in another dtype; itself if it has that one."""
    if array.dtype == dtype.numpy:
        return array
    # A transposed matrix stays transposed, which BLAS takes as it is.
    is_transposed = (
        array.ndim > 1 and array.size >= _FEW and array.swapaxes(-1, -2).flags.contiguous
    )
    out = np.empty_like(array, dtype.numpy, order="K" if is_transposed else "C")
    store(out, array)
    return out


def round_to(array: Array, dtype: DType) -> Array:
    """The values that `dtype` would hold, widened again for further arithmetic."""
    if array.size < _FEW or array.dtype != np.float32 or dtype not in dt.HALVES:
        return widen(cast(array, dtype))
    fill = _round_to_float16 if dtype is dt.FLOAT16 else _round_to_bfloat16
    return _rounded(_speedups.or_else(fill, "round_through", dtype is dt.BFLOAT16), array)


def round_to_hf32(array: Array, mantissa_bits: int) -> Array:
    """Float32 values rounded to HF32: to nearest, ties away from zero."""
    dropped = 23 - mantissa_bits

    def fill(out: Array, values: Array) -> None:
        bits = np.add(
            values.view(np.uint32), np.uint32(1 << (dropped - 1)), out=out.view(np.uint32)
        )
        bits &= np.uint32(0xFFFFFFFF >> dropped << dropped)
        _restore_nans(out, values)

    return _rounded(_speedups.or_else(fill, "round_to_hf32", dropped), cast(array, dt.FLOAT32))


def as_float32(value: float) -> np.float32:
    """A scalar as the kernels read it. One that is too large becomes infinite."""
    with np.errstate(over="ignore"):
        return np.float32(value)


def _rounded(fill: Callable[[Array, Array], None], values: Array) -> Array:
    out = np.empty(values.shape, np.float32)
    fill_in_blocks(fill, out, values, block_size=_CONVERTED_AT_ONCE)
    return out


def _in_memory_order(out: Array, values: Array) -> tuple[Array, Array]:
    axes = sorted(range(out.ndim), key=lambda axis: -abs(out.strides[axis]))
    return out.transpose(axes), values.transpose(axes)


@functools.cache
def _converter(source: object, target: object) -> Callable[[Array, Array], None] | None:
    # By name, so that float16 programs do not import ml_dtypes.
    by_bits = {
        ("float16", "float32"): _widen_float16,
        ("bfloat16", "float32"): _widen_bfloat16,
        ("float32", "float16"): _narrow_to_float16,
        ("float32", "bfloat16"): _narrow_to_bfloat16,
    }.get((str(source), str(target)))
    if by_bits is None:
        return None
    return _speedups.or_else(
        lambda out, x: (_copy if x.size < _FEW else by_bits)(out, x), "convert"
    )


def _copy(out: Array, values: Array) -> None:
    np.copyto(out, values, casting="unsafe")


def _restore_nans(out: Array, values: Array) -> None:
    # A carry would turn some NaNs into zero, and a mask others into infinity.
    if np.isnan(values.max()):
        np.copyto(out, values, where=np.isnan(values))


def _widen_bfloat16(out: Array, values: Array) -> None:
    bits = out.view(np.uint32)
    np.copyto(bits, values.view(np.uint16))
    bits <<= np.uint32(16)


def _bfloat16_in_high_half(values: Array, out: Array | None = None) -> Array:
    """Adds just under half a unit, or half where the kept part is odd: ties go to even."""
    bits: Array = np.right_shift(values.view(np.uint32), np.uint32(16), out=out)
    bits &= np.uint32(1)
    bits += np.uint32(0x7FFF)
    bits += values.view(np.uint32)
    return bits


def _round_to_bfloat16(out: Array, values: Array) -> None:
    bits = _bfloat16_in_high_half(values, out.view(np.uint32))
    bits &= np.uint32(0xFFFF0000)
    _restore_nans(out, values)


def _narrow_to_bfloat16(out: Array, values: Array) -> None:
    if np.isnan(values.max()):
        _copy(out, values)
    else:
        bits = _bfloat16_in_high_half(values)
        bits >>= np.uint32(16)
        _copy(out.view(np.uint16), bits)


def _widen_float16(out: Array, values: Array) -> None:
    # Some libraries set the processor to read subnormals as zero; the product below needs them.
    if not _SUBNORMAL * np.float32(2.0**112):
        _copy(out, values)
        return
    np.copyto(out.view(np.int32), values.view(np.int16))
    bits = out.view(np.uint32)
    bits <<= np.uint32(13)
    bits &= np.uint32(0x8FFFE000)
    out *= np.float32(2.0**112)  # the difference between the two exponent biases
    magnitudes = values.view(np.uint16) & np.uint16(0x7FFF)
    if magnitudes.max() >= 0x7C00:
        np.bitwise_or(bits, _EXPONENT, out=bits, where=magnitudes >= 0x7C00)


def _float16_rounder(magnitudes: Array) -> Array:
    """Float32 numbers whose last place is each magnitude's last place in float16.

    Adding one to its magnitude makes the processor do the rounding. Returned as bit patterns.
    """
    rounder: Array = magnitudes.clip(_SMALLEST_NORMAL_FLOAT16, _OVERFLOWS_FLOAT16).view(np.uint32)
    rounder &= _EXPONENT
    rounder += np.uint32(13 << 23)
    return rounder


def _round_to_float16(out: Array, values: Array) -> None:
    np.abs(values, out=out)
    if not out.max() < _OVERFLOWS_FLOAT16:
        _copy(out, values.astype(np.float16))
        return
    rounder = _float16_rounder(out)
    out += rounder.view(np.float32)
    out -= rounder.view(np.float32)
    bits = out.view(np.uint32)
    bits |= np.bitwise_and(values.view(np.uint32), _SIGN, out=rounder)


def _narrow_to_float16(out: Array, values: Array) -> None:
    magnitudes = np.abs(values)
    if not magnitudes.max() < _OVERFLOWS_FLOAT16:
        _copy(out, values)
        return
    scratch = _float16_rounder(magnitudes)
    magnitudes += scratch.view(np.float32)
    # The low bits now hold the mantissa with its leading 1, and the exponent is 126 too high.
    bits = magnitudes.view(np.uint32)
    bits += np.right_shift(bits, np.uint32(13), out=scratch)
    bits -= np.uint32(126 << 10)
    np.right_shift(values.view(np.uint32), np.uint32(16), out=scratch)
    bits |= np.bitwise_and(scratch, np.uint32(0x8000), out=scratch)
    _copy(out.view(np.uint16), bits)
