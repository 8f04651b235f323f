"""Distances between the rows of matrices."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    LATE,
    accepted,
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
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.loops import built
from aclnn_py.operators.reductions.samples.norms import norm_of

_ORDERS = (0.0, 0.5, 1.0, 3.0, INF)


def _between(x1: Array, x2: Array, p: float) -> Array:
    differences = x1[..., :, None, :] - x2[..., None, :, :]
    return built(differences.shape[:-1], lambda place: norm_of(differences[place].tolist(), p))


@samples("aclnnCdist", lambda call: {"out": Close(_between(call.x1, call.x2, call.p), 3)})
def cdist(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x1, x2, out = (tensor(shape, dtype) for shape in ((2, 2, 3), (4, 3), (2, 2, 4)))
        return valid(x1=x1, x2=x2, p=2.0, compute_mode=2, out=out)

    yield from sweep(make, dt.FLOATS)
    yield from (accepted(make(), f"p is {p}", p=p, compute_mode=0) for p in _ORDERS)
    yield accepted(make(), "empty rows", x1=tensor((2, 2, 0)), x2=tensor((4, 0)))
    yield from nulls(make(), "x1", "x2", "out")
    yield refused(make(), "p is 2 by a matrix product", compute_mode=1)
    yield refused(make(), "a negative p", p=-1.0)
    yield refused(make(), "rows of another length", x2=tensor((4, 2)))
    yield refused(make(), "batches differ", x2=tensor((3, 4, 3)))
    yield retyped(make(), INVALID, "out's dtype", out="float16")
    yield reshaped(make(), INVALID, "a vector", x2=(3,))
    yield reshaped(make(), LATE, "out's shape", out=(2, 4, 2))


def _differenced(call: Arguments) -> Expected:
    p, step = INF if call.p == -1 else call.p, 1e-6

    def slope(place: tuple[int, ...]) -> float:
        nudge = np.zeros(call.x1.shape)
        nudge[place] = step
        rise = _between(call.x1 + nudge, call.x2, p) - _between(call.x1 - nudge, call.x2, p)
        return float((rise * call.grad).sum() / (2 * step))

    return {"out": Close(built(call.x1.shape, slope), 3, scale=1.0)}


@samples("aclnnCdistBackward", _differenced)
def cdist_backward(chip: Chip) -> Iterator[Case]:
    x1, x2 = np.array([[1, 4], [-2, 0.5]]), np.array([[0, 2], [3, -1], [5, 6]])

    def make(dtype: DTypeLike = "float32", p: float = 2.0) -> Case:
        return valid(
            f"p is {p}",
            grad=tensor((2, 3), dtype),
            x1=tensor_of(x1, dtype),
            x2=tensor_of(x2, dtype),
            cdist=tensor_of(_between(x1, x2, INF if p == -1 else p), dtype),
            p=p,
            out=tensor((2, 2), dtype),
        )

    yield from sweep(make, dt.FLOATS)
    yield from (make(p=p) for p in (*_ORDERS[:-1], -1.0))
    yield from nulls(make(), "grad", "x1", "x2", "cdist", "out")
    yield refused(make(), "a negative p", p=-2.0)
    yield refused(make(), "grad's shape", grad=tensor((3, 2)))
    yield refused(make(), "out's shape", out=tensor((3, 2)))
    yield retyped(make(), INVALID, "out's dtype", out="float16")
    yield reshaped(make(), INVALID, "a vector", grad=(3,))
    yield reshaped(make(), INVALID, "ranks differ", x2=(1, 3, 2))
    batches = {"grad": (2, 2, 3), "cdist": (2, 2, 3), "x2": (2, 3, 2)}
    yield reshaped(make(), LATE, "x1 is broadcast", x1=(1, 2, 2), out=(1, 2, 2), **batches)


def _pairwise(call: Arguments) -> Expected:
    pairs = itertools.combinations(call.self, 2)
    return {"out": Close(np.array([norm_of((a - b).tolist(), call.p) for a, b in pairs]), 3)}


@samples("aclnnPdist", _pairwise)
def pdist(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(self=tensor((4, 3), dtype), p=2.0, out=tensor((6,), dtype))

    yield from sweep(make, dt.FLOATS_BUT_BF16)
    yield from (accepted(make(), f"p is {p}", p=p) for p in _ORDERS)
    yield accepted(make(), "empty rows", self=tensor((4, 0)))
    yield accepted(make(), "one row", self=tensor((1, 3)), out=tensor((0,)))
    yield from nulls(make(), "self", "out")
    yield refused(make(), "a negative p", p=-1.0)
    yield refused(make(), "the wrong shape", out=tensor((4,)))
    yield reshaped(make(), INVALID, "a vector", self=(4,))
