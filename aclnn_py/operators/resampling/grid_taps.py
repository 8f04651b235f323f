"""Which elements along one axis a grid's coordinates read, and with what weights."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array

BILINEAR, NEAREST, BICUBIC = range(3)
ZEROS, BORDER, REFLECTION = range(3)
_CUBIC = -0.75


class Tap(NamedTuple):
    """`position` is 0 where it is not `inside`. `slope` is the weight's derivative by the grid."""

    position: Array
    inside: Array
    weight: Array
    slope: Array


def taps_along(grid: Array, size: int, mode: int, padding: int, align_corners: bool) -> list[Tap]:
    scale = (size - 1 if align_corners else size) / 2
    position = (grid + 1) * scale - (0 if align_corners else 0.5)
    slope = np.full_like(position, scale)
    if mode != BICUBIC:
        position, turn = _padded(position, size, padding, align_corners)
        slope *= turn
    first = np.floor(position)
    past = position - first
    if mode == NEAREST:
        rows = [(np.rint(position), np.ones_like(past), np.zeros_like(past))]
    elif mode == BILINEAR:
        rows = [(first, 1 - past, -slope), (first + 1, past, slope)]
    else:
        rows = []
        for offset in (-1, 0, 1, 2):
            weight, change = _cubic(np.abs(past - offset), is_near=offset in (0, 1))
            place, _ = _padded(first + offset, size, padding, align_corners)
            rows.append((place, weight, change * (slope if offset < 1 else -slope)))
    taps = []
    for place, weight, change in rows:
        inside = (place >= 0) & (place < size)
        taps.append(Tap(np.where(inside, place, 0).astype(np.int64), inside, weight, change))
    return taps


def _cubic(distance: Array, *, is_near: bool) -> tuple[Array, Array]:
    """The cubic convolution's weight, and its derivative by the distance."""
    a, x = _CUBIC, distance
    if is_near:
        return ((a + 2) * x - (a + 3)) * x * x + 1, (3 * (a + 2) * x - 2 * (a + 3)) * x
    return ((a * x - 5 * a) * x + 8 * a) * x - 4 * a, (3 * a * x - 10 * a) * x + 8 * a


def _padded(position: Array, size: int, padding: int, align_corners: bool) -> tuple[Array, Array]:
    """Where a position reads, and the derivative of that: 1, 0 or -1."""
    turn = np.ones_like(position)
    if padding == ZEROS:
        return position, turn
    low, span = (0, size - 1) if align_corners else (-0.5, size)
    if padding == REFLECTION and span:
        flips, rest = np.divmod(np.abs(position - low), span)
        mirrored = flips % 2 == 1
        turn[mirrored != (position < low)] = -1
        position = np.where(mirrored, span - rest, rest) + low
    turn[(position <= 0) | (position >= size - 1)] = 0
    return np.fmin(np.fmax(position, 0), size - 1), turn
