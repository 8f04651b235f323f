"""Samples of aclnnIm2col and its gradient."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected

# Six taps in 3 x 5 windows of a 5 x 7 image.
_WINDOWS = {"kernelSize": [3, 2], "dilation": [1, 2], "padding": [1, 0], "stride": [2, 1]}


def _copies(args: Arguments, image: Shape) -> Iterator[tuple[Any, Any]]:
    """Pairs of an index into the columns and the index into the image that it copies."""
    starts = [
        range(-pad, size + pad - dilation * (kernel - 1), stride)
        for size, kernel, dilation, pad, stride in zip(
            image[-2:], args.kernelSize, args.dilation, args.padding, args.stride, strict=True
        )
    ]
    for row, (channel, i, j) in enumerate(np.ndindex(image[-3], *args.kernelSize)):
        for column, (top, left) in enumerate(itertools.product(*starts)):
            y, x = top + i * args.dilation[0], left + j * args.dilation[1]
            if 0 <= y < image[-2] and 0 <= x < image[-1]:
                yield (..., row, column), (..., channel, y, x)


def _unfolded(args: Arguments) -> Expected:
    columns = np.zeros_like(args.out)
    for in_columns, in_image in _copies(args, args.self.shape):
        columns[in_columns] = args.self[in_image]
    return {"out": Exact(columns)}


def _folded(args: Arguments) -> Expected:
    image = np.zeros_like(args.out)
    for in_columns, in_image in _copies(args, image.shape):
        image[in_image] += args.gradOutput[in_columns]
    return {"out": Close(image, int(np.prod(args.kernelSize)))}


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
    yield from _bad_windows(plain)


@samples("aclnnIm2colBackward", _folded)
def im2col_backward(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        grad, out = tensor((2, 12, 15), dtype), tensor((2, 2, 5, 7), dtype)
        plain = valid(f"{dtype}", gradOutput=grad, inputSize=[5, 7], **_WINDOWS, out=out)
        yield plain
    yield changed(plain, 0, "no batch axis", gradOutput=tensor((12, 15)), out=tensor((2, 5, 7)))
    yield from _bad_windows(plain)
