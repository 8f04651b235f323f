"""The step that every reduction ends with."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import axes_of, reduced_shape, require_result
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output

_MANY, _SHORT = 1 << 12, 8


def reduced(self: TensorArg, dims: Sequence[int] | None, keep: bool, dtype: DType) -> Output:
    """The output rule of a reduction."""
    return Output(reduced_shape(self.shape, axes_of(self, dims, repeats=True), keep), dtype)


def one_element(chip: Chip, self: TensorArg) -> Output:
    return Output((), self.dtype)


def values_and_indices(chip: Chip, self: TensorArg, dim: int, keep: bool) -> tuple[Output, Output]:
    return reduced(self, (dim,), keep, self.dtype), reduced(self, (dim,), keep, dt.INT64)


def over_all(dims: str, keep: str, **others: Any) -> dict[str, Any]:
    """The defaults of a reduction, given its header's names for the dims and for keeping them."""
    return {dims: (), keep: False, **others}


def counting(dtype: DType) -> DType:
    return dt.INT64 if dtype.is_integer or dtype is dt.BOOL else dtype


def sum_dtype(self: TensorArg, *others: Any) -> DType:
    return counting(self.dtype)


def accumulator(terms: Array) -> np.dtype[Any]:
    """The dtype to add in. Across rows NumPy adds one term at a time, which in float32 loses far
    more than the chip's partial sums do."""
    return np.result_type(terms.dtype, np.float64) if terms.dtype.kind in "fc" else terms.dtype


def combined(ufunc: np.ufunc, terms: Array, axes: Shape, dtype: Any = None) -> Array:
    """`ufunc.reduce` that keeps the axes. NumPy's own pays dearly for each short row."""
    if terms.size < _MANY or axes != (terms.ndim - 1,) or terms.shape[-1] > _SHORT:
        return np.asarray(ufunc.reduce(terms, axes, dtype, keepdims=True))
    result = terms[..., :1].astype(dtype or terms.dtype)
    for column in range(1, terms.shape[-1]):
        ufunc(result, terms[..., column, None], out=result)
    return result


def total(terms: Array, axes: Shape) -> Array:
    """Sums in the terms' own dtype. The axes stay, with length one."""
    return np.asarray(combined(np.add, terms, axes, accumulator(terms)), terms.dtype)


def average(terms: Array, axes: Shape) -> Array:
    wide = np.result_type(terms.dtype, np.float64)
    count = math.prod(terms.shape[axis] for axis in axes)
    return np.asarray(combined(np.add, terms, axes, wide) / count).astype(terms.dtype)


def folding(
    fold: Callable[[Array, Shape], Any],
    self: TensorArg,
    axes: Shape,
    keep: bool,
    *outputs: TensorArg,
    status: int = checks.INVALID,
) -> Launch:
    """Check the outputs' shapes and run `fold(values, axes)`, which has one result for each."""
    require_result(reduced_shape(self.shape, axes, keep), *outputs, status=status)

    def kernel(x: Array) -> Array | tuple[Array, ...]:
        results = fold(widen(x), axes)
        if len(outputs) == 1:
            return np.reshape(results, outputs[0].shape)
        return tuple(
            np.reshape(each, out.shape) for each, out in zip(results, outputs, strict=True)
        )

    return Launch(kernel, (self,), outputs, needs_workspace=True)
