"""The three products of a convolution, in float32: each of its tensors from the other two.

The work is cut into tiles, so memory does not grow with the batch or the image. Tiles depend on
the shapes alone and are summed in order, so results are the same from run to run.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.convolution.geometry import Axes
from aclnn_py.operators.convolution.windows import Windows
from aclnn_py.operators.kit import parallel

# Elements in a tile's columns: few enough to stay in cache, unless BLAS needs more positions.
_PREFERRED_COLUMNS = 1 << 20
_MOST_COLUMNS = 1 << 22
_FEWEST_POSITIONS = 1024
# Up to this many multiply-adds, OpenBLAS does not repack its operands.
_SMALL_PRODUCT = 800_000
# In multiply-adds: starting one run of a NumPy loop, and moving one element.
_RUN_COST = 600
_MOVE_COST = 24
# Threads take shares of the tiles. Each has columns and a sum for the weight: so many in all.
_MOST_SHARES = 8
_SHARED_COLUMNS = 6 << 20
_PARTIAL_WEIGHTS = 1 << 21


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
    if _convolves_depthwise(axes, groups, operands, results):
        return
    if results.wide is not None and _is_quicker_mirrored(axes, groups, operands):
        _convolve_mirrored(axes, groups, operands, results)
    else:
        tiles = _tiles(axes, groups, operands, may_overscan=True)
        _convolve_tiles(tiles, groups, operands, results)
        if not any(tile.has_overscan for tile in tiles):
            return
    # Those two layouts multiply by zeros that the formula does not have, which is right only for
    # finite operands. Any other value in wide or narrow shows in the weight's result.
    suspects = (None if results.wide is None else operands.weight, results.weight)
    if not all(suspect is None or _is_finite(suspect) for suspect in suspects):
        tiles = _tiles(axes, groups, operands, may_overscan=False)
        _convolve_tiles(tiles, groups, operands, results)


def _convolves_depthwise(axes: Axes, groups: int, operands: Tensors, results: Results) -> bool:
    """Whether the C extension has done it all. It has no columns to copy."""
    wide, narrow, _ = operands
    if (
        not _speedups.has_loops
        or len(axes) > 2
        or not 1 < groups == wide.shape[1] == narrow.shape[1]
    ):
        return False
    geometry = [1, 1, 0] * (2 - len(axes))
    geometry += [number for axis in axes for number in (axis.stride, axis.dilation, axis.before)]
    rows = (None,) * (2 - len(axes))

    def run(part: slice) -> bool:
        places = [(slice(None), part, *rows)] * 2 + [(part, slice(None), *rows)]
        arrays = zip((*results, *operands), places * 2, strict=True)
        planes = [None if array is None else array[place] for array, place in arrays]
        return _speedups.run("depthwise", *planes, *geometry)

    return all(parallel.map_blocks(run, parallel.slices(groups, wide[:, 0].size, 1 << 18)))


def _is_finite(array: Array) -> bool:
    """One pass of BLAS. Values past 1e19 count as infinite, which only costs time."""
    flat = array.ravel("K")
    return math.isfinite(flat @ flat)


def _is_quicker_mirrored(axes: Axes, groups: int, operands: Tensors) -> bool:
    wide, narrow, weight = operands
    if len(wide) != len(narrow) or any(axis.stride > 1 for axis in axes):
        return False
    if any(axis.may_see_only_padding for axis in axes):  # a NaN there would go unread
        return False
    wide_positions, narrow_positions = wide[:, 0].size, narrow[:, 0].size
    if narrow_positions < 2 * len(weight) // groups:  # turning the weight round would cost more
        return False
    keeps_columns_small = narrow.shape[1] <= 2 * wide.shape[1] or weight[0, 0].size == 1
    return keeps_columns_small and wide_positions < 1.25 * narrow_positions


def _convolve_mirrored(axes: Axes, groups: int, operands: Tensors, results: Results) -> None:
    """With no stride, wide is a convolution of narrow with the kernel turned round.

    One set of columns then serves both results, and nothing is scattered.
    """
    wide, narrow, weight = operands
    turned = _turned(weight, groups).reshape(wide.shape[1], -1, *weight.shape[2:])
    turned_result = None if results.weight is None else np.empty(turned.shape, np.float32)
    swapped = Tensors(narrow, wide, turned)
    tiles = _tiles(tuple(axis.mirrored for axis in axes), groups, swapped, may_overscan=True)
    _convolve_tiles(tiles, groups, swapped, Results(narrow=results.wide, weight=turned_result))
    if results.weight is not None and turned_result is not None:
        restored = _turned(turned_result, groups)
        results.weight.reshape(restored.shape)[...] = restored


def _turned(weight: Array, groups: int) -> Array:
    """A view (groups, wide channels, narrow channels, *kernel), with the kernel reversed."""
    grouped = weight.reshape(groups, -1, *weight.shape[1:])
    return np.flip(grouped.swapaxes(1, 2), tuple(range(3, grouped.ndim)))


def _tiles(axes: Axes, groups: int, operands: Tensors, may_overscan: bool) -> list[Windows]:
    wide, narrow, weight = operands
    filter_count = len(weight) // groups
    positions = _positions_per_tile(groups, filter_count, weight[0].size)
    space = (min(len(wide), len(narrow)), *narrow.shape[2:])
    spare_positions = _RUN_COST / (filter_count + _MOVE_COST) if may_overscan else 0
    return [
        Windows(axes, (*tile, *(slice(0, size) for size in space[len(tile) :])), spare_positions)
        for tile in parallel.tiles(space, block_size=positions)
    ]


def _convolve_tiles(tiles: list[Windows], groups: int, operands: Tensors, results: Results) -> None:
    _, narrow, weight = operands
    group_size = max(len(weight) // groups, weight[0].size) * tiles[0].position_count
    parts = parallel.slices(groups, group_size, _PREFERRED_COLUMNS)
    at_once = min(_MOST_SHARES, _SHARED_COLUMNS // (group_size * parts[0].stop))
    shares = _shares(tiles, results, at_once // len(parts))
    sums: list[Any] = [results.weight]
    sums += [None if results.weight is None else np.empty_like(results.weight) for _ in shares[1:]]

    def run(block: tuple[slice, int]) -> None:
        part, share = block
        with _unbuffered_loops():
            _Block(part, groups, operands, results._replace(weight=sums[share])).run(shares[share])

    if results.wide is not None:
        results.wide[len(narrow) :] = 0
    parallel.map_products(run, itertools.product(parts, range(len(shares))))
    for partial in sums[1:]:
        if partial is not None:
            np.add(sums[0], partial, out=sums[0])


def _shares(tiles: list[Windows], results: Results, wanted: int) -> list[list[Windows]]:
    """Runs of tiles that can be worked on at once. In wide, the tiles of one image overlap."""
    if results.weight is not None:
        wanted = min(wanted, max(_PARTIAL_WEIGHTS // results.weight.size, 2))
    together = itertools.groupby(tiles, None if results.wide is None else lambda tile: tile.images)
    runs = [list(run) for _, run in together]
    # A power of two divides evenly among the usual numbers of cores.
    count = 1 << max(min(wanted, len(runs)).bit_length() - 1, 0)
    edges = [len(runs) * share // count for share in range(count + 1)]
    return [[*itertools.chain(*runs[start:stop])] for start, stop in itertools.pairwise(edges)]


def _positions_per_tile(groups: int, filter_count: int, filter_size: int) -> int:
    rows = max(filter_count, filter_size)
    in_cache = _PREFERRED_COLUMNS // rows
    small = _SMALL_PRODUCT // (max(filter_count, 2) * filter_size)
    if small >= max(_FEWEST_POSITIONS // 4, in_cache // groups):
        return max(min(small, in_cache), 1)
    return max(in_cache, min(_FEWEST_POSITIONS, _MOST_COLUMNS // rows), 1)


@contextlib.contextmanager
def _unbuffered_loops() -> Iterator[None]:
    # NumPy copies runs that are shorter than its buffer, which here costs more than it saves.
    previous = np.setbufsize(128)
    try:
        yield
    finally:
        np.setbufsize(previous)


class _Block:
    """Some of the groups."""

    def __init__(self, part: slice, groups: int, operands: Tensors, results: Results) -> None:
        per_wide, per_narrow = operands.weight.shape[1], len(operands.weight) // groups
        wide = slice(part.start * per_wide, part.stop * per_wide)
        narrow = slice(part.start * per_narrow, part.stop * per_narrow)
        self._wide, self._narrow = operands.wide[:, wide], operands.narrow[:, narrow]
        self._weight = np.ascontiguousarray(operands.weight[narrow])
        self._filters = self._weight.reshape(part.stop - part.start, per_narrow, -1)
        self._wide_result = None if results.wide is None else results.wide[:, wide]
        self._narrow_result = None if results.narrow is None else results.narrow[:, narrow]
        self._weight_result = None
        if results.weight is not None:
            self._weight_result = results.weight[narrow].reshape(self._filters.shape)

    def run(self, tiles: list[Windows]) -> None:
        wide, narrow, weight = self._wide_result, self._narrow_result, self._weight_result
        images = None
        for windows in tiles:
            rows = None if wide is None and weight is None else windows.rows_of(self._narrow)
            if wide is not None and rows is not None:
                if windows.images != images:
                    images = windows.images
                    wide[images] = 0
                self._add_to_wide(wide, windows, rows)
            if narrow is not None or weight is not None:
                self._use_columns(windows, rows, is_first=windows is tiles[0])

    def _by_group(self, matrix: Array) -> Array:
        return matrix.reshape(len(self._filters), -1, matrix.shape[1])

    def _add_to_wide(self, wide: Array, windows: Windows, rows: Array) -> None:
        if len(self._filters) == len(rows) == wide.shape[1]:
            # Depthwise: each tap's term is one multiplication, made while its sum is in cache.
            term = np.empty(rows.shape, np.float32)
            by_tap = self._weight[:, 0, ..., None]
            windows.add_terms(wide, by_tap, lambda tap: np.multiply(rows, tap, out=term))
        else:
            windows.add_columns(wide, _product(self._filters.swapaxes(1, 2), self._by_group(rows)))

    def _use_columns(self, windows: Windows, rows: Array | None, is_first: bool) -> None:
        narrow, weight = self._narrow_result, self._weight_result
        in_place = None if narrow is None else windows.writable_rows(narrow)
        made = in_place
        if narrow is not None and in_place is None:
            made = np.empty((narrow.shape[1], windows.position_count), np.float32)
        outputs = None if made is None else self._by_group(made)
        sources = None if rows is None else self._by_group(rows)
        for part, columns in windows.columns_of(self._wide, len(self._filters)):
            if outputs is not None:
                _product(self._filters[part], columns, outputs[part])
            if weight is not None and sources is not None:
                _add_to_weight(weight[part], sources[part], columns, is_first)
        if narrow is not None and made is not None and in_place is None:
            windows.write_rows(narrow, made)


def _add_to_weight(total: Array, rows: Array, columns: Array, is_first: bool) -> None:
    if is_first:
        _product(rows, columns.swapaxes(1, 2), total)
    elif rows.shape[1] < min(columns.shape[1], 128):
        # BLAS is quicker with the larger matrix first, and this result is small to transpose.
        total += _product(columns, rows.swapaxes(1, 2)).swapaxes(1, 2)
    else:
        total += _product(rows, columns.swapaxes(1, 2))


def _product(left: Array, right: Array, out: Array | None = None) -> Array:
    # NumPy does not give an outer product to BLAS, and its own loop is twenty times slower.
    multiply = np.multiply if left.shape[-1] == 1 else np.matmul
    product: Array = multiply(left, right, out=out, order="C")
    return product


def sum_channels(tensor: Array) -> Array:
    """A float32 tensor summed over every axis but its second."""
    letters = "ncdhw"[: tensor.ndim]
    # Each tile is short enough to sum in float32. BLAS would leave its threads spinning.
    tiles = parallel.tiles(tensor.shape, block_size=1 << 18)
    sums = parallel.map_blocks(lambda tile: np.einsum(f"{letters}->nc", tensor[tile]), tiles)
    total = np.zeros(tensor.shape[1])
    for tile, by_image in zip(tiles, sums, strict=True):
        total[tile[1:2]] += by_image.sum(axis=0, dtype=np.float64)
    return total.astype(np.float32)
