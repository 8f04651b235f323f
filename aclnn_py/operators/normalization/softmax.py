"""Softmax and its logarithm along one axis, and their gradients."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.registry import operator


def _shifted(values: Array, axis: int) -> Array:
    values = np.atleast_1d(widen(values))
    shifted: Array = values - values.max(axis, keepdims=True)
    return shifted


@operator("aclnnSoftmax", like_first, dtypes=dt.ALL_FLOATS, checks="all")
def softmax(chip: Chip, self: TensorArg, dim: int, out: TensorArg) -> Launch:
    if self.is_empty:
        return NOTHING
    axis = _check_forward(self, dim, out)

    def kernel(values: Array) -> Array:
        powers = _shifted(values, axis)
        np.exp(powers, out=powers)
        powers /= powers.sum(axis, keepdims=True)
        return cast(powers, self.dtype).reshape(out.shape)

    return Launch(kernel, [self], [out])


@operator("aclnnLogSoftmax", like_first, dtypes=dt.ALL_FLOATS, checks="all")
def log_softmax(chip: Chip, self: TensorArg, dim: int, out: TensorArg) -> Launch:
    axis = _check_forward(self, dim, out)
    if self.is_empty:
        return NOTHING

    def kernel(values: Array) -> Array:
        # Unlike softmax, this converts to the output's dtype before it computes.
        shifted = _shifted(cast(values, out.dtype), axis)
        shifted -= np.log(np.exp(shifted).sum(axis, keepdims=True))
        return shifted.reshape(out.shape)

    return Launch(kernel, [self], [out])


def _check_forward(self: TensorArg, dim: int, out: TensorArg) -> int:
    checks.require_dtype(dt.ALL_FLOATS, self, out)
    checks.require_max_rank(self)
    checks.require_same_shape(self, out)
    return checks.axis_of(self, dim)


def _softmax_gradient(grad: Array, output: Array, axis: int) -> Array:
    result: Array = output * (grad - (grad * output).sum(axis, keepdims=True))
    return result


def _log_softmax_gradient(grad: Array, output: Array, axis: int) -> Array:
    result: Array = grad - np.exp(output) * grad.sum(axis, keepdims=True)
    return result


def _declare_backward(name: str, gradient: Callable[[Array, Array, int], Array]) -> None:
    @operator(name, like_first, dtypes=dt.FLOATS, checks="all")
    def plan(chip: Chip, grad: TensorArg, output: TensorArg, dim: int, out: TensorArg) -> Launch:
        if not chip.is_950 and (grad.is_empty or output.is_empty):
            return NOTHING
        checks.require_dtype(dt.FLOATS, grad, output)
        checks.require_same_dtype(grad, output)
        axis = checks.axis_of(grad, dim)
        checks.require_max_rank(grad)
        checks.require_same_shape(grad, output, out)

        def kernel(incoming: Array, saved: Array) -> Array:
            result = gradient(np.atleast_1d(widen(incoming)), np.atleast_1d(widen(saved)), axis)
            return cast(result, grad.dtype).reshape(out.shape)

        return NOTHING if grad.is_empty else Launch(kernel, [grad, output], [out])


_declare_backward("aclnnSoftmaxBackward", _softmax_gradient)
_declare_backward("aclnnLogSoftmaxBackward", _log_softmax_gradient)
