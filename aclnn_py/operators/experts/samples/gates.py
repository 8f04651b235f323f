"""Gates."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    TILING,
    accepted,
    changed,
    faulty,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import (
    UNSPECIFIED,
    Arguments,
    Close,
    Exact,
    Expected,
    cancelling,
)
from aclnn_py.operators.kit.sampling.loops import along, built, gradient, known_values

# Distinct, so that no rounding decides a choice.
_LOGITS = np.random.default_rng(0).permutation(48).reshape(6, 8) / 16 - 1


def _softmax(x: Array) -> Array:
    return np.asarray(np.exp(x) / np.exp(x).sum(-1, keepdims=True))


def _best(scores: Array, k: int) -> Array:
    return along(scores, -1, lambda row: sorted(range(len(row)), key=lambda i: -row[i])[:k])


def _gated(call: Arguments, renorm: int = 0) -> dict[str, Any]:
    experts = _best(call.x, call.k)
    weights = np.take_along_axis(_softmax(call.x), experts, -1)
    if call.finishedOptional is not None:
        experts[call.finishedOptional] = call.x.shape[-1]
    weights = weights / weights.sum(-1, keepdims=True) if renorm else weights
    return {"yOut": Close(weights, 8), "expertIdxOut": Exact(experts)}


def _gated_v1(call: Arguments) -> Expected:
    tokens = call.x.size // call.x.shape[-1]
    numbers = built((tokens, call.k), lambda at: at[1] * tokens + at[0])
    return {**_gated(call), "rowIdxOut": Exact(numbers.reshape(call.yOut.shape))}


def _gated_v2(call: Arguments) -> Expected:
    has_scores = call.outputSoftmaxResultFlag and not call.renorm
    return {
        **_gated(call, call.renorm),
        "softmaxResultOutOptional": Close(_softmax(call.x), 8) if has_scores else UNSPECIFIED,
    }


def _gate(dtype: DTypeLike, lead: tuple[int, ...], **others: Any) -> Case:
    outputs = {"yOut": tensor((*lead, 3), dtype), "expertIdxOut": tensor((*lead, 3), "int32")}
    return valid(f"{lead}", x=tensor_of(_LOGITS.reshape(*lead, 8), dtype), k=3, **outputs, **others)


def _softmax_cases(make: Callable[..., Case]) -> Iterator[Case]:
    base = make()
    yield from sweep(make, dt.FLOATS)
    yield make(lead=(2, 3))
    yield accepted(base, "finished", finishedOptional=tensor_of([0, 1, 0, 0, 1, 0], "bool"))
    yield accepted(base, "all tied", x=tensor_of(np.zeros((6, 8))))
    yield from nulls(base, "x", "yOut", "expertIdxOut")
    yield refused(base, "finished in uint8", finishedOptional=tensor(6, "uint8"))
    yield retyped(base, INVALID, "int64 experts", expertIdxOut="int64")
    yield changed(base, TILING, "finished's shape", finishedOptional=tensor(5, "bool"))
    yield reshaped(base, TILING, "one token", x=(8,))
    yield reshaped(base, TILING, "yOut's shape", yOut=(6, 2))
    yield changed(base, TILING, "k too large", k=9)


@samples("aclnnMoeGatingTopKSoftmax", _gated_v1)
def gating_softmax(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", lead: tuple[int, ...] = (6,)) -> Case:
        return _gate(dtype, lead, finishedOptional=None, rowIdxOut=tensor((*lead, 3), "int32"))

    yield from _softmax_cases(make)


@samples("aclnnMoeGatingTopKSoftmaxV2", _gated_v2)
def gating_softmax_v2(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", lead: tuple[int, ...] = (6,)) -> Case:
        scores = {"outputSoftmaxResultFlag": True, "softmaxResultOutOptional": tensor((*lead, 8))}
        return _gate(dtype, lead, finishedOptional=None, renorm=0, **scores)

    yield from _softmax_cases(make)
    yield accepted(make(), "renormalised", renorm=1, softmaxResultOutOptional=None)
    yield changed(make(), TILING, "an unknown renorm", renorm=2)


def _sigmoid_weights(x: Array, experts: Array, call: Arguments) -> Array:
    picked = np.take_along_axis(1 / (1 + np.exp(-x)), experts, -1)
    return np.asarray(
        call.routedScalingFactor * picked / (picked.sum(-1, keepdims=True) + call.eps)
    )


def _grouped(call: Arguments) -> Expected:
    scores = 1 / (1 + np.exp(-call.x)) if call.normType else _softmax(call.x)
    steered = scores + (0 if call.biasOptional is None else call.biasOptional)
    for row in steered:
        groups = list(row.reshape(call.groupCount, -1))
        groups.sort(key=lambda group: -sum(sorted(group)[-1 - call.groupSelectMode :]))
        for group in groups[call.kGroup :]:
            group[:] = -INF
    experts = _best(steered, call.k)
    weights = np.take_along_axis(scores, experts, -1) * call.routedScalingFactor
    return {
        "yOut": Close(_sigmoid_weights(call.x, experts, call) if call.normType else weights, 8),
        "expertIdxOut": Exact(experts),
        "outOut": Close(scores, 8) if call.outFlag else UNSPECIFIED,
    }


_SCALING = {"renorm": 0, "normType": 1, "routedScalingFactor": 2.5, "eps": 1e-20}


@samples("aclnnMoeGatingTopK", _grouped)
def gating_top_k(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        groups, bias = (
            {"kGroup": 2, "groupCount": 4, "groupSelectMode": 1},
            tensor_of(known_values((8,)), dtype),
        )
        return _gate(
            dtype,
            (6,),
            biasOptional=bias,
            **groups,
            **_SCALING,
            outFlag=True,
            outOut=tensor((6, 8)),
        )

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield accepted(base, "by each group's best", groupSelectMode=0, biasOptional=None)
    yield accepted(base, "a plain softmax", kGroup=1, groupCount=1, normType=0, outFlag=False)
    yield from nulls(base, "x", "yOut")
    yield retyped(base, INVALID, "the bias's dtype", biasOptional="float16")
    yield reshaped(base, TILING, "batches", x=(2, 3, 8))
    yield reshaped(base, TILING, "the bias's shape", biasOptional=(7,))
    yield changed(
        base,
        TILING,
        "too many padded experts",
        x=tensor((6, 260)),
        groupCount=65,
        biasOptional=None,
    )
    for name, value in {
        "groupCount": 3,
        "kGroup": 5,
        "k": 5,
        "groupSelectMode": 2,
        "renorm": 1,
        "normType": 2,
    }.items():
        yield changed(base, TILING, f"{name} is {value}", **{name: value})


def _gate_gradient(call: Arguments) -> Expected:
    logits = np.log(call.xNorm / (1 - call.xNorm))
    return {
        "out": cancelling(
            gradient(lambda x: _sigmoid_weights(x, call.expertIdx, call), logits, call.gradY)
        )
    }


@samples("aclnnMoeGatingTopKBackward", _gate_gradient)
def gating_top_k_backward(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        scores, experts = (
            tensor((2, 5), between=(0.1, 0.9)),
            tensor_of([[4, 0, 2], [1, 2, 3]], "int32"),
        )
        return valid(
            xNorm=scores,
            gradY=tensor((2, 3), dtype),
            expertIdx=experts,
            **_SCALING,
            out=tensor((2, 5), dtype),
        )

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield from nulls(base, "xNorm", "gradY", "expertIdx", "out")
    yield retyped(base, INVALID, "16-bit scores", xNorm="float16")
    yield retyped(base, INVALID, "int64 experts", expertIdx="int64")
    yield reshaped(base, INVALID, "one token", xNorm=(5,))
    yield reshaped(base, INVALID, "other tokens", gradY=(3, 3))
    yield reshaped(base, INVALID, "out's shape", out=(2, 3))
    yield reshaped(base, TILING, "one expert", xNorm=(2, 1), out=(2, 1))
    yield reshaped(base, TILING, "k too large", xNorm=(2, 2), out=(2, 2))
    yield changed(base, TILING, "a softmax", normType=0)
    yield faulty(base, "no such expert", expertIdx=tensor_of([[5, 0, 2], [1, 2, 3]], "int32"))
