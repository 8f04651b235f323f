"""Attention for inference, in each layout and kind of cache, and the limits that users meet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.attention.samples.inference_reference import DEFAULTS, reference
from aclnn_py.operators.attention.samples.plain import (
    Fields,
    band,
    case_of,
    failing,
    takes,
    to_layout,
    triangle,
    varied,
)
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    TILING,
    VECTOR_FAULT,
    absent,
    changed,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples

_HALF = "float16"
_PACKED: Fields = {"actual_seq_lengths": [2, 2, 5], "actual_seq_lengths_kv": [3, 3, 7]}
# Two sequences of 20 and 5 tokens, in a cache of three blocks. The -1 is never reached.
_TABLE = tensor_of([[2, 0], [1, -1]], "int32")
_PAGED: Fields = {"block_table": _TABLE, "block_size": 16, "actual_seq_lengths_kv": [20, 5]}


def _half(*shape: int, **options: Any) -> TensorCase:
    return tensor(shape, _HALF, **options)


def _case(
    op: str,
    why: str,
    layout: str = "BNSD",
    rows: int = 3,
    *,
    size: int = 16,
    heads: tuple[int, int] = (4, 2),
    dtype: str = _HALF,
    cache: TensorCase | None = None,
    **options: Any,
) -> Iterator[Case]:
    """Nothing, if this form lacks one of the options. The incremental forms have one query."""
    if "Incre" in op:
        options, rows = (
            {
                key.removesuffix("_kv"): value
                for key, value in options.items()
                if key != "actual_seq_lengths"
            },
            1,
        )
        if layout not in ("BSH", "BSND", "BNSD"):
            return
    if not takes(op, options):
        return
    first, *_, last = layout.split("_") * 2
    is_packed = "T" in first
    batch, rows = (
        (1, options["actual_seq_lengths"][-1]) if is_packed else (1 if first == "NSD" else 2, rows)
    )

    def shaped(letters: str, count: int, length: int, width: int = size) -> tuple[int, ...]:
        return to_layout(np.empty((batch, count, length, width)), letters).shape

    cache = cache or tensor(shaped(first, heads[1], 7), dtype)
    caches = cache if "Prompt" in op else [cache] * (batch if cache.spec.shape[0] == 1 else 1)
    fields = {
        **DEFAULTS,
        "query": tensor(shaped(first, heads[0], rows), dtype),
        "key": caches,
        "value": caches,
        "num_heads": heads[0],
        "num_key_value_heads": heads[1],
        "input_layout": layout,
        "attention_out": tensor(
            shaped(last, heads[0], rows), "int8" if "quant_scale2" in options else dtype
        ),
        "softmax_lse": tensor(shaped("TND" if is_packed else "BNSD", heads[0], rows, 1))
        if options.get("softmax_lse_flag")
        else None,
    }
    yield case_of(op, why, fields | options)


def _maker(op: str) -> Callable[..., Iterator[Case]]:
    return partial(_case, op)


def _valid(op: str, chip: Chip) -> Iterator[Case]:
    make = _maker(op)
    causal = {"sparse_mode": 3, "atten_mask": triangle()}
    yield from make("plain")
    yield from make("hidden sizes", "BSH", dtype="bfloat16")
    yield from make("one query", "BSND", 1, actual_seq_lengths_kv=[7, 2])
    for layout in ("BNSD_BSND", "BSH_BNSD", "BSND_BNSD", "NSD"):
        yield from make(layout, layout, size=64)
    for layout in ("TND", "NTD", "NTD_TND"):
        yield from make(layout, layout, size=64, **_PACKED)
    padded = {"actual_seq_lengths": [3, 2], "actual_seq_lengths_kv": [4, 7]}
    yield from make("padded sequences, and their logarithms", softmax_lse_flag=True, **padded)
    yield from make("a larger mask", atten_mask=tensor_of(~band(2, 4, 8, 0, 0)[None], "uint8"))
    yield from make("a shift", pse_shift=_half(1, 4, 3, 8))
    yield from make("causal", **causal, **padded)
    if "Prompt" not in op:
        yield from make("a cache for each sample", cache=_half(1, 2, 5, 16))
    if not chip.is_950:
        hidden = tensor_of(np.arange(7) > np.array([[2], [5]]), "bool")
        yield from make("a row of the mask for each sample", rows=1, atten_mask=hidden)
    for shape in ((3, 16, 64), (3, 2, 16, 32), (3, 2, 2, 16, 16)):
        yield from make(
            f"pages of rank {len(shape)}", rows=1, size=32, cache=_half(*shape), **_PAGED
        )
    sliding = {
        **causal,
        "sparse_mode": 4,
        "pre_tokens": 2,
        "next_tokens": 0,
        "softmax_lse_flag": True,
    }
    yield from make(
        "packed and paged",
        "TND",
        size=64,
        cache=_half(3, 16, 128),
        actual_seq_lengths=[3, 4],
        **_PAGED,
        **sliding,
    )
    yield from make(
        "sinks", "TND", size=64, dtype="bfloat16", learnable_sink=tensor(4, "bfloat16"), **_PACKED
    )
    ropes = {"query_rope": _half(2, 4, 1, 64), "key_rope": _half(3, 1, 16, 64)}
    latent = _half(3, 1, 16, 512, between=(-0.5, 0.5))
    yield from make(
        "latent attention", "BNSD_NBSD", 1, size=512, heads=(4, 1), cache=latent, **ropes, **_PAGED
    )
    int8, small = partial(make, rows=1, cache=tensor((2, 2, 7, 16), "int8")), (0.05, 0.2)
    stacked = {
        "antiquant_scale": _half(2, 2, 1, 16, between=small),
        "antiquant_offset": _half(2, 2, 1, 16),
    }
    yield from int8("int8 by channel", **stacked)
    mixed = {
        "key_antiquant_scale": _half(1, between=small),
        "value_antiquant_scale": tensor((1, 2, 7), between=small),
    }
    yield from int8("int8 by tensor and by token", value_antiquant_mode=1, **mixed)
    yield from make(
        "an int8 output",
        size=32,
        quant_scale2=tensor((4, 32), between=(9, 90)),
        quant_offset2=tensor((4, 32)),
    )


def _limits(op: str, chip: Chip) -> Iterator[Case]:
    make = _maker(op)
    yield from make("heads that do not divide", heads=(4, 3))
    yield from make("a cache with other heads", cache=_half(2, 4, 7, 16))
    yield from make("heads that are too large", size=528)
    yield from make("an odd size", "BNSD_BSND", size=24)
    yield from make("a size that the layout does not take", "NTD", **_PACKED)
    yield from make("a layout of latent attention", "BNSD_NBSD")
    yield from make("sinks for other heads", size=64, learnable_sink=_half(3))
    yield from make("one rope part", size=128, query_rope=_half(2, 4, 3, 64))
    ropes = {"query_rope": _half(2, 4, 3, 64), "key_rope": _half(2, 2, 7, 64)}
    yield from make("latent attention with two key heads", size=512, **ropes)
    yield from make("a long key", actual_seq_lengths_kv=[8])
    yield from make(
        "totals that fall short", "TND", size=64, **{**_PACKED, "actual_seq_lengths_kv": [3, 3, 6]}
    )
    yield from make(
        "a shift of packed tokens", "TND", size=64, pse_shift=_half(1, 4, 5, 7), **_PACKED
    )
    yield from make("a short shift", pse_shift=_half(1, 4, 3, 6))
    yield from make("an unknown innerPrecise", inner_precise=4)
    yield from make("a causal mode with no mask", sparse_mode=3)
    mask = tensor((2, 1, 3, 7), "bool")
    yield from make("a causal mode with a plain mask", sparse_mode=3, atten_mask=mask)
    yield from make("an empty band", atten_mask=mask, pre_tokens=-2, next_tokens=1)
    yield from make("a mask for each head", atten_mask=tensor((2, 4, 3, 7), "bool"))
    paged = partial(make, rows=1, cache=_half(3, 16, 32))
    yield from paged("blocks of 8", cache=_half(3, 8, 32), **{**_PAGED, "block_size": 8})
    yield from paged("a short table", **{**_PAGED, "actual_seq_lengths_kv": [33, 5]})
    yield from paged("pages with no lengths", block_table=_TABLE, block_size=16)
    yield from paged(
        "a mask that ends within a block", atten_mask=tensor((2, 1, 1, 20), "bool"), **_PAGED
    )
    yield from paged(
        "long rows of a block", size=512, heads=(128, 128), cache=_half(3, 16, 65536), **_PAGED
    )
    yield from paged(
        "a prompt in small blocks", rows=3, actual_seq_lengths=[3], sparse_mode=0, **_PAGED
    )
    int8 = partial(make, rows=1, cache=tensor((2, 2, 7, 16), "int8"))
    yield from int8("int8 with no scales")
    yield from int8("scales for other channels", antiquant_scale=_half(2, 5))
    yield from int8(
        "an offset unlike its scale", antiquant_scale=_half(2), antiquant_offset=_half(2, 32)
    )
    yield from make("an output's scale for other channels", quant_scale2=tensor(5))
    if "Incre" not in op:
        yield from make("a long query", actual_seq_lengths=[4])
    if chip.is_950:
        yield from make("a mask of rank 2", atten_mask=tensor((3, 7), "bool"))
    else:
        yield from make("a large group", heads=(65, 1))
        yield from make("packed heads of 512", "TND", size=512, **_PACKED)
        yield from paged(
            "heads first for a query in BSH", "BSH", cache=_half(3, 2, 16, 16), **_PAGED
        )


def _cases(op: str, chip: Chip) -> Iterator[Case]:
    make = _maker(op)
    case = next(make("plain"))
    if op.endswith("V5") != chip.is_950 and (op.endswith("V5") or "Fused" not in op):
        yield absent(case)
        return
    yield from _valid(op, chip)
    yield from (changed(each, TILING, each.why) for each in _limits(op, chip))
    vary, shape = partial(varied, op, case), case.args["query"].spec.shape
    yield from vary(NULL, "no query", query=None)
    yield from vary(NULL, "nowhere to put the logarithms", softmax_lse_flag=True)
    yield from vary(TILING, "an unknown layout", input_layout="SBH")
    yield from vary(TILING, "a query of rank 2", query=_half(2, 4))
    yield from vary(TILING, "an output of another shape", attention_out=_half(2, 4))
    for field in (
        "query",
        "attention_out",
        "atten_mask",
        "pse_shift",
        "block_table",
        "learnable_sink",
    ):
        yield from vary(INVALID, f"{field} in float32", **{field: tensor(shape)})
    others = tensor((2, 2, 7, 16), "bfloat16"), tensor((2, 2, 7, 16), "int8")
    for other in others:
        yield from vary(
            INVALID, f"values in {other.spec.acl_dtype}", value=other if "Prompt" in op else [other]
        )
    if "Prompt" not in op:
        yield from vary(INVALID, "no keys", key=[])
        yield from vary(TILING, "three caches for two samples", key=[_half(1, 2, 7, 16)] * 3)
        yield from vary(
            NOT_EMULATED,
            "a list of keys with rope parts",
            query=_half(*shape[:3], 128),
            attention_out=_half(*shape[:3], 128),
            key=[_half(1, 2, 7, 128)] * 2,
            value=[_half(1, 2, 7, 128)] * 2,
            query_rope=_half(1),
        )
    for each in make("a narrow scale of the output", quant_scale2=_half(1)):
        yield changed(each, INVALID, each.why)
    for each in make("a wide scale of the cache", cache=others[1], antiquant_scale=tensor(2)):
        yield changed(each, INVALID, each.why)
    for each in make("scales by head", cache=others[1], antiquant_scale=_half(2), antiquant_mode=2):
        yield changed(each, NOT_EMULATED, each.why)
    yield from vary(NOT_EMULATED, "an int8 query", query=tensor(shape, "int8"))
    yield from vary(
        NOT_EMULATED, "an 8-bit float output", attention_out=tensor(shape, "float8_e5m2")
    )
    yield from vary(NOT_EMULATED, "left padding", kv_padding_size=tensor(1, "int64"))
    yield from vary(NOT_EMULATED, "a tree mask", sparse_mode=9)
    yield from vary(NOT_EMULATED, "slopes", pse_type=2, pse_shift=_half(4))
    beyond = {**_PAGED, "actual_seq_lengths_kv": [20, 17]}
    yield from failing(
        make("a block that is not in the cache", rows=1, cache=_half(3, 16, 32), **beyond),
        VECTOR_FAULT,
    )


for _op in (
    "aclnnFusedInferAttentionScore",
    "aclnnFusedInferAttentionScoreV2",
    "aclnnFusedInferAttentionScoreV3",
    "aclnnFusedInferAttentionScoreV4",
    "aclnnFusedInferAttentionScoreV5",
    "aclnnPromptFlashAttention",
    "aclnnPromptFlashAttentionV2",
    "aclnnPromptFlashAttentionV3",
    "aclnnIncreFlashAttention",
    "aclnnIncreFlashAttentionV2",
    "aclnnIncreFlashAttentionV3",
    "aclnnIncreFlashAttentionV4",
):
    samples(_op, partial(reference, _op))(partial(_cases, _op))
