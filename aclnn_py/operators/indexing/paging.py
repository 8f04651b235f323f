"""Paged caches of keys and values: writing tokens to their slots, and reading sequences back.

A cache is (blocks, block size, heads, head size). In the mode PA_NZ a token's heads are one row,
cut into pieces of 32 bytes, and the cache is (blocks, pieces, block size, piece).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, refused_in_phase_two
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator

_ON_910B = (*dt.HALVES, dt.INT8)
_MORE = (dt.FLOAT32, dt.UINT8, dt.INT16, dt.UINT16, dt.INT32, dt.UINT32)
_DTYPES = PerChip(_ON_910B, (*_ON_910B, *_MORE, *dt.FLOAT8S))
_PIECE_BYTES = 32
_COMPRESSION = "compressed caches"


def _is_nz(mode: str | None) -> bool:
    checks.require(
        mode in (None, "", "Norm", "PA_NZ"), f"cacheMode is {mode!r}; it must be 'Norm' or 'PA_NZ'"
    )
    return mode == "PA_NZ"


def _check_cache(chip: Chip, tokens: TensorArg, cache: TensorArg, nz: bool) -> Shape:
    """The number of blocks and their size."""
    checks.require_dtype(dtypes_on(chip, _DTYPES), tokens)
    checks.require_same_dtype(tokens, cache)
    checks.require_rank((4,), cache)
    blocks, size = cache.shape[0], cache.shape[1 + nz]
    row, piece = math.prod(tokens.shape[1:]), _PIECE_BYTES // tokens.dtype.nbytes(1)
    if nz:
        fits = not row % piece and cache.shape == (blocks, row // piece, size, piece)
        wanted = (
            f"in the mode PA_NZ it must be (blocks, {row} / {piece}, block size, {piece}); for "
        )
        wanted += "(blocks, block size, heads, head size) the mode is Norm"
    else:
        fits = math.prod(cache.shape[2:]) == row
        wanted = "it must be (blocks, block size, heads, head size)"
    message = f"{tokens.name} is {tokens.shape} and {cache.name} is {cache.shape}: {wanted}"
    checks.require(fits and not cache.is_empty, message)
    return blocks, size


def _by_slot(cache: Array, nz: bool) -> Array:
    """A view whose first two axes are the block and the place in it."""
    return cache.swapaxes(1, 2) if nz else cache


def _check_scatter(
    chip: Chip, pairs: Sequence[tuple[TensorArg, TensorArg]], slots: TensorArg, nz: bool
) -> Shape:
    tokens = [each for each, _ in pairs]
    checks.require_rank((3,), *tokens)
    checks.require_dtype(dt.INDEXES, slots)
    (blocks, size), *others = {_check_cache(chip, *pair, nz) for pair in pairs}
    message = (
        "keys and values must have the same tokens and heads, and their caches the same blocks"
    )
    checks.require(not others and tokens[0].shape[:2] == tokens[-1].shape[:2], message)
    count = tokens[0].shape[0]
    checks.require_shape((count,), slots)
    message = f"key has {count} tokens; it needs 1 to {blocks * size}, which the cache holds"
    checks.require(0 < count <= blocks * size, message)
    return blocks, size


def _scattering(
    chip: Chip,
    pairs: Sequence[tuple[TensorArg, TensorArg]],
    slots: TensorArg,
    compression: Sequence[TensorArg | None],
    mode: str | None,
) -> Launch:
    nz, (tokens, caches) = _is_nz(mode), zip(*pairs, strict=True)
    if chip.is_950 and (tokens[0].rank == 4 or any(compression)):
        raise not_emulated("a compressed cache")
    try:
        blocks, size = _check_scatter(chip, pairs, slots, nz)
    except Refusal as refusal:
        return refused_in_phase_two(refusal)

    def kernel(mapping: Array, sources: list[Array], targets: list[Array]) -> None:
        real: Any = slice(None) if mapping.min() >= 0 else mapping >= 0  # the others are padding
        places = np.divmod(in_range(mapping[real], blocks * size, "slotMapping"), size)
        for source, target in zip(sources, targets, strict=True):
            pages = _by_slot(target, nz)
            pages[places] = source[real].reshape(-1, *pages.shape[2:])

    return Launch(kernel, (slots, tokens), (caches,), fills_outputs=True)


@operator(
    "aclnnScatterPaKvCache",
    inout="keyCacheRef valueCacheRef",
    dtypes=_DTYPES,
    checks="main",
    note=f"{_COMPRESSION}, and any scatterMode but None",
)
def scatter_pa_kv_cache(
    chip: Chip,
    key: TensorArg,
    key_cache: TensorArg,
    slots: TensorArg,
    value: TensorArg,
    value_cache: TensorArg,
    compress_lengths: TensorArg | None,
    compress_offsets: TensorArg | None,
    lengths: TensorArg | None,
    mode: str | None,
    scatter_mode: str | None,
    strides: Shape | None,
    offsets: Shape | None,
) -> Launch:
    """Without a scatterMode, the strides, the offsets and the 910B's lengths mean nothing."""
    if scatter_mode not in (None, "", "None"):
        raise not_emulated(f"scatterMode {scatter_mode!r}")
    pairs = [(key, key_cache), (value, value_cache)][: 2 if value_cache.rank else 1]
    return _scattering(chip, pairs, slots, (compress_lengths, compress_offsets, lengths), mode)


