"""Reading the elements or slices that one index tensor names."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.positions import element_positions, flat_positions, in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

_GATHER_DTYPES = PerChip(dt.ALL_ORDERED, (*dt.ALL_ORDERED, *dt.OCP_FLOAT8S, dt.FLOAT8_E8M0))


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


def slices_at(x: Array, chosen: Array, axis: int) -> Array:
    """`np.take`, which would first copy all of an array that is not contiguous."""
    subscript: Any = (*[slice(None)] * axis, chosen)
    return np.asarray(x.take(chosen, axis) if x.flags.c_contiguous else x[subscript])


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
        x, places = np.atleast_1d(x), element_positions(positions, axis, length)
        found = x.take(flat_positions(places, x.shape)) if x.flags.c_contiguous else x[places]
        return np.reshape(found, out.shape)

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
        return slices_at(np.atleast_1d(x), chosen, axis).reshape(out.shape)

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
        flat = in_range(positions, x.size, wraps=True)
        return np.asarray(x.take(flat) if x.flags.c_contiguous else x.flat[flat])

    return Launch(kernel, (self, index), (out,))


def _slices_rule(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, batch_dims: int, mode: int
) -> Output:
    axis = checks.axis_of(self, dim)
    shape = (*self.shape[:axis], *index.shape[batch_dims:], *self.shape[axis + 1 :])
    return Output(shape if self.rank else (), self.dtype)


@operator(
    "aclnnGatherV3",
    _slices_rule,
    dtypes=dt.STANDARD,
    checks="all",
    note="mode 2, which allows indices out of range",
    defaults={"batchDims": 0, "mode": 1},
)
def gather_slices(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    batch_dims: int,
    mode: int,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.STANDARD, self)
    checks.require_dtype(dt.INDEXES, index)
    checks.require_max_rank(self, index)
    checks.require_output(_slices_rule(chip, self, dim, index, batch_dims, mode), out)
    message = (
        f"dim, batchDims and mode are {dim}, {batch_dims} and {mode}; the 910B needs 0, 0 and 1"
    )
    checks.require(chip.is_950 or (dim, batch_dims, mode) == (0, 0, 1), message)
    axis = dim % max(self.rank, 1)
    checks.require(
        0 <= batch_dims <= min(axis, index.rank)
        and self.shape[:batch_dims] == index.shape[:batch_dims],
        f"batchDims is {batch_dims}; self and index must share that many dimensions, before dim",
    )
    if mode == 2:
        raise not_emulated("mode 2")
    if self.is_empty or index.is_empty:
        return NOTHING
    checks.require(
        self.rank or index.size == 1, "self is a number; index must hold one value", checks.LATE
    )

    def kernel(x: Array, positions: Array) -> Array:
        x, chosen = np.atleast_1d(x), in_range(positions, length_along(self, axis))
        if not batch_dims:
            return slices_at(x, chosen, axis).reshape(out.shape)
        batches = np.indices(chosen.shape, sparse=True)[:batch_dims]
        found = np.moveaxis(x, axis, batch_dims)[(*batches, chosen)]
        return np.moveaxis(
            found, range(batch_dims, chosen.ndim), range(axis, axis + chosen.ndim - batch_dims)
        )

    return Launch(kernel, (self, index), (out,))
