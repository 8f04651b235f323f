"""Block-sparse attention, against dense attention of one head at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    accepted,
    at_launch,
    changed,
    nulls,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, cancelling

_MASK = [[[[1, 0], [1, 1]], [[0, 1], [1, 0]]], [[[1, 1], [0, 1]], [[1, 0], [1, 1]]]]


def _heads(call: Arguments, mask: Array, block: list[int]) -> Iterator[tuple[Any, Any, Array]]:
    """Where each head's queries and keys lie, and its scores."""

    def place(sample: int, head: int, lengths: list[int] | None) -> Any:
        if lengths and call.qInputLayout == "TND":
            return np.s_[sum(lengths[:sample]) : sum(lengths[: sample + 1]), head]
        return np.s_[sample, head, : lengths[sample] if lengths else None]

    for sample, head in np.ndindex(mask.shape[:2]):
        rows = place(sample, head, call.actualSeqLengthsOptional)
        shared = head * call.numKeyValueHeads // mask.shape[1]
        keys = place(sample, shared, call.actualSeqLengthsKvOptional)
        scores = call.query[rows] @ call.key[keys].T * call.scaleValue
        kept = np.kron(mask[sample, head], np.ones(block))[: len(scores), : scores.shape[1]]
        yield rows, keys, np.where(kept, scores, -np.inf)


def _attended(call: Arguments) -> Expected:
    out, lse = np.zeros(call.query.shape), np.zeros((*call.query.shape[:-1], 1))
    for rows, keys, scores in _heads(call, call.blockSparseMask, call.blockShape):
        lse[rows] = np.logaddexp.reduce(scores, 1, keepdims=True)
        out[rows] = np.exp(scores - lse[rows]) @ call.value[keys]
    sums = {"softmaxLseOptional": cancelling(lse, 128)} if call.softmaxLseFlag else {}
    return {"attentionOut": Close(out, reduction_length=128), **sums}


def _gradients(call: Arguments) -> Expected:
    """Each gradient comes with the sum of its terms' squares, since the terms are rounded."""
    dq, dk, dv = (np.zeros((2, *each.shape)) for each in (call.query, call.key, call.value))
    for rows, keys, scores in _heads(call, call.blockSparseMaskOptional, call.blockShapeOptional):
        weights, grad = np.exp(scores - call.softmaxLse[rows]), call.dout[rows]
        mean = (grad * call.attentionOut[rows]).sum(1, keepdims=True)
        slopes = weights * (grad @ call.value[keys].T - mean) * call.scaleValue
        for power in (1, 2):
            dq[power - 1][rows] = slopes**power @ call.key[keys] ** power
            dk[power - 1][keys] += slopes.T**power @ call.query[rows] ** power
            dv[power - 1][keys] += weights.T**power @ grad**power
    results = {"dq": dq, "dk": dk, "dv": dv}
    return {name: Close(sums, 128, scale=squares**0.5) for name, (sums, squares) in results.items()}


def _call(backward: bool, dtype: DType = dt.FLOAT16, packed: bool = False, size: int = 128) -> Case:
    leading = ((7, 2), (260, 1)) if packed else ((2, 2, 4), (2, 1, 130))
    query, key = (tensor((*each, size), dtype, between=(-1, 1)) for each in leading)
    lse, mask = tensor((*leading[0], 1), between=(4, 6)), tensor_of(_MASK, "int8")
    args: dict[str, Any] = {
        "attenMaskOptional": None,
        "actualSeqLengthsOptional": [4, 3] if packed else None,
        "actualSeqLengthsKvOptional": [129, 131] if packed else None,
        **dict.fromkeys(["qInputLayout", "kvInputLayout"], "TND" if packed else "BNSD"),
        **dict.fromkeys(["preTokens", "nextTokens"], 2**31 - 1),
        "numKeyValueHeads": 1,
        "maskType": 0,
        "scaleValue": 0.125,
    }
    if backward:
        args |= {"blockSparseMaskOptional": mask, "blockShapeOptional": [2, 128], "softmaxLse": lse}
        args |= {"dout": query, "dq": query, "dk": key, "dv": key}
    else:
        args |= {"blockSparseMask": mask, "blockShape": [2, 128], "softmaxLseOptional": lse}
        args |= {"blockTableOptional": None, "blockSize": 0, "innerPrecise": 0, "softmaxLseFlag": 1}
    return valid(query=query, key=key, value=key, attentionOut=query, **args)


def _untiled(case: Case, why: str, **args: Any) -> Case:
    return at_launch(changed(case, LATE, why, **args))


def _common(backward: bool) -> Iterator[Case]:
    base, suffix = _call(backward), "Optional" * backward
    lengths = {"actualSeqLengthsOptional": [4, 1], "actualSeqLengthsKvOptional": [130, 129]}
    yield from sweep(lambda dtype: _call(backward, dtype), dt.HALVES)
    yield _call(backward, packed=True)
    yield accepted(base, "shorter samples", **lengths)
    yield from nulls(base, "query", "attentionOut")
    yield refused(base, "two layouts", kvInputLayout="TND")
    yield retyped(base, key="bfloat16")
    yield reshaped(base, **{f"blockSparseMask{suffix}": (2, 2, 2)})
    yield _untiled(retyped(base, **{f"blockSparseMask{suffix}": "int32"}), "a wide mask")
    yield _untiled(base, "two key heads", numKeyValueHeads=2)
    yield refused(base, "an empty block", **{f"blockShape{suffix}": [0, 128]})
    yield unemulated(base, "BSND", qInputLayout="BSND", kvInputLayout="BSND")
    yield _untiled(_call(backward, size=32), "small heads")
    yield _untiled(base, "three key heads", numKeyValueHeads=3)
    yield _untiled(base, "a narrow block", **{f"blockShape{suffix}": [2, 64]})
    yield _untiled(base, "a mask too small", **{f"blockShape{suffix}": [1, 128]})
    yield _untiled(base, "one list of lengths", actualSeqLengthsOptional=[4, 4])
    yield _untiled(base, "a sample too long", **{**lengths, "actualSeqLengthsOptional": [4, 5]})


@samples("aclnnBlockSparseAttention", _attended)
def block_sparse_attention(chip: Chip) -> Iterator[Case]:
    base = _call(backward=False)
    yield from _common(backward=False)
    yield accepted(_call(False, size=64), "no sums", softmaxLseFlag=0, softmaxLseOptional=None)
    yield refused(base, "an unknown precision", innerPrecise=2)
    yield retyped(base, LATE, attentionOut="float32")
    yield retyped(base, LATE, softmaxLseOptional="float16")
    yield from nulls(base, "softmaxLseOptional", status=LATE)
    yield unemulated(base, "a block table", blockTableOptional=tensor((2, 2), "int32"))
    yield _untiled(_call(False, dt.BFLOAT16), "bfloat16 through float16", innerPrecise=1)


@samples("aclnnBlockSparseAttentionGrad", _gradients)
def block_sparse_attention_grad(chip: Chip) -> Iterator[Case]:
    base = _call(backward=True)
    yield from _common(backward=True)
    yield retyped(base, softmaxLse="float16")
    yield refused(base, "a window", preTokens=3)
    yield retyped(base, dk="float32")
    yield refused(_call(True, packed=True), "TND with no lengths", actualSeqLengthsOptional=None)
