"""Joining tensors into one, and cutting one into several."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    accepted,
    changed,
    nulls,
    refused,
    relabelled,
    reshaped,
    sweep,
    tensor,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import built, moved


def _cat(call: Arguments) -> Expected:
    parts = [part for part in call.tensors if part.size]
    sources = [(part, i) for part in parts for i in range(part.shape[call.dim])]

    def element(place: tuple[int, ...]) -> Any:
        part, i = sources[place[call.dim]]
        return part[moved(place, call.dim, i)]

    return {"out": Exact(built(call.out.shape, element))} if parts else {}


@samples("aclnnCat", _cat)
def cat(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        parts = [tensor((2, 1), dtype), tensor((2, 3), dtype)]
        return valid(tensors=parts, dim=-1, out=tensor((2, 4), dtype))

    more = (*dt.WIDE_UNSIGNED, *dt.ALL_FLOAT8S) if chip.is_950 else ()
    base, row = make("float32"), tensor((1, 4))
    yield from sweep(make, (*dt.ORDERED, dt.COMPLEX64, *more))
    yield accepted(base, "promoted", tensors=[tensor((1, 4), "int32"), row], dim=0)
    yield accepted(base, "empty parts", tensors=[tensor((0,)), row, tensor((0, 4)), row], dim=0)
    yield accepted(base, "nothing", tensors=[tensor((0,))], out=tensor((0,)))
    yield from nulls(base, "tensors", "out")
    yield refused(base, "the other dims differ", dim=0)
    yield refused(base, "dim out of range", dim=2)
    yield refused(base, "ranks differ", tensors=[row, tensor((4,))], dim=0)
    yield refused(base, "no dimensions", tensors=[tensor(()), tensor(())], dim=0)
    yield refused(base, "the wrong shape", out=tensor((2, 5)))
    yield refused(base, "floats into integers", out=tensor((2, 4), "int32"))
    yield refused(base, "formats differ", out=tensor((2, 4), format="NCHW"))
    yield refused(base, "rank 9", tensors=[tensor(RANK_9)])
    yield refused(base, "a private format", tensors=[tensor((2, 4), format="FRACTAL_NZ")])
    wide = [tensor((2, 1), "complex64"), tensor((2, 3), "float64")]
    yield refused(base, "promoted to complex128", tensors=wide, out=tensor((2, 4), "complex64"))
    if chip.is_950:
        yield unemulated(make("hifloat8"), "cast from hifloat8", out=tensor((2, 4)))
        yield unemulated(make("float4_e2m1"), "4-bit floats")


def _stack(call: Arguments) -> Expected:
    def element(place: tuple[int, ...]) -> Any:
        rest = list(place)
        return call.tensors[rest.pop(call.dim)][tuple(rest)]

    return {"out": Exact(built(call.out.shape, element))}


@samples("aclnnStack", _stack)
def stack(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return valid(tensors=[tensor((3,), dtype)] * 2, dim=-1, out=tensor((3, 2), dtype))

    base = make("float32")
    yield from sweep(make, dt.ALL_STANDARD)
    yield accepted(base, "in front", dim=0, out=tensor((2, 3)))
    yield accepted(base, "numbers", tensors=[tensor(()), tensor((), "int8")], out=tensor((2,)))
    yield accepted(base, "empty", tensors=[tensor((0,))] * 2, out=tensor((0, 2)))
    yield from nulls(base, "tensors", "out", status=LATE)
    yield refused(base, "shapes differ", tensors=[tensor((3,)), tensor((2,))])
    yield refused(base, "dim out of range", dim=2)
    yield refused(base, "the wrong shape", out=tensor((2, 3)))
    yield refused(base, "rank 9", tensors=[tensor(RANK_9)])
    yield refused(base, "no tensors", tensors=[])
    yield refused(make("float8_e5m2"), "8-bit floats")


def _chunk_cat(call: Arguments) -> Expected:
    rows: list[list[float]] = [[] for _ in range(call.numChunks)]
    for x in call.tensors:
        length = math.ceil(len(x) / call.numChunks)
        for i in range(length * call.numChunks):
            rows[i // length] += x[i].ravel().tolist() if i < len(x) else [0] * x[0].size
    return {"out": Exact(np.array(rows))}


@samples("aclnnChunkCat", _chunk_cat)
def chunk_cat(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        parts = [tensor((4, 2), dtype), tensor((0,), dtype), tensor((3,), dtype)]
        return valid(tensors=parts, dim=0, numChunks=3, out=tensor((3, 5), dtype))

    yield from sweep(make, dt.FLOATS)
    yield accepted(make("float16"), "widened", out=tensor((3, 5)))
    yield from nulls(make(), "tensors", "out")
    yield refused(make(), "narrowed", out=tensor((3, 5), "float16"))
    yield refused(make(), "another dim", dim=1)
    yield refused(make(), "the wrong shape", numChunks=2)
    yield changed(make(), LATE, "no chunks", numChunks=0)
    yield relabelled(make(), out="FRACTAL_NZ")
    yield refused(make(), "no dimensions", tensors=[tensor(())])


def _split(call: Arguments) -> Expected:
    def part(number: int) -> Exact:
        start, dim = sum(call.splitSize[:number]), call.dim
        shape = call.out[number].shape
        return Exact(built(shape, lambda place: call.self[moved(place, dim, start + place[dim])]))

    return {"out": [part(number) for number in range(len(call.out))]}


@samples("aclnnSplitWithSize", _split)
def split_with_size(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        parts = [tensor((2, size), dtype) for size in (1, 0, 3)]
        return valid(self=tensor((2, 4), dtype), splitSize=[1, 0, 3], dim=-1, out=parts)

    base = make("float32")
    yield from sweep(make, dt.ALL_STANDARD if chip.is_950 else dt.STANDARD)
    yield from nulls(base, "self", "splitSize", "out")
    yield refused(base, "the sizes do not add up", splitSize=[1, 1, 3])
    yield refused(base, "too few sizes", splitSize=[1, 3])
    yield refused(base, "the wrong shapes", splitSize=[3, 0, 1])
    yield refused(base, "dim out of range", dim=2)
    yield reshaped(base, INVALID, "no dimensions", self=())
    yield refused(base, "rank 9", out=[tensor(RANK_9)] * 3)
