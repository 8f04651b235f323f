"""Cross entropy over one card's share of a vocabulary, in three steps with collectives between."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, store, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import fill_rows

_MAX_HIDDEN = 65534
_NO_SMOOTHING = {"labelSmoothing": 0.0}
_LOGITS_AT_ONCE = 1 << 22


def _check_product(input: TensorArg, weight: TensorArg, target: TensorArg) -> None:
    checks.require_dtype(dt.HALVES, input)
    checks.require_same_dtype(input, weight)
    checks.require_dtype(dt.INDEXES, target)
    checks.require_rank([2], input, weight)
    checks.require_shape((weight.shape[0], input.shape[1]), weight)
    checks.require_shape(input.shape[:1], target)


def _require_no_smoothing(smoothing: float) -> None:
    checks.require(not smoothing, f"labelSmoothing is {smoothing}; it must be 0")


def _softmax(logits: Array, peaks: Array, totals: Array) -> Array:
    shares: Array = np.exp(logits - peaks) / totals
    return shares


def _local_rule(
    chip: Chip, input: TensorArg, weight: TensorArg, target: TensorArg, start: int, end: int
) -> tuple[Output, ...]:
    checks.require_rank([2], input, weight)
    rows = input.shape[0]
    statistic, bits = Output((rows,), dt.FLOAT32), Output((-(-rows // 8),), dt.UINT8)
    logits = Output((rows, weight.shape[0]), input.dtype)
    return statistic, statistic, statistic, bits, like(target), logits


@operator(
    "aclnnFusedLinearOnlineMaxSum",
    _local_rule,
    out=6,
    dtypes=dt.HALVES,
    checks="main",
    unlisted_on="950",
)
def local_statistics(
    chip: Chip,
    input: TensorArg,
    weight: TensorArg,
    target: TensorArg,
    start: int,
    end: int,
    peaks: TensorArg,
    totals: TensorArg,
    predicted: TensorArg,
    mask: TensorArg,
    local: TensorArg,
    logits: TensorArg | None,
) -> Launch:
    """The kernel excludes `end`, whatever the vendor's page says."""
    _check_product(input, weight, target)
    outputs = peaks, totals, predicted, mask, local, logits
    for wanted, given in zip(
        _local_rule(chip, input, weight, target, start, end), outputs, strict=True
    ):
        checks.require_output(wanted, given)
    (rows, hidden), words = input.shape, weight.shape[0]
    message = f"weight is {weight.shape}; it needs a row, of up to {_MAX_HIDDEN} columns"
    checks.require(words and hidden <= _MAX_HIDDEN, message)
    checks.require(0 <= start <= end, f"the share is {start}..{end}; it must rise from 0 or more")

    def kernel(x: Array, table: Array, labels: Array, *results: Any) -> None:
        peak, total, picked, bits, classes, kept = results
        elsewhere = (labels < start) | (labels >= end)
        classes[...] = np.where(elsewhere, 0, labels - start)
        bits[...] = ~np.packbits(~elsewhere, bitorder="little")
        if classes.max() >= words:
            raise device_fault(f"target holds {start + classes.max()}, past weight's {words} rows")
        columns = widen(table).T
        for block in slices(rows, words, _LOGITS_AT_ONCE):
            scores = round_to(widen(x[block]) @ columns, input.dtype)
            if kept is not None:
                store(kept[block], scores)
            peak[block] = scores.max(1)
            scores -= peak[block, None]
            own = scores[np.arange(len(scores)), classes[block]]
            picked[block] = np.where(elsewhere[block], 0, own)
            total[block] = np.exp(scores, out=scores).sum(1)

    return Launch(kernel, [input, weight, target], outputs, fills_outputs=True) if rows else NOTHING


def _loss_rule(chip: Chip, peaks: TensorArg, *others: Any) -> tuple[Output, Output | None]:
    logits = others[-1]
    return like(peaks, dt.FLOAT32), logits and like(logits, dt.FLOAT32)


