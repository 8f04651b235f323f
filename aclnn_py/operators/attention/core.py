"""softmax(scale * q @ k.T + bias) @ v and its gradients, a few rows of scores at a time.

Arrays are (batch, heads, length, size), and neighbouring query heads share a key head. No more
than a block of scores exists at once, so memory is linear in the length.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.numerics import round_to, store, widen
from aclnn_py.operators.kit.parallel import map_products, slices, tiles

# The maximum and, negated, the sum that stand for a row that sees nothing.
NO_SCORE = np.finfo(np.float32).min
_SCORES_AT_ONCE = 1 << 18
# Fewer rows would make each product read all the keys for little work.
_LEAST_ROWS = 128


class Block(NamedTuple):
    batch: slice
    heads: slice
    rows: slice
    columns: slice

    def of(self, array: Array) -> Array:
        """The part of an array that broadcasts against the scores."""
        parts = zip(self, array.shape, strict=True)
        return array[tuple(part if size > 1 else slice(None) for part, size in parts)]

    def leads(self) -> Array:
        """Each score's column less its row."""
        columns, rows = (np.arange(each.start, each.stop) for each in (self.columns, self.rows))
        return columns - rows[:, None]


class Window(NamedTuple):
    """A query sees the keys from `lowest` to `highest` places past its own, and a `prefix`."""

    lowest: int = -(2**62)
    highest: int = 2**62
    prefix: int = 0

    def columns(self, rows: slice, keys: int) -> slice:
        start = 0 if self.prefix else min(max(rows.start + self.lowest, 0), keys)
        return slice(start, min(max(rows.stop + self.highest, self.prefix, start), keys))

    def hide(self, scores: Array, block: Block) -> None:
        """Only the strips that an edge of the window crosses are looked at."""
        rows, (start, stop) = block.rows, (block.columns.start, block.columns.stop)
        first = max(start, self.prefix)
        left = slice(first, min(stop, rows.stop - 1 + self.lowest))
        right = slice(max(first, rows.start + self.highest + 1), stop)
        for strip in (left, right):
            if strip.start < strip.stop:
                leads = block._replace(columns=strip).leads()
                hidden = (leads < self.lowest) | (leads > self.highest)
                np.copyto(
                    scores[..., strip.start - start : strip.stop - start], -np.inf, where=hidden
                )


class Scoring(NamedTuple):
    """What happens between the two products."""

    scale: float
    # The matrix unit gets the weights in this dtype.
    dtype: DType
    window: Window = Window()
    # Not zero where a score is left out.
    mask: Array | None = None
    # Added to the scaled scores.
    bias: Callable[[Block], Array] | None = None
    # For each head, a further score that takes its share of the softmax and has no value.
    sinks: Array | None = None
    # What dropout multiplies the weights by.
    dropout: Callable[[Block], Array] | None = None

    def scores(self, block: Block, query: Array, keys: Array) -> Array:
        scores = _apart(query @ keys.swapaxes(2, 3), block)
        scores *= np.float32(self.scale)
        if self.bias:
            scores += self.bias(block)
        if self.mask is not None:
            np.copyto(scores, -np.inf, where=block.of(self.mask).astype(np.bool_, copy=False))
        self.window.hide(scores, block)
        return scores


