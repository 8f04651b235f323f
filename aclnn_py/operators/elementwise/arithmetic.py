"""Sums, products and the other functions of two numbers, apart from division and powers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise import half_arithmetic
from aclnn_py.operators.elementwise.conditions import (
    castable,
    inputs_castable,
    inputs_of_one_dtype,
    on_910b,
    on_950,
    out_in,
    out_is,
    plain_format,
    promoted_in,
    require_scalar_castable,
    same_format,
    scalar_in,
)
from aclnn_py.operators.elementwise.promotions import (
    as_out,
    inexact,
    per_chip,
    scalar_guided_by_out,
    scalar_of_higher_kind,
    strong_scalar,
    weak_scalar_unrounded,
    weak_zero_dim,
)
from aclnn_py.operators.elementwise.rectifiers import relu
from aclnn_py.operators.elementwise.results import complex_whole, floating
from aclnn_py.operators.elementwise.rule import (
    Call,
    Formula,
    Rule,
    check,
    common_dtype,
    elementwise,
)
from aclnn_py.operators.elementwise.special import arctan2
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import dtype_of_first
from aclnn_py.operators.kit.promotion import result_type
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.registry import operator


def add(x: Array, y: Array, alpha: Array, *, out: Array | None = None) -> Any:
    return np.add(x, y if alpha == 1 else alpha * y, out=out)


def add_relu(x: Array, y: Array, alpha: Array) -> Any:
    return relu(add(x, y, alpha))


def subtract(x: Array, y: Array, alpha: Array) -> Any:
    scaled = y if alpha == 1 else alpha * y
    return x ^ scaled if x.dtype.kind == "b" else x - scaled


half_arithmetic.SIGNS.update({add: "+", subtract: "-"})


def subtract_from(x: Array, y: Array, alpha: Array) -> Any:
    return subtract(y, x, alpha)


def _alpha_fits(call: Call) -> None:
    require_scalar_castable(call, 2, dt.INT64 if call.dtype is dt.BOOL else call.dtype)


def _tensor_in_float32(call: Call) -> DType:
    is_real = call.tensors[0].dtype.is_floating and not call.scalars[0].dtype.is_complex
    return dt.FLOAT32 if is_real else scalar_guided_by_out(call)


def _halves_in_float32(call: Call) -> DType:
    dtype = common_dtype(call)
    return dt.FLOAT32 if dtype in dt.HALVES else dtype


def _muls_on_910b(call: Call) -> DType:
    dtype = scalar_guided_by_out(call)
    of_booleans = call.tensors[0].dtype is dt.BOOL and dtype is dt.FLOAT64
    return dt.FLOAT32 if dtype is dt.BFLOAT16 or of_booleans else dtype


def _rsubs_on_910b(call: Call) -> DType:
    return (
        call.tensors[0].dtype if call.scalars[0].dtype.is_complex else scalar_of_higher_kind(call)
    )


def _stepwise(sign: int) -> Callable[[Call], Formula | None]:
    """The 910B has no fused multiply-add for bfloat16: it rounds alpha, and then the product."""

    def formula(x: Array, y: Array, alpha: Array) -> Any:
        return x + sign * round_to(np.asarray(y * round_to(alpha, dt.BFLOAT16)), dt.BFLOAT16)

    def variant(call: Call) -> Formula | None:
        scaled = call.dtype is dt.BFLOAT16 and call.arguments[2].real != 1
        return formula if scaled and not call.chip.is_950 else None

    return variant


_ALPHA = {"alpha": 1}
_ADD = Rule(dt.STANDARD, [_alpha_fits, castable], defaults=_ALPHA)
_ADDS = Rule(
    dt.STANDARD,
    [_alpha_fits, castable, on_950(promoted_in(dt.STANDARD))],
    per_chip(scalar_guided_by_out, weak_scalar_unrounded),
    operands=2,
    defaults=_ALPHA,
)
_ADD_TO_SCALAR = Rule(
    (*dt.FLOATS, dt.INT32, dt.INT8),
    [_alpha_fits, castable],
    _tensor_in_float32,
    unlisted_on="910B",
    operands=2,
    defaults=_ALPHA,
)
_ADD_RELU = _ADD._replace(dtypes=dt.BASIC, promotion=_halves_in_float32, result=dtype_of_first)
_RSUBS = Rule(
    dt.ALL_NUMBERS,
    [scalar_in(dt.ALL_NUMBERS), _alpha_fits, castable],
    per_chip(_rsubs_on_910b, weak_scalar_unrounded),
    operands=2,
    defaults=_ALPHA,
)
_MULS = Rule(
    dt.STANDARD,
    [out_in(dt.STANDARD), on_950(castable)],
    per_chip(_muls_on_910b, weak_scalar_unrounded),
    operands=2,
    any_rank=True,
)

elementwise("aclnnAdd", "aclnnInplaceAdd", add, _ADD._replace(variant=_stepwise(1)))
elementwise("aclnnAdds", "aclnnInplaceAdds", add, _ADDS._replace(variant=_stepwise(1)))
elementwise("aclnnAddRelu", "aclnnInplaceAddRelu", add_relu, _ADD_RELU)
elementwise("aclnnAddV3", None, add, _ADD_TO_SCALAR)
elementwise("aclnnSub", "aclnnInplaceSub", subtract, _ADD)
elementwise("aclnnSubs", "aclnnInplaceSubs", subtract, _ADDS._replace(variant=_stepwise(-1)))
elementwise("aclnnRsub", None, subtract_from, _ADD._replace(dtypes=dt.ALL_NUMBERS))
elementwise("aclnnRsubs", None, subtract_from, _RSUBS)
elementwise(
    "aclnnMul",
    "aclnnInplaceMul",
    np.multiply,
    Rule(dt.STANDARD, [out_in(dt.STANDARD), on_910b(castable)]),
)
elementwise("aclnnMuls", "aclnnInplaceMuls", np.multiply, _MULS)


def xlogy(x: Array, y: Array) -> Array:
    return np.where((x == 0) & (y == y), 0, x * np.log(y))


def _float_scalar(call: Call) -> DType:
    dtype = strong_scalar(call)
    return dtype if dtype in dt.FLOATS else dt.FLOAT32


def _computed_float(self: TensorArg, other: TensorArg) -> DType:
    """The vendor stores no float64 here."""
    dtype = result_type(self, other)
    return dtype if dtype in dt.FLOATS else dt.FLOAT32


def make_complex(real: Array, imag: Array) -> Array:
    result = real.astype(np.result_type(real, np.complex64))
    result.imag = imag
    return result


def polar(size: Array, angle: Array) -> Array:
    return make_complex(size * np.cos(angle), size * np.sin(angle))


_ONE_FORMAT = (on_950(same_format), on_950(plain_format))
_EXTREME = Rule(dt.ORDERED, [out_in(dt.ORDERED), castable], weak_zero_dim)
_XLOGY = Rule((*dt.FLOATS, *dt.WHOLE), promotion=inexact, result=floating, unlisted_on="950")
_XLOGYS = Rule(
    _XLOGY.dtypes,
    [scalar_in(dt.ORDERED), castable],
    _float_scalar,
    operands=2,
    inplace_dtypes=dt.FLOATS,
    unlisted_on="950",
    result=floating,
)
_LOG_ADD_EXP = Rule(
    dt.ALL_ORDERED,
    [out_in(dt.FLOATS), inputs_castable, *_ONE_FORMAT],
    as_out,
    result=_computed_float,
)
_GCD = Rule(
    PerChip((dt.INT16, dt.INT32, dt.INT64), dt.INTEGERS),
    [out_in((*dt.INTEGERS, *dt.WIDE_UNSIGNED))],
    promoted_only=True,
)

elementwise("aclnnMaximum", None, np.maximum, _EXTREME)
elementwise("aclnnMinimum", None, np.minimum, _EXTREME)
elementwise(
    "aclnnAtan2",
    "aclnnInplaceAtan2",
    arctan2,
    Rule(dt.ORDERED, promotion=inexact, result=floating),
)
elementwise("aclnnXLogYTensor", "aclnnInplaceXLogYTensor", xlogy, _XLOGY)
elementwise("aclnnXLogYScalarOther", "aclnnInplaceXLogYScalarOther", xlogy, _XLOGYS)
elementwise("aclnnXLogYScalarSelf", None, xlogy, _XLOGYS)
elementwise("aclnnLogAddExp", None, np.logaddexp, _LOG_ADD_EXP)
elementwise("aclnnLogAddExp2", None, np.logaddexp2, _LOG_ADD_EXP)
elementwise("aclnnGcd", None, np.gcd, _GCD)
elementwise(
    "aclnnPolar",
    None,
    polar,
    Rule([dt.FLOAT32], [out_is(complex_whole), *_ONE_FORMAT], result=complex_whole),
)

_PARTS = (dt.FLOAT32, dt.FLOAT16, dt.FLOAT64)
_COMPLEX = Rule(
    _PARTS, [inputs_of_one_dtype, out_is(complex_whole), *_ONE_FORMAT], result=complex_whole
)


@operator("aclnnComplex", _COMPLEX.output, dtypes=_PARTS, checks="all")
def from_parts(chip: Chip, real: TensorArg, imag: TensorArg, out: TensorArg) -> Launch:
    if real.is_empty or imag.is_empty:
        return NOTHING
    check(Call(chip, [real, imag], out), _COMPLEX)

    def kernel(first: Array, second: Array, whole: Array) -> None:
        parts = whole[..., None].view(first.dtype)
        parts[..., 0], parts[..., 1] = first, second

    return Launch(kernel, [real, imag], [out], fills_outputs=True)
