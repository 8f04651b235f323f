"""Samples of fake quantisation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected


def _reference(call: Arguments) -> Expected:
    if not getattr(call, "fakeQuantEnabled", 1):
        return {"out": Exact(call.self), "mask": Exact(np.ones(call.self.shape))}
    inner = (1,) * len(call.self.shape[call.axis :][1:]) if hasattr(call, "axis") else ()
    scale, zero = (each.reshape(-1, *inner) for each in (call.scale, call.zeroPoint))
    whole = zero if zero.dtype.kind == "i" else 0
    levels = np.rint(call.self / scale + (zero - whole)) + whole
    kept = levels.clip(call.quantMin, call.quantMax)
    return {
        "out": ((kept - zero) * scale).reshape(call.out.shape),
        "mask": Exact((kept == levels).reshape(call.out.shape)),
    }


def _cases(count: int, **option: float) -> Iterator[Case]:
    def make(dtype: DType) -> Case:
        factors = {
            "scale": tensor_of([0.125, 0.5, 0.25][:count]),
            "zeroPoint": tensor(count, "int32", between=(-2, 3)),
        }
        results = {"out": tensor((2, 3, 8), dtype), "mask": tensor((2, 3, 8), "bool")}
        return valid(
            self=tensor((2, 3, 8), dtype), **factors, **option, quantMin=-8, quantMax=7, **results
        )

    yield from sweep(make, dt.FLOATS_BUT_BF16)
    base = make(dt.FLOAT32)
    yield retyped(base, 0 if "axis" in option else INVALID, zeroPoint="float32")
    yield retyped(base, zeroPoint="int64")
    yield reshaped(base, scale=(2,))
    yield retyped(base, mask="uint8")
    yield reshaped(base, out=(6, 8))
    yield refused(base, "an empty range", quantMin=8)
    yield (
        refused(base, "no such axis", axis=3)
        if "axis" in option
        else accepted(base, "turned off", fakeQuantEnabled=0.0)
    )


samples("aclnnFakeQuantPerTensorAffineCachemask", _reference)(
    lambda chip: _cases(1, fakeQuantEnabled=1.0)
)
samples("aclnnFakeQuantPerChannelAffineCachemask", _reference)(lambda chip: _cases(3, axis=1))
