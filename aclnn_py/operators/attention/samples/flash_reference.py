"""What attention for training and its gradient give."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.samples.plain import (
    FAR,
    Fields,
    band,
    fields_of,
    from_layout,
    softmax,
    to_layout,
)
from aclnn_py.operators.kit.sampling.cases import parameter_names
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.signatures import field_of

DEFAULTS: dict[str, Any] = {
    "scale_value": 0.5,
    "keep_prob": 1.0,
    "pre_tokens": FAR,
    "next_tokens": FAR,
    "inner_precise": 2,
    "sparse_mode": 0,
    "pse_type": 1,
    "softmax_layout": "",
    "out_dtype": 0,
    "seed": 0,
    "offset": 0,
}


def _visible(
    c: Fields, spans: list[tuple[int, slice, slice]], b: int, rows: int, keys: int
) -> Array:
    mask, mode = c.get("atten_mask"), c["sparse_mode"]
    if mask is None:
        return np.array(True)
    if mode in (0, 1, 5):
        if c["input_layout"] == "TND" and mask.shape == (len(c["query"]), len(c["key"])):
            mask = mask[spans[b][1:]]
        return np.asarray((mask if mask.ndim == 2 else mask[b % len(mask)])[..., :rows, :keys] == 0)
    if mode == 6:
        return np.asarray(band(3, rows, keys, 0, 0) | (np.arange(keys) < c["prefix"][b]))
    filled = [each for each, (_, span, _) in enumerate(spans) if span.stop > span.start]
    if mode >= 7:
        mode = (4 if b == filled[-1] else 3) if mode == 7 else (4 if b == filled[0] else 2)
    return band(mode, rows, keys, c["pre_tokens"], c["next_tokens"])


def _shift(c: Fields, b: int, shape: tuple[int, ...], scores_before: int, keys_before: int) -> Any:
    if (shift := c.get("pse_shift")) is None:
        return 0
    heads, rows, keys = shape
    i, j = np.indices((rows, keys))
    if c["pse_type"] >= 2:
        distance = abs(j + c.get("kv_start_idx", [0])[0] - i - c.get("q_start_idx", [0])[0])
        slopes = shift if shift.ndim == 1 else shift[b]
        return -slopes[:, None, None] * (np.sqrt(distance) if c["pse_type"] == 3 else distance)
    if shift.ndim == 1 and len(shift) == heads * len(c["key"]):
        own = shift[heads * keys_before :][: heads * keys].reshape(heads, 1, keys)
    elif shift.ndim == 1:
        own = shift[scores_before:][: heads * rows * keys].reshape(shape)
    elif shift.shape[2] in (1, rows):
        own = shift[b % len(shift)]
    else:
        own = shift[b % len(shift), :, -1][:, np.minimum(j - i - keys + rows - 1, -1)]
    return own * (c["scale_value"] if c["pse_type"] == 1 else 1)


def attention(c: Fields) -> dict[str, Array]:
    """Every output of both operators, by field. Without `dy` the gradients are zero."""
    layout, heads, size = c["input_layout"], c["head_num"], c["query"].shape[-1]
    query, key = (
        np.concatenate([c[name], c.get(f"{name}_rope", c[name][..., :0])], axis=-1)
        for name in ("query", "key")
    )
    query = from_layout(query, layout, heads)
    key, value = (
        from_layout(each, layout, c["key"].shape[-1] * heads // size) for each in (key, c["value"])
    )
    out, group = np.zeros((*query.shape[:3], value.shape[3])), heads // key.shape[1]
    dy = from_layout(c["dy"], layout, heads) if "dy" in c else out.copy()
    dq, dk, dv, dsink = (
        np.zeros(query.shape),
        np.zeros(key.shape),
        np.zeros(value.shape),
        np.zeros(heads),
    )
    spans = [(b, slice(0, query.shape[2]), slice(0, key.shape[2])) for b in range(len(query))]
    if layout == "TND":
        ends = [
            [0, *np.maximum.accumulate(c[name])]
            for name in ("actual_seq_q_len", "actual_seq_kv_len")
        ]
        spans = [
            (0, slice(*ends[0][b : b + 2]), slice(*ends[1][b : b + 2]))
            for b in range(len(ends[0]) - 1)
        ]
    statistics, done = [], 0
    for b, (sample, rows, keys) in enumerate(spans):
        q, g = query[sample, :, rows], dy[sample, :, rows]
        k, v = (each[sample, :, keys].repeat(group, axis=0) for each in (key, value))
        scores = c["scale_value"] * q @ k.swapaxes(1, 2)
        scores = scores + _shift(c, b, scores.shape, done, keys.start)
        found = softmax(scores, _visible(c, spans, b, *scores.shape[1:]), c.get("sink"))
        kept: Any = 1
        if c["keep_prob"] < 1:
            bit = done + np.arange(scores.size).reshape(scores.shape)
            kept = (c["drop_mask"].ravel()[bit // 8] >> bit % 8 & 1) / c["keep_prob"]
        done += scores.size
        out[sample, :, rows] = (found.weights * kept) @ v
        of_weights = g @ v.swapaxes(1, 2) * kept
        mean = (of_weights * found.weights).sum(axis=2, keepdims=True)
        of_scores = found.weights * (of_weights - mean) * c["scale_value"]
        dq[sample, :, rows] = of_scores @ k
        for into, each in (
            (dk, of_scores.swapaxes(1, 2) @ q),
            (dv, (found.weights * kept).swapaxes(1, 2) @ g),
        ):
            into[sample, :, keys] = each.reshape(key.shape[1], group, *each.shape[1:]).sum(axis=1)
        dsink -= (found.lost * mean).sum(axis=(1, 2))
        statistics.append(np.stack([found.maxima, found.sums]).repeat(8, axis=3))
    if layout != "TND":
        maxima, sums = np.stack(statistics, axis=1)
    else:
        order = (0, 2, 1, 3) if c["softmax_layout"] == "same_as_input" else (0, 1, 2, 3)
        maxima, sums = np.concatenate(
            [each.transpose(order).reshape(2, -1, heads, 8) for each in statistics], axis=1
        )
    dq, dk, width = to_layout(dq, layout), to_layout(dk, layout), c["key"].shape[-1]
    return {
        "attention_out_out": to_layout(out, layout),
        "softmax_max_out": maxima,
        "softmax_sum_out": sums,
        "dq_out": dq[..., :size],
        "dk_out": dk[..., :width],
        "dv_out": to_layout(dv, layout),
        **(
            {"dq_rope_out": dq[..., size:], "dk_rope_out": dk[..., width:]}
            if "query_rope" in c
            else {}
        ),
        **({"dsink_out": dsink} if "sink" in c else {}),
    }


def reference(op: str, call: Arguments) -> Expected:
    found = attention(fields_of(op, call, DEFAULTS))
    outputs = {
        name: found.get(field_of(name)) for name in parameter_names(op) if call[name] is not None
    }
    dtype = call.dtype_of("query")
    return {
        name: cancelling(values, dtype=None if name.startswith("softmax") else dtype)
        for name, values in outputs.items()
        if values is not None
    }
