"""Tensors in FRACTAL_NZ or a 4-bit dtype. A case holds, and a reference gets, their storage."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from aclnn_py.abi.dtypes import Array, DTypeLike, as_dtype
from aclnn_py.abi.layout import Shape, contiguous_strides
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.kit.sampling.case import TensorCase
from aclnn_py.operators.kit.sampling.expected import Arguments


def in_nz(
    shape: Shape, dtype: DTypeLike, *, transposed: bool = False, width: int = 0
) -> TensorCase:
    """With `transposed`, `shape` is that of the view, as after `weight.t()`."""
    *batch, rows, columns = shape
    strides = contiguous_strides(shape)
    if transposed:
        strides, rows, columns = (*strides[:-2], 1, rows), columns, rows
    width = width or 256 // as_dtype(dtype).bits
    storage = (*batch, math.ceil(columns / width), math.ceil(rows / 16), 16, width)
    return TensorCase(TensorSpec(shape, dtype, "FRACTAL_NZ", strides, storage_shape=storage))


def stored(tensor: TensorCase) -> TensorCase:
    """The plain tensor over an encoded one's memory, and any other as it is."""
    spec = tensor.spec
    if spec.acl_dtype.is_packed:
        size = spec.acl_dtype.nbytes(math.prod(spec.storage_shape))
        return replace(tensor, spec=TensorSpec(size, "uint8"), between=(0, 256))
    if spec.format.is_nz:
        return replace(tensor, spec=TensorSpec(spec.storage_shape, spec.acl_dtype))
    return tensor


def nibbles(array: Array) -> Array:
    """The int4 values in an array's bytes, along its last axis."""
    data = np.ascontiguousarray(array).view(np.uint8).astype(np.int64)
    both = np.stack([data % 16, data // 16], axis=-1).reshape(*data.shape[:-1], -1)
    return np.where(both > 7, both - 16, both)


def place_in_tiles(shape: Shape, width: int) -> tuple[Array, ...]:
    """Each element's index into the last four axes of FRACTAL_NZ."""
    row, column = np.indices(shape[-2:])
    return column // width, row // 16, row % 16, column % width


def values_of(call: Arguments, name: str, *, int32_as_int4: bool = False) -> Array:
    """The values of a tensor's view (or a list's first), whatever its format and dtype."""
    spec, values = call.spec_of(name), call[name]
    values = values[0] if isinstance(values, list) else values
    carries_int4 = int32_as_int4 and spec.acl_dtype.name == "int32"
    if not (spec.format.is_nz or spec.acl_dtype.is_packed or carries_int4):
        return np.asarray(values)
    is_transposed = len(spec.shape) > 1 and spec.strides[-1] != 1
    shape = (*spec.shape[:-2], *spec.shape[:-3:-1]) if is_transposed else spec.shape
    if spec.acl_dtype.is_packed:
        values = nibbles(values).reshape(spec.storage_shape if spec.format.is_nz else shape)
    if spec.format.is_nz:
        values = values[(..., *place_in_tiles(shape, values.shape[-1]))]
    elif is_transposed and carries_int4:
        values = values.swapaxes(-1, -2)
    if carries_int4:
        values = nibbles(values)
    return np.asarray(values.swapaxes(-1, -2) if is_transposed else values)
