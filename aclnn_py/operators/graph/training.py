"""The graph operators of masked softmax and Adam, which the 910B takes in place of aclnn's."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.graph.table import graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import chip_may_differ, not_emulated
from aclnn_py.operators.training.adam import adam_step, adamw_step
from aclnn_py.operators.training.masked_softmax import gradient_launch, softmax_launch

_NO_FIXED_MASK = {"fixed_triu_mask": False}


def _check_scores(x: TensorArg, mask: TensorArg, *alike: TensorArg) -> None:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_dtype([dt.BOOL], mask)
    checks.require_same_dtype(x, *alike)
    checks.require_same_shape(x, *alike)
    checks.require_rank([4], x)
    checks.require_shape(checks.broadcast_shape(x, mask), x)
    if any(size % 32 or not 32 <= size <= 4096 for size in x.shape[2:]):
        chip_may_differ(
            f"{x.name} is {x.shape}, but the vendor's page asks for last two sizes that are "
            "multiples of 32, up to 4096"
        )


@graph_operator("ScaledMaskedSoftmax", "x mask", "y", _NO_FIXED_MASK)
def masked_softmax(
    chip: Chip, x: TensorArg, mask: TensorArg, y: TensorArg, scale: float = 1.0
) -> Launch:
    _check_scores(x, mask, y)
    return softmax_launch(x, mask, scale, y)


@graph_operator("ScaledMaskedSoftmaxGrad", "y_grad y mask", "x_grad", _NO_FIXED_MASK)
def masked_softmax_grad(
    chip: Chip,
    y_grad: TensorArg,
    y: TensorArg,
    mask: TensorArg,
    x_grad: TensorArg,
    scale: float = 1.0,
) -> Launch:
    _check_scores(y_grad, mask, y, x_grad)
    return gradient_launch(y_grad, y, mask, scale, x_grad)


def _check_state(
    inputs: Sequence[TensorArg], outputs: Sequence[TensorArg], *others: TensorArg | None
) -> None:
    checks.require_dtype(dt.FLOATS, inputs[0])
    checks.require_same_dtype(*inputs, *outputs, *others)
    checks.require_same_shape(*inputs, *outputs, *others)
    for before, after in zip(inputs, outputs, strict=True):
        if (before.address, before.offset) != (after.address, after.offset):
            raise not_emulated(f"{after.name} in other memory than {before.name}")


@graph_operator(
    "ApplyAdamW",
    "var m v beta1_power beta2_power lr weight_decay beta1 beta2 epsilon grad max_grad_norm",
    "var_out m_out v_out",
)
def apply_adamw(
    chip: Chip,
    var: TensorArg,
    m: TensorArg,
    v: TensorArg,
    beta1_power: Array,
    beta2_power: Array,
    lr: Array,
    weight_decay: Array,
    beta1: Array,
    beta2: Array,
    epsilon: Array,
    grad: TensorArg,
    max_grad_norm: TensorArg | None,
    var_out: TensorArg,
    m_out: TensorArg,
    v_out: TensorArg,
    amsgrad: bool = False,
    maximize: bool = False,
) -> Launch:
    outputs = [var_out, m_out, v_out]
    _check_state([var, m, v], outputs, grad, max_grad_norm)
    checks.require(max_grad_norm or not amsgrad, "max_grad_norm is left out, but amsgrad needs it")
    settings = [beta1_power, beta2_power, lr, weight_decay, beta1, beta2, epsilon]
    kernel = functools.partial(adamw_step, settings, maximize)
    return Launch(kernel, [grad, max_grad_norm if amsgrad else None], outputs, fills_outputs=True)


@graph_operator(
    "ApplyAdamD",
    "var m v beta1_power beta2_power lr beta1 beta2 epsilon grad",
    "var_out m_out v_out",
)
def apply_adam(
    chip: Chip,
    var: TensorArg,
    m: TensorArg,
    v: TensorArg,
    beta1_power: Array,
    beta2_power: Array,
    lr: Array,
    beta1: Array,
    beta2: Array,
    epsilon: Array,
    grad: TensorArg,
    var_out: TensorArg,
    m_out: TensorArg,
    v_out: TensorArg,
    use_locking: bool = False,
    use_nesterov: bool = False,
) -> Launch:
    outputs = [var_out, m_out, v_out]
    _check_state([var, m, v], outputs, grad)
    settings = [beta1_power, beta2_power, lr, beta1, beta2, epsilon]
    kernel = functools.partial(adam_step, settings, use_nesterov)
    return Launch(kernel, [grad], outputs, fills_outputs=True)
