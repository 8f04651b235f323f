"""Resizing the axes after the channels, and its gradient.

Coordinates are computed in float32, as on the chip, since rounding decides what is nearest.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.formats import Format
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.resampling.separable import AxisMap, apply_maps, apply_transposed

_NOTE = "channels-last formats"


class _Axis(NamedTuple):
    size: int
    resized: int
    # The caller's own factor, which overrides resized / size if it is positive.
    scale: float
    align_corners: bool

    @property
    def step(self) -> np.float32:
        """How far the input moves for each element of the output."""
        if self.align_corners:
            return np.float32((self.size - 1) / (self.resized - 1) if self.resized > 1 else 0)
        return np.float32(1 / self.scale if self.scale > 0 else self.size / self.resized)

    def coordinates(self, shift: float) -> Array:
        """A column: where in the input each output index lies, once moved by `shift`."""
        return (np.arange(self.resized, dtype=np.float32)[:, None] + np.float32(shift)) * self.step

    def centres(self) -> Array:
        return (
            self.coordinates(0) if self.align_corners else self.coordinates(0.5) - np.float32(0.5)
        )

    def taps(self, positions: Array, weights: Array) -> AxisMap:
        return AxisMap.from_taps(np.clip(positions, 0, self.size - 1).astype(np.int64), weights)


def _triangle(distance: Array) -> Array:
    return np.asarray(np.maximum(1 - np.abs(distance), 0))


def _cubic(distance: Array, a: float) -> Array:
    d = np.abs(distance.astype(np.float64))
    near, far = ((a + 2) * d - (a + 3)) * d * d + 1, a * (((d - 5) * d + 8) * d - 4)
    return np.where(d < 1, near, np.where(d < 2, far, 0))


def _nearest(axis: _Axis, shift: float = 0) -> AxisMap:
    return axis.taps(np.floor(axis.coordinates(shift)), np.ones((axis.resized, 1)))


def _linear(axis: _Axis) -> AxisMap:
    if axis.size == axis.resized:
        axis = axis._replace(scale=1)
    centres = np.maximum(axis.centres(), 0)
    positions = np.floor(centres) + np.arange(2)
    return axis.taps(positions, _triangle(positions - centres))


def _bicubic(axis: _Axis) -> AxisMap:
    positions = np.floor(axis.centres()) + np.arange(-1, 3)
    return axis.taps(positions, _cubic(positions - axis.centres(), a=-0.75))


def _antialiased(axis: _Axis, weigh: Callable[[Array], Array], radius: int) -> AxisMap:
    """When shrinking, the filter widens so that every input element counts."""
    widening = max(float(axis.step), 1)
    reach = math.ceil(radius * widening) + 1
    centres = axis.coordinates(0.5)
    positions = np.floor(centres) + np.arange(-reach, reach + 1)
    weights = weigh((positions + 0.5 - centres) / widening) * (
        (positions >= 0) & (positions < axis.size)
    )
    totals = weights.sum(axis=1, keepdims=True)
    return axis.taps(positions, weights / np.where(totals == 0, 1, totals))


class _Mode(NamedTuple):
    map_of: Callable[[_Axis], AxisMap]
    has_align_corners: bool = True


_NEAREST = _Mode(_nearest, has_align_corners=False)
_EXACT = _Mode(partial(_nearest, shift=0.5), has_align_corners=False)
_LINEAR = _Mode(_linear)
_CUBIC = _Mode(_bicubic)
_LINEAR_AA = _Mode(partial(_antialiased, weigh=_triangle, radius=1))
_CUBIC_AA = _Mode(partial(_antialiased, weigh=partial(_cubic, a=-0.5), radius=2))


def _resized(chip: Chip, self: TensorArg, output_size: Shape, *options: float) -> Output:
    return Output((*self.shape[:2], *output_size), self.dtype)


def _original(
    chip: Chip, grad: TensorArg, output_size: Shape, input_size: Shape, *options: float
) -> Output:
    return Output(input_size, grad.dtype)


def _defaults(name: str) -> dict[str, Any]:
    """No scales, which aclnnUpsampleLinear1d alone must be told with -1."""
    signature = bundled_index().find(name)
    names = [parameter.name for parameter in signature.parameters] if signature else []
    no_scale = -1.0 if name == "aclnnUpsampleLinear1d" else 0.0
    options = [each for each in names if each.startswith(("scale", "align"))]
    return {each: False if each == "alignCorners" else no_scale for each in options}


def _axes(
    chip: Chip,
    mode: _Mode,
    dtypes: Sequence[DType],
    rank: int,
    original: TensorArg,
    resized: TensorArg,
    output_size: Shape,
    options: Sequence[float],
) -> list[_Axis]:
    """`options` are alignCorners, if the mode has it, and then the scales, if the operator does."""
    checks.require_dtype(dtypes, original, resized)
    checks.require_same_dtype(original, resized)
    checks.require_rank([rank], original, resized)
    checks.require_plain_format(original, resized)
    if {original.format, resized.format} & {Format.NHWC, Format.NDHWC}:
        raise not_emulated("upsampling in a channels-last format")
    checks.require(
        len(output_size) == rank - 2 and min(output_size) > 0,
        f"outputSize is {output_size}; it must have {rank - 2} positive entries",
    )
    checks.require_shape(_resized(chip, original, output_size).shape, resized)
    message = f"{original.name} is {original.shape}; only its batch axis may be empty"
    checks.require(0 not in original.shape[1:], message)
    align_corners, *scales = options if mode.has_align_corners else (False, *options)
    rows = zip(original.shape[2:], output_size, scales or [0.0] * (rank - 2), strict=True)
    return [_Axis(*row, bool(align_corners)) for row in rows]


def _any_scale(chip: Chip, axis: _Axis) -> None:
    pass


def _no_negative_scale(chip: Chip, axis: _Axis) -> None:
    checks.require(axis.scale >= 0, f"a scale is {axis.scale}; use 0 for none")


def _matching_scale(chip: Chip, axis: _Axis, slack: float = 0, zero_is_none: bool = False) -> None:
    if chip.is_950 or axis.scale < 0 or (zero_is_none and axis.scale == 0):
        return
    least, most = (np.floor(axis.size * (axis.scale + each)) for each in (-slack, slack))
    message = f"a scale of {axis.scale} does not take {axis.size} elements to {axis.resized}"
    checks.require(least <= axis.resized <= most, message)


def _forward(
    name: str,
    rank: int,
    mode: _Mode,
    dtypes: DTypes = dt.FLOATS,
    check_scale: Callable[[Chip, _Axis], None] = _any_scale,
) -> None:
    @operator(name, _resized, dtypes=dtypes, checks="main", note=_NOTE, defaults=_defaults(name))
    def plan(chip: Chip, self: TensorArg, output_size: Shape, *rest: Any) -> Launch:
        *options, out = rest
        axes = _axes(chip, mode, dtypes_on(chip, dtypes), rank, self, out, output_size, options)
        for axis in axes:
            check_scale(chip, axis)

        def kernel(values: Array) -> Array:
            return apply_maps(values, [mode.map_of(axis) for axis in axes], output_size)

        return NOTHING if self.is_empty else Launch(kernel, [self], [out])


def _backward(name: str, rank: int, mode: _Mode, dtypes: Sequence[DType] = dt.FLOATS) -> None:
    @operator(name, _original, dtypes=dtypes, checks="main", note=_NOTE, defaults=_defaults(name))
    def plan(
        chip: Chip, grad: TensorArg, output_size: Shape, input_size: Shape, *rest: Any
    ) -> Launch:
        *options, out = rest
        checks.require_shape(input_size, out)
        axes = _axes(chip, mode, dtypes, rank, out, grad, output_size, options)

        def kernel(values: Array) -> Array:
            return apply_transposed(values, [mode.map_of(axis) for axis in axes], input_size[2:])

        return NOTHING if grad.is_empty else Launch(kernel, [grad], [out])


_PIXELS = (*dt.ALL_FLOATS, dt.UINT8)
_EXACT_DTYPES = PerChip((*dt.FLOATS, dt.UINT8), dt.FLOATS)

_forward("aclnnUpsampleNearest1d", 3, _NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest1dV2", 3, _NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest2d", 4, _NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest2dV2", 4, _NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest3d", 5, _NEAREST, PerChip(dt.ALL_FLOATS, _PIXELS))
_forward("aclnnUpsampleNearestExact1d", 3, _EXACT, _EXACT_DTYPES)
_forward("aclnnUpsampleNearestExact2d", 4, _EXACT, _EXACT_DTYPES)
_forward("aclnnUpsampleNearestExact3d", 5, _EXACT)
_forward("aclnnUpsampleLinear1d", 3, _LINEAR, check_scale=_matching_scale)
_forward("aclnnUpsampleBilinear2d", 4, _LINEAR, check_scale=_no_negative_scale)
_forward("aclnnUpsampleTrilinear3d", 5, _LINEAR, PerChip(dt.ALL_FLOATS, dt.FLOATS))
_forward(
    "aclnnUpsampleBicubic2d",
    4,
    _CUBIC,
    check_scale=partial(_matching_scale, slack=1e-5, zero_is_none=True),
)
_forward("aclnnUpsampleBilinear2dAA", 4, _LINEAR_AA, check_scale=_no_negative_scale)
_forward("aclnnUpsampleBicubic2dAA", 4, _CUBIC_AA)

_backward("aclnnUpsampleNearest1dBackward", 3, _NEAREST, dt.ALL_FLOATS)
_backward("aclnnUpsampleNearest2dBackward", 4, _NEAREST)
_backward("aclnnUpsampleNearest3dBackward", 5, _NEAREST, dt.ALL_FLOATS)
_backward("aclnnUpsampleNearestExact1dBackward", 3, _EXACT)
_backward("aclnnUpsampleNearestExact2dBackward", 4, _EXACT)
_backward("aclnnUpsampleNearestExact3dBackward", 5, _EXACT)
_backward("aclnnUpsampleLinear1dBackward", 3, _LINEAR)
_backward("aclnnUpsampleBilinear2dBackwardV2", 4, _LINEAR)
_backward("aclnnUpsampleTrilinear3dBackward", 5, _LINEAR, dt.ALL_FLOATS)
_backward("aclnnUpsampleBicubic2dBackward", 4, _CUBIC)
_backward("aclnnUpsampleBilinear2dAABackward", 4, _LINEAR_AA)
_backward("aclnnUpsampleBicubic2dAAGrad", 4, _CUBIC_AA)
