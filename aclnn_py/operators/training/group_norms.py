"""Group normalisation, fused with the Swish after it, as diffusion models use it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.activations import silu_backward
from aclnn_py.operators.elementwise.special import sigmoid
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import fill_rows
from aclnn_py.operators.normalization.last_axes import standardized, through_rows
from aclnn_py.operators.normalization.shared import require_float32_or_like, statistics_of_nothing

_EPS = {"eps": 1e-5}
_MAX_GROUP_CHANNELS = 4000


def _check_groups(
    x: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    groups: int,
    statistics: Sequence[TensorArg],
    status: int,
) -> None:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(gamma, beta)
    require_float32_or_like(x, gamma, beta)
    checks.require_rank(range(2, 9), x, status=status)
    message = f"{x.name} is {x.shape}; its channels must divide into {groups} groups"
    checks.require(groups > 0 and x.shape[1] % groups == 0, message, status)
    checks.require_shape(x.shape[1:2], gamma, beta, status=status)
    checks.require_shape((x.shape[0], groups), *statistics, status=status)


def _grouped(x: Array, groups: int) -> Array:
    """As (samples, groups, channels of a group, positions)."""
    return x.reshape(len(x), groups, x.shape[1] // groups, -1)


def _by_channel(values: Array | None, groups: int) -> Array | None:
    return None if values is None else values.reshape(groups, -1, 1)


def _normalizing(
    x: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    groups: int,
    eps: float,
    scale: float | None,
    outputs: Sequence[TensorArg],
) -> Launch:
    """With no `scale` there is no Swish."""

    def work(values: Array, weight: Array | None, bias: Array | None) -> list[Array]:
        result, *statistics = standardized(values, 2, eps)
        if weight is not None:
            result *= weight
        if bias is not None:
            result += bias
        if scale is not None:
            result *= sigmoid(scale * result)
        return [result, *statistics]

    def kernel(
        values: Array, weight: Array | None, bias: Array | None, y: Array, *statistics: Array
    ) -> None:
        dense = np.ascontiguousarray(y)
        inputs = [_grouped(values, groups), _by_channel(weight, groups), _by_channel(bias, groups)]
        fill_rows(work, inputs, [_grouped(dense, groups), *statistics], axes=2)
        if dense is not y:
            y[...] = dense

    if x.is_empty:
        return statistics_of_nothing(*outputs[1:])
    return Launch(kernel, [x, gamma, beta], outputs, fills_outputs=True)


def _with_statistics(x: TensorArg, groups: int, dtype: DType) -> tuple[Output, ...]:
    statistic = Output((*x.shape[:1], groups), dtype)
    return like(x), statistic, statistic


def _silu_rule(
    chip: Chip,
    self: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    groups: int,
    *settings: Any,
) -> tuple[Output, ...]:
    return _with_statistics(
        self, groups, (gamma or beta or self).dtype if chip.is_950 else self.dtype
    )


@operator(
    "aclnnGroupNormSiluV2",
    _silu_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_EPS, "activateSilu": True},
)
def group_norm_silu_v2(
    chip: Chip,
    self: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    groups: int,
    eps: float,
    activates: bool,
    out: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
) -> Launch:
    _check_groups(self, gamma, beta, groups, [mean, rstd], checks.INVALID)
    for wanted, given in zip(
        _silu_rule(chip, self, gamma, beta, groups), (out, mean, rstd), strict=True
    ):
        checks.require_output(wanted, given)
    checks.require(eps > 0, f"eps is {eps}; it must be above zero")
    message = f"self is {self.shape}; the 910B needs a sample and a channel"
    checks.require(chip.is_950 or all(self.shape[:2]), message)
    return _normalizing(
        self, gamma, beta, groups, eps, 1.0 if activates else None, [out, mean, rstd]
    )


@operator("aclnnGroupNormSilu", _silu_rule, out=3, dtypes=dt.FLOATS, checks="main", defaults=_EPS)
def group_norm_silu(
    chip: Chip,
    self: TensorArg,
    gamma: TensorArg | None,
    beta: TensorArg | None,
    groups: int,
    eps: float,
    out: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
) -> Launch:
    return group_norm_silu_v2(chip, self, gamma, beta, groups, eps, True, out, mean, rstd)


def _require_channels_first(data_format: str | None) -> None:
    if data_format not in (None, "NCHW"):
        chip_may_differ(f"dataFormat is {data_format!r}, but CANN always reads NCHW")


def _swish_rule(
    chip: Chip, x: TensorArg, gamma: TensorArg, beta: TensorArg, groups: int, *settings: Any
) -> tuple[Output, ...]:
    return _with_statistics(x, groups, gamma.dtype)


@operator(
    "aclnnGroupNormSwish",
    _swish_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_EPS, "activateSwish": True, "swishScale": 1.0},
)
def group_norm_swish(
    chip: Chip,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    groups: int,
    data_format: str | None,
    eps: float,
    activates: bool,
    scale: float,
    y: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
) -> Launch:
    checks.require_same_dtype(x, y)
    checks.require_same_dtype(gamma, mean, rstd)
    _check_groups(x, gamma, beta, groups, [mean, rstd], TILING)
    checks.require_same_shape(x, y, status=TILING)
    _require_channels_first(data_format)
    return _normalizing(x, gamma, beta, groups, eps, scale if activates else None, [y, mean, rstd])


def _swish_grad_rule(
    chip: Chip,
    dy: Any,
    mean: Any,
    rstd: Any,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    *settings: Any,
) -> tuple[Output, ...]:
    return like(x), like(gamma).filled_if(settings[-2]), like(beta).filled_if(settings[-1])


@operator(
    "aclnnGroupNormSwishGrad",
    _swish_grad_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"swishScale": 1.0, "dgammaIsRequire": True, "dbetaIsRequire": True},
)
def group_norm_swish_grad(
    chip: Chip,
    dy: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
    x: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    groups: int,
    data_format: str | None,
    scale: float,
    wants_gamma: bool,
    wants_beta: bool,
    dx: TensorArg,
    dgamma: TensorArg,
    dbeta: TensorArg,
) -> Launch:
    checks.require_same_dtype(x, dy, mean, rstd, gamma, dx, dgamma, dbeta)
    _check_groups(x, gamma, beta, groups, [mean, rstd], TILING)
    checks.require_same_shape(x, dy, status=TILING)
    checks.require_size(x.size, dx, status=TILING)
    checks.require_same_shape(gamma, dgamma, dbeta, status=TILING)
    message = f"x is {x.shape}; a group must hold 1 to {_MAX_GROUP_CHANNELS} channels, not empty"
    checks.require(x.size and x.shape[1] // groups <= _MAX_GROUP_CHANNELS, message, TILING)
    _require_channels_first(data_format)

    def kernel(*arrays: Array) -> tuple[Array, Array, Array]:
        grad, values = (_grouped(widen(each), groups) for each in arrays[:2])
        means, rstds = (widen(each)[..., None, None] for each in arrays[2:4])
        weight, bias = (widen(each).reshape(groups, -1, 1) for each in arrays[4:])
        standard = (values - means) * rstds
        grad = silu_backward(grad, scale * (standard * weight + bias))
        of_x = through_rows(grad * weight, standard, rstds, 2).reshape(dx.shape)
        return of_x, (grad * standard).sum((0, 3)).ravel(), grad.sum((0, 3)).ravel()

    writes = [dx, dgamma if wants_gamma else None, dbeta if wants_beta else None]
    return Launch(kernel, [dy, x, mean, rstd, gamma, beta], writes)
