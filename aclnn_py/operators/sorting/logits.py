"""Choosing the next token: top-k, top-p and min-p filters, and sampling from what is left."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like, like_first
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.sorting.ranking import top_positions

_MOST_K, _MOST_TOKENS = 1024, 1 << 20
_DEFAULTS = {"eps": 1e-8, "isNeedLogits": False, "topKGuess": 32}


def softmax(logits: Array) -> Array:
    shares = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(shares / shares.sum(-1, keepdims=True))


@operator("aclnnApplyTopKTopP", like_first, dtypes=dt.FLOATS, checks="all")
def apply_top_k_top_p(
    chip: Chip, logits: TensorArg, p: TensorArg | None, k: TensorArg | None, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, logits)
    checks.require_same_dtype(logits, p)
    checks.require_dtype((dt.INT32,), k)
    checks.require_rank((2,), logits)
    checks.require_output(like(logits), out)
    checks.require_shape(logits.shape[:1], p, k)
    checks.require_format((Format.ND,), logits, p, k, out)
    if logits.is_empty:
        return NOTHING
    length = logits.shape[1]
    checks.require(p or k or length == 1, "p and k are both NULL; one is needed", checks.LATE)

    def kernel(x: Array, shares: Array | None, counts: Array | None) -> Array:
        x = widen(x)
        rising, dropped = np.sort(x, -1), np.zeros((len(x), 1), np.intp)
        if counts is not None:
            if counts.min() < 1 or counts.max() > length:
                chip_may_differ(
                    f"aclnnApplyTopKTopP: a k outside 1..{length} keeps every logit here"
                )
            ranks = np.where((counts < 1) | (counts > length), 0, length - counts)[:, None]
            dropped = np.sum(rising < np.take_along_axis(rising, ranks, -1), -1, keepdims=True)
        if shares is not None:
            sums = softmax(
                np.where(np.arange(length) < dropped, np.float32(-np.inf), rising)
            ).cumsum(-1)
            unlikely = np.sum(sums[:, :-1] <= 1 - widen(shares)[:, None], -1, keepdims=True)
            dropped = np.maximum(dropped, unlikely)
        least = np.take_along_axis(rising, dropped, -1)
        gone, ties = x < least, x == least
        gone |= ties & (ties.cumsum(-1) <= dropped - gone.sum(-1, keepdims=True))
        return np.where(gone, np.float32(-np.inf), x)

    return Launch(kernel, (logits, p, k), (out,), needs_workspace=True)


def _candidates(
    row: Array, k: int, p: float, least: float, are_logits: bool
) -> tuple[Array, Array]:
    """The tokens that pass the filters, and their probabilities. A filter of k or p sorts them."""
    is_sorted = k or p < 1 or least >= 1
    tokens = top_positions(row, k or row.size) if is_sorted else np.arange(row.size)
    shares = softmax(row[tokens]) if are_logits else row[tokens]
    if p <= 0 or least >= 1:
        return tokens[:1], np.ones(1, np.float32) if p <= 0 and are_logits else shares[:1]
    kept = np.ones(tokens.size, np.bool_)
    if p < 1:
        kept &= ~(shares.cumsum() - shares >= np.float32(p))
    if least > 0:
        kept &= ~(shares < shares.max() * np.float32(least))
    return tokens[kept], shares[kept]


def _sample_rule(chip: Chip, logits: TensorArg, *others: Any) -> tuple[Output, Output]:
    *_, wants_logits, _ = others
    return Output(logits.shape[:1], dt.INT64), like(logits, dt.FLOAT32).filled_if(wants_logits)


def _sample_v2_rule(chip: Chip, logits: TensorArg, *others: Any) -> tuple[Output, ...]:
    *_, wants_logits, guess, _, _, wants_candidates = others
    chosen, filtered = _sample_rule(chip, logits, wants_logits, guess)
    candidates = (like(logits, each).filled_if(wants_candidates) for each in (dt.INT64, dt.FLOAT32))
    return chosen.filled_if(not wants_candidates), filtered, *candidates


@operator(
    "aclnnTopKTopPSampleV2",
    _sample_v2_rule,
    out=4,
    dtypes=dt.FLOATS,
    checks="main",
    defaults={**_DEFAULTS, "ksMax": _MOST_K, "inputIsLogits": True, "isNeedSampleResult": False},
)
def sample_v2(
    chip: Chip,
    logits: TensorArg,
    top_k: TensorArg,
    top_p: TensorArg,
    q: TensorArg | None,
    min_p: TensorArg | None,
    eps: float,
    wants_logits: bool,
    guess: int,
    most_k: int,
    are_logits: bool,
    wants_candidates: bool,
    chosen: TensorArg,
    filtered: TensorArg | None,
    tokens: TensorArg | None,
    shares: TensorArg | None,
) -> Launch:
    """`q` holds draws of an exponential distribution, in the order of the candidates."""
    checks.require_dtype(dt.FLOATS, logits)
    checks.require_same_dtype(logits, top_p, min_p)
    checks.require_dtype((dt.INT32,), top_k)
    checks.require_dtype((dt.FLOAT32,), q, filtered, shares)
    checks.require_dtype((dt.INT64,), chosen, tokens)
    checks.require(
        logits.rank == 2 and not logits.is_empty and logits.shape[1] <= _MOST_TOKENS,
        f"logits is {logits.shape}; it must be (batch, 1 to {_MOST_TOKENS} tokens)",
        TILING,
    )
    batch, length = logits.shape
    checks.require_shape((batch,), top_k, top_p, min_p, status=TILING)
    checks.require_same_shape(logits, q, filtered, tokens, shares, status=TILING)
    checks.require(chosen.size == batch, f"{chosen.name} needs {batch} elements", TILING)
    checks.require(not (q and wants_candidates), "isNeedSampleResult goes without q", TILING)
    checks.require(most_k > 0, f"ksMax is {most_k}; it must be positive", TILING)
    most_k = min(-(-most_k // 8) * 8, _MOST_K, length)

    def kernel(x: Array, ks: Array, ps: Array, draws: Any, leasts: Any, *outs: Any) -> None:
        best, kept, ranked, weights = outs
        for number, (row, k, p) in enumerate(zip(x, ks.tolist(), widen(ps), strict=True)):
            row, least = widen(row), 0 if leasts is None else float(leasts[number])
            passed, odds = _candidates(row, k if 0 < k <= most_k else 0, p, least, are_logits)
            if kept is not None:
                kept[number] = -np.inf if are_logits else 0
                kept[number, passed] = row[passed]
            for out, values in ((ranked, passed), (weights, odds)):
                if out is not None:
                    out[number] = np.pad(values, (0, length - values.size))
            if draws is not None:
                odds = odds / (np.abs(draws[number, : odds.size]) + np.float32(eps))
            if best is not None:
                best.flat[number] = passed[odds.argmax()]

    results = (None, tokens, shares) if wants_candidates else (chosen, None, None)
    writes = (results[0], filtered if wants_logits else None, *results[1:])
    return Launch(
        kernel, (logits, top_k, top_p, q, min_p), writes, fills_outputs=True, needs_workspace=True
    )


@operator(
    "aclnnTopKTopPSample",
    _sample_rule,
    out=2,
    dtypes=dt.HALVES,
    checks="main",
    defaults=_DEFAULTS,
    unlisted_on="950",
)
def sample(
    chip: Chip,
    logits: TensorArg,
    top_k: TensorArg,
    top_p: TensorArg,
    q: TensorArg | None,
    eps: float,
    wants_logits: bool,
    guess: int,
    chosen: TensorArg,
    filtered: TensorArg | None,
) -> Launch:
    checks.require_dtype(dt.HALVES, logits)
    options = eps, wants_logits, guess, _MOST_K, True, False
    return sample_v2(chip, logits, top_k, top_p, q, None, *options, chosen, filtered, None, None)
