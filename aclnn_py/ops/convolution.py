"""Convolutions and their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.layout import Shape
from aclnn_py.binding.call import Call
from aclnn_py.binding.specs import as_int, as_ints
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.values import as_bool, as_items
from aclnn_py.ops.arguments import Operand, cube_mode, labelled_by_rank
from aclnn_py.ops.staging import new_result, submit, takes_any_operands

PerAxis: TypeAlias = int | Sequence[int]


class Gradients(NamedTuple):
    """Each is of the operands' kind (array, Tensor or torch tensor), or None if masked off."""

    grad_input: Any
    grad_weight: Any
    grad_bias: Any


class _Geometry(NamedTuple):
    """In the order of CANN's parameters."""

    stride: Shape
    padding: Shape
    dilation: Shape
    transposed: bool
    output_padding: Shape
    groups: int


def convolution(
    input: Operand,
    weight: Operand,
    bias: Operand | None = None,
    *,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    transposed: bool = False,
    output_padding: PerAxis = 0,
    groups: int = 1,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
) -> Operand:
    """A 1-D, 2-D or 3-D convolution, or its transpose (aclnnConvolution).

        out[n, o, y] = bias[o] + sum(weight[o, c, k] * input[n, c, x])
        x = y * stride + k * dilation - padding

    Shapes: `input` is (N, C, *spatial) and `bias` (O,). `weight` is (O, C / groups, *kernel), or
    (C, O / groups, *kernel) if transposed. The other arguments are as in `convolution_backward`.
    Dtypes: float32, float16 and bfloat16. The result has `input`'s.
    """
    geometry = stride, padding, dilation, transposed, output_padding, groups
    return _convolution(input, weight, bias, geometry, cube_math_type)


def convolution_backward(
    grad_output: Operand,
    input: Operand,
    weight: Operand,
    *,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    transposed: bool = False,
    output_padding: PerAxis = 0,
    groups: int = 1,
    output_mask: Sequence[bool] = (True, True, True),
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
) -> Gradients:
    """The gradients of `convolution` (aclnnConvolutionBackward), None where masked off.

    With x = y * stride + k * dilation - padding:

        grad_input[n, c, x] = sum(grad_output[n, o, y] * weight[o, c, k])
        grad_weight[o, c, k] = sum(grad_output[n, o, y] * input[n, c, x])
        grad_bias[o] = sum(grad_output[n, o, y])

    Shapes: `input` is (N, C, *spatial) with one to three spatial axes, and `grad_output` has the
    convolution's shape. `weight` is (O, C / groups, *kernel), or (C, O / groups, *kernel) if
    transposed. Stride, dilation and both paddings are one number or one per axis; in 2-D, padding
    may be (top, bottom, left, right).
    Dtypes: float32, float16 and bfloat16, in any mixture. The gradients have the dtypes of
    `input`, `weight` and `grad_output`.
    """
    geometry = stride, padding, dilation, transposed, output_padding, groups
    result: Any = _convolution_backward(
        grad_output, input, weight, geometry, output_mask, cube_math_type
    )
    return Gradients(*result)


def conv_tbc(
    input: Operand,
    weight: Operand,
    bias: Operand,
    pad: int = 0,
    *,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
) -> Operand:
    """A 1-D convolution over (time, batch, channel) data (aclnnConvTbc).

        out[t] = bias + sum(input[t + k - pad] @ weight[k] for each k)

    Shapes: `input` is (T, B, C), `weight` (K, C, O), `bias` (O,) and the result
    (T + 2 * pad + 1 - K, B, O).
    Dtypes: float32, float16 and bfloat16. The result has `input`'s.
    """
    return _conv_tbc(input, weight, bias, pad, cube_math_type)


def conv_tbc_backward(
    grad_output: Operand,
    input: Operand,
    weight: Operand,
    bias: Operand,
    pad: int = 0,
    *,
    cube_math_type: int = CubeMathType.KEEP_DTYPE,
) -> Gradients:
    """The gradients of `conv_tbc` (aclnnConvTbcBackward).

        grad_input[t + k - pad] = sum(grad_output[t] @ weight[k].T)
        grad_weight[k] = sum(input[t + k - pad].T @ grad_output[t])
        grad_bias = grad_output.sum((0, 1))

    Shapes: `input` is (T, B, C), `weight` (K, C, O), `bias` (O,) and `grad_output`
    (T + 2 * pad + 1 - K, B, O). The values of `bias` are not used.
    Dtypes: float32, float16 and bfloat16, in any mixture. Each gradient has its partner's.
    """
    result: Any = _conv_tbc_backward(grad_output, input, weight, bias, pad, cube_math_type)
    return Gradients(*result)


