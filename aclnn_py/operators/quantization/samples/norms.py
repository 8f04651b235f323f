"""Samples of the norms that quantise with given scales."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    lenient,
    nulls,
    parameter_names,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.formulas import given_or
from aclnn_py.operators.kit.sampling.loops import known_values
from aclnn_py.operators.quantization.samples.judging import rounds

TOKENS = (2, 3, 16)


def normed_sum(call: Arguments) -> Array:
    total = call.x1 + call.x2
    squares = (total**2).mean(tuple(range(-call.gamma.ndim, 0)), keepdims=True)
    return np.asarray(total / np.sqrt(squares + call.epsilon) * call.gamma)


def call_of(op: str, dtype: DType, **args: Any) -> Case:
    """The sums are exact in every dtype."""
    addends = {f"x{n}": tensor_of(known_values(TOKENS, n), dtype) for n in (1, 2)}
    given = {
        **addends,
        "gamma": tensor(16, dtype),
        "epsilon": 0.01,
        "xOut": tensor(TOKENS, dtype),
        **args,
    }
    return valid(f"{dtype}", **{name: given.get(name) for name in parameter_names(op)})


def mistakes(base: Case) -> Iterator[Case]:
    yield from nulls(base, "gamma")
    yield retyped(base, x2="bfloat16")
    yield reshaped(base, x2=(6, 16))
    yield reshaped(base, x1=RANK_9)
    yield reshaped(base, gamma=(8,))
    yield retyped(base, y1Out="uint8")
    yield reshaped(base, y1Out=(6, 16))


def _static(call: Arguments) -> Expected:
    normed = normed_sum(call)
    expected: dict[str, Any] = {"xOut": Exact(call.x1 + call.x2)}
    if hasattr(call, "rmsNormOut"):
        expected["rmsNormOut"] = normed
    shifted = normed + given_or(getattr(call, "betaOptional", None), 0)
    for out, scale, zero in (
        ("y1Out", call.scales1, call.zeroPoints1Optional),
        ("y2Out", call.scales2Optional, call.zeroPoints2Optional),
    ):
        if scale is not None:
            expected[out] = rounds(
                call, out, shifted * scale ** (-1 if call.divMode else 1) + given_or(zero, 0)
            )
    return expected


def _static_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT8) -> Case:
        scales, zeros = ("bfloat16",) * 2 if dtype is dt.BFLOAT16 else ("float32", "int32")
        factors = {
            "scales1": tensor(16, scales, between=(0.02, 0.1)),
            "zeroPoints1Optional": tensor(16, zeros),
        }
        return call_of(
            op,
            dtype,
            **factors,
            axis=-1,
            divMode=True,
            y1Out=tensor(TOKENS, to),
            y2Out=tensor(TOKENS, to),
        )

    yield from sweep(make, dt.FLOATS if chip.is_950 else dt.HALVES)
    yield from (make(to=to) for to in dt.FLOAT8S if chip.is_950)
    base = make()
    yield accepted(
        base, "two results", scales2Optional=tensor(16, between=(0.1, 1)), divMode=not chip.is_950
    )
    yield reshaped(
        base, 0, "over two axes", gamma=(3, 16), scales1=(3, 16), zeroPoints1Optional=(3, 16)
    )
    yield from mistakes(base)
    yield refused(base, "another axis", axis=0)
    yield retyped(base, scales1="int32")
    yield retyped(base, zeroPoints1Optional="int8")
    yield reshaped(base, scales1=(1,), zeroPoints1Optional=(1,))
    if "betaOptional" in base.args:
        shifted = accepted(base, "beta", betaOptional=tensor(16, "float16"))
        yield shifted
        yield reshaped(
            shifted, INVALID if chip.is_950 else 0, scales1=(1,), zeroPoints1Optional=(1,)
        )
        yield reshaped(shifted, betaOptional=(8,))
        yield lenient(
            accepted(base, "the norm itself", xOut=None, rmsNormOut=tensor(TOKENS, "float16"))
        )
        yield from nulls(base, "xOut")


samples("aclnnAddRmsNormQuant", _static)(lambda chip: _static_cases("aclnnAddRmsNormQuant", chip))
samples("aclnnAddRmsNormQuantV2", _static)(
    lambda chip: _static_cases("aclnnAddRmsNormQuantV2", chip)
)
