"""What the normalisations share.

Each sees its input as (outer, groups, inner) and standardises every group over the other two
axes. A statistic has the shape (groups, 1), so that it broadcasts against that view.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal

EPS = 1e-5
ALL_GRADIENTS = {"outputMask": (True, True, True)}


def total(*factors: Array) -> Array:
    """Each group's sum of the factors' product, in one pass and with no temporary."""
    subscripts = ",".join(["ogi"] * len(factors)) + "->og"
    sums: Array = np.einsum(subscripts, *factors).sum(axis=0)
    return sums[:, None]


def centre(values: Array) -> tuple[Array, Array, Array]:
    """A new array of the values less their group's mean, the means and the biased variances."""
    count = values.shape[0] * values.shape[2]
    mean = total(values) / count
    centred = values - mean
    return centred, mean, total(centred, centred) / count


def reciprocal_std(variance: Array, eps: float) -> Array:
    result: Array = 1 / np.sqrt(variance + np.float32(eps))
    return result


def through_statistics(grad: Array, standardized: Array, rstd: Array) -> Array:
    """The gradient of the input, given that of `standardized`, which is overwritten."""
    count = grad.shape[0] * grad.shape[2]
    result = standardized
    result *= total(grad, standardized) / -count
    result += grad
    result -= total(grad) / count
    result *= rstd
    return result


def column(values: Array | None, default: float = 0.0) -> Array:
    """An optional tensor as float32, with one row for each of its elements."""
    if values is None:
        return np.full((1, 1), default, np.float32)
    return widen(values).reshape(-1, 1)


def shaped_for(out: TensorArg | None, values: Array) -> Array:
    return values if out is None else values.reshape(out.shape)


def selected(mask: Sequence[bool] | None, *outputs: Output) -> tuple[Output | None, ...]:
    """For a rule: the gradients that `mask` asks for."""
    wanted = (*(mask or ()), *[False] * len(outputs))
    return tuple(out if flag else None for flag, out in zip(wanted, outputs, strict=False))


def wanted_outputs(
    mask: Sequence[bool], outputs: Sequence[TensorArg | None], null_status: int
) -> list[TensorArg | None]:
    """The gradients of input, weight and bias, with None for those that `mask` turns off."""
    checks.require(len(mask) == 3, f"outputMask has {len(mask)} entries; it must have 3")
    for position, (wanted, out) in enumerate(zip(mask, outputs, strict=True)):
        if wanted and out is None:
            raise Refusal(f"outputMask[{position}] is true, but that output is NULL", null_status)
    return [out if wanted else None for wanted, out in zip(mask, outputs, strict=True)]


def require_float32_or_like(model: TensorArg | None, *tensors: TensorArg | None) -> None:
    for tensor in tensors:
        if model is not None and tensor is not None and tensor.dtype is not dt.FLOAT32:
            checks.require_same_dtype(model, tensor)


def statistics_of_nothing(mean: TensorArg | None, spread: TensorArg | None) -> Launch:
    return Launch(lambda: (np.zeros(()), np.full((), np.nan)), [], [mean, spread])
