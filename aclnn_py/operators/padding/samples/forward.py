"""Samples of reflection, replication and circular padding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import INVALID, retyped, tensor, valid
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected
from aclnn_py.operators.padding.samples.indexes import (
    PADS,
    SIZES,
    common_cases,
    kind_and_axes,
    padded,
    sources,
)


def _forward_dtypes(kind: str, chip: Chip) -> Sequence[DType]:
    if kind == "Circular":
        return (*dt.FLOATS, dt.INT32, dt.INT8)
    if chip.is_950:
        return (*dt.INEXACT, *dt.INTEGERS, dt.BOOL, *dt.WIDE_UNSIGNED, *dt.ALL_FLOAT8S)
    return (*dt.INEXACT, *dt.INTEGERS, *([dt.BOOL] if kind == "Reflection" else []))


def _forward(shape: Shape, padding: Sequence[int], dtype: DTypeLike = "float32") -> Case:
    return valid(
        f"{dtype} {shape} by {padding}",
        self=tensor(shape, dtype),
        padding=list(padding),
        out=tensor(padded(shape, padding), dtype),
    )


def _declare(op: str) -> None:
    kind, axes = kind_and_axes(op)

    def gathered(args: Arguments) -> Expected:
        return {"out": Exact(args.self[sources(kind, args.self.shape, args.padding)])}

    @samples(op, gathered)
    def forward(chip: Chip) -> Iterator[Case]:
        yield from common_cases(_forward, kind, axes, chip, _forward_dtypes(kind, chip))
        plain = _forward((2, 2, *SIZES[-axes:]), PADS[: 2 * axes])
        yield retyped(plain, INVALID, "int4", self="int4", out="int4")


_declare("aclnnReflectionPad1d")
_declare("aclnnReflectionPad2d")
_declare("aclnnReflectionPad3d")
_declare("aclnnReplicationPad1d")
_declare("aclnnReplicationPad2d")
_declare("aclnnReplicationPad3d")
_declare("aclnnCircularPad2d")
_declare("aclnnCircularPad3d")
