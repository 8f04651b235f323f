"""Samples of the SwiGLU forms that quantise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    TILING,
    accepted,
    changed,
    nulls,
    parameter_names,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.quantization.samples.judging import largest, rounds


def _gated(call: Arguments, rows: Array) -> Array:
    mode, half = getattr(call, "swigluMode", 0), rows.shape[1] // 2
    left, right = (rows[:, ::2], rows[:, 1::2]) if mode == 1 else (rows[:, :half], rows[:, half:])
    gate, up = (left, right) if call.activateLeft or mode == 1 else (right, left)
    limit = call.clampLimit if mode else INF
    if mode in (1, 2):
        gate = gate.clip(max=limit)
        return np.asarray(
            gate / (1 + np.exp(-call.gluAlpha * gate)) * (up.clip(-limit, limit) + call.gluBias)
        )
    return np.asarray((gate / (1 + np.exp(-gate))).clip(max=limit) * up.clip(-limit, limit))


def _spread(table: Array | None, counts: Array | None, default: float) -> Any:
    if table is None or counts is None:
        return default if table is None else table.reshape(1, -1)
    return np.repeat(table.reshape(len(counts), -1), counts, 0)


def _dequantized(call: Arguments) -> Expected:
    rows, counts = call.x.reshape(-1, call.x.shape[-1]), call.groupIndexOptional
    bias, tokens = _spread(call.biasOptional, counts, 0), call.activationScaleOptional
    is_inside = call.biasOptional is not None and call.biasOptional.dtype.kind == "i"
    factor = _spread(call.weightScaleOptional, counts, 1) * (
        1 if tokens is None else tokens.reshape(-1, 1)
    )
    values = _gated(call, (rows + bias) * factor if is_inside else rows * factor + bias)
    smooth = _spread(call.quantScaleOptional, counts, 1)
    if call.quantModeOptional != "dynamic":
        return {
            "yOut": rounds(
                call, "yOut", values / smooth + _spread(call.quantOffsetOptional, counts, 0)
            )
        }
    scale = np.abs(values * smooth).max(1, keepdims=True) / largest(call.dtype_of("yOut"))
    return {
        "yOut": rounds(call, "yOut", values * smooth / scale),
        "scaleOut": Close(scale.reshape(call.scaleOut.shape), 4),
    }


def _make(op: str, dtype: DType, to: DType = dt.INT8, width: int = 64, **args: Any) -> Case:
    given = {
        "x": tensor((5, width), dtype),
        "weightScaleOptional": tensor(width, between=(0.1, 0.4)) if dtype is dt.INT32 else None,
        "activateLeft": True,
        "quantModeOptional": "dynamic",
        "dstType": to.code,
        "roundModeOptional": "round" if to is dt.HIFLOAT8 else None,
        "activateDim": -1,
        "swigluMode": 0,
        "groupListType": 0,
        "clampLimit": 1.0,
        "gluAlpha": 1.702,
        "gluBias": 1.0,
        "yOut": tensor((5, width // 2), to),
        "scaleOut": tensor(5),
        **args,
    }
    return valid(f"{dtype} to {to}", **{name: given.get(name) for name in parameter_names(op)})


def _mistakes(op: str) -> Iterator[Case]:
    base = _make(op, dt.BFLOAT16)
    yield accepted(base, "the right half is the gate", activateLeft=False)
    yield from nulls(base, "x")
    yield changed(_make(op, dt.BFLOAT16, width=7), TILING, "an odd row")
    yield changed(base, TILING, "an unknown mode", quantModeOptional="msd")
    yield refused(base, "a floating groupIndex", groupIndexOptional=tensor(2))
    yield retyped(base, yOut="uint8")
    for name, shape in (("x", (64,)), ("yOut", (5, 64)), ("scaleOut", (5, 1))):
        yield reshaped(base, TILING, **{name: shape})


def _dequant_cases(op: str, chip: Chip) -> Iterator[Case]:
    yield from sweep(lambda dtype: _make(op, dtype), (*dt.HALVES, dt.INT32))
    yield from _mistakes(op)
    base = _make(op, dt.INT32, activationScaleOptional=tensor(5))
    for dtype in ("int32", "bfloat16"):
        yield accepted(base, f"a bias of {dtype}", biasOptional=tensor(64, dtype))
    tables = {
        "weightScaleOptional": tensor((3, 64), between=(0.1, 0.4)),
        "quantScaleOptional": tensor((3, 32), between=(0.1, 1)),
    }
    grouped = accepted(base, "groups", **tables, groupIndexOptional=tensor_of([2, 0, 3], "int64"))
    yield grouped
    yield accepted(grouped, "static", quantModeOptional=None, quantOffsetOptional=tensor(3))
    yield changed(grouped, TILING, "dynamic, with an offset", quantOffsetOptional=tensor(3))
    yield changed(base, TILING, "no weightScale", weightScaleOptional=None)
    yield retyped(base, weightScaleOptional="float16")
    yield refused(base, "an int8 bias", biasOptional=tensor(64, "int8"))
    for name in ("weightScaleOptional", "activationScaleOptional", "quantScaleOptional"):
        yield reshaped(grouped, TILING, **{name: (4,)})
    yield reshaped(grouped, TILING, groupIndexOptional=(0,))
    yield reshaped(grouped, NOT_EMULATED if chip.is_950 else TILING, groupIndexOptional=(3, 2))
    short = _make(op, dt.BFLOAT16, width=32, groupIndexOptional=tensor_of([5], "int64"))
    yield changed(short, 0 if chip.is_950 else TILING, "rows of 32 in groups")
    if "swigluMode" in base.args:
        yield from (accepted(base, f"swigluMode {mode}", swigluMode=mode) for mode in (1, 2, 3))
        yield from (_make(op, dt.BFLOAT16, to) for to in (*dt.FLOAT8S, *dt.FLOAT4S) if chip.is_950)
        yield changed(base, TILING, "an unknown swigluMode", swigluMode=4)
        yield changed(base, TILING, "rounding down to int8", roundModeOptional="floor")
        yield changed(base, TILING, "dstType is not yOut's", dstType=dt.HIFLOAT8.code)
        yield changed(
            base, NOT_EMULATED if chip.is_950 else TILING, "the first axis", activateDim=0
        )


samples("aclnnDequantSwigluQuant", _dequantized)(
    lambda chip: _dequant_cases("aclnnDequantSwigluQuant", chip)
)
samples("aclnnDequantSwigluQuantV2", _dequantized)(
    lambda chip: _dequant_cases("aclnnDequantSwigluQuantV2", chip)
)


def _quantized(call: Arguments) -> Expected:
    counts = call.groupIndexOptional
    if counts is not None and not call.groupListType:
        counts = np.diff(counts, prepend=0)
    values = _gated(call, call.x) * _spread(call.smoothScalesOptional, counts, 1)
    if call.quantModeOptional != "dynamic":
        return {"yOut": rounds(call, "yOut", values + _spread(call.offsetsOptional, counts, 0))}
    factor = largest(call.dtype_of("yOut")) / np.abs(values).max(1)
    return {"yOut": rounds(call, "yOut", values * factor[:, None]), "scaleOut": Close(factor, 4)}


@samples("aclnnSwiGluQuantV2", _quantized)
def swiglu_quant_v2(chip: Chip) -> Iterator[Case]:
    op = "aclnnSwiGluQuantV2"
    yield from sweep(lambda dtype: _make(op, dtype), dt.FLOATS)
    yield _make(op, dt.FLOAT16, dt.INT4)
    yield from _mistakes(op)
    base = _make(
        op,
        dt.FLOAT32,
        smoothScalesOptional=tensor((2, 32), between=(5, 30)),
        groupIndexOptional=tensor_of([2, 5], "int32"),
    )
    yield base
    yield accepted(base, "counts", groupListType=1, groupIndexOptional=tensor_of([2, 3], "int32"))
    static = accepted(base, "static", quantModeOptional="static", offsetsOptional=tensor((2, 32)))
    yield static
    yield changed(static, TILING, "static, with no offsets", offsetsOptional=None)
    yield changed(base, TILING, "an unknown groupListType", groupListType=2)
    yield changed(base, TILING, "dstType is not yOut's", dstType=dt.INT32.code)
    yield changed(_make(op, dt.FLOAT32, width=8194), TILING, "long rows")
    yield retyped(base, smoothScalesOptional="float16")
    for name in ("smoothScalesOptional", "offsetsOptional", "groupIndexOptional"):
        yield reshaped(static, TILING, **{name: (6,)})
