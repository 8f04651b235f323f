"""Geometries, and references that visit each window in turn."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.expected import Close, cancelling

# For each pooled axis, each window's positions, those in the padding too.
Ranges: TypeAlias = list[list[range]]


class Geometry(NamedTuple):
    shape: Shape
    kernel: list[int]
    stride: list[int]
    padding: list[int]
    ceil_mode: bool = False
    dilation: int = 1


PLANES = (
    Geometry((2, 2, 5, 6), [3, 3], [2, 2], [1, 1], ceil_mode=True),
    Geometry((2, 4, 5), [2, 3], [], [0, 1]),
    Geometry((1, 2, 3, 4), [1], [2], [0]),
)
VOLUMES = (
    Geometry((1, 2, 3, 4, 4), [2, 3, 2], [1, 2, 2], [1, 1, 0], ceil_mode=True),
    Geometry((2, 2, 4, 3), [2], [], [0]),
    Geometry((1, 1, 3, 3, 3), [3], [2], [1]),
)
DILATED = Geometry((1, 2, 5, 5, 6), [2], [1], [1], dilation=2)


def sliding_ranges(geometry: Geometry, axes: int) -> Ranges:
    shape, kernel, stride, padding, ceil_mode, dilation = geometry
    windows = []
    for size, length, step, pad in np.broadcast(shape[-axes:], kernel, stride or kernel, padding):
        span = dilation * (length - 1) + 1
        end = size + pad + (step - 1) * ceil_mode
        starts = [start for start in range(-pad, size, step) if start + span <= end]
        windows.append([range(start, start + span, dilation) for start in starts])
    return windows


def adaptive_ranges(shape: Shape, numbers: Sequence[int]) -> Ranges:
    return [
        [
            range(math.floor(i * size / number), math.ceil((i + 1) * size / number))
            for i in range(number)
        ]
        for size, number in zip(shape[-len(numbers) :], numbers, strict=True)
    ]


def shape_after(shape: Shape, windows: Ranges) -> Shape:
    return (*shape[: -len(windows)], *map(len, windows))


def each_window(shape: Shape, windows: Ranges) -> Iterator[tuple[list[Shape], list[int]]]:
    """Each window's points, and the flat indices of those that lie inside the input."""
    sizes = shape[-len(windows) :]
    flat = {point: index for index, point in enumerate(np.ndindex(*sizes))}
    for ranges in itertools.product(*windows):
        points = list(itertools.product(*ranges))
        yield points, [flat[point] for point in points if point in flat]


def maxima_of(x: Array, windows: Ranges) -> tuple[Array, Array]:
    planes = x.reshape(-1, math.prod(x.shape[-len(windows) :]))
    members = [inside for _, inside in each_window(x.shape, windows)]
    indices = np.array(
        [[max(inside, key=plane.__getitem__) for inside in members] for plane in planes]
    )
    shape = shape_after(x.shape, windows)
    return np.take_along_axis(planes, indices, 1).reshape(shape), indices.reshape(shape)


def routed(grad: Array, x: Array, windows: Ranges) -> Close:
    _, indices = maxima_of(x, windows)
    result, axes = np.zeros(x.shape), len(windows)
    for point in np.ndindex(grad.shape):
        result[point[:-axes]].flat[indices[point]] += grad[point]
    return cancelling(result)


def adaptive_shapes(axes: int) -> tuple[Shape, list[int], Shape]:
    """An input's shape, the numbers of windows (fewer and more than elements), and the result's."""
    numbers = [2, 3, 4][-axes:]
    return (2, 2, *(3, 5, 3)[-axes:]), numbers, (2, 2, *numbers)
