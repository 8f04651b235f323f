"""Activation functions and their gradients."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.formulas import erfc, gradient, logistic
from aclnn_py.operators.elementwise.samples.table import (
    PLAIN,
    SHAPE,
    UNIT,
    Call,
    Extra,
    Row,
    X,
    described,
    sample,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, lenient, tensor

CORNERS = (-90.0, -3.0, -0.5, 0.0, 0.5, 3.0, 90.0)
FORWARD = Row(dt.FLOATS, corners=CORNERS, scale=1)
BACKWARD = Row(dt.FLOATS, (X, X), corners=CORNERS, scale=3)
STRICT_BACKWARD = BACKWARD.but(broadcasts=False, mixes_dtypes=False)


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
WHOLE_INPUT = Extra("an integer input", 0, 0, changes={1: dt.INT32})

sample("aclnnGelu", None, tanh_gelu, FORWARD)
sample("aclnnGeluBackward", None, gradient(tanh_gelu), BACKWARD.but(integer_out=None))
sample(
    "aclnnGeluV2",
    None,
    gelu,
    FORWARD.but(parameters=(X, 0), nine_axes=0, extras=[Extra("by tanh", 0, 0, changes={1: 1})]),
)
sample(
    "aclnnGeluBackwardV2",
    None,
    gelu_backward,
    BACKWARD.but(parameters=(X, X, "none"), nine_axes=0, extras=APPROXIMATIONS),
)
sample("aclnnFastGelu", None, fast_gelu, FORWARD)
sample("aclnnFastGeluBackward", None, gradient(fast_gelu), STRICT_BACKWARD)
sample("aclnnSilu", None, silu, FORWARD.but(nine_axes=0))
sample(
    "aclnnSiluBackward", None, gradient(silu), BACKWARD.but(broadcasts="950", mixes_dtypes="950")
)
sample(
    "aclnnSigmoidBackward",
    None,
    lambda grad, y: grad * np.conj(y - y**2),
    BACKWARD.but(dtypes=dt.INEXACT, parameters=(X, UNIT)),
)
sample(
    "aclnnTanhBackward",
    None,
    lambda grad, y: grad - grad * y**2,
    BACKWARD.but(dtypes=dt.ALL_FLOATS, parameters=(X, UNIT), mixes_dtypes=False),
)
sample(
    "aclnnSoftplus", None, softplus, FORWARD.but(parameters=(X, 2.0, 4.0), extras=[COMPLEX_SETTING])
)
sample(
    "aclnnSoftplusBackward",
    None,
    gradient(softplus),
    BACKWARD.but(
        dtypes=dt.ALL_FLOATS,
        parameters=(X, X, 2.0, 4.0),
        broadcasts=False,
        single_on=("910B", "950"),
        extras=[WHOLE_INPUT, Extra("a complex input", INVALID, INVALID, changes={1: dt.COMPLEX64})],
    ),
)
sample("aclnnMish", "aclnnInplaceMish", mish, FORWARD)
sample("aclnnMishBackward", None, gradient(mish), BACKWARD)
sample("aclnnLogSigmoid", None, lambda x: np.log(logistic(x)), FORWARD.but(nine_axes=0))


@described("aclnnLogSigmoidForward", lambda given: {"out": np.log(logistic(given.self))})
def log_sigmoid(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        values = tensor(SHAPE, dtype)
        yield lenient(call(0 if dtype in dt.FLOATS else INVALID, dtype, values, values, values))
    yield call(0, "an empty buffer", PLAIN, PLAIN, tensor((0,)))
    yield call(0, "no buffer", PLAIN, PLAIN, None)


@described(
    "aclnnLogSigmoidBackward", lambda a: {"gradInput": a.gradOutput * (1 - logistic(a.self))}
)
def log_sigmoid_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        values = tensor(SHAPE, dtype)
        yield call(
            0 if dtype in dt.FLOATS else INVALID, dtype, values, values, tensor((0,)), values
        )
    yield call(INVALID, "no broadcasting", tensor((3,)), PLAIN, PLAIN, PLAIN)


def swish(x: Any, beta: float | None) -> Any:
    return x * logistic((1 if beta is None else beta) * x)


BETAS = [Extra("no beta", 0, 0, changes={-2: None}), COMPLEX_SETTING._replace(changes={-2: 1j})]

sample("aclnnSwish", None, swish, FORWARD.but(parameters=(X, 0.75), extras=BETAS))
sample(
    "aclnnSwishBackward",
    None,
    gradient(swish),
    STRICT_BACKWARD.but(parameters=(X, X, 0.75), extras=BETAS),
)
