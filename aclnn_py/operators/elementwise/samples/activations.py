"""Activation functions and their gradients.

The slope of a smooth one is taken from the function itself, by a step along the imaginary axis.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.operators.elementwise.samples.formulas import erfc, logistic
from aclnn_py.operators.elementwise.samples.table import (
    COMPLEXES,
    FLOATS,
    INTEGERS,
    INVALID,
    LATE,
    NUMBER,
    REALS,
    UNIT,
    Extra,
    Number,
    Row,
    X,
    sample,
)

CORNERS = (-90.0, -3.0, -0.5, 0.0, 0.5, 3.0, 90.0)
FORWARD = Row(FLOATS, corners=CORNERS, scale=1)
BACKWARD = Row(FLOATS, (X, X), corners=CORNERS, scale=3)
STRICT_BACKWARD = BACKWARD.but(broadcasts=False, mixes_dtypes=False)


def gradient(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda grad, x, *settings: grad * function(x + 1e-30j, *settings).imag * 1e30


def tanh_gelu(x: Any) -> Any:
    return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def gelu(x: Any, approximate: int) -> Any:
    return tanh_gelu(x) if approximate == 1 else x * erfc(-x / math.sqrt(2)) / 2


def gelu_backward(grad: Any, x: Any, approximate: str) -> Any:
    if approximate == "tanh":
        return gradient(tanh_gelu)(grad, x)
    density = np.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    return grad * (erfc(-x / math.sqrt(2)) / 2 + x * density)


def fast_gelu(x: Any) -> Any:
    return x * logistic(1.702 * x)


def silu(x: Any) -> Any:
    return x * logistic(x)


def mish(x: Any) -> Any:
    return x * np.tanh(np.log(1 + np.exp(x)))


def softplus(x: Any, beta: float, threshold: float) -> Any:
    return np.where(beta * x.real > threshold, x, np.log(1 + np.exp(beta * x)) / beta)


APPROXIMATIONS = [
    Extra("by tanh", 0, 0, changes={2: "tanh"}),
    Extra("an unknown approximation", INVALID, INVALID, changes={2: "cubic"}),
]
COMPLEX_SETTING = Extra("a complex setting", INVALID, INVALID, changes={1: 1j})
WHOLE_INPUT = Extra("an integer input", 0, 0, changes={1: "int32"})

sample("Gelu", tanh_gelu, FORWARD)
sample("GeluBackward", gradient(tanh_gelu), BACKWARD.but(integer_out=None))
sample(
    "GeluV2",
    gelu,
    FORWARD.but(parameters=(X, 0), nine_axes=0, extras=[Extra("by tanh", 0, 0, changes={1: 1})]),
)
sample(
    "GeluBackwardV2",
    gelu_backward,
    BACKWARD.but(parameters=(X, X, "none"), nine_axes=0, extras=APPROXIMATIONS),
)
sample("FastGelu", fast_gelu, FORWARD)
sample("FastGeluBackward", gradient(fast_gelu), STRICT_BACKWARD)
sample("Silu", silu, FORWARD.but(nine_axes=0))
sample("SiluBackward", gradient(silu), BACKWARD.but(broadcasts="950", mixes_dtypes="950"))
sample(
    "SigmoidBackward",
    lambda grad, y: grad * np.conj(y - y**2),
    BACKWARD.but(dtypes=(*REALS, *COMPLEXES), parameters=(X, UNIT)),
)
sample(
    "TanhBackward",
    lambda grad, y: grad - grad * y**2,
    BACKWARD.but(dtypes=REALS, parameters=(X, UNIT), mixes_dtypes=False),
)
sample("Softplus", softplus, FORWARD.but(parameters=(X, 2.0, 4.0), extras=[COMPLEX_SETTING]))
sample(
    "SoftplusBackward",
    gradient(softplus),
    BACKWARD.but(
        dtypes=REALS,
        parameters=(X, X, 2.0, 4.0),
        broadcasts=False,
        single_on=("910B", "950"),
        extras=[WHOLE_INPUT],
    ),
)
sample("Mish+", mish, FORWARD)
sample("MishBackward", gradient(mish), BACKWARD)
sample("LogSigmoid", lambda x: np.log(logistic(x)), FORWARD.but(nine_axes=0))


def elu(x: Any, alpha: float, scale: float, input_scale: float) -> Any:
    return np.where(x.real > 0, scale * x, scale * alpha * (np.exp(input_scale * x) - 1))


def elu_backward(
    grad: Any, alpha: float, scale: float, input_scale: float, is_result: bool, x: Any
) -> Any:
    if is_result:
        return grad * np.where(x > 0, scale, input_scale * (x + alpha * scale))
    return gradient(elu)(grad, x, alpha, scale, input_scale)


def hardswish_slope(x: Any, inside: Any) -> Any:
    return np.where(inside, (2 * x + 3) / 6, x > 0)


def shrink_backward(grad: Any, x: Any, limit: float) -> Any:
    return grad * ((x > limit) | (x < -limit))


SMALL = (*FLOATS, "int8", "uint8", "int32")
ZERO = Number(0.0, 0)
THRESHOLDS = [
    Extra("a threshold of 1", 0, 0, changes={2: 1}),
    Extra("int64 has no kernel for it", INVALID, INVALID, "int64", {2: 1}),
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
UNCAST = Extra("the result is not cast", LATE, LATE, changes={-1: "float16"})

sample("Relu+", lambda x: np.where(x < 0, 0, x), Row((*SMALL, "int64")))
sample(
    "Threshold+",
    lambda x, threshold, value: np.where(x <= threshold, value, x),
    Row((*FLOATS, *INTEGERS), (X, Number(1.0, 1), NUMBER), integer_out=(INVALID, 0)),
)
sample(
    "ThresholdBackward",
    lambda grad, x, threshold: np.where(x <= threshold, 0, grad),
    Row(SMALL, (X, X, ZERO), on_950=(*SMALL, "int64"), mixes_dtypes=False, extras=THRESHOLDS),
)
sample("LeakyRelu+", lambda x, slope: x * np.where(x < 0, slope, 1), Row(REALS, (X, 0.25)))
sample(
    "LeakyReluBackward",
    lambda grad, x, slope, _: grad * np.where(x > 0, 1, slope),
    Row(REALS, (X, X, 0.25, False), extras=FROM_RESULT),
)
sample("Elu+", elu, Row(REALS, (X, 1.5, 0.75, 2.0), scale=1, extras=[COMPLEX_SETTING]))
sample(
    "EluBackward",
    elu_backward,
    STRICT_BACKWARD.but(parameters=(X, 1.5, 0.75, 2.0, False, X), extras=ELU_FROM_RESULT),
)
sample(
    "Celu+", lambda x, alpha: elu(x, alpha, 1, 1 / alpha), Row(FLOATS, (X, 1.5), extras=[NO_ALPHA])
)
sample("Hardsigmoid+", lambda x: np.clip(x / 6 + 0.5, 0, 1), Row((*FLOATS, "int32"), scale=1))
sample(
    "HardsigmoidBackward",
    lambda grad, x: grad * ((x > -3) & (x < 3)) / 6,
    BACKWARD.but(broadcasts=False),
)
sample("Hardswish+", lambda x: x * np.clip(x / 6 + 0.5, 0, 1), FORWARD.but(nine_axes=0))
sample("HardswishBackward", lambda grad, x: grad * hardswish_slope(x, abs(x) <= 3), STRICT_BACKWARD)
sample(
    "HardswishBackwardV2", lambda grad, x: grad * hardswish_slope(x, abs(x) < 3), STRICT_BACKWARD
)
sample("Hardshrink", lambda x, limit: np.where(abs(x) <= limit, 0, x), Row(FLOATS, (X, 0.5)))
sample("HardshrinkBackward", shrink_backward, BACKWARD.but(parameters=(X, X, 0.5)))
sample(
    "Softshrink",
    lambda x, limit: np.sign(x) * np.maximum(abs(x) - limit, 0),
    Row(FLOATS, (X, 0.5), extras=[NEGATIVE_LIMIT]),
)
sample(
    "SoftshrinkBackward",
    shrink_backward,
    BACKWARD.but(parameters=(X, X, 0.5), extras=[NEGATIVE_LIMIT, UNCAST]),
)
