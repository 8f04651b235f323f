"""Losses. Each has one formula, which also gives its gradient by differences."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    NULL,
    by_position,
    changed,
    parameter_names,
    tensor,
    tensor_of,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.layers import FLOATS
from aclnn_py.operators.kit.sampling.loops import gradient, known_values

_SHAPE = (3, 4)


def _reduced(losses: Array, reduction: int) -> Array:
    return np.asarray([losses, losses.mean(), losses.sum(), losses.sum() / len(losses)][reduction])


def _smooth_l1(a: Arguments, x: Array, y: Array) -> Any:
    near = np.minimum(np.abs(x - y), a.beta)
    return np.abs(x - y) - near + (near**2 / (2 * a.beta) if a.beta else 0)


def _cross_entropy(p: Array, y: Array, weight: Array | None, positive: Array | None = None) -> Any:
    yes = y * np.log(p) * (1 if positive is None else positive)
    return -(yes + (1 - y) * np.log(1 - p)) * (1 if weight is None else weight)


def _with_logits(a: Arguments, x: Array, y: Array) -> Any:
    return _cross_entropy(1 / (1 + np.exp(-x)), y, a.weightOptional, a.posWeightOptional)


def _binary(a: Arguments, x: Array, y: Array) -> Any:
    weight = a.weight if hasattr(a, "weight") else a.weightOptional
    return _cross_entropy(x, y, weight)


def _kl_div(a: Arguments, x: Array, y: Array) -> Any:
    p = np.exp(y) if a.logTarget else y
    return p * np.log(p) - p * x


class _Loss(NamedTuple):
    formula: Callable[[Arguments, Array, Array], Any]
    weights: int = 0
    # The arguments after `reduction`: one set for each of the reductions in turn.
    options: Sequence[Sequence[Any]] = ((), (), ())
    between: tuple[float, float] = (-2, 2)


_LOSSES = {
    "aclnnMseLoss": _Loss(lambda a, x, y: (x - y) ** 2),
    "aclnnL1Loss": _Loss(lambda a, x, y: np.abs(x - y)),
    "aclnnSoftMarginLoss": _Loss(lambda a, x, y: np.log(1 + np.exp(-x * y))),
    "aclnnSmoothL1Loss": _Loss(_smooth_l1, options=([1.5], [0.0], [0.5])),
    "aclnnBinaryCrossEntropy": _Loss(_binary, weights=1, between=(0.1, 0.9)),
    "aclnnBinaryCrossEntropyWithLogits": _Loss(_with_logits, weights=2),
    "aclnnKlDiv": _Loss(_kl_div, options=([False], [True], [False], [True]), between=(0.1, 0.9)),
}


def _declare(op: str, loss: _Loss, is_backward: bool = False, of_target: bool = False) -> None:
    out = parameter_names(op)[-1]

    def reference(a: Arguments) -> Expected:
        def value(x: Array, y: Array) -> Array:
            return _reduced(loss.formula(a, x, y), a.reduction)

        incoming = a.in_order()[0]
        if not is_backward:
            return {out: cancelling(value(a.self, a.target))}
        if of_target:
            return {out: cancelling(gradient(partial(value, a.self), a.target, incoming))}
        return {out: cancelling(gradient(lambda x: value(x, a.target), a.self, incoming))}

    def case_of(dtype: str, reduction: int) -> Case:
        x, result = (
            tensor(_SHAPE, dtype, between=loss.between),
            tensor(() if reduction else _SHAPE, dtype),
        )
        weights = [None if reduction == 1 else tensor(_SHAPE[1:], dtype)] * loss.weights
        inputs = x, x, *weights, reduction, *loss.options[reduction]
        why = f"reduction {reduction}"
        return (
            by_position(op, why, result, *inputs, x)
            if is_backward
            else by_position(op, why, *inputs, result)
        )

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        yield from (case_of("float32", reduction) for reduction in range(len(loss.options)))
        yield case_of("float16", 1)
        yield case_of("bfloat16", 2)
        case = case_of("float32", 0)
        if op == "aclnnL1Loss":
            yield case_of("int64", 2)
            yield changed(case_of("int64", 1), INVALID, "a mean of integers")
        if "beta" in case.args:
            yield changed(case, INVALID, "a negative beta", beta=-1.0)
        if "SoftMargin" not in op and not ("KlDiv" in op and is_backward):
            yield changed(case, INVALID, "an unknown reduction", reduction=4)
        yield changed(case, INVALID, "a target of another shape", target=tensor((3, 5)))
        yield from usual_faults(
            case, "self", out, null=LATE if op == "aclnnBinaryCrossEntropy" else NULL
        )


for _op, _loss in _LOSSES.items():
    _declare(_op, _loss)
    _declare(f"{_op}Backward", _loss, is_backward=True)
_declare("aclnnKlDivTargetBackward", _LOSSES["aclnnKlDiv"], is_backward=True, of_target=True)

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
    for labels, (reduction, dtype) in itertools.product(map(np.array, targets), enumerate(FLOATS)):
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
    yield changed(case, INVALID, "a weight for other classes", weight=tensor((4,), dtype))
    yield changed(case, INVALID, "a floating target", target=tensor(labels.shape))
    yield changed(case, INVALID, "an unknown reduction", reduction=3)
    yield from usual_faults(case, "self", "out")


_TARGETS: dict[str, list[Any]] = {
    "aclnnNLLLoss": [2, [2, 0, _IGNORED, 1]],
    "aclnnNLLLoss2d": [[[[0, 2]], [[_IGNORED, 1]]]],
}
for _op, _targets in _TARGETS.items():
    samples(_op, _nll_reference)(partial(_nll_cases, _op, _targets))
    samples(f"{_op}Backward", _nll_gradient)(partial(_nll_cases, f"{_op}Backward", _targets))
