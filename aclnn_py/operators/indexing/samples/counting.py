"""Histograms."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    LATE,
    NAN,
    RANK_9,
    accepted,
    faulty,
    nulls,
    positions,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, summed


def _bin_counts(call: Arguments) -> Expected:
    counts = np.zeros(call.out.shape)
    for i, value in enumerate(call.self):
        counts[value] += 1 if call.weights is None else call.weights[i]
    return {"out": summed(call, "out", counts, 2)}


@samples("aclnnBincount", _bin_counts)
def bincount(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "int64") -> Case:
        x = tensor_of([1, 3, 3, 6], dtype)
        return valid(self=x, weights=None, minlength=8, out=tensor((8,), "int64"))

    yield from sweep(make, dt.INTEGERS)
    yield accepted(make(), "weighted", weights=tensor((4,)), minlength=0, out=tensor((7,)))
    yield accepted(make(), "empty", self=tensor((0,), "int64"))
    yield from nulls(make(), "self", "out")
    yield refused(make(), "a matrix", self=positions((2, 2), 8))
    yield refused(make(), "too few weights", weights=tensor((3,)))
    yield refused(make(), "a float16 result", out=tensor((8,), "float16"))
    yield refused(make(), "bfloat16 weights", weights=tensor((4,), "bfloat16"))
    yield relabelled(make(), self="FRACTAL_NZ")
    yield refused(make(), "formats differ", weights=tensor((4,), format="NCHW"))
    yield refused(make(), "too many bins", minlength=2**31)
    yield reshaped(make(), LATE, "out is shorter than minlength", out=(7,))


def _histogram(call: Arguments) -> Expected:
    values, low, high = call.self.ravel().tolist(), call.min, call.max
    if low == high and values:
        low, high = min(values), max(values)
    if low == high:
        low, high = low - 1, high + 1
    counts = np.zeros(call.bins)
    for value in values:
        if low <= value <= high:
            counts[min(int((value - low) / (high - low) * call.bins), call.bins - 1)] += 1
    return {"out": Exact(counts)}


@samples("aclnnHistc", _histogram)
def histc(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x = tensor_of([0, 1, 3, 3, 5, 6], dtype)
        return valid(self=x, bins=4, min=1, max=5, out=tensor((4,), dtype))

    yield from sweep(make, (dt.FLOAT32, dt.FLOAT16, *dt.INTEGERS))
    yield accepted(make(), "the data's own range", min=0, max=0)
    yield accepted(make(), "one value", self=tensor_of([2, 2]), min=0, max=0)
    yield accepted(make(), "NaN is not counted", self=tensor_of([NAN, 2, INF]))
    yield accepted(make(), "empty", self=tensor((0,)))
    yield from nulls(make(), "self", "min", "max", "out")
    yield refused(make(), "backwards", min=6)
    yield refused(make(), "endless", max=INF)
    yield refused(make(), "bins is not out's size", bins=3)
    yield refused(make(), "no bins", bins=0)
    yield retyped(make("int32"), INVALID, "float counts of integers", out="float32")
    yield reshaped(make(), INVALID, "rank 9", self=RANK_9)
    yield faulty(make(), "an endless range in the data", self=tensor_of([0, INF]), min=0, max=0)
