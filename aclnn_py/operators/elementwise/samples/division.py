"""Division and remainders."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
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
from aclnn_py.operators.kit.sampling.cases import INVALID, LATE


def quotient(x: Any, y: Any, mode: int) -> Any:
    return (np.asarray, np.trunc, np.floor)[mode](x / y)


def modulo(x: Any, y: Any) -> Any:
    return x - y * np.floor(x / y)


DIV = Row(dt.STANDARD, (X, POSITIVE), floating, casts_in_place="910B")
MODES = [
    Extra("exact", 0, 0, changes={2: 0}),
    Extra("exact, of doubles", 0, 0, dt.FLOAT64, {2: 0}),
    Extra("floored", 0, 0, changes={2: 2}),
    Extra("floored integers", 0, 0, dt.INT64, {2: 2}),
    Extra("floored, into integers", INVALID, INVALID, changes={2: 2, -1: dt.INT32}),
    Extra("an unknown mode", INVALID, INVALID, changes={2: 3}),
]
DIV_MOD = Row(
    dt.ORDERED,
    (Operand(-9, 9), POSITIVE, 1),
    integer_out=(INVALID, 0),
    single_on=("910B",),
    extras=MODES,
    corners=MODERATE,
    of_both_forms=[Extra(dtype.name, 0, 0, dtype, {2: 0}) for dtype in dt.COMPLEXES],
)
FLOORED = Row(dt.ORDERED, (Operand(-9, 9), POSITIVE), integer_out=(0, INVALID), corners=MODERATE)
FMOD = FLOORED.but(
    dtypes=(*dt.ALL_FLOATS, dt.INT8, dt.UINT8, dt.INT32, dt.INT64), integer_out=(0, 0), scale=9
)
REMAINDER = FMOD.but(dtypes=(*dt.ALL_FLOATS, dt.INT32, dt.INT64), integer_out=(INVALID, INVALID))
BY_SCALAR = (Operand(-9, 9), Number(-1.5, 2))

sample("aclnnDiv", "aclnnInplaceDiv", lambda x, y: x / y, DIV)
sample("aclnnDivs", "aclnnInplaceDivs", lambda x, y: x / y, DIV.but(parameters=(X, NUMBER)))
sample("aclnnDivMod", "aclnnInplaceDivMod", quotient, DIV_MOD)
sample("aclnnDivMods", "aclnnInplaceDivMods", quotient, DIV_MOD.but(parameters=(*BY_SCALAR, 1)))
sample("aclnnFloorDivide", "aclnnInplaceFloorDivide", lambda x, y: np.floor(x / y), FLOORED)
sample(
    "aclnnFloorDivides",
    "aclnnInplaceFloorDivides",
    lambda x, y: np.floor(x / y),
    FLOORED.but(parameters=BY_SCALAR),
)
sample("aclnnFmodTensor", "aclnnInplaceFmodTensor", lambda x, y: x - y * np.trunc(x / y), FMOD)
sample(
    "aclnnFmodScalar",
    "aclnnInplaceFmodScalar",
    lambda x, y: x - y * np.trunc(x / y),
    FMOD.but(parameters=BY_SCALAR),
)
sample("aclnnRemainderTensorTensor", "aclnnInplaceRemainderTensorTensor", modulo, REMAINDER)
sample(
    "aclnnRemainderTensorScalar",
    "aclnnInplaceRemainderTensorScalar",
    modulo,
    REMAINDER.but(parameters=BY_SCALAR),
)
sample(
    "aclnnRemainderScalarTensor",
    None,
    modulo,
    REMAINDER.but(parameters=(Number(-7.5, -7), POSITIVE), null=LATE),
)
