"""Samples of padding with a constant."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    changed,
    refused,
    relabelled,
    retyped,
    tensor,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.padding.samples.indexes import padded


def _framed(args: Arguments) -> Expected:
    value = args.value != 0 if args.out.dtype == np.bool_ else args.value
    out = np.zeros_like(args.out) if not value else np.full_like(args.out, value)
    befores = [*args.pad[::2], *[0] * out.ndim][: out.ndim][::-1]
    kept, moved = [], []
    for before, size, padded_size in zip(befores, args.self.shape, out.shape, strict=True):
        positions = np.arange(size)
        kept.append(positions[(positions + before >= 0) & (positions + before < padded_size)])
        moved.append(kept[-1] + before)
    out[np.ix_(*moved)] = args.self[np.ix_(*kept)]
    return {"out": Exact(out)}


@samples("aclnnConstantPadNd", _framed)
def constant_pad(chip: Chip) -> Iterator[Case]:
    def call(shape: Shape, pad: Shape, dtype: DType = dt.FLOAT32) -> Case:
        out = tensor(padded(shape, pad), dtype)
        value = 0 if dtype in dt.ALL_FLOAT8S else 3
        why = f"{dtype} {shape} by {pad}"
        return valid(why, self=tensor(shape, dtype), pad=list(pad), value=value, out=out)

    for dtype in (
        *dt.INEXACT,
        *dt.INTEGERS,
        dt.BOOL,
        *dt.WIDE_UNSIGNED,
        *(dt.ALL_FLOAT8S * chip.is_950),
    ):
        yield call((2, 3, 4), (1, 2, 0, 1), dtype)
    yield call((2, 3, 4), (-1, 2, 1, -2, 1, 1))
    yield call((2, 3), ())
    yield call((2, 0), (1, 1))
    plain = call((2, 3), (1, 1))
    yield changed(plain, 161001, "no value", value=None)
    yield changed(plain, 161002, "an odd number of pads", pad=[1, 1, 0])
    yield changed(plain, 161002, "more pads than axes", pad=[1, 1, 0, 0, 0, 0])
    yield changed(plain, 161002, "out has another shape", out=tensor((2, 4)))
    yield changed(call((2, 3), (-4, 3)), 161002, "a crop past the axis")
    yield changed(call((2, 3), (-3, 0, 1, 0)), 161002, "an emptied axis beside a positive pad")
    yield retyped(plain, INVALID, "dtypes differ", out="float16")
    yield refused(call((2, 3), (1, 1), dt.INT4), "int4")
    yield relabelled(call((2, 3, 4), (1, 1)), out="ND")
    yield refused(call(RANK_9, (1, 1)), "rank 9")
    if chip.is_950:
        yield refused(call((2, 3), (-1, 1), dt.FLOAT8_E5M2), "a crop of 8-bit floats")
        yield unemulated(call((2, 4), (2, 2), dt.FLOAT4_E2M1), "4-bit floats")
        yield unemulated(call((2, 3), (1, 1), dt.HIFLOAT8), "hifloat8 and a value", value=1)
