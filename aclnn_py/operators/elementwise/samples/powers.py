"""Powers."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.elementwise.samples.table import (
    NUMBER,
    POSITIVE,
    Extra,
    Operand,
    Row,
    sample,
)
from aclnn_py.operators.kit.sampling.cases import INVALID

BOOL_BASE = Extra("a bool base", 0, 0, dt.INT32, {0: dt.BOOL})
BOOL_EXPONENT = Extra("a bool exponent", 0, 0, dt.INT32, {1: dt.BOOL})
NEGATIVE = Extra("a negative integer exponent", 0, INVALID, dt.INT32, {1: -1})
TOO_LARGE = Extra("an exponent too large for float16", 0, INVALID, dt.FLOAT16, {1: 1e6})
USUAL_EXPONENTS = [Extra(f"to the {y}", 0, 0, changes={1: y}) for y in (2, 3, 0.5, -0.5, -1, -2, 0)]
POW = Row(dt.ALL_NUMBERS, (POSITIVE, Operand(0, 3)))

sample(
    "aclnnPowTensorTensor",
    "aclnnInplacePowTensorTensor",
    lambda x, y: (x * 1.0) ** y,
    POW.but(extras=[BOOL_BASE]),
)
sample(
    "aclnnPowTensorScalar",
    "aclnnInplacePowTensorScalar",
    lambda x, y: (x * 1.0) ** y,
    POW.but(
        parameters=(POSITIVE, NUMBER), extras=[BOOL_BASE, NEGATIVE, TOO_LARGE, *USUAL_EXPONENTS]
    ),
)
sample(
    "aclnnPowScalarTensor",
    None,
    lambda x, y: (x * 1.0) ** y,
    POW.but(parameters=(NUMBER, Operand(0, 3)), extras=[BOOL_EXPONENT]),
)
