"""Samples of the products with quantised weights."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    changed,
    dense,
    nulls,
    parameter_names,
    refused,
    relabelled,
    reshaped,
    retyped,
    shape_of,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.quantization.samples.judging import (
    numbers_of,
    quantized,
    rounds,
    targets,
    unpack_words,
    words,
)

_SCALE, _OFFSET, _GROUP = "antiquantScale", "antiquantOffsetOptional", "antiquantGroupSize"


def _reference(call: Arguments) -> Expected:
    weight, scale = numbers_of(call, "weight"), call[_SCALE]
    offset = 0 * scale if call[_OFFSET] is None else call[_OFFSET]
    if scale.dtype.kind == "i":
        scale = unpack_words(scale)[0]
    if call[_GROUP]:
        scale, offset = (
            np.repeat(each, call[_GROUP], 0)[: len(weight)] for each in (scale, offset)
        )
    weight = (weight + offset) * scale
    values = call.x @ weight + (0 if call.biasOptional is None else call.biasOptional)
    if call.quantScaleOptional is None:
        return {"y": Close(values, len(weight), scale=np.sqrt(call.x**2 @ weight**2))}
    factor, shift = unpack_words(call.quantScaleOptional)
    return {"y": rounds(call, "y", values * factor + shift, slack=0.02)}


def _call(
    op: str, dtype: DType = dt.FLOAT16, stored: DType = dt.INT8, group: int = 0, n: int = 24
) -> Case:
    scales = (-(-128 // group), n) if group else (n,)
    weight = dense(quantized((128, n), stored))
    if "Nz" in op:
        weight = replace(in_nz(shape_of(weight), stored), between=weight.between)
    args = {
        "x": dense(tensor((5, 128), dtype)),
        "weight": weight,
        _SCALE: tensor(scales, dtype, between=(0.01, 0.1)),
        _OFFSET: tensor(scales, dtype) if stored.is_integer else None,
        _GROUP: group,
        "innerPrecise": 0,
        "y": tensor((5, n), dtype),
    }
    return valid(
        f"{dtype} and {stored}, groups of {group}",
        **{name: args.get(name) for name in parameter_names(op)},
    )


def _common(op: str, chip: Chip) -> Iterator[Case]:
    base = _call(op)
    for dtype, stored, group in itertools.product(dt.HALVES, targets(chip)[:3], (0, 96)):
        yield _call(op, dtype, stored, group)
    yield accepted(base, "a bias", biasOptional=tensor((1, 24), "float16"), **{_OFFSET: None})
    wide = accepted(_call(op, dt.BFLOAT16), "a float32 bias", biasOptional=tensor(24))
    yield wide
    yield retyped(wide, 0 if chip.is_950 else INVALID, biasOptional="bfloat16")
    yield reshaped(wide, biasOptional=(5,))
    yield reshaped(base, 0, **{_SCALE: (1,), _OFFSET: (1,)})
    yield changed(
        base,
        INVALID if chip.is_950 else 0,
        "x is transposed",
        x=tensor((5, 128), "float16", strides=(1, 5)),
    )
    for stored in (dt.FLOAT8_E4M3FN, dt.HIFLOAT8):
        yield changed(_call(op, stored=stored), 0 if chip.is_950 else INVALID, f"{stored}")
    yield refused(_call(op, stored=dt.HIFLOAT8, group=32), "8-bit floats in groups")
    yield from nulls(base, "weight", _SCALE)
    yield refused(_call(op, dt.FLOAT32), "float32")
    yield refused(_call(op, group=48), "groups of 48")
    yield refused(_call(op, stored=dt.INT4, n=23), "half a byte")
    yield refused(base, "an offset with no scale", quantOffsetOptional=tensor(24))
    yield reshaped(base, x=(0, 128))
    yield relabelled(base, x="FRACTAL_NZ")
    yield retyped(base, **{_SCALE: "float32"})
    yield reshaped(base, **{_SCALE: (128,)})
    yield reshaped(base, **{_OFFSET: (1,)})
    yield retyped(base, y="bfloat16")


def _plain(op: str, chip: Chip) -> Iterator[Case]:
    yield from _common(op, chip)
    base = _call(op, n=64)
    flipped = accepted(
        base, "a transposed weight", weight=tensor((128, 64), "int8", strides=(1, 128))
    )
    yield flipped
    tiled = changed(
        base, INVALID if chip.is_950 else 0, "FRACTAL_NZ", weight=in_nz((128, 64), "int8")
    )
    yield tiled
    if "innerPrecise" in base.args:
        yield refused(base, "an unknown precision", innerPrecise=2)
    if chip.is_950:
        yield unemulated(base, "4-bit floats", weight=tensor((128, 64), "float4_e2m1"))
        return
    yield accepted(
        _call(op, stored=dt.INT4, group=64, n=64), "int4 tiles", weight=in_nz((128, 64), "int4")
    )
    yield refused(_call(op, group=64, n=64), "int8 tiles in groups", weight=tiled.args["weight"])
    packed = {_SCALE: words([0.125] * 64), _OFFSET: tensor(64, "int32")}
    packing = accepted(flipped, "a packed scale", **packed)
    yield packing
    yield refused(base, "a packed scale, not transposed", **packed)
    yield retyped(packing, **{_OFFSET: "float16"})
    requantized = {"quantScaleOptional": words([0.5], 3), "quantOffsetOptional": tensor_of([3.0])}
    narrow = accepted(base, "int8 results", **requantized, y=tensor((5, 64), "int8"))
    yield narrow
    yield retyped(narrow, quantScaleOptional="float32")
    yield retyped(narrow, quantOffsetOptional="float16")
    yield reshaped(narrow, quantScaleOptional=(5,))
    yield reshaped(base, INVALID, "long rows", x=(5, 65536), weight=(65536, 64))


@samples("aclnnWeightQuantBatchMatmulNz", _reference)
def weight_quant_matmul_nz(chip: Chip) -> Iterator[Case]:
    op = "aclnnWeightQuantBatchMatmulNz"
    if chip.is_950:
        yield from _common(op, chip)
    yield relabelled(_call(op), weight="ND")


def _declare(op: str) -> None:
    samples(op, _reference)(lambda chip: _plain(op, chip))


_declare("aclnnWeightQuantBatchMatmulV2")
_declare("aclnnWeightQuantBatchMatmulV3")
