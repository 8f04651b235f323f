"""Samples of the inner and outer products and of aclnnAddmv."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    changed,
    refused,
    reshaped,
    retyped,
    tensor,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected
from aclnn_py.operators.matmul.samples.formula import factor, scaled_product


def _factors(dtype: DType) -> tuple[float, float]:
    return (True, True) if dtype is dt.BOOL else (2, 3) if dtype.is_integer else (0.5, -1.25)


def _dot(args: Arguments) -> Expected:
    return scaled_product(args, np.dot, ("self", "tensor"), "out", terms=args.self.size)


@samples("aclnnDot", _dot)
def dot(chip: Chip) -> Iterator[Case]:
    for dtype in (*dt.FLOATS, dt.INT8, dt.INT32, dt.UINT8):
        vector = tensor((37,), dtype)
        plain = valid(f"{dtype}", self=vector, tensor=vector, out=tensor((), dtype))
        yield plain
    yield valid("empty", self=tensor((0,)), tensor=tensor((0,)), out=tensor(()))
    yield changed(plain, 161001, "no tensor", tensor=None)
    yield changed(plain, 161002, "dtypes differ", tensor=tensor((37,)))
    yield changed(plain, 161002, "lengths differ", tensor=tensor((36,), dtype))
    yield changed(plain, 161002, "out is 1-D", out=tensor((1,), dtype))
    yield retyped(plain, INVALID, "float64", self="float64", tensor="float64", out="float64")
    yield reshaped(plain, INVALID, "matrices", self=(2, 2), tensor=(2, 2))


@samples("aclnnGer", lambda args: scaled_product(args, np.outer, ("self", "vec2"), "out", terms=1))
def ger(chip: Chip) -> Iterator[Case]:
    for dtype in dt.STANDARD:
        plain = valid(self=tensor((4,), dtype), vec2=tensor((6,), dtype), out=tensor((4, 6), dtype))
        yield changed(plain, 161002 if dtype is dt.BFLOAT16 and not chip.is_950 else 0, f"{dtype}")
    yield changed(plain, 161002, "complex into real", out=tensor((4, 6)))
    yield changed(plain, 161002, "a matrix", self=tensor((4, 1)))
    yield reshaped(plain, INVALID, "out is transposed", out=(6, 4))


def _addr(args: Arguments, addend: str = "self", out: str = "out") -> Expected:
    alpha, beta = factor(args.alphaOptional), factor(args.betaOptional)
    return scaled_product(
        args, np.outer, ("vec1", "vec2"), out, terms=1, alpha=alpha, beta=beta, addend=addend
    )


def _addr_calls() -> Iterator[Case]:
    for dtype in reversed(dt.ORDERED):
        beta, alpha = _factors(dtype)
        plain = valid(
            f"{dtype}",
            self=tensor((4, 6), dtype),
            vec1=tensor((4,), dtype),
            vec2=tensor((6,), dtype),
            betaOptional=beta,
            alphaOptional=alpha,
            out=tensor((4, 6), dtype),
        )
        yield plain
        if dtype is dt.INT32:
            yield changed(plain, 161002, "a fraction of integers", alphaOptional=0.5)
    yield changed(plain, 0, "no factors", betaOptional=None, alphaOptional=None)
    yield changed(plain, 0, "beta 0", betaOptional=0)
    yield changed(plain, 161001, "no vec1", vec1=None)
    yield changed(plain, 161002, "a bool factor", betaOptional=True)
    yield changed(plain, 161002, "self does not broadcast", self=tensor((4,)))
    yield retyped(plain, INVALID, "complex", vec1="complex64")
    yield refused(plain, "a complex factor", betaOptional=1j)
    yield reshaped(plain, INVALID, "a matrix", vec1=(4, 1))
    yield reshaped(plain, INVALID, "a result that is too small", self=(1, 6), out=(1, 6))


@samples("aclnnAddr", _addr)
def addr(chip: Chip) -> Iterator[Case]:
    return _addr_calls()


@samples("aclnnInplaceAddr", lambda args: _addr(args, "selfRef", "selfRef"))
def inplace_addr(chip: Chip) -> Iterator[Case]:
    return map(without_output, _addr_calls())


def _addmv(args: Arguments) -> Expected:
    return scaled_product(
        args,
        np.matmul,
        ("mat", "vec"),
        "out",
        terms=args.vec.size,
        alpha=args.alpha,
        beta=args.beta,
        addend="self",
        mode=args.cubeMathType,
    )


@samples("aclnnAddmv", _addmv)
def addmv(chip: Chip) -> Iterator[Case]:
    for dtype in reversed(dt.ORDERED):
        beta, alpha = _factors(dtype)
        plain = valid(
            f"{dtype}",
            self=tensor((4,), dtype),
            mat=tensor((4, 5), dtype),
            vec=tensor((5,), dtype),
            alpha=alpha,
            beta=beta,
            out=tensor((4,), dtype),
            cubeMathType=0,
        )
        yield plain
    yield changed(plain, 0, "self broadcasts", self=tensor((1,)))
    yield changed(plain, 0, "HF32", cubeMathType=3)
    yield changed(plain, 0, "no columns", mat=tensor((4, 0)), vec=tensor((0,)))
    yield changed(plain, 161001, "no vec", vec=None)
    yield changed(plain, 161002, "inner sizes differ", vec=tensor((4,)))
    yield changed(plain, 161002, "floats into integers", out=tensor((4,), "int32"))
    yield changed(plain, 161002, "self cannot broadcast with alpha 0", self=tensor((1,)), alpha=0)
    yield retyped(plain, INVALID, "complex", vec="complex64")
    yield refused(plain, "a complex factor", beta=1j)
    yield reshaped(plain, INVALID, "mat is a vector", mat=(5,))
    yield reshaped(plain, INVALID, "vec is a matrix", vec=(5, 1))
    yield reshaped(plain, INVALID, "out is too long", out=(5,))
    yield reshaped(plain, LATE, "nothing broadcasts self", self=(1,), mat=(4, 0), vec=(0,))
