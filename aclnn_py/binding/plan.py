"""A call that is planned once and run many times."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from aclnn_py.abi import interrupts
from aclnn_py.abi.signature import Signature
from aclnn_py.binding import torch_tensors
from aclnn_py.binding.call import Call
from aclnn_py.binding.card import entered_streams
from aclnn_py.binding.keywords import position_of
from aclnn_py.binding.launch import Invocation, launch
from aclnn_py.binding.prepared import recipe_of, rerun_in_c
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.resource import Resource
from aclnn_py.binding.storage import Storage
from aclnn_py.binding.tensor import Tensor

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device

# aclSetTensorAddr finds a tensor by its descriptor in a hand-written operator's executor, and by
# its index in a generated one's. That index counts the kernel's inputs and outputs, scalars and
# in-place tensors included, which no header tells. So we pass one that only the first kind accepts.
_NO_INDEX = 2**31 - 1


class Plan(Resource):
    """From `Device.plan`. It keeps its tensors alive until it is closed.

    CANN refuses to reuse some executors, and none of a call that has already run. Such a plan has
    `repeatable` False and repeats phase one in each run, with the same results.
    """

    def __init__(self, device: Device, signature: Signature, arguments: Sequence[Any]) -> None:
        super().__init__(device._card)
        self._device = device
        self._signature = signature
        self._invocation: Invocation | None = None
        self._workspace: Storage | None = None
        self._queue: Queue | None = None
        self._takes_addresses = True
        # All that a run needs while the stream, its epoch and the tensors stay the same.
        self._again: tuple[Any, ...] | None = None
        self._lock = threading.RLock()
        with self._card.context.bound():
            self._plan(list(arguments), self._encode(arguments))
            self._is_open = True

    @property
    def workspace_size(self) -> int:
        """Bytes of device memory that each run needs besides its tensors."""
        return self._workspace_size

    @property
    def repeatable(self) -> bool:
        """Whether CANN agreed to reuse the executor."""
        return self._invocation is not None

    def run(self) -> None:
        """Queue the work on the current stream."""
        with self._lock:
            if (again := self._again) is None:
                self._run()
                return
            recipe, queue, epoch, streams, card, note_launch = again
            if queue.epoch != epoch or entered_streams.get() is not streams or card.blocking:
                self._run()
                return
            try:
                status = None if card.context.unusable else rerun_in_c(recipe)
            finally:
                if queue.epoch != epoch:  # another thread has begun to wait
                    self._note_uses(queue)
            if status is None:
                self._run()
            elif status:
                card.context.fail(status, self._call.name)
            else:
                note_launch(self._signature.name)

    def rebind(self, /, **tensors: Any) -> None:
        """Use other tensors, or lists of them, each laid out like the one that it replaces.

        Where CANN cannot just change the addresses, this waits for the last run and plans again.
        """
        with self._lock, self._card.context.bound():
            self._require_open()
            self._again = None
            arguments = list(self._arguments)
            for key, value in tensors.items():
                position = position_of(self._signature, key)
                new = _layouts(self._device, key, value)
                old = _layouts(self._device, key, arguments[position])
                if new != old:
                    raise ValueError(f"{key} is {new}, but the plan is for {old}; make a new plan")
                arguments[position] = value
            call = self._encode(arguments)
            if self._set_addresses(call):
                self._adopt(arguments, call)
            else:
                self._plan(arguments, call)

    def __enter__(self) -> Plan:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Plan of {self._signature.name} on {self._card.name}>"

    def _note_uses(self, queue: Queue) -> None:
        for tensor in self._call.tensors:
            tensor._uses[queue] = queue.epoch
        if self._workspace:
            self._workspace.uses[queue] = queue.epoch

    def _run(self) -> None:
        self._again = None
        invocation, call, card = self._invocation, self._call, self._card
        if self._on_torch:
            queue = torch_tensors.current_queue(card, call)
        else:
            queue = card.current_queue() if entered_streams.get() else card.default_queue
        if invocation is None:
            self._require_open()
            launch(call, call.tensors, queue)
            return
        previous = 0
        if call.holds_interrupts:
            interrupts.hold()
        try:
            previous = card.context.enter()
            if queue is not self._queue:
                self._move_to(queue)
                invocation.noted_epoch = 0
            invocation.run(call.tensors, self._workspace, queue, False)
        finally:
            if previous:
                card.context.leave(previous)
            if call.holds_interrupts:
                interrupts.release()
        if rerun_in_c and not (call.runs_python or self._on_torch):
            workspace = self._workspace and self._workspace.address
            words = workspace, self._workspace_size, invocation.executor[0], queue.handle
            state = queue, invocation.noted_epoch, entered_streams.get(), card
            self._again = recipe_of(call, *words), *state, queue.launches.append

    def _encode(self, arguments: Sequence[Any]) -> Call:
        borrowed = torch_tensors.borrow_all(self._device, self._signature, arguments)
        return Call(self._card, self._signature.name, borrowed)

    def _adopt(self, arguments: list[Any], call: Call) -> None:
        self._arguments = [list(each) if isinstance(each, list) else each for each in arguments]
        self._call = call
        self._on_torch = torch_tensors.any_on_npu(arguments)

    def _plan(self, arguments: list[Any], call: Call) -> None:
        self._drop_executor()
        invocation = Invocation()
        try:
            invocation.plan(call, call.tensors)
            if invocation.make_repeatable():
                self._invocation = invocation
        finally:
            if self._invocation is None:
                invocation.close()
        self._workspace_size = invocation.workspace_size
        self._adopt(arguments, call)

    def _set_addresses(self, call: Call) -> bool:
        """Point the executor at the call's tensors, if that can be done safely."""
        invocation, old = self._invocation, self._call.tensors
        if invocation is None or call.has_lists or not self._takes_addresses:
            return False
        if _aliasing(old) != _aliasing(call.tensors):
            return False
        invocation.noted_epoch = 0
        context = self._card.context
        set_address = context.function("aclSetTensorAddr")
        for index, tensor in enumerate(call.tensors):
            address = tensor._storage.address
            if address != old[index]._storage.address and set_address(
                invocation.executor[0], _NO_INDEX, invocation.handles[index], address
            ):
                context.read_error()
                self._takes_addresses = False
                return False
        return True

    def _move_to(self, queue: Queue) -> None:
        # Two streams must not share a workspace.
        size = self._workspace_size
        self._workspace = self._card.pool.allocate(size, queue) if size else None
        self._queue = queue

    def _drop_executor(self) -> None:
        invocation, self._invocation, self._again = self._invocation, None, None
        ran_on, self._queue, self._workspace = self._queue, None, None
        if invocation is None:
            return
        try:
            # The vendor destroys an executor only after its work has run.
            if ran_on is not None:
                ran_on.synchronize()
        finally:
            invocation.close()

    def _release(self) -> None:
        with self._lock:
            try:
                self._drop_executor()
            finally:
                self._arguments = []
                self._call.tensors.clear()


def _layouts(device: Device, name: str, value: Any) -> object:
    if isinstance(value, list | tuple):
        return [member if member is None else _layouts(device, name, member) for member in value]
    tensor = torch_tensors.borrow(device, name, value)
    if not isinstance(tensor, Tensor):
        raise TypeError(f"only tensors can be rebound, and {name} is {type(value).__name__}")
    spec = tensor.spec
    return f"{spec.acl_dtype}{list(spec.shape)} {spec.format} with strides {spec.strides}"


def _aliasing(tensors: Sequence[Tensor]) -> list[object]:
    """All that an executor fixes besides the layouts: offsets, storages, and what is shared."""
    addresses = [tensor._storage.address for tensor in tensors]
    return [
        (tensor.spec, tensors.index(tensor), addresses.index(address))
        for tensor, address in zip(tensors, addresses, strict=True)
    ]
