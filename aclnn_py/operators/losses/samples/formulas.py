"""Samples from a loss's formula, which also gives its gradient by differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    LATE,
    NULL,
    accepted,
    by_position,
    parameter_names,
    refused,
    tensor,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient

_SHAPE = (3, 4)


def _reduced(losses: Array, reduction: int) -> Array:
    return np.asarray([losses, losses.mean(), losses.sum(), losses.sum() / len(losses)][reduction])


class Loss(NamedTuple):
    formula: Callable[[Arguments, Array, Array], Any]
    weights: int = 0
    # The arguments after `reduction`: one set for each of the reductions in turn.
    options: Sequence[Sequence[Any]] = ((), (), ())
    between: tuple[float, float] = (-2, 2)
    # What an unknown reduction is read as, where it is not refused.
    unknown_reduction: int | None = None
    reduced_shape: tuple[int, ...] = ()


def declare(op: str, loss: Loss, *mistakes: Callable[[Case], Case]) -> None:
    is_backward, of_target = op.endswith("Backward"), "TargetBackward" in op
    out = parameter_names(op)[-1]

    def reference(a: Arguments) -> Expected:
        reduction = a.reduction if a.reduction < 4 else loss.unknown_reduction or 0

        def value(x: Array, y: Array) -> Array:
            return _reduced(loss.formula(a, x, y), reduction)

        incoming = a.in_order()[0]
        if not is_backward:
            return {out: cancelling(value(a.self, a.target).reshape(a[out].shape))}
        if of_target:
            return {out: cancelling(gradient(partial(value, a.self), a.target, incoming))}
        return {out: cancelling(gradient(lambda x: value(x, a.target), a.self, incoming))}

    def case_of(dtype: DTypeLike, reduction: int) -> Case:
        x, result = (
            tensor(_SHAPE, dtype, between=loss.between),
            tensor(loss.reduced_shape if reduction else _SHAPE, dtype),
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
            yield refused(case_of("int64", 1), "a mean of integers")
        if "beta" in case.args:
            yield refused(case, "a negative beta", beta=-1.0)
        if loss.unknown_reduction is not None:
            yield accepted(
                case_of("float32", loss.unknown_reduction), "an unknown reduction", reduction=4
            )
        elif op != "aclnnSoftMarginLossBackward":  # whose source reads past the end of a table
            yield refused(case, "an unknown reduction", reduction=4)
        yield from (mistake(case) for mistake in mistakes)
        yield refused(case, "a target of another shape", target=tensor((3, 5)))
        yield from usual_faults(
            case, "self", out, null=LATE if op == "aclnnBinaryCrossEntropy" else NULL
        )


def unreduced_output(case: Case) -> Case:
    return refused(case, "a sum with an output for each element", reduction=2)
