"""The rules that reductions, indexing, sorting and shape operators share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast
from aclnn_py.operators.kit.refusal import Refusal, late_refusal

Argument = TypeVar("Argument")


def not_null(argument: Argument | None, name: str) -> Argument:
    """For the few operators that answer NULL with 561103, not 161001."""
    if argument is None:
        raise late_refusal(f"{name} is NULL")
    return argument


def axes_of(tensor: TensorArg, dims: Sequence[int] | None, *, repeats: bool = False) -> Shape:
    """The axes that a list of dims names, or a refusal. No dims at all stand for every axis."""
    axes = [checks.axis_of(tensor, dim, "a dim") for dim in dims or ()]
    if not repeats and len(set(axes)) < len(axes):
        raise Refusal(f"the dims {list(dims or ())} name an axis of {tensor.name} twice")
    return tuple(axis for axis in range(tensor.rank) if axis in axes or not axes)


def length_along(tensor: TensorArg, axis: int) -> int:
    return tensor.shape[axis] if tensor.rank else 1


def with_length(shape: Shape, axis: int, length: int) -> Shape:
    return (*shape[:axis], length, *shape[axis + 1 :])


def reduced_shape(shape: Shape, axes: Sequence[int], keep: bool) -> Shape:
    if keep:
        return tuple(1 if axis in axes else length for axis, length in enumerate(shape))
    return tuple(length for axis, length in enumerate(shape) if axis not in axes)


def require_result(shape: Shape, *outputs: TensorArg, status: int = checks.INVALID) -> None:
    """The vendor's usual comparison with a result, in which all one-element shapes are alike."""
    for out in outputs:
        if not out.size == math.prod(shape) == 1:
            checks.require_shape(shape, out, status=status)


def require_dtype_argument(dtype: DType, out: TensorArg) -> None:
    message = f"dtype is {dtype} and {out.name} is {out.dtype}; they must match"
    checks.require(dtype is out.dtype, message)


def require_scalar_dtype(allowed: Sequence[DType], *scalars: ScalarArg) -> None:
    for scalar in scalars:
        if scalar.dtype not in allowed:
            raise Refusal(f"{scalar.name} is {scalar.dtype}; it must be {checks.one_of(allowed)}")


def scalar_as(scalar: ScalarArg, dtype: DType) -> Array:
    return cast(np.array(scalar.value), dtype)


def filling(value: float, *outputs: TensorArg) -> Launch:
    """What most reductions do with an empty input, whatever shape their outputs have."""
    if all(out.is_empty for out in outputs):
        return NOTHING

    def fill(*arrays: Array) -> None:
        for array in arrays:
            np.copyto(array, np.array(value), casting="unsafe")

    return Launch(fill, (), outputs, fills_outputs=True)


def copying(source: TensorArg, out: TensorArg) -> Launch:
    require_result(source.shape, out, status=checks.LATE)
    return Launch(lambda x: x.reshape(out.shape), (source,), (out,))
