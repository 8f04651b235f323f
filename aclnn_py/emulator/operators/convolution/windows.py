"""Moves one tile of a convolution between tensors and matrices (im2col and col2im).

NumPy is quick only on long contiguous runs, so the layout is chosen to have them. The tile's part
of the wide tensor is padded and split into *phases*, one for each remainder of the stride. What a
kernel tap reads is then one phase, shifted and with no stride.

A row of a phase is longer than a row of the tile, by a halo. With *overscan*, the matrices keep
those extra positions, so that each tap is a single run through all rows and images. The narrow
tensor is zero there.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape, contiguous_strides
from aclnn_py.emulator.operators.convolution.geometry import Axes, Axis

Index: TypeAlias = tuple[Any, ...]

_ALL = slice(None)
_FLOAT32_BYTES = 4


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

    def _phases_with_data(self, axis: Axis, start: int) -> Iterator[_Phase]:
        for number in range(self.period):
            origin = start * axis.stride + number * axis.dilation - axis.before
            first = max(-(origin // axis.stride), 0)
            end = min(-((origin - axis.wide) // axis.stride), self.pitch)
            if first < end:
                low, high = origin + first * axis.stride, origin + (end - 1) * axis.stride
                yield _Phase(number, slice(low, high + 1, axis.stride), slice(first, end))


class Windows:
    """The kernel's windows at one tile of narrow positions: a slice of images and of each axis.

    Tensors are (images, channels, *space) and matrices are (rows, positions), all float32.
    """

    def __init__(self, axes: Axes, tile: tuple[slice, ...]) -> None:
        self._images, *self._parts = tile
        self._layouts = list(map(_AxisLayout, axes, self._parts))
        self._kernel = tuple(axis.kernel for axis in axes)
        self._periods = tuple(layout.period for layout in self._layouts)
        images = self._images.stop - self._images.start
        self._tile = (images, *(layout.length for layout in self._layouts))
        self._padded = (images, *(layout.pitch for layout in self._layouts))
        self._has_halo = self._tile != self._padded
        self._grid = self._tile
        self._positions: Shape = self._tile

    @property
    def overscan_cost(self) -> float:
        """The extra positions that overscan brings, for each row of the tile that it joins up."""
        return (math.prod(self._padded) - math.prod(self._tile)) / math.prod(self._tile[:-1])

    def use_overscan(self) -> None:
        """Only for finite operands, since the zeros at the extra positions are multiplied."""
        strides = contiguous_strides(self._padded)
        last = sum((size - 1) * stride for size, stride in zip(self._tile, strides, strict=True))
        self._grid, self._positions = self._padded, (last + 1,)

    def read_narrow(self, narrow: Array) -> Array:
        """The tile of a narrow tensor, with a row for each channel."""
        tile = self._tile_of(narrow)
        if self._grid == self._tile:
            matrix = tile.reshape(len(tile), -1)
            return matrix if matrix.strides[1] == _FLOAT32_BYTES else matrix.copy()
        grid = np.zeros((len(tile), *self._grid), np.float32)
        grid[(_ALL, *map(slice, self._tile))] = tile
        return grid.reshape(len(tile), -1)[:, : self._positions[0]]

    def write_narrow(self, narrow: Array, matrix: Array) -> None:
        tile = self._tile_of(narrow)
        strides = (matrix.shape[-1], *contiguous_strides(self._grid))
        tile[...] = _view(matrix, 0, tile.shape, strides)

    def _tile_of(self, narrow: Array) -> Array:
        return narrow[(self._images, _ALL, *self._parts)].swapaxes(0, 1)

    def new_phases(self, channels: int) -> Array:
        return np.zeros((channels, *self._periods, *self._padded), np.float32)

    def read_wide(self, wide: Array) -> Array:
        phases = self.new_phases(wide.shape[1])
        for in_wide, in_phases in self._matching_parts(wide, phases):
            in_phases[...] = in_wide
        return phases

    def add_to_wide(self, wide: Array, phases: Array) -> None:
        """`wide` must have started as zeros."""
        overlaps = any(layout.overlaps for layout in self._layouts)
        for in_wide, in_phases in self._matching_parts(wide, phases):
            if overlaps:
                in_wide += in_phases
            else:
                in_wide[...] = in_phases

    def _matching_parts(self, wide: Array, phases: Array) -> Iterator[tuple[Array, Array]]:
        by_channel = wide[self._images].swapaxes(0, 1)
        for phase in itertools.product(*(layout.phases for layout in self._layouts)):
            numbers, in_wide, in_phase = zip(*phase, strict=True)
            yield by_channel[(_ALL, _ALL, *in_wide)], phases[(_ALL, *numbers, _ALL, *in_phase)]

    def unfold(self, phases: Array) -> Array:
        """The columns: a row for each channel and tap."""
        if not self._has_halo:
            return phases.reshape(len(phases) * math.prod(self._kernel), -1)
        columns = np.empty((len(phases), *self._kernel, *self._positions), np.float32)
        for taps, windows in self._windows_by_phase(phases):
            columns[(_ALL, *taps)] = windows
        return columns.reshape(-1, math.prod(self._positions))

    def fold(self, columns: Array, channels: int) -> Array:
        """The adjoint of `unfold`: phases that hold the sum of what each tap contributes."""
        if not self._has_halo:
            return columns.reshape(channels, *self._periods, *self._padded)
        phases = self.new_phases(channels)
        by_tap = columns.reshape(channels, *self._kernel, *self._positions)
        for tap, window in self.taps(phases):
            window += by_tap[(_ALL, *tap)]
        return phases

    def taps(self, phases: Array) -> Iterator[tuple[Index, Array]]:
        """Each tap's index in the kernel, and a view of what it reads: (channels, *positions)."""
        for taps, windows in self._windows_by_phase(phases):
            indices = [range(each.start, each.stop, each.step) for each in taps]
            places: Iterator[Index] = itertools.product(*(range(len(each)) for each in indices))
            for tap, place in zip(itertools.product(*indices), places, strict=True):
                yield tap, windows[(_ALL, *place)]

    def _windows_by_phase(self, phases: Array) -> Iterator[tuple[tuple[slice, ...], Array]]:
        """The taps that read each phase, and an overlapping view (channels, *taps, *positions)."""
        in_phase = contiguous_strides(self._padded)
        shifts = [each.shift * step for each, step in zip(self._layouts, in_phase[1:], strict=True)]
        strides = (phases[0].size, *shifts, *in_phase[-len(self._positions) :])
        phase_size = math.prod(self._padded)
        for count, numbers in enumerate(itertools.product(*map(range, self._periods))):
            taps = tuple(map(slice, numbers, self._kernel, self._periods))
            tap_counts = map(len, map(range, numbers, self._kernel, self._periods))
            shape = (len(phases), *tap_counts, *self._positions)
            yield taps, _view(phases, count * phase_size, shape, strides)


def _view(array: Array, offset: int, shape: Shape, strides: Shape) -> Array:
    """Like `as_strided`, but counted in elements, checked against the bounds and quicker."""
    in_bytes = [stride * _FLOAT32_BYTES for stride in strides]
    return np.ndarray(shape, np.float32, array, offset * _FLOAT32_BYTES, in_bytes)
