"""The operators whose parameters do not fit a row: copies, fills, masks, PReLU and GLU."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.formulas import logistic
from aclnn_py.operators.elementwise.samples.table import (
    COMPLEXES,
    EVERY,
    FLOATS,
    INVALID,
    LATE,
    NINE_AXES,
    NULL,
    NUMBER,
    REALS,
    SHAPE,
    UNSIGNED,
    WHOLE,
    Call,
    described,
    expected_of,
)
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import tensor, tensor_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

FLOAT8 = ("float8_e5m2", "float8_e4m3fn")
STANDARD = (*REALS, *COMPLEXES, *WHOLE)
MASKABLE = (*FLOATS, "int8", "int32", "int64", "bool")
PLAIN, MASK, DEEP = tensor(SHAPE), tensor((3,), "bool"), tensor(NINE_AXES)
CONVERSIONS = [
    ("float32", "float16"),
    ("float32", "bfloat16"),
    ("float16", "bfloat16"),
    ("bfloat16", "float16"),
    ("bfloat16", "int32"),
    ("float32", "bool"),
    ("int64", "bfloat16"),
    ("int32", "uint8"),
    ("bool", "complex64"),
]


def filled(value: Any, given: Arguments) -> Expected:
    return {"selfRef": Exact(expected_of(value, given.selfRef))}


@described("InplaceCopy", lambda given: filled(given.src, given))
def copy(chip: Chip, call: Call) -> Iterator[Case]:
    for source, target in [*((dtype, dtype) for dtype in (*EVERY, *FLOAT8)), *CONVERSIONS]:
        yield call(0, f"{source} to {target}", tensor(SHAPE, target), tensor(SHAPE, source))
    yield call(0, "broadcast", PLAIN, tensor((2, 1)))
    yield call(0, "empty", tensor((0, 3)), tensor((3,)))
    yield call(NULL, "NULL", PLAIN, None)
    yield call(INVALID, "src is the larger", tensor((3,)), PLAIN)
    yield call(INVALID, "nine axes", DEEP, DEEP)


@described("Cast", lambda given: {"out": Exact(expected_of(given.self, given.out))})
def cast(chip: Chip, call: Call) -> Iterator[Case]:
    for source, target in [*((dtype, "complex128") for dtype in EVERY), *CONVERSIONS]:
        yield call(0, f"{source} to {target}", tensor(SHAPE, source), target, tensor(SHAPE, target))
    for dtype in FLOAT8:
        status = 0 if chip.is_950 else INVALID
        yield call(status, f"from {dtype}", tensor(SHAPE, dtype), "float32", PLAIN)
        yield call(status, f"to {dtype}", tensor(SHAPE, "bfloat16"), dtype, tensor(SHAPE, dtype))
    overflowing = tensor_of([65520.0, 65519.0, -1e9, np.nan, 2049.0])
    yield call(0, "ties and overflow", overflowing, "float16", tensor((5,), "float16"))
    yield call(NULL, "NULL", None, "float32", PLAIN)
    yield call(INVALID, "no broadcasting", tensor((3,)), "float32", PLAIN)
    yield call(LATE, "out is not of the dtype", PLAIN, "int32", PLAIN)


@described("InplaceFillScalar", lambda given: filled(given.value, given))
def fill_scalar(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in EVERY:
        yield call(0, dtype, tensor(SHAPE, dtype), NUMBER.of(dtype))
    yield call(0, "a float is truncated", tensor((), "int32"), -2.75)
    yield call(0, "all 64 bits are kept", tensor(SHAPE, "int64"), 2**62 + 1)
    yield call(INVALID, "no common dtype", tensor(SHAPE, "uint32"), 1)
    yield call(NULL, "NULL", PLAIN, None)
    yield call(INVALID, "nine axes", DEEP, 1)


@described("InplaceFillTensor", lambda given: filled(given.value.reshape(()), given))
def fill_tensor(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in EVERY:
        yield call(
            0 if dtype in STANDARD else INVALID, dtype, tensor(SHAPE, dtype), tensor((), dtype)
        )
    yield call(0, "one value, cast", tensor((), "float16"), tensor((1,)))
    yield call(INVALID, "two axes", PLAIN, tensor((1, 1)))
    yield call(NULL, "NULL", PLAIN, None)


@described("InplaceZero", functools.partial(filled, 0))
def zero(chip: Chip, call: Call) -> Iterator[Case]:
    accepted = (*STANDARD, "uint16", *(FLOAT8 if chip.is_950 else ()))
    for dtype in (*EVERY, *FLOAT8):
        yield call(0 if dtype in accepted else INVALID, dtype, tensor(SHAPE, dtype))
    yield call(NULL, "NULL", None)


@described("InplaceOne", functools.partial(filled, 1))
def one(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in EVERY:
        yield call(0 if dtype in (*REALS, *WHOLE) else INVALID, dtype, tensor(SHAPE, dtype))
    yield call(INVALID, "nine axes", DEEP)


def masked(given: Arguments) -> Expected:
    return filled(np.where(given.mask, given.value, given.selfRef), given)


def masked_cases(call: Call, value: Callable[[str], Any]) -> Iterator[Case]:
    for dtype in (*REALS, *WHOLE):
        status = 0 if dtype in MASKABLE else INVALID
        yield call(status, dtype, tensor(SHAPE, dtype), tensor(SHAPE, "bool"), value(dtype))
    yield call(0, "broadcast", PLAIN, MASK, value("int32"))
    yield call(INVALID, "the mask is the larger", tensor(()), MASK, value("float32"))
    yield call(INVALID, "a uint8 mask", PLAIN, tensor(SHAPE, "uint8"), value("float32"))
    yield call(NULL, "NULL", PLAIN, None, value("float32"))


@described("InplaceMaskedFillScalar", masked)
def masked_fill_scalar(chip: Chip, call: Call) -> Iterator[Case]:
    yield from masked_cases(call, NUMBER.of)
    yield call(0, "as attention masks", tensor(SHAPE, "float16"), MASK, -np.inf)


@described("InplaceMaskedFillTensor", masked)
def masked_fill_tensor(chip: Chip, call: Call) -> Iterator[Case]:
    yield from masked_cases(call, lambda dtype: tensor((), dtype))
    yield call(INVALID, "value has an axis", PLAIN, MASK, tensor((1,)))


@described("SWhere", lambda a: {"out": Exact(np.where(a.condition != 0, a.self, a.other))})
def where(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in EVERY:
        values = tensor(SHAPE, dtype)
        yield call(0, dtype, tensor(SHAPE, "bool"), values, values, values)
    yield call(0, "mixed", tensor((3,), "uint8"), tensor((2, 1), "int32"), tensor(()), PLAIN)
    yield call(0, "empty", MASK, tensor((0, 3)), tensor(()), tensor((0, 3)))
    yield call(INVALID, "a float condition", PLAIN, PLAIN, PLAIN, PLAIN)
    yield call(INVALID, "out is too small", MASK, PLAIN, PLAIN, tensor((3,)))
    yield call(NULL, "NULL", None, PLAIN, PLAIN, PLAIN)


@described("Equal", lambda a: {"out": np.array([a.self.tolist() == a.other.tolist()])})
def equal(chip: Chip, call: Call) -> Iterator[Case]:
    out = tensor((1,), "bool")
    for dtype in (*REALS, *WHOLE, *UNSIGNED):
        yield call(0, dtype, tensor_of([1, 0], dtype), tensor_of([1, 0], dtype), out)
    yield call(0, "other values", PLAIN, PLAIN, out)
    yield call(0, "other shapes", tensor_of([1, 1]), tensor_of([1]), out)
    yield call(0, "other dtypes", tensor_of([3], "int8"), tensor_of([3]), out)
    yield call(0, "NaN", tensor_of([np.nan]), tensor_of([np.nan]), out)
    yield call(0, "empty", tensor((0,)), tensor((0,)), out)
    yield call(INVALID, "complex", tensor(SHAPE, "complex64"), PLAIN, out)
    yield call(INVALID, "a 0-d output", PLAIN, PLAIN, tensor((), "bool"))


@described("LogSigmoidForward", lambda given: {"out": np.log(logistic(given.self))})
def log_sigmoid(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in REALS:
        values = tensor(SHAPE, dtype)
        yield call(0 if dtype in FLOATS else INVALID, dtype, values, values, values)
    yield call(0, "no buffer", PLAIN, PLAIN, None)


@described("LogSigmoidBackward", lambda a: {"gradInput": a.gradOutput * (1 - logistic(a.self))})
def log_sigmoid_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in REALS:
        values = tensor(SHAPE, dtype)
        yield call(0 if dtype in FLOATS else INVALID, dtype, values, values, tensor((0,)), values)
    yield call(INVALID, "no broadcasting", tensor((3,)), PLAIN, PLAIN, PLAIN)


def prelu_slopes(given: Arguments) -> Any:
    slopes = np.ones(given.self.shape)
    for index in zip(*np.nonzero(given.self <= 0), strict=True):
        slopes[index] = given.weight.flat[index[1] if given.weight.size > 1 else 0]
    return slopes


def prelu_gradients(given: Arguments) -> Expected:
    terms = given.gradOutput * np.minimum(given.self, 0)
    count = given.weight.size
    sums = [terms[:, channel].sum() for channel in range(count)] if count > 1 else terms.sum()
    return {
        "gradInput": given.gradOutput * prelu_slopes(given),
        "gradWeight": Close(np.reshape(sums, given.gradWeight.shape), terms.size // count),
    }


PRELU_SHAPES = [((2, 3, 4), (3,)), ((2, 3), (1,)), ((5,), ())]


@described("Prelu", lambda given: {"out": given.self * prelu_slopes(given)})
def prelu(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype, (shape, weights) in zip(FLOATS, PRELU_SHAPES, strict=True):
        yield call(0, dtype, tensor(shape, dtype), tensor(weights, dtype), tensor(shape, dtype))
    yield call(INVALID, "not one weight a channel", PLAIN, tensor((2,)), PLAIN)
    yield call(INVALID, "float64", tensor(SHAPE, "float64"), tensor((3,)), PLAIN)


@described("PreluBackward", prelu_gradients)
def prelu_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype, (shape, weights) in zip(FLOATS, PRELU_SHAPES, strict=True):
        x, weight = tensor(shape, dtype), tensor(weights, dtype)
        yield call(0, dtype, x, x, weight, x, weight)
    yield call(
        INVALID, "gradWeight is not flat", PLAIN, PLAIN, tensor((1, 3)), PLAIN, tensor((1, 3))
    )
    yield call(INVALID, "mixed dtypes", PLAIN, PLAIN, tensor((3,), "float16"), PLAIN, tensor((3,)))


def halves(given: Arguments) -> tuple[Any, Any]:
    half = given.self.shape[given.dim] // 2
    value = given.self.take(range(half), given.dim)
    return value, logistic(given.self.take(range(half, 2 * half), given.dim))


def glu_gradient(given: Arguments) -> Expected:
    value, gate = halves(given)
    parts = [given.gradOut * gate, given.gradOut * value * (gate - gate**2)]
    return {"out": np.concatenate(parts, given.dim)}


@described("Glu", lambda given: {"out": np.multiply(*halves(given))})
def glu(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in REALS:
        yield call(0, dtype, tensor((2, 6), dtype), -1, tensor(SHAPE, dtype))
    yield call(0, "along the first axis", tensor((4, 3)), 0, PLAIN)
    yield call(INVALID, "an odd size", tensor((2, 7)), 1, PLAIN)
    yield call(INVALID, "no such axis", tensor((2, 6)), 2, PLAIN)
    yield call(INVALID, "0-d", tensor(()), 0, tensor(()))


@described("GluBackward", glu_gradient)
def glu_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in REALS:
        yield call(0, dtype, tensor(SHAPE, dtype), tensor((4, 3), dtype), 0, tensor((4, 3), dtype))
    yield call(INVALID, "gradOut is not halved", PLAIN, PLAIN, 0, PLAIN)
