"""The checks of aclnnConvolutionBackward's own checker, in the vendor's order."""

from __future__ import annotations

from collections.abc import Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.formats import Format
from aclnn_py.operators.convolution import rules
from aclnn_py.operators.convolution.backward_call import BackwardCall
from aclnn_py.operators.convolution.geometry import Axis, spatial_axes
from aclnn_py.operators.convolution.precision import EIGHT_BIT
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.refusal import Refusal

_OUTPUT_NAMES = ("gradInput", "gradWeight", "gradBias")
_FORMATS = {3: (Format.NCL, Format.ND), 4: (Format.NCHW,), 5: (Format.NCDHW,)}


def check_every_call(call: BackwardCall) -> None:
    _check_mask(call)
    _check_dtypes(call)
    if call.chip.is_950:
        _check_eight_bit(call)
    for tensor in (*call.operands, call.grad_input, call.grad_weight):
        if tensor is not None:
            checks.require_rank(rules.RANKS, tensor)
            checks.require_format(_FORMATS[tensor.rank], tensor)
    if not call.transposed:
        checks.require_format([Format.ND], call.grad_bias)
    _check_values(call)
    rules.require_cube_math_type(call.cube_math_type, highest=3)


def _check_mask(call: BackwardCall) -> None:
    if len(call.mask) != 3:
        raise Refusal(
            f"outputMask is {list(call.mask)}; it must have 3 entries, for gradInput, gradWeight "
            "and gradBias",
            checks.NULL,
        )
    for name, is_wanted, out in zip(_OUTPUT_NAMES, call.mask, call.outputs, strict=True):
        if is_wanted and out is None:
            raise Refusal(
                f"{name} is NULL, but outputMask is {list(call.mask)}; "
                "pass a tensor or clear its entry",
                checks.NULL,
            )


def _check_dtypes(call: BackwardCall) -> None:
    accepted = rules.accepted_dtypes(call.chip, with_e4m3=not call.transposed)
    checks.require_dtype(accepted, *call.operands, *call.outputs)
    if call.chip.is_950:
        checks.require_same_dtype(call.input, call.grad_input)
        if call.weight.dtype not in EIGHT_BIT:
            checks.require_same_dtype(call.weight, call.grad_weight)
        checks.require_same_dtype(call.grad_output, call.grad_bias)


def _check_eight_bit(call: BackwardCall) -> None:
    wants_input, wants_weight, _ = call.mask
    has_both = call.grad_input is not None and call.grad_weight is not None
    if (wants_input or wants_weight) and has_both and not (call.transposed and wants_input):
        rule = "8-bit dtypes need gradInput or gradWeight to be NULL"
        _forbid(EIGHT_BIT, (*call.operands, call.grad_input, call.grad_weight), rule)
    if wants_input:
        _require_all_or_none(EIGHT_BIT, (*call.operands, call.grad_input, call.grad_bias))
    if not wants_weight:
        return
    rule = "gradWeight cannot be computed with that dtype"
    _forbid([dt.FLOAT8_E4M3FN], (*call.operands, call.grad_weight, call.grad_bias), rule)
    _require_all_or_none([dt.HIFLOAT8], (*call.operands, call.grad_bias))
    if call.input.dtype is dt.HIFLOAT8:
        checks.require_dtype([dt.FLOAT32], call.grad_weight)
        checks.require(
            call.groups == 1 and not any(call.output_padding),
            f"groups is {call.groups} and outputPadding is {list(call.output_padding)}; "
            "gradWeight from hifloat8 needs one group and no outputPadding",
        )


def _forbid(dtypes: Sequence[DType], tensors: Sequence[TensorArg | None], rule: str) -> None:
    for tensor in tensors:
        if tensor is not None and tensor.dtype in dtypes:
            raise Refusal(f"{tensor.name} is {tensor.dtype}; {rule}")


def _require_all_or_none(dtypes: Sequence[DType], tensors: Sequence[TensorArg | None]) -> None:
    if any(tensor is not None and tensor.dtype in dtypes for tensor in tensors):
        checks.require_same_dtype(*tensors)


