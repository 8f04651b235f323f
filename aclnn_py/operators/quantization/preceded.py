"""Quantisation after a GELU or a rotation, and into a cache."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.elementwise.activations import gelu
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import Refusal, device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.storage import decoding
from aclnn_py.operators.quantization import codes
from aclnn_py.operators.quantization.dynamic import symmetric
from aclnn_py.operators.quantization.static import along

_LARGEST_FACTOR, _MOST_TOKENS = 256, 262144
# By the updates' dtype, those of the scales and the zero points.
_CACHE_FACTORS = {dt.FLOAT16: (dt.FLOAT32, dt.INT32), dt.BFLOAT16: (dt.BFLOAT16, dt.BFLOAT16)}
_CACHE_DEFAULTS = {"axis": -2, "quantAxis": -1, "reduction": 1}


def _gelu_rule(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg | None,
    offset: TensorArg | None,
    approximate: str,
    mode: str,
    rounding: str,
    code: int,
) -> tuple[Output, Output | None]:
    by_row = Output(self.shape[:-1], dt.FLOAT32) if mode == "dynamic" else None
    return like(self, dt.dtype_from_code(code)), by_row


@operator(
    "aclnnGeluQuant",
    _gelu_rule,
    out=2,
    dtypes=PerChip((), dt.FLOATS),
    checks="page",
    note="no hybrid rounding",
    defaults={
        "approximate": "none",
        "quantMode": "dynamic",
        "roundMode": "rint",
        "dstType": dt.INT8.code,
    },
)
def gelu_quant(
    chip: Chip,
    self: TensorArg,
    scale: TensorArg | None,
    offset: TensorArg | None,
    approximate: str,
    mode: str,
    rounding: str,
    code: int,
    y: TensorArg,
    by_row: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.FLOATS if chip.is_950 else (), self)
    checks.require_dtype((self.dtype, dt.FLOAT32), scale, offset)
    checks.require_dtype((dt.INT8, *dt.FLOAT8S), y)
    if approximate not in ("none", "tanh") or mode not in ("static", "dynamic"):
        raise Refusal(
            f"approximate is {approximate!r} and quantMode {mode!r}; they must be 'none' or "
            "'tanh', and 'static' or 'dynamic'"
        )
    codes.rounding_for(y.dtype, rounding, status=checks.INVALID)
    is_dynamic = mode == "dynamic"
    if not (by_row if is_dynamic else scale) or (offset and not scale):
        raise Refusal(
            "dynamic quantisation needs outScale; static quantisation and inputOffset need "
            "inputScale"
        )
    checks.require_rank(range(1 + is_dynamic, checks.MAX_RANK + 1), self)
    checks.require_shape_among([self.shape[-1:], (1,)], scale, offset)
    wanted, per_row = _gelu_rule(chip, self, scale, offset, approximate, mode, rounding, code)
    checks.require_output(wanted, y)
    if per_row is not None:
        checks.require_output(per_row, by_row)

    def kernel(values: Array, factors: Array | None, shifts: Array | None) -> tuple[Array, Any]:
        values = gelu(widen(values), int(approximate == "tanh"))
        if factors is not None:
            values *= widen(factors)
        if is_dynamic:
            values, found = symmetric(values, codes.LARGEST[y.dtype], divides=True)
            return codes.encode(values, y.dtype), found[..., 0]
        return codes.encode(values if shifts is None else values + widen(shifts), y.dtype), None

    writes = [y, by_row if is_dynamic else None]
    return NOTHING if self.is_empty else Launch(kernel, [self, scale, offset], writes)


def _flat_rule(chip: Chip, x: TensorArg, *others: Any) -> tuple[Output, Output]:
    is_whole = x.rank and x.shape[-1] % 8 == 0
    return codes.quantized(x, dt.INT32 if is_whole else dt.INT4), Output(x.shape[:1], dt.FLOAT32)


def _declare_flat(name: str, unlisted_on: str = "", **defaults: float) -> None:
    @operator(
        name,
        _flat_rule,
        out=2,
        dtypes=dt.HALVES,
        checks="page",
        note="no 4-bit floats",
        defaults={"clipRatio": 1.0, **defaults},
        unlisted_on=unlisted_on,
    )
    def plan(
        chip: Chip, x: TensorArg, left: TensorArg, right: TensorArg, ratio: float, *rest: Any
    ) -> Launch:
        *_, out, scale = rest
        if chip.is_950 and out.dtype is dt.FLOAT4_E2M1:
            raise not_emulated(f"a result of {out.dtype}")
        checks.require_dtype(dt.HALVES, x)
        checks.require_dtype((dt.INT4, dt.INT32), out)
        if x.rank != 3 or x.shape[0] > _MOST_TOKENS or max(x.shape[1:]) > _LARGEST_FACTOR:
            raise Refusal(
                f"x is {x.shape}; it must be up to {_MOST_TOKENS} matrices of at most "
                f"{_LARGEST_FACTOR} rows and columns"
            )
        for size, factor in zip(x.shape[1:], (left, right), strict=True):
            checks.require_output(Output((size, size), x.dtype), factor)
        checks.require(0 < ratio <= 1, f"clipRatio is {ratio}; it must be above 0 and at most 1")
        codes.check_output(x, out)
        checks.require_output(_flat_rule(chip, x)[1], scale)

        def kernel(values: Array, first: Array, second: Array) -> tuple[Array, Array]:
            # Each product leaves the matrix unit in 16 bits.
            rotated = round_to(
                widen(first) @ round_to(widen(values) @ widen(second), x.dtype), x.dtype
            )
            scaled, found = symmetric(rotated, codes.LARGEST[dt.INT4] / ratio, (1, 2))
            return codes.encode_for(out, scaled), found.ravel()

        return NOTHING if x.is_empty else decoding(Launch(kernel, [x, left, right], [out, scale]))


_declare_flat("aclnnFlatQuant")
_declare_flat("aclnnFlatQuantV2", unlisted_on="910B", dstTypeMax=0.0)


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
