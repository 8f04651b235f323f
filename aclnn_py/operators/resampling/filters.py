"""How each mode of upsampling maps one axis.

Coordinates are computed in float32, as on the chip, since rounding decides what is nearest.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.resampling.separable import AxisMap

# Past this, every position but the first lies beyond any input, and float32 would soon overflow.
LARGEST_STEP = 2.0**40


class Axis(NamedTuple):
    size: int
    resized: int
    # The caller's own factor, which overrides resized / size if it is positive.
    scale: float
    align_corners: bool

    @property
    def shrinking(self) -> float:
        return 1 / self.scale if self.scale > 0 else self.size / self.resized

    @property
    def step(self) -> np.float32:
        """How far the input moves for each element of the output."""
        if self.align_corners:
            return np.float32((self.size - 1) / (self.resized - 1) if self.resized > 1 else 0)
        return np.float32(min(self.shrinking, LARGEST_STEP))

    def coordinates(self, shift: float) -> Array:
        """A column: where in the input each output index lies, once moved by `shift`."""
        return (np.arange(self.resized, dtype=np.float32)[:, None] + np.float32(shift)) * self.step

    def centres(self) -> Array:
        centres = (
            self.coordinates(0) if self.align_corners else self.coordinates(0.5) - np.float32(0.5)
        )
        return np.minimum(centres, np.float32(self.size + 1))  # further out, all taps see the edge

    def taps(self, positions: Array, weights: Array) -> AxisMap:
        return AxisMap.from_taps(np.clip(positions, 0, self.size - 1).astype(np.int64), weights)


def _triangle(distance: Array) -> Array:
    return np.asarray(np.maximum(1 - np.abs(distance), 0))


def _cubic(distance: Array, a: float) -> Array:
    d = np.abs(distance.astype(np.float64))
    near, far = ((a + 2) * d - (a + 3)) * d * d + 1, a * (((d - 5) * d + 8) * d - 4)
    return np.where(d < 1, near, np.where(d < 2, far, 0))


def _nearest(axis: Axis, shift: float = 0) -> AxisMap:
    return axis.taps(np.floor(axis.coordinates(shift)), np.ones((axis.resized, 1)))


def _linear(axis: Axis) -> AxisMap:
    if axis.size == axis.resized:
        axis = axis._replace(scale=1)
    centres = np.maximum(axis.centres(), 0)
    positions = np.floor(centres) + np.arange(2)
    return axis.taps(positions, _triangle(positions - centres))


def _bicubic(axis: Axis) -> AxisMap:
    positions = np.floor(axis.centres()) + np.arange(-1, 3)
    return axis.taps(positions, _cubic(positions - axis.centres(), a=-0.75))


def _antialiased(axis: Axis, weigh: Callable[[Array], Array], radius: int) -> AxisMap:
    """When shrinking, the filter widens so that every input element counts."""
    widening = max(float(axis.step), 1)
    reach = math.ceil(radius * widening) + 1
    centres = axis.coordinates(0.5)
    count = min(2 * reach + 1, axis.size)
    positions = np.clip(np.floor(centres) - reach, 0, axis.size - count) + np.arange(count)
    weights = weigh((positions + 0.5 - centres) / widening)
    totals = weights.sum(axis=1, keepdims=True)
    return axis.taps(positions, weights / np.where(totals == 0, 1, totals))


class Mode(NamedTuple):
    map_of: Callable[[Axis], AxisMap]
    has_align_corners: bool = True
    # Each result is one element of the input.
    selects: bool = False


NEAREST = Mode(_nearest, has_align_corners=False, selects=True)
EXACT = Mode(partial(_nearest, shift=0.5), has_align_corners=False, selects=True)
LINEAR = Mode(_linear)
CUBIC = Mode(_bicubic)
LINEAR_AA = Mode(partial(_antialiased, weigh=_triangle, radius=1))
CUBIC_AA = Mode(partial(_antialiased, weigh=partial(_cubic, a=-0.5), radius=2))
