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
from aclnn_py.operators.elementwise.rule import Call, Formula, Rule, broadcast_of, elementwise
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.numerics import round_to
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


def add_in_steps(x: Array, y: Array, value: Array) -> Any:
    """As the 910B does in float16, which it rounds after each step."""
    return x + round_to(y * value, dt.FLOAT16)


def add_product_in_steps(x: Array, first: Array, second: Array, value: Array) -> Any:
    return add_in_steps(x, round_to(first * second, dt.FLOAT16), value)


def add_quotient_in_steps(x: Array, first: Array, second: Array, value: Array) -> Any:
    return add_in_steps(x, round_to(first / second, dt.FLOAT16), value)


def _in_steps(call: Call) -> bool:
    """These two kernels have no public source. The vendor's tests of them expect this."""
    return call.dtype is dt.FLOAT16 and not call.chip.is_950


def _product_variant(call: Call) -> Formula | None:
    # A value of 1 takes another kernel.
    return add_product_in_steps if _in_steps(call) and call.scalars[0].real != 1 else None


def _quotient_variant(call: Call) -> Formula | None:
    return add_quotient_in_steps if _in_steps(call) else None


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
elementwise(
    "aclnnAddcmul", "aclnnInplaceAddcmul", add_product, _ADDCMUL._replace(variant=_product_variant)
)
elementwise(
    "aclnnAddcdiv",
    "aclnnInplaceAddcdiv",
    add_quotient,
    _ADDCDIV._replace(variant=_quotient_variant),
)
