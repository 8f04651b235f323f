"""Makes a launch of the formula of one element's loss, or of its slope."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import round_to
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.parallel import fill_in_blocks
from aclnn_py.operators.kit.promotion import promote
from aclnn_py.operators.losses.reduction import NONE, SUM, divisor, loss_shape, require_single

# Gets the prediction, the target and any weights, where an absent weight is 1.
Formula: TypeAlias = Callable[..., Any]


def loss_rule(
    chip: Chip, self: TensorArg, target: TensorArg, reduction: int, *options: Any
) -> Output:
    shape = loss_shape(reduction, checks.broadcast_shape(self, target))
    return Output(shape, promote(self.dtype, target.dtype))


def _operands(tensors: Sequence[TensorArg | None]) -> tuple[Shape, Callable[..., list[Array]]]:
    """The tensors' common shape, and a function that brings their arrays to one dtype."""
    checks.require_max_rank(*tensors)
    dtype = promote(*(each.dtype for each in tensors if each is not None))

    def promoted(*arrays: Array | None) -> list[Array]:
        return [round_to(np.ones(()) if each is None else each, dtype) for each in arrays]

    return checks.broadcast_shape(*tensors), promoted


def _evaluated(formula: Formula, shape: Shape, arrays: list[Array]) -> Array:
    """Block by block, so that the formula's temporaries stay in the cache."""
    result = np.empty(shape, arrays[0].dtype)
    fill_in_blocks(lambda out, *blocks: np.copyto(out, formula(*blocks)), result, *arrays)
    return result


def loss_of(
    formula: Formula, tensors: Sequence[TensorArg | None], reduction: int, out: TensorArg
) -> Launch:
    shape, promoted = _operands(tensors)
    if reduction == NONE:
        checks.require_shape(shape, out)
    else:
        require_single(out)

    def kernel(*arrays: Array | None) -> Array:
        losses = _evaluated(formula, shape, promoted(*arrays))
        if reduction != NONE:
            losses = losses.sum() if reduction == SUM else losses.sum() / divisor(reduction, shape)
        return np.asarray(losses)

    return Launch(kernel, tensors, [out])


def gradient_of(
    slope: Formula,
    grad: TensorArg,
    tensors: Sequence[TensorArg | None],
    reduction: int,
    out: TensorArg,
    model: TensorArg | None = None,
) -> Launch:
    """`out` has the operands' common shape, unless it is summed down to that of `model`."""
    shape, promoted = _operands([grad, *tensors])
    checks.require_shape(model.shape if model else shape, out)
    padded = (1,) * (len(shape) - out.rank) + out.shape
    spread_axes = tuple(axis for axis, size in enumerate(shape) if size != padded[axis])

    def kernel(*arrays: Array | None) -> Array:
        count = divisor(reduction, shape)
        result = _evaluated(
            lambda incoming, *others: incoming * slope(*others) / count, shape, promoted(*arrays)
        )
        return np.reshape(result.sum(spread_axes) if spread_axes else result, out.shape)

    return NOTHING if out.is_empty else Launch(kernel, [grad, *tensors], [out])


def sigmoid(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def softplus(x: Array) -> Any:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))
