"""Maximum and average pooling. The references visit each window in turn."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    absent,
    by_position,
    changed,
    parameter_names,
    tensor,
    tensor_of,
    usual_faults,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import (
    Arguments,
    Close,
    Exact,
    Expected,
    Holds,
    cancelling,
)
from aclnn_py.operators.kit.sampling.layers import FLOATS, INTEGERS, REALS
from aclnn_py.operators.kit.sampling.loops import known_values

# For each pooled axis, each window's positions, those in the padding too.
Windows: TypeAlias = list[list[range]]


class _Geometry(NamedTuple):
    shape: Shape
    kernel: list[int]
    stride: list[int]
    padding: list[int]
    ceil_mode: bool = False
    dilation: int = 1


_PLANES = (
    _Geometry((2, 2, 5, 6), [3, 3], [2, 2], [1, 1], ceil_mode=True),
    _Geometry((2, 4, 5), [2, 3], [], [0, 1]),
    _Geometry((1, 2, 3, 4), [1], [2], [0]),
)
_VOLUMES = (
    _Geometry((1, 2, 3, 4, 4), [2, 3, 2], [1, 2, 2], [1, 1, 0], ceil_mode=True),
    _Geometry((2, 2, 4, 3), [2], [], [0]),
    _Geometry((1, 1, 3, 3, 3), [3], [2], [1]),
)
_DILATED = _Geometry((1, 2, 5, 5, 6), [2], [1], [1], dilation=2)


def _sliding(geometry: _Geometry, axes: int) -> Windows:
    shape, kernel, stride, padding, ceil_mode, dilation = geometry
    windows = []
    for size, length, step, pad in np.broadcast(shape[-axes:], kernel, stride or kernel, padding):
        span = dilation * (length - 1) + 1
        end = size + pad + (step - 1) * ceil_mode
        starts = [start for start in range(-pad, size, step) if start + span <= end]
        windows.append([range(start, start + span, dilation) for start in starts])
    return windows


def _adaptive(shape: Shape, numbers: Sequence[int]) -> Windows:
    return [
        [
            range(math.floor(i * size / number), math.ceil((i + 1) * size / number))
            for i in range(number)
        ]
        for size, number in zip(shape[-len(numbers) :], numbers, strict=True)
    ]


def _pooled(shape: Shape, windows: Windows) -> Shape:
    return (*shape[: -len(windows)], *map(len, windows))


def _each_window(shape: Shape, windows: Windows) -> Iterator[tuple[list[Shape], list[int]]]:
    """Each window's points, and the flat indices of those that lie inside the input."""
    sizes = shape[-len(windows) :]
    flat = {point: index for index, point in enumerate(np.ndindex(*sizes))}
    for ranges in itertools.product(*windows):
        points = list(itertools.product(*ranges))
        yield points, [flat[point] for point in points if point in flat]


def _maxima(x: Array, windows: Windows) -> tuple[Array, Array]:
    planes = x.reshape(-1, math.prod(x.shape[-len(windows) :]))
    members = [inside for _, inside in _each_window(x.shape, windows)]
    indices = np.array(
        [[max(inside, key=plane.__getitem__) for inside in members] for plane in planes]
    )
    shape = _pooled(x.shape, windows)
    return np.take_along_axis(planes, indices, 1).reshape(shape), indices.reshape(shape)


def _routed(grad: Array, x: Array, windows: Windows) -> Close:
    _, indices = _maxima(x, windows)
    result, axes = np.zeros(x.shape), len(windows)
    for point in np.ndindex(grad.shape):
        result[point[:-axes]].flat[indices[point]] += grad[point]
    return cancelling(result)


def _mask(geometry: _Geometry, indices: Array) -> Array:
    """The 910B's record of the maxima: int32 indices at the start of an int8 buffer."""
    taps = math.prod(np.broadcast_to(geometry.kernel, 2))
    width = 32 * (math.ceil(math.prod(indices.shape[-2:]) / 16) + 1)
    mask = np.zeros((*indices.shape[:-2], taps, width), np.int8)
    if taps > 1:
        mask.ravel().view(np.int32)[: indices.size] = indices.ravel()
    return mask


