"""EmbeddingBag."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    faulty,
    lenient,
    nulls,
    positions,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Close, Exact, Expected


def _bagged(call: Arguments) -> Expected:
    rows = call.indices.tolist()
    bounds = call.offsets.tolist() + ([] if call.includeLastOffset else [len(rows)])
    scales = [1] * len(rows) if call.perSampleWeights is None else call.perSampleWeights
    output, winners = np.zeros(call.output.shape), np.zeros(call.output.shape)
    owners, sizes = np.zeros(len(rows)), np.zeros(call.bagSize.shape)
    for bag, column in np.ndindex(*output.shape):
        owners[bounds[bag] : bounds[bag + 1]] = bag
        members = [i for i in range(bounds[bag], bounds[bag + 1]) if rows[i] != call.paddingIdx]
        values = [call.weight[rows[i], column] * scales[i] for i in members]
        sizes[bag] = len(members)
        if members:
            output[bag, column] = [sum(values), sum(values) / len(values), max(values)][call.mode]
            winners[bag, column] = rows[members[values.index(max(values))]]
    return {
        "output": Close(output, reduction_length=3),
        "offset2bag": Exact(owners),
        "bagSize": Exact(sizes),
        "maxIndices": Exact(winners) if call.mode == 2 else UNSPECIFIED,
    }


@samples("aclnnEmbeddingBag", _bagged)
def embedding_bag(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(
            weight=tensor((4, 2), dtype),
            indices=tensor_of([3, 0, 1, 1, 2], "int64"),
            offsets=tensor_of([0, 3, 3], "int64"),
            scaleGradByFreq=False,
            mode=0,
            sparse=False,
            perSampleWeights=None,
            includeLastOffset=False,
            paddingIdx=-1,
            output=tensor((3, 2), dtype),
            offset2bag=tensor((5,), "int64"),
            bagSize=tensor((3,), "int64"),
            maxIndices=tensor((0 if chip.is_950 else 3,), "int64"),
        )

    base = make()
    ended = {"offsets": tensor_of([0, 1, 3, 5], "int32"), "includeLastOffset": True}
    yield from sweep(make, dt.FLOATS)
    if chip.is_950:
        yield lenient(accepted(base, "any maxIndices", maxIndices=tensor((3,), "int64")))
    yield accepted(base, "weighted", perSampleWeights=tensor((5,)))
    yield accepted(base, "mean, with padding", mode=1, paddingIdx=1)
    yield accepted(base, "max", mode=2, maxIndices=tensor((3, 2), "int64"))
    for size in (3, 4):
        judge = accepted if size == 3 + chip.is_950 else refused
        yield judge(base, f"a last offset, {size} sizes", **ended, bagSize=tensor((size,), "int64"))
    yield from nulls(base, "weight", "indices", "offsets", "output", "bagSize")
    yield refused(base, "too few weights", perSampleWeights=tensor((4,)))
    yield refused(base, "output's shape", output=tensor((2, 2)))
    yield retyped(base, INVALID, "float indices", indices="float32")
    yield retyped(base, INVALID, "both narrow", indices="int8", offsets="int16")
    yield retyped(base, INVALID, "output's dtype", output="float16")
    yield retyped(base, INVALID, "narrow sizes", bagSize="int16")
    yield reshaped(base, INVALID, "not a table", weight=(4,))
    yield reshaped(base, INVALID, "indices of rank 3", indices=(5, 1, 1))
    yield reshaped(base, INVALID, "a matrix of offsets", offsets=(3, 1))
    yield reshaped(base, INVALID, "too few owners", offset2bag=(4,))
    yield refused(base, "no last offset", offsets=positions((0,), 1), includeLastOffset=True)
    yield faulty(base, "falling offsets", offsets=tensor_of([0, 3, 2], "int64"))
    if not chip.is_950:
        yield refused(base, "a weighted mean", mode=1, perSampleWeights=tensor((5,)))
        yield reshaped(base, INVALID, "no room for maxIndices", maxIndices=(0,))
