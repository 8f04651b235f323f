"""Attention for training, in each layout and sparse mode and with each option."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.attention.samples.flash_reference import DEFAULTS, attention, reference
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
    LATE,
    NULL,
    absent,
    relabelled,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.loops import known_values

_HEADS = 4
# Two samples of 2 queries and 3 keys; or, packed, sequences of 2 and 3, none, and 3 and 4.
_PACKED = {"input_layout": "TND", "actual_seq_q_len": [2, 2, 5], "actual_seq_kv_len": [3, 3, 7]}
_SQUARE = {**_PACKED, "actual_seq_q_len": [3, 7], "actual_seq_kv_len": [3, 7]}
_DROPOUT = {
    "keep_prob": 0.75,
    "drop_mask": tensor_of([0b10110111, 0b01111101, 0b11011110] * 6, "uint8"),
}


def _known(*shape: int, dtype: str = "float32") -> TensorCase:
    return tensor_of(known_values(shape, len(shape)), dtype)


def _hiding(visible: Any) -> TensorCase:
    return tensor_of(~np.asarray(visible), "bool")


def _batched(every_mode: bool) -> Iterator[tuple[str, str, Fields]]:
    padded = np.arange(3) < 2 - np.arange(2)[:, None, None, None] - np.arange(2)[:, None]
    yield "no mask", "float16", {"input_layout": "BSND"}
    yield "dropout", "bfloat16", {"input_layout": "SBH", **_DROPOUT}
    yield (
        "padding, and a row that sees nothing",
        "float32",
        {"input_layout": "BSH", "atten_mask": _hiding(padded)},
    )
    yield "a shift", "float32", {"pse_shift": _known(2, _HEADS, 2, 3)}
    yield (
        "a shift for each key, after scaling",
        "float32",
        {"pse_shift": _known(1, _HEADS, 1, 3), "pse_type": 0},
    )
    yield "sinks", "float32", {"sink": _known(_HEADS)}
    prefixed = band(3, 2, 3, 0, 0) | (np.arange(3) < np.array([3, 1])[:, None, None, None])
    yield (
        "a prefix in full",
        "float32",
        {"sparse_mode": 5, "prefix": [3, 1], "atten_mask": _hiding(prefixed)},
    )
    if every_mode:
        yield "causal from the start", "float32", {"sparse_mode": 2, "atten_mask": triangle()}
        yield "causal from the end", "float32", {"sparse_mode": 3, "atten_mask": triangle()}
        yield (
            "a band",
            "float32",
            {"sparse_mode": 4, "atten_mask": triangle(), "pre_tokens": 1, "next_tokens": 0},
        )
        yield (
            "a prefix",
            "float32",
            {"sparse_mode": 6, "prefix": [3, 1], "atten_mask": triangle(3072)},
        )


def _packed(every_mode: bool) -> Iterator[tuple[str, str, Fields]]:
    yield "packed", "float16", _PACKED
    yield "packed, with dropout", "bfloat16", {**_PACKED, **_DROPOUT}
    yield (
        "one mask for each sequence",
        "float32",
        {**_PACKED, "atten_mask": _hiding(band(2, 3, 4, 0, 0))},
    )
    yield (
        "a mask for all tokens",
        "float32",
        {**_PACKED, "atten_mask": _hiding(band(3, 5, 7, 0, 0))},
    )
    yield "statistics by token", "float32", {**_PACKED, "softmax_layout": "same_as_input"}
    yield "a shift for each score", "float32", {**_PACKED, "pse_shift": _known(_HEADS * 18)}
    yield "a shift for each key", "float32", {**_PACKED, "pse_shift": _known(_HEADS * 7)}
    yield "slopes", "float32", {**_SQUARE, "pse_shift": _known(2, _HEADS), "pse_type": 2}
    starts = {"q_start_idx": [3], "kv_start_idx": [1]}
    yield (
        "slopes of roots",
        "float32",
        {**_SQUARE, "pse_shift": _known(_HEADS), "pse_type": 3, **starts},
    )
    yield "packed, with sinks", "float32", {**_PACKED, "sink": _known(_HEADS)}
    ropes = {
        "query_rope": _known(5, _HEADS, 1, dtype="bfloat16"),
        "key_rope": _known(7, 2, 1, dtype="bfloat16"),
    }
    yield "rope parts", "bfloat16", {**_PACKED, **ropes, "atten_mask": _hiding(band(2, 3, 4, 0, 0))}
    if every_mode:
        causal = {**_PACKED, "atten_mask": triangle()}
        yield (
            "a compressed shift",
            "float32",
            {**causal, "sparse_mode": 3, "pse_shift": _known(1, _HEADS, 1024, 4)},
        )
        yield (
            "a band at the end",
            "float32",
            {**causal, "sparse_mode": 7, "pre_tokens": 4, "next_tokens": -1},
        )
        yield (
            "a band at the start",
            "float32",
            {**causal, "sparse_mode": 8, "pre_tokens": 3, "next_tokens": 0},
        )


def _case(op: str, why: str, dtype: str, options: Fields) -> Case:
    fields = {**DEFAULTS, "head_num": _HEADS, "input_layout": "BNSD", **options}
    layout = fields["input_layout"]
    batch, rows, keys = (1, fields["actual_seq_q_len"][-1], 7) if layout == "TND" else (2, 2, 3)
    # Two query heads share each key head, and values are narrower than keys.
    shapes = {
        "query": (_HEADS, rows, 2),
        "key": (2, keys, 2),
        "value": (2, keys, 1),
        "dy": (_HEADS, rows, 1),
    }
    for seed, (name, shape) in enumerate(shapes.items()):
        fields[name] = tensor_of(to_layout(known_values((batch, *shape), seed), layout), dtype)
    found = attention(
        {
            key: np.asarray(each.data) if isinstance(each, TensorCase) else each
            for key, each in fields.items()
        }
    )
    for name, values in found.items():
        fields[name] = tensor(
            values.shape, "float32" if name.startswith(("softmax", "dsink")) else dtype
        )
    fields["attention_in"] = tensor_of(found["attention_out_out"], dtype)
    fields |= {name: tensor_of(found[f"{name}_out"]) for name in ("softmax_max", "softmax_sum")}
    return case_of(
        op, why, {**fields, "softmax_out_out": tensor(0, dtype), "dpse_out": tensor(0, dtype)}
    )


def _refused_at_once(op: str, chip: Chip, case: Case) -> Iterator[Case]:
    vary, shape = partial(varied, op, case), case.args["query"].spec.shape
    yield from vary(INVALID, "an unknown layout", input_layout="NBSD")
    yield from vary(INVALID, "no heads", head_num=0)
    yield from vary(
        INVALID, "values wider than keys", value=tensor((*case.args["value"].spec.shape[:-1], 4))
    )
    yield from vary(INVALID, "a query of rank 2", query=tensor(shape[:2]))
    yield from vary(INVALID, "slopes that are missing", pse_type=2)
    yield from vary(INVALID, "narrow slopes", pse_type=2, pse_shift=tensor(_HEADS, "float16"))
    yield from vary(INVALID, "a shift of another dtype", pse_shift=tensor(3, "float16"))
    yield from vary(INVALID, "narrow sinks", sink=tensor(_HEADS, "float16"))
    yield from vary(NULL, "one rope part", query_rope=tensor(shape))
    key = tensor(case.args["keyIn" if "Grad" in op else "key"].spec.shape)
    yield from vary(INVALID, "a rope part for other tokens", query_rope=tensor(3), key_rope=key)
    yield from vary(
        INVALID, "a rope part for other keys", query_rope=tensor(shape), key_rope=tensor(3)
    )
    if not chip.is_950:
        ropes = {"query_rope": tensor(shape), "key_rope": key}
        yield from vary(NULL, "rope parts with no mask", **ropes)
        yield from vary(
            INVALID, "rope parts in float32", **ropes, atten_mask=tensor((3, 4), "bool")
        )
    yield from vary(NOT_EMULATED, "scales of 8-bit floats", d_scale_q=tensor(1))
    yield from vary(NOT_EMULATED, "the scale of an 8-bit gradient", d_scale_dy=tensor(1))
    if takes(op, {"seed": 0}):
        flat = tensor((2, 3, 8))
        yield from vary(
            NOT_EMULATED,
            "rope parts in BSH",
            query=flat,
            key=flat,
            value=flat,
            query_rope=flat,
            key_rope=flat,
            input_layout="BSH",
        )
        yield from vary(NOT_EMULATED, "8-bit floats", query=tensor(shape, "float8_e5m2"))
    else:
        yield from vary(NOT_EMULATED, "dropout with no mask", keep_prob=0.5)
    out = "dqOut" if "Grad" in op else "attentionOutOut"
    yield retyped(case, value="float16")
    yield relabelled(case, value="FRACTAL_NZ")
    yield retyped(case, **{out: "float16"})
    yield from usual_faults(case, "query", out, shape=LATE)


def _refused_by_the_tiling(op: str, case: Case) -> Iterator[Case]:
    vary, is_packed = partial(varied, op, case, 0), case.args["inputLayout"] == "TND"
    plane = (3, 4) if is_packed else (2, 3)
    mask, compressed = tensor(plane, "bool"), tensor((2048, 2048), "bool")
    yield from vary("headNum that is not the query's", head_num=2)
    yield from vary("keepProb of zero", keep_prob=0.0)
    yield from vary("too few bits for dropout", keep_prob=0.5, drop_mask=tensor(2, "uint8"))
    yield from vary("sinks for other heads", sink=tensor(3))
    yield from vary("an unknown pseType", pse_type=4)
    yield from vary("a shift for other heads", pse_shift=tensor((1, 1, *plane)))
    yield from vary("slopes for an oblong", pse_type=2, pse_shift=tensor(_HEADS))
    yield from vary("an unknown sparseMode", sparse_mode=9)
    yield from vary("a mask of floats", atten_mask=tensor(plane))
    yield from vary(
        "one row of a mask for all queries", atten_mask=tensor((2, 1, 1, plane[1]), "bool")
    )
    yield from vary("a causal mode with a plain mask", sparse_mode=2, atten_mask=mask)
    yield from vary("an empty band", atten_mask=mask, pre_tokens=-1, next_tokens=0)
    yield from vary("no prefix", sparse_mode=6, atten_mask=tensor((3072, 2048), "bool"))
    if is_packed:
        yield from vary("more tokens than there are", actual_seq_q_len=[2, 2, 6])
        yield from vary(
            "more queries than keys",
            sparse_mode=3,
            atten_mask=compressed,
            actual_seq_kv_len=[1, 3, 7],
        )
        yield from vary(
            "a short band", sparse_mode=7, atten_mask=compressed, pre_tokens=2, next_tokens=0
        )


def _cases(op: str, chip: Chip) -> Iterator[Case]:
    is_either = takes(op, {"seed": 0})
    is_packed = takes(op, _PACKED) and not is_either
    case = _case(op, "plain", "float32", _PACKED if is_packed else {})
    if is_either and not chip.is_950:
        yield absent(case)
        return
    # The masks of the compressed modes take 4 MiB each, so only each kind's first form has them.
    every_mode = is_either or not op[-1].isdigit()
    settings = [*_batched(every_mode)] * (not is_packed) + [*_packed(every_mode)] * takes(
        op, _PACKED
    )
    yield from (_case(op, *setting) for setting in settings if takes(op, setting[2]))
    yield from _refused_at_once(op, chip, case)
    yield from failing(_refused_by_the_tiling(op, case), LATE)


for _op in (
    "aclnnFlashAttentionScore",
    "aclnnFlashAttentionScoreV2",
    "aclnnFlashAttentionScoreV3",
    "aclnnFlashAttentionScoreV4",
    "aclnnFlashAttentionScoreGrad",
    "aclnnFlashAttentionScoreGradV2",
    "aclnnFlashAttentionScoreGradV3",
    "aclnnFlashAttentionScoreGradV4",
    "aclnnFlashAttentionVarLenScore",
    "aclnnFlashAttentionVarLenScoreV2",
    "aclnnFlashAttentionVarLenScoreV3",
    "aclnnFlashAttentionVarLenScoreV4",
    "aclnnFlashAttentionVarLenScoreV5",
    "aclnnFlashAttentionUnpaddingScoreGrad",
    "aclnnFlashAttentionUnpaddingScoreGradV2",
    "aclnnFlashAttentionUnpaddingScoreGradV3",
    "aclnnFlashAttentionUnpaddingScoreGradV4",
    "aclnnFlashAttentionUnpaddingScoreGradV5",
):
    samples(_op, partial(reference, _op))(partial(_cases, _op))
