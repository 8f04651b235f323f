"""Functions of one tensor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.table import (
    POSITIVE,
    SHAPE,
    UNIT,
    Call,
    Extra,
    Row,
    X,
    boolean,
    described,
    floating,
    real_part,
    sample,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, LATE, tensor
from aclnn_py.operators.kit.sampling.formulas import erf, erfc, logistic, sign

FINITE = (0.0, 1.0, -1.0, 0.5, -2.5, 1e-3, 20.0)
TAILS = (np.nan, np.inf, -np.inf, 0.0, 1e-20, -1e-4, 0.04, 0.06, 0.9999, 1.0, -1.0, -3.9, 9.0)
OTHER_FORMAT = {-1: tensor(SHAPE, dt.FLOAT32, "NCHW")}
ONE_FORMAT = Extra("the formats differ", INVALID, INVALID, changes=OTHER_FORMAT)
WIDER_OUT = Extra("a wider output", 0, 0, dt.FLOAT16, {-1: dt.FLOAT32})
NO_WIDER_OUT = WIDER_OUT._replace(on_910b=INVALID, on_950=INVALID)
TILED = Extra(
    "a private format", INVALID, INVALID, changes={0: tensor(SHAPE, dt.FLOAT32, "FRACTAL_NZ")}
)

REAL = Row(dt.ORDERED, out=floating, extras=[WIDER_OUT])
ANY = REAL.but(dtypes=dt.STANDARD)
ABOVE_ZERO = ANY.but(parameters=(POSITIVE,))
ERF = REAL.but(dtypes=(*dt.ALL_FLOATS, dt.INT64, dt.BOOL), corners=TAILS)


def erfinv(y: Any) -> Any:
    """By bisection."""
    low, high = np.zeros(np.shape(y)), np.full(np.shape(y), 6.0)
    for _ in range(48):
        middle = (low + high) / 2
        below = erf(middle) < abs(y)
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return np.select([abs(y) < 1, abs(y) == 1], [low, np.inf], np.nan) * np.sign(y)


def lgamma(x: float) -> float:
    return math.inf if x <= 0 and x == round(x) else math.log(abs(math.gamma(x)))


def logit(x: Any, eps: float) -> Any:
    z = x if eps < 0 else np.clip(x, eps, 1 - eps)
    return np.log(z) - np.log(1 - z)


def logit_slope(x: Any, grad: Any, eps: float) -> Any:
    inside = (x >= max(eps, 0)) & (x <= 1 - max(eps, 0))
    return np.where(inside, grad / (x - x * x), np.nan if eps < 0 else 0)


sample("aclnnSin", "aclnnInplaceSin", np.sin, ANY)
sample("aclnnCos", "aclnnInplaceCos", np.cos, ANY)
sample("aclnnTan", "aclnnInplaceTan", np.tan, ANY)
sample("aclnnAsin", "aclnnInplaceAsin", np.arcsin, REAL.but(parameters=(UNIT,)))
sample("aclnnAcos", "aclnnInplaceAcos", np.arccos, REAL.but(parameters=(UNIT,)))
sample("aclnnAtan", "aclnnInplaceAtan", np.arctan, REAL)
sample("aclnnSinh", "aclnnInplaceSinh", np.sinh, ANY)
sample("aclnnCosh", "aclnnInplaceCosh", np.cosh, ANY)
sample(
    "aclnnTanh",
    "aclnnInplaceTanh",
    np.tanh,
    Row((*dt.FLOATS, *dt.WHOLE), out=floating, extras=[ONE_FORMAT]),
)
sample("aclnnAsinh", "aclnnInplaceAsinh", np.arcsinh, ANY)
sample("aclnnAcosh", "aclnnInplaceAcosh", np.arccosh, ABOVE_ZERO)
sample("aclnnAtanh", "aclnnInplaceAtanh", np.arctanh, ANY.but(parameters=(UNIT,)))
sample(
    "aclnnSinc",
    "aclnnInplaceSinc",
    np.sinc,
    REAL.but(parameters=(UNIT,), null=LATE, corners=(0.0, 0.25, -1.0, np.nan), scale=1),
)
sample("aclnnExp", "aclnnInplaceExp", np.exp, REAL.but(dtypes=(*dt.INEXACT, dt.INT64, dt.BOOL)))
sample("aclnnExp2", "aclnnInplaceExp2", lambda x: 2.0**x, REAL)
sample(
    "aclnnExpm1", "aclnnInplaceExpm1", np.expm1, REAL.but(dtypes=(*dt.FLOATS, dt.INT64, dt.BOOL))
)
sample("aclnnLog", "aclnnInplaceLog", np.log, ABOVE_ZERO)
sample("aclnnLog2", "aclnnInplaceLog2", lambda x: np.log(x) / math.log(2), ABOVE_ZERO)
sample(
    "aclnnLog10",
    "aclnnInplaceLog10",
    lambda x: np.log(x) / math.log(10),
    ABOVE_ZERO.but(extras=[NO_WIDER_OUT]),
)
sample("aclnnLog1p", "aclnnInplaceLog1p", np.log1p, REAL.but(parameters=(POSITIVE,)))
sample("aclnnSqrt", "aclnnInplaceSqrt", np.sqrt, ABOVE_ZERO)
sample("aclnnRsqrt", "aclnnInplaceRsqrt", lambda x: np.sqrt(x) ** -1, ABOVE_ZERO)
sample(
    "aclnnReciprocal",
    "aclnnInplaceReciprocal",
    lambda x: 1.0 / x,
    ABOVE_ZERO.but(extras=[ONE_FORMAT]),
)
sample("aclnnSigmoid", "aclnnInplaceSigmoid", logistic, ANY)
sample("aclnnErf", "aclnnInplaceErf", erf, ERF)
sample("aclnnErfc", "aclnnInplaceErfc", erfc, ERF)
sample(
    "aclnnErfinv",
    "aclnnInplaceErfinv",
    erfinv,
    Row((*dt.FLOATS, *dt.WHOLE), (UNIT,), floating, corners=TAILS),
)
sample(
    "aclnnLgamma",
    None,
    np.vectorize(lgamma, otypes=[float]),
    Row((dt.FLOAT32, dt.FLOAT16, dt.FLOAT64), corners=FINITE, scale=1, extras=[ONE_FORMAT]),
)
NO_EPS = Extra("no clamping", 0, 0, changes={-2: -1.0})
sample("aclnnLogit", None, logit, Row(dt.FLOATS, (UNIT, 0.125), extras=[NO_EPS]))
sample(
    "aclnnLogitGrad",
    None,
    logit_slope,
    Row(
        dt.FLOATS,
        (UNIT, X, 0.125),
        broadcasts=False,
        mixes_dtypes=False,
        corners=FINITE,
        extras=[NO_EPS],
    ),
)

ROUND = Row((*dt.ALL_FLOATS, dt.INT32, dt.INT64), extras=[NO_WIDER_OUT, TILED])
TENS = Extra("to tens", 0, 0, changes={0: tensor(SHAPE, between=(-99, 99)), 1: -1})
TEST = Row((*dt.FLOATS, *dt.WHOLE), out=boolean)
REAL_OF = (dt.FLOAT32, dt.FLOAT16, dt.COMPLEX64)

sample("aclnnCeil", "aclnnInplaceCeil", np.ceil, Row(dt.ALL_FLOATS, extras=[NO_WIDER_OUT]))
sample(
    "aclnnFloor", "aclnnInplaceFloor", np.floor, ROUND.but(dtypes=(*dt.NUMBERS, *dt.WIDE_UNSIGNED))
)
sample(
    "aclnnTrunc",
    "aclnnInplaceTrunc",
    np.trunc,
    Row(dt.FLOATS, on_950=(*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32)),
)
sample("aclnnRound", "aclnnInplaceRound", np.round, ROUND)
sample(
    "aclnnRoundDecimals",
    "aclnnInplaceRoundDecimals",
    np.round,
    ROUND.but(parameters=(X, 1), extras=[TENS]),
)
sample("aclnnFrac", "aclnnInplaceFrac", lambda x: np.fmod(x, 1), Row(dt.BASIC))
sample("aclnnAbs", None, abs, Row((*dt.ORDERED, dt.COMPLEX64), out=real_part, extras=[ONE_FORMAT]))
sample(
    "aclnnNeg", "aclnnInplaceNeg", lambda x: 0 - x, Row((*dt.INEXACT, dt.INT8, dt.INT32, dt.INT64))
)
sample("aclnnSign", None, sign, Row((*dt.INEXACT, dt.INT32, dt.INT64, dt.BOOL), nine_axes=0))
sample("aclnnSignbit", None, lambda x: x < 0, TEST.but(dtypes=dt.ALL_ORDERED, integer_out=(0, 0)))
sample(
    "aclnnNanToNum",
    "aclnnInplaceNanToNum",
    lambda x, *fills: np.select([x != x, x == np.inf, x == -np.inf], fills, x),
    Row((*dt.FLOATS, *dt.WHOLE), (X, 7.0, 8.0, -9.0)),
)
sample("aclnnIsFinite", None, lambda x: abs(x) < np.inf, TEST.but(dtypes=dt.ORDERED))
sample("aclnnIsInf", None, lambda x: abs(x) == np.inf, TEST.but(dtypes=dt.FLOATS))
sample("aclnnIsPosInf", None, np.isposinf, TEST)
sample("aclnnIsNegInf", None, np.isneginf, TEST)
sample(
    "aclnnReal",
    None,
    lambda x: x.real,
    Row((*REAL_OF, dt.COMPLEX128), out=real_part, on_950=REAL_OF),
)
sample(
    "aclnnAngleV2",
    None,
    lambda x: np.arctan2(x.imag, x.real),
    Row(
        (*dt.FLOATS, *dt.WHOLE, dt.COMPLEX64),
        out=lambda dtype: dtype if dtype in dt.FLOATS else dt.FLOAT32,
    ),
)


@described("aclnnSquare", lambda given: {"out": given.self**2})
def square(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.NUMBERS:
        taken = chip.is_950 and dtype in (*dt.FLOATS, *dt.INDEXES)
        yield call(0 if taken else INVALID, dtype, tensor(SHAPE, dtype), tensor(SHAPE, dtype))
