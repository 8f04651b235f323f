"""The two phases of a call, and the descriptors and executor that live between them."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from aclnn_py.abi import interrupts, relay
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.abi.status import Status
from aclnn_py.binding.call import Call, require_tensor
from aclnn_py.binding.context import HANDLE_CELL, deliver_warnings, new
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.storage import Storage
from aclnn_py.binding.tensor import Tensor

_SIZE_CELL = ffi.typeof("uint64_t*")

# Handles are made and destroyed through `map`, which runs in C: Ctrl-C cannot strike between a C
# function's return and the storing of its result. Python 3.10 lacks the quicker `operator.call`.
_make: Callable[..., int] = getattr(operator, "call", functools.partial.__call__)
_destroy: Callable[..., int] = getattr(operator, "call", ffi.CData.__call__)
_maker_of = operator.attrgetter("_create")


class Invocation:
    """One phase one's descriptors and executor. The card's context must be bound throughout."""

    __slots__ = (
        "_cleanup",
        "_repeatable",
        "_size",
        "call",
        "executor",
        "handles",
        "noted_epoch",
        "workspace_size",
    )

    def __init__(self) -> None:
        self.executor = new(HANDLE_CELL)
        self._size = new(_SIZE_CELL)
        self._cleanup: Iterable[int] = ()
        self._repeatable: bool | None = None
        # For a plan: its tensors need noting once per epoch. 0 after they or the stream change.
        self.noted_epoch = 0

    def plan(self, call: Call, tensors: Sequence[Tensor]) -> None:
        """Run phase one. Afterwards `handles` starts with a handle for each plain tensor."""
        self.call = call
        makers: Any = call.makers
        given = tensors
        if call.has_lists:
            tensors, makers = tensors[: call.plain], call.makers_for(tensors[call.plain :])
        distinct, destroyers = tensors, call.destroyers
        # A tensor that fills two parameters gets one descriptor: CANN tells aliasing by that.
        if len({*tensors}) < len(tensors):
            distinct = list(dict.fromkeys(tensors))
            destroyers = destroyers[len(tensors) - len(distinct) :]
        handles: list[int] = []
        self._cleanup = filter(None, map(_destroy, destroyers, handles))
        handles += map(_make, (*map(_maker_of, distinct), *makers))
        if 0 in handles:
            call.card.context.fail(Status.ACL_BAD_ALLOC, f"creating the arguments of {call.name}")
        if distinct is not tensors:
            handles = [handles[distinct.index(each)] for each in tensors] + handles[len(distinct) :]
        self.handles = handles
        size = self._size
        size[0] = 0
        if call.drop_foreign_cache_key is not None:
            call.drop_foreign_cache_key()
        if status := call.phase_one(
            *call.arrange([*handles, *call.constants, size, self.executor])
        ):
            self.executor[0] = 0
            with call.blamed(given, was_accepted=False):
                call.card.context.fail(status, f"{call.name}GetWorkspaceSize")
        self.workspace_size: int = size[0]
        if relay.posted:
            deliver_warnings()

    def make_repeatable(self) -> bool:
        """Ask, once, that phase two leave the executor to us. The result is CANN's answer."""
        context, name = self.call.card.context, "aclSetAclOpExecutorRepeatable"
        if self._repeatable is None and context.installation.has_function(name):
            self._repeatable = not context.function(name)(self.executor[0])
            if not self._repeatable:
                context.read_error()
        return bool(self._repeatable)

    def run(
        self, tensors: Sequence[Tensor], workspace: Storage | None, queue: Queue, spend: bool
    ) -> None:
        """Run phase two, and note that the stream now uses the memory."""
        call, executor = self.call, self.executor[0]
        address = 0 if workspace is None else workspace.address
        try:
            if spend:  # phase two frees it, even if it fails
                self.executor[0] = 0
            status = call.phase_two(address, self.workspace_size, executor, queue.handle)
        finally:
            epoch = queue.epoch
            if spend or epoch != self.noted_epoch:
                for tensor in tensors:
                    tensor._uses[queue] = epoch
                if workspace is not None:
                    workspace.uses[queue] = epoch
                self.noted_epoch = epoch
        if status:
            with call.blamed(tensors, was_accepted=True):
                call.card.context.fail(status, call.name)
        queue.launches.append(call.name)
        if relay.posted:
            deliver_warnings()
        if call.card.blocking:
            with call.blamed(tensors, was_accepted=True):
                queue.synchronize()

    def view_shape(self, position: int) -> Shape:
        """The shape that a tensor's descriptor has now."""
        context = self.call.card.context
        sizes, rank = new("int64_t**"), new(_SIZE_CELL)
        context.call("aclGetViewShape", self.handles[position], sizes, rank)
        shape = tuple(sizes[0][axis] for axis in range(rank[0]))
        # The array came from C++'s new[].
        if delete := context.installation.symbol("_ZdaPv"):
            ffi.cast("void(*)(void*)", delete)(sizes[0])
        return shape

    def close(self) -> None:
        """Release what is left. It can be called again if it is interrupted."""
        executor = self.executor[0]
        if executor:
            # Destroying is documented only after this, which also takes the half-made entry of an
            # executor that never ran out of CANN's cache.
            self.make_repeatable()
            destroy = self.call.card.context.function("aclDestroyAclOpExecutor")
            self.executor[0] = 0
            if destroy(executor):
                self.call.card.context.read_error()
        for status in [*self._cleanup]:
            self.call.card.context.fail(status, f"destroying the arguments of {self.call.name}")


