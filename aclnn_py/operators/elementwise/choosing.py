"""Choices between values, made by masking bits: branching on random signs is far slower."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.dtypes import Array


def kept_where(kept: Array, values: Array, out: Array | None = None) -> Array:
    """np.where(kept, values, 0)."""
    bits = f"i{values.itemsize}"
    target = None if out is None else out.view(bits)
    masked: Array = np.multiply(values.view(bits), kept, out=target)
    return masked.view(values.dtype)


def chosen(first_wins: Array, first: Array, second: Array) -> Array:
    """np.where, for two real arrays of one dtype."""
    bits = f"i{first.itemsize}"
    mixed: Array = (first.view(bits) ^ second.view(bits)) * first_wins ^ second.view(bits)
    return mixed.view(first.dtype)
