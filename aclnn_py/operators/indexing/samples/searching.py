"""Searching, and membership."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    changed,
    nulls,
    positions,
    refused,
    reshaped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import built

_SORTED_DTYPES = (dt.FLOAT32, dt.FLOAT16, dt.FLOAT64, *dt.INTEGERS)
_ASCENDING = [1, 3, 3, 6]


def _counted_below(call: Arguments, sequences: Array) -> Expected:
    values = np.asarray(call.self)

    def element(place: tuple[int, ...]) -> int:
        row = sequences if sequences.ndim == 1 else sequences[place[:-1]]
        return sum(each < values[place] or (call.right and each == values[place]) for each in row)

    return {"out": Exact(built(values.shape, element))}


def _search_cases(base: Case, sequence: str) -> Iterator[Case]:
    shape = base.args["out"].spec.shape
    yield accepted(base, "to the right", right=True, outInt32=True, out=tensor(shape, "int32"))
    yield accepted(base, "an empty sequence", **{sequence: tensor((0,))})
    yield from nulls(base, sequence, "self", "out")
    yield refused(base, "out is not int32", outInt32=True)
    yield refused(base, "two sequences", **{sequence: tensor_of([_ASCENDING] * 2)})
    if "sorter" in base.args:
        shuffled = {sequence: tensor_of([6, 3, 1, 3]), "sorter": tensor_of([2, 1, 3, 0], "int64")}
        yield accepted(base, "with a sorter", **shuffled)
        yield refused(base, "an int32 sorter", sorter=positions((4,), 4, "int32"))
        yield refused(base, "a short sorter", sorter=positions((3,), 4))
    yield reshaped(base, INVALID, "a number for a sequence", **{sequence: ()})
    yield reshaped(base, INVALID, "out's shape", out=(5,))


def _search(sequence: str, dtype: DTypeLike, **args: Any) -> Case:
    usual = {"self": tensor_of([3, 0, 7], dtype), "out": tensor((3,), "int64")}
    ordered = {sequence: tensor_of(_ASCENDING, dtype)}
    return valid(**{**ordered, **usual, "outInt32": False, "right": False, **args})


@samples("aclnnSearchSorted", lambda call: _counted_below(call, call.sortedSequence))
def search_sorted(chip: Chip) -> Iterator[Case]:
    base = _search("sortedSequence", "float32", sorter=None)
    rows = {"sortedSequence": tensor_of([[1, 2], [3, 4]], "int32"), "out": tensor((2, 1), "int64")}
    yield from sweep(lambda dtype: _search("sortedSequence", dtype, sorter=None), _SORTED_DTYPES)
    yield from _search_cases(base, "sortedSequence")
    yield accepted(base, "a sequence a row, promoted", self=tensor_of([[2.5], [3.5]]), **rows)
    yield reshaped(base, INVALID, "rank 9", self=RANK_9, out=RANK_9)


@samples("aclnnSearchSorteds", lambda call: _counted_below(call, call.sortedSequence))
def search_sorted_scalar(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return _search("sortedSequence", dtype, sorter=None, self=3, out=tensor((), "int64"))

    yield from sweep(make, _SORTED_DTYPES)
    yield from _search_cases(make("float32"), "sortedSequence")


@samples("aclnnBucketize", lambda call: _counted_below(call, call.boundaries))
def bucketize(chip: Chip) -> Iterator[Case]:
    if not chip.is_950:
        yield changed(_search("boundaries", "float32"), 561000, "only the 950 has it")
        return
    yield from sweep(lambda dtype: _search("boundaries", dtype), dt.BASIC)
    yield from _search_cases(_search("boundaries", "float32"), "boundaries")


def _membership(elements: Any, members: Any, invert: bool) -> Expected:
    listed, x = np.ravel(members).tolist(), np.asarray(elements)
    return {"out": Exact(built(x.shape, lambda place: (x.item(place) in listed) != invert))}


@samples("aclnnIsInScalarTensor", lambda a: _membership(a.element, a.testElements, a.invert))
def scalar_is_in(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "int32") -> Case:
        members, out = tensor_of(_ASCENDING, dtype), tensor((), "bool")
        return valid(element=3, testElements=members, assumeUnique=False, invert=False, out=out)

    yield from sweep(make, dt.NUMBERS)
    yield accepted(make(), "a fraction", element=3.5)
    yield accepted(make(), "inverted and empty", testElements=tensor((0,)), invert=True)
    yield from nulls(make(), "element", "testElements", "out")
    yield refused(make(), "a bool element", element=True)
    yield refused(make(), "out has a dimension", out=tensor((1,), "bool"))
    yield reshaped(make(), INVALID, "rank 9", testElements=RANK_9)


@samples("aclnnIsInTensorScalar", lambda a: _membership(a.element, a.testElement, a.invert))
def is_in_scalar(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "int32") -> Case:
        x, out = tensor_of(_ASCENDING, dtype), tensor((4,), "bool")
        return valid(element=x, testElement=3, assumeUnique=False, invert=False, out=out)

    yield from sweep(make, dt.NUMBERS)
    yield accepted(make(), "a fraction, inverted", testElement=3.5, invert=True)
    yield from nulls(make(), "element", "testElement", "out")
    yield refused(make(), "out is not bool", out=tensor((4,), "uint8"))
    yield refused(make(), "the wrong shape", out=tensor((3,), "bool"))
    yield refused(make(), "a bool member", testElement=True)
    yield reshaped(make(), INVALID, "rank 9", element=RANK_9, out=RANK_9)
