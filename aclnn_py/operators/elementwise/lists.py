"""What the foreach operators share: one formula over each member of some tensor lists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.rule import Formula, filler, scalar_value
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import not_null, require_scalar_dtype
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.launch import NOTHING, Launch, refused_in_phase_two
from aclnn_py.operators.kit.numerics import cast
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.record import DTypes, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator

Tensors: TypeAlias = Sequence[TensorArg]
# The chips on which a scalar beside float16 tensors keeps float32 precision. None is for the
# operators whose scalars are always float32 or int64, and are not checked.
Precise: TypeAlias = Literal["950", "neither"] | None

MAX_MEMBERS = 256


def require_alike(dtypes: Sequence[DType], first: Tensors, *others: Tensors) -> None:
    """Lists of one length and one dtype, whose members match in shape."""
    require_same_length(first, *others)
    checks.require_dtype(dtypes, *first[:1])
    members = [member for tensors in (first, *others) for member in tensors]
    checks.require_same_dtype(*members)
    checks.require_max_rank(*first)
    checks.require_plain_format(*members)
    for row in zip(first, *others, strict=True):
        checks.require_same_shape(*row)


def require_same_length(*lists: Sequence[object]) -> None:
    lengths = [len(each) for each in lists]
    checks.require(len(set(lengths)) == 1, f"the lists' lengths are {lengths}; they must be equal")


def like_members(chip: Chip, *inputs: Any) -> list[Output]:
    """One output for each member of the first tensor list."""
    lists = [each for each in inputs if isinstance(each, tuple)]
    return [like(member) for member in not_null(lists[0] if lists else None, "x")]


def require_few(chip: Chip, members: Tensors, limit_on_950: int = MAX_MEMBERS) -> None:
    held = f"the lists hold {len(members)} tensors"
    if chip.is_950:
        checks.require(
            len(members) <= limit_on_950, f"{held}; the 950 takes {limit_on_950}", TILING
        )
    elif len(members) > MAX_MEMBERS:
        chip_may_differ(
            f"{held}, but the 910B stops after {MAX_MEMBERS} in silence. Split the call"
        )


class Each(NamedTuple):
    """What sets a foreach operator apart."""

    dtypes: DTypes
    precise: Precise = None
    # The vendor takes these too, but we do not emulate them.
    lacking: DTypes = ()
    # A scalar that is 1 by default.
    factor: str = ""
    # A tensor of scalars has one for each member, in the members' dtype.
    per_member: bool = False
    # The formula on the 910B in float16, which it computes step by step.
    in_float16: Formula | None = None
    limit_on_950: int = MAX_MEMBERS


def _one(first: Tensors, *others: Any) -> float:
    """The scalar must be of the tensors' kind."""
    return 1 if first and first[0].dtype.is_integer else 1.0


def _column(chip: Chip, argument: Any, out: Tensors, each: Each) -> Sequence[Any]:
    """One argument of the formula for every member: tensors, or values."""
    dtype = out[0].dtype
    if isinstance(argument, ScalarArg):
        rounded = dtype is dt.FLOAT16 and _rounds(chip, each)
        if each.precise:
            wide = [dt.FLOAT32] if dtype.is_floating and not rounded else []
            own = [dt.FLOAT16] if dtype is dt.FLOAT16 else []
            require_scalar_dtype(
                dt.INDEXES if dtype.is_integer else [dt.FLOAT64, *own, *wide], argument
            )
        return [scalar_value(argument, dtype, rounded=rounded)] * len(out)
    if isinstance(argument[0], ScalarArg):
        rounded = dtype is dt.FLOAT16 and not chip.is_950
        return [scalar_value(scalar, dtype, rounded=rounded) for scalar in argument]
    return list(argument)


def _rounds(chip: Chip, each: Each) -> bool:
    return each.precise == "neither" or (each.precise == "950" and not chip.is_950)


def _check_values(chip: Chip, values: TensorArg, out: Tensors, each: Each) -> None:
    dtype, count = out[0].dtype, len(out) if each.per_member else 1
    if each.per_member or dtype is dt.FLOAT16:
        allowed = [dtype] if each.per_member or _rounds(chip, each) else [dtype, dt.FLOAT32]
    else:
        allowed = [dt.INT32 if dtype.is_integer else dt.FLOAT32]
    checks.require_dtype(allowed, values)
    checks.require(
        values.size >= count, f"{values.name} is {values.shape}; it needs {count} values"
    )


def _value(number: Any, dtype: DType) -> Array:
    return cast(np.array(number), dt.FLOAT32 if dtype.is_floating else dtype)


def launch_over(
    formula: Formula,
    columns: Sequence[Sequence[Any]],
    out: Tensors,
    values: TensorArg | None = None,
    *,
    per_member: bool = False,
) -> Launch:
    """`values` holds the formula's last argument."""
    rows, dtype = list(zip(*columns, strict=True)), out[0].dtype
    reads = [column for column in columns if isinstance(column[0], TensorArg)]

    def kernel(numbers: Array | None, *lists: list[Array]) -> None:
        for index, (row, *inputs, result) in enumerate(zip(rows, *lists, strict=True)):
            if numbers is not None:
                row = (*row, _value(numbers.flat[index * per_member], dtype))
            fill_in_blocks(filler(formula, row, dtype), result, *inputs)

    return Launch(kernel, [values, *reads], [out], fills_outputs=True, elementwise=True)


def foreach(name: str, formula: Formula, each: Each) -> None:
    """Declare an operator of tensor lists, scalars and scalar lists, whose output comes last."""
    defaults = {each.factor: _one} if each.factor else {}

    @operator(name, like_members, dtypes=each.dtypes, checks="main", defaults=defaults)
    def plan(chip: Chip, *arguments: Any) -> Launch:
        *inputs, out = arguments
        values = inputs.pop() if isinstance(inputs[-1], TensorArg) else None
        lists = [argument for argument in arguments if isinstance(argument, tuple)]
        require_same_length(*lists)
        if not out:
            return NOTHING
        tensors = [members for members in lists if isinstance(members[0], TensorArg)]
        dtype = tensors[0][0].dtype
        if dtype in dtypes_on(chip, each.lacking):
            raise not_emulated(f"a list of {dtype} tensors")
        require_alike(dtypes_on(chip, each.dtypes), *tensors)
        columns = [_column(chip, argument, out, each) for argument in inputs]
        if values is not None:
            _check_values(chip, values, out, each)
        try:
            require_few(chip, out, each.limit_on_950)
        except Refusal as refusal:
            # The V2 forms are written by hand, and CANN generates the others.
            if name.endswith("V2"):
                return refused_in_phase_two(refusal)
            raise
        stepwise = each.in_float16 if dtype is dt.FLOAT16 and not chip.is_950 else None
        return launch_over(stepwise or formula, columns, out, values, per_member=each.per_member)
