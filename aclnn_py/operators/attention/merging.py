"""Joins attentions that each saw a part of the keys, as when a sequence is spread over devices."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.layouts import sizes_of
from aclnn_py.operators.attention.training_call import STATISTIC_COPIES
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.kit.signatures import declare

_MAX_PARTS, _MAX_HEAD_SIZE = 16, 512


class _Ring(NamedTuple):
    prev_attn_out: TensorArg
    prev_softmax_max: TensorArg
    prev_softmax_sum: TensorArg
    cur_attn_out: TensorArg
    cur_softmax_max: TensorArg
    cur_softmax_sum: TensorArg
    actual_seq_qlen: TensorArg | None = None
    input_layout: str | None = "SBH"
    input_softmax_layout: str | None = ""


class _Merged(NamedTuple):
    attn_out_out: TensorArg
    softmax_max_out: TensorArg
    softmax_sum_out: TensorArg


def _ring_rule(chip: Chip, call: _Ring) -> dict[str, Output]:
    return dict(zip(_Merged._fields, map(like, call[:3]), strict=True))


def _by_token(shares: Array, ends: Array) -> Array:
    """From (T, N, 1), where each sequence's numbers lie head after head in its tokens' place."""
    edges = [0, *ends.ravel().tolist()]
    if edges != sorted(edges) or edges[-1] != len(shares):
        raise device_fault(f"actualSeqQlenOptional must rise to the {len(shares)} tokens")
    runs = (shares[start:end] for start, end in itertools.pairwise(edges))
    return np.concatenate(
        [run.reshape(shares.shape[1], -1, 1).swapaxes(0, 1) for run in runs if len(run)]
    )


def _ring(chip: Chip, call: _Ring, merged: _Merged) -> Launch:
    outs, statistics = (call[0], call[3], merged[0]), (*call[1:3], *call[4:6], *merged[1:])
    checks.require_dtype(dt.FLOATS, outs[0])
    checks.require_same_dtype(*outs)
    checks.require_dtype([dt.FLOAT32], *statistics)
    layout = call.input_layout or "SBH"
    checks.require(layout in ("SBH", "TND"), f"the layout is {layout!r}; it must be SBH or TND")
    sizes = sizes_of(outs[0], layout, sum(statistics[0].shape[1:2]))
    checks.require_shape(sizes.shape_in(layout), *outs)
    statistic = sizes._replace(size=STATISTIC_COPIES).shape_in("TND" if layout == "TND" else "BNSD")
    checks.require_shape(statistic, *statistics)
    ends = call.actual_seq_qlen if layout == "TND" else None
    checks.require(ends or layout != "TND", "TND needs actualSeqQlenOptional")
    checks.require_dtype([dt.INT64], ends)

    def kernel(lengths: Array, *arrays: Array) -> tuple[Array, Array, Array]:
        maxima = np.maximum(arrays[1], arrays[4])
        parts = [sums * np.exp(largest - maxima) for largest, sums in (arrays[1:3], arrays[4:6])]
        total = parts[0] + parts[1]
        shares = [(part / total)[..., :1] for part in parts]
        if layout == "SBH":
            shares = [each.transpose(2, 0, 1, 3) for each in shares]
        elif call.input_softmax_layout != "TND":
            shares = [_by_token(each, lengths) for each in shares]
        first, second = (
            widen(out).reshape(*share.shape[:-1], -1) * share
            for out, share in zip(arrays[::3], shares, strict=True)
        )
        return (first + second).reshape(outs[0].shape), maxima, total

    return NOTHING if outs[0].is_empty else Launch(kernel, [ends, *call[:6]], merged)


for _name in ("aclnnRingAttentionUpdate", "aclnnRingAttentionUpdateV2"):
    declare(_name, (_Ring, _Merged), _ring_rule, _ring, dt.FLOATS, "page")


def _update_rule(
    chip: Chip, lse: tuple[TensorArg, ...], parts: tuple[TensorArg, ...], update_type: int
) -> tuple[Output, Output | None]:
    checks.require(lse and parts, "lse and localOut must each hold a tensor")
    return like(parts[0]), like(lse[0]) if update_type else None


@operator(
    "aclnnAttentionUpdate",
    _update_rule,
    out=2,
    dtypes=dt.FLOATS,
    checks="page",
    defaults={"updateType": 0},
)
def attention_update(
    chip: Chip,
    lse: tuple[TensorArg, ...],
    parts: tuple[TensorArg, ...],
    update_type: int,
    out: TensorArg,
    lse_out: TensorArg | None,
) -> Launch:
    wanted, _ = _update_rule(chip, lse, parts, update_type)
    checks.require(
        len(lse) == len(parts) <= _MAX_PARTS,
        f"lse and localOut have {len(lse)} and {len(parts)} tensors; "
        f"they need equally many, up to {_MAX_PARTS}",
    )
    checks.require(
        update_type == (lse_out is not None),
        f"updateType is {update_type}; it must be 1 with an lseOut, and 0 without",
    )
    checks.require_dtype(dt.FLOATS, parts[0])
    checks.require(
        len(wanted.shape) == 2
        and wanted.shape[1] % 8 == 0
        and 0 < wanted.shape[1] <= _MAX_HEAD_SIZE,
        f"localOut[0] is {wanted.shape}; it must be rows of a multiple of 8, up to "
        f"{_MAX_HEAD_SIZE}",
    )
    checks.require_output(wanted, *parts, out)
    checks.require_output(Output(wanted.shape[:1], dt.FLOAT32), *lse, lse_out)

    def kernel(logs: list[Array], outs: list[Array]) -> tuple[Array, Array]:
        total = np.logaddexp.reduce(logs)
        terms = (
            widen(each) * np.exp(log - total)[:, None] for log, each in zip(logs, outs, strict=True)
        )
        return np.asarray(sum(terms)), total

    return Launch(kernel, [lse, parts], [out, lse_out])
