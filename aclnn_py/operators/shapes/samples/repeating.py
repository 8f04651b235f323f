"""Repeating a whole tensor, or each of its elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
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
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import along, built


def _tiled(call: Arguments) -> Expected:
    def element(place: tuple[int, ...]) -> Any:
        own = place[len(place) - call.self.ndim :]
        return call.self[tuple(i % n for i, n in zip(own, call.self.shape, strict=True))]

    return {"out": Exact(built(call.out.shape, element))}


@samples("aclnnRepeat", _tiled)
def repeat(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return valid(self=tensor((2, 2), dtype), repeats=[2, 1, 2], out=tensor((2, 2, 4), dtype))

    base = make("float32")
    yield from sweep(make, (*dt.ALL_STANDARD, *(dt.FLOAT8S if chip.is_950 else ())))
    yield accepted(base, "a number", self=tensor(()), repeats=[], out=tensor(()))
    yield accepted(base, "no times", repeats=[0, 1], out=tensor((0, 2)))
    yield from nulls(base, "self", "repeats", "out")
    yield refused(base, "too few repeats", repeats=[2])
    yield refused(base, "a negative repeat", repeats=[2, -1, 2])
    yield refused(base, "nine repeats", repeats=[1] * 9)
    yield refused(base, "the wrong shape", out=tensor((2, 4, 2)))
    yield refused(make("float8_e8m0"), "exponents")
    yield retyped(base, INVALID, "out's dtype", out="float16")


def _each_repeated(values: Sequence[Any], repeats: Any) -> list[Any]:
    counts = np.broadcast_to(repeats, len(values))
    return [value for value, count in zip(values, counts, strict=True) for _ in range(count)]


def _declare_interleave(op: str, *, with_dim: bool, counted_by_tensor: bool) -> None:
    def reference(call: Arguments) -> Expected:
        x, dim = (call.self, call.dim) if with_dim else (call.self.ravel(), 0)
        return {"out": Exact(along(x, dim, lambda values: _each_repeated(values, call.repeats)))}

    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (3, 1)) -> Case:
        repeats = tensor_of([4, 0, 2], "int64") if counted_by_tensor else 2
        out = tensor((6, *shape[1:]) if with_dim else (6,), dtype)
        dim = {"dim": 0} if with_dim else {}
        return valid(self=tensor(shape, dtype), repeats=repeats, **dim, outputSize=6, out=out)

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(make, (*dt.BASIC, dt.BOOL, *(dt.WIDE_UNSIGNED if chip.is_950 else ())))
        yield from nulls(make(), "self", "out")
        yield refused(make(), "the wrong shape", out=tensor((2, 3)))
        if counted_by_tensor:
            yield accepted(make(), "one count for all", repeats=tensor_of(2, "int32"))
            yield refused(make(), "too few counts", repeats=tensor_of([3, 3], "int64"))
            yield refused(make(), "float counts", repeats=tensor_of([4, 0, 2]))
        else:
            yield refused(make(), "a negative count", repeats=-1)
        if with_dim:
            yield make(shape=(3, 2))
            yield accepted(make(), "the last dim", self=tensor((2, 3)), dim=-1, out=tensor((2, 6)))
            yield refused(make(), "dim out of range", dim=2)
        yield retyped(make(), INVALID, "out's dtype", out="float16")
        yield reshaped(make(), INVALID, "rank 9", self=RANK_9)
        if with_dim:
            yield reshaped(make(), INVALID, "no dimensions", self=())
        if counted_by_tensor:
            yield reshaped(make(), INVALID, "a matrix of counts", repeats=(3, 1))
            yield faulty(make(), "a negative count", repeats=tensor_of([4, -1, 3], "int64"))
            yield faulty(make(), "counts that do not add up", repeats=tensor_of([4, 0, 1], "int64"))


_declare_interleave("aclnnRepeatInterleave", with_dim=False, counted_by_tensor=True)
_declare_interleave("aclnnRepeatInterleaveWithDim", with_dim=True, counted_by_tensor=True)
_declare_interleave("aclnnRepeatInterleaveInt", with_dim=False, counted_by_tensor=False)
_declare_interleave("aclnnRepeatInterleaveIntWithDim", with_dim=True, counted_by_tensor=False)


def _repeated_positions(call: Arguments) -> Expected:
    return {"out": Exact(np.array(_each_repeated(range(len(call.repeats)), call.repeats)))}


@samples("aclnnRepeatInterleaveTensor", _repeated_positions)
def repeat_positions(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return valid(repeats=tensor_of([1, 0, 1], dtype), outputSize=2, out=tensor((2,), dtype))

    base = make("int64")
    yield from sweep(make, dt.INDEXES)
    yield accepted(base, "several times", repeats=tensor_of([0, 2], "int64"))
    yield from nulls(base, "repeats", "out")
    yield refused(base, "a matrix", repeats=tensor_of([[2]], "int64"))
    yield refused(base, "the wrong shape", out=tensor((3,), "int64"))
    yield retyped(base, INVALID, "out's dtype", out="int32")


def _summed_back(call: Arguments) -> Expected:
    def sums(values: list[float]) -> list[float]:
        owners = _each_repeated(range(call.out.shape[call.axis]), call.repeats)
        result = [0.0] * call.out.shape[call.axis]
        for owner, value in zip(owners, values, strict=True):
            result[owner] += value
        return result

    return {"out": Close(along(call.yGrad, call.axis, sums), reduction_length=4)}


@samples("aclnnRepeatInterleaveGrad", _summed_back)
def repeat_interleave_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        grad, out = tensor((2, 6), dtype), tensor((2, 3), dtype)
        return valid(yGrad=grad, repeats=tensor_of([4, 0, 2], "int64"), axis=-1, out=out)

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "one count", repeats=tensor_of(2, "int32"), axis=0, out=tensor((1, 6)))
    yield from nulls(make(), "yGrad", "repeats", "out")
    yield refused(make(), "out's dtype", out=tensor((2, 3), "float16"))
    yield changed(make(), 561002, "no repeats", repeats=tensor((0,), "int64"))
    yield retyped(make(), INVALID, "float counts", repeats="float32")
    yield reshaped(make(), INVALID, "a matrix of counts", repeats=(3, 1))
    yield refused(make(), "axis out of range", axis=2)
    yield faulty(make(), "out is too long", out=tensor((2, 4)))
