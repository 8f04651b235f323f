"""Hardtanh and its gradient."""

from __future__ import annotations

from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.ops.arguments import Operand, real_scalar
from aclnn_py.ops.overlap import submit_apart
from aclnn_py.ops.staging import cached_call, output_for, require_output, submit, takes_any_operands


def hardtanh(
    input: Operand, min_val: float = -1.0, max_val: float = 1.0, *, out: Operand | None = None
) -> Operand:
    """Clamp to an interval (aclnnHardtanh).

        out = min(max(input, min_val), max_val)

    Shapes: `out` has `input`'s, with at most 8 dimensions.
    Dtypes: float32, float16, bfloat16 and the others that `aclnn-py ops aclnnHardtanh` lists.
    """
    return _hardtanh(input, out, min_val, max_val)


def hardtanh_(input: Operand, min_val: float = -1.0, max_val: float = 1.0) -> Operand:
    """Clamp in place, and return `input` (aclnnInplaceHardtanh).

        input = min(max(input, min_val), max_val)

    Shapes and dtypes are those of `hardtanh`.
    """
    return _hardtanh_in_place(input, min_val, max_val)


def hardtanh_backward(
    grad_output: Operand,
    input: Operand,
    min_val: float = -1.0,
    max_val: float = 1.0,
    *,
    out: Operand | None = None,
) -> Operand:
    """The gradient of hardtanh (aclnnHardtanhBackward).

        out = grad_output where min_val < input < max_val, and 0 elsewhere

    Shapes: all three are equal, with at most 8 dimensions. Nothing broadcasts.
    Dtypes: all three are one of float32, float16 and bfloat16. The bounds compare in float32.
    NaN in `input` passes the gradient. The 910B masks by multiplying with 0, so there a masked
    gradient that is infinite or NaN gives NaN.
    """
    return _hardtanh_backward(grad_output, input, out, min_val, max_val)


@takes_any_operands("aclnnHardtanh", 2)
def _hardtanh(input: Tensor, out: Tensor | None, min_val: float, max_val: float) -> Tensor:
    call = _call(input._card, "aclnnHardtanh", 1, 1, min_val, max_val)
    out = output_for(out, input, input._spec.shape)
    submit(call, input, out)
    return out


@takes_any_operands("aclnnInplaceHardtanh", 1, written="input")
def _hardtanh_in_place(input: Tensor, min_val: float, max_val: float) -> Tensor:
    require_output(input, input._spec.shape, "input")
    submit(_call(input._card, "aclnnInplaceHardtanh", 1, 0, min_val, max_val), input)
    return input


@takes_any_operands("aclnnHardtanhBackward", 3)
def _hardtanh_backward(
    grad_output: Tensor, input: Tensor, out: Tensor | None, min_val: float, max_val: float
) -> Tensor:
    call = _call(input._card, "aclnnHardtanhBackward", 2, 1, min_val, max_val)
    out = output_for(out, input, input._spec.shape)
    if out._storage is input._storage or out._storage is grad_output._storage:
        submit_apart(call, grad_output, input, out)
    else:
        submit(call, grad_output, input, out)
    return out


@cached_call
def _call(card: Card, name: str, inputs: int, outputs: int, min_val: float, max_val: float) -> Call:
    bounds = real_scalar("min_val", min_val), real_scalar("max_val", max_val)
    return Call(card, name, (*[TENSOR] * inputs, *bounds, *[TENSOR] * outputs))
