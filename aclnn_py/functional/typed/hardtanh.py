"""Hardtanh and its gradient."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.dtypes import INTEGERS, DType
from aclnn_py.abi.specs import Scalar
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.staging import require_output, submit
from aclnn_py.functional.typed.arguments import Operand, real_scalar
from aclnn_py.functional.typed.operands import cached_call, output_for, takes_any_operands
from aclnn_py.functional.typed.overlap import submit_apart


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
    call = _clamp_call(input._card, "aclnnHardtanh", 1, input._spec.acl_dtype, min_val, max_val)
    launch = submit if out is None else submit_apart
    out = output_for(out, input, input._spec.shape)
    launch(call, input, out)
    return out


@takes_any_operands("aclnnInplaceHardtanh", 1, written="input")
def _hardtanh_in_place(input: Tensor, min_val: float, max_val: float) -> Tensor:
    require_output(input, input._spec.shape, "input")
    dtype = input._spec.acl_dtype
    submit(_clamp_call(input._card, "aclnnInplaceHardtanh", 0, dtype, min_val, max_val), input)
    return input


@takes_any_operands("aclnnHardtanhBackward", 3)
def _hardtanh_backward(
    grad_output: Tensor, input: Tensor, out: Tensor | None, min_val: float, max_val: float
) -> Tensor:
    call = _gradient_call(input._card, min_val, max_val)
    launch = submit if out is None else submit_apart
    out = output_for(out, input, input._spec.shape)
    launch(call, grad_output, input, out)
    return out


@cached_call
def _gradient_call(card: Card, min_val: float, max_val: float) -> Call:
    bounds = real_scalar("min_val", min_val), real_scalar("max_val", max_val)
    return Call(card, "aclnnHardtanhBackward", (TENSOR, TENSOR, *bounds, TENSOR))


@cached_call
def _clamp_call(
    card: Card, name: str, outputs: int, dtype: DType, min_val: float, max_val: float
) -> Call:
    low, high = _bound("min_val", min_val, dtype), _bound("max_val", max_val, dtype)
    return Call(card, name, (TENSOR, low, high, *[TENSOR] * outputs))


def _bound(name: str, value: float, dtype: DType) -> float | Scalar:
    """CANN casts a bound to the input's dtype, where one outside an integer's range would wrap."""
    number = real_scalar(name, value)
    if dtype not in INTEGERS or isinstance(number, Scalar):
        return number
    if isinstance(value, int | np.integer):  # a float does not hold every int64
        number = int(value)
    limits = np.iinfo(dtype.numpy)
    number = max(number, limits.min) if name == "min_val" else min(number, limits.max)
    if not limits.min <= number <= limits.max:
        raise ValueError(f"{name} is {value}, so the result would not fit input's {dtype}")
    return number
