"""The largest and smallest elements, and where they are. NaN beats every number."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import axes_of, length_along
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import (
    combined,
    folding,
    one_element,
    over_all,
    reduced,
    values_and_indices,
)

_WITH_INDICES = PerChip((*dt.FLOATS, dt.INT64, dt.BOOL), (*dt.FLOATS, *dt.INDEXES, dt.BOOL))
_DROPS_DIM = {"keepdim": False}
_ARGMAX_DTYPES = PerChip(dt.NUMBERS, (*dt.NUMBERS, dt.UINT16))

_largest = functools.partial(combined, np.maximum)
_smallest = functools.partial(combined, np.minimum)


def _values_rule(chip: Chip, self: TensorArg, dims: Shape, keep: bool) -> Output:
    return reduced(self, dims, keep, self.dtype)


def _indices_rule(chip: Chip, self: TensorArg, dim: int, keep: bool) -> Output:
    return reduced(self, (dim,), keep, dt.INT64)


def _both_rule(
    chip: Chip, self: TensorArg, dims: Shape | int = (), keep: bool = False
) -> tuple[Output, Output]:
    each = reduced(self, (dims,) if isinstance(dims, int) else dims, keep, self.dtype)
    return each, each


def _require_elements_along(self: TensorArg, dims: Shape) -> None:
    for dim in dims:
        message = f"self is {self.shape}; there is nothing to choose from along dim {dim}"
        checks.require(length_along(self, dim), message)


def _locating(locate: Callable[..., Any]) -> Callable[[Array, Shape], Any]:
    return lambda x, axes: locate(x, axes[0] if axes else None)


def _declare_whole(name: str, fold: Callable[..., Any]) -> None:
    @operator(name, one_element, dtypes=dt.ORDERED, checks="all")
    def plan(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
        checks.require_dtype(dt.ORDERED, self, out)
        checks.require_max_rank(self, out)
        if self.is_empty or out.is_empty:
            return NOTHING
        return folding(fold, self, axes_of(self, ()), False, out)


def _declare_over_dims(name: str, fold: Callable[..., Any]) -> None:
    @operator(
        name, _values_rule, dtypes=dt.ORDERED, checks="all", defaults=over_all("dim", "keepDim")
    )
    def plan(chip: Chip, self: TensorArg, dims: Shape, keep: bool, out: TensorArg) -> Launch:
        checks.require_dtype(dt.ORDERED, self)
        checks.require_same_dtype(self, out)
        axes = axes_of(self, dims)
        _require_elements_along(self, dims)
        checks.require_max_rank(self, out)
        checks.require_shape(_values_rule(chip, self, dims, keep).shape, out)
        return NOTHING if self.is_empty else folding(fold, self, axes, keep, out)


def _declare_with_indices(name: str, fold: Callable[..., Any], locate: Callable[..., Any]) -> None:
    def both(x: Array, axes: Shape) -> tuple[Array, Array]:
        return fold(x, axes), _locating(locate)(x, axes)

    @operator(
        name, values_and_indices, out=2, dtypes=_WITH_INDICES, checks="main", defaults=_DROPS_DIM
    )
    def plan(
        chip: Chip, self: TensorArg, dim: int, keep: bool, out: TensorArg, indices: TensorArg
    ) -> Launch:
        checks.require_dtype(dtypes_on(chip, _WITH_INDICES), self)
        checks.require_same_dtype(self, out)
        checks.require_max_rank(self, out, indices)
        axes = axes_of(self, (dim,))
        return NOTHING if self.is_empty else folding(both, self, axes, keep, out, indices)


_declare_whole("aclnnMax", _largest)
_declare_whole("aclnnMin", _smallest)
_declare_over_dims("aclnnAmax", _largest)
_declare_over_dims("aclnnAmin", _smallest)
_declare_with_indices("aclnnMaxDim", _largest, np.argmax)
_declare_with_indices("aclnnMinDim", _smallest, np.argmin)


@operator("aclnnArgMax", _indices_rule, dtypes=_ARGMAX_DTYPES, checks="main", defaults=_DROPS_DIM)
def arg_max(chip: Chip, self: TensorArg, dim: int, keep: bool, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _ARGMAX_DTYPES), self)
    checks.require_max_rank(self, out)
    axes = axes_of(self, (dim,))
    if self.is_empty or out.is_empty:
        return NOTHING
    return folding(_locating(np.argmax), self, axes, keep, out)


@operator("aclnnArgMin", _indices_rule, dtypes=dt.NUMBERS, checks="all", defaults=_DROPS_DIM)
def arg_min(chip: Chip, self: TensorArg, dim: int, keep: bool, out: TensorArg) -> Launch:
    axes = axes_of(self, (dim,))
    checks.require_dtype(dt.NUMBERS, self)
    checks.require_dtype(dt.INDEXES, out)
    checks.require_plain_format(self, out)
    checks.require_max_rank(self, out)
    _require_elements_along(self, (dim,))
    return NOTHING if self.is_empty else folding(_locating(np.argmin), self, axes, keep, out)


@operator(
    "aclnnAminmax",
    _both_rule,
    out=2,
    dtypes=dt.ORDERED,
    checks="main",
    defaults=over_all("dim", "keepDim"),
)
def aminmax(
    chip: Chip, self: TensorArg, dims: Shape, keep: bool, low: TensorArg, high: TensorArg
) -> Launch:
    launch = _both_extremes(self, dims, keep, low, high)
    if len(dims) == 1:
        _require_elements_along(self, dims)
    else:
        checks.require(not self.is_empty, f"self is {self.shape}, so it needs exactly one dim")
    return launch


@operator(
    "aclnnAminmaxDim",
    _both_rule,
    out=2,
    dtypes=dt.ORDERED,
    checks="main",
    defaults={"keepDim": False},
)
def aminmax_dim(
    chip: Chip, self: TensorArg, dim: int, keep: bool, low: TensorArg, high: TensorArg
) -> Launch:
    return aminmax(chip, self, (dim,), keep, low, high)


@operator("aclnnAminmaxAll", _both_rule, out=2, dtypes=dt.ORDERED, checks="all")
def aminmax_all(chip: Chip, self: TensorArg, low: TensorArg, high: TensorArg) -> Launch:
    return _both_extremes(self, (), False, low, high)


def _both_extremes(
    self: TensorArg, dims: Shape, keep: bool, low: TensorArg, high: TensorArg
) -> Launch:
    checks.require_dtype(dt.ORDERED, self)
    checks.require_same_dtype(self, low, high)
    checks.require_max_rank(self, low, high)
    axes = axes_of(self, dims)
    if self.is_empty:
        return NOTHING
    return folding(
        lambda x, axes: (_smallest(x, axes), _largest(x, axes)), self, axes, keep, low, high
    )
