"""Sums, products and the other functions of two numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.samples.table import (
    MODERATE,
    NUMBER,
    POSITIVE,
    Extra,
    Number,
    Operand,
    Row,
    X,
    floating,
    sample,
)
from aclnn_py.operators.kit.sampling.cases import INVALID
from aclnn_py.operators.kit.sampling.formulas import larger, smaller

ALPHA = Number(-0.75, 3)


def add_relu(x: Any, y: Any, alpha: Any) -> Any:
    return np.clip(x + alpha * y, 0, None)


FLOAT_ALPHA = Extra("a float alpha for integers", INVALID, INVALID, dt.INT32, {2: 0.5})
UNIT_ALPHA = Extra("alpha is 1", 0, 0, changes={2: 1})
FLOAT_SCALAR = Extra("a float scalar for integers", 0, 0, dt.INT32, {1: 0.5, -1: dt.FLOAT32})
INTO_INTEGERS = Extra("a float scalar, into integers", INVALID, INVALID, dt.INT32, {1: 0.5})
ADD = Row(dt.STANDARD, (X, X, ALPHA), scale=3, extras=[FLOAT_ALPHA, UNIT_ALPHA])
ADDS = ADD.but(parameters=(X, NUMBER, ALPHA), extras=[*ADD.extras, FLOAT_SCALAR, INTO_INTEGERS])

sample("aclnnAdd", "aclnnInplaceAdd", lambda x, y, alpha: x + alpha * y, ADD)
sample("aclnnAdds", "aclnnInplaceAdds", lambda x, y, alpha: x + alpha * y, ADDS)
sample(
    "aclnnAddV3",
    None,
    lambda x, y, alpha: x + alpha * y,
    ADD.but(dtypes=(*dt.FLOATS, dt.INT32, dt.INT8), parameters=(NUMBER, X, ALPHA)),
)
sample("aclnnAddRelu", "aclnnInplaceAddRelu", add_relu, ADD.but(dtypes=dt.BASIC))
sample("aclnnSub", "aclnnInplaceSub", lambda x, y, alpha: x - alpha * y, ADD)
sample("aclnnSubs", "aclnnInplaceSubs", lambda x, y, alpha: x - alpha * y, ADDS)
sample("aclnnRsub", None, lambda x, y, alpha: y - alpha * x, ADD.but(dtypes=dt.ALL_NUMBERS))
sample("aclnnRsubs", None, lambda x, y, alpha: y - alpha * x, ADDS.but(dtypes=dt.ALL_NUMBERS))
sample(
    "aclnnMul",
    "aclnnInplaceMul",
    lambda x, y: x * y,
    Row(dt.STANDARD, (X, X), integer_out=(INVALID, 0)),
)
sample(
    "aclnnMuls",
    "aclnnInplaceMuls",
    lambda x, y: x * y,
    Row(
        dt.STANDARD,
        (X, NUMBER),
        integer_out=(0, INVALID),
        nine_axes=0,
        extras=[FLOAT_SCALAR, INTO_INTEGERS._replace(on_910b=0)],
    ),
)


def xlogy(x: Any, y: Any) -> Any:
    return np.select([np.isnan(y), x == 0], [np.nan, 0], x * np.log(y))


def complex_of(dtype: DType) -> DType:
    return dt.COMPLEX128 if dtype == dt.FLOAT64 else dt.COMPLEX64


XLOGY = Row((*dt.FLOATS, *dt.WHOLE), (X, POSITIVE), floating)
LOG_ADD_EXP = Row(
    dt.ALL_ORDERED, (X, X), lambda dtype: dtype if dtype in dt.FLOATS else dt.FLOAT32, scale=3
)
HALF_PARTS = Extra("complex32", 0, 0, dt.FLOAT16, {-1: dt.COMPLEX32}, values=False)
PAIR = Row((dt.FLOAT32,), (X, X), complex_of, mixes_dtypes=False, corners=MODERATE)

sample("aclnnMaximum", None, larger, Row(dt.ORDERED, (X, X)))
sample("aclnnMinimum", None, smaller, Row(dt.ORDERED, (X, X)))
sample(
    "aclnnAtan2",
    "aclnnInplaceAtan2",
    np.arctan2,
    Row(dt.ORDERED, (X, X), floating, casts_in_place=True, integer_out=(0, 0)),
)
sample(
    "aclnnXLogYTensor",
    "aclnnInplaceXLogYTensor",
    xlogy,
    XLOGY.but(casts_in_place=True, integer_out=(0, 0)),
)
sample(
    "aclnnXLogYScalarOther",
    "aclnnInplaceXLogYScalarOther",
    xlogy,
    XLOGY.but(parameters=(X, NUMBER)),
)
sample("aclnnXLogYScalarSelf", None, xlogy, XLOGY.but(parameters=(NUMBER, POSITIVE)))
sample("aclnnLogAddExp", None, lambda x, y: np.log(np.exp(x) + np.exp(y)), LOG_ADD_EXP)
sample("aclnnLogAddExp2", None, lambda x, y: np.log2(2.0**x + 2.0**y), LOG_ADD_EXP)
sample(
    "aclnnGcd",
    None,
    np.vectorize(math.gcd, otypes=[int]),
    Row((dt.INT16, dt.INT32, dt.INT64), (Operand(-30, 30),) * 2, on_950=dt.INTEGERS),
)
sample(
    "aclnnComplex",
    None,
    lambda x, y: x + 1j * y,
    PAIR.but(dtypes=(dt.FLOAT32, dt.FLOAT64), unsampled=(dt.FLOAT16,), extras=[HALF_PARTS]),
)
sample("aclnnPolar", None, lambda size, angle: size * np.exp(1j * angle), PAIR)
