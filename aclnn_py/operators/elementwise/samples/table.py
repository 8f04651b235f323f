"""A row says what the vendor's source accepts for an operator. The cases follow from it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, as_dtype
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import Scalar
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import tensor, tensor_of
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, Reference

NULL, INVALID, LATE = 161001, 161002, 561103

Names: TypeAlias = tuple[str, ...]
# On both chips, on neither, or on the one named.
OnChips: TypeAlias = bool | Literal["910B", "950"]
FLOATS: Names = ("float32", "float16", "bfloat16")
REALS: Names = (*FLOATS, "float64")
COMPLEXES: Names = ("complex64", "complex128")
INTEGERS: Names = ("int8", "int16", "int32", "int64", "uint8")
WHOLE: Names = (*INTEGERS, "bool")
UNSIGNED: Names = ("uint16", "uint32", "uint64")
EVERY: Names = (*REALS, *COMPLEXES, *WHOLE, *UNSIGNED)

EXTREMES = (np.nan, np.inf, -np.inf, 0.0, 1.0, -1.0, 2.5, -0.5)
SHAPE = (2, 3)
NINE_AXES = (1,) * 8 + (2,)


class Operand(NamedTuple):
    """A tensor parameter, with the range of its values."""

    low: int = -3
    high: int = 3

    def of(self, shape: Shape, dtype: str) -> TensorCase:
        if dtype == "bool":
            return tensor_of(np.ones(shape, bool), dtype) if self.low > 0 else tensor(shape, dtype)
        low = max(self.low, 0) if dtype.startswith("u") else self.low
        return tensor(shape, dtype, between=(low, self.high))


class Number(NamedTuple):
    """A scalar parameter of the tensors' kind: a float, an integer or a boolean."""

    real: float
    whole: int

    def of(self, dtype: str) -> Any:
        if dtype in UNSIGNED:  # they have no common dtype with a Python int
            return Scalar(abs(self.whole), dtype)
        return True if dtype == "bool" else self.whole if dtype in INTEGERS else self.real


X, POSITIVE, UNIT = Operand(), Operand(1, 5), Operand(-1, 1)
NUMBER = Number(1.5, 2)


def same(dtype: str) -> str:
    return dtype


def floating(dtype: str) -> str:
    return dtype if dtype in (*REALS, *COMPLEXES) else "float32"


def boolean(dtype: str) -> str:
    return "bool"


def real_part(dtype: str) -> str:
    return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)


class Extra(NamedTuple):
    """One more case: a status for each chip, and the arguments that differ from a usual call's."""

    why: str
    on_910b: int
    on_950: int
    dtype: str = "float32"
    # By position among the parameters. A dtype's name stands for a tensor of that dtype.
    changes: dict[int, Any] | None = None


@dataclass(frozen=True)
class Row:
    dtypes: Names
    # The parameters before the output: Operand, Number, or a value to pass as it is.
    parameters: tuple[Any, ...] = (X,)
    out: Callable[[str], str] = same
    on_950: Names | None = None
    # The vendor takes these too; we do not emulate them.
    unsampled: Names = ()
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
    single_on: Names = ()
    # The formula gets integers and booleans in their own dtype, not as int64.
    keeps_dtypes: bool = False
    # The size of the terms, where a result is a small difference of them.
    scale: float | None = None
    extras: Sequence[Extra] = ()
    # Extras that the in-place form gets too.
    of_both_forms: Sequence[Extra] = ()

    def but(self, **changes: Any) -> Row:
        return replace(self, **changes)

    def dtypes_on(self, chip: Chip) -> Names:
        return self.on_950 if chip.is_950 and self.on_950 else self.dtypes


def status_if(accepted: OnChips, chip: Chip) -> int:
    return 0 if accepted in (True, chip.family) else INVALID


def parameter_names(op: str) -> list[str]:
    signature = bundled_index().find(op)
    assert signature is not None, op
    return [parameter.name for parameter in signature.parameters]


