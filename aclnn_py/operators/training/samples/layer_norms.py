"""Layer normalisation after a residual sum. The gradients go through each row's Jacobian."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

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
    changed,
    nulls,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling


def normalized(x: Array, axes: int, epsilon: float) -> tuple[Array, Array, Array]:
    over = tuple(range(-axes, 0))
    mean, rstd = x.mean(over, keepdims=True), (x.var(over, keepdims=True) + epsilon) ** -0.5
    return (x - mean) * rstd, mean, rstd


def through_norm(grad: Array, standard: Array, rstd: Array, length: int) -> Array:
    """The Jacobian of a row z is rstd * (I - (1 + z z') / n)."""
    rows, slopes = standard.reshape(-1, length), grad.reshape(-1, length)
    along = slopes.sum(1, keepdims=True) + rows * (rows * slopes).sum(1, keepdims=True)
    return np.reshape(rstd.reshape(-1, 1) * (slopes - along / length), grad.shape)


def _forward(call: Arguments, total: Array) -> dict[str, Any]:
    standard, mean, rstd = normalized(total, call.gamma.ndim, call.epsilon)
    result = standard * call.gamma + call.beta
    return {"yOut": cancelling(result), "meanOut": cancelling(mean), "rstdOut": cancelling(rstd)}


def _backward(call: Arguments, total: Array) -> tuple[Array, dict[str, Any]]:
    standard, length = (total - call.mean) * call.rstd, call.gamma.size
    terms = {"dgammaOut": call.dy * standard, "dbetaOut": call.dy}
    sums = {
        name: cancelling(each.reshape(-1, *call.gamma.shape).sum(0), each.size)
        for name, each in terms.items()
    }
    return through_norm(call.dy * call.gamma, standard, call.rstd, length), sums


def _maker(
    alike: str, affine: str, statistics: str, sums: str = "", **settings: Any
) -> Callable[..., Case]:
    def make(dtype: DType = dt.FLOAT32, shape: Shape = (2, 3, 8), axes: int = 1) -> Case:
        per_row = tensor((*shape[:-axes], *[1] * axes), between=(0.25, 1))
        kinds = [
            (alike, tensor(shape, dtype)),
            (affine, tensor(shape[-axes:], dtype)),
            (statistics, per_row),
            (sums, tensor(shape[-axes:])),
        ]
        tensors = {name: each for names, each in kinds for name in names.split()}
        return valid(f"{shape} over {axes}", **tensors, **settings)

    return make


def _cases(make: Callable[..., Case]) -> Iterator[Case]:
    usual = make()
    yield from sweep(make, dt.FLOATS)
    yield make(axes=2)
    yield from nulls(usual, "gamma")
    yield changed(make(shape=(0, 8)), TILING if "dy" in usual.args else 0, "no rows")
    yield changed(make(shape=(2, 0)), TILING, "empty rows")
    yield changed(make(shape=RANK_9), TILING, "nine axes")
    affine = {name: (4,) for name in usual.args if "gamma" in name or "beta" in name}
    yield reshaped(usual, TILING, "a short gamma", **affine)
    for name, value in usual.args.items():
        if isinstance(value, TensorCase):
            yield reshaped(usual, TILING, f"{name} of another shape", **{name: (3, 4)})
            yield retyped(usual, INVALID, f"{name} of another dtype", **{name: "int32"})


def _add_layer_norm(call: Arguments) -> Expected:
    total = call.x1 + call.x2 + (0 if call.biasOptional is None else call.biasOptional)
    return _forward(call, total) | ({"xOut": cancelling(total)} if call.additionalOutput else {})


@samples("aclnnAddLayerNorm", _add_layer_norm)
def add_layer_norm(chip: Chip) -> Iterator[Case]:
    make = _maker(
        "x1 x2 biasOptional yOut xOut",
        "gamma beta",
        "meanOut rstdOut",
        epsilon=1e-3,
        additionalOutput=True,
    )
    yield from _cases(make)
    yield accepted(make(), "one bias for all rows", biasOptional=tensor(8))
    yield accepted(make(), "no bias and no sum", biasOptional=None, additionalOutput=False)
    yield retyped(make(), 0, "a narrow residual", x2="bfloat16")
    yield retyped(make(dt.FLOAT16), 0, "a wide gamma", gamma="float32", beta="float32")
    yield retyped(make(), INVALID, "two 16-bit floats", x1="float16", x2="bfloat16")


def _add_layer_norm_grad(call: Arguments) -> Expected:
    of_total, sums = _backward(call, call.x1 + call.x2)
    return {
        "dxOut": cancelling(of_total + (0 if call.dsumOptional is None else call.dsumOptional), 64),
        **sums,
    }


@samples("aclnnAddLayerNormGrad", _add_layer_norm_grad)
def add_layer_norm_grad(chip: Chip) -> Iterator[Case]:
    make = _maker("dy x1 x2 dsumOptional dxOut", "gamma", "mean rstd", "dgammaOut dbetaOut")
    yield from _cases(make)
    yield accepted(make(shape=(8,)), "one row, no dsum", dsumOptional=None)


@samples("aclnnDeepNorm", lambda call: _forward(call, call.alpha * call.x + call.gx))
def deep_norm(chip: Chip) -> Iterator[Case]:
    make = _maker("x gx yOut", "gamma beta", "meanOut rstdOut", alpha=0.3, epsilon=1e-3)
    yield from _cases(make)
    yield changed(make(shape=(8,)), TILING, "no axis of rows")


def _deep_norm_grad(call: Arguments) -> Expected:
    of_total, sums = _backward(call, call.alpha * call.x + call.gx)
    return {
        "dxOut": cancelling(call.alpha * of_total, 64),
        "dgxOut": cancelling(of_total, 64),
        **sums,
    }


@samples("aclnnDeepNormGrad", _deep_norm_grad)
def deep_norm_grad(chip: Chip) -> Iterator[Case]:
    return _cases(
        _maker("dy x gx dxOut dgxOut", "gamma", "mean rstd", "dgammaOut dbetaOut", alpha=0.3)
    )
