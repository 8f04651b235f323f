"""Inner and outer products, and a scaled matrix-vector product. These take integers too."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, widen
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, late_refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.matmul import cube
from aclnn_py.operators.matmul.blend import warn_if_tiny

_DOT = (*dt.FLOATS, dt.INT8, dt.INT32, dt.UINT8)
_REALS = (*dt.FLOATS, dt.FLOAT64, *dt.INTEGERS, dt.BOOL)
_GER = PerChip(
    tuple(dtype for dtype in (*_REALS, *dt.COMPLEXES) if dtype is not dt.BFLOAT16),
    (*_REALS, *dt.COMPLEXES),
)


@operator("aclnnDot", dtypes=_DOT, checks="all")
def dot(chip: Chip, self: TensorArg, other: TensorArg, out: TensorArg) -> Launch:
    checks.require_same_dtype(self, other, out)
    checks.require_dtype(_DOT, self)
    checks.require_rank([1], self, other)
    checks.require_same_shape(self, other)
    checks.require_shape((), out)
    return Launch(lambda left, right: np.dot(widen(left), widen(right)), [self, other], [out])


@operator("aclnnGer", dtypes=_GER, checks="all")
def ger(chip: Chip, self: TensorArg, vec2: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _GER), self, vec2)
    dtype = promote(self.dtype, vec2.dtype)
    checks.require_castable(dtype, out)
    checks.require_rank([1], self, vec2)
    checks.require_shape((*self.shape, *vec2.shape), out)
    return Launch(lambda left, right: _times(dtype, left[:, None], right), [self, vec2], [out])


@operator("aclnnAddr", dtypes=_REALS, checks="all")
def addr(
    chip: Chip,
    self: TensorArg,
    vec1: TensorArg,
    vec2: TensorArg,
    beta: ScalarArg | None,
    alpha: ScalarArg | None,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(_REALS, self, vec1, vec2, out)
    dtype = promote(self.dtype, vec1.dtype, vec2.dtype)
    for factor in filter(None, (beta, alpha)):
        _check_factor(factor)
        if factor.dtype is dt.BOOL and dtype is not dt.BOOL:
            raise Refusal(f"{factor.name} is a bool, but the tensors are {dtype}; pass a number")
        if factor.dtype.is_floating and not dtype.is_floating:
            raise Refusal(
                f"{factor.name} is {factor}, but the tensors are {dtype}; pass an integer"
            )
    checks.require_rank([1], vec1, vec2)
    shape = (*vec1.shape, *vec2.shape)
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


@operator("aclnnInplaceAddr", dtypes=_REALS, checks="all")
def inplace_addr(
    chip: Chip,
    self: TensorArg,
    vec1: TensorArg,
    vec2: TensorArg,
    beta: ScalarArg | None,
    alpha: ScalarArg | None,
) -> Launch:
    return addr(chip, self, vec1, vec2, beta, alpha, self)


@operator("aclnnAddmv", dtypes=_REALS, checks="all")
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
    checks.require_dtype(_REALS, self, mat, vec, out)
    _check_factor(alpha)
    _check_factor(beta)
    operands = promote(mat.dtype, vec.dtype)
    product_dtype = operands if alpha.real == 1 else promote(alpha.dtype, operands)
    addend_dtype = self.dtype if beta.real == 1 else promote(beta.dtype, self.dtype)
    dtype = promote(addend_dtype, product_dtype)
    checks.require_castable(dtype, out)
    checks.require_rank([2], mat)
    checks.require_rank([1], vec)
    cube.check_inner_sizes(mat, vec)
    checks.require_shape(mat.shape[:1], out)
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
    product = np.dot(precision.operand(matrix), precision.operand(vector))
    return round_to(product, precision.product)


def _check_factor(factor: ScalarArg) -> None:
    if factor.dtype not in _REALS:
        raise Refusal(f"{factor.name} is {factor.dtype}; it must be {checks.one_of(_REALS)}")


def _array(factor: ScalarArg) -> Array:
    return np.asarray(factor.real)


def _times(dtype: DType, left: Array, right: Array) -> Array:
    return cast(np.asarray(round_to(left, dtype) * round_to(right, dtype)), dtype)


def _plus(dtype: DType, left: Array, right: Array) -> Array:
    return cast(np.asarray(round_to(left, dtype) + round_to(right, dtype)), dtype)
