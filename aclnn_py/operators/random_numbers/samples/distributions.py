"""Tensors drawn from a distribution."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    NULL,
    absent,
    by_position,
    changed,
    refused,
    reshaped,
    retyped,
    tensor,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds
from aclnn_py.operators.random_numbers.samples.shared import COUNT, declare_fill, follows, state_of


def _uniform(a: Arguments) -> Holds:
    return follows("even over 2..6", {3: 0.25, 4: 0.5, 5: 0.75}, lambda x: (x >= 2) & (x < 6))


def _bell(mean: float, std: float) -> dict[float, float]:
    return {mean + z * std: (1 + math.erf(z / math.sqrt(2))) / 2 for z in (-1.5, -0.5, 0, 0.5, 1.5)}


def _normal(a: Arguments) -> Holds:
    if a.dtype_of("selfRef").kind == "bool":
        return Holds("true, since no draw is zero", np.all)
    return follows("normal", _bell(a.mean, a.std))


def _any_integers(a: Arguments) -> Holds:
    dtype = a.dtype_of("selfRef")
    digits = {"bool": 1, "bfloat16": 8, "float16": 11, "float32": 24, "float64": 53, "uint8": 8}
    end: int = 2 ** digits.get(dtype.name, dtype.bits - 1)
    return follows(
        f"even over 0..{end}", {end / 2: 0.5}, lambda x: (x * 1.0 >= 0) & (x * 1.0 <= end)
    )


def _exponential(a: Arguments) -> Holds:
    return follows(
        "exponential", {x: 1 - math.exp(-2 * x) for x in (0.125, 0.5, 1)}, lambda x: x >= 0
    )


def _zero_or_one(a: Arguments) -> Holds:
    return follows("0 or 1, evenly", {1: 0.5}, lambda x: (x == 0) | (x == 1))


for _op in ("aclnnInplaceUniform", "aclnnInplaceUniformTensor"):
    declare_fill(_op, _uniform, [2.0, 6.0], dt.NUMBERS, {"to": 1.0})
for _op in ("aclnnInplaceNormal", "aclnnInplaceNormalTensor"):
    declare_fill(_op, _normal, [40.0, 8.0], dt.ORDERED, {"std": -1.0})
for _op in ("aclnnInplaceRandom", "aclnnInplaceRandomTensor"):
    declare_fill(_op, _zero_or_one, [0, 2], dt.STANDARD, {"to": 0}, on_950=dt.ORDERED)
for _op in ("aclnnInplaceRandomWithoutFromTo", "aclnnInplaceRandomWithoutFromToTensor"):
    declare_fill(_op, _any_integers, [], (), {}, on_950=dt.ORDERED)
declare_fill("aclnnSimThreadExponential", _exponential, [COUNT, 2.0], dt.FLOATS, {"lambda": 0.0})


def _normal_reference(a: Arguments) -> Expected:
    standard = follows("standard normal", _bell(0, 1))
    return {"out": Holds("normal round each mean", lambda x: standard.test((x - a.mean) / a.std))}


def _normal_cases(op: str, chip: Chip) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        like = tensor((COUNT,), dtype, between=(1, 4))
        mean, std = like if "NormalTensor" in op else 3.0, like if op.endswith("Tensor") else 2.0
        case = by_position(op, str(dtype), mean, std, *state_of(op), like)
        yield case
    yield changed(case, NULL, "no out", out=None)
    yield refused(case, "an integer out", out=tensor((COUNT,), "int32"))
    if op.endswith("Tensor"):
        yield retyped(case, std="int32")
        yield reshaped(case, std=(0,), out=(0,))
    if "Tensor" in op:
        yield refused(case, "out of the wrong shape", out=tensor((3,)))


for _op in (
    "aclnnNormalFloatFloat",
    "aclnnNormalFloatTensor",
    "aclnnNormalTensorFloat",
    "aclnnNormalTensorTensor",
):
    samples(_op, _normal_reference)(partial(_normal_cases, _op))


def _is_shuffled(values: Array) -> bool:
    return sorted(values) == list(range(len(values))) != list(values)


@samples("aclnnRandperm", lambda a: {"out": Holds("a shuffle of 0..n-1", _is_shuffled)})
def randperm(chip: Chip) -> Iterator[Case]:
    for dtype in dt.NUMBERS:
        case = by_position(
            "aclnnRandperm", str(dtype), 50, *state_of("aclnnRandperm"), tensor((50,), dtype)
        )
        yield case
    yield from usual_faults(case, "out", "out", null=LATE)


@samples("aclnnStatelessExponentialTensor", lambda a: {"self": _exponential(a)})
def stateless_exponential(chip: Chip) -> Iterator[Case]:
    op = "aclnnStatelessExponentialTensor"
    cases = [
        by_position(op, str(dtype), tensor(COUNT, dtype), *state_of(op), 2.0) for dtype in dt.FLOATS
    ]
    if not chip.is_950:
        yield absent(cases[0])
        return
    yield from cases
    yield refused(cases[0], "a rate of zero", lambd=0.0)
    yield retyped(cases[0], seedTensor="uint64")
    yield reshaped(cases[0], seedTensor=())
