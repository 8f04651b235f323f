"""FlashAttentionScore and its gradient, in all their forms: what npu_fusion_attention calls."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.core import Attended
from aclnn_py.operators.attention.options import present, refuse_options
from aclnn_py.operators.attention.training_call import (
    STATISTIC_COPIES,
    Call,
    Gradients,
    Results,
    Saved,
)
from aclnn_py.operators.attention.training_checks import check_arguments, check_tiling
from aclnn_py.operators.attention.training_kernel import Inputs, backward, forward
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.signatures import declare

# The forms take batches, packed sequences, or both; the last also draw their own dropout.
_BATCHED, _PACKED, _EITHER = "batched", "packed", "either"


def _forward_rule(chip: Chip, call: Call) -> dict[str, Output]:
    query, _, value = call.sizes()
    statistic = query._replace(heads=call.head_num, size=STATISTIC_COPIES)
    of_rows = Output(statistic.shape_in("TND" if call.is_packed else "BNSD"), dt.FLOAT32)
    out = Output(query._replace(size=value.size).shape_in(call.input_layout), call.query.dtype)
    reserved = Output((0,), call.query.dtype)
    return dict(zip(Results._fields, (of_rows, of_rows, out, reserved), strict=True))


def _backward_rule(chip: Chip, call: Call, saved: Saved) -> dict[str, Output | None]:
    inputs = call.query, call.key, call.value, call.query_rope, call.key_rope, call.sink
    outputs = *(like(each) if each else None for each in inputs), Output((0,), call.query.dtype)
    return dict(zip(Gradients._fields, outputs, strict=True))


def _tiling_failure(form: str, chip: Chip, call: Call) -> Launch | None:
    """Refuses what phase one does. What the tiling refuses comes back as a launch that fails."""
    checks.require(
        form == _EITHER or call.is_packed == (form == _PACKED),
        f"inputLayout is {call.input_layout!r}; the VarLen and Unpadding forms are for TND, and "
        "only they",
    )
    check_arguments(chip, call)
    try:
        check_tiling(chip, call)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)
    if call.keep_prob < 1 and not present(call.drop_mask) and form != _EITHER:
        raise not_emulated("a keepProb below 1 with no dropMaskOptional")
    return None


def _reads(call: Call) -> list[TensorArg | None]:
    tensors = [getattr(call, field) for field in Inputs._fields]
    return [*tensors[:3], *map(present, tensors[3:])]


def _require_results(chip: Chip, call: Call, *tensors: TensorArg) -> None:
    for wanted, tensor in zip(_forward_rule(chip, call).values(), tensors, strict=False):
        checks.require_dtype([wanted.dtype], tensor)
        checks.require_shape(wanted.shape, tensor, status=checks.LATE)


def _reserved(tensor: TensorArg | None) -> TensorArg | None:
    return tensor if tensor and tensor.is_empty else None


def _forward(form: str, chip: Chip, call: Call, results: Results) -> Launch:
    maxima, sums, out, softmax = results
    if maxima.is_empty and sums.is_empty and out.is_empty:
        return NOTHING
    if failure := _tiling_failure(form, chip, call):
        return failure
    _require_results(chip, call, maxima, sums, out)

    def kernel(*arrays: Any) -> tuple[Array, ...]:
        return *forward(call, maxima.shape, out.shape, Inputs(*arrays)), np.zeros(())

    return Launch(
        kernel, _reads(call), [maxima, sums, out, _reserved(softmax)], needs_workspace=True
    )


def _backward(form: str, chip: Chip, call: Call, saved: Saved, gradients: Gradients) -> Launch:
    if gradients.dq_out.is_empty and gradients.dk_out.is_empty and gradients.dv_out.is_empty:
        return NOTHING
    refuse_options(saved.d_scale_dy, saved.d_scale_o)
    if failure := _tiling_failure(form, chip, call):
        return failure
    for like_out in (saved.attention_in, saved.dy):
        _require_results(chip, call, saved.softmax_max, saved.softmax_sum, like_out)
    writes: list[TensorArg | None] = []
    for wanted, out in zip(
        _backward_rule(chip, call, saved).values(), gradients[:-1], strict=False
    ):
        writes.append(wanted and out)
        if wanted:
            checks.require_dtype([wanted.dtype], out)
            checks.require_shape(wanted.shape, out, status=checks.LATE)

    def kernel(
        out: Array, maxima: Array, sums: Array, dy: Array, *arrays: Any
    ) -> tuple[Array, ...]:
        return *backward(call, Inputs(*arrays), Attended(out, maxima, sums, dy)), np.zeros(())

    reads = [saved.attention_in, saved.softmax_max, saved.softmax_sum, saved.dy, *_reads(call)]
    return Launch(kernel, reads, [*writes, _reserved(gradients.dpse_out)], needs_workspace=True)


for _form, _name, _gradient in (
    (_BATCHED, "aclnnFlashAttentionScore", "aclnnFlashAttentionScoreGrad"),
    (_BATCHED, "aclnnFlashAttentionScoreV2", "aclnnFlashAttentionScoreGradV2"),
    (_BATCHED, "aclnnFlashAttentionScoreV3", "aclnnFlashAttentionScoreGradV3"),
    (_EITHER, "aclnnFlashAttentionScoreV4", "aclnnFlashAttentionScoreGradV4"),
    (_PACKED, "aclnnFlashAttentionVarLenScore", "aclnnFlashAttentionUnpaddingScoreGrad"),
    (_PACKED, "aclnnFlashAttentionVarLenScoreV2", "aclnnFlashAttentionUnpaddingScoreGradV2"),
    (_PACKED, "aclnnFlashAttentionVarLenScoreV3", "aclnnFlashAttentionUnpaddingScoreGradV3"),
    (_PACKED, "aclnnFlashAttentionVarLenScoreV4", "aclnnFlashAttentionUnpaddingScoreGradV4"),
    (_PACKED, "aclnnFlashAttentionVarLenScoreV5", "aclnnFlashAttentionUnpaddingScoreGradV5"),
):
    _dtypes = PerChip(() if _form == _EITHER else dt.FLOATS, dt.FLOATS)
    _note = "8-bit floats" if _form == _EITHER else ""
    declare(
        _name, (Call, Results), _forward_rule, partial(_forward, _form), _dtypes, "main", note=_note
    )
    declare(
        _gradient,
        (Call, Saved, Gradients),
        _backward_rule,
        partial(_backward, _form),
        _dtypes,
        "main",
        note=_note,
    )
