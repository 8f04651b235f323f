"""aclnnConvTbc and aclnnConvTbcBackward: 1-D convolutions over (time, batch, channels)."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.convolution import rules, shapes, tbc_kernels
from aclnn_py.operators.convolution.geometry import Axis
from aclnn_py.operators.convolution.precision import (
    Precision,
    Rounding,
    accumulator,
    as_matrix_product,
    bias_values,
    precision_of,
    store_through,
)
from aclnn_py.operators.kit import checks, numerics
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator

_FORMATS = (Format.ND, Format.NCL)


def _output_shape(
    chip: Chip, input: TensorArg, weight: TensorArg, bias: TensorArg, pad: int
) -> Shape:
    (steps, _, channels), (taps, weight_in, weight_out) = input.shape, weight.shape
    if channels != weight_in:
        raise Refusal(
            f"{input.name} is {input.shape} and weight is {weight.shape}; "
            f"their input channels {channels} and {weight_in} must match"
        )
    checks.require_shape((weight_out,), bias)
    if steps + 2 * pad + 1 < taps:
        raise Refusal(
            f"{input.name} is {input.shape} and pad is {pad}; "
            f"its {steps + 2 * pad} padded time steps are too few for a kernel of {taps}"
        )
    return shapes.tbc(chip, input, weight, bias, pad).shape


def _warn_past_documented_limits(chip: Chip, weight: TensorArg, pad: int) -> None:
    time = Axis("time", kernel=weight.shape[0], before=0 if chip.is_950 else pad)
    rules.warn_past_documented_limits((time,), kernel=255, padding=255)


@operator(
    "aclnnConvTbc",
    shapes.tbc,
    dtypes=dt.FLOATS,
    checks="main",
    note="The kernels' size limits only warn. The 950's hifloat8 gets no values.",
    defaults={"pad": 0},
)
def conv_tbc(
    chip: Chip,
    input: TensorArg,
    weight: TensorArg,
    bias: TensorArg,
    pad: int,
    output: TensorArg,
    cube_math_type: int,
) -> Launch:
    checks.require_dtype(dt.FLOATS, bias)
    checks.require_dtype(rules.accepted_dtypes(chip, with_e4m3=False), input)
    checks.require_same_dtype(input, weight, output)
    checks.require_rank([3], input, weight, output)
    checks.require_format(_FORMATS, input, weight, output)
    if chip.is_950:
        checks.require_format([Format.ND], bias)
    shape = _output_shape(chip, input, weight, bias, pad)
    taps = weight.shape[0]
    checks.require(taps, f"weight is {weight.shape}; the kernel cannot be empty")
    if not input.is_empty and input.shape[0] + pad < taps:
        raise Refusal(
            f"self is {input.shape} and weight is {weight.shape}; CANN counts the padding on one "
            f"side only, so pad must be at least {taps - input.shape[0]}, not {pad}"
        )
    checks.require_shape(shape, output)
    rules.require_cube_math_type(cube_math_type, highest=4)
    if output.is_empty:
        return NOTHING
    if input.dtype is dt.HIFLOAT8:
        return rules.eight_bit_launch([input], output)
    if input.is_empty:
        return Launch(lambda values: values, [bias], [output])
    checks.require(pad >= 0, f"pad is {pad}; it must be at least 0", rules.NO_KERNEL)
    _warn_past_documented_limits(chip, weight, pad)
    precision = precision_of(chip, cube_math_type, input, weight)

    def convolve(data: Array, filters: Array, offsets: Array, out: Array) -> None:
        with accumulator(out, precision.dtype) as sums:
            sums[...] = bias_values(chip, precision, offsets)
            tbc_kernels.add_output(
                sums, _operand(precision, data), _operand(precision, filters), pad
            )

    return Launch(
        convolve, [input, weight, bias], [output], fills_outputs=True, needs_workspace=True
    )


@operator(
    "aclnnConvTbcBackward",
    shapes.tbc_gradients,
    out=3,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"pad": 0},
)
def conv_tbc_backward(
    chip: Chip,
    grad_output: TensorArg,
    input: TensorArg,
    weight: TensorArg,
    bias: TensorArg,
    pad: int,
    cube_math_type: int,
    grad_input: TensorArg,
    grad_weight: TensorArg,
    grad_bias: TensorArg,
) -> Launch:
    operands, outputs = (grad_output, input, weight), (grad_input, grad_weight, grad_bias)
    _check_backward(chip, operands, bias, pad, cube_math_type, outputs)
    if input.is_empty or weight.is_empty:
        if not grad_output.is_empty:
            chip_may_differ(
                "with an empty input or weight CANN fills gradBias with the number of rows in "
                "self, whatever they hold; the emulator sums them"
            )
        return Launch(_gradients_of_empty, [grad_output], outputs)
    if grad_output.is_empty:  # a view of storage that is not, which only the kernels notice
        raise Refusal(f"self is {grad_output.shape}; it cannot be empty", checks.NULL)
    checks.require_same_dtype(input, grad_input, status=checks.LATE)
    checks.require_same_dtype(weight, grad_weight, status=checks.LATE)
    _warn_past_documented_limits(chip, weight, pad)
    taps = weight.shape[0]
    if chip.is_950 and pad == 0 and taps > 1 and weight.shape[1:] == (1, 1):
        chip_may_differ(
            "with one input channel, one output channel and no padding, the 950 takes a shortcut "
            "that misreads the layout, and probably refuses the call"
        )
    for_input, for_weight = _roundings(chip, cube_math_type, pad, *operands)

    def gradients(source: Array, data: Array, filters: Array, *outs: Array) -> None:
        input_out, weight_out, bias_out = outs
        store_through(bias_out, tbc_kernels.grad_bias_of(numerics.widen(source)), grad_output.dtype)
        rounded = _operand(for_input.operands, source)
        with accumulator(input_out, for_input.result) as sums:
            tbc_kernels.fill_grad_input(sums, rounded, _operand(for_input.operands, filters), pad)
        if for_weight.operands != for_input.operands:
            rounded = _operand(for_weight.operands, source)
        with accumulator(weight_out, for_weight.result) as sums:
            tbc_kernels.fill_grad_weight(sums, rounded, _operand(for_weight.operands, data), pad)

    return Launch(gradients, operands, outputs, fills_outputs=True, needs_workspace=True)


def _roundings(
    chip: Chip, mode: int, pad: int, grad_output: TensorArg, input: TensorArg, weight: TensorArg
) -> tuple[Rounding, Rounding]:
    """Those of gradInput and gradWeight. Each chip runs a few shapes as matrix products."""
    precision = precision_of(chip, mode, grad_output, input, weight)
    for_input, for_weight = Rounding(precision, precision.dtype), Rounding(precision, dt.FLOAT32)
    covers_input = not chip.is_950 and pad == 0 and weight.shape[0] == input.shape[0]
    if covers_input:
        for_input = as_matrix_product(chip, mode, grad_output, weight, input.dtype)
    if covers_input or (chip.is_950 and pad == 0 and weight.size == 1):
        for_weight = as_matrix_product(chip, mode, grad_output, input, weight.dtype)
    return for_input, for_weight


def _check_backward(
    chip: Chip,
    operands: tuple[TensorArg, TensorArg, TensorArg],
    bias: TensorArg,
    pad: int,
    cube_math_type: int,
    outputs: tuple[TensorArg, TensorArg, TensorArg],
) -> None:
    grad_output, input, weight = operands
    grad_input, grad_weight, grad_bias = outputs
    checks.require_dtype(dt.FLOATS, *operands, bias, *outputs)
    checks.require_format(_FORMATS, *operands)
    checks.require_format([Format.ND], bias)
    checks.require_format(_FORMATS, grad_input, grad_weight)
    checks.require_format([Format.ND], grad_bias)
    if grad_output.storage_is_empty:
        raise Refusal(f"self is {grad_output.shape}; it cannot be empty")
    checks.require_rank([3], *operands)
    checks.require_rank([1], bias, grad_bias)
    checks.require_rank([3], grad_input, grad_weight)
    checks.require(pad >= 0, f"pad is {pad}; it must be at least 0")
    shape = _output_shape(chip, input, weight, bias, pad)
    if grad_output.shape != shape:
        raise Refusal(
            f"self is {grad_output.shape}; it must be {shape}, the shape of the output for input "
            f"{input.shape}, weight {weight.shape} and pad {pad}"
        )
    partners = list(zip((input, weight, bias), outputs, strict=True))
    for pair in partners:
        checks.require_same_shape(*pair)
    rules.require_cube_math_type(cube_math_type, highest=3)
    if chip.is_950:
        for pair in partners:
            checks.require_same_dtype(*pair)


def _operand(precision: Precision, array: Array) -> Array:
    return np.ascontiguousarray(precision.operand(array))


def _gradients_of_empty(grad_output: Array) -> tuple[Array, Array, Array]:
    zero = np.zeros((), np.float32)
    return zero, zero, tbc_kernels.grad_bias_of(numerics.widen(grad_output))
