"""EmbeddingBag: one row for each run of indices."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.gathering import slices_at
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.indexing.runs import fold_runs
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import chip_may_differ, device_fault
from aclnn_py.operators.kit.registry import operator

# Any other mode takes the maximum.
_SUM, _MEAN = 0, 1


def _bags(
    table: Array, rows: Array, bounds: Array, scales: Array | None, mode: int, padding: int
) -> tuple[Array, Array, Array, Array | None]:
    """Each bag's row, each index's bag, each bag's size, and the rows that its maxima came from."""
    if bounds[0] != 0 or np.any(np.diff(bounds) < 0) or bounds[-1] > rows.size:
        raise device_fault(f"offsets must rise from 0 to at most {rows.size}")
    count = len(bounds) - 1
    owners = np.repeat(np.arange(count), np.diff(bounds))
    members = np.flatnonzero(rows[: owners.size] != padding)
    chosen = in_range(rows[members], len(table), "indices")
    sizes = np.bincount(owners[members], minlength=count)

    def vectors(at: Array) -> Array:
        found = widen(slices_at(table, chosen[at], 0))
        if mode == _SUM and scales is not None:
            found *= widen(scales.flat[members[at]])[:, None]
        return found

    output, winners = np.zeros((count, table.shape[1]), np.float32), None
    if mode in (_SUM, _MEAN):
        fold_runs(np.add, output, sizes, vectors)
    else:
        output[sizes > 0] = -np.inf
        fold_runs(np.maximum, output, sizes, vectors)

        def if_winning(at: Array) -> Array:
            found = vectors(at)
            wins = (found == output[owners[members[at]]]) | np.isnan(found)
            return np.where(wins, at[:, None], chosen.size)

        first = np.full(output.shape, chosen.size)
        fold_runs(np.minimum, first, sizes, if_winning)
        winners = np.append(chosen, 0)[first]
    if mode == _MEAN:
        output /= np.maximum(sizes, 1).astype(np.float32)[:, None]
    return output, np.pad(owners, (0, rows.size - owners.size)), sizes, winners


def _rule(
    chip: Chip,
    weight: TensorArg,
    indices: TensorArg,
    offsets: TensorArg,
    by_frequency: bool,
    mode: int,
    sparse: bool,
    scales: TensorArg | None,
    has_end: bool,
    padding: int,
) -> tuple[Output, Output, Output, Output]:
    count = max(offsets.size - has_end, 0)
    shape = (count, *weight.shape[1:])
    dtype = dt.INT64 if dt.INT64 in (indices.dtype, offsets.dtype) else dt.INT32
    unused = (0 if chip.is_950 else count,)
    return (
        Output(shape, weight.dtype),
        Output((indices.size,), dtype),
        Output((offsets.size if chip.is_950 else count,), dtype),
        Output(unused, dtype, is_filled=False) if mode in (_SUM, _MEAN) else Output(shape, dtype),
    )


@operator(
    "aclnnEmbeddingBag",
    _rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="main",
    note="maxIndices of a sum or mean",
    defaults={
        "scaleGradByFreq": False,
        "mode": _SUM,
        "sparse": False,
        "includeLastOffset": False,
        "paddingIdx": -1,
    },
)
def embedding_bag(
    chip: Chip,
    weight: TensorArg,
    indices: TensorArg,
    offsets: TensorArg,
    by_frequency: bool,
    mode: int,
    sparse: bool,
    scales: TensorArg | None,
    has_end: bool,
    padding: int,
    output: TensorArg,
    owners: TensorArg,
    sizes: TensorArg,
    winners: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, weight)
    checks.require_dtype(dt.INTEGERS, indices, offsets)
    wide = indices.dtype in dt.INDEXES or offsets.dtype in dt.INDEXES
    checks.require(wide, "indices or offsets must be int32 or int64")
    checks.require_same_dtype(weight, scales, output)
    checks.require_dtype(dt.INDEXES, owners, sizes, winners)
    checks.require_rank((2,), weight)
    checks.require_max_rank(indices, scales, limit=2 if chip.is_950 else 1)
    checks.require_max_rank(offsets, owners, sizes, limit=1)
    if scales is not None:
        checks.require(chip.is_950 or mode == _SUM, "perSampleWeights needs mode 0, the sum")
        checks.require(scales.size == indices.size, "perSampleWeights needs a value for each index")
    checks.require(offsets.size >= has_end, "offsets is empty, so it has no last offset")
    options = by_frequency, mode, sparse, scales, has_end, padding
    folded, _, counted, _ = _rule(chip, weight, indices, offsets, *options)
    count, slots = folded.shape[0], counted.shape[0]
    takes_max = mode not in (_SUM, _MEAN)
    checks.require_shape(folded.shape, output, winners if takes_max else None)
    checks.require(owners.size in (0, indices.size), "offset2bag needs 0 values or one an index")
    checks.require(sizes.size == slots, f"bagSize is {sizes.shape}; it needs {slots} values")
    if not takes_max and not chip.is_950:
        checks.require(winners.size == count, f"maxIndices needs {count} values")
    if weight.is_empty or output.is_empty:
        return NOTHING
    if indices.is_empty:
        chip_may_differ("aclnnEmbeddingBag: with no indices, the chip leaves its outputs unwritten")

    def kernel(
        table: Array, rows: Array, starts: Array, factors: Array | None
    ) -> tuple[Array | None, ...]:
        bounds = starts.reshape(-1).astype(np.int64)
        bounds = bounds if has_end else np.append(bounds, rows.size)
        rows = rows.reshape(-1).astype(np.int64)
        vectors, bag_of, lengths, best = _bags(table, rows, bounds, factors, mode, padding)
        return vectors, bag_of, np.pad(lengths, (0, slots - count)), best

    writes = (output, owners if owners.size else None, sizes, winners if takes_max else None)
    return Launch(kernel, (weight, indices, offsets, scales), writes, needs_workspace=True)
