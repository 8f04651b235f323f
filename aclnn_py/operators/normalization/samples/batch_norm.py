"""Batch normalisation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    accepted,
    by_position,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import given_or
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.normalization.samples.shared import ALL_THREE, LARGE_EPS, gradients


def _channel_rows(x: Array) -> Array:
    return np.stack([x[:, channel].ravel() for channel in range(x.shape[1])])


def _batch_norm(a: Arguments, x: Array, weight: Array, bias: Array) -> Array:
    rows = _channel_rows(x)
    mean, var = (rows.mean(1), rows.var(1)) if a.training else (a.runningMean, a.runningVar)
    channels_last = (np.moveaxis(x, 1, -1) - mean) / np.sqrt(var + a.eps) * weight + bias
    return np.moveaxis(np.asarray(channels_last), -1, 1)


def _saved_spread(chip: Chip, variance: Array) -> Array:
    return (variance + LARGE_EPS) ** -0.5 if chip.is_950 else variance


def _batch_norm_reference(a: Arguments) -> Expected:
    axis = -1 if a.spec_of("input").format is Format.NHWC else 1
    x, ones = np.moveaxis(a.input, axis, 1), np.ones(a.input.shape[axis])
    out = _batch_norm(a, x, given_or(a.weight, ones), given_or(a.bias, 0 * ones))
    expected = {"output": cancelling(np.moveaxis(out, 1, axis))}
    rows = _channel_rows(x)
    if a.training:
        expected["saveMean"] = cancelling(rows.mean(1))
        expected["saveInvstd"] = cancelling(_saved_spread(a.chip, rows.var(1)))
        for name, new in (("runningMean", rows.mean(1)), ("runningVar", rows.var(1, ddof=1))):
            if a[name] is not None:
                expected[name] = cancelling(a[name] + a.momentum * (new - a[name]))
    return expected


_IMAGE_SHAPES = ((2, 3, 2, 2), (6, 3), (2, 3, 1, 2, 2))


@samples("aclnnBatchNorm", _batch_norm_reference)
def batch_norm(chip: Chip) -> Iterator[Case]:
    vector, variance = tensor((3,)), tensor((3,), between=(0.5, 2))
    for dtype, shape in zip(dt.FLOATS[::-1], _IMAGE_SHAPES[::-1], strict=True):
        x = tensor(shape, dtype)
        case = by_position(
            "aclnnBatchNorm",
            "",
            x,
            vector,
            vector,
            vector,
            variance,
            True,
            0.1,
            LARGE_EPS,
            x,
            vector,
            vector,
        )
        yield case
        yield accepted(case, "inference", training=False, saveMean=None, saveInvstd=None)
    yield accepted(
        case, "no optional tensor", weight=None, bias=None, runningMean=None, runningVar=None
    )
    yield changed(case, NULL, "training with nowhere to save the mean", saveMean=None)
    yield refused(case, "a weight for other channels", weight=tensor((4,)))
    yield refused(case, "rank 1", input=vector, output=vector)
    volume = tensor((2, 3, 1, 2, 2), format="ND")
    yield refused(case, "a volume in format ND", input=volume, output=volume)
    yield from usual_faults(case, "input", "output")
    yield relabelled(case, input="FRACTAL_NZ", output="FRACTAL_NZ")
    yield reshaped(case, output=(2, 3, 2, 3))
    yield retyped(case, LATE, output="float16")
    last = relabelled(
        reshaped(case, input=(2, 2, 2, 3), output=(2, 2, 2, 3)), input="NHWC", output="NHWC"
    )
    yield accepted(last, "channels last") if chip.is_950 else unemulated(last, "channels last")


def _batch_norm_gradients(a: Arguments) -> Expected:
    point = [a.input, given_or(a.weight, np.ones((3,))), np.zeros(3)]
    names = ["gradInput", "gradWeight", "gradBias"]
    return gradients(
        partial(_batch_norm, a), point, a.gradOut, names, a.outputMask, a.dtype_of("input")
    )


@samples("aclnnBatchNormBackward", _batch_norm_gradients)
def batch_norm_backward(chip: Chip) -> Iterator[Case]:
    vector, variance = tensor((3,)), tensor((3,), between=(0.5, 2))
    for dtype, shape in zip(dt.FLOATS[::-1], _IMAGE_SHAPES[::-1], strict=True):
        x, like = known_values(shape), tensor(shape, dtype)
        rows = _channel_rows(x)
        saved = tensor_of(rows.mean(1)), tensor_of(_saved_spread(chip, rows.var(1)))
        inputs = like, tensor_of(x, dtype), vector, vector, variance, *saved
        case = by_position(
            "aclnnBatchNormBackward", "", *inputs, True, LARGE_EPS, ALL_THREE, like, vector, vector
        )
        yield case
    yield accepted(
        case, "inference", training=False, saveMean=tensor((0,)), saveInvstd=tensor((0,))
    )
    yield accepted(case, "the input's gradient alone", outputMask=[True, False, False], weight=None)
    yield changed(case, NULL, "a wanted output is missing", gradBias=None)
    yield refused(case, "mixed dtypes", gradOut=tensor(shape, "float16"))
    if chip.is_950:
        yield refused(case, "a weight narrower than the input", weight=tensor((3,), "float16"))
        yield retyped(case, gradWeight="float16", gradBias="float16")
        yield retyped(case, gradInput="float16")
        yield changed(case, NULL, "a long mask", outputMask=[True] * 4)
    else:
        yield retyped(case, LATE, gradInput="float16")
    yield reshaped(case, INVALID if chip.is_950 else LATE, gradBias=(4,))
    yield reshaped(case, gradOut=(2, 3, 2, 3))
    yield reshaped(case, weight=(4,))
    yield changed(case, NULL, "a short mask", outputMask=[True])
    yield from usual_faults(case, "input", "gradInput")
