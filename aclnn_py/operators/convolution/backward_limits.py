"""What aclnnConvolutionBackward's checker lets through, and its kernels or last copy then refuse.

These still come from phase one, with 561103. Where the chip accepts a call that makes no sense, or
its kernel is closed, there is a warning instead.
"""

from __future__ import annotations

import math

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.formats import Format
from aclnn_py.operators.convolution import routes, rules
from aclnn_py.operators.convolution.backward_call import BackwardCall
from aclnn_py.operators.convolution.backward_checks import describe_extent, require_extents
from aclnn_py.operators.convolution.geometry import Axes
from aclnn_py.operators.convolution.precision import EIGHT_BIT
from aclnn_py.operators.convolution.routes import Route
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import LATE
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, late_refusal

_INT32_MAX = 2**31 - 1
_L1_BYTES = 512 << 10


def check_limits(call: BackwardCall) -> None:
    grad_input, grad_weight, grad_bias = call.wanted
    if not call.chip.is_950 and call.dimensions == 3:
        _check_grouped_weight_dtype(call, grad_weight)
    checks.require_dtype(dt.FLOATS, grad_bias, status=LATE)
    checks.require_format([Format.ND], grad_bias, status=LATE)
    # In 1-D and 2-D the 910B rearranges the operands even if no kernel is to read them.
    if grad_input or grad_weight or (not call.chip.is_950 and call.dimensions < 3):
        rules.require_few_groups(call.groups, LATE)
    if not (grad_input or grad_weight):
        return
    _check_eight_bit_kernel(call)
    rules.require_even_groups(call.weight, call.groups, LATE)
    if grad_input:
        _check_input_kernel(call)
    if grad_weight:
        _check_weight_kernel(call)
    if call.dimensions == 1 and not routes.is_1d_product(call):
        checks.require_format([Format.NCL], grad_input, grad_weight, status=LATE)
    _warn_of_doubts(call)


def check_empty_outputs(call: BackwardCall) -> None:
    """The zeros of an empty call are made like the weight, and copied out with no cast."""
    _, grad_weight, grad_bias = call.wanted
    if grad_weight and not grad_weight.storage_is_empty:
        checks.require_same_dtype(call.weight, grad_weight, status=LATE)
        if call.weight.format is not Format.ND:
            checks.require_same_format(call.weight, grad_weight, status=LATE)
        if not call.weight.size == grad_weight.size == 1:
            checks.require_same_shape(call.weight, grad_weight, status=LATE)
    if grad_bias and call.bias_sizes and not grad_bias.storage_is_empty:
        checks.require_same_dtype(call.weight, grad_bias, status=LATE)
        if not call.bias_sizes[0] == grad_bias.size == 1:
            checks.require_shape(tuple(call.bias_sizes), grad_bias, status=LATE)


def _check_grouped_weight_dtype(call: BackwardCall, grad_weight: TensorArg | None) -> None:
    is_narrowed = call.precision.dtype is not dt.FLOAT32
    if grad_weight and grad_weight.dtype is dt.FLOAT32 and call.groups > 1 and is_narrowed:
        raise Refusal(
            f"gradWeight is float32, groups is {call.groups} and the operands are multiplied as "
            f"{call.precision.dtype} (cubeMathType {call.cube_math_type}); in 3-D the 910B needs "
            "a 16-bit gradWeight for that, or float32 operands and another cubeMathType than 2"
        )


def _check_eight_bit_kernel(call: BackwardCall) -> None:
    if call.transposed and not call.mask[1]:
        return
    for operand in call.operands:
        if operand.dtype in EIGHT_BIT:
            raise late_refusal(
                f"{operand.name} is {operand.dtype}; the only 8-bit kernel is for the gradInput "
                "of a transposed call in hifloat8"
            )


def _check_input_kernel(call: BackwardCall) -> None:
    route = routes.input_route(call)
    if route is Route.MATRIX_PRODUCT:
        return
    _require_same_batch(call)
    if not (route is Route.CLOSED_KERNEL and _is_cropped_to_fit(call)):
        require_extents(call, LATE)
    if route is Route.OPEN_KERNEL:
        _require_int32(call.axes, _INT32_MAX)
    if call.chip.is_950 or call.dimensions < 3:
        return
    if route is Route.OPEN_KERNEL:
        _check_open_input_kernel_on_910b(call)
    # The 910B picks these kernels by input's dtype from before the cast to float16.
    stale_float32 = route is Route.CLOSED_KERNEL and call.input.dtype is dt.FLOAT32
    stale_bfloat16 = call.transposed and call.input.dtype is dt.BFLOAT16 and not call.mask[1]
    if call.cube_math_type == CubeMathType.USE_FP16 and (stale_float32 or stale_bfloat16):
        raise late_refusal(
            f"cubeMathType is 2 and input is {call.input.dtype}; the 910B has no kernel for this "
            "3-D gradInput (use another cubeMathType, or cast the operands to float16)"
        )


def _is_cropped_to_fit(call: BackwardCall) -> bool:
    """Whether the 910B undoes the stride in a step of its own, which also hides a wrong extent."""
    is_pointwise = all(axis.kernel == 1 for axis in call.axes)
    is_strided = max(call.stride) > (1 if is_pointwise else 2)
    return is_strided and call.precision.dtype is not dt.BFLOAT16


