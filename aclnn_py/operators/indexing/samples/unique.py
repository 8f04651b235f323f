"""Distinct elements and slices."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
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
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Exact, Expected


def _runs(call: Arguments, dim: int | None, in_order: bool, wanted: Sequence[str]) -> Expected:
    slices = call.self.ravel() if dim is None else np.moveaxis(call.self, dim, 0)
    items = slices.tolist()
    runs = [
        (key, len(list(run)))
        for key, run in itertools.groupby(sorted(items) if in_order else items)
    ]
    keys, counts = [key for key, _ in runs], [count for _, count in runs]
    if in_order:
        inverse = [keys.index(item) for item in items]
    else:
        inverse = [number for number, count in enumerate(counts) for _ in range(count)]
    results = {
        "valueOut": np.moveaxis(np.array(keys), 0, dim or 0),
        "inverseOut": np.reshape(inverse, call.self.shape if dim is None else -1),
        "countsOut": np.array(counts),
    }
    return {name: Exact(results[name]) for name in ("valueOut", *wanted)}


def _declare_unique(op: str, dtypes: Sequence[DType], **options: Any) -> None:
    flags = {"inverseOut": "returnInverse", "countsOut": "returnCounts"}
    extras = ["inverseOut"] if op == "aclnnUnique" else list(flags)
    no_dim = 1000

    def reference(call: Arguments) -> Expected:
        dim = call.dim if "dim" in options and call.dim != no_dim else None
        wanted = [name for name in extras if flags[name] not in options or call[flags[name]]]
        return {
            **dict.fromkeys(extras, UNSPECIFIED),
            **_runs(call, dim, "sorted" in options, wanted),
        }

    def make(dtype: DTypeLike = "float32", dim: int = options.get("dim", no_dim)) -> Case:
        x = tensor_of([[1, 1, 0, 1], [1, 1, 0, 1], [0, 0, 1, 0]], dtype)
        shapes = [(12,), (3, 4), (12,)] if dim == no_dim else [(3, 4), *[((3, 4)[dim],)] * 2]
        outputs = {name: tensor(shapes[i], "int64") for i, name in enumerate(extras, 1)}
        chosen = {**options, "dim": dim} if "dim" in options else options
        return valid(self=x, **chosen, valueOut=tensor(shapes[0], dtype), **outputs)

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(make, dtypes)
        yield accepted(make(), "random values", self=tensor((3, 4)))
        yield accepted(make(), "no inverse", returnInverse=False)
        yield from nulls(make(), "self", "valueOut", *extras)
        yield refused(make(), "an int32 inverse", inverseOut=tensor((3, 4), "int32"))
        yield refused(make(), "rank 9", self=tensor(RANK_9))
        if "dim" in options:
            yield make(dim=0)
            yield make(dim=-1)
            yield refused(make(), "dim out of range", dim=2)
        else:
            yield refused(make(), "the inverse's shape", inverseOut=tensor((12,), "int64"))
        if "dim" in options:
            yield retyped(make(), INVALID, "valueOut's dtype", valueOut="float16")
            yield retyped(
                make(), INVALID, "8-bit floats", self="float8_e5m2", valueOut="float8_e5m2"
            )
        elif "returnCounts" in options:
            yield reshaped(make(), INVALID, "too few counts", countsOut=(11,))


_declare_unique("aclnnUnique", dt.ALL_ORDERED, sorted=True, returnInverse=True)
_declare_unique("aclnnUnique2", dt.ALL_ORDERED, sorted=True, returnInverse=True, returnCounts=True)
_declare_unique("aclnnUniqueDim", dt.ALL_ORDERED, sorted=True, returnInverse=True, dim=1)
_declare_unique(
    "aclnnUniqueConsecutive", dt.ALL_STANDARD, returnInverse=True, returnCounts=True, dim=1000
)
