"""Plain products of matrices, of batches of them, and of a matrix with a vector."""

from __future__ import annotations

import functools
import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.matmul import cube, shapes

_MAX_RANK = 6


@operator("aclnnMm", shapes.product, dtypes=dt.FLOATS, checks="all")
def mm(chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int) -> Launch:
    cube.check_dtypes_and_mode(chip, mode, self, mat2, out)
    cube.check_matrices(2, self, mat2)
    checks.require_shape(shapes.product_shape(self, mat2), out)
    return _launch(cube.precision_of(chip, mode, self, mat2, out.dtype), self, mat2, out)


@operator("aclnnBatchMatMul", shapes.batch_product, dtypes=dt.FLOATS, checks="all")
def bmm(chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int) -> Launch:
    cube.check_dtypes_and_mode(chip, mode, self, mat2, out)
    cube.check_matrices(3, self, mat2)
    checks.require_shape(shapes.batch_product(chip, self, mat2).shape, out)
    cube.check_not_fractal(self, out)
    if not self.shape[0]:
        return NOTHING
    return _launch(cube.precision_of(chip, mode, self, mat2, out.dtype), self, mat2, out)


@operator("aclnnMatmul", shapes.product, dtypes=dt.FLOATS, checks="all")
def matmul(chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int) -> Launch:
    cube.check_dtypes_and_mode(chip, mode, self, mat2, out)
    checks.require_rank(range(1, _MAX_RANK + 1), self, mat2)
    cube.check_inner_sizes(self, mat2)
    return product(chip, self, mat2, out, mode, checks.LATE)


def product(
    chip: Chip, self: TensorArg, mat2: TensorArg, out: TensorArg, mode: int, status: int
) -> Launch:
    """`status` is that of an `out` of the wrong size."""
    shape = shapes.product_shape(self, mat2)
    cube.check_not_fractal(self, out)
    # The product is reshaped to out, so only its size counts.
    if not (self.is_empty or mat2.is_empty) and out.size != math.prod(shape):
        raise Refusal(
            f"out is {out.shape}, but {shapes.both_shapes(self, mat2)}; it must be {shape}", status
        )
    precision = cube.precision_of(chip, mode, self, mat2, out.dtype)
    if self.rank == mat2.rank == 1:  # the vector unit's work, whatever the mode
        dtype = promote(self.dtype, mat2.dtype)
        precision = cube.Precision(dtype, None, dtype)
    return _launch(precision, self, mat2, out)


def _mv_rule(chip: Chip, self: TensorArg, vec: TensorArg, mode: int) -> Output:
    return Output(self.shape[:1], vec.dtype)


@operator("aclnnMv", _mv_rule, dtypes=dt.FLOATS, checks="all")
def mv(chip: Chip, self: TensorArg, vec: TensorArg, out: TensorArg, mode: int) -> Launch:
    checks.require_same_dtype(vec, out, None if self.is_empty else self)
    cube.check_dtypes_and_mode(chip, mode, self, vec, out)
    checks.require_rank([2], self)
    checks.require_rank([1], vec)
    cube.check_inner_sizes(self, vec)
    checks.require_shape(_mv_rule(chip, self, vec, mode).shape, out)
    return _launch(cube.precision_of(chip, mode, self, vec, out.dtype), self, vec, out)


def _launch(precision: cube.Precision, left: TensorArg, right: TensorArg, out: TensorArg) -> Launch:
    if out.is_empty:
        return NOTHING
    if left.is_empty or right.is_empty:
        return Launch(lambda out: out.fill(0), [], [out], fills_outputs=True)
    kernel = functools.partial(_kernel, precision)
    return decoding(Launch(kernel, [left, right], [out], fills_outputs=True))


def _kernel(precision: cube.Precision, left: Array, right: Array, out: Array) -> None:
    columns = right[:, np.newaxis] if right.ndim == 1 else right
    cube.write_product(precision, np.atleast_2d(left), columns, out)
