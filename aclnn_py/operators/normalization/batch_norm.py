"""Batch normalisation, which also serves PyTorch's instance normalisation.

Despite its name, saveInvstd holds the variance on the 910B. On the 950 it is 1 / sqrt(var + eps).
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import CHANNELS_LAST, Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization import shared
from aclnn_py.operators.normalization.shared import column

_NOTE = "channels-last formats on the 910B"


class _Channels(NamedTuple):
    """Where a tensor's channels lie, as the view that `shared` works on."""

    outer: int
    number: int
    inner: int

    def view(self, values: Array) -> Array:
        return widen(values).reshape(self)


def _channels_of(chip: Chip, input: TensorArg) -> _Channels:
    checks.require_rank(range(2, 9), input)
    checks.require_plain_format(input)
    if input.format not in CHANNELS_LAST:
        return _Channels(input.shape[0], input.shape[1], math.prod(input.shape[2:]))
    if not chip.is_950:
        raise not_emulated(f"batch normalisation in format {input.format} on the 910B")
    return _Channels(math.prod(input.shape[:-1]), input.shape[-1], 1)


def _check_volume_format(chip: Chip, input: TensorArg) -> None:
    if input.rank == 5:
        checks.require_format([Format.NCDHW, Format.NDHWC][: 2 if chip.is_950 else 1], input)


def _per_channel(input: TensorArg) -> Output:
    return Output(
        input.shape[-1:] if input.format in CHANNELS_LAST else input.shape[1:2], dt.FLOAT32
    )


def _forward_rule(chip: Chip, input: TensorArg, *others: Any) -> tuple[Output | None, ...]:
    *_, training, _, _ = others
    saved = _per_channel(input) if training else None
    return like(input), saved, saved


def _backward_rule(
    chip: Chip, grad: TensorArg, input: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    return shared.selected(others[-1], like(input), _per_channel(input), _per_channel(input))


@operator(
    "aclnnBatchNorm",
    _forward_rule,
    out=3,
    inout="runningMean runningVar",
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
    defaults={"training": False, "momentum": 0.1, "eps": shared.EPS},
)
def batch_norm(
    chip: Chip,
    input: TensorArg,
    weight: TensorArg | None,
    bias: TensorArg | None,
    running_mean: TensorArg | None,
    running_var: TensorArg | None,
    training: bool,
    momentum: float,
    eps: float,
    output: TensorArg,
    save_mean: TensorArg | None,
    save_spread: TensorArg | None,
) -> Launch:
    saved = [save_mean, save_spread] if training else []
    message = "saveMean and saveInvstd cannot be NULL in training"
    checks.require(None not in saved, message, checks.NULL)
    if input.is_empty:
        return shared.statistics_of_nothing(save_mean, save_spread)
    per_channel = [weight, bias, running_mean, running_var]
    checks.require_dtype(dt.FLOATS, input, output, *per_channel, *saved)
    checks.require_same_format(input, output)
    _check_volume_format(chip, input)
    channels = _channels_of(chip, input)
    checks.require_same_shape(input, output)
    checks.require_shape(_per_channel(input).shape, *per_channel, *saved)
    checks.require_same_dtype(input, output, status=checks.LATE)

    def scaled(centred: Array, rstd: Array, gamma: Array | None, beta: Array | None) -> Array:
        centred *= rstd * column(gamma, 1)
        centred += column(beta)
        return centred.reshape(output.shape)

    def infer(
        x: Array, gamma: Array | None, beta: Array | None, mean: Array | None, var: Array | None
    ) -> Array:
        rstd = shared.reciprocal_std(column(var, 1), eps)
        return scaled(channels.view(x) - column(mean), rstd, gamma, beta)

    def train(
        x: Array,
        gamma: Array | None,
        beta: Array | None,
        old_mean: Array | None,
        old_var: Array | None,
    ) -> tuple[Array, ...]:
        centred, mean, variance = shared.centre(channels.view(x))
        rstd = shared.reciprocal_std(variance, eps)
        count = channels.outer * channels.inner
        unbiased = variance * (count / max(count - 1, 1))
        statistics = (
            (1 - momentum) * column(old_mean) + momentum * mean,
            (1 - momentum) * column(old_var) + momentum * unbiased,
            mean,
            rstd if chip.is_950 else variance,
        )
        return scaled(centred, rstd, gamma, beta), *(each[:, 0] for each in statistics)

    if training:
        return Launch(train, [input, *per_channel], [output, running_mean, running_var, *saved])
    # Inference saves no statistics, though torch_npu passes tensors for them.
    writes = [output, None, None]
    return Launch(lambda *arrays: (infer(*arrays), None, None), [input, *per_channel], writes)


@operator(
    "aclnnBatchNormBackward",
    _backward_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
    defaults={"eps": shared.EPS, **shared.ALL_GRADIENTS},
)
def batch_norm_backward(
    chip: Chip,
    grad_out: TensorArg,
    input: TensorArg,
    weight: TensorArg | None,
    running_mean: TensorArg | None,
    running_var: TensorArg | None,
    save_mean: TensorArg | None,
    save_spread: TensorArg | None,
    training: bool,
    eps: float,
    mask: tuple[bool, ...] | None,
    grad_input: TensorArg | None,
    grad_weight: TensorArg | None,
    grad_bias: TensorArg | None,
) -> Launch:
    if input.is_empty or grad_out.is_empty:
        return NOTHING
    if mask is None or len(mask) < 3 or (chip.is_950 and len(mask) > 3):
        raise Refusal(f"outputMask is {mask}; it must have 3 entries", checks.NULL)
    outputs = shared.wanted_outputs(mask[:3], [grad_input, grad_weight, grad_bias], checks.NULL)
    running, saved = [running_mean, running_var], [save_mean, save_spread]
    checks.require_dtype(dt.FLOATS, grad_out, input, weight, *running, *saved, *outputs)
    checks.require_same_dtype(grad_out, input)
    if chip.is_950:
        shared.require_float32_or_like(grad_out, weight, *running, *saved)
        shared.require_float32_or_like(weight, *outputs[1:])
        for pair in (running, saved, [grad_out, outputs[0]], [grad_weight, grad_bias]):
            checks.require_same_dtype(*pair)
        _check_volume_format(chip, input)
    checks.require_same_format(grad_out, input, outputs[0])
    channels = _channels_of(chip, input)
    checks.require_same_shape(grad_out, input, outputs[0])
    checks.require_shape(_per_channel(input).shape, weight, *running)
    statistics = saved if training else running
    unchecked_on_910b = checks.INVALID if chip.is_950 else checks.LATE
    checks.require_shape(
        _per_channel(input).shape, *statistics, *outputs[1:], status=unchecked_on_910b
    )
    checks.require_same_dtype(grad_out, outputs[0], status=checks.LATE)

    def kernel(
        incoming: Array, x: Array, gamma: Array | None, mean: Array | None, spread: Array | None
    ) -> tuple[Array, ...]:
        rstd = column(spread, 1)
        if not (training and chip.is_950):
            rstd = shared.reciprocal_std(rstd, eps)
        grad = channels.view(incoming)
        standardized = channels.view(x) - column(mean)
        standardized *= rstd
        of_weight, of_bias = shared.total(grad, standardized), shared.total(grad)
        scale = rstd * column(gamma, 1)
        of_input = (
            shared.through_statistics(grad, standardized, scale) if training else grad * scale
        )
        return of_input.reshape(input.shape), of_weight[:, 0], of_bias[:, 0]

    return Launch(kernel, [grad_out, input, weight, *statistics], outputs)
