"""What the norms over the last axes share."""

from __future__ import annotations

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.normalization.shared import reciprocal_std


def mean_of_product(first: Array, second: Array, axes: int = 1) -> Array:
    """Over the last axes, which are kept. NumPy sums them pairwise, as the chips do."""
    mean: Array = (first * second).mean(tuple(range(-axes, 0)), keepdims=True)
    return mean


def standardized(x: Array, axes: int, epsilon: float) -> tuple[Array, Array, Array]:
    """A new array of rows with no mean and unit variance, the means and the rstds."""
    mean = x.mean(tuple(range(-axes, 0)), keepdims=True)
    result = x - mean
    rstd = reciprocal_std(mean_of_product(result, result, axes), epsilon)
    result *= rstd
    return result, mean, rstd


def through_rows(grad: Array, standard: Array, rstd: Array, axes: int) -> Array:
    """The gradient of `standardized`'s input, from that of its result."""
    result: Array = grad - standard * mean_of_product(grad, standard, axes)
    result -= grad.mean(tuple(range(-axes, 0)), keepdims=True)
    result *= rstd
    return result


def one_per_row(x: TensorArg, gamma: TensorArg) -> Output:
    """The rule of a statistic over the axes that gamma spans."""
    kept = x.rank - gamma.rank
    return Output(tuple(n if axis < kept else 1 for axis, n in enumerate(x.shape)), dt.FLOAT32)


def require_ends_in(x: TensorArg, gamma: TensorArg) -> None:
    message = f"{x.name} is {x.shape}; it must end in {gamma.name}'s shape, {gamma.shape}"
    checks.require(gamma.rank and x.shape[-gamma.rank :] == gamma.shape, message, TILING)
