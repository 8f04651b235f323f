"""Index values as kernels see them. One that is out of range is a fault of the device."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import contiguous_strides
from aclnn_py.operators.kit.refusal import device_fault


def in_range(index: Array, length: int, name: str = "index", *, wraps: bool = False) -> Array:
    """The index as NumPy wants it. With `wraps`, negative values count from the end."""
    lowest = -length if wraps else 0
    least, most = (index.min(), index.max()) if index.size else (0, -1)
    if least < lowest or most >= length:
        raise device_fault(
            f"{name} holds {least if least < lowest else most}, which is out of range: "
            f"it must be in {lowest}..{length - 1}"
        )
    index = index.astype(np.intp, copy=False)
    return np.where(index < 0, index + length, index) if least < 0 else index


def element_positions(index: Array, axis: int, length: int) -> tuple[Array, ...]:
    """For each element of `index`, its own coordinates with its value in place of one."""
    index = np.atleast_1d(index)
    coordinates: list[Array] = list(np.indices(index.shape, sparse=True))
    # An expanded index is read once.
    own = (slice(None if step or each == axis else 1) for each, step in enumerate(index.strides))
    coordinates[axis] = in_range(index[tuple(own)], length)
    return tuple(coordinates)


def flat_positions(coordinates: Sequence[Array], shape: Sequence[int]) -> Array:
    """Where elements lie once the first axes of `shape` are one. The coordinates broadcast."""
    steps = contiguous_strides(tuple(shape[: len(coordinates)]))
    terms = [
        each * step if step > 1 else each for each, step in zip(coordinates, steps, strict=True)
    ]
    return np.asarray(functools.reduce(np.add, sorted(terms, key=np.size)))
