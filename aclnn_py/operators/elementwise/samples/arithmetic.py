"""Arithmetic on two and three operands."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.operators.elementwise.samples.formulas import lerp
from aclnn_py.operators.elementwise.samples.table import (
    COMPLEXES,
    FLOATS,
    INTEGERS,
    INVALID,
    LATE,
    NUMBER,
    POSITIVE,
    REALS,
    UNSIGNED,
    WHOLE,
    Extra,
    Number,
    Operand,
    Row,
    X,
    floating,
    sample,
)

STANDARD = (*REALS, *COMPLEXES, *WHOLE)
NOT_BOOL = (*REALS, *COMPLEXES, *INTEGERS)
ORDERED = (*REALS, *WHOLE)
ALPHA = Number(-0.75, 3)
FINITE = (-7.5, -2.0, 0.5, 2.0, 6.0)

FLOAT_ALPHA = Extra("a float alpha for integers", INVALID, INVALID, "int32", {2: 0.5})
UNIT_ALPHA = Extra("alpha is 1", 0, 0, changes={2: 1})
FLOAT_SCALAR = Extra("a float scalar for integers", 0, 0, "int32", {1: 0.5, -1: "float32"})
INTO_INTEGERS = Extra("a float scalar, into integers", INVALID, INVALID, "int32", {1: 0.5})
ADD = Row(STANDARD, (X, X, ALPHA), scale=3, extras=[FLOAT_ALPHA, UNIT_ALPHA])
ADDS = ADD.but(parameters=(X, NUMBER, ALPHA), extras=[*ADD.extras, FLOAT_SCALAR, INTO_INTEGERS])

sample("Add+", lambda x, y, alpha: x + alpha * y, ADD)
sample("Adds+", lambda x, y, alpha: x + alpha * y, ADDS)
sample(
    "AddV3",
    lambda x, y, alpha: x + alpha * y,
    ADD.but(dtypes=(*FLOATS, "int32", "int8"), parameters=(NUMBER, X, ALPHA)),
)
sample("Sub+", lambda x, y, alpha: x - alpha * y, ADD)
sample("Subs+", lambda x, y, alpha: x - alpha * y, ADDS)
sample("Rsub", lambda x, y, alpha: y - alpha * x, ADD.but(dtypes=NOT_BOOL))
sample("Rsubs", lambda x, y, alpha: y - alpha * x, ADDS.but(dtypes=NOT_BOOL))
sample("Mul+", lambda x, y: x * y, Row(STANDARD, (X, X), integer_out=(INVALID, 0)))
sample(
    "Muls+",
    lambda x, y: x * y,
    Row(
        STANDARD,
        (X, NUMBER),
        integer_out=(0, INVALID),
        nine_axes=0,
        extras=[FLOAT_SCALAR, INTO_INTEGERS._replace(on_910b=0)],
    ),
)


def quotient(x: Any, y: Any, mode: int) -> Any:
    return (np.asarray, np.trunc, np.floor)[mode](x / y)


def modulo(x: Any, y: Any) -> Any:
    return x - y * np.floor(x / y)


DIV = Row(STANDARD, (X, POSITIVE), floating, casts_in_place="910B")
MODES = [
    Extra("exact", 0, 0, changes={2: 0}),
    Extra("exact, of doubles", 0, 0, "float64", {2: 0}),
    Extra("floored", 0, 0, changes={2: 2}),
    Extra("floored integers", 0, 0, "int64", {2: 2}),
    Extra("floored, into integers", INVALID, INVALID, changes={2: 2, -1: "int32"}),
    Extra("an unknown mode", INVALID, INVALID, changes={2: 3}),
]
DIV_MOD = Row(
    ORDERED,
    (Operand(-9, 9), POSITIVE, 1),
    integer_out=(INVALID, 0),
    single_on=("910B",),
    extras=MODES,
    corners=FINITE,
    of_both_forms=[Extra(dtype, 0, 0, dtype, {2: 0}) for dtype in COMPLEXES],
)
FLOORED = Row(ORDERED, (Operand(-9, 9), POSITIVE), integer_out=(0, INVALID), corners=FINITE)
FMOD = FLOORED.but(dtypes=(*REALS, "int8", "uint8", "int32", "int64"), integer_out=(0, 0), scale=9)
REMAINDER = FMOD.but(dtypes=(*REALS, "int32", "int64"), integer_out=(INVALID, INVALID))
BY_SCALAR = (Operand(-9, 9), Number(-1.5, 2))

sample("Div+", lambda x, y: x / y, DIV)
sample("Divs+", lambda x, y: x / y, DIV.but(parameters=(X, NUMBER)))
sample("DivMod+", quotient, DIV_MOD)
sample("DivMods+", quotient, DIV_MOD.but(parameters=(*BY_SCALAR, 1)))
sample("FloorDivide+", lambda x, y: np.floor(x / y), FLOORED)
sample("FloorDivides+", lambda x, y: np.floor(x / y), FLOORED.but(parameters=BY_SCALAR))
sample("FmodTensor+", lambda x, y: x - y * np.trunc(x / y), FMOD)
sample("FmodScalar+", lambda x, y: x - y * np.trunc(x / y), FMOD.but(parameters=BY_SCALAR))
sample("RemainderTensorTensor+", modulo, REMAINDER)
sample("RemainderTensorScalar+", modulo, REMAINDER.but(parameters=BY_SCALAR))
sample(
    "RemainderScalarTensor",
    modulo,
    REMAINDER.but(parameters=(Number(-7.5, -7), POSITIVE), null=LATE),
)

BOOL_BASE = Extra("a bool base", 0, 0, "int32", {0: "bool"})
BOOL_EXPONENT = Extra("a bool exponent", 0, 0, "int32", {1: "bool"})
NEGATIVE = Extra("a negative integer exponent", 0, INVALID, "int32", {1: -1})
TOO_LARGE = Extra("an exponent too large for float16", 0, INVALID, "float16", {1: 1e6})
USUAL_EXPONENTS = [Extra(f"to the {y}", 0, 0, changes={1: y}) for y in (2, 3, 0.5, -0.5, -1, -2, 0)]
POW = Row(NOT_BOOL, (POSITIVE, Operand(0, 3)))

sample("PowTensorTensor+", lambda x, y: (x * 1.0) ** y, POW.but(extras=[BOOL_BASE]))
sample(
    "PowTensorScalar+",
    lambda x, y: (x * 1.0) ** y,
    POW.but(
        parameters=(POSITIVE, NUMBER), extras=[BOOL_BASE, NEGATIVE, TOO_LARGE, *USUAL_EXPONENTS]
    ),
)
sample(
    "PowScalarTensor",
    lambda x, y: (x * 1.0) ** y,
    POW.but(parameters=(NUMBER, Operand(0, 3)), extras=[BOOL_EXPONENT]),
)


def xlogy(x: Any, y: Any) -> Any:
    return np.select([np.isnan(y), x == 0], [np.nan, 0], x * np.log(y))


def complex_of(dtype: str) -> str:
    return "complex128" if dtype == "float64" else "complex64"


XLOGY = Row((*FLOATS, *WHOLE), (X, POSITIVE), floating)
LOG_ADD_EXP = Row(
    (*ORDERED, *UNSIGNED), (X, X), lambda dtype: dtype if dtype in FLOATS else "float32", scale=3
)
PAIR = Row(("float32",), (X, X), complex_of, mixes_dtypes=False, corners=FINITE)

sample("Maximum", lambda x, y: np.where((x > y) | (x != x), x, y), Row(ORDERED, (X, X)))
sample("Minimum", lambda x, y: np.where((x < y) | (x != x), x, y), Row(ORDERED, (X, X)))
sample(
    "Atan2+", np.arctan2, Row(ORDERED, (X, X), floating, casts_in_place=True, integer_out=(0, 0))
)
sample("XLogYTensor+", xlogy, XLOGY.but(casts_in_place=True, integer_out=(0, 0)))
sample("XLogYScalarOther+", xlogy, XLOGY.but(parameters=(X, NUMBER)))
sample("XLogYScalarSelf", xlogy, XLOGY.but(parameters=(NUMBER, POSITIVE)))
sample("LogAddExp", lambda x, y: np.log(np.exp(x) + np.exp(y)), LOG_ADD_EXP)
sample("LogAddExp2", lambda x, y: np.log2(2.0**x + 2.0**y), LOG_ADD_EXP)
sample(
    "Gcd",
    np.vectorize(math.gcd, otypes=[int]),
    Row(("int16", "int32", "int64"), (Operand(-30, 30),) * 2, on_950=INTEGERS),
)
sample(
    "Complex",
    lambda x, y: x + 1j * y,
    PAIR.but(dtypes=("float32", "float64"), unsampled=("float16",)),
)
sample("Polar", lambda size, angle: size * np.exp(1j * angle), PAIR)

LERP = Row(FLOATS, (X, X, X), mixes_dtypes=False, nine_axes=0, corners=FINITE, scale=9)
HEAVY = Extra("a weight near the end", 0, 0, changes={2: 0.875})
TERNARY = Row((*REALS, "int64"), (X, X, POSITIVE, NUMBER), scale=9)

sample("Lerp+", lerp, LERP)
sample("Lerps+", lerp, LERP.but(parameters=(X, X, 0.25), extras=[HEAVY]))
sample(
    "Addcmul+",
    lambda x, y, z, value: x + value * (y * z),
    TERNARY.but(dtypes=(*REALS, "int8", "uint8", "int32", "int64")),
)
sample("Addcdiv+", lambda x, y, z, value: x + value * (y / z), TERNARY)
