"""Samples of Hardtanh and its gradient."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    changed,
    lenient,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected

_EDGES = [-np.inf, -1.5, -1.0, -0.5, -0.0, 0.0, 0.1, 0.5, 1.0, 1.5, np.inf, np.nan]


def _clipped(args: Arguments, source: str = "self", out: str = "out") -> Expected:
    raised = np.where(args[source] < args.clipValueMin, args.clipValueMin, args[source])
    return {out: Exact(np.where(raised > args.clipValueMax, args.clipValueMax, raised))}


@samples("aclnnHardtanh", _clipped)
def hardtanh(chip: Chip) -> Iterator[Case]:
    yield from _forward_calls()
    plain = _forward((3, 4))
    yield changed(plain, 161002, "dtypes differ", out=tensor((3, 4), "float16"))
    yield changed(plain, 161002, "shapes differ", out=tensor((4, 3)))


@samples("aclnnInplaceHardtanh", lambda args: _clipped(args, "selfRef", "selfRef"))
def inplace_hardtanh(chip: Chip) -> Iterator[Case]:
    return map(without_output, _forward_calls())


def _forward(shape: Shape, dtype: DTypeLike = "float32") -> Case:
    like = tensor(shape, dtype)
    return valid(f"{dtype} {shape}", self=like, clipValueMin=-0.7, clipValueMax=1, out=like)


def _forward_calls() -> Iterator[Case]:
    for dtype in dt.ALL_FLOATS:
        yield _forward((3, 17), dtype)
        yield changed(_forward((12,), dtype), 0, f"{dtype} edges", self=tensor_of(_EDGES, dtype))
    for dtype in dt.INTEGERS:
        yield changed(_forward((3, 17), dtype), 0, f"{dtype}", clipValueMin=0, clipValueMax=6)
    yield _forward(())
    yield _forward((2, 0))
    plain = _forward((3, 4))
    yield changed(plain, 161001, "no bound", clipValueMax=None)
    yield changed(plain, 161002, "bounds in the wrong order", clipValueMin=2.0)
    yield changed(plain, 161002, "a bool bound", clipValueMax=True)
    yield changed(_forward((3,), "bool"), 161002, "bool")
    yield changed(_forward((1,) * 9), 161002, "nine dimensions")


def _gradient(args: Arguments) -> Expected:
    if not args.self.size:
        return {}
    low, high = (float(np.float32(bound)) for bound in (args.min, args.max))
    passes = ((low < args.self) & (args.self < high)) | np.isnan(args.self)
    masked = 0.0 if args.chip.is_950 else 0.0 * args.gradOutput
    return {"out": Exact(np.where(passes, args.gradOutput, masked).reshape(args.out.shape))}


def _backward(shape: Shape, dtype: DTypeLike = "float32") -> Case:
    like = tensor(shape, dtype)
    return valid(f"{dtype} {shape}", gradOutput=like, self=like, min=-1.0, max=1.0, out=like)


@samples("aclnnHardtanhBackward", _gradient)
def hardtanh_backward(chip: Chip) -> Iterator[Case]:
    for dtype in dt.FLOATS:
        yield _backward((3, 5, 17), dtype)
        yield _backward((), dtype)
        edges = changed(_backward((12,), dtype), 0, f"{dtype} edges", self=tensor_of(_EDGES, dtype))
        yield edges
        yield changed(edges, 0, f"{dtype}: bounds stay float32", min=0, max=0.1)
        yield changed(edges, 0, f"{dtype}: infinite bounds", min=-np.inf, max=np.inf)
        yield changed(edges, 0, f"{dtype}: an empty interval", min=1, max=-1)
    yield _backward((2, 1, 2, 1, 2, 1, 2, 3))
    plain = _backward((3, 4))
    yield changed(plain, 0, "out is gradOutput", out=tensor((3, 4), same_as="gradOutput"))
    yield changed(plain, 0, "formats are not compared", self=tensor((3, 4), format="NHWC"))
    yield lenient(
        changed(_backward((0, 4)), 0, "empty, whatever out is", out=tensor((2,), "float16"))
    )

    for name in plain.args:
        yield changed(plain, 161001, f"no {name}", **{name: None})
    yield changed(_backward((3, 4), "float64"), 161002, "float64")
    yield changed(_backward((1,) * 9), 161002, "nine dimensions")
    yield changed(plain, 161002, "dtypes differ", self=tensor((3, 4), "float16"))
    yield changed(plain, 161002, "nothing broadcasts", self=tensor((1, 4)))
    yield changed(plain, 561103, "out has another dtype", out=tensor((3, 4), "float16"))
    if chip.is_950:
        yield changed(plain, 561103, "out has another shape", out=tensor((4, 3)))
