"""Attention for inference: the fused operator, and the 910B's older ones for prompts and steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention import int8, masks
from aclnn_py.operators.attention.core import NO_SCORE, Scoring, attend
from aclnn_py.operators.attention.inference_call import Call, Quantization, Results, Unemulated
from aclnn_py.operators.attention.inference_checks import check_dtypes, check_tiling
from aclnn_py.operators.attention.inference_masks import mask_shape, mode_of
from aclnn_py.operators.attention.layouts import heads_first
from aclnn_py.operators.attention.options import present, refuse_options
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch, tensors_in
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import device_fault, not_emulated
from aclnn_py.operators.kit.signatures import declare

_HANDLES_HIDDEN_ROWS = 0b10
_NOTE = (
    "quantised queries, int4, 8-bit floats, antiquant modes above 1, left padding, "
    "shared prefixes, sparseMode 9"
)


class _Inputs(NamedTuple):
    """The arrays of the call's fields of these names."""

    query: Array
    keys: list[Array]
    values: list[Array]
    pse_shift: Array | None
    atten_mask: Array | None
    block_table: Array | None
    query_rope: Array | None
    key_rope: Array | None
    learnable_sink: Array | None


def _rule(
    chip: Chip, call: Call, given: Quantization, *others: Unemulated
) -> dict[str, Output | None]:
    query = call.query_sizes()
    checks.require(call.keys and call.values, "key and value must each hold a tensor")
    out = query._replace(size=call.cache_sizes(call.values[0]).size or query.size)
    dtype = dt.FLOAT16 if call.query.dtype.bits <= 8 else call.query.dtype
    lse = Output(query._replace(size=1).shape_in("TND" if call.is_packed else "BNSD"), dt.FLOAT32)
    return {
        "attention_out": Output(
            out.shape_in(call.out_layout), dt.INT8 if present(given.quant_scale2) else dtype
        ),
        "softmax_lse": lse if call.softmax_lse_flag else None,
    }


