"""The foreach family: one formula over each member of some tensor lists.

torch_npu prefers the V2 forms, which take a scalar where the first forms take a tensor.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise import special
from aclnn_py.operators.elementwise.arithmetic import add, power, subtract
from aclnn_py.operators.elementwise.copying import copy_into
from aclnn_py.operators.elementwise.rule import Formula, filler, scalar_value
from aclnn_py.operators.elementwise.ternary import add_product, add_quotient, lerp
from aclnn_py.operators.elementwise.unary import fraction, of_floats, sign
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

Tensors: TypeAlias = Sequence[TensorArg]
# The chips on which a scalar beside float16 tensors keeps float32 precision. None is for the
# operators whose scalars are always float32 or int64, and are not checked.
Precise: TypeAlias = Literal["950", "neither"] | None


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
    return [like(member) for member in next(each for each in inputs if isinstance(each, tuple))]


def _one(first: Tensors, *others: Any) -> float:
    """The scalar must be of the tensors' kind."""
    return 1 if first and first[0].dtype.is_integer else 1.0


def _scalar(chip: Chip, scalar: ScalarArg, dtype: DType, precise: Precise) -> Array:
    if precise is None:
        return scalar_value(scalar, dtype)
    rounded = dtype is dt.FLOAT16 and not (chip.is_950 and precise == "950")
    allowed = [dt.INT32, dt.INT64] if dtype.is_integer else [dt.FLOAT64]
    if dtype is dt.FLOAT16:
        allowed.append(dt.FLOAT16)
    if dtype.is_floating and not rounded:
        allowed.append(dt.FLOAT32)
    if scalar.dtype not in allowed:
        raise Refusal(
            f"{scalar.name} is {scalar.dtype}; "
            f"beside {dtype} tensors it must be {checks.one_of(allowed)}"
        )
    return scalar_value(scalar, dtype, rounded=rounded)


def _launch(formula: Formula, columns: Sequence[Sequence[Any]], out: Tensors) -> Launch:
    """Each column holds one argument of the formula for every member: tensors, or values."""
    fills = [filler(formula, row, out[0].dtype) for row in zip(*columns, strict=True)]
    reads = [column for column in columns if isinstance(column[0], TensorArg)]

    def kernel(*lists: list[Array]) -> None:
        for fill, *inputs, result in zip(fills, *lists, strict=True):
            fill_in_blocks(fill, result, *inputs)

    return Launch(kernel, reads, [out], fills_outputs=True, elementwise=True)


def foreach(
    name: str,
    formula: Formula,
    dtypes: DTypes,
    precise: Precise = None,
    lacking: DTypes = (),
    *,
    factor: str = "",
) -> None:
    """Declare an operator of tensor lists, scalars and scalar lists, whose output comes last.

    The vendor takes the dtypes in `lacking` too, but we do not emulate them. `factor` names a
    scalar that is 1 by default.
    """

    defaults = {factor: _one} if factor else {}

    @operator(name, like_members, dtypes=dtypes, checks="main", defaults=defaults)
    def plan(chip: Chip, *arguments: Any) -> Launch:
        *inputs, out = arguments
        lists = [each for each in arguments if not isinstance(each, ScalarArg)]
        require_same_length(*lists)
        if not out:
            return NOTHING
        tensors = [each for each in lists if isinstance(each[0], TensorArg)]
        dtype = tensors[0][0].dtype
        if dtype in dtypes_on(chip, lacking):
            raise not_emulated(f"a list of {dtype} tensors")
        require_alike(dtypes_on(chip, dtypes), *tensors)

        def column(argument: Any) -> Sequence[Any]:
            if isinstance(argument, ScalarArg):
                return [_scalar(chip, argument, dtype, precise)] * len(out)
            if isinstance(argument[0], ScalarArg):
                return [scalar_value(scalar, dtype) for scalar in argument]
            return list(argument)

        return _launch(formula, [column(each) for each in inputs], out)


_TO_INT32 = (*dt.FLOATS, dt.INT32)
_NARROW = (dt.INT16, dt.INT8, dt.UINT8)
_ALL = (*_TO_INT32, *_NARROW)
_NARROW_ON_910B = PerChip(_ALL, _TO_INT32)

