"""Samples of the linear algebra. Results are judged by their defining equations, not by LAPACK."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    changed,
    faulty,
    lenient,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected, Holds
from aclnn_py.operators.kit.sampling.tolerances import tolerances

_WIDE = (*dt.COMPLEXES, dt.FLOAT64, dt.FLOAT32)


def _adjoint(matrices: Array) -> Array:
    return matrices.swapaxes(-1, -2).conj()


def _well_conditioned(dtype: DType, *, symmetric: bool = False) -> TensorCase:
    real, imaginary = np.random.default_rng(0).uniform(-0.5, 0.5, (2, 2, 4, 4))
    noise = real + 1j * imaginary if dtype.is_complex else real
    return tensor_of((noise + _adjoint(noise) if symmetric else noise) + 4 * np.eye(4), dtype)


def _near(dtype: DType, got: Array, want: Array) -> bool:
    _, allowed = tolerances(dtype, 0, want.shape[-1] + 1, np.abs(want).max(initial=0))
    return bool(np.all(np.abs(got - want) <= allowed))


def _solves(args: Arguments, equation: str, left: Callable[[Array], Array], right: Array) -> Holds:
    return Holds(equation, lambda x: _near(args.dtype_of("self"), left(x), right))


def _is_orthonormal(dtype: DType, columns: Array) -> bool:
    return _near(dtype, _adjoint(columns) @ columns, np.eye(columns.shape[-1]))


def _inverse(args: Arguments) -> Expected:
    return {
        "out": _solves(args, "self @ out = I", lambda x: args.self @ x, np.eye(args.self.shape[-1]))
    }


@samples("aclnnInverse", _inverse)
def inverse(chip: Chip) -> Iterator[Case]:
    for dtype in (dt.FLOAT16, *_WIDE):
        plain = valid(f"{dtype}", self=_well_conditioned(dtype), out=tensor((2, 4, 4), dtype))
        yield plain
    yield changed(plain, 161002, "bfloat16", self=tensor((2, 4, 4), "bfloat16"))
    yield changed(plain, 161002, "not square", self=tensor((3, 4)), out=tensor((3, 4)))
    yield retyped(plain, INVALID, "floats into integers", out="int32")
    yield reshaped(plain, INVALID, "out has another shape", out=(4, 4))
    yield reshaped(plain, INVALID, "rank 9", self=RANK_9, out=RANK_9)
    yield faulty(plain, "singular", self=tensor_of(np.ones((2, 4, 4))))


def _slogdet(args: Arguments) -> Expected:
    """The determinant is the product of the eigenvalues."""
    roots = np.linalg.eigvals(args.self)
    sign, logarithm = (roots / np.abs(roots)).prod(-1), np.log(np.abs(roots)).sum(-1)
    sign = sign if args.self.dtype.kind == "c" else sign.real
    size = max(args.self.shape[-1], 2)
    return {
        "signOut": Close(sign, size),
        "logOut": Close(logarithm.astype(sign.dtype), size, scale=size / 4),
    }


@samples("aclnnSlogdet", _slogdet)
def slogdet(chip: Chip) -> Iterator[Case]:
    for dtype in _WIDE:
        result = tensor((2,), dtype)
        plain = valid(f"{dtype}", self=_well_conditioned(dtype), signOut=result, logOut=result)
        yield plain
    yield changed(plain, 0, "a negative one", self=tensor_of([[[0, 2], [3, 0]], [[1, 0], [0, 5]]]))
    yield changed(plain, 161002, "float16", self=tensor((2, 4, 4), "float16"))
    yield changed(plain, 161002, "complex into real", self=tensor((2, 4, 4), "complex64"))
    yield changed(plain, 161002, "not square", self=tensor((2, 3, 4)))
    yield reshaped(plain, INVALID, "too many results", logOut=(3,))


def _qr(args: Arguments) -> Expected:
    dtype, matrices = args.dtype_of("self"), args.self

    def is_r(r: Array) -> bool:
        gram = _adjoint(matrices) @ matrices
        return not np.tril(r, -1).any() and _near(dtype, _adjoint(r) @ r, gram)

    def is_q(q: Array) -> bool:
        return _is_orthonormal(dtype, q) and _near(
            dtype, q @ np.triu(_adjoint(q) @ matrices), matrices
        )

    r_holds = {"R": Holds("R is upper triangular, and R^H R = self^H self", is_r)}
    q_holds = {"Q": Holds("Q is orthonormal, and Q^H self is upper triangular", is_q)}
    return r_holds if args.mode == 2 else {**q_holds, **r_holds}


@samples("aclnnLinalgQr", _qr)
def linalg_qr(chip: Chip) -> Iterator[Case]:
    for dtype in (dt.FLOAT16, *_WIDE):
        tall = tensor((2, 5, 3), dtype)
        plain = valid(f"{dtype}", self=tall, mode=0, Q=tall, R=tensor((2, 3, 3), dtype))
        yield plain
    yield changed(plain, 0, "complete", mode=1, Q=tensor((2, 5, 5)), R=tall)
    yield changed(plain, 0, "R alone", mode=2, Q=tensor((0,)))
    yield changed(plain, 561103, "no Q", Q=None)
    yield changed(plain, 161002, "reduced shapes for complete", mode=1)
    yield retyped(plain, INVALID, "bfloat16", self="bfloat16")
    yield reshaped(plain, INVALID, "a vector", self=(5,))
    yield reshaped(plain, INVALID, "R has another shape", R=(2, 5, 3))


def _cholesky(args: Arguments) -> Expected:
    def is_factor(out: Array) -> bool:
        lower = _adjoint(out) if args.upper else out
        is_triangle = not np.triu(lower, 1).any() and (lower.diagonal(0, -2, -1) > 0).all()
        return bool(is_triangle) and _near(
            args.dtype_of("self"), lower @ _adjoint(lower), args.self
        )

    return {"out": Holds("out is a triangle with a positive diagonal that gives self", is_factor)}


@samples("aclnnLinalgCholesky", _cholesky)
def cholesky(chip: Chip) -> Iterator[Case]:
    for dtype, upper in itertools.product(dt.FLOATS, (False, True)):
        matrices = _well_conditioned(dtype, symmetric=True)
        plain = valid(f"{dtype}", self=matrices, upper=upper, out=tensor((2, 4, 4), dtype))
        yield plain
    yield changed(plain, 161002, "dtypes differ", out=tensor((2, 4, 4)))
    yield changed(plain, 161002, "not square", self=tensor((3, 4)), out=tensor((3, 4)))
    yield retyped(plain, INVALID, "float64", self="float64", out="float64")
    yield relabelled(plain, out="ND")
    yield relabelled(plain, self="NC1HWC0", out="NC1HWC0")
    yield reshaped(plain, INVALID, "a vector", self=(4,), out=(4,))
    yield reshaped(plain, INVALID, "out has another shape", out=(1, 4, 4))
    yield reshaped(plain, INVALID, "too many rows", self=(8193, 8193), out=(8193, 8193))


def _svd(args: Arguments) -> Expected:
    dtype, matrices = args.dtype_of("input"), args.input
    count = min(matrices.shape[-2:])
    squares = np.linalg.eigvalsh(_adjoint(matrices) @ matrices)[..., ::-1][..., :count]

    def diagonalizes(gram: Array) -> Holds:
        def test(vectors: Array) -> bool:
            first = vectors[..., :count]
            rebuilt = (first * squares[..., None, :]) @ _adjoint(first)
            return _is_orthonormal(dtype, vectors) and _near(dtype, rebuilt, gram)

        return Holds("the columns are orthonormal singular vectors, largest first", test)

    sigma = {"sigma": Close(np.sqrt(squares).astype(matrices.dtype), count + 1)}
    u, v = diagonalizes(matrices @ _adjoint(matrices)), diagonalizes(_adjoint(matrices) @ matrices)
    return {**sigma, "u": u, "v": v} if args.computeUV else sigma


@samples("aclnnSvd", _svd)
def svd(chip: Chip) -> Iterator[Case]:
    for dtype in _WIDE:
        tall = tensor((2, 5, 3), dtype)
        outputs = {"sigma": tensor((2, 3), dtype), "u": tall, "v": tensor((2, 3, 3), dtype)}
        plain = valid(f"{dtype}", input=tall, fullMatrices=False, computeUV=True, **outputs)
        yield plain
    yield changed(plain, 0, "full", fullMatrices=True, u=tensor((2, 5, 5)))
    yield lenient(accepted(plain, "values alone", computeUV=False))
    yield accepted(plain, "no vectors", computeUV=False, u=tensor(0), v=tensor(0))
    yield changed(plain, 161002, "reduced shapes for full", fullMatrices=True)
    yield retyped(plain, INVALID, "float16", input="float16")
    yield retyped(plain, INVALID, "dtypes differ", sigma="float64")
    yield reshaped(plain, INVALID, "a vector", input=(5,))


def _triangular_solve(args: Arguments) -> Expected:
    triangle = np.triu(args.A) if args.upper else np.tril(args.A)
    if args.unitriangular:
        triangle = np.where(np.eye(args.A.shape[-1], dtype=bool), 1, triangle)
    if args.transpose:
        triangle = triangle.swapaxes(-1, -2)
    solves = _solves(args, "A @ xOut = self", lambda x: triangle @ x, args.self)
    return {
        "xOut": solves,
        "mOut": None if args.mOut is None else Exact(np.broadcast_to(args.A, args.mOut.shape)),
    }


@samples("aclnnTriangularSolve", _triangular_solve)
def triangular_solve(chip: Chip) -> Iterator[Case]:
    for dtype in _WIDE:
        flags = {"upper": True, "transpose": False, "unitriangular": False}
        outputs = {"xOut": tensor((2, 4, 3), dtype), "mOut": tensor((2, 4, 4), dtype)}
        right = tensor((4, 3), dtype)
        plain = valid(f"{dtype}", self=right, A=_well_conditioned(dtype), **flags, **outputs)
        yield plain
    for values in itertools.product((False, True), repeat=3):
        yield changed(plain, 0, f"flags {values}", **dict(zip(flags, values, strict=True)))
    yield changed(plain, 561103, "no A", A=None)
    yield changed(plain, 161002, "rows differ", self=tensor((3, 3)))
    yield retyped(plain, INVALID, "float16", self="float16")
    wide = dict.fromkeys(("self", "A", "xOut", "mOut"), "float64")
    yield refused(retyped(plain, 0, **wide), "a unit diagonal in float64", unitriangular=True)
    yield retyped(plain, INVALID, "dtypes differ", A="float64")
    yield reshaped(plain, INVALID, "a vector", self=(4,))
    yield reshaped(plain, INVALID, "batches differ", self=(3, 4, 3))
    yield reshaped(plain, INVALID, "xOut has no batch", xOut=(4, 3))
    yield reshaped(plain, INVALID, "mOut has no batch", mOut=(4, 4))
