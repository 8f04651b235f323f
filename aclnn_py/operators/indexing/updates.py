"""Writing whole blocks into a tensor where an index says, as contiguous caches are updated."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along, with_length
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator

_UPDATED = (*dt.FLOATS, dt.INT8)
_EIGHT_BITS = (dt.UINT8, *dt.FLOAT8S)
_DTYPES = PerChip((*_UPDATED, dt.INT32), (*_UPDATED, dt.INT32, *_EIGHT_BITS))
_ND_DTYPES = PerChip(
    (*dt.FLOATS, *dt.SIGNED_INTEGERS, dt.BOOL), (*_UPDATED, dt.INT64, dt.BOOL, *_EIGHT_BITS)
)
_LIST_DTYPES = (*_UPDATED, dt.INT16, dt.INT32, dt.UINT8, dt.UINT16, dt.UINT32)


def _window_axis(shape: Shape, updates: TensorArg, axis: int) -> int:
    """Each of the updates is a window of one of `shape[0]` tensors, along one of the other axes."""
    rank = len(shape)
    message = f"axis is {axis}; it must name an axis of updates, {updates.shape}, after the first"
    checks.require(0 < abs(axis) < rank, message, TILING)
    axis %= rank
    checks.require(
        with_length(updates.shape, axis, 0)[1:] == with_length(shape, axis, 0)[1:]
        and all(updates.shape[each] <= shape[each] for each in (0, axis)),
        f"updates is {updates.shape}; it must be {shape}, or shorter along axes 0 and {axis}",
        TILING,
    )
    return axis


@operator(
    "aclnnInplaceScatterUpdate", inout=1, dtypes=_DTYPES, checks="main", defaults={"axis": -2}
)
def scatter_update(
    chip: Chip, data: TensorArg, indices: TensorArg, updates: TensorArg, axis: int
) -> Launch:
    """An index is where a window starts, or a pair of the batch and that."""
    checks.require_dtype(dtypes_on(chip, _DTYPES), data)
    checks.require_dtype(dt.INDEXES, indices)
    checks.require_same_dtype(data, updates)
    for tensor in (data, indices, updates):
        checks.require(not tensor.is_empty, f"{tensor.name} is {tensor.shape}; it cannot be empty")
    checks.require_rank((data.rank,), updates)
    count = length_along(updates, 0)
    checks.require_rank((0, 1, 2) if count == 1 else (1, 2), indices)
    message = f"indices is {indices.shape}; it must be ({count},) or ({count}, 2)"
    spare = length_along(indices, 0) - count
    try:
        axis = _window_axis(data.shape, updates, axis)
        fits = indices.shape[1:] in ((), (2,)) and (spare == 0 if chip.is_950 else spare >= 0)
        checks.require(fits, message)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)
    if spare:
        chip_may_differ(f"aclnnInplaceScatterUpdate: {message}. The rest is ignored")
    length = updates.shape[axis]

    def kernel(places: Array, new: Array, target: Array) -> None:
        places = places.reshape(count + spare, -1)[:count]
        starts = in_range(places[:, -1], data.shape[axis] - length + 1, "indices")
        batches = (
            in_range(places[:, 0], len(target), "indices")
            if indices.rank == 2
            else np.arange(count)
        )
        window = batches[:, None], starts[:, None] + np.arange(length)
        target.swapaxes(axis, 1)[window] = new.swapaxes(axis, 1)

    return Launch(kernel, (indices, updates), (data,), fills_outputs=True)


@operator("aclnnScatterList", inout=1, dtypes=_LIST_DTYPES, checks="page", defaults={"axis": -2})
def scatter_list(
    chip: Chip,
    tensors: Sequence[TensorArg],
    indices: TensorArg,
    updates: TensorArg,
    mask: TensorArg | None,
    reduce: str | None,
    axis: int,
) -> Launch:
    """An index is where a window starts, or a pair of that and how much of it to write."""
    checks.require_dtype(_LIST_DTYPES, updates)
    checks.require_same_dtype(updates, *tensors)
    checks.require_dtype(dt.INDEXES, indices)
    checks.require_dtype((dt.UINT8,), mask)
    checks.require(reduce in (None, "update"), f"reduce is {reduce!r}; it must be 'update'")
    count = len(tensors)
    checks.require(
        count and updates.shape[:1] == (count,) and indices.shape in ((count,), (count, 2)),
        f"updates is {updates.shape} and indice is {indices.shape}; each needs an entry for each "
        f"of the {count} tensors",
        TILING,
    )
    checks.require_same_shape(*tensors, status=TILING)
    checks.require_shape((count,), mask, status=TILING)
    axis = _window_axis((count, *tensors[0].shape), updates, axis) - 1

    def kernel(places: Array, new: Array, chosen: Array | None, targets: list[Array]) -> None:
        members = np.arange(count) if chosen is None else np.flatnonzero(chosen)
        places, most = places.reshape(count, -1)[members], new.shape[axis + 1]
        lengths = (
            in_range(places[:, 1], most + 1, "indice")
            if indices.rank == 2
            else np.full(members.size, most)
        )
        room = targets[0].shape[axis] + 1
        starts = in_range(places[:, 0], room, "indice")
        in_range(starts + lengths, room, "the end of a window")
        for member, start, length in zip(members, starts, lengths, strict=True):
            window = new[member].swapaxes(axis, 0)[:length]
            targets[member].swapaxes(axis, 0)[start : start + length] = window

    return Launch(kernel, (indices, updates, mask), (tensors,), fills_outputs=True)


@operator(
    "aclnnScatterNdUpdate",
    inout=1,
    dtypes=_ND_DTYPES,
    checks="main",
    note="which of two equal indices wins",
)
def scatter_nd_update(chip: Chip, var: TensorArg, indices: TensorArg, updates: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _ND_DTYPES), var)
    checks.require_dtype(dt.INDEXES, indices)
    checks.require_same_dtype(var, updates)
    if var.is_empty or indices.is_empty or updates.is_empty:
        return NOTHING
    message = f"indices is {indices.shape}; its rows must be coordinates in varRef, {var.shape}"
    try:
        checks.require(indices.rank and indices.shape[-1] <= var.rank, message)
        depth = indices.shape[-1]
        shape = (*indices.shape[:-1], *var.shape[depth:])
        if updates.size != math.prod(shape):  # the kernels look at nothing else
            checks.require_shape(shape, updates)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)

    def kernel(coordinates: Array, new: Array, target: Array) -> None:
        places, rows = coordinates.reshape(-1, depth), new.reshape(-1, *var.shape[depth:])
        inside = np.all((places >= 0) & (places < var.shape[:depth]), 1)
        if not inside.all():
            chip_may_differ(
                "aclnnScatterNdUpdate: an index is out of range, which the vendor's page forbids. "
                "It is skipped, as the chip skips one that lies outside all of varRef"
            )
            places, rows = places[inside], rows[inside]
        target[tuple(places.T)] = rows

    return Launch(kernel, (indices, updates), (var,), fills_outputs=True, needs_workspace=True)
