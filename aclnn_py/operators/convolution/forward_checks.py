"""The checks of aclnnConvolution, in the vendor's order."""

from __future__ import annotations

import copy
from typing import NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.formats import Format, default_format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.convolution import rules
from aclnn_py.operators.convolution.geometry import Axes, output_shape, spatial_axes
from aclnn_py.operators.convolution.precision import EIGHT_BIT, Precision
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ

# The order of axes that turns NDHWC into NCDHW.
CHANNELS_FIRST = (0, 4, 1, 2, 3)
_BIAS_FORMATS = (Format.ND, Format.NCL, Format.NCHW, Format.NCDHW)


class ForwardCall(NamedTuple):
    """The tensors are described with their channels first, whatever their format."""

    chip: Chip
    input: TensorArg
    weight: TensorArg
    bias: TensorArg | None
    stride: tuple[int, ...]
    padding: tuple[int, ...]
    dilation: tuple[int, ...]
    transposed: bool
    output_padding: tuple[int, ...]
    groups: int
    output: TensorArg
    cube_math_type: int

    @property
    def channels(self) -> int:
        return self.weight.shape[1] * self.groups if self.transposed else self.weight.shape[0]

    @property
    def is_empty(self) -> bool:
        return self.input.is_empty or self.weight.is_empty or self.output.is_empty

    @property
    def axes(self) -> Axes:
        wide, narrow = (self.output, self.input) if self.transposed else (self.input, self.output)
        shapes = wide.shape, narrow.shape, self.weight.shape
        return spatial_axes(*shapes, self.stride, self.padding, self.dilation)

    @property
    def is_strided_product(self) -> bool:
        """Whether CANN cuts one channel into rows as long as the kernel, and multiplies those."""
        if self.transposed or self.input.rank != 3 or self.input.shape[1] != 1:
            return False
        (axis,) = self.axes
        return axis.kernel == axis.stride > 63 and axis.padding == 0 and axis.dilation == 1

    @property
    def is_one_product(self) -> bool:
        """Whether the kernel lies once over the whole wide tensor, and CANN multiplies matrices."""
        if self.groups > 1 or any(self.padding) or max(self.dilation) > 1:
            return False
        if self.transposed:
            is_line = (
                self.chip.is_950 and self.input.shape[2:] == (1,) and not any(self.output_padding)
            )
            return is_line and (self.bias is None or self.weight.shape[2] == 1)
        has_route = self.input.rank > 3 and not is_channels_last(self.input)
        return has_route and self.input.shape[2:] == self.weight.shape[2:]


def is_channels_last(tensor: TensorArg) -> bool:
    return tensor.format is Format.NDHWC and tensor.rank == 5


def channels_first(tensor: TensorArg) -> TensorArg:
    if not is_channels_last(tensor):
        return tensor
    described = copy.copy(tensor)
    described.shape = tuple(tensor.shape[axis] for axis in CHANNELS_FIRST)
    described.name = f"{tensor.name} (as NCDHW)"
    return described


def check_arguments(call: ForwardCall) -> None:
    tensors = call.input, call.weight, call.output
    checks.require_dtype(dt.FLOATS, call.bias)
    checks.require_dtype(rules.accepted_dtypes(call.chip, with_e4m3=call.transposed), *tensors)
    checks.require_rank(rules.RANKS, *tensors)
    rules.require_same_rank(*tensors)
    rules.require_positive_groups(call.groups)
    checks.require_shape((call.channels,), call.bias)
    _check_lengths(call)
    formats = [default_format(call.input.rank)]
    if call.input.rank == 5 and not call.chip.is_950:
        formats.append(Format.NDHWC)
    checks.require_format(formats, *tensors)
    checks.require_same_format(call.input, call.output)
    checks.require_format(_BIAS_FORMATS, call.bias)
    if 0 in call.weight.shape[2:] and not (call.transposed and call.chip.is_950):
        raise Refusal(f"weight is {call.weight.shape}; the kernel cannot be empty")
    rules.require_at_least(1, "stride", call.stride)
    rules.require_at_least(1, "dilation", call.dilation)
    rules.require_even_groups(call.weight, call.groups)
    (_check_transposed_extents if call.transposed else _check_extents)(call)
    checks.require_shape(_output_shape(call), call.output)
    if call.is_empty and not call.output.is_empty:
        raise Refusal(
            f"input is {call.input.shape} and weight is {call.weight.shape}; with an empty "
            f"operand, output must be empty too, but it is {call.output.shape}"
        )
    rules.require_cube_math_type(call.cube_math_type, highest=4)


