"""What the layers' samples share. Their gradients are differences of the forward formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import Shape
from aclnn_py.tools.conformance.case import Case
from aclnn_py.tools.conformance.catalog import changed, tensor, valid
from aclnn_py.tools.conformance.expected import Arguments, Close

NULL, INVALID, TILING, LATE = 161001, 161002, 561002, 561103
FLOATS = ("float32", "float16", "bfloat16")
REALS = (*FLOATS, "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8")

_STEP = 1e-6


def parameter_names(op: str) -> list[str]:
    signature = bundled_index().find(op)
    if signature is None:
        raise LookupError(f"{op} has no declaration")
    return [parameter.name for parameter in signature.parameters]


def call(op: str, why: str, *values: Any) -> Case:
    """A valid case from arguments in the header's order, for families whose names differ."""
    return valid(why, **dict(zip(parameter_names(op), values, strict=True)))


def in_order(op: str, arguments: Arguments) -> list[Any]:
    return [arguments[name] for name in parameter_names(op)]


def known_values(shape: Shape, seed: int = 0) -> Array:
    """Values in -2..2 that every floating dtype holds exactly, for inputs that others depend on."""
    return np.random.default_rng(seed).integers(-64, 64, shape) / 32


def gradient(function: Callable[[Array], Any], point: Array, incoming: Array) -> Array:
    """The gradient of sum(incoming * function(x)) at a point, by central differences."""
    result = np.zeros(point.shape)
    for index in np.ndindex(point.shape):
        step = np.zeros(point.shape)
        step[index] = _STEP
        change = function(point + step) - function(point - step)
        result[index] = np.sum(incoming * change) / (2 * _STEP)
    return result


def summed(values: Any, terms: int = 8, dtype: DType | None = None) -> Close:
    """A result whose terms are of the order of 1 and may cancel."""
    return Close(np.asarray(values), reduction_length=terms, dtype=dtype, scale=1.0)


def usual_faults(
    case: Case, operand: str, out: str, null: int = NULL, shape: int = INVALID
) -> Iterator[Case]:
    """No operand, one of a dtype that no layer takes, and an output with an axis too many."""
    given, result = case.args[operand].spec, case.args[out].spec
    yield changed(case, null, f"no {operand}", **{operand: None})
    yield changed(
        case, INVALID, f"an unsupported {operand}", **{operand: tensor(given.shape, "uint32")}
    )
    too_large = tensor((*result.shape, 2), result.acl_dtype)
    yield changed(case, shape, f"{out} of the wrong shape", **{out: too_large})


def absent(case: Case) -> Case:
    return changed(case, INVALID, "this chip does not have the operator")
