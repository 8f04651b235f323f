"""The negative log-likelihood of each sample's class, for vectors and for images."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.losses.reduction import (
    MEAN,
    NONE,
    check_reduction,
    loss_shape,
    require_single,
)

_TARGET_DTYPES = (dt.INT64, dt.INT32, dt.UINT8)
_DEFAULTS = {"reduction": MEAN, "ignoreIndex": -100}


def _class_axis(self: TensorArg) -> int:
    return min(self.rank - 1, 1)


def _check(
    ranks: Sequence[int],
    self: TensorArg,
    target: TensorArg,
    weight: TensorArg,
    reduction: int,
    loss: TensorArg,
    total_weight: TensorArg,
) -> None:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_dtype(_TARGET_DTYPES, target)
    checks.require_same_dtype(self, weight)
    check_reduction(reduction)
    checks.require_rank(ranks, self)
    axis = _class_axis(self)
    checks.require_shape(self.shape[:axis] + self.shape[axis + 1 :], target)
    checks.require_shape((self.shape[axis],), weight)
    if reduction == NONE and self.rank > 1:
        checks.require_same_shape(target, loss)
    else:
        require_single(loss, max_rank=1)
    require_single(total_weight)


def _chosen(
    target: Array, weight: Array, ignore_index: int, axis: int
) -> tuple[Array, Array, Array]:
    """Each sample's class and weight, and whether it counts, with a class axis of length one."""
    classes = np.expand_dims(target, axis).astype(np.int64)
    counts = classes != ignore_index
    classes *= counts
    outside = classes[(classes < 0) | (classes >= weight.size)]
    if outside.size:
        raise device_fault(f"target holds {outside[0]}, but the classes are 0..{weight.size - 1}")
    return classes, np.where(counts, widen(weight)[classes], 0), counts


def _rule(
    chip: Chip, self: TensorArg, target: TensorArg, weight: TensorArg, reduction: int, ignored: int
) -> tuple[Output, Output]:
    total_weight = Output((), self.dtype).filled_if(reduction != NONE)
    return Output(loss_shape(reduction, target.shape), self.dtype), total_weight


def _declare_forward(name: str, ranks: Sequence[int]) -> None:
    @operator(name, _rule, out=2, dtypes=dt.FLOATS, checks="main", defaults=_DEFAULTS)
    def plan(
        chip: Chip,
        self: TensorArg,
        target: TensorArg,
        weight: TensorArg,
        reduction: int,
        ignore_index: int,
        out: TensorArg,
        total_weight: TensorArg,
    ) -> Launch:
        _check(ranks, self, target, weight, reduction, out, total_weight)
        checks.require_castable(self.dtype, out)
        checks.require_castable(self.dtype, total_weight)
        checks.require(target.is_empty or not weight.is_empty, f"self is {self.shape}: no classes")
        axis = _class_axis(self)

        def kernel(scores: Array, labels: Array, class_weights: Array) -> tuple[Array, Array]:
            classes, weights, counts = _chosen(labels, class_weights, ignore_index, axis)
            losses = np.where(
                counts, -widen(np.take_along_axis(scores, classes, axis)) * weights, 0
            )
            total = np.asarray(weights.sum())
            if reduction == NONE:
                return losses.reshape(out.shape), total
            return np.asarray(losses.sum() / total if reduction == MEAN else losses.sum()), total

        return Launch(
            kernel, [self, target, weight], [out, None if reduction == NONE else total_weight]
        )


def _declare_backward(name: str, ranks: Sequence[int]) -> None:
    @operator(name, like_second, dtypes=dt.FLOATS, checks="main", defaults=_DEFAULTS)
    def plan(
        chip: Chip,
        grad: TensorArg,
        self: TensorArg,
        target: TensorArg,
        weight: TensorArg,
        reduction: int,
        ignore_index: int,
        total_weight: TensorArg,
        out: TensorArg,
    ) -> Launch:
        _check(ranks, self, target, weight, reduction, grad, total_weight)
        checks.require_same_dtype(self, grad, total_weight, out if self.rank == 4 else None)
        checks.require_castable(self.dtype, out)
        checks.require_same_shape(self, out)
        axis = _class_axis(self)

        def kernel(
            incoming: Array, labels: Array, class_weights: Array, total: Array, result: Array
        ) -> None:
            classes, weights, counts = _chosen(labels, class_weights, ignore_index, axis)
            slopes = -weights * widen(incoming).reshape(classes.shape if grad.size > 1 else ())
            if reduction == MEAN:
                slopes /= widen(total).reshape(())
            result[...] = 0
            np.put_along_axis(result, classes, cast(np.where(counts, slopes, 0), out.dtype), axis)

        if self.is_empty:
            return NOTHING
        return Launch(kernel, [grad, target, weight, total_weight], [out], fills_outputs=True)


_declare_forward("aclnnNLLLoss", ranks=(1, 2))
_declare_forward("aclnnNLLLoss2d", ranks=(4,))
_declare_backward("aclnnNLLLossBackward", ranks=(1, 2))
_declare_backward("aclnnNLLLoss2dBackward", ranks=(4,))
