"""Upsampling. The reference builds each axis's matrix row by row, in exact fractions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    by_position,
    changed,
    parameter_names,
    relabelled,
    reshaped,
    retyped,
    tensor,
    usual_faults,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, cancelling

_HALF = Fraction(1, 2)
_SIZES, _RESIZED = (2, 5, 3), [3, 2, 7]
# Factors that give the same sizes as _RESIZED, but other coordinates.
_SCALES = (1.75, 0.5, 2.5)
# The chip on which an operator ignores its scales if no size changes.
_COPIES = {
    "aclnnUpsampleNearest1dV2": "950",
    "aclnnUpsampleNearest2dV2": "950",
    "aclnnUpsampleBilinear2dAA": "910B",
    "aclnnUpsampleBilinear2dAABackward": "910B",
}
# A scale that goes too far, and the chips that refuse it.
_LIMITS = {
    "aclnnUpsampleBilinear2dAA": (0.01, ["910B"]),
    "aclnnUpsampleBicubic2dAA": (0.01, ["910B"]),
    "aclnnUpsampleBilinear2dAABackward": (51.0, ["910B", "950"]),
    "aclnnUpsampleBicubic2dAAGrad": (51.0, ["910B"]),
    "aclnnUpsampleNearestExact1dBackward": (51.0, ["910B", "950"]),
    "aclnnUpsampleNearestExact2dBackward": (51.0, ["910B", "950"]),
    "aclnnUpsampleLinear1dBackward": (501.0, ["910B"]),
}


def _weights(distances: Array, cubic_a: float | None) -> Array:
    d = np.abs(distances)
    if cubic_a is None:
        return np.asarray(np.maximum(1 - d, 0))
    near, far = (cubic_a + 2) * d**3 - (cubic_a + 3) * d**2 + 1, cubic_a * (d - 1) * (d - 2) ** 2
    return np.asarray(np.select([d <= 1, d < 2], [near, far]))


def _matrix(op: str, size: int, resized: int, scale: float, align_corners: bool) -> Array:
    step = 1 / Fraction(scale) if scale else Fraction(size, resized)
    if align_corners:
        step = Fraction(size - 1, resized - 1) if resized > 1 else Fraction(0)
    matrix = np.zeros((resized, size))
    cubic_a = (-0.5 if "AA" in op else -0.75) if "cubic" in op else None
    for i, row in enumerate(matrix):
        centre = i * step if align_corners and "AA" not in op else (i + _HALF) * step - _HALF
        if "Nearest" in op:
            row[min(math.floor((i + _HALF * ("Exact" in op)) * step), size - 1)] = 1
        elif "AA" in op:
            row[:] = _weights((np.arange(size) - float(centre)) / max(float(step), 1), cubic_a)
            row /= row.sum() or 1
        else:
            near = np.arange(-1, 3)
            places = np.clip(near + min(math.floor(centre), size), 0, size - 1)
            np.add.at(row, places, _weights(near - float(centre % 1), cubic_a))
    return matrix


def _declare(
    op: str, dtypes: Sequence[DType] = dt.FLOATS, on_950: Sequence[DType] | None = None
) -> None:
    names = parameter_names(op)
    axes = next(axes for axes in (1, 2, 3) if f"{axes}d" in op)
    is_backward = "inputSize" in names
    scale_names = [name for name in names if name.startswith("scale")]
    shape, resized_shape = (1, 2, *_SIZES[-axes:]), (1, 2, *_RESIZED[-axes:])

    def reference(a: Arguments) -> Expected:
        values = a.in_order()[0]
        is_copy = values.shape == a[names[-1]].shape and _COPIES.get(op) == a.chip.family
        for axis in range(-axes, 0):
            scale = a[scale_names[axis]] if scale_names and not is_copy else 0
            sizes = values.shape[axis], a[names[-1]].shape[axis]
            matrix = _matrix(
                op,
                *(sizes[::-1] if is_backward else sizes),
                max(scale, 0),
                getattr(a, "alignCorners", False),
            )
            values = np.moveaxis(
                np.moveaxis(values, axis, -1) @ (matrix if is_backward else matrix.T), -1, axis
            )
        if "Nearest" in op and not is_backward:
            return {names[-1]: Exact(values)}
        return {
            names[-1]: cancelling(
                values, dtype=dt.FLOAT32 if a.dtype_of(names[0]).bits == 64 else None
            )
        }

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        no_scale = -1.0 if "Linear1d" in op else 0.0
        options = [False] * ("alignCorners" in names) + [no_scale] * len(scale_names)
        for dtype in reversed(on_950 if chip.is_950 and on_950 else dtypes):
            x, resized = tensor(shape, dtype), tensor(resized_shape, dtype)
            if is_backward:
                case = by_position(op, "", resized, _RESIZED[-axes:], list(shape), *options, x)
            else:
                case = by_position(op, "", x, _RESIZED[-axes:], *options, resized)
            yield case
        if scale_names:
            yield changed(
                case, 0, "given scales", **dict(zip(scale_names, _SCALES[-axes:], strict=True))
            )
        if "alignCorners" in names:
            yield changed(case, 0, "aligned corners", alignCorners=True)
        if op == "aclnnUpsampleBilinear2d":
            yield changed(case, INVALID, "a negative scale", scalesH=-1.0)
        if op in ("aclnnUpsampleLinear1d", "aclnnUpsampleBicubic2d") and not chip.is_950:
            yield changed(
                case, INVALID, "a scale that gives another size", **{scale_names[-1]: 3.0}
            )
        yield changed(case, INVALID, "a size too many", outputSize=[1, *_RESIZED[-axes:]])
        yield from usual_faults(case, names[0], names[-1])
        source, result = names[0], names[-1]
        if op in _LIMITS:
            scale, refusing = _LIMITS[op]
            status = INVALID if chip.family in refusing else 0
            extreme = changed(case, status, f"a scale of {scale}", **{scale_names[-1]: scale})
            yield replace(extreme, values=False)
        if op in _COPIES:
            alike = reshaped(case, 0, **{source: shape, result: shape})
            scales = dict.fromkeys(scale_names, 1.125)
            yield accepted(alike, "scales, but the same size", outputSize=list(shape[2:]), **scales)
        yield retyped(case, INVALID, "dtypes differ", **{result: "float16"})
        yield relabelled(case, **{source: "NC1HWC0"})
        if axes == 2:
            yield relabelled(case, NOT_EMULATED, **{source: "NHWC", result: "NHWC"})
        if not is_backward:
            yield reshaped(case, INVALID, "other channels", **{result: (1, 3, *resized_shape[2:])})
            no_channels = {source: (1, 0, *shape[2:]), result: (1, 0, *resized_shape[2:])}
            yield reshaped(case, INVALID, "no channels", **no_channels)


_PIXELS = (*dt.ALL_FLOATS, dt.UINT8)

_declare("aclnnUpsampleBicubic2d")
_declare("aclnnUpsampleBicubic2dAA")
_declare("aclnnUpsampleBicubic2dAAGrad")
_declare("aclnnUpsampleBicubic2dBackward")
_declare("aclnnUpsampleBilinear2d", dt.ALL_FLOATS)
_declare("aclnnUpsampleBilinear2dAA")
_declare("aclnnUpsampleBilinear2dAABackward")
_declare("aclnnUpsampleBilinear2dBackward", dt.FLOATS_BUT_BF16, on_950=dt.FLOATS)
_declare("aclnnUpsampleBilinear2dBackwardV2")
_declare("aclnnUpsampleLinear1d")
_declare("aclnnUpsampleLinear1dBackward")
_declare("aclnnUpsampleNearest1d", _PIXELS)
_declare("aclnnUpsampleNearest1dBackward", dt.ALL_FLOATS)
_declare("aclnnUpsampleNearest1dV2", _PIXELS)
_declare("aclnnUpsampleNearest2d", _PIXELS)
_declare("aclnnUpsampleNearest2dBackward")
_declare("aclnnUpsampleNearest2dV2", _PIXELS)
_declare("aclnnUpsampleNearest3d", dt.ALL_FLOATS, on_950=_PIXELS)
_declare("aclnnUpsampleNearest3dBackward", dt.ALL_FLOATS)
_declare("aclnnUpsampleNearestExact1d", (*dt.FLOATS, dt.UINT8), on_950=dt.FLOATS)
_declare("aclnnUpsampleNearestExact1dBackward")
_declare("aclnnUpsampleNearestExact2d", (*dt.FLOATS, dt.UINT8), on_950=dt.FLOATS)
_declare("aclnnUpsampleNearestExact2dBackward")
_declare("aclnnUpsampleNearestExact3d")
_declare("aclnnUpsampleNearestExact3dBackward")
_declare("aclnnUpsampleTrilinear3d", dt.ALL_FLOATS, on_950=dt.FLOATS)
_declare("aclnnUpsampleTrilinear3dBackward", dt.ALL_FLOATS)
