"""Writing or combining single elements where an index tensor says.

Where an index repeats and nothing is combined, the last value wins; the chip may keep any.
"""

from __future__ import annotations

import enum

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.gathering import require_within
from aclnn_py.operators.indexing.in_place import Change, change_elements, changing
from aclnn_py.operators.indexing.positions import element_positions, flat_positions, in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import copying, length_along, require_result, scalar_as
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import like_first
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.registry import operator

_REDUCE_DTYPES = PerChip((dt.FLOAT32,), dt.STANDARD)


class _Reduce(enum.IntEnum):
    NONE = 0
    ADD = 1
    MULTIPLY = 2
    MAX = 3
    MIN = 4
    MEAN = 5


_REPLACES = {"reduce": 0}
_WITH_SELF = {"includeSelf": True}
_UFUNCS: dict[int, np.ufunc] = {
    _Reduce.ADD: np.add,
    _Reduce.MULTIPLY: np.multiply,
    _Reduce.MAX: np.maximum,
    _Reduce.MIN: np.minimum,
    _Reduce.MEAN: np.add,
}


def _scatter(
    targets: tuple[Array, ...], values: Array, reduce: int, with_self: bool = True
) -> Change:
    ufunc = _UFUNCS.get(reduce)
    if ufunc is None:
        return lambda target: _replace(target, targets, values)

    def combine(elements: Array, slots: Array) -> None:
        terms = widen(values).reshape(-1)
        if not with_self:
            elements[slots] = terms if ufunc.identity is None else ufunc.identity
        ufunc.at(elements, slots, terms)
        if reduce == _Reduce.MEAN:
            counts = np.bincount(slots, minlength=elements.size) + with_self
            divide = np.floor_divide if elements.dtype.kind in "biu" else np.divide
            elements[...] = divide(elements, np.maximum(counts, 1))

    return lambda target: change_elements(target, targets, combine)


def _replace(target: Array, targets: tuple[Array, ...], values: Array) -> None:
    if target.flags.c_contiguous:  # NumPy is much quicker with one index
        target.reshape(-1)[flat_positions(targets, target.shape)] = values
    else:
        target[targets] = values


def _check(chip: Chip, self: TensorArg, dim: int, index: TensorArg, out: TensorArg) -> int:
    checks.require_dtype(dt.STANDARD, self)
    checks.require_same_dtype(self, out)
    checks.require_dtype(dt.INDEXES, index)
    if not chip.is_950:
        checks.require_rank((self.rank,), index)
    require_result(self.shape, out)
    checks.require_max_rank(self)
    axis = checks.axis_of(self, dim)
    require_within(index, self, axis)
    return axis


def _scattering(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    reduce: int,
    out: TensorArg,
    include_self: bool = True,
) -> Launch:
    checks.require_dtype(dt.STANDARD, self)
    checks.require_same_dtype(self, source, out)
    if index.is_empty:
        return copying(self, out)
    axis = _check(chip, self, dim, index, out)
    if not chip.is_950:
        checks.require_rank((self.rank,), source)
    require_within(index, source)

    def prepare(positions: Array, values: Array) -> Change:
        targets = element_positions(positions, axis, length_along(self, axis))
        used = np.atleast_1d(values)[tuple(map(slice, index.shape or (1,)))]
        return _scatter(targets, used, reduce, include_self)

    return changing(prepare, self, (index, source), out)


@operator("aclnnScatter", like_first, dtypes=dt.STANDARD, checks="main", defaults=_REPLACES)
def scatter(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    reduce: int,
    out: TensorArg,
) -> Launch:
    return _scattering(chip, self, dim, index, source, reduce, out)


@operator("aclnnInplaceScatter", inout=1, dtypes=dt.STANDARD, checks="main", defaults=_REPLACES)
def inplace_scatter(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, source: TensorArg, reduce: int
) -> Launch:
    return _scattering(chip, self, dim, index, source, reduce, self)


@operator("aclnnScatterAdd", like_first, dtypes=dt.STANDARD, checks="main")
def scatter_add(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, source: TensorArg, out: TensorArg
) -> Launch:
    return _scattering(chip, self, dim, index, source, _Reduce.ADD, out)


@operator(
    "aclnnScatterReduce", like_first, dtypes=_REDUCE_DTYPES, checks="main", defaults=_WITH_SELF
)
def scatter_reduce(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    reduce: int,
    include_self: bool,
    out: TensorArg,
) -> Launch:
    checks.require(0 <= reduce <= _Reduce.MEAN, f"reduce is {reduce}; it must be in 0..5")
    if not chip.is_950:
        checks.require_dtype(_REDUCE_DTYPES.on_910b, self)
        message = f"reduce is {reduce} and includeSelf is {include_self}; the 910B needs 1 and true"
        checks.require(reduce == _Reduce.ADD and include_self, message)
    return _scattering(chip, self, dim, index, source, reduce, out, include_self)


@operator(
    "aclnnInplaceScatterReduce", inout=1, dtypes=_REDUCE_DTYPES, checks="main", defaults=_WITH_SELF
)
def inplace_scatter_reduce(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    source: TensorArg,
    reduce: int,
    include_self: bool,
) -> Launch:
    return scatter_reduce(chip, self, dim, index, source, reduce, include_self, self)


@operator("aclnnScatterValue", like_first, dtypes=dt.STANDARD, checks="main", defaults=_REPLACES)
def scatter_value(
    chip: Chip,
    self: TensorArg,
    dim: int,
    index: TensorArg,
    value: ScalarArg,
    reduce: int,
    out: TensorArg,
) -> Launch:
    fits = self.dtype.is_complex or not value.dtype.is_complex
    checks.require(fits, f"value is {value}, which {self.dtype} cannot hold")
    if index.is_empty:
        return copying(self, out)
    axis = _check(chip, self, dim, index, out)

    def prepare(positions: Array) -> Change:
        targets = element_positions(positions, axis, length_along(self, axis))
        values = np.broadcast_to(scalar_as(value, self.dtype), index.shape or (1,))
        return _scatter(targets, values, reduce)

    return changing(prepare, self, (index,), out)


@operator(
    "aclnnInplaceScatterValue", inout=1, dtypes=dt.STANDARD, checks="main", defaults=_REPLACES
)
def inplace_scatter_value(
    chip: Chip, self: TensorArg, dim: int, index: TensorArg, value: ScalarArg, reduce: int
) -> Launch:
    return scatter_value(chip, self, dim, index, value, reduce, self)


@operator(
    "aclnnInplacePut", inout=1, dtypes=dt.STANDARD, checks="all", defaults={"accumulate": False}
)
def put(
    chip: Chip, self: TensorArg, index: TensorArg, source: TensorArg, accumulate: bool
) -> Launch:
    checks.require_dtype(dt.STANDARD, self)
    checks.require(not accumulate or self.dtype is not dt.BFLOAT16, "bfloat16 cannot accumulate")
    checks.require_dtype(dt.INDEXES, index)
    checks.require_same_dtype(self, source)
    checks.require_max_rank(self, index)
    message = f"index has {index.size} elements and source has {source.size}; they must match"
    checks.require(index.size == source.size, message)
    if index.is_empty:
        return NOTHING
    checks.require(not self.is_empty, f"selfRef is {self.shape}; there is nowhere to put")

    def prepare(positions: Array, values: Array) -> Change:
        flat = in_range(positions.reshape(-1), self.size, wraps=True)
        reduce = _Reduce.ADD if accumulate else _Reduce.NONE
        return _scatter(np.unravel_index(flat, self.shape or (1,)), values.reshape(-1), reduce)

    return changing(prepare, self, (index, source), self)
