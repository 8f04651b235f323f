"""Variances, standard deviations and norms."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    NAN,
    accepted,
    nulls,
    refused,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, Reference
from aclnn_py.operators.kit.sampling.lanes import FLOATS, REALS, sweep
from aclnn_py.operators.kit.sampling.loops import fold
from aclnn_py.operators.reductions.samples.sums import over_dims, reduction


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else NAN


def _variance(values: list[float], correction: int) -> float:
    if len(values) <= max(correction, 0):
        return INF if len(values) > 1 else NAN
    return sum((value - _mean(values)) ** 2 for value in values) / (len(values) - correction)


def _declare_spread(
    op: str, outputs: Sequence[str], power: float, correction: str = "correction"
) -> None:
    def reference(call: Arguments) -> Expected:
        spread = fold(
            call.self, call.dim or [], call.keepdim, lambda v: _variance(v, call[correction])
        )
        results = [spread**power, fold(call.self, call.dim or [], call.keepdim, _mean)]
        return {
            name: Close(np.asarray(values), reduction_length=8, scale=1.0)
            for name, values in zip(outputs, results, strict=False)
        }

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        is_flag = correction == "unbiased"
        make = reduction(("dim", "keepdim"), *outputs, **{correction: True if is_flag else 1})
        dtypes = FLOATS[:2] if op == "aclnnVarMean" and not chip.is_950 else FLOATS
        yield from sweep(lambda dtype: make(tensor((2, 5), dtype), [1]), dtypes)
        yield from over_dims(make, "dim", outputs[0])
        yield make(tensor((3, 0)), [1])
        yield make(tensor_of([1000, 1001, 1002, 1003]), [0])
        yield accepted(make(tensor((2, 3)), []), "no dim at all", dim=None)
        yield refused(make(tensor((2, 3)), [1, -1]), "a dim twice")
        for each in [False] if is_flag else [0, 2, 3, -1]:
            yield accepted(make(tensor((2, 3)), [1]), f"correction {each}", **{correction: each})


_declare_spread("aclnnStd", ["out"], 0.5)
_declare_spread("aclnnVar", ["out"], 1, "unbiased")
_declare_spread("aclnnVarCorrection", ["out"], 1)
_declare_spread("aclnnStdMeanCorrection", ["stdOut", "meanOut"], 0.5)
_declare_spread("aclnnVarMean", ["varOut", "meanOut"], 1)


def norm_of(values: Sequence[Any], p: float) -> float:
    sizes = [abs(value) for value in values]
    if not sizes:
        return 0.0
    if math.isinf(p):
        return float(max(sizes) if p > 0 else min(sizes))
    if p == 0:
        return float(sum(size != 0 for size in sizes))
    return float(sum(size**p for size in sizes) ** (1 / p))


def _norms(order: str, dims: str, keep: str) -> Reference:
    def reference(call: Arguments) -> Expected:
        values = fold(call.self, call[dims], call[keep], lambda v: norm_of(v, call[order]))
        return {"out": Close(values, reduction_length=8)}

    return reference


def _norm_cases(chip: Chip, make: Callable[..., Case], order: str, dims: str) -> Iterator[Case]:
    for dtype in FLOATS if chip.is_950 else REALS:
        yield make(tensor((2, 3), dtype), [1], out=dtype if dtype in FLOATS else "float32")
    yield from over_dims(make, dims)
    for p in (1, 3, 0.5, -2, INF, -INF):
        yield accepted(make(tensor((2, 3)), [1]), f"order {p}", **{order: p})
    yield make(tensor_of([0, 2, 0, -1]), [0], **{order: 0})
    yield make(tensor((3, 0)), [1])
    yield make(tensor_of([300, 400], "float16"), [0])
    yield from nulls(make(tensor((2,)), [0]), order, dims)
    yield refused(make(tensor((2, 3)), [1, -1]), "a dim twice")
    if chip.is_950:
        yield refused(make(tensor((2,), "int32"), [0], out="float32"), "integers")


@samples("aclnnNorm", _norms("pScalar", "dim", "keepdim"))
def norm(chip: Chip) -> Iterator[Case]:
    yield from _norm_cases(chip, reduction(("dim", "keepdim"), "out", pScalar=2), "pScalar", "dim")


@samples("aclnnLinalgVectorNorm", _norms("ord", "dims", "keepDims"))
def linalg_vector_norm(chip: Chip) -> Iterator[Case]:
    make = reduction(("dims", "keepDims"), "out", ord=2, dtype="")
    yield from _norm_cases(chip, make, "ord", "dims")
    yield refused(make(tensor((2,), "complex64"), [0], out="float32"), "complex")
    yield refused(make(tensor((2,)), [0]), "dtype is not out's", dtype="float16")
    yield (refused if chip.is_950 else accepted)(make(tensor((2,)), [0], out="float16"), "narrower")


def limited(vector: Array, p: float, limit: float) -> Array:
    size = norm_of(vector.ravel().tolist(), p)
    return vector * (limit / (size + 1e-7) if size > limit else 1.0)


def _renormed(source: str, out: str) -> Reference:
    def reference(call: Arguments) -> Expected:
        result = call[source].copy()
        for each in np.moveaxis(result, call.dim, 0):
            each[...] = limited(each, call.p, call.maxNorm)
        return {out: Close(result, reduction_length=8)}

    return reference


def _renorm_cases(adapt: Callable[[Case], Case]) -> Iterator[Case]:
    def make(dtype: str = "float32", shape: Sequence[int] = (4, 3)) -> Case:
        x, out = tensor(shape, dtype), tensor(shape, dtype)
        return adapt(valid(self=x, p=2, dim=0, maxNorm=2.0, out=out))

    yield from sweep(make, FLOATS)
    yield accepted(make(shape=(2, 3, 2)), "the middle dim", p=1, dim=-2, maxNorm=4.0)
    yield make(shape=(0, 3))
    yield from nulls(make(), "p", "maxNorm")
    yield refused(make(shape=(3,)), "a vector")
    yield refused(make(), "a negative order", p=-1)
    yield refused(make(), "a negative limit", maxNorm=-1.0)
    yield refused(make(), "dim out of range", dim=2)


samples("aclnnRenorm", _renormed("self", "out"))(lambda chip: _renorm_cases(lambda case: case))
samples("aclnnInplaceRenorm", _renormed("selfRef", "selfRef"))(
    lambda chip: _renorm_cases(without_output)
)
