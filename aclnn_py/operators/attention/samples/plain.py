"""The parts of attention in float64, on whole score matrices, and how samples are made."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import changed, parameter_names, tensor_of, valid
from aclnn_py.operators.kit.sampling.expected import Arguments
from aclnn_py.operators.kit.signatures import field_of

# Arguments by the names that all the forms of an operator share.
Fields: TypeAlias = Mapping[str, Any]
FAR = 2**31 - 1
HUGE = float(np.finfo(np.float32).max)


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, list | np.ndarray) and not len(value))


def fields_of(op: str, call: Arguments, defaults: Fields) -> dict[str, Any]:
    given = {field_of(name): call[name] for name in parameter_names(op)}
    return {**defaults, **{key: value for key, value in given.items() if not _is_absent(value)}}


def case_of(op: str, why: str, fields: Fields) -> Case:
    return valid(why, **{name: fields.get(field_of(name)) for name in parameter_names(op)})


def takes(op: str, fields: Fields) -> bool:
    return set(fields) <= set(map(field_of, parameter_names(op)))


def varied(op: str, case: Case, status: int, why: str, **fields: Any) -> Iterator[Case]:
    """Nothing, if this form lacks one of the fields."""
    if takes(op, fields):
        names = {field_of(name): name for name in parameter_names(op)}
        yield changed(case, status, why, **{names[key]: value for key, value in fields.items()})


def failing(cases: Iterator[Case], status: int) -> Iterator[Case]:
    """Calls that pass phase one, and fail later."""
    return (replace(case, status=0, fault=status, values=False) for case in cases)


@functools.cache
def triangle(rows: int = 2048) -> TensorCase:
    return tensor_of(~np.tri(rows, 2048, dtype=np.bool_), "bool")


def _letters(layout: str) -> str:
    letters = layout.replace("H", "ND").replace("T", "S")
    return letters if "B" in letters else f"B{letters}"


def from_layout(values: Array, layout: str, heads: int) -> Array:
    """As (B, N, S, D)."""
    if "H" in layout:
        values = values.reshape(*values.shape[:-1], heads, -1)
    return np.asarray(
        np.einsum(f"{_letters(layout)}->BNSD", values if "B" in layout else values[None])
    )


def to_layout(values: Array, layout: str) -> Array:
    arranged: Array = np.einsum(f"BNSD->{_letters(layout)}", values)
    if "H" in layout:
        return arranged.reshape(*arranged.shape[:2], -1)
    return arranged if "B" in layout else arranged[0]


def band(mode: int, rows: int, keys: int, before: int, after: int) -> Array:
    """The scores that sparse modes 2 to 4 keep."""
    i, j = np.indices((rows, keys))
    i = i if mode == 2 else i + keys - rows
    return np.asarray((i - j <= before) & (j - i <= after) if mode == 4 else j <= i)


class Softmax(NamedTuple):
    weights: Array
    maxima: Array
    sums: Array
    # The sinks' share.
    lost: Array


def softmax(scores: Array, visible: Array, sinks: Array | None) -> Softmax:
    """Of (heads, rows, keys). A row that sees nothing has no weights."""
    sinks = np.full(len(scores), -np.inf) if sinks is None else sinks
    column = np.broadcast_to(sinks[:, None, None], (*scores.shape[:2], 1))
    every = np.concatenate([np.where(visible, scores, -np.inf), column], axis=2)
    maxima = np.maximum(every.max(axis=2, keepdims=True), -HUGE)
    powers = np.exp(every - maxima)
    sums = np.where(powers.any(axis=2, keepdims=True), powers.sum(axis=2, keepdims=True), HUGE)
    return Softmax(powers[..., :-1] / sums, maxima, sums, powers[..., -1:] / sums)
