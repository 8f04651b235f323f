"""Single steps of attention that is not fused."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    TILING,
    accepted,
    by_position,
    changed,
    reshaped,
    retyped,
    tensor,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, cancelling


def _softmax_reference(a: Arguments) -> Expected:
    scores = (a.scaleValue * a.x + a.relativePosBias).reshape(-1, *a.x.shape[-3:])
    if a.attenMaskOptional is not None:
        masks = a.attenMaskOptional.reshape(-1, 1, *a.x.shape[-2:])
        scores += masks[np.arange(len(scores)) % len(masks)]
    return {
        "out": Close(
            np.exp(scores - np.logaddexp.reduce(scores, -1, keepdims=True)).reshape(a.x.shape), 8
        )
    }


@samples("aclnnMaskedSoftmaxWithRelPosBias", _softmax_reference)
def windowed_softmax(chip: Chip) -> Iterator[Case]:
    fronts = [((2, 3), (1, 3, 1), (1, 1, 2)), ((6,), (3, 1), (1, 2)), ((6,), (3,), (2,))]
    for dtype, (of_x, of_mask, of_bias) in zip(dt.FLOATS, fronts, strict=True):
        x, mask, bias = (tensor((*front, 4, 5), dtype) for front in ((*of_x, 2), of_mask, of_bias))
        yield (
            case := by_position("aclnnMaskedSoftmaxWithRelPosBias", "", x, mask, bias, 0.5, 0, x)
        )
    yield accepted(case, "no mask", attenMaskOptional=None)
    yield from usual_faults(case, "x", "out", shape=TILING)
    yield retyped(case, relativePosBias="float32")
    yield reshaped(case, TILING, x=(2, 4, 5))
    yield reshaped(case, TILING, relativePosBias=(1, 4, 5))
    yield reshaped(case, TILING, attenMaskOptional=(4, 4, 5))


def _heads_reference(a: Arguments) -> Expected:
    query, key, value = (
        np.stack(np.split(each, a.numHeads, axis=2), axis=1)
        for each in np.split(a.qkv + a.qkvBias, 3, axis=2)
    )
    return {
        "qOut": cancelling(query * query.shape[3] ** -0.5),
        "kOut": cancelling(key),
        "vOut": cancelling(value),
    }


@samples("aclnnTransformBiasRescaleQkv", _heads_reference)
def split_into_heads(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        inputs, out = (tensor((2, 3, 30), dtype), tensor(30, dtype)), tensor((2, 2, 3, 5), dtype)
        yield (case := by_position("aclnnTransformBiasRescaleQkv", "", *inputs, 2, out, out, out))
    yield from usual_faults(case, "qkv", "vOut", shape=TILING)
    yield retyped(case, qkvBias="float32")
    yield reshaped(case, TILING, qkvBias=(10,))
    yield changed(case, TILING, "heads that do not divide", numHeads=4)
