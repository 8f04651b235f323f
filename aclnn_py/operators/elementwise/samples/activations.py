"""Activation functions and their gradients."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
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
from aclnn_py.operators.kit.sampling.formulas import (
    backward_of,
    fast_gelu,
    gelu,
    gelu_backward,
    logistic,
    silu,
    tanh_gelu,
)

CORNERS = (-90.0, -3.0, -0.5, 0.0, 0.5, 3.0, 90.0)
FORWARD = Row(dt.FLOATS, corners=CORNERS, scale=1)
BACKWARD = Row(dt.FLOATS, (X, X), corners=CORNERS, scale=3)
STRICT_BACKWARD = BACKWARD.but(broadcasts=False, mixes_dtypes=False)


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
sample("aclnnGeluBackward", None, backward_of(tanh_gelu), BACKWARD.but(integer_out=None))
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
sample("aclnnFastGeluBackward", None, backward_of(fast_gelu), STRICT_BACKWARD)
sample("aclnnSilu", None, silu, FORWARD.but(nine_axes=0))
sample(
    "aclnnSiluBackward", None, backward_of(silu), BACKWARD.but(broadcasts="950", mixes_dtypes="950")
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
    backward_of(softplus),
    BACKWARD.but(
        dtypes=dt.ALL_FLOATS,
        parameters=(X, X, 2.0, 4.0),
        broadcasts=False,
        single_on=("910B", "950"),
        extras=[WHOLE_INPUT, Extra("a complex input", INVALID, INVALID, changes={1: dt.COMPLEX64})],
    ),
)
sample("aclnnMish", "aclnnInplaceMish", mish, FORWARD)
sample("aclnnMishBackward", None, backward_of(mish), BACKWARD)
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
    backward_of(swish),
    STRICT_BACKWARD.but(parameters=(X, X, 0.75), extras=BETAS),
)
