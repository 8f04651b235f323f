"""Ranges, evenly spaced values and the identity."""

from __future__ import annotations

from collections.abc import Iterator

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    LATE,
    NAN,
    NULL,
    accepted,
    changed,
    nulls,
    refused,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Exact, Expected, summed
from aclnn_py.operators.kit.sampling.loops import built


def _stepping(call: Arguments) -> Expected:
    values = built(call.out.shape, lambda place: call.start + place[0] * call.step)
    return {"out": summed(call, "out", values, 1)}


def _range_cases(end: int, if_null: int) -> Iterator[Case]:
    """-3, -1, 1, 3 is the range up to 5, or through 3."""

    def make(dtype: DTypeLike) -> Case:
        return valid(start=-3, end=end, step=2, out=tensor((4,), dtype))

    base, whole = make("float32"), make("int64")
    yield from sweep(make, (*dt.FLOATS, dt.FLOAT64, dt.INT32, dt.INT64))
    yield accepted(base, "downwards", start=1.0, end=0.65, step=-0.1)
    yield accepted(whole, "past 2**53", start=2**60 + 1, end=2**60 + 8)
    yield from nulls(base, "start", "end", "step", "out", status=if_null)
    yield refused(base, "no step", step=0)
    yield refused(base, "a NaN step", step=NAN)
    yield refused(base, "the wrong way", step=-1)
    yield refused(whole, "a step that truncates to zero", step=0.5)
    yield refused(base, "complex", start=1j)
    yield refused(base, "no end", end=-INF)


@samples("aclnnArange", _stepping)
def arange(chip: Chip) -> Iterator[Case]:
    yield from _range_cases(5, NULL)
    yield valid("empty", start=2, end=2, step=1, out=tensor((0,)))


@samples("aclnnRange", _stepping)
def closed_range(chip: Chip) -> Iterator[Case]:
    yield from _range_cases(3, LATE)
    yield refused(valid(start=0, end=0, step=1, out=tensor(())), "no dimensions")


def _spaced(call: Arguments) -> Array:
    span = call.end - call.start
    return built((call.steps,), lambda place: call.start + span * place[0] / max(call.steps - 1, 1))


@samples("aclnnLinspace", lambda call: {"out": summed(call, "out", _spaced(call), 1)})
def linspace(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", steps: int = 5) -> Case:
        return valid(f"{steps} steps", start=1, end=11, steps=steps, out=tensor((steps,), dtype))

    yield from sweep(make, dt.NUMBERS)
    yield from (make(steps=steps) for steps in (0, 1, 2))
    yield accepted(make(steps=8), "downwards", start=0.5, end=-2.25)
    yield from nulls(make(), "start", "end", "out", status=LATE)
    yield refused(make(), "steps is not out's size", steps=4)
    yield refused(make(), "negative steps", steps=-1)
    yield refused(make(), "complex", end=1j)


@samples("aclnnLogSpace", lambda call: {"result": Close(call.base ** _spaced(call))})
def logspace(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32", steps: int = 5) -> Case:
        return valid(start=-1, end=1, steps=steps, base=10.0, result=tensor((steps,), dtype))

    yield from sweep(make, dt.FLOATS)
    yield from (make(steps=steps) for steps in (0, 1))
    yield from nulls(make(), "start", "end", "result", status=LATE)
    yield refused(make(), "negative steps", steps=-1)
    yield changed(make(), LATE, "steps is not result's size", steps=4)


@samples("aclnnEye", lambda call: {"out": Exact(built(call.out.shape, lambda p: p[0] == p[1]))})
def eye(chip: Chip) -> Iterator[Case]:
    base = valid(n=3, m=2, out=tensor((3, 2)))
    yield from sweep(lambda dtype: valid(n=2, m=3, out=tensor((2, 3), dtype)), (*dt.BASIC, dt.BOOL))
    yield base
    yield accepted(base, "empty", n=0, out=tensor((0, 2)))
    yield from nulls(base, "out")
    yield refused(base, "negative", n=-3)
    yield refused(base, "the wrong shape", m=3)
