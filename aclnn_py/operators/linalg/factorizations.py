"""Inverse, determinant, QR, Cholesky and SVD of batches of matrices, by LAPACK."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.linalg import shapes
from aclnn_py.operators.matmul.cube import multiply

_WIDE = (dt.FLOAT32, dt.FLOAT64, *dt.COMPLEXES)
_WITH_FLOAT16 = (*_WIDE, dt.FLOAT16)
_LARGEST_CHOLESKY = 8192
_SIGNS = "the signs of the vectors may differ from the chip's"


@operator("aclnnInverse", like_first, dtypes=_WITH_FLOAT16, checks="all")
def inverse(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(_WITH_FLOAT16, self)
    checks.require_castable(self.dtype, out)
    checks.require_same_shape(self, out)
    checks.require_max_rank(self)
    if self.is_empty:
        return NOTHING
    _check_square(self)

    def kernel(matrices: Array) -> Array:
        with _faults_as("self holds a singular matrix, which has no inverse"):
            return np.linalg.inv(widen(matrices))

    return Launch(kernel, [self], [out])


@operator("aclnnSlogdet", shapes.slogdet, out=2, dtypes=_WIDE, checks="all")
def slogdet(chip: Chip, self: TensorArg, sign: TensorArg, log: TensorArg) -> Launch:
    checks.require_dtype(_WIDE, self, sign, log)
    if self.dtype.is_complex:
        checks.require_dtype(dt.COMPLEXES, sign, log)
    _check_square(self)
    checks.require_shape(shapes.slogdet(chip, self)[0].shape, sign, log)
    if self.is_empty and not sign.is_empty:
        chip_may_differ(f"self is {self.shape}; CANN writes nothing, and the emulator 1 and 0")
    return Launch(np.linalg.slogdet, [self], [sign, log])


@operator(
    "aclnnLinalgQr",
    shapes.qr,
    out=2,
    dtypes=_WITH_FLOAT16,
    checks="all",
    note=_SIGNS,
    defaults={"self": ..., "mode": shapes.QR_REDUCED},
    unlisted_on="950",
)
def linalg_qr(
    chip: Chip, self: TensorArg | None, mode: int, q: TensorArg | None, r: TensorArg | None
) -> Launch:
    self, q, r = not_null(self, "self"), not_null(q, "Q"), not_null(r, "R")
    checks.require_dtype(_WITH_FLOAT16, self, q, r)
    wanted_q, wanted_r = shapes.qr(chip, self, mode)
    checks.require_shape(wanted_q.shape, q)
    checks.require_shape(wanted_r.shape, r)

    def kernel(matrices: Array) -> Any:
        return np.linalg.qr(
            widen(matrices), "complete" if mode == shapes.QR_COMPLETE else "reduced"
        )

    return Launch(kernel, [self], [None if mode == shapes.QR_ONLY_R else q, r])


@operator(
    "aclnnLinalgCholesky",
    like_first,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"upper": False},
    unlisted_on="950",
)
def cholesky(chip: Chip, self: TensorArg, upper: bool, out: TensorArg) -> Launch:
    checks.require_same_dtype(self, out)
    checks.require_dtype(dt.FLOATS, self)
    checks.require_same_format(self, out)
    checks.require_plain_format(self)
    checks.require_rank(shapes.MATRIX_RANKS, self)
    checks.require_same_shape(self, out)
    if self.is_empty:
        return NOTHING
    _check_square(self)
    if self.shape[-1] > _LARGEST_CHOLESKY:
        raise Refusal(
            f"self is {self.shape}; its matrices may have {_LARGEST_CHOLESKY} rows at most"
        )

    def kernel(matrices: Array) -> Array:
        with _faults_as("self holds a matrix that is not positive definite"):
            lower = np.linalg.cholesky(widen(matrices.swapaxes(-1, -2) if upper else matrices))
        return lower.swapaxes(-1, -2) if upper else lower

    return Launch(kernel, [self], [out])


@operator(
    "aclnnSvd",
    shapes.svd,
    out=3,
    dtypes=_WIDE,
    checks="all",
    note=_SIGNS,
    defaults={"fullMatrices": True, "computeUV": True},
)
def svd(
    chip: Chip,
    self: TensorArg,
    full_matrices: bool,
    compute_uv: bool,
    sigma: TensorArg,
    u: TensorArg,
    v: TensorArg,
) -> Launch:
    checks.require_dtype(_WIDE, self)
    checks.require_same_dtype(self, sigma, u, v)
    written = [sigma, u, v] if compute_uv else [sigma, None, None]
    for wanted, out in zip(shapes.svd(chip, self, full_matrices, compute_uv), written, strict=True):
        checks.require_shape(wanted.shape, out)
    if self.is_empty:
        return NOTHING

    def kernel(matrices: Array) -> tuple[Array, Array, Array]:
        with _faults_as(f"{self.name} has no SVD, since it holds NaN or an infinity"):
            if not np.isfinite(matrices).all():  # LAPACK may never return
                raise np.linalg.LinAlgError
            left, values, right = np.linalg.svd(matrices, full_matrices and compute_uv)
        return values, left, right.swapaxes(-1, -2).conj()

    return Launch(kernel, [self], written)


@operator(
    "aclnnTriangularSolve",
    shapes.triangular_solve,
    out=2,
    dtypes=_WIDE,
    checks="main",
    defaults={"A": ..., "upper": True, "transpose": False, "unitriangular": False},
)
def triangular_solve(
    chip: Chip,
    self: TensorArg | None,
    a: TensorArg | None,
    upper: bool,
    transpose: bool,
    unitriangular: bool,
    x_out: TensorArg | None,
    a_out: TensorArg | None,
) -> Launch:
    self, a, x_out = not_null(self, "self"), not_null(a, "A"), not_null(x_out, "xOut")
    checks.require_dtype(_WIDE, self)
    checks.require_same_dtype(self, a, x_out, a_out)
    checks.require_rank(shapes.MATRIX_RANKS, self, a)
    _check_square(a)
    if self.shape[-2] != a.shape[-2]:
        raise Refusal(f"self is {self.shape} and A is {a.shape}; they must have as many rows")
    wanted_x, wanted_a = shapes.triangular_solve(chip, self, a)
    checks.require_shape(wanted_x.shape, x_out)
    checks.require_shape(wanted_a.shape, a_out)
    if unitriangular and not self.is_empty and a.dtype is not dt.FLOAT32:
        raise Refusal(f"A is {a.dtype}; with unitriangular it must be float32")
    if self.is_empty and a_out is not None and not a_out.is_empty:
        chip_may_differ(f"self is {self.shape}; CANN then leaves mOut unwritten, and we copy A")

    def kernel(right: Array, matrices: Array) -> tuple[Array, Array]:
        # An upper triangle is a lower one with both axes reversed.
        order = slice(None, None, 1 if upper == transpose else -1)
        solution = np.broadcast_to(right, x_out.shape)[..., order, :].copy()
        triangles = matrices.swapaxes(-1, -2) if transpose else matrices
        _substitute(triangles[..., order, order], solution, unitriangular)
        return solution[..., order, :], matrices

    return Launch(kernel, [self, a], [x_out, a_out])


def _substitute(lower: Array, solution: Array, unitriangular: bool) -> None:
    """By halves, so that nearly all the work is products of matrices."""
    half = lower.shape[-1] // 2
    if not half:
        if not unitriangular and lower.shape[-1]:
            solution /= lower
        return
    top, bottom = solution[..., :half, :], solution[..., half:, :]
    _substitute(lower[..., :half, :half], top, unitriangular)
    bottom -= multiply(lower[..., half:, :half], top)
    _substitute(lower[..., half:, half:], bottom, unitriangular)


def _check_square(tensor: TensorArg) -> None:
    if tensor.rank < 2 or tensor.shape[-1] != tensor.shape[-2]:
        raise Refusal(f"{tensor.name} is {tensor.shape}; its last two axes must form a square")


@contextlib.contextmanager
def _faults_as(message: str) -> Iterator[None]:
    try:
        yield
    except np.linalg.LinAlgError:
        raise device_fault(message) from None
