"""Distances between the rows of matrices."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import broadcast_shapes
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import filling, length_along, require_result
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.norms import p_norm


def _require_order(p: float) -> None:
    checks.require(p >= 0, f"p is {p}; it cannot be negative")


def _cdist_rule(chip: Chip, x1: TensorArg, x2: TensorArg, *others: Any) -> Output:
    batch = broadcast_shapes(x1.shape[:-2], x2.shape[:-2])
    if batch is None or min(x1.rank, x2.rank) < 2 or x1.shape[-1] != x2.shape[-1]:
        raise Refusal(
            f"x1 is {x1.shape} and x2 is {x2.shape}; "
            "they must be matrices whose batches broadcast and whose rows are equally long"
        )
    return Output((*batch, x1.shape[-2], x2.shape[-2]), x1.dtype)


def _differences(a: Array, b: Array) -> Iterator[tuple[slice, Array]]:
    """Some rows of `a` at a time, less every row of `b`: (..., columns, those rows, b's rows)."""
    firsts, seconds = (np.ascontiguousarray(widen(each).swapaxes(-1, -2)) for each in (a, b))
    batches = math.prod(np.broadcast_shapes(a.shape[:-2], b.shape[:-2]))
    for rows in slices(a.shape[-2], batches * math.prod(b.shape[-2:])):
        yield rows, firsts[..., rows, None] - seconds[..., None, :]


def _distances(a: Array, b: Array, p: float) -> Array:
    if p == 2 and np.isfinite(a).all() and np.isfinite(b).all():
        return _euclidean(a.astype(np.float64), b.astype(np.float64))
    blocks = [p_norm(block, (block.ndim - 3,), p)[..., 0, :, :] for _, block in _differences(a, b)]
    return np.concatenate(blocks, -2)


def _euclidean(a: Array, b: Array) -> Array:
    """By a product in float64. Rows so close that even this would cancel are subtracted."""
    a_squares, b_squares = np.square(a).sum(-1), np.square(b).sum(-1)
    squares = (-2 * a) @ b.swapaxes(-1, -2)
    squares += a_squares[..., None]
    squares += b_squares[..., None, :]
    close = np.flatnonzero(squares < 1e-6 * a_squares[..., None])
    a, b = (np.broadcast_to(each, squares.shape[:-2] + each.shape[-2:]) for each in (a, b))
    for block in slices(close.size, a.shape[-1]):
        *batch, first, second = pairs = np.unravel_index(close[block], squares.shape)
        squares[pairs] = np.square(a[(*batch, first)] - b[(*batch, second)]).sum(-1)
    return np.asarray(np.sqrt(squares.astype(np.float32)))


@operator(
    "aclnnCdist",
    _cdist_rule,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"p": 2.0, "compute_mode": 2},
)
def cdist(chip: Chip, x1: TensorArg, x2: TensorArg, p: float, mode: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS, x1)
    checks.require_same_dtype(x1, x2, out)
    checks.require_rank(range(2, checks.MAX_RANK + 1), x1, x2, out)
    _require_order(p)
    checks.require(p != 2 or mode == 2, f"compute_mode is {mode}; when p is 2 it must be 2")
    if 0 in (*x1.shape[:-1], *x2.shape[:-1]) and x1.shape[-1] == x2.shape[-1]:
        return NOTHING
    shape = _cdist_rule(chip, x1, x2).shape
    require_result(shape, out, status=checks.LATE)
    if x1.is_empty:
        return filling(0, out)

    def kernel(a: Array, b: Array) -> Array:
        return _distances(a, b, p).reshape(out.shape)

    return Launch(kernel, (x1, x2), (out,), needs_workspace=True)


def _slopes(differences: Array, distances: Array, p: float) -> Array:
    """The derivatives of a p-norm, taken as zero where it has none."""
    sizes = np.abs(differences)
    if p == 0:
        return np.zeros_like(sizes)
    if p == -1 or math.isinf(p):
        shares = (sizes == sizes.max(-3, keepdims=True)).astype(np.float32)
    else:
        shares = np.where((sizes == 0) | (distances == 0), 0, (sizes / distances) ** (p - 1))
    return np.asarray(np.sign(differences) * shares)


@operator("aclnnCdistBackward", like_second, dtypes=dt.FLOATS, checks="main")
def cdist_backward(
    chip: Chip,
    grad: TensorArg,
    x1: TensorArg,
    x2: TensorArg,
    distances: TensorArg,
    p: float,
    out: TensorArg,
) -> Launch:
    """A `p` of -1 stands for infinity."""
    checks.require_dtype(dt.FLOATS, grad)
    checks.require_same_dtype(grad, x1, x2, distances, out)
    checks.require_rank(range(2, 8), grad)
    checks.require_rank((grad.rank,), x1, x2)
    shape = _cdist_rule(chip, x1, x2).shape
    checks.require_shape(shape, grad, distances)
    checks.require_same_shape(x1, out)
    if p != -1:
        _require_order(p)
    if grad.is_empty or x1.is_empty:
        return NOTHING
    checks.require_shape((*shape[:-1], x1.shape[-1]), out, status=checks.LATE)

    def kernel(upstream: Array, a: Array, b: Array, lengths: Array) -> Array:
        upstream, lengths = widen(upstream)[..., None, :, :], widen(lengths)[..., None, :, :]
        blocks = [
            (_slopes(block, lengths[..., rows, :], p) * upstream[..., rows, :]).sum(-1)
            for rows, block in _differences(a, b)
        ]
        return np.concatenate(blocks, -1).swapaxes(-1, -2)

    return Launch(kernel, (grad, x1, x2, distances), (out,), needs_workspace=True)


def _pdist_rule(chip: Chip, self: TensorArg, p: float) -> Output:
    return Output((math.comb(length_along(self, 0), 2),), self.dtype)


@operator(
    "aclnnPdist",
    _pdist_rule,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="all",
    unlisted_on="950",
    defaults={"p": 2.0},
)
def pdist(chip: Chip, self: TensorArg, p: float, out: TensorArg) -> Launch:
    checks.require_dtype(dt.FLOATS_BUT_BF16, self)
    checks.require_rank((2,), self)
    count = self.shape[0]
    checks.require_output(_pdist_rule(chip, self, p), out)
    _require_order(p)
    if self.is_empty or out.is_empty:
        return filling(0, out)

    def kernel(x: Array) -> Array:
        blocks = []
        for rows in slices(count, count, 1 << 20):
            found = _distances(x[rows], x[rows.start :], p)
            blocks.append(found[~np.tri(*found.shape, dtype=np.bool_)])
        return np.concatenate(blocks)

    return Launch(kernel, (self,), (out,), needs_workspace=True)
