"""Gated linear units."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    TILING,
    accepted,
    by_position,
    changed,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import (
    backward_of,
    gelu,
    gelu_backward,
    logistic,
    silu,
)


def _halves(x: Array, dim: int, swapped: bool = False) -> list[Array]:
    half = x.shape[dim] // 2
    parts = [x.take(range(half), dim), x.take(range(half, 2 * half), dim)]
    return parts[::-1] if swapped else parts


def _pair(
    dtype: DType = dt.FLOAT32, shape: Shape = (4, 6), dim: int = -1
) -> tuple[TensorCase, TensorCase]:
    """A tensor, and one of half its size."""
    half = list(shape)
    half[dim] //= 2
    return tensor(shape, dtype), tensor(half, dtype)


def _common(make: Callable[..., Case], whole: str, half: str, status: int) -> Iterator[Case]:
    yield from sweep(make, dt.FLOATS)
    yield make(dt.FLOAT32, (0, 6))
    yield from nulls(make(), whole, half)
    yield retyped(make(), INVALID, "two dtypes", **{half: "float16"})
    yield reshaped(make(), status, "an odd size", **{whole: (4, 7)})
    yield reshaped(make(), status, "not halved", **{half: (4, 6)})
    if "dim" in make().args:
        yield make(dt.FLOAT32, (2, 4, 3), 1)
        yield changed(make(), status, "no such axis", dim=2)
        yield refused(make(dt.FLOAT32, (*RANK_9[1:], 2)), "nine axes")


def _swiglu(call: Arguments) -> Expected:
    gate, value = _halves(call.x, call.dim)
    return {"out": silu(gate) * value}


@samples("aclnnSwiGlu", _swiglu)
def swiglu(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (4, 6), dim: int = -1) -> Case:
        x, out = _pair(dtype, shape, dim)
        return valid(x=x, dim=dim, out=out)

    return _common(make, "x", "out", TILING)


def _swiglu_grad(call: Arguments) -> Expected:
    gate, value = _halves(call.x, call.dim)
    parts = [backward_of(silu)(call.yGrad * value, gate), call.yGrad * silu(gate)]
    return {"out": cancelling(np.concatenate(parts, call.dim), 1)}


@samples("aclnnSwiGluGrad", _swiglu_grad)
def swiglu_grad(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (4, 6), dim: int = -1) -> Case:
        x, grad = _pair(dtype, shape, dim)
        return valid(yGrad=grad, x=x, dim=dim, out=x)

    yield from _common(make, "x", "yGrad", TILING)
    yield reshaped(make(), TILING, "out is halved", out=(4, 3))


def _is_left(call: Arguments) -> bool:
    return getattr(call, "activateLeft", False)


def _geglu(call: Arguments) -> Expected:
    value, gate = _halves(call.self, call.dim, _is_left(call))
    activated = gelu(gate, call.approximate)
    return {"out": cancelling(activated * value, 1), "outGelu": cancelling(activated, 1)}


def _geglu_backward(call: Arguments) -> Expected:
    value, gate = _halves(call.self, call.dim, _is_left(call))
    of_gate = gelu_backward(call.gradOutput * value, gate, ("none", "tanh")[call.approximate])
    parts = [call.gradOutput * call.gelu, of_gate][:: -1 if _is_left(call) else 1]
    return {"gradInput": cancelling(np.concatenate(parts, call.dim), 2)}


def _geglu_cases(wholes: Sequence[str], halves: Sequence[str], **settings: bool) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (4, 6), dim: int = -1) -> Case:
        whole, half = _pair(dtype, shape, dim)
        tensors = {**dict.fromkeys(wholes, whole), **dict.fromkeys(halves, half)}
        return valid(**tensors, dim=dim, approximate=1, **settings)

    yield from _common(make, "self", halves[0], INVALID)
    yield accepted(make(), "by erf", approximate=0, **dict.fromkeys(settings, False))
    yield refused(make(), "an unknown approximation", approximate=2)
    for name in (*wholes[1:], *halves[1:]):
        yield reshaped(make(), INVALID, f"{name} of another shape", **{name: (4, 2)})


_FORWARD = ("self",), ("out", "outGelu")
_BACKWARD = ("self", "gradInput"), ("gradOutput", "gelu")

samples("aclnnGeGlu", _geglu)(lambda chip: _geglu_cases(*_FORWARD))
samples("aclnnGeGluV3", _geglu)(lambda chip: _geglu_cases(*_FORWARD, activateLeft=True))
samples("aclnnGeGluBackward", _geglu_backward)(lambda chip: _geglu_cases(*_BACKWARD))
samples("aclnnGeGluV3Backward", _geglu_backward)(
    lambda chip: _geglu_cases(*_BACKWARD, activateLeft=True)
)


def _gelu_mul(call: Arguments) -> Expected:
    gate, value = _halves(call.input, -1)
    return {"out": cancelling(gelu(gate, call.approximateOptional == "tanh") * value, 1)}


@samples("aclnnGeluMul", _gelu_mul)
def gelu_mul(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (4, 6)) -> Case:
        x, out = _pair(dtype, shape)
        return valid(input=x, approximateOptional="tanh", out=out)

    yield from _common(make, "input", "out", TILING)
    yield accepted(make(), "by erf, the default", approximateOptional=None)
    yield changed(make(), TILING, "an unknown approximation", approximateOptional="cubic")
    for shape in [(6,), (1, 1026), (200_001, 2)]:
        yield changed(make(dt.FLOAT32, shape), TILING, f"{shape} is out of range")


def _clipped(call: Arguments) -> Expected:
    rows = call.x.reshape(math.prod(call.x.shape[: call.dim]), math.prod(call.x.shape[call.dim :]))
    gate, value = (rows[:, ::2], rows[:, 1::2]) if call.interleaved else _halves(rows, 1)
    gate = np.clip(gate, None, call.limit)
    result = (
        gate * logistic(call.alpha * gate) * (np.clip(value, -call.limit, call.limit) + call.bias)
    )
    if call.groupIndexOptional is not None:
        total = call.groupIndexOptional.sum()
        result[total:] = call.out.reshape(result.shape)[total:]
    return {"out": cancelling(result.reshape(call.out.shape), 1)}


@samples("aclnnClippedSwiglu", _clipped)
def clipped_swiglu(chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (4, 6), dim: int = -1) -> Case:
        x, out = _pair(dtype, shape, dim)
        return by_position("aclnnClippedSwiglu", "", x, None, dim, 1.702, 1.25, 0.5, True, out)

    yield from _common(make, "x", "out", TILING)
    yield accepted(make(), "in halves", interleaved=False)
    for counts in ([1, 2], [3, 0, 9], [0]):
        yield accepted(make(), f"groups of {counts}", groupIndexOptional=tensor_of(counts, "int64"))
    yield refused(make(), "int32 groups", groupIndexOptional=tensor(2, "int32"))
    yield changed(make(), TILING, "groups in two axes", groupIndexOptional=tensor((1, 2), "int64"))
    if chip.is_950:
        yield changed(make(), TILING, "no limit", limit=0.0)
        yield changed(make(), TILING, "too many groups", groupIndexOptional=tensor(8193, "int64"))
