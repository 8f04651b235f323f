"""Tensors drawn from a distribution."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, tensors_in
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output, like_first
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault, late_refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.random_numbers.source import check_probability, drawing

_BERNOULLI = PerChip(dt.ORDERED, dt.ALL_ORDERED)
_RANDOM = PerChip(dt.STANDARD, dt.ORDERED)
_UNBOUNDED_RANDOM = PerChip((), dt.ORDERED)
# The largest whole number up to which a dtype holds them all, where its width does not say.
_LARGEST_COUNT = {
    dt.BOOL: 1,
    dt.BFLOAT16: 2**8,
    dt.FLOAT16: 2**11,
    dt.FLOAT32: 2**24,
    dt.FLOAT64: 2**53,
}
_EXPONENTIAL_DEFAULTS = {"count": lambda self: self.size, "lambda": 1.0}
_MAX_CATEGORIES = 2**24
_MAX_WEIGHTS_ON_AI_CPU = 5000


def _check_out(dtypes: Sequence[DType], out: TensorArg) -> None:
    checks.require_dtype(dtypes, out)
    checks.require_max_rank(out)


def _below(values: Array, low: float, high: float, dtype: DType) -> Array:
    """Rounding to `dtype` can reach the excluded upper bound; such values wrap round."""
    if not dtype.is_floating:
        return values
    rounded = round_to(values, dtype)
    return np.where(rounded >= round_to(np.array(high), dtype), low, rounded)


@operator(
    "aclnnInplaceUniform",
    inout=1,
    dtypes=dt.NUMBERS,
    checks="all",
    defaults={"from": 0.0, "to": 1.0},
)
def uniform(chip: Chip, out: TensorArg, low: float, high: float, seed: int, offset: int) -> Launch:
    _check_out(dt.NUMBERS, out)
    checks.require(not low > high, f"from is {low} and to is {high}; from cannot be the larger")

    def draw(random: Generator) -> Array:
        return _below(
            np.asarray(low + (high - low) * random.random(out.shape)), low, high, out.dtype
        )

    return drawing(draw, seed, offset, out, repeatable=chip.is_950)


@operator("aclnnInplaceRandom", inout=1, dtypes=_RANDOM, checks="main")
def integers(chip: Chip, out: TensorArg, low: int, high: int, seed: int, offset: int) -> Launch:
    _check_out(dtypes_on(chip, _RANDOM), out)
    checks.require(low < high, f"from is {low} and to is {high}; from must be the smaller")

    def draw(random: Generator) -> Array:
        return _below(np.asarray(random.integers(low, high, out.shape)), low, high, out.dtype)

    return drawing(draw, seed, offset, out, repeatable=chip.is_950)


@operator("aclnnInplaceRandomWithoutFromTo", inout=1, dtypes=_UNBOUNDED_RANDOM, checks="main")
def any_integers(chip: Chip, out: TensorArg, seed: int, offset: int) -> Launch:
    _check_out(dtypes_on(chip, _UNBOUNDED_RANDOM), out)
    largest = _LARGEST_COUNT.get(out.dtype) or np.iinfo(out.dtype.numpy).max
    return drawing(
        lambda random: random.integers(0, largest, out.shape, endpoint=True), seed, offset, out
    )


def _permutation_rule(chip: Chip, n: int, *state: Any) -> Output:
    return Output((n,), dt.INT64, dtype_from="caller")


@operator("aclnnRandperm", _permutation_rule, dtypes=dt.NUMBERS, checks="all")
def permutation(chip: Chip, n: int, seed: int, offset: int, out: TensorArg | None) -> Launch:
    if out is None:
        raise late_refusal("out cannot be NULL")
    checks.require_dtype(dt.NUMBERS, out)
    checks.require_shape((n,), out)
    return drawing(lambda random: random.permutation(n), seed, offset, out)


@operator(
    "aclnnInplaceNormal",
    inout=1,
    dtypes=dt.ORDERED,
    checks="all",
    defaults={"mean": 0.0, "std": 1.0},
)
def normal_in_place(
    chip: Chip, out: TensorArg, mean: float, std: float, seed: int, offset: int
) -> Launch:
    checks.require(not std < 0, f"std is {std}; it cannot be negative")
    _check_out(dt.ORDERED, out)
    return drawing(
        lambda random: mean + std * random.standard_normal(out.shape),
        seed,
        offset,
        out,
        repeatable=chip.is_950,
    )


def _normal_rule(chip: Chip, *inputs: Any) -> Output:
    tensors = tensors_in(inputs)
    if not tensors:
        return Output((), dt.FLOAT32, shape_from="caller", dtype_from="caller")
    return Output(checks.broadcast_shape(*tensors), tensors[0].dtype)


def _normal(
    chip: Chip,
    mean: TensorArg | float,
    std: TensorArg | float,
    seed: int,
    offset: int,
    out: TensorArg,
) -> Launch:
    tensors = [each for each in (mean, std) if isinstance(each, TensorArg)]
    checks.require_dtype(dt.ALL_FLOATS, *tensors)
    _check_out(dt.ALL_FLOATS, out)
    if isinstance(std, TensorArg):
        checks.require(len(tensors) == 2 or not std.is_empty, "std cannot be empty")
        checks.require_shape(checks.broadcast_shape(*tensors), out)
    else:
        checks.require_shape(checks.broadcast_shape(*tensors, out), out)

    def draw(random: Generator, *arrays: Array) -> Array:
        centre = arrays[0] if isinstance(mean, TensorArg) else mean
        spread = arrays[-1] if isinstance(std, TensorArg) else std
        return np.asarray(centre + spread * random.standard_normal(out.shape))

    return drawing(draw, seed, offset, out, *tensors)


operator("aclnnNormalFloatFloat", _normal_rule, dtypes=dt.ALL_FLOATS, checks="main")(_normal)
operator("aclnnNormalFloatTensor", _normal_rule, dtypes=dt.ALL_FLOATS, checks="main")(_normal)
operator("aclnnNormalTensorFloat", _normal_rule, dtypes=dt.ALL_FLOATS, checks="main")(_normal)
operator("aclnnNormalTensorTensor", _normal_rule, dtypes=dt.ALL_FLOATS, checks="main")(_normal)


@operator(
    "aclnnSimThreadExponential",
    inout=1,
    dtypes=dt.FLOATS,
    checks="main",
    defaults=_EXPONENTIAL_DEFAULTS,
)
def exponential(
    chip: Chip, out: TensorArg, count: int, rate: float, seed: int, offset: int
) -> Launch:
    _check_out(dt.FLOATS, out)
    checks.require(rate > 0, f"lambda is {rate}; it must be positive")
    if count != out.size:
        raise not_emulated(f"a count of {count} for a tensor of {out.size} elements")
    return drawing(lambda random: random.standard_exponential(out.shape) / rate, seed, offset, out)


def _bernoulli(
    chip: Chip, self: TensorArg, prob: TensorArg | ScalarArg, seed: int, offset: int, out: TensorArg
) -> Launch:
    _check_out(dtypes_on(chip, _BERNOULLI), self)
    checks.require(
        prob.dtype in dt.ALL_FLOATS,
        f"prob is {prob.dtype}; it must be {checks.one_of(dt.ALL_FLOATS)}",
    )
    checks.require_same_dtype(self, out)
    checks.require_same_shape(self, out)
    checks.require_plain_format(self)

    def draw(random: Generator, chance: Array | float) -> Array:
        return np.asarray(random.random(out.shape) < chance)

    if isinstance(prob, ScalarArg):
        check_probability("prob", prob.real)
        repeatable = chip.is_950 or prob.real in (0, 1)
        return drawing(partial(draw, chance=prob.real), seed, offset, out, repeatable=repeatable)
    checks.require_max_rank(prob)
    checks.require_plain_format(prob)
    if prob.is_empty:
        return NOTHING
    if checks.broadcast_shape(self, prob) != self.shape:
        raise not_emulated(f"a prob of shape {prob.shape} for a self of shape {self.shape}")
    return drawing(draw, seed, offset, out, prob)


def _bernoulli_in_place(
    chip: Chip, self: TensorArg, prob: TensorArg | ScalarArg, seed: int, offset: int
) -> Launch:
    return _bernoulli(chip, self, prob, seed, offset, self)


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
def multinomial(
    chip: Chip,
    self: TensorArg,
    count: int,
    replacement: bool,
    seed: int,
    offset: int,
    out: TensorArg,
) -> Launch:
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
            chosen = np.array([random.choice(categories, count, p=row / row.sum()) for row in rows])
        else:
            # A race: each category arrives after an exponential time, at the rate of its weight.
            chosen = np.argsort(random.standard_exponential(rows.shape) / rows)[:, :count]
        return chosen.reshape(out.shape)

    repeatable = chip.is_950 or self.size <= _MAX_WEIGHTS_ON_AI_CPU
    return (
        NOTHING if self.is_empty else drawing(draw, seed, offset, out, self, repeatable=repeatable)
    )