def _tokens(
    call: Call, caches: list[Array], table: Array | None, sequence: int, span: slice
) -> Array:
    """One sequence's keys or values as (1, heads, tokens, size). Only its own blocks are read."""
    if table is None:
        cache = heads_first(caches[sequence % len(caches)], call.layout, call.key_heads)
        return cache[sequence % len(cache), None, :, span]
    (cache,) = caches
    blocks = table[sequence, : -(-span.stop // call.block_size)]
    if strangers := blocks[(blocks < 0) | (blocks >= len(cache))].tolist():
        raise device_fault(
            f"the block table holds {strangers[0]}, but the cache has {len(cache)} blocks"
        )
    # As (blocks, tokens, ...), which makes the tokens one axis.
    pages = np.moveaxis(cache, {3: 1, 4: 2, 5: 3}[cache.ndim], 1)[blocks]
    size = cache[0].size // (call.block_size * call.key_heads)
    return pages.reshape(1, -1, call.key_heads, size)[:, span].swapaxes(1, 2)


def _scoring(
    call: Call, mode: int, inputs: _Inputs, sequence: int, rows: int, keys: int
) -> Scoring:
    def own(array: Array) -> Array:
        return array[sequence % len(array), None, :, :rows, :keys]

    mask, shift, sink = inputs.atten_mask, inputs.pse_shift, inputs.learnable_sink
    scoring = Scoring(
        call.scale_value, call.query.dtype, sinks=None if sink is None else widen(sink)
    )
    if shift is not None:
        scoring = scoring._replace(bias=lambda block: widen(block.of(own(shift))))
    if mask is None:
        return scoring
    window = masks.window_of(mode, rows, keys, call.pre_tokens, call.next_tokens)
    if masks.is_compressed(mode):
        return scoring._replace(window=window)
    mask = own(mask.reshape(mask_shape(call, mask.shape)))
    masks.warn_outside_window(mask, window)
    return scoring._replace(mask=mask)


def _attend_each(
    call: Call,
    mode: int,
    inputs: _Inputs,
    restore: Callable[[int, Array, int], Array],
    out: Array,
    lse: Array,
) -> None:
    """Fills `out` and `lse`, whose heads come first."""
    query = heads_first(inputs.query, call.layout, call.num_heads)
    if inputs.query_rope is not None:
        query = np.concatenate(
            [query, heads_first(inputs.query_rope, call.layout, call.num_heads)], axis=3
        )
    if inputs.atten_mask is not None and masks.is_compressed(mode):
        masks.warn_unless_triangle(inputs.atten_mask, mode)
    row = column = 0
    for sequence, (rows, keys) in enumerate(zip(call.row_counts(), call.key_counts(), strict=True)):
        own, span = (
            np.s_[sequence % len(query), None, :, row : row + rows],
            slice(column, column + keys),
        )
        row += rows * call.is_packed
        column += keys * (call.is_packed and not call.is_paged)
        if not rows or not keys:
            continue
        key, value = (
            restore(which, _tokens(call, caches, inputs.block_table, sequence, span), sequence)
            for which, caches in enumerate((inputs.keys, inputs.values))
        )
        if inputs.key_rope is not None:
            rope = _tokens(call, [inputs.key_rope], inputs.block_table, sequence, span)
            key = np.concatenate([widen(key), widen(rope)], axis=3)
        scoring = _scoring(call, mode, inputs, sequence, rows, keys)
        maxima, sums = attend(query[own], key, value, scoring, out[own])
        lse[own] = np.where(maxima == NO_SCORE, np.inf, maxima + np.log(sums))
        if scoring.mask is not None and not call.inner_precise & _HANDLES_HIDDEN_ROWS:
            masks.warn_of_hidden_rows(maxima)


def _fused(
    chip: Chip, call: Call, given: Quantization, unemulated: Unemulated, results: Results
) -> Launch:
    refuse_options(*tensors_in(unemulated))
    wanted = _rule(chip, call, given)
    check_dtypes(call)
    out, lse = results.attention_out, results.softmax_lse if call.softmax_lse_flag else None
    checks.require(
        lse or not call.softmax_lse_flag,
        "softmaxLseFlag is set, but softmaxLse is NULL",
        checks.NULL,
    )
    if out.dtype in dt.ALL_FLOAT8S:
        raise not_emulated(f"attention with {out.name} in {out.dtype}")
    if call.query.is_empty:
        return NOTHING
    for output, tensor in zip(wanted.values(), (out, lse), strict=True):
        if output:
            checks.require_dtype([output.dtype], tensor)
            checks.require_shape(output.shape, tensor, status=TILING)
    if all(each.is_empty for each in call.keys):
        return Launch(lambda: (np.zeros(()), np.full((), np.inf)), [], [out, lse])
    check_tiling(chip, call)
    scalings, mode = int8.cache_scalings(call, given), mode_of(chip, call)
    int8.check_output_scaling(call, given)
    statistic, layout = call.query_sizes()._replace(size=1), "TND" if call.is_packed else "BNSD"

    def kernel(
        factors: list[Array], of_out: list[Array | None], *arrays: Any
    ) -> tuple[Array, Array]:
        def restore(which: int, stored: Array, sequence: int) -> Array:
            return (
                scalings[which].restore(
                    stored, factors[2 * which], factors[2 * which + 1], sequence
                )
                if scalings
                else stored
            )

        result, logs = (
            np.zeros(out.shape, np.float32),
            np.full(statistic.shape_in(layout), np.inf, np.float32),
        )
        view = heads_first(result, call.out_layout, call.num_heads)
        _attend_each(
            call, mode, _Inputs(*arrays), restore, view, heads_first(logs, layout, call.num_heads)
        )
        if of_out[0] is not None:
            view[...] = int8.quantized(view, of_out[0], of_out[1])
        return result, logs

    factors = [tensor for each in scalings for tensor in (each.scale, each.offset)]
    of_out = [present(given.quant_scale2), present(given.quant_offset2)]
    extras = [present(getattr(call, field)) for field in _Inputs._fields[3:]]
    return Launch(
        kernel,
        [factors, of_out, call.query, call.keys, call.values, *extras],
        [out, lse],
        needs_workspace=True,
    )


def _incremental(chip: Chip, call: Call, *others: Any) -> Launch:
    """Its only lengths are those of the keys."""
    layouts = "BSH", "BSND", "BNSD"
    checks.require(
        call.input_layout in layouts and call.query_sizes().length <= 1,
        f"query is {call.query.shape} in {call.input_layout}; "
        f"it must be one token for each sample, in {checks.one_of(layouts)}",
        TILING,
    )
    return _fused(chip, call._replace(actual_seq_lengths_kv=call.actual_seq_lengths), *others)


_GROUPS = Call, Quantization, Unemulated, Results
_ON_910B = PerChip(dt.HALVES, ())

for _name in (
    "aclnnFusedInferAttentionScore",
    "aclnnFusedInferAttentionScoreV2",
    "aclnnFusedInferAttentionScoreV3",
    "aclnnFusedInferAttentionScoreV4",
):
    declare(_name, _GROUPS, _rule, _fused, dt.HALVES, "main", note=_NOTE, unlisted_on="950")
declare(
    "aclnnFusedInferAttentionScoreV5",
    _GROUPS,
    _rule,
    _fused,
    PerChip((), dt.HALVES),
    "page",
    note=_NOTE,
)
for _name in (
    "aclnnPromptFlashAttention",
    "aclnnPromptFlashAttentionV2",
    "aclnnPromptFlashAttentionV3",
):
    declare(_name, _GROUPS, _rule, _fused, _ON_910B, "main", note="int8 queries")
for _name in (
    "aclnnIncreFlashAttention",
    "aclnnIncreFlashAttentionV2",
    "aclnnIncreFlashAttentionV3",
    "aclnnIncreFlashAttentionV4",
):
    declare(_name, _GROUPS, _rule, _incremental, _ON_910B, "main", note="left padding")
