"""The two phases of a call, and the descriptors and executor that live between them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from aclnn_py.abi import interrupts, relay
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.status import Status
from aclnn_py.binding.call import Call, require_tensor
from aclnn_py.binding.context import HANDLE_CELL, deliver_warnings, new
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.storage import Storage
from aclnn_py.binding.tensor import Tensor

_SIZE_CELL = ffi.typeof("uint64_t*")

# Handles are made and destroyed through `map`, which runs in C: Ctrl-C cannot strike between a C
# function's return and the storing of its result.
_make: Callable[[Any], int] = functools.partial.__call__
_destroy: Callable[[Any, int], int] = ffi.CData.__call__


class Invocation:
    """One phase one's descriptors and executor. The card's context must be bound throughout."""

    __slots__ = ("_cleanup", "call", "executor", "handles", "workspace_size")

    def __init__(self, call: Call) -> None:
        self.call = call
        self.executor = new(HANDLE_CELL)
        self.handles: list[int] = []
        self._cleanup: Any = ()

    def plan(self, tensors: Sequence[Tensor]) -> None:
        """Run phase one. Afterwards `handles` starts with one handle for each of `tensors`."""
        call = self.call
        # A tensor that fills two parameters gets one descriptor: CANN tells aliasing by that.
        distinct = {tensor: tensor._create for tensor in tensors}
        repeats = len(tensors) - len(distinct)
        made = self.handles
        self._cleanup = map(_destroy, call.destroyers[repeats:], made)
        made.extend(map(_make, (*distinct.values(), *call.makers)))
        if 0 in made:
            call.card.context.fail(Status.ACL_BAD_ALLOC, f"creating the arguments of {call.name}")
        if repeats:
            handle_of = dict(zip(distinct, made, strict=False))
            self.handles = [handle_of[tensor] for tensor in tensors] + made[len(distinct) :]
        size = new(_SIZE_CELL)
        status = call.phase_one(
            *call.arrange([*self.handles, *call.constants, size, self.executor])
        )
        if status:
            self.executor[0] = 0
            call.card.context.fail(status, f"{call.name}GetWorkspaceSize")
        self.workspace_size: int = size[0]
        if relay.posted:
            deliver_warnings()

    def run_once(self, tensors: Sequence[Tensor], queue: Queue) -> None:
        size = self.workspace_size
        workspace = self.call.card.pool.allocate(size, queue) if size else None
        submit(self.call, self.executor, tensors, workspace, queue, spends=True)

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
            destroy = self.call.card.context.function("aclDestroyAclOpExecutor")
            self.executor[0] = 0
            if destroy(executor):
                self.call.card.context.read_error()
        if status := max(self._cleanup, default=0):
            self.call.card.context.fail(status, f"destroying the arguments of {self.call.name}")


def submit(
    call: Call,
    executor: Any,
    tensors: Sequence[Tensor],
    workspace: Storage | None,
    queue: Queue,
    *,
    spends: bool,
) -> None:
    """Run phase two, and note that the stream now uses the memory."""
    handle = executor[0]
    address, size = (workspace.address, workspace.nbytes) if workspace else (0, 0)
    try:
        if spends:  # phase two frees it, even if it fails
            executor[0] = 0
        status = call.phase_two(address, size, handle, queue.handle)
    finally:
        epoch = queue.epoch
        for tensor in tensors:
            tensor._uses[queue] = epoch
        for tensor in call.listed_tensors:
            tensor._uses[queue] = epoch
        if workspace:
            workspace.uses[queue] = epoch
    if status:
        call.card.context.fail(status, call.name)
    queue.launches.append(call.name)
    if relay.posted:
        deliver_warnings()
    if call.card.blocking:
        queue.synchronize()


def launch(call: Call, tensors: Sequence[Tensor], queue: Queue | None = None) -> None:
    """Queue one call, by default on the current stream."""
    card = call.card
    for tensor in tensors:
        if tensor._card is not card:
            require_tensor(card, call.tensor_names[tensors.index(tensor)], tensor)
    queue = queue or card.current_queue()
    invocation = Invocation(call)
    previous = 0
    if call.holds_interrupts:
        interrupts.hold()
    try:
        previous = card.context.enter()
        invocation.plan(tensors)
        invocation.run_once(tensors, queue)
        invocation.close()
    except BaseException:
        invocation.close()
        raise
    finally:
        if previous:
            card.context.leave(previous)
        if call.holds_interrupts:
            interrupts.release()


def check(call: Call) -> int:
    """Run phase one alone. The result is the workspace size."""
    invocation = Invocation(call)
    with call.card.context.bound():
        try:
            invocation.plan(call.tensors)
        finally:
            invocation.close()
    return invocation.workspace_size


def launch_and_read_shapes(call: Call, queue: Queue) -> list[Shape]:
    """Run a call to its end. The result is the shape of each of its tensors afterwards."""
    invocation = Invocation(call)
    with call.card.context.bound():
        try:
            invocation.plan(call.tensors)
            invocation.run_once(call.tensors, queue)
            queue.synchronize()
            return [invocation.view_shape(position) for position in range(len(call.tensors))]
        finally:
            invocation.close()
