"""Sampling at the points of a grid, and the grids of affine maps."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling

_STEP = 1e-5


def _folded(call: Arguments, position: Array, size: int) -> Array:
    if call.paddingMode == 2 and size > 1:
        margin = 0 if call.alignCorners else 0.5
        period = 2 * (size - 1 + 2 * margin)
        position = period / 2 - abs((position + margin) % period - period / 2) - margin
    return np.clip(position, 0, size - 1) if call.paddingMode else position


def _weights(call: Arguments, coordinate: Array, size: int) -> Array:
    """The share of every element of an axis in each point."""
    position = coordinate[..., None] * (size - call.alignCorners) / 2 + (size - 1) / 2
    elements = np.arange(size)
    if call.interpolationMode == 0:
        return np.maximum(1 - abs(_folded(call, position, size) - elements), 0)
    if call.interpolationMode == 1:
        return np.asarray(1.0 * (np.round(_folded(call, position, size)) == elements))
    near = np.floor(position) + np.arange(-1, 3)
    d = abs(position - near)
    shares = np.where(d <= 1, 1.25 * d**3 - 2.25 * d**2 + 1, -0.75 * (d - 1) * (d - 2) ** 2)
    return np.asarray(
        (shares[..., None] * (_folded(call, near, size)[..., None] == elements)).sum(-2)
    )


def _contract(call: Arguments, grid: Array, values: Array, *, onto_points: bool) -> Array:
    points, sizes = grid.reshape(len(grid), -1, grid.shape[-1]), call.input.shape[2:]
    shares = [_weights(call, points[..., -at], size) for at, size in enumerate(sizes, 1)]
    letters = "dhw"[: len(sizes)]
    source, target = (f"nc{letters}", "ncp")[:: 1 if onto_points else -1]
    subscripts = f"{source},{','.join(f'np{letter}' for letter in letters)}->{target}"
    return np.asarray(np.einsum(subscripts, values, *shares, optimize=True))


def _sampled(call: Arguments) -> Expected:
    if not call.out.size:
        return {}
    values = _contract(call, call.grid, call.input, onto_points=True)
    return {"out": cancelling(values.reshape(call.out.shape))}


def _gradients(call: Arguments) -> Expected:
    grid, upstream = call.grid, call.gradOutput.reshape(*call.input.shape[:2], -1)
    slopes = []
    for step in np.eye(grid.shape[-1]) * _STEP:
        ahead, behind = (
            _contract(call, grid + s, call.input, onto_points=True) for s in (step, -step)
        )
        slopes.append(((ahead - behind) * upstream).sum(1) / (2 * _STEP))
    # Differences are exact only to about float32's precision.
    rough = dt.FLOAT32 if call.dtype_of("grid") is dt.FLOAT64 else None
    results = {
        "inputGrad": cancelling(_contract(call, grid, upstream, onto_points=False)),
        "gridGrad": cancelling(np.stack(slopes, -1).reshape(grid.shape), 64, rough),
    }
    return dict(itertools.compress(results.items(), call.outputMask))


def _call(axes: int, backward: bool, dtype: DTypeLike = "float32") -> Case:
    image, points = (2, 3, *(5, 3, 4)[-axes:]), (2, 3, 2)[-axes:]
    # Odd 64ths, which no dtype rounds and which lie on no pixel's centre or edge.
    grid = np.random.default_rng(axes).integers(-56, 56, (2, *points, axes)) / 32 + 1 / 64
    args = {"input": tensor(image, dtype), "grid": tensor_of(grid, dtype)}
    result = tensor((2, 3, *points), dtype)
    gradients = {"inputGrad": tensor(image, dtype), "gridGrad": tensor(grid.shape, dtype)}
    return valid(
        interpolationMode=0,
        paddingMode=0,
        alignCorners=False,
        **args,
        **(
            {"gradOutput": result, "outputMask": [True, True], **gradients}
            if backward
            else {"out": result}
        ),
    )


def _sampler(axes: int, backward: bool) -> Callable[[Chip], Iterator[Case]]:
    def cases(chip: Chip) -> Iterator[Case]:
        base, result = _call(axes, backward), "gradOutput" if backward else "out"
        yield from sweep(functools.partial(_call, axes, backward), dt.ALL_FLOATS)
        for mode, padding, align in itertools.product(range(5 - axes), range(3), (False, True)):
            settings = {"interpolationMode": mode, "paddingMode": padding, "alignCorners": align}
            yield accepted(base, str(settings), **settings)
        yield from nulls(base, "input", "grid", result)
        yield refused(base, "an unknown mode", interpolationMode=5 - axes)
        yield refused(base, "an unknown padding", paddingMode=3)
        yield reshaped(base, grid=(2, axes))
        yield retyped(base, INVALID, "a grid of another dtype", grid="float16")
        yield reshaped(base, INVALID, "too few coordinates", grid=(2, *(2, 3, 2)[-axes:], 1))
        yield reshaped(base, INVALID, "a result of another shape", **{result: (2,) * (axes + 2)})
        if backward:
            yield accepted(base, "only the grid's", outputMask=[False, True])
            yield refused(base, "a long mask", outputMask=[True] * 3)
            yield retyped(base, inputGrad="float16")
            yield reshaped(base, gridGrad=2)
        else:
            yield reshaped(base, INVALID, "no pixels", input=(2, 3, *[0] * axes))
            yield reshaped(
                base, 0, "no points", grid=(2, *[0] * axes, axes), out=(2, 3, *[0] * axes)
            )
        if axes == 3 and not backward:
            yield relabelled(base, input="NCHW")

    return cases


samples("aclnnGridSampler2D", _sampled)(_sampler(2, backward=False))
samples("aclnnGridSampler3D", _sampled)(_sampler(3, backward=False))
samples("aclnnGridSampler2DBackward", _gradients)(_sampler(2, backward=True))
samples("aclnnGridSampler3DBackward", _gradients)(_sampler(3, backward=True))


def _affine(call: Arguments) -> Expected:
    sizes = call.size[2:]
    lines = [(2 * np.arange(n) + 1 - n) / max(n - call.alignCorners, 1) for n in sizes]
    points = np.stack([*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(sizes)], -1)
    return {"out": cancelling(np.einsum("nij,...j->n...i", call.theta, points))}


@samples("aclnnAffineGrid", _affine)
def affine_grid(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike, sizes: tuple[int, ...] = (3, 4), align: bool = False) -> Case:
        theta, out = (2, len(sizes), len(sizes) + 1), (2, *sizes, len(sizes))
        tensors = {"theta": tensor(theta, dtype), "out": tensor(out, dtype)}
        return valid(f"{sizes}", size=[2, 7, *sizes], alignCorners=align, **tensors)

    base = make("float32")
    yield from sweep(make, dt.FLOATS)
    for sizes, align in itertools.product([(1, 5), (2, 3, 4)], (False, True)):
        yield make("float32", sizes, align)
    yield from nulls(base, "theta", "size")
    yield refused(base, "a size of rank 3", size=[2, 3, 4])
    yield reshaped(base, INVALID, "an empty theta", theta=(0, 2, 3))
    yield reshaped(base, INVALID, "a theta for volumes", theta=(2, 3, 4))
