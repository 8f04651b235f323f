"""Reading by one index tensor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    accepted,
    nulls,
    positions,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import built, moved


def _lookup_cases(base: Case) -> Iterator[Case]:
    index, out = base.args["index"].spec.shape, base.args["out"].spec.shape
    yield accepted(base, "int32", index=positions(index, 2, "int32"))
    yield from nulls(base, "self", "index", "out")
    yield refused(base, "an int16 index", index=positions(index, 2, "int16"))
    yield refused(base, "out's dtype", out=tensor(out, "float16"))
    yield refused(base, "out's shape", out=tensor((*out, 2)))
    yield reshaped(base, INVALID, "rank 9", index=RANK_9)


def _gathered(a: Arguments) -> Expected:
    return {"out": Exact(built(a.out.shape, lambda at: a.self[moved(at, a.dim, a.index[at])]))}


@samples("aclnnGather", _gathered)
def gather(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (2, 5), dim: int = -1) -> Case:
        x, out = tensor((3, 3), dtype), tensor(shape, dtype)
        return valid(f"{shape}", self=x, dim=dim, index=positions(shape, 3), out=out)

    more = (*dt.OCP_FLOAT8S, dt.FLOAT8_E8M0) if chip.is_950 else ()
    yield from sweep(make, (*dt.ALL_ORDERED, *more))
    yield from _lookup_cases(make())
    yield make(shape=(4, 2), dim=0)
    yield make(shape=(0, 7), dim=0)
    yield valid("numbers", self=tensor(()), dim=0, index=positions((), 1), out=tensor(()))
    yield refused(make(dim=0), "index is too wide")
    yield refused(make(shape=(2,)), "ranks differ")
    yield refused(make(dim=2), "dim out of range")
    yield refused(make(), "nothing to gather", self=tensor((3, 0)))
    for strides in ((1, 0), (0, 1)):
        yield accepted(
            make(),
            "an expanded index",
            index=tensor((2, 5), "int64", between=(0, 3), strides=strides),
        )


def _selected(a: Arguments) -> Expected:
    index = a.index.ravel()
    return {"out": Exact(built(a.out.shape, lambda at: a.self[moved(at, a.dim, index[at[a.dim]])]))}


@samples("aclnnIndexSelect", _selected)
def index_select(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, out = tensor((2, 3), dtype), tensor((2, 4), dtype)
        return valid(self=x, dim=-1, index=positions((4,), 3), out=out)

    yield from sweep(make, dt.ALL_STANDARD)
    yield from _lookup_cases(make())
    yield accepted(make(), "one row", dim=0, index=positions((), 2), out=tensor((1, 3)))
    yield accepted(make(), "no rows", dim=0, index=positions((0,), 2), out=tensor((0, 3)))
    yield refused(make(), "a matrix of indices", index=positions((2, 2), 3))
    yield refused(make(), "dim out of range", dim=2)
    yield retyped(make(), INVALID, "8-bit floats", self="float8_e5m2", out="float8_e5m2")
    yield relabelled(make(), self="FRACTAL_NZ")
    yield reshaped(make(), INVALID, "self of rank 9", self=RANK_9)
    yield reshaped(make(), INVALID, "several of a number", self=(), out=())


@samples(
    "aclnnTake", lambda a: {"out": Exact(built(a.out.shape, lambda at: a.self.item(a.index[at])))}
)
def take(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        index = tensor_of([[5, 0], [-1, -6]], "int64")
        return valid(self=tensor((2, 3), dtype), index=index, out=tensor((2, 2), dtype))

    yield from sweep(make, dt.ALL_STANDARD)
    yield from _lookup_cases(make())
    yield accepted(make(), "empty", index=positions((0,), 1), out=tensor((0,)))
    yield refused(make(), "nothing to take", self=tensor((0,)))


def _slices(call: Arguments) -> Expected:
    axis, batches = call.dim % call.self.ndim, call.batchDims
    end = axis + call.index.ndim - batches

    def element(at: tuple[int, ...]) -> Any:
        return call.self[(*at[:axis], call.index[(*at[:batches], *at[axis:end])], *at[end:])]

    return {"out": Exact(built(call.out.shape, element))}


@samples("aclnnGatherV3", _slices)
def gather_slices(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, index, out = tensor((2, 3, 4), dtype), positions((2, 5), 2), tensor((2, 5, 3, 4), dtype)
        return valid(self=x, dim=0, index=index, batchDims=0, mode=1, out=out)

    yield from sweep(make, dt.STANDARD)
    yield from _lookup_cases(make())
    yield reshaped(make(), 0, "no rows", index=(0,), out=(0, 3, 4))
    yield reshaped(make(), LATE, "several of a number", self=(), out=())
    judge = accepted if chip.is_950 else refused
    yield judge(make(), "the middle dim", dim=1, out=tensor((2, 2, 5, 4)))
    yield judge(make(), "batches", dim=-1, batchDims=1, out=tensor((2, 3, 5)))
    yield refused(make(), "batches past dim", batchDims=1, out=tensor((5, 3, 4)))
    yield refused(make(), "dim out of range", dim=3)
    yield (unemulated if chip.is_950 else refused)(make(), "mode 2", mode=2)
