"""What the samples of reductions, indexing, shapes and sorting share: dtype sweeps, plain loops."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.tools.conformance.case import Case, TensorCase
from aclnn_py.tools.conformance.catalog import changed, tensor
from aclnn_py.tools.conformance.expected import Arguments, Close, Exact

NULL, BAD, LATE = 161001, 161002, 561103
NAN, INF = float("nan"), float("inf")
RANK_9 = (1,) * 9

FLOATS = ("float32", "float16", "bfloat16")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8")
UNSIGNED = ("uint16", "uint32", "uint64")
COMPLEXES = ("complex64", "complex128")
BASIC = (*FLOATS, *INTEGERS)
NUMBERS = (*BASIC, "float64")
REALS = (*NUMBERS, "bool")
EVERY_DTYPE = (*REALS, *UNSIGNED, *COMPLEXES)


def sweep(make: Callable[[str], Case], accepted: Sequence[str]) -> Iterator[Case]:
    """A valid case for each accepted dtype, and a refused one for every other common dtype."""
    for dtype in accepted:
        yield replace(make(dtype), why=dtype)
    for dtype in EVERY_DTYPE:
        if dtype not in accepted:
            yield changed(make(dtype), BAD, f"not {dtype}")


def nulls(case: Case, *names: str, status: int = NULL) -> Iterator[Case]:
    for name in names:
        yield changed(case, status, f"{name} is NULL", **{name: None})


def refused(case: Case, why: str, /, **args: Any) -> Case:
    return changed(case, BAD, why, **args)


def accepted(case: Case, why: str, /, **args: Any) -> Case:
    return changed(case, 0, why, **args)


def without_output(case: Case, source: str = "self", out: str = "out") -> Case:
    """A case as the in-place form of its operator takes it."""
    args = {("selfRef" if name == source else name): value for name, value in case.args.items()}
    del args[out]
    return replace(case, args=args)


def positions(shape: Sequence[int], length: int, dtype: str = "int64") -> TensorCase:
    return tensor(shape, dtype, between=(0, length))


def shape_of(argument: TensorCase) -> tuple[int, ...]:
    return argument.spec.shape


def folded_shape(shape: Sequence[int], dims: Sequence[int], keep: bool) -> tuple[int, ...]:
    gone = [not dims or axis in dims or axis - len(shape) in dims for axis in range(len(shape))]
    return tuple(1 if drop else n for n, drop in zip(shape, gone, strict=True) if keep or not drop)


def fold(x: Array, dims: Sequence[int], keep: bool, function: Callable[[list[Any]], Any]) -> Array:
    """`function` of the Python numbers that each element of a reduction's result is made from."""
    kept = folded_shape(x.shape, dims, True)
    groups: dict[tuple[int, ...], list[Any]] = {place: [] for place in np.ndindex(*kept)}
    for place in np.ndindex(*x.shape):
        groups[tuple(min(i, n - 1) for i, n in zip(place, kept, strict=True))].append(x.item(place))
    results = [function(group) for group in groups.values()]
    return np.reshape(results, folded_shape(x.shape, dims, keep))


def along(x: Array, dim: int, function: Callable[[list[Any]], Sequence[Any]]) -> Array:
    """Each lane along `dim` replaced by what `function` makes of its Python numbers."""
    if not x.size:
        return x
    lanes = np.moveaxis(np.atleast_1d(x), dim, -1)
    rows = [function(lanes[place].tolist()) for place in np.ndindex(*lanes.shape[:-1])]
    result = np.moveaxis(np.reshape(rows, (*lanes.shape[:-1], -1)), -1, dim)
    return result if x.ndim else result.reshape(())


def built(shape: Sequence[int], element: Callable[[tuple[int, ...]], Any]) -> Array:
    return np.reshape([element(place) for place in np.ndindex(*shape)], shape)


def moved(place: tuple[int, ...], dim: int, position: int) -> tuple[int, ...]:
    """A place with one coordinate replaced."""
    if not place:
        return place
    changed_place = list(place)
    changed_place[dim] = position
    return tuple(changed_place)


def summed(call: Arguments, name: str, values: Array, terms: int) -> Close | Exact:
    """Integers must be exact; floats may round as a sum of this many terms does."""
    if call.dtype_of(name).kind in ("bool", "int", "uint"):
        return Exact(values)
    return Close(values, reduction_length=max(terms, 1))
