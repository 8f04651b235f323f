"""The one rule behind every elementwise operator: check, promote, broadcast, compute, cast."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.elementwise import half_arithmetic
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.axes import not_null
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import cast, round_to, store, widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.parallel import BLOCK_SIZE, fill_in_blocks
from aclnn_py.operators.kit.promotion import promote, result_type
from aclnn_py.operators.kit.record import DTypes, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

# Gets the header's parameters without the output: tensors and scalars as arrays in the dtype of
# the computation (float32 for 16-bit floats), and the others as they are. A ufunc, or a function
# with a keyword-only `out`, is spared a copy of its result where the dtypes allow.
Formula: TypeAlias = Callable[..., Any]


class Call:
    """One call, as its checks see it."""

    __slots__ = ("arguments", "chip", "dtype", "out", "tensors")
    # What the operands are promoted to and computed in.
    dtype: DType

    def __init__(self, chip: Chip, arguments: Sequence[Any], out: TensorArg) -> None:
        self.chip = chip
        self.arguments = arguments
        self.tensors = [each for each in arguments if isinstance(each, TensorArg)]
        self.out = out

    @property
    def scalars(self) -> list[ScalarArg]:
        return [each for each in self.arguments if isinstance(each, ScalarArg)]


Check: TypeAlias = Callable[[Call], None]
Promotion: TypeAlias = Callable[[Call], DType]


def common_dtype(call: Call) -> DType:
    return promote(*[tensor.dtype for tensor in call.tensors])


class Rule(NamedTuple):
    """What sets an operator's phase one apart. The output always has the broadcast shape."""

    dtypes: DTypes
    checks: Sequence[Check] = ()
    promotion: Promotion = common_dtype
    # Scalars among the first so many parameters are operands: they are rounded to the promoted
    # dtype. Later ones are settings, which keep float32 precision beside 16-bit tensors.
    operands: int = 0
    # Says where the settings are rounded too.
    rounds_settings: Callable[[Call], bool] | None = None
    # The vendor takes these too. They pass the checks, and are then refused by name.
    not_emulated: DTypes = ()
    # For the support table: those of `dtypes` that can also hold the result, if not all can.
    inplace_dtypes: DTypes = ()
    # `dtypes` holds for the promoted dtype, and not for each tensor.
    promoted_only: bool = False
    # The vendor does not limit the rank to eight.
    any_rank: bool = False
    # The vendor accepts an empty input before it checks anything.
    empty_passes: bool = False
    null_fails_late: bool = False
    # Picks another formula for the calls that need one.
    variant: Callable[[Call], Formula | None] | None = None
    reproduces: Literal["all", "main"] = "all"
    note: str = ""
    # The output's natural dtype, from the other parameters, if it is not the operands' result_type.
    result: Callable[..., DType] | None = None
    defaults: Mapping[str, Any] = {}
    unlisted_on: str = ""

    def output(self, chip: Chip, *arguments: Any) -> Output:
        tensors = [each for each in arguments if isinstance(each, TensorArg)]
        checks.require(tensors, "every tensor is NULL", checks.LATE)
        shape = broadcast_of(tensors)
        if self.result:
            return Output(shape, self.result(*arguments))
        return Output(shape, result_type(*tensors, *arguments[: self.operands]))


def unlisted_on_950(rule: Rule) -> Rule:
    return rule._replace(unlisted_on="950")


def broadcast_of(tensors: Sequence[TensorArg]) -> Shape:
    shape = tensors[0].shape
    for tensor in tensors:
        if tensor.shape != shape:
            return checks.broadcast_shape(*tensors)
    return shape


def elementwise(name: str | None, inplace_name: str | None, formula: Formula, rule: Rule) -> None:
    """Declare an operator whose last parameter is the output, and one that writes to its first."""
    if name:
        _declare(name, formula, rule, inplace=False)
    if inplace_name:
        _declare(inplace_name, formula, rule, inplace=True)


def _declare(name: str, formula: Formula, rule: Rule, *, inplace: bool) -> None:
    def plan(chip: Chip, *arguments: Any) -> Launch:
        if inplace:
            return planned(Call(chip, arguments, arguments[0]), formula, rule)
        return planned(Call(chip, arguments[:-1], arguments[-1]), formula, rule)

    def plan_with_own_null_status(chip: Chip, *arguments: Any | None) -> Launch:
        if None in arguments:
            signature = bundled_index().find(name)
            assert signature is not None
            not_null(None, signature.parameters[arguments.index(None)].name)
        return plan(chip, *arguments)

    dtypes = rule.inplace_dtypes if inplace and rule.inplace_dtypes else rule.dtypes
    declare = operator(
        name,
        None if inplace else rule.output,
        inout=int(inplace),
        dtypes=dtypes,
        checks=rule.reproduces,
        note=rule.note,
        defaults=rule.defaults,
        unlisted_on=rule.unlisted_on,
    )
    declare(plan_with_own_null_status if rule.null_fails_late else plan)


