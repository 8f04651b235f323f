"""The hinge loss between each of a sample's labelled classes and each of its other classes."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import map_blocks, slices
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.losses.reduction import (
    MEAN_BY_DEFAULT,
    NONE,
    SUM,
    divisor,
    known_or,
    loss_shape,
    require_single,
)


def _hinges(scores: Array, labels: Array) -> tuple[Array, Array]:
    """Each sample's loss, and which of its classes are labelled."""
    # A list of labels ends at its first negative entry.
    samples, places = np.nonzero(np.logical_and.accumulate(labels >= 0, axis=1))
    chosen = labels[samples, places]
    labelled = np.zeros(scores.shape, np.bool_)
    labelled[samples, chosen] = True
    thresholds = 1 - scores[samples, chosen]

    def hinges(block: slice) -> Array:
        margins = scores[samples[block]]
        margins += thresholds[block, None]
        np.copyto(margins, 0, where=labelled[samples[block]])
        return np.asarray(np.maximum(margins, 0, out=margins).sum(axis=1))

    sums = np.concatenate([(), *map_blocks(hinges, slices(len(chosen), scores.shape[1]))])
    return np.bincount(samples, sums, len(scores)) / scores.shape[1], labelled


def _rule(chip: Chip, self: TensorArg, target: TensorArg, reduction: int) -> tuple[Output, Output]:
    return Output(loss_shape(reduction, self.shape[:-1]), self.dtype), like(target, self.dtype)


@operator(
    "aclnnMultilabelMarginLoss",
    _rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=MEAN_BY_DEFAULT,
)
def multilabel_margin_loss(
    chip: Chip,
    self: TensorArg,
    target: TensorArg,
    reduction: int,
    out: TensorArg,
    is_target: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_dtype(dt.INDEXES, target)
    checks.require_same_dtype(self, out, is_target)
    checks.require_max_rank(self, limit=2)
    reduction = known_or(reduction, SUM)
    classes = math.prod(self.shape[-1:])
    checks.require(classes > 0, f"self is {self.shape}: no classes")
    if self.rank == 2 or target.rank > 1 or target.size != classes:
        checks.require_same_shape(self, target)
    if reduction == NONE and self.rank == 2:
        checks.require_shape(self.shape[:1], out)
    else:
        require_single(out, max_rank=1)
    if self.is_empty:
        return NOTHING
    checks.require_same_shape(target, is_target)

    def kernel(scores: Array, labels: Array) -> tuple[Array, Array]:
        scores, labels = widen(scores).reshape(-1, classes), labels.reshape(-1, classes)
        if labels.max() >= classes:
            raise device_fault(f"target holds {labels.max()}, but the classes are 0..{classes - 1}")
        losses, labelled = _hinges(scores, labels)
        total = losses if reduction == NONE else losses.sum() / divisor(reduction, losses.shape)
        return np.reshape(total, out.shape), labelled.reshape(is_target.shape)

    return Launch(kernel, [self, target], [out, is_target])
