"""The gradient of sliding windows along one axis."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import not_null, with_length
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.registry import operator


def _rule(chip: Chip, grad: TensorArg | None, shape: Shape | None, *window: int) -> Output:
    return Output(not_null(shape, "inputSizes"), not_null(grad, "gradOut").dtype)


@operator("aclnnUnfoldGrad", _rule, dtypes=dt.FLOATS, checks="main", defaults={"inputSizes": ...})
def unfold_grad(
    chip: Chip,
    grad: TensorArg | None,
    shape: Shape | None,
    dim: int,
    size: int,
    step: int,
    out: TensorArg | None,
) -> Launch:
    shape, out = _rule(chip, grad, shape).shape, not_null(out, "gradIn")
    assert grad is not None
    checks.require_dtype(dt.FLOATS, grad, out)
    checks.require_rank(range(1, checks.MAX_RANK), out)
    checks.require_shape(shape, out)
    checks.require_rank((out.rank + 1,), grad)
    checks.require(0 <= dim < out.rank, f"dim is {dim}; it must be in 0..{out.rank - 1}")
    checks.require(min(size, step) > 0, f"size is {size} and step is {step}; both must be positive")
    if grad.is_empty or out.is_empty:
        return NOTHING
    checks.require_same_dtype(grad, out, status=checks.LATE)
    count = (shape[dim] - size) // step + 1
    checks.require_shape((*with_length(shape, dim, count), size), grad, status=checks.LATE)

    def kernel(windows: Array) -> Array:
        result = np.zeros(shape, np.float32)
        lanes, parts = result.swapaxes(dim, 0), widen(windows).swapaxes(dim, 0)
        for offset in range(size):
            lanes[offset::step][:count] += parts[..., offset]
        return result

    return Launch(kernel, (grad,), (out,), needs_workspace=True)
