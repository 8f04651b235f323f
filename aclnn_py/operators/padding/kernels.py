"""Padding as a few copies of slices along each axis, and its gradient as their sums."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.parallel import map_blocks, tiles

Mode: TypeAlias = Literal["reflect", "replicate", "circular", "constant"]

# NumPy's passes need a block to stay in the cache, and the extension's one pass does not.
_FOLDED_AT_ONCE = 1 << (19 if _speedups.has_loops else 17)


class Piece(NamedTuple):
    """A run of a padded axis, and the run (or the one element) of the source that it copies."""

    padded: slice
    source: slice


def pairs(padding: Sequence[int]) -> list[tuple[int, int]]:
    """The pads before and after each axis, in the order of the axes. CANN lists the last first."""
    return list(zip(padding[::2], padding[1::2], strict=True))[::-1]


def pad(mode: Mode, padding: Sequence[int], values: Array, out: Array) -> None:
    """Fill `out`. In constant mode its border is left as it is."""
    axes = _pieces_by_axis(mode, padding, values.shape)
    lead = (slice(None),) * (out.ndim - len(axes))
    for pieces in itertools.product(*axes):
        source = values[lead + tuple(piece.source for piece in pieces)]
        out[lead + tuple(piece.padded for piece in pieces)] = source


def fold(mode: Mode, padding: Sequence[int], grads: Array, out: Array) -> None:
    """Add each gradient to the element that it was copied from. The sum is rounded once."""
    axes = _pieces_by_axis(mode, padding, out.shape)
    first = out.ndim - len(axes)

    def fold_tile(tile: tuple[slice, ...]) -> None:
        if mode == "reflect" and _folds_in_c(padding, grads[tile], out[tile]):
            return
        values = widen(grads[tile])
        for axis, pieces in enumerate(axes, start=first):
            values = _fold_axis(values, axis, out.shape[axis], pieces)
        store(out[tile], values)

    volume = max(math.prod(grads.shape[first:]), math.prod(out.shape[first:]))
    map_blocks(fold_tile, tiles(out.shape[:first], volume, _FOLDED_AT_ONCE))


def _folds_in_c(padding: Sequence[int], grads: Array, out: Array) -> bool:
    if not (out.size and grads.size and out.flags.c_contiguous and grads.flags.c_contiguous):
        return False
    count = len(padding) // 2
    volumes = [each.reshape(-1, *[1] * (3 - count), *each.shape[-count:]) for each in (out, grads)]
    before = [0] * (3 - count) + [pads[0] for pads in pairs(padding)]
    return _speedups.run("fold_reflection", *volumes, *before)


def _fold_axis(grads: Array, axis: int, size: int, pieces: list[Piece]) -> Array:
    lead = (slice(None),) * axis
    if pieces[0].source == slice(0, size):
        sums: Array = grads[(*lead, pieces[0].padded)].copy()
        pieces = pieces[1:]
    else:
        sums = np.zeros((*grads.shape[:axis], size, *grads.shape[axis + 1 :]), grads.dtype)
    for piece in pieces:
        target, run = sums[(*lead, piece.source)], grads[(*lead, piece.padded)]
        target += run if run.shape == target.shape else run.sum(axis, keepdims=True)
    return sums


def _pieces_by_axis(mode: Mode, padding: Sequence[int], shape: Sequence[int]) -> list[list[Piece]]:
    sizes = shape[len(shape) - len(padding) // 2 :]
    return [_pieces(mode, size, *pads) for size, pads in zip(sizes, pairs(padding), strict=True)]


def _pieces(mode: Mode, size: int, before: int, after: int) -> list[Piece]:
    """The middle, then the two borders. Positions count from the source's first element."""
    low, high = -before, size + after
    runs = [(max(low, 0), min(high, size))]
    if mode != "constant":
        runs += [(low, min(high, 0)), (max(low, size), high)]
    return [
        Piece(slice(start + before, stop + before), _source_of(mode, size, start, stop))
        for start, stop in runs
        if start < stop
    ]


def _source_of(mode: Mode, size: int, start: int, stop: int) -> slice:
    if 0 <= start < size:
        return slice(start, stop)
    if mode == "circular":
        return slice(start % size, (stop - 1) % size + 1)
    edge = 0 if start < 0 else size - 1
    if mode == "replicate":
        return slice(edge, edge + 1)
    end = 2 * edge - stop
    return slice(2 * edge - start, end if end >= 0 else None, -1)
