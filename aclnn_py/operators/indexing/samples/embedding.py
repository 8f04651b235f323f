"""Tables of vectors."""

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
    RANK_9,
    accepted,
    changed,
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
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import built
from aclnn_py.operators.reductions.samples.norms import limited

_ROWS = tensor_of([[3, 0], [3, 1]], "int64")
_NO_PADDING = 2**64 - 1


def _looked_up(a: Arguments) -> Expected:
    return {"out": Exact(built(a.out.shape, lambda at: a.weight[a.indices[at[:-1]], at[-1]]))}


@samples("aclnnEmbedding", _looked_up)
def embedding(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(weight=tensor((4, 3), dtype), indices=_ROWS, out=tensor((2, 2, 3), dtype))

    yield from sweep(make, dt.STANDARD)
    yield accepted(make(), "one row", indices=positions((), 4, "int32"), out=tensor((3,)))
    yield accepted(make(), "no rows", indices=positions((0,), 4), out=tensor((0, 3)))
    yield from nulls(make(), "weight", "indices", "out")
    yield refused(make(), "float indices", indices=tensor((2, 2)))
    yield refused(make(), "out's leading dims", out=tensor((4, 3)))
    yield changed(make(), LATE, "out's width", out=tensor((2, 2, 4)))
    yield retyped(make(), INVALID, "out's dtype", out="float16")
    yield reshaped(make(), INVALID, "rank 9", weight=RANK_9)
    yield reshaped(make(), LATE, "not a table", weight=(4,))
    yield faulty(make(), "a row past the end", weight=tensor((3, 3)))


def _gradient(call: Arguments) -> Expected:
    table, rows = np.zeros(call.out.shape), [int(row) for row in call.indices.ravel()]
    for row, vector in zip(rows, call.grad.reshape(len(rows), table.shape[1]), strict=True):
        if row != call.paddingIdx:
            table[row] += vector / (rows.count(row) if call.scaleGradByFreq else 1)
    return {"out": Close(table, reduction_length=2)}


@samples("aclnnEmbeddingDenseBackward", _gradient)
def embedding_dense_backward(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        options = {"numWeights": 5, "paddingIdx": _NO_PADDING, "scaleGradByFreq": False}
        grad, out = tensor((2, 2, 3), dtype), tensor((5, 3), dtype)
        return valid(grad=grad, indices=_ROWS, **options, out=out)

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "padding and frequency", paddingIdx=1, scaleGradByFreq=True)
    yield accepted(make(), "float indices", indices=tensor_of([4, 4, 4, 0], "float16"))
    yield accepted(make(), "no rows", grad=tensor((0, 3)), indices=positions((0,), 5))
    yield from nulls(make(), "grad", "indices", "out")
    yield refused(make(), "too few indices", indices=positions((3,), 5))
    yield refused(make(), "numWeights is not out's", numWeights=4)
    yield refused(make(), "bfloat16 indices", indices=tensor_of([0] * 4, "bfloat16"))
    yield reshaped(make(), INVALID, "no dimensions", grad=())
    yield reshaped(make(), INVALID, "rank 9", indices=RANK_9)
    yield relabelled(make(), grad="FRACTAL_NZ")


def _renormed(call: Arguments) -> Expected:
    table = call.selfRef.copy()
    for row in set(call.indices.ravel().tolist()):
        table[row] = limited(table[row], call.normType, call.maxNorm)
    return {"selfRef": Close(table, reduction_length=3)}


@samples("aclnnEmbeddingRenorm", _renormed)
def embedding_renorm(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(selfRef=tensor((4, 3), dtype), indices=_ROWS, maxNorm=1.5, normType=2.0)

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "no rows", indices=positions((0,), 4))
    yield from nulls(make(), "selfRef", "indices")
    yield refused(make(), "not a matrix", selfRef=tensor((4,)))
    yield retyped(make(), INVALID, "narrow indices", indices="int16")
    yield reshaped(make(), INVALID, "rank 9", indices=RANK_9)
    yield relabelled(make(), selfRef="FRACTAL_NZ")


def _one_hot(call: Arguments) -> Expected:
    def element(place: tuple[int, ...]) -> float:
        rest = list(place)
        is_hot = rest.pop(call.axis) == call.self[tuple(rest)]
        return float((call.onValue if is_hot else call.offValue).item())

    return {"out": Exact(built(call.out.shape, element))}


@samples("aclnnOneHot", _one_hot)
def one_hot(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "int64", values: DTypeLike = "float32") -> Case:
        on, off, out = tensor_of([5], values), tensor_of([1], values), tensor((2, 3), values)
        labels = tensor((2,), dtype, between=(0, 3))
        return valid(self=labels, numClasses=3, onValue=on, offValue=off, axis=-1, out=out)

    hot = (
        dt.FLOAT32,
        dt.FLOAT16,
        dt.INT32,
        dt.INT64,
        *((dt.INT8, dt.UINT8) if chip.is_950 else ()),
    )
    yield from sweep(make, (dt.INT32, dt.INT64, *([dt.UINT8] if chip.is_950 else [])))
    yield from sweep(lambda values: make(values=values), hot)
    yield accepted(make(), "classes first", axis=0, out=tensor((3, 2)))
    yield accepted(make(), "labels out of range", self=tensor_of([-1, 3], "int64"))
    yield from nulls(make(), "self", "onValue", "offValue", "out")
    yield refused(make(), "axis out of range", axis=-2)
    yield refused(make(), "negative classes", numClasses=-1)
    yield refused(make(), "the wrong shape", numClasses=4)
    yield retyped(make(), INVALID, "onValue's dtype", onValue="float16")
    yield reshaped(make(), INVALID, "rank 9", onValue=RANK_9)
    yield reshaped(make(), LATE, "an empty onValue", onValue=(0,))
