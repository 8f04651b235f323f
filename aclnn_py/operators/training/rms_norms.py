"""RMS normalisation, fused with the residual sum before it, and Gemma's form of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import by_rows
from aclnn_py.operators.normalization.last_axes import mean_of_product, one_per_row, require_ends_in
from aclnn_py.operators.normalization.shared import reciprocal_std

_EPSILON = {"epsilon": 1e-6}


def _rstd(x: Array, axes: int, epsilon: float) -> Array:
    return reciprocal_std(mean_of_product(x, x, axes), epsilon)


def _check_tiling(x: TensorArg, gamma: TensorArg, epsilon: float) -> None:
    checks.require_max_rank(x)
    require_ends_in(x, gamma)
    checks.require(not epsilon < 0, f"epsilon is {epsilon}; it must not be negative", TILING)


def _summing(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    axes: int,
    epsilon: float,
    outputs: Sequence[TensorArg | None],
) -> Launch:
    """`outputs` are the result, rstd and the sum, and perhaps the result in float32."""
    # The 910B adds float16 in float16, and rounds before gamma unless it widens bfloat16.
    sum_dtype = dt.FLOAT16 if x1.dtype is dt.FLOAT16 and not chip.is_950 else dt.FLOAT32
    result_dtype = dt.FLOAT32 if chip.is_950 else x1.dtype
    widens = len(outputs) > 3

    def work(first: Array, second: Array, weight: Array) -> list[Array]:
        total = round_to(first + second, sum_dtype)
        rstd = _rstd(total, axes, epsilon)
        result = round_to(total * rstd, sum_dtype if widens else result_dtype)
        result *= weight.reshape(total.shape[-axes:])
        return [result, rstd, total, *([round_to(result, result_dtype)] if widens else [])]

    return by_rows(work, [x1, x2], [gamma], outputs, axes=axes)


def _add_rule(
    chip: Chip, x1: TensorArg, x2: TensorArg, gamma: TensorArg, epsilon: float
) -> tuple[Output, ...]:
    return like(x1), one_per_row(x1, gamma), like(x1)


@operator("aclnnAddRmsNorm", _add_rule, out=3, dtypes=dt.FLOATS, checks="main", defaults=_EPSILON)
def add_rms_norm(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    epsilon: float,
    y: TensorArg,
    rstd: TensorArg | None,
    x: TensorArg | None,
) -> Launch:
    """Without rstdOut it takes 16-bit floats only, and gamma as one row."""
    checks.require(x or not rstd, "xOut is NULL, so rstdOut must be too", checks.NULL)
    checks.require_dtype(dt.FLOATS if rstd else dt.HALVES, x1)
    checks.require_same_dtype(x1, x2, gamma, y, x)
    checks.require_dtype([dt.FLOAT32], rstd)
    checks.require_rank(range(1, 9), x1, gamma)
    checks.require_same_shape(x1, x2, y, x)
    if x1.is_empty or gamma.is_empty:
        return NOTHING
    checks.require_size(math.prod(one_per_row(x1, gamma).shape), rstd, status=checks.LATE)
    try:
        if rstd is None:
            checks.require_shape((1, x1.shape[-1]), gamma)
        else:
            _check_tiling(x1, gamma, epsilon)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)
    return _summing(chip, x1, x2, gamma, gamma.rank if rstd else 1, epsilon, [y, rstd, x])


def _check_generated(
    x1: TensorArg, x2: TensorArg, gamma: TensorArg, epsilon: float, rstd: TensorArg
) -> None:
    checks.require_same_dtype(x1, x2, gamma)
    checks.require_same_shape(x1, x2, status=TILING)
    _check_tiling(x1, gamma, epsilon)
    checks.require_dtype([dt.FLOAT32], rstd)
    checks.require_shape(one_per_row(x1, gamma).shape, rstd, status=TILING)


def _inplace_rule(
    chip: Chip, x1: TensorArg, x2: TensorArg, gamma: TensorArg, epsilon: float
) -> Output:
    return one_per_row(x1, gamma)


@operator(
    "aclnnInplaceAddRmsNorm",
    _inplace_rule,
    inout=2,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_EPSILON,
)
def inplace_add_rms_norm(
    chip: Chip, x1: TensorArg, x2: TensorArg, gamma: TensorArg, epsilon: float, rstd: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, x1)
    _check_generated(x1, x2, gamma, epsilon, rstd)
    if x1.is_empty:
        return NOTHING
    return _summing(chip, x1, x2, gamma, gamma.rank, epsilon, [x1, rstd, x2])


def _cast_rule(chip: Chip, x1: TensorArg, *others: Any) -> tuple[Output, ...]:
    return like(x1, dt.FLOAT32), *_add_rule(chip, x1, *others)


@operator(
    "aclnnAddRmsNormCast", _cast_rule, out=4, dtypes=dt.HALVES, checks="main", defaults=_EPSILON
)
def add_rms_norm_cast(
    chip: Chip,
    x1: TensorArg,
    x2: TensorArg,
    gamma: TensorArg,
    epsilon: float,
    wide: TensorArg,
    y: TensorArg,
    rstd: TensorArg,
    x: TensorArg,
) -> Launch:
    checks.require_dtype(dt.HALVES, x1)
    checks.require_same_dtype(x1, y, x)
    checks.require_dtype([dt.FLOAT32], wide)
    _check_generated(x1, x2, gamma, epsilon, rstd)
    checks.require_same_shape(x1, wide, y, x, status=TILING)
    if x1.is_empty:
        return NOTHING
    return _summing(chip, x1, x2, gamma, gamma.rank, epsilon, [y, rstd, x, wide])


def _gemma_rule(chip: Chip, x: TensorArg, gamma: TensorArg, epsilon: float) -> tuple[Output, ...]:
    return like(x), one_per_row(x, gamma)


@operator(
    "aclnnGemmaRmsNorm", _gemma_rule, out=2, dtypes=dt.FLOATS, checks="main", defaults=_EPSILON
)
def gemma_rms_norm(
    chip: Chip, x: TensorArg, gamma: TensorArg, epsilon: float, y: TensorArg, rstd: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, y, None if chip.is_950 and gamma.dtype is dt.FLOAT32 else gamma)
    checks.require_dtype([dt.FLOAT32], rstd)
    _check_tiling(x, gamma, epsilon)
    checks.require_same_shape(x, y, status=TILING)
    checks.require_size(math.prod(one_per_row(x, gamma).shape), rstd, status=TILING)

    def work(values: Array, weight: Array) -> list[Array]:
        scale = _rstd(values, gamma.rank, epsilon)
        return [values * scale * (1 + weight), scale]

    return NOTHING if x.is_empty else by_rows(work, [x], [gamma], [y, rstd], axes=gamma.rank)
