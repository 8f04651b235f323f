"""The partial inverse of maximum pooling: values go back to their indices, among zeros."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.windows import require_planes

_DTYPES = (dt.FLOAT32, dt.FLOAT16, dt.FLOAT64, *dt.INTEGERS)


def _rule(chip: Chip, self: TensorArg, indices: TensorArg, size: Shape, *others: Any) -> Output:
    return Output((*self.shape[: self.rank - len(size)], *size), self.dtype)


def _unpool(
    chip: Chip, self: TensorArg, indices: TensorArg, axes: int, output_size: Shape, out: TensorArg
) -> Launch:
    checks.require_dtype(_DTYPES, self)
    checks.require_same_dtype(self, out)
    checks.require_dtype(dt.INDEXES, indices)
    require_planes(self, axes)
    checks.require_same_shape(self, indices)
    count, area = math.prod(self.shape[-axes:]), math.prod(output_size)
    checks.require(
        len(output_size) == axes and min(output_size) > 0 and area >= count,
        f"outputSize is {output_size}; it must have {axes} entries, with room for {count} elements",
    )
    status = checks.LATE if axes == 2 else checks.INVALID
    checks.require_shape(_rule(chip, self, indices, output_size).shape, out, status=status)

    def kernel(values: Array, positions: Array) -> Array:
        if positions.min() < 0 or positions.max() >= area:
            raise device_fault(f"indices holds a value outside 0..{area - 1}")
        planes = np.zeros((self.size // count, area), values.dtype)
        np.put_along_axis(planes, positions.reshape(-1, count), values.reshape(-1, count), axis=1)
        return planes.reshape(out.shape)

    return NOTHING if self.is_empty else Launch(kernel, [self, indices], [out])


@operator("aclnnMaxUnpool2d", _rule, dtypes=_DTYPES, checks="main")
def max_unpool2d(
    chip: Chip, self: TensorArg, indices: TensorArg, output_size: Shape, out: TensorArg
) -> Launch:
    return _unpool(chip, self, indices, 2, output_size, out)


@operator("aclnnMaxUnpool3d", _rule, dtypes=_DTYPES, checks="main")
def max_unpool3d(
    chip: Chip,
    self: TensorArg,
    indices: TensorArg,
    output_size: Shape,
    stride: Shape,
    padding: Shape,
    out: TensorArg,
) -> Launch:
    checks.require(out.is_contiguous, f"{out.name} must be contiguous")
    checks.require(
        len(stride) == len(padding) == 3 and min(stride) > 0,
        f"stride is {stride} and padding is {padding}; each needs 3 entries, the strides positive",
    )
    return _unpool(chip, self, indices, 3, output_size, out)
