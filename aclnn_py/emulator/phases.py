"""The two phases of an operator, and the executor between them. Both runtimes use this."""

from __future__ import annotations

import collections
import functools
import itertools
import math
import os
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from aclnn_py.abi import layout
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import dtype_from_code
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.signature import ParameterKind, Signature, parameter_kind
from aclnn_py.abi.status import Status, describe_status
from aclnn_py.emulator import tracing
from aclnn_py.emulator.doubts import warn_of_doubts
from aclnn_py.emulator.job import Job, Memory, workspace_size
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Launch, tensors_in
from aclnn_py.operators.kit.record import Record
from aclnn_py.operators.kit.refusal import Refusal, late_refusal
from aclnn_py.operators.kit.registry import find_operator

if TYPE_CHECKING:
    from aclnn_py.emulator.watch.watcher import Watcher

_CACHE_LIMIT = 10_000
_COLLECTIVES = (
    "allreduce",
    "allgather",
    "alltoall",
    "reducescatter",
    "moedistribute",
    "distributebarrier",
    "attentiontoffn",
    "ffntoattention",
)
_executor_handles = itertools.count(0x00E0_0000_0000_0000, 64)


class Runtime(Memory, Protocol):
    """What the phases need from the runtime under them."""

    @property
    def chip(self) -> Chip: ...

    def current_device(self) -> int:
        """The calling thread's device, or a Refusal with 107002."""

    def read(self, kind: ParameterKind, handle: int, name: str) -> Any:
        """A descriptor that is not NULL, as a new TensorArg or ScalarArg or a tuple.

        A list's members are named like `name[0]`, and are None where NULL. A handle that is not
        a live descriptor of this kind gets a Refusal.
        """

    def is_alive(self, handle: int) -> bool:
        """Whether a descriptor that `read` accepted still exists."""

    def submit(self, stream: int, job: Job) -> None:
        """Run the job on a stream, now or later."""


class Executor:
    def __init__(
        self,
        signature: Signature,
        values: Sequence[Any],
        launch: Launch,
        device: int,
        descriptors: dict[int, str],
    ) -> None:
        self.name = signature.name
        self.signature, self.values = signature, values
        self.launch = launch
        self.device = device
        self.descriptors = descriptors
        self.key = hash((self.name, *map(_without_addresses, values)))
        # By `id`, where tensors are now, if the launch was planned for another call like this.
        self.addresses: dict[int, int] = {}
        self.tensors = tensors_in([*launch.reads, *launch.writes])
        self.workspace_size = workspace_size(launch, self.tensors)
        self.from_cache = False
        self.repeatable = False
        # For a generated operator, as users' own are: what each index of aclSetTensorAddr means.
        self.slots: list[TensorArg | None] | None = None


