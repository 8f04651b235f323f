"""Index values as kernels see them. One that is out of range is a fault of the device."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit.refusal import device_fault


def in_range(index: Array, length: int, name: str = "index", *, wraps: bool = False) -> Array:
    """The index as NumPy wants it. With `wraps`, negative values count from the end."""
    lowest = -length if wraps else 0
    for value in (index.min(), index.max()) if index.size else ():
        if not lowest <= value < length:
            raise device_fault(
                f"{name} holds {value}, which is out of range: it must be in {lowest}..{length - 1}"
            )
    return index.astype(np.intp, copy=False)


def element_positions(index: Array, axis: int, length: int) -> tuple[Array, ...]:
    """For each element of `index`, its own coordinates with its value in place of one."""
    index = np.atleast_1d(index)
    coordinates: list[Array] = list(np.indices(index.shape, sparse=True))
    coordinates[axis] = in_range(index, length)
    return tuple(coordinates)
