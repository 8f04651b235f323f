"""Strided slices, and a reshape with a transposition."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    absent,
    accepted,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.loops import built


def _sliced(call: Arguments) -> Expected:
    """The positions that are kept along each axis, in the result's order."""
    lengths, kept = list(call.self.shape), []
    for i, (first, last, step) in enumerate(zip(call.begin, call.end, call.strides, strict=True)):
        if call.ellipsisMask >> i & 1:
            later = sum(not call.newAxisMask >> j & 1 for j in range(i + 1, len(call.begin)))
            kept += [range(lengths.pop(0)) for _ in range(len(lengths) - later)]
        elif not call.newAxisMask >> i & 1:
            every = range(lengths.pop(0))
            span = every[
                None if call.beginMask >> i & 1 else first : None
                if call.endMask >> i & 1
                else last : step
            ]
            kept.append(
                range(every[first], every[first] + 1) if call.shrinkAxisMask >> i & 1 else span
            )
    places = itertools.product(*kept, *map(range, lengths))
    return {
        "out": Exact(
            np.array([call.self[place] for place in places], call.self.dtype).reshape(
                call.out.shape
            )
        )
    }


@samples("aclnnStridedSlice", _sliced)
def strided_slice(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        masks = dict.fromkeys(
            ("beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask"), 0
        )
        bounds = {"begin": [1, -1], "end": [9, 0], "strides": [1, -2]}
        return valid(self=tensor((3, 5, 2), dtype), **bounds, **masks, out=tensor((2, 2, 2), dtype))

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    more = (dt.COMPLEX32, dt.COMPLEX64, *dt.FLOAT8S)
    yield from sweep(make, (*dt.BASIC, dt.BOOL, *dt.WIDE_UNSIGNED, *more))
    yield accepted(base, "open ends", beginMask=1, endMask=2, out=tensor((3, 3, 2)))
    yield accepted(base, "an ellipsis", ellipsisMask=1, out=tensor((3, 5, 1)))
    yield accepted(
        base, "shrunk, and a new axis", shrinkAxisMask=1, newAxisMask=2, out=tensor((1, 5, 2))
    )
    yield from nulls(base, "self", "begin", "out")
    yield retyped(base, INVALID, "out's dtype", out="float16")
    yield reshaped(base, INVALID, "rank 9", self=RANK_9)
    yield reshaped(base, INVALID, "out's shape", out=(2, 2))
    yield refused(base, "no stride", strides=[1, 0])
    yield refused(base, "two ellipses", ellipsisMask=3)
    yield refused(base, "shrunk backwards", shrinkAxisMask=2)
    yield refused(base, "shrunk to nothing", begin=[3, 0], shrinkAxisMask=1)


def _confused(call: Arguments) -> Expected:
    x = call.x if call.transpose_first else call.x.reshape(call.shape)
    lengths, undone = [x.shape[axis] for axis in call.perm], np.argsort(call.perm)
    return {
        "out": Exact(
            built(lengths, lambda at: x[tuple(at[axis] for axis in undone)]).reshape(call.out.shape)
        )
    }


@samples("aclnnConfusionTranspose", _confused)
def confusion_transpose(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, out = tensor((2, 3, 4), dtype), tensor((4, 6), dtype)
        return valid(x=x, perm=[2, 0, 1], shape=[4, 6], transpose_first=True, out=out)

    base = make()
    if not chip.is_950:
        yield absent(base)
        return
    yield from sweep(make, (*dt.BASIC, *dt.WIDE_UNSIGNED))
    yield accepted(base, "reshaped first", perm=[1, 0], shape=[6, 4], transpose_first=False)
    yield from nulls(base, "x", "out")
    yield reshaped(base, INVALID, "rank 9", x=RANK_9)
    yield reshaped(base, INVALID, "out's shape", out=(6, 4))
    yield refused(base, "an axis twice", perm=[0, 0, 1])
    yield refused(base, "too few elements", shape=[4, 5])
