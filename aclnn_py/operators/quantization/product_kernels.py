"""The kernels of the products of two quantised matrices, for each kind of scale."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.numerics import cast, widen
from aclnn_py.operators.quantization import codes, product_checks
from aclnn_py.operators.quantization.multiplying import in_column_blocks, integer_product, spread
from aclnn_py.operators.quantization.parameters import WORDS, offset_in, scale_in
from aclnn_py.operators.quantization.product_checks import Product


class _Arrays(NamedTuple):
    x1: Array
    x2: Array
    x1_scale: Any
    x2_scale: Array
    offset: Any
    bias: Array | None


def scaled_product(call: Product, dtype: DType, *arrays: Any) -> Array:
    multiply = _a8w4 if call.is_a8w4 else _in_blocks if call.is_blocked else _by_channel
    return multiply(call, dtype, _Arrays(*arrays))


def _float_product(call: Product, left: Array, x2: Array, scales: Array | None = None) -> Array:
    """`scales` has a column for each of x2's, and a row for each group of its rows."""

    def product(block: slice) -> Array:
        right = codes.decode(x2[..., block], call.x2.dtype)
        if scales is not None:
            right = right * spread(scales[..., block], (_group_length(call), 1), right.shape)
        return np.asarray(left @ right)

    return in_column_blocks(left, x2, dt.FLOAT32, product)


def _group_length(call: Product) -> int:
    if call.is_a8w4:
        return call.group_sizes[2] or call.x2.shape[-2]
    return product_checks.MX_GROUP if call.is_mx else product_checks.BLOCK


def _by_channel(call: Product, dtype: DType, given: _Arrays) -> Array:
    if call.x1.dtype.is_integer:
        sums = integer_product(given.x1, given.x2)
    else:
        sums = _float_product(call, codes.decode(given.x1, call.x1.dtype), given.x2)
    is_packed, bias = call.x2_scale.dtype in WORDS, given.bias
    if bias is not None and (is_packed or bias.dtype == np.int32):  # the matrix unit adds these
        sums, bias = sums + bias, None
    if dtype is dt.INT32:
        return sums
    result = cast(sums, dt.FLOAT32)
    result *= scale_in(given.x2_scale) if is_packed else widen(given.x2_scale)
    if given.x1_scale is not None:
        result *= given.x1_scale[:, None]
    if bias is not None:
        result += widen(bias)
    if dtype is dt.INT8:
        return codes.encode(result + offset_in(given.x2_scale, given.offset), dtype)
    return result


def _a8w4(call: Product, dtype: DType, given: _Arrays) -> Array:
    """The chip splits x1 into int4 halves, which leaves 8 over; yOffset makes up for that."""
    left = given.x1.astype(np.float32) - np.float32(8)
    sums = _float_product(call, left, given.x2, np.atleast_2d(scale_in(given.x2_scale)))
    return np.asarray((sums + given.offset) * given.x1_scale.reshape(-1, 1))


def _in_blocks(call: Product, dtype: DType, given: _Arrays) -> Array:
    first, second = (codes.decode(x, call.x2_scale.dtype) for x in (given.x1_scale, given.x2_scale))
    height = 1
    if call.is_mx:  # the groups along k come in pairs
        first = first.reshape(*first.shape[:-2], -1)
        second = second.swapaxes(-1, -2).reshape(*second.shape[:-3], -1, second.shape[-2])
    else:
        height = call.block_rows
        second = spread(second, (1, product_checks.BLOCK), given.x2.shape)
    first = spread(first, (height, _group_length(call)), given.x1.shape)
    sums = _float_product(call, codes.decode(given.x1, call.x1.dtype) * first, given.x2, second)
    return sums if given.bias is None else sums + given.bias
