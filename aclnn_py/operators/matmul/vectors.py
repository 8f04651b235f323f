"""Inner and outer products, and a scaled matrix-vector product. These take integers too."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import require_scalar_dtype
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, late_refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.matmul import cube, shapes
from aclnn_py.operators.matmul.blend import warn_if_tiny

_DOT = (*dt.FLOATS, dt.INT8, dt.INT32, dt.UINT8)
_GER = PerChip([dtype for dtype in dt.STANDARD if dtype is not dt.BFLOAT16], dt.STANDARD)


def _dot_rule(chip: Chip, self: TensorArg, other: TensorArg) -> Output:
    return Output((), self.dtype)


def _outer_rule(chip: Chip, left: TensorArg, right: TensorArg) -> Output:
    return Output((*left.shape, *right.shape), promote(left.dtype, right.dtype))


def _addr_rule(
    chip: Chip, self: TensorArg, vec1: TensorArg, vec2: TensorArg, *factors: ScalarArg | None
) -> Output:
    return Output((*vec1.shape, *vec2.shape), promote(self.dtype, vec1.dtype, vec2.dtype))


def _addmv_rule(
    chip: Chip,
    self: TensorArg,
    mat: TensorArg,
    vec: TensorArg,
    alpha: ScalarArg,
    beta: ScalarArg,
    mode: int,
) -> Output:
    dtype = promote(self.dtype, mat.dtype, vec.dtype)
    counts = dtype is dt.BOOL and not alpha.value == beta.value == 1
    return Output(mat.shape[:1], dt.INT64 if counts else dtype)


@operator("aclnnDot", _dot_rule, dtypes=_DOT, checks="all")
def dot(chip: Chip, self: TensorArg, other: TensorArg, out: TensorArg) -> Launch:
    checks.require_same_dtype(self, other, out)
    checks.require_dtype(_DOT, self)
    checks.require_rank([1], self, other)
    checks.require_same_shape(self, other)
    checks.require_output(_dot_rule(chip, self, other), out)
    return Launch(lambda left, right: np.dot(widen(left), widen(right)), [self, other], [out])


@operator("aclnnGer", _outer_rule, dtypes=_GER, checks="all")
def ger(chip: Chip, self: TensorArg, vec2: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _GER), self, vec2)
    shape, dtype, *_ = _outer_rule(chip, self, vec2)
    checks.require_castable(dtype, out)
    checks.require_rank([1], self, vec2)
    checks.require_shape(shape, out)
    return Launch(lambda left, right: _times(dtype, left[:, None], right), [self, vec2], [out])


@operator("aclnnAddr", _addr_rule, dtypes=dt.ORDERED, checks="all")
def addr(
    chip: Chip,
    self: TensorArg,
    vec1: TensorArg,
    vec2: TensorArg,
    beta: ScalarArg | None,
    alpha: ScalarArg | None,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.ORDERED, self, vec1, vec2, out)
    shape, dtype, *_ = _addr_rule(chip, self, vec1, vec2)
    for factor in filter(None, (beta, alpha)):
        require_scalar_dtype(dt.ORDERED, factor)
        if factor.dtype is dt.BOOL and dtype is not dt.BOOL:
            raise Refusal(f"{factor.name} is a bool, but the tensors are {dtype}; pass a number")
        if factor.dtype.is_floating and not dtype.is_floating:
            raise Refusal(
                f"{factor.name} is {factor}, but the tensors are {dtype}; pass an integer"
            )
    checks.require_rank([1], vec1, vec2)
    if self.handle == out.handle:
        checks.require_shape(shape, self)
    if broadcast_shapes(self.shape, shape) != shape:
        raise Refusal(f"self is {self.shape}; it must broadcast to the product's {shape}")
    if 0 in shape:
        return NOTHING
    checks.require_shape(shape, out)

    def kernel(addend: Array, left: Array, right: Array) -> Array:
        column = left[:, None] if alpha is None else _times(dtype, left[:, None], _array(alpha))
        product = _times(dtype, column, right)
        if beta is None:
            return _plus(dtype, addend, product)
        return _plus(dtype, _times(dtype, addend, _array(beta)), product) if beta.real else product

    return Launch(kernel, [self, vec1, vec2], [out])


@operator("aclnnInplaceAddr", inout=1, dtypes=dt.ORDERED, checks="all")
def inplace_addr(
    chip: Chip,
    self: TensorArg,
    vec1: TensorArg,
    vec2: TensorArg,
    beta: ScalarArg | None,
    alpha: ScalarArg | None,
) -> Launch:
    return addr(chip, self, vec1, vec2, beta, alpha, self)


@operator("aclnnAddmv", _addmv_rule, dtypes=dt.ORDERED, checks="all", defaults=shapes.FACTORS)
def addmv(
    chip: Chip,
    self: TensorArg,
    mat: TensorArg,
    vec: TensorArg,
    alpha: ScalarArg,
    beta: ScalarArg,
    out: TensorArg,
    mode: int,
) -> Launch:
    checks.require_dtype(dt.ORDERED, self, mat, vec, out)
    require_scalar_dtype(dt.ORDERED, alpha, beta)
    operands = promote(mat.dtype, vec.dtype)
    product_dtype = operands if alpha.real == 1 else promote(alpha.dtype, operands)
    addend_dtype = self.dtype if beta.real == 1 else promote(beta.dtype, self.dtype)
    dtype = promote(addend_dtype, product_dtype)
    checks.require_castable(dtype, out)
    checks.require_rank([2], mat)
    checks.require_rank([1], vec)
    cube.check_inner_sizes(mat, vec)
    checks.require_shape(_addmv_rule(chip, self, mat, vec, alpha, beta, mode).shape, out)
    if self.shape not in ((), out.shape) and not (self.shape == (1,) and alpha.real):
        raise Refusal(f"self is {self.shape}; it must be {out.shape}, or (1,) unless alpha is 0")
    cube.check_mode(mode)
    cube.check_not_fractal(self, mat, vec, out)
    if self.is_empty:
        return NOTHING
    has_product = alpha.real != 0 and not mat.is_empty
    if not has_product and self.size != out.size:
        raise late_refusal(f"self is {self.shape}; with no product to add it must be {out.shape}")
    warn_if_tiny(alpha)
    warn_if_tiny(beta)
    precision = cube.precision_of(chip, mode, mat, vec, operands)

    def kernel(addend: Array, matrix: Array, vector: Array) -> Array:
        total = np.zeros((), dtype.numpy)
        if has_product:
            product = _matrix_times_vector(precision, matrix, vector)
            total = _times(product_dtype, product, _array(alpha))
        if beta.real or not has_product:
            total = _plus(dtype, total, _times(addend_dtype, addend, _array(beta)))
        return total

    return Launch(kernel, [self, mat, vec], [out])


def _matrix_times_vector(precision: cube.Precision, matrix: Array, vector: Array) -> Array:
    product = precision.sums(vector[None], matrix.T)[0]
    return round_to(product, precision.product)


def _array(factor: ScalarArg) -> Array:
    return np.asarray(factor.real)


def _times(dtype: DType, left: Array, right: Array) -> Array:
    return cast(np.asarray(round_to(left, dtype) * round_to(right, dtype)), dtype)


def _plus(dtype: DType, left: Array, right: Array) -> Array:
    return cast(np.asarray(round_to(left, dtype) + round_to(right, dtype)), dtype)
