"""Connectionist temporal classification: the likelihood of a target over all of its alignments.

A target's states are its labels with a blank before, between and after them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_TARGET_DTYPES = (dt.INT32, dt.INT64, dt.BOOL, dt.FLOAT32, dt.FLOAT16)
_DEFAULTS = {"blank": 0, "zeroInfinity": False}


class _Batch(NamedTuple):
    steps: int
    classes: int
    input_lengths: Shape
    target_lengths: Shape
    blank: int

    def sequences(self, log_probs: Array, targets: Array) -> Iterator[tuple[Array, Array]]:
        """Each sample's log-probabilities as (time, class), and the classes of its states."""
        log_probs = widen(log_probs).reshape(self.steps, -1, self.classes)
        rows = (
            list(targets)
            if targets.ndim == 2
            else np.split(targets, np.cumsum(self.target_lengths))
        )
        for sample, length in enumerate(self.target_lengths):
            states = np.full(2 * length + 1, self.blank)
            states[1::2] = rows[sample][:length]
            if states.min() < 0 or states.max() >= self.classes:
                raise device_fault(f"targets holds a value outside 0..{self.classes - 1}")
            yield log_probs[: self.input_lengths[sample], sample], states


def _batch_of(
    log_probs: TensorArg,
    targets: TensorArg,
    input_lengths: Shape,
    target_lengths: Shape,
    blank: int,
) -> _Batch:
    checks.require_dtype(dt.ALL_FLOATS, log_probs)
    checks.require_dtype(_TARGET_DTYPES, targets)
    checks.require_rank([2, 3], log_probs)
    checks.require_rank([1, 2], targets)
    steps, size, classes = log_probs.shape[0], math.prod(log_probs.shape[1:-1]), log_probs.shape[-1]
    checks.require(steps > 0, f"logProbs is {log_probs.shape}; it needs a time step")
    checks.require(0 <= blank < classes, f"blank is {blank}; it must be in 0..{classes - 1}")
    checks.require(
        len(input_lengths) == size and all(0 <= each <= steps for each in input_lengths),
        f"inputLengths is {input_lengths}; it must have {size} entries in 0..{steps}",
    )
    checks.require(
        len(target_lengths) == size and all(each >= 0 for each in target_lengths),
        f"the target lengths are {target_lengths}; there must be {size}, none negative",
    )
    if targets.rank == 1:
        checks.require_shape((sum(target_lengths),), targets)
    else:
        checks.require_shape((size, max((targets.shape[1], *target_lengths))), targets)
    return _Batch(steps, classes, input_lengths, target_lengths, blank)


def _arrivals(emissions: Array, states: Array) -> Array:
    """The log-probability of coming to each state at each step, before that step's emission."""
    arrivals = np.full_like(emissions, -np.inf)
    arrivals[:1, :2] = 0
    may_skip = states[2:] != states[:-2]
    for step in range(1, len(emissions)):
        before, now = arrivals[step - 1] + emissions[step - 1], arrivals[step]
        now[:] = before
        np.logaddexp(now[1:], before[:-1], out=now[1:])
        np.logaddexp(now[2:], before[:-2], out=now[2:], where=may_skip)
    return arrivals


def _rule(
    chip: Chip,
    log_probs: TensorArg,
    targets: TensorArg,
    input_lengths: Shape,
    target_lengths: Shape,
    *others: Any,
) -> tuple[Output, Output]:
    width = 2 * max(target_lengths, default=0) + 1
    if not chip.is_950:
        width = math.ceil(width / 8) * 8
    alpha = (len(input_lengths), *log_probs.shape[:1], width)
    return Output(log_probs.shape[1:-1], log_probs.dtype), Output(alpha, log_probs.dtype)


@operator("aclnnCtcLoss", _rule, out=2, dtypes=dt.ALL_FLOATS, checks="main", defaults=_DEFAULTS)
def ctc_loss(
    chip: Chip,
    log_probs: TensorArg,
    targets: TensorArg,
    input_lengths: Shape,
    target_lengths: Shape,
    blank: int,
    zero_infinity: bool,
    loss_out: TensorArg,
    alpha_out: TensorArg,
) -> Launch:
    """As in PyTorch, zeroInfinity acts on the gradient; zeroing the loss is left to the caller."""
    batch = _batch_of(log_probs, targets, input_lengths, target_lengths, blank)
    loss, alpha = _rule(chip, log_probs, targets, input_lengths, target_lengths)
    checks.require_output(loss, loss_out)
    checks.require_output(alpha, alpha_out)

    def kernel(scores: Array, labels: Array) -> tuple[Array, Array]:
        losses, alphas = [], np.full(alpha_out.shape, -np.inf)
        for sample, (sequence, states) in enumerate(batch.sequences(scores, labels)):
            alpha = _arrivals(sequence[:, states], states) + sequence[:, states]
            alphas[sample, : len(alpha), : len(states)] = alpha
            if len(alpha):
                losses.append(-np.logaddexp.reduce(alpha[-1, -2:]))
            else:
                losses.append(0 if len(states) == 1 else np.inf)
        return np.reshape(losses, loss_out.shape), alphas

    return (
        NOTHING
        if log_probs.is_empty
        else Launch(kernel, [log_probs, targets], [loss_out, alpha_out])
    )


@operator(
    "aclnnCtcLossBackward", like_second, dtypes=dt.ALL_FLOATS, checks="main", defaults=_DEFAULTS
)
def ctc_loss_backward(
    chip: Chip,
    grad: TensorArg,
    log_probs: TensorArg,
    targets: TensorArg,
    input_lengths: Shape,
    target_lengths: Shape,
    loss: TensorArg,
    alpha: TensorArg,
    blank: int,
    zero_infinity: bool,
    out: TensorArg,
) -> Launch:
    checks.require_rank([3], log_probs, alpha)
    batch = _batch_of(log_probs, targets, input_lengths, target_lengths, blank)
    checks.require_same_dtype(log_probs, grad, loss, alpha, out)
    checks.require_shape((len(input_lengths),), grad, loss)
    width = max(alpha.shape[2], 2 * max(target_lengths, default=0) + 1)
    checks.require_shape((len(input_lengths), batch.steps, width), alpha)
    checks.require_same_shape(log_probs, out)

    def kernel(
        incoming: Array, scores: Array, labels: Array, losses: Array, alphas: Array
    ) -> Array:
        incoming, losses, alphas = widen(incoming), widen(losses), widen(alphas)
        result = np.zeros(out.shape, losses.dtype)
        for sample, (sequence, states) in enumerate(batch.sequences(scores, labels)):
            if zero_infinity and losses[sample] == np.inf:
                continue
            beta = np.flip(_arrivals(np.flip(sequence[:, states]), states[::-1]))
            visits = np.exp(alphas[sample, : len(beta), : len(states)] + beta + losses[sample])
            slopes = np.exp(sequence)
            np.subtract.at(slopes.T, states, visits.T)
            result[: len(slopes), sample] = slopes * incoming[sample]
        return result

    return (
        NOTHING if out.is_empty else Launch(kernel, [grad, log_probs, targets, loss, alpha], [out])
    )
