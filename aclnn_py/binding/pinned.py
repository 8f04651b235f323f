"""NumPy arrays in pinned host memory, which the card reaches without a staging copy."""

from __future__ import annotations

import math

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.binding.card import Card
from aclnn_py.binding.resource import Resource


class _PinnedMemory(Resource):
    """The base of an array and of its views. It is released some time after the last of them."""

    def __init__(self, card: Card, nbytes: int) -> None:
        super().__init__(card)
        with card.context.bound():
            card.release_abandoned()
            self._address = card.context.create("aclrtMallocHost", min(nbytes, 2**64 - 1))
            self._is_open = True
        layout = {"shape": (nbytes,), "typestr": "|u1", "data": (self._address, False)}
        self.__array_interface__ = {"version": 3, **layout}

    def _release(self) -> None:
        self._card.context.call("aclrtFreeHost", self._address)


def empty_pinned(card: Card, shape: Shape, dtype: DType) -> Array:
    if dtype.is_packed or not dtype.bits:
        raise TypeError(f"a host array cannot hold {dtype}; use uint8 for its bytes")
    nbytes = dtype.nbytes(math.prod(shape))
    if not nbytes:
        return np.empty(shape, dtype.numpy)
    return np.asarray(_PinnedMemory(card, nbytes)).view(dtype.numpy).reshape(shape)
