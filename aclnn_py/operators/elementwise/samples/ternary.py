"""Arithmetic on three operands."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.operators.elementwise.samples.table import (
    MODERATE,
    NUMBER,
    POSITIVE,
    Extra,
    Row,
    X,
    sample,
)
from aclnn_py.operators.kit.sampling.cases import INVALID
from aclnn_py.operators.kit.sampling.formulas import add_product, add_quotient, lerp

LERP = Row(dt.FLOATS, (X, X, X), mixes_dtypes=False, nine_axes=0, corners=MODERATE, scale=9)
HEAVY = Extra("a weight near the end", 0, 0, changes={2: 0.875})
TO_INT16 = Extra("they promote to int16", INVALID, INVALID, dt.INT8, {1: dt.UINT8})
TERNARY = Row((*dt.ALL_FLOATS, dt.INT64), (X, X, POSITIVE, NUMBER), scale=9)

sample("aclnnLerp", "aclnnInplaceLerp", lerp, LERP)
sample("aclnnLerps", "aclnnInplaceLerps", lerp, LERP.but(parameters=(X, X, 0.25), extras=[HEAVY]))
sample(
    "aclnnAddcmul",
    "aclnnInplaceAddcmul",
    add_product,
    TERNARY.but(dtypes=(*dt.ALL_FLOATS, dt.INT8, dt.UINT8, dt.INT32, dt.INT64), extras=[TO_INT16]),
)
sample("aclnnAddcdiv", "aclnnInplaceAddcdiv", add_quotient, TERNARY)
