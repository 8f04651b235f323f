"""Functions of one tensor."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.operators.elementwise.samples.formulas import erf, erfc, logistic, sign
from aclnn_py.operators.elementwise.samples.table import (
    COMPLEXES,
    FLOATS,
    INTEGERS,
    INVALID,
    LATE,
    POSITIVE,
    REALS,
    SHAPE,
    UNIT,
    UNSIGNED,
    WHOLE,
    Extra,
    Row,
    X,
    boolean,
    floating,
    real_part,
    sample,
)
from aclnn_py.operators.kit.sampling.cases import tensor

FINITE = (0.0, 1.0, -1.0, 0.5, -2.5, 1e-3, 20.0)
TAILS = (np.nan, np.inf, -np.inf, 0.0, 1e-20, -1e-4, 0.04, 0.06, 0.9999, 1.0, -1.0, -3.9, 9.0)
OTHER_FORMAT = {-1: tensor(SHAPE, "float32", "NCHW")}
ONE_FORMAT = Extra("the formats differ", INVALID, INVALID, changes=OTHER_FORMAT)
WIDER_OUT = Extra("a wider output", 0, 0, "float16", {-1: "float32"})
NO_WIDER_OUT = WIDER_OUT._replace(on_910b=INVALID, on_950=INVALID)
TILED = Extra(
    "a private format", INVALID, INVALID, changes={0: tensor(SHAPE, "float32", "FRACTAL_NZ")}
)

REAL = Row((*REALS, *WHOLE), out=floating, extras=[WIDER_OUT])
ANY = REAL.but(dtypes=(*REALS, *COMPLEXES, *WHOLE))
ABOVE_ZERO = ANY.but(parameters=(POSITIVE,))
ERF = REAL.but(dtypes=(*REALS, "int64", "bool"), corners=TAILS)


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


sample("Sin+", np.sin, ANY)
sample("Cos+", np.cos, ANY)
sample("Tan+", np.tan, ANY)
sample("Asin+", np.arcsin, REAL.but(parameters=(UNIT,)))
sample("Acos+", np.arccos, REAL.but(parameters=(UNIT,)))
sample("Atan+", np.arctan, REAL)
sample("Sinh+", np.sinh, ANY)
sample("Cosh+", np.cosh, ANY)
sample("Tanh+", np.tanh, Row((*FLOATS, *WHOLE), out=floating, extras=[ONE_FORMAT]))
sample("Asinh+", np.arcsinh, ANY)
sample("Acosh+", np.arccosh, ABOVE_ZERO)
sample("Atanh+", np.arctanh, ANY.but(parameters=(UNIT,)))
sample(
    "Sinc+",
    np.sinc,
    REAL.but(parameters=(UNIT,), null=LATE, corners=(0.0, 0.25, -1.0, np.nan), scale=1),
)
sample("Exp+", np.exp, REAL.but(dtypes=(*REALS, *COMPLEXES, "int64", "bool")))
sample("Exp2+", lambda x: 2.0**x, REAL)
sample("Expm1+", np.expm1, REAL.but(dtypes=(*FLOATS, "int64", "bool")))
sample("Log+", np.log, ABOVE_ZERO)
sample("Log2+", lambda x: np.log(x) / math.log(2), ABOVE_ZERO)
sample("Log10+", lambda x: np.log(x) / math.log(10), ABOVE_ZERO.but(extras=[NO_WIDER_OUT]))
sample("Log1p+", np.log1p, REAL.but(parameters=(POSITIVE,)))
sample("Sqrt+", np.sqrt, ABOVE_ZERO)
sample("Rsqrt+", lambda x: np.sqrt(x) ** -1, ABOVE_ZERO)
sample("Reciprocal+", lambda x: 1.0 / x, ABOVE_ZERO.but(extras=[ONE_FORMAT]))
sample("Sigmoid+", logistic, ANY)
sample("Erf+", erf, ERF)
sample("Erfc+", erfc, ERF)
sample("Erfinv+", erfinv, Row((*FLOATS, *WHOLE), (UNIT,), floating, corners=TAILS))
sample(
    "Lgamma",
    np.vectorize(lgamma, otypes=[float]),
    Row(("float32", "float16", "float64"), corners=FINITE, scale=1, extras=[ONE_FORMAT]),
)
NO_EPS = Extra("no clamping", 0, 0, changes={-2: -1.0})
sample("Logit", logit, Row(FLOATS, (UNIT, 0.125), extras=[NO_EPS]))
sample(
    "LogitGrad",
    logit_slope,
    Row(
        FLOATS,
        (UNIT, X, 0.125),
        broadcasts=False,
        mixes_dtypes=False,
        corners=FINITE,
        extras=[NO_EPS],
    ),
)

ROUND = Row((*REALS, "int32", "int64"), extras=[NO_WIDER_OUT, TILED])
TENS = Extra("to tens", 0, 0, changes={0: tensor(SHAPE, between=(-99, 99)), 1: -1})
TEST = Row((*FLOATS, *WHOLE), out=boolean)
REAL_OF = ("float32", "float16", "complex64")

sample("Ceil+", np.ceil, Row(REALS, extras=[NO_WIDER_OUT]))
sample("Floor+", np.floor, ROUND.but(dtypes=(*REALS, *INTEGERS, *UNSIGNED)))
sample("Trunc+", np.trunc, Row(FLOATS, on_950=(*FLOATS, "int8", "uint8", "int32")))
sample("Round+", np.round, ROUND)
sample("RoundDecimals+", np.round, ROUND.but(parameters=(X, 1), extras=[TENS]))
sample("Frac+", lambda x: np.fmod(x, 1), Row((*FLOATS, *INTEGERS)))
sample("Abs", abs, Row((*REALS, *WHOLE, "complex64"), out=real_part, extras=[ONE_FORMAT]))
sample("Neg+", lambda x: 0 - x, Row((*REALS, *COMPLEXES, "int8", "int32", "int64")))
sample("Sign", sign, Row((*REALS, *COMPLEXES, "int32", "int64", "bool"), nine_axes=0))
sample("Signbit", lambda x: x < 0, TEST.but(dtypes=(*REALS, *WHOLE, *UNSIGNED), integer_out=(0, 0)))
sample(
    "NanToNum+",
    lambda x, *fills: np.select([x != x, x == np.inf, x == -np.inf], fills, x),
    Row((*FLOATS, *WHOLE), (X, 7.0, 8.0, -9.0)),
)
sample("IsFinite", lambda x: abs(x) < np.inf, TEST.but(dtypes=(*REALS, *WHOLE)))
sample("IsInf", lambda x: abs(x) == np.inf, TEST.but(dtypes=FLOATS))
sample("IsPosInf", np.isposinf, TEST)
sample("IsNegInf", np.isneginf, TEST)
sample("Real", lambda x: x.real, Row((*REAL_OF, "complex128"), out=real_part, on_950=REAL_OF))
sample(
    "AngleV2",
    lambda x: np.arctan2(x.imag, x.real),
    Row((*FLOATS, *WHOLE, "complex64"), out=lambda dtype: dtype if dtype in FLOATS else "float32"),
)