foreach("aclnnForeachAbs", np.abs, dt.FLOATS)
foreach("aclnnForeachAcos", np.arccos, dt.FLOATS)
foreach("aclnnForeachAsin", np.arcsin, dt.FLOATS)
foreach("aclnnForeachAtan", np.arctan, dt.FLOATS)
foreach("aclnnForeachCos", np.cos, dt.FLOATS)
foreach("aclnnForeachCosh", np.cosh, dt.FLOATS)
foreach("aclnnForeachErf", special.erf, dt.FLOATS)
foreach("aclnnForeachErfc", special.erfc, dt.FLOATS)
foreach("aclnnForeachExp", np.exp, dt.FLOATS, lacking=PerChip(_NARROW, ()))
foreach("aclnnForeachExpm1", np.expm1, dt.FLOATS, lacking=PerChip(_NARROW, ()))
foreach("aclnnForeachLog", np.log, dt.FLOATS)
foreach("aclnnForeachLog10", np.log10, dt.FLOATS)
foreach("aclnnForeachLog1p", np.log1p, dt.FLOATS)
foreach("aclnnForeachLog2", np.log2, dt.FLOATS)
foreach("aclnnForeachNeg", np.negative, _NARROW_ON_910B)
foreach("aclnnForeachReciprocal", np.reciprocal, dt.FLOATS)
foreach("aclnnForeachSigmoid", special.sigmoid, dt.FLOATS)
foreach("aclnnForeachSign", sign, (*_TO_INT32, dt.INT8, dt.INT64))
foreach("aclnnForeachSin", np.sin, dt.FLOATS)
foreach("aclnnForeachSinh", np.sinh, dt.FLOATS)
foreach("aclnnForeachSqrt", np.sqrt, dt.FLOATS)
foreach("aclnnForeachTan", np.tan, dt.FLOATS)
foreach("aclnnForeachTanh", np.tanh, dt.FLOATS)

foreach("aclnnForeachAddListV2", add, _NARROW_ON_910B, "neither", factor="alpha")
foreach("aclnnForeachAddScalarV2", np.add, _NARROW_ON_910B, "950")
foreach("aclnnForeachAddScalarList", np.add, _TO_INT32)
foreach("aclnnForeachSubListV2", subtract, _NARROW_ON_910B, "neither", factor="alpha")
foreach("aclnnForeachSubScalarV2", np.subtract, _TO_INT32, "neither")
foreach("aclnnForeachSubScalarList", np.subtract, _TO_INT32)
foreach("aclnnForeachMulList", np.multiply, _ALL)
foreach("aclnnForeachMulScalarV2", np.multiply, _TO_INT32, "950")
foreach("aclnnForeachMulScalarList", np.multiply, _TO_INT32)
foreach("aclnnForeachDivList", np.divide, dt.FLOATS)
foreach("aclnnForeachDivScalarV2", np.divide, dt.FLOATS, "neither")
foreach("aclnnForeachDivScalarList", np.divide, dt.FLOATS)
foreach("aclnnForeachMaximumList", np.maximum, _TO_INT32)
foreach("aclnnForeachMaximumScalarV2", np.maximum, _TO_INT32, "neither")
foreach("aclnnForeachMaximumScalarList", np.maximum, _TO_INT32)
foreach("aclnnForeachMinimumList", np.minimum, _TO_INT32)
foreach("aclnnForeachMinimumScalarV2", np.minimum, _TO_INT32, "neither")
foreach("aclnnForeachMinimumScalarList", np.minimum, _TO_INT32)
foreach("aclnnForeachPowList", power, _TO_INT32)
foreach("aclnnForeachPowScalarV2", power, _TO_INT32, "neither")
foreach("aclnnForeachPowScalarList", power, _TO_INT32)
foreach("aclnnForeachPowScalarAndTensor", power, _TO_INT32)
foreach("aclnnForeachLerpList", lerp, dt.FLOATS)
foreach("aclnnForeachLerpScalar", lerp, dt.FLOATS)
foreach("aclnnForeachAddcmulScalarV2", add_product, _TO_INT32, "950", factor="scalar")
foreach("aclnnForeachAddcdivScalarV2", add_quotient, dt.FLOATS, "neither", factor="scalar")


