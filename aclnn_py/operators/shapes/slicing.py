"""Views made into tensors: strided slices, and a reshape with a transposition."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import require_result
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator

_SLICED = (*dt.BASIC, dt.BOOL, *dt.WIDE_UNSIGNED, dt.COMPLEX32, dt.COMPLEX64, *dt.FLOAT8S)
_TRANSPOSED = (*dt.BASIC, *dt.WIDE_UNSIGNED)
_MASKS = ("beginMask", "endMask", "ellipsisMask", "newAxisMask", "shrinkAxisMask")


def _subscript(begin: Shape, end: Shape, steps: Shape, *masks: int) -> tuple[Any, ...]:
    """TensorFlow's encoding of a subscript: bit i of each mask is about its i-th part."""
    message = (
        f"begin, end and strides are {begin}, {end}, {steps}; they need one length, no 0 stride"
    )
    checks.require(len(begin) == len(end) == len(steps) and 0 not in steps, message)
    parts: list[Any] = []
    for i, (first, last, step) in enumerate(zip(begin, end, steps, strict=True)):
        from_start, to_end, is_ellipsis, is_new, shrinks = (mask >> i & 1 for mask in masks)
        checks.require(
            step > 0 or not shrinks, f"strides[{i}] is {step}; a shrunk axis needs a positive one"
        )
        span = slice(None if from_start else first, None if to_end else last, step)
        parts.append(... if is_ellipsis else None if is_new else first if shrinks else span)
    return tuple(parts)


def _slice_rule(chip: Chip, self: TensorArg, *subscript: Any) -> Output:
    try:
        return Output(
            np.shape(np.broadcast_to(False, self.shape)[_subscript(*subscript)]), self.dtype
        )
    except IndexError as error:
        raise Refusal(f"the slice does not suit self, {self.shape}: {error}") from None


@operator(
    "aclnnStridedSlice",
    _slice_rule,
    dtypes=PerChip((), _SLICED),
    checks="all",
    defaults=dict.fromkeys(_MASKS, 0),
)
def strided_slice(
    chip: Chip,
    self: TensorArg,
    begin: Shape,
    end: Shape,
    steps: Shape,
    from_start: int,
    to_end: int,
    ellipsis: int,
    new_axes: int,
    shrunk: int,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(_SLICED if chip.is_950 else (), self)
    return slicing(
        chip, self, (begin, end, steps, from_start, to_end, ellipsis, new_axes, shrunk), out
    )


def slicing(chip: Chip, self: TensorArg, encoded: Sequence[Any], out: TensorArg) -> Launch:
    ellipsis = encoded[5]
    checks.require_same_dtype(self, out)
    checks.require_max_rank(self)
    checks.require(
        not ellipsis & (ellipsis - 1), f"ellipsisMask is {ellipsis}; it may have one bit"
    )
    subscript = _subscript(*encoded)
    if self.is_empty:
        return NOTHING
    require_result(_slice_rule(chip, self, *encoded).shape, out)
    return Launch(lambda x: np.reshape(x[subscript], out.shape), (self,), (out,))


def _transpose_rule(
    chip: Chip, x: TensorArg, order: Shape, shape: Shape, transposes_first: bool
) -> Output:
    rank = x.rank if transposes_first else len(shape)
    checks.require(
        sorted(order) == list(range(rank)), f"perm is {list(order)}; it must order {rank} axes"
    )
    return Output(shape if transposes_first else tuple(shape[axis] for axis in order), x.dtype)


@operator(
    "aclnnConfusionTranspose", _transpose_rule, dtypes=PerChip((), _TRANSPOSED), checks="page"
)
def confusion_transpose(
    chip: Chip, x: TensorArg, order: Shape, shape: Shape, transposes_first: bool, out: TensorArg
) -> Launch:
    checks.require_dtype(_TRANSPOSED if chip.is_950 else (), x)
    return transposing(chip, x, order, shape, transposes_first, out)


def transposing(
    chip: Chip, x: TensorArg, order: Shape, shape: Shape, transposes_first: bool, out: TensorArg
) -> Launch:
    checks.require_max_rank(x)
    fits = math.prod(shape) == x.size and min(shape, default=0) >= 0
    checks.require(fits, f"shape is {list(shape)}; it must hold the {x.size} elements of x")
    checks.require_output(_transpose_rule(chip, x, order, shape, transposes_first), out)
    if transposes_first:
        return Launch(lambda values: values.transpose(order).reshape(shape), (x,), (out,))
    return Launch(lambda values: values.reshape(shape).transpose(order), (x,), (out,))
