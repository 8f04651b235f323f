"""Dropout and its masks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    RANK_9,
    absent,
    accepted,
    by_position,
    parameter_names,
    refused,
    reshaped,
    retyped,
    tensor,
    unemulated,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds
from aclnn_py.operators.random_numbers.samples.shared import COUNT, TOLERANCE, state_of

_MASK = tensor((256,), "uint8", between=(0, 256))  # COUNT bits, in whole blocks of 128


def _bits(mask: Array) -> Array:
    return np.array([int(mask[i // 8]) >> (i % 8) & 1 for i in range(COUNT)])


def _drops(probability: float) -> Holds:
    def test(mask: Array) -> bool:
        allowed = TOLERANCE if 0 < probability < 1 else 0
        return bool(abs(np.mean(_bits(mask) == 0) - probability) <= allowed)

    return Holds(f"a share of {probability} of the bits is clear", test)


def _mask_cases(op: str, chip: Chip) -> Iterator[Case]:
    prob_dtype = ["float32"] * ("probDataType" in parameter_names(op))
    for probability in (0.0, 1.0, 0.25):
        case = by_position(
            op, f"prob {probability}", [40, 50], probability, *state_of(op), *prob_dtype, _MASK
        )
        yield case
    if prob_dtype:
        yield accepted(case, "prob held in 16 bits", probDataType="bfloat16")
        other = accepted(case, "prob held in an integer", probDataType="int32")
        yield other if chip.is_950 else unemulated(other, other.why)
    yield refused(case, "prob above 1", prob=1.5)
    yield from usual_faults(case, "out", "out")


for _op in ("aclnnDropoutGenMask", "aclnnDropoutGenMaskV2", "aclnnDropoutGenMaskV2Tensor"):
    samples(_op, lambda a: {"out": _drops(a.prob)})(partial(_mask_cases, _op))


@samples("aclnnDropoutDoMask", lambda a: {"out": a.self * _bits(a.mask) / (1 - a.prob)})
def do_mask(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        like = tensor((COUNT,), dtype)
        case = valid(dtype.name, self=like, mask=_MASK, prob=0.25, out=like)
        yield case
    yield refused(case, "a mask that is not in whole blocks", mask=tensor((250,), "uint8"))
    yield retyped(case, out="int32")
    yield reshaped(case, self=RANK_9, out=RANK_9)
    yield from usual_faults(case, "self", "out")


def _dropout_reference(a: Arguments) -> Expected:
    def test(out: Array) -> bool:
        kept = out != 0
        return bool(abs(kept.mean() - 0.25) < TOLERANCE and np.all(out[kept] == 4 * a.input[kept]))

    return {"out": Holds("a quarter of input, times 4", test), "maskOut": _drops(a.p)}


def _cases_on_950(
    op: str, arguments: Callable[[TensorCase], Sequence[Any]], out: str, chip: Chip
) -> Iterator[Case]:
    cases = [
        by_position(op, str(dtype), *arguments(tensor((COUNT,), dtype))) for dtype in dt.FLOATS
    ]
    if chip.is_950:
        yield from cases
        yield from usual_faults(cases[0], parameter_names(op)[0], out)
        if "optionalNoiseShape" in cases[0].args:
            yield refused(cases[0], "a shape of the noise", optionalNoiseShape=tensor(1, "int64"))
    else:
        yield absent(cases[0])


def _dropout_cases(op: str, chip: Chip) -> Iterator[Case]:
    return _cases_on_950(op, lambda x: (x, None, 0.75, *state_of(op), x, _MASK), "out", chip)


for _op in ("aclnnDropoutV3", "aclnnDropoutV3Tensor"):
    samples(_op, _dropout_reference)(partial(_dropout_cases, _op))
samples("aclnnDropoutV3Grad", lambda a: {"gradX": a.gradY * _bits(a.mask) * a.scale})(
    partial(_cases_on_950, "aclnnDropoutV3Grad", lambda x: (x, _MASK, 1.25, x), "gradX")
)
