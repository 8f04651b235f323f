"""Cuts a training call into sequences, and hands each to the core."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.attention import masks
from aclnn_py.operators.attention.core import (
    Attended,
    Block,
    Scoring,
    Window,
    attend,
    differentiate,
)
from aclnn_py.operators.attention.layouts import heads_first
from aclnn_py.operators.attention.training_call import BEFORE_SCALING, SLOPES, SLOPES_OF_ROOTS, Call
from aclnn_py.operators.attention.training_checks import mode_of
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.random_numbers.source import generator

_HANDLES_HIDDEN_ROWS = 2


class Inputs(NamedTuple):
    """The arrays of the call's fields of these names."""

    query: Array
    key: Array
    value: Array
    query_rope: Array | None
    key_rope: Array | None
    pse_shift: Array | None
    drop_mask: Array | None
    atten_mask: Array | None
    sink: Array | None


class _Part(NamedTuple):
    """One sequence, or a whole batch of them where they are all treated alike."""

    sequences: slice
    # Indexes of arrays whose heads come first.
    queries: tuple[slice, slice, slice]
    keys: tuple[slice, slice, slice]
    scores: Shape
    # How many scores come before its own.
    start: int
    mode: int


def _parts(call: Call) -> Iterator[_Part]:
    lengths, heads, whole = call.lengths(), call.head_num, slice(None)
    step = (
        1 if call.is_packed or call.sparse_mode == masks.COMPRESSED_PREFIX else max(len(lengths), 1)
    )
    row = column = start = 0
    for first in range(0, len(lengths), step):
        (rows, keys), sequences = lengths[first], slice(first, first + step)
        queries, seen = [(sequences, whole, whole)] * 2
        if call.is_packed:
            queries, seen = (
                (whole, whole, slice(row, row + rows)),
                (whole, whole, slice(column, column + keys)),
            )
        scores = step, heads, rows, keys
        if rows:
            yield _Part(sequences, queries, seen, scores, start, mode_of(call, lengths, first))
        row, column, start = row + rows, column + keys, start + math.prod(scores)


def _scoring(call: Call, inputs: Inputs, part: _Part) -> Scoring:
    bias = None if inputs.pse_shift is None else _bias(call, inputs.pse_shift, part)
    dropout = _dropout(call, inputs.drop_mask, part) if call.keep_prob < 1 else None
    scoring = Scoring(
        call.scale_value, call.query.dtype, bias=bias, sinks=inputs.sink, dropout=dropout
    )
    mask, (_, _, rows, keys) = inputs.atten_mask, part.scores
    if mask is None:
        return scoring
    if part.mode == masks.COMPRESSED_PREFIX:
        prefix = (call.prefix or ())[part.sequences.start]
        return scoring._replace(window=Window(highest=keys - rows, prefix=prefix))
    window = masks.window_of(part.mode, rows, keys, call.pre_tokens, call.next_tokens)
    if masks.is_compressed(part.mode):
        return scoring._replace(window=window)
    if mask.ndim == 2:
        is_for_all_tokens = (
            mask.shape == (call.query.shape[0], call.key.shape[0]) and call.is_packed
        )
        mask = mask[
            (None, None, part.queries[2], part.keys[2]) if is_for_all_tokens else (None, None)
        ]
    mask = _of_sequences(mask, part)[..., :rows, :keys]
    if part.mode == masks.DEFAULT_MASK:
        masks.warn_outside_window(mask, window)
    return scoring._replace(mask=mask)


def _of_sequences(array: Array, part: _Part) -> Array:
    return array[part.sequences] if len(array) > 1 else array


def _bias(call: Call, shift: Array, part: _Part) -> Callable[[Block], Array]:
    _, heads, rows, keys = part.scores
    if call.pse_type >= SLOPES:
        slopes = _of_sequences(shift.reshape(-1, heads, 1, 1), part)
        lead = sum((call.kv_start_idx or ())[:1]) - sum((call.q_start_idx or ())[:1])
        power = 0.5 if call.pse_type == SLOPES_OF_ROOTS else 1
        return lambda block: (
            -block.of(slopes) * np.abs(block.leads() + float(lead), dtype=np.float32) ** power
        )
    factor = np.float32(call.scale_value if call.pse_type == BEFORE_SCALING else 1)
    if shift.ndim == 1:
        is_full = shift.size == heads * sum(map(math.prod, call.lengths()))
        start, height = (part.start, rows) if is_full else (part.keys[2].start * heads, 1)
        shift = shift[start : start + heads * height * keys].reshape(1, heads, height, keys)
    elif call.is_packed or shift.shape[2] not in (1, rows):
        # The last row holds the bias for every distance behind the diagonal.
        last, diagonal = (
            widen(_of_sequences(shift, part)[:, :, -1]) * factor,
            shift.shape[3] - 1 - keys + rows,
        )
        return lambda block: last[block.batch if len(last) > 1 else slice(1), block.heads].take(
            block.leads() + diagonal, axis=2, mode="clip"
        )
    shift = _of_sequences(shift, part)
    return lambda block: widen(block.of(shift)) * factor