def _check_values(call: BackwardCall) -> None:
    rules.require_at_least(1, "stride", call.stride)
    rules.require_at_least(0, "padding", call.padding)
    rules.require_at_least(1, "dilation", call.dilation)
    extra = list(call.output_padding)
    if not call.transposed and any(extra):
        raise Refusal(f"outputPadding is {extra}; it must be all zeros unless transposed is true")
    rules.require_at_least(0, "outputPadding", extra)
    if call.dimensions == 3 and any(a >= b for a, b in zip(extra, call.stride, strict=False)):
        raise Refusal(
            f"outputPadding is {extra} and stride is {list(call.stride)}; "
            "in 3-D, each outputPadding must be less than its stride"
        )
    rules.require_positive_groups(call.groups)


def _check_lengths(call: BackwardCall) -> None:
    count = call.dimensions
    rules.require_length([count], "stride", call.stride)
    rules.require_length([count], "dilation", call.dilation)
    paddings = [2, 4] if count == 2 else [count]
    rules.require_length(paddings, "padding", call.padding)
    rules.require_length(paddings, "outputPadding", call.output_padding)


def check_shapes(call: BackwardCall) -> None:
    """For a call whose input and weight have storage."""
    rules.require_same_rank(*call.operands)
    if call.grad_output.storage_is_empty:
        raise Refusal(
            f"gradOutput is {call.grad_output.shape}; it may be empty only if input or weight is"
        )
    checks.require_same_shape(call.input, call.grad_input)
    checks.require_same_shape(call.weight, call.grad_weight)
    checks.require_shape(call.grad_output.shape[1:2], call.grad_bias)
    _check_lengths(call)
    rules.require_narrow_channels(call.narrow, call.weight)
    if call.weight.shape[1] == 0:
        raise Refusal(f"weight is {call.weight.shape}; with storage, its dim 1 must be positive")
    rules.require_wide_channels(call.wide, call.weight, call.groups)
    if not call.chip.is_950 and call.wide.shape[1] == call.groups:
        rules.require_even_groups(call.weight, call.groups)
    if call.dimensions == 3:
        require_extents(call, checks.INVALID)


def require_extents(call: BackwardCall, status: int) -> None:
    for axis in call.axes:
        rules.require_kernel_fits(call.wide, axis, status)
        if axis.narrow != axis.stops:
            raise Refusal(describe_extent(call, axis), status)


def describe_extent(call: BackwardCall, axis: Axis) -> str:
    """What is wrong with an axis on which the narrow tensor has another extent than it should."""
    # gradOutput takes the blame, since input is what the caller chose.
    extent, input_extent = str(axis.stops), axis.wide
    if call.transposed:
        shortest = axis.reach
        extent = f"{shortest}..{shortest + axis.stride - 1}" if axis.stride > 1 else str(shortest)
        input_extent = axis.narrow
    message = (
        f"gradOutput is {call.grad_output.shape}, but its {axis.name} must be {extent}: "
        f"input's is {input_extent}, with kernel {axis.kernel}, stride {axis.stride}, "
        f"dilation {axis.dilation} and padding {axis.before} + {axis.after}"
    )
    if call.transposed and axis.stride <= axis.leftover < axis.dilation:
        message += " (CANN has no gradient for an outputPadding that reaches the stride)"
    return message


def check_empty_call(call: BackwardCall) -> None:
    wants_input, _, wants_bias = call.mask
    input, weight = call.input, call.weight
    if wants_bias:
        channels = weight.shape[1] * call.groups if call.transposed else call.grad_output.shape[1]
        if call.bias_sizes is None or list(call.bias_sizes) != [channels]:
            found = "NULL" if call.bias_sizes is None else list(call.bias_sizes)
            raise Refusal(f"biasSizes is {found}; with an empty operand it must be [{channels}]")
    if wants_input and 0 not in input.shape[:2]:
        raise Refusal(
            f"input is {input.shape} and weight is {weight.shape}; with an empty operand, "
            "gradInput needs input's batch or channels to be 0 (or clear outputMask[0])"
        )
    _check_lengths(call)
    rules.require_even_groups(weight, call.groups)
    if not (call.transposed and input.shape[0] == 0):
        rules.require_wide_channels(call.wide, weight, call.groups)
    if call.transposed:
        checks.require(weight.shape[0], f"weight is {weight.shape}; its dim 0 must be positive")
        rules.require_narrow_channels(input, weight)
        return
    # CANN reads four paddings as if the first two were the height's and the width's.
    padding = call.padding[: call.dimensions]
    for axis in spatial_axes(
        input.shape, input.shape, weight.shape, call.stride, padding, call.dilation
    ):
        rules.require_kernel_fits(input, axis)
