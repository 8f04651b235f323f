"""Rotary embedding from a table of positions."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    accepted,
    at_launch,
    changed,
    faulty,
    nulls,
    positions,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.training.samples.rotary import embedded


def _source(call: Arguments, frequency: int) -> int:
    sections = call.mropeSection or [0]
    if getattr(call, "cacheMode", 0) == 1 and any(sections):
        return frequency % 3 if frequency < 3 * sections[frequency % 3] else 0
    return int(np.sum(np.cumsum(sections) <= frequency)) if any(sections) else 0


def _rope(call: Arguments) -> Expected:
    half, places = call.cosSinCache.shape[1] // 2, np.atleast_2d(call.positions)
    order = [*range(half)] * 2 if call.isNeoxStyle else [each // 2 for each in range(2 * half)]
    cos, sin = (
        np.stack(
            [call.cosSinCache[places[_source(call, each)], start + each] for each in order], -1
        )[:, None]
        for start in (0, half)
    )
    expected = {}
    for name in ("query", "key"):
        x = call[f"{name}In"]
        heads = x.reshape(len(x), x.shape[1] // call.headSize, call.headSize)
        expected[f"{name}Out"] = cancelling(
            embedded(heads, cos, sin, int(not call.isNeoxStyle)).reshape(x.shape), 2
        )
    return expected


def _cases(chip: Chip, **settings: int) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, tokens: int = 3) -> Case:
        query, key = tensor((tokens, 128), dtype), tensor((tokens, 64), dtype)
        return valid(
            positions=positions([tokens], 9),
            queryIn=query,
            keyIn=key,
            cosSinCache=tensor((9, 32), dtype),
            mropeSection=None,
            headSize=64,
            isNeoxStyle=True,
            **settings,
            queryOut=query,
            keyOut=key,
        )

    usual = make()
    yield from sweep(make, dt.FLOATS)
    yield make(tokens=0)
    yield reshaped(usual, 0, "no keys", keyIn=(3, 0), keyOut=(3, 0))
    yield accepted(usual, "GPT-J's style", isNeoxStyle=False, mropeSection=[0, 0, 0])
    yield accepted(usual, "sections, but one row", mropeSection=[16, 0, 0])
    three = accepted(
        usual, "mrope", positions=positions([3, 3], 9, "int32"), mropeSection=[6, 5, 5]
    )
    four = accepted(usual, "four sections", positions=positions([4, 3], 9), mropeSection=[4] * 4)
    yield from (three, four)
    if settings:
        yield accepted(three, "sections that take turns", cacheMode=1)
        yield refused(four, "four cannot take turns", cacheMode=1)
    yield faulty(usual, "past the table", positions=tensor_of([0, 9, 1], "int64"))
    yield from nulls(usual, "positions", "keyOut")
    yield retyped(usual, INVALID, "float64 positions", positions="float64")
    yield retyped(usual, INVALID, "a narrow table", cosSinCache="float16")
    yield refused(usual, "no head size", headSize=0)
    for name, shape in [("cosSinCache", (9,)), ("keyIn", (2, 64)), ("queryOut", (3, 64))]:
        yield reshaped(usual, INVALID, f"{name} is {shape}", **{name: shape})
    for case in [
        reshaped(usual, LATE, "a position too few", positions=(2,)),
        changed(usual, LATE, "half a head of keys", headSize=128),
        reshaped(usual, LATE, "an unaligned table", cosSinCache=(9, 24)),
        changed(three, LATE, "short sections", mropeSection=[4, 4, 4]),
    ]:
        yield at_launch(case)


samples("aclnnRopeWithSinCosCache", _rope)(_cases)
samples("aclnnRopeWithSinCosCacheV2", _rope)(lambda chip: _cases(chip, cacheMode=0))
