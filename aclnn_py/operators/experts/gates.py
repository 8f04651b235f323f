"""Gates: each token's k best experts, and their weights. Of equal scores the first wins."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.experts.routing import check_outputs, require_option
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.sorting.logits import softmax
from aclnn_py.operators.sorting.ranking import top_positions

_MOST_K, _MOST_EXPERTS = 1024, 2048
_SOFTMAX, _SIGMOID = 0, 1
_SCALING = {"renorm": 0, "routedScalingFactor": 1.0, "eps": 1e-20}


def _picks(x: TensorArg, k: int) -> tuple[Output, Output]:
    shape = (*x.shape[:-1], k)
    return Output(shape, x.dtype), Output(shape, dt.INT32)


def _check_softmax_gate(x: TensorArg, finished: TensorArg | None, k: int) -> None:
    checks.require_dtype(dt.FLOATS, x)
    checks.require_dtype((dt.BOOL,), finished)
    message = (
        f"x is {x.shape}; it must be (tokens, experts) or (batch, tokens, experts), and not empty"
    )
    checks.require(x.rank in (2, 3) and not x.is_empty, message, TILING)
    checks.require_shape(x.shape[:-1], finished, status=TILING)
    require_option("k", k, range(1, min(x.shape[-1], _MOST_K) + 1))


def _softmax_gate(
    x: Array, finished: Array | None, k: int, renorm: int = 0
) -> tuple[Array, Array, Array]:
    """A finished token goes to the expert after the last."""
    scores = widen(x) if renorm else softmax(widen(x))
    experts = top_positions(scores, k)
    weights = np.take_along_axis(scores, experts, -1)
    if finished is not None:
        experts = np.where(finished[..., None], x.shape[-1], experts)
    return softmax(weights) if renorm else weights, experts, scores


def _softmax_rule(
    chip: Chip, x: TensorArg, finished: TensorArg | None, k: int
) -> tuple[Output, ...]:
    weights, experts = _picks(x, k)
    return weights, experts, experts


@operator(
    "aclnnMoeGatingTopKSoftmax",
    _softmax_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"k": 1},
)
def gating_softmax(
    chip: Chip, x: TensorArg, finished: TensorArg | None, k: int, *outputs: TensorArg
) -> Launch:
    _check_softmax_gate(x, finished, k)
    check_outputs(_softmax_rule(chip, x, finished, k), *outputs)

    def kernel(logits: Array, done: Array | None) -> tuple[Array, Array, Array]:
        weights, experts, _ = _softmax_gate(logits, done, k)
        return weights, experts, np.arange(experts.size).reshape(k, -1).T.reshape(experts.shape)

    return Launch(kernel, (x, finished), outputs, needs_workspace=True)


def _softmax_v2_rule(
    chip: Chip, x: TensorArg, finished: TensorArg | None, k: int, renorm: int, wants_scores: bool
) -> tuple[Output | None, ...]:
    return *_picks(x, k), like(x, dt.FLOAT32) if wants_scores and not renorm else None


@operator(
    "aclnnMoeGatingTopKSoftmaxV2",
    _softmax_v2_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={"k": 1, "renorm": 0, "outputSoftmaxResultFlag": False},
)
def gating_softmax_v2(
    chip: Chip,
    x: TensorArg,
    finished: TensorArg | None,
    k: int,
    renorm: int,
    wants_scores: bool,
    *outputs: TensorArg | None,
) -> Launch:
    _check_softmax_gate(x, finished, k)
    require_option("renorm", renorm, (0, 1))
    writes = check_outputs(_softmax_v2_rule(chip, x, finished, k, renorm, wants_scores), *outputs)
    return Launch(
        lambda logits, done: _softmax_gate(logits, done, k, renorm),
        (x, finished),
        writes,
        needs_workspace=True,
    )


def _within_best_groups(scores: Array, groups: int, kept: int, by_top_two: int) -> Array:
    grouped = scores.reshape(len(scores), groups, -1)
    merits = np.partition(grouped, -2)[..., -2:].sum(-1) if by_top_two else grouped.max(-1)
    is_kept = np.zeros(merits.shape, np.bool_)
    np.put_along_axis(is_kept, top_positions(merits, kept), True, -1)
    return np.where(is_kept[..., None], grouped, np.float32(-np.inf)).reshape(scores.shape)


def _top_k_rule(
    chip: Chip, x: TensorArg, bias: TensorArg | None, k: int, *options: Any
) -> tuple[Output, ...]:
    *_, wants_scores, _, _ = options
    return *_picks(x, k), like(x, dt.FLOAT32).filled_if(wants_scores)


@operator(
    "aclnnMoeGatingTopK",
    _top_k_rule,
    out=3,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={
        "kGroup": 1,
        "groupCount": 1,
        "groupSelectMode": 0,
        "normType": 0,
        "outFlag": False,
        **_SCALING,
    },
)
def gating_top_k(
    chip: Chip,
    x: TensorArg,
    bias: TensorArg | None,
    k: int,
    kept_groups: int,
    groups: int,
    by_top_two: int,
    renorm: int,
    norm: int,
    wants_scores: bool,
    factor: float,
    eps: float,
    *outputs: TensorArg | None,
) -> Launch:
    """The bias only steers the choice. Sigmoid weights are scaled to a sum of `factor`."""
    checks.require_dtype(dt.FLOATS, x)
    checks.require_same_dtype(x, bias)
    checks.require_rank((2,), x, status=TILING)
    count = x.shape[1]
    checks.require_shape((count,), bias, status=TILING)
    size = count // max(groups, 1)
    checks.require(
        groups > 0 and size * groups == count and -(-size // 32) * 32 * groups <= _MOST_EXPERTS,
        f"groupCount is {groups}; it must divide the {count} experts, and with each group padded "
        f"to a multiple of 32 there may be {_MOST_EXPERTS} at most",
        TILING,
    )
    require_option("kGroup", kept_groups, range(1, groups + 1))
    require_option("k", k, range(1, kept_groups * size + 1))
    require_option("groupSelectMode", by_top_two, (0, 1) if size > 1 else (0,))
    require_option("renorm", renorm, (0,))
    require_option("normType", norm, (_SOFTMAX, _SIGMOID))
    *picks, all_scores = _top_k_rule(chip, x, bias, k, wants_scores, 1.0, 0.0)
    writes = check_outputs([*picks, all_scores if wants_scores else None], *outputs)

    def kernel(logits: Array, shift: Array | None) -> tuple[Array, Array, Array]:
        scores = 1 / (1 + np.exp(-widen(logits))) if norm == _SIGMOID else softmax(widen(logits))
        steered = scores if shift is None else scores + widen(shift)
        if kept_groups < groups:
            steered = _within_best_groups(steered, groups, kept_groups, by_top_two)
        experts = top_positions(steered, k)
        weights = np.take_along_axis(scores, experts, -1)
        if norm == _SIGMOID:
            weights /= weights.sum(-1, keepdims=True) + np.float32(eps)
        return weights * np.float32(factor), experts, scores

    return NOTHING if x.is_empty else Launch(kernel, (x, bias), writes, needs_workspace=True)


def _backward_rule(chip: Chip, scores: TensorArg, grad: TensorArg, *others: Any) -> Output:
    return like(scores, grad.dtype)


@operator(
    "aclnnMoeGatingTopKBackward",
    _backward_rule,
    dtypes=dt.FLOATS,
    checks="page",
    defaults={"normType": _SIGMOID, **_SCALING},
)
def gating_top_k_backward(
    chip: Chip,
    scores: TensorArg,
    grad: TensorArg,
    experts: TensorArg,
    renorm: int,
    norm: int,
    factor: float,
    eps: float,
    out: TensorArg,
) -> Launch:
    """`renorm` is reserved for the softmax, which has no gradient here."""
    checks.require_dtype((dt.FLOAT32,), scores)
    checks.require_dtype(dt.FLOATS, grad)
    checks.require_rank((2,), scores, grad)
    checks.require_output(
        Output((scores.shape[0], grad.shape[1]), dt.INT32), experts, status=checks.INVALID
    )
    checks.require_same_shape(experts, grad)
    checks.require_output(_backward_rule(chip, scores, grad), out)
    count = scores.shape[1]
    require_option("the number of experts", count, range(2, _MOST_EXPERTS + 1))
    require_option("k", grad.shape[1], range(1, count + 1))
    checks.require(
        norm == _SIGMOID, f"normType is {norm}; only the sigmoid, 1, has a gradient", TILING
    )

    def kernel(sigmoids: Array, upstream: Array, chosen: Array) -> Array:
        places = np.arange(len(chosen))[:, None], in_range(chosen, count, "expertIdx")
        picked, scaled = sigmoids[places], widen(upstream) * np.float32(factor)
        total = picked.sum(-1, keepdims=True) + np.float32(eps)
        slopes = (scaled - (picked / total * scaled).sum(-1, keepdims=True)) / total
        result = np.zeros(sigmoids.shape, np.float32)
        np.add.at(result, places, slopes * picked * (1 - picked))
        return result

    return Launch(kernel, (scores, grad, experts), (out,), needs_workspace=True)
