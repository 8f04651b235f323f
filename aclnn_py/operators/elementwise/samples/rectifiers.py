"""Activation functions that are made of pieces, and their gradients."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.activations import (
    BACKWARD,
    COMPLEX_SETTING,
    FORWARD,
    STRICT_BACKWARD,
)
from aclnn_py.operators.elementwise.samples.table import (
    NUMBER,
    PLAIN,
    Call,
    Extra,
    Number,
    Row,
    X,
    described,
    sample,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, LATE, TILING, tensor, tensor_of
from aclnn_py.operators.kit.sampling.expected import Exact
from aclnn_py.operators.kit.sampling.formulas import backward_of


def elu(x: Any, alpha: float, scale: float, input_scale: float) -> Any:
    return np.where(x.real > 0, scale * x, scale * alpha * (np.exp(input_scale * x) - 1))


def elu_backward(
    grad: Any, alpha: float, scale: float, input_scale: float, is_result: bool, x: Any
) -> Any:
    if is_result:
        return grad * np.where(x > 0, scale, input_scale * (x + alpha * scale))
    return backward_of(elu)(grad, x, alpha, scale, input_scale)


def hardswish_slope(x: Any, inside: Any) -> Any:
    return np.where(inside, (2 * x + 3) / 6, x > 0)


def shrink_backward(grad: Any, x: Any, limit: float) -> Any:
    return grad * ((x > limit) | (x < -limit))


SMALL = (*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32)
ZERO = Number(0.0, 0)
THRESHOLDS = [
    Extra("a threshold of 1", 0, 0, changes={2: 1}),
    Extra("int64 has no kernel for it", INVALID, INVALID, dt.INT64, {2: 1}),
]
FROM_RESULT = [
    Extra("from the result", 0, 0, changes={3: True}),
    Extra("from the result of a negative slope", INVALID, INVALID, changes={2: -1.0, 3: True}),
]
ELU_FROM_RESULT = [
    Extra("from the result", 0, 0, changes={4: True}),
    Extra("from the result of a negative alpha", INVALID, INVALID, changes={1: -1.0, 4: True}),
]
NO_ALPHA = Extra("alpha is 0", INVALID, INVALID, changes={1: 0})
NEGATIVE_LIMIT = Extra("a negative limit", INVALID, INVALID, changes={-2: -1.0})
UNCAST = Extra("the result is not cast", LATE, LATE, changes={-1: dt.FLOAT16})

sample("aclnnRelu", "aclnnInplaceRelu", lambda x: np.where(x < 0, 0, x), Row((*SMALL, dt.INT64)))
sample(
    "aclnnThreshold",
    "aclnnInplaceThreshold",
    lambda x, threshold, value: np.where(x <= threshold, value, x),
    Row(dt.BASIC, (X, Number(1.0, 1), NUMBER), integer_out=(INVALID, 0)),
)
sample(
    "aclnnThresholdBackward",
    None,
    lambda grad, x, threshold: np.where(x <= threshold, 0, grad),
    Row(SMALL, (X, X, ZERO), on_950=(*SMALL, dt.INT64), mixes_dtypes=False, extras=THRESHOLDS),
)
sample(
    "aclnnLeakyRelu",
    "aclnnInplaceLeakyRelu",
    lambda x, slope: x * np.where(x < 0, slope, 1),
    Row(dt.ALL_FLOATS, (X, 0.25)),
)
sample(
    "aclnnLeakyReluBackward",
    None,
    lambda grad, x, slope, _: grad * np.where(x > 0, 1, slope),
    Row(dt.ALL_FLOATS, (X, X, 0.25, False), extras=FROM_RESULT),
)
sample(
    "aclnnElu",
    "aclnnInplaceElu",
    elu,
    Row(dt.ALL_FLOATS, (X, 1.5, 0.75, 2.0), scale=1, extras=[COMPLEX_SETTING]),
)
sample(
    "aclnnEluBackward",
    None,
    elu_backward,
    STRICT_BACKWARD.but(parameters=(X, 1.5, 0.75, 2.0, False, X), extras=ELU_FROM_RESULT),
)
sample(
    "aclnnCelu",
    "aclnnInplaceCelu",
    lambda x, alpha: elu(x, alpha, 1, 1 / alpha),
    Row(dt.FLOATS, (X, 1.5), extras=[NO_ALPHA]),
)
sample(
    "aclnnHardsigmoid",
    "aclnnInplaceHardsigmoid",
    lambda x: np.clip(x / 6 + 0.5, 0, 1),
    Row((*dt.FLOATS, dt.INT32), scale=1),
)
sample(
    "aclnnHardsigmoidBackward",
    None,
    lambda grad, x: grad * ((x > -3) & (x < 3)) / 6,
    BACKWARD.but(broadcasts=False),
)
sample(
    "aclnnHardswish",
    "aclnnInplaceHardswish",
    lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    FORWARD.but(nine_axes=0),
)
sample(
    "aclnnHardswishBackward",
    None,
    lambda grad, x: grad * hardswish_slope(x, abs(x) <= 3),
    STRICT_BACKWARD,
)
sample(
    "aclnnHardswishBackwardV2",
    None,
    lambda grad, x: grad * hardswish_slope(x, abs(x) < 3),
    STRICT_BACKWARD,
)
sample(
    "aclnnHardshrink",
    None,
    lambda x, limit: np.where(abs(x) <= limit, 0, x),
    Row(dt.FLOATS, (X, 0.5)),
)
sample("aclnnHardshrinkBackward", None, shrink_backward, BACKWARD.but(parameters=(X, X, 0.5)))
sample(
    "aclnnSoftshrink",
    None,
    lambda x, limit: np.sign(x) * np.maximum(abs(x) - limit, 0),
    Row(dt.FLOATS, (X, 0.5), extras=[NEGATIVE_LIMIT]),
)
sample(
    "aclnnSoftshrinkBackward",
    None,
    shrink_backward,
    BACKWARD.but(parameters=(X, X, 0.5), extras=[NEGATIVE_LIMIT, UNCAST]),
)

SELU = (1.6732632423543772, 1.0507009873554805, 1.0)
SELU_ROW = FORWARD.but(dtypes=(*dt.FLOATS, dt.INT8, dt.INT32), nine_axes=0, integer_out=(0, 0))

sample("aclnnSelu", "aclnnInplaceSelu", lambda x: elu(x, *SELU), SELU_ROW)
sample(
    "aclnnSeluBackward",
    None,
    lambda grad, result: elu_backward(grad, *SELU, True, result),
    STRICT_BACKWARD.but(dtypes=SELU_ROW.dtypes, nine_axes=0),
)
sample(
    "aclnnShrink",
    None,
    lambda x, limit, bias: (x - np.sign(x) * bias) * (abs(x) > limit),
    Row(dt.FLOATS_BUT_BF16, (X, 0.5, 0.25), nine_axes=0, corners=FORWARD.corners),
)


@described("aclnnHeaviside", lambda given: {"out": Exact(np.heaviside(given.input, given.values))})
def heaviside(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        x, like = tensor_of([-2, -0.0, 0, 0.5], dtype), tensor(4, dtype)
        yield call(0 if dtype in dt.FLOATS else INVALID, dtype, x, like, like)
    yield call(0, "one value", tensor_of([0, 1]), tensor(1), tensor(2))
    yield call(TILING, "a row of values", PLAIN, tensor(3), PLAIN)