def case(op: str, status: int, why: str, *arguments: Any) -> Case:
    """A case whose arguments are in the header's order."""
    args = dict(zip(parameter_names(op), arguments, strict=True))
    return Case("", args, status, why, values=status == 0)


Call: TypeAlias = Callable[..., Case]
Cases: TypeAlias = Callable[[Chip, Call], Iterator[Case]]


def described(name: str, reference: Reference) -> Callable[[Cases], Cases]:
    """Declare cases that are written out. They get `case`, with the operator filled in."""

    def declare(cases: Cases) -> Cases:
        op = f"aclnn{name}"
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


def sample(names: str, formula: Callable[..., Any], row: Row) -> None:
    """Declare samples for operators named without "aclnn". "Sin InplaceSin" may be "Sin+"."""
    for name in names.split():
        _Sampler(f"aclnn{name.rstrip('+')}", formula, row, inplace=False).declare()
        if name.endswith("+"):
            _Sampler(f"aclnnInplace{name[:-1]}", formula, row, inplace=True).declare()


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
            dtypes.append(as_dtype("float32"))
        inexact = [dtype for dtype in dtypes if dtype.is_floating or dtype.is_complex]
        if values.dtype.kind in "biu":
            return {out: values}
        narrowest = min(inexact, key=lambda dtype: dtype.bits)
        return {out: Close(values, dtype=narrowest, scale=self.row.scale)}

    def call(
        self,
        status: int,
        why: str,
        dtype: str,
        shape: Shape = SHAPE,
        changes: dict[int, Any] | None = None,
    ) -> Case:
        arguments = [self.argument(each, shape, dtype) for each in self.row.parameters]
        if not self.inplace:
            arguments.append(tensor(shape, self.row.out(dtype)))
        for position, value in (changes or {}).items():
            if isinstance(value, str) and value in EVERY:
                operand = X if position == -1 else self.row.parameters[position]
                value = operand.of(shape, value)
            arguments[position] = value
        return case(self.op, status, why, *arguments)

    @staticmethod
    def argument(parameter: Any, shape: Shape, dtype: str) -> Any:
        if isinstance(parameter, Operand):
            return parameter.of(shape, dtype)
        return parameter.of(dtype) if isinstance(parameter, Number) else parameter

    def cases(self, chip: Chip) -> Iterator[Case]:
        row, dtypes = self.row, self.row.dtypes_on(chip)
        usual = "float32" if "float32" in dtypes else "int32"
        for dtype in dtypes:
            casts = self.inplace and row.out(dtype) != dtype
            yield self.call(status_if(row.casts_in_place, chip) if casts else 0, dtype, dtype)
        lacking = [dtype for dtype in EVERY if dtype not in (*dtypes, *row.unsampled)]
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

    def shapes(self, chip: Chip, dtype: str) -> Iterator[Case]:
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

    def other_dtypes_and_values(self, chip: Chip, usual: str) -> Iterator[Case]:
        row = self.row
        if len(self.slots) > 1:
            narrow = {self.slots[0]: "float16" if usual == "float32" else "int16"}
            status = status_if(row.mixes_dtypes, chip)
            yield self.call(status, "mixed dtypes", usual, changes=narrow)
        if usual == "float32" and row.integer_out:
            status = row.integer_out[chip.is_950]
            yield self.call(status, "an integer output", usual, changes={-1: "int32"})
        if usual == "float32" and row.corners:
            grids = np.meshgrid(*[row.corners] * len(self.slots))
            corners = {slot: tensor_of(grid) for slot, grid in zip(self.slots, grids, strict=True)}
            yield self.call(0, "corner values", usual, grids[0].shape, corners)

    def extras(self, chip: Chip) -> Iterator[Case]:
        for extra in [*self.row.of_both_forms, *(() if self.inplace else self.row.extras)]:
            status = extra.on_950 if chip.is_950 else extra.on_910b
            yield self.call(status, extra.why, extra.dtype, changes=extra.changes)
