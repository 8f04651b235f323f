"""Samples of the feed-forward layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    absent,
    accepted,
    parameter_names,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.formulas import fast_gelu, silu, tanh_gelu
from aclnn_py.operators.quantization.samples.judging import unpack_words, words

_ACTIVATIONS: dict[str, Callable[[Array], Any]] = {
    "relu": lambda x: x * (x > 0),
    "gelu": tanh_gelu,
    "fastgelu": fast_gelu,
    "silu": silu,
}


def _reference(call: Arguments) -> Expected:
    rows, tokens = call.x.reshape(-1, call.x.shape[-1]).astype(float), call.expertTokens
    ends = [len(rows)] if not tokens else tokens if call.tokensIndexFlag else np.cumsum(tokens)

    def of(name: str, expert: int, default: float) -> Any:
        value = call[name]
        if value is not None and name.startswith("deq") and value.dtype.kind == "i":
            value = unpack_words(value)[0]
        return default if value is None else value[expert] if tokens else value

    def product(values: Array, n: int, expert: int) -> Any:
        weight = (of(f"weight{n}", expert, 0) + of(f"antiquantOffset{n}", expert, 0)) * of(
            f"antiquantScale{n}", expert, 1
        )
        return (values @ weight + of(f"bias{n}", expert, 0)) * of(f"deqScale{n}", expert, 1)

    parts = []
    for expert, part in enumerate(np.split(rows, ends[:-1])):
        hidden = _ACTIVATIONS[call.activation](product(part, 1, expert))
        if call.scale is not None:
            hidden = np.rint(hidden * of("scale", expert, 1) + of("offset", expert, 0)).clip(
                -128, 127
            )
        parts.append(product(hidden, 2, expert))
    return {"y": Close(np.concatenate(parts).reshape(call.y.shape), call.weight1.shape[-1])}


def _make(dtype: DType = dt.FLOAT16, experts: Shape = (), **args: Any) -> Case:
    given = {
        "x": tensor((2, 3, 8), dtype),
        "weight1": tensor((*experts, 8, 12), dtype),
        "weight2": tensor((*experts, 12, 8), dtype),
        "expertTokens": [2, 0, 4] if experts else None,
        "activation": "relu",
        "innerPrecise": 0,
        "tokensIndexFlag": False,
        "y": tensor((2, 3, 8), dtype if dtype.is_floating else dt.FLOAT16),
        **args,
    }
    return valid(f"{dtype}", **{name: given.get(name) for name in parameter_names("aclnnFFNV2")})


@samples("aclnnFFNV2", _reference)
def ffn_v2(chip: Chip) -> Iterator[Case]:
    base = _make(bias1=tensor(12, "float16"), bias2=tensor(8, "float16"))
    if chip.is_950:
        yield absent(base)
        return
    for name in _ACTIVATIONS:
        yield accepted(base, name, activation=name, innerPrecise=int(name == "silu"))
    shared = _make(dt.BFLOAT16, (3,), bias1=tensor((3, 12)))
    yield shared
    yield accepted(shared, "running totals", expertTokens=[2, 2, 6], tokensIndexFlag=True)
    factors = {
        f"antiquant{kind}{n}": tensor(size, "float16", between=(0.1, 0.2))
        for kind in ("Scale", "Offset")
        for n, size in ((1, 12), (2, 8))
    }
    narrow = retyped(
        accepted(base, "", **factors), 0, "int8 weights", weight1="int8", weight2="int8"
    )
    yield narrow
    # Powers of two keep the hidden values exact, so that they round as the reference's do.
    whole = _make(
        dt.INT8,
        scale=tensor_of([0.5]),
        offset=tensor_of([3.0]),
        deqScale1=words([0.25] * 12),
        deqScale2=tensor(8),
        bias1=tensor(12, "int32"),
    )
    yield whole
    yield unemulated(base, "a gated activation", activation="swiglu")
    yield reshaped(narrow, NOT_EMULATED, antiquantScale1=(2, 12))
    yield refused(base, "an unknown activation", activation="tanh")
    yield refused(shared, "bfloat16 at speed", innerPrecise=1)
    yield refused(shared, "too few tokens", expertTokens=[2, 0, 3])
    yield refused(shared, "experts with no tokens", expertTokens=None)
    yield refused(narrow, "int8 weights with no scale", antiquantScale2=None)
    yield refused(whole, "int8 with no offset", offset=None)
    yield reshaped(base, INVALID, "no hidden units", weight1=(8, 0), weight2=(0, 8))
    for case, names in ((base, "x weight1 weight2 bias1 y"), (whole, "scale offset")):
        yield from (
            reshaped(case, **{name: (7, 7) if "weight" in name else (7,)}) for name in names.split()
        )
    for case, names in (
        (base, "x weight1 bias1"),
        (whole, "scale deqScale1"),
        (narrow, "antiquantScale1"),
    ):
        yield from (retyped(case, **{name: "float64"}) for name in names.split())