def planned(call: Call, formula: Formula, rule: Rule) -> Launch:
    if rule.empty_passes and any(tensor.is_empty for tensor in call.tensors):
        return NOTHING
    check(call, rule)
    if call.out.is_empty:
        return NOTHING
    variant = rule.variant(call) if rule.variant else None
    rounds_all = rule.rounds_settings and rule.rounds_settings(call)
    return _launch(call, variant or formula, len(call.arguments) if rounds_all else rule.operands)


def check(call: Call, rule: Rule) -> None:
    """Refuse the call, or set the dtype that it is computed in."""
    allowed = (*dtypes_on(call.chip, rule.dtypes), *dtypes_on(call.chip, rule.not_emulated))
    if not rule.promoted_only:
        checks.require_dtype(allowed, *call.tensors)
    call.dtype = rule.promotion(call)
    if rule.promoted_only:
        require_promoted_dtype(allowed, call)
    for extra in rule.checks:
        extra(call)
    if not rule.any_rank:
        checks.require_max_rank(*call.tensors)
    checks.require_shape(broadcast_of(call.tensors), call.out)


def require_promoted_dtype(allowed: Sequence[DType], call: Call) -> None:
    if call.dtype not in allowed:
        raise Refusal(f"the operands promote to {call.dtype}; it must be {checks.one_of(allowed)}")


def _launch(call: Call, formula: Formula, operands: int) -> Launch:
    for dtype in (call.dtype, call.out.dtype):
        if dtype not in dt.ALL_STANDARD:
            raise not_emulated(f"elementwise arithmetic on {dtype}")
    values = [
        scalar_value(each, call.dtype, rounded=position < operands)
        if isinstance(each, ScalarArg)
        else each
        for position, each in enumerate(call.arguments)
    ]
    fill, block_size = filler(formula, values, call.dtype), BLOCK_SIZE
    if in_c := half_arithmetic.in_one_pass(formula, values, call.dtype, call.out, fill):
        fill, block_size = in_c, half_arithmetic.ELEMENTS_AT_ONCE

    def in_blocks(*arrays: Array) -> None:
        fill_in_blocks(fill, arrays[-1], *arrays[:-1], block_size=block_size)

    def at_once(*arrays: Array) -> None:
        fill(arrays[-1], *arrays[:-1])

    shape = call.out.shape
    # Only a ufunc is sure to broadcast its operands, and to take them with no axis.
    needs_no_help = isinstance(formula, np.ufunc) or all(t.shape == shape for t in call.tensors)
    kernel = at_once if shape and call.out.size <= BLOCK_SIZE and needs_no_help else in_blocks
    return Launch(kernel, call.tensors, [call.out], fills_outputs=True, elementwise=True)


def filler(formula: Formula, values: Sequence[Any], dtype: DType) -> Callable[..., None]:
    """A function of an output block and one block for each TensorArg among `values`."""
    slots = [position for position, each in enumerate(values) if isinstance(each, TensorArg)]
    is_half = dtype in dt.HALVES
    wanted = dtype.numpy
    keywords = getattr(formula, "__kwdefaults__", None) or ()
    takes_out = isinstance(formula, np.ufunc) or "out" in keywords

    def fill(out: Array, *blocks: Array) -> None:
        arguments = list(values)
        for slot, block in zip(slots, blocks, strict=True):
            is_ready = not is_half and block.dtype is wanted
            arguments[slot] = block if is_ready else round_to(block, dtype)
        if takes_out and not is_half and out.dtype == wanted:
            formula(*arguments, out=out)
            return
        result = formula(*arguments)
        if is_half and out.dtype != dtype.numpy and result.dtype == np.float32:
            result = round_to(result, dtype)
        store(out, result)

    return fill


def scalar_value(scalar: ScalarArg, dtype: DType, *, rounded: bool = False) -> Array:
    """A scalar as a 0-d array for computing in `dtype`. Integers wrap round, as they do in C."""
    exact = np.array(scalar.value if dtype.is_complex else scalar.real)
    with np.errstate(all="ignore"):
        return widen(cast(exact, dt.FLOAT32 if dtype in dt.HALVES and not rounded else dtype))
