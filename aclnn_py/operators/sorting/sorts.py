"""Sorting, and picking elements by rank. NaN sorts above every number.

Equal elements keep their order here. The chip promises that only for a stable sort.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import filling, length_along, require_result, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import one_element, values_and_indices
from aclnn_py.operators.sorting.ranking import order_of, position_at, top_positions

_SORT_DTYPES = PerChip((*dt.BASIC, dt.BOOL), (*dt.BASIC, dt.BOOL, *dt.WIDE_UNSIGNED))
_TOPK_DTYPES = PerChip(dt.NUMBERS, (*dt.NUMBERS, *dt.WIDE_UNSIGNED))
_KTH_DTYPES = PerChip(dt.BASIC, (*dt.BASIC, *dt.WIDE_UNSIGNED))
_TIES = "the chip's order among equal elements"

# From lanes of values along the last axis, the positions to take from each lane.
Chooser = Callable[[Array], Array]


def _sort_rule(chip: Chip, self: TensorArg, *options: Any) -> tuple[Output, Output]:
    return like(self), like(self, dt.INT64)


def _topk_rule(
    chip: Chip, self: TensorArg, k: int, dim: int, *flags: bool
) -> tuple[Output, Output]:
    axis = checks.axis_of(self, dim)
    shape = with_length(self.shape, axis, k) if self.rank else ()
    return Output(shape, self.dtype), Output(shape, dt.INT64)


def _kth_rule(chip: Chip, self: TensorArg, k: int, dim: int, keep: bool) -> tuple[Output, Output]:
    return values_and_indices(chip, self, dim, keep)


def _picking(
    choose: Chooser, self: TensorArg, axis: int, shape: Shape, values: TensorArg, indices: TensorArg
) -> Launch:
    if self.is_empty:
        return NOTHING
    require_result(shape, values, indices)

    def kernel(x: Array) -> tuple[Array, Array]:
        lanes = np.atleast_1d(widen(x)).swapaxes(axis, -1)
        chosen = choose(lanes)
        picked = np.take_along_axis(lanes, chosen, -1).swapaxes(axis, -1)
        return picked.reshape(values.shape), chosen.swapaxes(axis, -1).reshape(indices.shape)

    return Launch(kernel, (self,), (values, indices), needs_workspace=True)


def _check_picks(self: TensorArg, dim: int, values: TensorArg, indices: TensorArg) -> int:
    checks.require_same_dtype(self, values)
    checks.require_dtype((dt.INT64,), indices)
    checks.require_max_rank(self)
    return checks.axis_of(self, dim)


def _require_k(self: TensorArg, axis: int, k: int, least: int) -> None:
    most = length_along(self, axis)
    checks.require(least <= k <= most, f"k is {k}; along this dim it must be in {least}..{most}")


@operator(
    "aclnnSort",
    _sort_rule,
    out=2,
    dtypes=_SORT_DTYPES,
    checks="all",
    note=f"{_TIES}, unless stable",
    defaults={"stable": False, "dim": -1, "descending": False},
)
def sort(
    chip: Chip,
    self: TensorArg,
    stable: bool,
    dim: int,
    descending: bool,
    values: TensorArg,
    indices: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _SORT_DTYPES), self)
    checks.require_dtype(_SORT_DTYPES.on_950 if chip.is_950 else dt.ORDERED, values)
    checks.require_dtype((dt.INT64,), indices)
    axis = checks.axis_of(self, dim)
    checks.require_same_shape(self, values, indices)
    return _picking(lambda x: order_of(x, descending), self, axis, self.shape, values, indices)


@operator(
    "aclnnTopk",
    _topk_rule,
    out=2,
    dtypes=_TOPK_DTYPES,
    checks="all",
    note=f"{_TIES}, or when not sorted",
    defaults={"dim": -1, "largest": True, "sorted": True},
)
def topk(
    chip: Chip,
    self: TensorArg,
    k: int,
    dim: int,
    largest: bool,
    in_order: bool,
    values: TensorArg,
    indices: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _TOPK_DTYPES), self)
    shape = _topk_rule(chip, self, k, dim)[0].shape
    axis = _check_picks(self, dim, values, indices)
    _require_k(self, axis, k, 0)
    if values.is_empty or indices.is_empty:
        return NOTHING
    if chip.is_950 and not in_order and k == length_along(self, axis):  # it then only copies
        return _picking(lambda x: np.indices(x.shape)[-1], self, axis, shape, values, indices)
    return _picking(lambda x: top_positions(x, k, largest), self, axis, shape, values, indices)


@operator(
    "aclnnKthvalue",
    _kth_rule,
    out=2,
    dtypes=_KTH_DTYPES,
    checks="all",
    note=_TIES,
    defaults={"dim": -1, "keepdim": False},
)
def kthvalue(
    chip: Chip, self: TensorArg, k: int, dim: int, keep: bool, values: TensorArg, indices: TensorArg
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _KTH_DTYPES), self)
    axis = _check_picks(self, dim, values, indices)
    _require_k(self, axis, k, 1)
    shape = values_and_indices(chip, self, dim, keep)[0].shape
    return _picking(lambda x: position_at(x, k - 1), self, axis, shape, values, indices)


def _middle_of_numbers(lanes: Array) -> Array:
    if not np.isnan(lanes.max()):
        return position_at(lanes, (lanes.shape[-1] - 1) // 2)
    numbers = np.sum(~np.isnan(lanes), -1, keepdims=True)
    return np.take_along_axis(order_of(lanes), np.maximum(numbers - 1, 0) // 2, -1)


def _middle_or_first_nan(lanes: Array) -> Array:
    nans = np.isnan(lanes)
    first_nan = nans.argmax(-1, keepdims=True)
    return np.where(nans.any(-1, keepdims=True), first_nan, _middle_of_numbers(lanes))


def _middle_on_950(lanes: Array) -> Array:
    if np.isnan(lanes).any():
        chip_may_differ("aclnnMedianDim: the 950 ranks NaN last instead of returning it")
    return _middle_or_first_nan(lanes)


def _check_median(self: TensorArg, axis: int, values: TensorArg) -> None:
    checks.require_dtype(dt.BASIC, self)
    checks.require_same_dtype(self, values)
    checks.require_max_rank(self, values)
    lone = self.dtype is dt.BFLOAT16 and self.rank and self.shape[axis] == 1
    checks.require(not lone, f"self is {self}; in bfloat16, dim {axis} must not have length 1")


def _whole_median(choose: Chooser, self: TensorArg, out: TensorArg, if_empty: float) -> Launch:
    _check_median(self, -1, out)
    if self.is_empty or out.is_empty:
        return filling(if_empty, out)
    require_result((), out)

    def kernel(x: Array) -> Any:
        lane = widen(x).reshape(-1)
        return lane[choose(lane)].reshape(out.shape)

    return Launch(kernel, (self,), (out,), needs_workspace=True)


@operator("aclnnMedian", one_element, dtypes=dt.BASIC, checks="all")
def median(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
    lowest = {dt.INT32: -(2**31), dt.INT64: -(2**63)}.get(self.dtype, 0)
    return _whole_median(
        _middle_or_first_nan, self, out, math.nan if self.dtype.is_floating else lowest
    )


@operator("aclnnNanMedian", one_element, dtypes=dt.BASIC, checks="all")
def nan_median(chip: Chip, self: TensorArg, out: TensorArg) -> Launch:
    return _whole_median(_middle_of_numbers, self, out, math.nan)


def _declare_median_dim(name: str, *, skips_nan: bool) -> None:
    @operator(
        name,
        values_and_indices,
        out=2,
        dtypes=dt.BASIC,
        checks="all",
        note=_TIES,
        defaults={"dim": -1, "keepDim": False},
    )
    def plan(
        chip: Chip, self: TensorArg, dim: int, keep: bool, values: TensorArg, indices: TensorArg
    ) -> Launch:
        axis = _check_picks(self, dim, values, indices)
        _check_median(self, axis, values)
        shape = values_and_indices(chip, self, dim, keep)[0].shape
        checks.require_rank((len(shape),), values, indices)
        choose = _middle_on_950 if chip.is_950 else _middle_or_first_nan
        if skips_nan:
            choose = _middle_of_numbers
            checks.require(length_along(self, axis), f"self is {self.shape}; dim {dim} is empty")
        elif values.is_empty or indices.is_empty:
            return NOTHING
        return _picking(choose, self, axis, shape, values, indices)


_declare_median_dim("aclnnMedianDim", skips_nan=False)
_declare_median_dim("aclnnNanMedianDim", skips_nan=True)
