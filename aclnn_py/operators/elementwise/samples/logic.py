"""Comparisons, logical and bitwise operators, and clamping."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from aclnn_py.operators.elementwise.samples.table import (
    COMPLEXES,
    INTEGERS,
    INVALID,
    LATE,
    NULL,
    NUMBER,
    REALS,
    UNSIGNED,
    WHOLE,
    Extra,
    Number,
    Operand,
    Row,
    X,
    boolean,
    sample,
)

ORDERED = (*REALS, *WHOLE)
STANDARD = (*ORDERED, *COMPLEXES)
WITH_SCALAR = (X, Number(1.0, 1))

COMPLEX_OUT = Extra("a complex output", INVALID, 0, changes={-1: "complex64"})
FRACTION = Extra("integers against a fraction", 0, 0, "int32", {1: 0.5})
ORDER = Row((*ORDERED, *UNSIGNED), (X, X), boolean, casts_in_place=True, integer_out=(0, 0))
EQUALITY = ORDER.but(dtypes=STANDARD, on_950=(*STANDARD, "uint64"))
AT_MOST = ORDER.but(
    dtypes=(*ORDERED, "uint16"), on_950=(*ORDERED, "uint16", "uint64"), extras=[COMPLEX_OUT]
)

for name, compare, row in [
    ("Eq", operator.eq, EQUALITY),
    ("Ne", operator.ne, EQUALITY),
    ("Gt", operator.gt, ORDER),
    ("Ge", operator.ge, ORDER),
    ("Lt", operator.lt, ORDER.but(extras=[COMPLEX_OUT])),
    ("Le", operator.le, AT_MOST),
]:
    sample(f"{name}Tensor+", compare, row)
    sample(
        f"{name}Scalar+", compare, row.but(parameters=WITH_SCALAR, extras=[*row.extras, FRACTION])
    )


def is_close(x: float, y: float, rtol: float, atol: float, equal_nan: bool) -> bool:
    if math.isfinite(x) and math.isfinite(y):
        return abs(x - y) <= atol + rtol * abs(y)
    return x == y or (equal_nan and math.isnan(x) and math.isnan(y))


sample(
    "IsClose",
    np.vectorize(is_close, otypes=[bool]),
    Row(ORDERED, (X, X, 0.5, 1.0, True), boolean, mixes_dtypes=False, integer_out=None),
)

LOGICAL = ORDER.but(dtypes=STANDARD)
WIDE_OUT = Extra("a uint32 output", INVALID, 0, changes={-1: "uint32"})
NARROW = Extra("a scalar wraps round", 0, 0, "int8", {1: 300})
BOOL_BY_INT = Extra("booleans and an integer, into booleans", INVALID, INVALID, "bool", {1: 1})
ALL_WHOLE = (*WHOLE, *UNSIGNED)
AND = Row((*WHOLE, "uint16"), (X, X))
XOR = Row(WHOLE, (X, X), on_950=ALL_WHOLE)
BY_SCALAR: dict[str, Any] = {"parameters": (X, NUMBER), "extras": [NARROW, BOOL_BY_INT]}
SHIFT = Row((*INTEGERS, *UNSIGNED), (Operand(-9, 9), Operand(0, 4)))

sample("LogicalNot+", lambda x: x == 0, LOGICAL.but(dtypes=ORDERED, parameters=(X,), nine_axes=0))
sample("LogicalAnd+", lambda x, y: (x != 0) & (y != 0), LOGICAL)
sample("LogicalOr+", lambda x, y: (x != 0) | (y != 0), LOGICAL.but(extras=[WIDE_OUT]))
sample("LogicalXor", lambda x, y: (x != 0) != (y != 0), LOGICAL)
sample("BitwiseNot", lambda x: ~x, XOR.but(parameters=(X,), null=LATE, keeps_dtypes=True))
sample("BitwiseAndTensor+", operator.and_, AND)
sample("BitwiseAndScalar+", operator.and_, AND.but(**BY_SCALAR))
sample("BitwiseOrTensor+", operator.or_, AND.but(dtypes=ALL_WHOLE))
sample("BitwiseOrScalar+", operator.or_, AND.but(on_950=ALL_WHOLE, **BY_SCALAR))
sample("BitwiseXorTensor+", operator.xor, XOR)
sample("BitwiseXorScalar+", operator.xor, XOR.but(**BY_SCALAR))
sample("LeftShift", lambda x, y: x * 2**y, SHIFT)
sample("LeftShifts", lambda x, y: x * 2**y, SHIFT.but(parameters=(X, NUMBER)))
sample("RightShift", lambda x, y: x // 2**y, SHIFT)


def clamp(x: Any, low: Any, high: Any) -> Any:
    if low is not None:
        x = np.where((x < low) | (low != low), low, x)
    return x if high is None else np.where((x > high) | (high != high), high, x)


CLAMP = Row((*REALS, *INTEGERS), (X, NUMBER))
BOUNDS = [
    Extra("no lower bound", 0, 0, changes={1: None}),
    Extra("no upper bound", 0, 0, changes={2: None}),
    Extra("no bound", NULL, NULL, changes={1: None, 2: None}),
]
CROSSED = Extra("the upper bound wins", 0, 0, changes={1: 2.0, 2: -1.0})
FLOAT_BOUND = Extra("a float bound, into integers", 0, INVALID, "int32", {1: 1.0})

sample(
    "Clamp",
    clamp,
    CLAMP.but(parameters=(X, Number(-1.0, 1), NUMBER), extras=[*BOUNDS, CROSSED, FLOAT_BOUND]),
)
sample("ClampTensor", clamp, CLAMP.but(parameters=(X, X, X), extras=BOUNDS))
sample("ClampMin", lambda x, low: clamp(x, low, None), CLAMP)
sample("ClampMax+", lambda x, high: clamp(x, None, high), CLAMP)
sample("ClampMinTensor+", lambda x, low: clamp(x, low, None), CLAMP.but(parameters=(X, X)))
sample("ClampMaxTensor+", lambda x, high: clamp(x, None, high), CLAMP.but(parameters=(X, X)))
