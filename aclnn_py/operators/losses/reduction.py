"""The `reduction` argument of the losses."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg

NONE, MEAN, SUM, BATCH_MEAN = range(4)
MEAN_BY_DEFAULT = {"reduction": MEAN}
_NAMES = ("0 (none)", "1 (mean)", "2 (sum)", "3 (batch mean)")


def check_reduction(reduction: int, last: int = SUM) -> None:
    message = f"reduction is {reduction}; it must be {checks.one_of(_NAMES[: last + 1])}"
    checks.require(NONE <= reduction <= last, message)


def known_or(reduction: int, fallback: int, last: int = SUM) -> int:
    """For the operators that do not check `reduction`, and read any other value as `fallback`."""
    return reduction if NONE <= reduction <= last else fallback


def loss_shape(reduction: int, shape: Shape) -> Shape:
    return shape if reduction == NONE else ()


def divisor(reduction: int, shape: Shape) -> np.float32:
    """What the sum of losses of this shape is divided by."""
    return np.float32(math.prod({MEAN: shape, BATCH_MEAN: shape[:1]}.get(reduction, ())))


def require_single(tensor: TensorArg, max_rank: int = checks.MAX_RANK) -> None:
    checks.require(
        tensor.size == 1 and tensor.rank <= max_rank,
        f"{tensor.name} is {tensor.shape}; it must hold one element, in at most {max_rank} axes",
    )