@operator(
    "aclnnScatterPaCache",
    inout="keyCacheRef",
    dtypes=PerChip((), _DTYPES.on_950),
    checks="page",
    note=_COMPRESSION,
)
def scatter_pa_cache(
    chip: Chip,
    key: TensorArg,
    cache: TensorArg,
    slots: TensorArg,
    compress_lengths: TensorArg | None,
    compress_offsets: TensorArg | None,
    lengths: TensorArg | None,
    mode: str | None,
) -> Launch:
    checks.require(chip.is_950, "only the 950 has it; use aclnnScatterPaKvCache")
    return _scattering(
        chip, [(key, cache)], slots, (compress_lengths, compress_offsets, lengths), mode
    )


@operator(
    "aclnnGatherPaKvCache",
    inout="keyRef valueRef",
    dtypes=_DTYPES,
    checks="page",
    defaults={"isSeqLensCumsum": False},
)
def gather_pa_kv_cache(
    chip: Chip,
    key_cache: TensorArg,
    value_cache: TensorArg,
    tables: TensorArg,
    lengths: TensorArg,
    key: TensorArg,
    value: TensorArg,
    offsets: TensorArg | None,
    mode: str | None,
    is_cumulative: bool,
) -> Launch:
    """An offset counts in whole blocks. A block that is not there reads as zeros on the 950."""
    nz = _is_nz(mode)
    checks.require_dtype(dt.INDEXES if chip.is_950 else (dt.INT32,), tables, lengths, offsets)
    checks.require_rank((2,), tables)
    checks.require_shape((tables.shape[0] + is_cumulative,), lengths)
    checks.require_shape(tables.shape[:1], offsets)
    checks.require_rank((2,) if nz else (3,), key, value)
    pairs = (key, key_cache), (value, value_cache)
    (blocks, size), *others = {_check_cache(chip, *pair, nz) for pair in pairs}
    message = "keyRef and valueRef must have the same tokens, and their caches the same blocks"
    checks.require(not others and key.shape[0] == value.shape[0], message)

    def kernel(
        caches: list[Array], table: Array, sizes: Array, skipped: Array | None, outs: list[Array]
    ) -> None:
        sizes = in_range(np.diff(sizes) if is_cumulative else sizes, 2**31, "seqLens")
        ends = np.cumsum(sizes)
        tokens = np.arange(min(int(sizes.sum()), key.shape[0]))
        sequences = np.searchsorted(ends, tokens, "right")
        columns, places = np.divmod(tokens - (ends - sizes)[sequences], size)
        if skipped is not None:
            columns += in_range(skipped, 2**31, "seqOffset")[sequences] // size
        found = np.pad(table, ((0, 0), (0, 1)), constant_values=-1)[
            sequences, np.minimum(columns, table.shape[1])
        ]
        missing = (found < 0) | (found >= blocks)
        if missing.any() and not chip.is_950:
            raise device_fault(f"blockTables gives a token no block in 0..{blocks - 1}")
        for cache, out in zip(caches, outs, strict=True):
            rows = _by_slot(cache, nz)[np.where(missing, 0, found), places]
            rows[missing] = np.zeros((), rows.dtype)
            out[: tokens.size] = rows.reshape(tokens.size, *out.shape[1:])

    reads = ((key_cache, value_cache), tables, lengths, offsets)
    return Launch(kernel, reads, ((key, value),), fills_outputs=True)
