"""Rotary position embeddings."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import with_length
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, store, widen
from aclnn_py.operators.kit.outputs import Output, like, like_first
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.rows import by_rows, fill_rows
from aclnn_py.operators.training.rotation import (
    HALF,
    INTERLEAVE_HALF,
    MODE_NAMES,
    arranged,
    require_head,
    require_layout_on_910b,
    require_tables,
    rotated,
    rotated_back,
    turned,
)

_BSND, _SBND, _BNSD, _TND = range(1, 5)
_LAYOUT_NAMES = {_BSND: "BSND", _SBND: "SBND", _BNSD: "BNSD", _TND: "TND"}
_BUFFER_BYTES_ON_910B = 192 * 1024
_MODE = {"mode": HALF}


def _rotating(x: TensorArg, cos: TensorArg, sin: TensorArg, mode: int, out: TensorArg) -> Launch:
    return by_rows(lambda a, c, s: [rotated(a, c, s, mode)], [x, cos, sin], [], [out])


def _require_alike(x: TensorArg, cos: TensorArg, sin: TensorArg, *others: TensorArg | None) -> None:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, cos, sin, *others)
    checks.require_same_shape(x, *others, status=TILING)


@operator(
    "aclnnRotaryPositionEmbedding", like_first, dtypes=dt.FLOATS, checks="main", defaults=_MODE
)
def rotary(
    chip: Chip, x: TensorArg, cos: TensorArg, sin: TensorArg, mode: int, out: TensorArg
) -> Launch:
    _require_alike(x, cos, sin, out)
    if x.is_empty:
        return NOTHING
    require_tables(x, cos, sin)
    require_head(chip, x, mode)
    if not chip.is_950:
        require_layout_on_910b(x, cos, mode, forward=True)
    return _rotating(x, cos, sin, mode, out)


@operator(
    "aclnnRotaryPositionEmbeddingV2", like_first, dtypes=dt.FLOATS, checks="main", defaults=_MODE
)
def rotary_v2(
    chip: Chip,
    x: TensorArg,
    cos: TensorArg,
    sin: TensorArg,
    mode: int,
    rotate: TensorArg | None,
    out: TensorArg,
) -> Launch:
    if rotate is None or x.is_empty:
        return rotary(chip, x, cos, sin, mode, out)
    _require_alike(x, cos, sin, out)
    checks.require(not chip.is_950, "the 950 takes no rotate matrix; pass NULL and choose a mode")
    checks.require_same_dtype(x, rotate)
    require_tables(x, cos, sin)
    require_head(chip, x, mode)
    checks.require_shape(x.shape[-1:] * 2, rotate, status=TILING)

    def work(values: Array, cosines: Array, sines: Array, matrix: Array) -> list[Array]:
        return [values * cosines + (values @ matrix) * sines]

    return by_rows(work, [x, cos, sin], [rotate], [out])


def _gradients_rule(
    chip: Chip, dy: TensorArg, cos: TensorArg, sin: TensorArg, *others: Any
) -> tuple[Output, ...]:
    return like(dy), like(cos).filled_if(others[0]), like(sin).filled_if(others[0])


@operator(
    "aclnnRotaryPositionEmbeddingGrad",
    _gradients_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_MODE,
)
def rotary_grad(
    chip: Chip,
    dy: TensorArg,
    cos: TensorArg,
    sin: TensorArg,
    x: TensorArg | None,
    mode: int,
    dx: TensorArg,
    dcos: TensorArg,
    dsin: TensorArg,
) -> Launch:
    _require_alike(dy, cos, sin, x, dx)
    checks.require_same_dtype(dy, dcos, dsin)
    if dy.is_empty:
        return NOTHING
    require_tables(dy, cos, sin)
    require_head(chip, dy, mode)
    if not chip.is_950:
        require_layout_on_910b(dy, cos, mode, forward=False)
    if x is not None:
        checks.require_same_shape(cos, dcos, dsin, status=TILING)
    axes = list(range(dy.rank))
    kept = [axis for axis in axes if cos.shape[axis] == dy.shape[axis]]

    def kernel(inputs: list[Array], values: Array | None, result: Array, *tables: Any) -> None:
        fill_rows(lambda a, c, s: [rotated_back(a, c, s, mode)], inputs, [result])
        if values is not None:
            grad, values = widen(inputs[0]), arranged(widen(values), mode)
            for table, factor in zip(tables, (values, turned(values, mode)), strict=True):
                store(table, np.einsum(grad, axes, factor, axes, kept).reshape(table.shape))

    writes = [dx, dcos, dsin] if x else [dx, None, None]
    return Launch(kernel, [[dy, cos, sin], x], writes, fills_outputs=True)


@operator("aclnnInterleaveRope", like_first, dtypes=PerChip(dt.HALVES, dt.FLOATS), checks="main")
def interleave_rope(
    chip: Chip, x: TensorArg, cos: TensorArg, sin: TensorArg, out: TensorArg
) -> Launch:
    if chip.is_950:
        return rotary(chip, x, cos, sin, INTERLEAVE_HALF, out)
    checks.require_dtype(dt.HALVES, x)
    _require_alike(x, cos, sin, out)
    require_tables(x, cos, sin)
    message = (
        f"x is {x.shape} and cos is {cos.shape}; they must be (B, N, S, 64) and (B, 1, S or 1, 64)"
    )
    checks.require(x.shape[3:] == (64,) and cos.shape[:2] == (x.shape[0], 1), message, TILING)
    return _rotating(x, cos, sin, INTERLEAVE_HALF, out)


def _require_room_on_910b(query: TensorArg, key: TensorArg) -> None:
    """All heads of one token are held in the vector unit's buffer at once."""
    heads, size = query.shape[-2] + key.shape[-2], query.shape[-1]
    converted = query.dtype is dt.BFLOAT16
    width = 2 if query.dtype is dt.FLOAT16 else 4
    tables = query.dtype.nbytes(4 * size) + converted * 8 * size
    limit = (_BUFFER_BYTES_ON_910B - tables) // (5 * size * width)
    message = f"query and key have {heads} heads of {size}; the 910B holds {limit} in {query.dtype}"
    checks.require(heads <= limit, message, TILING)


