"""Bringing equal indices together, and combining the rows of each run of them."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.parallel import slices


def stable_order(keys: Array) -> Array:
    """A stable argsort of a vector of integers."""
    if not keys.size or (max(int(keys.max()), -int(keys.min())) + 1) * keys.size >= 2**63:
        return np.argsort(keys, kind="stable")
    # Keys that carry their own position are distinct, so NumPy's far quicker sort will do.
    return np.sort(keys.astype(np.int64) * keys.size + np.arange(keys.size)) % keys.size


def runs_of(keys: Array) -> tuple[Array, Array, Array]:
    """The order that sorts the keys, the distinct ones, and how often each occurs."""
    order = stable_order(keys)
    ordered = keys[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: keys.size])
    return order, ordered[starts], np.diff(starts, append=keys.size)


def fold_runs(
    ufunc: np.ufunc, totals: Array, counts: Array, fetch: Callable[[Array], Array]
) -> None:
    """Combine `counts[i]` rows into `totals[i]`. The runs lie end to end; `fetch` reads rows.

    `ufunc.at` and `reduceat` take rows an element at a time. Here a long run is folded by itself
    and the short ones advance together, so the steps grow with the root of the number of rows.
    """
    starts = np.cumsum(counts) - counts
    width, short = math.prod(totals.shape[1:]), math.isqrt(int(counts.sum()))
    for run in np.flatnonzero(counts > short):
        total = totals[run : run + 1]
        for block in slices(int(counts[run]), width):
            rows = fetch(starts[run] + np.arange(block.start, block.stop))
            ufunc(total, ufunc.reduce(rows, 0, totals.dtype), out=total)
    counts = np.where(counts > short, 0, counts)
    for block in slices(len(totals), width):
        part, first, lengths = totals[block], starts[block], counts[block]
        shortest = int(lengths.min())
        for step in range(shortest):
            ufunc(part, fetch(first + step), out=part)
        for step in range(shortest, int(lengths.max())):
            going = np.flatnonzero(lengths > step)
            part[going] = ufunc(part[going], fetch(first[going] + step))
