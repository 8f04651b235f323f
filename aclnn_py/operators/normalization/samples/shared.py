"""What the normalisations' samples share."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit.sampling.expected import Expected, cancelling
from aclnn_py.operators.kit.sampling.loops import gradient

LARGE_EPS = 1e-3
ALL_THREE = [True, True, True]


def gradients(
    formula: Callable[..., Array],
    point: Sequence[Array],
    incoming: Array,
    names: Sequence[str],
    mask: Sequence[bool],
    dtype: DType,
) -> Expected:
    """The gradients that `mask` selects, one for each argument of `formula`."""

    def varying(position: int, value: Array) -> Array:
        return formula(*point[:position], value, *point[position + 1 :])

    return {
        name: cancelling(gradient(partial(varying, position), point[position], incoming), 24, dtype)
        for position, name in enumerate(names)
        if mask[position]
    }


def statistics_of(x: Array, leading: Shape) -> tuple[Array, Array]:
    """The mean and the reciprocal deviation of each run of elements, in the shape `leading`."""
    rows = x.reshape(math.prod(leading), -1)
    return rows.mean(1).reshape(leading), (rows.var(1).reshape(leading) + LARGE_EPS) ** -0.5
