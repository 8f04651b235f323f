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
from aclnn_py.emulator import checks
from aclnn_py.emulator.arguments import TensorArg
from aclnn_py.emulator.launch import Launch
from aclnn_py.emulator.numerics import cast, round_to
from aclnn_py.emulator.operators.axes import (
    BASIC,
    NUMBERS,
    REALS,
    axes_of,
    filling,
    reduced_shape,
    require_dtype_argument,
)
from aclnn_py.emulator.operators.reductions.folding import average, folding, total
from aclnn_py.emulator.promotion import can_cast
from aclnn_py.emulator.registry import PerChip, dtypes_on, operator

_SUM_DTYPES = (*REALS, *dt.COMPLEXES)
_MEAN_DTYPES = (*NUMBERS, *dt.COMPLEXES)
_NANSUM_DTYPES = PerChip((*BASIC, dt.BOOL), dt.FLOATS)
_LOGSUMEXP_DTYPES = (*BASIC, dt.BOOL)


def _folding_in(dtype: DType, ufunc: np.ufunc) -> Callable[[Array, Shape], Any]:
    """Terms are cast to `dtype` first. Integers then wrap round, and booleans stay booleans."""

    def fold(x: Array, axes: Shape) -> Any:
        terms = round_to(x, dtype)
        return total(terms, axes) if ufunc is np.add else ufunc.reduce(terms, axes, terms.dtype)

    return fold


def _filling_real(value: float, out: TensorArg) -> Launch:
    checks.require(out.dtype in REALS, f"self is empty, so out cannot be {out.dtype}")
    return filling(value, out)


@operator("aclnnReduceSum", dtypes=_SUM_DTYPES, checks="all")
def reduce_sum(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    checks.require_dtype(_SUM_DTYPES, self, out)
    require_dtype_argument(dtype, out)
    checks.require_max_rank(self)
    axes = axes_of(self, dims)
    if self.is_empty:
        return _filling_real(0, out)
    status = checks.INVALID if self.rank else checks.LATE
    return folding(_folding_in(dtype, np.add), self, axes, keep, out, status=status)


@operator("aclnnReduceNansum", dtypes=_NANSUM_DTYPES, checks="all")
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


@operator("aclnnMean", dtypes=_MEAN_DTYPES, checks="all")
def mean(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    checks.require_dtype(_MEAN_DTYPES, self, out)
    checks.require(dtype in _MEAN_DTYPES, f"dtype is {dtype}; a mean needs a type of number")
    checks.require(can_cast(self.dtype, dtype), f"self is {self.dtype}; dtype cannot be {dtype}")
    checks.require_castable(dtype, out)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    if self.is_empty:
        return _filling_real(math.nan, out)

    def fold(x: Array, axes: Shape) -> Array:
        return cast(average(round_to(x, dtype), axes), dtype)

    return folding(fold, self, axes, keep, out)


@operator("aclnnProd", dtypes=_SUM_DTYPES, checks="all")
def prod(chip: Chip, self: TensorArg, dtype: DType, out: TensorArg) -> Launch:
    return _product(self, (), False, dtype, out)


@operator("aclnnProdDim", dtypes=_SUM_DTYPES, checks="all")
def prod_dim(
    chip: Chip, self: TensorArg, dim: int, keep: bool, dtype: DType, out: TensorArg
) -> Launch:
    return _product(self, (dim,), keep, dtype, out)


def _product(self: TensorArg, dims: Shape, keep: bool, dtype: DType, out: TensorArg) -> Launch:
    checks.require_dtype(_SUM_DTYPES, self)
    require_dtype_argument(dtype, out)
    checks.require_max_rank(self, out)
    axes = axes_of(self, dims)
    if self.is_empty:
        return _filling_real(1, out)
    checks.require_dtype(_SUM_DTYPES, out, status=checks.LATE)
    return folding(_folding_in(dtype, np.multiply), self, axes, keep, out)


@operator("aclnnTrace", dtypes=_SUM_DTYPES, checks="all")
def trace(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
    checks.require_rank((2,), self)
    checks.require_shape((), out)
    checks.require_dtype(_SUM_DTYPES, self)
    counts = self.dtype.is_integer or self.dtype is dt.BOOL
    checks.require_dtype((dt.INT64 if counts else self.dtype,), out)
    add_up = _folding_in(out.dtype, np.add)
    return Launch(lambda x: add_up(x.diagonal(), (0,)).reshape(()), (self,), (out,))


@operator("aclnnLogSumExp", dtypes=_LOGSUMEXP_DTYPES, checks="all")
def log_sum_exp(chip: Chip, self: TensorArg, dims: Shape, keep: bool, out: TensorArg) -> Launch:
    checks.require_dtype(_LOGSUMEXP_DTYPES, self)
    checks.require_dtype(dt.FLOATS, out)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, out)
    checks.require_shape(reduced_shape(self.shape, axes, keep), out)
    if self.is_empty:
        return filling(-math.inf, out)
    if chip.is_950:
        checks.require_plain_format(self)
    return folding(_log_sum_exp, self, axes, keep, out)


def _log_sum_exp(x: Array, axes: Shape) -> Any:
    x = cast(x, dt.FLOAT32)
    peak = x.max(axes, keepdims=True)
    peak = np.where(np.isinf(peak), np.float32(0), peak)
    return np.log(total(np.exp(x - peak), axes)) + peak


def _declare_truth(name: str, ufunc: np.ufunc, *, strict: bool) -> None:
    """All checks more than Any does: formats, repeated dims and the exact shape."""

    @operator(name, dtypes=REALS, checks="all")
    def plan(chip: Chip, self: TensorArg, dims: Shape, keep: bool, out: TensorArg) -> Launch:
        checks.require_dtype(REALS, self)
        checks.require_dtype((dt.BOOL, dt.UINT8), out)
        axes = axes_of(self, dims, repeats=not strict)
        checks.require_max_rank(self, out)
        if strict:
            checks.require_plain_format(self)
            checks.require_shape(reduced_shape(self.shape, axes, keep), out)
        if self.is_empty:
            return filling(ufunc.identity, out)
        return folding(_folding_in(dt.BOOL, ufunc), self, axes, keep, out)


_declare_truth("aclnnAll", np.logical_and, strict=True)
_declare_truth("aclnnAny", np.logical_or, strict=False)