class Phases:
    """Each method takes the C function's arguments, and raises a Refusal for a status."""

    def __init__(self, runtime: Runtime, watcher: Watcher | None = None) -> None:
        self.executors: dict[int, Executor] = {}
        self._runtime = runtime
        self._watcher = watcher
        # CANN remembers the calls that have run. One that it finds again cannot be made repeatable.
        self._has_run = collections.OrderedDict[int, None]()
        # By thread, the executor of the latest phase one, whose tensors CANN still has a list of.
        self._latest: dict[int, int] = {}
        self._remembers = "DISABLE_L2_CACHE" not in os.environ
        self._tracing = tracing.is_on()
        # If not, the drop-in libraries may answer a repeated call without coming here.
        self.sees_every_call = self._tracing or watcher is not None

    def phase_one(self, name: str, *c_arguments: Any) -> Executor:
        *raw, size_out, executor_out = c_arguments
        operator = find_operator(name)
        if operator is None:
            missing = missing_operator(name)
            if self._tracing:
                tracing.log(f"{name}(...) -> {describe_status(missing.status)}: {missing}")
            raise missing
        values: list[Any] = []
        try:
            if not size_out or not executor_out:
                raise Refusal("the workspaceSize or executor pointer is NULL", Status.PARAM_NULLPTR)
            executor = self._plan(operator, raw, values)
        except Refusal as refusal:
            if self._tracing:
                _trace(operator, values, f"{describe_status(refusal.status)}: {refusal}")
            raise
        if self._tracing:
            _trace(operator, values, describe_status(Status.SUCCESS))
        handle = next(_executor_handles)
        self.executors[handle] = executor
        self._latest[threading.get_ident()] = handle
        size_out[0] = executor.workspace_size
        executor_out[0] = handle
        return executor

    def phase_two(self, name: str, workspace: int, size: int, handle: int, stream: int) -> None:
        try:
            self._launch(name, workspace, size, self._spend(name, handle), stream)
        except Refusal as refusal:
            if self._tracing:
                tracing.log(f"{name} launch -> {describe_status(refusal.status)}: {refusal}")
            raise

    def forget_latest(self) -> None:
        """This thread has had another phase one, which did not come here."""
        self._latest.pop(threading.get_ident(), None)

    def set_repeatable(self, handle: int) -> None:
        executor = self._executor(handle)
        if executor.from_cache:
            cause = "the same call has run before, so this executor is an entry of the cache"
        elif executor.slots is None and self._latest.get(threading.get_ident()) != handle:
            cause = "that must come straight after its phase one, on the same thread"
        elif executor.launch.resizes_outputs or not executor.launch.repeatable:
            cause = "its work cannot be replayed"
        else:
            executor.repeatable = True
            return
        raise Refusal(f"{executor.name} cannot be made repeatable: {cause}", Status.INNER)

    def set_tensor_address(
        self, handle: int, tensor_handle: int, address: int, index: int | None = None
    ) -> None:
        """The executor's part of aclSet*TensorAddr. Like CANN, a cache entry ignores it.

        `index` is aclSetTensorAddr's. A generated operator goes by it, any other by the descriptor.
        """
        executor = self._executor(handle)
        if executor.slots is not None and index is not None:
            if index >= len(executor.slots):
                raise Refusal(f"index {index} is past {executor.name}'s inputs and outputs")
            if slot := executor.slots[index]:
                slot.address = address
        elif not executor.from_cache:
            for tensor in executor.tensors:
                if tensor.handle == tensor_handle:
                    tensor.address = address

    def destroy_executor(self, handle: int) -> None:
        self._executor(handle)
        del self.executors[handle]

    def _plan(self, operator: Record, raw: Sequence[Any], values: list[Any]) -> Executor:
        runtime = self._runtime
        device = runtime.current_device()
        descriptors: dict[int, str] = {}
        null = None
        rows = zip(operator.signature.parameters, operator.nullable, raw, strict=True)
        for (name, ctype), nullable, value in rows:
            kind = parameter_kind(ctype)
            if kind == "dtype":
                value = dtype_from_code(value)
            elif kind in ("bool", "int", "float"):
                pass
            elif not value:
                value = None
                null = null or (None if nullable else name)
            elif kind == "string":
                value = bytes(ffi.string(value)).decode(errors="replace")  # type: ignore[arg-type]
            else:
                descriptors[value] = name
                value = runtime.read(kind, value, name)
                if kind.endswith("_list") and not nullable and None in value:
                    null = null or f"{name}[{value.index(None)}]"
            values.append(value)
        if self._watcher:
            judge = functools.partial(_judge, operator, values, null)
            launch = self._watcher.operator(operator, values, judge)
        else:
            launch = _judge(operator, values, null, runtime.chip)
        executor = Executor(operator.signature, values, launch, device, descriptors)
        if operator.checks == "user":
            executor.slots = _slots(values, tensors_in(launch.writes))
        else:
            executor.from_cache = executor.key in self._has_run
        return executor

    def _spend(self, name: str, handle: int) -> Executor:
        if not handle:
            raise Refusal(f"{name}'s executor is NULL", Status.PARAM_NULLPTR)
        executor = self._executor(handle, f"{name}'s executor")
        if not executor.repeatable:
            del self.executors[handle]
        return executor

    def _launch(
        self, name: str, workspace: int, size: int, executor: Executor, stream: int
    ) -> None:
        runtime = self._runtime
        if executor.name != name:
            raise Refusal(f"the executor was made for {executor.name}, not for {name}")
        if (device := runtime.current_device()) != executor.device:
            raise Refusal(f"{name} was planned on device {executor.device}, not on device {device}")
        for handle, parameter in executor.descriptors.items():
            if not runtime.is_alive(handle):
                raise Refusal(f"{name}'s descriptor for {parameter} was destroyed before phase two")
        if size and not workspace:
            raise Refusal(f"{name}'s workspace is NULL, with size {size}", Status.PARAM_NULLPTR)
        if size < executor.workspace_size:
            raise Refusal(
                f"{name}'s workspace is too small: {size} bytes, where phase one asked for "
                f"{executor.workspace_size}"
            )
        try:
            if late := executor.launch.refusal:
                raise late
            if self._watcher:
                job = self._watcher.job(name, executor.values, executor.launch)
            else:
                job = Job(name, executor.launch, runtime, executor.addresses)
            if executor.workspace_size:
                job.use_workspace(workspace, executor.workspace_size)
        except Refusal as refusal:
            raise Refusal(f"in {name}, {refusal}", refusal.status) from None
        runtime.submit(stream, job)
        if self._remembers and not executor.repeatable:
            self._has_run[executor.key] = None
            if len(self._has_run) > _CACHE_LIMIT:
                self._has_run.popitem(last=False)

    def _executor(self, handle: int, name: str = "the executor") -> Executor:
        if not handle:
            raise Refusal("the executor is NULL", Status.INNER_NULLPTR)
        executor = self.executors.get(handle)
        if executor is None:
            raise Refusal(
                f"{name} is spent or destroyed. Phase two frees it, unless "
                "aclSetAclOpExecutorRepeatable succeeded"
            )
        return executor


