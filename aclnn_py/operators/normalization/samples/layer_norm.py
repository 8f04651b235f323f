"""Layer and RMS normalisation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    RANK_9,
    TILING,
    accepted,
    by_position,
    changed,
    lenient,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import given_or
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.normalization.samples.shared import (
    ALL_THREE,
    LARGE_EPS,
    gradients,
    statistics_of,
)


def _layer_norm(x: Array, weight: Array, bias: Array) -> Array:
    mean, rstd = statistics_of(x, (3, 1, 1))
    return np.asarray((x - mean) * rstd * weight + bias)


def _layer_norm_reference(a: Arguments) -> Expected:
    out = _layer_norm(
        a.input,
        given_or(a.weightOptional, np.ones((2, 3))),
        given_or(a.biasOptional, np.zeros((2, 3))),
    )
    results = zip(
        ("out", "meanOutOptional", "rstdOutOptional"),
        (out, *statistics_of(a.input, (3, 1, 1))),
        strict=True,
    )
    return {
        name: cancelling(values.reshape(a[name].shape))
        for name, values in results
        if a[name] is not None
    }


@samples("aclnnFastLayerNorm", _layer_norm_reference)
def layer_norm(chip: Chip) -> Iterator[Case]:
    statistic = tensor((3, 1, 1))
    for dtype in dt.FLOATS:
        x, affine = tensor((3, 2, 3), dtype), tensor((2, 3), dtype)
        case = by_position(
            "aclnnLayerNorm", "", x, [2, 3], affine, affine, LARGE_EPS, x, statistic, statistic
        )
        yield case
    yield accepted(
        case, "float32 weights", weightOptional=tensor((2, 3)), biasOptional=tensor((2, 3))
    )
    yield accepted(
        case, "no optional tensor", **{name: None for name in case.args if "Optional" in name}
    )
    yield refused(case, "weight and bias of two dtypes", weightOptional=tensor((2, 3)))
    yield refused(case, "not the last axes", normalizedShape=[3, 2])
    yield refused(case, "no axes", normalizedShape=[])
    yield from usual_faults(case, "input", "out")
    yield retyped(case, weightOptional="float16", biasOptional="float16")
    yield reshaped(case, weightOptional=(3, 2))
    yield reshaped(case, input=RANK_9, out=RANK_9)
    yield reshaped(case, meanOutOptional=RANK_9)
    statistics = "meanOutOptional", "rstdOutOptional"
    yield reshaped(case, INVALID if chip.is_950 else LATE, **dict.fromkeys(statistics, (2, 1, 1)))


@samples("aclnnLayerNorm", _layer_norm_reference)
def layer_norm_with_checked_statistics(chip: Chip) -> Iterator[Case]:
    cases = list(layer_norm(chip))
    yield from cases
    if chip.is_950:
        yield changed(cases[0], INVALID, "flat statistics", meanOutOptional=tensor((3,)))
        yield reshaped(cases[0], meanOutOptional=(0,))
    else:
        yield lenient(reshaped(cases[0], 0, meanOutOptional=(3,)))


def _layer_norm_gradients(a: Arguments) -> Expected:
    point = [a.input, given_or(a.weightOptional, np.ones((2, 3))), np.zeros((2, 3))]
    names = ["gradInputOut", "gradWeightOut", "gradBiasOut"]
    return gradients(_layer_norm, point, a.gradOut, names, a.outputMask, a.dtype_of("input"))


@samples("aclnnLayerNormBackward", _layer_norm_gradients)
def layer_norm_backward(chip: Chip) -> Iterator[Case]:
    x, affine = known_values((3, 2, 3)), tensor((2, 3))
    saved = [tensor_of(each) for each in statistics_of(x, (3, 1, 1))]
    for dtype in dt.FLOATS:
        like = tensor(x.shape, dtype)
        inputs = like, tensor_of(x, dtype), [2, 3], *saved, affine, affine
        case = by_position("aclnnLayerNormBackward", "", *inputs, ALL_THREE, like, affine, affine)
        yield case
    yield accepted(case, "no weight", weightOptional=None, outputMask=[True, False, True])
    yield refused(case, "a short mask", outputMask=[True, True])
    yield changed(case, NULL, "a wanted output is missing", gradWeightOut=None)
    yield refused(case, "too few statistics", mean=tensor((2,)), rstd=tensor((2,)))
    yield from usual_faults(case, "input", "gradInputOut")
    yield retyped(case, gradOut="float32")
    yield retyped(case, weightOptional="float16")
    yield reshaped(case, biasOptional=(6,))
    yield reshaped(case, mean=RANK_9, rstd=RANK_9)
    yield reshaped(case, rstd=(3,))
    yield reshaped(case, gradBiasOut=(5,))


def _reciprocal_rms(x: Array) -> Array:
    return np.asarray((np.mean(x * x, axis=-1, keepdims=True) + LARGE_EPS) ** -0.5)


def _rms_norm(x: Array, gamma: Array) -> Array:
    return np.asarray(x * _reciprocal_rms(x) * gamma)


def _rms_norm_reference(a: Arguments) -> Expected:
    return {
        "yOut": cancelling(_rms_norm(a.x, a.gamma)),
        "rstdOut": cancelling(_reciprocal_rms(a.x)),
    }


@samples("aclnnRmsNorm", _rms_norm_reference)
def rms_norm(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        x = tensor((3, 5), dtype)
        case = by_position("aclnnRmsNorm", "", x, tensor((5,), dtype), LARGE_EPS, x, tensor((3, 1)))
        yield case
    yield refused(case, "narrow statistics", rstdOut=tensor((3, 1), dtype))
    yield changed(case, TILING, "gamma for another axis", gamma=tensor((3,), dtype))
    yield from usual_faults(case, "x", "yOut", shape=TILING)
    yield retyped(case, gamma="float16")
    yield retyped(case, gamma="int32")
    yield changed(case, TILING, "a negative epsilon", epsilon=-1.0)
    yield reshaped(case, TILING, rstdOut=(2, 1))


def _rms_norm_gradients(a: Arguments) -> Expected:
    return gradients(
        _rms_norm, [a.x, a.gamma], a.dy, ["dxOut", "dgammaOut"], ALL_THREE, a.dtype_of("x")
    )


@samples("aclnnRmsNormGrad", _rms_norm_gradients)
def rms_norm_grad(chip: Chip) -> Iterator[Case]:
    x = known_values((3, 5))
    for dtype in dt.FLOATS:
        like = tensor(x.shape, dtype)
        inputs = like, tensor_of(x, dtype), tensor_of(_reciprocal_rms(x)), tensor((5,), dtype)
        case = by_position("aclnnRmsNormGrad", "", *inputs, like, tensor((5,)))
        yield case
    yield refused(case, "a narrow gradient of gamma", dgammaOut=tensor((5,), dtype))
    yield from usual_faults(case, "x", "dxOut", shape=TILING)
    yield reshaped(case, TILING, dgammaOut=(4,))
