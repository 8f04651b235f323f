"""Operators whose output has its input's shape: flips, rolls, shuffles, triangles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    NAN,
    RANK_9,
    accepted,
    nulls,
    refused,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Reference
from aclnn_py.operators.kit.sampling.lanes import (
    BASIC,
    COMPLEXES,
    EVERY_DTYPE,
    REALS,
    UNSIGNED,
    sweep,
)
from aclnn_py.operators.kit.sampling.loops import built, moved

Place = tuple[int, ...]


def _maker(source: str, usual: Sequence[int], **others: Any) -> Callable[..., Case]:
    def make(dtype: str = "float32", shape: Sequence[int] = usual) -> Case:
        return valid(
            f"{shape}", **{source: tensor(shape, dtype)}, **others, out=tensor(shape, dtype)
        )

    return make


def _alike_cases(make: Callable[..., Case], source: str, dtypes: Sequence[str]) -> Iterator[Case]:
    shape = make().args["out"].spec.shape
    yield from sweep(make, dtypes)
    yield make(shape=(0, *shape[1:]))
    yield from nulls(make(), source, "out")
    yield refused(make(), "out's dtype", out=tensor(shape, "float16"))
    yield refused(make(), "out's shape", out=tensor(shape[::-1]))
    yield refused(make(shape=RANK_9), "rank 9")


def _reading(source: str, origin: Callable[[Arguments, Place], Place]) -> Reference:
    return lambda a: {"out": Exact(built(a.out.shape, lambda place: a[source][origin(a, place)]))}


def _flipped(call: Arguments, place: Place) -> Place:
    for dim in call.dims if place else ():
        place = moved(place, dim, -1 - place[dim])
    return place


@samples("aclnnFlip", _reading("self", _flipped))
def flip(chip: Chip) -> Iterator[Case]:
    make = _maker("self", (2, 3), dims=[-1])
    yield from _alike_cases(make, "self", EVERY_DTYPE if chip.is_950 else (*REALS, *COMPLEXES))
    yield accepted(make(shape=(2, 2, 3)), "two dims", dims=[2, 0])
    yield accepted(make(), "no dims", dims=[])
    yield make(shape=())
    yield refused(make(), "a dim twice", dims=[1, -1])
    yield refused(make(), "a dim out of range", dims=[2])


def _rolled(call: Arguments, place: Place) -> Place:
    if not call.dims:
        places = list(np.ndindex(*call.x.shape))
        return tuple(places[(places.index(place) - call.shifts[0]) % len(places)])
    for shift, dim in zip(call.shifts, call.dims, strict=True):
        place = moved(place, dim, (place[dim] - shift) % call.x.shape[dim])
    return place


@samples("aclnnRoll", _reading("x", _rolled))
def roll(chip: Chip) -> Iterator[Case]:
    make = _maker("x", (2, 3), shifts=[1], dims=[-1])
    dtypes = (*BASIC, "bool", "uint32", *(["complex64"] if chip.is_950 else []))
    yield from _alike_cases(make, "x", dtypes)
    yield accepted(make(), "flattened", shifts=[-2], dims=[])
    yield accepted(make(), "far, and a dim twice", shifts=[2**62, 1, 1], dims=[1, 0, 1])
    yield accepted(make(shape=()), "a number", dims=[])
    yield refused(make(shape=()), "a number with a dim")
    yield refused(make(), "too many shifts", shifts=[1, 1])
    yield refused(make(), "a dim out of range", dims=[2])


def _shuffled(call: Arguments, place: Place) -> Place:
    member, group = divmod(place[1], call.groups)
    return moved(place, 1, group * (call.self.shape[1] // call.groups) + member)


@samples("aclnnChannelShuffle", _reading("self", _shuffled))
def channel_shuffle(chip: Chip) -> Iterator[Case]:
    make = _maker("self", (1, 6, 2), groups=2)
    yield from _alike_cases(make, "self", (*REALS, *COMPLEXES))
    yield refused(make(), "groups does not divide", groups=4)
    yield refused(make(), "no groups", groups=0)
    yield refused(make(shape=(2, 6)), "rank 2")


def _declare_triangle(op: str, in_place: str, keeps: Callable[[int, int], bool]) -> None:
    def masking(source: str, out: str) -> Reference:
        def reference(call: Arguments) -> Expected:
            result = call[source].copy()
            for place in np.ndindex(*result.shape):
                if not keeps(place[-1] - place[-2], call.diagonal):
                    result[place] = np.zeros((), result.dtype)
            return {out: Exact(result)}

        return reference

    make = _maker("self", (3, 4), diagonal=0)

    def dtypes(chip: Chip) -> tuple[str, ...]:
        return (*REALS, *UNSIGNED, *(("complex32", "complex64") if chip.is_950 else ()))

    @samples(op, masking("self", "out"))
    def cases(chip: Chip) -> Iterator[Case]:
        yield from _alike_cases(make, "self", dtypes(chip))
        for diagonal in (-1, 2, 2**63 - 1, -(2**63)):
            yield accepted(make(shape=(2, 4, 3)), f"diagonal {diagonal}", diagonal=diagonal)
        yield accepted(make(shape=(2, 2)), "not finite", self=tensor_of([[INF, NAN], [NAN, -INF]]))
        yield refused(make(shape=(3,)), "a vector")
        yield refused(make(), "formats differ", out=tensor((3, 4), format="NCHW"))

    @samples(in_place, masking("selfRef", "selfRef"))
    def in_place_cases(chip: Chip) -> Iterator[Case]:
        yield from sweep(lambda dtype: without_output(make(dtype)), dtypes(chip))
        yield from nulls(without_output(make()), "selfRef")


_declare_triangle("aclnnTril", "aclnnInplaceTril", lambda offset, diagonal: offset <= diagonal)
_declare_triangle("aclnnTriu", "aclnnInplaceTriu", lambda offset, diagonal: offset >= diagonal)


def _filled_diagonal(call: Arguments) -> Expected:
    def element(place: Place) -> Any:
        row = place[0] % (call.selfRef.shape[1] + 1) if call.wrap else place[0]
        return call.fillValue if set(place[1:]) == {row} else call.selfRef[place]

    return {"selfRef": Exact(built(call.selfRef.shape, element))}


@samples("aclnnInplaceFillDiagonal", _filled_diagonal)
def fill_diagonal(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32", shape: Sequence[int] = (7, 2)) -> Case:
        return valid(f"{shape}", selfRef=tensor(shape, dtype), fillValue=1, wrap=False)

    yield from sweep(make, REALS)
    yield accepted(make(), "wrapping", wrap=True)
    yield from (make(shape=shape) for shape in ((2, 4), (2, 2, 2), (0, 2)))
    yield from nulls(make(), "selfRef", "fillValue")
    yield refused(make(shape=(3,)), "a vector")
    yield refused(make(shape=(2, 2, 3)), "not a cube")
    yield refused(make("int8"), "too large", fillValue=300)
    yield refused(make("float16"), "too large", fillValue=1e6)
    yield refused(make(), "complex", fillValue=1j)
