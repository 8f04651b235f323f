"""Reading and writing by several indices and masks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.indexing.samples.scattering import stored
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    faulty,
    nulls,
    refused,
    relabelled,
    reshaped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

_COLON = tensor((0,))


def _selected_places(shape: Sequence[int], indices: Sequence[Array]) -> list[tuple[int, ...]]:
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
    values = [call.self[place] for place in _selected_places(call.self.shape, call.indices)]
    return {"out": Exact(np.reshape(values, call.out.shape))}


_PAIR, _COLUMN = tensor_of([1, -2], "int64"), tensor_of([[0], [1], [-1]], "int32")
_MASK = tensor_of([[1, 0, 1], [0, 0, 1]], "bool")
# Ways to index a (2, 3, 4) tensor, with the shape of what they select.
_SUBSCRIPTS: list[tuple[str, list[Any], tuple[int, ...]]] = [
    ("rows", [_PAIR], (2, 3, 4)),
    ("after a colon", [_COLON, _PAIR], (2, 2, 4)),
    ("broadcast", [_COLON, _COLUMN, _PAIR], (2, 3, 2)),
    ("apart", [_PAIR, _COLON, _PAIR], (2, 3)),
    ("a mask", [_MASK], (3, 4)),
    ("a mask and an index", [_MASK, tensor_of([0, 3, 1], "int64")], (3,)),
]


@samples("aclnnIndex", _indexed)
def index(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(self=tensor((3,), dtype), indices=[_PAIR], out=tensor((2,), dtype))

    yield from sweep(make, (*dt.ORDERED, dt.COMPLEX64) if chip.is_950 else dt.ORDERED)
    for why, indices, shape in _SUBSCRIPTS:
        yield valid(why, self=tensor((2, 3, 4)), indices=indices, out=tensor(shape))
    yield accepted(make(), "empty", self=tensor((3, 0)), out=tensor((2, 0)))
    yield from nulls(make(), "self", "indices", "out")
    yield refused(make(), "a float index", indices=[tensor((2,))])
    yield refused(make(), "out's dtype", out=tensor((2,), "float16"))
    yield refused(make(), "rank 9", self=tensor(RANK_9))
    yield relabelled(make(), self="FRACTAL_NZ")
    yield reshaped(make(), INVALID, "a result of rank 9", out=RANK_9)
    yield faulty(make(), "an index out of range", indices=[tensor_of([0, 3], "int64")])
    yield faulty(make(), "out is too short for the mask", indices=[tensor_of([1, 1, 1], "bool")])
    uneven = [_PAIR, tensor_of([0, 1, 2], "int64")]
    yield faulty(make(), "indices that do not broadcast", self=tensor((3, 3)), indices=uneven)


def _index_put(call: Arguments) -> Expected:
    places = _selected_places(call.selfRef.shape, call.indices)
    values = call.values.ravel().tolist()
    return stored(call, places, values * (len(places) // len(values)))


@samples("aclnnIndexPutImpl", _index_put)
def index_put(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (2, 3, 4)) -> Case:
        twice = [tensor_of([1, 0, 1], "int64")]
        x, values = tensor(shape, dtype), tensor(shape[-1:], dtype)
        return valid(selfRef=x, indices=twice, values=values, accumulate=True, unsafe=False)

    yield from sweep(lambda dtype: make(dtype, (2, 2)), dt.ORDERED)
    for why, indices, shape in _SUBSCRIPTS:
        yield accepted(make(), why, indices=indices, values=tensor(shape), accumulate=False)
    yield accepted(make(), "one value for all", values=tensor(()))
    yield from nulls(make(), "selfRef", "indices", "values")
    yield refused(make(), "too many indices", indices=[_COLON] * 4)
    yield refused(make(), "a mask of another shape", indices=[tensor((3,), "bool")])
    yield refused(make(), "a float index", indices=[tensor((3,))])
    yield refused(make(), "values' dtype", values=tensor((4,), "float16"))
    yield reshaped(make(), INVALID, "rank 9", selfRef=RANK_9)
    yield faulty(make(), "values of another shape", values=tensor((3,)))
