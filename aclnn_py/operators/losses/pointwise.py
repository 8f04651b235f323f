"""Losses that compare a prediction with a target element by element, and their gradients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, tensors_in
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.refusal import late_refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.losses.reduction import (
    BATCH_MEAN,
    MEAN,
    MEAN_BY_DEFAULT,
    NONE,
    SUM,
    check_reduction,
    divisor,
    loss_shape,
    require_single,
)

# Gets the prediction, the target and any weights, where an absent weight is 1.
Formula: TypeAlias = Callable[..., Any]

_LEAST_LOG = -100
_LEAST_VARIANCE = 1e-12
_WITH_BETA = {**MEAN_BY_DEFAULT, "beta": 1.0}
_WITH_LOG_TARGET = {**MEAN_BY_DEFAULT, "logTarget": False}


def _loss_rule(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, *options: Any
) -> Output:
    shape = loss_shape(reduction, checks.broadcast_shape(self, target))
    return Output(shape, promote(self.dtype, target.dtype))


def _weighted_rule(chip: Chip, self: TensorArg, target: TensorArg, *others: Any) -> Output:
    return Output(loss_shape(others[-1], self.shape), target.dtype)


def _gradient_rule(chip: Chip, grad: TensorArg, self: TensorArg, *others: Any) -> Output:
    return Output(checks.broadcast_shape(grad, self, *tensors_in(others)), self.dtype)


def _logits_gradient_rule(
    chip: Chip, grad: TensorArg, self: TensorArg, target: TensorArg, *others: Any
) -> Output:
    return like(self, target.dtype)


def _like_target(
    chip: Chip, grad: TensorArg, self: TensorArg, target: TensorArg, *others: Any
) -> Output:
    return like(target)


def _operands(tensors: Sequence[TensorArg | None]) -> tuple[Shape, Callable[..., list[Array]]]:
    """The tensors' common shape, and a function that brings their arrays to one dtype."""
    checks.require_max_rank(*tensors)
    dtype = promote(*(each.dtype for each in tensors if each is not None))

    def promoted(*arrays: Array | None) -> list[Array]:
        return [round_to(np.ones(()) if each is None else each, dtype) for each in arrays]

    return checks.broadcast_shape(*tensors), promoted


def _loss(
    formula: Formula, tensors: Sequence[TensorArg | None], reduction: int, out: TensorArg
) -> Launch:
    shape, promoted = _operands(tensors)
    if reduction == NONE:
        checks.require_shape(shape, out)
    else:
        require_single(out)

    def kernel(*arrays: Array | None) -> Array:
        losses = formula(*promoted(*arrays))
        if reduction != NONE:
            losses = losses.sum() if reduction == SUM else losses.sum() / divisor(reduction, shape)
        return np.asarray(losses)

    return Launch(kernel, tensors, [out])


def _gradient(
    slope: Formula,
    grad: TensorArg,
    tensors: Sequence[TensorArg | None],
    reduction: int,
    out: TensorArg,
    model: TensorArg | None = None,
) -> Launch:
    """`out` has the operands' common shape, unless it is summed down to that of `model`."""
    shape, promoted = _operands([grad, *tensors])
    checks.require_shape(model.shape if model else shape, out)
    padded = (1,) * (len(shape) - out.rank) + out.shape
    spread_axes = tuple(axis for axis, size in enumerate(shape) if size != padded[axis])

    def kernel(*arrays: Array | None) -> Array:
        incoming, *others = promoted(*arrays)
        result = np.broadcast_to(incoming * slope(*others) / divisor(reduction, shape), shape)
        return np.asarray(result.sum(spread_axes)).reshape(out.shape)

    return NOTHING if out.is_empty else Launch(kernel, [grad, *tensors], [out])


def _sigmoid(x: Array) -> Any:
    return np.exp(-np.logaddexp(0, -x, dtype=x.dtype))


def _softplus(x: Array) -> Any:
    return np.logaddexp(0, x, dtype=x.dtype)


def _declare_loss(name: str, formula: Formula) -> None:
    @operator(name, _loss_rule, dtypes=dt.FLOATS, checks="main", defaults=MEAN_BY_DEFAULT)
    def plan(
        chip: Chip, self: TensorArg, target: TensorArg, reduction: int, out: TensorArg
    ) -> Launch:
        checks.require_dtype(dt.FLOATS, self, target, out)
        _check_reduction_to_scalar(reduction, out)
        return _loss(formula, [self, target], reduction, out)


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
        return _gradient(slope, grad, [self, target], reduction, out)


_declare_loss("aclnnMseLoss", lambda x, y: np.square(x - y))
_declare_loss("aclnnSoftMarginLoss", lambda x, y: _softplus(-x * y))
_declare_gradient("aclnnMseLossBackward", lambda x, y: 2 * (x - y), mixes_dtypes=False)
_declare_gradient("aclnnSoftMarginLossBackward", lambda x, y: -y * _sigmoid(-x * y))
_declare_gradient("aclnnL1LossBackward", lambda x, y: np.sign(x - y))

