"""Products with a narrow right operand, which is widened a block at a time."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.parallel import map_products, slices

# Float32 holds every sum of this many products of int8 values exactly.
_EXACT_TERMS = 1024
# Elements of the right operand that are widened at once; they stay in the cache.
_WIDENED_AT_ONCE = 1 << 17
_FEWEST_COLUMNS = 64


def in_column_blocks(
    left: Array, right: Array, dtype: DType, product: Callable[[slice], Array]
) -> Array:
    """`left @ right`, from a function that gives any of its runs of columns."""
    inner, columns = right.shape[-2:]
    batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    result = np.empty((*batch, left.shape[-2], columns), dtype.numpy)

    def fill(block: slice) -> None:
        result[..., block] = product(block)

    # With many rows the product dominates, and BLAS wants wide blocks.
    width = max(_WIDENED_AT_ONCE // inner, _FEWEST_COLUMNS, min(4 * left.shape[-2], 1024))
    map_products(fill, slices(columns, 1, width))
    return result


def integer_product(left: Array, right: Array) -> Array:
    """`left @ right` in int32, for values within int8's range. It is exact, yet runs on BLAS."""
    wide = left.astype(np.float32)
    runs = slices(left.shape[-1], 1, _EXACT_TERMS)

    def product(block: slice) -> Array:
        parts = (wide[..., run] @ right[..., run, block].astype(np.float32) for run in runs)
        return functools.reduce(np.add, (part.astype(np.int32) for part in parts))

    return in_column_blocks(left, right, dt.INT32, product)


def spread(scales: Array, sizes: Sequence[int], shape: Shape) -> Array:
    """Scales of blocks of the given sizes, repeated for matrices of `shape`."""
    for axis, size in zip((-2, -1), sizes, strict=True):
        if size > 1:
            scales = scales.take(np.arange(shape[axis]) // size, axis)
    return scales
