"""Comparisons."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.table import (
    DEEP,
    PLAIN,
    SHAPE,
    Call,
    Extra,
    Number,
    Row,
    X,
    boolean,
    described,
    sample,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, tensor, tensor_of

COMPLEX_OUT = Extra("a complex output", INVALID, 0, changes={-1: dt.COMPLEX64})
FRACTION = Extra("integers against a fraction", 0, 0, dt.INT32, {1: 0.5})
ORDER = Row(dt.ALL_ORDERED, (X, X), boolean, casts_in_place=True, integer_out=(0, 0))
EQUALITY = ORDER.but(dtypes=dt.STANDARD, on_950=(*dt.STANDARD, dt.UINT64))
AT_MOST = ORDER.but(
    dtypes=(*dt.ORDERED, dt.UINT16),
    on_950=(*dt.ORDERED, dt.UINT16, dt.UINT64),
    extras=[COMPLEX_OUT],
)

BELOW = ORDER.but(extras=[COMPLEX_OUT])


def with_scalar(row: Row) -> Row:
    return row.but(parameters=(X, Number(1.0, 1)), extras=[*row.extras, FRACTION])


sample("aclnnEqTensor", "aclnnInplaceEqTensor", operator.eq, EQUALITY)
sample("aclnnNeTensor", "aclnnInplaceNeTensor", operator.ne, EQUALITY)
sample("aclnnGtTensor", "aclnnInplaceGtTensor", operator.gt, ORDER)
sample("aclnnGeTensor", "aclnnInplaceGeTensor", operator.ge, ORDER)
sample("aclnnLtTensor", "aclnnInplaceLtTensor", operator.lt, BELOW)
sample("aclnnLeTensor", "aclnnInplaceLeTensor", operator.le, AT_MOST)
sample("aclnnEqScalar", "aclnnInplaceEqScalar", operator.eq, with_scalar(EQUALITY))
sample("aclnnNeScalar", "aclnnInplaceNeScalar", operator.ne, with_scalar(EQUALITY))
sample("aclnnGtScalar", "aclnnInplaceGtScalar", operator.gt, with_scalar(ORDER))
sample("aclnnGeScalar", "aclnnInplaceGeScalar", operator.ge, with_scalar(ORDER))
sample("aclnnLtScalar", "aclnnInplaceLtScalar", operator.lt, with_scalar(BELOW))
sample("aclnnLeScalar", "aclnnInplaceLeScalar", operator.le, with_scalar(AT_MOST))


def is_close(x: float, y: float, rtol: float, atol: float, equal_nan: bool) -> bool:
    if math.isfinite(x) and math.isfinite(y):
        return abs(x - y) <= atol + rtol * abs(y)
    return x == y or (equal_nan and math.isnan(x) and math.isnan(y))


sample(
    "aclnnIsClose",
    None,
    np.vectorize(is_close, otypes=[bool]),
    Row(
        dt.ORDERED,
        (X, X, 0.5, 1.0, True),
        boolean,
        mixes_dtypes=False,
        integer_out=(INVALID, INVALID),
    ),
)


@described("aclnnEqual", lambda a: {"out": np.array([a.self.tolist() == a.other.tolist()])})
def equal(chip: Chip, call: Call) -> Iterator[Case]:
    out = tensor((1,), dt.BOOL)
    for dtype in dt.ALL_ORDERED:
        yield call(0, dtype, tensor_of([1, 0], dtype), tensor_of([1, 0], dtype), out)
    yield call(0, "other values", PLAIN, PLAIN, out)
    yield call(0, "other shapes", tensor_of([1, 1]), tensor_of([1]), out)
    yield call(0, "other dtypes", tensor_of([3], dt.INT8), tensor_of([3]), out)
    yield call(0, "NaN", tensor_of([np.nan]), tensor_of([np.nan]), out)
    yield call(0, "empty", tensor((0,)), tensor((0,)), out)
    yield call(INVALID, "complex", tensor(SHAPE, dt.COMPLEX64), PLAIN, out)
    yield call(INVALID, "nine axes", DEEP, DEEP, out)
    yield call(INVALID, "a 0-d output", PLAIN, PLAIN, tensor((), dt.BOOL))
