"""The negative log-likelihood."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    NULL,
    by_position,
    changed,
    faulty,
    refused,
    reshaped,
    retyped,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient, known_values

_CLASS_WEIGHTS = np.array([0.5, 1.0, 2.0])
_IGNORED = -100


def _total_weight(target: Array) -> float:
    return float(sum(_CLASS_WEIGHTS[label] for label in target.flat if label != _IGNORED))


def _nll(a: Arguments, x: Array) -> Array:
    losses = np.zeros(a.target.shape)
    for point, label in np.ndenumerate(a.target):
        if label != _IGNORED:
            losses[point] = -a.weight[label] * x[(*point[:1], label, *point[1:])]
    return np.asarray([losses, losses.sum() / _total_weight(a.target), losses.sum()][a.reduction])


def _nll_reference(a: Arguments) -> Expected:
    total = {"totalWeightOut": np.array(_total_weight(a.target))} if a.reduction else {}
    return {"out": cancelling(_nll(a, a.self)), **total}


def _nll_gradient(a: Arguments) -> Expected:
    return {"out": cancelling(gradient(partial(_nll, a), a.self, a.gradOutput))}


def _nll_cases(op: str, targets: Sequence[Any], chip: Chip) -> Iterator[Case]:
    for labels, (reduction, dtype) in itertools.product(
        map(np.array, targets), enumerate(dt.FLOATS)
    ):
        shape = (*labels.shape[:1], 3, *labels.shape[1:])
        x, loss = (
            tensor_of(known_values(shape), dtype),
            tensor(() if reduction else labels.shape, dtype),
        )
        target = tensor_of(labels, "int32" if reduction == 2 else "int64")
        inputs = x, target, tensor_of(_CLASS_WEIGHTS, dtype), reduction, _IGNORED
        if op.endswith("Backward"):
            case = by_position(
                op, "", loss, *inputs, tensor_of(_total_weight(labels), dtype), tensor(shape, dtype)
            )
        else:
            case = by_position(op, "", *inputs, loss, tensor((), dtype))
        yield case
    yield changed(case, NULL, "no weight", weight=None)
    yield refused(case, "a weight for other classes", weight=tensor((4,), dtype))
    yield refused(case, "a floating target", target=tensor(labels.shape))
    yield refused(case, "an unknown reduction", reduction=3)
    yield from usual_faults(case, "self", "out")
    yield retyped(case, weight="float32")
    yield reshaped(case, self=(1, 3, 1))
    yield reshaped(case, target=(7,))
    yield refused(case, "no reduction, but a single loss", reduction=0)
    yield retyped(case, out="int32")
    total = "totalWeight" if op.endswith("Backward") else "totalWeightOut"
    yield reshaped(case, **{total: (2,)})
    yield retyped(case, **{total: "int32"})
    yield faulty(case, "a label that is no class", target=tensor_of(labels * 0 + 3, "int64"))
    if not op.endswith("Backward"):
        no_classes = tensor((shape[0], 0, *shape[2:]), dtype)
        yield refused(case, "no classes", self=no_classes, weight=tensor(0, dtype))


_VECTORS, _IMAGES = [2, [2, 0, _IGNORED, 1]], [[[[0, 2]], [[_IGNORED, 1]]]]
for _op, _reference, _targets in (
    ("aclnnNLLLoss", _nll_reference, _VECTORS),
    ("aclnnNLLLossBackward", _nll_gradient, _VECTORS),
    ("aclnnNLLLoss2d", _nll_reference, _IMAGES),
    ("aclnnNLLLoss2dBackward", _nll_gradient, _IMAGES),
):
    samples(_op, _reference)(partial(_nll_cases, _op, _targets))
