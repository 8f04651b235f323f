"""The output rules and the defaults of the convolutions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.formats import Format, default_format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.convolution.forward_checks import channels_first, is_channels_last
from aclnn_py.operators.convolution.geometry import output_shape, tbc_output_shape
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal


def _on_each_axis(value: int) -> Callable[..., Shape]:
    return lambda first, *others: (value,) * (first.rank - 2)


DEFAULTS = {
    "stride": _on_each_axis(1),
    "padding": _on_each_axis(0),
    "dilation": _on_each_axis(1),
    "transposed": False,
    "outputPadding": _on_each_axis(0),
    "groups": 1,
}


def convolution(
    chip: Chip,
    input: TensorArg,
    weight: TensorArg,
    bias: TensorArg | None,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    transposed: bool,
    output_padding: Shape | None,
    groups: int,
    mode: int,
) -> Output:
    settings = stride, padding, dilation, transposed, output_padding or (), groups
    shape = output_shape(channels_first(input).shape, channels_first(weight).shape, *settings)
    if shape is None:
        raise Refusal(
            f"input is {input.shape}, weight is {weight.shape}, stride is {stride}, padding is "
            f"{padding}, dilation is {dilation} and groups is {groups}; no output follows. Each "
            "of 1 to 3 spatial axes needs its entries, and only a padding may be 0"
        )
    if is_channels_last(input):
        shape = (shape[0], *shape[2:], shape[1])
    return Output(shape, input.dtype, input.format)


def depthwise(
    chip: Chip,
    self: TensorArg,
    weight: TensorArg,
    kernel_size: Shape,
    bias: TensorArg | None,
    stride: Shape,
    padding: Shape,
    dilation: Shape,
    mode: int,
) -> Output:
    return convolution(chip, self, weight, bias, stride, padding, dilation, False, (), 1, mode)


def gradients(
    chip: Chip, grad_output: TensorArg, input: TensorArg, weight: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    *_, mask, _ = others
    bias = Output(grad_output.shape[1:2], grad_output.dtype, Format.ND)
    each = (*(Output(t.shape, t.dtype, default_format(t.rank)) for t in (input, weight)), bias)
    return tuple(out if bit else None for out, bit in zip(each, (*mask, 0, 0, 0), strict=False))


def tbc(
    chip: Chip, self: TensorArg, weight: TensorArg, bias: TensorArg, pad: int, *others: Any
) -> Output:
    return Output(tbc_output_shape(self.shape, weight.shape, pad), self.dtype)


def tbc_gradients(
    chip: Chip, self: TensorArg, input: TensorArg, weight: TensorArg, bias: TensorArg, *others: Any
) -> tuple[Output, Output, Output]:
    return like(input), like(weight), like(bias)
