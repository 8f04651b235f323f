"""The gradient of sliding windows along one axis."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    accepted,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.loops import moved


def _added_back(call: Arguments) -> Expected:
    result = np.zeros(call.inputSizes)
    for place in np.ndindex(*call.gradOut.shape):
        position = place[call.dim] * call.step + place[-1]
        result[moved(place[:-1], call.dim, position)] += call.gradOut[place]
    return {"gradIn": Close(result, reduction_length=3)}


@samples("aclnnUnfoldGrad", _added_back)
def unfold_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        grad, out = tensor((2, 2, 3), dtype), tensor((2, 6), dtype)
        return valid(gradOut=grad, inputSizes=[2, 6], dim=1, size=3, step=2, gradIn=out)

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "with gaps", size=1, step=4, gradOut=tensor((2, 2, 1)))
    yield accepted(make(), "one window", dim=0, size=2, gradOut=tensor((1, 6, 2)))
    yield from nulls(make(), "gradOut", "inputSizes", "gradIn", status=LATE)
    yield refused(make(), "a negative dim", dim=-1)
    yield refused(make(), "no step", step=0)
    yield refused(make(), "inputSizes is not gradIn's shape", inputSizes=[2, 5])
    yield reshaped(make(), INVALID, "no dimensions", gradIn=())
    yield reshaped(make(), INVALID, "no axis of windows", gradOut=(2, 6))
    yield retyped(make(), LATE, "gradIn's dtype", gradIn="float16")
    yield reshaped(make(), LATE, "a window too many", gradOut=(2, 3, 3))
