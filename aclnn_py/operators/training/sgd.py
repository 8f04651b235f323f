"""Stochastic gradient descent over lists of tensors."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.lists import Tensors, require_alike
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import cast, store, widen
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.registry import operator

_NEGLIGIBLE = 1e-6


def _check_sgd_settings(
    has_buffers: bool, momentum: float, dampening: float, nesterov: bool, **rates: float
) -> None:
    for name, value in {"momentum": momentum, **rates}.items():
        checks.require(not value < 0, f"{name} is {value}; it must not be negative")
    message = f"nesterov needs a momentum and no dampening; they are {momentum} and {dampening}"
    checks.require(not nesterov or (momentum > 0 and abs(dampening) < _NEGLIGIBLE), message)
    message = f"momentum is {momentum}; there must be momentum buffers if and only if it is not 0"
    checks.require(has_buffers == (momentum >= _NEGLIGIBLE), message)


_SGD = {
    **dict.fromkeys(("weightDecay", "momentum", "dampening"), 0.0),
    **dict.fromkeys(("nesterov", "maximize", "isFirstStep"), False),
    "lr": 1e-3,
}


@operator("aclnnFusedSgd", inout=3, dtypes=dt.FLOATS, checks="main", defaults=_SGD)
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
    checks.require(all(buffers), "a momentum buffer is NULL", checks.NULL)
    checks.require(params, "paramsRef is an empty list; it needs a tensor")
    require_alike(dt.FLOATS, params, grads, *([buffers] if buffers else []))
    if grad_scale is not None and grad_scale.is_empty:
        grad_scale = None
    if grad_scale is not None:
        checks.require_one_element(grad_scale)
        checks.require_dtype(dt.ALL_STANDARD, grad_scale, status=checks.LATE)

    def update(scale: Array | None, param: Array, grad: Array, buffer: Array | None = None) -> None:
        change = widen(grad)
        if scale is not None:
            change = change / cast(scale, dt.FLOAT32).reshape(())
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
        for members in zip(*filter(None, lists), strict=True):
            fill_in_blocks(functools.partial(update, scale), *members)

    return Launch(kernel, [grad_scale], [params, grads, buffers], fills_outputs=True)
