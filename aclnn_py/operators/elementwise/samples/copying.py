"""Copies, casts and fills."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.elementwise.samples.table import (
    DEEP,
    NUMBER,
    PLAIN,
    SHAPE,
    Call,
    described,
    expected_of,
)
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import INVALID, LATE, NULL, tensor, tensor_of
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

CONVERSIONS = [
    (dt.FLOAT32, dt.FLOAT16),
    (dt.FLOAT32, dt.BFLOAT16),
    (dt.FLOAT16, dt.BFLOAT16),
    (dt.BFLOAT16, dt.FLOAT16),
    (dt.BFLOAT16, dt.INT32),
    (dt.FLOAT32, dt.BOOL),
    (dt.INT64, dt.BFLOAT16),
    (dt.INT32, dt.UINT8),
    (dt.BOOL, dt.COMPLEX64),
]


def filled(value: Any, given: Arguments) -> Expected:
    return {"selfRef": Exact(expected_of(value, given.selfRef))}


@described("aclnnInplaceCopy", lambda given: filled(given.src, given))
def copy(chip: Chip, call: Call) -> Iterator[Case]:
    for source, target in [
        *((dtype, dtype) for dtype in (*dt.ALL_STANDARD, *dt.OCP_FLOAT8S)),
        *CONVERSIONS,
    ]:
        yield call(0, f"{source} to {target}", tensor(SHAPE, target), tensor(SHAPE, source))
    yield call(0, "broadcast", PLAIN, tensor((2, 1)))
    yield call(0, "empty", tensor((0, 3)), tensor((3,)))
    yield call(NULL, "NULL", PLAIN, None)
    yield call(INVALID, "int4", tensor(4, "int4"), tensor(4, "int4"))
    yield call(NOT_EMULATED, "from hifloat8", PLAIN, tensor(SHAPE, "hifloat8"))
    yield call(INVALID, "src is the larger", tensor((3,)), PLAIN)
    yield call(INVALID, "nine axes", DEEP, DEEP)


@described("aclnnCast", lambda given: {"out": Exact(expected_of(given.self, given.out))})
def cast(chip: Chip, call: Call) -> Iterator[Case]:
    for source, target in [*((dtype, dt.COMPLEX128) for dtype in dt.ALL_STANDARD), *CONVERSIONS]:
        yield call(0, f"{source} to {target}", tensor(SHAPE, source), target, tensor(SHAPE, target))
    for dtype in dt.OCP_FLOAT8S:
        status = 0 if chip.is_950 else INVALID
        yield call(status, f"from {dtype}", tensor(SHAPE, dtype), dt.FLOAT32, PLAIN)
        yield call(status, f"to {dtype}", tensor(SHAPE, dt.BFLOAT16), dtype, tensor(SHAPE, dtype))
    overflowing = tensor_of([65520.0, 65519.0, -1e9, np.nan, 2049.0])
    yield call(0, "ties and overflow", overflowing, dt.FLOAT16, tensor((5,), dt.FLOAT16))
    yield call(NULL, "NULL", None, dt.FLOAT32, PLAIN)
    yield call(INVALID, "nine axes", DEEP, dt.FLOAT32, DEEP)
    yield call(INVALID, "no broadcasting", tensor((3,)), dt.FLOAT32, PLAIN)
    yield call(LATE, "out is not of the dtype", PLAIN, dt.INT32, PLAIN)


@described("aclnnInplaceFillScalar", lambda given: filled(given.value, given))
def fill_scalar(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_STANDARD:
        yield call(0, dtype, tensor(SHAPE, dtype), NUMBER.of(dtype))
    yield call(0, "a float is truncated", tensor((), dt.INT32), -2.75)
    yield call(0, "all 64 bits are kept", tensor(SHAPE, dt.INT64), 2**62 + 1)
    yield call(INVALID, "an 8-bit float", tensor(SHAPE, "float8_e5m2"), 1.0)
    yield call(INVALID, "no common dtype", tensor(SHAPE, dt.UINT32), 1)
    yield call(NULL, "NULL", PLAIN, None)
    yield call(INVALID, "nine axes", DEEP, 1)


@described("aclnnInplaceFillTensor", lambda given: filled(given.value.reshape(()), given))
def fill_tensor(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_STANDARD:
        yield call(
            0 if dtype in dt.STANDARD else INVALID, dtype, tensor(SHAPE, dtype), tensor((), dtype)
        )
    yield call(0, "one value, cast", tensor((), dt.FLOAT16), tensor((1,)))
    yield call(INVALID, "nine axes", DEEP, tensor(()))
    yield call(INVALID, "two axes", PLAIN, tensor((1, 1)))
    yield call(NULL, "NULL", PLAIN, None)


@described("aclnnInplaceZero", functools.partial(filled, 0))
def zero(chip: Chip, call: Call) -> Iterator[Case]:
    accepted = (*dt.STANDARD, dt.UINT16, *(dt.OCP_FLOAT8S if chip.is_950 else ()))
    for dtype in (*dt.ALL_STANDARD, *dt.OCP_FLOAT8S):
        yield call(0 if dtype in accepted else INVALID, dtype, tensor(SHAPE, dtype))
    yield call(NOT_EMULATED if chip.is_950 else INVALID, "hifloat8", tensor(SHAPE, "hifloat8"))
    yield call(NULL, "NULL", None)


@described("aclnnInplaceOne", functools.partial(filled, 1))
def one(chip: Chip, call: Call) -> Iterator[Case]:
    for dtype in dt.ALL_STANDARD:
        yield call(0 if dtype in dt.ORDERED else INVALID, dtype, tensor(SHAPE, dtype))
    yield call(INVALID, "nine axes", DEEP)
