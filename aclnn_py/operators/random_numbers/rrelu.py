"""A leaky ReLU whose slopes are drawn at random in training, and are their mean otherwise."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.random_numbers.source import generator

_DEFAULTS = {"lower": 1 / 8, "upper": 1 / 3, "training": False}


@operator(
    "aclnnRReluWithNoise",
    like_first,
    inout="noise",
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_DEFAULTS,
)
def rrelu(
    chip: Chip,
    self: TensorArg,
    noise: TensorArg,
    lower: ScalarArg,
    upper: ScalarArg,
    training: bool,
    seed: int,
    offset: int,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_same_dtype(self, noise, out)
    for bound in (lower, upper):
        checks.require(
            bound.dtype.is_floating, f"{bound.name} is {bound.dtype}; it must be floating"
        )
    checks.require_same_shape(self, out)
    checks.require_same_format(self, noise, out)
    message = f"noise is {noise.shape}, smaller than self, {self.shape}"
    checks.require(not training or noise.size >= self.size, message)

    def kernel(values: Array, before: Array) -> tuple[Array, Array]:
        share = generator(seed, offset).random(self.shape) if training else 0.5
        drawn = np.asarray(lower.real + (upper.real - lower.real) * share, np.float32)
        slopes = np.where(widen(values) < 0, drawn, np.float32(1))
        kept = np.append(slopes, widen(before).ravel()[self.size :]) if training else before
        return np.asarray(widen(values) * slopes), kept.reshape(noise.shape)

    if self.is_empty or noise.is_empty:
        return NOTHING
    return Launch(
        kernel,
        [self, noise],
        [out, noise if training else None],
        repeatable=chip.is_950 or not training,
    )


@operator(
    "aclnnInplaceRReluWithNoise",
    inout=2,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_DEFAULTS,
)
def rrelu_in_place(
    chip: Chip,
    self: TensorArg,
    noise: TensorArg,
    lower: ScalarArg,
    upper: ScalarArg,
    training: bool,
    seed: int,
    offset: int,
) -> Launch:
    return rrelu(chip, self, noise, lower, upper, training, seed, offset, self)
