"""The output rules of the products."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape, broadcast_shapes
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import Refusal

# The defaults of `beta * self + alpha * product`.
FACTORS = {"beta": 1, "alpha": 1}


def both_shapes(left: TensorArg, right: TensorArg) -> str:
    return f"{left.name} is {left.shape} and {right.name} is {right.shape}"


def product_shape(left: TensorArg, right: TensorArg) -> Shape:
    """As in NumPy's matmul."""
    batch = broadcast_shapes(left.shape[:-2], right.shape[:-2])
    if batch is None:
        raise Refusal(
            f"{both_shapes(left, right)}; their batch axes {left.shape[:-2]} and "
            f"{right.shape[:-2]} must broadcast"
        )
    return (*batch, *left.shape[-2:-1], *right.shape[1:][-1:])


def product(chip: Chip, left: TensorArg, right: TensorArg, *others: Any) -> Output:
    return Output(product_shape(left, right), left.dtype)


def batch_product(chip: Chip, left: TensorArg, right: TensorArg, *others: Any) -> Output:
    """Here no batches against one make one."""
    batch = max(left.shape[:-2], right.shape[:-2])
    return Output((*batch, *left.shape[-2:-1], *right.shape[-1:]), left.dtype)


def added_product(
    chip: Chip, self: TensorArg, left: TensorArg, right: TensorArg, *others: Any
) -> Output:
    """The left operand alone gives the batch."""
    return Output((*left.shape[:-1], *right.shape[-1:]), self.dtype)


def summed_product_shape(batch1: Shape, batch2: Shape) -> Shape:
    return (*batch1[-2:-1], *batch2[-1:])


def summed_product(
    chip: Chip, self: TensorArg, batch1: TensorArg, batch2: TensorArg, *others: Any
) -> Output:
    return Output(summed_product_shape(batch1.shape, batch2.shape), self.dtype)
