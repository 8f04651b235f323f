"""Cross entropy over one card's share of a vocabulary."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    by_position,
    changed,
    faulty,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling

_TARGETS = [9, 10, 11, 15, 16, 40, 12, 0, 13]


def _inputs(dtype: DType, words: int) -> dict[str, TensorCase]:
    """Small whole numbers, so that every dtype holds the logits."""
    random = np.random.default_rng(0)
    shapes = {"input": (len(_TARGETS), 4), "weight": (words, 4)}
    return {name: tensor_of(random.integers(-1, 2, shape), dtype) for name, shape in shapes.items()}


def _spoilt(case: Case, *names: str) -> Iterator[Case]:
    for name in names:
        yield retyped(case, INVALID, f"{name} of another dtype", **{name: "int16"})
        yield reshaped(case, INVALID, f"{name} of another shape", **{name: (3, 5)})


def _local(call: Arguments) -> Expected:
    logits, share = call.input @ call.weight.T, range(call.vocabStartIndex, call.vocabEndIndex)
    shifted = logits - logits.max(1, keepdims=True)
    classes = [share.index(each) if each in share else None for each in call.target.tolist()]
    bits = sum(1 << row for row, each in enumerate(classes) if each is not None)
    expected = {
        "logitsMaxLocalOut": logits.max(1),
        "sumExpLogitsLocalOut": np.exp(shifted).sum(1),
        "predictedLogitsLocalOut": np.array(
            [0.0 if each is None else row[each] for row, each in zip(shifted, classes, strict=True)]
        ),
        "targetMaskOut": np.array(
            [255 - byte for byte in bits.to_bytes(len(call.targetMaskOut), "little")]
        ),
        "maskedTargetOut": np.array([each or 0 for each in classes]),
        "vocabParallelLogitsOutOptional": logits,
    }
    return {name: values for name, values in expected.items() if call[name] is not None}


@samples("aclnnFusedLinearOnlineMaxSum", _local)
def local_statistics(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16) -> Case:
        target = tensor_of(_TARGETS, "int64")
        outputs = *[tensor(9)] * 3, tensor(2, "uint8"), tensor(9, "int64"), tensor((9, 6), dtype)
        return by_position(
            "aclnnFusedLinearOnlineMaxSum",
            "",
            *_inputs(dtype, 6).values(),
            target,
            10,
            16,
            *outputs,
        )

    yield from sweep(make, dt.HALVES)
    yield accepted(make(), "no logits", vocabParallelLogitsOutOptional=None)
    yield from _spoilt(make(), "weight", "target", "targetMaskOut")
    yield from nulls(make(), "input")
    yield reshaped(make(), INVALID, "three axes", input=(9, 1, 4))
    yield reshaped(make(), INVALID, "too wide", input=(9, 65535), weight=(6, 65535))
    yield refused(make(), "a share that falls", vocabEndIndex=9)
    yield faulty(make(), "a share past the weights", vocabEndIndex=17)


def _loss(call: Arguments) -> Expected:
    expected = {"lossOut": cancelling(np.log(call.sumExpLogits) - call.predictedLogits, 2)}
    if (logits := call.vocabParallelLogitsOptional) is not None:
        shares = np.exp(logits.T - call.logitsMax - np.log(call.sumExpLogits)).T
        expected["softMaxOutOptional"] = cancelling(shares, 2)
    return expected


@samples("aclnnFusedCrossEntropyLossWithMaxSum", _loss)
def loss(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32) -> Case:
        row, logits = tensor(4, between=(1, 3)), tensor((4, 6), dtype)
        arguments = row, row, row, 0.0, None, None, logits, row, tensor((4, 6))
        return by_position("aclnnFusedCrossEntropyLossWithMaxSum", "", *arguments)

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "no logits", vocabParallelLogitsOptional=None, softMaxOutOptional=None)
    yield from _spoilt(make(), "logitsMax", "softMaxOutOptional")
    yield from nulls(make(), "lossOut", "softMaxOutOptional")
    yield refused(make(), "smoothing", labelSmoothing=0.1)


def _gradients(call: Arguments) -> Expected:
    if not call.input.size:
        return {}
    shares = call.softmaxOptional
    if shares is None:
        shares = (
            np.exp(call.weight @ call.input.T - call.logitsMaxOptional) / call.sumExpLogitsOptional
        ).T
    rows, mask = np.arange(len(shares)), call.targetMask
    is_here = ~mask if mask.dtype == bool else mask[rows // 8] >> rows % 8 & 1 == 0
    slopes = (shares - np.eye(len(call.weight))[call.maskedTarget] * is_here[:, None]) * call.grad[
        :, None
    ]
    return {
        "inputGradOut": cancelling(slopes @ call.weight),
        "weightGradOut": cancelling(slopes.T @ call.input),
    }


@samples("aclnnFusedLinearCrossEntropyLossGrad", _gradients)
def gradients(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, words: int = 256) -> Case:
        x, weight = _inputs(dtype, words).values()
        targets, row = (
            (tensor_of([0b01100001, 0xFE], "uint8"), tensor_of(_TARGETS, "int32")),
            tensor(9, between=(3, 9)),
        )
        arguments = tensor(9), x, weight, *targets, 0.0, row, row, None, x, weight
        return by_position("aclnnFusedLinearCrossEntropyLossGrad", "", *arguments)

    usual = make()
    yield from _spoilt(usual, "grad", "targetMask", "inputGradOut", "weightGradOut")
    yield from nulls(usual, "logitsMaxOptional")
    yield relabelled(usual, input="NCHW")
    yield refused(usual, "a narrow softmax", softmaxOptional=tensor((9, 128)))
    yield refused(make(words=64), "few words", softmaxOptional=tensor((9, 64)))
    if chip.is_950:
        yield changed(usual, 361001, "this chip does not have the operator")
        empty = {"grad": (0,), "input": (0, 4), "maskedTarget": (0,), "inputGradOut": (0, 4)}
        yield reshaped(
            usual, 0, "no rows", **empty, logitsMaxOptional=(0,), sumExpLogitsOptional=(0,)
        )
        return
    yield from sweep(make, dt.HALVES)
    yield accepted(
        usual,
        "from the softmax",
        softmaxOptional=tensor((9, 256), between=(0, 0.01)),
        targetMask=tensor(9, "bool"),
    )
    yield faulty(usual, "past the weights", maskedTarget=tensor_of([256] * 9, "int64"))
