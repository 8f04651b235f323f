"""Division in its three modes, and the two kinds of remainder."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import (
    castable,
    inputs_castable,
    on_910b,
    on_950,
    out_in,
    plain_format,
    promoted_in,
    real_scalars,
    scalar_in,
)
from aclnn_py.operators.elementwise.promotions import (
    as_out,
    inexact,
    per_chip,
    scalar_of_higher_kind,
    strong_scalar,
    weak_scalar,
)
from aclnn_py.operators.elementwise.results import floating
from aclnn_py.operators.elementwise.rule import Call, Formula, Rule, common_dtype, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.promotion import as_inexact, promote, result_type
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal

_EXACT, _TRUNCATE, _FLOOR = range(3)


def truncated_quotient(x: Array, y: Array) -> Any:
    return np.trunc(x / y) if x.dtype.kind == "f" else (x - np.fmod(x, y)) // y


def floored_quotient(x: Array, y: Array) -> Any:
    """The chip floors the rounded quotient: 1 // 0.1 is 10, where Python and PyTorch give 9."""
    return np.floor(x / y) if x.dtype.kind == "f" else x // y


def _left_over(exact: np.ufunc, rounding: np.ufunc) -> Formula:
    """The C library's loop is slow. In float64, float32 operands give the same bits."""

    def formula(x: Array, y: Array) -> Any:
        if x.dtype != np.float32:
            return exact(x, y)
        whole = rounding(np.divide(x, y, dtype=np.float64))
        if not (np.abs(whole).max() < 2**28 and np.isfinite(y).all()):
            return exact(x, y)
        whole *= y
        return np.copysign((x - whole).astype(np.float32), x if exact is np.fmod else y)

    return formula


fmod, modulo = _left_over(np.fmod, np.trunc), _left_over(np.mod, np.floor)


def divide(x: Array, y: Array, mode: int) -> Any:
    return (np.divide, truncated_quotient, floored_quotient)[mode](x, y)


def _mode(call: Call) -> int:
    mode: int = call.arguments[2] if len(call.arguments) > 2 else _EXACT
    checks.require(0 <= mode <= 2, f"mode is {mode}; it must be 0 (exact), 1 (trunc) or 2 (floor)")
    return mode


def _quotient_dtype(self: Any, other: Any, mode: int) -> DType:
    return floating(self, other) if mode == _EXACT else result_type(self, other)


def _not_bool(dtype: DType) -> DType:
    return dt.FLOAT32 if dtype is dt.BOOL else dtype


def _not_half(dtype: DType) -> DType:
    return dt.FLOAT32 if dtype in dt.HALVES else dtype


def _for_mode(call: Call, dtype: DType) -> DType:
    mode = _mode(call)
    if mode == _FLOOR or (call.chip.is_950 and mode == _TRUNCATE):
        return _not_bool(dtype)
    if call.chip.is_950:
        return as_inexact(dtype)
    # The 910B divides in float32 at most, but has an exact kernel for two int32 operands.
    if mode == _TRUNCATE and all(each.dtype is dt.INT32 for each in call.arguments[:2]):
        return dt.INT32
    return dtype if dtype in dt.FLOATS or dtype.is_complex else dt.FLOAT32


def _tensors_in_mode(call: Call) -> DType:
    return _for_mode(call, common_dtype(call))


def _scalar_in_mode(call: Call) -> DType:
    if call.chip.is_950:
        return _for_mode(call, _not_half(weak_scalar(call)))
    tensor, scalar = call.tensors[0].dtype, call.scalars[0].dtype
    in_full = _mode(call) == _FLOOR or scalar.is_complex or {tensor, scalar} <= set(dt.FLOATS)
    return _for_mode(call, strong_scalar(call) if in_full else tensor)


def _divs_dtype(call: Call) -> DType:
    tensor, scalar = call.tensors[0].dtype, call.scalars[0].dtype
    if scalar.is_complex:
        return promote(as_inexact(tensor), scalar)
    # The 910B rounds a double, which is what a Python float becomes, to a float16 tensor's dtype.
    rounds = tensor is dt.FLOAT16 and scalar not in (dt.FLOAT32, dt.BFLOAT16)
    rounds |= tensor is dt.BFLOAT16 and not scalar.is_floating
    return tensor if rounds and not call.chip.is_950 else _not_half(as_inexact(tensor))


def _by_reciprocal(call: Call) -> Formula | None:
    """The 950 multiplies by a float's reciprocal, which can differ in the last bit."""
    tensor, scalar = call.tensors[0], call.scalars[0]
    if not (call.chip.is_950 and tensor.dtype in dt.FLOATS and scalar.dtype.is_floating):
        return None
    if scalar.dtype is dt.FLOAT64 and not tensor.is_contiguous:
        return None
    return lambda x, _: x * np.float32(1 / np.float64(scalar.real))


