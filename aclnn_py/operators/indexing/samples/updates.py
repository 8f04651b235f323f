"""Writing whole blocks into a tensor."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    TILING,
    accepted,
    changed,
    faulty,
    in_phase_two,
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
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import moved

_EIGHT_BITS = (dt.UINT8, *dt.FLOAT8S)


def _windows(call: Arguments) -> Expected:
    data = call.data.copy()
    for place in np.ndindex(*call.updates.shape):
        *batch, start = np.ravel(np.atleast_1d(call.indices)[place[0]])
        target = moved(place, call.axis, start + place[call.axis])
        data[moved(target, 0, batch[0]) if batch else target] = call.updates[place]
    return {"data": Exact(data)}


@samples("aclnnInplaceScatterUpdate", _windows)
@in_phase_two
def scatter_update(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        data, updates = tensor((3, 2, 5, 2), dtype), tensor((2, 2, 2, 2), dtype)
        return valid(data=data, indices=tensor_of([3, 0], "int64"), updates=updates, axis=-2)

    base = make()
    yield from sweep(make, (*dt.FLOATS, dt.INT8, dt.INT32, *(_EIGHT_BITS if chip.is_950 else ())))
    yield accepted(base, "chosen batches", indices=tensor_of([[2, 1], [0, 3]], "int32"))
    yield accepted(
        base, "the last axis", indices=tensor_of(1, "int64"), updates=tensor((1, 2, 5, 1)), axis=3
    )
    yield changed(base, LATE * chip.is_950, "a spare index", indices=tensor_of([1, 2, 0], "int64"))
    yield from nulls(base, "data", "indices", "updates")
    yield retyped(base, INVALID, "float indices", indices="float32")
    yield retyped(base, INVALID, "updates' dtype", updates="float16")
    yield reshaped(base, INVALID, "empty", updates=(2, 2, 0, 2))
    yield reshaped(base, INVALID, "ranks differ", updates=(2, 2, 2))
    yield reshaped(base, INVALID, "one index for two batches", indices=())
    yield changed(base, LATE, "along the batches", axis=0)
    yield reshaped(base, LATE, "too long a window", updates=(2, 2, 6, 2))
    yield reshaped(base, LATE, "triples", indices=(2, 3))
    yield faulty(base, "a window past the end", indices=tensor_of([4, 0], "int64"))


def _listed(call: Arguments) -> Expected:
    tensors = [each.copy() for each in call.varRef]
    for place in np.ndindex(*call.updates.shape):
        start, *length = np.ravel(call.indice[place[0]])
        is_chosen = call.maskOptional is None or call.maskOptional[place[0]]
        if is_chosen and (not length or place[call.axis] < length[0]):
            target = moved(place, call.axis, start + place[call.axis])
            tensors[place[0]][target[1:]] = call.updates[place]
    return {"varRef": [Exact(each) for each in tensors]}


@samples("aclnnScatterList", _listed)
def scatter_list(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(
            varRef=[tensor((2, 5, 3), dtype)] * 2,
            indice=tensor_of([3, 0], "int64"),
            updates=tensor((2, 2, 2, 3), dtype),
            maskOptional=None,
            reduceOptional="update",
            axis=-2,
        )

    base = make()
    yield from sweep(
        make, (*dt.FLOATS, dt.INT8, dt.INT16, dt.INT32, dt.UINT8, dt.UINT16, dt.UINT32)
    )
    yield accepted(base, "masked", maskOptional=tensor_of([0, 1], "uint8"))
    yield accepted(base, "lengths", indice=tensor_of([[4, 1], [1, 2]], "int32"))
    yield from nulls(base, "varRef", "indice", "updates")
    yield retyped(base, INVALID, "updates' dtype", updates="float16")
    yield retyped(base, INVALID, "float indices", indice="float32")
    yield refused(base, "a bool mask", maskOptional=tensor(2, "bool"))
    yield refused(base, "adding", reduceOptional="add")
    yield reshaped(base, TILING, "an index too many", indice=(3,))
    yield changed(base, TILING, "shapes differ", varRef=[tensor((2, 5, 3)), tensor((2, 4, 3))])
    yield changed(base, TILING, "a short mask", maskOptional=tensor(1, "uint8"))
    yield faulty(base, "a window past the end", indice=tensor_of([0, 4], "int64"))


def _by_coordinates(call: Arguments) -> Expected:
    var = call.varRef.copy()
    for row in np.ndindex(*call.indices.shape[:-1]):
        if min(call.indices[row]) >= 0:
            var[tuple(call.indices[row])] = call.updates[row]
    return {"varRef": Exact(var)}


@samples("aclnnScatterNdUpdate", _by_coordinates)
@in_phase_two
def scatter_nd_update(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        indices = tensor_of([[2, 1], [0, 3]], "int64")
        return valid(
            varRef=tensor((3, 4, 2), dtype), indices=indices, updates=tensor((2, 2), dtype)
        )

    base, own = make(), _EIGHT_BITS if chip.is_950 else (dt.INT16, dt.INT32)
    yield from sweep(make, (*dt.FLOATS, dt.INT8, dt.INT64, dt.BOOL, *own))
    yield accepted(
        base,
        "elements",
        indices=tensor_of([[[2, 1, 0]], [[0, 0, 1]]], "int32"),
        updates=tensor((2, 1)),
    )
    yield accepted(
        base, "a padding slot", indices=tensor_of([[-1], [1]], "int64"), updates=tensor((2, 4, 2))
    )
    yield reshaped(base, 0, "nothing", indices=(0, 2), updates=(0, 2))
    yield from nulls(base, "varRef", "indices", "updates")
    yield retyped(base, INVALID, "float indices", indices="float32")
    yield retyped(base, INVALID, "updates' dtype", updates="float16")
    yield reshaped(base, LATE, "too many coordinates", indices=(2, 4))
    yield reshaped(base, LATE, "updates' shape", updates=(2, 3))
