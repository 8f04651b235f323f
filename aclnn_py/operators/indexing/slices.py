"""Adding to, replacing or filling the whole slices that an index names along one axis."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.in_place import Change, add_at, changing
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import length_along, scalar_as, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.promotion import can_cast
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator

_COPY_DTYPES = PerChip(dt.STANDARD, (*dt.STANDARD, dt.UINT32, dt.UINT64))
_FILL_DTYPES = PerChip((*dt.FLOATS, *dt.INDEXES, dt.BOOL), dt.ORDERED)

# Changes an array whose first axis is the indexed one, given the positions and their new slices.
Update = Callable[[Array, Array, Array], None]


def _replace(slices: Array, chosen: Array, values: Array) -> None:
    slices[chosen] = values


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

    def prepare(positions: Array, values: Array) -> Change:
        chosen = in_range(positions.reshape(-1), length_along(self, axis))
        new = values.reshape(wanted).swapaxes(axis, 0)
        return lambda target: update(target.swapaxes(axis, 0), chosen, new)

    return changing(prepare, self, (index, source), out)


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

    def add(slices: Array, chosen: Array, values: Array) -> None:
        factor = scalar_as(alpha, dt.FLOAT32 if self.dtype in dt.FLOATS else self.dtype)
        add_at(slices, [chosen], values if factor == 1 else widen(values) * factor)

    return _from_source(add, self, dim, index, source, out)


@operator(
    "aclnnIndexAddV2",
    like_first,
    dtypes=dt.ORDERED,
    checks="main",
    defaults={"alpha": 1, "mode": 1},
)
def index_add_v2(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    alpha: ScalarArg,
    mode: int,
    out: TensorArg,
) -> Launch:
    """Mode 0 is the quick one, for the rows of a matrix. Its kernel is not given alpha."""
    fits = can_cast(alpha.dtype, self.dtype)
    checks.require(fits, f"alpha is {alpha.dtype}, which cannot be cast to self's {self.dtype}")
    launch = index_add(chip, self, dim, index, source, alpha, out)
    if mode == 0 and not source.is_empty:
        checks.require_dtype((*dt.FLOATS, dt.INT16, dt.INT32), self, status=checks.LATE)
        message = f"self is {self.shape} and dim is {dim}; mode 0 adds to the rows of a matrix"
        checks.require(self.rank == 2 and dim in (0, -2), message, checks.LATE)
        if alpha.value != 1:
            chip_may_differ(f"aclnnIndexAddV2: in mode 0 the chip ignores alpha, which is {alpha}")
    return launch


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

        length = length_along(self, axis)

        def prepare(positions: Array) -> Change:
            chosen = in_range(positions.reshape(-1), length, wraps=True)
            new = scalar_as(value, self.dtype)
            return lambda target: _replace(target.swapaxes(axis, 0), chosen, new)

        if isinstance(index, TensorArg):
            return changing(prepare, self, (index,), out)
        for each in index:
            message = f"index holds {each}; it must be in {-length}..{length - 1}"
            checks.require(-length <= each < length, message)
        return changing(lambda: prepare(np.array(index, np.int64)), self, (), out)

    @operator(in_place_name, inout=1, dtypes=_FILL_DTYPES, checks="all")
    def in_place(
        chip: Chip, self: TensorArg, dim: int, index: TensorArg | Shape, value: ScalarArg
    ) -> Launch:
        return plan(chip, self, dim, index, value, self)


_declare_fill("aclnnIndexFill", "aclnnInplaceIndexFill")
# Despite the names, these are the two whose index is an array on the host.
_declare_fill("aclnnIndexFillTensor", "aclnnInplaceIndexFillTensor")
