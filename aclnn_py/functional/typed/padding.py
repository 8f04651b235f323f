"""Reflection padding in three dimensions, and its gradient."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi.dtypes import INEXACT
from aclnn_py.abi.formats import default_format
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import as_ints
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.staging import new_result, submit
from aclnn_py.functional.typed.arguments import Operand, labelled_by_rank
from aclnn_py.functional.typed.operands import cached_call, output_for, takes_any_operands
from aclnn_py.functional.typed.overlap import submit_apart
from aclnn_py.operators.padding.rules import padded_shape


def reflection_pad3d(
    input: Operand, padding: int | Sequence[int], *, out: Operand | None = None
) -> Operand:
    """Pad the last three axes with their mirror images (aclnnReflectionPad3d).

        out[..., d, h, w] = input[..., reflect(d - front), reflect(h - top), reflect(w - left)]

    Shapes: `input` is (C, D, H, W) or (N, C, D, H, W). `padding` is (left, right, top, bottom,
    front, back) or one number for all; each is smaller than its axis, and a negative one crops.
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
    pads = as_ints("padding", _six(padding))
    shape = _padded(input.shape, pads)
    # With no shape the operator refuses the call, whatever `out` is.
    out = output_for(None if shape is None else out, input, shape or input.shape)
    input, target = _labelled_alike(input, out)
    if shape is None or 0 in shape or min(pads) >= 0:
        submit_apart(_call(input._card, "aclnnReflectionPad3d", 1, *pads), input, target)
    else:  # only some kernels crop, so mirror first and crop in a step of its own
        mirrored = _reflection_pad3d(input, None, [max(pad, 0) for pad in pads])
        _pad_with_zeros(mirrored, [min(pad, 0) for pad in pads], target)
    return out


@takes_any_operands("aclnnReflectionPad3dBackward", 3)
def _reflection_pad3d_backward(
    grad_output: Tensor, input: Tensor, out: Tensor | None, padding: int | Sequence[int]
) -> Tensor:
    pads = _six(padding)
    call = _call(input._card, "aclnnReflectionPad3dBackward", 2, *pads)
    launch = submit if out is None else submit_apart
    target = out = output_for(out, input, input._spec.shape)
    if min(pads, default=0) < 0 or 0 in grad_output._spec.shape or 0 in input._spec.shape:
        grad_output, pads = _uncropped(grad_output, input, as_ints("padding", pads))
        call = _call(input._card, "aclnnReflectionPad3dBackward", 2, *pads)
    if not grad_output._spec.format is input._spec.format is out._spec.format:
        input, grad_output, target = _labelled_alike(input, grad_output, out)
    launch(call, grad_output, input, target)
    return out


def _uncropped(grad_output: Tensor, input: Tensor, pads: Shape) -> tuple[Tensor, Shape]:
    """The gradient with zeros for what negative pads cropped, and the pads that then remain.

    Most of CANN's kernels cannot be trusted with a negative pad, and for an empty gradient it
    writes nothing. A call that it will refuse is left as it is, so that the message fits.
    """
    shape, found = _padded(input.shape, pads), grad_output.shape
    dtype = input.spec.acl_dtype
    if shape is None or len(found) != len(shape) or found[-3:] != shape[-3:]:
        return grad_output, pads
    if found != shape and 0 in (*found, *shape):  # CANN would not notice
        raise ValueError(f"grad_output is {found}, but input with that padding is {shape}")
    takes_dtype = grad_output.spec.acl_dtype is dtype and dtype in INEXACT
    if found != shape or 0 in input.shape or not takes_dtype:
        return grad_output, pads
    remaining = tuple(max(pad, 0) for pad in pads)
    whole = new_result(input, _padded(input.shape, remaining) or (), dtype)
    grad_output, whole = _labelled_alike(grad_output, whole)
    _pad_with_zeros(grad_output, [max(-pad, 0) for pad in pads], whole)
    return whole, remaining


def _pad_with_zeros(values: Tensor, pads: Sequence[int], out: Tensor) -> None:
    call = _zero_padding_call(values._card, *pads)
    submit(call, values.with_format(out.format), out)


def _labelled_alike(first: Tensor, *others: Tensor) -> list[Tensor]:
    """CANN wants one format label on all. Only a row-major label is ever replaced."""
    first = labelled_by_rank(first)
    plain = default_format(first.ndim)
    relabelled = map(labelled_by_rank, others)
    return [first, *(t.with_format(first.format) if t.format is plain else t for t in relabelled)]


def _six(padding: int | Sequence[int]) -> Sequence[int]:
    if type(padding) is tuple or type(padding) is list:
        return padding
    return as_ints("padding", padding) * (1 if np.iterable(padding) else 6)


def _padded(shape: Shape, pads: Shape) -> Shape | None:
    """The result's shape, or None where the operator will refuse the call."""
    if len(shape) not in (4, 5) or len(pads) != 6:
        return None
    result = padded_shape(shape, pads)
    is_mirrored = all(pad < shape[-1 - position // 2] for position, pad in enumerate(pads))
    return result if is_mirrored and min(result) >= 0 else None


@cached_call
def _call(card: Card, name: str, inputs: int, *padding: int) -> Call:
    return Call(card, name, (*[TENSOR] * inputs, as_ints("padding", padding), TENSOR))


@cached_call
def _zero_padding_call(card: Card, *pads: int) -> Call:
    return Call(card, "aclnnConstantPadNd", (TENSOR, pads, 0, TENSOR))
