"""What gradient clipping and loss scaling need."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.lists import (
    MAX_MEMBERS,
    Tensors,
    require_alike,
    require_few,
    require_same_length,
)
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import map_blocks, tiles
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator

_ORDERS_NOTE = "orders other than 1, 2 and, on the 950, infinity"


def _norm(x: Array, order: float) -> Array:
    if order == math.inf:
        return np.asarray(np.abs(widen(x)).max(initial=0))

    def total(tile: tuple[slice, ...]) -> float:
        block = widen(np.asarray(x[tile]))
        return float(np.sum(np.abs(block) if order == 1 else block * block))

    # The chip sums in float32, so the sum overflows where float32 does.
    summed = np.float32(sum(map_blocks(total, tiles(x.shape))))
    return np.asarray(summed if order == 1 else np.sqrt(summed))


def _norms_rule(chip: Chip, x: Tensors, order: ScalarArg) -> list[Output]:
    return [Output((), member.dtype) for member in x]


@operator(
    "aclnnForeachNorm",
    _norms_rule,
    dtypes=dt.FLOATS,
    checks="main",
    note=_ORDERS_NOTE,
    defaults={"scalar": 2},
)
def foreach_norm(chip: Chip, x: Tensors, order: ScalarArg, out: Tensors) -> Launch:
    require_same_length(x, out)
    require_alike(dt.FLOATS, x)
    checks.require_same_dtype(*x[:1], *out)
    checks.require_one_element(*out)
    require_few(chip, x)
    if order.value not in ((1, 2, math.inf) if chip.is_950 else (1, 2)):
        raise not_emulated(f"a norm of order {order}")
    return Launch(lambda members: [_norm(each, order.real) for each in members], [x], [out])


@operator("aclnnForeachNonFiniteCheckAndUnscale", inout=2, dtypes=dt.FLOATS, checks="main")
def check_and_unscale(
    chip: Chip, scaled_grads: Tensors, found_inf: TensorArg, inv_scale: TensorArg
) -> Launch:
    require_alike(dt.FLOATS, scaled_grads)
    checks.require_dtype([dt.FLOAT32], found_inf, inv_scale)
    checks.require_one_element(found_inf, inv_scale)
    message = f"scaledGrads holds {len(scaled_grads)} tensors; the limit is {MAX_MEMBERS}"
    checks.require(len(scaled_grads) <= MAX_MEMBERS, message, checks.TILING)

    def kernel(factor: Array, grads: list[Array], found: Array) -> None:
        for grad in grads:
            values = widen(grad)
            if not np.isfinite(values).all():
                found[...] = 1
            store(grad, values * factor.reshape(()))

    return Launch(kernel, [inv_scale], [scaled_grads, found_inf], fills_outputs=True)


def _scale_rule(
    chip: Chip, scale: TensorArg, tracker: TensorArg, *others: Any
) -> tuple[Output, Output]:
    return like(scale), like(tracker)


@operator(
    "aclnnAmpUpdateScale",
    _scale_rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"growthFactor": 2.0, "backoffFactor": 0.5, "growthInterval": 2000},
)
def update_scale(
    chip: Chip,
    scale: TensorArg,
    tracker: TensorArg,
    found_inf: TensorArg,
    growth_factor: float,
    backoff_factor: float,
    growth_interval: int,
    new_scale: TensorArg,
    new_tracker: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, scale)
    checks.require_same_dtype(scale, found_inf, new_scale)
    checks.require_dtype([dt.INT32], tracker, new_tracker)
    checks.require_one_element(scale, tracker, found_inf, new_scale, new_tracker)

    def kernel(current: Array, count: Array, found: Array) -> tuple[Array, Array]:
        value, successes = widen(current).reshape(()), count.item() + 1
        if found.item():
            value, successes = value * np.float32(backoff_factor), 0
        elif successes == growth_interval:
            grown = (value * np.float32(growth_factor)).astype(current.dtype)
            value, successes = grown if np.isfinite(grown) else value, 0
        return np.array(value), np.array(successes)

    return Launch(kernel, [scale, tracker, found_inf], [new_scale, new_tracker])
