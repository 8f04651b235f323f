"""Sorting, and picking elements by rank."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NAN,
    RANK_9,
    accepted,
    nulls,
    refused,
    reshaped,
    retyped,
    shape_of,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Holds, Reference
from aclnn_py.operators.kit.sampling.loops import along, moved
from aclnn_py.operators.reductions.samples.extremes import (
    AWKWARD,
    along_one_dim,
    one_dim,
    over_everything,
)

_OUTPUTS = {"valuesOut": "", "indicesOut": "int64"}


def _ranking(values: list[Any], descending: bool = False) -> list[int]:
    def key(i: int) -> tuple[bool, Any]:
        return (True, 0) if values[i] != values[i] else (False, values[i])

    return sorted(range(len(values)), key=key, reverse=descending)


def _middle(values: list[Any], skips_nan: bool) -> int:
    nans = [i for i, value in enumerate(values) if value != value]
    if nans and not skips_nan:
        return nans[0]
    return _ranking(values)[max(len(values) - len(nans) - 1, 0) // 2]


def _choosing(
    choose: Callable[[Arguments, list[Any]], list[int]], stable: bool = False
) -> Reference:
    """Unless the operator is stable, the index of any equal element will do."""

    def reference(call: Arguments) -> Expected:
        if not call.valuesOut.size:
            return {}
        values = along(call.self, call.dim, lambda v: [v[i] for i in choose(call, v)])

        def point_at_the_values(indices: Any) -> bool:
            places = np.atleast_1d(indices.reshape(values.shape))
            found = np.take_along_axis(np.atleast_1d(call.self), places, call.dim)
            return np.array_equal(found * 1.0, np.atleast_1d(values) * 1.0, equal_nan=True)

        indices: Exact | Holds = Holds("they point at the values", point_at_the_values)
        if stable:
            indices = Exact(along(call.self, call.dim, lambda v: choose(call, v)))
        return {"valuesOut": Exact(values.reshape(call.valuesOut.shape)), "indicesOut": indices}

    return reference


def _with_outputs(x: TensorCase, shape: Sequence[int], **args: Any) -> Case:
    values, indices = tensor(shape, x.spec.acl_dtype), tensor(shape, "int64")
    return valid(f"{shape_of(x)}, {args}", self=x, **args, valuesOut=values, indicesOut=indices)


def _ordered_cases(make: Callable[..., Case], dtypes: Sequence[DType]) -> Iterator[Case]:
    base = make(tensor_of(AWKWARD), 1)
    yield from sweep(lambda dtype: make(tensor((2, 6), dtype), -1), dtypes)
    yield base
    yield make(tensor_of(AWKWARD), 1, True)
    yield make(tensor((4, 2, 3)), 0, True)
    yield make(tensor((0, 3)), 1)
    yield from nulls(base, "self", *_OUTPUTS)
    yield refused(base, "dim out of range", dim=2)
    yield refused(base, "the wrong shape", valuesOut=tensor((3, 5)))
    yield refused(base, "int32", indicesOut=tensor(shape_of(base.args["valuesOut"]), "int32"))
    yield retyped(base, INVALID, "complex values", valuesOut="complex64")


@samples("aclnnSort", _choosing(lambda call, v: _ranking(v, call.descending), stable=True))
def sort(chip: Chip) -> Iterator[Case]:
    def make(x: TensorCase, dim: int, descending: bool = False) -> Case:
        return _with_outputs(x, shape_of(x), stable=True, dim=dim, descending=descending)

    yield from _ordered_cases(
        make, (*dt.BASIC, dt.BOOL, *(dt.WIDE_UNSIGNED if chip.is_950 else ()))
    )
    yield make(tensor(()), 0)
    yield make(tensor(RANK_9), 3)


def _top(call: Arguments, values: list[Any]) -> list[int]:
    is_copied = call.chip.is_950 and not call.sorted and call.k == len(values)
    return list(range(call.k)) if is_copied else _ranking(values, call.largest)[: call.k]


@samples("aclnnTopk", _choosing(_top))
def topk(chip: Chip) -> Iterator[Case]:
    def make(x: TensorCase, dim: int, largest: bool = False, k: int = 3) -> Case:
        shape = moved(shape_of(x), dim, k)
        return _with_outputs(x, shape, k=k, dim=dim, largest=largest, sorted=True)

    yield from _ordered_cases(make, (*dt.NUMBERS, *(dt.WIDE_UNSIGNED if chip.is_950 else ())))
    yield make(tensor(()), 0, k=1)
    yield make(tensor((3,)), 0, k=0)
    yield refused(make(tensor((2,)), 0), "k too large")
    yield refused(make(tensor(RANK_9), 0, k=1), "rank 9")
    yield make(tensor((3, 40), "int8"), 1, True, k=7)
    if chip.is_950:
        yield accepted(make(tensor((2, 3)), 1), "all of them, unsorted", sorted=False)


@samples("aclnnKthvalue", _choosing(lambda call, v: [_ranking(v)[call.k - 1]]))
def kthvalue(chip: Chip) -> Iterator[Case]:
    make = one_dim("keepdim", _OUTPUTS, k=1)
    yield from along_one_dim(
        make, _OUTPUTS, (*dt.BASIC, *(dt.WIDE_UNSIGNED if chip.is_950 else ()))
    )
    for k in range(6):
        yield (accepted if 1 <= k <= 4 else refused)(make(tensor((2, 4)), 1), f"k is {k}", k=k)


def _declare_medians(whole: str, out: str, by_dim: str, skips_nan: bool) -> None:
    def reference(call: Arguments) -> Expected:
        values = call.self.ravel().tolist() or [NAN]
        return {out: Exact(np.array(values[_middle(values, skips_nan)]))}

    @samples(whole, reference)
    def whole_cases(chip: Chip) -> Iterator[Case]:
        yield from over_everything([out], dt.BASIC)
        yield refused(valid(self=tensor(3), **{out: tensor((), "float16")}), "another dtype")

    @samples(by_dim, _choosing(lambda call, v: [_middle(v, skips_nan)]))
    def cases(chip: Chip) -> Iterator[Case]:
        make = one_dim("keepDim", _OUTPUTS)
        # Where the 950 and the formula part, no one result is right on both.
        with_nan = skips_nan or not chip.is_950
        for case in along_one_dim(make, _OUTPUTS, dt.BASIC):
            if with_nan or getattr(case.args["self"], "data", None) is not AWKWARD:
                yield case
        yield refused(make(tensor((3, 1), "bfloat16"), 1), "a lone bfloat16")
        if skips_nan:
            yield refused(make(tensor((3, 0)), 1), "an empty dim")
        yield reshaped(make(tensor((1, 3)), 1), INVALID, "the outputs' rank", valuesOut=(1, 1))


_declare_medians("aclnnMedian", "valuesOut", "aclnnMedianDim", skips_nan=False)
_declare_medians("aclnnNanMedian", "out", "aclnnNanMedianDim", skips_nan=True)