@operator(
    "aclnnFusedCrossEntropyLossWithMaxSum",
    _loss_rule,
    out=2,
    dtypes=[dt.FLOAT32],
    checks="main",
    defaults=_NO_SMOOTHING,
)
def loss(
    chip: Chip,
    peaks: TensorArg,
    totals: TensorArg,
    predicted: TensorArg,
    smoothing: float,
    input: TensorArg | None,
    weight: TensorArg | None,
    logits: TensorArg | None,
    out: TensorArg,
    softmax: TensorArg | None,
) -> Launch:
    """The vendor never reads `input` and `weight`."""
    message = "softMaxOutOptional is NULL, but the logits are given"
    checks.require(softmax or not logits, message, checks.NULL)
    softmax = softmax if logits else None
    checks.require_dtype([dt.FLOAT32], peaks, totals, predicted, out, softmax)
    checks.require_dtype(dt.FLOATS, logits)
    checks.require_shape((peaks.size,), peaks, totals, predicted, out)
    if logits is not None:
        checks.require_shape((peaks.size, *logits.shape[-1:]), logits, softmax)
    _require_no_smoothing(smoothing)

    def kernel(
        peak: Array, total: Array, picked: Array, scores: Array | None, *results: Any
    ) -> None:
        results[0][...] = np.log(total) - picked
        if scores is not None:
            fill_rows(
                lambda *blocks: [_softmax(*blocks)],
                [scores, peak[:, None], total[:, None]],
                results[1:],
            )

    return Launch(kernel, [peaks, totals, predicted, logits], [out, softmax], fills_outputs=True)


def _gradients_rule(
    chip: Chip, grad: TensorArg, input: TensorArg, weight: TensorArg, *others: Any
) -> tuple[Output, Output]:
    return like(input), like(weight)


@operator(
    "aclnnFusedLinearCrossEntropyLossGrad",
    _gradients_rule,
    out=2,
    dtypes=PerChip(dt.HALVES, ()),
    checks="main",
    defaults=_NO_SMOOTHING,
)
def gradients(
    chip: Chip,
    grad: TensorArg,
    input: TensorArg,
    weight: TensorArg,
    mask: TensorArg,
    local: TensorArg,
    smoothing: float,
    peaks: TensorArg | None,
    totals: TensorArg | None,
    softmax: TensorArg | None,
    input_grad: TensorArg,
    weight_grad: TensorArg,
) -> Launch:
    message = "softmaxOptional is NULL, so logitsMaxOptional and sumExpLogitsOptional are needed"
    checks.require(softmax or (peaks and totals), message, checks.NULL)
    saved = [None, None, softmax] if softmax else [peaks, totals, None]
    _check_product(input, weight, local)
    checks.require_dtype([dt.FLOAT32], grad, *saved)
    checks.require_dtype([dt.BOOL, dt.UINT8], mask)
    checks.require_format(
        [Format.ND], grad, input, weight, mask, local, *saved, input_grad, weight_grad
    )
    _require_no_smoothing(smoothing)
    rows, words = input.shape[0], weight.shape[0]
    checks.require_shape((rows,), grad, *saved[:2], mask if mask.dtype is dt.BOOL else None)
    checks.require_shape((rows, words), softmax)
    checks.require(
        mask.rank == 1 and 8 * mask.size >= rows, f"targetMask is {mask}; it needs {rows} bits"
    )
    checks.require(words >= 128 or not softmax, f"weight is {weight.shape}; it needs 128 rows")
    checks.require_output(like(input), input_grad)
    checks.require_output(like(weight), weight_grad)
    if input.is_empty or weight.is_empty:
        return NOTHING
    checks.require(not chip.is_950, "this chip does not have the operator", Status.RUNTIME_ERROR)

    def kernel(
        incoming: Array, x: Array, table: Array, bits: Array, classes: Array, known: list[Any]
    ) -> tuple[Array, Array]:
        elsewhere = bits if bits.dtype == bool else np.unpackbits(bits, bitorder="little")[:rows]
        if classes.min() < 0 or classes.max() >= words:
            raise device_fault(f"maskedTarget must be in 0..{words - 1}, for weight's rows")
        x, table, (peak, total, shares) = widen(x), widen(table), known
        of_x, of_table = np.empty(x.shape, np.float32), np.zeros(table.shape, np.float32)
        for block in slices(rows, words, _LOGITS_AT_ONCE):
            if shares is None:
                scores = round_to(x[block] @ table.T, input.dtype)
                slopes = _softmax(scores, peak[block, None], total[block, None])
            else:
                slopes = shares[block].copy()
            slopes[np.arange(len(slopes)), classes[block]] -= elsewhere[block] == 0
            slopes = round_to(slopes * incoming[block, None], input.dtype)
            of_x[block] = slopes @ table
            of_table += slopes.T @ x[block]
        return of_x, of_table

    return Launch(kernel, [grad, input, weight, mask, local, saved], [input_grad, weight_grad])
