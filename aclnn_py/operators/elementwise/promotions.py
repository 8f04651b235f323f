"""The dtypes that calls are computed in.

The 950 treats a scalar as PyTorch does: it can raise the kind of the result but not its width. On
the 910B each operator has a rule of its own, in which the scalar's dtype often counts in full.
"""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.rule import Call, Promotion, common_dtype, scalar_value
from aclnn_py.operators.kit.arguments import ScalarArg
from aclnn_py.operators.kit.promotion import as_inexact, by_kind, default_dtype, promote

FLOAT32_EPSILON = float(np.finfo(np.float32).eps)


def per_chip(on_910b: Promotion, on_950: Promotion) -> Promotion:
    return lambda call: on_950(call) if call.chip.is_950 else on_910b(call)


def inexact(call: Call) -> DType:
    """Integers and booleans are computed in float32."""
    return as_inexact(common_dtype(call))


def boolean(call: Call) -> DType:
    return dt.BOOL


def as_out(call: Call) -> DType:
    return call.out.dtype


def weak_scalar(call: Call) -> DType:
    return by_kind(call.tensors[0].dtype, default_dtype(call.scalars[0]))


def weak_scalar_unrounded(call: Call) -> DType:
    """Float32 takes the place of a 16-bit float that would round one of the scalars."""
    dtype = weak_scalar(call)
    if dtype in dt.HALVES and not all(fits(scalar, dtype) for scalar in call.scalars):
        return dt.FLOAT32
    return dtype


def fits(scalar: ScalarArg, dtype: DType) -> bool:
    rounded = float(scalar_value(scalar, dtype, rounded=True))
    return abs(rounded - scalar.real) <= FLOAT32_EPSILON


def strong_scalar(call: Call) -> DType:
    return promote(call.tensors[0].dtype, call.scalars[0].dtype)


def scalar_of_higher_kind(call: Call) -> DType:
    """The tensor's dtype, unless the scalar's is of a higher kind: then it counts in full."""
    tensor, scalar = call.tensors[0].dtype, call.scalars[0].dtype
    if scalar.is_complex or tensor is dt.BOOL or (scalar.is_floating and tensor.is_integer):
        return promote(tensor, scalar)
    return tensor


def scalar_guided_by_out(call: Call) -> DType:
    """The same, but whole numbers and a double stay in float32 if the output does."""
    dtype = scalar_of_higher_kind(call)
    widened = dtype is dt.FLOAT64 and call.tensors[0].dtype is not dt.FLOAT64
    return dt.FLOAT32 if widened and call.out.dtype is dt.FLOAT32 else dtype


def weak_zero_dim(call: Call) -> DType:
    """On the 950, a 0-d tensor beside another counts for its kind only."""
    first, second = call.tensors
    if not call.chip.is_950 or bool(first.shape) == bool(second.shape):
        return common_dtype(call)
    strong, weak = (first, second) if first.shape else (second, first)
    return by_kind(strong.dtype, weak.dtype)
