"""FlashAttentionScore and its gradient, and the V4 forms that the 950 adds.

The chip reads neither paddingMaskOptional nor the softmax tensor, which are reserved.
"""

from __future__ import annotations

from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.attention.problem import Attention, Options
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator

_NOTE = "layout TND, sparseMode 5 to 8, position shifts, prefixes"
_V4_NOTE = f"{_NOTE}, sinks, rope inputs, float8"
_ON_950_ONLY = PerChip(on_910b=(), on_950=dt.FLOATS)


def _rule(
    chip: Chip, query: TensorArg, key: TensorArg, value: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    at = next(i for i, each in enumerate(others) if isinstance(each, str))
    heads, layout = others[at - 1 : at + 1]
    statistic = Output(
        (query.shape[layout.find("B")], heads, query.shape[layout.find("S")], 8), dt.FLOAT32
    )
    width = query.shape[-1] * value.shape[-1] // max(key.shape[-1], 1)
    return statistic, statistic, Output((*query.shape[:-1], width), query.dtype)


def _gradient_rule(chip: Chip, *inputs: Any) -> tuple[Output, ...]:
    return tuple(map(like, inputs[:3]))


def _refuse_extras(*tensors: TensorArg | None, **arrays: Shape | None) -> None:
    given = [each.name for each in tensors if each is not None and not each.is_empty]
    given += [name for name, values in arrays.items() if values]
    if given:
        raise not_emulated(f"attention with {given[0]}")


def _check_v4(chip: Chip, query: TensorArg, pse_type: int, softmax_layout: str | None) -> None:
    if chip.is_950 and query.dtype.is_floating and query.dtype.bits == 8:
        raise not_emulated(f"attention in {query.dtype}")
    checks.require_dtype(dtypes_on(chip, _ON_950_ONLY), query)
    message = f"pseType is {pse_type}; with no position shift it must be 0 or 1"
    checks.require(pse_type in (0, 1), message)
    if softmax_layout:
        raise not_emulated(f"the softmax layout {softmax_layout!r}")


@operator(
    "aclnnFlashAttentionScore",
    _rule,
    out="softmaxMaxOut softmaxSumOut attentionOutOut",
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
)
def score(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    shift: TensorArg | None,
    drop_mask: TensorArg | None,
    padding_mask: TensorArg | None,
    mask: TensorArg | None,
    prefix: Shape | None,
    scale: float,
    keep_prob: float,
    pre_tokens: int,
    next_tokens: int,
    heads: int,
    layout: str,
    inner_precise: int,
    sparse_mode: int,
    maxima: TensorArg,
    sums: TensorArg,
    softmax: TensorArg | None,
    out: TensorArg,
) -> Launch:
    if maxima.is_empty and sums.is_empty and out.is_empty:
        return NOTHING
    _refuse_extras(shift, prefixOptional=prefix)
    options = Options(
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, inner_precise, sparse_mode
    )
    return Attention(query, key, value, drop_mask, mask, options).forward(maxima, sums, out)


@operator(
    "aclnnFlashAttentionScoreGrad",
    _gradient_rule,
    out="dqOut dkOut dvOut",
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
)
def score_grad(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    dy: TensorArg,
    shift: TensorArg | None,
    drop_mask: TensorArg | None,
    padding_mask: TensorArg | None,
    mask: TensorArg | None,
    maxima: TensorArg | None,
    sums: TensorArg | None,
    softmax: TensorArg | None,
    out: TensorArg | None,
    prefix: Shape | None,
    scale: float,
    keep_prob: float,
    pre_tokens: int,
    next_tokens: int,
    heads: int,
    layout: str,
    inner_precise: int,
    sparse_mode: int,
    dq: TensorArg,
    dk: TensorArg,
    dv: TensorArg,
    dshift: TensorArg | None,
) -> Launch:
    if dq.is_empty and dk.is_empty and dv.is_empty:
        return NOTHING
    _refuse_extras(shift, prefixOptional=prefix)
    options = Options(
        scale, keep_prob, pre_tokens, next_tokens, heads, layout, inner_precise, sparse_mode
    )
    attention = Attention(query, key, value, drop_mask, mask, options)
    return attention.backward(dy, maxima, sums, out, [dq, dk, dv])


@operator(
    "aclnnFlashAttentionScoreV4",
    _rule,
    out="softmaxMaxOut softmaxSumOut attentionOutOut",
    dtypes=_ON_950_ONLY,
    checks="main",
    note=_V4_NOTE,
)
def score_v4(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    shift: TensorArg | None,
    drop_mask: TensorArg | None,
    padding_mask: TensorArg | None,
    mask: TensorArg | None,
    query_rope: TensorArg | None,
    key_rope: TensorArg | None,
    q_scale: TensorArg | None,
    k_scale: TensorArg | None,
    v_scale: TensorArg | None,
    sink: TensorArg | None,
    prefix: Shape | None,
    q_lengths: Shape | None,
    kv_lengths: Shape | None,
    q_starts: Shape | None,
    kv_starts: Shape | None,
    scale: float,
    keep_prob: float,
    pre_tokens: int,
    next_tokens: int,
    heads: int,
    layout: str,
    inner_precise: int,
    sparse_mode: int,
    float8_out_dtype: int,
    pse_type: int,
    softmax_layout: str | None,
    seed: int,
    offset: int,
    maxima: TensorArg,
    sums: TensorArg,
    softmax: TensorArg | None,
    out: TensorArg,
) -> Launch:
    _check_v4(chip, query, pse_type, softmax_layout)
    if maxima.is_empty and sums.is_empty and out.is_empty:
        return NOTHING
    _refuse_extras(shift, query_rope, key_rope, q_scale, k_scale, v_scale, sink)
    _refuse_sequence_options(prefix, q_lengths, kv_lengths, q_starts, kv_starts)
    options = Options(
        scale,
        keep_prob,
        pre_tokens,
        next_tokens,
        heads,
        layout,
        inner_precise,
        sparse_mode,
        (seed, offset),
    )
    return Attention(query, key, value, drop_mask, mask, options).forward(maxima, sums, out)


@operator(
    "aclnnFlashAttentionScoreGradV4",
    _gradient_rule,
    out="dqOut dkOut dvOut",
    dtypes=_ON_950_ONLY,
    checks="main",
    note=_V4_NOTE,
)
def score_grad_v4(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    dy: TensorArg,
    shift: TensorArg | None,
    drop_mask: TensorArg | None,
    padding_mask: TensorArg | None,
    mask: TensorArg | None,
    maxima: TensorArg | None,
    sums: TensorArg | None,
    softmax: TensorArg | None,
    out: TensorArg | None,
    sink: TensorArg | None,
    query_rope: TensorArg | None,
    key_rope: TensorArg | None,
    q_scale: TensorArg | None,
    k_scale: TensorArg | None,
    v_scale: TensorArg | None,
    dy_scale: TensorArg | None,
    out_scale: TensorArg | None,
    prefix: Shape | None,
    q_lengths: Shape | None,
    kv_lengths: Shape | None,
    q_starts: Shape | None,
    kv_starts: Shape | None,
    scale: float,
    keep_prob: float,
    pre_tokens: int,
    next_tokens: int,
    heads: int,
    layout: str,
    softmax_layout: str | None,
    inner_precise: int,
    sparse_mode: int,
    pse_type: int,
    seed: int,
    offset: int,
    float8_out_dtype: int,
    dq: TensorArg,
    dk: TensorArg,
    dv: TensorArg,
    dq_rope: TensorArg | None,
    dk_rope: TensorArg | None,
    dshift: TensorArg | None,
    dsink: TensorArg | None,
) -> Launch:
    _check_v4(chip, query, pse_type, softmax_layout)
    if dq.is_empty and dk.is_empty and dv.is_empty:
        return NOTHING
    _refuse_extras(
        shift, sink, query_rope, key_rope, q_scale, k_scale, v_scale, dy_scale, out_scale
    )
    _refuse_sequence_options(prefix, q_lengths, kv_lengths, q_starts, kv_starts)
    options = Options(
        scale,
        keep_prob,
        pre_tokens,
        next_tokens,
        heads,
        layout,
        inner_precise,
        sparse_mode,
        (seed, offset),
    )
    attention = Attention(query, key, value, drop_mask, mask, options)
    return attention.backward(dy, maxima, sums, out, [dq, dk, dv])


def _refuse_sequence_options(
    prefix: Shape | None,
    q_lengths: Shape | None,
    kv_lengths: Shape | None,
    q_starts: Shape | None,
    kv_starts: Shape | None,
) -> None:
    _refuse_extras(
        prefixOptional=prefix, actualSeqQLenOptional=q_lengths, actualSeqKvLenOptional=kv_lengths
    )
    if any(q_starts or ()) or any(kv_starts or ()):
        raise not_emulated("attention with qStartIdxOptional or kvStartIdxOptional")
