"""Average pooling, with sliding or adaptive windows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.cube import CubeMathType
from aclnn_py.abi.dtypes import Array, DType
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
    channels_first,
    checked_sliding,
    pooled,
    require_plain_planes,
    require_planes,
    sliding,
)
from aclnn_py.operators.resampling.separable import AxisMap, apply_maps, apply_transposed

_CUBE_NOTE = "the loss of precision that cubeMathType allows: sums are always float32"
_NOTE = "channels-last formats"
_OPTIONS = {"ceilMode": False, "countIncludePad": True, "divisorOverride": 0}
_DEFAULTS = {"stride": (), "padding": (0,), **_OPTIONS}


def _pooled(self: TensorArg, windows: Windows) -> Output:
    return pooled(channels_first(self), windows)._replace(format=self.format)


class _Average(NamedTuple):
    windows: Windows
    counts_padding: bool = False
    # What every sum is divided by, in place of its number of terms. 0 means none.
    divisor: int = 0
    dtypes: Sequence[DType] = dt.FLOATS

    def _map(self, axis: Sliding | Adaptive) -> AxisMap:
        positions, inside = axis.taps()
        terms = inside.sum(axis=1)
        if self.counts_padding and isinstance(axis, Sliding):
            terms = np.minimum(axis.size + axis.padding - axis.starts, axis.kernel)
        return AxisMap.from_taps(positions, inside / (1 if self.divisor else terms[:, None]))

    def forward(self, input: TensorArg, out: TensorArg) -> Launch:
        self._check(input, out)
        return self._launch(apply_maps, input, out)

    def backward(self, grad: TensorArg, input: TensorArg, out: TensorArg) -> Launch:
        self._check(input, grad)
        checks.require_output(like(input), out)
        return self._launch(apply_transposed, grad, out)

    def _check(self, input: TensorArg, result: TensorArg) -> None:
        checks.require_dtype(self.dtypes, input)
        checks.require_same_format(input, result)
        checks.require_output(_pooled(input, self.windows), result)

    def _launch(self, apply: Callable[..., Array], source: TensorArg, out: TensorArg) -> Launch:
        def kernel(values: Array) -> Array:
            maps = [self._map(axis) for axis in self.windows]
            return apply(values, maps, out.shape[-len(maps) :]) / (self.divisor or 1)

        return NOTHING if source.is_empty or out.is_empty else Launch(kernel, [source], [out])


def _sliding_rule(axes: int, chip: Chip, self: TensorArg, *options: Any) -> Output:
    kernel, stride, padding, ceil_mode, *_ = options
    return _pooled(
        self, sliding(channels_first(self), axes, kernel, stride, padding, (1,), ceil_mode)
    )


def _adaptive_rule(axes: int, chip: Chip, self: TensorArg, output_size: Shape) -> Output:
    return _pooled(self, adaptive(channels_first(self), axes, output_size, least=0))


def _require_image_format(*tensors: TensorArg) -> None:
    for tensor in tensors:
        checks.require_format([Format.NCL if tensor.rank == 3 else Format.NCHW], tensor)


def _check_cube_math_type(mode: int, largest: int) -> None:
    checks.require(0 <= mode <= largest, f"cubeMathType is {mode}; it must be in 0..{largest}")


def _runs_on_cube(self: TensorArg, windows: Sequence[Sliding], divisor: int) -> bool:
    """Whether the 910B pools by a convolution: small windows on a roughly square image."""
    sizes, kernel = [each.size for each in windows], [each.kernel for each in windows]
    is_small = (math.prod(kernel) <= 255 or max(kernel) <= 20) and abs(divisor) <= 255
    is_global = sizes == kernel and not any(each.padding for each in windows)
    is_plain = not (self.is_empty or is_global or windows[0].ceil_mode)
    return is_plain and is_small and max(sizes) < 2 * min(sizes) and self.shape[-3] < 2**16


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
    require_planes(self, 2)
    windows = checked_sliding(self, 2, kernel, stride, padding, (1,), ceil_mode)
    if not chip.is_950 and self.dtype is dt.FLOAT32 and _runs_on_cube(self, windows, divisor):
        checks.require(
            cube_math_type in (CubeMathType.KEEP_DTYPE, CubeMathType.USE_FP16),
            f"cubeMathType is {cube_math_type}; for these windows in float32 it must be 0 or 2",
        )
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
    require_planes(self, 2)
    windows = checked_sliding(self, 2, kernel, stride or (), padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator(
    "aclnnAvgPool3d",
    partial(_sliding_rule, 3),
    dtypes=dt.FLOATS,
    checks="main",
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
    require_plain_planes(self, 3)
    windows = checked_sliding(channels_first(self), 3, kernel, stride, padding, (1,), ceil_mode)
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
    require_planes(self, 3)
    windows = checked_sliding(self, 3, kernel, stride, padding, (1,), ceil_mode)
    return _Average(windows, counts_padding, divisor).backward(grad, self, out)


@operator("aclnnAdaptiveAvgPool2d", partial(_adaptive_rule, 2), dtypes=dt.FLOATS, checks="main")
def adaptive_avg_pool2d(chip: Chip, self: TensorArg, output_size: Shape, out: TensorArg) -> Launch:
    _require_image_format(self, out)
    require_plain_planes(self, 2)
    message = f"self is {self.shape}; the 950 takes no empty image"
    checks.require(not chip.is_950 or 0 not in self.shape[-2:], message)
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


@operator("aclnnAdaptiveAvgPool2dBackward", like_second, dtypes=dt.FLOATS, checks="main")
def adaptive_avg_pool2d_backward(
    chip: Chip, grad: TensorArg, self: TensorArg, out: TensorArg
) -> Launch:
    return _Average(_windows_of(grad, self, 2, least=0)).backward(grad, self, out)


@operator("aclnnAdaptiveAvgPool3dBackward", like_second, dtypes=dt.ALL_FLOATS, checks="main")
def adaptive_avg_pool3d_backward(
    chip: Chip, grad: TensorArg, self: TensorArg, out: TensorArg
) -> Launch:
    windows = _windows_of(grad, self, 3, least=1)
    message = f"self is {self.shape}; only its first axis may be empty, and only on the 950"
    checks.require(0 not in self.shape[chip.is_950 :], message)
    dtypes = dt.ALL_FLOATS if grad.shape[-3:] == (1, 1, 1) else dt.FLOATS
    return _Average(windows, dtypes=dtypes).backward(grad, self, out)


def _windows_of(grad: TensorArg, self: TensorArg, axes: int, least: int) -> Windows:
    require_plain_planes(self, axes)
    checks.require_rank([self.rank], grad)
    return adaptive(channels_first(self), axes, grad.shape[-axes:], least)
