"""Running sums, products, maxima and minima."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    RANK_9,
    accepted,
    nulls,
    refused,
    shape_of,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Reference, summed
from aclnn_py.operators.kit.sampling.loops import along
from aclnn_py.operators.reductions.samples.extremes import AWKWARD


def _running(combine: Callable[[Any, Any], Any], source: str, out: str) -> Reference:
    def reference(call: Arguments) -> Expected:
        values = along(call[source], call.dim, lambda v: list(itertools.accumulate(v, combine)))
        return {out: summed(call, out, values, 4)}

    return reference


def _scan_cases(make: Callable[[TensorCase, int], Case], dtypes: Sequence[DType]) -> Iterator[Case]:
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype), -1), dtypes)
    yield make(tensor((3, 2, 2)), 0)
    yield make(tensor((2, 0)), 1)
    yield refused(make(tensor((2, 3)), 2), "dim out of range")


def _into_out(source: str) -> Callable[[TensorCase, int], Case]:
    def make(x: TensorCase, dim: int) -> Case:
        dtype = x.spec.acl_dtype.name
        return valid(**{source: x}, dim=dim, dtype=dtype, out=tensor(shape_of(x), dtype))

    return make


def _output_cases(source: str) -> Iterator[Case]:
    base = _into_out(source)(tensor((5,)), 0)
    yield _into_out(source)(tensor(()), 0)
    yield accepted(base, "cast first", **{source: tensor((5,), "int8")})
    yield from nulls(base, source, "out")
    yield refused(base, "dtype is not out's", dtype="float16")
    yield refused(base, "the wrong shape", out=tensor((4,)))


@samples("aclnnCumsum", _running(operator.add, "self", "out"))
def cumsum(chip: Chip) -> Iterator[Case]:
    make = _into_out("self")
    yield from _scan_cases(make, dt.ALL_NUMBERS)
    yield from _output_cases("self")
    yield accepted(make(tensor((5,), "int64"), 0), "counting a mask", self=tensor((5,), "bool"))
    yield refused(make(tensor(RANK_9), 0), "rank 9")


@samples("aclnnCumprod", _running(operator.mul, "input", "out"))
def cumprod(chip: Chip) -> Iterator[Case]:
    yield from _scan_cases(_into_out("input"), (*dt.NUMBERS, *dt.WIDE_UNSIGNED))
    yield from _output_cases("input")
    yield refused(_into_out("input")(tensor((2,)), 0), "dim is a float", dim=0.0)


@samples("aclnnInplaceCumprod", _running(operator.mul, "input", "input"))
def inplace_cumprod(chip: Chip) -> Iterator[Case]:
    yield from _scan_cases(lambda x, dim: valid(input=x, dim=dim), (*dt.NUMBERS, *dt.WIDE_UNSIGNED))
    yield from nulls(valid(input=tensor((2,)), dim=0), "dim")


def _declare_extreme(op: str, takes_over: Callable[[Any, Any], bool], takes_0d: bool) -> None:
    def leaders(values: list[Any]) -> list[int]:
        places = [0]
        for i, value in enumerate(values[1:], 1):
            leads = value != value or takes_over(value, values[places[-1]])
            places.append(i if leads else places[-1])
        return places

    def reference(call: Arguments) -> Expected:
        return {
            "valuesOut": Exact(along(call.self, call.dim, lambda v: [v[i] for i in leaders(v)])),
            "indicesOut": Exact(along(call.self, call.dim, leaders)),
        }

    def make(x: TensorCase, dim: int) -> Case:
        values, indices = tensor(shape_of(x), x.spec.acl_dtype), tensor(shape_of(x), "int64")
        return valid(self=x, dim=dim, valuesOut=values, indicesOut=indices)

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        base = make(tensor_of(AWKWARD), 1)
        yield from _scan_cases(make, dt.ORDERED)
        yield accepted(base, "NaN, ties and int32", indicesOut=tensor((3, 4), "int32"))
        yield (accepted if takes_0d else refused)(make(tensor(()), 0), "no dimensions")
        yield from nulls(base, "self", "valuesOut", "indicesOut")
        yield refused(base, "float indices", indicesOut=tensor((3, 4)))
        yield refused(base, "the wrong shape", valuesOut=tensor((4, 3)))


_declare_extreme("aclnnCummax", operator.ge, takes_0d=False)
_declare_extreme("aclnnCummin", operator.le, takes_0d=True)
