"""Linear maps that act on one axis at a time: average pooling, upsampling and their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.numerics import widen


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
    values = widen(values)
    for axis, (each, size) in enumerate(zip(maps, sizes, strict=True), start=-len(maps)):
        terms = np.moveaxis(values, axis, 0).take(each.sources, axis=0)
        terms *= each.weights.astype(terms.dtype).reshape(-1, *[1] * (terms.ndim - 1))
        reached, starts = np.unique(each.targets, return_index=True)
        sums = np.zeros((size, *terms.shape[1:]), terms.dtype)
        sums[reached] = np.add.reduceat(terms, starts, axis=0)
        values = np.moveaxis(sums, 0, axis)
    return values


def apply_transposed(values: Array, maps: Sequence[AxisMap], sizes: Shape) -> Array:
    """The gradient of `apply_maps`, for an input whose last axes had the given sizes."""
    return apply_maps(values, [each.transposed() for each in maps], sizes)
