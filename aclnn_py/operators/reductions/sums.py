"""Sums, means, products and their relatives."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import axes_of, filling, require_dtype_argument
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import cast, round_to
from aclnn_py.operators.kit.outputs import Output, dtype_of_first
from aclnn_py.operators.kit.promotion import can_cast
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import (
    average,
    combined,
    counting,
    folding,
    over_all,
    reduced,
    sum_dtype,
    total,
)

_NANSUM_DTYPES = PerChip((*dt.BASIC, dt.BOOL), dt.FLOATS)
_LOGSUMEXP_DTYPES = (*dt.BASIC, dt.BOOL)


def _sum_rule(chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType) -> Output:
    return reduced(self, dims, keep, dtype)


def _folding_in(dtype: DType, ufunc: np.ufunc) -> Callable[[Array, Shape], Any]:
    """Terms are cast to `dtype` first. Integers then wrap round, and booleans stay booleans."""

    def fold(x: Array, axes: Shape) -> Any:
        terms = round_to(x, dtype)
        return total(terms, axes) if ufunc is np.add else combined(ufunc, terms, axes, terms.dtype)

    return fold


def _filling_real(value: float, out: TensorArg) -> Launch:
    checks.require(out.dtype in dt.ORDERED, f"self is empty, so out cannot be {out.dtype}")
    return filling(value, out)


@operator(
    "aclnnReduceSum",
    _sum_rule,
    dtypes=dt.STANDARD,
    checks="all",
    defaults=over_all("dims", "keepDims", dtype=sum_dtype),
)
def reduce_sum(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.STANDARD, self, out)
    require_dtype_argument(dtype, out)
    checks.require_max_rank(self)
    axes = axes_of(self, dims)
    if self.is_empty:
        return _filling_real(0, out)
    status = checks.INVALID if self.rank else checks.LATE
    return folding(_folding_in(dtype, np.add), self, axes, keep, out, status=status)


@operator(
    "aclnnReduceNansum",
    _sum_rule,
    dtypes=_NANSUM_DTYPES,
    checks="all",
    defaults=over_all("dim", "keepDim", dtype=sum_dtype),
)
def reduce_nansum(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _NANSUM_DTYPES), self, out)
    require_dtype_argument(dtype, out)
    checks.require_castable(self.dtype, out)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    if self.is_empty:
        return filling(0, out)
    add_up = _folding_in(dtype, np.add)

    def fold(x: Array, axes: Shape) -> Any:
        return add_up(np.where(np.isnan(x), np.zeros((), x.dtype), x), axes)

    return folding(fold, self, axes, keep, out)


@operator(
    "aclnnMean",
    _sum_rule,
    dtypes=dt.ALL_NUMBERS,
    checks="all",
    defaults=over_all("dim", "keepDim", dtype=dtype_of_first),
)
def mean(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.ALL_NUMBERS, self, out)
    checks.require(dtype in dt.ALL_NUMBERS, f"dtype is {dtype}; a mean needs a type of number")
    checks.require(can_cast(self.dtype, dtype), f"self is {self.dtype}; dtype cannot be {dtype}")
    checks.require_castable(dtype, out)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    if self.is_empty:
        return _filling_real(math.nan, out)

    def fold(x: Array, axes: Shape) -> Array:
        return cast(average(round_to(x, dtype), axes), dtype)

    return folding(fold, self, axes, keep, out)


def _prod_rule(chip: Chip, self: TensorArg, dtype: DType) -> Output:
    return Output((), dtype)


@operator("aclnnProd", _prod_rule, dtypes=dt.STANDARD, checks="all", defaults={"dtype": sum_dtype})
def prod(chip: Chip, self: TensorArg, dtype: DType, out: TensorArg) -> Launch:
    return _product(self, (), False, dtype, out)


def _prod_dim_rule(chip: Chip, self: TensorArg, dim: int, keep: bool, dtype: DType) -> Output:
    return reduced(self, (dim,), keep, dtype)


@operator(
    "aclnnProdDim",
    _prod_dim_rule,
    dtypes=dt.STANDARD,
    checks="all",
    defaults={"keepDim": False, "dtype": sum_dtype},
)
def prod_dim(
    chip: Chip, self: TensorArg, dim: int, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    return _product(self, (dim,), keep, dtype, out)


def _product(self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg) -> Launch:
    checks.require_dtype(dt.STANDARD, self)
    require_dtype_argument(dtype, out)
    checks.require_max_rank(self, out)
    axes = axes_of(self, dims)
    if self.is_empty:
        return _filling_real(1, out)
    checks.require_dtype(dt.STANDARD, out, status=checks.LATE)
    return folding(_folding_in(dtype, np.multiply), self, axes, keep, out)


def _trace_rule(chip: Chip, self: TensorArg) -> Output:
    return Output((), counting(self.dtype))


@operator("aclnnTrace", _trace_rule, dtypes=dt.STANDARD, checks="all")
def trace(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
    checks.require_rank((2,), self)
    checks.require_dtype(dt.STANDARD, self)
    checks.require_output(_trace_rule(chip, self), out)
    add_up = _folding_in(out.dtype, np.add)
    return Launch(lambda x: add_up(x.diagonal(), (0,)).reshape(()), (self,), (out,))


def _log_sum_exp_rule(chip: Chip, self: TensorArg, dims: Shape, keep: bool) -> Output:
    return reduced(self, dims, keep, self.dtype if self.dtype.is_floating else dt.FLOAT32)


@operator(
    "aclnnLogSumExp",
    _log_sum_exp_rule,
    dtypes=_LOGSUMEXP_DTYPES,
    checks="all",
    defaults={"keepDim": False},
)
def log_sum_exp(chip: Chip, self: TensorArg, dims: Shape, keep: bool, out: TensorArg) -> Launch:
    checks.require_dtype(_LOGSUMEXP_DTYPES, self)
    checks.require_dtype(dt.FLOATS, out)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    checks.require_shape(_log_sum_exp_rule(chip, self, dims, keep).shape, out)
    if self.is_empty:
        return filling(-math.inf, out)
    if chip.is_950:
        checks.require_plain_format(self)
    return folding(_log_sum_exp, self, axes, keep, out)


def _log_sum_exp(x: Array, axes: Shape) -> Any:
    x = cast(x, dt.FLOAT32)
    peak = combined(np.maximum, x, axes)
    peak = np.where(np.isinf(peak), np.float32(0), peak)
    return np.log(total(np.exp(x - peak), axes)) + peak


def _truth_rule(chip: Chip, self: TensorArg, dims: Shape, keep: bool) -> Output:
    return reduced(self, dims, keep, dt.UINT8 if self.dtype is dt.UINT8 else dt.BOOL)


def _declare_truth(name: str, ufunc: np.ufunc, *, strict: bool) -> None:
    """All checks more than Any does: formats, repeated dims and the exact shape."""

    @operator(
        name, _truth_rule, dtypes=dt.ORDERED, checks="all", defaults=over_all("dim", "keepdim")
    )
    def plan(chip: Chip, self: TensorArg, dims: Shape, keep: bool, out: TensorArg) -> Launch:
        checks.require_dtype(dt.ORDERED, self)
        checks.require_dtype((dt.BOOL, dt.UINT8), out)
        axes = axes_of(self, dims, repeats=not strict)
        checks.require_max_rank(self, out)
        if strict:
            checks.require_plain_format(self)
            checks.require_shape(_truth_rule(chip, self, dims, keep).shape, out)
        if self.is_empty:
            return filling(ufunc.identity, out)
        return folding(_folding_in(dt.BOOL, ufunc), self, axes, keep, out)


_declare_truth("aclnnAll", np.logical_and, strict=True)
_declare_truth("aclnnAny", np.logical_or, strict=False)
