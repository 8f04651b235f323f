"""Sampling at the points of a grid, and the grids of affine maps."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.resampling.grid_taps import BILINEAR, ZEROS, Tap, taps_along

_DEFAULTS = {"interpolationMode": BILINEAR, "paddingMode": ZEROS, "alignCorners": False}
_BACKWARD_DEFAULTS = {**_DEFAULTS, "outputMask": (True, True)}


class _Sampler(NamedTuple):
    """A grid's last axis has the coordinates in reverse order: x, y, then z."""

    channel_axis: int
    mode: int
    padding: int
    align_corners: bool

    def forward(self, input: Array, grid: Array) -> Array:
        pixels = self._rows(input)
        out = np.zeros((*grid.shape[:-1], pixels.shape[-1]), pixels.dtype)
        for _, values, taps in self._corners(input, pixels, grid):
            out += values * np.prod([tap.weight for tap in taps], 0)[..., None]
        return np.moveaxis(out, -1, self.channel_axis)

    def backward(self, grad: Array, input: Array, grid: Array) -> tuple[Array, Array]:
        pixels, upstream = self._rows(input), np.moveaxis(widen(grad), self.channel_axis, -1)
        of_pixels, of_grid = np.zeros(pixels.size, pixels.dtype), np.zeros(grid.shape)
        channels = np.arange(pixels.shape[-1])
        for rows, values, taps in self._corners(input, pixels, grid):
            weights = np.stack([tap.weight for tap in taps])
            inside = np.all([tap.inside for tap in taps], 0)
            places = rows[inside][:, None] * len(channels) + channels
            shares = upstream[inside] * weights.prod(0)[inside][:, None]
            np.add.at(of_pixels, places.ravel(), shares.ravel())
            # Neighbours' sums nearly cancel, which float32 would show.
            along = (values * upstream).sum(-1, np.float64)
            for axis, tap in enumerate(taps):
                of_grid[..., -1 - axis] += along * tap.slope * np.delete(weights, axis, 0).prod(0)
        shape = np.moveaxis(input, self.channel_axis, -1).shape
        return np.moveaxis(of_pixels.reshape(shape), -1, self.channel_axis), of_grid

    def _rows(self, input: Array) -> Array:
        last = np.moveaxis(widen(input), self.channel_axis, -1)
        return last.reshape(-1, last.shape[-1])

    def _corners(
        self, input: Array, pixels: Array, grid: Array
    ) -> Iterator[tuple[Array, Array, tuple[Tap, ...]]]:
        """For each pixel that a point reads: its row, its values, and a tap for each axis."""
        sizes = np.moveaxis(input, self.channel_axis, -1).shape[:-1]
        grid, settings = widen(grid), self[1:]
        axes = [taps_along(grid[..., -at], sizes[at], *settings) for at in range(1, len(sizes))]
        images = np.arange(len(grid)).reshape(-1, *[1] * len(axes))
        for taps in itertools.product(*axes):
            rows = np.ravel_multi_index((images, *(tap.position for tap in taps)), sizes)
            values = pixels[rows]
            values[~np.all([tap.inside for tap in taps], 0)] = 0
            yield rows, values, taps


def _channel_axis(input: TensorArg) -> int:
    return -1 if input.format is Format.NDHWC and input.rank == 5 else 1


def _sampled(chip: Chip, input: TensorArg, grid: TensorArg, *others: Any) -> Output:
    checks.require_rank((4, 5), input)
    batch, points = input.shape[0], grid.shape[1:-1]
    if _channel_axis(input) == 1:
        return Output((batch, input.shape[1], *points), input.dtype)
    return Output((batch, *points, input.shape[-1]), input.dtype)


def _sampler(
    chip: Chip, axes: int, input: TensorArg, grid: TensorArg, result: TensorArg, *settings: Any
) -> _Sampler:
    mode, padding, _ = settings
    checks.require_dtype(dt.ALL_FLOATS, input)
    checks.require_same_dtype(input, grid)
    modes = "0 (bilinear), 1 (nearest) or, for images, 2 (bicubic)"
    checks.require(0 <= mode <= 4 - axes, f"interpolationMode is {mode}; it must be {modes}")
    paddings = "0 (zeros), 1 (border) or 2 (reflection)"
    checks.require(0 <= padding <= 2, f"paddingMode is {padding}; it must be {paddings}")
    checks.require_rank((axes + 2,), input, grid)
    checks.require_shape((input.shape[0], *grid.shape[1:-1], axes), grid)
    checks.require_output(_sampled(chip, input, grid), result)
    if axes == 2 or result.name == "out":
        checks.require(0 not in input.shape[-2:], f"input is {input.shape}, with no pixels")
    return _Sampler(_channel_axis(input), *settings)


