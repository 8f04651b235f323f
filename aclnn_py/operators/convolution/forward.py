"""aclnnConvolution."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.operators.convolution import forward_checks, rules, shapes
from aclnn_py.operators.convolution.forward_checks import ForwardCall, channels_first
from aclnn_py.operators.convolution.kernels import Results, Tensors, convolve
from aclnn_py.operators.convolution.precision import (
    EIGHT_BIT,
    Precision,
    accumulator,
    bias_values,
    precision_of,
)
from aclnn_py.operators.kit import numerics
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
        raise Refusal("outputPadding is NULL; a transposed call needs it", Status.PARAM_NULLPTR)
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
    forward_checks.check_arguments(call)
    if call.is_empty:
        return NOTHING
    precision = precision_of(chip, cube_math_type, input, weight)
    forward_checks.check_kernel(call, precision)
    for tensor in (input, output):
        if tensor.dtype in EIGHT_BIT:
            return rules.eight_bit_launch([tensor], output)
    kernel = functools.partial(_convolve, call, precision)
    return Launch(kernel, [input, weight, bias], [output], fills_outputs=True, needs_workspace=True)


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
