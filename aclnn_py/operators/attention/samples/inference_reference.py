"""What attention for inference gives. It looks up each token of a cache by itself."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.samples.plain import (
    FAR,
    HUGE,
    Fields,
    band,
    fields_of,
    from_layout,
    softmax,
    to_layout,
)
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds, cancelling

DEFAULTS: dict[str, Any] = {
    "scale_value": 0.125,
    "pre_tokens": FAR,
    "next_tokens": FAR,
    "sparse_mode": 0,
    "inner_precise": 0,
    "block_size": 0,
    "softmax_lse_flag": False,
    "antiquant_mode": 0,
    "key_antiquant_mode": 0,
    "value_antiquant_mode": 0,
    "query_quant_mode": 0,
    "pse_type": 0,
}


def _history(c: Fields, name: str, b: int, start: int, count: int) -> Array:
    """A sequence's keys, values or rope parts as (heads, tokens, size)."""
    caches = c[name] if isinstance(c[name], list) else [c[name]]
    heads, cache = c["num_key_value_heads"] or c["num_heads"], caches[b % len(caches)]
    if "block_table" in c:
        places = [
            (c["block_table"][b, t // c["block_size"]], t % c["block_size"]) for t in range(count)
        ]
        tokens = [cache[n, t] if cache.ndim == 3 else cache[n, ..., t, :] for n, t in places]
        found = np.reshape(tokens, (count, heads, -1)).swapaxes(0, 1)
    else:
        cache = from_layout(cache, c["input_layout"].split("_")[0], heads)
        found = cache[b % len(cache), :, start : start + count]
    if found.dtype != np.int8:
        return found
    if f"{name}_antiquant_scale" in c:
        scale, offset = c[f"{name}_antiquant_scale"], c.get(f"{name}_antiquant_offset")
        mode = c[f"{name}_antiquant_mode"]
    else:
        half, mode = int(name == "value"), c["antiquant_mode"]
        scale, offset = c["antiquant_scale"][half], c.get("antiquant_offset", [None] * 2)[half]
    factors = np.stack([scale, np.zeros_like(scale) if offset is None else offset])
    if mode:
        factors = factors.reshape(2, -1, factors.shape[-1])[:, b, None, :count, None]
    else:
        factors = factors.reshape(2, min(heads, np.size(scale)), 1, -1)
    return np.asarray((found + factors[1]) * factors[0])


def _visible(c: Fields, b: int, rows: int, keys: int, is_single: bool) -> Array:
    if (mask := c.get("atten_mask")) is None:
        return np.array(True)
    if c["sparse_mode"] > 1:
        return band(c["sparse_mode"], rows, keys, c["pre_tokens"], c["next_tokens"])
    planes = mask[:, None] if mask.ndim == 2 and is_single else mask.reshape(-1, *mask.shape[-2:])
    return np.asarray(planes[b % len(planes), :rows, :keys] == 0)


def attention(c: Fields) -> dict[str, Array]:
    layouts, heads = c["input_layout"].split("_"), c["num_heads"]
    query = np.concatenate(
        [from_layout(c[name], layouts[0], heads) for name in ("query", "query_rope") if name in c],
        axis=3,
    )
    batch, _, length, _ = query.shape
    is_packed, results = "T" in layouts[0], []
    q_lengths, kv_lengths = (
        c.get("actual_seq_lengths", [length]),
        c.get("actual_seq_lengths_kv", [FAR]),
    )
    for b in range(len(q_lengths) if is_packed else batch):
        first, start, last, count = (
            0,
            0,
            q_lengths[b % len(q_lengths)],
            kv_lengths[b % len(kv_lengths)],
        )
        if is_packed and b:
            first, start = q_lengths[b - 1], 0 if "block_table" in c else kv_lengths[b - 1]
        key, value, *rope = (
            _history(c, name, b, start, count - start)
            for name in ("key", "value", "key_rope")
            if name in c
        )
        key, value = (
            each.repeat(heads // len(each), axis=0)
            for each in (np.concatenate([key, *rope], axis=2), value)
        )
        scores = c["scale_value"] * query[b % batch, :, first:last] @ key.swapaxes(1, 2)
        _, rows, keys = scores.shape
        if "pse_shift" in c:
            scores += c["pse_shift"][b % len(c["pse_shift"]), :, :rows, :keys]
        found = softmax(scores, _visible(c, b, rows, keys, length == 1), c.get("learnable_sink"))
        lse = np.where(found.sums == HUGE, np.inf, found.maxima + np.log(found.sums))
        padding = (0, 0), (0, 0 if is_packed else length - rows), (0, 0)
        results.append(
            (np.pad(found.weights @ value, padding), np.pad(lse, padding, constant_values=np.inf))
        )
    out, lse = (
        np.concatenate(each, axis=1)[None] if is_packed else np.stack(each)
        for each in zip(*results, strict=True)
    )
    if "quant_scale2" in c:
        scale, offset = (
            np.resize(c.get(name, 0), (heads, 1, out.shape[3]))
            for name in ("quant_scale2", "quant_offset2")
        )
        out = np.clip(out * scale + offset, -128, 127)
    return {
        "attention_out": to_layout(out, layouts[-1]),
        "softmax_lse": to_layout(lse, "TND") if is_packed else lse,
    }


def reference(op: str, call: Arguments) -> Expected:
    fields = fields_of(op, call, DEFAULTS)
    if "Incre" in op and "actual_seq_lengths" in fields:
        fields["actual_seq_lengths_kv"] = fields.pop("actual_seq_lengths")
    out, lse = attention(fields).values()
    expected: dict[str, Any] = {"attentionOut": cancelling(out)}
    if "quant_scale2" in fields:
        expected["attentionOut"] = Holds(
            "the nearest integers", lambda found: np.abs(found - out).max() < 0.7
        )
    return expected | ({"softmaxLse": cancelling(lse, 512)} if fields["softmax_lse_flag"] else {})
