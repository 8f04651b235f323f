"""Dropout: in two steps through a mask, as on the 910B, or in one, as on the 950."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output, like, like_first
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.random_numbers.source import (
    State,
    apply_mask,
    check_probability,
    draw_mask,
    drawing,
    mask_bytes,
    seeded,
)

_ON_950_ONLY = PerChip(on_910b=(), on_950=dt.FLOATS)


def _mask_rule(chip: Chip, shape: Shape, *others: Any) -> Output:
    return Output((mask_bytes(math.prod(shape)),), dt.UINT8)


def _dropout_rule(chip: Chip, input: TensorArg, *others: Any) -> tuple[Output, Output]:
    return like(input), _mask_rule(chip, input.shape)


def _check_mask(mask: TensorArg, count: int, may_be_longer: bool = False) -> None:
    checks.require_dtype([dt.UINT8], mask)
    needed = mask_bytes(count)
    checks.require(
        mask.size == needed or (may_be_longer and mask.size > needed),
        f"{mask.name} has {mask.size} bytes; {count} elements need {needed}",
    )


def _check_values(dtypes: Sequence[DType], input: TensorArg, out: TensorArg) -> None:
    checks.require_dtype(dtypes, input)
    checks.require_castable(input.dtype, out)
    checks.require_max_rank(input)
    checks.require_same_shape(input, out)


def _dropped(values: Array, mask: Array, probability: float) -> Array:
    if probability == 1:
        return np.zeros_like(values)
    if probability == 0:
        return values.copy()
    return apply_mask(values, mask, 1 / (1 - probability)).astype(values.dtype, copy=False)


@operator("aclnnDropoutGenMask", _mask_rule, dtypes=[dt.UINT8], checks="all")
def gen_mask(
    chip: Chip, shape: Shape, prob: float, seed: int, offset: int, out: TensorArg
) -> Launch:
    return _mask(chip, shape, prob, (seed, offset), out)


def _mask(chip: Chip, shape: Shape, prob: float, state: State, out: TensorArg) -> Launch:
    _check_mask(out, math.prod(shape))
    check_probability("prob", prob)

    def draw(random: np.random.Generator) -> Array:
        return draw_mask(random, out.size, prob).reshape(out.shape)

    return drawing(draw, state, out, repeatable=chip.is_950 or prob in (0, 1))


@operator("aclnnDropoutGenMaskV2", _mask_rule, dtypes=[dt.UINT8], checks="main")
@operator("aclnnDropoutGenMaskV2Tensor", _mask_rule, dtypes=[dt.UINT8], checks="main")
def gen_mask_v2(chip: Chip, shape: Shape, prob: float, *rest: Any) -> Launch:
    *state, prob_dtype, out = rest
    if not chip.is_950 and 0 < prob < 1:  # the 950 does not read probDataType
        if prob_dtype not in dt.FLOATS:
            raise not_emulated(f"a probDataType of {prob_dtype}")
        prob = float(round_to(np.array(prob, np.float32), prob_dtype))
    return _mask(chip, shape, prob, state, out)


@operator("aclnnDropoutDoMask", like_first, dtypes=dt.FLOATS, checks="all")
def do_mask(chip: Chip, self: TensorArg, mask: TensorArg, prob: float, out: TensorArg) -> Launch:
    if self.is_empty or mask.is_empty:
        return NOTHING
    _check_values(dt.FLOATS, self, out)
    _check_mask(mask, self.size, may_be_longer=True)
    check_probability("prob", prob)
    return Launch(partial(_dropped, probability=prob), [self, mask], [out])


@operator(
    "aclnnDropoutV3", _dropout_rule, out=2, dtypes=_ON_950_ONLY, checks="main", defaults={"p": 0.5}
)
@operator(
    "aclnnDropoutV3Tensor",
    _dropout_rule,
    out=2,
    dtypes=_ON_950_ONLY,
    checks="main",
    defaults={"p": 0.5},
)
def dropout(
    chip: Chip,
    input: TensorArg,
    noise_shape: TensorArg | None,
    p: float,
    *rest: Any,
) -> Launch:
    *state, out, mask_out = rest
    _check_values(dtypes_on(chip, _ON_950_ONLY), input, out)
    _check_mask(mask_out, input.size)
    checks.require(noise_shape is None, "optionalNoiseShape is reserved; it must be NULL")
    check_probability("p", p)

    def kernel(random: np.random.Generator, values: Array) -> tuple[Array, Array]:
        mask = draw_mask(random, mask_out.size, p)
        return _dropped(values, mask, p), mask.reshape(mask_out.shape)

    return NOTHING if input.is_empty else seeded(kernel, state, [input], [out, mask_out])


@operator("aclnnDropoutV3Grad", like_first, dtypes=_ON_950_ONLY, checks="all")
def dropout_grad(
    chip: Chip, grad: TensorArg, mask: TensorArg, scale: float, out: TensorArg
) -> Launch:
    _check_values(dtypes_on(chip, _ON_950_ONLY), grad, out)
    _check_mask(mask, grad.size)
    return (
        NOTHING if grad.is_empty else Launch(partial(apply_mask, scale=scale), [grad, mask], [out])
    )
