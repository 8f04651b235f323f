"""Positions by rank along the last axis. NaN ranks above every number; ties keep their order."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.dtypes import Array

# In lanes this short, sorting is quicker than selecting.
_SHORT = 16


def order_of(lanes: Array, descending: bool = False) -> Array:
    if not descending:
        return np.argsort(lanes, -1, kind="stable")
    return np.asarray(lanes.shape[-1] - 1 - order_of(lanes[..., ::-1])[..., ::-1])


def _is_selectable(lanes: Array) -> bool:
    return lanes.shape[-1] > _SHORT and bool(lanes.size) and not np.isnan(lanes.max())


def top_positions(lanes: Array, k: int, largest: bool = True) -> Array:
    """The first `k` of `order_of`, without sorting the others."""
    length = lanes.shape[-1]
    if not 0 < 2 * k <= length or not _is_selectable(lanes):
        return order_of(lanes, largest)[..., :k]
    rows = np.ascontiguousarray(lanes).reshape(-1, length)
    rank = length - k if largest else k - 1
    last = np.partition(rows, rank, -1)[:, rank, None]
    flat: Array = np.flatnonzero(rows >= last if largest else rows <= last)
    if flat.size > len(rows) * k:  # drop each row's latest ties for the last place
        owners = flat // length
        ties = rows.take(flat) == last[owners, 0]
        counts, seen = np.bincount(owners), np.cumsum(ties)
        later_ties = seen[np.cumsum(counts) - 1][owners] - seen
        flat = flat[~ties | (later_ties >= counts[owners] - k)]
    flat = flat.reshape(-1, k)
    ranked = np.take_along_axis(flat, order_of(rows.take(flat), largest), -1)
    return np.reshape(ranked % length, (*lanes.shape[:-1], k))


def position_at(lanes: Array, rank: int) -> Array:
    """One column of `order_of`, without sorting."""
    if not _is_selectable(lanes):
        return order_of(lanes)[..., rank, None]
    value = np.partition(lanes, rank, -1)[..., rank, None]
    ties = lanes == value
    counts = np.count_nonzero(ties, -1).reshape(-1)
    earlier = np.cumsum(counts) - counts + rank - np.count_nonzero(lanes < value, -1).reshape(-1)
    return np.reshape(np.flatnonzero(ties)[earlier] % lanes.shape[-1], value.shape)
