"""The steps of SyncBatchNorm, between which the ranks exchange their statistics."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization import shared
from aclnn_py.operators.normalization.shared import column, total

_NO_BFLOAT16_ON_910B = PerChip(dt.FLOATS_BUT_BF16, dt.FLOATS)
_GATHER_DEFAULTS = {"momentum": 0.1, "eps": shared.EPS}


def by_channel(values: Array) -> Array:
    return widen(values).reshape(*values.shape[:2], math.prod(values.shape[2:]))


def for_each_channel(input: TensorArg, dtype: DType = dt.FLOAT32) -> Output:
    return Output(input.shape[1:2], dtype)


def statistics_dtype(input: TensorArg, mean: TensorArg) -> DType:
    return dt.FLOAT16 if input.dtype is mean.dtype is dt.FLOAT16 else dt.FLOAT32


def require_channels(input: TensorArg, *per_channel: TensorArg | None) -> None:
    checks.require_rank(range(2, checks.MAX_RANK + 1), input)
    checks.require(input.shape[1], f"{input.name} is {input.shape}, with no channels")
    checks.require_shape(for_each_channel(input).shape, *per_channel)


def _stats_rule(chip: Chip, input: TensorArg, eps: float) -> tuple[Output, Output]:
    return for_each_channel(input), for_each_channel(input)


@operator(
    "aclnnBatchNormStats",
    _stats_rule,
    out=2,
    dtypes=_NO_BFLOAT16_ON_910B,
    checks="all",
    defaults={"eps": shared.EPS},
)
def batch_norm_stats(
    chip: Chip, input: TensorArg, eps: float, mean: TensorArg, invstd: TensorArg
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _NO_BFLOAT16_ON_910B), input)
    checks.require_dtype((dt.FLOAT32,), mean, invstd)
    checks.require_plain_format(input, mean, invstd)
    require_channels(input, mean, invstd)
    if input.is_empty:
        return shared.statistics_of_nothing(mean, invstd)

    def kernel(values: Array) -> tuple[Array, Array]:
        _, means, variances = shared.centre(by_channel(values))
        return means[:, 0], shared.reciprocal_std(variances[:, 0], eps)

    return Launch(kernel, [input], [mean, invstd], needs_workspace=True)


def _reduce_rule(chip: Chip, x: TensorArg) -> tuple[Output, Output]:
    channels = x.shape[-1:] if x.format is Format.NHWC else x.shape[1:2]
    return Output(channels, dt.FLOAT32, Format.ND), Output(channels, dt.FLOAT32, Format.ND)


@operator("aclnnBatchNormReduce", _reduce_rule, out=2, dtypes=dt.FLOATS, checks="all")
def batch_norm_reduce(chip: Chip, x: TensorArg, sums: TensorArg, squares: TensorArg) -> Launch:
    if x.is_empty or sums.is_empty or squares.is_empty:
        return Launch(lambda: (0, 0), [], [sums, squares])
    checks.require_dtype(dt.FLOATS, x)
    checks.require_format((Format.NCHW, Format.NHWC), x)
    checks.require_format((Format.ND,), sums, squares)
    checks.require_rank((4,), x)
    checks.require_output(_reduce_rule(chip, x)[0], sums, squares)

    def kernel(values: Array) -> tuple[Array, Array]:
        values = by_channel(np.moveaxis(values, 3, 1) if x.format is Format.NHWC else values)
        return total(values)[:, 0], total(values, values)[:, 0]

    return Launch(kernel, [x], [sums, squares], needs_workspace=True)


def _elemt_rule(chip: Chip, input: TensorArg | None, *others: Any) -> Output:
    if input is None:
        raise Refusal("input is NULL, and it is required")
    return like(input)


@operator(
    "aclnnBatchNormElemt",
    _elemt_rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"mean": ..., "invstd": ..., "eps": shared.EPS},
)
def batch_norm_elemt(
    chip: Chip,
    input: TensorArg | None,
    weight: TensorArg | None,
    bias: TensorArg | None,
    mean: TensorArg | None,
    invstd: TensorArg | None,
    eps: float,
    output: TensorArg | None,
) -> Launch:
    """`invstd` holds `eps` already."""
    if input is None or mean is None or invstd is None or output is None:
        raise Refusal("input, mean, invstd or output is NULL, and they are required")
    checks.require_dtype(dt.FLOATS, input, weight, bias, mean, invstd, output)
    checks.require_same_format(input, output)
    checks.require_plain_format(input)
    checks.require_same_shape(input, output)
    require_channels(input, weight, bias, mean, invstd)

    def kernel(x: Array, scale: Array | None, shift: Array | None, *statistics: Array) -> Array:
        means, invstds = map(column, statistics)
        result: Array = (by_channel(x) - means) * (invstds * column(scale, 1)) + column(shift)
        return result.reshape(x.shape)

    return Launch(kernel, [input, weight, bias, mean, invstd], [output], needs_workspace=True)


def _gathered(
    count: Array, mean: Array, variance: Array, momentum: float, eps: float, *running: Array | None
) -> tuple[Array | None, ...]:
    """The mean and invstd of all ranks, then the running mean and variance."""
    latest = zip(running, (mean, variance * count / (count - 1)), strict=True)
    updated = [
        None if old is None else widen(old) * (1 - momentum) + new * momentum for old, new in latest
    ]
    return mean, shared.reciprocal_std(variance, eps), *updated


def _with_counts_rule(
    chip: Chip, input: TensorArg, mean: TensorArg, *others: Any
) -> tuple[Output, ...]:
    return (for_each_channel(input, statistics_dtype(input, mean)),) * 2


@operator(
    "aclnnBatchNormGatherStatsWithCounts",
    _with_counts_rule,
    out=2,
    inout="runningMean runningVar",
    dtypes=dt.FLOATS,
    checks="all",
    defaults=_GATHER_DEFAULTS,
)
def batch_norm_gather_stats_with_counts(
    chip: Chip,
    input: TensorArg,
    mean: TensorArg,
    invstd: TensorArg,
    running_mean: TensorArg | None,
    running_var: TensorArg | None,
    momentum: float,
    eps: float,
    counts: TensorArg,
    mean_all: TensorArg,
    invstd_all: TensorArg,
) -> Launch:
    written = [mean_all, invstd_all, running_mean, running_var]
    checks.require_dtype(dt.FLOATS, input, mean, invstd, counts, *written)
    checks.require_plain_format(input, mean, invstd, counts)
    checks.require_rank(range(2, checks.MAX_RANK + 1), input)
    checks.require_rank((1,), counts)
    checks.require_shape((counts.size, input.shape[1]), mean, invstd)
    checks.require_shape(for_each_channel(input).shape, *written)
    if mean.is_empty:
        return shared.statistics_of_nothing(mean_all, invstd_all)
    if running_mean is None:
        written[-1] = None

    def kernel(means: Array, invstds: Array, sizes: Array, *running: Array | None) -> Any:
        means, count = widen(means), widen(sizes).sum()
        shares = column(sizes) / count
        overall = (means * shares).sum(0)
        spreads = 1 / widen(invstds) ** 2 - np.float32(eps) + (means - overall) ** 2
        return _gathered(count, overall, (spreads * shares).sum(0), momentum, eps, *running)

    return Launch(kernel, [mean, invstd, counts, *written[2:]], written, needs_workspace=True)


def _gather_rule(chip: Chip, sums: TensorArg, *others: Any) -> tuple[Output, ...]:
    return (for_each_channel(sums, sums.dtype),) * 2


@operator(
    "aclnnSyncBatchNormGatherStats",
    _gather_rule,
    out=2,
    inout="mean variance",
    dtypes=_NO_BFLOAT16_ON_910B,
    checks="all",
    defaults=_GATHER_DEFAULTS,
)
def sync_batch_norm_gather_stats(
    chip: Chip,
    sums: TensorArg,
    squares: TensorArg,
    counts: TensorArg,
    mean: TensorArg,
    variance: TensorArg,
    momentum: float,
    eps: float,
    batch_mean: TensorArg,
    batch_invstd: TensorArg,
) -> Launch:
    dtypes = dtypes_on(chip, _NO_BFLOAT16_ON_910B)
    checks.require_dtype(dtypes, sums, batch_mean)
    checks.require_dtype((*dtypes, dt.INT32), counts)
    checks.require_same_dtype(sums, squares, mean, variance)
    checks.require_same_dtype(batch_mean, batch_invstd)
    checks.require_plain_format(sums, squares, counts, mean, variance)
    checks.require_rank((2,), sums)
    checks.require_same_shape(sums, squares)
    checks.require_shape(sums.shape[:1], counts)
    written = [batch_mean, batch_invstd, mean, variance]
    checks.require_shape(for_each_channel(sums).shape, *written)
    checks.require(sums.shape[0], f"{sums.name} is {sums.shape}, with no ranks")

    def kernel(firsts: Array, seconds: Array, sizes: Array, *running: Array) -> Any:
        count = sizes.astype(np.int32).sum().astype(np.float32)
        overall = widen(firsts).sum(0) / count
        spread = widen(seconds).sum(0) / count - overall * overall
        return _gathered(count, overall, spread, momentum, eps, *running)

    return Launch(kernel, [sums, squares, counts, mean, variance], written)
