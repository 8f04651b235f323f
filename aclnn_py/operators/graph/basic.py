"""Graph operators that copy, fill and measure."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.graph.table import graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.refusal import chip_may_differ
from aclnn_py.operators.kit.registry import find_operator
from aclnn_py.operators.kit.storage import viewed
from aclnn_py.operators.matmul.format_cast import conversion


@graph_operator("Identity", "x", "y")
def identity(chip: Chip, x: TensorArg, y: TensorArg) -> Launch:
    checks.require_same_dtype(x, y)
    if x.format.is_nz != y.format.is_nz:
        return conversion(x, y)
    if x.format.is_nz:
        x, y = viewed(x, x.storage_shape), viewed(y, y.storage_shape)
    checks.require(x.size == y.size, f"x is {x.shape} and y is {y.shape}; their sizes must match")
    return Launch(lambda values: values.reshape(y.shape), [x], [y])


@graph_operator("Slice", "x offsets size", "y")
def slice_(chip: Chip, x: TensorArg, offsets: Array, size: Array, y: TensorArg) -> Launch:
    """A size of -1 reaches to the end of its axis."""
    checks.require_same_dtype(x, y)
    message = f"offsets is {offsets.tolist()} and size is {size.tolist()}, but x is {x.shape}"
    checks.require(offsets.shape == size.shape == (x.rank,), message)
    ends = np.where(size == -1, x.shape, offsets + size)
    checks.require(np.all((offsets >= 0) & (offsets <= ends) & (ends <= x.shape)), message)
    checks.require_shape(tuple((ends - offsets).tolist()), y)
    return Launch(lambda values: values[tuple(map(slice, offsets, ends))], [x], [y])


@graph_operator("Fill", "dims value", "y")
def fill(chip: Chip, dims: Array, value: TensorArg | Array, y: TensorArg) -> Launch:
    checks.require(value.size == 1, f"value is {value.shape}; it must have one element")
    checks.require(dims.prod() == y.size, f"dims is {dims.tolist()}, but y is {y.shape}")
    if isinstance(value, TensorArg):
        return Launch(lambda number: number.reshape(()), [value], [y])
    return Launch(lambda: value.reshape(()), [], [y])


@graph_operator("CdistGrad", "grad x1 x2 cdist", "y")
def cdist_grad(
    chip: Chip,
    grad: TensorArg,
    x1: TensorArg,
    x2: TensorArg,
    cdist: TensorArg,
    y: TensorArg,
    p: float = 2.0,
) -> Launch:
    """aclnnCdistBackward, with every input expanded to (..., rows of x1, rows of x2, columns)."""
    checks.require_same_shape(grad, x1, x2, cdist)
    checks.require_rank(range(3, checks.MAX_RANK + 1), grad)
    if grad.is_empty:
        return Launch(lambda: 0, [], [y])
    rows = _without(x1, -2)
    checks.require_shape(checks.broadcast_shape(rows, y), rows)
    if p == -1:
        launch = Launch(_through_largest, [grad, x1, x2, cdist], [y])
    else:
        record = find_operator("aclnnCdistBackward")
        assert record is not None
        unexpanded = _without(grad, -1), rows, _without(x2, -3), _without(cdist, -1)
        launch = record.plan(chip, *unexpanded, p, rows)
    sizes = (1,) * (rows.rank - y.rank) + y.shape
    spread = tuple(axis for axis, size in enumerate(sizes) if size != rows.shape[axis])
    if spread:
        chip_may_differ(
            f"CdistGrad's y is {y.shape}, but torch_npu has broadcast x1 to {rows.shape}. We sum "
            "over those batches, and a chip may not; expand the operands of cdist yourself"
        )
    return Launch(
        lambda *each: launch.kernel(*each).sum(spread).reshape(y.shape), launch.reads, [y]
    )


def _through_largest(*arrays: Array) -> Array:
    """For p = inf. The vendor's test shows that a distance which was rounded up passes nothing."""
    grad, x1, x2, distances = map(widen, arrays)
    return np.asarray((grad * np.sign(x1 - x2) * (np.abs(x1 - x2) >= distances)).sum(-2))


def _without(tensor: TensorArg, axis: int) -> TensorArg:
    """The view of the first position along an axis."""
    shape, strides = list(tensor.shape), list(tensor.strides)
    del shape[axis], strides[axis]
    view = tuple(shape), tensor.dtype, tuple(strides), tensor.offset, tensor.format
    return TensorArg(tensor.name, tensor.handle, *view, tensor.storage_shape, tensor.address)
