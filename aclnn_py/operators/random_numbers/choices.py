"""Draws by given probabilities: of two outcomes, or of many."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like_first
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.random_numbers.source import (
    check_probability,
    draw_mask,
    drawing,
    kept_by,
    mask_bytes,
)

_BERNOULLI = PerChip(dt.ORDERED, dt.ALL_ORDERED)
_MAX_CATEGORIES = 2**24
_MAX_WEIGHTS_ON_AI_CPU = 5000


def _bernoulli(chip: Chip, self: TensorArg, prob: TensorArg | ScalarArg, *rest: Any) -> Launch:
    *state, out = rest
    checks.require_dtype(dtypes_on(chip, _BERNOULLI), self)
    checks.require_max_rank(self)
    checks.require(
        prob.dtype in dt.ALL_FLOATS,
        f"prob is {prob.dtype}; it must be {checks.one_of(dt.ALL_FLOATS)}",
    )
    checks.require_same_dtype(self, out)
    checks.require_same_shape(self, out)
    checks.require_plain_format(self)

    def draw(random: Generator, chance: Array | float) -> Array:
        return np.asarray(random.random(out.shape) < chance)

    def draw_as_dropout(random: Generator, chance: float) -> Array:
        return kept_by(draw_mask(random, mask_bytes(out.size), 1 - chance), out.shape)

    if isinstance(prob, ScalarArg):
        check_probability("prob", prob.real)
        repeatable = chip.is_950 or prob.real in (0, 1)
        # The 910B draws these bits as it draws a dropout mask, so one seed gives one mask.
        return drawing(
            partial(draw if chip.is_950 else draw_as_dropout, chance=prob.real),
            state,
            out,
            repeatable=repeatable,
        )
    checks.require_max_rank(prob)
    checks.require_plain_format(prob)
    if prob.is_empty:
        return NOTHING
    if checks.broadcast_shape(self, prob) != self.shape:
        raise not_emulated(f"a prob of shape {prob.shape} for a self of shape {self.shape}")
    return drawing(draw, state, out, prob)


def _bernoulli_in_place(
    chip: Chip, self: TensorArg, prob: TensorArg | ScalarArg, *state: Any
) -> Launch:
    return _bernoulli(chip, self, prob, *state, self)


operator("aclnnBernoulli", like_first, dtypes=_BERNOULLI, checks="all")(_bernoulli)
operator("aclnnBernoulliTensor", like_first, dtypes=_BERNOULLI, checks="main")(_bernoulli)
operator("aclnnInplaceBernoulli", inout=1, dtypes=_BERNOULLI, checks="all")(_bernoulli_in_place)
operator("aclnnInplaceBernoulliTensor", inout=1, dtypes=_BERNOULLI, checks="main")(
    _bernoulli_in_place
)


def _multinomial_rule(chip: Chip, self: TensorArg, count: int, *others: Any) -> Output:
    return Output((*self.shape[:-1], count), dt.INT64)


@operator(
    "aclnnMultinomial",
    _multinomial_rule,
    dtypes=dt.ALL_FLOATS,
    checks="all",
    defaults={"replacement": False},
)
@operator(
    "aclnnMultinomialTensor",
    _multinomial_rule,
    dtypes=dt.ALL_FLOATS,
    checks="all",
    defaults={"replacement": False},
)
def multinomial(
    chip: Chip,
    self: TensorArg,
    count: int,
    replacement: bool,
    *rest: Any,
) -> Launch:
    *state, out = rest
    checks.require_dtype(dt.ALL_FLOATS, self)
    checks.require_rank([1, 2], self)
    checks.require(count > 0, f"numsamples is {count}; it must be positive")
    checks.require_output(_multinomial_rule(chip, self, count), out)
    categories = self.shape[-1]
    message = f"numsamples is {count}, but without replacement there are only {categories}"
    checks.require(replacement or count <= categories, message)
    message = f"self has {categories} categories; the limit is {_MAX_CATEGORIES}"
    checks.require(categories <= _MAX_CATEGORIES, message)

    def draw(random: Generator, weights: Array) -> Array:
        rows = weights.reshape(-1, categories).astype(np.float64)
        if not (np.isfinite(rows).all() and rows.min() >= 0 and rows.any(axis=1).all()):
            raise device_fault("each row of self must be finite, not negative, and not all zero")
        if replacement:
            # Each row's running shares, moved to lie between its number and the next.
            shares, starts = rows.cumsum(axis=1), np.arange(len(rows))[:, None]
            edges = (shares / shares[:, -1:] + starts).ravel()
            points = np.minimum(
                random.random((len(rows), count)) + starts, np.nextafter(starts + 1, 0)
            )
            chosen = np.searchsorted(edges, points, side="right") - starts * categories
        else:
            # A race: each category arrives after an exponential time, at the rate of its weight.
            times = random.standard_exponential(rows.shape) / rows
            chosen = times.argmin(axis=1) if count == 1 else np.argsort(times)[:, :count]
        return chosen.reshape(out.shape)

    repeatable = chip.is_950 or self.size <= _MAX_WEIGHTS_ON_AI_CPU
    return NOTHING if self.is_empty else drawing(draw, state, out, self, repeatable=repeatable)
