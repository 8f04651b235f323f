"""Makes the cases that samples consist of."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.abi.formats import FormatLike
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.specs import ShapeLike, TensorSpec
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case, TensorCase

NULL, INVALID, TILING, LATE = 161001, 161002, 561002, 561103
VECTOR_FAULT = 507035
NAN, INF = float("nan"), float("inf")
RANK_9 = (1,) * 9


def tensor(
    shape: ShapeLike,
    dtype: DTypeLike = "float32",
    format: FormatLike | None = None,
    *,
    between: tuple[float, float] | None = None,
    same_as: str | None = None,
    strides: ShapeLike | None = None,
    offset: int = 0,
) -> TensorCase:
    """A tensor of seeded random values."""
    spec = TensorSpec(shape, dtype, format, strides, offset)
    if between and not _can_hold(spec.acl_dtype, *between):
        between = None  # a sweep tries every dtype with the bounds that were meant for floats
    return TensorCase(spec, between=between, same_as=same_as)


def _can_hold(dtype: DType, low: float, high: float) -> bool:
    if not (dtype.is_integer or dtype is dt.BOOL):
        return True
    return math.ceil(low) < high and (low >= 0 or dtype.kind == "int")


def tensor_of(
    data: Any, dtype: DTypeLike = "float32", format: FormatLike | None = None
) -> TensorCase:
    """A tensor of given values."""
    return TensorCase(TensorSpec(np.shape(data), dtype, format), data=data)


def dense(argument: TensorCase) -> TensorCase:
    return replace(argument, dense=True)


def positions(shape: Sequence[int], length: int, dtype: str = "int64") -> TensorCase:
    return tensor(shape, dtype, between=(0, length))


def shape_of(argument: TensorCase) -> tuple[int, ...]:
    return argument.spec.shape


def valid(why: str = "", /, **args: Any) -> Case:
    return Case("", args, why=why)


def invalid(status: int, why: str, /, **args: Any) -> Case:
    return Case("", args, status, why, values=False)


def changed(case: Case, status: int, why: str, /, **args: Any) -> Case:
    """Another case that differs from `case` in a few arguments."""
    return Case("", {**case.args, **args}, status, why, values=status == 0)


def accepted(case: Case, why: str, /, **args: Any) -> Case:
    return changed(case, 0, why, **args)


def refused(case: Case, why: str, /, **args: Any) -> Case:
    return changed(case, INVALID, why, **args)


def retyped(case: Case, status: int = INVALID, why: str = "", /, **dtypes: DTypeLike) -> Case:
    """`case` with other dtypes for some of its tensors."""
    return _remade(case, status, why, "dtype", dtypes)


def reshaped(case: Case, status: int = INVALID, why: str = "", /, **shapes: ShapeLike) -> Case:
    """`case` with other shapes for some of its tensors."""
    return _remade(case, status, why, "shape", shapes)


def relabelled(case: Case, status: int = INVALID, why: str = "", /, **formats: FormatLike) -> Case:
    """`case` with other formats for some of its tensors."""
    return _remade(case, status, why, "format", formats)


def _remade(case: Case, status: int, why: str, field: str, values: Mapping[str, Any]) -> Case:
    """The tensors get random values. Without a `why`, the change itself is the reason."""
    tensors = {}
    for name, value in values.items():
        spec = case.args[name].spec
        tensors[name] = tensor(**{"shape": spec.shape, "dtype": spec.acl_dtype, field: value})
    change = " and ".join(f"{name} with {field} {value}" for name, value in values.items())
    return changed(case, status, why or change, **tensors)


def nulls(case: Case, *names: str, status: int = NULL) -> Iterator[Case]:
    for name in names:
        yield changed(case, status, f"{name} is NULL", **{name: None})


def absent(case: Case) -> Case:
    return changed(case, INVALID, "this chip does not have the operator")


def usual_faults(
    case: Case, operand: str, out: str, null: int = NULL, shape: int = INVALID
) -> Iterator[Case]:
    """No operand, one of a dtype that no layer takes, and an output with an axis too many."""
    given, result = case.args[operand].spec, case.args[out].spec
    yield changed(case, null, f"no {operand}", **{operand: None})
    yield changed(
        case, INVALID, f"an unsupported {operand}", **{operand: tensor(given.shape, "uint32")}
    )
    too_large = tensor((*result.shape, 2), result.acl_dtype)
    yield changed(case, shape, f"{out} of the wrong shape", **{out: too_large})


def sweep(make: Callable[[DType], Case], taken: Sequence[DType]) -> Iterator[Case]:
    """A valid case for each dtype that is taken, and a refused one for every other standard one."""
    for dtype in taken:
        yield replace(make(dtype), why=dtype.name)
    for dtype in dt.ALL_STANDARD:
        if dtype not in taken:
            yield refused(make(dtype), f"not {dtype}")


def lenient(case: Case) -> Case:
    """Marks a call that the vendor accepts although its outputs are not those of the rule."""
    return replace(case, lenient=True)


def faulty(case: Case, why: str, /, **args: Any) -> Case:
    """A call that phase one accepts, and whose data then make the kernel fault."""
    return replace(accepted(case, why, **args), fault=VECTOR_FAULT, values=False)


def at_launch(case: Case) -> Case:
    """Moves a LATE to phase two, where a hand-written operator's tiling runs."""
    return replace(case, status=0, fault=LATE) if case.status == LATE else case


def in_phase_two(sampler: Callable[[Any], Iterator[Case]]) -> Callable[[Any], Iterator[Case]]:
    """For the samples of an operator whose every LATE comes from its tiling."""
    return lambda chip: map(at_launch, sampler(chip))


def unemulated(case: Case, why: str, /, **args: Any) -> Case:
    """A call that a chip accepts, and that the emulator refuses by name."""
    return changed(case, NOT_EMULATED, why, **args)


def without_output(case: Case, source: str = "self", out: str = "out") -> Case:
    """A case as the in-place form of its operator takes it."""
    args = {("selfRef" if name == source else name): value for name, value in case.args.items()}
    del args[out]
    return replace(case, args=args)


def parameter_names(op: str) -> list[str]:
    signature = bundled_index().find(op)
    if signature is None:
        raise LookupError(f"{op} has no declaration")
    return [parameter.name for parameter in signature.parameters]


def by_position(op: str, why: str, *values: Any) -> Case:
    """A valid case from arguments in the header's order, for families whose names differ."""
    return valid(why, **dict(zip(parameter_names(op), values, strict=True)))
