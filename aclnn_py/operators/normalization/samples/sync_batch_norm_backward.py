"""The steps of SyncBatchNorm's gradient."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    accepted,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.normalization.samples.sync_batch_norm import (
    IMAGES,
    channels,
    over_channels,
    spread,
)


def _gradient_sums(call: Arguments) -> Expected:
    if not call.input.size and not call.chip.is_950:
        return {}
    plain = over_channels(np.sum, call.gradOut)
    centred = over_channels(np.sum, call.gradOut * call.input) - plain * call.mean
    rows = {
        "sumDy": (call.inputG, plain),
        "sumDyXmu": (call.inputG, centred),
        "gradWeight": (call.weightG, centred * call.invstd),
        "gradBias": (call.biasG, plain),
    }
    return {name: cancelling(sums, call.input.size) for name, (on, sums) in rows.items() if on}


def _gradient_call(shape: Shape, dtype: DTypeLike = "float32", **others: Any) -> Case:
    tensors = {name: tensor(shape, dtype) for name in ("gradOut", "input")}
    return valid(**tensors, **channels("mean invstd weight sumDy sumDyXmu"), **others)


@samples("aclnnBatchNormReduceBackward", _gradient_sums)
def batch_norm_reduce_backward(chip: Chip) -> Iterator[Case]:
    others: dict[str, Any] = {
        "inputG": True,
        "weightG": True,
        "biasG": True,
        **channels("gradWeight gradBias"),
    }
    base = _gradient_call(IMAGES, **others)
    yield from sweep(lambda dtype: _gradient_call(IMAGES, dtype, **others), dt.FLOATS)
    yield accepted(base, "only the input's", weightG=False, biasG=False, gradBias=None, weight=None)
    yield accepted(base, "only the parameters'", inputG=False, sumDy=None)
    if chip.is_950:
        yield _gradient_call((0, 3), **others)
    yield from nulls(base, "gradOut", "gradBias")
    yield relabelled(base, gradOut="ND")
    yield relabelled(base, gradOut="FRACTAL_NZ", input="FRACTAL_NZ")
    yield relabelled(reshaped(base, gradOut=3), gradOut="NCHW")
    yield reshaped(base, LATE, gradOut=(2, 3, 5, 4))
    yield retyped(base, INVALID, "two dtypes", gradOut="float16")
    yield reshaped(base, INVALID, "too many sums", sumDy=4)
    yield reshaped(base, LATE, "too many means", mean=4)


def _input_gradient(call: Arguments) -> Expected:
    x, count = call.input, call.counter.sum()
    mean, invstd = spread(call.mean, x), spread(call.invstd, x)
    slope = call.gradOut - spread(call.sumDy, x) / count
    slope -= (x - mean) * invstd**2 * spread(call.sumDyXmu, x) / count
    return {"gradInput": cancelling(slope * invstd * spread(call.weight, x, 1))}


@samples("aclnnBatchNormElemtBackward", _input_gradient)
def batch_norm_elemt_backward(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike, shape: Shape = IMAGES) -> Case:
        counter = tensor_of([3, 2], "int32")
        return _gradient_call(shape, dtype, counter=counter, gradInput=tensor(shape, dtype))

    base = make("float32")
    yield from sweep(make, dt.FLOATS)
    yield make("float32", (0, 3))
    yield accepted(base, "no weight", weight=None, counter=tensor_of([[4], [1]]))
    yield refused(base, "counts in int64", counter=tensor_of([3, 2], "int64"))
    yield reshaped(base, INVALID, "too many sums", sumDy=4)
    yield from nulls(base, "counter", "gradInput")
    yield relabelled(base, input="FRACTAL_NZ")
    yield reshaped(base, counter=(1,) * 9)
    yield reshaped(base, gradInput=(2, 3, 5, 4))
