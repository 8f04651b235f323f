"""Samples of the norms that quantise with a scale for each row."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    accepted,
    lenient,
    refused,
    reshaped,
    retyped,
    sweep,
    tensor,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.kit.sampling.formulas import given_or
from aclnn_py.operators.quantization.samples.judging import largest, quantized, rounds, targets
from aclnn_py.operators.quantization.samples.norms import TOKENS, call_of, mistakes, normed_sum


def _dynamic(call: Arguments) -> Expected:
    normed = normed_sum(call) + given_or(getattr(call, "betaOptional", None), 0)
    mask = getattr(call, "outputMask", None) or (True, call.smoothScale2Optional is not None)
    expected: dict[str, Any] = {"xOut": Exact(call.x1 + call.x2)}
    for n in itertools.compress((1, 2), mask):
        values = normed * given_or(call[f"smoothScale{n}Optional"], 1)
        scale = np.abs(values).max(-1) / largest(call.dtype_of(f"y{n}Out"))
        expected[f"y{n}Out"] = rounds(call, f"y{n}Out", values / scale[..., None])
        expected[f"scale{n}Out"] = scale.reshape(call[f"scale{n}Out"].shape)
    return expected


def _dynamic_cases(op: str, chip: Chip) -> Iterator[Case]:
    def make(dtype: DType = dt.FLOAT16, to: DType = dt.INT8) -> Case:
        return call_of(
            op,
            dtype,
            y1Out=quantized(TOKENS, to),
            scale1Out=tensor((2, 3)),
            y2Out=tensor(1, "int8"),
            scale2Out=tensor(1),
        )

    yield from sweep(make, dt.HALVES)
    yield from (lenient(make(to=to)) for to in targets(chip)[1:])
    base, smooth = make(), tensor(16, "float16")
    second = {
        "smoothScale2Optional": smooth,
        "y2Out": tensor(TOKENS, "int8"),
        "scale2Out": tensor((2, 3)),
    }
    both = accepted(base, "two results", smoothScale1Optional=smooth, **second)
    yield both
    yield lenient(reshaped(base, 0, "flat scales", scale1Out=(6,)))
    yield from mistakes(base)
    yield refused(base, "the second smoothing alone", **second)
    yield retyped(both, y2Out="int4")
    yield reshaped(base, x1=(16,), x2=(16,), xOut=(16,))
    yield retyped(base, scale1Out="float16")
    yield reshaped(base, scale1Out=(2, 3, 1))
    if "outputMask" in base.args:
        first = {"y1Out": tensor(1, "int8"), "scale1Out": tensor(1)}
        yield accepted(
            base,
            "the second alone",
            **first,
            **second,
            outputMask=[False, True],
            betaOptional=smooth,
        )
        yield refused(base, "no result", outputMask=[False, False])


samples("aclnnAddRmsNormDynamicQuant", _dynamic)(
    lambda chip: _dynamic_cases("aclnnAddRmsNormDynamicQuant", chip)
)
samples("aclnnAddRmsNormDynamicQuantV2", _dynamic)(
    lambda chip: _dynamic_cases("aclnnAddRmsNormDynamicQuantV2", chip)
)
