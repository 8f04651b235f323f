"""Top-k, top-p and min-p filters, and sampling."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    LATE,
    TILING,
    accepted,
    changed,
    nulls,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Close, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import known_values

_LOGITS = known_values((3, 40))


def _shares(logits: Sequence[float]) -> list[float]:
    powers = [math.exp(logit) for logit in logits]
    total = sum(powers)
    return [power / total for power in powers]


def _filtered(call: Arguments) -> Expected:
    out = call.logits.copy()
    for number, row in enumerate(out):
        if call.k is not None:
            row[row < sorted(row)[-call.k[number]]] = -INF
        if call.p is not None:
            rising = sorted(range(len(row)), key=row.__getitem__)
            for token, total in zip(
                rising[:-1], itertools.accumulate(_shares(row[rising])), strict=False
            ):
                if total <= 1 - call.p[number]:
                    row[token] = -INF
    return {"out": Exact(out)}


@samples("aclnnApplyTopKTopP", _filtered)
def apply_top_k_top_p(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        p, k = tensor_of([0.75, 0, 1], dtype), tensor_of([9, 40, 1], "int32")
        return valid(logits=tensor_of(_LOGITS, dtype), p=p, k=k, out=tensor((3, 40), dtype))

    base = make()
    yield from sweep(make, dt.FLOATS)
    yield accepted(base, "k alone", p=None)
    yield accepted(base, "p alone", k=None)
    yield accepted(base, "all tied", logits=tensor_of(np.ones((3, 40))), p=tensor_of([0.33] * 3))
    yield from nulls(base, "logits", "out")
    yield changed(base, LATE, "neither", p=None, k=None)
    yield retyped(base, INVALID, "p's dtype", p="float16")
    yield retyped(base, INVALID, "k in int64", k="int64")
    yield reshaped(base, INVALID, "a vector", logits=(40,))
    yield reshaped(base, INVALID, "out's shape", out=(3, 4))
    yield reshaped(base, INVALID, "one k for all", k=(1,))
    yield relabelled(base, logits="NCHW")


def _sampled(call: Arguments, min_p: Any = None, are_logits: bool = True) -> dict[str, Any]:
    shape = call.logits.shape
    chosen, filtered = np.zeros(shape[0]), np.full(shape, -INF if are_logits else 0.0)
    ranked, weights = np.zeros(shape), np.zeros(shape)
    for number, row in enumerate(call.logits):
        k, p, least = call.topK[number], call.topP[number], 0 if min_p is None else min_p[number]
        tokens = list(range(len(row)))
        if 0 < k <= len(row) or p < 1 or least >= 1:
            tokens = sorted(tokens, key=lambda token: -row[token])[: k if k > 0 else None]
        shares = _shares(row[tokens]) if are_logits else list(row[tokens])
        pairs = [
            (token, 1 if p <= 0 and are_logits else share)
            for i, (token, share) in enumerate(zip(tokens, shares, strict=True))
            if (i == 0 or p >= 1 or sum(shares[:i]) < p)
            and (i == 0 if least >= 1 else share >= least * max(shares))
        ]
        draws = [1] * len(row) if call.q is None else call.q[number] + call.eps
        odds = [share / draw for (_, share), draw in zip(pairs, draws, strict=False)]
        chosen[number] = pairs[odds.index(max(odds))][0]
        for i, (token, share) in enumerate(pairs):
            filtered[number, token], ranked[number, i], weights[number, i] = (
                row[token],
                token,
                share,
            )
    return {
        "logitsSelectIdx": Exact(chosen),
        "logitsTopKPSelect": Exact(filtered) if call.isNeedLogits else UNSPECIFIED,
        "logitsIdx": Exact(ranked),
        "logitsSortMasked": Close(weights, 8),
    }


def _sampled_v1(call: Arguments) -> Expected:
    return dict(list(_sampled(call).items())[:2])


def _sampled_v2(call: Arguments) -> Expected:
    unused = ["logitsSelectIdx"] if call.isNeedSampleResult else ["logitsIdx", "logitsSortMasked"]
    return {**_sampled(call, call.minPs, call.inputIsLogits), **dict.fromkeys(unused, UNSPECIFIED)}


def _sampling(dtype: DTypeLike = "float16", **others: Any) -> Case:
    return valid(
        logits=tensor_of(_LOGITS, dtype),
        topK=tensor_of([9, 0, 41], "int32"),
        topP=tensor_of([0.75, 0.5, 1], dtype),
        q=tensor((3, 40), between=(0.01, 3)),
        eps=1e-8,
        isNeedLogits=True,
        topKGuess=32,
        logitsSelectIdx=tensor(3, "int64"),
        logitsTopKPSelect=tensor((3, 40)),
        **others,
    )


def _sampling_cases(base: Case) -> Iterator[Case]:
    yield accepted(base, "the likeliest", q=None, isNeedLogits=False)
    yield accepted(base, "a p of 0 keeps one", topP=tensor_of([0, 0, 1], "float16"))
    yield from nulls(base, "logits", "topK", "topP", "logitsSelectIdx")
    for name, dtype in {
        "topP": "float32",
        "topK": "int64",
        "q": "float16",
        "logitsSelectIdx": "int32",
    }.items():
        yield retyped(base, INVALID, f"{name} in {dtype}", **{name: dtype})
    for name, shape in {
        "logits": (3, 2**20 + 1),
        "topK": (2,),
        "q": (3, 4),
        "logitsSelectIdx": (2,),
    }.items():
        yield reshaped(base, TILING, f"{name} is {shape}", **{name: shape})


@samples("aclnnTopKTopPSample", _sampled_v1)
def sample(chip: Chip) -> Iterator[Case]:
    yield from sweep(_sampling, dt.HALVES)
    yield from _sampling_cases(_sampling())


@samples("aclnnTopKTopPSampleV2", _sampled_v2)
def sample_v2(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float16") -> Case:
        options = {"ksMax": 1024, "inputIsLogits": True, "isNeedSampleResult": False}
        outputs = {"logitsIdx": tensor((3, 40), "int64"), "logitsSortMasked": tensor((3, 40))}
        return _sampling(dtype, minPs=None, **options, **outputs)

    base, least = make(), tensor_of([0.5, 1, 0.25], "float16")
    yield from sweep(make, dt.FLOATS)
    yield from _sampling_cases(base)
    yield accepted(base, "min-p", minPs=least)
    yield accepted(base, "the candidates", minPs=least, q=None, isNeedSampleResult=True)
    shares = tensor_of(np.abs(_LOGITS) / 32, "float16")
    yield accepted(base, "probabilities", logits=shares, inputIsLogits=False)
    yield changed(base, TILING, "candidates and q", isNeedSampleResult=True)
    yield changed(base, TILING, "no ksMax", ksMax=0)
