"""Samples of quantisation with given scales, and of its inverse."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    changed,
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
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected
from aclnn_py.operators.quantization.samples.judging import numbers_of, quantized, rounds, targets

_SHAPE = (2, 3, 16)


def _along(vector: Array | None, axis: int, rank: int) -> Any:
    if vector is None or vector.size == 1:
        return 0 if vector is None else vector.item()
    return np.moveaxis(vector.reshape(-1, *[1] * (rank - 1)), 0, axis)


def _quantized(call: Arguments) -> Expected:
    scales, zeros = (
        _along(each, call.axis, call.x.ndim) for each in (call.scales, call.zeroPoints)
    )
    return {"out": rounds(call, "out", call.x / scales + zeros, packs=False)}


@samples("aclnnQuantize", _quantized)
def quantize(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, to: DType = dt.INT8) -> Case:
        factors = {"scales": tensor(3, between=(0.01, 0.1)), "zeroPoints": tensor(3, "int32")}
        return valid(
            f"to {to}",
            x=tensor(_SHAPE, dtype),
            **factors,
            dtype=to.name,
            axis=1,
            out=tensor(_SHAPE, to),
        )

    yield from sweep(make, dt.FLOATS)
    for to in (dt.UINT8, dt.INT32, *dt.FLOAT8S):
        yield changed(make(to=to), 0 if chip.is_950 or to.is_integer else INVALID, f"to {to}")
    base = make()
    yield accepted(base, "one scale", scales=tensor_of([0.02]), zeroPoints=None, axis=7)
    yield retyped(make(dt.BFLOAT16), 0, "all bfloat16", scales="bfloat16", zeroPoints="bfloat16")
    yield reshaped(base, 0, "empty", x=(0, 3), out=(0, 3))
    yield retyped(base, 0 if chip.is_950 else INVALID, zeroPoints="float32")
    yield from nulls(base, "scales")
    yield retyped(base, scales="bfloat16")
    yield reshaped(base, scales=(3, 1))
    yield reshaped(base, zeroPoints=(1,))
    yield reshaped(base, x=RANK_9)
    yield relabelled(base, x="NC1HWC0")
    yield refused(base, "dtype is not out's", dtype="uint8")
    yield refused(base, "another axis", axis=2)
    yield refused(base, "no such axis", axis=3)


def _ascend_quantized(call: Arguments) -> Expected:
    axis = getattr(call, "axis", -1)
    scale, offset = (_along(each, axis, call.x.ndim) for each in (call.scale, call.offset))
    exact = call.x * scale ** (2 if call.sqrtMode else 1) + offset
    shifts = {"round": 0, "floor": -0.5, "ceil": 0.5, "trunc": -0.5 * np.sign(exact)}
    return {"y": rounds(call, "y", exact + shifts[call.roundMode])}


def _ascend_quant(dtypes: Sequence[DType], **axis: int) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, to: DType = dt.INT8) -> Case:
        factors = {
            "scale": tensor(16, dtype, between=(2, 9 if to.bits != 8 else 90)),
            "offset": tensor(16, dtype),
        }
        options = {"sqrtMode": False, "roundMode": "round", "dstType": to.code, **axis}
        return valid(
            f"to {to}", x=tensor(_SHAPE, dtype), **factors, **options, y=quantized(_SHAPE, to)
        )

    yield from sweep(make, dt.FLOATS)
    for to in (dt.INT4, dt.INT32, *dt.FLOAT8S):
        yield changed(make(to=to), 0 if to in dtypes else INVALID, f"to {to}")
    base = make()
    for mode in ("floor", "ceil", "trunc"):
        yield accepted(base, mode, roundMode=mode)
    yield accepted(base, "squared", sqrtMode=True, scale=tensor_of([7.0]), offset=None)
    yield reshaped(base, 0, "empty", x=(0, 16), y=(0, 16))
    yield from nulls(base, "scale")
    yield refused(base, "an unknown rounding", roundMode="odd")
    yield refused(base, "dstType is not y's", dstType=dt.INT4.code)
    yield retyped(base, x="float16")
    yield reshaped(base, x=())
    yield reshaped(base, offset=(1,))
    yield reshaped(base, scale=(3,), offset=(3,))
    yield reshaped(base, scale=(1, 16), offset=(1, 16))
    if axis:
        yield reshaped(accepted(base, "", axis=-2), 0, "by row", scale=(1, 3, 1), offset=(1, 3, 1))
        yield refused(base, "the first axis", axis=0)
        yield refused(base, "no such axis", axis=3)
    if dt.HIFLOAT8 in dtypes:
        yield unemulated(make(to=dt.HIFLOAT8), "hybrid rounding", roundMode="hybrid")


samples("aclnnAscendQuant", _ascend_quantized)(lambda chip: _ascend_quant((dt.INT4, dt.INT32)))
samples("aclnnAscendQuantV3", _ascend_quantized)(lambda chip: _ascend_quant(targets(chip), axis=-1))


def _restored(call: Arguments) -> Expected:
    values = numbers_of(call, "x")
    axis = -1 if call.scale.size == values.shape[-1] else -2
    scale, offset = (_along(each, axis, values.ndim) for each in (call.scale, call.offset))
    return {"y": (values + offset) * scale ** (2 if call.sqrtMode else 1)}


@samples("aclnnAscendAntiQuant", _restored)
def ascend_anti_quant(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.INT8, to: DType = dt.FLOAT16) -> Case:
        options = {"scale": tensor(16), "offset": tensor(16), "dstType": to.code, "sqrtMode": False}
        return valid(
            f"{dtype} to {to}", x=quantized(_SHAPE, dtype), **options, y=tensor(_SHAPE, to)
        )

    yield from map(make, targets(chip))
    base = make()
    yield retyped(make(to=dt.BFLOAT16), 0, "bfloat16", scale="bfloat16", offset="bfloat16")
    yield accepted(base, "squared", sqrtMode=True, scale=tensor(1), offset=None)
    yield reshaped(base, 0 if chip.is_950 else INVALID, scale=(3,), offset=(3,))
    yield from nulls(base, "scale")
    yield refused(make(to=dt.FLOAT32), "to float32")
    yield refused(make(dt.FLOAT8_E5M2), "8-bit floats, squared", sqrtMode=True)
    yield refused(base, "dstType is not y's", dstType=dt.BFLOAT16.code)
    yield refused(make(dt.INT4), "strided int4", x=tensor(_SHAPE, "int4", strides=(96, 32, 2)))
    yield retyped(base, scale="float16")
    yield retyped(base, offset="bfloat16")
    yield reshaped(base, offset=(1,))
    yield reshaped(base, scale=(), offset=())
    yield reshaped(base, scale=(5,), offset=(5,))
    yield reshaped(base, y=(6, 16))
    yield reshaped(base, x=RANK_9, y=RANK_9)
    yield reshaped(base, x=(), y=())


def _by_group(call: Arguments) -> Expected:
    scales = np.repeat(call.scale, np.diff(call.groupIndex, prepend=0), 0)
    return {"y": rounds(call, "y", call.x * scales + _along(call.offsetOptional, 0, 1))}


@samples("aclnnGroupQuant", _by_group)
def group_quant(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, to: DType = dt.INT8) -> Case:
        groups = {
            "scale": tensor((3, 16), between=(2, 9)),
            "groupIndex": tensor_of([2, 2, 5], "int32"),
        }
        return valid(
            f"to {to}",
            x=tensor((5, 16), dtype),
            **groups,
            offsetOptional=tensor(1),
            dstType=to.code,
            y=quantized((5, 16), to),
        )

    yield from sweep(make, dt.FLOATS)
    yield from (make(to=to) for to in (dt.INT4, dt.INT32))
    base = make()
    yield accepted(base, "no offset", offsetOptional=None)
    yield refused(make(to=dt.UINT8), "to uint8")
    for name, shape in (
        ("x", (16,)),
        ("scale", (2, 16)),
        ("groupIndex", (0,)),
        ("offsetOptional", (16,)),
    ):
        yield reshaped(base, **{name: shape})
    yield retyped(base, groupIndex="float32")
    yield retyped(base, offsetOptional="float16")
