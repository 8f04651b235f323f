"""Activation functions that are made of pieces, and their gradients."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.choosing import chosen, kept_where
from aclnn_py.operators.elementwise.conditions import (
    castable,
    inputs_of_one_dtype,
    on_910b,
    out_in,
    out_is_not_cast,
    real_scalars,
    same_dtype,
    same_format,
    same_shape,
    scalar_in,
)
from aclnn_py.operators.elementwise.promotions import FLOAT32_EPSILON, inexact
from aclnn_py.operators.elementwise.results import dtype_of_second, widest
from aclnn_py.operators.elementwise.rule import Call, Rule, elementwise, unlisted_on_950
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.outputs import dtype_of_first
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import chip_may_differ


def relu(x: Array, *, out: Array | None = None) -> Any:
    # NumPy has a vector loop for two arrays, but not for an array and a scalar.
    return np.maximum(x, np.zeros(x.shape, x.dtype), out=out)


def threshold_backward(grad: Array, x: Array, limit: Array, *, out: Array | None = None) -> Array:
    return kept_where(~(x <= limit), grad, out)


def _int64_only_at_zero(call: Call) -> None:
    limit = call.scalars[0]
    if call.dtype is dt.INT64:
        checks.require(abs(limit.real) <= FLOAT32_EPSILON, f"threshold is {limit}; int64 needs 0")


_SMALL = (*dt.FLOATS, dt.INT8, dt.UINT8, dt.INT32)
_THRESHOLD = Rule(dt.BASIC, [on_910b(castable)], operands=3, result=dtype_of_first)
_THRESHOLD_BACKWARD = Rule(PerChip(_SMALL, (*_SMALL, dt.INT64)), [same_dtype, _int64_only_at_zero])

elementwise(
    "aclnnRelu",
    "aclnnInplaceRelu",
    relu,
    Rule((*_SMALL, dt.INT64), [same_dtype]),
)
elementwise(
    "aclnnThreshold",
    "aclnnInplaceThreshold",
    lambda x, threshold, value: np.where(x <= threshold, value, x),
    _THRESHOLD,
)
elementwise(
    "aclnnThresholdBackward",
    None,
    threshold_backward,
    _THRESHOLD_BACKWARD,
)


def leaky_relu_backward(grad: Array, x: Array, slope: Array, is_result: bool = False) -> Any:
    positive = x > 0
    return kept_where(positive, grad) + kept_where(~positive, np.asarray(grad * slope))


def leaky_relu(x: Array, slope: Array) -> Any:
    return leaky_relu_backward(x, x, slope)


def elu(x: Array, alpha: Array, scale: Array, input_scale: Array) -> Any:
    return scale * chosen(x > 0, x, alpha * np.expm1(kept_where(~(x > 0), x) * input_scale))


def elu_backward(
    grad: Array, alpha: Array, scale: Array, input_scale: Array, is_result: bool, x: Array
) -> Any:
    below = x + alpha * scale if is_result else alpha * scale * np.exp(x * input_scale)
    return grad * chosen(x > 0, scale, input_scale * below)


def celu(x: Array, alpha: Array) -> Array:
    return chosen(x > 0, x, alpha * np.expm1(kept_where(~(x > 0), x) / alpha))


def _result_shows_sign(call: Call) -> None:
    """With a negative factor, the result does not tell which side of zero the input was on."""
    factor = call.scalars[0]
    is_result = next(each for each in call.arguments if isinstance(each, int))
    message = f"{factor.name} is {factor}; given the result, it must not be negative"
    checks.require(not (is_result and factor.real < 0), message)


def _alpha_not_zero(call: Call) -> None:
    alpha = call.scalars[0]
    checks.require(abs(alpha.real) > 0, f"alpha is {alpha}; it must be above or below zero")


def _finite_settings(call: Call) -> None:
    alpha, _, input_scale = call.scalars
    if not np.isfinite([alpha.real, input_scale.real]).all():
        chip_may_differ("with an alpha or inputScale that is not finite, ELU has no exponential")


_LEAKY = Rule(dt.ALL_FLOATS, [castable], defaults={"negativeSlope": 0.01})
_LEAKY_BACKWARD = Rule(
    dt.ALL_FLOATS,
    [scalar_in(dt.ORDERED), _result_shows_sign, castable],
    result=dtype_of_second,
    defaults={**_LEAKY.defaults, "selfIsResult": False},
)
_ELU = Rule(
    dt.ALL_FLOATS,
    [real_scalars, castable, _finite_settings],
    defaults={"alpha": 1.0, "scale": 1.0, "inputScale": 1.0},
)
_CELU = Rule(dt.FLOATS, [real_scalars, castable, _alpha_not_zero], defaults={"alpha": 1.0})
_ELU_BACKWARD = Rule(
    dt.FLOATS, [inputs_of_one_dtype, real_scalars, castable, same_shape, _result_shows_sign]
)

elementwise("aclnnLeakyRelu", "aclnnInplaceLeakyRelu", leaky_relu, _LEAKY)
elementwise("aclnnLeakyReluBackward", None, leaky_relu_backward, _LEAKY_BACKWARD)
elementwise("aclnnElu", "aclnnInplaceElu", elu, _ELU)
elementwise("aclnnEluBackward", None, elu_backward, _ELU_BACKWARD)
elementwise("aclnnCelu", "aclnnInplaceCelu", celu, _CELU)


def hardsigmoid(x: Array) -> Any:
    return np.minimum(np.maximum(x + 3, 0), 6) / 6


def hardswish_backward(grad: Array, x: Array) -> Array:
    return kept_where(~(x < -3), chosen(x > 3, grad, grad * (x / 3 + 0.5)))


def hardswish_backward_flat_at_corners(grad: Array, x: Array) -> Array:
    return kept_where(~(x <= -3), chosen(x >= 3, grad, grad * (x / 3 + 0.5)))


def hardshrink_backward(grad: Array, x: Array, limit: Array) -> Array:
    return kept_where(~(np.abs(x) <= np.maximum(limit, 0)), grad)


def softshrink(x: Array, limit: Array) -> Any:
    return x - np.minimum(np.maximum(x, -limit), limit)


def _limit_not_negative(call: Call) -> None:
    limit = call.scalars[0]
    checks.require(not limit.real < 0, f"{limit.name} is {limit}; it must not be negative")


_HARDSIGMOID = Rule((*dt.FLOATS, dt.INT32), [same_dtype, same_format], inexact)
_HARDSWISH_BACKWARD = Rule(dt.FLOATS, [same_dtype, same_shape])
_SHRINK = Rule(dt.FLOATS, [out_in(dt.FLOATS)], defaults={"lambd": 0.5})
_SOFTSHRINK = _SHRINK._replace(checks=[*_SHRINK.checks, _limit_not_negative])

elementwise("aclnnHardsigmoid", "aclnnInplaceHardsigmoid", hardsigmoid, _HARDSIGMOID)
elementwise(
    "aclnnHardsigmoidBackward",
    None,
    lambda grad, x: kept_where(np.abs(x) < 3, grad / 6),
    Rule(dt.FLOATS, [castable, same_shape]),
)
elementwise(
    "aclnnHardswish",
    "aclnnInplaceHardswish",
    lambda x: x * hardsigmoid(x),
    Rule(dt.FLOATS, [out_in(dt.FLOATS)], any_rank=True),
)
elementwise("aclnnHardswishBackward", None, hardswish_backward, _HARDSWISH_BACKWARD)
elementwise(
    "aclnnHardswishBackwardV2", None, hardswish_backward_flat_at_corners, _HARDSWISH_BACKWARD
)
elementwise(
    "aclnnHardshrink",
    None,
    lambda x, limit: hardshrink_backward(x, x, limit),
    unlisted_on_950(_SHRINK),
)
elementwise(
    "aclnnHardshrinkBackward", None, hardshrink_backward, _SHRINK._replace(reproduces="main")
)
elementwise("aclnnSoftshrink", None, softshrink, _SOFTSHRINK)
elementwise(
    "aclnnSoftshrinkBackward",
    None,
    hardshrink_backward,
    _SOFTSHRINK._replace(
        checks=[*_SOFTSHRINK.checks, out_is_not_cast], result=widest, defaults={"lambda": 0.5}
    ),
)


_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805
_SELU_INTEGERS = (dt.INT8, dt.INT32)


def _warn_of_integers(call: Call) -> None:
    if call.tensors[0].dtype in _SELU_INTEGERS and not call.out.is_empty:
        chip_may_differ(f"how the chip rounds SELU of {call.tensors[0].dtype} is unknown")


def selu(x: Array) -> Any:
    return _SELU_SCALE * chosen(x > 0, x, _SELU_ALPHA * np.expm1(kept_where(~(x > 0), x)))


def selu_backward(grad: Array, result: Array) -> Any:
    return grad * np.where(result > 0, _SELU_SCALE, result + _SELU_SCALE * _SELU_ALPHA)


def shrink(x: Array, limit: Array, bias: Array) -> Array:
    return np.where(x > limit, x - bias, np.where(x < -limit, x + bias, 0))


def heaviside(x: Array, at_zero: Array) -> Array:
    return np.where(x == 0, at_zero, x > 0)


def _one_value_or_all(call: Call) -> None:
    x, values = call.tensors
    message = f"values is {values.shape}; it must hold one value, or be like input, {x.shape}"
    checks.require(values.size == 1 or values.shape == x.shape, message, checks.TILING)


_SELU_DTYPES = (*dt.FLOATS, *_SELU_INTEGERS)
_SELU = Rule(_SELU_DTYPES, [out_in(_SELU_DTYPES), _warn_of_integers], inexact, any_rank=True)
_SELU_BACKWARD = _SELU._replace(checks=[same_dtype, same_shape, _warn_of_integers])
_BIASED_SHRINK = Rule(
    dt.FLOATS_BUT_BF16,
    [out_in(dt.FLOATS_BUT_BF16), _limit_not_negative],
    any_rank=True,
    reproduces="main",
    defaults={"lambd": 0.5, "bias": 0.0},
)
_HEAVISIDE = Rule(dt.FLOATS, [same_dtype, _one_value_or_all], reproduces="main")

elementwise("aclnnSelu", "aclnnInplaceSelu", selu, unlisted_on_950(_SELU))
elementwise("aclnnSeluBackward", None, selu_backward, _SELU_BACKWARD)
elementwise("aclnnShrink", None, shrink, _BIASED_SHRINK)
elementwise("aclnnHeaviside", None, heaviside, unlisted_on_950(_HEAVISIDE))
