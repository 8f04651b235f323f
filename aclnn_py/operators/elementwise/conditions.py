"""The checks that a Rule can ask for."""

from __future__ import annotations

from collections.abc import Callable

from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.elementwise.rule import Call, Check, require_promoted_dtype
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.axes import require_scalar_dtype
from aclnn_py.operators.kit.promotion import can_cast
from aclnn_py.operators.kit.record import DTypes, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal


def castable(call: Call) -> None:
    checks.require_castable(call.dtype, call.out)


def inputs_castable(call: Call) -> None:
    for tensor in call.tensors:
        checks.require_castable(tensor.dtype, call.out)


def same_dtype(call: Call) -> None:
    checks.require_same_dtype(*call.tensors, call.out)


def inputs_of_one_dtype(call: Call) -> None:
    checks.require_same_dtype(*call.tensors)


def out_is_promoted(call: Call) -> None:
    checks.require_dtype([call.dtype], call.out)


def out_is(result: Callable[..., DType]) -> Check:
    """Only the natural dtype will do."""
    return lambda call: checks.require_dtype([result(*call.arguments)], call.out)


def out_is_not_cast(call: Call) -> None:
    """The result is copied to the output as it is, which fails late if their dtypes differ."""
    if not call.out.is_empty:
        checks.require_dtype([call.dtype], call.out, status=checks.LATE)


def same_shape(call: Call) -> None:
    checks.require_same_shape(*call.tensors, call.out)


def same_format(call: Call) -> None:
    checks.require_same_format(*call.tensors, call.out)


def plain_format(call: Call) -> None:
    checks.require_plain_format(*call.tensors, call.out)


def rank_limit_if_strided(call: Call) -> None:
    if not all(tensor.is_contiguous for tensor in (*call.tensors, call.out)):
        checks.require_max_rank(*call.tensors)


def real_scalars(call: Call) -> None:
    for scalar in call.scalars:
        if scalar.dtype.is_complex:
            raise Refusal(f"{scalar.name} is {scalar}; it must not be complex")


def require_scalar_castable(call: Call, position: int, dtype: DType) -> None:
    scalar = call.arguments[position]
    if not can_cast(scalar.dtype, dtype):
        raise Refusal(f"{scalar.name} is the {scalar.dtype} {scalar}, which {dtype} cannot hold")


def out_in(dtypes: DTypes) -> Check:
    return lambda call: checks.require_dtype(dtypes_on(call.chip, dtypes), call.out)


def promoted_in(dtypes: DTypes) -> Check:
    return lambda call: require_promoted_dtype(dtypes_on(call.chip, dtypes), call)


def scalar_in(dtypes: DTypes) -> Check:
    """The dtype of the first scalar."""
    return lambda call: require_scalar_dtype(dtypes_on(call.chip, dtypes), call.scalars[0])


def on_910b(check: Check) -> Check:
    return lambda call: None if call.chip.is_950 else check(call)


def on_950(check: Check) -> Check:
    return lambda call: check(call) if call.chip.is_950 else None
