"""Variances and standard deviations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    NAN,
    accepted,
    refused,
    sweep,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.kit.sampling.loops import fold
from aclnn_py.operators.reductions.samples.sums import over_dims, reduction


def _mean(values: list[float]) -> float:
    return sum(values) / len(values) if values else NAN


def _variance(values: list[float], correction: int) -> float:
    if len(values) <= max(correction, 0):
        return INF if len(values) > 1 else NAN
    return sum((value - _mean(values)) ** 2 for value in values) / (len(values) - correction)


def _declare_spread(
    op: str, outputs: Sequence[str], power: float, correction: str = "correction"
) -> None:
    def reference(call: Arguments) -> Expected:
        spread = fold(
            call.self, call.dim or [], call.keepdim, lambda v: _variance(v, call[correction])
        )
        results = [spread**power, fold(call.self, call.dim or [], call.keepdim, _mean)]
        return {
            name: Close(np.asarray(values), reduction_length=8, scale=1.0)
            for name, values in zip(outputs, results, strict=False)
        }

    @samples(op, reference)
    def cases(chip: Chip) -> Iterator[Case]:
        is_flag = correction == "unbiased"
        make = reduction(("dim", "keepdim"), *outputs, **{correction: True if is_flag else 1})
        dtypes = dt.FLOATS[:2] if op == "aclnnVarMean" and not chip.is_950 else dt.FLOATS
        yield from sweep(lambda dtype: make(tensor((2, 5), dtype), [1]), dtypes)
        yield from over_dims(make, "dim", outputs[0])
        yield make(tensor((3, 0)), [1])
        yield make(tensor_of([1000, 1001, 1002, 1003]), [0])
        yield accepted(make(tensor((2, 3)), []), "no dim at all", dim=None)
        yield refused(make(tensor((2, 3)), [1, -1]), "a dim twice")
        for each in [False] if is_flag else [0, 2, 3, -1]:
            yield accepted(make(tensor((2, 3)), [1]), f"correction {each}", **{correction: each})
        if op == "aclnnStdMeanCorrection" and not chip.is_950:
            yield refused(make(tensor((2, 3)), [1], out="float16"), "the outputs' dtype")


_declare_spread("aclnnStd", ["out"], 0.5)
_declare_spread("aclnnVar", ["out"], 1, "unbiased")
_declare_spread("aclnnVarCorrection", ["out"], 1)
_declare_spread("aclnnStdMeanCorrection", ["stdOut", "meanOut"], 0.5)
_declare_spread("aclnnVarMean", ["varOut", "meanOut"], 1)
