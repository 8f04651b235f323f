"""NumPy's advanced indexing: `x[i, :, mask]`. An empty tensor in the list stands for a colon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_INDEX_DTYPES = PerChip(dt.ORDERED, (*dt.ORDERED, dt.COMPLEX64))


def _check_indices(indices: Sequence[TensorArg]) -> list[TensorArg]:
    given = [index for index in indices if not index.is_empty]
    checks.require_dtype((*dt.INDEXES, dt.BOOL), *given)
    return given


def _subscript(x: Array, indices: Sequence[Array]) -> Any:
    parts: list[slice | Array] = []
    axis = 0
    for number, index in enumerate(indices):
        is_mask = index.size and index.dtype == np.bool_
        if not index.size:
            parts.append(slice(None))
        elif is_mask or axis >= x.ndim:
            parts.append(index)
        else:
            parts.append(in_range(index, x.shape[axis], f"indices[{number}]", wraps=True))
        axis += index.ndim if is_mask else 1
    return tuple(parts)


def _index_rule(chip: Chip, self: TensorArg, indices: Sequence[TensorArg]) -> Output:
    """CANN does not count a mask's elements, so with a mask the shape is the caller's to find."""
    given = {axis: index for axis, index in enumerate(indices) if not index.is_empty}
    if any(index.dtype is dt.BOOL for index in given.values()):
        return Output((), self.dtype, shape_from="caller")
    if not given or not self.rank:
        return like(self)
    free = [length for axis, length in enumerate(self.shape) if axis not in given]
    # Indexed axes that stand together keep their place in the result; otherwise they go first.
    ahead = min(given) if max(given) - min(given) < len(given) else 0
    picked = checks.broadcast_shape(*given.values())
    return Output((*free[:ahead], *picked, *free[ahead:]), self.dtype)


@operator("aclnnIndex", _index_rule, dtypes=_INDEX_DTYPES, checks="main")
def index(chip: Chip, self: TensorArg, indices: Sequence[TensorArg], out: TensorArg) -> Launch:
    checks.require_dtype(dtypes_on(chip, _INDEX_DTYPES), self)
    checks.require_same_dtype(self, out)
    _check_indices(indices)
    checks.require_plain_format(self, out, *indices)
    checks.require_max_rank(self, *indices)
    if self.is_empty or out.is_empty:
        return NOTHING
    checks.require_max_rank(out)

    def kernel(x: Array, arrays: list[Array]) -> Array:
        try:
            result = np.asarray(x[_subscript(x, arrays)]) if x.ndim else x
        except IndexError as error:
            raise device_fault(f"the indices do not suit self, {self.shape}: {error}") from None
        # CANN trusts out's shape, which for a mask only the caller can know.
        if result.shape != out.shape and not result.size == out.size == 1:
            raise device_fault(f"the indices select {result.shape}, but out is {out.shape}")
        return result.reshape(out.shape)

    return Launch(kernel, (self, indices), (out,), needs_workspace=True)


def _require_masks_fit(self: TensorArg, indices: Sequence[TensorArg]) -> None:
    axis = 0
    for each in indices:
        is_mask = each.dtype is dt.BOOL and not each.is_empty
        if is_mask:
            checks.require_shape(self.shape[axis : axis + each.rank], each)
        axis += each.rank if is_mask else 1


@operator(
    "aclnnIndexPutImpl",
    inout=1,
    dtypes=dt.ORDERED,
    checks="main",
    note="which of two equal indices wins",
    defaults={"accumulate": False, "unsafe": False},
)
def index_put(
    chip: Chip,
    self: TensorArg,
    indices: Sequence[TensorArg],
    values: TensorArg,
    accumulate: bool,
    unsafe: bool,
) -> Launch:
    checks.require_dtype(dt.ORDERED, self)
    checks.require_same_dtype(self, values)
    given = _check_indices(indices)
    checks.require_max_rank(self)
    message = f"there are {len(indices)} indices, but selfRef is {self.shape}"
    checks.require(len(indices) <= self.rank, message)
    _require_masks_fit(self, indices)
    if self.is_empty or values.is_empty or not given:
        return NOTHING

    def kernel(x: Array, arrays: list[Array], new: Array) -> Array:
        result = np.array(widen(x))
        try:
            if accumulate:
                where = _subscript(x, arrays)
                np.add.at(result, where, np.broadcast_to(widen(new), np.shape(x[where])))
            else:
                result[_subscript(x, arrays)] = widen(new)
        except (IndexError, ValueError, TypeError) as error:
            raise device_fault(f"the indices do not suit selfRef and values: {error}") from None
        return result

    return Launch(kernel, (self, indices, values), (self,), needs_workspace=True)
