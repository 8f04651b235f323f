"""Samples of the cross product."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    changed,
    reshaped,
    retyped,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected


def _cross(args: Arguments) -> Expected:
    left, right = np.broadcast_arrays(args.self, args.other)
    values = np.cross(left, right, axis=args.dim)
    return {"out": Close(values, 2, scale=2.0)}


@samples("aclnnLinalgCross", _cross)
def cross(chip: Chip) -> Iterator[Case]:
    for dtype in reversed(dt.ALL_NUMBERS):
        like = tensor((2, 3, 4), dtype, between=(0, 7))
        plain = valid(f"{dtype}", self=like, other=like, dim=1, out=like)
        yield plain
    yield changed(plain, 0, "other broadcasts", other=tensor((1, 3, 1)), dim=-2)
    yield changed(plain, 161002, "the axis is not 3 long", dim=2)
    yield changed(plain, 161002, "no such axis", dim=3)
    yield retyped(plain, INVALID, "booleans", self="bool")
    yield retyped(plain, INVALID, "dtypes differ", other="float16")
    yield reshaped(plain, INVALID, "rank 9", other=RANK_9)
    yield reshaped(plain, INVALID, "other does not broadcast", other=(2, 3, 3))
    yield reshaped(plain, INVALID, "out has another shape", out=(2, 3, 1))
    yield reshaped(plain, INVALID, "self is 0-d", self=())
