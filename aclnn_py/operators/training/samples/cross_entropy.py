"""Cross entropy, from the distribution that each target stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    by_position,
    changed,
    faulty,
    nulls,
    positions,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling


def _wanted(call: Arguments, classes: int) -> tuple[Array, float]:
    """Each sample's weighted distribution over the classes, and what the loss is divided by."""
    weights = np.ones(classes) if call.weightOptional is None else call.weightOptional
    hot = call.target[:, None] == np.arange(classes)
    counted = call.target[:, None] != call.ignoreIndex
    shares = (hot * (1 - call.labelSmoothing) + call.labelSmoothing / classes) * counted * weights
    is_mean = call.reductionOptional in ("mean", None)
    return shares, np.sum(hot * counted * weights) if is_mean else 1


def _loss(call: Arguments) -> Expected:
    logs = call.input - np.logaddexp.reduce(call.input, 1, keepdims=True)
    shares, divisor = _wanted(call, logs.shape[1])
    losses = -(shares * logs).sum(1)
    loss = losses if call.reductionOptional == "none" else losses.sum(keepdims=True) / divisor
    return {"lossOut": cancelling(loss), "logProbOut": cancelling(logs)}


def _gradient(call: Arguments) -> Expected:
    shares, divisor = _wanted(call, call.logProb.shape[1])
    slopes = np.exp(call.logProb) * shares.sum(1, keepdims=True) - shares
    return {"out": cancelling(slopes * call.gradLoss.reshape(-1, 1) / divisor)}


def _cases(
    chip: Chip, make: Callable[..., Case], scores: str, loss: str, out: str
) -> Iterator[Case]:
    weight = tensor(5, between=(0.5, 2))
    yield from sweep(make, dt.FLOATS)
    for reduction in ("mean", "sum", "none"):
        plain = make(reduction=reduction)
        yield accepted(plain, f"{reduction}, weighted", weightOptional=weight, ignoreIndex=0)
        yield accepted(plain, f"{reduction}, smoothed", weightOptional=weight, labelSmoothing=0.25)
    yield accepted(make(), "the default reduction", reductionOptional=None)
    yield accepted(
        make(), "padding", target=tensor_of([-100, 4, -100, 1], "int64"), labelSmoothing=0.5
    )
    yield changed(make(), 0 if chip.is_950 else INVALID, "int32", target=positions([4], 5, "int32"))
    yield faulty(make(), "no such class", target=tensor_of([0, 5, 1, 1], "int64"))
    yield from nulls(make(), scores, "target", out)
    yield retyped(make(), INVALID, "two dtypes", **{out: "float16"})
    yield refused(make(), "a narrow weight", weightOptional=tensor(5, "float16"))
    yield changed(make(), TILING, "a weight too few", weightOptional=tensor(4))
    yield changed(make(), TILING, "an unknown reduction", reductionOptional="max")
    for name, shape in [
        (scores, (4, 5, 1)),
        (scores, (4, 0)),
        ("target", (3,)),
        (loss, (4,)),
        (out, (4, 4)),
    ]:
        yield reshaped(make(), TILING, f"{name} is {shape}", **{name: shape})


_TARGET = tensor_of([0, 4, 2, 2], "int64")


@samples("aclnnCrossEntropyLoss", _loss)
def cross_entropy(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, reduction: str = "mean") -> Case:
        x, nothing = tensor((4, 5), dtype), tensor(0, dtype)
        outputs = tensor(4 if reduction == "none" else 1, dtype), x, nothing, nothing
        settings = reduction, -100, 0.0, 0.0, False
        return by_position("aclnnCrossEntropyLoss", "", x, _TARGET, None, *settings, *outputs)

    yield from _cases(chip, make, "input", "lossOut", "logProbOut")
    yield changed(make(), TILING, "too much smoothing", labelSmoothing=1.5)
    z_loss = {"lseSquareScaleForZloss": 0.5, "returnZloss": True}
    yield accepted(
        make(), "no z-loss is added", **z_loss, zlossOut=tensor(1), lseForZlossOut=tensor(4)
    )


@samples("aclnnCrossEntropyLossGrad", _gradient)
def cross_entropy_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, reduction: str = "mean") -> Case:
        logs = tensor((4, 5), dtype, between=(-3, 0))
        inputs = tensor(4 if reduction == "none" else (), dtype), logs, _TARGET, None, None, None
        return by_position(
            "aclnnCrossEntropyLossGrad", "", *inputs, reduction, -100, 0.0, 0.0, logs
        )

    return _cases(chip, make, "logProb", "gradLoss", "out")
