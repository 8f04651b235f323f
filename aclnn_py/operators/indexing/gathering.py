"""Reading the elements or slices that one index tensor names."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.positions import element_positions, in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator

_GATHER_DTYPES = PerChip(
    dt.ALL_ORDERED, (*dt.ALL_ORDERED, dt.FLOAT8_E5M2, dt.FLOAT8_E4M3FN, dt.FLOAT8_E8M0)
)


def require_within(index: TensorArg, tensor: TensorArg, but_along: int | None = None) -> None:
    """An element-wise index has the tensor's rank, and is no longer than it along any axis."""
    if max(index.rank, 1) != max(tensor.rank, 1):
        raise Refusal(f"index is {index.shape} and {tensor.name} is {tensor.shape}; ranks differ")
    for axis in range(0 if index.is_empty else index.rank):
        if axis != but_along and index.shape[axis] > length_along(tensor, axis):
            raise Refusal(
                f"index is {index.shape} and {tensor.name} is {tensor.shape}; "
                f"index must not be the longer along dim {axis}"
            )


def _check_lookup(self: TensorArg, index: TensorArg, out: TensorArg) -> None:
    checks.require_dtype(dt.ALL_STANDARD, self)
    checks.require_same_dtype(self, out)
    checks.require_dtype(dt.INDEXES, index)
    checks.require_plain_format(self, index, out)


def _gather_rule(chip: Chip, self: TensorArg, dim: int, index: TensorArg) -> Output:
    return Output(index.shape, self.dtype)


@operator("aclnnGather", _gather_rule, dtypes=_GATHER_DTYPES, checks="all")
def gather(chip: Chip, self: TensorArg, dim: int, index: TensorArg, out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _GATHER_DTYPES), self)
    checks.require_max_rank(self, index)
    checks.require_output(_gather_rule(chip, self, dim, index), out)
    axis = checks.axis_of(self, dim)
    require_within(index, self, axis)
    if index.is_empty:
        return NOTHING
    checks.require_dtype(dt.INDEXES, index)
    length = length_along(self, axis)
    checks.require(length, f"self is {self.shape}; there is nothing to gather along dim {dim}")

    def kernel(x: Array, positions: Array) -> Array:
        return np.atleast_1d(x)[element_positions(positions, axis, length)].reshape(out.shape)

    return Launch(kernel, (self, index), (out,))


def _select_rule(chip: Chip, self: TensorArg, dim: int, index: TensorArg) -> Output:
    axis = checks.axis_of(self, dim)
    return Output(with_length(self.shape, axis, index.size) if self.rank else (), self.dtype)


@operator("aclnnIndexSelect", _select_rule, dtypes=dt.ALL_STANDARD, checks="all")
def index_select(chip: Chip, self: TensorArg, dim: int, index: TensorArg, out: TensorArg) -> Launch:
    _check_lookup(self, index, out)
    checks.require_max_rank(self)
    checks.require_max_rank(index, limit=1)
    axis = checks.axis_of(self, dim)
    is_idle = self.is_empty or index.is_empty
    if not (self.rank and is_idle):
        checks.require_shape(_select_rule(chip, self, dim, index).shape, out)
    if is_idle:
        return NOTHING
    checks.require(
        self.rank or index.size == 1, "self has no dimensions; index must hold one value"
    )

    def kernel(x: Array, positions: Array) -> Array:
        chosen = in_range(positions.reshape(-1), length_along(self, axis))
        return np.take(np.atleast_1d(x), chosen, axis).reshape(out.shape)

    return Launch(kernel, (self, index), (out,))


def _take_rule(chip: Chip, self: TensorArg, index: TensorArg) -> Output:
    return Output(index.shape, self.dtype)


@operator("aclnnTake", _take_rule, dtypes=dt.ALL_STANDARD, checks="all")
def take(chip: Chip, self: TensorArg, index: TensorArg, out: TensorArg) -> Launch:
    _check_lookup(self, index, out)
    checks.require_max_rank(index)
    checks.require_shape(_take_rule(chip, self, index).shape, out)
    if index.is_empty:
        return NOTHING
    checks.require(not self.is_empty, f"self is {self.shape}; there is nothing to take")

    def kernel(x: Array, positions: Array) -> Array:
        return np.asarray(np.take(x, in_range(positions, x.size, wraps=True)))

    return Launch(kernel, (self, index), (out,))
