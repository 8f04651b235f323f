"""A row says what the vendor's source accepts for an operator. The cases follow from it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import Scalar
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    by_position,
    changed,
    parameter_names,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, Reference

# On both chips, on neither, or on the one named.
OnChips: TypeAlias = bool | Literal["910B", "950"]

_BY_KIND = (*dt.INEXACT, *dt.WHOLE, *dt.WIDE_UNSIGNED)
EXTREMES = (np.nan, np.inf, -np.inf, 0.0, 1.0, -1.0, 2.5, -0.5)
MODERATE = (-7.5, -2.0, 0.5, 2.0, 6.0)
SHAPE = (2, 3)
NINE_AXES = (1,) * 8 + (2,)
PLAIN, MASK, DEEP = tensor(SHAPE), tensor((3,), dt.BOOL), tensor(NINE_AXES)


class Operand(NamedTuple):
    """A tensor parameter, with the range of its values."""

    low: int = -3
    high: int = 3

    def of(self, shape: Shape, dtype: DType) -> TensorCase:
        if dtype == dt.BOOL:
            return tensor_of(np.ones(shape, bool), dtype) if self.low > 0 else tensor(shape, dtype)
        low = max(self.low, 0) if dtype.kind == "uint" else self.low
        return tensor(shape, dtype, between=(low, self.high))


class Number(NamedTuple):
    """A scalar parameter of the tensors' kind: a float, an integer or a boolean."""

    real: float
    whole: int

    def of(self, dtype: DType) -> Any:
        if dtype in dt.WIDE_UNSIGNED:  # they have no common dtype with a Python int
            return Scalar(abs(self.whole), dtype)
        return True if dtype == dt.BOOL else self.whole if dtype in dt.INTEGERS else self.real


X, POSITIVE, UNIT = Operand(), Operand(1, 5), Operand(-1, 1)
NUMBER = Number(1.5, 2)


def same(dtype: DType) -> DType:
    return dtype


def floating(dtype: DType) -> DType:
    return dtype if dtype in dt.INEXACT else dt.FLOAT32


def boolean(dtype: DType) -> DType:
    return dt.BOOL


def real_part(dtype: DType) -> DType:
    return {dt.COMPLEX64: dt.FLOAT32, dt.COMPLEX128: dt.FLOAT64}.get(dtype, dtype)


class Extra(NamedTuple):
    """One more case: a status for each chip, and the arguments that differ from a usual call's."""

    why: str
    on_910b: int
    on_950: int
    dtype: DType = dt.FLOAT32
    # By position among the parameters. A dtype stands for a tensor of that dtype.
    changes: dict[int, Any] | None = None
    # False where no reference can judge the values.
    values: bool = True


@dataclass(frozen=True)
class Row:
    dtypes: Sequence[DType]
    # The parameters before the output: Operand, Number, or a value to pass as it is.
    parameters: tuple[Any, ...] = (X,)
    out: Callable[[DType], DType] = same
    on_950: Sequence[DType] | None = None
    # The vendor takes these too; we do not emulate them.
    unsampled: Sequence[DType] = ()
    # Whether the in-place form takes the dtypes whose result would be of another dtype.
    casts_in_place: OnChips = False
    broadcasts: OnChips = True
    mixes_dtypes: OnChips = True
    # The status, on the 910B and the 950, of an int32 output for float32 inputs.
    integer_out: tuple[int, int] | None = (INVALID, INVALID)
    nine_axes: int = INVALID
    null: int = NULL
    # Every combination of these values is tried in float32.
    corners: Sequence[float] = EXTREMES
    # The chips that compute float64 tensors in float32.
    single_on: Sequence[str] = ()
    # The formula gets integers and booleans in their own dtype, not as int64.
    keeps_dtypes: bool = False
    # The size of the terms, where a result is a small difference of them.
    scale: float | None = None
    extras: Sequence[Extra] = ()
    # Extras that the in-place form gets too.
    of_both_forms: Sequence[Extra] = ()

    def but(self, **changes: Any) -> Row:
        return replace(self, **changes)

    def dtypes_on(self, chip: Chip) -> Sequence[DType]:
        return self.on_950 if chip.is_950 and self.on_950 else self.dtypes


def status_if(accepted: OnChips, chip: Chip) -> int:
    return 0 if accepted in (True, chip.family) else INVALID


def case(op: str, status: int, why: str | DType, *arguments: Any) -> Case:
    """A case whose arguments are in the header's order."""
    return changed(by_position(op, "", *arguments), status, str(why))


Call: TypeAlias = Callable[..., Case]
Cases: TypeAlias = Callable[[Chip, Call], Iterator[Case]]


def described(op: str, reference: Reference) -> Callable[[Cases], Cases]:
    """Declare cases that are written out. They get `case`, with the operator filled in."""

    def declare(cases: Cases) -> Cases:
        samples(op, reference)(lambda chip: cases(chip, functools.partial(case, op)))
        return cases

    return declare


