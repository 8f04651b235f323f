"""Where a convolution rounds: its operands before the float32 sums, and its results after them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import HF32_MODES, CubeMathType
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import numerics
from aclnn_py.operators.kit.arguments import TensorArg

EIGHT_BIT = (dt.HIFLOAT8, dt.FLOAT8_E4M3FN)


class Precision(NamedTuple):
    """The dtype that the operands are cast to, and HF32's mantissa bits where that applies."""

    dtype: DType
    hf32_bits: int | None = None

    def operand(self, array: Array) -> Array:
        """The values that the matrix unit multiplies, as float32."""
        # HF32 holds every 16-bit float as it is.
        if self.hf32_bits is not None and array.dtype == np.float32:
            return numerics.round_to_hf32(array, self.hf32_bits)
        if self.dtype is dt.FLOAT32:
            return numerics.widen(array)
        return numerics.round_to(array, self.dtype)


class Rounding(NamedTuple):
    """One gradient's kernel: what it multiplies, and the dtype in which its sums leave it."""

    operands: Precision
    result: DType


def common_dtype(*operands: TensorArg) -> DType:
    """The operands' dtype, or float32 for any mixture."""
    first = operands[0].dtype
    return first if all(operand.dtype is first for operand in operands) else dt.FLOAT32


def precision_of(chip: Chip, cube_math_type: int, *operands: TensorArg) -> Precision:
    dtype = common_dtype(*operands)
    if cube_math_type == CubeMathType.USE_FP16 and dtype not in EIGHT_BIT:
        return Precision(dt.FLOAT16)
    if cube_math_type in HF32_MODES and dtype is dt.FLOAT32:
        return Precision(dtype, chip.hf32_mantissa_bits)
    return Precision(dtype)


def as_matrix_product(
    chip: Chip, cube_math_type: int, left: TensorArg, right: TensorArg, out: DType
) -> Rounding:
    """Unlike a convolution kernel, it sees two operands only and never narrows bfloat16."""
    if cube_math_type == CubeMathType.USE_FP16:
        if dt.BFLOAT16 not in (left.dtype, right.dtype):
            return Rounding(Precision(dt.FLOAT16), dt.FLOAT16)
        cube_math_type = CubeMathType.KEEP_DTYPE
    operands = precision_of(chip, cube_math_type, left, right)
    return Rounding(operands, out if out is dt.FLOAT32 else operands.dtype)


def bias_values(chip: Chip, precision: Precision, bias: Array) -> Array:
    """A plain convolution casts its bias like its operands, except to bfloat16 on the 910B."""
    if precision.dtype is dt.BFLOAT16 and not chip.is_950:
        return numerics.widen(bias)
    return Precision(precision.dtype).operand(bias)


@contextlib.contextmanager
def accumulator(out: Array, leaves_as: DType) -> Iterator[Array]:
    """A contiguous float32 array, whose sums go to `out` by way of the dtype `leaves_as`."""
    if leaves_as is dt.FLOAT32 and out.dtype == np.float32 and out.flags.c_contiguous:
        yield out
    else:
        sums = np.empty(out.shape, np.float32)
        yield sums
        store_through(out, sums, leaves_as)


def store_through(out: Array, sums: Array, leaves_as: DType) -> None:
    """Write float32 sums to `out`, as a kernel whose own output has the dtype `leaves_as` does."""
    numerics.store(out, sums if out.dtype == leaves_as.numpy else numerics.cast(sums, leaves_as))
