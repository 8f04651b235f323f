"""Binary cross entropy, of probabilities or of logits, and its gradients."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.losses.formulas import gradient_of, loss_of, sigmoid, softplus
from aclnn_py.operators.losses.reduction import MEAN_BY_DEFAULT, NONE, check_reduction, loss_shape

_LEAST_LOG = -100
_LEAST_VARIANCE = 1e-12


def _probabilities_rule(
    chip: Chip, self: TensorArg, target: TensorArg, weight: TensorArg | None, reduction: int
) -> Output:
    """The vendor's page gives this one reduced loss an axis."""
    self = not_null(self, "self")
    return like(self) if reduction == NONE else Output((1,), self.dtype)


def _logits_rule(chip: Chip, self: TensorArg, target: TensorArg, *others: Any) -> Output:
    return Output(loss_shape(others[-1], self.shape), target.dtype)


def _logits_gradient_rule(
    chip: Chip, grad: TensorArg, self: TensorArg, target: TensorArg, *others: Any
) -> Output:
    return like(self, target.dtype)


def _require_within(self: TensorArg, *tensors: TensorArg | None) -> None:
    shape = checks.broadcast_shape(self, *tensors)
    message = f"the operands broadcast to {shape}; they must fit self, which is {self.shape}"
    checks.require(shape == self.shape, message)


@operator(
    "aclnnBinaryCrossEntropy",
    _probabilities_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**MEAN_BY_DEFAULT, "target": ...},
)
def binary_cross_entropy(
    chip: Chip,
    self: TensorArg | None,
    target: TensorArg | None,
    weight: TensorArg | None,
    reduction: int,
    out: TensorArg | None,
) -> Launch:
    self, target, out = not_null(self, "self"), not_null(target, "target"), not_null(out, "out")
    checks.require_dtype(dt.FLOATS, self, target, weight, out)
    if weight is not None:
        checks.require_same_dtype(self, target, weight, out)
    checks.require_same_shape(self, target)
    check_reduction(reduction)
    _require_within(self, weight)

    def formula(x: Array, y: Array, w: Array) -> Any:
        log_yes, log_no = np.maximum(np.log(x), _LEAST_LOG), np.maximum(np.log1p(-x), _LEAST_LOG)
        return -w * (y * log_yes + (1 - y) * log_no)

    return loss_of(formula, [self, target, weight], reduction, out)


@operator(
    "aclnnBinaryCrossEntropyBackward",
    like_second,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=MEAN_BY_DEFAULT,
)
def binary_cross_entropy_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    reduction: int,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad, self, target, weight, out)
    checks.require_same_format(self, target, weight)
    _require_within(self, grad, target, weight)
    check_reduction(reduction)

    def slope(x: Array, y: Array, w: Array) -> Any:
        return w * (x - y) / np.maximum(x * (1 - x), _LEAST_VARIANCE)

    return gradient_of(slope, grad, [self, target, weight], reduction, out)


def _check_logits(self: TensorArg, target: TensorArg, reduction: int, out: TensorArg) -> None:
    checks.require_dtype(dt.FLOATS, self, target)
    checks.require_same_dtype(target, out)
    checks.require_same_shape(self, target)
    check_reduction(reduction)


@operator(
    "aclnnBinaryCrossEntropyWithLogits",
    _logits_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=MEAN_BY_DEFAULT,
)
def binary_cross_entropy_with_logits(
    chip: Chip,
    self: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    pos_weight: TensorArg | None,
    reduction: int,
    out: TensorArg,
) -> Launch:
    _check_logits(self, target, reduction, out)
    _require_within(self, weight, pos_weight)

    def formula(x: Array, y: Array, w: Array, positive: Array) -> Any:
        return w * (positive * y * softplus(-x) + (1 - y) * softplus(x))

    return loss_of(formula, [self, target, weight, pos_weight], reduction, out)


@operator(
    "aclnnBinaryCrossEntropyWithLogitsBackward",
    _logits_gradient_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=MEAN_BY_DEFAULT,
)
def binary_cross_entropy_with_logits_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    pos_weight: TensorArg | None,
    reduction: int,
    out: TensorArg,
) -> Launch:
    _check_logits(self, target, reduction, out)
    checks.require_dtype(dt.FLOATS, grad, weight, pos_weight)
    checks.require_same_format(self, target, out)
    _require_within(self, grad, weight, pos_weight)

    def slope(x: Array, y: Array, w: Array, positive: Array) -> Any:
        return w * ((1 - y) * sigmoid(x) - positive * y * sigmoid(-x))

    return gradient_of(slope, grad, [self, target, weight, pos_weight], reduction, out)
