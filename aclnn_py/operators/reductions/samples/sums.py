"""Sums, means, products and their relatives."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    LATE,
    NAN,
    RANK_9,
    accepted,
    changed,
    nulls,
    refused,
    relabelled,
    retyped,
    shape_of,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Reference, summed
from aclnn_py.operators.kit.sampling.loops import fold, folded_shape


def reduction(names: tuple[str, str], *outputs: str, **others: Any) -> Callable[..., Case]:
    """A maker of calls over several dims. `names` are those of the dims and of keeping them."""

    def make(
        x: TensorCase, dims: Sequence[int], keep: bool = False, out: str = "", **changes: Any
    ) -> Case:
        out = out or x.spec.acl_dtype.name
        results = {name: tensor(folded_shape(shape_of(x), dims, keep), out) for name in outputs}
        args = {"self": x, names[0]: list(dims), names[1]: keep, **others, **results, **changes}
        if "dtype" in others and "dtype" not in changes:
            args["dtype"] = out
        return valid(f"{shape_of(x)} over {list(dims)}", **args)

    return make


def over_dims(make: Callable[..., Case], dims: str, out: str = "out") -> Iterator[Case]:
    """The shapes and the mistakes that all reductions over several dims have in common."""
    base = make(tensor((2, 3, 4)), [0, -1])
    yield base
    yield make(tensor((2, 3, 4)), [1], True)
    yield make(tensor((2, 3)), [])
    yield make(tensor(()), [0])
    yield make(tensor((0, 3)), [1])
    yield from nulls(base, "self", out)
    yield refused(base, "a dim out of range", **{dims: [0, 3]})
    yield refused(make(tensor(RANK_9), [0]), "rank 9")
    dtype = base.args[out].spec.acl_dtype
    yield refused(base, "the wrong shape", **{out: tensor((4,), dtype)})


def _repeated(make: Callable[..., Case]) -> Case:
    return refused(make(tensor((2, 3)), [1, -1]), "a dim twice")


def _folding(function: Callable[[list[Any]], Any], dims: str, keep: str) -> Reference:
    def reference(call: Arguments) -> Expected:
        values = fold(call.self, call[dims], call[keep], function)
        return {"out": summed(call, "out", values, call.self.size)}

    return reference


@samples("aclnnReduceSum", _folding(sum, "dims", "keepDims"))
def reduce_sum(chip: Chip) -> Iterator[Case]:
    make = reduction(("dims", "keepDims"), "out", dtype="")
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype), [1]), dt.STANDARD)
    yield from over_dims(make, "dims")
    yield _repeated(make)
    yield make(tensor((3, 0)), [1])
    yield make(tensor((3, 5), "bool"), [1], out="int64")
    yield make(tensor_of([2048] + [1] * 64, "float16"), [0])
    yield refused(make(tensor((2,)), [0]), "dtype is not out's", dtype="float16")
    yield refused(make(tensor((0,), "complex64"), [0]), "empty and complex")


@samples("aclnnReduceNansum", _folding(lambda v: sum(x for x in v if x == x), "dim", "keepDim"))
def reduce_nansum(chip: Chip) -> Iterator[Case]:
    make = reduction(("dim", "keepDim"), "out", dtype="")
    dtypes = dt.FLOATS if chip.is_950 else (*dt.BASIC, dt.BOOL)
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype), [1]), dtypes)
    yield from over_dims(make, "dim")
    yield _repeated(make)
    yield make(tensor_of([[NAN, 1], [NAN, NAN], [INF, NAN]]), [1])
    yield refused(make(tensor((2,)), [0], out="int32"), "floats into integers")
    yield refused(make(tensor((2,)), [0]), "dtype is not out's", dtype="float16")


@samples("aclnnMean", _folding(lambda v: sum(v) / len(v) if v else NAN, "dim", "keepDim"))
def mean(chip: Chip) -> Iterator[Case]:
    make = reduction(("dim", "keepDim"), "out", dtype="")
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype), [1]), dt.ALL_NUMBERS)
    yield from over_dims(make, "dim")
    yield _repeated(make)
    yield make(tensor((3, 0)), [1])
    yield make(tensor((2, 3), "int32"), [1], out="float32")
    yield refused(make(tensor((2,)), [0], out="int32"), "floats into integers")
    yield refused(make(tensor((2,)), [0]), "a bool mean", dtype="bool")
    yield refused(make(tensor((2,)), [0], out="int32"), "out cannot hold dtype", dtype="float32")


def _log_sum_exp(values: list[float]) -> float:
    peak = max(values, default=-INF)
    if math.isinf(peak):
        return peak
    return peak + math.log(sum(math.exp(value - peak) for value in values))


@samples("aclnnLogSumExp", _folding(_log_sum_exp, "dim", "keepDim"))
def log_sum_exp(chip: Chip) -> Iterator[Case]:
    make = reduction(("dim", "keepDim"), "out")
    yield from sweep(
        lambda dtype: make(tensor((2, 3), dtype), [1], out="float32"), (*dt.BASIC, dt.BOOL)
    )
    yield from over_dims(make, "dim")
    yield _repeated(make)
    yield make(tensor((3, 0)), [1])
    yield make(tensor_of([[1000, 1000], [-INF, -INF], [INF, 0]]), [1])
    yield refused(make(tensor((2,), "int32"), [0]), "an integer result")
    if chip.is_950:
        yield relabelled(make(tensor((2, 3)), [1]), self="FRACTAL_NZ")


def _truth_cases(strict: bool) -> Iterator[Case]:
    def make(x: TensorCase, dims: Sequence[int], keep: bool = False, out: str = "bool") -> Case:
        return reduction(("dim", "keepdim"), "out")(x, dims, keep, out)

    yield from sweep(
        lambda dtype: make(tensor_of([[0, 1], [1, 1], [0, 0]], dtype), [1]), dt.ORDERED
    )
    yield from over_dims(make, "dim")
    yield make(tensor((3, 0)), [1])
    yield make(tensor_of([[NAN, 0.5], [-0.0, 0]]), [1], out="uint8")
    yield refused(make(tensor((2,)), [0], out="int32"), "out is not a truth value")
    yield (refused if strict else accepted)(make(tensor((2, 3)), [1, -1]), "a dim twice")
    if strict:
        yield relabelled(make(tensor((2, 3)), [1]), self="FRACTAL_NZ")


samples("aclnnAll", _folding(all, "dim", "keepdim"))(lambda chip: _truth_cases(strict=True))
samples("aclnnAny", _folding(any, "dim", "keepdim"))(lambda chip: _truth_cases(strict=False))


def _product_cases(make: Callable[[TensorCase], Case]) -> Iterator[Case]:
    yield from sweep(lambda dtype: make(tensor((2, 2), dtype)), dt.STANDARD)
    yield make(tensor(()))
    yield make(tensor((2, 0)))
    yield from nulls(make(tensor((2,))), "self", "out")
    yield refused(make(tensor((2,))), "dtype is not out's", dtype="float16")
    yield refused(make(tensor((2,))), "the wrong shape", out=tensor((2,)))
    yield refused(make(tensor(RANK_9)), "rank 9")
    unsigned = retyped(make(tensor((2,))), LATE, out="uint32")
    yield changed(unsigned, LATE, "a product in uint32", dtype="uint32")


@samples("aclnnProd", lambda a: {"out": summed(a, "out", fold(a.self, [], False, math.prod), 4)})
def prod(chip: Chip) -> Iterator[Case]:
    def make(x: TensorCase) -> Case:
        return valid(self=x, dtype=x.spec.acl_dtype.name, out=tensor((), x.spec.acl_dtype))

    yield from _product_cases(make)


def _prod_dim(call: Arguments) -> Expected:
    return {"out": summed(call, "out", fold(call.self, [call.dim], call.keepDim, math.prod), 2)}


@samples("aclnnProdDim", _prod_dim)
def prod_dim(chip: Chip) -> Iterator[Case]:
    make = reduction(("dim", "keepDim"), "out", dtype="")
    yield from _product_cases(lambda x: make(x, [-1], dim=-1))
    yield make(tensor((2, 3)), [0], True, dim=0)
    yield refused(make(tensor((2, 3)), [0]), "dim out of range", dim=2)


def _trace(call: Arguments) -> Expected:
    diagonal = [call.self.item(i, i) for i in range(min(call.self.shape))]
    return {"out": summed(call, "out", np.array(sum(diagonal)), len(diagonal))}


@samples("aclnnTrace", _trace)
def trace(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType) -> Case:
        out = dtype if dtype.is_floating or dtype.is_complex else dt.INT64
        return valid(self=tensor((3, 4), dtype), out=tensor((), out))

    yield from sweep(make, dt.STANDARD)
    yield accepted(make(dt.FLOAT32), "empty", self=tensor((0, 3)))
    yield from nulls(make(dt.FLOAT32), "self", "out")
    yield refused(make(dt.FLOAT32), "not a matrix", self=tensor((3,)))
    yield refused(make(dt.FLOAT32), "out has a dimension", out=tensor((1,)))
    yield refused(make(dt.INT32), "integers sum to int64", out=tensor((), "int32"))
