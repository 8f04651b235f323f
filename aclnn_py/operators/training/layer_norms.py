"""Layer normalisation, fused with the residual sum before it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import by_rows
from aclnn_py.operators.normalization.last_axes import (
    one_per_row,
    require_ends_in,
    standardized,
    through_rows,
)
from aclnn_py.operators.normalization.shared import require_float32_or_like

_ALPHA = {"alpha": 0.3}


def _check_rows(
    x: TensorArg, gamma: TensorArg, mean: TensorArg, rstd: TensorArg, *, kept: int = 0
) -> None:
    """`kept` axes, at least, are not normalised."""
    checks.require_dtype([dt.FLOAT32], mean, rstd)
    message = f"{x.name} is {x.shape}; its rank must be in {gamma.rank + kept}..8"
    checks.require(gamma.rank + kept <= x.rank <= checks.MAX_RANK, message, TILING)
    require_ends_in(x, gamma)
    checks.require_shape(one_per_row(x, gamma).shape, mean, rstd, status=TILING)
    checks.require(not gamma.is_empty, f"gamma is {gamma.shape}; it must not be empty", TILING)


def _gradients(
    grad: Array, total: Array, mean: Array, rstd: Array, gamma: Array
) -> tuple[Array, Array, Array]:
    """Those of the sum, gamma and beta."""
    standard = (total - mean) * rstd
    rows = tuple(range(grad.ndim - gamma.ndim))
    of_total = through_rows(grad * gamma, standard, rstd, gamma.ndim)
    return of_total, (grad * standard).sum(rows), grad.sum(rows)


def _add_rule(
    chip: Chip, x1: TensorArg, x2: TensorArg, gamma: TensorArg, *others: Any
) -> tuple[Output, ...]:
    total = like(x1, x1.dtype if x1.dtype is x2.dtype else dt.FLOAT32)
    return total, one_per_row(x1, gamma), one_per_row(x1, gamma), total.filled_if(others[-1])


@operator(
    "aclnnAddLayerNorm",
    _add_rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"epsilon": 1e-5, "additionalOutput": False},
)
def add_layer_norm(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    beta: TensorArg,
    bias: TensorArg | None,
    epsilon: float,
    wants_sum: bool,
    y: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
    x: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x1, x2)
    result = _add_rule(chip, x1, x2, gamma, True)[0]
    checks.require_dtype([result.dtype], bias, y, x)
    message = f"x1 is {x1.dtype} and x2 is {x2.dtype}; only float32 mixes with another dtype"
    checks.require({x1.dtype, x2.dtype} != set(dt.HALVES), message)
    require_float32_or_like(y, gamma)
    checks.require_same_dtype(gamma, beta)
    checks.require_shape(result.shape, x2, y, x, status=TILING)
    checks.require_same_shape(gamma, beta, status=TILING)
    _check_rows(x1, gamma, mean, rstd)
    message = f"biasOptional is {bias}; it must have the shape of gamma or of x1"
    checks.require(bias is None or bias.shape in (gamma.shape, x1.shape), message, TILING)

    def work(first: Array, second: Array, third: Array | None, *affine: Array) -> list[Array]:
        total = first + second if third is None else first + second + third
        standard, *statistics = standardized(total, gamma.rank, epsilon)
        return [standard * affine[0] + affine[1], *statistics, total]

    if x1.is_empty:
        return NOTHING
    outputs = [y, mean, rstd, x if wants_sum else None]
    return by_rows(work, [x1, x2, bias], [gamma, beta], outputs, axes=gamma.rank)


def _add_grad_rule(
    chip: Chip,
    dy: TensorArg,
    x1: TensorArg,
    x2: TensorArg,
    rstd: Any,
    mean: Any,
    gamma: TensorArg,
    dsum: Any,
) -> tuple[Output, ...]:
    return like(x1), like(gamma, dt.FLOAT32), like(gamma, dt.FLOAT32)


def _check_gradients(
    alike: Sequence[TensorArg | None], gamma: TensorArg, dgamma: TensorArg, dbeta: TensorArg
) -> None:
    checks.require_dtype(dt.FLOATS, gamma)
    checks.require_same_dtype(gamma, *alike)
    checks.require_dtype([dt.FLOAT32], dgamma, dbeta)
    checks.require_same_shape(*alike, status=TILING)
    checks.require_same_shape(gamma, dgamma, dbeta, status=TILING)


@operator("aclnnAddLayerNormGrad", _add_grad_rule, out=3, dtypes=dt.FLOATS, checks="main")
def add_layer_norm_grad(
    chip: Chip,
    dy: TensorArg,
    x1: TensorArg,
    x2: TensorArg,
    rstd: TensorArg,
    mean: TensorArg,
    gamma: TensorArg,
    dsum: TensorArg | None,
    dx: TensorArg,
    dgamma: TensorArg,
    dbeta: TensorArg,
) -> Launch:
    _check_gradients([dy, x1, x2, dsum, dx], gamma, dgamma, dbeta)
    _check_rows(dy, gamma, mean, rstd)
    checks.require(not dy.is_empty, f"dy is {dy.shape}; it must not be empty", TILING)

    def work(
        grad: Array, first: Array, second: Array, of_sum: Array | None, *saved: Array
    ) -> list[Array]:
        of_total, *of_affine = _gradients(grad, first + second, *saved)
        return [of_total if of_sum is None else of_total + of_sum, *of_affine]

    return by_rows(
        work,
        [dy, x1, x2, dsum],
        [gamma],
        [dx],
        statistics=[mean, rstd],
        sums=[dgamma, dbeta],
        axes=gamma.rank,
    )


def _deep_rule(
    chip: Chip, x: TensorArg, gx: Any, beta: Any, gamma: TensorArg, *settings: float
) -> tuple[Output, ...]:
    return one_per_row(x, gamma), one_per_row(x, gamma), like(x)


@operator(
    "aclnnDeepNorm",
    _deep_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_ALPHA, "epsilon": 1e-6},
)
def deep_norm(
    chip: Chip,
    x: TensorArg,
    gx: TensorArg,
    beta: TensorArg,
    gamma: TensorArg,
    alpha: float,
    epsilon: float,
    mean: TensorArg,
    rstd: TensorArg,
    y: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, gx, beta, gamma, y)
    checks.require_same_shape(x, gx, y, status=TILING)
    checks.require_same_shape(gamma, beta, status=TILING)
    _check_rows(x, gamma, mean, rstd, kept=1)

    def work(first: Array, second: Array, *affine: Array) -> list[Array]:
        standard, *statistics = standardized(alpha * first + second, gamma.rank, epsilon)
        return [standard * affine[0] + affine[1], *statistics]

    if x.is_empty:
        return NOTHING
    return by_rows(work, [x, gx], [gamma, beta], [y, mean, rstd], axes=gamma.rank)


def _deep_grad_rule(
    chip: Chip, dy: Any, x: TensorArg, gx: TensorArg, gamma: TensorArg, *others: Any
) -> tuple[Output, ...]:
    return like(x), like(gx), like(gamma, dt.FLOAT32), like(gamma, dt.FLOAT32)


@operator(
    "aclnnDeepNormGrad", _deep_grad_rule, out=4, dtypes=dt.FLOATS, checks="main", defaults=_ALPHA
)
def deep_norm_grad(
    chip: Chip,
    dy: TensorArg,
    x: TensorArg,
    gx: TensorArg,
    gamma: TensorArg,
    mean: TensorArg,
    rstd: TensorArg,
    alpha: float,
    dx: TensorArg,
    dgx: TensorArg,
    dbeta: TensorArg,
    dgamma: TensorArg,
) -> Launch:
    _check_gradients([dy, x, gx, dx, dgx], gamma, dgamma, dbeta)
    _check_rows(dy, gamma, mean, rstd, kept=1)
    checks.require(not dy.is_empty, f"dy is {dy.shape}; it must not be empty", TILING)

    def work(grad: Array, first: Array, second: Array, *saved: Array) -> list[Array]:
        of_total, *of_affine = _gradients(grad, alpha * first + second, *saved)
        return [alpha * of_total, of_total, *of_affine]

    return by_rows(
        work,
        [dy, x, gx],
        [gamma],
        [dx, dgx],
        statistics=[mean, rstd],
        sums=[dgamma, dbeta],
        axes=gamma.rank,
    )
