"""The steps of SyncBatchNorm."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NAN,
    accepted,
    nulls,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling

IMAGES = (2, 3, 4, 5)


def channels(names: str, dtype: DTypeLike = "float32") -> dict[str, TensorCase]:
    return {name: tensor(3, dtype, between=(0.5, 1.5)) for name in names.split()}


def over_channels(function: Callable[..., Any], x: Array) -> Array:
    return np.array([function(x[:, channel]) for channel in range(x.shape[1])])


def spread(values: Array | None, x: Array, default: float = 0) -> Any:
    return default if values is None else values.reshape(-1, *[1] * (x.ndim - 2))


def _floats_of(chip: Chip) -> tuple[dt.DType, ...]:
    return dt.FLOATS if chip.is_950 else dt.FLOATS_BUT_BF16


def _stats(call: Arguments) -> Expected:
    if not call.input.size:
        return {"mean": np.zeros(3), "invstd": np.full(3, NAN)}
    return {
        "mean": cancelling(over_channels(np.mean, call.input)),
        "invstd": cancelling((over_channels(np.var, call.input) + call.eps) ** -0.5),
    }


@samples("aclnnBatchNormStats", _stats)
def batch_norm_stats(chip: Chip) -> Iterator[Case]:
    base = valid(input=tensor(IMAGES), eps=1e-3, **channels("mean invstd"))
    yield from sweep(lambda dtype: retyped(base, 0, input=dtype), _floats_of(chip))
    yield reshaped(base, 0, "a matrix", input=(7, 3))
    yield reshaped(base, 0, "an empty batch", input=(0, 3, 2))
    yield reshaped(base, INVALID, "no channels", input=(2, 0), mean=0, invstd=0)
    yield reshaped(base, INVALID, "too many means", mean=4)
    yield retyped(base, INVALID, "statistics in float16", invstd="float16")
    yield from nulls(base, "input", "mean")
    yield reshaped(base, input=3)
    yield relabelled(base, input="FRACTAL_NZ")


def _sums(call: Arguments) -> Expected:
    x = call.x if call.x.shape[1] == 3 else call.x.swapaxes(1, 3)
    sums = {"sum": over_channels(np.sum, x), "squareSum": over_channels(np.sum, x * x)}
    return {name: cancelling(values, x.size) for name, values in sums.items()}


@samples("aclnnBatchNormReduce", _sums)
def batch_norm_reduce(chip: Chip) -> Iterator[Case]:
    base = valid(x=tensor(IMAGES), **channels("sum squareSum"))
    yield from sweep(lambda dtype: retyped(base, 0, x=dtype), dt.FLOATS)
    yield accepted(base, "channels last", x=tensor((2, 4, 5, 3), format="NHWC"))
    yield reshaped(base, 0, "an empty batch", x=(0, 3, 4, 5))
    yield relabelled(base, x="ND")
    yield reshaped(base, INVALID, "too many sums", sum=4)
    yield from nulls(base, "x", "squareSum")
    yield relabelled(base, sum="NCHW")
    yield relabelled(reshaped(base, x=(2, 3, 4)), x="NCHW")


def _normalised(call: Arguments) -> Expected:
    x = call.input
    standard = (x - spread(call.mean, x)) * spread(call.invstd, x)
    return {"output": cancelling(standard * spread(call.weight, x, 1) + spread(call.bias, x))}


@samples("aclnnBatchNormElemt", _normalised)
def batch_norm_elemt(chip: Chip) -> Iterator[Case]:
    others = channels("weight bias mean invstd")
    base = valid(input=tensor(IMAGES), eps=1e-5, output=tensor(IMAGES), **others)
    yield from sweep(lambda dtype: retyped(base, 0, input=dtype, output=dtype), dt.FLOATS)
    yield accepted(base, "no weight or bias", weight=None, bias=None)
    yield reshaped(base, 0, "a matrix", input=(4, 3), output=(4, 3))
    yield reshaped(base, 0, "an empty batch", input=(0, 3), output=(0, 3))
    yield reshaped(base, INVALID, "a weight too short", weight=2)
    yield relabelled(base, output="ND")
    yield from nulls(base, "input", "invstd", status=INVALID)
    yield relabelled(base, input="FRACTAL_NZ", output="FRACTAL_NZ")
    yield reshaped(base, output=(2, 3, 5, 4))


def _overall(call: Arguments, count: float, sums: Array, squares: Array, names: str) -> Expected:
    mean = sums / count
    variance = squares / count - mean**2
    mean_name, invstd_name, *running = names.split()
    results = {mean_name: mean, invstd_name: (variance + call.eps) ** -0.5}
    for name, latest in zip(running, (mean, variance * count / (count - 1)), strict=True):
        if call[name] is not None:
            results[name] = call[name] + call.momentum * (latest - call[name])
    return {name: cancelling(values) for name, values in results.items()}


def _with_counts(call: Arguments) -> Expected:
    if not call.counts.size:
        return {"meanAll": np.zeros(3), "invstdAll": np.full(3, NAN)}
    squares = call.counts @ (call.invstd**-2 - call.eps + call.mean**2)
    names = "meanAll invstdAll runningMean runningVar"
    return _overall(call, call.counts.sum(), call.counts @ call.mean, squares, names)


@samples("aclnnBatchNormGatherStatsWithCounts", _with_counts)
def batch_norm_gather_stats_with_counts(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return valid(
            input=tensor(IMAGES, dtype),
            mean=tensor((2, 3), dtype),
            invstd=tensor((2, 3), dtype, between=(0.5, 2)),
            momentum=0.25,
            eps=1e-3,
            counts=tensor_of([40, 7], dtype),
            **channels("runningMean runningVar meanAll invstdAll", dtype),
        )

    base = make("float32")
    yield from sweep(make, dt.FLOATS)
    yield accepted(base, "no running statistics", runningMean=None, runningVar=None)
    yield reshaped(base, 0, "no ranks", mean=(0, 3), invstd=(0, 3), counts=0)
    yield reshaped(base, INVALID, "a count too many", counts=3)
    yield retyped(base, INVALID, "whole counts", counts="int32")
    yield from nulls(base, "counts", "meanAll")
    yield relabelled(base, mean="FRACTAL_NZ")
    yield reshaped(base, input=3)
    yield reshaped(base, counts=(2, 1))
    yield reshaped(base, runningVar=4)


def _from_sums(call: Arguments) -> Expected:
    sums = call.totalSum.sum(0), call.totalSquareSum.sum(0)
    return _overall(call, call.sampleCount.sum(), *sums, "batchMean batchInvstd mean variance")


@samples("aclnnSyncBatchNormGatherStats", _from_sums)
def sync_batch_norm_gather_stats(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike) -> Case:
        return valid(
            totalSum=tensor((2, 3), dtype),
            totalSquareSum=tensor((2, 3), dtype, between=(8, 16)),
            sampleCount=tensor_of([9, 4], "int32"),
            momentum=0.25,
            eps=2**-10,
            **channels("mean variance batchMean batchInvstd", dtype),
        )

    base = make("float32")
    yield from sweep(make, _floats_of(chip))
    yield accepted(base, "counts as floats", sampleCount=tensor_of([9, 4]))
    yield reshaped(base, INVALID, "no ranks", totalSum=(0, 3), totalSquareSum=(0, 3), sampleCount=0)
    yield retyped(base, INVALID, "a mean of another dtype", mean="float16")
    yield from nulls(base, "totalSum", "variance")
    yield retyped(base, sampleCount="int64")
    yield reshaped(base, sampleCount=3)
    yield retyped(base, batchInvstd="float16")
    yield reshaped(base, batchMean=4)
    yield relabelled(base, totalSum="FRACTAL_NZ")
    yield reshaped(base, totalSum=3)
    yield reshaped(base, totalSquareSum=(3, 3))
