"""Repeats a function's launch without running the function.

What a function launches follows from its tensors' layouts, from which of them share memory, and
from its other arguments. So when those come again, only the addresses are new.
"""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from aclnn_py.binding.call import Call
from aclnn_py.binding.device import call_caches
from aclnn_py.binding.prepared import Prepared, survey
from aclnn_py.binding.tensor import Tensor

_MOST_SHORTCUTS = 512  # for each function


class Journal:
    """What a function did, as `staging` notes it. It must touch device memory in no other way."""

    def __init__(self) -> None:
        self.fresh: list[Tensor] = []
        self.launches: list[tuple[Call, Sequence[Tensor]]] = []


journal: ContextVar[Journal | None] = ContextVar("journal", default=None)


class _Shortcut:
    """Tensors are known by their places: the arguments' come first, and then the fresh ones."""

    __slots__ = ("deliver", "fresh", "launch")

    def __init__(self, notes: Journal, given: list[Tensor], result: Any) -> None:
        """Raises KeyError if the function used any other tensor, such as a view."""
        places = {tensor: place for place, tensor in enumerate(given + notes.fresh)}
        [(call, launched)] = notes.launches
        self.fresh = [tensor._descriptor for tensor in notes.fresh]
        self.launch = Prepared(call, [places[tensor] for tensor in launched]).launch
        self.deliver = _delivery(result, places)


def _delivery(result: Any, places: dict[Tensor, int]) -> Callable[[list[Tensor]], Any]:
    if result is None:
        return lambda tensors: None
    if isinstance(result, Tensor):
        return operator.itemgetter(places[result])
    parts = [_delivery(part, places) for part in result]
    make = getattr(type(result), "_make", type(result))
    return lambda tensors: make([part(tensors) for part in parts])


def with_shortcuts(function: Callable[..., Any]) -> Callable[..., Any]:
    known: dict[object, _Shortcut] = {}
    call_caches.append(known.clear)
    enclosing = journal.get

    def call(*args: Any, **kwargs: Any) -> Any:
        key, tensors = survey(args, kwargs)
        shortcut = known.get(key)
        if shortcut is None or enclosing():
            return learn(key, tensors, args, kwargs)
        if shortcut.fresh:
            tensors += map(tensors[0]._device._allocate, shortcut.fresh)
        shortcut.launch(tensors)
        return shortcut.deliver(tensors)

    def learn(key: object, tensors: list[Tensor], args: Any, kwargs: Any) -> Any:
        if key is None or enclosing():
            return function(*args, **kwargs)
        notes = Journal()
        token = journal.set(notes)
        try:
            result = function(*args, **kwargs)
        finally:
            journal.reset(token)
        if len(notes.launches) == 1:
            if len(known) >= _MOST_SHORTCUTS:
                known.clear()
            with contextlib.suppress(KeyError):
                known[key] = _Shortcut(notes, tensors, result)
        return result

    return call
