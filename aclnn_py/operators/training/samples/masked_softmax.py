"""Softmax of scaled scores under a mask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    accepted,
    changed,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, cancelling


def _cases(chip: Chip, names: Sequence[str], flag: str, null: int) -> Iterator[Case]:
    def make(
        dtype: DType = dt.FLOAT32, shape: Shape = (2, 3, 4, 5), mask: Shape = (2, 1, 4, 5)
    ) -> Case:
        tensors = dict.fromkeys(names, tensor(shape, dtype))
        return valid(f"{shape}", **tensors, mask=tensor(mask, "bool"), scale=0.75, **{flag: False})

    yield from sweep(make, dt.FLOATS)
    yield make(mask=(1, 3, 4, 5))
    yield make(shape=(0, 3, 4, 5), mask=(1, 1, 4, 5))
    yield accepted(make(), "all is masked", mask=tensor_of(np.ones((1, 1, 4, 5)), "bool"))
    long = (1, 1, 1, 4097)
    yield changed(make(shape=long, mask=long), 0 if chip.is_950 else INVALID, "long rows")
    yield from nulls(make(), "mask", *names, status=null)
    yield refused(make(mask=(2, 1, 1, 5)), "one mask for all queries")
    yield refused(make(shape=(4, 5), mask=(4, 5)), "two axes")
    yield refused(make(), "a fixed mask", **{flag: True})
    yield retyped(make(), INVALID, "a uint8 mask", mask="uint8")
    yield retyped(make(), INVALID, "two dtypes", y="float16")
    yield reshaped(make(), INVALID, "y of another shape", y=(2, 3, 5, 4))
    if "x" in names:
        yield refused(make(shape=(1, 1, 1, 0), mask=(1, 1, 1, 0)), "empty rows")


def _softmax(call: Arguments) -> Expected:
    scores = np.where(call.mask, -10000, call.x * call.scale)
    shares = np.exp(scores - np.logaddexp.reduce(scores, -1, keepdims=True))
    return {"y": Close(shares, reduction_length=call.x.shape[-1])}


def _gradient(call: Arguments) -> Expected:
    terms = call.gradOutput * call.y
    slopes = terms - call.y * terms.sum(-1, keepdims=True)
    return {"out": cancelling(slopes * call.scale * ~call.mask, call.y.shape[-1] ** 2)}


@samples("aclnnScaledMaskedSoftmax", _softmax)
def masked_softmax(chip: Chip) -> Iterator[Case]:
    return _cases(chip, ("x", "y"), "fixedTriuMask", LATE)


@samples("aclnnScaledMaskedSoftmaxBackward", _gradient)
def masked_softmax_backward(chip: Chip) -> Iterator[Case]:
    return _cases(chip, ("gradOutput", "y", "out"), "fixTriuMask", NULL)
