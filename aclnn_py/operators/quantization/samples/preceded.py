"""Samples of quantisation after a GELU or a rotation, and into a cache."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    absent,
    accepted,
    changed,
    lenient,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.formulas import gelu
from aclnn_py.operators.quantization.samples.judging import largest, quantized, rounds


def _after_gelu(call: Arguments) -> Expected:
    scale, offset = call.inputScaleOptional, call.inputOffsetOptional
    values = gelu(call.self, "tanh" in call.approximate) * (1 if scale is None else scale)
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
