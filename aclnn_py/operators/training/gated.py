"""Gated linear units: one half of a tensor, activated, times its other half."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.activations import gelu, gelu_backward, silu
from aclnn_py.operators.elementwise.along_axis import halved, halved_axis
from aclnn_py.operators.elementwise.special import sigmoid
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.registry import operator

_APPROXIMATIONS = ("none", "tanh")
_LAST = {"dim": -1}
_GEGLU = {**_LAST, "approximate": 1}
_GEGLU_V3 = {**_GEGLU, "activateLeft": False}
_GELU_MUL_WIDTH, _GELU_MUL_ROWS = 1024, 200_000
_MAX_GROUPS_ON_950 = 8192


def _halves(x: Array, axis: int, swapped: bool = False) -> list[Array]:
    return np.split(x, 2, axis)[:: -1 if swapped else 1]


def _gating(
    activation: Callable[[Array], Array], x: TensorArg, axis: int, out: TensorArg
) -> Launch:
    def fill(result: Array, gate: Array, value: Array) -> None:
        activated = activation(widen(gate))
        activated *= widen(value)
        store(result, activated)

    def kernel(values: Array, result: Array) -> None:
        fill_in_blocks(fill, result, *_halves(values, axis))

    return Launch(kernel, [x], [out], fills_outputs=True)


@operator("aclnnSwiGlu", halved, dtypes=dt.FLOATS, checks="main", defaults=_LAST)
def swiglu(chip: Chip, x: TensorArg, dim: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, out)
    if x.is_empty and out.is_empty:
        return NOTHING
    return _gating(silu, x, halved_axis(chip, x, dim, out, TILING), out)


@operator("aclnnSwiGluGrad", like_second, dtypes=dt.FLOATS, checks="main", defaults=_LAST)
def swiglu_grad(chip: Chip, grad: TensorArg, x: TensorArg, dim: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, grad, out)
    axis = halved_axis(chip, x, dim, grad, TILING)
    checks.require_same_shape(x, out, status=TILING)

    def fill(of_gate: Array, of_value: Array, incoming: Array, gate: Array, value: Array) -> None:
        gate = widen(gate)
        share = sigmoid(gate)
        passed = widen(incoming) * share
        store(of_value, passed * gate)
        store(of_gate, passed * widen(value) * (1 + gate * (1 - share)))

    def kernel(incoming: Array, values: Array, result: Array) -> None:
        of_gate, of_value = _halves(result, axis)
        fill_in_blocks(fill, of_gate, of_value, incoming, *_halves(values, axis))

    return Launch(kernel, [grad, x], [out], fills_outputs=True)


def _geglu_rule(chip: Chip, self: TensorArg, dim: int, *settings: Any) -> tuple[Output, Output]:
    return halved(chip, self, dim), halved(chip, self, dim)


def _require_approximation(approximate: int) -> None:
    message = f"approximate is {approximate}; it must be 0 (none) or 1 (tanh)"
    checks.require(approximate in (0, 1), message)


@operator("aclnnGeGluV3", _geglu_rule, out=2, dtypes=dt.FLOATS, checks="all", defaults=_GEGLU_V3)
def geglu_v3(
    chip: Chip,
    self: TensorArg,
    dim: int,
    approximate: int,
    activate_left: bool,
    out: TensorArg,
    out_gelu: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, self, out, out_gelu)
    axis = halved_axis(chip, self, dim, out)
    checks.require_same_shape(out, out_gelu)
    _require_approximation(approximate)
    if self.is_empty:
        return NOTHING
    checks.require_same_dtype(self, out, out_gelu)

    def fill(result: Array, saved: Array, value: Array, gate: Array) -> None:
        store(saved, gelu(widen(gate), approximate))
        store(result, widen(saved) * widen(value))

    def kernel(values: Array, result: Array, saved: Array) -> None:
        fill_in_blocks(fill, result, saved, *_halves(values, axis, activate_left))

    return Launch(kernel, [self], [out, out_gelu], fills_outputs=True)


@operator("aclnnGeGlu", _geglu_rule, out=2, dtypes=dt.FLOATS, checks="all", defaults=_GEGLU)
def geglu(
    chip: Chip, self: TensorArg, dim: int, approximate: int, out: TensorArg, out_gelu: TensorArg
) -> Launch:
    return geglu_v3(chip, self, dim, approximate, False, out, out_gelu)


@operator("aclnnGeGluV3Backward", like_second, dtypes=dt.FLOATS, checks="all", defaults=_GEGLU_V3)
def geglu_v3_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    activated: TensorArg,
    dim: int,
    approximate: int,
    activate_left: bool,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad)
    checks.require_same_dtype(grad, self, activated, out)
    checks.require_same_shape(grad, activated)
    checks.require_same_shape(self, out)
    axis = halved_axis(chip, self, dim, grad)
    _require_approximation(approximate)

    def fill(of_value: Array, of_gate: Array, *blocks: Array) -> None:
        incoming, saved, value, gate = map(widen, blocks)
        store(of_value, incoming * saved)
        store(of_gate, gelu_backward(incoming * value, gate, _APPROXIMATIONS[approximate]))

    def kernel(incoming: Array, values: Array, saved: Array, result: Array) -> None:
        of_value, of_gate = _halves(result, axis, activate_left)
        halves = _halves(values, axis, activate_left)
        fill_in_blocks(fill, of_value, of_gate, incoming, saved, *halves)

    return Launch(kernel, [grad, self, activated], [out], fills_outputs=True)


@operator("aclnnGeGluBackward", like_second, dtypes=dt.FLOATS, checks="all", defaults=_GEGLU)
def geglu_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    activated: TensorArg,
    dim: int,
    approximate: int,
    out: TensorArg,
) -> Launch:
    return geglu_v3_backward(chip, grad, self, activated, dim, approximate, False, out)


def _gelu_mul_rule(chip: Chip, input: TensorArg, approximate: str | None) -> Output:
    return halved(chip, input, -1)


@operator("aclnnGeluMul", _gelu_mul_rule, dtypes=dt.FLOATS, checks="main")
def gelu_mul(chip: Chip, input: TensorArg, approximate: str | None, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS, input)
    checks.require_same_dtype(input, out)
    checks.require_rank(range(2, 9), input, status=TILING)
    axis = halved_axis(chip, input, -1, out, TILING)
    message = f"approximate is {approximate!r}; it must be none or tanh"
    checks.require(approximate in (None, *_APPROXIMATIONS), message, TILING)
    fits = input.shape[-1] <= _GELU_MUL_WIDTH and math.prod(input.shape[:-1]) <= _GELU_MUL_ROWS
    message = f"input is {input.shape}; the limit is {_GELU_MUL_ROWS} rows of {_GELU_MUL_WIDTH}"
    checks.require(fits, message, TILING)
    return _gating(lambda gate: gelu(gate, int(approximate == "tanh")), input, axis, out)


def _clipped_rule(chip: Chip, x: TensorArg, groups: Any, dim: int, *settings: Any) -> Output:
    return halved(chip, x, dim)


@operator(
    "aclnnClippedSwiglu",
    _clipped_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_LAST, "alpha": 1.702, "limit": 7.0, "bias": 1.0, "interleaved": True},
)
def clipped_swiglu(
    chip: Chip,
    x: TensorArg,
    groups: TensorArg | None,
    dim: int,
    alpha: float,
    limit: float,
    bias: float,
    interleaved: bool,
    out: TensorArg,
) -> Launch:
    """Rows past the groups' total are left as they are."""
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, out)
    checks.require_dtype([dt.INT64], groups)
    axis = halved_axis(chip, x, dim, out, TILING)
    checks.require_rank([1], groups, status=TILING)
    if chip.is_950:
        checks.require(limit > 0, f"limit is {limit}; it must be above zero", TILING)
        message = f"groupIndex is {groups}; it must hold 1 to {_MAX_GROUPS_ON_950} counts"
        checks.require(groups is None or 0 < groups.size <= _MAX_GROUPS_ON_950, message, TILING)

    def fill(result: Array, gate: Array, value: Array) -> None:
        gate = np.minimum(widen(gate), np.float32(limit))
        store(result, gate * sigmoid(alpha * gate) * (widen(value).clip(-limit, limit) + bias))

    def kernel(values: Array, counts: Array | None, result: Array) -> None:
        rows = values.reshape(math.prod(x.shape[:axis]), -1)
        rows = rows if counts is None else rows[: max(int(counts.sum()), 0)]
        halves = (rows[:, ::2], rows[:, 1::2]) if interleaved else _halves(rows, 1)
        dense = np.ascontiguousarray(result)
        fill_in_blocks(fill, dense.reshape(-1, rows.shape[1] // 2)[: len(rows)], *halves)
        if dense is not result:
            result[...] = dense

    return NOTHING if x.is_empty else Launch(kernel, [x, groups], [out], fills_outputs=True)
