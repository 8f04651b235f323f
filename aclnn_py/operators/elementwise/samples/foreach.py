"""The foreach family."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import Scalar
from aclnn_py.operators.elementwise.samples.formulas import erf, erfc, lerp, logistic, sign
from aclnn_py.operators.elementwise.samples.table import (
    FLOATS,
    INVALID,
    NULL,
    NUMBER,
    POSITIVE,
    REALS,
    UNIT,
    WHOLE,
    Call,
    Names,
    Number,
    Operand,
    X,
    as_number,
    described,
    expected_of,
    parameter_names,
)
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import tensor
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

SHAPES = ((2, 3), ())
TO_INT32 = (*FLOATS, "int32")
NARROW = (*TO_INT32, "int16", "int8", "uint8")
# A parameter that is a scalar list, and one that is a tensor with a value for each member.
EACH, ON_DEVICE = object(), object()


def members(
    dtype: str, operand: Operand = X, shapes: tuple[Shape, ...] = SHAPES
) -> list[TensorCase]:
    return [operand.of(shape, dtype) for shape in shapes]


def argument(parameter: Any, dtype: str) -> Any:
    if isinstance(parameter, Operand):
        return members(dtype, parameter)
    if parameter is EACH:
        return [NUMBER.of(dtype), Number(0.5, 3).of(dtype)]
    if parameter is ON_DEVICE:
        return tensor((len(SHAPES),), dtype)
    return parameter.of(dtype) if isinstance(parameter, Number) else parameter


def foreach(
    name: str,
    formula: Callable[..., Any],
    parameters: tuple[Any, ...] = (X,),
    dtypes: Names = FLOATS,
    on_950: Names | None = None,
) -> None:
    def reference(given: Arguments) -> Expected:
        inputs = [given[each] for each in parameter_names(f"aclnnForeach{name}")[:-1]]
        results = []
        for index, out in enumerate(given.out):
            row = [each if np.isscalar(each) else each[index] for each in inputs]
            values = expected_of(formula(*map(as_number, row)), out)
            results.append(Close(values, scale=3 if len(inputs) > 1 else None))
        return {"out": results}

    @described(f"Foreach{name}", reference)
    def cases(chip: Chip, call: Call) -> Iterator[Case]:
        def inputs(dtype: str) -> list[Any]:
            return [argument(parameter, dtype) for parameter in parameters]

        for dtype in on_950 if chip.is_950 and on_950 else dtypes:
            yield call(0, dtype, *inputs(dtype), members(dtype))
        usual = inputs("float32")
        yield call(INVALID, "float64", *inputs("float64"), members("float64"))
        yield call(INVALID, "an output of another dtype", *usual, members("float16"))
        yield call(INVALID, "an output too few", *usual, members("float32")[:1])
        yield call(INVALID, "an output of another shape", *usual, members("float32")[::-1])
        yield call(NULL, "NULL", *usual, None)
        if name.endswith("V2") and parameters[-1] is NUMBER:
            yield call(INVALID, "an integer scalar for floats", *usual[:-1], 2, members("float32"))


OF_ONE_LIST: list[tuple[str, Callable[..., Any], Operand]] = [
    ("Abs", abs, X),
    ("Acos", np.arccos, UNIT),
    ("Asin", np.arcsin, UNIT),
    ("Atan", np.arctan, X),
    ("Cos", np.cos, X),
    ("Cosh", np.cosh, X),
    ("Erf", erf, X),
    ("Erfc", erfc, X),
    ("Exp", np.exp, X),
    ("Expm1", np.expm1, X),
    ("Log", np.log, POSITIVE),
    ("Log10", np.log10, POSITIVE),
    ("Log1p", np.log1p, POSITIVE),
    ("Log2", np.log2, POSITIVE),
    ("Reciprocal", lambda x: 1 / x, POSITIVE),
    ("Sigmoid", logistic, X),
    ("Sin", np.sin, X),
    ("Sinh", np.sinh, X),
    ("Sqrt", np.sqrt, POSITIVE),
    ("Tan", np.tan, X),
    ("Tanh", np.tanh, X),
]
for name, function, operand in OF_ONE_LIST:
    foreach(name, function, (operand,))

foreach("Neg", operator.neg, (X,), NARROW, TO_INT32)
foreach("Sign", sign, (X,), (*TO_INT32, "int8", "int64"))
foreach("AddListV2", lambda x, y, alpha: x + alpha * y, (X, X, NUMBER), NARROW, TO_INT32)
foreach("AddScalarV2", operator.add, (X, NUMBER), NARROW, TO_INT32)
foreach("AddScalarList", operator.add, (X, EACH), TO_INT32)
foreach("SubListV2", lambda x, y, alpha: x - alpha * y, (X, X, NUMBER), NARROW, TO_INT32)
foreach("SubScalarV2", operator.sub, (X, NUMBER), TO_INT32)
foreach("SubScalarList", operator.sub, (X, EACH), TO_INT32)
for suffix, other in [("List", POSITIVE), ("ScalarV2", NUMBER), ("ScalarList", EACH)]:
    foreach(f"Mul{suffix}", operator.mul, (X, other), NARROW if suffix == "List" else TO_INT32)
    foreach(f"Div{suffix}", operator.truediv, (X, other))
    foreach(f"Maximum{suffix}", lambda x, y: np.where(x > y, x, y), (X, other), TO_INT32)
    foreach(f"Minimum{suffix}", lambda x, y: np.where(x < y, x, y), (X, other), TO_INT32)
    foreach(f"Pow{suffix}", operator.pow, (POSITIVE, other), TO_INT32)
foreach("PowScalarAndTensor", operator.pow, (NUMBER, POSITIVE), TO_INT32)
foreach("LerpList", lerp, (X, X, UNIT))
foreach("LerpScalar", lerp, (X, X, 0.25))
for suffix, other in [("ScalarV2", NUMBER), ("ScalarList", ON_DEVICE)]:
    foreach(f"Addcmul{suffix}", lambda x, y, z, k: x + k * (y * z), (X, X, X, other), TO_INT32)
    foreach(f"Addcdiv{suffix}", lambda x, y, z, k: x + k * (y / z), (X, X, POSITIVE, other))

ROUNDINGS: dict[int, Callable[..., Any]] = {
    1: np.round,
    2: np.floor,
    3: np.ceil,
    5: np.trunc,
    7: lambda x: np.fmod(x, 1),
}


@described("ForeachRoundOffNumberV2", lambda a: {"out": [ROUNDINGS[a.roundMode](x) for x in a.x]})
def round_off(chip: Chip, call: Call) -> Iterator[Case]:
    for mode, dtype in zip(ROUNDINGS, FLOATS * 2, strict=False):
        yield call(0, f"mode {mode}", members(dtype), Scalar(mode, "int8"), members(dtype))
    yield call(INVALID, "a float mode", members("float32"), 1.0, members("float32"))


@described("ForeachCopy", lambda given: {"out": [Exact(x) for x in given.x]})
def copy(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in (*REALS, *WHOLE, "uint16", "uint32"):
        yield call(0, dtype, members(dtype), members(dtype))
    yield call(0, "narrowed", members("float32"), members("bfloat16"))
    yield call(0, "widened", members("float16"), members("float32"))
    yield call(INVALID, "between 16-bit floats", members("float16"), members("bfloat16"))
    yield call(INVALID, "an output too few", members("float32"), members("float32")[:1])


@described("ForeachZeroInplace", lambda given: {"x": [Exact(np.zeros_like(x)) for x in given.x]})
def zero(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in (*TO_INT32, "int16"):
        yield call(0, dtype, members(dtype))
    yield call(INVALID, "int64", members("int64"))


def norms(given: Arguments) -> Expected:
    if given.scalar == np.inf:
        return {"out": [Exact(np.array(abs(x).max())) for x in given.x]}
    totals = [np.sum(abs(x) ** given.scalar) ** (1 / given.scalar) for x in given.x]
    return {"out": [Close(np.array(total), reduction_length=6) for total in totals]}


@described("ForeachNorm", norms)
def norm(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in FLOATS:
        for order in (1, 2.0, np.inf) if chip.is_950 else (1, 2.0):
            yield call(0, f"{dtype}, order {order}", members(dtype), order, [tensor((), dtype)] * 2)
    yield call(INVALID, "an output too large", members("float32"), 2, members("float32"))
    yield call(INVALID, "int32", members("int32"), 2, [tensor((), "int32")] * 2)
