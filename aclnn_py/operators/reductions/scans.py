"""Running sums, products, maxima and minima."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import require_dtype_argument, require_scalar_dtype
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.reductions.folding import accumulator, sum_dtype

_CUMPROD_DTYPES = (*dt.NUMBERS, *dt.WIDE_UNSIGNED)


def _running_rule(chip: Chip, self: TensorArg, dim: object, dtype: DType) -> Output:
    return like(self, self.dtype if dtype is dt.UNDEFINED else dtype)


def _extreme_rule(chip: Chip, self: TensorArg, dim: int) -> tuple[Output, Output]:
    return like(self), like(self, dt.INT64)


def _running(ufunc: np.ufunc, self: TensorArg, dim: int, out: TensorArg) -> Launch:
    checks.require_same_shape(self, out)
    axis = checks.axis_of(self, dim)

    def kernel(x: Array) -> Array:
        terms = np.atleast_1d(round_to(x, out.dtype))
        dtype = accumulator(terms) if ufunc is np.add else terms.dtype
        return ufunc.accumulate(terms, axis, dtype).reshape(x.shape)

    return NOTHING if self.is_empty else Launch(kernel, (self,), (out,))


@operator(
    "aclnnCumsum", _running_rule, dtypes=dt.ALL_NUMBERS, checks="all", defaults={"dtype": sum_dtype}
)
def cumsum(chip: Chip, self: TensorArg, dim: int, dtype: DType, out: TensorArg) -> Launch:
    checks.require_dtype(dt.ALL_NUMBERS, out)
    require_dtype_argument(dtype, out)
    checks.require_max_rank(self)
    return _running(np.add, self, dim, out)


@operator(
    "aclnnCumprod",
    _running_rule,
    dtypes=_CUMPROD_DTYPES,
    checks="all",
    unlisted_on="950",
    defaults={"dtype": sum_dtype},
)
def cumprod(chip: Chip, self: TensorArg, dim: ScalarArg, dtype: DType, out: TensorArg) -> Launch:
    checks.require_dtype(_CUMPROD_DTYPES, self, out)
    require_scalar_dtype(dt.INDEXES, dim)
    if dtype is not dt.UNDEFINED:
        require_dtype_argument(dtype, out)
    return _running(np.multiply, self, int(dim.real), out)


@operator("aclnnInplaceCumprod", inout=1, dtypes=_CUMPROD_DTYPES, checks="all", unlisted_on="950")
def inplace_cumprod(chip: Chip, self: TensorArg, dim: ScalarArg) -> Launch:
    return cumprod(chip, self, dim, self.dtype, self)


def _running_extreme(ufunc: np.ufunc, x: Array, axis: int) -> tuple[Array, Array]:
    """Of equal elements, and of NaNs, the latest is the one whose index is reported."""
    lanes = np.atleast_1d(widen(x)).swapaxes(axis, -1)
    best = ufunc.accumulate(lanes, -1)
    leads = (lanes == best) | np.isnan(lanes)
    indices = np.maximum.accumulate(np.where(leads, np.arange(lanes.shape[-1]), 0), -1)
    return best.swapaxes(axis, -1).reshape(x.shape), indices.swapaxes(axis, -1).reshape(x.shape)


def _declare_extreme(
    name: str, ufunc: np.ufunc, ranks: Sequence[int], unlisted_on: str = ""
) -> None:
    @operator(name, _extreme_rule, out=2, dtypes=dt.ORDERED, checks="all", unlisted_on=unlisted_on)
    def plan(
        chip: Chip, self: TensorArg, dim: int, values: TensorArg, indices: TensorArg
    ) -> Launch:
        checks.require_rank(ranks, self)
        axis = checks.axis_of(self, dim)
        checks.require_dtype(dt.ORDERED, self, values)
        checks.require_dtype(dt.INDEXES, indices)
        checks.require_same_shape(self, values, indices)
        if self.is_empty:
            return NOTHING
        return Launch(lambda x: _running_extreme(ufunc, x, axis), (self,), (values, indices))


_declare_extreme("aclnnCummax", np.maximum, range(1, checks.MAX_RANK + 1), unlisted_on="950")
_declare_extreme("aclnnCummin", np.minimum, range(checks.MAX_RANK + 1))
