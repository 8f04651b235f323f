"""MoeFinalizeRouting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    by_position,
    changed,
    faulty,
    nulls,
    positions,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling

_ROWS = tensor_of([4, 0, 5, 2, 1, 3], "int32")


def _summed(tensors: Sequence[Any], mode: int, shape: tuple[int, ...]) -> Expected:
    x, rows, skip, second_skip, bias, scales, experts = tensors
    out = np.zeros(shape) + sum(each for each in (skip, second_skip) if each is not None)
    k = rows.size // len(out)
    for token, column in np.ndindex(len(out), k):
        row = rows[token * k + column if mode > 1 else column * len(out) + token]
        term = x.reshape(-1, shape[1])[row] * (row >= 0) + (
            0 if bias is None else bias[experts[token, column]]
        )
        out[token] += term * (1 if scales is None else scales[token, column])
    return {"out": cancelling(out)}


def _first(call: Arguments) -> Expected:
    x, skip, second_skip, bias, scales, rows, experts, out = call.in_order()
    return _summed((x, rows, skip, second_skip, bias, scales, experts), 0, out.shape)


def _later(call: Arguments) -> Expected:
    return _summed(call.in_order()[:7], call.dropPadMode, call.out.shape)


@samples("aclnnMoeFinalizeRouting", _first)
def finalize_routing(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, skip, bias, scales = (tensor(shape, dtype) for shape in ((6, 5), (3, 5), (4, 5), (3, 2)))
        experts = positions((3, 2), 4, "int32")
        return by_position(
            "aclnnMoeFinalizeRouting", "", x, skip, skip, bias, scales, _ROWS, experts, skip
        )

    yield from sweep(make, dt.FLOATS)
    yield accepted(make(), "one skip", x2Optional=None)
    yield from nulls(make(), "expandedX", "x1", "bias", "scales", "out")


def _cases(chip: Chip, **others: Any) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        return valid(
            expandedX=tensor((6, 5), dtype),
            expandedRowIdx=_ROWS,
            x1Optional=tensor((3, 5), dtype),
            x2Optional=tensor((3, 5), dtype),
            biasOptional=tensor((4, 5), dtype),
            scalesOptional=tensor((3, 2), dtype),
            expertIdxOptional=positions((3, 2), 4, "int32"),
            dropPadMode=0,
            out=tensor((3, 5), dtype),
            **others,
        )

    base = make()
    bare = accepted(
        base,
        "token by token",
        dropPadMode=2,
        **dict.fromkeys(("x1Optional", "x2Optional", "biasOptional", "expertIdxOptional")),
    )
    dropped = {
        "expandedX": tensor((4, 2, 5)),
        "expandedRowIdx": tensor_of([7, -1, 0, 2, -1, 4], "int32"),
    }
    yield from sweep(make, dt.FLOATS)
    yield bare
    yield accepted(bare, "no scales", scalesOptional=None, out=tensor((6, 5)))
    yield from (
        accepted(base, f"a capacity, mode {mode}", dropPadMode=mode, **dropped) for mode in (1, 3)
    )
    yield retyped(make("bfloat16"), 0, "wide scales for bfloat16", scalesOptional="float32")
    yield retyped(
        make("float16"),
        INVALID * (not chip.is_950),
        "wide scales for float16",
        scalesOptional="float32",
    )
    yield reshaped(base, TILING * (not chip.is_950), "spare rows", expandedX=(7, 5))
    yield from nulls(base, "expandedX", "expandedRowIdx", "out")
    yield retyped(base, INVALID, "int64 rows", expandedRowIdx="int64")
    yield changed(base, TILING, "an unknown mode", dropPadMode=4)
    yield changed(base, TILING, "a capacity, but a matrix", dropPadMode=1)
    yield changed(base, TILING, "x2 alone", x1Optional=None)
    yield changed(base, TILING, "a bias for nobody", expertIdxOptional=None)
    wrong = [
        ("scalesOptional", (6,)),
        ("scalesOptional", (3, 0)),
        ("expandedRowIdx", (5,)),
        ("expertIdxOptional", (6,)),
        ("x1Optional", (5,)),
        ("biasOptional", (1, 5)),
        ("out", (6, 5)),
    ]
    yield from (
        reshaped(base, TILING, f"{name} is {shape}", **{name: shape}) for name, shape in wrong
    )
    yield faulty(base, "a row past the end", expandedRowIdx=tensor_of([6] * 6, "int32"))
    if others:
        yield accepted(bare, "k without scales", scalesOptional=None, k=2)
        yield unemulated(base, "zero experts", zeroExpertRange=[0, 1])


samples("aclnnMoeFinalizeRoutingV2", _later)(_cases)


@samples("aclnnMoeFinalizeRoutingV4", _later)
def finalize_routing_v4(chip: Chip) -> Iterator[Case]:
    tensors = dict.fromkeys(f"{name}Optional" for name in ("x", "alpha1", "alpha2", "v"))
    ranges = dict.fromkeys(f"{name}ExpertRange" for name in ("zero", "copy", "constant"))
    yield from _cases(chip, **tensors, **ranges, k=1)
