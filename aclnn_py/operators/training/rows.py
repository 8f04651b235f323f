"""Runs a kernel on cache-sized blocks of rows, so that its temporaries stay small."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.parallel import map_blocks, tiles
from aclnn_py.operators.normalization.shared import reciprocal_std


def fill_rows(
    work: Callable[..., Sequence[Array]],
    inputs: Sequence[Array | None],
    outputs: Sequence[Array | None],
    axes: int = 1,
) -> list[Array]:
    """A row is the last `axes` axes of the first input. The others broadcast against its rows.

    `work` gets widened blocks. It returns a block for each output, which is like the first input
    or holds one value for each row, and then any terms, whose sums over the blocks are returned.
    """
    assert inputs[0] is not None
    shape = inputs[0].shape
    outer, per_row = shape[:-axes], (*shape[:-axes], *[1] * axes)
    spread = [
        x if x is None or x.shape == shape else np.broadcast_to(x, (*outer, *x.shape[-axes:]))
        for x in inputs
    ]
    # Statistics come in several shapes, and a strided one cannot be reshaped in place.
    staged = [x if x is None or x.shape == shape else np.empty(per_row, x.dtype) for x in outputs]

    def run(tile: tuple[slice, ...]) -> Sequence[Array]:
        results = work(*(None if x is None else widen(x[tile]) for x in spread))
        for stage, result in zip(staged, results, strict=False):
            if stage is not None:
                store(stage[tile], result)
        return results[len(staged) :]

    terms = map_blocks(run, tiles(outer, math.prod(shape[-axes:])))
    for output, stage in zip(outputs, staged, strict=True):
        if output is not None and stage is not None and stage is not output:
            output[...] = stage.reshape(output.shape)
    return [functools.reduce(np.add, column) for column in zip(*terms, strict=True)]


def by_rows(
    work: Callable[..., Sequence[Array]],
    cut: Sequence[TensorArg | None],
    whole: Sequence[TensorArg | None],
    outputs: Sequence[TensorArg | None],
    *,
    statistics: Sequence[TensorArg] = (),
    sums: Sequence[TensorArg] = (),
    axes: int = 1,
) -> Launch:
    """`fill_rows` as a launch. `work` gets blocks of `cut` and of `statistics`, then `whole`."""

    def kernel(blocked: list[Any], per_row: list[Array], shared: list[Any], *written: Any) -> None:
        shape = (*blocked[0].shape[:-axes], *[1] * axes)
        inputs = [*blocked, *(each.reshape(shape) for each in per_row)]
        settings = [None if each is None else widen(each) for each in shared]
        totals = fill_rows(
            lambda *blocks: work(*blocks, *settings), inputs, written[: len(outputs)], axes
        )
        for target, total in zip(written[len(outputs) :], totals, strict=True):
            store(target, total.reshape(target.shape))

    return Launch(
        kernel, [cut, statistics, whole], [*outputs, *sums], fills_outputs=True, elementwise=True
    )


def mean_of_product(first: Array, second: Array, axes: int = 1) -> Array:
    """Over the last axes, which are kept. NumPy sums them pairwise, as the chips do."""
    mean: Array = (first * second).mean(tuple(range(-axes, 0)), keepdims=True)
    return mean


def standardized(x: Array, axes: int, epsilon: float) -> tuple[Array, Array, Array]:
    """A new array of rows with no mean and unit variance, the means and the rstds."""
    mean = x.mean(tuple(range(-axes, 0)), keepdims=True)
    result = x - mean
    rstd = reciprocal_std(mean_of_product(result, result, axes), epsilon)
    result *= rstd
    return result, mean, rstd


def through_rows(grad: Array, standard: Array, rstd: Array, axes: int) -> Array:
    """The gradient of `standardized`'s input, from that of its result."""
    result: Array = grad - standard * mean_of_product(grad, standard, axes)
    result -= grad.mean(tuple(range(-axes, 0)), keepdims=True)
    result *= rstd
    return result


def one_per_row(x: TensorArg, gamma: TensorArg) -> Output:
    """The rule of a statistic over the axes that gamma spans."""
    kept = x.rank - gamma.rank
    return Output(tuple(n if axis < kept else 1 for axis, n in enumerate(x.shape)), dt.FLOAT32)


def require_ends_in(x: TensorArg, gamma: TensorArg) -> None:
    message = f"{x.name} is {x.shape}; it must end in {gamma.name}'s shape, {gamma.shape}"
    checks.require(gamma.rank and x.shape[-gamma.rank :] == gamma.shape, message, TILING)
