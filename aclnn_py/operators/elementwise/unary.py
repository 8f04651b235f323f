"""Functions of one tensor."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise import special
from aclnn_py.operators.elementwise.conditions import (
    castable,
    on_950,
    out_in,
    out_is,
    out_is_promoted,
    plain_format,
    same_dtype,
    same_format,
    same_shape,
)
from aclnn_py.operators.elementwise.promotions import inexact
from aclnn_py.operators.elementwise.results import floating, real_part, truth
from aclnn_py.operators.elementwise.rule import (
    Call,
    Check,
    Formula,
    Rule,
    elementwise,
    unlisted_on_950,
)
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.promotion import as_inexact
from aclnn_py.operators.kit.record import PerChip

_ALSO_WHOLE = (dt.BOOL, dt.INT64)
_LARGEST = {dt.FLOAT16: 65504.0, dt.BFLOAT16: 255 * 2.0**120}


def _to_float(dtypes: tuple[DType, ...], *conditions: Check) -> Rule:
    """For a function that gives float32 for integers, which it therefore cannot do in place."""
    writable = [dtype for dtype in dtypes if dtype in dt.INEXACT]
    return Rule(dtypes, conditions, inexact, inplace_dtypes=writable, result=floating)


def _whole_numbers_as_out(call: Call) -> DType:
    dtype = call.tensors[0].dtype
    return dtype if dtype in dt.INEXACT else as_inexact(call.out.dtype)


def _int64_as_double(call: Call) -> DType:
    return dt.FLOAT64 if call.tensors[0].dtype is dt.INT64 else inexact(call)


def rsqrt(x: Array) -> Any:
    return 1 / np.sqrt(x)


def sinc(x: Array) -> Array:
    angle = x * np.pi
    return np.where(x == 0, 1, np.sin(angle) / angle)


def logit(x: Array, eps: float) -> Any:
    if eps >= 0:
        low = x.dtype.type(eps)
        x = np.where(x < low, low, np.minimum(x, x.dtype.type(1 - low)))
    return np.log(x / (1 - x))


def logit_backward(x: Array, grad: Array, eps: float) -> Array:
    low = x.dtype.type(max(eps, 0))
    outside = (x < low) | (x > x.dtype.type(1 - low))
    return np.where(outside, np.nan if eps < 0 else 0, grad / (x * (1 - x)))


_REAL = _to_float(dt.ORDERED, out_in(dt.ALL_FLOATS))
_ANY = _to_float(dt.STANDARD, out_in(dt.INEXACT))
_ANY_PLAIN = _to_float(dt.STANDARD, out_in(dt.INEXACT), on_950(plain_format))
_ANY_AS_OUT = _ANY._replace(promotion=_whole_numbers_as_out)
_CASTABLE = _to_float(dt.STANDARD, castable)
_LOG = _to_float(dt.STANDARD, out_in(dt.INEXACT), castable)
_ACOSH = _to_float(dt.STANDARD, out_in(dt.INEXACT), castable, on_950(plain_format))
_TANH = _to_float((*dt.FLOATS, *dt.WHOLE), out_in(dt.FLOATS), same_format, plain_format)
_ERF = _to_float((*dt.ALL_FLOATS, *_ALSO_WHOLE), castable)
_RECIPROCAL = _to_float(dt.STANDARD, out_in(dt.INEXACT), same_format)
_LOGIT = Rule(dt.FLOATS, [same_dtype, same_shape], reproduces="main", defaults={"eps": -1.0})
_LGAMMA = Rule((dt.FLOAT32, dt.FLOAT16, dt.FLOAT64), [same_dtype, same_format])

elementwise("aclnnSin", "aclnnInplaceSin", np.sin, _ANY)
elementwise("aclnnCos", "aclnnInplaceCos", np.cos, _ANY)
elementwise("aclnnTan", "aclnnInplaceTan", np.tan, unlisted_on_950(_CASTABLE))
elementwise("aclnnAsin", "aclnnInplaceAsin", np.arcsin, _REAL)
elementwise("aclnnAcos", "aclnnInplaceAcos", np.arccos, _REAL)
elementwise("aclnnAtan", "aclnnInplaceAtan", np.arctan, _REAL)
elementwise("aclnnSinh", "aclnnInplaceSinh", np.sinh, unlisted_on_950(_ANY_AS_OUT))
elementwise("aclnnCosh", "aclnnInplaceCosh", np.cosh, unlisted_on_950(_ANY_PLAIN))
elementwise("aclnnTanh", "aclnnInplaceTanh", np.tanh, _TANH)
elementwise("aclnnAsinh", "aclnnInplaceAsinh", np.arcsinh, unlisted_on_950(_ANY_PLAIN))
elementwise("aclnnAcosh", "aclnnInplaceAcosh", np.arccosh, unlisted_on_950(_ACOSH))
elementwise("aclnnAtanh", "aclnnInplaceAtanh", np.arctanh, _ANY)
elementwise("aclnnSinc", "aclnnInplaceSinc", sinc, _REAL._replace(null_fails_late=True))
elementwise("aclnnExp", "aclnnInplaceExp", np.exp, _to_float((*dt.INEXACT, *_ALSO_WHOLE), castable))
elementwise("aclnnExp2", "aclnnInplaceExp2", np.exp2, _to_float(dt.ORDERED, castable))
elementwise(
    "aclnnExpm1", "aclnnInplaceExpm1", np.expm1, _to_float((*dt.FLOATS, *_ALSO_WHOLE), castable)
)
elementwise("aclnnLog", "aclnnInplaceLog", np.log, _LOG)
elementwise("aclnnLog2", "aclnnInplaceLog2", np.log2, _LOG)
elementwise("aclnnLog10", "aclnnInplaceLog10", np.log10, _to_float(dt.STANDARD, out_is_promoted))
elementwise(
    "aclnnLog1p",
    "aclnnInplaceLog1p",
    special.log1p,
    _REAL._replace(promotion=_whole_numbers_as_out),
)
elementwise(
    "aclnnSqrt", "aclnnInplaceSqrt", np.sqrt, _CASTABLE._replace(promotion=_int64_as_double)
)
elementwise("aclnnRsqrt", "aclnnInplaceRsqrt", rsqrt, _ANY_AS_OUT)
elementwise("aclnnReciprocal", "aclnnInplaceReciprocal", lambda x: 1 / x, _RECIPROCAL)
elementwise("aclnnSigmoid", "aclnnInplaceSigmoid", special.sigmoid, _ANY_AS_OUT)
elementwise("aclnnErf", "aclnnInplaceErf", special.erf, _ERF)
elementwise("aclnnErfc", "aclnnInplaceErfc", special.erfc, _ERF)
elementwise(
    "aclnnErfinv",
    "aclnnInplaceErfinv",
    special.erfinv,
    _to_float((*dt.FLOATS, *dt.WHOLE), castable),
)
elementwise("aclnnLgamma", None, special.lgamma, _LGAMMA)
elementwise("aclnnLogit", None, logit, _LOGIT)
elementwise("aclnnLogitGrad", None, logit_backward, _LOGIT)


def of_floats(function: Formula) -> Formula:
    """A rounding function that leaves integers alone, as a detour through floats would not."""
    return lambda x, *settings: function(x, *settings) if x.dtype.kind == "f" else x


def fraction(x: Array) -> Any:
    return x - (np.trunc(x) if x.dtype.kind == "f" else x)


def round_decimals(x: Array, decimals: int) -> Any:
    scale = np.asarray(np.float64(10) ** abs(decimals)).astype(x.dtype)
    return np.rint(x * scale) / scale if decimals >= 0 else np.rint(x / scale) * scale


def sign(x: Array) -> Any:
    if x.dtype.kind == "c":
        return np.where(x == 0, x, x / np.abs(x))
    return x if x.dtype.kind == "b" else (x > 0).astype(x.dtype) - (x < 0)


def nan_to_num(x: Array, nan: float, posinf: float, neginf: float) -> Array:
    return np.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)


def _largest(self: TensorArg, *others: Any) -> float:
    """The largest finite value, as far as the float parameter can hold it."""
    return _LARGEST.get(self.dtype, float(np.finfo(np.float32).max))


def _angle_dtype(self: TensorArg) -> DType:
    return as_inexact(real_part(self))


def angle(x: Array) -> Any:
    return np.angle(x) if x.dtype.kind == "c" else np.where(x != x, x, (x < 0) * np.pi)


def _sign_bit_on_950(call: Call) -> Formula | None:
    """The 910B compares with zero, and so finds no sign on -0.0."""
    return np.signbit if call.chip.is_950 and call.dtype.is_floating else None


_FLOOR = Rule((*dt.NUMBERS, *dt.WIDE_UNSIGNED), [same_dtype, plain_format])
_ROUND = Rule((*dt.ALL_FLOATS, dt.INT32, dt.INT64), [same_dtype, plain_format])
_DECIMALS = _ROUND._replace(defaults={"decimals": 0})
_TRUNC = Rule(PerChip(dt.FLOATS, (*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32)), [same_dtype])
_ABS = Rule(
    (*dt.ORDERED, dt.COMPLEX64),
    [out_is(real_part), same_format, plain_format],
    not_emulated=PerChip((), [dt.COMPLEX32]),
    note="no complex32",
    result=real_part,
)
_NEG = Rule((*dt.INEXACT, dt.INT8, dt.INT32, dt.INT64), [castable])
_SIGN = Rule(
    (*dt.INEXACT, dt.INT32, dt.INT64, dt.BOOL), [same_dtype], any_rank=True, reproduces="main"
)
_SIGNBIT = Rule(dt.ALL_ORDERED, [out_in(dt.ALL_ORDERED)], variant=_sign_bit_on_950, result=truth)
_NAN_TO_NUM = Rule(
    (*dt.FLOATS, *dt.WHOLE),
    [same_dtype],
    defaults={"nan": 0.0, "posinf": _largest, "neginf": lambda *given: -_largest(*given)},
)
_IS_INFINITY = Rule((*dt.FLOATS, *dt.WHOLE), [out_is(truth)], result=truth)
_REAL_PART_OF = (dt.FLOAT32, dt.FLOAT16, dt.COMPLEX64)
_REAL_PART = Rule(
    PerChip((*_REAL_PART_OF, dt.COMPLEX128), _REAL_PART_OF),
    [out_is(real_part), on_950(plain_format)],
    not_emulated=[dt.COMPLEX32],
    note="no complex32",
    result=real_part,
)
_ANGLE = Rule(
    (*dt.FLOATS, *dt.WHOLE, dt.COMPLEX64),
    [out_is(_angle_dtype)],
    result=_angle_dtype,
    reproduces="main",
)

elementwise("aclnnCeil", "aclnnInplaceCeil", np.ceil, Rule(dt.ALL_FLOATS, [same_dtype]))
elementwise("aclnnFloor", "aclnnInplaceFloor", of_floats(np.floor), _FLOOR)
elementwise("aclnnTrunc", "aclnnInplaceTrunc", of_floats(np.trunc), _TRUNC)
elementwise("aclnnRound", "aclnnInplaceRound", of_floats(np.rint), _ROUND)
elementwise("aclnnRoundDecimals", "aclnnInplaceRoundDecimals", of_floats(round_decimals), _DECIMALS)
elementwise("aclnnFrac", "aclnnInplaceFrac", fraction, Rule(dt.BASIC, [same_dtype]))
elementwise("aclnnAbs", None, np.abs, _ABS)
elementwise("aclnnNeg", "aclnnInplaceNeg", np.negative, _NEG)
elementwise("aclnnSign", None, sign, _SIGN)
elementwise("aclnnSignbit", None, lambda x: x < 0, _SIGNBIT)
elementwise("aclnnNanToNum", "aclnnInplaceNanToNum", nan_to_num, _NAN_TO_NUM)
elementwise("aclnnIsFinite", None, np.isfinite, Rule(dt.ORDERED, [out_is(truth)], result=truth))
elementwise(
    "aclnnIsInf", None, np.isinf, Rule(dt.FLOATS, [out_is(truth)], result=truth, reproduces="main")
)
elementwise("aclnnIsPosInf", None, lambda x: x == np.inf, _IS_INFINITY)
elementwise("aclnnIsNegInf", None, lambda x: x == -np.inf, _IS_INFINITY)
elementwise("aclnnReal", None, np.real, unlisted_on_950(_REAL_PART))
elementwise("aclnnAngleV2", None, angle, _ANGLE)
elementwise(
    "aclnnSquare",
    None,
    np.square,
    Rule(PerChip((), (*dt.FLOATS, *dt.INDEXES)), [same_dtype, same_format]),
)