def _check_open_input_kernel_on_910b(call: BackwardCall) -> None:
    depth, height, width = call.axes
    _require_at_most(call.axes, "gradInput", padding=255, dilation=255)
    _require_at_most((depth,), "gradInput", stride=255)
    _require_at_most((height, width), "gradInput", stride=63, kernel=511)
    if depth.stride > depth.kernel:
        raise late_refusal(
            f"the depth stride is {depth.stride} and the kernel's depth is {depth.kernel}; the "
            "910B's gradInput kernel for float32 or groups needs stride <= kernel (16-bit "
            "operands in one group have no such limit)"
        )
    for axis in (height, width):
        ends = axis.span - 1 - axis.before, axis.wide + axis.before - axis.narrow * axis.stride
        if max(ends) > 255:
            raise late_refusal(
                f"the kernel's {axis.name} spans {axis.span} with padding {axis.before}, so "
                f"gradOutput needs {max(ends)} zeros on a side; the 910B's limit is 255"
            )
    row = max(width.wide, width.narrow * width.stride)
    if row > 4096:
        raise late_refusal(
            f"input is {call.input.shape}, with rows of {row} for the 3-D gradInput kernel; "
            "the 910B's limit is 4096"
        )
    tile_bytes = _smallest_input_tile(call)
    if tile_bytes > _L1_BYTES:
        raise late_refusal(
            f"input is {call.input.shape} and weight is {call.weight.shape}; the smallest tile of "
            f"gradInput takes {tile_bytes} bytes, and the 910B's L1 buffer has {_L1_BYTES} "
            "(use narrower rows or a smaller kernel)"
        )


def _smallest_input_tile(call: BackwardCall) -> int:
    """Bytes of gradOutput and weight that one 16-position tile needs, at 32 for each position."""
    depth, height, width = call.axes
    is_float32 = call.precision.dtype is dt.FLOAT32
    rows = height.span - 1 + 16 // width.wide + (2 if 16 % width.wide else 0)
    rows = min(rows, height.narrow * height.stride)
    planes = 1
    if call.weight.shape[0] <= (8 if is_float32 else 16) and depth.span != depth.stride:
        planes = min(math.ceil((depth.kernel - 1) / depth.stride) + 1, depth.narrow)
    positions = planes * rows * width.narrow * width.stride + 16 * height.kernel * width.kernel
    return 32 * positions + (0 if is_float32 else 512)


def _check_weight_kernel(call: BackwardCall) -> None:
    route = routes.weight_route(call)
    if route is not Route.OPEN_KERNEL and not routes.is_1d_product(call):
        _require_same_batch(call)
        require_extents(call, LATE)
    if route is not Route.OPEN_KERNEL:
        return
    if any(axis.narrow != axis.stops_in_c for axis in call.axes):
        require_extents(call, LATE)
    _require_int32(call.axes, _INT32_MAX - 1)
    if not call.chip.is_950:
        _require_at_most(call.axes[1:], "gradWeight", padding=255, dilation=255)


def _require_same_batch(call: BackwardCall) -> None:
    if call.input.shape[0] != call.grad_output.shape[0]:
        raise late_refusal(_describe_batches(call))


def _describe_batches(call: BackwardCall) -> str:
    return (
        f"gradOutput is {call.grad_output.shape} and input is {call.input.shape}; "
        "their batch sizes must match"
    )


def _require_int32(axes: Axes, limit: int) -> None:
    for axis in axes:
        if max(axis.wide, axis.narrow) > limit:
            raise late_refusal(f"the {axis.name} is {axis.wide}; the limit is {limit}")
    _require_at_most(axes, "gradient", kernel=limit, stride=limit, padding=limit, dilation=limit)


def _require_at_most(axes: Axes, gradient: str, **limits: int) -> None:
    for axis in axes:
        for attribute, limit in limits.items():
            if getattr(axis, attribute) > limit:
                raise late_refusal(
                    f"the {axis.name} {attribute} is {getattr(axis, attribute)}; "
                    f"this chip's {gradient} kernel takes at most {limit}"
                )


def _warn_of_doubts(call: BackwardCall) -> None:
    unchecked = "CANN does not check this here, so the chip's result is unknown"
    wrong_axes = [axis for axis in call.axes if axis.narrow != axis.stops]
    if call.input.shape[0] != call.grad_output.shape[0]:
        chip_may_differ(f"{_describe_batches(call)}. {unchecked}")
    elif wrong_axes:
        chip_may_differ(f"{describe_extent(call, wrong_axes[0])}. {unchecked}")
    plane = call.axes[-2:]
    if call.chip.is_950 and call.transposed:
        rules.warn_past_documented_limits(plane, kernel=255)
        million = 10**6
        depth = call.axes[:-2]
        rules.warn_past_documented_limits(depth, stride=million, padding=million, dilation=million)
    elif not call.transposed and _meets_closed_kernel(call):
        rules.warn_past_documented_limits(plane, kernel=255, padding=255, dilation=255)
        if call.dimensions == 3:
            rules.warn_past_documented_limits(plane, stride=63)


def _meets_closed_kernel(call: BackwardCall) -> bool:
    wants_input, wants_weight, _ = call.mask
    if wants_input and routes.input_route(call) is Route.CLOSED_KERNEL:
        return True
    return wants_weight and routes.weight_route(call) is Route.CLOSED_KERNEL
