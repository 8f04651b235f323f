"""Stochastic gradient descent."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.foreach import members
from aclnn_py.operators.elementwise.samples.table import Call, described
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    accepted,
    changed,
    refused,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected


def sgd_step(given: Arguments) -> Expected:
    scale = 1 if given.gradScaleOptional is None else given.gradScaleOptional.item().real
    buffers = given.momentumBufferListOptionalRef
    state: dict[str, list[Any]] = {"paramsRef": [], "gradsRef": []}
    for index, (param, grad) in enumerate(zip(given.paramsRef, given.gradsRef, strict=True)):
        direction = grad / scale * (-1 if given.maximize else 1) + given.weightDecay * param
        if buffers:
            velocity = given.momentum * buffers[index] + (1 - given.dampening) * direction
            velocity = direction if given.isFirstStep else velocity
            state.setdefault("momentumBufferListOptionalRef", []).append(velocity)
            direction = direction + given.momentum * velocity if given.nesterov else velocity
        state["paramsRef"].append(param - given.lr * direction)
        state["gradsRef"].append(grad / scale)
    return {name: [Close(np.array(x), scale=3) for x in values] for name, values in state.items()}


@described("aclnnFusedSgd", sgd_step)
def sgd(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        x = members(dtype)
        yield call(0, dtype, x, x, x, None, 0.125, 0.75, 0.5, 0.25, False, False, False)
    x = members(dt.FLOAT32)
    yield call(0, "nesterov, scaled", x, x, x, tensor_of([4]), 0, 0.75, 0.5, 0, True, True, False)
    yield call(0, "the first step", x, x, x, None, 0, 0.75, 0.5, 0.25, False, False, True)
    yield call(0, "no momentum", x, x, None, None, 0, 0, 0.5, 0, False, False, False)
    yield call(INVALID, "no buffers", x, x, None, None, 0, 0.75, 0.5, 0, False, False, False)
    yield call(INVALID, "damped nesterov", x, x, x, None, 0, 0.75, 0.5, 0.5, True, False, False)
    yield call(INVALID, "a negative rate", x, x, x, None, 0, 0.75, -1, 0, False, False, False)
    usual = call(0, "", x, x, x, None, 0, 0.75, 0.5, 0, False, False, False)
    yield accepted(usual, "a complex scale", gradScaleOptional=tensor_of([4 + 1j], "complex64"))
    yield changed(usual, LATE, "a scale of raw bits", gradScaleOptional=tensor(1, "complex32"))
    yield refused(usual, "two scales", gradScaleOptional=tensor(2))
    yield refused(usual, "no tensors", paramsRef=[])
    yield refused(usual, "a narrow gradient", gradsRef=members(dt.FLOAT16))
    yield changed(usual, NULL, "a NULL buffer", momentumBufferListOptionalRef=[x[0], None])
