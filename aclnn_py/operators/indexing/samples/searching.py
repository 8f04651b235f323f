"""Searching, membership, histograms and distinct elements."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    NAN,
    RANK_9,
    accepted,
    changed,
    nulls,
    positions,
    refused,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import UNSPECIFIED, Arguments, Exact, Expected, summed
from aclnn_py.operators.kit.sampling.lanes import (
    BASIC,
    EVERY_DTYPE,
    INTEGERS,
    NUMBERS,
    REALS,
    UNSIGNED,
    sweep,
)
from aclnn_py.operators.kit.sampling.loops import built

_SORTED_DTYPES = ("float32", "float16", "float64", *INTEGERS)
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


def _search(sequence: str, dtype: str, **args: Any) -> Case:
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


@samples("aclnnSearchSorteds", lambda call: _counted_below(call, call.sortedSequence))
def search_sorted_scalar(chip: Chip) -> Iterator[Case]:
    def make(dtype: str) -> Case:
        return _search("sortedSequence", dtype, sorter=None, self=3, out=tensor((), "int64"))

    yield from sweep(make, _SORTED_DTYPES)
    yield from _search_cases(make("float32"), "sortedSequence")


@samples("aclnnBucketize", lambda call: _counted_below(call, call.boundaries))
def bucketize(chip: Chip) -> Iterator[Case]:
    if not chip.is_950:
        yield changed(_search("boundaries", "float32"), 561000, "only the 950 has it")
        return
    yield from sweep(lambda dtype: _search("boundaries", dtype), BASIC)
    yield from _search_cases(_search("boundaries", "float32"), "boundaries")


def _membership(elements: Any, members: Any, invert: bool) -> Expected:
    listed, x = np.ravel(members).tolist(), np.asarray(elements)
    return {"out": Exact(built(x.shape, lambda place: (x.item(place) in listed) != invert))}


@samples("aclnnIsInScalarTensor", lambda a: _membership(a.element, a.testElements, a.invert))
def scalar_is_in(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "int32") -> Case:
        members, out = tensor_of(_ASCENDING, dtype), tensor((), "bool")
        return valid(element=3, testElements=members, assumeUnique=False, invert=False, out=out)

    yield from sweep(make, NUMBERS)
    yield accepted(make(), "a fraction", element=3.5)
    yield accepted(make(), "inverted and empty", testElements=tensor((0,)), invert=True)
    yield from nulls(make(), "element", "testElements", "out")
    yield refused(make(), "a bool element", element=True)
    yield refused(make(), "out has a dimension", out=tensor((1,), "bool"))


@samples("aclnnIsInTensorScalar", lambda a: _membership(a.element, a.testElement, a.invert))
def is_in_scalar(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "int32") -> Case:
        x, out = tensor_of(_ASCENDING, dtype), tensor((4,), "bool")
        return valid(element=x, testElement=3, assumeUnique=False, invert=False, out=out)

    yield from sweep(make, NUMBERS)
    yield accepted(make(), "a fraction, inverted", testElement=3.5, invert=True)
    yield from nulls(make(), "element", "testElement", "out")
    yield refused(make(), "out is not bool", out=tensor((4,), "uint8"))
    yield refused(make(), "the wrong shape", out=tensor((3,), "bool"))


def _bin_counts(call: Arguments) -> Expected:
    counts = np.zeros(call.out.shape)
    for i, value in enumerate(call.self):
        counts[value] += 1 if call.weights is None else call.weights[i]
    return {"out": summed(call, "out", counts, 2)}


@samples("aclnnBincount", _bin_counts)
def bincount(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "int64") -> Case:
        x = tensor_of(_ASCENDING, dtype)
        return valid(self=x, weights=None, minlength=8, out=tensor((8,), "int64"))

    yield from sweep(make, INTEGERS)
    yield accepted(make(), "weighted", weights=tensor((4,)), minlength=0, out=tensor((7,)))
    yield accepted(make(), "empty", self=tensor((0,), "int64"))
    yield from nulls(make(), "self", "out")
    yield refused(make(), "a matrix", self=positions((2, 2), 8))
    yield refused(make(), "too few weights", weights=tensor((3,)))
    yield refused(make(), "a float16 result", out=tensor((8,), "float16"))


def _histogram(call: Arguments) -> Expected:
    values, low, high = call.self.ravel().tolist(), call.min, call.max
    if low == high and values:
        low, high = min(values), max(values)
    if low == high:
        low, high = low - 1, high + 1
    counts = np.zeros(call.bins)
    for value in values:
        if low <= value <= high:
            counts[min(int((value - low) / (high - low) * call.bins), call.bins - 1)] += 1
    return {"out": Exact(counts)}


@samples("aclnnHistc", _histogram)
def histc(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        x = tensor_of([0, 1, 3, 3, 5, 6], dtype)
        return valid(self=x, bins=4, min=1, max=5, out=tensor((4,), dtype))

    yield from sweep(make, ("float32", "float16", *INTEGERS))
    yield accepted(make(), "the data's own range", min=0, max=0)
    yield accepted(make(), "one value", self=tensor_of([2, 2]), min=0, max=0)
    yield accepted(make(), "NaN is not counted", self=tensor_of([NAN, 2, INF]))
    yield accepted(make(), "empty", self=tensor((0,)))
    yield from nulls(make(), "self", "min", "max", "out")
    yield refused(make(), "backwards", min=6)
    yield refused(make(), "endless", max=INF)
    yield refused(make(), "bins is not out's size", bins=3)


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


def _declare_unique(op: str, dtypes: Sequence[str], **options: Any) -> None:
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

    def make(dtype: str = "float32", dim: int = options.get("dim", no_dim)) -> Case:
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


_UNIQUE_DTYPES = (*REALS, *UNSIGNED)
_declare_unique("aclnnUnique", _UNIQUE_DTYPES, sorted=True, returnInverse=True)
_declare_unique("aclnnUnique2", _UNIQUE_DTYPES, sorted=True, returnInverse=True, returnCounts=True)
_declare_unique("aclnnUniqueDim", _UNIQUE_DTYPES, sorted=True, returnInverse=True, dim=1)
_declare_unique(
    "aclnnUniqueConsecutive", EVERY_DTYPE, returnInverse=True, returnCounts=True, dim=1000
)
