"""What the chip refuses of attention for inference: its limits on heads, lengths and blocks."""

from __future__ import annotations

import itertools
import math

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.attention.inference_call import LATENT_LAYOUTS, NARROW_LAYOUTS, Call
from aclnn_py.operators.attention.inference_masks import check_mask, check_shift
from aclnn_py.operators.attention.options import present
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.refusal import chip_may_differ, not_emulated

_USUAL_SIZES = (64, 128)
# Multi-head latent attention decodes with heads of this size, which is also the largest.
_LATENT_SIZE = 512
_ROPE_SIZE = 64
_MAX_HEADS_ON_910B, _MAX_GROUP_ON_910B = 256, 64
_MAX_ROW_OF_BLOCK = 65535


def check_dtypes(call: Call) -> None:
    caches = *call.keys, *call.values
    for tensor, emulated in ((call.query, dt.HALVES), (caches[0], (*dt.HALVES, dt.INT8))):
        if tensor.dtype not in emulated and (tensor.dtype.bits <= 8 or tensor.dtype is dt.INT32):
            raise not_emulated(f"attention with {tensor.name} in {tensor.dtype}")
    checks.require_dtype(dt.HALVES, call.query)
    checks.require_dtype([call.query.dtype, dt.INT8], *caches)
    checks.require_same_dtype(*caches)
    extras = call.pse_shift, call.query_rope, call.key_rope
    checks.require_same_dtype(call.query, *map(present, extras))
    checks.require_dtype(dt.HALVES, present(call.learnable_sink))
    checks.require_dtype([dt.BOOL, dt.INT8, dt.UINT8], present(call.atten_mask))
    checks.require_dtype([dt.INT32], present(call.block_table))


def check_tiling(chip: Chip, call: Call) -> None:
    _check_caches(call)
    _check_heads(chip, call)
    _check_lengths(call)
    if call.is_paged:
        _check_pages(chip, call)
    message = f"innerPrecise is {call.inner_precise}; it must be in 0..3"
    checks.require(0 <= call.inner_precise <= 3, message, TILING)
    check_shift(call)
    check_mask(chip, call)


