"""What gradient clipping, loss scaling and the fused optimisers need."""

from __future__ import annotations

import itertools
import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.operators.elementwise.foreach import (
    Tensors,
    require_alike,
    require_same_length,
)
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.parallel import map_blocks, tiles
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator

_NEGLIGIBLE = 1e-6
_ORDERS_NOTE = "orders other than 1, 2 and, on the 950, infinity"


def _require_one_element(*tensors: TensorArg) -> None:
    for tensor in tensors:
        checks.require(tensor.size == 1, f"{tensor.name} is {tensor.shape}; it must hold one value")


def _norm(x: Array, order: float) -> Array:
    if order == math.inf:
        return np.asarray(np.abs(widen(x)).max(initial=0))

    def total(tile: tuple[slice, ...]) -> float:
        block = widen(np.asarray(x[tile]))
        return float(np.sum(np.abs(block) if order == 1 else block * block))

    # The chip sums in float32, so the sum overflows where float32 does.
    summed = np.float32(sum(map_blocks(total, tiles(x.shape))))
    return np.asarray(summed if order == 1 else np.sqrt(summed))


@operator("aclnnForeachNorm", dtypes=dt.FLOATS, checks="main", note=_ORDERS_NOTE)
def foreach_norm(chip: Chip, x: Tensors, order: ScalarArg, out: Tensors) -> Launch:
    require_same_length(x, out)
    require_alike(dt.FLOATS, x)
    checks.require_same_dtype(*x[:1], *out)
    _require_one_element(*out)
    if order.value not in ((1, 2, math.inf) if chip.is_950 else (1, 2)):
        raise not_emulated(f"a norm of order {order}")
    return Launch(lambda members: [_norm(each, order.real) for each in members], [x], [out])


@operator("aclnnForeachNonFiniteCheckAndUnscale", dtypes=dt.FLOATS, checks="main")
def check_and_unscale(
    chip: Chip, scaled_grads: Tensors, found_inf: TensorArg, inv_scale: TensorArg
) -> Launch:
    require_alike(dt.FLOATS, scaled_grads)
    checks.require_dtype([dt.FLOAT32], found_inf, inv_scale)
    _require_one_element(found_inf, inv_scale)

    def kernel(factor: Array, grads: list[Array], found: Array) -> None:
        for grad in grads:
            values = widen(grad)
            if not np.isfinite(values).all():
                found[...] = 1
            store(grad, values * factor.reshape(()))

    return Launch(kernel, [inv_scale], [scaled_grads, found_inf], fills_outputs=True)


@operator("aclnnAmpUpdateScale", dtypes=dt.FLOATS, checks="main")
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
    _require_one_element(scale, tracker, found_inf, new_scale, new_tracker)

    def kernel(current: Array, count: Array, found: Array) -> tuple[Array, Array]:
        value, successes = widen(current).reshape(()), count.item() + 1
        if found.item():
            value, successes = value * np.float32(backoff_factor), 0
        elif successes == growth_interval:
            grown = (value * np.float32(growth_factor)).astype(current.dtype)
            value, successes = grown if np.isfinite(grown) else value, 0
        return np.array(value), np.array(successes)

    return Launch(kernel, [scale, tracker, found_inf], [new_scale, new_tracker])


@operator("aclnnApplyAdamWV2", dtypes=dt.FLOATS, checks="all")
def apply_adamw(
    chip: Chip,
    var: TensorArg,
    mean: TensorArg,
    square: TensorArg,
    largest_square: TensorArg | None,
    grad: TensorArg,
    step: TensorArg,
    lr: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    eps: float,
    amsgrad: bool,
    maximize: bool,
) -> Launch:
    message = "maxGradNormOptionalRef is NULL, but amsgrad needs it"
    checks.require(largest_square or not amsgrad, message, Status.PARAM_NULLPTR)
    checks.require_dtype(dt.FLOATS, var, mean, square, largest_square, grad)
    checks.require_dtype([dt.FLOAT32, dt.INT64], step)
    checks.require_same_shape(var, mean, square, largest_square, grad)
    _require_one_element(step)
    if var.is_empty:
        return NOTHING

    def kernel(
        g: Array, steps_done: Array, p: Array, m: Array, v: Array, largest: Array | None
    ) -> None:
        count = np.float32(steps_done.item() + 1)
        g = -widen(g) if maximize else widen(g)
        new_m = beta1 * widen(m) + (1 - beta1) * g
        new_v = beta2 * widen(v) + (1 - beta2) * g * g
        store(m, new_m)
        store(v, new_v)
        if largest is not None:
            new_v = np.maximum(widen(largest), new_v)
            store(largest, new_v)
        denominator = np.sqrt(new_v / (1 - np.float32(beta2) ** count)) + eps
        change = lr * new_m / (1 - np.float32(beta1) ** count) / denominator
        store(p, widen(p) * (1 - lr * weight_decay) - change)

    writes = [var, mean, square, largest_square if amsgrad else None]
    return Launch(kernel, [grad, step], writes, fills_outputs=True)


def _check_sgd_settings(
    has_buffers: bool, momentum: float, dampening: float, nesterov: bool, **rates: float
) -> None:
    for name, value in {"momentum": momentum, **rates}.items():
        checks.require(not value < 0, f"{name} is {value}; it must not be negative")
    message = f"nesterov needs a momentum and no dampening; they are {momentum} and {dampening}"
    checks.require(not nesterov or (momentum > 0 and abs(dampening) < _NEGLIGIBLE), message)
    message = f"momentum is {momentum}; there must be momentum buffers if and only if it is not 0"
    checks.require(has_buffers == (momentum >= _NEGLIGIBLE), message)


@operator("aclnnFusedSgd", dtypes=dt.FLOATS, checks="main")
def fused_sgd(
    chip: Chip,
    params: Tensors,
    grads: Tensors,
    buffers: Tensors | None,
    grad_scale: TensorArg | None,
    weight_decay: float,
    momentum: float,
    lr: float,
    dampening: float,
    nesterov: bool,
    maximize: bool,
    is_first_step: bool,
) -> Launch:
    buffers = buffers or ()
    _check_sgd_settings(
        bool(buffers), momentum, dampening, nesterov, weightDecay=weight_decay, lr=lr
    )
    checks.require(all(buffers), "a momentum buffer is NULL", Status.PARAM_NULLPTR)
    checks.require(params, "paramsRef is an empty list; it needs a tensor")
    require_alike(dt.FLOATS, params, grads, *([buffers] if buffers else []))
    if grad_scale is not None and grad_scale.is_empty:
        grad_scale = None
    if grad_scale is not None:
        _require_one_element(grad_scale)

    def update(scale: Array | None, param: Array, grad: Array, buffer: Array | None) -> None:
        change = widen(grad)
        if scale is not None:
            change = change / np.float32(scale.item())
            store(grad, change)
        change = (-change if maximize else change) + weight_decay * widen(param)
        if buffer is not None:
            velocity = change
            if not is_first_step:
                velocity = momentum * widen(buffer) + (1 - dampening) * change
            store(buffer, velocity)
            change = change + momentum * velocity if nesterov else velocity
        store(param, widen(param) - lr * change)

    def kernel(scale: Array | None, *lists: list[Array]) -> None:
        for members in itertools.zip_longest(*lists):
            update(scale, *members)

    return Launch(kernel, [grad_scale], [params, grads, buffers], fills_outputs=True)
