"""Samples of dynamic quantisation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    accepted,
    at_launch,
    changed,
    lenient,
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
from aclnn_py.operators.quantization.samples.judging import largest, quantized, rounds, targets

_AXES = {"pertoken": -1, "perchannel": -2, "pertensor": None}


def _reference(call: Arguments) -> Expected:
    values, smooth = call.x, call.smoothScalesOptional
    mode, ends = getattr(call, "quantMode", "pertoken"), getattr(call, "groupIndexOptional", None)
    if not values.size:
        return {}
    if smooth is not None and ends is not None:
        values = values * np.repeat(smooth, np.diff(ends, prepend=0), 0).reshape(values.shape)
    elif smooth is not None:
        values = values * (smooth[:, None] if mode == "perchannel" else smooth)
    dtype, shape = call.dtype_of("yOut"), call.scaleOut.shape
    top = getattr(call, "dstTypeMax", 0) * (dtype is dt.HIFLOAT8) or largest(dtype)
    high, low = (each(values, _AXES[mode], keepdims=True) for each in (np.max, np.min))
    if getattr(call, "offsetOut", None) is None:
        scale = np.maximum(high, -low) / top
        return {"yOut": rounds(call, "yOut", values / scale), "scaleOut": scale.reshape(shape)}
    scale = (high - low) / (2 * top + dtype.is_integer)
    offset = top - high / scale
    # The sum cancels, so near 0 it is only as exact as its terms are.
    exact = values / scale + offset
    return {
        "yOut": rounds(call, "yOut", exact, slack=1e-3),
        "scaleOut": scale.reshape(shape),
        "offsetOut": Close(offset.reshape(shape), scale=4.0 * top),
    }


def _call(
    op: str, dtype: DType = dt.FLOAT16, to: DType = dt.INT8, shape: Shape = (2, 3, 16)
) -> Case:
    args = {
        "x": tensor(shape, dtype),
        "smoothScalesOptional": None,
        "groupIndexOptional": None,
        "dstType": to.code,
        "isSymmetrical": True,
        "quantMode": "pertoken",
        "dstTypeMax": 0.0,
        "yOut": quantized(shape, to),
        "scaleOut": tensor(shape[:-1]),
        "offsetOut": None,
    }
    return valid(f"{dtype} to {to}", **{name: args[name] for name in parameter_names(op)})


def _common(op: str, chip: Chip) -> Iterator[Case]:
    yield from sweep(lambda dtype: _call(op, dtype), dt.HALVES)
    for to in targets(chip):
        case = _call(op, to=to)
        yield case if "dstType" in case.args or to is not dt.INT32 else lenient(case)
    base = _call(op)
    yield accepted(base, "smoothed", smoothScalesOptional=tensor(16, "float16"))
    yield accepted(
        _call(op, shape=(2, 2)), "a row of zeros", x=tensor_of([[0, 0], [1, -3]], "float16")
    )
    yield _call(op, shape=(0, 16))
    yield from nulls(base, "x", "scaleOut")
    yield refused(base, "smoothing in another dtype", smoothScalesOptional=tensor(16))
    yield refused(base, "smoothing that is too short", smoothScalesOptional=tensor(8, "float16"))
    yield refused(_call(op, shape=(16,)), "a vector")
    yield refused(_call(op, to=dt.INT4, shape=(2, 3)), "half a byte")
    yield refused(_call(op, to=dt.INT32, shape=(2, 12)), "half an int32")
    yield retyped(base, yOut="uint8" if chip.is_950 else "float8_e5m2")
    yield reshaped(base, yOut=(6, 16))
    yield reshaped(base, scaleOut=(2, 3, 1))


def _with_groups(op: str, chip: Chip) -> Iterator[Case]:
    yield from _common(op, chip)
    newer = {"isSymmetrical": False} if "isSymmetrical" in parameter_names(op) else {}
    for to in targets(chip):
        yield accepted(_call(op, to=to), f"asymmetric {to}", offsetOut=tensor((2, 3)), **newer)
    groups = {
        "smoothScalesOptional": tensor((3, 16), "float16"),
        "groupIndexOptional": tensor_of([2, 2, 6], "int32"),
    }
    grouped = accepted(_call(op), "groups", **groups)
    yield grouped
    yield retyped(grouped, groupIndexOptional="float32")
    yield reshaped(grouped, groupIndexOptional=(3, 1))
    yield reshaped(grouped, LATE, smoothScalesOptional=(3, 8))
    if newer:
        yield refused(grouped, "groups of channels", quantMode="perchannel")


def _with_modes(op: str, chip: Chip) -> Iterator[Case]:
    base = _call(op)
    if not chip.is_950:
        yield changed(base, 561000, "only the 950 has this form")
        return
    yield from _with_groups(op, chip)
    yield accepted(base, "by tensor", quantMode="pertensor", scaleOut=tensor(1))
    by_channel = accepted(base, "by channel", quantMode="perchannel", scaleOut=tensor((2, 16)))
    yield by_channel
    yield accepted(by_channel, "smoothed rows", smoothScalesOptional=tensor(3, "float16"))
    yield refused(base, "an unknown mode", quantMode="perblock")
    yield refused(base, "asymmetric, with no offset", isSymmetrical=False)
    if "dstTypeMax" in base.args:
        yield accepted(_call(op, to=dt.HIFLOAT8), "a lower peak", dstTypeMax=15.0)
        yield accepted(base, "a peak, which only hifloat8 heeds", dstTypeMax=15.0)
        for peak in (-1.0, 32769.0):
            yield at_launch(changed(base, LATE, f"a peak of {peak}", dstTypeMax=peak))


samples("aclnnDynamicQuant", _reference)(lambda chip: _common("aclnnDynamicQuant", chip))
samples("aclnnDynamicQuantV2", _reference)(lambda chip: _with_groups("aclnnDynamicQuantV2", chip))
samples("aclnnDynamicQuantV3", _reference)(lambda chip: _with_modes("aclnnDynamicQuantV3", chip))
samples("aclnnDynamicQuantV4", _reference)(lambda chip: _with_modes("aclnnDynamicQuantV4", chip))
