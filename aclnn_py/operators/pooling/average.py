"""Average pooling, with sliding or adaptive windows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output, like, like_second
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.pooling.windows import (
    Adaptive,
    Sliding,
    Windows,
    adaptive,
    checked_sliding,
    pooled,
    require_planes,
    sliding,
)
from aclnn_py.operators.resampling.separable import AxisMap, apply_maps, apply_transposed

_NOTE = "channels-last formats"
_CUBE_NOTE = "the loss of precision that cubeMathType allows: sums are always float32"
_OPTIONS = {"ceilMode": False, "countIncludePad": True, "divisorOverride": 0}
_DEFAULTS = {"stride": (), "padding": (0,), **_OPTIONS}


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
        checks.require_output(like(input), out)
        return self._launch(apply_transposed, grad, out)

    def _check(self, input: TensorArg, result: TensorArg) -> None:
        checks.require_dtype(dt.FLOATS, input)
        checks.require_same_format(input, result)
        checks.require_output(pooled(input, self.windows), result)

    def _launch(self, apply: Callable[..., Array], source: TensorArg, out: TensorArg) -> Launch:
        def kernel(values: Array) -> Array:
            maps = [self._map(axis) for axis in self.windows]
            return apply(values, maps, out.shape[-len(maps) :]) / (self.divisor or 1)

        return NOTHING if source.is_empty or out.is_empty else Launch(kernel, [source], [out])


def _sliding_rule(axes: int, chip: Chip, self: TensorArg, *options: Any) -> Output:
    kernel, stride, padding, ceil_mode, *_ = options
    return pooled(self, sliding(self, axes, kernel, stride, padding, (1,), ceil_mode))


def _adaptive_rule(axes: int, chip: Chip, self: TensorArg, output_size: Shape) -> Output:
    return pooled(self, adaptive(self, axes, output_size, least=0))


def _require_image_format(*tensors: TensorArg) -> None:
    for tensor in tensors:
        checks.require_format([Format.NCL if tensor.rank == 3 else Format.NCHW], tensor)


def _check_cube_math_type(mode: int, largest: int) -> None:
    checks.require(0 <= mode <= largest, f"cubeMathType is {mode}; it must be in 0..{largest}")


@operator(
    "aclnnAvgPool2d",
    partial(_sliding_rule, 2),
    dtypes=dt.FLOATS,
    checks="main",
    note=_CUBE_NOTE,
    defaults={"strides": (), "paddings": (0,), **_OPTIONS},
)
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
    windows = checked_sliding(self, 2, kernel, stride, padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).forward(self, out)


@operator(
    "aclnnAvgPool2dBackward",
    like_second,
    dtypes=dt.FLOATS,
    checks="main",
    note=_CUBE_NOTE,
    defaults=_DEFAULTS,
)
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
    windows = checked_sliding(self, 2, kernel, stride or (), padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator(
    "aclnnAvgPool3d",
    partial(_sliding_rule, 3),
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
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
    windows = checked_sliding(self, 3, kernel, stride, padding, (1,), ceil_mode)
    checks.require(
        all(each.kernel <= each.size for each in windows),
        f"kernelSize is {kernel}; it must fit in self, {self.shape}, without the padding",
    )
    return _Average(windows, counts_padding, divisor).forward(self, out)


@operator(
    "aclnnAvgPool3dBackward",
    like_second,
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
    defaults=_DEFAULTS,
)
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
    windows = checked_sliding(self, 3, kernel, stride, padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator("aclnnAdaptiveAvgPool2d", partial(_adaptive_rule, 2), dtypes=dt.FLOATS, checks="main")
def adaptive_avg_pool2d(chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg) -> Launch:
    _require_image_format(self, out)
    require_planes(self, 2)
    windows = adaptive(self, 2, output_size, least=0 if chip.is_950 else 1)
    return _Average(windows).forward(self, out)


@operator(
    "aclnnAdaptiveAvgPool3d",
    partial(_adaptive_rule, 3),
    dtypes=dt.FLOATS,
    checks="main",
    note=_NOTE,
)
def adaptive_avg_pool3d(chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg) -> Launch:
    require_planes(self, 3)
    checks.require(chip.is_950 or not self.is_empty, "self is an empty batch; the 910B takes none")
    return _Average(adaptive(self, 3, output_size)).forward(self, out)


def _declare_adaptive_backward(name: str, axes: int) -> None:
    @operator(name, like_second, dtypes=dt.FLOATS, checks="main", note=_NOTE)
    def plan(chip: Chip, grad: TensorArg, self: TensorArg, out: TensorArg) -> Launch:
        require_planes(self, axes)
        checks.require_rank([self.rank], grad)
        windows = adaptive(self, axes, grad.shape[-axes:], least=0 if axes == 2 else 1)
        return _Average(windows).backward(grad, self, out)


_declare_adaptive_backward("aclnnAdaptiveAvgPool2dBackward", 2)
_declare_adaptive_backward("aclnnAdaptiveAvgPool3dBackward", 3)
