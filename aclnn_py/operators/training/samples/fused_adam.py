"""Adam and AdamW over lists of tensors."""

from __future__ import annotations

import collections
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.samples.foreach import members
from aclnn_py.operators.elementwise.samples.table import POSITIVE
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    NULL,
    absent,
    accepted,
    by_position,
    changed,
    nulls,
    refused,
    sweep,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.formulas import lerp


def _declare(op: str, grads: str, *, decoupled: bool) -> None:
    def reference(call: Arguments) -> Expected:
        if call.foundInfOptional is not None and call.foundInfOptional.item() == 1:
            return {}
        expected = collections.defaultdict(list)
        scale = 1 if call.gradScaleOptional is None else call.gradScaleOptional.item()
        for index, var in enumerate(call.paramsRef):
            unscaled = call[grads][index] / scale
            decay, step = call.weightDecay * var, call.stateSteps[index].item() + 1
            grad = (-unscaled if call.maximize else unscaled) + (0 if decoupled else decay)
            mean = lerp(grad, call.expAvgsRef[index], call.beta1)
            square = lerp(grad**2, call.expAvgSqsRef[index], call.beta2)
            state = {grads: unscaled, "expAvgsRef": mean, "expAvgSqsRef": square}
            if call.amsgrad:
                square = state["maxExpAvgSqsRef"] = np.maximum(square, call.maxExpAvgSqsRef[index])
            size = np.sqrt(square / (1 - call.beta2**step)) + call.eps
            direction = mean / (1 - call.beta1**step) / size + (decay if decoupled else 0)
            state["paramsRef"] = var - call.lr * direction
            for name, values in state.items():
                expected[name].append(Close(np.asarray(values), scale=3))
        return expected

    def make(dtype: DType = dt.FLOAT32) -> Case:
        x, steps = members(dtype), [tensor_of([0]), tensor_of([4])]
        settings = 0.25, 0.875, 0.9375, 0.125, 2**-10, False, False
        return by_position(
            op, "", x, x, x, members(dtype, POSITIVE), None, steps, None, None, *settings
        )

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        if not (decoupled or chip.is_950):
            yield absent(make())
            return
        usual = make()
        yield from sweep(make, dt.FLOATS)
        largest = members(dt.FLOAT32, POSITIVE)
        yield accepted(usual, "amsgrad", maxExpAvgSqsRef=largest, amsgrad=True, maximize=True)
        for found in (0, 1):
            flags = {"gradScaleOptional": tensor_of([4]), "foundInfOptional": tensor_of([found])}
            yield accepted(usual, f"scaled, and foundInf is {found}", **flags)
        yield from nulls(usual, "paramsRef", "stateSteps")
        yield changed(
            usual, NULL, "a NULL member", maxExpAvgSqsRef=[largest[0], None], amsgrad=True
        )
        yield refused(usual, "amsgrad needs its state", amsgrad=True)
        yield refused(usual, "a negative rate", lr=-1.0)
        yield refused(usual, "no tensors", paramsRef=[])
        yield refused(usual, "a step too few", stateSteps=[tensor(1)])
        yield refused(usual, "int32 steps", stateSteps=[tensor(1, "int32")] * 2)
        yield refused(usual, "empty steps", stateSteps=[tensor(0)] * 2)
        yield refused(usual, "a complex scale", gradScaleOptional=tensor(1, "complex64"))


_declare("aclnnFusedAdam", "gradsRef", decoupled=False)
_declare("aclnnFusedAdamw", "grads", decoupled=True)
