"""Tensors drawn from a distribution."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, tensors_in
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import late_refusal, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.random_numbers.source import State, drawing

_RANDOM = PerChip(dt.STANDARD, dt.ORDERED)
_FLOATS_ON_950 = PerChip((), dt.FLOATS)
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
@operator(
    "aclnnInplaceUniformTensor",
    inout=1,
    dtypes=dt.NUMBERS,
    checks="all",
    defaults={"from": 0.0, "to": 1.0},
)
def uniform(chip: Chip, out: TensorArg, low: float, high: float, *state: Any) -> Launch:
    _check_out(dt.NUMBERS, out)
    checks.require(not low > high, f"from is {low} and to is {high}; from cannot be the larger")

    def draw(random: Generator) -> Array:
        return _below(
            np.asarray(low + (high - low) * random.random(out.shape)), low, high, out.dtype
        )

    return drawing(draw, state, out, repeatable=chip.is_950)


@operator("aclnnInplaceRandom", inout=1, dtypes=_RANDOM, checks="main")
@operator("aclnnInplaceRandomTensor", inout=1, dtypes=_RANDOM, checks="main")
def integers(chip: Chip, out: TensorArg, low: int, high: int, *state: Any) -> Launch:
    _check_out(dtypes_on(chip, _RANDOM), out)
    checks.require(low < high, f"from is {low} and to is {high}; from must be the smaller")

    def draw(random: Generator) -> Array:
        return _below(np.asarray(random.integers(low, high, out.shape)), low, high, out.dtype)

    return drawing(draw, state, out, repeatable=chip.is_950)


@operator("aclnnInplaceRandomWithoutFromTo", inout=1, dtypes=_UNBOUNDED_RANDOM, checks="main")
@operator("aclnnInplaceRandomWithoutFromToTensor", inout=1, dtypes=_UNBOUNDED_RANDOM, checks="main")
def any_integers(chip: Chip, out: TensorArg, *state: Any) -> Launch:
    _check_out(dtypes_on(chip, _UNBOUNDED_RANDOM), out)
    largest = _LARGEST_COUNT.get(out.dtype) or np.iinfo(out.dtype.numpy).max
    return drawing(lambda random: random.integers(0, largest, out.shape, endpoint=True), state, out)


def _permutation_rule(chip: Chip, n: int, *state: Any) -> Output:
    return Output((n,), dt.INT64, dtype_from="caller")


@operator("aclnnRandperm", _permutation_rule, dtypes=dt.NUMBERS, checks="all")
def permutation(chip: Chip, n: int, seed: int, offset: int, out: TensorArg | None) -> Launch:
    if out is None:
        raise late_refusal("out cannot be NULL")
    checks.require_dtype(dt.NUMBERS, out)
    checks.require_shape((n,), out)
    return drawing(lambda random: random.permutation(n), (seed, offset), out)


@operator(
    "aclnnInplaceNormal",
    inout=1,
    dtypes=dt.ORDERED,
    checks="all",
    defaults={"mean": 0.0, "std": 1.0},
)
@operator(
    "aclnnInplaceNormalTensor",
    inout=1,
    dtypes=dt.ORDERED,
    checks="all",
    defaults={"mean": 0.0, "std": 1.0},
)
def normal_in_place(chip: Chip, out: TensorArg, mean: float, std: float, *state: Any) -> Launch:
    checks.require(not std < 0, f"std is {std}; it cannot be negative")
    _check_out(dt.ORDERED, out)
    return drawing(
        lambda random: mean + std * random.standard_normal(out.shape),
        state,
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

    return drawing(draw, (seed, offset), out, *tensors)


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
def exponential(chip: Chip, out: TensorArg, count: int, rate: float, *state: Any) -> Launch:
    _check_out(dt.FLOATS, out)
    if count != out.size:
        raise not_emulated(f"a count of {count} for a tensor of {out.size} elements")
    return _exponential(out, rate, state)


@operator(
    "aclnnStatelessExponentialTensor",
    inout=1,
    dtypes=_FLOATS_ON_950,
    checks="all",
    defaults={"lambd": 1.0},
)
def exponential_of_tensors(
    chip: Chip, out: TensorArg, seed: TensorArg, base: TensorArg, offset: int, rate: float
) -> Launch:
    _check_out(dtypes_on(chip, _FLOATS_ON_950), out)
    checks.require_dtype([dt.INT64], seed, base)
    checks.require_rank([1], seed, base)
    return _exponential(out, rate, (seed, base, offset))


def _exponential(out: TensorArg, rate: float, state: State) -> Launch:
    checks.require(rate > 0, f"lambda is {rate}; it must be positive")
    return drawing(lambda random: random.standard_exponential(out.shape) / rate, state, out)
