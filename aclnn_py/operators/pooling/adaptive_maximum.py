"""Maximum pooling to a given size."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.outputs import Output, like_second
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.largest import (
    NARROW_ON_910B,
    NOTE,
    backward,
    check_like,
    check_pooled,
    forward,
    require_countable,
)
from aclnn_py.operators.pooling.windows import Windows, adaptive, pooled, require_planes


def _read_out_of_bounds(grad: TensorArg, self: TensorArg) -> Array:
    raise device_fault(f"{grad.name} is {grad.shape}; it needs the channels of self, {self.shape}")


def _declare_adaptive(name: str, axes: int, dtypes: Sequence[DType], index_dtypes: PerChip) -> None:
    def windows_of(chip: Chip, self: TensorArg, output_size: Shape) -> Windows:
        if chip.is_950 and axes == 3 and len(output_size) < 2:
            output_size = output_size * axes or self.shape[-axes:]
        return adaptive(self, axes, output_size)

    def rule(chip: Chip, self: TensorArg, output_size: Shape) -> tuple[Output, Output]:
        out = pooled(self, windows_of(chip, self, output_size))
        return out, out._replace(dtype=dtypes_on(chip, index_dtypes)[-1])

    @operator(name, rule, out=2, dtypes=dtypes, checks="main", note=NOTE)
    def plan(
        chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg, indices: TensorArg
    ) -> Launch:
        require_planes(self, axes)
        windows = windows_of(chip, self, output_size)
        # In two dimensions, the outputs of an empty batch may have any shape.
        unchecked = axes == 2 and self.is_empty
        check_pooled(dtypes, self, None if unchecked else windows, out)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        require_countable(chip, self, axes)
        return forward(self, windows, out, indices)


def _declare_adaptive_backward(name: str, axes: int, index_dtypes: PerChip) -> None:
    @operator(name, like_second, dtypes=dt.FLOATS, checks="main", note=NOTE)
    def plan(
        chip: Chip, grad: TensorArg, self: TensorArg, indices: TensorArg, out: TensorArg
    ) -> Launch:
        require_planes(self, axes)
        require_countable(chip, self, axes)
        checks.require_rank([self.rank], grad)
        windows = adaptive(self, axes, grad.shape[-axes:])
        check_pooled(dt.FLOATS, self, windows if axes == 3 else None, grad)
        checks.require_dtype(dtypes_on(chip, index_dtypes), indices)
        checks.require_same_format(self, indices)
        if grad.shape[:-axes] != self.shape[:-axes]:
            # The source accepts this, and its kernel would read other tensors' memory.
            check_like(self, out)
            return Launch(partial(_read_out_of_bounds, grad, self), [], [out])
        return backward(grad, self, axes, indices, out)


_declare_adaptive("aclnnAdaptiveMaxPool2d", 2, dt.ALL_FLOATS, PerChip([dt.INT64], [dt.INT64]))
_declare_adaptive("aclnnAdaptiveMaxPool3d", 3, dt.FLOATS, NARROW_ON_910B)
_declare_adaptive_backward("aclnnAdaptiveMaxPool2dBackward", 2, PerChip(dt.INDEXES, dt.INDEXES))
_declare_adaptive_backward("aclnnAdaptiveMaxPool3dBackward", 3, NARROW_ON_910B)
