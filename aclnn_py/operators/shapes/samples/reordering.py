"""Operators whose output has its input's shape: flips, rolls and shuffles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    RANK_9,
    accepted,
    nulls,
    refused,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Reference
from aclnn_py.operators.kit.sampling.loops import built, moved

Place = tuple[int, ...]


def maker(source: str, usual: Sequence[int], **others: Any) -> Callable[..., Case]:
    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = usual) -> Case:
        return valid(
            f"{shape}", **{source: tensor(shape, dtype)}, **others, out=tensor(shape, dtype)
        )

    return make


def alike_cases(make: Callable[..., Case], source: str, dtypes: Sequence[DType]) -> Iterator[Case]:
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
    make = maker("self", (2, 3), dims=[-1])
    yield from alike_cases(make, "self", dt.ALL_STANDARD if chip.is_950 else dt.STANDARD)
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
    make = maker("x", (2, 3), shifts=[1], dims=[-1])
    dtypes = (*dt.BASIC, dt.BOOL, dt.UINT32, *([dt.COMPLEX64] if chip.is_950 else []))
    yield from alike_cases(make, "x", dtypes)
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
    make = maker("self", (1, 6, 2), groups=2)
    yield from alike_cases(make, "self", dt.STANDARD)
    yield refused(make(), "groups does not divide", groups=4)
    yield refused(make(), "no groups", groups=0)
    yield refused(make(shape=(2, 6)), "rank 2")
