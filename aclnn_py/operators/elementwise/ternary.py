"""Arithmetic on three operands."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.choosing import chosen
from aclnn_py.operators.elementwise.conditions import (
    castable,
    inputs_of_one_dtype,
    out_in,
    plain_format,
    promoted_in,
    rank_limit_if_strided,
    same_dtype,
)
from aclnn_py.operators.elementwise.rule import Call, Rule, broadcast_of, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.refusal import Refusal


def lerp(start: Array, end: Array, weight: Array) -> Any:
    """Measured from the nearer end, so that a weight of 1 gives `end` itself."""
    gap, near_start = end - start, np.abs(weight) < 0.5
    if weight.ndim == 0:
        return start + weight * gap if near_start else end - (1 - weight) * gap
    return chosen(near_start, start + weight * gap, end - (1 - weight) * gap)


def add_product(x: Array, first: Array, second: Array, value: Array) -> Any:
    return x + value * first * second


def add_quotient(x: Array, first: Array, second: Array, value: Array) -> Any:
    return x + value * first / second


def _lerp_shapes(call: Call) -> None:
    try:
        checks.require_shape(broadcast_of(call.tensors), call.out)
    except Refusal as refusal:
        raise Refusal(f"{refusal}{checks.cann_says('CheckShape failed')}") from None


def _rounds_value(call: Call) -> bool:
    """Only a float keeps its precision, and only on the 950."""
    return not (call.chip.is_950 and call.scalars[0].dtype.is_floating)


_PRODUCT_DTYPES = (*dt.ALL_FLOATS, dt.INT8, dt.UINT8, dt.INT32, dt.INT64)
_LERP = Rule(dt.FLOATS, [same_dtype, rank_limit_if_strided], any_rank=True)
_LERPS = Rule(
    dt.FLOATS,
    [inputs_of_one_dtype, out_in(dt.ALL_FLOATS), _lerp_shapes, rank_limit_if_strided],
    rounds_settings=lambda call: not call.chip.is_950,
    any_rank=True,
)
_ADDCMUL = Rule(
    _PRODUCT_DTYPES,
    [promoted_in(_PRODUCT_DTYPES), castable, plain_format],
    rounds_settings=_rounds_value,
    defaults={"value": 1},
)
_ADDCDIV = Rule(
    (*dt.ALL_FLOATS, dt.INT64), [castable], rounds_settings=_rounds_value, defaults={"value": 1}
)

elementwise("aclnnLerp", "aclnnInplaceLerp", lerp, _LERP)
elementwise("aclnnLerps", "aclnnInplaceLerps", lerp, _LERPS)
elementwise("aclnnAddcmul", "aclnnInplaceAddcmul", add_product, _ADDCMUL)
elementwise("aclnnAddcdiv", "aclnnInplaceAddcdiv", add_quotient, _ADDCDIV)
