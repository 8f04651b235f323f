"""Adding to, replacing or filling the whole slices that an index names along one axis."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import copying, length_along, scalar_as, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator

_COPY_DTYPES = PerChip(dt.STANDARD, (*dt.STANDARD, dt.UINT32, dt.UINT64))
_FILL_DTYPES = PerChip((*dt.FLOATS, *dt.INDEXES, dt.BOOL), dt.ORDERED)

# Changes an array in place, given the subscript of the slices and their new values.
Update = Callable[[Array, tuple[slice | Array, ...], Array], None]


def _updated(
    update: Update, x: Array, axis: int, index: Array, values: Array, wraps: bool = False
) -> Array:
    result = np.array(widen(x), ndmin=1)
    chosen = in_range(index.reshape(-1), result.shape[axis], wraps=wraps)
    update(result, (*[slice(None)] * axis, chosen), widen(values))
    return result.reshape(x.shape)


def _replace(result: Array, where: tuple[slice | Array, ...], values: Array) -> None:
    result[where] = values


def _from_source(
    update: Update, self: TensorArg, dim: int, index: TensorArg, source: TensorArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.INDEXES, index)
    checks.require_same_dtype(self, source, out)
    checks.require_max_rank(self, source)
    checks.require_max_rank(index, limit=1)
    checks.require_same_shape(self, out)
    axis = checks.axis_of(self, dim)
    wanted = with_length(self.shape, axis, index.size)
    message = f"source is {source.shape}; for this index it must be {wanted}"
    checks.require((source.shape or (1,)) == wanted, message)
    if self.is_empty or (index.is_empty and self.address == out.address):
        return NOTHING
    if index.is_empty:
        chip_may_differ(f"with an empty index, the chip leaves {out.name} unwritten")
    return Launch(
        lambda x, positions, values: _updated(update, x, axis, positions, values),
        (self, index, source),
        (out,),
    )


@operator("aclnnIndexAdd", like_first, dtypes=dt.ORDERED, checks="main", defaults={"alpha": 1})
def index_add(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    alpha: ScalarArg,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.ORDERED, self)

    def add(result: Array, where: tuple[slice | Array, ...], values: Array) -> None:
        factor = scalar_as(alpha, dt.FLOAT32 if self.dtype in dt.FLOATS else self.dtype)
        np.add.at(result, where, values * factor)  # type: ignore[arg-type, unused-ignore]

    return _from_source(add, self, dim, index, source, out)


@operator("aclnnIndexCopy", like_first, dtypes=_COPY_DTYPES, checks="main")
def index_copy(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, source: TensorArg, out: TensorArg
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _COPY_DTYPES), self)
    checks.require_same_format(self, out)
    return _from_source(_replace, self, dim, index, source, out)


@operator("aclnnInplaceIndexCopy", inout=1, dtypes=_COPY_DTYPES, checks="main")
def inplace_index_copy(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, source: TensorArg
) -> Launch:
    return index_copy(chip, self, dim, index, source, self)


def _declare_fill(name: str, in_place_name: str) -> None:
    @operator(name, like_first, dtypes=_FILL_DTYPES, checks="all")
    def plan(
        chip: Chip,
        self: TensorArg,
        dim: int,
        index: TensorArg | Shape,
        value: ScalarArg,
        out: TensorArg,
    ) -> Launch:
        checks.require_dtype(dtypes_on(chip, _FILL_DTYPES), self)
        checks.require_same_dtype(self, out)
        if isinstance(index, TensorArg):
            checks.require_dtype(dt.INDEXES, index)
        else:
            checks.require(not value.dtype.is_complex, f"value is {value}; it must be real")
        if self.is_empty:
            return NOTHING
        checks.require_same_shape(self, out)
        checks.require_max_rank(self)
        axis = checks.axis_of(self, dim)

        def kernel(x: Array, positions: Array) -> Array:
            return _updated(_replace, x, axis, positions, scalar_as(value, self.dtype), wraps=True)

        if isinstance(index, TensorArg):
            return Launch(kernel, (self, index), (out,))
        length = length_along(self, axis)
        for each in index:
            message = f"index holds {each}; it must be in {-length}..{length - 1}"
            checks.require(-length <= each < length, message)
        if not index:
            return copying(self, out)
        return Launch(lambda x: kernel(x, np.array(index)), (self,), (out,))

    @operator(in_place_name, inout=1, dtypes=_FILL_DTYPES, checks="all")
    def in_place(
        chip: Chip, self: TensorArg, dim: int, index: TensorArg | Shape, value: ScalarArg
    ) -> Launch:
        return plan(chip, self, dim, index, value, self)


_declare_fill("aclnnIndexFill", "aclnnInplaceIndexFill")
# Despite the names, these are the two whose index is an array on the host.
_declare_fill("aclnnIndexFillTensor", "aclnnInplaceIndexFillTensor")
