"""CTC. The references walk every path."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, as_dtype
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    accepted,
    by_position,
    faulty,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient, known_values

_STEPS, _CLASSES = 3, 3
_LABELS = ([1, 1], [2], [1, 2])
# The last sample is too short for its target.
_INPUT_LENGTHS, _TARGET_LENGTHS = [3, 2, 1], [2, 1, 2]
_PADDED = [[1, 1], [2, 0], [1, 2]]


def _log_probs() -> Array:
    return known_values((_STEPS, len(_LABELS), _CLASSES)) / 4 - 1


def _paths(log_probs: Array, sample: int, steps: int) -> Iterator[tuple[list[int], int, float]]:
    """Every path of some steps: the labels that it spells, its last class and its probability."""
    for path in itertools.product(range(_CLASSES), repeat=steps):
        spelled = [label for label, _ in itertools.groupby(path) if label]
        yield (
            spelled,
            path[-1],
            math.exp(sum(log_probs[step, sample, each] for step, each in enumerate(path))),
        )


def _log(probabilities: Any) -> Array:
    values = np.array(probabilities, np.float64)
    return np.asarray(np.log(values, out=np.full_like(values, -np.inf), where=values > 0))


def _losses(log_probs: Array) -> Array:
    return -_log(
        [
            sum(
                chance
                for spelled, _, chance in _paths(log_probs, sample, steps)
                if spelled == _LABELS[sample]
            )
            for sample, steps in enumerate(_INPUT_LENGTHS)
        ]
    )


def _log_alpha(chip: Chip) -> Array:
    alpha, log_probs = np.zeros((len(_LABELS), _STEPS, 5 if chip.is_950 else 8)), _log_probs()
    for sample, steps in enumerate(_INPUT_LENGTHS):
        for step in range(steps):
            for spelled, last, chance in _paths(log_probs, sample, step + 1):
                if spelled == _LABELS[sample][: len(spelled)]:
                    alpha[sample, step, 2 * len(spelled) - bool(last)] += chance
    return _log(alpha)


def _ctc_reference(a: Arguments) -> Expected:
    alpha = _log_alpha(a.chip)
    reached = np.isfinite(alpha)
    holds = Holds(
        "right where a path arrives", lambda x: np.allclose(x[reached], alpha[reached], rtol=0.02)
    )
    return {"negLogLikelihoodOut": cancelling(_losses(a.logProbs)), "logAlphaOut": holds}


@samples("aclnnCtcLoss", _ctc_reference)
def ctc_loss(chip: Chip) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        inputs = (
            tensor_of(_log_probs(), dtype),
            tensor_of(_PADDED, "int64"),
            _INPUT_LENGTHS,
            _TARGET_LENGTHS,
        )
        outputs = tensor((3,), dtype), tensor(_log_alpha(chip).shape, dtype)
        case = by_position("aclnnCtcLoss", "", *inputs, 0, False, *outputs)
        yield case
    yield accepted(case, "targets end to end", targets=tensor_of([1, 1, 2, 1, 2], "int32"))
    yield refused(case, "blank is not a class", blank=3)
    yield refused(case, "an input longer than logProbs", inputLengths=[4, 2, 1])
    yield refused(case, "logAlpha of another width", logAlphaOut=tensor((3, 3, 6), dtype))
    yield from usual_faults(case, "logProbs", "negLogLikelihoodOut")
    yield retyped(case, targets="int16")
    for shape in ((3,), (0, 3, 3)):
        yield reshaped(case, logProbs=shape)
    yield from (reshaped(case, targets=each) for each in ((3, 2, 1), (4,), (3, 1)))
    yield refused(case, "a negative length", targetlengths=[2, -1, 2])
    yield faulty(case, "a label that is no class", targets=tensor_of([1, 3, 2, 1, 2], "int32"))


def _ctc_gradient(a: Arguments) -> Expected:
    # As in PyTorch, exp(logProbs) is added, which a log-softmax before the loss cancels.
    slopes = gradient(lambda x: _losses(x)[:2], a.logProbs, a.gradOut[:2])
    for sample, steps in enumerate(_INPUT_LENGTHS[:2]):
        slopes[:steps, sample] += np.exp(a.logProbs[:steps, sample]) * a.gradOut[sample]
    return {
        "out": cancelling(
            slopes, dtype=as_dtype("float32") if a.dtype_of("out").bits == 64 else None
        )
    }


@samples("aclnnCtcLossBackward", _ctc_gradient)
def ctc_loss_backward(chip: Chip) -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        inputs = (
            tensor_of(_log_probs(), dtype),
            tensor_of(_PADDED, "int64"),
            _INPUT_LENGTHS,
            _TARGET_LENGTHS,
        )
        saved = tensor_of(_losses(_log_probs()), dtype), tensor_of(_log_alpha(chip), dtype)
        case = by_position(
            "aclnnCtcLossBackward",
            "",
            tensor((3,), dtype),
            *inputs,
            *saved,
            0,
            True,
            tensor((3, 3, 3), dtype),
        )
        yield case
    yield refused(case, "logAlpha is too narrow", logAlpha=tensor((3, 3, 4), dtype))
    yield from usual_faults(case, "logProbs", "out")
    yield reshaped(case, logAlpha=(3, 3))
    yield retyped(case, gradOut="float32")
    yield reshaped(case, gradOut=(2,))
