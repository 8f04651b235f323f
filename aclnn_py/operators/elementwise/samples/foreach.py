"""The foreach family."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import Scalar
from aclnn_py.operators.elementwise.samples.table import (
    DEEP,
    NUMBER,
    POSITIVE,
    SHAPE,
    UNIT,
    Call,
    Number,
    Operand,
    X,
    as_number,
    described,
    expected_of,
)
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    TILING,
    at_launch,
    parameter_names,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected
from aclnn_py.operators.kit.sampling.formulas import (
    add_product,
    add_quotient,
    erf,
    erfc,
    larger,
    lerp,
    logistic,
    sign,
    smaller,
)

SHAPES = ((2, 3), ())
TO_INT32 = (*dt.FLOATS, dt.INT32)
FLOATS_TO_INT8 = (*TO_INT32, dt.INT16, dt.INT8, dt.UINT8)
# Parameters: a scalar list, a tensor with a value for each member, and one with a value for all.
EACH, ON_DEVICE, ONE_ON_DEVICE = object(), object(), object()


def members(
    dtype: DType, operand: Operand = X, shapes: tuple[Shape, ...] = SHAPES
) -> list[TensorCase]:
    return [operand.of(shape, dtype) for shape in shapes]


def argument(parameter: Any, dtype: DType) -> Any:
    if isinstance(parameter, Operand):
        return members(dtype, parameter)
    if parameter is EACH:
        return [NUMBER.of(dtype), Number(0.5, 3).of(dtype)]
    if parameter is ON_DEVICE:
        return tensor((len(SHAPES),), dtype)
    if parameter is ONE_ON_DEVICE:
        own = dtype if dtype is dt.FLOAT16 else dt.INT32 if dtype.is_integer else dt.FLOAT32
        return tensor_of([NUMBER.of(own)], own)
    return parameter.of(dtype) if isinstance(parameter, Number) else parameter


def too_long(chip: Chip, make: Callable[[list[TensorCase]], Case]) -> Iterator[Case]:
    """The 950 refuses a list of 257. The V2 forms do so in phase two."""
    if chip.is_950:
        yield at_launch(make([tensor(1)] * 257))


def foreach(
    name: str,
    formula: Callable[..., Any],
    parameters: tuple[Any, ...] = (X,),
    dtypes: Sequence[DType] = dt.FLOATS,
    on_950: Sequence[DType] | None = None,
) -> None:
    def reference(given: Arguments) -> Expected:
        inputs = [given[each] for each in parameter_names(name)[:-1]]
        results = []
        for index, out in enumerate(given.out):
            row = [each if np.isscalar(each) else each[index % len(each)] for each in inputs]
            values = expected_of(formula(*map(as_number, row)), out)
            results.append(Close(values, scale=3 if len(inputs) > 1 else None))
        return {"out": results}

    @described(name, reference)
    def cases(chip: Chip, call: Call) -> Iterator[Case]:
        def inputs(dtype: DType) -> list[Any]:
            return [argument(parameter, dtype) for parameter in parameters]

        for dtype in on_950 if chip.is_950 and on_950 else dtypes:
            yield call(0, dtype, *inputs(dtype), members(dtype))
        usual = inputs(dt.FLOAT32)
        yield call(INVALID, dt.FLOAT64, *inputs(dt.FLOAT64), members(dt.FLOAT64))
        yield call(INVALID, "an output of another dtype", *usual, members(dt.FLOAT16))
        yield call(INVALID, "an output too few", *usual, members(dt.FLOAT32)[:1])
        yield call(INVALID, "an output of another shape", *usual, members(dt.FLOAT32)[::-1])
        yield call(NULL, "NULL", *usual, None)
        if name in ("aclnnForeachSqrt", "aclnnForeachMulScalarV2"):
            status = LATE if name.endswith("V2") else TILING
            yield from too_long(chip, lambda x: call(status, "257 tensors", x, *usual[1:], x))
        if name == "aclnnForeachExp":
            narrow = members(dt.INT8)
            yield call(INVALID if chip.is_950 else NOT_EMULATED, "int8", narrow, narrow)
            deep, tiled = [DEEP], [tensor(SHAPE, format="FRACTAL_NZ")]
            yield call(INVALID, "nine axes", deep, deep)
            yield call(INVALID, "a private format", tiled, tiled)
        if isinstance(usual[-1], TensorCase):
            for why, values in [("doubles", tensor(2, "float64")), ("no value", tensor(0))]:
                yield call(INVALID, why, *usual[:-1], values, members(dt.FLOAT32))
        if name.endswith("V2") and parameters[-1] is NUMBER:
            yield call(INVALID, "an integer scalar for floats", *usual[:-1], 2, members(dt.FLOAT32))


foreach("aclnnForeachAbs", abs)
foreach("aclnnForeachAcos", np.arccos, (UNIT,))
foreach("aclnnForeachAsin", np.arcsin, (UNIT,))
foreach("aclnnForeachAtan", np.arctan)
foreach("aclnnForeachCos", np.cos)
foreach("aclnnForeachCosh", np.cosh)
foreach("aclnnForeachErf", erf)
foreach("aclnnForeachErfc", erfc)
foreach("aclnnForeachExp", np.exp)
foreach("aclnnForeachExpm1", np.expm1)
foreach("aclnnForeachLog", np.log, (POSITIVE,))
foreach("aclnnForeachLog10", np.log10, (POSITIVE,))
foreach("aclnnForeachLog1p", np.log1p, (POSITIVE,))
foreach("aclnnForeachLog2", np.log2, (POSITIVE,))
foreach("aclnnForeachReciprocal", lambda x: 1 / x, (POSITIVE,))
foreach("aclnnForeachSigmoid", logistic)
foreach("aclnnForeachSin", np.sin)
foreach("aclnnForeachSinh", np.sinh)
foreach("aclnnForeachSqrt", np.sqrt, (POSITIVE,))
foreach("aclnnForeachTan", np.tan)
foreach("aclnnForeachTanh", np.tanh)
foreach("aclnnForeachNeg", operator.neg, (X,), FLOATS_TO_INT8, TO_INT32)
foreach("aclnnForeachSign", sign, (X,), (*TO_INT32, dt.INT8, dt.INT64))
foreach(
    "aclnnForeachAddListV2",
    lambda x, y, alpha: x + alpha * y,
    (X, X, NUMBER),
    FLOATS_TO_INT8,
    TO_INT32,
)
foreach(
    "aclnnForeachAddList",
    lambda x, y, alpha: x + alpha * y,
    (X, X, ONE_ON_DEVICE),
    FLOATS_TO_INT8,
    TO_INT32,
)
foreach("aclnnForeachAddScalar", operator.add, (X, ONE_ON_DEVICE), FLOATS_TO_INT8, TO_INT32)
foreach("aclnnForeachAddScalarV2", operator.add, (X, NUMBER), FLOATS_TO_INT8, TO_INT32)
foreach("aclnnForeachAddScalarList", operator.add, (X, EACH), TO_INT32)
foreach(
    "aclnnForeachSubListV2",
    lambda x, y, alpha: x - alpha * y,
    (X, X, NUMBER),
    FLOATS_TO_INT8,
    TO_INT32,
)
foreach(
    "aclnnForeachSubList",
    lambda x, y, alpha: x - alpha * y,
    (X, X, ONE_ON_DEVICE),
    FLOATS_TO_INT8,
    TO_INT32,
)
foreach("aclnnForeachSubScalar", operator.sub, (X, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachSubScalarV2", operator.sub, (X, NUMBER), TO_INT32)
foreach("aclnnForeachSubScalarList", operator.sub, (X, EACH), TO_INT32)
foreach("aclnnForeachMulList", operator.mul, (X, POSITIVE), FLOATS_TO_INT8)
foreach("aclnnForeachMulScalar", operator.mul, (X, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachMulScalarV2", operator.mul, (X, NUMBER), TO_INT32)
foreach("aclnnForeachMulScalarList", operator.mul, (X, EACH), TO_INT32)
foreach("aclnnForeachDivList", operator.truediv, (X, POSITIVE))
foreach("aclnnForeachDivScalar", operator.truediv, (X, ONE_ON_DEVICE))
foreach("aclnnForeachDivScalarV2", operator.truediv, (X, NUMBER))
foreach("aclnnForeachDivScalarList", operator.truediv, (X, EACH))
foreach("aclnnForeachMaximumList", larger, (X, POSITIVE), TO_INT32)
foreach("aclnnForeachMaximumScalar", larger, (X, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachMaximumScalarV2", larger, (X, NUMBER), TO_INT32)
foreach("aclnnForeachMaximumScalarList", larger, (X, EACH), TO_INT32)
foreach("aclnnForeachMinimumList", smaller, (X, POSITIVE), TO_INT32)
foreach("aclnnForeachMinimumScalar", smaller, (X, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachMinimumScalarV2", smaller, (X, NUMBER), TO_INT32)
foreach("aclnnForeachMinimumScalarList", smaller, (X, EACH), TO_INT32)
foreach("aclnnForeachPowList", operator.pow, (POSITIVE, POSITIVE), TO_INT32)
foreach("aclnnForeachPowScalar", operator.pow, (POSITIVE, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachPowScalarV2", operator.pow, (POSITIVE, NUMBER), TO_INT32)
foreach("aclnnForeachPowScalarList", operator.pow, (POSITIVE, EACH), TO_INT32)
foreach("aclnnForeachAddcmulScalar", add_product, (X, X, X, ONE_ON_DEVICE), TO_INT32)
foreach("aclnnForeachAddcmulScalarV2", add_product, (X, X, X, NUMBER), TO_INT32)
foreach("aclnnForeachAddcdivScalar", add_quotient, (X, X, POSITIVE, ONE_ON_DEVICE))
foreach("aclnnForeachAddcdivScalarV2", add_quotient, (X, X, POSITIVE, NUMBER))
foreach("aclnnForeachAddcmulList", add_product, (X, X, X, ON_DEVICE), TO_INT32)
foreach("aclnnForeachAddcmulScalarList", add_product, (X, X, X, ON_DEVICE), TO_INT32)
foreach("aclnnForeachAddcdivList", add_quotient, (X, X, POSITIVE, ON_DEVICE))
foreach("aclnnForeachAddcdivScalarList", add_quotient, (X, X, POSITIVE, ON_DEVICE))
foreach("aclnnForeachPowScalarAndTensor", operator.pow, (NUMBER, POSITIVE), TO_INT32)
foreach("aclnnForeachLerpList", lerp, (X, X, UNIT))
foreach("aclnnForeachLerpScalar", lerp, (X, X, 0.25))

ROUNDINGS: dict[int, Callable[..., Any]] = {
    1: np.round,
    2: np.floor,
    3: np.ceil,
    5: np.trunc,
    7: lambda x: np.fmod(x, 1),
    4: lambda x: np.sign(x) * np.floor(abs(x) + 0.5),
}


@described(
    "aclnnForeachRoundOffNumberV2", lambda a: {"out": [ROUNDINGS[a.roundMode](x) for x in a.x]}
)
def round_off(chip: Chip, call: Call) -> Iterator[Case]:
    for mode, dtype in zip(ROUNDINGS, dt.FLOATS * 2, strict=False):
        yield call(0, f"mode {mode}", members(dtype), Scalar(mode, dt.INT8), members(dtype))
    halves = [tensor_of([0.5, -0.5, 2.5, -1.49, 0.49999997, np.inf])]
    yield call(0, "ties away from zero", halves, 4, [tensor(6)])
    yield call(INVALID if chip.is_950 else 0, "int16", members(dt.INT16), 3, members(dt.INT16))
    yield call(INVALID, "float64", members(dt.FLOAT64), 1, members(dt.FLOAT64))
    yield call(NOT_EMULATED, "to odd", members(dt.FLOAT32), 6, members(dt.FLOAT32))
    yield from too_long(chip, lambda many: call(LATE, "257 tensors", many, 1, many))
    yield call(INVALID, "a float mode", members(dt.FLOAT32), 1.0, members(dt.FLOAT32))


def rounded_by_tensor(given: Arguments) -> Expected:
    return {"out": [ROUNDINGS[given.roundMode.item()](x) for x in given.x]}


@described("aclnnForeachRoundOffNumber", rounded_by_tensor)
def round_off_by_tensor(chip: Chip, call: Call) -> Iterator[Case]:
    for mode, dtype in zip(ROUNDINGS, dt.FLOATS * 2, strict=True):
        yield call(0, f"mode {mode}", members(dtype), tensor_of([mode], "int8"), members(dtype))
    x, ceiling = members(dt.FLOAT32), tensor_of([3], "int8")
    yield call(
        INVALID if chip.is_950 else 0, "int16", members(dt.INT16), ceiling, members(dt.INT16)
    )
    yield from too_long(chip, lambda many: call(TILING, "257 tensors", many, ceiling, many))
    yield call(INVALID, "an int64 mode", x, tensor_of([1], "int64"), x)
    yield call(INVALID, "two modes", x, tensor_of([1, 2], "int8"), x)
    yield replace(call(0, "to odd", x, tensor_of([6], "int8"), x), fault=NOT_EMULATED, values=False)


@described("aclnnForeachCopy", lambda given: {"out": [Exact(x) for x in given.x]})
def copy(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in (*dt.ORDERED, dt.UINT16, dt.UINT32):
        yield call(0, dtype, members(dtype), members(dtype))
    yield call(INVALID, "complex", members(dt.COMPLEX64), members(dt.FLOAT32))
    yield call(INVALID, "into complex", members(dt.FLOAT32), members(dt.COMPLEX64))
    yield call(NOT_EMULATED, "another size", [tensor(2)], [tensor(3)])
    yield from too_long(chip, lambda many: call(TILING, "257 tensors", many, many))
    yield call(0, "narrowed", members(dt.FLOAT32), members(dt.BFLOAT16))
    yield call(0, "widened", members(dt.FLOAT16), members(dt.FLOAT32))
    yield call(INVALID, "between 16-bit floats", members(dt.FLOAT16), members(dt.BFLOAT16))
    yield call(INVALID, "an output too few", members(dt.FLOAT32), members(dt.FLOAT32)[:1])


@described(
    "aclnnForeachZeroInplace", lambda given: {"x": [Exact(np.zeros_like(x)) for x in given.x]}
)
def zero(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in (*TO_INT32, dt.INT16):
        yield call(0, dtype, members(dtype))
    yield call(INVALID, dt.INT64, members(dt.INT64))
    yield from too_long(chip, lambda many: call(TILING, "257 tensors", many))
