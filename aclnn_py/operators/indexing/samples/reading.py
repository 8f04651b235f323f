"""Reading by an index or a mask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    NAN,
    RANK_9,
    accepted,
    nulls,
    positions,
    refused,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.lanes import EVERY_DTYPE, REALS, UNSIGNED, sweep
from aclnn_py.operators.kit.sampling.loops import built, moved
from aclnn_py.operators.shapes.samples.joining import EIGHT_BIT_FLOATS

COLON = tensor((0,))


def _lookup_cases(base: Case) -> Iterator[Case]:
    index, out = base.args["index"].spec.shape, base.args["out"].spec.shape
    yield accepted(base, "int32", index=positions(index, 2, "int32"))
    yield from nulls(base, "self", "index", "out")
    yield refused(base, "an int16 index", index=positions(index, 2, "int16"))
    yield refused(base, "out's dtype", out=tensor(out, "float16"))
    yield refused(base, "out's shape", out=tensor((*out, 2)))


def _gathered(a: Arguments) -> Expected:
    return {"out": Exact(built(a.out.shape, lambda at: a.self[moved(at, a.dim, a.index[at])]))}


@samples("aclnnGather", _gathered)
def gather(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32", shape: Sequence[int] = (2, 5), dim: int = -1) -> Case:
        x, out = tensor((3, 3), dtype), tensor(shape, dtype)
        return valid(f"{shape}", self=x, dim=dim, index=positions(shape, 3), out=out)

    more = (*EIGHT_BIT_FLOATS, "float8_e8m0") if chip.is_950 else ()
    yield from sweep(make, (*REALS, *UNSIGNED, *more))
    yield from _lookup_cases(make())
    yield make(shape=(4, 2), dim=0)
    yield make(shape=(0, 7), dim=0)
    yield valid("numbers", self=tensor(()), dim=0, index=positions((), 1), out=tensor(()))
    yield refused(make(dim=0), "index is too wide")
    yield refused(make(shape=(2,)), "ranks differ")
    yield refused(make(dim=2), "dim out of range")
    yield refused(make(), "nothing to gather", self=tensor((3, 0)))


def _selected(a: Arguments) -> Expected:
    index = a.index.ravel()
    return {"out": Exact(built(a.out.shape, lambda at: a.self[moved(at, a.dim, index[at[a.dim]])]))}


@samples("aclnnIndexSelect", _selected)
def index_select(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        x, out = tensor((2, 3), dtype), tensor((2, 4), dtype)
        return valid(self=x, dim=-1, index=positions((4,), 3), out=out)

    yield from sweep(make, EVERY_DTYPE)
    yield from _lookup_cases(make())
    yield accepted(make(), "one row", dim=0, index=positions((), 2), out=tensor((1, 3)))
    yield accepted(make(), "no rows", dim=0, index=positions((0,), 2), out=tensor((0, 3)))
    yield refused(make(), "a matrix of indices", index=positions((2, 2), 3))
    yield refused(make(), "dim out of range", dim=2)


@samples(
    "aclnnTake", lambda a: {"out": Exact(built(a.out.shape, lambda at: a.self.item(a.index[at])))}
)
def take(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        index = tensor_of([[5, 0], [-1, -6]], "int64")
        return valid(self=tensor((2, 3), dtype), index=index, out=tensor((2, 2), dtype))

    yield from sweep(make, EVERY_DTYPE)
    yield from _lookup_cases(make())
    yield accepted(make(), "empty", index=positions((0,), 1), out=tensor((0,)))
    yield refused(make(), "nothing to take", self=tensor((0,)))


def selected_places(shape: Sequence[int], indices: Sequence[Array]) -> list[tuple[int, ...]]:
    """The coordinates that advanced indexing visits, in the order of its result."""
    by_axis: list[Array | None] = []
    for index in indices:
        if index.size and index.dtype == np.bool_:
            by_axis += list(np.array([at for at in np.ndindex(*index.shape) if index[at]]).T)
        else:
            by_axis.append(index if index.size else None)
    arrays = {axis: index for axis, index in enumerate(by_axis) if index is not None}
    columns = [each.ravel().tolist() for each in np.broadcast_arrays(*arrays.values())]
    free = [axis for axis in range(len(shape)) if axis not in arrays]
    # Indexed axes that stand together keep their place in the result; otherwise they go first.
    ahead = min(arrays) if max(arrays) - min(arrays) < len(arrays) else 0
    places = []
    for outer in np.ndindex(*(shape[axis] for axis in free[:ahead])):
        for chosen in zip(*columns, strict=True):
            for inner in np.ndindex(*(shape[axis] for axis in free[ahead:])):
                found = dict(zip([*free, *arrays], [*outer, *inner, *chosen], strict=True))
                places.append(tuple(found[axis] for axis in range(len(shape))))
    return places


def _indexed(call: Arguments) -> Expected:
    values = [call.self[place] for place in selected_places(call.self.shape, call.indices)]
    return {"out": Exact(np.reshape(values, call.out.shape))}


_PAIR, _COLUMN = tensor_of([1, -2], "int64"), tensor_of([[0], [1], [-1]], "int32")
_MASK = tensor_of([[1, 0, 1], [0, 0, 1]], "bool")
# Ways to index a (2, 3, 4) tensor, with the shape of what they select.
SUBSCRIPTS: list[tuple[str, list[Any], tuple[int, ...]]] = [
    ("rows", [_PAIR], (2, 3, 4)),
    ("after a colon", [COLON, _PAIR], (2, 2, 4)),
    ("broadcast", [COLON, _COLUMN, _PAIR], (2, 3, 2)),
    ("apart", [_PAIR, COLON, _PAIR], (2, 3)),
    ("a mask", [_MASK], (3, 4)),
    ("a mask and an index", [_MASK, tensor_of([0, 3, 1], "int64")], (3,)),
]


@samples("aclnnIndex", _indexed)
def index(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        return valid(self=tensor((3,), dtype), indices=[_PAIR], out=tensor((2,), dtype))

    yield from sweep(make, (*REALS, "complex64") if chip.is_950 else REALS)
    for why, indices, shape in SUBSCRIPTS:
        yield valid(why, self=tensor((2, 3, 4)), indices=indices, out=tensor(shape))
    yield accepted(make(), "empty", self=tensor((3, 0)), out=tensor((2, 0)))
    yield from nulls(make(), "self", "indices", "out")
    yield refused(make(), "a float index", indices=[tensor((2,))])
    yield refused(make(), "out's dtype", out=tensor((2,), "float16"))
    yield refused(make(), "rank 9", self=tensor(RANK_9))


def _masked(call: Arguments) -> Expected:
    pairs = np.broadcast(call.self, call.mask)
    return {"out": Exact(np.array([value for value, chosen in pairs if chosen]))}


@samples("aclnnMaskedSelect", _masked)
def masked_select(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        return valid(self=tensor((2, 3), dtype), mask=_MASK, out=tensor((6,), dtype))

    yield from sweep(make, (*REALS, *UNSIGNED) if chip.is_950 else REALS)
    yield accepted(make(), "broadcast", self=tensor((3,)), mask=tensor_of([[2], [0]], "uint8"))
    yield accepted(make(), "none chosen", mask=tensor_of(0, "bool"))
    yield accepted(make(), "empty", self=tensor((0, 2, 3)), out=tensor((0,)))
    yield from nulls(make(), "self", "mask", "out")
    yield refused(make(), "out has no room for all", out=tensor((3,)))
    yield refused(make(), "an int32 mask", mask=tensor((2, 3), "int32"))
    yield refused(make(), "no broadcast", mask=tensor((2,), "bool"))


def _declare_nonzero(op: str, *, transposed: bool) -> None:
    def reference(call: Arguments) -> Expected:
        places = [place for place in np.ndindex(*call.self.shape) if call.self[place] != 0]
        rows = np.reshape(places, (len(places), call.self.ndim))
        return {"out": Exact(rows.T if transposed else rows)}

    def make(dtype: str = "float32") -> Case:
        out = tensor((2, 6) if transposed else (6, 2), "int64")
        return valid(self=tensor_of([[1, 0, 1], [0, 0, 1]], dtype), out=out)

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(make, (*REALS, *UNSIGNED) if chip.is_950 or transposed else REALS)
        yield accepted(make(), "NaN is not zero", self=tensor_of([[-0.0, NAN, 0]] * 2))
        yield accepted(make(), "all zero", self=tensor_of([[0, 0, 0]] * 2))
        yield from nulls(make(), "self", "out")
        yield refused(make(), "int32 coordinates", out=tensor((6, 2), "int32"))
        yield refused(make(), "rank 9", self=tensor(RANK_9))


_declare_nonzero("aclnnNonzero", transposed=False)
_declare_nonzero("aclnnNonzeroV2", transposed=True)
