"""Writing single elements. Where nothing is combined, no index repeats."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    RANK_9,
    accepted,
    nulls,
    positions,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, summed
from aclnn_py.operators.kit.sampling.loops import moved

Formula = Callable[[Arguments, Array], Array]
Cases = Callable[[Chip, Callable[..., Case]], Iterator[Case]]

_COMBINE: list[Callable[[list[Any]], Any]] = [
    lambda values: values[-1],
    sum,
    math.prod,
    max,
    min,
    lambda values: sum(values) / len(values),
]


def declare_update(
    op: str,
    in_place: str | None,
    formula: Formula,
    cases: Cases,
    args: Callable[[DTypeLike], dict[str, Any]],
    names: tuple[str, str] = ("self", "out"),
) -> None:
    """An operator that changes a copy of a (3, 4) tensor, and its in-place form."""
    source, out = names

    def make(dtype: DTypeLike = "float32", shape: Sequence[int] = (3, 4)) -> Case:
        return valid(**{source: tensor(shape, dtype), **args(dtype), out: tensor(shape, dtype)})

    @samples(op, lambda call: {out: summed(call, out, formula(call, call[source].copy()), 3)})
    def copy_cases(chip: Chip) -> Iterator[Case]:
        yield from cases(chip, make)
        yield from nulls(make(), source, "index", out)
        yield refused(make(), "dim out of range", dim=2)
        yield refused(make(), "the output's shape", **{out: tensor((4, 3))})
        yield refused(make(), "the output's dtype", **{out: tensor((3, 4), "float16")})
        if op == "aclnnIndexCopy":
            yield relabelled(make(), **{out: "NCHW"})

    def changed_in_place(call: Arguments) -> Expected:
        return {"selfRef": summed(call, "selfRef", formula(call, call.selfRef.copy()), 3)}

    if in_place:
        samples(in_place, changed_in_place)(
            lambda chip: (without_output(case, source, out) for case in cases(chip, make))
        )


def _scattering(
    value: Callable[[Arguments, Any], Any], mode: Callable[[Arguments], Any]
) -> Formula:
    def formula(call: Arguments, x: Array) -> Array:
        reduce, include_self = mode(call)
        shape, x = x.shape, np.atleast_1d(x)
        arrivals: dict[tuple[int, ...], list[Any]] = {}
        for place in np.ndindex(*call.index.shape):
            target = moved(place, call.dim, int(call.index[place]))
            own = [x.item(target)] if include_self else []
            arrivals.setdefault(target, own).append(value(call, place))
        for target, values in arrivals.items():
            x[target] = np.array(_COMBINE[reduce](values)).astype(x.dtype)
        return x.reshape(shape)

    return formula


_DISTINCT = tensor_of([[3, 0], [1, 2]], "int64")
_REPEATED = tensor_of([[0, 2, 2], [0, 1, 2]], "int32")


def _scatter_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    base = make()
    limited = "includeSelf" in base.args and not chip.is_950
    yield from sweep(make, (dt.FLOAT32,) if limited else dt.STANDARD)
    yield accepted(base, "an empty index", index=positions((0, 2), 1))
    for reduce in (1, 2) if "reduce" in base.args and not limited else (1,):
        mode = {"reduce": reduce} if "reduce" in base.args else {}
        yield accepted(base, f"repeats, reduce {reduce}", dim=0, index=_REPEATED, **mode)
    yield refused(base, "a float index", index=tensor((2, 2)))
    yield refused(base, "ranks differ", index=positions((2,), 2))
    yield refused(base, "index is too tall", index=positions((4, 1), 2))
    if "src" in base.args:
        yield refused(base, "src is too small", src=tensor((2, 1)))
        yield refused(base, "src's dtype", src=tensor((4, 3), "float16"))
    else:
        yield refused(base, "a complex value", value=1j)
    yield refused(make(shape=RANK_9), "rank 9", index=positions(RANK_9, 1))
    if "src" in base.args:
        yield reshaped(base, INVALID, "src's rank", src=(12,))
    if chip.is_950:
        yield accepted(
            make(shape=()),
            "a number by a vector",
            dim=0,
            index=positions((1,), 1),
            **({"src": tensor((1,))} if "src" in base.args else {}),
        )


def _scatter_reduce_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    yield from _scatter_cases(chip, make)
    for reduce in range(1, 6):
        for include in (True, False):
            judge = accepted if chip.is_950 or (reduce == 1 and include) else refused
            mode = {"reduce": reduce, "includeSelf": include}
            yield judge(make(), f"{mode}", dim=0, index=_REPEATED, **mode)
    yield refused(make(), "an unknown reduce", reduce=6)


def _with_src(**others: Any) -> Callable[[DTypeLike], dict[str, Any]]:
    return lambda dtype: {"dim": -1, "index": _DISTINCT, "src": tensor((4, 3), dtype), **others}


def _from_src(call: Arguments, place: Any) -> Any:
    return call.src.item(place)


declare_update(
    "aclnnScatter",
    "aclnnInplaceScatter",
    _scattering(_from_src, lambda call: (call.reduce, True)),
    _scatter_cases,
    _with_src(reduce=0),
)
declare_update(
    "aclnnScatterAdd",
    None,
    _scattering(_from_src, lambda _: (1, True)),
    _scatter_cases,
    _with_src(),
)
declare_update(
    "aclnnScatterReduce",
    "aclnnInplaceScatterReduce",
    _scattering(_from_src, lambda call: (call.reduce, call.includeSelf)),
    _scatter_reduce_cases,
    _with_src(reduce=1, includeSelf=True),
)
declare_update(
    "aclnnScatterValue",
    "aclnnInplaceScatterValue",
    _scattering(lambda call, _: call.value, lambda call: (call.reduce, True)),
    _scatter_cases,
    lambda dtype: {"dim": -1, "index": _DISTINCT, "value": 3, "reduce": 0},
)


def stored(call: Arguments, places: Sequence[Any], values: Sequence[Any]) -> Expected:
    x = call.selfRef.copy()
    for place, value in zip(places, values, strict=True):
        x[place] = np.array(x.item(place) + value if call.accumulate else value).astype(x.dtype)
    return {"selfRef": summed(call, "selfRef", x, 3)}


def _put(call: Arguments) -> Expected:
    places = list(np.ndindex(*call.selfRef.shape))
    return stored(call, [places[i] for i in call.index.ravel()], call.source.ravel().tolist())


@samples("aclnnInplacePut", _put)
def put(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike = "float32") -> Case:
        x, source = tensor((2, 3), dtype), tensor((4,), dtype)
        return valid(selfRef=x, index=_DISTINCT, source=source, accumulate=False)

    yield from sweep(make, dt.STANDARD)
    yield accepted(make(), "adding", index=tensor_of([5, 5, -1, 0], "int32"), accumulate=True)
    yield from nulls(make(), "selfRef", "index", "source")
    yield refused(make("bfloat16"), "adding bfloat16", accumulate=True)
    yield refused(make(), "too few values", source=tensor((3,)))
    yield refused(make(), "nowhere to put", selfRef=tensor((0,)))
    yield retyped(make(), INVALID, "a float index", index="float32")
    yield retyped(make(), INVALID, "source's dtype", source="float16")
    yield reshaped(make(), INVALID, "rank 9", selfRef=RANK_9)
