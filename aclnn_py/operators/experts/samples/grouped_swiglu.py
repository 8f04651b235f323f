"""A grouped product, SwiGLU and quantisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.experts.samples.group_products import floats_of, in_int4, words
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    nulls,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz, nibbles, place_in_tiles, values_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds

_K, _N = 32, 64


def _reference(call: Arguments) -> Expected:
    def first(name: str) -> Any:
        value = getattr(call, name, None)
        return value[0] if isinstance(value, list) else value

    x, weight = values_of(call, "x", int32_as_int4=True), first("weight")
    if call.spec_of("weight").format.is_nz or weight.ndim == 3:
        weight = values_of(call, "weight", int32_as_int4=True)
    else:
        weight = np.array([each[place_in_tiles((_K, _N), 64)] for each in nibbles(weight)])
    restorer = first("weightAssistMatrix") if call.bias is None else call.bias
    ends = np.cumsum(call.groupList) if first("groupListType") else call.groupList
    values = np.zeros((ends[-1], _N // 2))
    for row in range(len(values)):
        expert = sum(ends <= row)
        scales = floats_of(first("weightScale")[expert]).reshape(-1, _N)
        matrix = weight[expert] * np.repeat(scales, _K // len(scales), 0).astype(np.float64)
        sums = x[row] @ matrix if restorer is None else (x[row] - 8) @ matrix + restorer[expert]
        active, gate = np.split(sums * call.xScale[row], 2)
        values[row] = active * gate * (1 + np.tanh(active / 2)) / 2
        values[row] *= 1 if first("smoothScale") is None else call.smoothScale[expert]
    steps = abs(values).max(1) / 127
    return {
        "output": Holds(
            "the nearest steps",
            lambda out: abs(out[: len(steps)] - values / steps[:, None]).max() < 0.501,
        ),
        "outputScale": Holds(
            "the peaks", lambda out: np.allclose(out[: len(steps)], steps, 1e-4, 0)
        ),
    }


def _cases(
    chip: Chip, wrap: Callable[[Any], Any], is_nz: bool, restorer: str, **others: Any
) -> Iterator[Case]:
    def weights(dtype: str, terms: int = _K) -> Any:
        if dtype == "int32":
            tiles = tensor((3, 1, _K // 16, 16, 8), dtype, between=(-(2**31), 2**31), offset=8)
            return wrap(tiles if is_nz else in_int4(3, _K, _N))
        return wrap(in_nz((3, terms, _N), dtype) if is_nz else tensor((3, terms, _N), dtype))

    base = valid(
        x=tensor((5, _K), "int8"),
        weight=weights("int8"),
        weightScale=wrap(tensor((3, _N), between=(0.01, 0.02))),
        xScale=tensor(5, between=(0.5, 1)),
        groupList=tensor_of([2, 2, 4], "int64"),
        output=tensor((5, _N // 2), "int8"),
        outputScale=tensor(5),
        **{"bias": None, restorer: None, **others},
    )
    narrow = {
        "weight": weights("int32"),
        "weightScale": wrap(words((3, _N))),
        restorer: wrap(tensor((3, _N))),
    }
    by_blocks = {
        **narrow,
        "weightScale": wrap(words((3, 2, _N))),
        **({"dequantMode": 1} if "dequantMode" in others else {}),
    }
    yield (accepted if is_nz or chip.is_950 else refused)(base, "int8")
    if chip.is_950:
        yield unemulated(base, "int4", **narrow)
    else:
        yield accepted(base, "int4 by blocks", **by_blocks)
        base = accepted(base, "int4", **narrow)
        yield base
        yield refused(base, "no assist matrix", **{restorer: None})
        yield refused(base, "a short assist matrix", **{restorer: wrap(tensor((2, _N)))})
        yield retyped(base, INVALID, "an x in int16", x="int16")
    yield from nulls(base, "x", "weight", "xScale", "groupList", "output")
    yield refused(
        base,
        "the other format",
        weight=wrap(tensor((3, _K, _N), "int8") if is_nz else in_nz((3, _K, _N), "int8")),
    )
    yield refused(base, "a scale in int32", weightScale=wrap(tensor((3, _N), "int32")))
    yield refused(
        base,
        "a short scale",
        weightScale=wrap(tensor((2, _N), "float32" if chip.is_950 else "int64")),
    )
    for name, shape in {"x": (5, 8), "xScale": (4,), "groupList": (4,), "output": (5, _N)}.items():
        yield reshaped(base, INVALID, f"{name} is {shape}", **{name: shape})
    if is_nz:
        yield refused(
            base, "too many terms", weight=weights("int8", 65536), weightScale=wrap(tensor((3, _N)))
        )
        yield refused(
            base,
            "bad tiles",
            weight=wrap(tensor((3, _K, _N), "int8", "FRACTAL_NZ", strides=(4096, 128, 2))),
        )
    if "dequantMode" not in others:
        return
    yield accepted(base, "sizes", groupList=tensor_of([1, 0, 4], "int64"), groupListType=1)
    yield refused(base, "pairs", groupListType=2)
    yield refused(base, "no scales", weightScale=[])
    yield refused(base, "smoothing int8", smoothScale=tensor(3))
    yield unemulated(base, "a bias", bias=tensor((3, _N)))
    if not chip.is_950:
        both = accepted(base, "int4 by int4", x=in_int4(5, _K), **{restorer: None})
        yield accepted(both, both.why, smoothScale=tensor((3, _N // 2)))
        yield refused(both, "smoothing's shape", smoothScale=tensor((3, _N)))


@samples("aclnnGroupedMatmulSwigluQuantWeightNZ", _reference)
def swiglu_quant(chip: Chip) -> Iterator[Case]:
    yield from _cases(chip, lambda each: each, True, "bias", offset=None, outputOffset=None)


def _second(chip: Chip, is_nz: bool) -> Iterator[Case]:
    options = dict.fromkeys(("dequantMode", "dequantDtype", "quantMode", "groupListType"), 0)
    unused = {"smoothScale": None, "tuningConfigOptional": None}
    yield from _cases(chip, lambda each: [each], is_nz, "weightAssistMatrix", **options, **unused)


samples("aclnnGroupedMatmulSwigluQuantV2", _reference)(lambda chip: _second(chip, False))
samples("aclnnGroupedMatmulSwigluQuantWeightNzV2", _reference)(lambda chip: _second(chip, True))
