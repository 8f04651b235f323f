"""Launches that are made again and again. This is the definition of _speedups/launch.c."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import DType
from aclnn_py.binding.call import Call
from aclnn_py.binding.launch import launch
from aclnn_py.binding.tensor import Tensor

# Values that never change, and that are equal only if they mean the same.
_PLAIN = (int, str, type(None), np.dtype, DType, type)
_MOST_VALUES = 1024


def survey_in_python(args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[object, list[Tensor]]:
    """A key that is equal for calls that differ only in addresses, and their distinct tensors.

    The key is None unless there are tensors, all of one card, and all else is plain.
    """
    key: list[object] = [*kwargs]
    places: dict[Tensor, int] = {}
    values = [*args, *kwargs.values()]
    for value in values:  # which grows by the members of lists
        kind = type(value)
        if kind is Tensor:
            key.append(places.get(value, value._packed))
            places.setdefault(value, len(places))
        elif kind is list or kind is tuple:
            key += kind, len(value)
            if len(values) + len(value) > _MOST_VALUES:
                return None, []
            values += value
        elif kind is float:
            key += kind, value or repr(value)  # -0.0 equals 0.0
        elif isinstance(value, _PLAIN):
            key += kind, value
        else:
            return None, []
    tensors = list(places)
    if len({tensor._card for tensor in tensors}) != 1:
        return None, []
    key.append(tensors[0]._card)
    spans = sorted((each._storage.address, each._storage.nbytes) for each in tensors)
    if any(start + size > later for (start, size), (later, _) in itertools.pairwise(spans)):
        key += [tensor._span for tensor in tensors]
    return tuple(key), tensors


survey = survey_in_python


class Prepared:
    """A call whose tensors are picked from a list, by their places in it."""

    def __init__(self, call: Call, places: Sequence[int]) -> None:
        self._call = copy.copy(call)
        self._call.tensors = []  # which must not be kept alive
        self._places = places

    def launch(self, tensors: list[Tensor]) -> None:
        launch(self._call, [tensors[place] for place in self._places])
