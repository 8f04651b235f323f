"""Softmax of scaled scores under a mask."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.choosing import kept_where
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like, like_first
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import by_rows

_MASKED = np.float32(-10000)
_DEFAULTS = {"scale": 1.0}


def _check(chip: Chip, x: TensorArg, mask: TensorArg, fixed_mask: bool, out: TensorArg) -> None:
    checks.require_dtype(dt.FLOATS, x, out)
    checks.require_dtype([dt.BOOL], mask)
    checks.require_rank([4], x, mask, out)
    shared = all(size in (1, full) for size, full in zip(mask.shape[:2], x.shape, strict=False))
    message = f"mask is {mask.shape} and {x.name} is {x.shape}; only its first two sizes may be 1"
    checks.require(shared and mask.shape[2:] == x.shape[2:], message)
    limit = 8192 if chip.is_950 else 4096
    checks.require(x.shape[3] <= limit, f"{x.name} is {x.shape}; its rows may hold {limit} scores")
    checks.require(not fixed_mask, "a fixed triangular mask is not supported; pass it as mask")


def softmax_launch(x: TensorArg, mask: TensorArg, scale: float, y: TensorArg) -> Launch:
    def work(scores: Array, hidden: Array) -> list[Array]:
        powers = np.where(hidden, _MASKED, scores * np.float32(scale))
        powers -= powers.max(-1, keepdims=True)
        np.exp(powers, out=powers)
        powers /= powers.sum(-1, keepdims=True)
        return [powers]

    return NOTHING if x.is_empty else by_rows(work, [x, mask], [], [y])


def gradient_launch(
    grad: TensorArg, y: TensorArg, mask: TensorArg, scale: float, out: TensorArg
) -> Launch:
    def work(incoming: Array, shares: Array, hidden: Array) -> list[Array]:
        result = incoming - (incoming * shares).sum(-1, keepdims=True)
        result *= shares
        result *= np.float32(scale)
        return [kept_where(~hidden, result)]

    return NOTHING if y.is_empty else by_rows(work, [grad, y, mask], [], [out])


def _rule(chip: Chip, x: TensorArg | None, *others: Any) -> Output:
    return like(not_null(x, "x"))


@operator(
    "aclnnScaledMaskedSoftmax",
    _rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={**_DEFAULTS, "fixedTriuMask": False, "x": ..., "mask": ...},
)
def masked_softmax(
    chip: Chip,
    x: TensorArg | None,
    mask: TensorArg | None,
    scale: float,
    fixed_mask: bool,
    y: TensorArg | None,
) -> Launch:
    x, mask, y = not_null(x, "x"), not_null(mask, "mask"), not_null(y, "y")
    _check(chip, x, mask, fixed_mask, y)
    checks.require(x.shape[3], f"x is {x.shape}; its rows must not be empty")
    checks.require_output(_rule(chip, x), y)
    return softmax_launch(x, mask, scale, y)


@operator(
    "aclnnScaledMaskedSoftmaxBackward",
    like_first,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_DEFAULTS, "fixTriuMask": False},
)
def masked_softmax_backward(
    chip: Chip,
    grad: TensorArg,
    y: TensorArg,
    mask: TensorArg,
    scale: float,
    fixed_mask: bool,
    out: TensorArg,
) -> Launch:
    _check(chip, grad, mask, fixed_mask, out)
    checks.require_same_dtype(grad, y)
    checks.require_same_shape(grad, y, out)
    if out.dtype is not grad.dtype:
        chip_may_differ(f"out is {out.dtype}, but the chip writes {grad.dtype} into it")
    return gradient_launch(grad, y, mask, scale, out)
