"""Moves one tile of a convolution between tensors and matrices (im2col and col2im).

NumPy is quick only on long contiguous runs, so the layout is chosen to have them. The tile's part
of the wide tensor is padded and split into *phases*, one for each remainder of the stride. What a
kernel tap reads is then one phase, shifted and with no stride.

A row of a phase is longer than a row of the tile, by a halo. With *overscan*, the matrices keep
those extra positions, so that each tap is a single run through all rows and images. The narrow
tensor is zero there, so this is only for finite operands: 0 * inf would leave a NaN.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import forks
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape, contiguous_strides
from aclnn_py.operators.convolution.geometry import Axes, Axis
from aclnn_py.operators.kit.parallel import slices

Index: TypeAlias = tuple[Any, ...]

_ALL = slice(None)
_FLOAT32_BYTES = 4
_SHORT_ROW = 128
_CACHED_COLUMNS = 1 << 17


class _Phase(NamedTuple):
    number: int
    in_wide: slice
    in_phase: slice


class _AxisLayout:
    """Tap t reads phase t % period, shifted by t // period * shift."""

    def __init__(self, axis: Axis, part: slice) -> None:
        self.length = part.stop - part.start
        common = math.gcd(axis.stride, axis.dilation)
        remainders = axis.stride // common
        self.period = min(remainders, axis.kernel)
        self.shift = axis.dilation // common
        self.halo = (axis.kernel - 1) // self.period * self.shift
        if self.period * (self.length + self.halo) >= axis.kernel * self.length:
            # A phase for each tap is no larger, and is far smaller under a huge dilation.
            self.period, self.shift, self.halo = axis.kernel, 0, 0
        self.pitch = self.length + self.halo
        shared_with_tiles = self.length < axis.narrow and axis.span > axis.stride
        self.overlaps = shared_with_tiles or self.period > remainders
        self.phases = list(self._phases_with_data(axis, part.start))
        if self.period == 1 and self.phases:
            # The zeros that end one row may be those that start the next.
            data = self.phases[0].in_phase
            self.pitch = max(self.length, data.stop, self.pitch - data.start)

    def _phases_with_data(self, axis: Axis, start: int) -> Iterator[_Phase]:
        for number in range(self.period):
            origin = start * axis.stride + number * axis.dilation - axis.before
            first = max(-(origin // axis.stride), 0)
            end = min(-((origin - axis.wide) // axis.stride), self.pitch)
            if first < end:
                low, high = origin + first * axis.stride, origin + (end - 1) * axis.stride
                yield _Phase(number, slice(low, high + 1, axis.stride), slice(first, end))


class _PhaseTaps(NamedTuple):
    """The taps that read one phase, as slices of the kernel, and how many lie on each axis."""

    in_kernel: Index
    counts: Shape


class Windows:
    """The kernel's windows at one tile of narrow positions: a slice of images and of each axis.

    Tensors are (images, channels, *space) and matrices are (rows, positions), all float32.
    Overscan is used if it adds fewer than `spare_positions` to each row of the tile.
    """

    def __init__(self, axes: Axes, tile: tuple[slice, ...], spare_positions: float) -> None:
        images, *parts = tile
        layouts = list(map(_AxisLayout, axes, parts))
        self.images = images
        self._in_narrow: Index = (_ALL, *tile)
        self._kernel = tuple(axis.kernel for axis in axes)
        self._periods = tuple(layout.period for layout in layouts)
        self._tile = (images.stop - images.start, *(layout.length for layout in layouts))
        self._padded = (self._tile[0], *(layout.pitch for layout in layouts))
        self._has_halo = any(layout.halo for layout in layouts)
        self._overlaps = any(layout.overlaps for layout in layouts)
        self._is_pointwise = all(axis.is_pointwise for axis in axes)

        steps = contiguous_strides(self._padded)
        extra = math.prod(self._padded) - math.prod(self._tile)
        self.has_overscan = 0 < extra < spare_positions * math.prod(self._tile[:-1])
        self._positions: Shape = self._tile
        if self.has_overscan:
            last = sum((size - 1) * step for size, step in zip(self._tile, steps, strict=True))
            self._positions = (last + 1,)
        self.position_count = math.prod(self._positions)
        overruns = [layout.length + layout.halo - layout.pitch for layout in layouts]
        self._slack = sum(map(operator.mul, overruns, steps[1:]))
        shifts = [layout.shift * step for layout, step in zip(layouts, steps[1:], strict=True)]
        self._window_strides = (*shifts, *steps[-len(self._positions) :])

        self._copies: list[tuple[Index, Index]] = []
        for phase in itertools.product(*(layout.phases for layout in layouts)):
            numbers, in_wide, in_phase = zip(*phase, strict=True)
            self._copies.append(((_ALL, images, *in_wide), (_ALL, *numbers, _ALL, *in_phase)))

    @forks.cached_property
    def _taps_by_phase(self) -> list[_PhaseTaps]:
        return [
            _PhaseTaps(
                tuple(map(slice, first_tap, self._kernel, self._periods)),
                tuple(map(len, map(range, first_tap, self._kernel, self._periods))),
            )
            for first_tap in itertools.product(*map(range, self._periods))
        ]

    def rows_of(self, narrow: Array) -> Array:
        """The tile of a narrow tensor, with a row for each channel."""
        tile = narrow.swapaxes(0, 1)[self._in_narrow]
        if not self.has_overscan:
            matrix = tile.reshape(len(tile), -1)
            suits_blas = matrix.strides[0] > 0 and matrix.strides[1] == _FLOAT32_BYTES
            return matrix if suits_blas else matrix.copy()
        grid = np.zeros((len(tile), *self._padded), np.float32)
        _copy(grid[(_ALL, *map(slice, self._tile))], tile)
        return grid.reshape(len(tile), -1)[:, : self._positions[0]]

    def writable_rows(self, narrow: Array) -> Array | None:
        """`rows_of` a contiguous tensor, if that is a view of it."""
        if self._tile[0] > 1 or self.has_overscan:
            return None
        return narrow.swapaxes(0, 1)[self._in_narrow].reshape(narrow.shape[1], -1)

    def write_rows(self, narrow: Array, rows: Array) -> None:
        tile = narrow.swapaxes(0, 1)[self._in_narrow]
        steps = contiguous_strides(self._padded if self.has_overscan else self._tile)
        _copy(tile, _view(rows, 0, tile.shape, (rows.shape[-1], *steps)))

    def columns_of(self, wide: Array, groups: int) -> Iterator[tuple[slice, Array]]:
        """What the windows hold: (groups, channels and taps, positions), a few groups at a time.

        Each part overwrites the one before, so that all are made and used in the cache.
        """
        if self._is_pointwise:
            yield _ALL, _split(self.rows_of(wide), groups)
            return
        channels = wide.shape[1]
        phases, by_channel = self._new_phases(channels), wide.swapaxes(0, 1)
        for in_wide, in_phases in self._copies:
            _copy(phases[in_phases], by_channel[in_wide])
        if not self._has_halo:
            yield _ALL, phases.reshape(groups, -1, self.position_count)
            return
        shape = (channels // groups, *self._kernel, *self._positions)
        parts = slices(groups, math.prod(shape), _CACHED_COLUMNS)
        buffer = np.empty((parts[0].stop, *shape), np.float32)
        columns = buffer.reshape(len(buffer), -1, self.position_count)
        copies = [
            _as_rows(buffer[(_ALL, _ALL, *taps.in_kernel)], _split(windows, groups))
            for taps, windows in self._windows(phases)
        ]
        for part in parts:
            count = part.stop - part.start
            for target, source in copies:
                target[:count] = source[part]
            yield part, columns[:count]

    def add_columns(self, wide: Array, columns: Array) -> None:
        """The adjoint of `columns_of`. `wide` must have started as zeros."""
        by_tap = columns.reshape(wide.shape[1], *self._kernel, -1)
        if self._has_halo:
            self.add_terms(wide, by_tap, lambda term: term)
        else:
            self._add_phases(wide, by_tap.reshape(-1, *self._periods, *self._padded))

    def add_terms(self, wide: Array, by_tap: Array, term_of: Callable[[Array], Array]) -> None:
        """`add_columns` for columns that are made tap by tap, from (channels, *kernel, ...)."""
        phases = self._new_phases(wide.shape[1])
        for taps, windows in self._windows(phases):
            sources = by_tap[(_ALL, *taps.in_kernel)]
            tap: Index
            for tap in itertools.product([_ALL], *map(range, taps.counts)):
                window = windows[tap]
                window += term_of(sources[tap]).reshape(window.shape)
        self._add_phases(wide, phases)

    def _new_phases(self, channels: int) -> Array:
        """Zeros, in a buffer (their `base`) that goes on for the windows of the last row."""
        shape = (channels, *self._periods, *self._padded)
        size = math.prod(shape)
        return np.zeros(size + self._slack, np.float32)[:size].reshape(shape)

    def _add_phases(self, wide: Array, phases: Array) -> None:
        by_channel = wide.swapaxes(0, 1)
        for in_wide, in_phases in self._copies:
            if self._overlaps:
                by_channel[in_wide] += phases[in_phases]
            else:
                _copy(by_channel[in_wide], phases[in_phases])

    def _windows(self, phases: Array) -> Iterator[tuple[_PhaseTaps, Array]]:
        """An overlapping view of each phase: (channels, *taps, *positions)."""
        phase_size = math.prod(self._padded)
        strides = (phases[0].size, *self._window_strides)
        for number, taps in enumerate(self._taps_by_phase):
            shape = (len(phases), *taps.counts, *self._positions)
            yield taps, _view(phases.base, number * phase_size, shape, strides)


def _split(array: Array, groups: int) -> Array:
    return array.reshape(groups, -1, *array.shape[1:])


def _copy(target: Array, source: Array) -> None:
    target, source = _as_rows(target, source)
    target[...] = source


def _as_rows(target: Array, source: Array) -> tuple[Array, Array]:
    """Short rows as single elements, which NumPy copies two to five times quicker."""
    length = target.shape[-1]
    if length <= _SHORT_ROW and target.strides[-1] == source.strides[-1] == _FLOAT32_BYTES:
        row = np.dtype((np.void, length * _FLOAT32_BYTES))
        return target.view(row), source.view(row)
    return target, source


def _view(array: Any, offset: int, shape: Shape, strides: Shape) -> Array:
    """Like `as_strided`, but counted in elements, checked against the bounds and quicker."""
    in_bytes = [stride * _FLOAT32_BYTES for stride in strides]
    return np.ndarray(shape, np.float32, array, offset * _FLOAT32_BYTES, in_bytes)
