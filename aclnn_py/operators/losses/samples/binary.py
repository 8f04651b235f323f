"""Binary cross entropy."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    accepted,
    lenient,
    relabelled,
    reshaped,
    retyped,
    tensor,
)
from aclnn_py.operators.kit.sampling.expected import Arguments
from aclnn_py.operators.losses.samples.formulas import Loss, declare, unreduced_output


def _cross_entropy(p: Array, y: Array, weight: Array | None, positive: Array | None = None) -> Any:
    yes = y * np.log(p) * (1 if positive is None else positive)
    return -(yes + (1 - y) * np.log(1 - p)) * (1 if weight is None else weight)


def _with_logits(a: Arguments, x: Array, y: Array) -> Any:
    return _cross_entropy(1 / (1 + np.exp(-x)), y, a.weightOptional, a.posWeightOptional)


def _binary(a: Arguments, x: Array, y: Array) -> Any:
    weight = a.weight if hasattr(a, "weight") else a.weightOptional
    return _cross_entropy(x, y, weight)


def _scalar_loss(case: Case) -> Case:
    return lenient(
        accepted(case, "a sum with no axis, as torch_npu has it", reduction=2, out=tensor(()))
    )


_PROBABILITIES = Loss(_binary, weights=1, between=(0.1, 0.9))
_LOGITS = Loss(_with_logits, weights=2)

declare(
    "aclnnBinaryCrossEntropy",
    _PROBABILITIES._replace(reduced_shape=(1,)),
    _scalar_loss,
    partial(retyped, weight="float16"),
    partial(reshaped, weight=(2, 3, 4)),
    unreduced_output,
)
declare("aclnnBinaryCrossEntropyBackward", _PROBABILITIES, partial(relabelled, self="NCL"))
declare("aclnnBinaryCrossEntropyWithLogits", _LOGITS, partial(retyped, out="float16"))
declare("aclnnBinaryCrossEntropyWithLogitsBackward", _LOGITS, partial(retyped, gradOutput="int32"))
