"""Joining attentions. The references weigh each part by the whole sum of its powers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.attention.samples.plain import case_of, varied
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    by_position,
    faulty,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling


def _ring_reference(a: Arguments) -> Expected:
    masses = np.stack(
        [a.prevSoftmaxSum * np.exp(a.prevSoftmaxMax), a.curSoftmaxSum * np.exp(a.curSoftmaxMax)]
    )
    share = (masses[0] / masses.sum(axis=0))[..., 0]
    if a.inputLayoutOptional != "TND":
        share = np.einsum("bns->sbn", share)
    elif getattr(a, "inputSoftmaxLayoutOptional", "") != "TND":
        pieces = np.split(share, a.actualSeqQlenOptional)
        share = np.concatenate([each.reshape(each.shape[::-1]).T for each in pieces])
    share = share.repeat(a.curAttnOut.size // share.size).reshape(a.curAttnOut.shape)
    maxima = np.maximum(a.prevSoftmaxMax, a.curSoftmaxMax)
    return {
        "attnOutOut": cancelling(a.prevAttnOut * share + a.curAttnOut * (1 - share)),
        "softmaxMaxOut": maxima,
        "softmaxSumOut": masses.sum(axis=0) / np.exp(maxima),
    }


def _ring_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(layout: str, dtype: DTypeLike) -> Case:
        out, shape = (
            (tensor((5, 2, 64), dtype), (5, 2, 8))
            if layout == "TND"
            else (tensor((3, 2, 8), dtype), (2, 4, 3, 8))
        )
        kinds = {
            "attn_out": out,
            "softmax_max": tensor(shape),
            "softmax_sum": tensor(shape, between=(1, 3)),
        }
        fields = {
            form.format(kind): each
            for kind, each in kinds.items()
            for form in ("prev_{}", "cur_{}", "{}_out")
        }
        ends = tensor_of([0, 2, 5], "int64") if layout == "TND" else None
        return case_of(
            op,
            layout,
            {**fields, "actual_seq_qlen": ends, "input_layout": layout, "input_softmax_layout": ""},
        )

    yield from (make("SBH", dtype) for dtype in dt.FLOATS)
    yield (case := make("TND", "float32"))
    yield from varied(op, case, 0, "statistics by token", input_softmax_layout="TND")
    yield from usual_faults(case, "prevAttnOut", "attnOutOut")
    yield retyped(case, curAttnOut="float16")
    yield retyped(case, curSoftmaxSum="float16")
    yield reshaped(case, curSoftmaxSum=(5, 2, 1))
    yield retyped(case, actualSeqQlenOptional="int32")
    yield refused(case, "an unknown layout", inputLayoutOptional="BSH")
    yield refused(case, "no lengths", actualSeqQlenOptional=None)
    yield faulty(case, "lengths that fall short", actualSeqQlenOptional=tensor_of([0, 2], "int64"))


for _op in ("aclnnRingAttentionUpdate", "aclnnRingAttentionUpdateV2"):
    samples(_op, _ring_reference)(partial(_ring_cases, _op))


def _update_reference(a: Arguments) -> Expected:
    masses = np.exp(a.lse)
    out = np.einsum("pr,prd->rd", masses / masses.sum(axis=0), a.localOut)
    return {
        "out": cancelling(out),
        **({"lseOut": cancelling(np.log(masses.sum(axis=0)))} if a.updateType else {}),
    }


@samples("aclnnAttentionUpdate", _update_reference)
def attention_update(chip: Chip) -> Iterator[Case]:
    for kind, dtype in zip((0, 0, 1), dt.FLOATS, strict=True):
        part, log = tensor((3, 8), dtype), tensor(3)
        yield (
            case := by_position(
                "aclnnAttentionUpdate", "", [log] * 3, [part] * 3, kind, part, log if kind else None
            )
        )
    yield refused(case, "no parts", lse=[], localOut=[])
    yield refused(case, "fewer logarithms than parts", lse=[log])
    yield refused(case, "an unknown type", updateType=2)
    yield refused(case, "integers", localOut=[tensor((3, 8), "int32")] * 3)
    yield refused(case, "an odd size", localOut=[tensor((3, 7), dtype)] * 3)
    yield reshaped(case, out=(3, 16))
    yield reshaped(case, lseOut=(4,))
