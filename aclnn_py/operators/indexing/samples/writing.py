"""Writing by an index or a mask. Where nothing is combined, no index repeats."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.samples.reading import COLON, SUBSCRIPTS, selected_places
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    accepted,
    nulls,
    positions,
    refused,
    tensor,
    tensor_of,
    valid,
    without_output,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, summed
from aclnn_py.operators.kit.sampling.lanes import COMPLEXES, FLOATS, REALS, sweep
from aclnn_py.operators.kit.sampling.loops import moved

Formula = Callable[[Arguments, Array], Array]
Cases = Callable[[Chip, Callable[..., Case]], Iterator[Case]]

_DTYPES = (*REALS, *COMPLEXES)
_COMBINE: list[Callable[[list[Any]], Any]] = [
    lambda values: values[-1],
    sum,
    math.prod,
    max,
    min,
    lambda values: sum(values) / len(values),
]


def _declare(
    op: str,
    in_place: str | None,
    formula: Formula,
    cases: Cases,
    args: Callable[[str], dict[str, Any]],
    names: tuple[str, str] = ("self", "out"),
) -> None:
    """An operator that changes a copy of a (3, 4) tensor, and its in-place form."""
    source, out = names

    def make(dtype: str = "float32", shape: Sequence[int] = (3, 4)) -> Case:
        return valid(**{source: tensor(shape, dtype), **args(dtype), out: tensor(shape, dtype)})

    @samples(op, lambda call: {out: summed(call, out, formula(call, call[source].copy()), 3)})
    def copy_cases(chip: Chip) -> Iterator[Case]:
        yield from cases(chip, make)
        yield from nulls(make(), source, "index", out)
        yield refused(make(), "dim out of range", dim=2)
        yield refused(make(), "the output's shape", **{out: tensor((4, 3))})
        yield refused(make(), "the output's dtype", **{out: tensor((3, 4), "float16")})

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
        arrivals: dict[tuple[int, ...], list[Any]] = {}
        for place in np.ndindex(*call.index.shape):
            target = moved(place, call.dim, int(call.index[place]))
            own = [x.item(target)] if include_self else []
            arrivals.setdefault(target, own).append(value(call, place))
        for target, values in arrivals.items():
            x[target] = np.array(_COMBINE[reduce](values)).astype(x.dtype)
        return x

    return formula


_DISTINCT = tensor_of([[3, 0], [1, 2]], "int64")
_REPEATED = tensor_of([[0, 2, 2], [0, 1, 2]], "int32")


def _scatter_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    base = make()
    limited = "includeSelf" in base.args and not chip.is_950
    yield from sweep(make, ("float32",) if limited else _DTYPES)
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


def _scatter_reduce_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    yield from _scatter_cases(chip, make)
    for reduce in range(1, 6):
        for include in (True, False):
            judge = accepted if chip.is_950 or (reduce == 1 and include) else refused
            mode = {"reduce": reduce, "includeSelf": include}
            yield judge(make(), f"{mode}", dim=0, index=_REPEATED, **mode)
    yield refused(make(), "an unknown reduce", reduce=6)


def _with_src(**others: Any) -> Callable[[str], dict[str, Any]]:
    return lambda dtype: {"dim": -1, "index": _DISTINCT, "src": tensor((4, 3), dtype), **others}


def _from_src(call: Arguments, place: Any) -> Any:
    return call.src.item(place)


_declare(
    "aclnnScatter",
    "aclnnInplaceScatter",
    _scattering(_from_src, lambda call: (call.reduce, True)),
    _scatter_cases,
    _with_src(reduce=0),
)
_declare(
    "aclnnScatterAdd",
    None,
    _scattering(_from_src, lambda _: (1, True)),
    _scatter_cases,
    _with_src(),
)
_declare(
    "aclnnScatterReduce",
    "aclnnInplaceScatterReduce",
    _scattering(_from_src, lambda call: (call.reduce, call.includeSelf)),
    _scatter_reduce_cases,
    _with_src(reduce=1, includeSelf=True),
)
_declare(
    "aclnnScatterValue",
    "aclnnInplaceScatterValue",
    _scattering(lambda call, _: call.value, lambda call: (call.reduce, True)),
    _scatter_cases,
    lambda dtype: {"dim": -1, "index": _DISTINCT, "value": 3, "reduce": 0},
)


def _by_slices(new: Callable[[Arguments, Array, int], Any]) -> Formula:
    """`new` gives a slice's new values from its old ones and its number in the index."""

    def formula(call: Arguments, x: Array) -> Array:
        slices = np.moveaxis(x, call.dim, 0)
        for number, position in enumerate(np.ravel(call.index)):
            slices[position] = new(call, slices[position], number)
        return x

    return formula


def _source_slice(call: Arguments, number: int) -> Any:
    return np.moveaxis(call.source, call.dim, 0)[number]


def _source_cases(make: Callable[..., Case], dtypes: Sequence[str]) -> Iterator[Case]:
    base = make()
    yield from sweep(make, dtypes)
    yield accepted(base, "one row", dim=0, index=tensor_of(1, "int32"), source=tensor((1, 4)))
    yield accepted(make(shape=(0, 4)), "empty", source=tensor((0, 2)))
    yield refused(base, "a slice too many", source=tensor((3, 3)))
    yield refused(base, "slices of another shape", source=tensor((2, 2)))
    yield refused(base, "source's dtype", source=tensor((3, 2), "float16"))
    yield refused(base, "a matrix of indices", index=positions((1, 2), 4))


