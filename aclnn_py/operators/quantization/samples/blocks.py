"""Samples of quantisation in blocks."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    TILING,
    absent,
    accepted,
    changed,
    parameter_names,
    refused,
    reshaped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.quantization.samples.judging import largest, rounds


def _mx(call: Arguments) -> Expected:
    return in_mx(call, call.x, call.axis, call.blocksize)


def in_mx(call: Arguments, values: Array, axis: int, size: int) -> dict[str, Any]:
    lanes, top = np.moveaxis(values, axis, 0), largest(call.dtype_of("yOut"))
    powers = np.full((2 * math.ceil(len(lanes) / size / 2), *lanes.shape[1:]), -127.0)
    for block, start in enumerate(range(0, len(lanes), size)):
        peak = np.abs(lanes[start : start + size]).max(0).clip(getattr(call, "maxLowBound", 0))
        power = (
            np.ceil(np.log2(peak / top))
            if call.scaleAlg
            else np.floor(np.log2(peak)) - np.floor(np.log2(top))
        )
        powers[block] = power.clip(-127)
    exact = np.moveaxis(lanes / 2 ** powers.repeat(size, 0)[: len(lanes)], 0, axis)
    paired = np.moveaxis(np.stack([powers[::2], powers[1::2]], -1), 0, axis % values.ndim)
    codes = (paired + 127).astype(np.uint8).astype(dt.FLOAT8_E8M0.numpy)
    return {"yOut": rounds(call, "yOut", exact), "mxscaleOut": Exact(codes)}


def _mx_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.BFLOAT16, to: DType = dt.FLOAT8_E4M3FN) -> Case:
        given = {
            "x": tensor((34, 80), dtype),
            "axis": -1,
            "roundModeOptional": None,
            "dstType": to.code,
            "blocksize": 32,
            "scaleAlg": 0,
            "yOut": tensor((34, 80), to),
            "mxscaleOut": tensor((34, 2, 2), "float8_e8m0"),
        }
        return valid(f"to {to}", **{name: given.get(name, 0.0) for name in parameter_names(op)})

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    yield from sweep(make, dt.FLOATS)
    yield from (make(to=to) for to in (dt.FLOAT8_E5M2, *dt.FLOAT4S))
    yield accepted(base, "scales rounded up", scaleAlg=1)
    yield accepted(base, "zeros", x=tensor_of(np.zeros((34, 80)), "bfloat16"))
    yield accepted(
        base, "along the first axis", axis=0, mxscaleOut=tensor((1, 80, 2), "float8_e8m0")
    )
    long = {"blocksize": 64, "mxscaleOut": tensor((34, 1, 2), "float8_e8m0")}
    yield accepted(base, "blocks of 64", **long)
    yield changed(make(dt.FLOAT32), TILING, "float32 in blocks of 64", **long)
    yield unemulated(make(to=dt.FLOAT4_E2M1), "scaleAlg 2", scaleAlg=2)
    yield refused(make(to=dt.INT8), "to int8")
    yield refused(base, "no such axis", axis=2)
    mistakes = {
        "blocksize": 48,
        "scaleAlg": 2,
        "dstType": 35,
        "roundModeOptional": "floor",
        "dstTypeMax": 1.0,
        "maxLowBound": 1.0,
    }
    for name, value in mistakes.items():
        if name in base.args:
            yield changed(base, TILING, f"{name} {value}", **{name: value})
    for name, shape in (("x", ()), ("yOut", (80, 34)), ("mxscaleOut", (34, 3))):
        yield reshaped(base, TILING, **{name: shape})
    if "maxLowBound" in base.args:
        yield accepted(base, "a least peak", scaleAlg=1, maxLowBound=8.0)


def _in_blocks(call: Arguments) -> Expected:
    size = call.rowBlockSize, call.colBlockSize
    magnitudes = np.pad(
        np.abs(call.x),
        [(0, 0)] * (call.x.ndim - 2)
        + [(0, -n % each) for n, each in zip(call.x.shape[-2:], size, strict=True)],
    )
    *batch, rows, columns = call.scaleOut.shape
    peaks = magnitudes.reshape(*batch, rows, size[0], columns, size[1]).max((-3, -1))
    scale = peaks / (getattr(call, "dstTypeMax", 0) or largest(call.dtype_of("yOut")))
    scale = scale.clip(max=1 / call.minScale if call.minScale else INF)
    spread = np.kron(scale, np.ones(size))[..., : call.x.shape[-2], : call.x.shape[-1]]
    return {"yOut": rounds(call, "yOut", call.x / spread), "scaleOut": scale}


def _block_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT8) -> Case:
        given = {
            "x": tensor((2, 3, 130), dtype),
            "roundModeOptional": "round" if to is dt.HIFLOAT8 else None,
            "dstType": to.code,
            "rowBlockSize": 1,
            "colBlockSize": 128,
            "yOut": tensor((2, 3, 130), to),
            "scaleOut": tensor((2, 3, 2)),
        }
        return valid(f"to {to}", **{name: given.get(name, 0.0) for name in parameter_names(op)})

    yield from sweep(make, dt.FLOATS)
    yield from (changed(make(to=to), 0 if chip.is_950 else INVALID, f"{to}") for to in dt.FLOAT8S)
    base = make()
    yield accepted(base, "a bound on the scale", minScale=100.0)
    yield changed(
        base,
        0 if chip.is_950 else TILING,
        "square blocks",
        rowBlockSize=128,
        scaleOut=tensor((2, 1, 2)),
    )
    yield changed(base, TILING, "a negative minScale", minScale=-1.0)
    yield reshaped(base, TILING, x=(130,))
    yield reshaped(base, TILING, scaleOut=(2, 3))


def _declare(op: str) -> None:
    reference, cases = (_mx, _mx_cases) if "Mx" in op else (_in_blocks, _block_cases)
    samples(op, reference)(lambda chip: cases(op, chip))


_declare("aclnnDynamicMxQuant")
_declare("aclnnDynamicMxQuantV2")
_declare("aclnnDynamicMxQuantV3")
_declare("aclnnDynamicBlockQuant")
_declare("aclnnDynamicBlockQuantV2")
