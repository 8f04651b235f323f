"""aclnnConvolutionBackward."""

from __future__ import annotations

import contextlib
import functools

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.convolution import backward_checks, backward_limits, routes, rules, shapes
from aclnn_py.operators.convolution.backward_call import BackwardCall
from aclnn_py.operators.convolution.kernels import Results, Tensors, convolve, sum_channels
from aclnn_py.operators.convolution.precision import (
    Rounding,
    accumulator,
    as_matrix_product,
    store_through,
)
from aclnn_py.operators.kit import numerics
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator


@operator(
    "aclnnConvolutionBackward",
    shapes.gradients,
    out=3,
    dtypes=dt.FLOATS,
    checks="all",
    note="The 950's 8-bit dtypes get their statuses, but no values.",
    defaults={
        **shapes.DEFAULTS,
        "biasSizes": lambda grad_output, *others: grad_output.shape[1:2],
        "outputMask": (True, True, True),
    },
)
def convolution_backward(
    chip: Chip,
    grad_output: TensorArg,
    input: TensorArg,
    weight: TensorArg,
    bias_sizes: tuple[int, ...] | None,
    stride: tuple[int, ...],
    padding: tuple[int, ...],
    dilation: tuple[int, ...],
    transposed: bool,
    output_padding: tuple[int, ...],
    groups: int,
    output_mask: tuple[bool, ...],
    cube_math_type: int,
    grad_input: TensorArg | None,
    grad_weight: TensorArg | None,
    grad_bias: TensorArg | None,
) -> Launch:
    call = BackwardCall(
        chip,
        grad_output,
        input,
        weight,
        bias_sizes,
        stride,
        padding,
        dilation,
        transposed,
        output_padding,
        groups,
        output_mask,
        cube_math_type,
        grad_input,
        grad_weight,
        grad_bias,
    )
    backward_checks.check_every_call(call)
    # An empty view of storage that is not empty goes through both sets of checks.
    if not (input.storage_is_empty or weight.storage_is_empty):
        backward_checks.check_shapes(call)
    if any(operand.is_empty or operand.storage_is_empty for operand in call.operands):
        backward_checks.check_empty_call(call)
        backward_limits.check_empty_outputs(call)
        return _empty_launch(call)
    backward_limits.check_limits(call)
    if not any(output_mask):
        return NOTHING
    if output_mask[0] and input.dtype is dt.HIFLOAT8:
        return rules.eight_bit_launch(call.operands, grad_input)
    kernel = functools.partial(_gradients, call)
    return Launch(kernel, call.operands, call.wanted, fills_outputs=True, needs_workspace=True)


def _empty_launch(call: BackwardCall) -> Launch:
    source = call.grad_output
    _, grad_weight, grad_bias = call.wanted
    has_bias_terms = grad_bias is not None and grad_bias.size > 0 and not source.is_empty
    if has_bias_terms:
        chip_may_differ(
            "with an empty input or weight CANN sets gradBias to zero, although gradOutput holds "
            "data; the emulator sums gradOutput"
        )
    can_sum = has_bias_terms and source.dtype in dt.FLOATS and call.bias_sizes == source.shape[1:2]

    def fill(grad_output: Array, weight_out: Array | None, bias_out: Array | None) -> None:
        for out in (weight_out, bias_out):
            if out is not None:
                out[...] = np.zeros((), out.dtype)
        if bias_out is not None and can_sum and call.weight.dtype in dt.FLOATS:
            sums = sum_channels(numerics.widen(grad_output))
            store_through(bias_out, sums.reshape(bias_out.shape), source.dtype)

    return Launch(fill, [source], [grad_weight, grad_bias], fills_outputs=True)


def _input_rounding(call: BackwardCall) -> Rounding:
    if call.grad_input and routes.input_route(call) is routes.Route.MATRIX_PRODUCT:
        return _as_product(call, call.weight, call.grad_input)
    return Rounding(call.precision, call.precision.dtype)


def _weight_rounding(call: BackwardCall) -> Rounding:
    if call.grad_weight and routes.weight_route(call) is routes.Route.MATRIX_PRODUCT:
        return _as_product(call, call.input, call.grad_weight)
    # The 910B can undo its layout of 16-bit groups only in 16 bits.
    is_regrouped = not call.chip.is_950 and call.groups > 1 and call.precision.dtype.bits == 16
    is_widened = call.grad_weight is not None and call.grad_weight.dtype is dt.FLOAT32
    return Rounding(call.precision, dt.FLOAT16 if is_regrouped and is_widened else dt.FLOAT32)


def _as_product(call: BackwardCall, partner: TensorArg, out: TensorArg) -> Rounding:
    return as_matrix_product(call.chip, call.cube_math_type, call.grad_output, partner, out.dtype)


def _gradients(
    call: BackwardCall,
    grad_output: Array,
    input: Array,
    weight: Array,
    grad_input: Array | None,
    grad_weight: Array | None,
    grad_bias: Array | None,
) -> None:
    for_input, for_weight = _input_rounding(call), _weight_rounding(call)
    source_dtype = call.grad_output.dtype
    if for_input.operands.dtype is source_dtype:  # the bias and the products share one wide copy
        grad_output = numerics.widen(grad_output)
    if grad_bias is not None:
        store_through(grad_bias, sum_channels(numerics.widen(grad_output)), source_dtype)
    operands = grad_output, input, weight
    if for_input.operands == for_weight.operands:
        _multiply(call, for_input, for_weight, *operands, grad_input, grad_weight)
    else:
        _multiply(call, for_input, for_weight, *operands, grad_input, None)
        _multiply(call, for_input, for_weight, *operands, None, grad_weight)


def _multiply(
    call: BackwardCall,
    for_input: Rounding,
    for_weight: Rounding,
    grad_output: Array,
    input: Array,
    weight: Array,
    grad_input: Array | None,
    grad_weight: Array | None,
) -> None:
    if grad_input is None and grad_weight is None:
        return
    precision = (for_weight if grad_input is None else for_input).operands
    is_exact = precision.dtype is call.grad_output.dtype and precision.hf32_bits is None
    source = numerics.widen(grad_output) if is_exact else precision.operand(grad_output)
    data = input if grad_weight is None else precision.operand(input)
    filters = weight if grad_input is None else precision.operand(weight)
    with contextlib.ExitStack() as stack:
        input_sums = weight_sums = None
        if grad_input is not None:
            input_sums = stack.enter_context(accumulator(grad_input, for_input.result))
        if grad_weight is not None:
            weight_sums = stack.enter_context(accumulator(grad_weight, for_weight.result))
        if call.transposed:
            operands = Tensors(source, data, filters)
            results = Results(narrow=input_sums, weight=weight_sums)
        else:
            operands = Tensors(data, source, filters)
            results = Results(wide=input_sums, weight=weight_sums)
        convolve(call.axes, call.groups, operands, results)
