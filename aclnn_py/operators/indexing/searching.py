"""Looking values up: in a sorted sequence, or for membership."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.status import Status
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import filling, require_result, require_scalar_dtype, scalar_as
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.kit.record import PerChip
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import operator

_SORTED_DTYPES = (dt.FLOAT32, dt.FLOAT16, dt.FLOAT64, *dt.INTEGERS)
_FEW = 64
_SEARCH_DEFAULTS = {"outInt32": False, "right": False}
_IS_IN_DEFAULTS = {"assumeUnique": False, "invert": False}


def _search_rule(
    chip: Chip, sequence: TensorArg, values: TensorArg | ScalarArg, int32: bool, *others: Any
) -> Output:
    shape = values.shape if isinstance(values, TensorArg) else ()
    return Output(shape, dt.INT32 if int32 else dt.INT64)


def _bucketize_rule(chip: Chip, self: TensorArg, boundaries: TensorArg, *others: Any) -> Output:
    return _search_rule(chip, boundaries, self, *others)


def _is_in_rule(chip: Chip, elements: TensorArg | ScalarArg, *others: Any) -> Output:
    return Output(elements.shape if isinstance(elements, TensorArg) else (), dt.BOOL)


def _bisect(sequences: Array, values: Array, right: bool) -> Array:
    """`np.searchsorted` in every row at once, for rows too short to be worth a call each."""
    length, flat = sequences.shape[1], sequences.reshape(-1)
    starts = np.arange(len(sequences))[:, None] * length
    low, is_nan = starts + np.zeros(values.shape, np.intp), np.isnan(values)

    def is_before(probes: Array) -> Array:
        if right:
            return np.asarray((probes <= values) | is_nan)
        return np.asarray((probes < values) | (is_nan & ~np.isnan(probes)))

    while length > 1:
        half = length // 2
        low += is_before(flat.take(low + half)) * half
        length -= half
    low += is_before(flat.take(low))
    return np.asarray(low - starts)


def _search(sequence: Array, values: Array, sorter: Array | None, right: bool) -> Array:
    sequences = sequence.reshape(-1, sequence.shape[-1])
    if sorter is not None:
        order = in_range(sorter.reshape(sequences.shape), sequence.shape[-1], "sorter")
        sequences = np.take_along_axis(sequences, order, -1)
    if values.size < _FEW * len(sequences) and len(sequences) > _FEW:
        return _bisect(sequences, values.reshape(len(sequences), -1), right).reshape(values.shape)
    pairs = zip(sequences, values.reshape(len(sequences), -1), strict=True)
    found = [np.searchsorted(row, wanted, "right" if right else "left") for row, wanted in pairs]
    return np.reshape(found, values.shape)


def _check_search(
    sequence: TensorArg, int32: bool, sorter: TensorArg | None, out: TensorArg
) -> None:
    checks.require_dtype((dt.INT32 if int32 else dt.INT64,), out)
    checks.require_dtype((dt.INT64,), sorter)
    checks.require_rank(range(1, checks.MAX_RANK + 1), sequence)
    checks.require_same_shape(sequence, sorter)


def _searching(
    sequence: TensorArg,
    values: TensorArg,
    dtype: DType,
    right: bool,
    sorter: TensorArg | None,
    out: TensorArg,
) -> Launch:
    checks.require_max_rank(values)
    checks.require_same_shape(values, out)
    if sequence.is_empty or values.is_empty:
        return filling(0, out)

    def kernel(ordered: Array, x: Array, order: Array | None) -> Array:
        return _search(round_to(ordered, dtype), round_to(x, dtype), order, right)

    return Launch(kernel, (sequence, values, sorter), (out,))


@operator(
    "aclnnSearchSorted",
    _search_rule,
    dtypes=_SORTED_DTYPES,
    checks="main",
    defaults=_SEARCH_DEFAULTS,
)
def search_sorted(
    chip: Chip,
    sequence: TensorArg,
    self: TensorArg,
    int32: bool,
    right: bool,
    sorter: TensorArg | None,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(_SORTED_DTYPES, sequence, self)
    _check_search(sequence, int32, sorter, out)
    checks.require(
        sequence.rank == 1 or (sequence.shape[:-1] == self.shape[:-1]),
        f"sortedSequence is {sequence.shape} and self is {self.shape}; "
        "only their last dimensions may differ, unless the sequence has just one",
    )
    return _searching(sequence, self, promote(sequence.dtype, self.dtype), right, sorter, out)


@operator(
    "aclnnSearchSorteds",
    _search_rule,
    dtypes=_SORTED_DTYPES,
    checks="main",
    defaults=_SEARCH_DEFAULTS,
    unlisted_on="950",
)
def search_sorted_scalar(
    chip: Chip,
    sequence: TensorArg,
    self: ScalarArg,
    int32: bool,
    right: bool,
    sorter: TensorArg | None,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(_SORTED_DTYPES, sequence)
    _check_search(sequence, int32, sorter, out)
    checks.require_rank((1,), sequence)
    require_result((), out)
    if sequence.is_empty:
        return filling(0, out)

    def kernel(ordered: Array, order: Array | None) -> Array:
        value = np.array(self.real)
        as_on_chip = round_to(round_to(value, dt.FLOAT32), sequence.dtype)
        if sequence.dtype in dt.FLOATS_BUT_BF16:
            value = as_on_chip
        elif as_on_chip != value and value == value:
            chip_may_differ(f"aclnnSearchSorteds: the chip would look for {as_on_chip}, not {self}")
        return _search(widen(ordered), value, order, right).reshape(out.shape)

    return Launch(kernel, (sequence, sorter), (out,))


@operator(
    "aclnnBucketize",
    _bucketize_rule,
    dtypes=PerChip((), dt.BASIC),
    checks="all",
    defaults=_SEARCH_DEFAULTS,
)
def bucketize(
    chip: Chip, self: TensorArg, boundaries: TensorArg, int32: bool, right: bool, out: TensorArg
) -> Launch:
    checks.require(chip.is_950, "only the 950 has it; use aclnnSearchSorted", Status.INNER)
    checks.require_dtype(dt.BASIC, self, boundaries)
    _check_search(boundaries, int32, None, out)
    checks.require_rank((1,), boundaries)
    dtype = promote(self.dtype, boundaries.dtype)
    if not self.rank:
        dtype = _with_number(boundaries.dtype, self.dtype)
    return _searching(boundaries, self, dtype, right, None, out)


def _with_number(tensor: DType, number: DType) -> DType:
    """A lone number decides the dtype only if it is floating and the tensor is not."""
    return number if number.is_floating and not tensor.is_floating else tensor


@operator(
    "aclnnIsInScalarTensor", _is_in_rule, dtypes=dt.NUMBERS, checks="all", defaults=_IS_IN_DEFAULTS
)
def scalar_is_in(
    chip: Chip, element: ScalarArg, members: TensorArg, unique: bool, invert: bool, out: TensorArg
) -> Launch:
    require_scalar_dtype(dt.NUMBERS, element)
    checks.require_dtype(dt.NUMBERS, members)
    checks.require_max_rank(members)
    checks.require_output(_is_in_rule(chip, element), out)
    combine = promote if members.size >= 10 else _with_number
    dtype = combine(members.dtype, element.dtype)

    def kernel(x: Array) -> Array:
        return np.asarray(np.any(_equals(x, element, dtype)) != invert)

    return Launch(kernel, (members,), (out,))


@operator(
    "aclnnIsInTensorScalar", _is_in_rule, dtypes=dt.NUMBERS, checks="all", defaults=_IS_IN_DEFAULTS
)
def is_in_scalar(
    chip: Chip, elements: TensorArg, member: ScalarArg, unique: bool, invert: bool, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.NUMBERS, elements)
    require_scalar_dtype(dt.NUMBERS, member)
    checks.require_max_rank(elements)
    checks.require_output(_is_in_rule(chip, elements), out)
    number = dt.FLOAT32 if chip.is_950 and member.dtype.is_floating else member.dtype
    dtype = _with_number(elements.dtype, number)
    if elements.is_empty:
        return NOTHING
    return Launch(lambda x: _equals(x, member, dtype) != invert, (elements,), (out,))


def _equals(x: Array, scalar: ScalarArg, dtype: DType) -> Array:
    return np.asarray(round_to(x, dtype) == widen(scalar_as(scalar, dtype)))
