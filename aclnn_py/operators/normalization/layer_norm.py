"""Layer and RMS normalisation, over a tensor's last axes."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization import shared
from aclnn_py.operators.normalization.shared import column, shaped_for


class _Rows(NamedTuple):
    """A tensor as rows that are normalised one by one."""

    number: int
    length: int

    def view(self, values: Array) -> Array:
        return widen(values).reshape(1, self.number, self.length)


def _rows_of(input: TensorArg, normalized: Shape, status: int = checks.INVALID) -> _Rows:
    checks.require_max_rank(input)
    checks.require(
        normalized and input.shape[-len(normalized) :] == normalized,
        f"{input.name} is {input.shape}; it must end in the normalised shape, {normalized}",
        status,
    )
    return _Rows(math.prod(input.shape[: -len(normalized)]), math.prod(normalized))


def _per_row(input: TensorArg, normalized: Shape) -> Output:
    kept = input.rank - len(normalized)
    return Output(tuple(n if axis < kept else 1 for axis, n in enumerate(input.shape)), dt.FLOAT32)


def _layer_rule(
    chip: Chip, input: TensorArg, normalized: Shape, *others: Any
) -> tuple[Output, ...]:
    return like(input), _per_row(input, normalized), _per_row(input, normalized)


def _layer_backward_rule(
    chip: Chip, grad: TensorArg, input: TensorArg, normalized: Shape, *others: Any
) -> tuple[Output | None, ...]:
    of_affine = Output(normalized, dt.FLOAT32)
    return shared.selected(others[-1], like(input), of_affine, of_affine)


@operator(
    "aclnnFastLayerNorm",
    _layer_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"eps": shared.EPS},
)
@operator(
    "aclnnLayerNorm",
    _layer_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"eps": shared.EPS},
)
def layer_norm(
    chip: Chip,
    input: TensorArg,
    normalized: Shape,
    weight: TensorArg | None,
    bias: TensorArg | None,
    eps: float,
    out: TensorArg,
    mean_out: TensorArg | None,
    rstd_out: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.FLOATS, input, weight, bias, out, mean_out, rstd_out)
    shared.require_float32_or_like(input, weight, bias)
    checks.require_same_dtype(weight, bias)
    checks.require_max_rank(mean_out, rstd_out)
    rows = _rows_of(input, normalized)
    checks.require_shape(normalized, weight, bias)
    checks.require_same_shape(input, out)
    statistics = [None if each is None or each.is_empty else each for each in (mean_out, rstd_out)]
    if chip.is_950:
        checks.require_shape(_per_row(input, normalized).shape, *statistics)
        checks.require_same_shape(mean_out, rstd_out)
    if input.is_empty:
        return shared.statistics_of_nothing(*statistics) if rows.number else NOTHING
    checks.require_size(rows.number, *statistics, status=checks.LATE)

    def kernel(x: Array, gamma: Array | None, beta: Array | None) -> tuple[Array, ...]:
        result, mean, variance = shared.centre(rows.view(x))
        rstd = shared.reciprocal_std(variance, eps)
        result *= rstd
        result *= column(gamma, 1).T
        result += column(beta).T
        result = cast(result, input.dtype).reshape(out.shape)
        return result, shaped_for(statistics[0], mean), shaped_for(statistics[1], rstd)

    return Launch(kernel, [input, weight, bias], [out, *statistics])


@operator(
    "aclnnLayerNormBackward",
    _layer_backward_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=shared.ALL_GRADIENTS,
)
def layer_norm_backward(
    chip: Chip,
    grad_out: TensorArg,
    input: TensorArg,
    normalized: Shape,
    mean: TensorArg,
    rstd: TensorArg,
    weight: TensorArg | None,
    bias: TensorArg | None,
    mask: tuple[bool, ...],
    grad_input: TensorArg | None,
    grad_weight: TensorArg | None,
    grad_bias: TensorArg | None,
) -> Launch:
    given = [grad_input, grad_weight, grad_bias]
    outputs = shared.wanted_outputs(mask, given, checks.NULL)
    checks.require_dtype(dt.FLOATS, grad_out, input, mean, rstd, weight, bias, *given)
    checks.require_same_dtype(grad_out, input)
    shared.require_float32_or_like(input, weight)
    checks.require_max_rank(mean, *outputs)
    rows = _rows_of(input, normalized)
    checks.require_shape(normalized, weight, bias)
    checks.require_same_shape(input, grad_out, outputs[0])
    checks.require_same_shape(mean, rstd)
    checks.require_size(rows.number, mean)
    checks.require_size(rows.length, *outputs[1:])

    def kernel(
        incoming: Array, x: Array, means: Array, rstds: Array, gamma: Array | None
    ) -> tuple[Array, ...]:
        grad = rows.view(incoming)
        standardized = (rows.view(x) - column(means)) * column(rstds)
        of_weight, of_bias = (grad * standardized).sum(axis=1), grad.sum(axis=1)
        of_input = shared.through_statistics(grad * column(gamma, 1).T, standardized, column(rstds))
        return tuple(map(shaped_for, outputs, (of_input, of_weight, of_bias)))

    if not rows.length:
        return NOTHING
    return Launch(kernel, [grad_out, input, mean, rstd, weight], outputs)


def _rms_rows(x: TensorArg, gamma: TensorArg, rstd: TensorArg) -> _Rows:
    # CANN generates these two operators' entry points, so their shapes are judged by the tiling.
    checks.require_dtype(dt.FLOATS, x, gamma)
    shared.require_float32_or_like(x, gamma)
    checks.require_dtype([dt.FLOAT32], rstd)
    rows = _rows_of(x, gamma.shape, checks.TILING)
    checks.require_size(rows.number, rstd, status=checks.TILING)
    return rows


def _rms_rule(chip: Chip, x: TensorArg, gamma: TensorArg, eps: float) -> tuple[Output, Output]:
    return like(x), _per_row(x, gamma.shape)


def _rms_backward_rule(
    chip: Chip, dy: TensorArg, x: TensorArg, rstd: TensorArg, gamma: TensorArg
) -> tuple[Output, Output]:
    return like(x), like(gamma, dt.FLOAT32)


@operator(
    "aclnnRmsNorm", _rms_rule, out=2, dtypes=dt.FLOATS, checks="main", defaults={"epsilon": 1e-6}
)
def rms_norm(
    chip: Chip, x: TensorArg, gamma: TensorArg, eps: float, out: TensorArg, rstd_out: TensorArg
) -> Launch:
    checks.require_same_dtype(x, out)
    rows = _rms_rows(x, gamma, rstd_out)
    checks.require_same_shape(x, out, status=checks.TILING)
    checks.require(not eps < 0, f"epsilon is {eps}; it cannot be negative", checks.TILING)

    def kernel(values: Array, weight: Array) -> tuple[Array, Array]:
        values = rows.view(values)
        rstd = shared.reciprocal_std(shared.total(values, values) / rows.length, eps)
        return shaped_for(out, values * rstd * column(weight).T), shaped_for(rstd_out, rstd)

    return NOTHING if x.is_empty else Launch(kernel, [x, gamma], [out, rstd_out])


@operator("aclnnRmsNormGrad", _rms_backward_rule, out=2, dtypes=dt.FLOATS, checks="main")
def rms_norm_grad(
    chip: Chip,
    dy: TensorArg,
    x: TensorArg,
    rstd: TensorArg,
    gamma: TensorArg,
    dx: TensorArg,
    dgamma: TensorArg,
) -> Launch:
    checks.require_same_dtype(x, dy, dx)
    checks.require_dtype([dt.FLOAT32], dgamma)
    rows = _rms_rows(x, gamma, rstd)
    checks.require_same_shape(x, dy, dx, status=checks.TILING)
    checks.require_same_shape(gamma, dgamma, status=checks.TILING)

    def kernel(incoming: Array, values: Array, rstds: Array, weight: Array) -> tuple[Array, Array]:
        grad, scaled = rows.view(incoming), rows.view(values) * column(rstds)
        weighted = grad * column(weight).T
        of_x = (weighted - scaled * shared.total(weighted, scaled) / rows.length) * column(rstds)
        return shaped_for(dx, of_x), shaped_for(dgamma, (grad * scaled).sum(axis=1))

    return Launch(kernel, [dy, x, rstd, gamma], [dx, dgamma]) if rows.length else NOTHING
