"""PReLU and the gated linear unit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.table import DEEP, PLAIN, SHAPE, Call, described
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, tensor
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.formulas import logistic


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


@described("aclnnPrelu", lambda given: {"out": given.self * prelu_slopes(given)})
def prelu(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype, (shape, weights) in zip(dt.FLOATS, PRELU_SHAPES, strict=True):
        yield call(0, dtype, tensor(shape, dtype), tensor(weights, dtype), tensor(shape, dtype))
    yield call(INVALID, "nine axes", DEEP, tensor(1), DEEP)
    yield call(INVALID, "out of another shape", PLAIN, tensor(3), tensor(3))
    yield call(INVALID, "not one weight a channel", PLAIN, tensor((2,)), PLAIN)
    yield call(INVALID, dt.FLOAT64, tensor(SHAPE, dt.FLOAT64), tensor((3,)), PLAIN)


@described("aclnnPreluBackward", prelu_gradients)
def prelu_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype, (shape, weights) in zip(dt.FLOATS, PRELU_SHAPES, strict=True):
        x, weight = tensor(shape, dtype), tensor(weights, dtype)
        yield call(0, dtype, x, x, weight, x, weight)
    yield call(
        INVALID, "gradWeight is not flat", PLAIN, PLAIN, tensor((1, 3)), PLAIN, tensor((1, 3))
    )
    x, weight, wide = PLAIN, tensor(3), tensor(SHAPE, "float64")
    yield call(INVALID, "float64", wide, wide, weight, wide, weight)
    yield call(INVALID, "nine axes", DEEP, DEEP, tensor(1), DEEP, tensor(1))
    yield call(INVALID, "gradInput of another shape", x, x, weight, weight, weight)
    yield call(INVALID, "gradOutput does not broadcast", tensor(2), x, weight, x, weight)
    yield call(INVALID, "mixed dtypes", PLAIN, PLAIN, tensor((3,), dt.FLOAT16), PLAIN, tensor((3,)))


def halves(given: Arguments) -> tuple[Any, Any]:
    half = given.self.shape[given.dim] // 2
    value = given.self.take(range(half), given.dim)
    return value, logistic(given.self.take(range(half, 2 * half), given.dim))


def glu_gradient(given: Arguments) -> Expected:
    value, gate = halves(given)
    parts = [given.gradOut * gate, given.gradOut * value * (gate - gate**2)]
    return {"out": np.concatenate(parts, given.dim)}


@described("aclnnGlu", lambda given: {"out": np.multiply(*halves(given))})
def glu(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        yield call(0, dtype, tensor((2, 6), dtype), -1, tensor(SHAPE, dtype))
    yield call(0, "along the first axis", tensor((4, 3)), 0, PLAIN)
    yield call(INVALID, "integers", tensor((2, 6), "int32"), 1, PLAIN)
    yield call(INVALID, "an odd size", tensor((2, 7)), 1, PLAIN)
    yield call(INVALID, "no such axis", tensor((2, 6)), 2, PLAIN)
    yield call(INVALID, "0-d", tensor(()), 0, tensor(()))


@described("aclnnGluBackward", glu_gradient)
def glu_backward(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        yield call(0, dtype, tensor(SHAPE, dtype), tensor((4, 3), dtype), 0, tensor((4, 3), dtype))
    whole = tensor((4, 3))
    yield call(INVALID, "integers", PLAIN, tensor((4, 3), "int32"), 0, whole)
    yield call(INVALID, "two dtypes", tensor(SHAPE, "float16"), whole, 0, whole)
    yield call(INVALID, "out is halved", PLAIN, whole, 0, PLAIN)
    yield call(INVALID, "gradOut is not halved", PLAIN, PLAIN, 0, PLAIN)