_L1_DTYPES = (*dt.FLOATS, dt.INT64)


@operator("aclnnL1Loss", _loss_rule, dtypes=_L1_DTYPES, checks="all", defaults=MEAN_BY_DEFAULT)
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
    return _loss(lambda x, y: np.abs(x - y), [self, target], reduction, out)


def _check_beta(beta: float) -> None:
    checks.require(beta >= 0, f"beta is {beta}; it cannot be negative")


@operator("aclnnSmoothL1Loss", _loss_rule, dtypes=dt.FLOATS, checks="main", defaults=_WITH_BETA)
def smooth_l1_loss(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, beta: float, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, self, target)
    checks.require_castable(self.dtype, out)
    check_reduction(reduction)
    _check_beta(beta)

    def formula(x: Array, y: Array) -> Any:
        gap = np.abs(x - y)
        return np.where(gap < beta, gap * gap / (2 * beta), gap - beta / 2)

    return _loss(formula, [self, target], reduction, out)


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
        return np.where(np.abs(x - y) < beta, (x - y) / beta, np.sign(x - y))

    return _gradient(slope, grad, [self, target], reduction, out)


def _require_within(self: TensorArg, *tensors: TensorArg | None) -> None:
    shape = checks.broadcast_shape(self, *tensors)
    message = f"the operands broadcast to {shape}; they must fit self, which is {self.shape}"
    checks.require(shape == self.shape, message)


@operator(
    "aclnnBinaryCrossEntropy",
    _weighted_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=MEAN_BY_DEFAULT,
)
def binary_cross_entropy(
    chip: Chip,
    self: TensorArg | None,
    target: TensorArg | None,
    weight: TensorArg | None,
    reduction: int,
    out: TensorArg | None,
) -> Launch:
    if self is None or target is None or out is None:
        raise late_refusal("self, target and out cannot be NULL")
    checks.require_dtype(dt.FLOATS, self, target, weight, out)
    if weight is not None:
        checks.require_same_dtype(self, target, weight, out)
    checks.require_same_shape(self, target)
    check_reduction(reduction)
    _require_within(self, weight)

    def formula(x: Array, y: Array, w: Array) -> Any:
        log_yes, log_no = np.maximum(np.log(x), _LEAST_LOG), np.maximum(np.log1p(-x), _LEAST_LOG)
        return -w * (y * log_yes + (1 - y) * log_no)

    return _loss(formula, [self, target, weight], reduction, out)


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

    return _gradient(slope, grad, [self, target, weight], reduction, out)


def _check_logits(self: TensorArg, target: TensorArg, reduction: int, out: TensorArg) -> None:
    checks.require_dtype(dt.FLOATS, self, target)
    checks.require_same_dtype(target, out)
    checks.require_same_shape(self, target)
    check_reduction(reduction)


@operator(
    "aclnnBinaryCrossEntropyWithLogits",
    _weighted_rule,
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
        return w * (positive * y * _softplus(-x) + (1 - y) * _softplus(x))

    return _loss(formula, [self, target, weight, pos_weight], reduction, out)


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
        return w * ((1 - y) * _sigmoid(x) - positive * y * _sigmoid(-x))

    return _gradient(slope, grad, [self, target, weight, pos_weight], reduction, out)


def _probability_and_log(target: Array, is_log: bool) -> tuple[Array, Array]:
    """The log of a zero probability reads as 0, since it is only ever multiplied by that zero."""
    if is_log:
        return np.exp(target), target
    return target, np.log(np.where(target == 0, np.ones_like(target), target))


@operator("aclnnKlDiv", _loss_rule, dtypes=dt.FLOATS, checks="main", defaults=_WITH_LOG_TARGET)
def kl_div(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, log_target: bool, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, self, target, out)
    check_reduction(reduction, last=BATCH_MEAN)

    def formula(x: Array, y: Array) -> Any:
        probability, log = _probability_and_log(y, log_target)
        return probability * (log - x)

    return _loss(formula, [self, target], reduction, out)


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
        check_reduction(reduction, last=BATCH_MEAN)
        checks.require(
            checks.broadcast_shape(grad, self, target) == checks.broadcast_shape(self, target),
            f"gradOutput is {grad.shape}; it must fit the common shape of self and target",
        )
        model = target if of_target else self
        return _gradient(
            partial(slope, is_log=log_target), grad, [self, target], reduction, out, model
        )


_declare_kl_gradient("aclnnKlDivBackward", _kl_slope_of_self, of_target=False)
_declare_kl_gradient("aclnnKlDivTargetBackward", _kl_slope_of_target, of_target=True)