def as_number(value: Any) -> Any:
    """Integers and booleans as int64, so that a formula need not mind their width."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biu":
        return value.astype(np.int64)
    return value


def expected_of(result: Any, out: Array) -> Array:
    values = np.broadcast_to(result, out.shape)
    return values.astype(out.dtype)


def sample(op: str | None, inplace_op: str | None, formula: Callable[..., Any], row: Row) -> None:
    """Declare the samples of an operator and of its in-place form."""
    if op:
        _Sampler(op, formula, row, inplace=False).declare()
    if inplace_op:
        _Sampler(inplace_op, formula, row, inplace=True).declare()


class _Sampler:
    def __init__(self, op: str, formula: Callable[..., Any], row: Row, *, inplace: bool) -> None:
        self.op, self.formula, self.row, self.inplace = op, formula, row, inplace
        self.slots = [i for i, each in enumerate(row.parameters) if isinstance(each, Operand)]

    def declare(self) -> None:
        samples(self.op, self.reference)(self.cases)

    def reference(self, given: Arguments) -> Expected:
        names = parameter_names(self.op)
        inputs, out = (names, names[0]) if self.inplace else (names[:-1], names[-1])
        arguments = [given[name] for name in inputs]
        with np.errstate(all="ignore"):
            result = self.formula(
                *(arguments if self.row.keeps_dtypes else map(as_number, arguments))
            )
            values = expected_of(result, given[out])
        dtypes = [given.dtype_of(names[self.slots[0]]), given.dtype_of(out)]
        if given.chip.family in self.row.single_on:
            dtypes.append(dt.FLOAT32)
        inexact = [dtype for dtype in dtypes if dtype.is_floating or dtype.is_complex]
        if values.dtype.kind in "biu":
            return {out: values}
        narrowest = min(inexact, key=lambda dtype: dtype.bits)
        return {out: Close(values, dtype=narrowest, scale=self.row.scale)}

    def call(
        self,
        status: int,
        why: str,
        dtype: DType,
        shape: Shape = SHAPE,
        changes: dict[int, Any] | None = None,
    ) -> Case:
        arguments = [self.argument(each, shape, dtype) for each in self.row.parameters]
        if not self.inplace:
            arguments.append(tensor(shape, self.row.out(dtype)))
        for position, value in (changes or {}).items():
            if isinstance(value, DType):
                operand = X if position == -1 else self.row.parameters[position]
                value = operand.of(shape, value)
            arguments[position] = value
        return case(self.op, status, why, *arguments)

    @staticmethod
    def argument(parameter: Any, shape: Shape, dtype: DType) -> Any:
        if isinstance(parameter, Operand):
            return parameter.of(shape, dtype)
        return parameter.of(dtype) if isinstance(parameter, Number) else parameter

    def cases(self, chip: Chip) -> Iterator[Case]:
        row, dtypes = self.row, self.row.dtypes_on(chip)
        usual = dt.FLOAT32 if dt.FLOAT32 in dtypes else dt.INT32
        for dtype in dtypes:
            casts = self.inplace and row.out(dtype) != dtype
            yield self.call(status_if(row.casts_in_place, chip) if casts else 0, dtype.name, dtype)
        lacking = [dtype for dtype in _BY_KIND if dtype not in (*dtypes, *row.unsampled)]
        for dtype in lacking[:1] if self.inplace else lacking:
            yield self.call(INVALID, f"{dtype} is not supported", dtype)
        yield self.call(row.null, "NULL", usual, changes={self.slots[0]: None})
        yield from self.extras(chip)
        if not self.inplace:
            yield from self.shapes(chip, usual)
            yield from self.other_dtypes_and_values(chip, usual)
        elif len(self.slots) > 1:
            small = {self.slots[0]: X.of((3,), usual)}
            yield self.call(INVALID, "the result is larger than selfRef", usual, changes=small)

    def shapes(self, chip: Chip, dtype: DType) -> Iterator[Case]:
        row = self.row
        yield self.call(0, "0-d", dtype, ())
        yield self.call(0, "empty", dtype, (2, 0))
        # For its status alone: some operators take nine axes only from contiguous tensors.
        yield replace(self.call(row.nine_axes, "nine axes", dtype, NINE_AXES), values=False)
        wrong = {-1: tensor((3, 2), row.out(dtype))}
        yield self.call(INVALID, "an output of another shape", dtype, changes=wrong)
        if len(self.slots) > 1:
            shapes = zip(self.slots, [(3,), (2, 1), ()], strict=False)
            changes = {slot: row.parameters[slot].of(shape, dtype) for slot, shape in shapes}
            yield self.call(status_if(row.broadcasts, chip), "broadcast", dtype, changes=changes)
            wrong = {self.slots[1]: X.of((2,), dtype)}
            yield self.call(INVALID, "shapes that do not broadcast", dtype, changes=wrong)

    def other_dtypes_and_values(self, chip: Chip, usual: DType) -> Iterator[Case]:
        row = self.row
        if len(self.slots) > 1:
            narrow = {self.slots[0]: dt.FLOAT16 if usual == dt.FLOAT32 else dt.INT16}
            status = status_if(row.mixes_dtypes, chip)
            yield self.call(status, "mixed dtypes", usual, changes=narrow)
        if usual == dt.FLOAT32 and row.integer_out:
            status = row.integer_out[chip.is_950]
            yield self.call(status, "an integer output", usual, changes={-1: dt.INT32})
        if usual == dt.FLOAT32 and row.corners:
            grids = np.meshgrid(*[row.corners] * len(self.slots))
            corners = {slot: tensor_of(grid) for slot, grid in zip(self.slots, grids, strict=True)}
            yield self.call(0, "corner values", usual, grids[0].shape, corners)

    def extras(self, chip: Chip) -> Iterator[Case]:
        for extra in [*self.row.of_both_forms, *(() if self.inplace else self.row.extras)]:
            status = extra.on_950 if chip.is_950 else extra.on_910b
            made = self.call(status, extra.why, extra.dtype, changes=extra.changes)
            yield replace(made, values=made.values and extra.values)
