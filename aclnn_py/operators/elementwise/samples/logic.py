"""Logical and bitwise operators, and shifts."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.elementwise.samples.table import (
    DEEP,
    NINE_AXES,
    NUMBER,
    Extra,
    Operand,
    Row,
    X,
    boolean,
    sample,
)
from aclnn_py.operators.kit.sampling.cases import INVALID, LATE, tensor, tensor_of

LOGICAL = Row(dt.STANDARD, (X, X), boolean, casts_in_place=True, integer_out=(0, 0))
STRIDED = Extra(
    "nine axes with gaps",
    INVALID,
    INVALID,
    changes={0: tensor(NINE_AXES, strides=(2,) * 9), -1: DEEP},
)
DEEP_COMPLEX = Extra(
    "eight complex axes",
    INVALID,
    INVALID,
    changes=dict.fromkeys(range(3), tensor(NINE_AXES[1:], "complex64")),
)
WIDE_OUT = Extra("a uint32 output", INVALID, 0, changes={-1: dt.UINT32})
WRAPS_ROUND = Extra("a scalar wraps round", 0, 0, dt.INT8, {1: 300})
BOOL_BY_INT = Extra("booleans and an integer, into booleans", INVALID, INVALID, dt.BOOL, {1: 1})
FLOAT_BITS = Extra("a float scalar", INVALID, INVALID, dt.INT32, {1: 1.0})
ALL_WHOLE = (*dt.WHOLE, *dt.WIDE_UNSIGNED)
AND = Row((*dt.WHOLE, dt.UINT16), (X, X))
XOR = Row(dt.WHOLE, (X, X), on_950=ALL_WHOLE)
BY_SCALAR: dict[str, Any] = {
    "parameters": (X, NUMBER),
    "extras": [WRAPS_ROUND, BOOL_BY_INT, FLOAT_BITS],
}
CLAMPED = [
    Extra(
        "counts are clamped",
        0,
        0,
        dtype,
        {0: tensor_of([top] * 3, dtype), 1: tensor_of([counts] * 2, dtype)},
    )
    for dtype, top, counts in [(dt.UINT8, 200, [7, 8, 255]), (dt.INT8, -100, [-1, 8, 127])]
]
SHIFT = Row((*dt.INTEGERS, *dt.WIDE_UNSIGNED), (Operand(-9, 9), Operand(0, 4)))

sample(
    "aclnnLogicalNot",
    "aclnnInplaceLogicalNot",
    lambda x: x == 0,
    LOGICAL.but(dtypes=dt.ORDERED, parameters=(X,), nine_axes=0, extras=[STRIDED]),
)
sample("aclnnLogicalAnd", "aclnnInplaceLogicalAnd", lambda x, y: (x != 0) & (y != 0), LOGICAL)
sample(
    "aclnnLogicalOr",
    "aclnnInplaceLogicalOr",
    lambda x, y: (x != 0) | (y != 0),
    LOGICAL.but(extras=[WIDE_OUT]),
)
sample(
    "aclnnLogicalXor", None, lambda x, y: (x != 0) != (y != 0), LOGICAL.but(extras=[DEEP_COMPLEX])
)
sample(
    "aclnnBitwiseNot", None, lambda x: ~x, XOR.but(parameters=(X,), null=LATE, keeps_dtypes=True)
)
sample("aclnnBitwiseAndTensor", "aclnnInplaceBitwiseAndTensor", operator.and_, AND)
sample("aclnnBitwiseAndScalar", "aclnnInplaceBitwiseAndScalar", operator.and_, AND.but(**BY_SCALAR))
sample(
    "aclnnBitwiseOrTensor", "aclnnInplaceBitwiseOrTensor", operator.or_, AND.but(dtypes=ALL_WHOLE)
)
sample(
    "aclnnBitwiseOrScalar",
    "aclnnInplaceBitwiseOrScalar",
    operator.or_,
    AND.but(on_950=ALL_WHOLE, **BY_SCALAR),
)
sample("aclnnBitwiseXorTensor", "aclnnInplaceBitwiseXorTensor", operator.xor, XOR)
sample("aclnnBitwiseXorScalar", "aclnnInplaceBitwiseXorScalar", operator.xor, XOR.but(**BY_SCALAR))
sample("aclnnLeftShift", None, lambda x, y: x * 2**y, SHIFT)
sample("aclnnLeftShifts", None, lambda x, y: x * 2**y, SHIFT.but(parameters=(X, NUMBER)))
sample("aclnnRightShift", None, lambda x, y: x // 2 ** np.clip(y, 0, 7), SHIFT.but(extras=CLAMPED))
