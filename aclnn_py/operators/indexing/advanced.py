"""NumPy's advanced indexing: `x[i, :, mask]`. An empty tensor in the list stands for a colon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.in_place import Change, add_at, changing
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator

_INDEX_DTYPES = PerChip(dt.ORDERED, (*dt.ORDERED, dt.COMPLEX64))


def _check_indices(indices: Sequence[TensorArg]) -> list[TensorArg]:
    given = [index for index in indices if not index.is_empty]
    checks.require_dtype((*dt.INDEXES, dt.BOOL), *given)
    return given


def _subscript(shape: Shape, indices: Sequence[Array]) -> Any:
    parts: list[slice | Array] = []
    axis = 0
    for number, index in enumerate(indices):
        is_mask = index.size and index.dtype == np.bool_
        if not index.size:
            parts.append(slice(None))
        elif is_mask or axis >= len(shape):
            parts.append(index)
        else:
            parts.append(in_range(index, shape[axis], f"indices[{number}]", wraps=True))
        axis += index.ndim if is_mask else 1
    return tuple(parts)


def _selected_shape(shape: Shape, axes: Sequence[int], picked: Shape) -> tuple[Shape, int]:
    """What indices of the shape `picked` select along `axes`, and where their own axes begin."""
    free = [length for axis, length in enumerate(shape) if axis not in axes]
    # Indexed axes that stand together keep their place in the result; otherwise they go first.
    ahead = axes[0] if axes[-1] - axes[0] < len(axes) else 0
    return (*free[:ahead], *picked, *free[ahead:]), ahead


def _index_rule(chip: Chip, self: TensorArg, indices: Sequence[TensorArg]) -> Output:
    """CANN does not count a mask's elements, so with a mask the shape is the caller's to find."""
    given = {axis: index for axis, index in enumerate(indices) if not index.is_empty}
    if any(index.dtype is dt.BOOL for index in given.values()):
        return Output((), self.dtype, shape_from="caller")
    if not given or not self.rank:
        return like(self)
    picked = checks.broadcast_shape(*given.values())
    return Output(_selected_shape(self.shape, list(given), picked)[0], self.dtype)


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
            result = np.asarray(x[_subscript(x.shape, arrays)]) if x.ndim else x
        except IndexError as error:
            raise device_fault(f"the indices do not suit self, {self.shape}: {error}") from None
        # CANN trusts out's shape, which for a mask only the caller can know.
        if result.shape != out.shape and not result.size == out.size == 1:
            raise device_fault(f"the indices select {result.shape}, but out is {out.shape}")
        return result.reshape(out.shape)

    return Launch(kernel, (self, indices), (out,), needs_workspace=True)


def _add(target: Array, subscript: Sequence[slice | Array], values: Array) -> None:
    by_axis: list[slice | Array] = []
    for part in subscript:
        is_mask = isinstance(part, np.ndarray) and part.dtype == np.bool_
        by_axis += np.nonzero(part) if is_mask else [part]  # type: ignore[arg-type]
    given = {axis: part for axis, part in enumerate(by_axis) if isinstance(part, np.ndarray)}
    picked = np.broadcast_shapes(*(part.shape for part in given.values()))
    shape, ahead = _selected_shape(target.shape, list(given), picked)
    rows = np.moveaxis(
        np.broadcast_to(values, shape), range(ahead, ahead + len(picked)), range(len(picked))
    )
    if rows.size:
        add_at(np.moveaxis(target, list(given), range(len(given))), list(given.values()), rows)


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

    def prepare(arrays: list[Array], new: Array) -> Change:
        subscript = _subscript(self.shape, arrays)

        def change(target: Array) -> None:
            try:
                if accumulate:
                    _add(target, subscript, new)
                else:
                    target[subscript] = new
            except (IndexError, ValueError, TypeError) as error:
                raise device_fault(f"the indices do not suit selfRef and values: {error}") from None

        return change

    return changing(prepare, self, (indices, values), self)._replace(needs_workspace=True)
