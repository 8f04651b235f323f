"""Changing a part of a tensor, at a cost that follows the part."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.indexing.positions import flat_positions
from aclnn_py.operators.indexing.runs import fold_runs, runs_of
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, Operand
from aclnn_py.operators.kit.numerics import cast, store, widen

# Changes the array that it is given. It comes from a function that has judged the indices.
Change: TypeAlias = Callable[[Array], object]


def changing(
    prepare: Callable[..., Change], self: TensorArg, operands: Sequence[Operand], out: TensorArg
) -> Launch:
    """`out` becomes `self` with the change `prepare(*operands)`. A fault leaves it untouched."""

    def kernel(x: Array, *arrays: Any) -> None:
        *inputs, target = arrays
        change = prepare(*(_apart(each, target) for each in inputs))
        if not np.may_share_memory(x, target):
            np.copyto(target, x.reshape(target.shape))
        change(target.reshape(x.shape or 1))

    return Launch(kernel, (self, *operands), (out,), fills_outputs=True, elementwise=True)


def _apart(operand: Any, target: Array) -> Any:
    if isinstance(operand, list):
        return [_apart(member, target) for member in operand]
    return operand.copy() if np.may_share_memory(operand, target) else operand


def change_elements(
    target: Array, coordinates: Sequence[Array], change: Callable[[Array, Array], object]
) -> None:
    """Run `change(elements, slots)` on a widened vector that has the chosen elements at `slots`."""
    flat = flat_positions(coordinates, target.shape).reshape(-1)
    if target.size <= 8 * flat.size:
        elements = np.ascontiguousarray(widen(target)).reshape(-1)
        change(elements, flat)
        if not np.may_share_memory(elements, target):
            store(target, elements.reshape(target.shape))
    else:
        used, slots = np.unique(flat, return_inverse=True)
        places = np.unravel_index(used, target.shape)
        elements = widen(target[places])
        change(elements, slots)
        target[places] = elements


def add_at(target: Array, coordinates: Sequence[Array], values: Array) -> None:
    """`np.add.at` along the first axes, with a row of values for each place. Sums round once."""
    rest = target.shape[len(coordinates) :]
    if math.prod(rest) == 1:
        terms = widen(values).reshape(-1)
        elements = target.reshape(target.shape[: len(coordinates)])
        change_elements(elements, coordinates, lambda sums, slots: np.add.at(sums, slots, terms))
        return
    order, used, counts = runs_of(flat_positions(coordinates, target.shape).reshape(-1))
    places = np.unravel_index(used, target.shape[: len(coordinates)])
    rows, totals = values.reshape(order.size, *rest), widen(target[places])
    fold_runs(np.add, totals, counts, lambda chosen: widen(rows[order[chosen]]))
    target[places] = cast(totals, dt.as_dtype(target.dtype))
