"""Group normalisation: each sample's channels, in groups, over all of their positions."""

from __future__ import annotations

import math
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization import shared
from aclnn_py.operators.normalization.shared import column, shaped_for

_MAX_CHANNELS_ON_910B = 240_000
_MAX_CHANNELS_PER_GROUP_ON_910B = 8000


def _check_groups(channels: int, groups: int) -> None:
    message = f"group is {groups}; it must be positive and divide C, which is {channels}"
    checks.require(groups > 0 and channels % groups == 0, message)


def _forward_rule(chip: Chip, self: TensorArg, *others: Any) -> tuple[Output, ...]:
    _, _, batch, _, _, groups, _ = others
    statistic = Output((batch, groups), self.dtype)
    return like(self), statistic, statistic


def _of_affine(mean: TensorArg, gamma: TensorArg | None, channels: int) -> Output:
    return like(gamma) if gamma else Output((channels,), mean.dtype)


def _backward_rule(
    chip: Chip, grad: TensorArg, input: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    mean, _, gamma, _, channels, _, _, mask = others
    of_affine = _of_affine(mean, gamma, channels)
    return shared.selected(mask, like(input), of_affine, of_affine)


# Both operators have the activations or their gradient first.
_SIZES = {
    "N": lambda first, *others: math.prod(first.shape[:1]),
    "C": lambda first, *others: math.prod(first.shape[1:2]),
    "HxW": lambda first, *others: math.prod(first.shape[2:]),
}


@operator(
    "aclnnGroupNorm",
    _forward_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={**_SIZES, "eps": shared.EPS},
)
def group_norm(
    chip: Chip,
    self: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    batch: int,
    channels: int,
    positions: int,
    groups: int,
    eps: float,
    out: TensorArg,
    mean_out: TensorArg,
    rstd_out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, self)
    checks.require_same_dtype(self, gamma, beta, out, mean_out, rstd_out)
    _check_groups(channels, groups)
    checks.require(eps > 0, f"eps is {eps}; it must be positive")
    checks.require_rank(range(2, 9), self)
    checks.require_same_shape(self, out)
    checks.require_shape((batch, groups), mean_out, rstd_out)
    sizes = (batch, channels, positions)
    checks.require(
        (*self.shape[:2], math.prod(self.shape[2:])) == sizes,
        f"self is {self.shape}, which does not match N, C and HxW of {sizes}",
    )
    checks.require_shape((channels,), gamma, beta)
    checks.require_same_format(self, out)
    checks.require_plain_format(self)
    checks.require(
        self.format not in (Format.NHWC, Format.HWCN, Format.NDHWC),
        f"self has format {self.format}; its channels must come second",
    )
    if self.is_empty:
        return shared.statistics_of_nothing(mean_out, rstd_out)

    def kernel(x: Array, weight: Array | None, bias: Array | None) -> tuple[Array, ...]:
        centred, mean, variance = shared.centre(widen(x).reshape(1, batch * groups, -1))
        rstd = shared.reciprocal_std(variance, eps)
        result = (centred * rstd).reshape(sizes) * column(weight, 1) + column(bias)
        return shaped_for(out, result), shaped_for(mean_out, mean), shaped_for(rstd_out, rstd)

    return Launch(kernel, [self, gamma, beta], [out, mean_out, rstd_out])


@operator(
    "aclnnGroupNormBackward",
    _backward_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={**_SIZES, **shared.ALL_GRADIENTS},
)
def group_norm_backward(
    chip: Chip,
    grad_out: TensorArg,
    input: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
    gamma: TensorArg | None,
    batch: int,
    channels: int,
    positions: int,
    groups: int,
    mask: tuple[bool, ...] | None,
    grad_input: TensorArg | None,
    grad_gamma: TensorArg | None,
    grad_beta: TensorArg | None,
) -> Launch:
    outputs = shared.wanted_outputs(mask or (), [grad_input, grad_gamma, grad_beta], checks.INVALID)
    checks.require_dtype(dt.FLOATS, grad_out)
    checks.require_same_dtype(grad_out, input, outputs[0])
    checks.require_same_dtype(mean, rstd, gamma, *outputs[1:])
    _check_groups(channels, groups)
    if chip.is_950:
        shared.require_float32_or_like(grad_out, mean)
    else:
        checks.require_same_dtype(grad_out, mean)
        checks.require(
            channels <= min(_MAX_CHANNELS_ON_910B, groups * _MAX_CHANNELS_PER_GROUP_ON_910B),
            f"C is {channels}; the 910B takes {_MAX_CHANNELS_ON_910B} channels, "
            f"and {_MAX_CHANNELS_PER_GROUP_ON_910B} in a group",
        )
    checks.require_max_rank(grad_out)
    sizes = (batch, channels, positions)
    checks.require_size(math.prod(sizes), grad_out, input)
    checks.require_size(batch * groups, mean, rstd)
    checks.require_size(channels, gamma)
    checks.require_same_shape(input, outputs[0])
    checks.require_shape(_of_affine(mean, gamma, channels).shape, *outputs[1:])
    if input.is_empty and not chip.is_950:
        return NOTHING
    checks.require(min(sizes) >= 0, f"N, C and HxW are {sizes}; none may be negative", checks.LATE)
    grouped = (1, batch * groups, channels // groups * positions)

    def kernel(
        incoming: Array, x: Array, means: Array, rstds: Array, weight: Array | None
    ) -> tuple[Array, ...]:
        grad = widen(incoming).reshape(sizes)
        standardized = (widen(x).reshape(grouped) - column(means)) * column(rstds)
        of_gamma, of_beta = shared.total(grad, standardized.reshape(sizes)), shared.total(grad)
        weighted = (grad * column(weight, 1)).reshape(grouped)
        of_input = shared.through_statistics(weighted, standardized, column(rstds))
        return tuple(map(shaped_for, outputs, (of_input, of_gamma, of_beta)))

    return Launch(kernel, [grad_out, input, mean, rstd, gamma], outputs)