def _check_caches(call: Call) -> None:
    query, heads = call.query_sizes(), call.key_heads
    checks.require(
        query.heads == call.num_heads > 0
        and query.shape_in(call.layout) == call.query.shape
        and heads > 0
        and query.heads % heads == 0,
        f"query is {call.query.shape} in {call.layout}, numHeads {call.num_heads} and "
        f"numKeyValueHeads {heads}; "
        "query must have numHeads heads, which the key's must divide",
        TILING,
    )
    count = len(call.keys)
    checks.require(
        count == len(call.values) and (count == 1 or (count == query.batch and not call.is_paged)),
        f"key and value have {count} and {len(call.values)} tensors; "
        "each needs one, or without pages one for each sample",
        TILING,
    )
    value_size = call.cache_sizes(call.values[0]).size
    for key, value in zip(call.keys, call.values, strict=True):
        found = call.cache_sizes(key)
        wanted = found._replace(heads=heads, size=query.size)
        if not call.is_paged:
            wanted = wanted._replace(batch=query.batch // count)
        for cache, sizes in ((key, wanted), (value, wanted._replace(size=value_size))):
            checks.require(
                call.cache_sizes(cache) == sizes and cache.size == math.prod(sizes),
                f"{cache.name} is {cache.shape}; with this query and {heads} heads it must be "
                f"{sizes.shape_in(call.cache_layout(cache))}",
                TILING,
            )


def _check_heads(chip: Chip, call: Call) -> None:
    query, layout = call.query_sizes(), call.input_layout
    size, value_size = query.size, call.cache_sizes(call.values[0]).size
    has_rope = bool(present(call.query_rope) or present(call.key_rope))
    is_latent = has_rope and size == _LATENT_SIZE
    is_usual = size == value_size in _USUAL_SIZES or (size, value_size) == (192, 128)
    must_align = layout == "BNSD_BSND" or (not chip.is_950 and query.length > 1)
    limits = {
        f"at most {_LATENT_SIZE}, with values no wider": value_size <= size <= _LATENT_SIZE,
        "a multiple of 16": size % 16 == 0 or not must_align,
        "64 or 128, or 192 with values of 128": is_usual or layout not in NARROW_LAYOUTS,
        f"{_LATENT_SIZE} with rope parts": is_latent or layout not in LATENT_LAYOUTS,
        f"128 or {_LATENT_SIZE}, as there are rope parts": not has_rope
        or size == value_size in (128, _LATENT_SIZE),
        f"below {_LATENT_SIZE} without rope parts": chip.is_950
        or has_rope
        or not call.is_packed
        or size < _LATENT_SIZE,
        "64 or 128 with a sink": is_usual or not present(call.learnable_sink),
    }
    for limit, holds in limits.items():
        message = (
            f"heads have size {size}, and values {value_size}; "
            f"in {layout} on the {chip.family} it must be {limit}"
        )
        checks.require(holds, message, TILING)
    checks.require_shape((query.heads,), present(call.learnable_sink), status=TILING)
    if has_rope:
        _check_rope(call, is_latent)
    if chip.is_950:
        return
    checks.require(
        query.heads <= _MAX_HEADS_ON_910B
        and (is_usual or is_latent or query.heads <= _MAX_GROUP_ON_910B * call.key_heads),
        f"{query.heads} heads share {call.key_heads}; the 910B takes {_MAX_HEADS_ON_910B}, "
        f"and at size {size} groups of {_MAX_GROUP_ON_910B}",
        TILING,
    )
    if call.is_packed and not (is_usual or is_latent or size in (192, 256)):
        chip_may_differ(
            f"the vendor's page does not list heads of size {size} for {layout} on the 910B"
        )


def _check_rope(call: Call, is_latent: bool) -> None:
    query, key = call.query_sizes(), call.cache_sizes(call.keys[0])
    if len(call.keys) > 1:
        raise not_emulated("attention with rope parts and a list of keys")
    checks.require(
        call.query_rope
        and call.key_rope
        and call.query_rope.shape == query._replace(size=_ROPE_SIZE).shape_in(call.layout)
        and call.cache_sizes(call.key_rope) == key._replace(size=_ROPE_SIZE),
        f"the rope parts are {call.query_rope} and {call.key_rope}; "
        f"they must be like query and key, with heads of size {_ROPE_SIZE}",
        TILING,
    )
    message = (
        f"numKeyValueHeads is {key.heads}; heads of size {_LATENT_SIZE} with rope parts must "
        "share one"
    )
    checks.require(key.heads == 1 or not is_latent, message, TILING)


def _check_lengths(call: Call) -> None:
    query, rows, keys = call.query_sizes(), call.row_counts(), call.key_counts()
    if call.is_packed:
        is_valid, rule = sum(rows) == query.length, f"running totals up to {query.length}"
    else:
        is_valid = len(rows) == query.batch and max(rows) <= query.length
        rule = f"1 or {query.batch} lengths of at most {query.length}"
    message = f"actualSeqLengths is {call.actual_seq_lengths}; in {call.layout} it must hold {rule}"
    checks.require(is_valid and min(rows) >= 0, message, TILING)
    room = [call.cache_sizes(each).length for each in call.keys]
    if call.is_paged:
        is_valid, rule = bool(call.actual_seq_lengths_kv), "lengths, as the cache is paged"
    elif call.is_packed:
        is_valid, rule = sum(keys) == room[0], f"running totals up to {room[0]}"
    else:
        is_valid = all(count <= limit for count, limit in zip(keys, itertools.cycle(room)))
        rule = f"lengths of at most {max(room)}"
    message = (
        f"the lengths of the keys are {call.actual_seq_lengths_kv}; "
        f"there must be {len(rows)} {rule}"
    )
    checks.require(is_valid and len(keys) == len(rows) and min(keys) >= 0, message, TILING)


def _check_pages(chip: Chip, call: Call) -> None:
    query, cache, table = call.query_sizes(), call.keys[0], call.block_table
    assert table is not None
    is_usual = query.size in _USUAL_SIZES or bool(call.query_rope)
    if is_usual and (chip.is_950 or call.is_packed or call.query_rope):
        step, largest = 16, 1024
    elif query.length == 1 or (call.is_packed and not chip.is_950):
        step, largest = 16, 512
    else:
        step, largest = 128, 1024 if chip.is_950 else 512
    step = max(step, 32) if cache.dtype is dt.INT8 else step
    size, held = call.block_size, call.cache_sizes(cache).length
    checks.require(
        0 < size <= largest and size % step == 0 and size == held,
        f"blockSize is {size}, and the blocks of {cache.name} hold {held} tokens; they must match, "
        f"and here be a multiple of {step} up to {largest}",
        TILING,
    )
    checks.require(
        cache.rank != 3 or cache.shape[2] <= _MAX_ROW_OF_BLOCK,
        f"{cache.name} is {cache.shape}; beyond {_MAX_ROW_OF_BLOCK} elements for a token, its "
        "heads need an axis",
        TILING,
    )
    checks.require(
        chip.is_950 or cache.rank != 4 or call.layout not in ("BSH", "BSND"),
        f"{cache.name} is {cache.shape}; with a query in {call.layout}, the 910B takes (blocks, "
        "blockSize, H)",
        TILING,
    )
    batch, blocks = len(call.row_counts()), -(-max(call.key_counts()) // size)
    checks.require(
        table.rank == 2 and table.shape[0] == batch and table.shape[1] >= blocks,
        f"{table.name} is {table.shape}; it needs {batch} rows of at least {blocks} blocks",
        TILING,
    )
