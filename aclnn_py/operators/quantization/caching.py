"""Quantises new tokens into their places in a cache."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal, device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.static import along

# By the updates' dtype, those of the scales and the zero points.
_CACHE_FACTORS = {dt.FLOAT16: (dt.FLOAT32, dt.INT32), dt.BFLOAT16: (dt.BFLOAT16, dt.BFLOAT16)}
_CACHE_DEFAULTS = {"axis": -2, "quantAxis": -1, "reduction": 1}


@operator(
    "aclnnInplaceQuantScatter",
    inout=1,
    dtypes=[dt.INT8],
    checks="main",
    note="no pairs of indices",
    defaults=_CACHE_DEFAULTS,
)
def quant_scatter(
    chip: Chip,
    cache: TensorArg,
    starts: TensorArg,
    updates: TensorArg,
    scales: TensorArg,
    zeros: TensorArg | None,
    axis: int,
    quant_axis: int,
    reduction: int,
) -> Launch:
    checks.require_dtype([dt.INT8], cache)
    return _scatter(chip, cache, starts, updates, scales, zeros, axis, quant_axis, reduction)


@operator(
    "aclnnInplaceQuantScatterV2",
    inout=1,
    dtypes=PerChip((), (dt.INT8, *dt.FLOAT8S)),
    checks="page",
    note="no pairs of indices; no hybrid rounding",
    defaults={**_CACHE_DEFAULTS, "roundMode": "rint"},
)
def quant_scatter_v2(
    chip: Chip,
    cache: TensorArg,
    starts: TensorArg,
    updates: TensorArg,
    scales: TensorArg,
    zeros: TensorArg | None,
    axis: int,
    quant_axis: int,
    reduction: int,
    rounding: str,
) -> Launch:
    checks.require_dtype((dt.INT8, *dt.FLOAT8S) if chip.is_950 else (), cache)
    codes.rounding_for(cache.dtype, rounding, status=checks.INVALID)
    return _scatter(chip, cache, starts, updates, scales, zeros, axis, quant_axis, reduction)


def _scatter(
    chip: Chip,
    cache: TensorArg,
    starts: TensorArg,
    updates: TensorArg,
    scales: TensorArg,
    zeros: TensorArg | None,
    axis: int,
    quant_axis: int,
    reduction: int,
) -> Launch:
    checks.require_dtype(dt.INDEXES, starts)
    checks.require_dtype(dt.HALVES, updates)
    for dtype, factors in zip(_CACHE_FACTORS[updates.dtype], (scales, zeros), strict=True):
        checks.require_dtype([dtype], factors)
    checks.require_rank([cache.rank], updates)
    if cache.is_empty or updates.is_empty:
        return NOTHING
    if starts.rank == 2:
        raise not_emulated("indices in pairs")
    if flaw := _scatter_flaw(
        chip, cache, starts, updates, scales, zeros, axis, quant_axis, reduction
    ):
        return refused_in_phase_two(Refusal(flaw))
    axis %= cache.rank

    def kernel(
        firsts: Array, values: Array, steps: Array, origins: Array | None, out: Array
    ) -> None:
        places = firsts.astype(np.int64)[:, None] + np.arange(values.shape[axis])
        if places.min() < 0 or places.max() >= out.shape[axis]:
            raise device_fault(
                f"indices reach {places.min()}..{places.max()}, but selfRef has {out.shape[axis]} "
                "positions"
            )
        scaled = widen(values) / along(steps, -1, cache.rank)
        if origins is not None:
            scaled += along(origins, -1, cache.rank)
        rows = np.moveaxis(codes.encode(scaled, cache.dtype), axis, 1)
        np.moveaxis(out, axis, 1)[np.arange(len(rows))[:, None], places] = rows

    return Launch(kernel, [starts, updates, scales, zeros], [cache], fills_outputs=True)


def _scatter_flaw(
    chip: Chip,
    cache: TensorArg,
    starts: TensorArg,
    updates: TensorArg,
    scales: TensorArg,
    zeros: TensorArg | None,
    axis: int,
    quant_axis: int,
    reduction: int,
) -> str:
    rank = cache.rank
    if (
        not (0 < axis < rank - 1 or -rank < axis < -1)
        or quant_axis not in (-1, rank - 1)
        or reduction != 1
    ):
        return (
            f"axis is {axis}, quantAxis {quant_axis} and reduction {reduction}; they must be "
            "neither the first axis nor the last, the last, and 1"
        )
    sizes = enumerate(zip(updates.shape, cache.shape, strict=True))
    fits = all(
        part <= whole if at in (0, axis % rank) else part == whole for at, (part, whole) in sizes
    )
    if not fits or starts.shape != updates.shape[:1]:
        return (
            f"updates is {updates.shape}, indices {starts.shape} and selfRef {cache.shape}; each "
            "update needs an index, and may be shorter than selfRef only along axis"
        )
    width = cache.shape[-1]
    if scales.size != width or (zeros or scales).size != width or (width % 32 and not chip.is_950):
        return (
            f"the last axis is {width}; it needs as many scales and zero points, and on the 910B "
            "a multiple of 32"
        )
    return ""
