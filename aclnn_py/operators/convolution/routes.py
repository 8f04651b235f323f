"""Which of CANN's kernels computes each gradient. Limits and rounding depend on it."""

from __future__ import annotations

import enum
import math

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.formats import Format
from aclnn_py.operators.convolution.backward_call import BackwardCall
from aclnn_py.operators.convolution.geometry import Axes, in_three_dimensions

_L2_BYTES = 128 << 20


class Route(enum.Enum):
    MATRIX_PRODUCT = enum.auto()
    # A forward convolution of gradOutput, for the gradInput of a transposed call.
    FORWARD = enum.auto()
    # Conv3DBackpropInputV2 or Conv3DBackpropFilterV2, whose source is published.
    OPEN_KERNEL = enum.auto()
    CLOSED_KERNEL = enum.auto()


def input_route(call: BackwardCall) -> Route:
    if call.transposed:
        return Route.FORWARD
    if _is_plain(call) and (_is_one_product(call) or _kernel_tiles_input(call)):
        return Route.MATRIX_PRODUCT
    if call.chip.is_950:
        return Route.OPEN_KERNEL
    is_open = call.dimensions == 3 and (
        call.groups > 1 or call.precision.dtype is dt.FLOAT32 or _prefers_open_input(call.axes)
    )
    return Route.OPEN_KERNEL if is_open else Route.CLOSED_KERNEL


def weight_route(call: BackwardCall) -> Route:
    if _is_plain(call) and _is_one_product(call):
        return Route.MATRIX_PRODUCT
    if call.chip.is_950:
        return Route.OPEN_KERNEL
    is_open = call.dimensions == 3 and (
        call.groups > 1 or call.precision.dtype is dt.FLOAT32 or _prefers_open_weight(call)
    )
    return Route.OPEN_KERNEL if is_open else Route.CLOSED_KERNEL


def is_1d_product(call: BackwardCall) -> bool:
    """The 950's shortcut for a 1-D kernel as long as the input, which checks little else."""
    if not (call.chip.is_950 and call.dimensions == 1 and call.input.format is Format.NCL):
        return False
    return _is_plain(call) and call.axes[0].kernel == call.axes[0].wide


def _is_plain(call: BackwardCall) -> bool:
    unspread = not any(call.padding) and all(dilation == 1 for dilation in call.dilation)
    return unspread and not call.transposed and call.groups == 1


def _is_one_product(call: BackwardCall) -> bool:
    covers_input = all(axis.kernel == axis.wide and axis.narrow == 1 for axis in call.axes)
    return covers_input or is_1d_product(call) or _is_pointwise_on_one_image(call)


def _is_pointwise_on_one_image(call: BackwardCall) -> bool:
    if not call.chip.is_950 or call.input.shape[0] != 1 or call.grad_output.shape[0] != 1:
        return False
    if not all(axis.kernel == axis.stride == 1 and axis.narrow == axis.wide for axis in call.axes):
        return False
    return call.input.dtype.nbytes(sum(tensor.size for tensor in call.operands)) <= _L2_BYTES


def _kernel_tiles_input(call: BackwardCall) -> bool:
    axes = call.axes
    if not all(
        axis.kernel == axis.stride and axis.narrow * axis.kernel == axis.wide for axis in axes
    ):
        return False
    if call.chip.is_950:
        _, height, width = in_three_dimensions(axes)
        return height.stride != width.stride or height.stride > 2
    return max(call.stride) > 1 and (call.dimensions == 3 or not call.mask[1])


def _prefers_open_input(axes: Axes) -> bool:
    """The 910B's choice for an ungrouped 16-bit gradInput in 3-D."""
    depth, height, width = axes
    if depth.stride > depth.kernel or any(axis.padding >= axis.kernel for axis in axes):
        return False
    rows = min((height.narrow - 1) * height.stride + 1, height.span + 1)
    if rows * width.narrow * width.stride > 4096:
        return False
    if any(axis.leftover > 0 or axis.dilation > 1 for axis in axes):
        return True
    is_small = all(axis.stride <= 2 and axis.padding <= 2 and axis.kernel <= 4 for axis in axes)
    return is_small and height.wide * width.wide >= 5500 and depth.wide <= 85


def _prefers_open_weight(call: BackwardCall) -> bool:
    """The 910B's choice for an ungrouped 16-bit gradWeight in 3-D."""
    plane = math.prod(call.weight.shape[3:])
    if plane == 1 or max(call.dilation) > 1:
        return True
    narrow, wide = (-(-channels // 16) * 16 for channels in call.weight.shape[:2])
    return plane in (4, 9, 16) and min(narrow, wide * plane * call.weight.shape[2]) >= 128