def _together(array: Array, key_heads: int) -> Array:
    """The rows of the query heads that share a key head, as one matrix."""
    batch, heads, rows, size = array.shape
    return widen(array).reshape(batch, key_heads, heads // key_heads * rows, size)


def _apart(array: Array, block: Block) -> Array:
    heads, rows = (each.stop - each.start for each in (block.heads, block.rows))
    return array.reshape(len(array), heads, rows, array.shape[3])


def _in_blocks(
    work: Callable[[tuple[slice, slice], Iterator[Block]], None],
    query: Shape,
    key: Shape,
    window: Window,
) -> None:
    """Each `work` gets some key heads of some samples for itself, and their blocks."""
    (_, heads, rows, _), (batch, key_heads, keys, size) = query, key
    group = heads // key_heads
    # Short runs also let a window skip more of the keys.
    height = (
        _LEAST_ROWS if window != Window() else max(_LEAST_ROWS, _SCORES_AT_ONCE // max(keys, 1))
    )
    runs = slices(rows, group, height)

    def run(tile: tuple[slice, ...]) -> None:
        samples, shared = list(tile) + [slice(0, batch), slice(0, key_heads)][len(tile) :]
        sharing = slice(shared.start * group, shared.stop * group)
        work(
            (samples, shared),
            (Block(samples, sharing, each, window.columns(each, keys)) for each in runs),
        )

    if math.prod(query[:3]):
        map_products(
            run,
            tiles((batch, key_heads), keys * (min(group * rows, height) + size), _SCORES_AT_ONCE),
        )


def attend(
    query: Array, key: Array, value: Array, scoring: Scoring, out: Array
) -> tuple[Array, Array]:
    """Fills `out`. Returns each row's largest score and its sum of powers, as columns."""
    maxima, sums = np.empty((2, *query.shape[:3], 1), np.float32)

    def work(tile: tuple[slice, slice], blocks: Iterator[Block]) -> None:
        keys, values = widen(key[tile]), widen(value[tile])
        for block in blocks:
            rows, seen = block[:3], np.s_[:, :, block.columns]
            scores = scoring.scores(block, _together(query[rows], keys.shape[1]), keys[seen])
            largest = scores.max(axis=3, keepdims=True, initial=NO_SCORE)
            sinks = -np.inf if scoring.sinks is None else scoring.sinks[block.heads, None, None]
            np.maximum(largest, sinks, out=largest)
            scores -= largest
            powers = np.exp(scores, out=scores)
            total = powers.sum(axis=3, keepdims=True) + np.exp(sinks - largest)
            total[total == 0] = -NO_SCORE
            if scoring.dropout:
                powers *= scoring.dropout(block)
            result = _together(round_to(powers, scoring.dtype), keys.shape[1]) @ values[seen]
            store(out[rows], _apart(result, block) / total)
            maxima[rows], sums[rows] = largest, total

    _in_blocks(work, query.shape, key.shape, scoring.window)
    return maxima, sums


class Attended(NamedTuple):
    """What `attend` gave, and the gradient of its output."""

    out: Array
    maxima: Array
    sums: Array
    grad: Array


def differentiate(
    query: Array, key: Array, value: Array, scoring: Scoring, saved: Attended, into: list[Array]
) -> Array:
    """Fills the gradients of query, key and value. Returns that of the sinks."""
    expected = np.zeros(saved.maxima.shape, np.float32)
    scale = np.float32(scoring.scale)

    def work(tile: tuple[slice, slice], blocks: Iterator[Block]) -> None:
        keys, values = widen(key[tile]), widen(value[tile])
        of_keys, of_values = (np.zeros(each.shape, np.float32) for each in (keys, values))
        for block in blocks:
            rows, seen, shared = block[:3], np.s_[:, :, block.columns], keys.shape[1]
            queries, grad = _together(query[rows], shared), _together(saved.grad[rows], shared)
            weights = scoring.scores(block, queries, keys[seen])
            weights -= saved.maxima[rows]
            np.exp(weights, out=weights)
            weights /= saved.sums[rows]
            kept = scoring.dropout(block) if scoring.dropout else None
            of_scores = _apart(grad @ values[seen].swapaxes(2, 3), block)
            if kept is not None:
                of_scores *= kept
            expected[rows] = (_apart(grad, block) * widen(saved.out[rows])).sum(3, keepdims=True)
            of_scores -= expected[rows]
            of_scores *= weights
            if kept is not None:
                weights *= kept
            of_scores, weights = (
                _together(round_to(each, scoring.dtype), shared) for each in (of_scores, weights)
            )
            store(into[0][rows], _apart(of_scores @ keys[seen], block) * scale)
            of_keys[seen] += of_scores.swapaxes(2, 3) @ queries
            of_values[seen] += weights.swapaxes(2, 3) @ grad
        store(into[1][tile], of_keys * scale)
        store(into[2][tile], of_values)

    _in_blocks(work, query.shape, key.shape, scoring.window)
    sinks = -np.inf if scoring.sinks is None else scoring.sinks[:, None, None]
    return np.asarray(-(np.exp(sinks - saved.maxima) / saved.sums * expected).sum(axis=(0, 2, 3)))
