"""Upsampling. The reference builds each axis's matrix entry by entry, in exact fractions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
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


def _weight(distance: Fraction, cubic_a: float | None) -> float:
    d = float(abs(distance))
    if cubic_a is None:
        return max(1 - d, 0)
    if d <= 1:
        return (cubic_a + 2) * d**3 - (cubic_a + 3) * d**2 + 1
    return cubic_a * (d - 1) * (d - 2) ** 2 if d < 2 else 0


def _matrix(op: str, size: int, resized: int, scale: float, align_corners: bool) -> Array:
    step = 1 / Fraction(scale) if scale else Fraction(size, resized)
    if align_corners:
        step = Fraction(size - 1, resized - 1)
    matrix = np.zeros((resized, size))
    for i, row in enumerate(matrix):
        centre = (i + _HALF) * step - _HALF
        if "Nearest" in op:
            row[min(math.floor((i + _HALF * ("Exact" in op)) * step), size - 1)] = 1
        elif "AA" in op:
            row[:] = [
                _weight((j - centre) / max(step, Fraction(1)), -0.5 if "cubic" in op else None)
                for j in range(size)
            ]
            row /= row.sum()
        else:
            centre = i * step if align_corners else centre
            for j in range(-2, size + 2):
                row[min(max(j, 0), size - 1)] += _weight(
                    j - centre, -0.75 if "cubic" in op else None
                )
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
        for axis in range(-axes, 0):
            scale = a[scale_names[axis]] if scale_names else 0
            matrix = _matrix(
                op,
                shape[axis],
                resized_shape[axis],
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
        yield retyped(case, INVALID, "dtypes differ", **{result: "float16"})
        yield relabelled(case, INVALID, "NC1HWC0", source)
        if axes == 2:
            yield relabelled(case, NOT_EMULATED, "NHWC", source, result)
        if not is_backward:
            yield reshaped(case, INVALID, "other channels", **{result: (1, 3, *resized_shape[2:])})
            no_channels = {source: (1, 0, *shape[2:]), result: (1, 0, *resized_shape[2:])}
            yield reshaped(case, INVALID, "no channels", **no_channels)


_PIXELS = (*dt.ALL_FLOATS, dt.UINT8)

_declare("aclnnUpsampleBicubic2d")
_declare("aclnnUpsampleBicubic2dAA")
_declare("aclnnUpsampleBicubic2dAAGrad")
_declare("aclnnUpsampleBicubic2dBackward")
_declare("aclnnUpsampleBilinear2d")
_declare("aclnnUpsampleBilinear2dAA")
_declare("aclnnUpsampleBilinear2dAABackward")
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
