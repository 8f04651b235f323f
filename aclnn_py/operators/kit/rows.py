"""Runs a kernel on cache-sized blocks of rows, so that its temporaries stay small."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import store, widen
from aclnn_py.operators.kit.parallel import map_blocks, tiles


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
