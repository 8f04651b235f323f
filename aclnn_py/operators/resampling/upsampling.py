"""Resizing the axes after the channels, and its gradient."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.formats import CHANNELS_LAST
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import DTypes, PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ, not_emulated
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.resampling.filters import (
    CUBIC,
    CUBIC_AA,
    EXACT,
    LINEAR,
    LINEAR_AA,
    NEAREST,
    Axis,
    Mode,
)
from aclnn_py.operators.resampling.separable import apply_maps, apply_transposed

_NOTE = "channels-last formats"
_LARGEST_FACTOR = 50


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
    mode: Mode,
    dtypes: Sequence[DType],
    rank: int,
    original: TensorArg,
    resized: TensorArg,
    output_size: Shape,
    options: Sequence[float],
) -> list[Axis]:
    """`options` are alignCorners, if the mode has it, and then the scales, if the operator does."""
    checks.require_dtype(dtypes, original, resized)
    checks.require_same_dtype(original, resized)
    checks.require_rank([rank], original, resized)
    checks.require_plain_format(original, resized)
    if original.format in CHANNELS_LAST or resized.format in CHANNELS_LAST:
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
    return [Axis(*row, bool(align_corners)) for row in rows]


ScaleCheck: TypeAlias = Callable[[Chip, Axis], None]


def _no_negative_scale(chip: Chip, axis: Axis) -> None:
    checks.require(axis.scale >= 0, f"a scale is {axis.scale}; use 0 for none")


def _matching_scale(chip: Chip, axis: Axis, slack: float = 0, zero_is_none: bool = False) -> None:
    if chip.is_950 or axis.scale < 0 or (zero_is_none and axis.scale == 0):
        return
    least, most = (np.floor(axis.size * (axis.scale + each)) for each in (-slack, slack))
    message = f"a scale of {axis.scale} does not take {axis.size} elements to {axis.resized}"
    checks.require(least <= axis.resized <= most, message)


def _shrinks_little(chip: Chip, axis: Axis, *, in_integers: bool = False) -> None:
    factor = axis.size // axis.resized if in_integers and not axis.scale > 0 else axis.shrinking
    if factor > _LARGEST_FACTOR and not chip.is_950:
        raise Refusal(
            f"an axis shrinks {factor:g} times; with antialiasing, the 910B's limit is "
            f"{_LARGEST_FACTOR}"
        )


def _grows_little(
    chip: Chip, axis: Axis, limit: int = _LARGEST_FACTOR, on_950: bool = True
) -> None:
    if axis.shrinking < 1 / limit and (on_950 or not chip.is_950):
        raise Refusal(
            f"an axis of {axis.size} grows to {axis.resized}, with a scale of {axis.scale}; this "
            f"gradient takes a factor of {limit} at most"
        )


def _judged(
    chip: Chip, axes: list[Axis], scale_checks: Sequence[ScaleCheck], copies_on: str
) -> list[Axis]:
    """`copies_on` is the chip that ignores the scales where no size changes."""
    for check, axis in itertools.product(scale_checks, axes):
        check(chip, axis)
    if chip.family == copies_on and all(axis.size == axis.resized for axis in axes):
        return [axis._replace(scale=0, align_corners=False) for axis in axes]
    for axis in axes:
        if not axis.align_corners and axis.shrinking * axis.resized > 2**31:
            chip_may_differ(
                f"a scale of {axis.scale} gives positions past int32, where the chip's result is "
                "unknown. The emulator takes the input's edge"
            )
            break
    return axes


def _forward(
    name: str,
    rank: int,
    mode: Mode,
    dtypes: DTypes = dt.FLOATS,
    *scale_checks: ScaleCheck,
    copies_on: str = "",
) -> None:
    @operator(name, _resized, dtypes=dtypes, checks="main", note=_NOTE, defaults=_defaults(name))
    def plan(chip: Chip, self: TensorArg, output_size: Shape, *rest: Any) -> Launch:
        *options, out = rest
        axes = _axes(chip, mode, dtypes_on(chip, dtypes), rank, self, out, output_size, options)
        axes = _judged(chip, axes, scale_checks, copies_on)

        def kernel(values: Array) -> Array:
            maps = [mode.map_of(axis) for axis in axes]
            if not mode.selects:
                return apply_maps(values, maps, output_size)
            for axis, each in enumerate(reversed(maps), start=1):
                values = values.take(each.sources, -axis, mode="clip")
            return values

        return NOTHING if self.is_empty else Launch(kernel, [self], [out])


def _backward(
    name: str,
    rank: int,
    mode: Mode,
    dtypes: DTypes = dt.FLOATS,
    *scale_checks: ScaleCheck,
    copies_on: str = "",
    unlisted_on: str = "",
) -> None:
    @operator(
        name,
        _original,
        dtypes=dtypes,
        checks="main",
        note=_NOTE,
        defaults=_defaults(name),
        unlisted_on=unlisted_on,
    )
    def plan(
        chip: Chip, grad: TensorArg, output_size: Shape, input_size: Shape, *rest: Any
    ) -> Launch:
        *options, out = rest
        checks.require_shape(input_size, out)
        axes = _axes(chip, mode, dtypes_on(chip, dtypes), rank, out, grad, output_size, options)
        axes = _judged(chip, axes, scale_checks, copies_on)

        def kernel(values: Array) -> Array:
            return apply_transposed(values, [mode.map_of(axis) for axis in axes], input_size[2:])

        return NOTHING if grad.is_empty else Launch(kernel, [grad], [out])


_BOUNDED = (dt.FLOATS, _no_negative_scale, _grows_little)
_PIXELS = (*dt.ALL_FLOATS, dt.UINT8)
_EXACT_DTYPES = PerChip((*dt.FLOATS, dt.UINT8), dt.FLOATS)

_forward("aclnnUpsampleNearest1d", 3, NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest1dV2", 3, NEAREST, _PIXELS, copies_on="950")
_forward("aclnnUpsampleNearest2d", 4, NEAREST, _PIXELS)
_forward("aclnnUpsampleNearest2dV2", 4, NEAREST, _PIXELS, copies_on="950")
_forward("aclnnUpsampleNearest3d", 5, NEAREST, PerChip(dt.ALL_FLOATS, _PIXELS))
_forward("aclnnUpsampleNearestExact1d", 3, EXACT, _EXACT_DTYPES)
_forward("aclnnUpsampleNearestExact2d", 4, EXACT, _EXACT_DTYPES)
_forward("aclnnUpsampleNearestExact3d", 5, EXACT)
_forward("aclnnUpsampleLinear1d", 3, LINEAR, dt.FLOATS, _matching_scale)
_forward("aclnnUpsampleBilinear2d", 4, LINEAR, dt.ALL_FLOATS, _no_negative_scale)
_forward("aclnnUpsampleTrilinear3d", 5, LINEAR, PerChip(dt.ALL_FLOATS, dt.FLOATS))
_forward(
    "aclnnUpsampleBicubic2d",
    4,
    CUBIC,
    dt.FLOATS,
    partial(_matching_scale, slack=1e-5, zero_is_none=True),
)
_forward(
    "aclnnUpsampleBilinear2dAA",
    4,
    LINEAR_AA,
    dt.FLOATS,
    _no_negative_scale,
    partial(_shrinks_little, in_integers=True),
    copies_on="910B",
)
_forward("aclnnUpsampleBicubic2dAA", 4, CUBIC_AA, dt.FLOATS, _shrinks_little)

_backward("aclnnUpsampleNearest1dBackward", 3, NEAREST, dt.ALL_FLOATS)
_backward("aclnnUpsampleNearest2dBackward", 4, NEAREST)
_backward("aclnnUpsampleNearest3dBackward", 5, NEAREST, dt.ALL_FLOATS)
_backward("aclnnUpsampleNearestExact1dBackward", 3, EXACT, *_BOUNDED)
_backward("aclnnUpsampleNearestExact2dBackward", 4, EXACT, *_BOUNDED)
_backward("aclnnUpsampleNearestExact3dBackward", 5, EXACT)
_backward(
    "aclnnUpsampleLinear1dBackward",
    3,
    LINEAR,
    dt.FLOATS,
    partial(_grows_little, limit=500, on_950=False),
)
_backward("aclnnUpsampleBilinear2dBackward", 4, LINEAR, PerChip(dt.FLOATS_BUT_BF16, dt.FLOATS))
_backward("aclnnUpsampleBilinear2dBackwardV2", 4, LINEAR)
_backward("aclnnUpsampleTrilinear3dBackward", 5, LINEAR, dt.ALL_FLOATS, unlisted_on="950")
_backward("aclnnUpsampleBicubic2dBackward", 4, CUBIC)
_backward("aclnnUpsampleBilinear2dAABackward", 4, LINEAR_AA, *_BOUNDED, copies_on="910B")
_backward(
    "aclnnUpsampleBicubic2dAAGrad",
    4,
    CUBIC_AA,
    dt.FLOATS,
    _no_negative_scale,
    partial(_grows_little, on_950=False),
)
