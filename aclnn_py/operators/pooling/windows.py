"""Where pooling windows lie along each axis, and the checks on their arguments."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import CHANNELS_LAST, Format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import not_emulated


class Sliding(NamedTuple):
    """Windows of one size at regular steps along an axis."""

    size: int
    kernel: int
    stride: int
    padding: int
    dilation: int
    ceil_mode: bool

    @property
    def number(self) -> int:
        room = self.size + 2 * self.padding - self.dilation * (self.kernel - 1) - 1
        if not self.ceil_mode:
            return room // self.stride + 1
        steps = -(-room // self.stride)
        starts_past_the_input = steps * self.stride >= self.size + self.padding
        return steps if starts_past_the_input else steps + 1

    @property
    def starts(self) -> Array:
        return np.arange(self.number) * self.stride - self.padding

    def taps(self) -> tuple[Array, Array]:
        """Each window's positions as a row, without leading padding, and which of them count."""
        skipped = np.maximum(-(self.starts // self.dilation), 0)
        taps = skipped[:, None] + np.arange(min(self.kernel, -(-self.size // self.dilation)))
        positions = self.starts[:, None] + taps * self.dilation
        return positions, (taps < self.kernel) & (positions < self.size)


class Adaptive(NamedTuple):
    """A given number of windows that together cover an axis."""

    size: int
    number: int

    def taps(self) -> tuple[Array, Array]:
        edges = np.arange(self.number + 1) * self.size
        starts, ends = edges[:-1] // self.number, -(-edges[1:] // self.number)
        positions = starts[:, None] + np.arange((ends - starts).max())
        return positions, positions < ends[:, None]


Windows: TypeAlias = Sequence[Sliding] | Sequence[Adaptive]


def _pooled_axes(self: TensorArg, axes: int) -> slice:
    end = self.rank - (self.format in CHANNELS_LAST)
    checks.require(end >= axes, f"{self.name} is {self.shape}; it has no {axes} axes to pool")
    return slice(end - axes, end)


def channels_first(tensor: TensorArg) -> TensorArg:
    """For the operators that pool the last axes, whatever the format says."""
    plain = copy.copy(tensor)
    plain.format = Format.ND
    return plain


def pooled(self: TensorArg, windows: Windows) -> Output:
    shape = list(self.shape)
    shape[_pooled_axes(self, len(windows))] = [each.number for each in windows]
    return Output(tuple(shape), self.dtype, self.format)


def require_plain_planes(self: TensorArg, axes: int) -> None:
    """`self` must be channels of `axes` dimensions, alone or in a batch."""
    checks.require_rank([axes + 1, axes + 2], self)
    checks.require_plain_format(self)


def require_planes(self: TensorArg, axes: int) -> None:
    """The same, where channels come first and only the batch may be empty."""
    require_plain_planes(self, axes)
    if self.format in CHANNELS_LAST:
        raise not_emulated(f"pooling in format {self.format}")
    message = f"{self.name} is {self.shape}; only its batch axis may be empty"
    checks.require(0 not in self.shape[-axes - 1 :], message)


def per_axis(name: str, values: Shape, axes: int, least: int) -> Shape:
    checks.require(
        len(values) in (1, axes), f"{name} is {values}; it must have 1 or {axes} entries"
    )
    checks.require(min(values) >= least, f"{name} is {values}; no entry may be below {least}")
    return values if len(values) == axes else values * axes


def sliding(
    self: TensorArg,
    axes: int,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    ceil_mode: bool,
) -> list[Sliding]:
    columns = (
        per_axis("kernelSize", kernel, axes, 1),
        per_axis("stride", stride or kernel, axes, 1),
        per_axis("padding", padding, axes, 0),
        per_axis("dilation", dilation, axes, 1),
    )
    rows = zip(self.shape[_pooled_axes(self, axes)], *columns, strict=True)
    windows = [Sliding._make((*row, ceil_mode)) for row in rows]
    for each in windows:
        checks.require(each.number > 0, f"{self.name} is {self.shape}; no window of {kernel} fits")
    return windows


def checked_sliding(
    self: TensorArg, axes: int, kernel: Shape, stride: Shape, padding: Shape, *others: Any
) -> list[Sliding]:
    windows = sliding(self, axes, kernel, stride, padding, *others)
    message = f"padding is {padding}; it may be at most half of kernelSize, {kernel}"
    checks.require(all(2 * each.padding <= each.kernel for each in windows), message)
    return windows


def adaptive(self: TensorArg, axes: int, output_size: Shape, least: int = 1) -> list[Adaptive]:
    checks.require(
        len(output_size) == axes and min(output_size) >= least,
        f"outputSize is {output_size}; it must have {axes} entries of at least {least}",
    )
    sizes = self.shape[_pooled_axes(self, axes)]
    return [Adaptive(*pair) for pair in zip(sizes, output_size, strict=True)]
