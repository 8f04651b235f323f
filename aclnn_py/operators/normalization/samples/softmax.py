"""Softmax, its logarithm, and their gradients."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    changed,
    refused,
    reshaped,
    tensor,
    tensor_of,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient, known_values


def _log_softmax(x: Array, dim: int) -> Array:
    rows = np.atleast_1d(x)
    return np.asarray(rows - np.logaddexp.reduce(rows, dim, keepdims=True)).reshape(x.shape)


def _declare(op: str, backward_op: str, is_log: bool) -> None:
    def formula(x: Array, dim: int) -> Array:
        return _log_softmax(x, dim) if is_log else np.asarray(np.exp(_log_softmax(x, dim)))

    def reference(a: Arguments) -> Expected:
        return {"out": Close(formula(a.self, a.dim), 5, scale=1.0 if is_log else None)}

    @samples(op, reference)
    def forward(chip: Chip) -> Iterator[Case]:
        for dtype in dt.ALL_FLOATS:
            yield valid(self=tensor((2, 5, 3), dtype), dim=1, out=tensor((2, 5, 3), dtype))
        case = valid(
            "large and masked scores",
            self=tensor_of([[1000, 999, -np.inf]]),
            dim=-1,
            out=tensor((1, 3)),
        )
        yield case
        yield valid("a scalar", self=tensor(()), dim=0, out=tensor(()))
        yield valid("an empty batch", self=tensor((0, 3)), dim=1, out=tensor((0, 3)))
        yield refused(case, "dim out of range", dim=2)
        yield from usual_faults(case, "self", "out")
        yield reshaped(case, self=RANK_9, out=RANK_9)

    def backward_reference(a: Arguments) -> Expected:
        if not a.output.size:
            return {}
        # An output is the softmax of its own logarithm.
        scores = a.output if is_log else np.log(a.output)
        return {"out": cancelling(gradient(lambda x: formula(x, a.dim), scores, a.gradOutput))}

    @samples(backward_op, backward_reference)
    def backward(chip: Chip) -> Iterator[Case]:
        for dtype, dim in zip(dt.FLOATS, (0, 1, -1), strict=True):
            output = tensor_of(formula(known_values((3, 4)), dim), dtype)
            case = valid(
                gradOutput=tensor((3, 4), dtype), output=output, dim=dim, out=tensor((3, 4), dtype)
            )
            yield case
        yield refused(case, "mixed dtypes", gradOutput=tensor((3, 4)))
        yield from usual_faults(case, "output", "out")
        yield refused(case, "dim out of range", dim=2)
        yield reshaped(case, gradOutput=RANK_9, output=RANK_9, out=RANK_9)
        empty = tensor((0, 3), "int32")
        status = INVALID if chip.is_950 else 0
        yield changed(
            case,
            status,
            "only the 950 checks an empty call",
            gradOutput=empty,
            output=empty,
            out=empty,
        )


_declare("aclnnSoftmax", "aclnnSoftmaxBackward", is_log=False)
_declare("aclnnLogSoftmax", "aclnnLogSoftmaxBackward", is_log=True)
