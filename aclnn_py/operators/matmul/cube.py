"""The matrix unit: the checks, the precision and the product that all matmul operators share."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import HF32_MODES, CubeMathType
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.numerics import round_to, round_to_hf32, widen
from aclnn_py.operators.kit.parallel import map_blocks, slices
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.matmul.blend import store_through
from aclnn_py.operators.matmul.shapes import both_shapes

# CANN's internal cubeMathType: like KEEP_DTYPE, with a float32 product.
FLOAT32_PRODUCT = -1
_MODES = ", ".join(f"{mode.value} ({mode.name})" for mode in CubeMathType)
# The 950 gives batches of vectors to the matrix unit only if they outnumber its cores.
# Up to so many rows, reading a 16-bit weight takes longer than multiplying by it.
_FEW_ROWS = 16
# Past so many, BLAS would lose more by small pieces than they save in memory.
_MANY_ROWS = 256
# Elements of a weight.
_READ_AT_ONCE = 1 << 21
_WIDENED_AT_ONCE = 1 << 18
_CUBE_CORES_OF_950 = 32


def check_dtypes_and_mode(chip: Chip, mode: int, *tensors: TensorArg) -> None:
    if mode == FLOAT32_PRODUCT and chip.is_950:
        raise Refusal(f"cubeMathType is -1, which only the 910B takes; use one of {_MODES}")
    checks.require_dtype(dt.FLOATS, *tensors)
    check_mode(mode)


def check_mode(mode: int) -> None:
    if not FLOAT32_PRODUCT <= mode <= CubeMathType.USE_FP32_ADD:
        raise Refusal(f"cubeMathType is {mode}; it must be one of {_MODES}")


def check_matrices(rank: int, left: TensorArg, right: TensorArg) -> None:
    """Two matrices, or two batches of them, that can be multiplied."""
    checks.require_rank([rank], left, right)
    check_inner_sizes(left, right)
    if rank == 3 and left.shape[0] != right.shape[0] and 1 not in (left.shape[0], right.shape[0]):
        raise Refusal(
            f"{both_shapes(left, right)}; their batch sizes {left.shape[0]} and "
            f"{right.shape[0]} must match, or one must be 1"
        )


def check_inner_sizes(left: TensorArg, right: TensorArg) -> None:
    columns, rows = left.shape[-1], right.shape[-2 if right.rank > 1 else 0]
    if columns != rows:
        raise Refusal(
            f"{both_shapes(left, right)}; their inner sizes {columns} and {rows} must match"
        )
    _check_nz_dtypes(left, right)


def _check_nz_dtypes(left: TensorArg, right: TensorArg) -> None:
    if right.format.is_nz and {left.dtype, right.dtype} == set(dt.HALVES):
        raise Refusal(
            f"{left.name} is {left.dtype} and {right.name} is {right.dtype}; with "
            f"{right.format} their dtypes must match"
        )


def check_not_fractal(*tensors: TensorArg) -> None:
    for tensor in tensors:
        if tensor.format is Format.FRACTAL_NZ:
            raise Refusal(f"{tensor.name} has format FRACTAL_NZ; use ND")


class Precision(NamedTuple):
    """Where a product is rounded. Its terms are always summed in float32."""

    operands: DType
    hf32_bits: int | None
    product: DType

    def operand(self, array: Array) -> Array:
        """The float32 values that enter the multiplication."""
        if _repeats(array):
            return np.broadcast_to(self.operand(_distinct(array)), array.shape)
        if self.hf32_bits is not None:
            return round_to_hf32(array, self.hf32_bits)
        return round_to(array, self.operands)

    def sums(self, left: Array, right: Array, out: Array | None = None) -> Array:
        """The float32 product of the operands. A large weight is never widened as a whole."""
        left = self.operand(left)
        is_plain = self.hf32_bits is None and right.dtype == self.operands.numpy
        if not is_plain or right.itemsize != 2 or left.shape[:-2] != right.shape[:-2]:
            return multiply(left, self.operand(right), out)
        total = np.empty((*left.shape[:-1], right.shape[-1]), np.float32) if out is None else out
        if left.shape[-2] <= _FEW_ROWS and _multiplies_in_c(left, right, total):
            return total
        if right.ndim > 2 or len(left) > _MANY_ROWS:
            return multiply(left, self.operand(right), total)
        for part in slices(right.shape[1], len(right), _WIDENED_AT_ONCE):
            multiply(left, widen(right[:, part]), total[:, part])
        return total


def precision_of(
    chip: Chip, mode: int, left: TensorArg, right: TensorArg, out: DType, *, has_bias: bool = False
) -> Precision:
    operands = promote(left.dtype, right.dtype)
    keeps_float32 = mode == FLOAT32_PRODUCT or (operands.bits == 16 and out is dt.FLOAT32)
    if operands is dt.FLOAT32 and mode == CubeMathType.USE_FP16:
        operands = dt.FLOAT16
    uses_hf32 = operands is dt.FLOAT32 and mode in HF32_MODES
    if uses_hf32 and not has_bias and _is_elementwise(chip, left, right):
        uses_hf32 = False
    hf32_bits = chip.hf32_mantissa_bits if uses_hf32 else None
    return Precision(operands, hf32_bits, dt.FLOAT32 if keeps_float32 else operands)


def _is_elementwise(chip: Chip, left: TensorArg, right: TensorArg) -> bool:
    """Whether the vector unit, which has no HF32, multiplies a column by a row instead."""
    if left.shape[-1] != 1:
        return False
    is_batched = left.rank > 2 and left.shape[:-2] == right.shape[:-2]
    return not (chip.is_950 and is_batched and left.size > _CUBE_CORES_OF_950 * left.shape[-2])


def multiply(left: Array, right: Array, out: Array | None = None) -> Array:
    """`left @ right` for matrices or batches of them, by BLAS whatever their strides."""
    product: Array
    if left.shape[-1] == 1:  # NumPy has a slow loop for this
        product = np.multiply(left, right, out=out)
    else:
        product = np.matmul(_for_blas(left), _for_blas(right), out=out)
    return product


def _multiplies_in_c(left: Array, right: Array, out: Array) -> bool:
    if right.size <= _READ_AT_ONCE:
        return _speedups.run("thin_product", out, left, right)
    parts = slices(right.shape[-1], right.size // right.shape[-1], _READ_AT_ONCE)
    return all(
        map_blocks(
            lambda at: _speedups.run("thin_product", out[..., at], left, right[..., at]), parts
        )
    )


def _for_blas(matrices: Array) -> Array:
    (rows, columns), (row_step, column_step) = matrices.shape[-2:], matrices.strides[-2:]
    unit = matrices.itemsize
    by_rows = column_step == unit and row_step >= columns * unit
    by_columns = row_step == unit and column_step >= rows * unit
    if by_rows or by_columns:
        return matrices
    return np.broadcast_to(np.ascontiguousarray(_distinct(matrices)), matrices.shape)


def _repeats(matrices: Array) -> bool:
    batches = zip(matrices.shape[:-2], matrices.strides, strict=False)
    return matrices.ndim > 2 and any(size > 1 and not step for size, step in batches)


def _distinct(matrices: Array) -> Array:
    """A batch without the matrices that an expanded view repeats."""
    return matrices[tuple(slice(None if step else 1) for step in matrices.strides[:-2])]


def write_product(precision: Precision, left: Array, right: Array, out: Array) -> None:
    """Multiply matrices, or batches of them, into an output with as many elements."""
    # One large product is quicker than a batch of them.
    if right.ndim == 2 and not _repeats(left):
        left = left.reshape(math.prod(left.shape[:-1]), left.shape[-1])
    if precision.product is dt.FLOAT32 and out.dtype == np.float32 and out.flags.c_contiguous:
        batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        precision.sums(left, right, out.reshape(*batch, left.shape[-2], right.shape[-1]))
    else:
        store_through(precision.product, out, precision.sums(left, right).reshape(out.shape))


def write_with_bias(
    precision: Precision, bias: Array, left: Array, right: Array, out: Array
) -> None:
    """The matrix unit adds a row to its own sums, so the result is rounded once."""
    total = precision.sums(left, right).reshape(out.shape)
    total += widen(bias)
    store_through(precision.product, out, total)
