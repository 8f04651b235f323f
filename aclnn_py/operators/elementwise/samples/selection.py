"""Where, masked fill and clamp."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.samples.copying import filled
from aclnn_py.operators.elementwise.samples.table import (
    DEEP,
    MASK,
    NUMBER,
    PLAIN,
    SHAPE,
    Call,
    Extra,
    Number,
    Row,
    X,
    described,
    sample,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, NULL, tensor
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

MASKABLE = (*dt.FLOATS, dt.INT8, dt.INT32, dt.INT64, dt.BOOL)


def masked(given: Arguments) -> Expected:
    return filled(np.where(given.mask, given.value, given.selfRef), given)


def masked_cases(call: Call, value: Callable[[DType], Any]) -> Iterator[Case]:
    for dtype in dt.ORDERED:
        status = 0 if dtype in MASKABLE else INVALID
        yield call(status, dtype, tensor(SHAPE, dtype), tensor(SHAPE, dt.BOOL), value(dtype))
    yield call(0, "broadcast", PLAIN, MASK, value(dt.INT32))
    yield call(INVALID, "the mask is the larger", tensor(()), MASK, value(dt.FLOAT32))
    yield call(INVALID, "nine axes", DEEP, tensor((), "bool"), value(dt.FLOAT32))
    yield call(INVALID, "a uint8 mask", PLAIN, tensor(SHAPE, dt.UINT8), value(dt.FLOAT32))
    yield call(NULL, "NULL", PLAIN, None, value(dt.FLOAT32))


@described("aclnnInplaceMaskedFillScalar", masked)
def masked_fill_scalar(chip: Chip, call: Call) -> Iterator[Case]:
    yield from masked_cases(call, NUMBER.of)
    yield call(0, "as attention masks", tensor(SHAPE, dt.FLOAT16), MASK, -np.inf)


@described("aclnnInplaceMaskedFillTensor", masked)
def masked_fill_tensor(chip: Chip, call: Call) -> Iterator[Case]:
    yield from masked_cases(call, lambda dtype: tensor((), dtype))
    yield call(INVALID, "a float64 value", PLAIN, MASK, tensor((), "float64"))
    yield call(INVALID, "value has an axis", PLAIN, MASK, tensor((1,)))


@described("aclnnSWhere", lambda a: {"out": Exact(np.where(a.condition != 0, a.self, a.other))})
def where(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_STANDARD:
        values = tensor(SHAPE, dtype)
        yield call(0, dtype, tensor(SHAPE, dt.BOOL), values, values, values)
    yield call(0, "mixed", tensor((3,), dt.UINT8), tensor((2, 1), dt.INT32), tensor(()), PLAIN)
    yield call(0, "empty", MASK, tensor((0, 3)), tensor(()), tensor((0, 3)))
    yield call(INVALID, "an 8-bit float", MASK, tensor(SHAPE, "float8_e5m2"), PLAIN, PLAIN)
    yield call(INVALID, "nine axes", tensor((), "bool"), DEEP, DEEP, DEEP)
    yield call(INVALID, "shapes that do not broadcast", MASK, tensor(2), PLAIN, PLAIN)
    yield call(INVALID, "a float condition", PLAIN, PLAIN, PLAIN, PLAIN)
    yield call(INVALID, "out is too small", MASK, PLAIN, PLAIN, tensor((3,)))
    yield call(NULL, "NULL", None, PLAIN, PLAIN, PLAIN)


def clamp(x: Any, low: Any, high: Any) -> Any:
    if low is not None:
        x = np.where((x < low) | (low != low), low, x)
    return x if high is None else np.where((x > high) | (high != high), high, x)


CLAMP = Row(dt.NUMBERS, (X, NUMBER))
BOUNDS = [
    Extra("no lower bound", 0, 0, changes={1: None}),
    Extra("no upper bound", 0, 0, changes={2: None}),
    Extra("no bound", NULL, NULL, changes={1: None, 2: None}),
]
BOOL_SELF = Extra("booleans between floats", INVALID, INVALID, changes={0: dt.BOOL})
CROSSED = Extra("the upper bound wins", 0, 0, changes={1: 2.0, 2: -1.0})
FLOAT_BOUND = Extra("a float bound, into integers", 0, INVALID, dt.INT32, {1: 1.0})

sample(
    "aclnnClamp",
    None,
    clamp,
    CLAMP.but(parameters=(X, Number(-1.0, 1), NUMBER), extras=[*BOUNDS, CROSSED, FLOAT_BOUND]),
)
sample(
    "aclnnClampTensor", None, clamp, CLAMP.but(parameters=(X, X, X), extras=[*BOUNDS, BOOL_SELF])
)
sample("aclnnClampMin", None, lambda x, low: clamp(x, low, None), CLAMP)
sample("aclnnClampMax", "aclnnInplaceClampMax", lambda x, high: clamp(x, None, high), CLAMP)
sample(
    "aclnnClampMinTensor",
    "aclnnInplaceClampMinTensor",
    lambda x, low: clamp(x, low, None),
    CLAMP.but(parameters=(X, X)),
)
sample(
    "aclnnClampMaxTensor",
    "aclnnInplaceClampMaxTensor",
    lambda x, high: clamp(x, None, high),
    CLAMP.but(parameters=(X, X)),
)


@described("aclnnMaskedScale", lambda given: {"out": given.self * given.mask * given.scale})
def masked_scale(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype, mask in zip(dt.FLOATS, ("uint8", "int8", "float32"), strict=True):
        values = tensor(SHAPE, dtype)
        yield call(0 if chip.is_950 else INVALID, dtype, values, tensor(SHAPE, mask), 1.25, values)
    yield call(INVALID, "a bool mask", PLAIN, tensor(SHAPE, "bool"), 1.25, PLAIN)
    yield call(INVALID, "nothing broadcasts", PLAIN, tensor(3), 1.25, PLAIN)
    yield call(INVALID, "another dtype", PLAIN, PLAIN, 1.25, tensor(SHAPE, "float16"))
