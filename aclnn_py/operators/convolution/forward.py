"""aclnnConvolution."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.convolution import forward_checks, rules, shapes
from aclnn_py.operators.convolution.forward_checks import ForwardCall, channels_first
from aclnn_py.operators.convolution.kernels import Results, Tensors, convolve
from aclnn_py.operators.convolution.precision import (
    EIGHT_BIT,
    Precision,
    accumulator,
    as_matrix_product,
    bias_values,
    precision_of,
)
from aclnn_py.operators.kit import checks, numerics
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator


@operator(
    "aclnnConvolution",
    shapes.convolution,
    dtypes=dt.FLOATS,
    checks="main",
    note="The kernels' size limits only warn. The 950's 8-bit dtypes get no values.",
    defaults=shapes.DEFAULTS,
)
def convolution(
    chip: Chip,
    input: TensorArg,
    weight: TensorArg,
    bias: TensorArg | None,
    stride: tuple[int, ...],
    padding: tuple[int, ...],
    dilation: tuple[int, ...],
    transposed: bool,
    output_padding: tuple[int, ...] | None,
    groups: int,
    output: TensorArg,
    cube_math_type: int,
) -> Launch:
    if transposed and output_padding is None:
        raise Refusal("outputPadding is NULL; a transposed call needs it", checks.NULL)
    call = ForwardCall(
        chip,
        channels_first(input),
        channels_first(weight),
        bias,
        stride,
        padding,
        dilation,
        transposed,
        output_padding or (),
        groups,
        channels_first(output),
        cube_math_type,
    )
    return _plan(call, input, weight, output)


@operator(
    "aclnnConvDepthwise2d",
    shapes.depthwise,
    dtypes=dt.FLOATS,
    checks="main",
    note="The kernels' size limits only warn. The 950's hifloat8 gets no values.",
    defaults={
        "kernelSize": lambda self, weight: weight.shape[2:],
        "stride": (1, 1),
        "padding": (0, 0),
        "dilation": (1, 1),
    },
)
def conv_depthwise2d(
    chip: Chip,
    self: TensorArg,
    weight: TensorArg,
    kernel_size: tuple[int, ...],
    bias: TensorArg | None,
    stride: tuple[int, ...],
    padding: tuple[int, ...],
    dilation: tuple[int, ...],
    out: TensorArg,
    cube_math_type: int,
) -> Launch:
    checks.require_same_dtype(self, weight, out, None if self.dtype in EIGHT_BIT else bias)
    checks.require_rank([4], self, weight)
    message = f"kernelSize is {kernel_size} and weight is {weight.shape}; it must be weight's"
    checks.require(kernel_size == weight.shape[2:], message)
    settings = stride, padding, dilation, False, (), self.shape[1]
    return _plan(
        ForwardCall(chip, self, weight, bias, *settings, out, cube_math_type), self, weight, out
    )


def _plan(call: ForwardCall, input: TensorArg, weight: TensorArg, output: TensorArg) -> Launch:
    forward_checks.check_arguments(call)
    if call.is_empty:
        return NOTHING
    precision = _precision(call)
    forward_checks.check_kernel(call, precision)
    for tensor in (input, output):
        if tensor.dtype in EIGHT_BIT:
            return rules.eight_bit_launch([tensor], output)
    kernel = functools.partial(_convolve, call, precision)
    return Launch(
        kernel, [input, weight, call.bias], [output], fills_outputs=True, needs_workspace=True
    )


def _precision(call: ForwardCall) -> Precision:
    precision = precision_of(call.chip, call.cube_math_type, call.input, call.weight)
    if call.is_strided_product:  # which is always called with KEEP_DTYPE
        return Precision(precision.dtype)
    if call.is_one_product and precision.dtype not in EIGHT_BIT:
        operands = call.input, call.weight, call.output.dtype
        return as_matrix_product(call.chip, call.cube_math_type, *operands).operands
    return precision


def _convolve(
    call: ForwardCall,
    precision: Precision,
    input: Array,
    weight: Array,
    bias: Array | None,
    output: Array,
) -> None:
    data = precision.operand(_with_channels_first(call.input, input))
    filters = precision.operand(_with_channels_first(call.weight, weight))
    with accumulator(_with_channels_first(call.output, output), precision.dtype) as sums:
        if call.transposed:
            convolve(call.axes, call.groups, Tensors(sums, data, filters), Results(wide=sums))
        else:
            convolve(call.axes, call.groups, Tensors(data, sums, filters), Results(narrow=sums))
        if bias is not None:
            if not call.transposed:
                bias = bias_values(call.chip, precision, bias)
            sums += numerics.widen(bias).reshape(-1, *[1] * len(call.stride))


def _with_channels_first(tensor: TensorArg, array: Array) -> Array:
    if forward_checks.is_channels_last(tensor):
        return array.transpose(forward_checks.CHANNELS_FIRST)
    return array