def _quotient_fits(call: Call) -> None:
    mode = _mode(call)
    if mode != _EXACT and call.dtype.is_complex and not call.out.is_empty:
        raise Refusal(f"mode is {mode}; complex numbers cannot be rounded, so it must be 0")
    if not call.chip.is_950:
        checks.require_castable(common_dtype(call), call.out)
    elif mode == _EXACT:
        castable(call)
    elif mode == _FLOOR:
        _floor_fits(call)


def _floor_divides_dtype(call: Call) -> DType:
    return _not_bool(_not_half(weak_scalar(call)) if call.chip.is_950 else strong_scalar(call))


def _floor_fits(call: Call) -> None:
    checks.require_castable(weak_scalar(call) if call.scalars else common_dtype(call), call.out)


# The 950 does not store an exact quotient in an integer tensor; the 910B does.
_WRITABLE = PerChip(dt.STANDARD, dt.INEXACT)
_DIV = Rule(
    dt.STANDARD, [_quotient_fits, plain_format], inexact, inplace_dtypes=_WRITABLE, result=floating
)
_DIVS = _DIV._replace(
    checks=[scalar_in(dt.STANDARD), *_DIV.checks],
    promotion=_divs_dtype,
    operands=2,
    variant=_by_reciprocal,
)
_DIV_MOD = Rule(
    dt.STANDARD, _DIV.checks, _tensors_in_mode, result=_quotient_dtype, defaults={"mode": _EXACT}
)
_DIV_MODS = _DIV_MOD._replace(checks=_DIVS.checks, promotion=_scalar_in_mode, operands=2)
_FLOOR_DIVIDE = Rule(dt.ORDERED, [on_950(_floor_fits)], lambda call: _not_bool(common_dtype(call)))
_FLOOR_DIVIDES = Rule(
    dt.ORDERED, [scalar_in(dt.ORDERED), on_950(_floor_fits)], _floor_divides_dtype, operands=2
)

elementwise("aclnnDiv", "aclnnInplaceDiv", np.divide, _DIV)
elementwise("aclnnDivs", "aclnnInplaceDivs", np.divide, _DIVS)
elementwise("aclnnDivMod", "aclnnInplaceDivMod", divide, _DIV_MOD)
elementwise("aclnnDivMods", "aclnnInplaceDivMods", divide, _DIV_MODS)
elementwise("aclnnFloorDivide", "aclnnInplaceFloorDivide", floored_quotient, _FLOOR_DIVIDE)
elementwise("aclnnFloorDivides", "aclnnInplaceFloorDivides", floored_quotient, _FLOOR_DIVIDES)

_FMOD_DTYPES = (*dt.ALL_FLOATS, dt.INT8, dt.UINT8, dt.INT32, dt.INT64)
_FMOD = Rule(_FMOD_DTYPES, [out_in(_FMOD_DTYPES), promoted_in(_FMOD_DTYPES)])
_FMODS = Rule(
    _FMOD_DTYPES,
    [scalar_in(_FMOD_DTYPES), *_FMOD.checks],
    per_chip(strong_scalar, weak_scalar),
    operands=2,
)
_REMAINDER_DTYPES = (*dt.ALL_FLOATS, dt.INT32, dt.INT64)
# The 910B also takes (1,) for an output of shape (), and the reverse.
_REMAINDER = Rule(_REMAINDER_DTYPES, [castable], promoted_only=True, reproduces="main")
_REMAINDER_BY_SCALAR = Rule(
    _REMAINDER_DTYPES,
    [real_scalars, castable],
    per_chip(scalar_of_higher_kind, weak_scalar),
    operands=2,
    promoted_only=True,
)
_REMAINDER_OF_SCALAR = _REMAINDER_BY_SCALAR._replace(
    checks=[real_scalars, out_in(_REMAINDER_DTYPES), on_910b(inputs_castable), castable],
    promotion=per_chip(as_out, weak_scalar),
    null_fails_late=True,
    reproduces="main",
)

elementwise("aclnnFmodTensor", "aclnnInplaceFmodTensor", fmod, _FMOD)
elementwise("aclnnFmodScalar", "aclnnInplaceFmodScalar", fmod, _FMODS)
elementwise("aclnnRemainderTensorTensor", "aclnnInplaceRemainderTensorTensor", modulo, _REMAINDER)
elementwise(
    "aclnnRemainderTensorScalar", "aclnnInplaceRemainderTensorScalar", modulo, _REMAINDER_BY_SCALAR
)
elementwise("aclnnRemainderScalarTensor", None, modulo, _REMAINDER_OF_SCALAR)
