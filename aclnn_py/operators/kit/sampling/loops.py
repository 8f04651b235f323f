"""Plain loops that references are made of. They share nothing with the kernels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape

_STEP = 1e-6


def folded_shape(shape: Sequence[int], dims: Sequence[int], keep: bool) -> tuple[int, ...]:
    gone = [not dims or axis in dims or axis - len(shape) in dims for axis in range(len(shape))]
    return tuple(1 if drop else n for n, drop in zip(shape, gone, strict=True) if keep or not drop)


def fold(x: Array, dims: Sequence[int], keep: bool, function: Callable[[list[Any]], Any]) -> Array:
    """`function` of the Python numbers that each element of a reduction's result is made from."""
    kept = folded_shape(x.shape, dims, True)
    groups: dict[tuple[int, ...], list[Any]] = {place: [] for place in np.ndindex(*kept)}
    for place in np.ndindex(*x.shape):
        groups[tuple(min(i, n - 1) for i, n in zip(place, kept, strict=True))].append(x.item(place))
    results = [function(group) for group in groups.values()]
    return np.reshape(results, folded_shape(x.shape, dims, keep))


def along(x: Array, dim: int, function: Callable[[list[Any]], Sequence[Any]]) -> Array:
    """Each lane along `dim` replaced by what `function` makes of its Python numbers."""
    if not x.size:
        return x
    lanes = np.moveaxis(np.atleast_1d(x), dim, -1)
    rows = [function(lanes[place].tolist()) for place in np.ndindex(*lanes.shape[:-1])]
    result = np.moveaxis(np.reshape(rows, (*lanes.shape[:-1], -1)), -1, dim)
    return result if x.ndim else result.reshape(())


def built(shape: Sequence[int], element: Callable[[tuple[int, ...]], Any]) -> Array:
    return np.reshape([element(place) for place in np.ndindex(*shape)], shape)


def moved(place: tuple[int, ...], dim: int, position: int) -> tuple[int, ...]:
    """A place with one coordinate replaced."""
    if not place:
        return place
    changed_place = list(place)
    changed_place[dim] = position
    return tuple(changed_place)


def known_values(shape: Shape, seed: int = 0) -> Array:
    """Values in -2..2 that every floating dtype holds exactly, for inputs that others depend on."""
    return np.random.default_rng(seed).integers(-64, 64, shape) / 32


def gradient(function: Callable[[Array], Any], point: Array, incoming: Array) -> Array:
    """The gradient of sum(incoming * function(x)) at a point, by central differences."""
    result = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        step = np.zeros(point.shape)
        step[index] = _STEP
        change = function(point + step) - function(point - step)
        result[index] = np.sum(incoming * change) / (2 * _STEP)
    return result
