"""Launches that are made again and again: in Python, or by recipes for _speedups/launch.c."""

from __future__ import annotations

import copy
import functools
import itertools
import struct
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from aclnn_py import _speedups
from aclnn_py.abi import interrupts, relay
from aclnn_py.abi.dtypes import DType
from aclnn_py.abi.ffi import address_of, ffi
from aclnn_py.abi.signature import parameter_kind
from aclnn_py.abi.specs import Scalar
from aclnn_py.abi.status import Status
from aclnn_py.binding.call import Call, ListOf, Maker
from aclnn_py.binding.card import entered_streams
from aclnn_py.binding.context import deliver_warnings
from aclnn_py.binding.launch import launch
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.tensor import Tensor

# Values that never change, and that are equal only if they mean the same.
_PLAIN = (int, str, type(None), np.integer, np.dtype, DType, Scalar, type)
# As in the C files.
_MOST_VALUES, _MOST_WORDS, _MOST_REALS = 1024, 64, 8
_INTEGER, _REAL, _TENSOR, _AGAIN, _CREATE, _LIST = range(6)
_NO_CONTEXT, _CREATING, _PHASE_ONE, _PHASE_TWO, _DESTROYING = range(5)

_launch_in_c: Any = getattr(_speedups.native, "launch", None)
rerun_in_c: Any = getattr(_speedups.native, "rerun", None)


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


survey: Callable[[Any, Any], tuple[object, list[Tensor]]] = survey_in_python
if _speedups.native:
    survey = functools.partial(_speedups.native.survey, Tensor, _PLAIN)


class Prepared:
    """A call whose tensors are picked from a list, by their places in it. All are of its card."""

    def __init__(self, call: Call, places: Sequence[int]) -> None:
        self._call = copy.copy(call)
        self._call.tensors = []  # which must not be kept alive
        self._card = call.card
        self._places = places
        self._recipe: bytes | None = None

    def launch(self, tensors: list[Tensor]) -> None:
        """Queue it on the current stream. The list may grow."""
        call, card = self._call, self._card
        if self._recipe is None:  # only now, as many a call never comes again
            self._recipe = _recipe(call, self._places, len(tensors)) if _launch_in_c else b""
        if not self._recipe or card.context.unusable or card.blocking:
            launch(call, [tensors[place] for place in self._places])
            return
        queue = card.current_queue() if entered_streams.get() else card.default_queue
        if call.runs_python:
            interrupts.hold()
        try:
            failure = _launch_in_c(self._recipe, tensors, queue, relay.posted, _between_phases)
            if failure and failure[0] == _NO_CONTEXT:
                with card.context.bound():
                    failure = _launch_in_c(
                        self._recipe, tensors, queue, relay.posted, _between_phases
                    )
            if failure:
                used = [tensors[place] for place in self._places]
                with call.blamed(used, was_accepted=failure[0] != _PHASE_ONE):
                    self._fail(*failure)
            queue.launches.append(call.name)
            if relay.posted:
                deliver_warnings()
        finally:
            if call.runs_python:
                interrupts.release()

    def _fail(self, stage: int, status: int) -> NoReturn:
        name = self._call.name
        function = {
            _NO_CONTEXT: "aclrtGetCurrentContext",
            _CREATING: f"creating the arguments of {name}",
            _PHASE_ONE: f"{name}GetWorkspaceSize",
            _PHASE_TWO: name,
            _DESTROYING: f"destroying the arguments of {name}",
        }[stage]
        self._card.context.fail(status or Status.ACL_BAD_ALLOC, function)


def _between_phases(size: int, users: list[Any], queue: Queue) -> int:
    deliver_warnings()
    workspace = users[0]._card.pool.allocate(size, queue)
    # It joins the tensors, so that its use is noted with theirs.
    users.append(types.SimpleNamespace(_uses=workspace.uses, storage=workspace))
    return int(workspace.address)


def recipe_of(call: Call, *others: Any) -> bytes:
    """The words that every recipe starts with, and then these."""
    context = call.card.context
    words = context.function("aclrtGetCurrentContext"), context.handle, call.phase_two, *others
    numbers = (address_of(each) if isinstance(each, ffi.CData) else each or 0 for each in words)
    return struct.pack(f"{len(words)}Q", *(number % 2**64 for number in numbers))


def _recipe(call: Call, places: Sequence[int], tensors: int) -> bytes:
    """Empty for a call that is too large."""
    function = call.card.context.function
    steps: list[tuple[Any, ...]] = []
    step_of_place: dict[int, int] = {}

    def tensor(place: int) -> tuple[Any, ...]:
        return _TENSOR, place, 0, 0, function("aclDestroyTensor")

    def made(maker: Maker, destroy: Any) -> tuple[Any, ...]:
        return _CREATE, *maker.args, maker.func, destroy

    for at, (_, ctype) in zip(call.order, call.signature.parameters, strict=True):
        if at < call.plain:  # one tensor gets one descriptor
            first = step_of_place.setdefault(places[at], len(steps))
            steps.append(tensor(places[at]) if first == len(steps) else (_AGAIN, first, 0, 0, 0))
        elif at >= len(call.destroyers):
            value = call.constants[at - len(call.destroyers)]
            if is_real := parameter_kind(ctype) == "float":
                value = int.from_bytes(struct.pack(ctype[0], value), "little")
            steps.append((_REAL if is_real else _INTEGER, value, 0, 0, 0))
        elif isinstance(maker := call.makers[at - call.plain], ListOf):
            for member in maker.members:
                if isinstance(member, int):
                    steps.append(tensor(places[call.plain + member]))
                else:
                    steps.append(
                        made(member, maker.destroy_member) if member else (_INTEGER, 0, 0, 0, 0)
                    )
            steps.append((_LIST, len(maker.members), 0, maker.create, call.destroyers[at]))
        else:
            steps.append(made(maker, call.destroyers[at]))

    reals = sum(step[0] == _REAL for step in steps)
    words = len(call.order) - reals + 2
    if reals > _MOST_REALS or words > _MOST_WORDS or max(len(steps), tensors) > _MOST_VALUES:
        return b""
    repeatable = "aclSetAclOpExecutorRepeatable"
    return recipe_of(
        call,
        call.phase_one,
        function("aclCreateTensor"),
        call.drop_foreign_cache_key,
        call.card.installation.has_function(repeatable) and function(repeatable),
        function("aclDestroyAclOpExecutor"),
        len(steps),
        *itertools.chain.from_iterable(steps),
    )
