"""Bernoulli and multinomial draws."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    RANK_9,
    accepted,
    by_position,
    faulty,
    refused,
    relabelled,
    reshaped,
    tensor,
    tensor_of,
    unemulated,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds
from aclnn_py.operators.random_numbers.samples.shared import COUNT, declare_fill, follows, state_of

_CHANCES = tensor_of(np.resize([0.5, 1.0], COUNT))


def _coin(a: Arguments) -> Holds:
    return follows("1 three times in four", {1: 0.25}, lambda x: (x == 0) | (x == 1))


declare_fill("aclnnInplaceBernoulli", _coin, [0.75], dt.ORDERED, {"prob": 1.5}, dt.ALL_ORDERED)
declare_fill("aclnnInplaceBernoulliTensor", _coin, [_CHANCES], dt.ORDERED, {}, dt.ALL_ORDERED)


def _bernoulli_cases(op: str, prob: Any, chip: Chip) -> Iterator[Case]:
    for dtype in dt.ALL_ORDERED if chip.is_950 else dt.ORDERED:
        like = tensor((COUNT,), dtype)
        case = by_position(op, str(dtype), like, prob, *state_of(op), like)
        yield case
    yield refused(
        case,
        "an integer probability",
        prob=1 if prob == 0.75 else tensor((COUNT,), "int32"),
    )

    yield from usual_faults(case, "self", "out")
    yield relabelled(case, self="FRACTAL_NZ", out="FRACTAL_NZ")
    if op.endswith("Tensor"):
        yield reshaped(case, prob=RANK_9)
        yield relabelled(case, prob="FRACTAL_NZ")
        yield reshaped(case, prob=(3,))
        yield unemulated(case, "a prob larger than self", prob=tensor((2, COUNT)))


for _op, _prob in (("aclnnBernoulli", 0.75), ("aclnnBernoulliTensor", _CHANCES)):
    samples(_op, lambda a: {"out": _coin(a)})(partial(_bernoulli_cases, _op, _prob))


def _multinomial_reference(a: Arguments) -> Expected:
    def test(chosen: Array) -> bool:
        first = follows("in proportion", {1: 0.125, 2: 0.125, 3: 0.5}).test(chosen[:, 0])
        repeats = np.any(chosen[:, 0] == chosen[:, 1])
        return bool(first and repeats == a.replacement and np.isin(chosen, [0, 2, 3]).all())

    return {"out": Holds("categories in proportion to their weights", test)}


def _multinomial_cases(op: str, chip: Chip) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        weights = tensor_of(np.tile([1, 0, 3, 4], (COUNT, 1)), dtype)
        case = by_position(
            op, str(dtype), weights, 2, False, *state_of(op), tensor((COUNT, 2), "int64")
        )
        yield case
    yield accepted(case, "with replacement", replacement=True)
    yield refused(case, "more than there are", numsamples=5, out=tensor((COUNT, 5), "int64"))
    yield from usual_faults(case, "self", "out")
    yield reshaped(case, self=(2, 2, 2))
    yield reshaped(case, self=(COUNT, 2**24 + 1))
    yield refused(case, "no samples", numsamples=0)
    yield faulty(case, "negative weights", self=tensor((COUNT, 4)))


for _op in ("aclnnMultinomial", "aclnnMultinomialTensor"):
    samples(_op, _multinomial_reference)(partial(_multinomial_cases, _op))
