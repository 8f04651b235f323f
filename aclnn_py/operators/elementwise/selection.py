"""Operators that choose between values: where, masked fill and clamp."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import (
    castable,
    inputs_castable,
    out_in,
    promoted_in,
    same_shape,
)
from aclnn_py.operators.elementwise.promotions import as_out, per_chip
from aclnn_py.operators.elementwise.rule import Call, Rule, elementwise, planned, scalar_value
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import cast, store
from aclnn_py.operators.kit.outputs import Output, dtype_of_first
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.promotion import by_kind, default_dtype, promote, result_type
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.registry import operator

_FILLED = (*dt.FLOATS, dt.INT8, dt.INT32, dt.INT64, dt.BOOL)


def _chosen(chip: Chip, condition: TensorArg, self: TensorArg, other: TensorArg) -> Output:
    return Output(checks.broadcast_shape(condition, self, other), result_type(self, other))


@operator("aclnnSWhere", _chosen, dtypes=dt.ALL_STANDARD, checks="main")
def where(
    chip: Chip, condition: TensorArg, self: TensorArg, other: TensorArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.ALL_STANDARD, self, other, out)
    checks.require_dtype([dt.BOOL, dt.UINT8], condition)
    checks.require_max_rank(condition, self, other)
    checks.require_shape(_chosen(chip, condition, self, other).shape, out)
    dtype = promote(self.dtype, other.dtype)

    def fill(result: Array, chosen: Array, x: Array, y: Array) -> None:
        store(result, np.where(chosen, cast(x, dtype), cast(y, dtype)))

    def kernel(chosen: Array, x: Array, y: Array, result: Array) -> None:
        fill_in_blocks(fill, result, chosen, x, y)

    return Launch(kernel, [condition, self, other], [out], fills_outputs=True)


def _check_masked_fill(self: TensorArg, mask: TensorArg) -> None:
    checks.require_dtype(_FILLED, self)
    checks.require_dtype([dt.BOOL], mask)
    checks.require_max_rank(self, mask)
    checks.require_shape(checks.broadcast_shape(self, mask), self)


def _fill_masked(mask: Array, value: Array, out: Array) -> None:
    np.copyto(out, value.astype(out.dtype), where=mask)


@operator("aclnnInplaceMaskedFillScalar", inout=1, dtypes=_FILLED, checks="all")
def masked_fill_scalar(chip: Chip, self: TensorArg, mask: TensorArg, value: ScalarArg) -> Launch:
    _check_masked_fill(self, mask)
    filling = scalar_value(value, self.dtype)
    return Launch(
        lambda chosen, out: _fill_masked(chosen, filling, out), [mask], [self], fills_outputs=True
    )


@operator("aclnnInplaceMaskedFillTensor", inout=1, dtypes=_FILLED, checks="all")
def masked_fill_tensor(chip: Chip, self: TensorArg, mask: TensorArg, value: TensorArg) -> Launch:
    _check_masked_fill(self, mask)
    checks.require_dtype(_FILLED, value)
    checks.require_rank([0], value)
    return Launch(_fill_masked, [mask, value], [self], fills_outputs=True)


def clamp(x: Array, low: Array | None, high: Array | None) -> Any:
    raised = x if low is None else np.maximum(x, low)
    return raised if high is None else np.minimum(raised, high)


def _weak_bounds(call: Call) -> DType:
    return by_kind(call.tensors[0].dtype, promote(*map(default_dtype, call.scalars)))


def _self_is_number(call: Call) -> None:
    checks.require_dtype(dt.NUMBERS, call.tensors[0], call.out)


# The vendor's checks of promotion are skipped for empty tensors; ours are not.
_BY_SCALARS = Rule(
    dt.NUMBERS,
    [out_in(dt.NUMBERS), promoted_in(dt.NUMBERS), castable, inputs_castable],
    per_chip(as_out, _weak_bounds),
    operands=3,
    reproduces="main",
)
_BY_TENSORS = Rule(dt.NUMBERS, [_self_is_number, castable], promoted_only=True, reproduces="main")


def _clamp(chip: Chip, self: TensorArg, low: Any, high: Any, out: TensorArg, rule: Rule) -> Launch:
    message = "clipValueMin and clipValueMax are both NULL; give at least one"
    checks.require(low or high, message, checks.NULL)
    return planned(Call(chip, (self, low, high), out), clamp, rule)


@operator("aclnnClamp", _BY_SCALARS.output, dtypes=dt.NUMBERS, checks="main")
def clamp_by_scalars(
    chip: Chip, self: TensorArg, low: ScalarArg | None, high: ScalarArg | None, out: TensorArg
) -> Launch:
    return _clamp(chip, self, low, high, out, _BY_SCALARS)


@operator("aclnnClampTensor", _BY_TENSORS.output, dtypes=dt.NUMBERS, checks="main")
def clamp_by_tensors(
    chip: Chip, self: TensorArg, low: TensorArg | None, high: TensorArg | None, out: TensorArg
) -> Launch:
    return _clamp(chip, self, low, high, out, _BY_TENSORS)


elementwise("aclnnClampMin", None, np.maximum, _BY_SCALARS)
elementwise("aclnnClampMax", "aclnnInplaceClampMax", np.minimum, _BY_SCALARS)
elementwise("aclnnClampMinTensor", "aclnnInplaceClampMinTensor", np.maximum, _BY_TENSORS)
elementwise("aclnnClampMaxTensor", "aclnnInplaceClampMaxTensor", np.minimum, _BY_TENSORS)


def _scaled_dtypes(call: Call) -> None:
    checks.require_dtype(dt.FLOATS if call.chip.is_950 else (), call.tensors[0])
    checks.require_same_dtype(call.tensors[0], call.out)
    checks.require_dtype((dt.FLOAT32, dt.FLOAT16, dt.UINT8, dt.INT8), call.tensors[1])


_MASKED_SCALE = Rule(
    dt.FLOATS,
    [_scaled_dtypes, same_shape],
    lambda call: dt.FLOAT32,
    promoted_only=True,
    result=dtype_of_first,
)


@operator("aclnnMaskedScale", _MASKED_SCALE.output, dtypes=PerChip((), dt.FLOATS), checks="all")
def masked_scale(
    chip: Chip, self: TensorArg, mask: TensorArg, scale: float, out: TensorArg
) -> Launch:
    return planned(Call(chip, (self, mask), out), lambda x, kept: x * kept * scale, _MASKED_SCALE)
