"""Convolutions and their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.specs import as_int
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.values import as_bool, as_items
from aclnn_py.functional.typed import convolution_calls as calls
from aclnn_py.functional.typed.arguments import Operand, cube_mode
from aclnn_py.functional.typed.convolution_calls import Gradients as Gradients
from aclnn_py.functional.typed.convolution_calls import like
from aclnn_py.functional.typed.convolution_settings import PerAxis, settings_for
from aclnn_py.functional.typed.operands import takes_any_operands
from aclnn_py.operators.convolution.geometry import tbc_output_shape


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
    Dtypes: float32, float16 and bfloat16, in any mixture. The result has `input`'s.
    """
    settings = stride, padding, dilation, transposed, output_padding, groups
    return _convolution(input, weight, bias, settings, cube_math_type)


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
    may be (top, bottom, left, right). Output padding is less than the stride or the dilation.
    Dtypes: float32, float16 and bfloat16, in any mixture. The gradients have the dtypes of
    `input`, `weight` and `grad_output`.
    """
    settings = stride, padding, dilation, transposed, output_padding, groups
    result: Any = _convolution_backward(
        grad_output, input, weight, settings, output_mask, cube_math_type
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
    Dtypes: float32, float16 and bfloat16. `input`, `weight` and the result share one.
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
    (T + 2 * pad + 1 - K, B, O). The values of `bias` are not used, and `grad_output` cannot be
    empty.
    Dtypes: float32, float16 and bfloat16, in any mixture. Each gradient has its partner's.
    """
    result: Any = _conv_tbc_backward(grad_output, input, weight, bias, pad, cube_math_type)
    return Gradients(*result)


@takes_any_operands("aclnnConvolution", 3, optional="bias")
def _convolution(
    input: Tensor, weight: Tensor, bias: Tensor | None, given: Sequence[Any], cube_math_type: int
) -> Tensor:
    settings, mode = settings_for(input.ndim, *given), cube_mode(cube_math_type)
    out = like(input, settings.output_shape(input.shape, weight.shape))
    calls.convolve(input, weight, bias, settings, mode, out)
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
    settings, mode = settings_for(input.ndim, *given), cube_mode(cube_math_type)
    mask = as_items("output_mask", output_mask, as_bool)
    if len(mask) != 3:
        raise ValueError(f"output_mask has {len(mask)} values; it needs one for each gradient")
    gradients = Gradients(
        like(input) if mask[0] else None,
        like(weight) if mask[1] else None,
        like(grad_output, grad_output.shape[1:2]) if mask[2] else None,
    )
    calls.fill_gradients(grad_output, input, weight, settings, mode, gradients)
    return gradients


@takes_any_operands("aclnnConvTbc", 3)
def _conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: int) -> Tensor:
    pad, mode = as_int("pad", pad), cube_mode(cube_math_type)
    out = like(input, tbc_output_shape(input.shape, weight.shape, pad))
    calls.convolve_tbc(input, weight, bias, pad, mode, out)
    return out


@takes_any_operands("aclnnConvTbcBackward", 4)
def _conv_tbc_backward(
    grad_output: Tensor, input: Tensor, weight: Tensor, bias: Tensor, pad: int, cube_math_type: int
) -> Gradients:
    pad, mode = as_int("pad", pad), cube_mode(cube_math_type)
    gradients = Gradients(like(input), like(weight), like(bias))
    calls.fill_tbc_gradients(grad_output, input, weight, bias, pad, mode, gradients)
    return gradients
