"""Reflection padding in three dimensions, and its gradient."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi.layout import Shape
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.specs import as_ints
from aclnn_py.binding.tensor import Tensor
from aclnn_py.ops.arguments import Operand, labelled_by_rank
from aclnn_py.ops.staging import cached_call, output_for, submit, takes_any_operands


def reflection_pad3d(
    input: Operand, padding: int | Sequence[int], *, out: Operand | None = None
) -> Operand:
    """Pad the last three axes with their mirror images (aclnnReflectionPad3d).

        out[..., d, h, w] = input[..., reflect(d - front), reflect(h - top), reflect(w - left)]

    Shapes: `input` is (C, D, H, W) or (N, C, D, H, W). `padding` is (left, right, top, bottom,
    front, back) or one number for all; each is smaller than its axis.
    Dtypes: float32, float16, bfloat16 and the others that `aclnn-py ops` lists for the operator.
    """
    return _reflection_pad3d(input, out, padding)


def reflection_pad3d_backward(
    grad_output: Operand,
    input: Operand,
    padding: int | Sequence[int],
    *,
    out: Operand | None = None,
) -> Operand:
    """The gradient of reflection padding (aclnnReflectionPad3dBackward).

        out[i] = sum(grad_output[j] for each j that the padding copied from i)

    Shapes: `input` and `out` are (C, D, H, W) or (N, C, D, H, W), and `grad_output` is that shape
    padded. `padding` is (left, right, top, bottom, front, back) or one number for all; each is
    smaller than its axis, and a negative one crops. The values of `input` are not used.
    Dtypes: all three are one of float32, float16, bfloat16, float64, complex64 and complex128.
    """
    return _reflection_pad3d_backward(grad_output, input, out, padding)


@takes_any_operands("aclnnReflectionPad3d", 2)
def _reflection_pad3d(input: Tensor, out: Tensor | None, padding: int | Sequence[int]) -> Tensor:
    pads = _six(padding)
    call = _call(input._card, "aclnnReflectionPad3d", 1, *pads)
    out = output_for(out, input, _padded(input.shape, as_ints("padding", pads)))
    submit(call, labelled_by_rank(input), labelled_by_rank(out))
    return out


@takes_any_operands("aclnnReflectionPad3dBackward", 3)
def _reflection_pad3d_backward(
    grad_output: Tensor, input: Tensor, out: Tensor | None, padding: int | Sequence[int]
) -> Tensor:
    call = _call(input._card, "aclnnReflectionPad3dBackward", 2, *_six(padding))
    out = output_for(out, input, input._spec.shape)
    if grad_output._spec.format is input._spec.format is out._spec.format:
        submit(call, grad_output, input, out)
    else:
        submit(call, *map(labelled_by_rank, (grad_output, input, out)))
    if 0 in grad_output._spec.shape:  # CANN accepts this and writes nothing
        out.copy_from(np.zeros((), out.dtype))
    return out


def _six(padding: int | Sequence[int]) -> Sequence[int]:
    if type(padding) is tuple or type(padding) is list:
        return padding
    return as_ints("padding", padding) * (1 if np.iterable(padding) else 6)


def _padded(shape: Shape, pads: Shape) -> Shape:
    """The result's shape, or the input's where the operator will refuse the call."""
    if len(shape) not in (4, 5) or len(pads) != 6:
        return shape
    sizes = list(shape)
    for axis, before, after in zip((-1, -2, -3), pads[::2], pads[1::2], strict=True):
        if max(before, after) >= shape[axis] or shape[axis] + before + after < 0:
            return shape
        sizes[axis] += before + after
    return tuple(sizes)


@cached_call
def _call(card: Card, name: str, inputs: int, *padding: int) -> Call:
    return Call(card, name, (*[TENSOR] * inputs, as_ints("padding", padding), TENSOR))
