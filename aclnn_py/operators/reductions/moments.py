"""Variances and standard deviations, alone or with their means."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import axes_of, filling, reduced_shape
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import average, folding, over_all, reduced, total

_DEFAULTS = over_all("dim", "keepdim", correction=1)
_VAR_MEAN_DTYPES = PerChip(dt.FLOATS_BUT_BF16, dt.FLOATS)


def _rule(chip: Chip, self: TensorArg, dims: Shape | None, correction: int, keep: bool) -> Output:
    return reduced(self, dims, keep, self.dtype)


def _with_mean_rule(chip: Chip, *inputs: Any) -> tuple[Output, Output]:
    return _rule(chip, *inputs), _rule(chip, *inputs)


def _variance(x: Array, axes: Shape, correction: int) -> Any:
    count = math.prod(x.shape[axis] for axis in axes)
    squares = total(np.square(x - average(x, axes)), axes)
    if count <= correction:
        return np.full_like(squares, math.nan if count == 1 else math.inf)
    return squares / np.float32(count - correction)


def _spread(
    self: TensorArg,
    dims: Shape | None,
    correction: int,
    keep: bool,
    outputs: Sequence[TensorArg],
    *,
    root: bool,
) -> Launch:
    """The outputs are the spread and, if there are two, the mean."""
    checks.require_dtype(dt.FLOATS, self, *outputs)
    axes = axes_of(self, dims)
    checks.require_max_rank(self, *outputs)
    if dims or not root:
        checks.require_shape(reduced_shape(self.shape, axes, keep), *outputs)
    if self.is_empty:
        return filling(math.nan, *outputs)

    def fold(x: Array, axes: Shape) -> Any:
        variance = _variance(x, axes, correction)
        spread = np.sqrt(variance) if root else variance
        return spread if len(outputs) == 1 else (spread, average(x, axes))

    return folding(fold, self, axes, keep, *outputs, status=checks.LATE)


def _declare_alone(name: str, defaults: dict[str, Any], *, root: bool) -> None:
    @operator(name, _rule, dtypes=dt.FLOATS, checks="all", defaults=defaults)
    def plan(
        chip: Chip, self: TensorArg, dims: Shape | None, correction: int, keep: bool, out: TensorArg
    ) -> Launch:
        return _spread(self, dims, int(correction), keep, (out,), root=root)


_declare_alone("aclnnStd", _DEFAULTS, root=True)
_declare_alone("aclnnVarCorrection", _DEFAULTS, root=False)
# Its flag `unbiased` is a correction of 0 or 1.
_declare_alone("aclnnVar", over_all("dim", "keepdim", unbiased=True), root=False)


def _declare_with_mean(name: str, dtypes: PerChip, *, root: bool) -> None:
    @operator(name, _with_mean_rule, out=2, dtypes=dtypes, checks="all", defaults=_DEFAULTS)
    def plan(
        chip: Chip,
        self: TensorArg,
        dims: Shape | None,
        correction: int,
        keep: bool,
        spread: TensorArg,
        mean: TensorArg,
    ) -> Launch:
        checks.require_dtype(dtypes_on(chip, dtypes), self, spread, mean)
        if root and not chip.is_950:
            checks.require_same_dtype(self, spread, mean)
        return _spread(self, dims, correction, keep, (spread, mean), root=root)


_declare_with_mean("aclnnStdMeanCorrection", PerChip(dt.FLOATS, dt.FLOATS), root=True)
_declare_with_mean("aclnnVarMean", _VAR_MEAN_DTYPES, root=False)