def _declare_max_pool(op: str, axes: int, narrow_backward: bool = False) -> None:
    has_mask = op.endswith("Mask")

    def geometry_of(a: Arguments) -> _Geometry:
        return _Geometry(a.self.shape, a.kernelSize, a.stride, a.padding, a.ceilMode, a.dilation[0])

    def reference(a: Arguments) -> Expected:
        values, indices = _maxima(a.self, _sliding(geometry_of(a), axes))
        if not has_mask:
            return {"out": Exact(values), "indices": Exact(indices)}
        raw = indices.astype(np.int32).tobytes() if a.kernelSize != [1] else b""
        return {
            "out": Exact(values),
            "indices": Holds(
                "starts with the int32 indices", lambda mask: mask.tobytes().startswith(raw)
            ),
        }

    def backward_reference(a: Arguments) -> Expected:
        return {"gradInput": _routed(a.gradOutput, a.self, _sliding(geometry_of(a), axes))}

    def case_of(name: str, geometry: _Geometry, dtype: str) -> Case:
        x = known_values(geometry.shape)
        values, indices = _maxima(x, _sliding(geometry, axes))
        record = (
            tensor_of(_mask(geometry, indices), "int8") if has_mask else tensor_of(indices, "int32")
        )
        options = *geometry[1:4], [geometry.dilation], geometry.ceil_mode
        pooled = tensor(values.shape, dtype)
        if name == op:
            blank = tensor(record.spec.shape, record.spec.acl_dtype)
            return by_position(name, "", tensor_of(x, dtype), *options, pooled, blank)
        return by_position(
            name, "", pooled, tensor_of(x, dtype), record, *options, tensor(x.shape, dtype)
        )

    def sampler(name: str, out: str, chip: Chip) -> Iterator[Case]:
        geometries = _PLANES if axes == 2 else _VOLUMES
        case = case_of(name, geometries[0], "float32")
        if has_mask and chip.is_950:
            yield absent(case)
            return
        for geometry, dtype in zip(geometries, FLOATS, strict=True):
            refused = narrow_backward and name != op and not chip.is_950 and dtype != "float32"
            yield changed(case_of(name, geometry, dtype), INVALID * refused, dtype)
        dilated = case_of(name, _DILATED._replace(shape=_DILATED.shape[: axes + 2]), "float32")
        yield changed(dilated, 0 if chip.is_950 else INVALID, "dilation")
        yield changed(case, INVALID, "padding beyond half of the kernel", padding=[2])
        yield changed(case, INVALID, "a stride of zero", stride=[0])
        yield changed(
            case, INVALID, "float indices", indices=tensor(case.args["indices"].spec.shape)
        )
        yield from usual_faults(case, "self", out)

    samples(op, reference)(partial(sampler, op, "out"))
    samples(f"{op}Backward", backward_reference)(partial(sampler, f"{op}Backward", "gradInput"))


_declare_max_pool("aclnnMaxPool2dWithMask", 2)
_declare_max_pool("aclnnMaxPool2dWithIndices", 2, narrow_backward=True)
_declare_max_pool("aclnnMaxPool3dWithArgmax", 3)


def _adaptive_shapes(axes: int) -> tuple[Shape, list[int], Shape]:
    """An input's shape, the numbers of windows (fewer and more than elements), and the result's."""
    numbers = [2, 3, 4][-axes:]
    return (2, 2, *(3, 5, 3)[-axes:]), numbers, (2, 2, *numbers)


def _declare_adaptive_max_pool(op: str, axes: int, dtypes: Sequence[str], index_dtype: str) -> None:
    shape, numbers, pooled = _adaptive_shapes(axes)
    windows = _adaptive(shape, numbers)

    def reference(a: Arguments) -> Expected:
        values, indices = _maxima(a.self, windows)
        return {"outputOut": Exact(values), "indicesOut": Exact(indices)}

    @samples(op, reference)
    def forward(chip: Chip) -> Iterator[Case]:
        for dtype in dtypes:
            case = by_position(
                op,
                "",
                tensor(shape, dtype),
                numbers,
                tensor(pooled, dtype),
                tensor(pooled, index_dtype),
            )
            yield case
        yield changed(case, INVALID, "narrow indices", indicesOut=tensor(pooled, "int16"))
        yield changed(case, INVALID, "no windows", outputSize=[0] * axes)
        yield from usual_faults(case, "self", "outputOut")

    @samples(f"{op}Backward", lambda a: {"gradInput": _routed(a.gradOutput, a.self, windows)})
    def backward(chip: Chip) -> Iterator[Case]:
        x = known_values(shape)
        indices = tensor_of(_maxima(x, windows)[1], index_dtype)
        for dtype in FLOATS:
            case = by_position(
                f"{op}Backward",
                "",
                tensor(pooled, dtype),
                tensor_of(x, dtype),
                indices,
                tensor(shape, dtype),
            )
            yield case
        yield from usual_faults(case, "self", "gradInput")


_declare_adaptive_max_pool("aclnnAdaptiveMaxPool2d", 2, REALS, "int64")
_declare_adaptive_max_pool("aclnnAdaptiveMaxPool3d", 3, FLOATS, "int32")


def _averaging(
    shape: Shape, windows: Windows, counted_padding: Sequence[int] = (0,), divisor: int = 0
) -> Array:
    """The matrix that takes a flat channel to its windows' averages."""
    sizes = np.array(shape[-len(windows) :])
    rows = []
    for points, inside in _each_window(shape, windows):
        in_padded = (np.array(points) < sizes + counted_padding) & (
            np.array(points) >= np.negative(counted_padding)
        )
        row = np.zeros(sizes.prod())
        row[inside] = 1 / (divisor or in_padded.all(axis=1).sum())
        rows.append(row)
    return np.array(rows)


