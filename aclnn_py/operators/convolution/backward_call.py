"""The arguments of one aclnnConvolutionBackward call."""

from __future__ import annotations

from dataclasses import dataclass

from aclnn_py.abi import forks
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.convolution.geometry import Axes, spatial_axes
from aclnn_py.operators.convolution.precision import Precision, precision_of
from aclnn_py.operators.kit.arguments import TensorArg


@dataclass
class BackwardCall:
    """An output that is present is checked, even where the mask does not ask for it."""

    chip: Chip
    grad_output: TensorArg
    input: TensorArg
    weight: TensorArg
    bias_sizes: tuple[int, ...] | None
    stride: tuple[int, ...]
    padding: tuple[int, ...]
    dilation: tuple[int, ...]
    transposed: bool
    output_padding: tuple[int, ...]
    groups: int
    mask: tuple[bool, ...]
    cube_math_type: int
    grad_input: TensorArg | None
    grad_weight: TensorArg | None
    grad_bias: TensorArg | None

    @property
    def operands(self) -> tuple[TensorArg, TensorArg, TensorArg]:
        return self.grad_output, self.input, self.weight

    @property
    def outputs(self) -> tuple[TensorArg | None, ...]:
        return self.grad_input, self.grad_weight, self.grad_bias

    @property
    def wanted(self) -> list[TensorArg | None]:
        """The outputs, with None for those that are masked off."""
        return [out if bit else None for out, bit in zip(self.outputs, self.mask, strict=True)]

    @property
    def wide(self) -> TensorArg:
        return self.grad_output if self.transposed else self.input

    @property
    def narrow(self) -> TensorArg:
        return self.input if self.transposed else self.grad_output

    @property
    def dimensions(self) -> int:
        return self.input.rank - 2

    @forks.cached_property
    def axes(self) -> Axes:
        """Only once the ranks and the arrays' lengths have been checked."""
        shapes = self.wide.shape, self.narrow.shape, self.weight.shape
        return spatial_axes(*shapes, self.stride, self.padding, self.dilation)

    @forks.cached_property
    def precision(self) -> Precision:
        return precision_of(self.chip, self.cube_math_type, *self.operands)
