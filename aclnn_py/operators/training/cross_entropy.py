"""Cross entropy of class indices, fused with its log-softmax."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.parallel import map_blocks, slices
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ, device_fault
from aclnn_py.operators.kit.registry import operator

_DEFAULTS = {"ignoreIndex": -100, "labelSmoothing": 0.0, "lseSquareScaleForZloss": 0.0}
_REDUCTIONS = ("mean", "sum", "none")
_TARGETS = PerChip((dt.INT64,), dt.INDEXES)


def _check(
    chip: Chip,
    scores: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    reduction: str,
    z_scale: float,
) -> None:
    checks.require_dtype(dt.FLOATS, scores)
    checks.require_dtype(dtypes_on(chip, _TARGETS), target)
    checks.require_dtype([dt.FLOAT32], weight)
    checks.require_rank([2], scores, status=TILING)
    checks.require(scores.shape[1], f"{scores.name} is {scores.shape}; it needs a class", TILING)
    checks.require_shape(scores.shape[:1], target, status=TILING)
    checks.require_shape(scores.shape[1:], weight, status=TILING)
    message = f"reduction is {reduction!r}; it must be {checks.one_of(_REDUCTIONS)}"
    checks.require(reduction in _REDUCTIONS, message, TILING)
    if z_scale:
        chip_may_differ(f"lseSquareScaleForZloss is {z_scale}, but CANN computes no z-loss")


class _Targets(NamedTuple):
    """Each with a row for each sample. An ignored sample has class 0 and weight 0."""

    classes: Array
    counted: Array
    weights: Array


def _targets(target: Array, weight: Array, ignore_index: int) -> _Targets:
    counted = target[:, None].astype(np.int64) != ignore_index
    classes = target[:, None] * counted
    outside = classes[(classes < 0) | (classes >= weight.size)]
    if outside.size:
        raise device_fault(f"target holds {outside[0]}, but the classes are 0..{weight.size - 1}")
    return _Targets(classes, counted, np.where(counted, weight[classes], np.float32(0)))


def _loss_rule(
    chip: Chip,
    input: TensorArg,
    target: TensorArg,
    weight: Any,
    reduction: str | None,
    ignore_index: int,
    smoothing: float,
    z_scale: float,
    return_zloss: bool,
) -> tuple[Output, ...]:
    rows, nothing = Output(input.shape[:1], input.dtype), Output((0,), input.dtype)
    loss = rows if reduction == "none" else Output((1,), input.dtype)
    return loss, like(input), loss if return_zloss else nothing, rows if z_scale else nothing


@operator(
    "aclnnCrossEntropyLoss",
    _loss_rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_DEFAULTS, "returnZloss": False},
)
def cross_entropy(
    chip: Chip,
    input: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    reduction: str | None,
    ignore_index: int,
    smoothing: float,
    z_scale: float,
    return_zloss: bool,
    loss: TensorArg,
    log_prob: TensorArg,
    zloss: TensorArg,
    lse: TensorArg,
) -> Launch:
    """The vendor never touches the two outputs of the z-loss."""
    reduction = reduction or "mean"
    checks.require_same_dtype(input, loss, log_prob, zloss, lse)
    _check(chip, input, target, weight, reduction, z_scale)
    message = f"labelSmoothing is {smoothing}; it must be in 0..1"
    checks.require(0 <= smoothing <= 1, message, TILING)
    checks.require_same_shape(input, log_prob, status=TILING)
    checks.require_size(input.shape[0] if reduction == "none" else 1, loss, status=TILING)
    if return_zloss:
        chip_may_differ("returnZloss is true, but CANN leaves zlossOut unwritten")
    samples, classes = input.shape

    def kernel(
        scores: Array, labels: Array, given: Array | None, result: Array, logs: Array, *_: Array
    ) -> None:
        weights = np.ones(classes, np.float32) if given is None else given
        targets = _targets(labels, weights, ignore_index)
        losses = np.zeros((samples, 1), np.float32)

        def work(rows: slice) -> None:
            block = widen(scores[rows])
            block = block - block.max(1, keepdims=True)
            block -= np.log(np.exp(block).sum(1, keepdims=True))
            store(logs[rows], block)
            picked = np.take_along_axis(block, targets.classes[rows], 1) * targets.weights[rows]
            if smoothing:
                spread = (block * weights).sum(1, keepdims=True)
                picked = (1 - smoothing) * picked + smoothing / classes * spread
            losses[rows] = np.where(targets.counted[rows], -picked, 0)

        map_blocks(work, slices(samples, classes))
        total = losses if reduction == "none" else losses.sum(keepdims=True)
        total = total / targets.weights.sum() if reduction == "mean" else total
        store(result, total.reshape(result.shape))

    writes = [loss, log_prob, zloss, lse]
    return Launch(kernel, [input, target, weight], writes, fills_outputs=True)


@operator(
    "aclnnCrossEntropyLossGrad", like_second, dtypes=dt.FLOATS, checks="main", defaults=_DEFAULTS
)
def cross_entropy_grad(
    chip: Chip,
    grad: TensorArg,
    log_prob: TensorArg,
    target: TensorArg,
    weight: TensorArg | None,
    grad_zloss: TensorArg | None,
    lse: TensorArg | None,
    reduction: str | None,
    ignore_index: int,
    smoothing: float,
    z_scale: float,
    out: TensorArg,
) -> Launch:
    reduction = reduction or "mean"
    checks.require_same_dtype(log_prob, grad, grad_zloss, lse, out)
    _check(chip, log_prob, target, weight, reduction, z_scale)
    checks.require_same_shape(log_prob, out, status=TILING)
    samples, classes = log_prob.shape
    checks.require_size(samples if reduction == "none" else 1, grad, status=TILING)

    def kernel(
        incoming: Array, logs: Array, labels: Array, given: Array | None, result: Array
    ) -> None:
        weights = np.ones(classes, np.float32) if given is None else given
        targets = _targets(labels, weights, ignore_index)
        shares = widen(incoming).reshape(-1, 1)
        shares = shares / targets.weights.sum() if reduction == "mean" else shares
        shares = np.where(targets.counted, shares, np.float32(0))
        picked, spread = shares * (1 - smoothing) * targets.weights, shares * (smoothing / classes)
        totals = picked + spread * weights.sum()

        def work(rows: slice) -> None:
            block = np.exp(widen(logs[rows]))
            block *= totals[rows]
            block[np.arange(len(block))[:, None], targets.classes[rows]] -= picked[rows]
            if smoothing:
                block -= spread[rows] * weights
            store(result[rows], block)

        map_blocks(work, slices(samples, classes))

    return Launch(kernel, [grad, log_prob, target, weight], [out], fills_outputs=True)