def _times(values: Array, matrix: Array, out: Array) -> Close:
    return cancelling((values.reshape(-1, len(matrix)) @ matrix).reshape(out.shape))


def _declare_avg_pool(op: str, axes: int) -> None:
    backward_op = f"{op}Backward"
    backward_out = parameter_names(backward_op)[-1]

    def matrix(a: Arguments, options: Sequence[Any]) -> Array:
        geometry = _Geometry(a.self.shape, *options[:4])
        counted = geometry.padding if a.countIncludePad else [0]
        return _averaging(a.self.shape, _sliding(geometry, axes), counted, a.divisorOverride)

    def reference(a: Arguments) -> Expected:
        return {"out": _times(a.self, matrix(a, a.in_order()[1:]).T, a.out)}

    def backward_reference(a: Arguments) -> Expected:
        return {backward_out: _times(a.gradOutput, matrix(a, a.in_order()[2:]), a.self)}

    def sampler(name: str, out: str, chip: Chip) -> Iterator[Case]:
        geometries = _PLANES if axes == 2 else _VOLUMES
        for geometry, dtype in zip(geometries[::-1], FLOATS[::-1], strict=True):
            x = tensor(geometry.shape, dtype)
            pooled = tensor(_pooled(geometry.shape, _sliding(geometry, axes)), dtype)
            options = [*geometry[1:5], True, 0] + [0] * (axes == 2)
            case = (
                by_position(name, "", x, *options, pooled)
                if name == op
                else by_position(name, "", pooled, x, *options, x)
            )
            yield case
        yield changed(case, 0, "padding does not count", countIncludePad=False)
        yield changed(case, 0, "a fixed divisor", divisorOverride=-3)
        yield changed(case, INVALID, "a kernel of zero", kernelSize=[0])
        if axes == 2:
            yield changed(case, INVALID, "format ND", self=tensor(geometry.shape, format="ND"))
        yield from usual_faults(case, "self", out)

    samples(op, reference)(partial(sampler, op, "out"))
    samples(backward_op, backward_reference)(partial(sampler, backward_op, backward_out))


def _declare_adaptive_avg_pool(op: str, axes: int) -> None:
    shape, numbers, pooled = _adaptive_shapes(axes)

    def matrix() -> Array:
        return _averaging(shape, _adaptive(shape, numbers))

    @samples(op, lambda a: {"out": _times(a.self, matrix().T, a.out)})
    def forward(chip: Chip) -> Iterator[Case]:
        for dtype in FLOATS:
            case = by_position(op, "", tensor(shape, dtype), numbers, tensor(pooled, dtype))
            yield case
        yield changed(case, INVALID, "one size for several axes", outputSize=[3])
        yield from usual_faults(case, "self", "out")

    @samples(f"{op}Backward", lambda a: {"out": _times(a.gradOutput, matrix(), a.out)})
    def backward(chip: Chip) -> Iterator[Case]:
        for dtype in FLOATS:
            case = valid(
                gradOutput=tensor(pooled, dtype),
                self=tensor(shape, dtype),
                out=tensor(shape, dtype),
            )
            yield case
        yield from usual_faults(case, "self", "out")


for _axes in (2, 3):
    _declare_avg_pool(f"aclnnAvgPool{_axes}d", _axes)
    _declare_adaptive_avg_pool(f"aclnnAdaptiveAvgPool{_axes}d", _axes)


def _declare_unpool(op: str, axes: int) -> None:
    out = parameter_names(op)[-1]
    shape, sizes = (2, *[1] * (axes - 1), 2), [2] * axes

    def reference(a: Arguments) -> Expected:
        result = np.zeros_like(a[out])
        for point, index in np.ndenumerate(a.indices):
            result[point[0]].flat[index] = a.self[point]
        return {out: Exact(result)}

    @samples(op, reference)
    def sampler(chip: Chip) -> Iterator[Case]:
        indices = tensor_of(np.reshape([3, 0, 1, 2], shape), "int64")
        options = [[2, 2, 2], [0, 0, 0]] if axes == 3 else []
        for dtype in ("float16", "float64", *INTEGERS, "float32"):
            result = tensor((2, *sizes), dtype, offset=1 if axes == 3 else 0)  # stays contiguous
            case = by_position(op, "", tensor(shape, dtype), indices, sizes, *options, result)
            yield case
        if axes == 3:
            gaps = tensor((2, *sizes), strides=(16, 8, 4, 2))
            yield changed(case, INVALID, "an output with gaps", outRef=gaps)
        yield changed(case, INVALID, "too little room", outputSize=[1] * axes)
        yield from usual_faults(case, "self", out, shape=LATE if axes == 2 else INVALID)


_declare_unpool("aclnnMaxUnpool2d", 2)
_declare_unpool("aclnnMaxUnpool3d", 3)