def _with_values_on_device(name: str, formula: Formula, dtypes: Sequence[DType]) -> None:
    @operator(name, like_members, dtypes=dtypes, checks="main")
    def plan(
        chip: Chip, x1: Tensors, x2: Tensors, x3: Tensors, scalars: TensorArg, out: Tensors
    ) -> Launch:
        require_alike(dtypes, x1, x2, x3, out)
        if not out:
            return NOTHING
        checks.require_same_dtype(x1[0], scalars)
        message = f"scalars is {scalars.shape}; it needs a value for each of {len(out)} tensors"
        checks.require(scalars.size >= len(out), message)
        fill = filler(formula, [scalars] * 4, scalars.dtype)

        def kernel(values: Array, *lists: list[Array]) -> None:
            for value, *inputs, result in zip(values.reshape(-1, 1), *lists, strict=False):
                fill_in_blocks(fill, result, *inputs, value.reshape(()))

        return Launch(kernel, [scalars, x1, x2, x3], [out], fills_outputs=True, elementwise=True)


_with_values_on_device("aclnnForeachAddcmulScalarList", add_product, _TO_INT32)
_with_values_on_device("aclnnForeachAddcdivScalarList", add_quotient, dt.FLOATS)


def _half_away(x: Array) -> Any:
    return np.trunc(x) + np.trunc(2 * (x - np.trunc(x)))


_ROUNDINGS: dict[complex, Formula] = {
    1: of_floats(np.rint),
    2: of_floats(np.floor),
    3: of_floats(np.ceil),
    4: of_floats(lambda x: np.where(np.isinf(x), x, _half_away(x))),
    5: of_floats(np.trunc),
    7: fraction,
}


@operator(
    "aclnnForeachRoundOffNumberV2",
    like_members,
    dtypes=dt.FLOATS,
    checks="main",
    note="no int32, and not the modes 0 and 6",
)
def round_off(chip: Chip, x: Tensors, mode: ScalarArg, out: Tensors) -> Launch:
    require_alike(_TO_INT32 if chip.is_950 else (*_TO_INT32, dt.INT16), x, out)
    message = f"roundMode is {mode.dtype}; it must be int8 or int64"
    checks.require(mode.dtype in (dt.INT8, dt.INT64), message)
    if not out:
        return NOTHING
    if mode.value not in _ROUNDINGS or x[0].dtype is dt.INT32:
        raise not_emulated(f"roundMode {mode} on {x[0].dtype}")
    return _launch(_ROUNDINGS[mode.value], [x], out)


_COPIED = (*dt.ORDERED, dt.UINT16, dt.UINT32)
_ZEROED = (*_TO_INT32, dt.INT16)


@operator("aclnnForeachCopy", like_members, dtypes=_COPIED, checks="main")
def copy(chip: Chip, x: Tensors, out: Tensors) -> Launch:
    require_same_length(x, out)
    require_alike(_COPIED, x)
    require_alike(_COPIED, out)
    for source, target in zip(x, out, strict=True):
        pair = {source.dtype, target.dtype}
        if len(pair) > 1 and not (dt.FLOAT32 in pair and pair <= set(dt.FLOATS)):
            raise Refusal(
                f"x is {source.dtype} and out is {target.dtype}; "
                "only float32 and a 16-bit float convert"
            )
        if source.size != target.size:
            raise not_emulated(f"a copy of {source} into {target}")

    def kernel(sources: list[Array], targets: list[Array]) -> None:
        for source, target in zip(sources, targets, strict=True):
            copy_into(source.reshape(target.shape), target)

    return Launch(kernel, [x], [out], fills_outputs=True)


@operator("aclnnForeachZeroInplace", inout=1, dtypes=_ZEROED, checks="main")
def zero(chip: Chip, x: Tensors) -> Launch:
    require_alike(_ZEROED, x)
    return Launch(lambda: [np.zeros((), member.dtype.numpy) for member in x], [], [x])
