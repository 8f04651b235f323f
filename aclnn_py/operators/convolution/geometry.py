"""How a kernel lies over the two tensors that a convolution relates.

The kernel slides over the *wide* tensor, and each place where it stops is one position of the
*narrow* tensor. A convolution maps wide to narrow, and a transposed one narrow to wide. Either
way, the weight is (narrow channels, wide channels / groups, *kernel).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from aclnn_py.abi.layout import Shape


class Axis(NamedTuple):
    """One spatial axis. `before` and `after` are the zeros around the wide tensor."""

    name: str
    wide: int = 1
    narrow: int = 1
    kernel: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return (self.kernel - 1) * self.dilation + 1

    @property
    def padding(self) -> int:
        return max(self.before, self.after)

    @property
    def room(self) -> int:
        """How far the kernel can slide; negative if it does not fit."""
        return self.wide + self.before + self.after - self.span

    @property
    def stops(self) -> int:
        """The extent that the narrow tensor should have."""
        return max(self.room // self.stride + 1, 0)

    @property
    def stops_in_c(self) -> int:
        """The same as CANN computes it, with a division that rounds towards zero."""
        return self.stops if self.room >= 0 else 1 - (-self.room // self.stride)

    @property
    def leftover(self) -> int:
        """The padded elements past the kernel's last stop."""
        return self.room - (self.narrow - 1) * self.stride

    @property
    def reach(self) -> int:
        """The least extent of the wide tensor that gives the narrow one's."""
        return self.wide - self.leftover

    @property
    def may_see_only_padding(self) -> bool:
        """Whether the kernel may stop where none of its taps is on the wide tensor."""
        last_stop = (self.narrow - 1) * self.stride - self.before
        return self.before >= self.span or last_stop >= self.wide or self.dilation > self.wide

    @property
    def is_pointwise(self) -> bool:
        """Whether each narrow position sees the wide one at its own place, and no other."""
        is_aligned = self.stride == 1 and self.before == 0 and self.wide == self.narrow
        return self.kernel == 1 and is_aligned

    @property
    def mirrored(self) -> Axis:
        """At stride 1, the axis along which the reversed kernel slides over the narrow tensor."""
        before, after = self.span - 1 - self.before, self.span - 1 - self.after
        return self._replace(wide=self.narrow, narrow=self.wide, before=before, after=after)


Axes: TypeAlias = tuple[Axis, ...]

_NAMES = {1: ("length",), 2: ("height", "width"), 3: ("depth", "height", "width")}


def spatial_axes(
    wide: Shape,
    narrow: Shape,
    weight: Shape,
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
) -> Axes:
    """The axes of a call. `padding` has one entry for each axis, or one for each side of each."""
    count = len(stride)
    sides = (padding, padding) if len(padding) == count else (padding[::2], padding[1::2])
    return tuple(
        map(Axis, _NAMES[count], wide[2:], narrow[2:], weight[2:], stride, dilation, *sides)
    )


def in_three_dimensions(axes: Axes) -> Axes:
    """Depth, height and width, as CANN's 3-D kernels see a call of any rank."""
    return (*map(Axis, _NAMES[3][: 3 - len(axes)]), *axes)


def output_shape(
    input: Shape,
    weight: Shape,
    stride: Sequence[int],
    padding: Sequence[int],
    dilation: Sequence[int],
    transposed: bool,
    output_padding: Sequence[int],
    groups: int,
) -> Shape | None:
    """A convolution's shape, or None where none follows from the arguments."""
    count = len(input) - 2
    if count not in _NAMES or {len(weight) - 2, len(stride), len(dilation)} != {count}:
        return None
    if len(padding) not in (count, 2 * count) or (transposed and len(output_padding) < count):
        return None
    if min(*stride, *dilation, groups) < 1:
        return None
    axes = spatial_axes(input, input, weight, stride, padding, dilation)
    if not transposed:
        return (input[0], weight[0], *(axis.stops for axis in axes))
    rows = zip(axes, output_padding, strict=False)
    return (input[0], weight[1] * groups, *(max(axis.reach + extra, 0) for axis, extra in rows))


def tbc_output_shape(input: Shape, weight: Shape, pad: int) -> Shape:
    """The input's own shape where the operator will refuse the ranks."""
    if len(input) != 3 or len(weight) != 3:
        return input
    return max(input[0] + 2 * pad + 1 - weight[0], 0), input[1], weight[2]
