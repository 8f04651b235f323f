"""The cross product of vectors."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import operator


def _cross_rule(chip: Chip, self: TensorArg, other: TensorArg, dim: int) -> Output:
    return Output(checks.broadcast_shape(self, other), self.dtype)


@operator(
    "aclnnLinalgCross", _cross_rule, dtypes=dt.ALL_NUMBERS, checks="main", defaults={"dim": -1}
)
def cross(chip: Chip, self: TensorArg, other: TensorArg, dim: int, out: TensorArg) -> Launch:
    checks.require_dtype(dt.ALL_NUMBERS, self)
    checks.require_same_dtype(self, other, out)
    checks.require_max_rank(self, other, out)
    checks.require_shape(_cross_rule(chip, self, other, dim).shape, out)
    checks.require(self.rank, "self is 0-d; it must have an axis of length 3")
    axis = checks.axis_of(self, dim) - self.rank
    if out.is_empty:
        return NOTHING
    # Only the 910B broadcasts before it looks.
    judged = self if chip.is_950 else out
    if judged.shape[axis] != 3:
        raise Refusal(f"self is {self.shape} and dim is {dim}; that axis must have length 3")

    def kernel(left: Array, right: Array) -> Array:
        left, right = np.broadcast_arrays(widen(left), widen(right))
        turned: Array = left * np.roll(right, -1, axis) - np.roll(left, -1, axis) * right
        return np.roll(turned, -1, axis)

    return Launch(kernel, [self, other], [out])
