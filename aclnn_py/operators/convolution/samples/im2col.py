"""Samples of aclnnIm2col and its gradient."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import NOT_EMULATED, Case
from aclnn_py.operators.kit.sampling.cases import INVALID, changed, reshaped, retyped, tensor, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

# Six taps in 3 x 5 windows of a 5 x 7 image.
_WINDOWS = {"kernelSize": [3, 2], "dilation": [1, 2], "padding": [1, 0], "stride": [2, 1]}


def _sources(args: Arguments, image: Shape) -> Array:
    """For each tap and window, its pixel's number in a plane; one past the last for padding."""
    places = []
    for size, kernel, dilation, pad, stride in zip(
        image[-2:], args.kernelSize, args.dilation, args.padding, args.stride, strict=True
    ):
        starts = np.arange(-pad, size + pad - dilation * (kernel - 1), stride)
        places.append(np.add.outer(np.arange(kernel) * dilation, starts))
    y, x = places[0][:, None, :, None], places[1][None, :, None, :]
    height, width = image[-2:]
    is_inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
    return np.where(is_inside, y * width + x, height * width).ravel()


def _unfolded(args: Arguments) -> Expected:
    *planes, height, width = args.self.shape
    pixels = np.zeros((*planes, height * width + 1), args.self.dtype)
    pixels[..., :-1] = args.self.reshape(*planes, height * width)
    return {"out": Exact(pixels[..., _sources(args, args.self.shape)].reshape(args.out.shape))}


def _folded(args: Arguments) -> Expected:
    sources, pixels = _sources(args, args.out.shape), math.prod(args.out.shape[-2:])
    planes = args.gradOutput.reshape(-1, sources.size)
    sums = [np.bincount(sources, plane, pixels + 1)[:pixels] for plane in planes]
    return {"out": Close(np.reshape(sums, args.out.shape), math.prod(args.kernelSize))}


def _bad_windows(plain: Case) -> Iterator[Case]:
    yield changed(plain, 161001, "no stride", stride=None)
    yield changed(plain, 161002, "one kernel size", kernelSize=[3])
    yield changed(plain, 161002, "a stride of 0", stride=[0, 1])
    yield changed(plain, 161002, "the kernel does not fit", dilation=[1, 7])
    yield changed(plain, 161002, "other windows", padding=[1, 1])


@samples("aclnnIm2col", _unfolded)
def im2col(chip: Chip) -> Iterator[Case]:
    for dtype in (dt.FLOAT64, dt.COMPLEX64, *dt.INTEGERS, *dt.WIDE_UNSIGNED, dt.BOOL, *dt.FLOATS):
        plain = valid(self=tensor((2, 2, 5, 7), dtype), **_WINDOWS, out=tensor((2, 12, 15), dtype))
        yield changed(plain, 0 if chip.is_950 or dtype in dt.FLOATS else 161002, f"{dtype}")
    yield changed(plain, 0, "no batch axis", self=tensor((2, 5, 7)), out=tensor((12, 15)))
    yield changed(plain, 0, "no images", self=tensor((0, 2, 5, 7)), out=tensor((0, 12, 15)))
    yield retyped(plain, 0 if chip.is_950 else INVALID, "raw", self="complex32", out="complex32")
    yield retyped(plain, NOT_EMULATED, "a cast to complex32", out="complex32")
    yield reshaped(plain, INVALID, "a matrix", self=(5, 7))
    yield reshaped(plain, INVALID, "no channels", self=(2, 0, 5, 7), out=(2, 0, 15))
    yield from _bad_windows(plain)


@samples("aclnnIm2colBackward", _folded)
def im2col_backward(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        grad, out = tensor((2, 12, 15), dtype), tensor((2, 2, 5, 7), dtype)
        plain = valid(f"{dtype}", gradOutput=grad, inputSize=[5, 7], **_WINDOWS, out=out)
        yield plain
    yield changed(plain, 0, "no batch axis", gradOutput=tensor((12, 15)), out=tensor((2, 5, 7)))
    yield retyped(plain, INVALID, "float64", gradOutput="float64")
    yield reshaped(plain, INVALID, "a vector", gradOutput=(15,))
    yield reshaped(plain, INVALID, "out is not of inputSize", out=(2, 2, 5, 8))
    yield from _bad_windows(plain)
