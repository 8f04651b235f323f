"""Activation functions and their gradients."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.conditions import (
    castable,
    on_910b,
    out_in,
    out_is_promoted,
    plain_format,
    real_scalars,
    same_dtype,
    same_format,
    same_shape,
)
from aclnn_py.operators.elementwise.results import widest
from aclnn_py.operators.elementwise.rule import Call, Rule, elementwise, planned
from aclnn_py.operators.elementwise.special import erf, log1p_exp, sigmoid
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like, like_first, like_second
from aclnn_py.operators.kit.registry import operator

_SAME = Rule(dt.FLOATS, [same_dtype])
_ALIKE = Rule(dt.FLOATS, [same_dtype, same_shape])

_LINEAR = 2 * math.sqrt(2 / math.pi)
_CUBIC = 0.044715
_FAST_SLOPE = 1.702


def _gate(x: Array) -> Array:
    """The tanh approximation of the normal distribution, as a sigmoid: its tail does not cancel."""
    inner: Array = x * x
    inner *= _LINEAR * _CUBIC
    inner += _LINEAR
    inner *= x
    return sigmoid(inner)


def _normal_distribution(x: Array) -> Array:
    share = erf(x * math.sqrt(0.5))
    share += 1
    share *= 0.5
    return share


def gelu(x: Array, approximate: int = 1) -> Array:
    result = _gate(x) if approximate == 1 else _normal_distribution(x)
    result *= x
    return result


def gelu_backward(grad: Array, x: Array, approximate: str = "tanh") -> Any:
    if approximate == "tanh":
        share = _gate(x)
        density = share * (1 - share) * (_LINEAR + 3 * _CUBIC * _LINEAR * x * x)
    else:
        share = _normal_distribution(x)
        density = np.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)
    return grad * (share + x * density)


def _known_approximation(call: Call) -> None:
    name = call.arguments[2]
    checks.require(name in ("none", "tanh"), f"approximate is {name!r}; it must be none or tanh")


def fast_gelu(x: Array) -> Array:
    result: Array = x * sigmoid(_FAST_SLOPE * x)
    return result


def silu(x: Array) -> Array:
    result = sigmoid(x)
    result *= x
    return result


def silu_backward(grad: Array, x: Array) -> Any:
    gate = sigmoid(x)
    return grad * gate * (1 + x * (1 - gate))


def _mixed_only_on_950(call: Call) -> None:
    (out_is_promoted if call.chip.is_950 else same_dtype)(call)


_GELU = Rule(dt.FLOATS, [same_dtype, plain_format])
_GELU_V2_BACKWARD = Rule(
    dt.FLOATS,
    [out_is_promoted, _known_approximation],
    any_rank=True,
    result=widest,
    defaults={"approximate": "none"},
)
_FAST_GELU = Rule(dt.FLOATS, [same_dtype, same_shape, same_format])
_SILU_BACKWARD = Rule(dt.FLOATS, [_mixed_only_on_950, on_910b(same_shape)], result=widest)

# The first two have only the tanh approximation, whichever PyTorch was asked for.
elementwise("aclnnGelu", None, gelu, _GELU)
elementwise("aclnnGeluBackward", None, gelu_backward, Rule(dt.FLOATS, reproduces="main"))
elementwise("aclnnGeluV2", None, gelu, _SAME._replace(any_rank=True, defaults={"approximate": 0}))
elementwise("aclnnGeluBackwardV2", None, gelu_backward, _GELU_V2_BACKWARD)
elementwise("aclnnFastGelu", None, fast_gelu, _FAST_GELU)
elementwise(
    "aclnnFastGeluBackward", None, lambda grad, x: silu_backward(grad, _FAST_SLOPE * x), _FAST_GELU
)
elementwise("aclnnSilu", None, silu, _SAME._replace(any_rank=True))
elementwise("aclnnSiluBackward", None, silu_backward, _SILU_BACKWARD)


def sigmoid_backward(grad: Array, y: Array) -> Any:
    return grad * np.conj((1 - y) * y) if y.dtype.kind == "c" else grad * (1 - y) * y


def softplus(x: Array, beta: Array, threshold: Array) -> Array:
    return np.where(beta * x > threshold, x, log1p_exp(beta * x) / beta)


def softplus_backward(grad: Array, x: Array, beta: Array, threshold: Array) -> Array:
    return np.where(beta * x > threshold, grad, grad * sigmoid(beta * x))


def _float32_unless_alike(call: Call) -> DType:
    grad, x = call.tensors
    return grad.dtype if grad.dtype is x.dtype and grad.dtype in dt.FLOATS else dt.FLOAT32


def _real_gradients(call: Call) -> None:
    checks.require_dtype(dt.ALL_FLOATS, call.tensors[0], call.out)
    checks.require_dtype(dt.ORDERED, call.tensors[1])


def mish_backward(grad: Array, x: Array) -> Any:
    gate = np.tanh(log1p_exp(x))
    return grad * (gate + x * sigmoid(x) * (1 - gate * gate))


def log_sigmoid(x: Array) -> Array:
    return -log1p_exp(-x)


_SOFTPLUS = Rule(dt.FLOATS, [real_scalars, castable], defaults={"beta": 1.0, "threshold": 20.0})
_SOFTPLUS_BACKWARD = Rule(
    dt.ALL_FLOATS,
    [_real_gradients, same_shape],
    _float32_unless_alike,
    promoted_only=True,
    defaults=_SOFTPLUS.defaults,
    reproduces="main",
)
_LOG_SIGMOID = _ALIKE._replace(any_rank=True)

elementwise(
    "aclnnSigmoidBackward", None, sigmoid_backward, Rule(dt.INEXACT, [out_in(dt.INEXACT), castable])
)
elementwise(
    "aclnnTanhBackward", None, lambda grad, y: grad * (1 - y * y), Rule(dt.ALL_FLOATS, [same_dtype])
)
elementwise("aclnnSoftplus", None, softplus, _SOFTPLUS)
elementwise("aclnnSoftplusBackward", None, softplus_backward, _SOFTPLUS_BACKWARD)
elementwise("aclnnMish", "aclnnInplaceMish", lambda x: x * np.tanh(log1p_exp(x)), _SAME)
elementwise("aclnnMishBackward", None, mish_backward, Rule(dt.FLOATS, [out_in(dt.FLOATS)]))
elementwise("aclnnLogSigmoid", None, log_sigmoid, _LOG_SIGMOID)


def _log_sigmoid_rule(chip: Chip, self: TensorArg) -> tuple[Output, Output]:
    return like(self), Output((0,), self.dtype)


@operator("aclnnLogSigmoidForward", _log_sigmoid_rule, out=2, dtypes=dt.FLOATS, checks="all")
def log_sigmoid_forward(
    chip: Chip, self: TensorArg, out: TensorArg, buffer: TensorArg | None
) -> Launch:
    """The vendor never touches `buffer`."""
    launch = planned(Call(chip, [self], out), log_sigmoid, _LOG_SIGMOID)
    if launch is NOTHING:
        return launch
    return launch._replace(kernel=lambda x, y, _: launch.kernel(x, y), writes=[out, buffer])


@operator("aclnnLogSigmoidBackward", like_second, dtypes=dt.FLOATS, checks="all")
def log_sigmoid_backward(
    chip: Chip, grad_output: TensorArg, self: TensorArg, buffer: TensorArg, grad_input: TensorArg
) -> Launch:
    call = Call(chip, [grad_output, self], grad_input)
    return planned(call, lambda grad, x: grad * sigmoid(-x), _LOG_SIGMOID)


_SWISH = _ALIKE._replace(checks=[real_scalars, *_ALIKE.checks])


@operator("aclnnSwish", like_first, dtypes=dt.FLOATS, checks="main")
def swish(chip: Chip, self: TensorArg, beta: ScalarArg | None, out: TensorArg) -> Launch:
    slope = 1.0 if beta is None else beta.real
    return planned(Call(chip, [self, beta], out), lambda x, _: x * sigmoid(slope * x), _SWISH)


@operator("aclnnSwishBackward", like_second, dtypes=dt.FLOATS, checks="all")
def swish_backward(
    chip: Chip,
    grad_output: TensorArg,
    self: TensorArg,
    beta: ScalarArg | None,
    grad_input: TensorArg,
) -> Launch:
    slope = 1.0 if beta is None else beta.real
    call = Call(chip, [grad_output, self, beta], grad_input)
    return planned(call, lambda grad, x, _: silu_backward(grad, slope * x), _SWISH)
