"""Average pooling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    by_position,
    changed,
    parameter_names,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected, cancelling
from aclnn_py.operators.pooling.samples.shared import (
    PLANES,
    VOLUMES,
    Geometry,
    Ranges,
    adaptive_ranges,
    adaptive_shapes,
    each_window,
    shape_after,
    sliding_ranges,
)


def _averaging(
    shape: Shape, windows: Ranges, counted_padding: Sequence[int] = (0,), divisor: int = 0
) -> Array:
    """The matrix that takes a flat channel to its windows' averages."""
    sizes = np.array(shape[-len(windows) :])
    rows = []
    for points, inside in each_window(shape, windows):
        in_padded = (np.array(points) < sizes + counted_padding) & (
            np.array(points) >= np.negative(counted_padding)
        )
        row = np.zeros(sizes.prod())
        row[inside] = 1 / (divisor or in_padded.all(axis=1).sum())
        rows.append(row)
    return np.array(rows)


def _times(values: Array, matrix: Array, out: Array) -> Close:
    return cancelling((values.reshape(-1, len(matrix)) @ matrix).reshape(out.shape))


def _declare_avg_pool(op: str, backward_op: str, axes: int) -> None:
    backward_out = parameter_names(backward_op)[-1]

    def matrix(a: Arguments, options: Sequence[Any]) -> Array:
        geometry = Geometry(a.self.shape, *options[:4])
        counted = geometry.padding if a.countIncludePad else [0]
        return _averaging(a.self.shape, sliding_ranges(geometry, axes), counted, a.divisorOverride)

    def reference(a: Arguments) -> Expected:
        return {"out": _times(a.self, matrix(a, a.in_order()[1:]).T, a.out)}

    def backward_reference(a: Arguments) -> Expected:
        return {backward_out: _times(a.gradOutput, matrix(a, a.in_order()[2:]), a.self)}

    def sampler(name: str, out: str, chip: Chip) -> Iterator[Case]:
        geometries = PLANES if axes == 2 else VOLUMES
        for geometry, dtype in zip(geometries[::-1], dt.FLOATS[::-1], strict=True):
            x = tensor(geometry.shape, dtype)
            pooled = tensor(shape_after(geometry.shape, sliding_ranges(geometry, axes)), dtype)
            options = [*geometry[1:5], True, 0] + [0] * (axes == 2)
            case = (
                by_position(name, "", x, *options, pooled)
                if name == op
                else by_position(name, "", pooled, x, *options, x)
            )
            yield case
        yield accepted(case, "padding does not count", countIncludePad=False)
        yield accepted(case, "a fixed divisor", divisorOverride=-3)
        yield refused(case, "a kernel of zero", kernelSize=[0])
        if axes == 2:
            yield refused(case, "format ND", self=tensor(geometry.shape, format="ND"))
            yield refused(case, "an unknown cubeMathType", cubeMathType=5)
        elif name == op:
            yield refused(case, "a kernel that fits only with padding", kernelSize=[4], padding=[1])
        if name == "aclnnAvgPool2d":
            on_cube = accepted(case, "", ceilMode=False, out=tensor((2, 2, 3, 3)))
            yield changed(on_cube, 0 if chip.is_950 else INVALID, "HF32", cubeMathType=3)
        yield reshaped(case, self=(2,) * (axes + 3))
        yield retyped(case, **{out: "float16"})
        yield reshaped(case, self=(2, 0, *geometry.shape[2:]))
        yield from usual_faults(case, "self", out)

    samples(op, reference)(partial(sampler, op, "out"))
    samples(backward_op, backward_reference)(partial(sampler, backward_op, backward_out))


def _declare_adaptive_avg_pool(op: str, backward_op: str, axes: int) -> None:
    shape, numbers, pooled = adaptive_shapes(axes)

    def matrix(result: Array) -> Array:
        return _averaging(shape, adaptive_ranges(shape, result.shape[-axes:]))

    @samples(op, lambda a: {"out": _times(a.self, matrix(a.out).T, a.out)})
    def forward(chip: Chip) -> Iterator[Case]:
        for dtype in dt.FLOATS:
            case = by_position(op, "", tensor(shape, dtype), numbers, tensor(pooled, dtype))
            yield case
        yield refused(case, "one size for several axes", outputSize=[3])
        yield relabelled(reshaped(case, self=(2,) * (axes + 3)), self="NCHW")
        if axes == 3:
            empty = {"self": tensor((0, *shape[1:]), dtype), "out": tensor((0, *pooled[1:]), dtype)}
            yield changed(case, 0 if chip.is_950 else INVALID, "an empty batch", **empty)
        elif chip.is_950:
            yield reshaped(case, self=(2, 2, 0, 3))
        yield from usual_faults(case, "self", "out")

    @samples(backward_op, lambda a: {"out": _times(a.gradOutput, matrix(a.gradOutput), a.out)})
    def backward(chip: Chip) -> Iterator[Case]:
        for dtype in dt.FLOATS:
            case = valid(
                gradOutput=tensor(pooled, dtype),
                self=tensor(shape, dtype),
                out=tensor(shape, dtype),
            )
            yield case
        yield reshaped(case, self=(3, 3))
        yield reshaped(case, gradOutput=(3, 3))
        wide = retyped(case, **dict.fromkeys(case.args, "float64"))
        yield wide
        if axes == 3:
            yield accepted(
                wide, "float64 for one window", gradOutput=tensor((2, 2, 1, 1, 1), "float64")
            )
            yield reshaped(case, **dict.fromkeys(case.args, (2, 0, 1, 1, 1)))
        else:
            yield relabelled(case, 0, **dict.fromkeys(case.args, "NHWC"))
        yield from usual_faults(case, "self", "out")


_declare_avg_pool("aclnnAvgPool2d", "aclnnAvgPool2dBackward", 2)
_declare_avg_pool("aclnnAvgPool3d", "aclnnAvgPool3dBackward", 3)
_declare_adaptive_avg_pool("aclnnAdaptiveAvgPool2d", "aclnnAdaptiveAvgPool2dBackward", 2)
_declare_adaptive_avg_pool("aclnnAdaptiveAvgPool3d", "aclnnAdaptiveAvgPool3dBackward", 3)