def _forward(axes: int) -> Any:
    def plan(
        chip: Chip,
        input: TensorArg,
        grid: TensorArg,
        mode: int,
        padding: int,
        align_corners: bool,
        out: TensorArg,
    ) -> Launch:
        if axes == 3:
            checks.require_format((Format.NCDHW, Format.NDHWC, Format.ND), input, out)
        sampler = _sampler(chip, axes, input, grid, out, mode, padding, align_corners)
        if input.is_empty or grid.is_empty:
            return NOTHING
        return Launch(sampler.forward, [input, grid], [out], needs_workspace=True)

    return plan


for _name, _axes in (("aclnnGridSampler2D", 2), ("aclnnGridSampler3D", 3)):
    operator(_name, _sampled, dtypes=dt.ALL_FLOATS, checks="all", defaults=_DEFAULTS)(
        _forward(_axes)
    )


def _gradients(
    chip: Chip, grad: TensorArg, input: TensorArg, grid: TensorArg, *others: Any
) -> tuple[Output, Output]:
    mask = (*(others[-1] or ()), True, True)
    return like(input).filled_if(mask[0]), like(grid).filled_if(mask[1])


def _backward(axes: int) -> Any:
    def plan(
        chip: Chip,
        grad: TensorArg,
        input: TensorArg,
        grid: TensorArg,
        mode: int,
        padding: int,
        align_corners: bool,
        mask: tuple[bool, ...] | None,
        input_grad: TensorArg,
        grid_grad: TensorArg,
    ) -> Launch:
        if mask is None:
            return NOTHING
        sampler = _sampler(chip, axes, input, grid, grad, mode, padding, align_corners)
        checks.require_output(like(input), input_grad)
        checks.require_output(like(grid), grid_grad)
        checks.require(len(mask) == 2, f"outputMask has {len(mask)} entries; it must have 2")
        if grad.is_empty or input.is_empty:
            return NOTHING
        writes = [input_grad if mask[0] else None, grid_grad if mask[1] else None]
        return Launch(sampler.backward, [grad, input, grid], writes, needs_workspace=True)

    return plan


for _name, _axes in (("aclnnGridSampler2DBackward", 2), ("aclnnGridSampler3DBackward", 3)):
    operator(
        _name, _gradients, out=2, dtypes=dt.ALL_FLOATS, checks="all", defaults=_BACKWARD_DEFAULTS
    )(_backward(_axes))


def _affine_rule(chip: Chip, theta: TensorArg, size: tuple[int, ...], align: bool) -> Output:
    checks.require(len(size) in (4, 5), f"size is {list(size)}; it must have 4 or 5 entries")
    return Output((size[0], *size[2:], len(size) - 2), theta.dtype)


@operator(
    "aclnnAffineGrid",
    _affine_rule,
    dtypes=dt.FLOATS,
    checks="all",
    defaults={"alignCorners": False},
    unlisted_on="950",
)
def affine_grid(
    chip: Chip, theta: TensorArg, size: tuple[int, ...], align_corners: bool, out: TensorArg
) -> Launch:
    checks.require_dtype(dt.FLOATS, theta)
    checks.require(theta.size, f"theta is {theta.shape}; it may not be empty")
    checks.require_output(_affine_rule(chip, theta, size, align_corners), out)
    axes = out.shape[-1]
    checks.require_shape((size[0], axes, axes + 1), theta)

    def kernel(matrices: Array) -> Array:
        columns = np.moveaxis(widen(matrices), -1, 0).reshape(axes + 1, -1, *[1] * axes, axes)
        result: Array = columns[-1]
        for axis, length in enumerate(size[:1:-1]):
            edge = float(length > 1) if align_corners else 1 - 1 / max(length, 1)
            line = np.linspace(-edge, edge, length, dtype=np.float32)
            result = result + columns[axis] * line.reshape(-1, *[1] * (axis + 1))
        return result

    return Launch(kernel, [theta], [out], needs_workspace=True)
