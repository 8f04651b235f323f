"""Convolution layers as data, and the calls that run them forward and backward."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import tensor, valid


class Layer(NamedTuple):
    """A number stands for the same on every axis."""

    name: str
    input: Shape
    weight: Shape
    stride: int | Shape = 1
    padding: int | Shape = 0
    dilation: int | Shape = 1
    groups: int = 1
    transposed: bool = False
    output_padding: int | Shape = 0

    def settings(self) -> dict[str, Any]:
        """The arguments that the forward and the backward call share."""
        return {
            "stride": self._per_axis(self.stride),
            "padding": self._per_axis(self.padding),
            "dilation": self._per_axis(self.dilation),
            "transposed": self.transposed,
            "outputPadding": self._per_axis(self.output_padding),
            "groups": self.groups,
        }

    def _per_axis(self, value: int | Shape) -> list[int]:
        return [value] * len(self.input[2:]) if isinstance(value, int) else list(value)

    @property
    def output(self) -> Shape:
        settings = self.settings()
        padding = settings["padding"]
        sides = len(padding) // len(self.input[2:])
        extents = []
        for axis, (size, kernel) in enumerate(zip(self.input[2:], self.weight[2:], strict=True)):
            stride, extra = settings["stride"][axis], settings["outputPadding"][axis]
            zeros = padding[axis * sides] + padding[axis * sides + sides - 1]
            span = (kernel - 1) * settings["dilation"][axis] + 1
            if self.transposed:
                extents.append((size - 1) * stride + span - zeros + extra)
            else:
                extents.append((size + zeros - span) // stride + 1)
        channels = self.weight[1] * self.groups if self.transposed else self.weight[0]
        return (self.input[0], channels, *extents)

    def forward(self, dtype: DTypeLike = "float32", mode: int = 0) -> Case:
        return valid(
            f"{self.name}, {dtype}, cubeMathType {mode}",
            input=tensor(self.input, dtype),
            weight=tensor(self.weight, dtype),
            bias=tensor(self.output[1], dtype),
            **self.settings(),
            output=tensor(self.output, dtype),
            cubeMathType=mode,
        )

    def backward(
        self, dtype: DTypeLike = "float32", mode: int = 0, mask: Sequence[bool] = (True,) * 3
    ) -> Case:
        return valid(
            f"{self.name}, {dtype}, cubeMathType {mode}, mask {[int(bit) for bit in mask]}",
            gradOutput=tensor(self.output, dtype),
            input=tensor(self.input, dtype),
            weight=tensor(self.weight, dtype),
            biasSizes=[self.output[1]],
            **self.settings(),
            outputMask=list(mask),
            cubeMathType=mode,
            gradInput=tensor(self.input, dtype),
            gradWeight=tensor(self.weight, dtype),
            gradBias=tensor(self.output[1], dtype),
        )


LINE = Layer("1-D", (2, 4, 9), (6, 4, 3), padding=1)
PLANE = Layer("2-D", (2, 4, 6, 7), (6, 4, 3, 2), padding=(1, 0))
VOLUME = Layer("3-D", (2, 2, 4, 5, 4), (3, 2, 2, 3, 2), padding=(0, 1, 1))
GROUPED = Layer("grouped", (2, 4, 6, 5), (6, 2, 3, 3), padding=1, groups=2)
GROUPED_VOLUME = Layer("grouped 3-D", (1, 4, 3, 4, 4), (4, 2, 2, 2, 3), groups=2)
TRANSPOSED = Layer("transposed", (2, 4, 3, 4), (4, 3, 3, 2), 2, (1, 0), 1, 1, True, (1, 0))
TRANSPOSED_VOLUME = Layer("transposed 3-D", (1, 2, 2, 3, 2), (2, 3, 2, 3, 3), 2, 1, 1, 1, True, 1)
EMPTY_BATCH = Layer("empty batch", (0, 4, 6, 7), (6, 4, 3, 2))

LAYERS = (
    LINE,
    PLANE,
    VOLUME,
    GROUPED,
    GROUPED_VOLUME,
    TRANSPOSED,
    TRANSPOSED_VOLUME,
    EMPTY_BATCH,
    Layer("strided, dilated 1-D", (2, 3, 17), (4, 3, 3), stride=3, padding=2, dilation=2),
    Layer("strided", (2, 3, 8, 9), (4, 3, 3, 3), stride=(2, 3), padding=1),
    Layer("dilated", (1, 3, 9, 8), (4, 3, 3, 2), padding=(2, 1), dilation=(2, 3)),
    Layer("four paddings", (2, 3, 5, 6), (4, 3, 3, 3), stride=(1, 2), padding=(2, 0, 1, 3)),
    Layer("padding past the kernel", (1, 2, 3, 3), (2, 2, 2, 2), padding=3),
    Layer("pointwise", (1, 8, 4, 5), (6, 8, 1, 1)),
    Layer("strided pointwise", (2, 4, 5, 6), (3, 4, 1, 1), stride=2),
    Layer("patches", (2, 3, 6, 9), (5, 3, 3, 3), stride=3),
    Layer("kernel as large as the input", (3, 2, 4, 3), (5, 2, 4, 3)),
    Layer("depthwise", (2, 4, 7, 6), (4, 1, 3, 3), padding=1, groups=4),
    Layer("depthwise with a multiplier", (2, 3, 7, 8), (6, 1, 3, 3), 2, 1, groups=3),
    Layer("strided 3-D", (1, 2, 5, 6, 7), (3, 2, 2, 3, 3), 2, 1, dilation=(1, 1, 2)),
    Layer("grouped transposed 1-D", (2, 4, 5), (4, 3, 4), 3, 1, 2, 2, True, 2),
    Layer("transposed with four paddings", (1, 2, 3, 4), (2, 3, 3, 3), 2, (1, 0, 2, 1), 1, 1, True),
)