def _dropout(call: Call, drop_mask: Array | None, part: _Part) -> Callable[[Block], Array]:
    """A bit for each score, in order: those of the mask, or those that it would have."""
    _, heads, rows, keys = part.scores
    stored = None if drop_mask is None else drop_mask.reshape(-1)

    def bits(start: int, count: int) -> Array:
        byte, skipped = divmod(start, 8)
        if stored is not None:
            return np.unpackbits(stored[byte:], count=skipped + count, bitorder="little")[skipped:]
        random = generator(call.seed, call.offset, skipped_bytes=byte)
        return random.random(skipped + count, np.float32)[skipped:] >= 1 - call.keep_prob

    def factors(block: Block) -> Array:
        samples, sharing, height = (each.stop - each.start for each in block[:3])
        first = (
            part.start
            + ((block.batch.start * heads + block.heads.start) * rows + block.rows.start) * keys
        )
        # The heads of a block are neighbours, so whole ones are a single run.
        runs, count = (
            (1, samples * sharing * rows) if height == rows else (samples * sharing, height)
        )
        kept = np.stack([bits(first + run * rows * keys, count * keys) for run in range(runs)])
        kept = kept.reshape(samples, sharing, height, keys)[..., block.columns]
        return np.asarray(kept * np.float32(1 / call.keep_prob))

    return factors


def _operands(call: Call, inputs: Inputs) -> list[Array]:
    """Query, key and value with their heads first, and any rope parts at the end of each head."""
    if inputs.atten_mask is not None and masks.is_compressed(call.sparse_mode):
        masks.warn_unless_triangle(inputs.atten_mask, call.sparse_mode)
    pairs = (inputs.query, inputs.query_rope), (inputs.key, inputs.key_rope), (inputs.value, None)
    joined = [
        each if rope is None else np.concatenate([each, rope], axis=-1) for each, rope in pairs
    ]
    return [
        heads_first(each, call.input_layout, sizes.heads)
        for each, sizes in zip(joined, call.sizes(), strict=True)
    ]


def _statistics(call: Call, array: Array, part: _Part) -> Array:
    """By default, a packed sequence's statistics lie head after head in its tokens' place."""
    if not call.is_packed:
        return array[part.queries]
    tokens = array[part.queries[2]]
    if call.softmax_layout == "same_as_input":
        return heads_first(tokens, "TND", call.head_num)
    return tokens.reshape(1, call.head_num, len(tokens), -1)


def forward(call: Call, statistic: Shape, shape: Shape, inputs: Inputs) -> tuple[Array, ...]:
    maxima, sums = np.zeros((2, *statistic), np.float32)
    out = np.zeros(shape, inputs.query.dtype)
    query, key, value = _operands(call, inputs)
    if call.is_packed and sum(rows for rows, _ in call.lengths()) < len(out):
        chip_may_differ(
            "some tokens of query belong to no sequence; the chip leaves their results unwritten"
        )
    for part in _parts(call) if key.size else ():
        scoring, into = (
            _scoring(call, inputs, part),
            heads_first(out, call.input_layout, call.head_num),
        )
        found = attend(
            query[part.queries], key[part.keys], value[part.keys], scoring, into[part.queries]
        )
        for array, values in zip((maxima, sums), found, strict=True):
            _statistics(call, array, part)[...] = values
        if scoring.mask is not None and call.inner_precise != _HANDLES_HIDDEN_ROWS:
            masks.warn_of_hidden_rows(found[0])
    return maxima, sums, out


def backward(call: Call, inputs: Inputs, saved: Attended) -> tuple[Array, ...]:
    """The gradients in the order of `Gradients`."""
    layout, sizes = call.input_layout, call.sizes()
    query, key, value = operands = _operands(call, inputs)
    shapes = [
        each._replace(size=array.shape[3]).shape_in(layout)
        for each, array in zip(sizes, operands, strict=True)
    ]
    dq, dk, dv = results = [np.zeros(shape, query.dtype) for shape in shapes]
    of_query, of_key, of_value = (
        heads_first(array, layout, each.heads) for array, each in zip(results, sizes, strict=True)
    )
    out, grad = (heads_first(each, layout, call.head_num) for each in (saved.out, saved.grad))
    of_sinks = np.zeros(call.head_num, np.float32)
    for part in _parts(call) if key.size else ():
        rows, keys = part.queries, part.keys
        maxima, sums = (
            _statistics(call, each, part)[..., :1] for each in (saved.maxima, saved.sums)
        )
        of_sinks += differentiate(
            query[rows],
            key[keys],
            value[keys],
            _scoring(call, inputs, part),
            Attended(out[rows], maxima, sums, grad[rows]),
            [of_query[rows], of_key[keys], of_value[keys]],
        )
    (dq, dq_rope), (dk, dk_rope) = (
        np.split(dq, call.query.shape[-1:], -1),
        np.split(dk, call.key.shape[-1:], -1),
    )
    return dq, dk, dv, dq_rope, dk_rope, of_sinks
