"""The multi-label margin loss."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    accepted,
    faulty,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, cancelling


def _margin_reference(a: Arguments) -> Expected:
    losses, is_target = np.zeros(2), np.zeros((2, 4))
    for sample, row in enumerate(a.self):
        labels = list(itertools.takewhile(lambda label: label >= 0, a.target[sample]))
        is_target[sample, labels] = 1
        for label, other in itertools.product(labels, set(range(4)) - set(labels)):
            losses[sample] += max(0, 1 - (row[label] - row[other])) / 4
    return {
        "out": cancelling([losses, losses.mean(), losses.sum()][min(a.reduction, 2)]),
        "isTarget": Exact(is_target),
    }


@samples("aclnnMultilabelMarginLoss", _margin_reference)
def multilabel_margin_loss(chip: Chip) -> Iterator[Case]:
    target = tensor_of([[3, 0, -1, 1], [2, -1, -1, -1]], "int64")
    for reduction, dtype in enumerate(dt.FLOATS):
        x, out = tensor((2, 4), dtype), tensor(() if reduction else (2,), dtype)
        case = valid(self=x, target=target, reduction=reduction, out=out, isTarget=x)
        yield case
    yield refused(case, "a target of another shape", target=tensor((2, 3), "int64"))
    yield from usual_faults(case, "self", "out")
    yield accepted(case, "any other reduction is a sum", reduction=7)
    yield refused(case, "no reduction, but a single loss", reduction=0)
    yield retyped(case, target="int16")
    yield retyped(case, isTarget="float32")
    yield reshaped(case, isTarget=(8,))
    yield reshaped(case, self=(1, 2, 4))
    yield reshaped(case, self=(2, 0), target=(2, 0))
    yield faulty(case, "a label that is no class", target=tensor_of([[4, 0, 0, 0]] * 2, "int64"))
