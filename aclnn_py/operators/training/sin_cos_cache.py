"""Rotary embedding from a table of positions, also in the multimodal form, mrope."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import fill_rows
from aclnn_py.operators.training.rotation import HALF, INTERLEAVE, rotated

_DEFAULTS = {"isNeoxStyle": True}


def _rule(
    chip: Chip, positions: TensorArg, query: TensorArg, key: TensorArg, *others: Any
) -> tuple[Output, Output]:
    return like(query), like(key)


def _check_sizes(
    positions: TensorArg,
    query: TensorArg,
    key: TensorArg,
    cache: TensorArg,
    sections: Shape,
    head_size: int,
) -> None:
    tokens, width, step = query.shape[0], cache.shape[1], 64 // query.dtype.nbytes(1)
    checks.require_shape((len(sections), tokens) if sections else (tokens,), positions)
    message = (
        f"queryIn is {query.shape} and keyIn is {key.shape}; they must hold heads of {head_size}"
    )
    checks.require(not query.shape[1] % head_size and not key.shape[1] % head_size, message)
    checks.require(
        0 < width <= head_size and not width % step and not head_size % step,
        f"cosSinCache is {cache.shape} and headSize is {head_size}; in {query.dtype} both widths "
        f"must be multiples of {step}, and the cache's must not be the larger",
    )
    message = f"mropeSection is {list(sections)}; it needs 3 or 4 sizes that add up to {width // 2}"
    fits = len(sections) in (3, 4) and min(sections) >= 0 and sum(sections) == width // 2
    checks.require(fits or not sections, message)


def _sources(sections: Shape, half: int, *, taking_turns: bool) -> Array:
    """For each frequency, the row of positions that it is read at."""
    if not (sections and taking_turns):
        return np.repeat(np.arange(len(sections) or 1), sections or half)
    rows = np.zeros(half, np.intp)
    for row in (1, 2):
        rows[row : 3 * sections[row] : 3] = row
    return rows


@operator(
    "aclnnRopeWithSinCosCacheV2",
    _rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="page",
    defaults={**_DEFAULTS, "cacheMode": 0},
)
def rope_v2(
    chip: Chip,
    positions: TensorArg,
    query: TensorArg,
    key: TensorArg,
    cache: TensorArg,
    mrope: Shape | None,
    head_size: int,
    is_neox: bool,
    cache_mode: int,
    query_out: TensorArg,
    key_out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.INDEXES, positions)
    checks.require_dtype(dt.FLOATS, query)
    checks.require_same_dtype(query, key, cache, query_out, key_out)
    checks.require_rank([2], query, key, cache)
    checks.require_shape((query.shape[0], key.shape[1]), key, key_out)
    checks.require_same_shape(query, query_out)
    checks.require(head_size > 0, f"headSize is {head_size}; it must be above zero")
    sections = tuple(mrope) if mrope and any(mrope) else ()
    if sections and positions.rank == 1:
        # torch_npu's default for it is a dangling pointer.
        chip_may_differ(f"positions is one row, so we ignore mropeSection, {list(sections)}")
        sections = ()
    message = f"cacheMode is {cache_mode}; it must be 0, or 1 with at most three sections"
    checks.require(cache_mode == 0 or (cache_mode == 1 and len(sections) < 4), message)
    try:
        _check_sizes(positions, query, key, cache, sections, head_size)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)
    if not query.shape[0]:
        return NOTHING
    width, mode = cache.shape[1], HALF if is_neox else INTERLEAVE
    sources = _sources(sections, width // 2, taking_turns=cache_mode == 1)

    def work(heads: Array, cos: Array, sin: Array) -> list[Array]:
        return [
            np.concatenate([rotated(heads[..., :width], cos, sin, mode), heads[..., width:]], -1)
        ]

    def kernel(places: Array, table: Array, *inputs: Array) -> tuple[Array, ...]:
        outside = places[(places < 0) | (places >= len(table))]
        if outside.size:
            raise device_fault(
                f"positions holds {outside[0]}, but cosSinCache has {len(table)} rows"
            )
        rows = np.atleast_2d(places)[sources].T[:, None]
        columns = np.arange(width // 2)
        halves = (widen(table[rows, start + columns]) for start in (0, width // 2))
        tables = [np.tile(x, 2) if is_neox else x.repeat(2, -1) for x in halves]
        results = tuple(np.empty(x.shape, x.dtype) for x in inputs)
        for x, result in zip(inputs, results, strict=True):
            shape = (len(x), x.shape[1] // head_size, head_size)
            fill_rows(work, [x.reshape(shape), *tables], [result.reshape(shape)])
        return results

    return Launch(kernel, [positions, cache, query, key], [query_out, key_out])


@operator(
    "aclnnRopeWithSinCosCache", _rule, out=2, dtypes=dt.FLOATS, checks="main", defaults=_DEFAULTS
)
def rope(
    chip: Chip,
    positions: TensorArg,
    query: TensorArg,
    key: TensorArg,
    cache: TensorArg,
    mrope: Shape | None,
    head_size: int,
    is_neox: bool,
    query_out: TensorArg,
    key_out: TensorArg,
) -> Launch:
    return rope_v2(
        chip, positions, query, key, cache, mrope, head_size, is_neox, 0, query_out, key_out
    )
