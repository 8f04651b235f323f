"""Powers."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import castable, on_950, scalar_in
from aclnn_py.operators.elementwise.promotions import (
    per_chip,
    scalar_of_higher_kind,
    strong_scalar,
    weak_scalar,
)
from aclnn_py.operators.elementwise.rule import Call, Formula, Rule, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.refusal import Refusal


def power(x: Array, y: Array) -> Any:
    if x.dtype.kind == "i":  # NumPy refuses negative exponents; only 1 and -1 survive them
        return np.where(y < 0, np.where(np.abs(x) == 1, x ** (y & 1), 0), x ** np.maximum(y, 0))
    return np.power(x, y)


_QUICK_POWERS: dict[complex, Formula] = {
    2: lambda x, _: x * x,
    3: lambda x, _: x * x * x,
    0.5: lambda x, _: np.sqrt(x),
    -0.5: lambda x, _: 1 / np.sqrt(x),
    -1: lambda x, _: 1 / x,
    -2: lambda x, _: 1 / (x * x),
}


def _quick_power(call: Call) -> Formula | None:
    return _QUICK_POWERS.get(call.scalars[0].value) if call.dtype in dt.FLOATS else None


def _not_both_bool(call: Call) -> None:
    first, second = call.arguments[:2]
    if first.dtype is second.dtype is dt.BOOL:
        raise Refusal(f"{first.name} and {second.name} are both bool; one must be a number")


def _strong_scalar_castable(call: Call) -> None:
    checks.require_castable(strong_scalar(call), call.out)


def _exponent_fits(call: Call) -> None:
    exponent = call.scalars[0].real
    if call.out.is_empty:
        return
    if call.dtype.is_integer:
        largest = np.iinfo(call.dtype.numpy).max
        message = f"exponent is {exponent}; for {call.dtype} it must be in 0..{largest}"
        checks.require(0 <= exponent <= largest, message)
    elif call.dtype in dt.FLOATS:
        largest_float = float(np.finfo(np.float16 if call.dtype is dt.FLOAT16 else np.float32).max)
        overflows = largest_float < abs(exponent) < np.inf
        checks.require(not overflows, f"exponent is {exponent}, which {call.dtype} cannot hold")


def _power_on_910b(call: Call) -> DType:
    if call.arguments[1].dtype is dt.FLOAT64 and call.out.dtype is dt.FLOAT32:
        return dt.FLOAT32
    return scalar_of_higher_kind(call)


_POW_CHECKS = (scalar_in(dt.STANDARD), _not_both_bool, _strong_scalar_castable, castable)
_POW_OF_SCALAR = Rule(dt.STANDARD, _POW_CHECKS, per_chip(_power_on_910b, weak_scalar), operands=2)
_POWS = _POW_OF_SCALAR._replace(
    checks=(*_POW_CHECKS, on_950(_exponent_fits)),
    variant=_quick_power,
    inplace_dtypes=dt.ALL_NUMBERS,
)
_POW = Rule(dt.STANDARD, [_not_both_bool, castable], inplace_dtypes=dt.ALL_NUMBERS)

elementwise("aclnnPowTensorTensor", "aclnnInplacePowTensorTensor", power, _POW)
elementwise("aclnnPowTensorScalar", "aclnnInplacePowTensorScalar", power, _POWS)
elementwise("aclnnPowScalarTensor", None, power, _POW_OF_SCALAR)
