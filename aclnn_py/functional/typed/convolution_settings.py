"""A convolution's stride, padding and so on, and the shapes that follow from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import as_int, as_ints
from aclnn_py.binding.values import as_bool
from aclnn_py.operators.convolution.geometry import output_shape

PerAxis: TypeAlias = int | Sequence[int]


class Settings(NamedTuple):
    """In the order of CANN's parameters."""

    stride: Shape
    padding: Shape
    dilation: Shape
    transposed: bool
    output_padding: Shape
    groups: int

    @property
    def sides(self) -> list[tuple[int, int]]:
        """The padding before and after each axis."""
        if len(self.padding) != 2 * len(self.stride):
            return [(side, side) for side in self.padding]
        return list(zip(self.padding[::2], self.padding[1::2], strict=True))

    @property
    def total_padding(self) -> Shape:
        return tuple(map(sum, self.sides))

    @property
    def pads_past_stride(self) -> bool:
        """Whether they are sound, with an output padding that only a larger dilation allows."""
        axes = len(self.stride)
        if not self.transposed or not len(self.output_padding) == len(self.dilation) == axes:
            return False
        if len(self.padding) not in ((2, 4) if axes == 2 else (axes,)):
            return False
        rows = list(zip(self.output_padding, self.stride, self.dilation, strict=True))
        in_range = all(0 <= extra < max(stride, dilation) for extra, stride, dilation in rows)
        is_past = any(extra >= stride for extra, stride, _ in rows)
        return in_range and is_past and min(self.padding) >= 0

    def output_shape(self, input: Shape, weight: Shape) -> Shape | None:
        """The convolution's shape, or None for settings that the operator will refuse."""
        return output_shape(input, weight, *self)


def settings_for(
    rank: int,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    transposed: bool = False,
    output_padding: PerAxis = 0,
    groups: int = 1,
) -> Settings:
    def per_axis(name: str, value: PerAxis) -> Shape:
        # The headers promise that one element stands for all axes. CANN no longer allows it.
        values = as_ints(name, value)
        return values * max(rank - 2, 1) if len(values) == 1 else values

    return Settings(
        per_axis("stride", stride),
        per_axis("padding", padding),
        per_axis("dilation", dilation),
        as_bool("transposed", transposed),
        per_axis("output_padding", output_padding),
        as_int("groups", groups, -(2**31), 2**31 - 1),
    )
