"""Distinct elements and slices. They always come sorted, and no NaN equals another."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.registry import operator

_NO_DIM = 1000
_NOTE = "the chip's order when not sorted"
_DEFAULTS = {"sorted": True, "returnInverse": False}


def _outputs(
    self: TensorArg, dim: int | None, with_inverse: bool = True, with_counts: bool = True
) -> tuple[Output, Output, Output]:
    """Room for the values, the inverse and the counts, whether or not they are asked for."""
    count = self.size if dim is None else length_along(self, checks.axis_of(self, dim))
    return (
        Output((count,) if dim is None else self.shape, self.dtype, shape_from="data"),
        Output(self.shape if dim is None else (count,), dt.INT64).filled_if(with_inverse),
        Output((count,), dt.INT64, shape_from="data").filled_if(with_counts),
    )


def _unique_rule(chip: Chip, self: TensorArg, *flags: bool) -> tuple[Output, ...]:
    """Each flag after `sorted` goes with one more output."""
    return _outputs(self, None, *flags[1:])[: len(flags)]


def _consecutive_rule(
    chip: Chip, self: TensorArg, with_inverse: bool, with_counts: bool, dim: int
) -> tuple[Output, ...]:
    return _outputs(self, None if dim == _NO_DIM else dim, with_inverse, with_counts)


def _dim_rule(
    chip: Chip, self: TensorArg, in_order: bool, with_inverse: bool, dim: int
) -> tuple[Output, ...]:
    return _consecutive_rule(chip, self, with_inverse, True, dim)


def _distinct(x: Array, axis: int | None, sort: bool) -> tuple[Array, Array, Array]:
    """The first slice of each run of equal ones, each slice's run, and the runs' lengths."""
    slices = x.reshape(-1) if axis is None else np.moveaxis(np.atleast_1d(x), axis, 0)
    rows = widen(slices).reshape(len(slices), -1)
    order = np.lexsort(rows.T[::-1]) if sort else np.arange(len(rows))
    rows = rows[order]
    starts_run = np.append(True, np.any(rows[1:] != rows[:-1], 1))
    runs = np.empty(len(rows), np.int64)
    runs[order] = np.cumsum(starts_run) - 1
    values = np.moveaxis(slices[order[starts_run]], 0, axis or 0)
    return values, runs.reshape(x.shape) if axis is None else runs, np.bincount(runs)


def _finding(
    self: TensorArg,
    dim: int | None,
    values: TensorArg,
    inverse: TensorArg | None,
    counts: TensorArg | None,
    *,
    sort: bool = True,
) -> Launch:
    checks.require_max_rank(self)
    axis = None if dim is None else checks.axis_of(self, dim)
    if self.is_empty:
        return NOTHING
    return Launch(
        lambda x: _distinct(x, axis, sort),
        (self,),
        (values, inverse, counts),
        resizes_outputs=True,
        needs_workspace=True,
    )


@operator(
    "aclnnUnique",
    _unique_rule,
    out=2,
    dtypes=dt.ALL_ORDERED,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
def unique(
    chip: Chip,
    self: TensorArg,
    in_order: bool,
    with_inverse: bool,
    values: TensorArg,
    inverse: TensorArg,
) -> Launch:
    return unique2(chip, self, in_order, with_inverse, False, values, inverse, inverse)


@operator(
    "aclnnUnique2",
    _unique_rule,
    out=3,
    dtypes=dt.ALL_ORDERED,
    checks="main",
    note=_NOTE,
    defaults={**_DEFAULTS, "returnCounts": False},
)
def unique2(
    chip: Chip,
    self: TensorArg,
    in_order: bool,
    with_inverse: bool,
    with_counts: bool,
    values: TensorArg,
    inverse: TensorArg,
    counts: TensorArg,
) -> Launch:
    checks.require_dtype(dt.ALL_ORDERED, self)
    checks.require_dtype((dt.INT64,), inverse, counts)
    if with_inverse or with_counts:
        checks.require_same_shape(self, inverse)
    if with_counts:
        checks.require_same_shape(values, counts)
    wanted = (inverse if with_inverse else None, counts if with_counts else None)
    return _finding(self, None, values, *wanted)


@operator(
    "aclnnUniqueDim",
    _dim_rule,
    out=3,
    dtypes=dt.ALL_ORDERED,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
def unique_dim(
    chip: Chip,
    self: TensorArg,
    in_order: bool,
    with_inverse: bool,
    dim: int,
    values: TensorArg,
    inverse: TensorArg,
    counts: TensorArg,
) -> Launch:
    checks.require_dtype(dt.ALL_ORDERED, self)
    checks.require_dtype((dt.INT64,), inverse, counts)
    checks.require_same_dtype(self, values)
    return _finding(self, dim, values, inverse if with_inverse else None, counts)


@operator(
    "aclnnUniqueConsecutive",
    _consecutive_rule,
    out=3,
    dtypes=dt.ALL_STANDARD,
    checks="main",
    defaults={"returnInverse": False, "returnCounts": False, "dim": _NO_DIM},
)
def unique_consecutive(
    chip: Chip,
    self: TensorArg,
    with_inverse: bool,
    with_counts: bool,
    dim: int,
    values: TensorArg,
    inverse: TensorArg,
    counts: TensorArg,
) -> Launch:
    checks.require_dtype(dt.ALL_STANDARD, self)
    checks.require_same_dtype(self, values)
    checks.require_dtype((dt.INT64,), inverse, counts)
    wanted = (inverse if with_inverse else None, counts if with_counts else None)
    return _finding(self, None if dim == _NO_DIM else dim, values, *wanted, sort=False)
