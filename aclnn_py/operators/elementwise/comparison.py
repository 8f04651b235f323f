"""Comparisons."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import inputs_of_one_dtype, out_in, scalar_in
from aclnn_py.operators.elementwise.promotions import (
    fits,
    per_chip,
    scalar_of_higher_kind,
    strong_scalar,
    weak_scalar,
    weak_zero_dim,
)
from aclnn_py.operators.elementwise.results import truth
from aclnn_py.operators.elementwise.rule import Call, Promotion, Rule, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import DTypes, PerChip
from aclnn_py.operators.kit.registry import operator


def _double_unless_it_fits(call: Call) -> DType:
    tensor, scalar = call.tensors[0].dtype, call.scalars[0]
    if tensor.is_floating and scalar.dtype is dt.FLOAT64 and fits(scalar, tensor):
        return tensor
    return strong_scalar(call)


def _float_at_most(call: Call) -> DType:
    tensor = call.tensors[0].dtype
    if tensor.is_floating:
        return tensor
    return dt.FLOAT32 if call.scalars[0].dtype is dt.FLOAT64 else strong_scalar(call)


def _with_tensor(dtypes: DTypes, outs: DTypes) -> Rule:
    return Rule(dtypes, [out_in(outs)], weak_zero_dim, result=truth)


def _with_scalar(dtypes: DTypes, outs: DTypes, promotion_on_910b: Promotion) -> Rule:
    promotion = per_chip(promotion_on_910b, weak_scalar)
    return Rule(dtypes, [scalar_in(dtypes), out_in(outs)], promotion, operands=2, result=truth)


_EQUATED = PerChip(dt.STANDARD, (*dt.STANDARD, dt.UINT64))
_EQUATED_OUT = PerChip(dt.STANDARD, dt.ALL_STANDARD)
_AT_MOST = PerChip((*dt.ORDERED, dt.UINT16), (*dt.ORDERED, dt.UINT16, dt.UINT64))
_AT_MOST_OUT = PerChip(_AT_MOST.on_910b, dt.ALL_STANDARD)
_BELOW_OUT = PerChip(dt.ALL_ORDERED, dt.ALL_STANDARD)

_EQ = _with_tensor(_EQUATED, _EQUATED_OUT)
_GT = _with_tensor(dt.ALL_ORDERED, dt.ALL_STANDARD)
_LE = _with_tensor(_AT_MOST, _AT_MOST_OUT)._replace(empty_passes=True)
_LT = _with_tensor(dt.ALL_ORDERED, _BELOW_OUT)
_EQS = _with_scalar(_EQUATED, _EQUATED_OUT, scalar_of_higher_kind)
_GTS = _with_scalar(dt.ALL_ORDERED, dt.ALL_STANDARD, _double_unless_it_fits)
_LES = _with_scalar(_AT_MOST, _AT_MOST_OUT, _float_at_most)
_LTS = _with_scalar(dt.ALL_ORDERED, _BELOW_OUT, _float_at_most)

elementwise("aclnnEqTensor", "aclnnInplaceEqTensor", np.equal, _EQ)
elementwise("aclnnNeTensor", "aclnnInplaceNeTensor", np.not_equal, _EQ._replace(empty_passes=True))
elementwise("aclnnGtTensor", "aclnnInplaceGtTensor", np.greater, _GT)
elementwise("aclnnGeTensor", "aclnnInplaceGeTensor", np.greater_equal, _GT)
elementwise("aclnnLtTensor", "aclnnInplaceLtTensor", np.less, _LT)
elementwise("aclnnLeTensor", "aclnnInplaceLeTensor", np.less_equal, _LE)
elementwise("aclnnEqScalar", "aclnnInplaceEqScalar", np.equal, _EQS)
elementwise("aclnnNeScalar", "aclnnInplaceNeScalar", np.not_equal, _EQS)
elementwise("aclnnGtScalar", "aclnnInplaceGtScalar", np.greater, _GTS)
elementwise("aclnnGeScalar", "aclnnInplaceGeScalar", np.greater_equal, _GTS)
elementwise("aclnnLtScalar", "aclnnInplaceLtScalar", np.less, _LTS)
elementwise("aclnnLeScalar", "aclnnInplaceLeScalar", np.less_equal, _LES)


def is_close(x: Array, y: Array, rtol: float, atol: float, equal_nan: bool) -> Any:
    same = x == y
    if x.dtype.kind != "f":
        x, y = x.astype(np.float64), y.astype(np.float64)
    error = np.abs(x - y)
    close = same | (np.isfinite(error) & (error <= np.float32(atol) + np.float32(rtol) * np.abs(y)))
    return close | (np.isnan(x) & np.isnan(y)) if equal_nan else close


def _bool_out(call: Call) -> None:
    if not call.out.is_empty:
        checks.require_dtype([dt.BOOL], call.out)


_IS_CLOSE = Rule(
    dt.ORDERED,
    [inputs_of_one_dtype, _bool_out],
    reproduces="main",
    result=truth,
    defaults={"rtol": 1e-5, "atol": 1e-8, "equalNan": False},
)
elementwise("aclnnIsClose", None, is_close, _IS_CLOSE)


def _verdict(chip: Chip, self: TensorArg, other: TensorArg) -> Output:
    return Output((1,), dt.BOOL)


@operator("aclnnEqual", _verdict, dtypes=dt.ALL_ORDERED, checks="all")
def equal(chip: Chip, self: TensorArg, other: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dt.ALL_ORDERED, self, other)
    dtype = promote(self.dtype, other.dtype)
    checks.require_max_rank(self, other)
    checks.require_output(_verdict(chip, self, other), out)

    def kernel(x: Array, y: Array) -> Array:
        return np.array([np.array_equal(round_to(x, dtype), round_to(y, dtype))])

    return Launch(kernel, [self, other], [out])
