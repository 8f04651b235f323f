"""Adam and AdamW."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.samples.table import POSITIVE, SHAPE, Call, described
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    TILING,
    absent,
    accepted,
    changed,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected


def adamw_step(given: Arguments) -> Expected:
    grad, step = given.grad * (-1 if given.maximize else 1), given.step.item() + 1
    mean = given.mRef + (1 - given.beta1) * (grad - given.mRef)
    square = given.vRef + (1 - given.beta2) * (grad**2 - given.vRef)
    state = {"mRef": mean, "vRef": square}
    if given.amsgrad:
        square = state["maxGradNormOptionalRef"] = np.maximum(square, given.maxGradNormOptionalRef)
    size = np.sqrt(square / (1 - given.beta2**step)) + given.eps
    direction = mean / (1 - given.beta1**step) / size + given.weightDecay * given.varRef
    state["varRef"] = given.varRef - given.lr * direction
    return {name: Close(values, scale=2) for name, values in state.items()}


@described("aclnnApplyAdamWV2", adamw_step)
def adamw(chip: Chip, call: Call) -> Iterator[Case]:
    step, rates = tensor_of([2], dt.INT64), (0.25, 0.875, 0.9375, 0.125, 2**-10)
    for dtype in dt.FLOATS:
        x, square = tensor(SHAPE, dtype), POSITIVE.of(SHAPE, dtype)
        yield call(0, dtype, x, x, square, None, x, step, *rates, False, False)
        yield call(
            0, f"{dtype}, amsgrad", x, x, square, square, x, tensor_of(0), *rates, True, True
        )
    yield call(NULL, "amsgrad needs its state", x, x, square, None, x, step, *rates, True, False)
    yield call(INVALID, "two steps", x, x, square, None, x, tensor((2,)), *rates, False, False)
    usual = call(0, "", x, x, square, None, x, step, *rates, False, False)
    yield retyped(usual, INVALID, "float64", grad="float64")
    yield retyped(usual, INVALID, "an int32 step", step="int32")
    yield reshaped(usual, INVALID, "nothing broadcasts", grad=(3,))


_SETTINGS = {"beta1Power": 0.75, "beta2Power": 0.5, "lr": 0.25, "beta1": 0.875, "beta2": 0.9375}


def _adamw_by_powers(given: Arguments) -> Expected:
    grad = -given.grad if given.maximize else given.grad
    mean = given.mRef + (1 - given.beta1) * (grad - given.mRef)
    square = given.vRef + (1 - given.beta2) * (grad**2 - given.vRef)
    largest = np.maximum(square, given.maxGradNormOptional) if given.amsgrad else square
    size = np.sqrt(largest / (1 - given.beta2Power * given.beta2)) + given.eps
    direction = mean / (1 - given.beta1Power * given.beta1) / size
    var = given.varRef - given.lr * (direction + given.weightDecay * given.varRef)
    return {"varRef": Close(var, scale=2), "mRef": Close(mean, scale=2), "vRef": square}


@samples("aclnnApplyAdamW", _adamw_by_powers)
def adamw_by_powers(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32) -> Case:
        x, numbers = tensor(SHAPE, dtype), {**_SETTINGS, "weightDecay": 0.125, "eps": 2**-4}
        state = {"varRef": x, "mRef": x, "vRef": POSITIVE.of(SHAPE, dtype), "grad": x}
        settings = {name: tensor_of([value], dtype) for name, value in numbers.items()}
        return valid(**state, **settings, maxGradNormOptional=None, amsgrad=False, maximize=False)

    yield from sweep(make, dt.FLOATS)
    largest = POSITIVE.of(SHAPE, dt.FLOAT32)
    yield accepted(make(), "amsgrad", maxGradNormOptional=largest, amsgrad=True, maximize=True)
    yield changed(make(), NULL, "amsgrad needs its state", amsgrad=True)
    yield retyped(make(), INVALID, "a narrow gradient", grad="float16")
    yield retyped(make(), INVALID, "a narrow rate", lr="float16")
    yield reshaped(make(), INVALID, "two rates", lr=(2,))
    yield reshaped(make(), INVALID, "nothing broadcasts", grad=(3,))


def _adam(given: Arguments) -> Expected:
    mean = given.m + (1 - given.beta1) * (given.grad - given.m)
    square = given.v + (1 - given.beta2) * (given.grad**2 - given.v)
    ahead = mean + (1 - given.beta1) * (given.grad - mean) if given.useNesterov else mean
    rate = given.lr * (1 - given.beta2Power) ** 0.5 / (1 - given.beta1Power)
    var = given.varRef - rate * ahead / (square**0.5 + given.epsilon)
    return {"varRef": Close(var, scale=2), "m": Close(mean, scale=2), "v": square}


@samples("aclnnApplyAdam", _adam)
def adam(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32) -> Case:
        x, numbers = tensor(SHAPE, dtype), {**_SETTINGS, "epsilon": 2**-4}
        state = {"varRef": x, "m": x, "v": POSITIVE.of(SHAPE, dtype), "grad": x}
        settings = {name: tensor_of([value]) for name, value in numbers.items()}
        return valid(**state, **settings, useLocking=False, useNesterov=False)

    if not chip.is_950:
        yield absent(make())
        return
    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "nesterov", useNesterov=True)
    yield retyped(make(dt.FLOAT16), INVALID, "a narrow rate", lr="float16")
    yield reshaped(make(), TILING, "two rates", lr=(2,))