def _with_source(index: Sequence[int], **others: Any) -> Callable[[str], dict[str, Any]]:
    chosen = tensor_of(index, "int64")
    return lambda dtype: {"dim": -1, "index": chosen, "source": tensor((3, 2), dtype), **others}


_declare(
    "aclnnIndexAdd",
    None,
    _by_slices(lambda call, old, number: old + call.alpha * _source_slice(call, number)),
    lambda chip, make: _source_cases(make, REALS),
    _with_source([3, 3], alpha=2),
)
_declare(
    "aclnnIndexCopy",
    "aclnnInplaceIndexCopy",
    _by_slices(lambda call, old, number: _source_slice(call, number)),
    lambda chip, make: _source_cases(make, (*_DTYPES, *(("uint32", "uint64") * chip.is_950))),
    _with_source([3, 0]),
    ("selfRef", "outRef"),
)


def _fill_cases(chip: Chip, make: Callable[..., Case]) -> Iterator[Case]:
    on_host = isinstance(make().args["index"], list)
    yield from sweep(make, REALS if chip.is_950 else (*FLOATS, "int32", "int64", "bool"))
    yield accepted(make(), "rows", dim=0)
    yield accepted(make(), "no index", index=[] if on_host else positions((0,), 1))
    yield make(shape=(0, 4))
    yield refused(make(), "a bad index", index=[4] if on_host else tensor((2,)))


_FILL = _by_slices(lambda call, old, number: call.value)
_declare(
    "aclnnIndexFill",
    "aclnnInplaceIndexFill",
    _FILL,
    _fill_cases,
    lambda dtype: {"dim": 1, "index": tensor_of([-1, 0], "int64"), "value": 7},
)
_declare(
    "aclnnIndexFillTensor",
    "aclnnInplaceIndexFillTensor",
    _FILL,
    _fill_cases,
    lambda dtype: {"dim": 1, "index": [-1, 0], "value": 7},
)


def _stored(call: Arguments, places: Sequence[Any], values: Sequence[Any]) -> Expected:
    x = call.selfRef.copy()
    for place, value in zip(places, values, strict=True):
        x[place] = np.array(x.item(place) + value if call.accumulate else value).astype(x.dtype)
    return {"selfRef": summed(call, "selfRef", x, 3)}


def _index_put(call: Arguments) -> Expected:
    places = selected_places(call.selfRef.shape, call.indices)
    values = call.values.ravel().tolist()
    return _stored(call, places, values * (len(places) // len(values)))


@samples("aclnnIndexPutImpl", _index_put)
def index_put(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32", shape: Sequence[int] = (2, 3, 4)) -> Case:
        twice = [tensor_of([1, 0, 1], "int64")]
        x, values = tensor(shape, dtype), tensor(shape[-1:], dtype)
        return valid(selfRef=x, indices=twice, values=values, accumulate=True, unsafe=False)

    yield from sweep(lambda dtype: make(dtype, (2, 2)), REALS)
    for why, indices, shape in SUBSCRIPTS:
        yield accepted(make(), why, indices=indices, values=tensor(shape), accumulate=False)
    yield accepted(make(), "one value for all", values=tensor(()))
    yield from nulls(make(), "selfRef", "indices", "values")
    yield refused(make(), "too many indices", indices=[COLON] * 4)
    yield refused(make(), "a mask of another shape", indices=[tensor((3,), "bool")])
    yield refused(make(), "a float index", indices=[tensor((3,))])
    yield refused(make(), "values' dtype", values=tensor((4,), "float16"))


def _put(call: Arguments) -> Expected:
    places = list(np.ndindex(*call.selfRef.shape))
    return _stored(call, [places[i] for i in call.index.ravel()], call.source.ravel().tolist())


@samples("aclnnInplacePut", _put)
def put(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        x, source = tensor((2, 3), dtype), tensor((4,), dtype)
        return valid(selfRef=x, index=_DISTINCT, source=source, accumulate=False)

    yield from sweep(make, _DTYPES)
    yield accepted(make(), "adding", index=tensor_of([5, 5, -1, 0], "int32"), accumulate=True)
    yield from nulls(make(), "selfRef", "index", "source")
    yield refused(make("bfloat16"), "adding bfloat16", accumulate=True)
    yield refused(make(), "too few values", source=tensor((3,)))
    yield refused(make(), "nowhere to put", selfRef=tensor((0,)))


def _masked_scatter(call: Arguments) -> Expected:
    x, supply = call.selfRef.copy(), iter(call.source.ravel())
    for place in np.ndindex(*x.shape):
        if np.broadcast_to(call.mask, x.shape)[place]:
            x[place] = next(supply)
    return {"selfRef": Exact(x)}


@samples("aclnnInplaceMaskedScatter", _masked_scatter)
def masked_scatter(chip: Chip) -> Iterator[Case]:
    def make(dtype: str = "float32") -> Case:
        x, source = tensor((2, 3), dtype), tensor((3, 2), dtype)
        return valid(selfRef=x, mask=tensor((2, 3), "bool"), source=source)

    yield from sweep(make, REALS)
    yield accepted(make(), "broadcast", mask=tensor_of([2, 0, 1], "uint8"))
    yield accepted(make(), "none chosen", mask=tensor_of(0, "bool"), source=tensor((0,)))
    yield from nulls(make(), "selfRef", "mask", "source")
    yield refused(make(), "the mask is the larger", selfRef=tensor((1, 3)))
    yield refused(make(), "a float mask", mask=tensor((2, 3)))
    yield refused(make(), "source's dtype", source=tensor((6,), "float16"))
