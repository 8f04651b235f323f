"""Activations that single out an axis: PReLU and the gated linear unit."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.elementwise.rectifiers import leaky_relu, leaky_relu_backward
from aclnn_py.operators.elementwise.special import sigmoid
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, store, widen
from aclnn_py.operators.kit.outputs import Output, like, like_first, like_second
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.registry import operator


def _slopes_shape(self: TensorArg, weight: TensorArg) -> Shape:
    """The shape in which the weights broadcast along the channels."""
    channels = self.shape[1] if self.rank > 1 else 1
    message = f"weight is {weight.shape} and self is {self.shape}; it needs 1 or {channels} values"
    checks.require(weight.size in (1, channels), message)
    return tuple(weight.size if axis == 1 else 1 for axis in range(self.rank))


@operator("aclnnPrelu", like_first, dtypes=dt.FLOATS, checks="all")
def prelu(chip: Chip, self: TensorArg, weight: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS, self, weight, out)
    checks.require_max_rank(self, weight)
    checks.require_same_shape(self, out)
    shape = _slopes_shape(self, weight)
    dtype = promote(self.dtype, weight.dtype)

    def fill(result: Array, x: Array, slopes: Array) -> None:
        store(result, round_to(leaky_relu(widen(x), slopes), dtype))

    def kernel(x: Array, slopes: Array, result: Array) -> None:
        fill_in_blocks(fill, result, x, widen(slopes).reshape(shape))

    return Launch(kernel, [self, weight], [out], fills_outputs=True)


def _prelu_gradients(
    chip: Chip, grad_output: TensorArg, self: TensorArg, weight: TensorArg
) -> tuple[Output, Output]:
    return like(self), Output(weight.shape if weight.size == 1 else (weight.size,), weight.dtype)


@operator("aclnnPreluBackward", _prelu_gradients, out=2, dtypes=dt.FLOATS, checks="all")
def prelu_backward(
    chip: Chip,
    grad_output: TensorArg,
    self: TensorArg,
    weight: TensorArg,
    grad_input: TensorArg,
    grad_weight: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_same_dtype(self, grad_output, weight, grad_input, grad_weight)
    checks.require_max_rank(grad_output, self, weight)
    checks.require_same_shape(self, grad_input)
    shape = _slopes_shape(self, weight)
    checks.require_output(_prelu_gradients(chip, grad_output, self, weight)[1], grad_weight)
    checks.require_shape(checks.broadcast_shape(self, grad_output), self)
    if self.is_empty:
        return NOTHING
    summed = tuple(axis for axis, size in enumerate(shape) if size == 1)

    def kernel(grad: Array, x: Array, slopes: Array) -> tuple[Array, Array]:
        grad, x, slopes = widen(grad), widen(x), widen(slopes).reshape(shape)
        total = np.where(x > 0, 0, grad * x).sum(summed, dtype=np.float64)
        return leaky_relu_backward(grad, x, slopes), np.reshape(total, grad_weight.shape)

    return Launch(kernel, [grad_output, self, weight], [grad_input, grad_weight])


def halved(chip: Chip, self: TensorArg, dim: int) -> Output:
    axis = checks.axis_of(self, dim)
    return Output(with_length(self.shape, axis, length_along(self, axis) // 2), self.dtype)


def halved_axis(
    chip: Chip, self: TensorArg, dim: int, half: TensorArg, status: int = checks.INVALID
) -> int:
    checks.require_max_rank(self)
    message = f"{self.name} is {self.shape}; it needs an even size along dim {dim}"
    checks.require(-self.rank <= dim < self.rank and self.shape[dim] % 2 == 0, message, status)
    checks.require_shape(halved(chip, self, dim).shape, half, status=status)
    return dim % self.rank


@operator("aclnnGlu", halved, dtypes=dt.ALL_FLOATS, checks="all", defaults={"dim": -1})
def glu(chip: Chip, self: TensorArg, dim: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.ALL_FLOATS, self, out)
    axis = halved_axis(chip, self, dim, out)

    def fill(result: Array, value: Array, gate: Array) -> None:
        store(result, round_to(widen(value) * sigmoid(widen(gate)), self.dtype))

    def kernel(x: Array, result: Array) -> None:
        fill_in_blocks(fill, result, *np.split(x, 2, axis))

    return Launch(kernel, [self], [out], fills_outputs=True)


@operator("aclnnGluBackward", like_second, dtypes=dt.ALL_FLOATS, checks="all", defaults={"dim": -1})
def glu_backward(
    chip: Chip, grad_out: TensorArg, self: TensorArg, dim: int, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.ALL_FLOATS, self)
    checks.require_same_dtype(self, grad_out, out)
    axis = halved_axis(chip, self, dim, grad_out)
    checks.require_same_shape(self, out)

    def fill(of_value: Array, of_gate: Array, *blocks: Array) -> None:
        grad, value, gate = map(widen, blocks)
        passed = grad * sigmoid(gate)
        store(of_value, passed)
        store(of_gate, passed * value * sigmoid(-gate))

    def kernel(grad: Array, x: Array, result: Array) -> None:
        of_value, of_gate = np.split(result, 2, axis)
        fill_in_blocks(fill, of_value, of_gate, grad, *np.split(x, 2, axis))

    return Launch(kernel, [grad_out, self], [out], fills_outputs=True)