def _check_query_and_key(
    chip: Chip, query: TensorArg, key: TensorArg, cos: TensorArg, layout: int
) -> None:
    layouts = _LAYOUT_NAMES if chip.is_950 else (_BSND, _TND)
    choices = checks.one_of(f"{number} ({_LAYOUT_NAMES[number]})" for number in layouts)
    checks.require(layout in layouts, f"layout is {layout}; it must be {choices}", TILING)
    name = _LAYOUT_NAMES[layout]
    checks.require_rank([len(name)], query, key, cos, status=TILING)
    heads = name.index("N")
    checks.require_shape(with_length(query.shape, heads, key.shape[heads]), key, status=TILING)
    table = with_length(query.shape[:-1], heads, 1)
    if chip.is_950 and layout != _TND and cos.shape[name.index("B")] == 1:
        table = with_length(table, name.index("B"), 1)
    checks.require_shape((*table, min(cos.shape[-1], query.shape[-1])), cos, status=TILING)
    if not chip.is_950:
        message = f"queryRef is {query.shape} and cos is {cos.shape}; head sizes must be 64 or 128"
        checks.require({query.shape[-1], cos.shape[-1]} <= {64, 128}, message, TILING)
        _require_room_on_910b(query, key)


@operator(
    "aclnnApplyRotaryPosEmbV2", inout=2, dtypes=dt.FLOATS, checks="main", defaults={"layout": _BSND}
)
def apply_rotary_v2(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    cos: TensorArg,
    sin: TensorArg,
    layout: int,
    mode_name: str | None,
) -> Launch:
    """Elements of a head past cos's last size stay as they are."""
    checks.require_dtype(dt.FLOATS, query)
    checks.require_same_dtype(query, key, cos, sin)
    if query.is_empty and key.is_empty:
        return NOTHING
    checks.require_same_shape(cos, sin, status=TILING)
    _check_query_and_key(chip, query, key, cos, layout)
    message = f"rotaryMode is {mode_name!r}; it must be {checks.one_of(MODE_NAMES[:3])}"
    checks.require(mode_name in (None, *MODE_NAMES[:3]), message, TILING)
    mode, width = MODE_NAMES.index(mode_name or "half"), cos.shape[-1]
    if chip.is_950:
        require_head(chip, cos, mode)
    elif mode != HALF:
        chip_may_differ(f"rotaryMode is {mode_name!r}, but the 910B always rotates by halves")
    # The 910B computes float16 in float16.
    step = dt.FLOAT16 if query.dtype is dt.FLOAT16 and not chip.is_950 else dt.FLOAT32

    def work(values: Array, cosines: Array, sines: Array) -> list[Array]:
        part = values[..., :width]
        result = round_to(part * cosines, step) + round_to(turned(part, mode) * sines, step)
        return [np.concatenate([result, values[..., width:]], -1)]

    def kernel(cosines: Array, sines: Array, *heads: Array) -> None:
        for values in heads:
            if values.size and width:
                fill_rows(work, [values, cosines, sines], [values])

    return Launch(kernel, [cos, sin], [query, key], fills_outputs=True)


@operator(
    "aclnnApplyRotaryPosEmb", inout=2, dtypes=dt.FLOATS, checks="main", defaults={"layout": _BSND}
)
def apply_rotary(
    chip: Chip, query: TensorArg, key: TensorArg, cos: TensorArg, sin: TensorArg, layout: int
) -> Launch:
    return apply_rotary_v2(chip, query, key, cos, sin, layout, None)
