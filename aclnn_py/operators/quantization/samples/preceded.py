"""Samples of quantisation after a GELU or a rotation, and into a cache."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    absent,
    accepted,
    changed,
    faulty,
    lenient,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.quantization.samples.judging import (
    exact_gelu,
    largest,
    numbers,
    quantized,
    rounds,
)


def _after_gelu(call: Arguments) -> Expected:
    scale, offset = call.inputScaleOptional, call.inputOffsetOptional
    values = exact_gelu(call.self, call.approximate) * (1 if scale is None else scale)
    if call.quantMode == "static":
        return {"y": rounds(call, "y", values + (0 if offset is None else offset))}
    by_row = np.abs(values).max(-1) / largest(call.dtype_of("y"))
    return {"y": rounds(call, "y", values / by_row[..., None]), "outScaleOptional": by_row}


@samples("aclnnGeluQuant", _after_gelu)
def gelu_quant(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT8) -> Case:
        options = {
            "approximate": "none",
            "quantMode": "dynamic",
            "roundMode": "round" if to is dt.HIFLOAT8 else "rint",
            "dstType": to.code,
        }
        factors = {"inputScaleOptional": tensor(16, between=(9, 50)), "inputOffsetOptional": None}
        return valid(
            f"to {to}",
            self=tensor((3, 16), dtype),
            **factors,
            **options,
            y=tensor((3, 16), to),
            outScaleOptional=tensor(3),
        )

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    yield from sweep(make, dt.FLOATS)
    yield from (make(to=to) for to in dt.FLOAT8S)
    yield accepted(
        base,
        "static",
        quantMode="static",
        approximate="tanh",
        inputOffsetOptional=tensor(16),
        outScaleOptional=None,
    )
    yield unemulated(make(to=dt.HIFLOAT8), "hybrid rounding", roundMode="hybrid")
    yield refused(make(to=dt.UINT8), "to uint8")
    yield refused(base, "an unknown approximation", approximate="sigmoid")
    yield refused(base, "dynamic, with no outScale", outScaleOptional=None)
    yield retyped(base, inputScaleOptional="bfloat16")
    yield from (
        reshaped(base, **{name: (5,)})
        for name in ("self", "inputScaleOptional", "y", "outScaleOptional")
    )


def _rotated(call: Arguments) -> Expected:
    values = np.einsum("ij,tjk,kl->til", call.kroneckerP1, call.x, call.kroneckerP2, optimize=True)
    scale = np.abs(values).max((1, 2)) * call.clipRatio / 7
    slack = 0.03 if call.dtype_of("x") is dt.BFLOAT16 else 0.004
    exact = values / scale[:, None, None]
    return {
        "out": rounds(call, "out", exact, slack=slack),
        "quantScale": Close(scale, 4, dtype=call.dtype_of("x")),
    }


def _flat_cases(chip: Chip, **option: float) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT32) -> Case:
        factors = {"kroneckerP1": tensor((4, 4), dtype), "kroneckerP2": tensor((8, 8), dtype)}
        return valid(
            f"to {to}",
            x=tensor((3, 4, 8), dtype),
            **factors,
            clipRatio=0.9,
            **option,
            out=quantized((3, 4, 8), to),
            quantScale=tensor(3),
        )

    yield from sweep(make, dt.HALVES)
    yield lenient(make(to=dt.INT4))
    base = make()
    yield changed(make(to=dt.FLOAT4_E2M1), NOT_EMULATED if chip.is_950 else INVALID, "4-bit floats")
    yield refused(base, "a clipRatio above 1", clipRatio=1.5)
    yield from (
        reshaped(base, **{name: (5, 5)}) for name in ("x", "kroneckerP1", "out", "quantScale")
    )


samples("aclnnFlatQuant", _rotated)(_flat_cases)
samples("aclnnFlatQuantV2", _rotated)(lambda chip: _flat_cases(chip, dstTypeMax=0.0))


def _cached(call: Arguments) -> Expected:
    cache, zeros = numbers(call.selfRef, call.dtype_of("selfRef")), call.quantZeroPoints
    rows = call.updates / call.quantScales.ravel() + (0 if zeros is None else zeros.ravel())
    for batch, start in enumerate(call.indices):
        place: Any = (
            batch,
            *[slice(None)] * (call.axis % cache.ndim - 1),
            slice(start, start + rows.shape[call.axis]),
        )
        cache[place] = rows[batch]
    return {"selfRef": rounds(call, "selfRef", cache)}


def _cache_cases(dtypes: Sequence[DType], is_newer: bool) -> Iterator[Case]:
    def make(to: DType = dt.INT8) -> Case:
        factors = {
            "quantScales": tensor((1, 1, 1, 32), between=(0.02, 0.1)),
            "quantZeroPoints": tensor(32, "int32"),
        }
        rounding = {"roundMode": "round" if to is dt.HIFLOAT8 else "rint"} if is_newer else {}
        given = {
            "selfRef": quantized((3, 2, 5, 32), to),
            "indices": tensor_of([3, 0], "int32"),
            "updates": tensor((2, 2, 2, 32), "float16"),
        }
        return valid(
            f"into {to}", **given, **factors, axis=-2, quantAxis=-1, reduction=1, **rounding
        )

    base = make()
    yield refused(make(dt.UINT8), "into uint8")
    if not dtypes:
        return
    yield from map(make, dtypes)
    brain = {
        "updates": tensor((2, 2, 2, 32), "bfloat16"),
        "quantScales": tensor(32, "bfloat16", between=(0.02, 0.1)),
    }
    yield accepted(base, "bfloat16, with no zero points", **brain, quantZeroPoints=None)
    yield faulty(base, "an index past the end", indices=tensor_of([4, 0], "int64"))
    yield reshaped(base, NOT_EMULATED, indices=(2, 2))
    yield from (retyped(base, **{name: "int8"}) for name in ("indices", "updates", "quantScales"))
    yield reshaped(base, updates=(2, 2, 32))
    for late in (
        accepted(base, "the last axis", axis=-1),
        reshaped(base, 0, indices=(3,)),
        reshaped(base, 0, quantScales=(1,)),
    ):
        yield replace(late, fault=LATE, values=False)
    if is_newer:
        yield refused(base, "an unknown rounding", roundMode="floor")


samples("aclnnInplaceQuantScatter", _cached)(lambda chip: _cache_cases([dt.INT8], False))
samples("aclnnInplaceQuantScatterV2", _cached)(
    lambda chip: _cache_cases((dt.INT8, *dt.FLOAT8S) if chip.is_950 else (), True)
)
