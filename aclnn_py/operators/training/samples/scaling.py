"""Gradient clipping and loss scaling."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.foreach import members
from aclnn_py.operators.elementwise.samples.table import SHAPE, Call, described
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    reshaped,
    retyped,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected


def norms(given: Arguments) -> Expected:
    if given.scalar == np.inf:
        return {"out": [Exact(np.array(abs(x).max())) for x in given.x]}
    totals = [np.sum(abs(x) ** given.scalar) ** (1 / given.scalar) for x in given.x]
    return {"out": [Close(np.array(total), reduction_length=6) for total in totals]}


@described("aclnnForeachNorm", norms)
def norm(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        for order in (1, 2.0, np.inf) if chip.is_950 else (1, 2.0):
            yield call(0, f"{dtype}, order {order}", members(dtype), order, [tensor((), dtype)] * 2)
    x, results = members(dt.FLOAT32), [tensor(())] * 2
    yield call(NOT_EMULATED, "order 3", x, 3, results)
    yield call(INVALID, "an output too few", x, 2, results[:1])
    yield call(INVALID, "narrow outputs", x, 2, [tensor((), "float16")] * 2)
    if chip.is_950:
        yield call(TILING, "258 tensors", x * 129, 2, results * 129)
    yield call(INVALID, "an output too large", members(dt.FLOAT32), 2, members(dt.FLOAT32))
    yield call(INVALID, dt.INT32, members(dt.INT32), 2, [tensor((), dt.INT32)] * 2)


def unscaled(given: Arguments) -> Expected:
    finite = all(np.all(abs(grad) < np.inf) for grad in given.scaledGrads)
    return {
        "scaledGrads": [grad * given.invScale.item() for grad in given.scaledGrads],
        "foundInf": given.foundInf if finite else np.ones(1),
    }


@described("aclnnForeachNonFiniteCheckAndUnscale", unscaled)
def check_and_unscale(chip: Chip, call: Call) -> Iterator[Case]:
    clear, factor = tensor_of([0.0]), tensor_of(0.25)
    for dtype in dt.FLOATS:
        yield call(0, dtype, members(dtype), clear, factor)
    for bad in (np.inf, np.nan):
        yield call(0, f"finds {bad}", [tensor(SHAPE), tensor_of([1.0, bad])], clear, factor)
    yield call(0, "an earlier find stays", members(dt.FLOAT32), tensor_of([1.0]), factor)
    yield call(INVALID, "a narrow factor", members(dt.FLOAT32), clear, tensor(1, "float16"))
    yield call(TILING, "257 tensors", [tensor(1)] * 257, clear, factor)
    yield call(INVALID, "two factors", members(dt.FLOAT32), clear, tensor((2,)))
    yield call(INVALID, dt.INT32, members(dt.INT32), clear, factor)


def updated_scale(given: Arguments) -> Expected:
    scale, count = given.currentScale, given.growthTracker + 1
    if given.foundInf.any():
        scale, count = scale * given.backoffFactor, count * 0
    elif count == given.growthInterval:
        overflows = scale * given.growthFactor > np.finfo(np.float32).max
        scale, count = scale if overflows else scale * given.growthFactor, count * 0
    return {"updatedScale": scale, "updatedGrowthTracker": count}


@described("aclnnAmpUpdateScale", updated_scale)
def update_scale(chip: Chip, call: Call) -> Iterator[Case]:
    for status, why, dtype, scale, count, found in [
        (0, "counts", dt.FLOAT32, 8, 0, 0),
        (0, "grows", dt.FLOAT16, 8, 2, 0),
        (0, "backs off", dt.BFLOAT16, 8, 2, 1),
        (0, "would overflow", dt.FLOAT32, 3e38, 2, 0),
        (INVALID, dt.FLOAT64, dt.FLOAT64, 8, 0, 0),
    ]:
        state = tensor_of([scale], dtype), tensor_of([count], dt.INT32), tensor_of([found], dtype)
        yield call(status, why, *state, 2.0, 0.5, 3, tensor((1,), dtype), tensor((1,), dt.INT32))
    one, tracker = tensor(1), tensor(1, "int32")
    usual = call(0, "", one, tracker, one, 2.0, 0.5, 3, one, tracker)
    yield retyped(usual, INVALID, "a narrow flag", foundInf="float16")
    yield retyped(usual, INVALID, "an int64 count", growthTracker="int64")
    yield reshaped(usual, INVALID, "two scales", currentScale=(2,))
