"""Logical and bitwise operators, and shifts."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import (
    castable,
    out_in,
    plain_format,
    rank_limit_if_strided,
    same_dtype,
    scalar_in,
)
from aclnn_py.operators.elementwise.promotions import boolean, per_chip, strong_scalar, weak_scalar
from aclnn_py.operators.elementwise.results import truth
from aclnn_py.operators.elementwise.rule import Call, Rule, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import chip_may_differ


def _room_for_complex_parts(call: Call) -> None:
    """The vendor views a complex tensor as a real one with one more axis."""
    if not call.out.is_empty:
        checks.require_max_rank(*(each for each in call.tensors if each.dtype.is_complex), limit=7)


_AND = Rule(dt.STANDARD, (), boolean, result=truth)
_NOT = _AND._replace(
    dtypes=dt.ORDERED, checks=[out_in(dt.ORDERED), rank_limit_if_strided], any_rank=True
)
_OR = _AND._replace(checks=[out_in(PerChip(dt.STANDARD, dt.ALL_STANDARD))])
_XOR = _AND._replace(checks=[out_in(dt.STANDARD), _room_for_complex_parts])

elementwise("aclnnLogicalNot", "aclnnInplaceLogicalNot", np.logical_not, _NOT)
elementwise("aclnnLogicalAnd", "aclnnInplaceLogicalAnd", np.logical_and, _AND)
elementwise("aclnnLogicalOr", "aclnnInplaceLogicalOr", np.logical_or, _OR)
elementwise("aclnnLogicalXor", None, np.logical_xor, _XOR)


def _int32_if_it_fits(call: Call) -> DType:
    scalar = call.scalars[0]
    narrowed = scalar.dtype is dt.INT64 and -(2**31) <= scalar.real < 2**31
    return promote(call.tensors[0].dtype, dt.INT32 if narrowed else scalar.dtype)


def right_shift(x: Array, count: Array) -> Any:
    """Both chips clamp the count, so an unsigned value keeps its top bit."""
    return x >> count.clip(0, 8 * x.itemsize - 1).astype(x.dtype)


def _count_in_range(call: Call) -> None:
    count = call.scalars[0]
    if not 0 <= count.real < call.dtype.bits:
        chip_may_differ(f"{count.name} is {count}; how the chip shifts {call.dtype} so is unknown")


_TO_UINT16 = (*dt.WHOLE, dt.UINT16)
_ALL_WHOLE = (*dt.WHOLE, *dt.WIDE_UNSIGNED)
_WIDE_ON_950 = PerChip(dt.WHOLE, _ALL_WHOLE)
_OR_SCALAR_DTYPES = PerChip(_TO_UINT16, _ALL_WHOLE)
_SHIFTED = (*dt.INTEGERS, *dt.WIDE_UNSIGNED)

_INVERT = Rule(_WIDE_ON_950, [same_dtype, plain_format], null_fails_late=True)
_BIT_AND = Rule(_TO_UINT16, [castable, plain_format])
_BIT_OR = Rule(_ALL_WHOLE, [castable])
_BIT_XOR = Rule(_WIDE_ON_950, [castable])
_BIT_ANDS = Rule(
    _TO_UINT16,
    [scalar_in(_TO_UINT16), castable, plain_format],
    per_chip(strong_scalar, weak_scalar),
    operands=2,
)
_NARROWED = per_chip(_int32_if_it_fits, weak_scalar)
_BIT_ORS = Rule(_OR_SCALAR_DTYPES, [scalar_in(_OR_SCALAR_DTYPES), castable], _NARROWED, operands=2)
_BIT_XORS = Rule(_WIDE_ON_950, [scalar_in(_WIDE_ON_950), castable], _NARROWED, operands=2)
_LEFT = Rule(_SHIFTED, [out_in(_SHIFTED), plain_format])
_LEFTS = Rule(
    _SHIFTED, [scalar_in(_SHIFTED), *_LEFT.checks, _count_in_range], strong_scalar, operands=2
)

elementwise("aclnnBitwiseNot", None, np.invert, _INVERT)
elementwise("aclnnBitwiseAndTensor", "aclnnInplaceBitwiseAndTensor", np.bitwise_and, _BIT_AND)
elementwise("aclnnBitwiseAndScalar", "aclnnInplaceBitwiseAndScalar", np.bitwise_and, _BIT_ANDS)
elementwise("aclnnBitwiseOrTensor", "aclnnInplaceBitwiseOrTensor", np.bitwise_or, _BIT_OR)
elementwise("aclnnBitwiseOrScalar", "aclnnInplaceBitwiseOrScalar", np.bitwise_or, _BIT_ORS)
elementwise("aclnnBitwiseXorTensor", "aclnnInplaceBitwiseXorTensor", np.bitwise_xor, _BIT_XOR)
elementwise("aclnnBitwiseXorScalar", "aclnnInplaceBitwiseXorScalar", np.bitwise_xor, _BIT_XORS)
elementwise("aclnnLeftShift", None, np.left_shift, _LEFT)
elementwise("aclnnLeftShifts", None, np.left_shift, _LEFTS)
elementwise(
    "aclnnRightShift",
    None,
    right_shift,
    Rule(_SHIFTED, [out_in(_SHIFTED)]),
)