def _check_lengths(call: ForwardCall) -> None:
    count = call.input.rank - 2
    rules.require_length([count], "stride", call.stride)
    rules.require_length([count], "dilation", call.dilation)
    takes_sides = count == 2 or (count == 1 and not call.transposed)
    rules.require_length([count, 2 * count] if takes_sides else [count], "padding", call.padding)
    if call.transposed:
        rules.require_length([count], "outputPadding", call.output_padding)


def _output_shape(call: ForwardCall) -> Shape:
    settings = call.stride, call.padding, call.dilation, call.transposed, call.output_padding
    shape = output_shape(call.input.shape, call.weight.shape, *settings, call.groups)
    assert shape is not None
    if call.input.is_empty and not call.transposed:  # here the kernel need not fit
        return (*shape[:2], *(axis.stops_in_c for axis in call.axes))
    return shape


def _check_extents(call: ForwardCall) -> None:
    rules.require_wide_channels(call.input, call.weight, call.groups)
    if not call.input.is_empty:
        for axis in call.axes:
            rules.require_kernel_fits(call.input, axis)


def _check_transposed_extents(call: ForwardCall) -> None:
    input = call.input
    rules.require_narrow_channels(input, call.weight)
    if 0 in (input.shape[1:] if call.chip.is_950 else input.shape[1:2]):
        raise Refusal(f"input is {input.shape}; when transposed, only its batch may be empty")
    for axis, extra in zip(call.axes, call.output_padding, strict=True):
        if not 0 <= extra < max(axis.stride, axis.dilation):
            raise Refusal(
                f"outputPadding is {list(call.output_padding)}; each entry must be at least 0 and "
                f"less than its stride, {list(call.stride)}, or dilation, {list(call.dilation)}"
            )
        if axis.reach + extra < 0:
            raise Refusal(
                f"input is {input.shape} and padding is {list(call.padding)}; when transposed, "
                f"padding crops the result, whose {axis.name} would be {axis.reach + extra}"
            )
        if axis.kernel == 0 and axis.wide:
            raise Refusal(f"weight is {call.weight.shape}, so output's {axis.name} must be 0")
    if not call.chip.is_950 and not call.is_empty:
        _check_implied_padding(call)


def _check_implied_padding(call: ForwardCall) -> None:
    """The 910B runs a transposed convolution as a plain one, which pads by span - 1 - padding."""
    # Of four paddings, CANN takes the second for the width's.
    for axis, padding in list(zip(call.axes, call.padding, strict=False))[-2:]:
        lowest = max(axis.span - 256, 0)
        too_much = len(call.axes) == 3 and padding >= axis.span
        if axis.span - 1 - padding > 255 or too_much:
            allowed = f"in {lowest}..{axis.span - 1}" if too_much else f"at least {lowest}"
            raise Refusal(
                f"padding is {list(call.padding)} and the kernel's {axis.name} spans {axis.span}; "
                f"when transposed, the 910B needs that padding to be {allowed}"
            )


def check_kernel(call: ForwardCall, precision: Precision) -> None:
    """What fails after the checker, in a call that is not empty."""
    input, weight = call.input, call.weight
    if input.dtype in EIGHT_BIT or weight.dtype in EIGHT_BIT:
        checks.require_same_dtype(input, weight, status=checks.LATE)
        if call.transposed and call.bias is not None:
            raise Refusal(f"input is {input.dtype}; when transposed, bias must then be NULL")
    rules.require_few_groups(call.groups, rules.NO_KERNEL if call.chip.is_950 else checks.LATE)
    rules.require_at_least(0, "padding", call.padding, rules.NO_KERNEL)
    widens = precision.dtype.bits == 16 and call.output.dtype is dt.FLOAT32
    if call.transposed and widens and call.cube_math_type != CubeMathType.USE_FP16:
        raise Refusal(
            f"input and weight are {input.dtype} and output is float32; no transposed kernel "
            f"does that (make output {input.dtype})",
            rules.NO_KERNEL,
        )
    _warn_of_doubts(call)


def _warn_of_doubts(call: ForwardCall) -> None:
    plane = call.axes[-2:]
    if len(call.axes) == 3 and not (call.transposed and call.chip.is_950):
        rules.warn_past_documented_limits(plane, stride=63, padding=255, dilation=255)
    elif not call.chip.is_950 and call.transposed:
        rules.warn_past_documented_limits(plane, kernel=255, dilation=255)
    elif not call.chip.is_950:
        rules.warn_past_documented_limits(plane, padding=255)
    if call.is_strided_product:
        route = (
            "CANN runs a one-channel 1-D convolution whose kernel equals a stride above 63 as a "
            "matrix product"
        )
        if call.bias is not None:
            chip_may_differ(f"{route}, and leaves the bias out; the emulator adds it")
        elif call.input.shape[0] > 1 and call.axes[0].leftover:
            chip_may_differ(f"{route}, and misreads a batch whose length is no multiple of it")
