"""Vector norms, and scaling slices down to a largest norm."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    accepted,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, Reference
from aclnn_py.operators.kit.sampling.loops import fold
from aclnn_py.operators.reductions.samples.sums import over_dims, reduction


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
    for dtype in dt.FLOATS if chip.is_950 else dt.ORDERED:
        yield make(tensor((2, 3), dtype), [1], out=dtype.name if dtype in dt.FLOATS else "float32")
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
    if not chip.is_950:
        base = valid(self=tensor(3, "complex64"), pScalar=2, dim=[0], keepdim=False, out=tensor(()))
        yield accepted(base, "the moduli of complex numbers")
        eight_bits = {"self": tensor(3, "hifloat8"), "out": tensor((), "hifloat8")}
        yield unemulated(base, "8-bit floats", **eight_bits)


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
    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (4, 3)) -> Case:
        x, out = tensor(shape, dtype), tensor(shape, dtype)
        return adapt(valid(self=x, p=2, dim=0, maxNorm=2.0, out=out))

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(shape=(2, 3, 2)), "the middle dim", p=1, dim=-2, maxNorm=4.0)
    yield make(shape=(0, 3))
    yield from nulls(make(), "p", "maxNorm")
    yield refused(make(shape=(3,)), "a vector")
    yield refused(make(), "a negative order", p=-1)
    yield refused(make(), "a negative limit", maxNorm=-1.0)
    yield refused(make(), "dim out of range", dim=2)
    if "out" in make().args:
        yield retyped(make(), INVALID, "out's dtype", out="float16")
        yield relabelled(make(), out="NCHW")
        yield reshaped(make(), INVALID, "out's shape", out=(3, 4))


samples("aclnnRenorm", _renormed("self", "out"))(lambda chip: _renorm_cases(lambda case: case))
samples("aclnnInplaceRenorm", _renormed("selfRef", "selfRef"))(
    lambda chip: _renorm_cases(without_output)
)
