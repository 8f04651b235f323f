"""Average pooling, with sliding or adaptive windows."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.windows import (
    Adaptive,
    Sliding,
    Windows,
    adaptive_windows,
    pooled_shape,
    require_planes,
    sliding_windows,
)
from aclnn_py.operators.resampling.separable import AxisMap, apply_maps, apply_transposed

_NOTE = "channels-last formats"
_CUBE_NOTE = "the loss of precision that cubeMathType allows: sums are always float32"


class _Average(NamedTuple):
    windows: Windows
    counts_padding: bool = False
    # What every sum is divided by, in place of its number of terms. 0 means none.
    divisor: int = 0

    def _map(self, axis: Sliding | Adaptive) -> AxisMap:
        positions, inside = axis.taps()
        counted = inside
        if self.counts_padding and isinstance(axis, Sliding):
            counted = positions < axis.size + axis.padding
        terms = 1 if self.divisor else counted.sum(axis=1, keepdims=True)
        return AxisMap.from_taps(positions, inside / terms)

    def forward(self, input: TensorArg, out: TensorArg) -> Launch:
        self._check(input, out)
        return self._launch(apply_maps, input, out)

    def backward(self, grad: TensorArg, input: TensorArg, out: TensorArg) -> Launch:
        self._check(input, grad)
        checks.require_same_dtype(grad, out)
        checks.require_same_shape(input, out)
        return self._launch(apply_transposed, grad, out)

    def _check(self, input: TensorArg, pooled: TensorArg) -> None:
        checks.require_dtype(dt.FLOATS, input)
        checks.require_same_dtype(input, pooled)
        checks.require_same_format(input, pooled)
        checks.require_shape(pooled_shape(input, self.windows), pooled)

    def _launch(self, apply: Callable[..., Array], source: TensorArg, out: TensorArg) -> Launch:
        def kernel(values: Array) -> Array:
            maps = [self._map(axis) for axis in self.windows]
            return apply(values, maps, out.shape[-len(maps) :]) / (self.divisor or 1)

        return NOTHING if source.is_empty or out.is_empty else Launch(kernel, [source], [out])


def _require_image_format(*tensors: TensorArg) -> None:
    for tensor in tensors:
        checks.require_format([Format.NCL if tensor.rank == 3 else Format.NCHW], tensor)


def _check_cube_math_type(mode: int, largest: int) -> None:
    checks.require(0 <= mode <= largest, f"cubeMathType is {mode}; it must be in 0..{largest}")


@operator("aclnnAvgPool2d", dtypes=dt.FLOATS, checks="main", note=_CUBE_NOTE)
def avg_pool2d(
    chip: Chip,
    self: TensorArg,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int,
    cube_math_type: int,
    out: TensorArg,
) -> Launch:
    _require_image_format(self, out)
    _check_cube_math_type(cube_math_type, largest=4)
    windows = sliding_windows(self, 2, kernel, stride, padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).forward(self, out)


@operator("aclnnAvgPool2dBackward", dtypes=dt.FLOATS, checks="main", note=_CUBE_NOTE)
def avg_pool2d_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    kernel: Shape,
    stride: Shape | None,
    padding: Shape,
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int,
    cube_math_type: int,
    out: TensorArg,
) -> Launch:
    _require_image_format(grad, self, out)
    _check_cube_math_type(cube_math_type, largest=3)
    windows = sliding_windows(self, 2, kernel, stride or (), padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator("aclnnAvgPool3d", dtypes=dt.FLOATS, checks="main", note=_NOTE)
def avg_pool3d(
    chip: Chip,
    self: TensorArg,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int,
    out: TensorArg,
) -> Launch:
    windows = sliding_windows(self, 3, kernel, stride, padding, (1,), ceil_mode)
    checks.require(
        all(each.kernel <= each.size for each in windows),
        f"kernelSize is {kernel}; it must fit in self, {self.shape}, without the padding",
    )
    return _Average(windows, counts_padding, divisor).forward(self, out)


@operator("aclnnAvgPool3dBackward", dtypes=dt.FLOATS, checks="main", note=_NOTE)
def avg_pool3d_backward(
    chip: Chip,
    grad: TensorArg,
    self: TensorArg,
    kernel: Shape,
    stride: Shape,
    padding: Shape,
    ceil_mode: bool,
    counts_padding: bool,
    divisor: int,
    out: TensorArg,
) -> Launch:
    windows = sliding_windows(self, 3, kernel, stride, padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator("aclnnAdaptiveAvgPool2d", dtypes=dt.FLOATS, checks="main")
def adaptive_avg_pool2d(chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg) -> Launch:
    _require_image_format(self, out)
    require_planes(self, 2)
    windows = adaptive_windows(self, 2, output_size, least=0 if chip.is_950 else 1)
    return _Average(windows).forward(self, out)


@operator("aclnnAdaptiveAvgPool3d", dtypes=dt.FLOATS, checks="main", note=_NOTE)
def adaptive_avg_pool3d(chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg) -> Launch:
    require_planes(self, 3)
    checks.require(chip.is_950 or not self.is_empty, "self is an empty batch; the 910B takes none")
    return _Average(adaptive_windows(self, 3, output_size)).forward(self, out)


def _declare_adaptive_backward(name: str, axes: int) -> None:
    @operator(name, dtypes=dt.FLOATS, checks="main", note=_NOTE)
    def plan(chip: Chip, grad: TensorArg, self: TensorArg, out: TensorArg) -> Launch:
        require_planes(self, axes)
        checks.require_rank([self.rank], grad)
        windows = adaptive_windows(self, axes, grad.shape[-axes:], least=0 if axes == 2 else 1)
        return _Average(windows).backward(grad, self, out)


_declare_adaptive_backward("aclnnAdaptiveAvgPool2dBackward", 2)
_declare_adaptive_backward("aclnnAdaptiveAvgPool3dBackward", 3)
