"""Samples of the paddings' gradients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import changed, tensor, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected
from aclnn_py.operators.padding.samples.indexes import (
    PADS,
    SIZES,
    common_cases,
    kind_and_axes,
    padded,
    sources,
)


def _backward(shape: Shape, padding: Sequence[int], dtype: DTypeLike = "float32") -> Case:
    return valid(
        f"{dtype} {shape} by {padding}",
        gradOutput=tensor(padded(shape, padding), dtype),
        self=tensor(shape, dtype),
        padding=list(padding),
        gradInput=tensor(shape, dtype),
    )


def _declare(op: str) -> None:
    kind, axes = kind_and_axes(op)

    def scattered(args: Arguments) -> Expected:
        sums, squares = np.zeros_like(args.self), np.zeros(args.self.shape)
        if args.gradOutput.size:
            origins = sources(kind, args.self.shape, args.padding)
            np.add.at(sums, origins, args.gradOutput)
            np.add.at(squares, origins, np.abs(args.gradOutput) ** 2)
        # Only the float32 sum's error grows with the terms; 16-bit results are rounded once.
        is_narrow = args.dtype_of("self").bits == 16
        scale = np.sqrt(squares) * (2.0**-9 if is_narrow else 1)
        return {"gradInput": Close(sums, 3**axes, scale=scale)}

    @samples(op, scattered)
    def backward(chip: Chip) -> Iterator[Case]:
        yield from common_cases(
            _backward, kind, axes, chip, dt.FLOATS if kind == "Circular" else dt.INEXACT
        )
        shape, pads = (2, 2, *SIZES[-axes:]), PADS[: 2 * axes]
        plain, wider = _backward(shape, pads), (2, 3, *shape[2:])
        yield changed(plain, 161002, "gradInput is not like self", gradInput=tensor(wider))
        yield changed(plain, 561103, "channels differ", gradOutput=tensor(padded(wider, pads)))
        yield changed(_backward(shape, pads, "int32"), 161002, "integers")
        if axes == 2 and kind != "Circular":
            yield changed(
                _backward((1, 9, 9), (8,) * 4, "bfloat16"), 161002, "bfloat16, large pads"
            )
        if axes == 3 and kind != "Circular" and chip.is_950:
            yield changed(_backward(shape, (-6, 4, 0, 0, 0, 0)), 561103, "a crop past the axis")


_declare("aclnnReflectionPad1dBackward")
_declare("aclnnReflectionPad2dBackward")
_declare("aclnnReflectionPad3dBackward")
_declare("aclnnReplicationPad1dBackward")
_declare("aclnnReplicationPad2dBackward")
_declare("aclnnReplicationPad3dBackward")
_declare("aclnnCircularPad2dBackward")
_declare("aclnnCircularPad3dBackward")
