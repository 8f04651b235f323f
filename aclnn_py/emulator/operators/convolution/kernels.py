"""The three products of a convolution, in float32: each of its tensors from the other two.

The work is cut into tiles, so memory does not grow with the batch or the image. Tiles depend on
the shapes alone and are summed in order, so results are the same from run to run.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.emulator import parallel
from aclnn_py.emulator.operators.convolution.geometry import Axes
from aclnn_py.emulator.operators.convolution.windows import Windows

# Elements in a tile's columns: few enough to stay in cache, unless BLAS needs more positions.
_PREFERRED_COLUMNS = 1 << 19
_MOST_COLUMNS = 1 << 22
_FEWEST_POSITIONS = 1024
# In multiply-adds: starting one run of a NumPy loop, and moving one element.
_RUN_COST = 1000
_MOVE_COST = 24


class Tensors(NamedTuple):
    wide: Array
    narrow: Array
    weight: Array


class Results(NamedTuple):
    """Contiguous float32 arrays to fill, or None for those that are not wanted."""

    wide: Array | None = None
    narrow: Array | None = None
    weight: Array | None = None


def convolve(axes: Axes, groups: int, operands: Tensors, results: Results) -> None:
    """Fill each result from the other two operands. Of its own, only the shape is read."""
    wide, narrow, weight = operands
    rows = max(weight[0].size, len(weight) // groups)
    positions = max(_PREFERRED_COLUMNS // rows, min(_FEWEST_POSITIONS, _MOST_COLUMNS // rows), 1)
    space = (min(len(wide), len(narrow)), *narrow.shape[2:])
    tiles = [_whole(tile, space) for tile in parallel.tiles(space, block_size=positions)]
    group_size = rows * min(positions, math.prod(space))

    def convolve_groups(part: slice) -> None:
        block = _Block(axes, part.stop - part.start, *_of_groups(part, groups, operands, results))
        with _unbuffered_loops():
            block.run(tiles)

    parallel.map_blocks(convolve_groups, parallel.slices(groups, group_size, _PREFERRED_COLUMNS))


def _whole(tile: tuple[slice, ...], space: tuple[int, ...]) -> tuple[slice, ...]:
    return (*tile, *(slice(0, size) for size in space[len(tile) :]))


def _of_groups(
    part: slice, groups: int, operands: Tensors, results: Results
) -> tuple[Tensors, Results]:
    per_wide, per_narrow = operands.weight.shape[1], len(operands.weight) // groups
    wide = slice(part.start * per_wide, part.stop * per_wide)
    narrow = slice(part.start * per_narrow, part.stop * per_narrow)
    indices = [(slice(None), wide), (slice(None), narrow), (narrow,)]
    return (
        Tensors(*(each[index] for each, index in zip(operands, indices, strict=True))),
        Results(*(a if a is None else a[index] for a, index in zip(results, indices, strict=True))),
    )


@contextlib.contextmanager
def _unbuffered_loops() -> Iterator[None]:
    # NumPy copies runs that are shorter than its buffer, which here costs more than it saves.
    previous = np.setbufsize(128)
    try:
        yield
    finally:
        np.setbufsize(previous)


class _Block:
    """Some of the groups. No other block touches their channels."""

    def __init__(self, axes: Axes, groups: int, operands: Tensors, results: Results) -> None:
        self._axes, self._groups = axes, groups
        self._operands, self._results = operands, results
        self._filters = operands.weight.reshape(groups, -1, operands.weight[0].size)
        self._is_depthwise = len(operands.weight) == groups == operands.wide.shape[1]

    def run(self, tiles: list[tuple[slice, ...]]) -> None:
        wide, narrow, _ = self._operands
        results = self._results
        if results.wide is not None:
            results.wide.fill(0)
        may_overscan = None
        for count, tile in enumerate(tiles):
            windows = Windows(self._axes, tile)
            if 0 < windows.overscan_cost * (self._filters.shape[1] + _MOVE_COST) < _RUN_COST:
                may_overscan = self._is_finite() if may_overscan is None else may_overscan
                if may_overscan:
                    windows.use_overscan()
            if results.wide is not None or results.weight is not None:
                rows = windows.read_narrow(narrow)
            if results.wide is not None:
                windows.add_to_wide(results.wide, self._spread(windows, rows))
            if results.narrow is None and results.weight is None:
                continue
            phases = windows.read_wide(wide)
            if results.narrow is None and results.weight is not None and self._is_depthwise:
                _correlate_channels(windows, phases, rows, results.weight, count == 0)
                continue
            columns = self._by_group(windows.unfold(phases))
            if results.narrow is not None:
                windows.write_narrow(results.narrow, _product(self._filters, columns))
            if results.weight is not None:
                self._correlate(columns, rows, results.weight, count == 0)

    def _is_finite(self) -> bool:
        """Whether the operands that would meet the zeros of overscan are finite."""
        wide, _, weight = self._operands
        if self._results.wide is not None and not np.isfinite(weight).all():
            return False
        return self._results.weight is None or bool(np.isfinite([wide.min(), wide.max()]).all())

    def _by_group(self, matrix: Array) -> Array:
        return matrix.reshape(self._groups, -1, matrix.shape[1])

    def _spread(self, windows: Windows, rows: Array) -> Array:
        """The phases of the wide result."""
        channels = self._operands.wide.shape[1]
        if not self._is_depthwise:
            columns = _product(self._filters.swapaxes(1, 2), self._by_group(rows))
            return windows.fold(columns, channels)
        phases, term = windows.new_phases(channels), np.empty(rows.shape, np.float32)
        for tap, window in windows.taps(phases):
            np.multiply(rows, self._operands.weight[(..., *tap)], out=term)
            window += term.reshape(window.shape)
        return phases

    def _correlate(self, columns: Array, rows: Array, total: Array, is_first: bool) -> None:
        total = total.reshape(self._filters.shape)
        if is_first:
            _product(self._by_group(rows), columns.swapaxes(1, 2), total)
        else:
            total += _product(self._by_group(rows), columns.swapaxes(1, 2))


def _correlate_channels(
    windows: Windows, phases: Array, rows: Array, total: Array, is_first: bool
) -> None:
    """The weight result of a depthwise convolution: dot products, which need no columns."""
    if is_first:
        total.fill(0)
    for tap, window in windows.taps(phases):
        total[(..., *tap)] += (rows[:, None] @ window.reshape(len(rows), -1, 1))[:, 0]


def _product(left: Array, right: Array, out: Array | None = None) -> Array:
    # NumPy does not give an outer product to BLAS, and its own loop is twenty times slower.
    multiply = np.multiply if left.shape[-1] == 1 else np.matmul
    product: Array = multiply(left, right, out=out, order="C")
    return product


def sum_channels(tensor: Array) -> Array:
    """A float32 tensor summed over every axis but its second."""
    images, channels = tensor.shape[:2]
    planes = tensor.reshape(images * channels, -1)
    sums = planes @ np.ones(planes.shape[1], np.float32)
    total: Array = sums.reshape(images, channels).sum(axis=0, dtype=np.float64)
    return total.astype(np.float32)
