"""The leaky ReLU with random slopes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    NULL,
    accepted,
    by_position,
    changed,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds
from aclnn_py.operators.random_numbers.samples.shared import COUNT, follows, state_of


def _declare_rrelu(op: str, out: str) -> None:
    slopes = follows("even over 0.25..0.75", {0.375: 0.25, 0.5: 0.5}, lambda x: abs(x - 0.5) < 0.26)

    def reference(a: Arguments) -> Expected:
        negative = a.self < 0
        if not a.training:
            return {out: np.where(negative, a.self / 2, a.self)}

        def has_slopes(values: Array, unit: Array) -> bool:
            if len(values) > len(unit) and not np.array_equal(
                values[len(unit) :], a.noise[len(unit) :]
            ):
                return False
            values = values[: len(unit)]
            kept = np.array_equal(values[a.self > 0], unit[a.self > 0])
            return bool(kept and slopes.test(values[negative] / unit[negative]))

        return {
            out: Holds("random slopes below zero", partial(has_slopes, unit=a.self)),
            "noise": Holds(
                "those slopes, and 1 above zero", partial(has_slopes, unit=np.ones(a.self.shape))
            ),
        }

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        for dtype in dt.FLOATS:
            like = tensor((3 * COUNT,), dtype)
            case = by_position(
                op,
                str(dtype),
                like,
                like,
                0.25,
                0.75,
                True,
                *state_of(op),
                *[like] * (out == "out"),
            )
            yield case
        yield accepted(case, "inference", training=False)
        yield refused(case, "an integer bound", lower=0)
        yield refused(case, "too little noise", noise=tensor((3,), dtype))
        yield changed(case, NULL, "no noise", noise=None)
        yield accepted(case, "more noise than is needed", noise=tensor((4 * COUNT,), dtype))
        yield retyped(case, self="float64")
        yield retyped(case, noise="float16")
        yield relabelled(case, noise="NCL")
        if out == "out":
            yield reshaped(case, out=(3,))


_declare_rrelu("aclnnRReluWithNoise", "out")
_declare_rrelu("aclnnInplaceRReluWithNoise", "self")