# Closed ones, for the next launches: their cells take as long to make as a C call.
_spare: list[Invocation] = []


def launch(call: Call, tensors: Sequence[Tensor], queue: Queue | None = None) -> None:
    """Queue one call, by default on the current stream."""
    card = call.card
    for tensor in tensors:
        if tensor._card is not card:
            require_tensor(card, call.tensor_names[tensors.index(tensor)], tensor)
    if queue is None:
        queue = card.current_queue()
    try:
        invocation = _spare.pop()
    except IndexError:
        invocation = Invocation()
    previous = 0
    if call.holds_interrupts:
        interrupts.hold()
    try:
        previous = card.context.enter()
        invocation.plan(call, tensors)
        size = invocation.workspace_size
        invocation.run(tensors, card.pool.allocate(size, queue) if size else None, queue, True)
        invocation.close()
    except BaseException:
        invocation.close()
        raise
    finally:
        if previous:
            card.context.leave(previous)
        if call.holds_interrupts:
            interrupts.release()
    del invocation.call  # it may hold tensors
    _spare.append(invocation)


def check(call: Call) -> int:
    """Run phase one alone. The result is the workspace size."""
    invocation = Invocation()
    with call.card.context.bound():
        try:
            invocation.plan(call, call.tensors)
        finally:
            invocation.close()
    return invocation.workspace_size


def launch_and_resize(call: Call, tensors: Sequence[Tensor], queue: Queue) -> list[Tensor]:
    """Run a call to its end. The result is its plain tensors, in the shapes that it gave them."""
    invocation = Invocation()
    with call.card.context.bound():
        try:
            invocation.plan(call, tensors)
            workspace = call.card.pool.allocate(invocation.workspace_size, queue)
            invocation.run(tensors, workspace, queue, True)
            with call.blamed(tensors, was_accepted=True):
                queue.synchronize()
            return [_resized(tensors[at], invocation.view_shape(at)) for at in range(call.plain)]
        finally:
            invocation.close()


def _resized(tensor: Tensor, shape: tuple[int, ...]) -> Tensor:
    if shape == tensor.shape:
        return tensor
    spec = TensorSpec(shape, tensor.dtype, offset=0 if 0 in shape else tensor.offset)
    if not tensor.is_contiguous or spec.acl_dtype.nbytes(math.prod(shape)) > tensor.nbytes:
        raise ValueError(f"the result is {shape}; its tensor must be contiguous and large enough")
    return tensor._as(spec)
