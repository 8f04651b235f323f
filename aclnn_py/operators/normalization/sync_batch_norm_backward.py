"""The steps of SyncBatchNorm's gradient, between which the ranks exchange their sums."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.normalization import shared
from aclnn_py.operators.normalization.shared import column, total
from aclnn_py.operators.normalization.sync_batch_norm import (
    by_channel,
    for_each_channel,
    require_channels,
    statistics_dtype,
)


def _reduce_backward_rule(
    chip: Chip, grad: TensorArg, input: TensorArg, mean: TensorArg, *others: Any
) -> tuple[Output | None, ...]:
    *_, of_input, of_weight, of_bias = others
    outputs = [for_each_channel(input, statistics_dtype(input, mean))] * 4
    return shared.selected((of_input, of_input, of_weight, of_bias), *outputs)


@operator(
    "aclnnBatchNormReduceBackward",
    _reduce_backward_rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"inputG": True, "weightG": True, "biasG": True},
)
def batch_norm_reduce_backward(
    chip: Chip,
    grad: TensorArg,
    input: TensorArg,
    mean: TensorArg,
    invstd: TensorArg,
    weight: TensorArg | None,
    of_input: bool,
    of_weight: bool,
    of_bias: bool,
    *outputs: TensorArg | None,
) -> Launch:
    flags = {"sumDy": of_input, "sumDyXmu": of_input, "gradWeight": of_weight, "gradBias": of_bias}
    written = []
    for (name, wanted), out in zip(flags.items(), outputs, strict=True):
        checks.require(out or not wanted, f"{name} is asked for, but is NULL", checks.NULL)
        written.append(out if wanted else None)
    checks.require_dtype(dt.FLOATS, grad, input, mean, invstd, *written)
    checks.require_same_dtype(grad, input)
    checks.require_same_format(grad, input)
    checks.require_plain_format(grad, input, mean, invstd, *written)
    checks.require_rank(range(2, checks.MAX_RANK + 1), grad)
    require_channels(input, *written)
    if grad.is_empty or input.is_empty or mean.is_empty or invstd.is_empty:
        return Launch(lambda: (0, 0, 0, 0), [], written) if chip.is_950 else NOTHING
    checks.require_same_shape(grad, input, status=checks.LATE)
    checks.require_size(input.shape[1], mean, invstd, status=checks.LATE)

    def kernel(upstream: Array, x: Array, means: Array, invstds: Array) -> list[Array]:
        upstream = by_channel(upstream)
        plain, centred = total(upstream), total(upstream, by_channel(x) - column(means))
        return [sums[:, 0] for sums in (plain, centred, centred * column(invstds), plain)]

    return Launch(kernel, [grad, input, mean, invstd], written, needs_workspace=True)


@operator("aclnnBatchNormElemtBackward", like_second, dtypes=dt.FLOATS, checks="all")
def batch_norm_elemt_backward(
    chip: Chip,
    grad: TensorArg,
    input: TensorArg,
    mean: TensorArg,
    invstd: TensorArg,
    weight: TensorArg | None,
    sum_dy: TensorArg,
    sum_dy_xmu: TensorArg,
    counter: TensorArg,
    grad_input: TensorArg,
) -> Launch:
    per_channel = mean, invstd, sum_dy, sum_dy_xmu
    checks.require_dtype(dt.FLOATS, grad, input, weight, *per_channel, grad_input)
    checks.require_dtype((dt.FLOAT32, dt.FLOAT16, dt.INT32), counter)
    checks.require_plain_format(grad, input, grad_input)
    checks.require_max_rank(counter)
    checks.require_same_shape(input, grad, grad_input)
    require_channels(input, weight, *per_channel)

    def kernel(upstream: Array, x: Array, scale: Array | None, sizes: Array, *sums: Array) -> Array:
        means, invstds, plain, centred = map(column, sums)
        count = sizes.astype(np.float32).sum()
        through = (plain + (by_channel(x) - means) * (invstds * invstds * centred)) / count
        result: Array = (by_channel(upstream) - through) * (invstds * column(scale, 1))
        return result.reshape(x.shape)

    reads = [grad, input, weight, counter, *per_channel]
    return Launch(kernel, reads, [grad_input], needs_workspace=True)
