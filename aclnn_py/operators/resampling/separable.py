"""Linear maps that act on one axis at a time: average pooling, upsampling and their gradients."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.parallel import map_blocks, tiles

_FEW_TAPS = 16


class AxisMap(NamedTuple):
    """A sparse matrix: result[targets[k]] gathers weights[k] * values[sources[k]].

    It is sparse so that an infinity reaches only the results that depend on it.
    """

    targets: Array
    sources: Array
    weights: Array

    @staticmethod
    def from_taps(sources: Array, weights: Array) -> AxisMap:
        """From tables with a row for each result. Taps of weight zero are left out."""
        targets, taps = np.nonzero(weights)
        return AxisMap(targets, sources[targets, taps], weights[targets, taps])

    def transposed(self) -> AxisMap:
        order = np.argsort(self.sources, kind="stable")
        return AxisMap(self.sources[order], self.targets[order], self.weights[order])


def apply_maps(values: Array, maps: Sequence[AxisMap], sizes: Shape) -> Array:
    """Map the last axes of `values`, which then have the given sizes."""
    first = values.ndim - len(maps)
    dtype = widen(values[(slice(0),) * values.ndim]).dtype
    steps = [
        (axis, _step(each, size, dtype))
        for axis, (each, size) in enumerate(zip(maps, sizes, strict=True), start=-len(maps))
    ]
    out = np.empty((*values.shape[:first], *sizes), dtype)
    if out.size > values.size:  # the last axis is the slowest, so it goes where there is least
        steps.reverse()

    def fill(tile: tuple[slice, ...]) -> None:
        block = widen(values[tile])
        for axis, step in steps:
            block = step(block, axis)
        out[tile] = block

    volume = max(math.prod(values.shape[first:]), math.prod(sizes))
    map_blocks(fill, tiles(values.shape[:first], volume))
    return out


def _step(each: AxisMap, size: int, dtype: np.dtype[Any]) -> Callable[[Array, int], Array]:
    """What applies a map along one axis: tap by tap where they are few, else as sums of runs."""
    counts = np.bincount(each.targets, minlength=size)
    starts, weights = np.cumsum(counts) - counts, each.weights.astype(dtype)
    most = counts.max(initial=0)

    def by_runs(values: Array, axis: int) -> Array:
        terms = np.moveaxis(values, axis, 0).take(each.sources, axis=0)
        terms *= weights.reshape(-1, *[1] * (terms.ndim - 1))
        sums = np.zeros((size, *terms.shape[1:]), dtype)
        if most:
            sums[counts > 0] = np.add.reduceat(terms, starts[counts > 0], axis=0)
        return np.moveaxis(sums, 0, axis)

    if not 0 < most <= _FEW_TAPS:
        return by_runs
    entries = [np.minimum(starts + tap, len(weights) - 1) for tap in range(most)]
    taps = [
        (each.sources[at], weights[at], np.flatnonzero(counts <= tap))
        for tap, at in enumerate(entries)
    ]
    is_weighted = (weights != 1).any()

    def by_taps(values: Array, axis: int) -> Array:
        total = None
        for sources, factors, lacking in taps:
            terms = values.take(sources, axis, mode="clip")
            if is_weighted:
                terms *= factors.reshape(-1, *[1] * (-1 - axis))
            np.moveaxis(terms, axis, 0)[lacking] = 0
            total = terms if total is None else np.add(total, terms, out=total)
        return np.asarray(total)

    return by_taps


def apply_transposed(values: Array, maps: Sequence[AxisMap], sizes: Shape) -> Array:
    """The gradient of `apply_maps`, for an input whose last axes had the given sizes."""
    return apply_maps(values, [each.transposed() for each in maps], sizes)
