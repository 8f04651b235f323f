"""Unfolding an image's windows into columns, and adding such columns back into an image."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import PerChip, dtypes_on
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

_UNFOLDED = PerChip(dt.FLOATS, (*dt.ALL_ORDERED, dt.COMPLEX32, dt.COMPLEX64))
_DEFAULTS = {"dilation": (1, 1), "padding": (0, 0), "stride": (1, 1)}


class _Windows(NamedTuple):
    """Each field is (height, width)."""

    image: Shape
    kernel: Shape
    dilation: Shape
    padding: Shape
    stride: Shape

    def check(self) -> None:
        names = ("inputSize", "kernelSize", "dilation", "padding", "stride")
        for name, pair in zip(names, self, strict=True):
            least = 0 if name == "padding" else 1
            if len(pair) != 2 or min(pair) < least:
                raise Refusal(f"{name} is {pair}; it must hold two values of at least {least}")
        if min(self.counts) < 1:
            raise Refusal(
                f"kernelSize is {self.kernel} with dilation {self.dilation}; "
                f"it must fit in the image of {self.image} with padding {self.padding}"
            )

    @property
    def counts(self) -> Shape:
        return tuple(
            (size + 2 * pad - dilation * (kernel - 1) - 1) // stride + 1
            for size, kernel, dilation, pad, stride in zip(*self, strict=True)
        )

    def columns_shape(self, image_shape: Shape) -> Shape:
        return (*image_shape[:-3], image_shape[-3] * math.prod(self.kernel), math.prod(self.counts))

    def padded_zeros(self, planes: int, like: Array) -> tuple[Array, Array]:
        """Planes with their padding, and the view of them without it."""
        (height, width), (top, left) = self.image, self.padding
        padded = np.zeros((planes, height + 2 * top, width + 2 * left), like.dtype)
        return padded, padded[:, top : top + height, left : left + width]

    def taps(self, padded: Array) -> Iterator[Array]:
        """For each position in the kernel, what it sees in every window."""
        rows, columns = self.counts
        for i, j in itertools.product(*map(range, self.kernel)):
            shifted = padded[:, i * self.dilation[0] :, j * self.dilation[1] :]
            yield shifted[:, :: self.stride[0], :: self.stride[1]][:, :rows, :columns]


def _columns_rule(chip: Chip, self: TensorArg, *settings: Shape) -> Output:
    checks.require_rank([3, 4], self)
    windows = _Windows(self.shape[-2:], *settings)
    windows.check()
    return Output(windows.columns_shape(self.shape), self.dtype)


def _image_rule(
    chip: Chip, grad: TensorArg, input_size: Shape, kernel_size: Shape, *others: Shape
) -> Output:
    checks.require_rank([2, 3], grad)
    channels = grad.shape[-2] // max(math.prod(kernel_size), 1)
    return Output((*grad.shape[:-2], channels, *input_size), grad.dtype)


@operator(
    "aclnnIm2col",
    _columns_rule,
    dtypes=_UNFOLDED,
    checks="all",
    defaults=_DEFAULTS,
)
def im2col(
    chip: Chip,
    self: TensorArg,
    kernel_size: Shape,
    dilation: Shape,
    padding: Shape,
    stride: Shape,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dtypes_on(chip, _UNFOLDED), self)
    _check_channels(self)
    settings = kernel_size, dilation, padding, stride
    checks.require_shape(_columns_rule(chip, self, *settings).shape, out)
    windows = _Windows(self.shape[-2:], *settings)

    if out.dtype is not self.dtype and dt.COMPLEX32 in (self.dtype, out.dtype):
        raise not_emulated(f"casting {self.dtype} to {out.dtype}")

    def kernel(images: Array) -> Array:
        padded, inside = windows.padded_zeros(math.prod(self.shape[:-2]), images)
        inside[...] = images.reshape(inside.shape)
        return np.stack(list(windows.taps(padded)), axis=1).reshape(out.shape)

    return Launch(kernel, [self], [out])


@operator("aclnnIm2colBackward", _image_rule, dtypes=dt.FLOATS, checks="main", defaults=_DEFAULTS)
def im2col_backward(
    chip: Chip,
    grad: TensorArg,
    input_size: Shape,
    kernel_size: Shape,
    dilation: Shape,
    padding: Shape,
    stride: Shape,
    out: TensorArg,
) -> Launch:
    checks.require_dtype(dt.FLOATS, grad, out)
    windows = _Windows(input_size, kernel_size, dilation, padding, stride)
    windows.check()
    checks.require_shape(_image_rule(chip, grad, input_size, kernel_size).shape, out)
    _check_channels(out)
    checks.require_shape(windows.columns_shape(out.shape), grad)

    def kernel(grads: Array) -> Array:
        planes = math.prod(out.shape[:-2])
        by_tap = widen(grads).reshape(planes, math.prod(kernel_size), *windows.counts)
        padded, inside = windows.padded_zeros(planes, by_tap)
        for position, tap in enumerate(windows.taps(padded)):
            tap += by_tap[:, position]
        return inside.reshape(out.shape)

    return Launch(kernel, [grad], [out])


def _check_channels(image: TensorArg) -> None:
    if 0 in image.shape[-3:]:
        raise Refusal(f"{image.name} is {image.shape}; only its batch axis may be empty")