@takes_any_operands("aclnnConvolution", 3, optional="bias")
def _convolution(
    input: Tensor, weight: Tensor, bias: Tensor | None, given: Sequence[Any], cube_math_type: int
) -> Tensor:
    geometry, mode = _geometry(input, *given), cube_mode(cube_math_type)
    out = new_result(
        input, _output_shape(input.shape, weight.shape, geometry), input.spec.acl_dtype
    )
    _run("aclnnConvolution", input, weight, bias, *geometry, out, mode)
    return out


@takes_any_operands("aclnnConvolutionBackward", 3)
def _convolution_backward(
    grad_output: Tensor,
    input: Tensor,
    weight: Tensor,
    given: Sequence[Any],
    output_mask: Sequence[bool],
    cube_math_type: int,
) -> Gradients:
    geometry, mode = _geometry(input, *given), cube_mode(cube_math_type)
    mask = as_items("output_mask", output_mask, as_bool)
    if len(mask) != 3:
        raise ValueError(f"output_mask has {len(mask)} values; it needs one for each gradient")
    bias_shape = grad_output.shape[1:2]
    gradients = Gradients(
        _like(input) if mask[0] else None,
        _like(weight) if mask[1] else None,
        new_result(input, bias_shape, grad_output.spec.acl_dtype) if mask[2] else None,
    )
    operands = grad_output, input, weight
    _run("aclnnConvolutionBackward", *operands, bias_shape, *geometry, mask, mode, *gradients)
    return gradients


@takes_any_operands("aclnnConvTbc", 3)
def _conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: int) -> Tensor:
    pad, mode = as_int("pad", pad), cube_mode(cube_math_type)
    shape = input.shape
    if input.ndim == weight.ndim == 3:
        shape = (max(shape[0] + 2 * pad + 1 - weight.shape[0], 0), shape[1], weight.shape[2])
    out = new_result(input, shape, input.spec.acl_dtype)
    _run("aclnnConvTbc", input, weight, bias, pad, out, mode)
    return out


@takes_any_operands("aclnnConvTbcBackward", 4)
def _conv_tbc_backward(
    grad_output: Tensor, input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: int
) -> Gradients:
    pad, mode = as_int("pad", pad), cube_mode(cube_math_type)
    gradients = Gradients(_like(input), _like(weight), _like(bias))
    _run("aclnnConvTbcBackward", grad_output, input, weight, bias, pad, mode, *gradients)
    return gradients


def _like(tensor: Tensor) -> Tensor:
    return new_result(tensor, tensor.shape, tensor.spec.acl_dtype)


def _run(name: str, first: Tensor, *others: Any) -> None:
    arguments = [
        labelled_by_rank(each) if isinstance(each, Tensor) else each for each in (first, *others)
    ]
    call = Call(first._card, name, arguments)
    submit(call, *call.tensors)


def _geometry(
    input: Tensor,
    stride: PerAxis,
    padding: PerAxis,
    dilation: PerAxis,
    transposed: bool,
    output_padding: PerAxis,
    groups: int,
) -> _Geometry:
    def per_axis(name: str, value: PerAxis) -> Shape:
        # The headers promise that one element stands for all axes. CANN no longer allows it.
        values = as_ints(name, value)
        return values * max(input.ndim - 2, 1) if len(values) == 1 else values

    return _Geometry(
        per_axis("stride", stride),
        per_axis("padding", padding),
        per_axis("dilation", dilation),
        as_bool("transposed", transposed),
        per_axis("output_padding", output_padding),
        as_int("groups", groups, -(2**31), 2**31 - 1),
    )


def _output_shape(input: Shape, weight: Shape, geometry: _Geometry) -> Shape:
    """The result's shape, or the input's where the operator will refuse the call."""
    stride, padding, dilation, transposed, extra, groups = geometry
    axes = len(input) - 2
    pads = [2 * pad for pad in padding]
    if len(padding) == 2 * axes:
        pads = [sum(padding[2 * axis : 2 * axis + 2]) for axis in range(axes)]
    lengths = {len(weight) - 2, len(stride), len(pads), len(dilation), len(extra)}
    if axes < 1 or lengths != {axes} or min(*stride, groups) < 1:
        return input
    sizes = []
    for axis, size in enumerate(input[2:]):
        span = (weight[2 + axis] - 1) * dilation[axis] + 1
        if transposed:
            sizes.append((size - 1) * stride[axis] - pads[axis] + span + extra[axis])
        else:
            sizes.append((size + pads[axis] - span) // stride[axis] + 1)
    channels = weight[1] * groups if transposed else weight[0]
    return (input[0], channels, *(max(size, 0) for size in sizes))
