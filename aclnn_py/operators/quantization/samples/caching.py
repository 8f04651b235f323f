"""Samples of quantisation into a cache."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    accepted,
    at_launch,
    changed,
    faulty,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected
from aclnn_py.operators.quantization.samples.judging import numbers, quantized, rounds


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
        changed(base, LATE, "the last axis", axis=-1),
        reshaped(base, LATE, indices=(3,)),
        reshaped(base, LATE, quantScales=(1,)),
    ):
        yield at_launch(late)
    if is_newer:
        yield refused(base, "an unknown rounding", roundMode="floor")


samples("aclnnInplaceQuantScatter", _cached)(lambda chip: _cache_cases([dt.INT8], False))
samples("aclnnInplaceQuantScatterV2", _cached)(
    lambda chip: _cache_cases((dt.INT8, *dt.FLOAT8S) if chip.is_950 else (), True)
)