def _judge(operator: Record, values: Sequence[Any], null: str | None, chip: Chip) -> Launch:
    """`null` names a required argument that is NULL."""
    if null:
        raise Refusal(f"{null} is NULL, and it is required", Status.PARAM_NULLPTR)
    for tensor in tensors_in(values):
        if tensor.shape and min(tensor.shape) < 0:
            raise Refusal(f"{tensor.name} is {tensor.shape}; no size may be negative")
    launch = operator.plan(chip, *values)
    warn_of_doubts(operator, chip, values, launch)
    for tensor in tensors_in([*launch.reads, *launch.writes]):
        _require_inside_storage(tensor)
    return launch


def missing_operator(name: str) -> Refusal:
    if any(word in name.lower() for word in _COLLECTIVES):
        return Refusal(
            f"{name} is not emulated: operators that fuse a collective are left out. Call the "
            "two parts instead: the computation, and the collective from torch.distributed or HCCL",
            Status.INNER_FIND_KERNEL_ERROR,
        )
    return Refusal(
        f"{name} is not emulated. To supply it as a NumPy function, use "
        f"@aclnn_py.emulator.register({name!r}, header=...)",
        Status.INNER_FIND_KERNEL_ERROR,
    )


def _slots(values: Sequence[Any], outputs: list[TensorArg]) -> list[TensorArg | None]:
    """A kernel's inputs and then its outputs. A scalar is an input too, but has no address."""
    written = set(map(id, outputs))
    inputs: list[TensorArg | None] = []
    for value in values:
        if isinstance(value, ScalarArg):
            inputs.append(None)
        for tensor in tensors_in([value]):
            if id(tensor) not in written or tensor.name.endswith("Ref"):
                inputs.append(tensor)
    return [*inputs, *outputs]


def _without_addresses(value: Any) -> object:
    if type(value) is TensorArg:
        return value.shape, value.strides, value.offset, value.dtype, value.format
    if type(value) is ScalarArg:
        return repr(value.value), value.dtype
    if type(value) is tuple and value and not isinstance(value[0], int):
        return tuple(map(_without_addresses, value))
    # Hashes alone would take -1 for -2.
    return repr(value)


def _require_inside_storage(tensor: TensorArg) -> None:
    """CANN checks this for the views that it has to copy, which are the strided ones."""
    if tensor.is_contiguous or tensor.format.is_private:
        return
    first, end = layout.element_range(tensor.shape, tensor.strides, tensor.offset)
    stored = math.prod(tensor.storage_shape)
    if first < 0 or end > stored:
        raise late_refusal(
            f"{tensor.name} is a view of elements {first}..{end}, past its storage of {stored}"
        )


def _trace(operator: Record, values: Sequence[Any], outcome: str) -> None:
    named = zip(operator.signature.parameters, values, strict=False)
    arguments = ", ".join(f"{parameter.name}={value!r}" for parameter, value in named)
    tracing.log(f"{operator.signature.name}({arguments}) -> {outcome}")
