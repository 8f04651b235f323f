"""Losses that compare a prediction with a target element by element, and their gradients."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, tensors_in
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.losses.formulas import (
    Formula,
    gradient_of,
    loss_of,
    loss_rule,
    sigmoid,
    softplus,
)
from aclnn_py.operators.losses.reduction import (
    BATCH_MEAN,
    MEAN,
    MEAN_BY_DEFAULT,
    NONE,
    SUM,
    check_reduction,
    known_or,
)

_WITH_BETA = {**MEAN_BY_DEFAULT, "beta": 1.0}
_WITH_LOG_TARGET = {**MEAN_BY_DEFAULT, "logTarget": False}


def _gradient_rule(chip: Chip, grad: TensorArg, self: TensorArg, *others: Any) -> Output:
    return Output(checks.broadcast_shape(grad, self, *tensors_in(others)), self.dtype)


def _like_target(
    chip: Chip, grad: TensorArg, self: TensorArg, target: TensorArg, *others: Any
) -> Output:
    return like(target)


def _declare_loss(name: str, formula: Formula, checks_reduction: bool = True) -> None:
    @operator(name, loss_rule, dtypes=dt.FLOATS, checks="main", defaults=MEAN_BY_DEFAULT)
    def plan(
        chip: Chip, self: TensorArg, target: TensorArg, reduction: int, out: TensorArg
    ) -> Launch:
        checks.require_dtype(dt.FLOATS, self, target, out)
        if not checks_reduction:
            reduction = known_or(reduction, SUM)
        _check_reduction_to_scalar(reduction, out)
        return loss_of(formula, [self, target], reduction, out)


def _check_reduction_to_scalar(reduction: int, out: TensorArg) -> None:
    check_reduction(reduction)
    if reduction != NONE:
        checks.require_shape((), out)


def _declare_gradient(name: str, slope: Formula, mixes_dtypes: bool = True) -> None:
    @operator(name, _gradient_rule, dtypes=dt.FLOATS, checks="main", defaults=MEAN_BY_DEFAULT)
    def plan(
        chip: Chip,
        grad: TensorArg,
        self: TensorArg,
        target: TensorArg,
        reduction: int,
        out: TensorArg,
    ) -> Launch:
        checks.require_dtype(dt.FLOATS, grad, self, target, out)
        if not mixes_dtypes:
            checks.require_same_dtype(self, grad, target)
        check_reduction(reduction)
        return gradient_of(slope, grad, [self, target], reduction, out)


_declare_loss("aclnnMseLoss", lambda x, y: np.square(x - y))
_declare_loss("aclnnSoftMarginLoss", lambda x, y: softplus(-x * y), checks_reduction=False)
_declare_gradient("aclnnMseLossBackward", lambda x, y: 2 * (x - y), mixes_dtypes=False)
_declare_gradient("aclnnSoftMarginLossBackward", lambda x, y: -y * sigmoid(-x * y))
_declare_gradient("aclnnL1LossBackward", lambda x, y: np.sign(x - y))

_L1_DTYPES = (*dt.FLOATS, dt.INT64)


@operator("aclnnL1Loss", loss_rule, dtypes=_L1_DTYPES, checks="all", defaults=MEAN_BY_DEFAULT)
def l1_loss(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, out: TensorArg
) -> Launch:
    _check_reduction_to_scalar(reduction, out)
    dtype = promote(self.dtype, target.dtype)
    both = f"self is {self.dtype} and target is {target.dtype}"
    checks.require(dtype in _L1_DTYPES, f"{both}; they must promote to {checks.one_of(_L1_DTYPES)}")
    checks.require(reduction != MEAN or dtype.is_floating, f"{both}; a mean needs a floating one")
    checks.require(
        reduction != NONE or self.dtype.is_floating or not target.dtype.is_floating,
        f"{both}; with no reduction, a floating target needs a floating self",
    )
    checks.require_castable(dtype, out)
    return loss_of(lambda x, y: np.abs(x - y), [self, target], reduction, out)


def _check_beta(beta: float) -> None:
    checks.require(beta >= 0, f"beta is {beta}; it cannot be negative")


@operator("aclnnSmoothL1Loss", loss_rule, dtypes=dt.FLOATS, checks="main", defaults=_WITH_BETA)
def smooth_l1_loss(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, beta: float, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, self, target)
    checks.require_castable(self.dtype, out)
    check_reduction(reduction)
    _check_beta(beta)

    def formula(x: Array, y: Array) -> Any:
        gap = np.abs(x - y)
        near = np.minimum(gap, beta)
        return near / beta * (gap - near / 2) if beta else gap

    return loss_of(formula, [self, target], reduction, out)


@operator(
    "aclnnSmoothL1LossBackward", _gradient_rule, dtypes=dt.FLOATS, checks="all", defaults=_WITH_BETA
)
def smooth_l1_loss_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    target: TensorArg,
    reduction: int,
    beta: float,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad, self, target, out)
    check_reduction(reduction)
    _check_beta(beta)

    def slope(x: Array, y: Array) -> Any:
        return np.clip((x - y) / beta, -1, 1) if beta else np.sign(x - y)

    return gradient_of(slope, grad, [self, target], reduction, out)


def _probability_and_log(target: Array, is_log: bool) -> tuple[Array, Array]:
    """The log of a zero probability reads as 0, since it is only ever multiplied by that zero."""
    if is_log:
        return np.exp(target), target
    return target, np.log(np.where(target == 0, np.ones_like(target), target))


@operator("aclnnKlDiv", loss_rule, dtypes=dt.FLOATS, checks="main", defaults=_WITH_LOG_TARGET)
def kl_div(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, log_target: bool, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, self, target, out)
    check_reduction(reduction, last=BATCH_MEAN)

    def formula(x: Array, y: Array) -> Any:
        probability, log = _probability_and_log(y, log_target)
        return probability * (log - x)

    return loss_of(formula, [self, target], reduction, out)


def _kl_slope_of_self(x: Array, y: Array, is_log: bool) -> Any:
    return -np.exp(y) if is_log else -y


def _kl_slope_of_target(x: Array, y: Array, is_log: bool) -> Any:
    probability, log = _probability_and_log(y, is_log)
    return (log - x + 1) * (probability if is_log else probability != 0)


def _declare_kl_gradient(name: str, slope: Formula, of_target: bool) -> None:
    @operator(
        name,
        _like_target if of_target else like_second,
        dtypes=dt.FLOATS,
        checks="main",
        defaults=_WITH_LOG_TARGET,
    )
    def plan(
        chip: Chip,
        grad: TensorArg,
        self: TensorArg,
        target: TensorArg,
        reduction: int,
        log_target: bool,
        out: TensorArg,
    ) -> Launch:
        checks.require_dtype(dt.FLOATS, grad, self, target, out)
        checks.require_same_dtype(out, target if of_target else None)
        reduction = known_or(reduction, NONE, last=BATCH_MEAN)
        checks.require(
            checks.broadcast_shape(grad, self, target) == checks.broadcast_shape(self, target),
            f"gradOutput is {grad.shape}; it must fit the common shape of self and target",
        )
        model = target if of_target else self
        return gradient_of(
            partial(slope, is_log=log_target), grad, [self, target], reduction, out, model
        )


_declare_kl_gradient("aclnnKlDivBackward", _kl_slope_of_self, of_target=False)
_declare_kl_gradient("aclnnKlDivTargetBackward", _kl_slope_of_target, of_target=True)
