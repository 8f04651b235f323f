"""Writing whole slices. Where nothing is added, no index repeats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType, DTypeLike
from aclnn_py.operators.indexing.samples.scattering import Formula, declare_update
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    RANK_9,
    accepted,
    changed,
    positions,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.expected import Arguments


def _by_slices(new: Callable[[Arguments, Array, int], Any]) -> Formula:
    """`new` gives a slice's new values from its old ones and its number in the index."""

    def formula(call: Arguments, x: Array) -> Array:
        slices = np.moveaxis(x, call.dim, 0)
        for number, position in enumerate(np.ravel(call.index)):
            slices[position] = new(call, slices[position], number)
        return x

    return formula


def _source_slice(call: Arguments, number: int) -> Any:
    return np.moveaxis(call.source, call.dim, 0)[number]


def _source_cases(make: Callable[..., Case], dtypes: Sequence[DType]) -> Iterator[Case]:
    base = make()
    yield from sweep(make, dtypes)
    yield accepted(base, "one row", dim=0, index=tensor_of(1, "int32"), source=tensor((1, 4)))
    yield accepted(make(shape=(0, 4)), "empty", source=tensor((0, 2)))
    yield refused(base, "a slice too many", source=tensor((3, 3)))
    yield refused(base, "slices of another shape", source=tensor((2, 2)))
    yield refused(base, "source's dtype", source=tensor((3, 2), "float16"))
    yield refused(base, "a matrix of indices", index=positions((1, 2), 4))
    yield retyped(base, INVALID, "a float index", index="float32")
    yield reshaped(base, INVALID, "rank 9", source=RANK_9)


def _with_source(index: Sequence[int], **others: Any) -> Callable[[DTypeLike], dict[str, Any]]:
    chosen = tensor_of(index, "int64")
    return lambda dtype: {"dim": -1, "index": chosen, "source": tensor((3, 2), dtype), **others}


def _modes_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    yield from (case for case in _source_cases(make, dt.ORDERED) if case.why != "bool")
    rows = accepted(
        make(), "mode 0", dim=0, mode=0, index=positions((5,), 3), source=tensor((5, 4))
    )
    yield rows
    yield accepted(make("bool"), "bool", alpha=True)
    yield refused(make("int32"), "a fraction of integers", alpha=0.5)
    yield changed(make(), LATE, "mode 0 along columns", mode=0)
    yield retyped(rows, LATE, "mode 0 in int64", self="int64", source="int64", out="int64")


_ADD = _by_slices(lambda call, old, number: old + call.alpha * _source_slice(call, number))
declare_update("aclnnIndexAddV2", None, _ADD, _modes_cases, _with_source([3, 3], alpha=2, mode=1))
declare_update(
    "aclnnIndexAdd",
    None,
    _ADD,
    lambda chip, make: _source_cases(make, dt.ORDERED),
    _with_source([3, 3], alpha=2),
)
declare_update(
    "aclnnIndexCopy",
    "aclnnInplaceIndexCopy",
    _by_slices(lambda call, old, number: _source_slice(call, number)),
    lambda chip, make: _source_cases(make, (*dt.STANDARD, *((dt.UINT32, dt.UINT64) * chip.is_950))),
    _with_source([3, 0]),
    ("selfRef", "outRef"),
)


def _fill_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    on_host = isinstance(make().args["index"], list)
    yield from sweep(make, dt.ORDERED if chip.is_950 else (*dt.FLOATS, dt.INT32, dt.INT64, dt.BOOL))
    yield accepted(make(), "rows", dim=0)
    yield accepted(make(), "no index", index=[] if on_host else positions((0,), 1))
    yield make(shape=(0, 4))
    yield refused(make(), "a bad index", index=[4] if on_host else tensor((2,)))
    yield refused(make(shape=RANK_9), "rank 9")
    if on_host:
        yield refused(make(), "a complex value", value=1j)


_FILL = _by_slices(lambda call, old, number: call.value)
declare_update(
    "aclnnIndexFill",
    "aclnnInplaceIndexFill",
    _FILL,
    _fill_cases,
    lambda dtype: {"dim": 1, "index": tensor_of([-1, 0], "int64"), "value": 7},
)
declare_update(
    "aclnnIndexFillTensor",
    "aclnnInplaceIndexFillTensor",
    _FILL,
    _fill_cases,
    lambda dtype: {"dim": 1, "index": [-1, 0], "value": 7},
)
