"""Tables of vectors: looking rows up, their gradient, and one-hot rows."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.indexing.runs import fold_runs, runs_of
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import filling
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.norms import limit_norms

_NO_PADDING = 2**64 - 1
_GRADIENT_INDEX_DTYPES = tuple(dtype for dtype in dt.ORDERED if dtype is not dt.BFLOAT16)
_CLASS_DTYPES = PerChip(dt.INDEXES, (*dt.INDEXES, dt.UINT8))
_HOT = (dt.FLOAT32, dt.FLOAT16, *dt.INDEXES)
_HOT_DTYPES = PerChip(_HOT, (*_HOT, dt.INT8, dt.UINT8))


def _embedding_rule(chip: Chip, weight: TensorArg, indices: TensorArg) -> Output:
    return Output((*indices.shape, *weight.shape[1:]), weight.dtype)


@operator("aclnnEmbedding", _embedding_rule, dtypes=dt.STANDARD, checks="all")
def embedding(chip: Chip, weight: TensorArg, indices: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dt.STANDARD, weight)
    checks.require_same_dtype(weight, out)
    checks.require_dtype(dt.INDEXES, indices)
    checks.require_max_rank(weight, indices, out)
    message = f"out is {out.shape}; it must be indices' {indices.shape} and one more dimension"
    checks.require(out.rank and out.shape[:-1] == indices.shape, message)
    if weight.is_empty or indices.is_empty:
        return NOTHING
    checks.require_rank((2,), weight, status=checks.LATE)
    checks.require_shape(_embedding_rule(chip, weight, indices).shape, out, status=checks.LATE)

    def kernel(table: Array, rows: Array) -> Array:
        return slices_at(table, in_range(rows, len(table), "indices"), 0)

    return Launch(kernel, (weight, indices), (out,))


def _table_rule(
    chip: Chip, grad: TensorArg, indices: TensorArg, weights: int, *others: Any
) -> Output:
    return Output((weights, *grad.shape[-1:]), grad.dtype)


@operator(
    "aclnnEmbeddingDenseBackward",
    _table_rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"paddingIdx": _NO_PADDING, "scaleGradByFreq": False},
)
def embedding_dense_backward(
    chip: Chip,
    grad: TensorArg,
    indices: TensorArg,
    weights: int,
    padding: int,
    by_frequency: bool,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad, out)
    checks.require_dtype(_GRADIENT_INDEX_DTYPES, indices)
    checks.require_rank(range(1, checks.MAX_RANK + 1), grad)
    checks.require_max_rank(indices)
    width = grad.shape[-1]
    message = f"grad is {grad.shape}; it needs a row for each of the {indices.size} indices"
    checks.require(not width or math.prod(grad.shape[:-1]) == indices.size, message)
    checks.require_shape(_table_rule(chip, grad, indices, weights).shape, out)
    checks.require_plain_format(grad, indices, out)
    if grad.is_empty:
        return filling(0, out)

    def kernel(gradient: Array, positions: Array, table: Array) -> None:
        rows = positions.reshape(-1).astype(np.int64)
        # The padding index is unsigned, so a row of -1 is padding when it is all ones.
        kept = np.flatnonzero(rows.view(np.uint64) != np.uint64(padding))
        order, used, counts = runs_of(in_range(rows[kept], weights, "indices"))
        vectors, members = gradient.reshape(-1, width), kept[order]
        sums = np.zeros((used.size, width), np.float32)
        fold_runs(np.add, sums, counts, lambda chosen: widen(vectors[members[chosen]]))
        if by_frequency:
            sums /= counts[:, None].astype(np.float32)
        table[...] = 0
        table[used] = cast(sums, out.dtype)

    return Launch(kernel, (grad, indices), (out,), fills_outputs=True, needs_workspace=True)


@operator(
    "aclnnEmbeddingRenorm", inout=1, dtypes=dt.FLOATS, checks="main", defaults={"normType": 2.0}
)
def embedding_renorm(
    chip: Chip, weight: TensorArg, indices: TensorArg, limit: float, p: float
) -> Launch:
    checks.require_dtype(dt.FLOATS, weight)
    checks.require_dtype(dt.INDEXES, indices)
    checks.require_rank((2,), weight)
    checks.require_max_rank(indices)
    checks.require_plain_format(weight, indices)

    def kernel(positions: Array, table: Array) -> None:
        rows = np.unique(in_range(positions, len(table), "indices"))
        table[rows] = limit_norms(table[rows], 0, p, limit)

    if weight.is_empty or indices.is_empty:
        return NOTHING
    return Launch(kernel, (indices,), (weight,), fills_outputs=True, needs_workspace=True)


def _one_hot_rule(
    chip: Chip, self: TensorArg, classes: int, on: TensorArg, off: TensorArg, axis: int
) -> Output:
    checks.require(-1 <= axis <= self.rank, f"axis is {axis}; it must be in -1..{self.rank}")
    axis %= self.rank + 1
    return Output((*self.shape[:axis], classes, *self.shape[axis:]), on.dtype)


@operator("aclnnOneHot", _one_hot_rule, dtypes=_CLASS_DTYPES, checks="all", defaults={"axis": -1})
def one_hot(
    chip: Chip,
    self: TensorArg,
    classes: int,
    on: TensorArg,
    off: TensorArg,
    axis: int,
    out: TensorArg,
) -> Launch:
    """A class out of range is no fault here: its row is all off."""
    checks.require_dtype(dtypes_on(chip, _CLASS_DTYPES), self)
    checks.require_dtype(dtypes_on(chip, _HOT_DTYPES), out)
    checks.require_same_dtype(out, on, off)
    checks.require_max_rank(on, off, out)
    least = int(self.is_empty)
    checks.require(classes >= least, f"numClasses is {classes}; it must be at least {least}")
    checks.require_shape(_one_hot_rule(chip, self, classes, on, off, axis).shape, out)
    if out.is_empty:
        return NOTHING
    checks.require(on.size and off.size, "onValue and offValue need an element", checks.LATE)

    def kernel(labels: Array, on_value: Array, off_value: Array, result: Array) -> None:
        result[...] = off_value.flat[0]
        hot = (labels >= 0) & (labels.astype(np.int64) < classes)
        np.moveaxis(result, axis, -1)[hot, labels[hot]] = on_value.flat[0]

    return Launch(kernel, (self, on, off), (out,), fills_outputs=True)
