"""Batch, layer, group and RMS normalisation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    TILING,
    by_position,
    changed,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.layers import FLOATS
from aclnn_py.operators.kit.sampling.loops import gradient, known_values

_EPS = 1e-3
_ALL = [True, True, True]


def _or(value: Array | None, default: float, shape: Shape) -> Array:
    return np.full(shape, default) if value is None else value


def _gradients(
    formula: Callable[..., Array],
    point: Sequence[Array],
    incoming: Array,
    names: Sequence[str],
    mask: Sequence[bool],
    dtype: DType,
) -> Expected:
    """The gradients that `mask` selects, one for each argument of `formula`."""

    def varying(position: int, value: Array) -> Array:
        return formula(*point[:position], value, *point[position + 1 :])

    return {
        name: cancelling(gradient(partial(varying, position), point[position], incoming), 24, dtype)
        for position, name in enumerate(names)
        if mask[position]
    }


def _channel_rows(x: Array) -> Array:
    return np.stack([x[:, channel].ravel() for channel in range(x.shape[1])])


def _batch_norm(a: Arguments, x: Array, weight: Array, bias: Array) -> Array:
    rows = _channel_rows(x)
    mean, var = (rows.mean(1), rows.var(1)) if a.training else (a.runningMean, a.runningVar)
    channels_last = (np.moveaxis(x, 1, -1) - mean) / np.sqrt(var + a.eps) * weight + bias
    return np.moveaxis(np.asarray(channels_last), -1, 1)


def _saved_spread(chip: Chip, variance: Array) -> Array:
    return (variance + _EPS) ** -0.5 if chip.is_950 else variance


def _batch_norm_reference(a: Arguments) -> Expected:
    expected = {
        "output": cancelling(_batch_norm(a, a.input, _or(a.weight, 1, (3,)), _or(a.bias, 0, (3,))))
    }
    rows = _channel_rows(a.input)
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
    for dtype, shape in zip(FLOATS[::-1], _IMAGE_SHAPES[::-1], strict=True):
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
            _EPS,
            x,
            vector,
            vector,
        )
        yield case
        yield changed(case, 0, "inference", training=False, saveMean=None, saveInvstd=None)
    yield changed(
        case, 0, "no optional tensor", weight=None, bias=None, runningMean=None, runningVar=None
    )
    yield changed(case, NULL, "training with nowhere to save the mean", saveMean=None)
    yield changed(case, INVALID, "a weight for other channels", weight=tensor((4,)))
    yield changed(case, INVALID, "rank 1", input=vector, output=vector)
    volume = tensor((2, 3, 1, 2, 2), format="ND")
    yield changed(case, INVALID, "a volume in format ND", input=volume, output=volume)
    yield from usual_faults(case, "input", "output")


def _batch_norm_gradients(a: Arguments) -> Expected:
    point = [a.input, _or(a.weight, 1, (3,)), np.zeros(3)]
    names = ["gradInput", "gradWeight", "gradBias"]
    return _gradients(
        partial(_batch_norm, a), point, a.gradOut, names, a.outputMask, a.dtype_of("input")
    )


@samples("aclnnBatchNormBackward", _batch_norm_gradients)
def batch_norm_backward(chip: Chip) -> Iterator[Case]:
    vector, variance = tensor((3,)), tensor((3,), between=(0.5, 2))
    for dtype, shape in zip(FLOATS[::-1], _IMAGE_SHAPES[::-1], strict=True):
        x, like = known_values(shape), tensor(shape, dtype)
        rows = _channel_rows(x)
        saved = tensor_of(rows.mean(1)), tensor_of(_saved_spread(chip, rows.var(1)))
        inputs = like, tensor_of(x, dtype), vector, vector, variance, *saved
        case = by_position(
            "aclnnBatchNormBackward", "", *inputs, True, _EPS, _ALL, like, vector, vector
        )
        yield case
    yield changed(
        case, 0, "inference", training=False, saveMean=tensor((0,)), saveInvstd=tensor((0,))
    )
    yield changed(
        case, 0, "the input's gradient alone", outputMask=[True, False, False], weight=None
    )
    yield changed(case, NULL, "a wanted output is missing", gradBias=None)
    yield changed(case, INVALID, "mixed dtypes", gradOut=tensor(shape, "float16"))
    if chip.is_950:
        yield changed(
            case, INVALID, "a weight narrower than the input", weight=tensor((3,), "float16")
        )
    yield from usual_faults(case, "input", "gradInput")


def _statistics(x: Array, leading: Shape) -> tuple[Array, Array]:
    """The mean and the reciprocal deviation of each run of elements, in the shape `leading`."""
    rows = x.reshape(math.prod(leading), -1)
    return rows.mean(1).reshape(leading), (rows.var(1).reshape(leading) + _EPS) ** -0.5


def _layer_norm(x: Array, weight: Array, bias: Array) -> Array:
    mean, rstd = _statistics(x, (3, 1, 1))
    return np.asarray((x - mean) * rstd * weight + bias)


def _layer_norm_reference(a: Arguments) -> Expected:
    out = _layer_norm(a.input, _or(a.weightOptional, 1, (2, 3)), _or(a.biasOptional, 0, (2, 3)))
    results = zip(
        ("out", "meanOutOptional", "rstdOutOptional"),
        (out, *_statistics(a.input, (3, 1, 1))),
        strict=True,
    )
    return {name: cancelling(values) for name, values in results if a[name] is not None}


@samples("aclnnFastLayerNorm", _layer_norm_reference)
def layer_norm(chip: Chip) -> Iterator[Case]:
    statistic = tensor((3, 1, 1))
    for dtype in FLOATS:
        x, affine = tensor((3, 2, 3), dtype), tensor((2, 3), dtype)
        case = by_position(
            "aclnnLayerNorm", "", x, [2, 3], affine, affine, _EPS, x, statistic, statistic
        )
        yield case
    yield changed(
        case, 0, "float32 weights", weightOptional=tensor((2, 3)), biasOptional=tensor((2, 3))
    )
    yield changed(
        case, 0, "no optional tensor", **{name: None for name in case.args if "Optional" in name}
    )
    yield changed(case, INVALID, "weight and bias of two dtypes", weightOptional=tensor((2, 3)))
    yield changed(case, INVALID, "not the last axes", normalizedShape=[3, 2])
    yield changed(case, INVALID, "no axes", normalizedShape=[])
    yield from usual_faults(case, "input", "out")


@samples("aclnnLayerNorm", _layer_norm_reference)
def layer_norm_with_checked_statistics(chip: Chip) -> Iterator[Case]:
    cases = list(layer_norm(chip))
    yield from cases
    if chip.is_950:
        yield changed(cases[0], INVALID, "flat statistics", meanOutOptional=tensor((3,)))


def _layer_norm_gradients(a: Arguments) -> Expected:
    point = [a.input, _or(a.weightOptional, 1, (2, 3)), np.zeros((2, 3))]
    names = ["gradInputOut", "gradWeightOut", "gradBiasOut"]
    return _gradients(_layer_norm, point, a.gradOut, names, a.outputMask, a.dtype_of("input"))


@samples("aclnnLayerNormBackward", _layer_norm_gradients)
def layer_norm_backward(chip: Chip) -> Iterator[Case]:
    x, affine = known_values((3, 2, 3)), tensor((2, 3))
    saved = [tensor_of(each) for each in _statistics(x, (3, 1, 1))]
    for dtype in FLOATS:
        like = tensor(x.shape, dtype)
        inputs = like, tensor_of(x, dtype), [2, 3], *saved, affine, affine
        case = by_position("aclnnLayerNormBackward", "", *inputs, _ALL, like, affine, affine)
        yield case
    yield changed(case, 0, "no weight", weightOptional=None, outputMask=[True, False, True])
    yield changed(case, INVALID, "a short mask", outputMask=[True, True])
    yield changed(case, NULL, "a wanted output is missing", gradWeightOut=None)
    yield changed(case, INVALID, "too few statistics", mean=tensor((2,)), rstd=tensor((2,)))
    yield from usual_faults(case, "input", "gradInputOut")


def _group_norm(x: Array, gamma: Array, beta: Array) -> Array:
    mean, rstd = (np.repeat(each, 2, axis=1) for each in _statistics(x, (2, 2, 1)))
    return np.asarray((x - mean) * rstd * gamma[:, None] + beta[:, None])


def _group_norm_reference(a: Arguments) -> Expected:
    out = _group_norm(a.self, _or(a.gamma, 1, (4,)), _or(a.beta, 0, (4,)))
    mean, rstd = _statistics(a.self, (2, 2))
    return {"out": cancelling(out), "meanOut": cancelling(mean), "rstdOut": cancelling(rstd)}


@samples("aclnnGroupNorm", _group_norm_reference)
def group_norm(chip: Chip) -> Iterator[Case]:
    for dtype in FLOATS:
        x, affine, statistic = (tensor(shape, dtype) for shape in [(2, 4, 3), (4,), (2, 2)])
        case = by_position(
            "aclnnGroupNorm", "", x, affine, affine, 2, 4, 3, 2, _EPS, x, statistic, statistic
        )
        yield case
    yield changed(case, 0, "no gamma or beta", gamma=None, beta=None)
    yield changed(case, INVALID, "groups that do not divide the channels", group=3)
    yield changed(case, INVALID, "eps of zero", eps=0.0)
    yield changed(case, INVALID, "HxW that is not the tensor's", HxW=4)
    yield changed(case, INVALID, "float32 statistics", meanOut=tensor((2, 2)))
    yield from usual_faults(case, "self", "out")


def _group_norm_gradients(a: Arguments) -> Expected:
    point = [a.input, _or(a.gamma, 1, (4,)), np.zeros(4)]
    names = ["gradInput", "gradGammaOut", "gradBetaOut"]
    return _gradients(_group_norm, point, a.gradOut, names, a.outputMask, a.dtype_of("input"))


@samples("aclnnGroupNormBackward", _group_norm_gradients)
def group_norm_backward(chip: Chip) -> Iterator[Case]:
    x = known_values((2, 4, 3))

    def case_of(dtype: str, of_weights: str) -> Case:
        like, affine = tensor(x.shape, dtype), tensor((4,), of_weights)
        saved = [tensor_of(each, of_weights) for each in _statistics(x, (2, 2))]
        inputs = like, tensor_of(x, dtype), *saved, affine
        return by_position(
            "aclnnGroupNormBackward", "", *inputs, 2, 4, 3, 2, _ALL, like, affine, affine
        )

    yield from (case_of(dtype, dtype) for dtype in FLOATS)
    yield changed(case_of("float16", "float32"), 0 if chip.is_950 else INVALID, "mixed precision")
    case = case_of("float32", "float32")
    yield changed(case, 0, "no gamma", gamma=None, outputMask=[True, False, False])
    yield changed(case, INVALID, "a wanted output is missing", gradBetaOut=None)
    yield from usual_faults(case, "input", "gradInput")


def _reciprocal_rms(x: Array) -> Array:
    return np.asarray((np.mean(x * x, axis=-1, keepdims=True) + _EPS) ** -0.5)


def _rms_norm(x: Array, gamma: Array) -> Array:
    return np.asarray(x * _reciprocal_rms(x) * gamma)


def _rms_norm_reference(a: Arguments) -> Expected:
    return {
        "yOut": cancelling(_rms_norm(a.x, a.gamma)),
        "rstdOut": cancelling(_reciprocal_rms(a.x)),
    }


@samples("aclnnRmsNorm", _rms_norm_reference)
def rms_norm(chip: Chip) -> Iterator[Case]:
    for dtype in FLOATS:
        x = tensor((3, 5), dtype)
        case = by_position("aclnnRmsNorm", "", x, tensor((5,), dtype), _EPS, x, tensor((3, 1)))
        yield case
    yield changed(case, INVALID, "narrow statistics", rstdOut=tensor((3, 1), dtype))
    yield changed(case, TILING, "gamma for another axis", gamma=tensor((3,), dtype))
    yield from usual_faults(case, "x", "yOut", shape=TILING)


def _rms_norm_gradients(a: Arguments) -> Expected:
    return _gradients(
        _rms_norm, [a.x, a.gamma], a.dy, ["dxOut", "dgammaOut"], _ALL, a.dtype_of("x")
    )


@samples("aclnnRmsNormGrad", _rms_norm_gradients)
def rms_norm_grad(chip: Chip) -> Iterator[Case]:
    x = known_values((3, 5))
    for dtype in FLOATS:
        like = tensor(x.shape, dtype)
        inputs = like, tensor_of(x, dtype), tensor_of(_reciprocal_rms(x)), tensor((5,), dtype)
        case = by_position("aclnnRmsNormGrad", "", *inputs, like, tensor((5,)))
        yield case
    yield changed(case, INVALID, "a narrow gradient of gamma", dgammaOut=tensor((5,), dtype))
    yield from usual_faults(case, "x", "dxOut", shape=TILING)
