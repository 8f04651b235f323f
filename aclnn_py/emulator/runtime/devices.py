"""CANN's functions for initialisation, devices, contexts and the error text."""

from __future__ import annotations

from typing import Any

from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.emulator import settings
from aclnn_py.emulator.callbacks import require_valid
from aclnn_py.emulator.runtime.machine import Context, Machine
from aclnn_py.operators.kit.refusal import Refusal

_RUN_MODE_HOST = 1
_ATTRIBUTE_MEMORY, _ATTRIBUTE_ARCH = 301, 601


class Devices:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._initialisations = 0
        self._finalised = False
        self._soc_name = ffi.new("char[]", machine.chip.soc.encode())

    def aclInit(self, config_path: Any) -> None:
        with self._machine.lock:
            self._finalised = False
            self._initialisations += 1
            if self._initialisations > 1:
                raise Refusal("", Status.ACL_REPEAT_INITIALIZE)

    def aclFinalize(self) -> None:
        if self._finalised:
            raise Refusal("the runtime is already finalised", Status.ACL_REPEAT_FINALIZE)
        self._initialisations, self._finalised = 0, True

    def aclFinalizeReference(self, out: Any) -> None:
        with self._machine.lock:
            if not self._initialisations:
                raise Refusal("there is no aclInit left to undo", Status.ACL_REPEAT_FINALIZE)
            self._initialisations -= 1
            self._finalised = not self._initialisations
            if out:
                out[0] = self._initialisations

    def aclGetRecentErrMsg(self) -> Any:
        thread = self._machine.thread
        text = "\n".join(filter(None, thread.messages))
        thread.messages.clear()
        thread.message_buffer = ffi.new("char[]", text.encode(errors="replace"))
        return thread.message_buffer if text else ffi.NULL

    def aclrtGetSocName(self) -> Any:
        return self._soc_name

    def aclrtGetRunMode(self, out: Any) -> None:
        require_valid(out, "the result pointer is NULL")
        out[0] = _RUN_MODE_HOST

    def aclrtGetDeviceCount(self, out: Any) -> None:
        require_valid(out, "the count pointer is NULL")
        out[0] = self._machine.device_count

    def aclrtGetDeviceInfo(self, device: int, attribute: int, out: Any) -> None:
        require_valid(out, "the result pointer is NULL")
        self._require_device(device)
        if attribute == _ATTRIBUTE_ARCH:
            out[0] = int(self._machine.chip.arch.removeprefix("DAV_"))
        elif attribute == _ATTRIBUTE_MEMORY:
            out[0] = settings.memory_size()
        else:
            raise Refusal(f"attribute {attribute} is not emulated", Status.RT_FEATURE_NOT_SUPPORT)

    def aclrtDeviceCanAccessPeer(self, out: Any, device: int, peer: int) -> None:
        require_valid(out, "the result pointer is NULL")
        self._require_device(device)
        self._require_device(peer)
        out[0] = int(device != peer)

    def aclrtDeviceEnablePeerAccess(self, peer: int, flags: int) -> None:
        """Copies between devices always work, so there is nothing to enable."""
        self._require_device(peer)

    def aclrtSetDevice(self, device: int) -> None:
        machine = self._machine
        with machine.lock:
            if device not in machine.default_contexts:
                machine.default_contexts[device] = self._new_context(device)
            context = machine.default_contexts[device]
            context.users += 1
        machine.thread.context = context.handle

    def aclrtGetDevice(self, out: Any) -> None:
        require_valid(out, "the result pointer is NULL")
        out[0] = self._machine.current_device()

    def aclrtResetDevice(self, device: int) -> None:
        self._require_device(device)
        with self._machine.lock:
            context = self._machine.default_contexts.get(device)
            if context is None:
                message = f"device {device} was never set, or was reset already"
                raise Refusal(message, Status.RT_CONTEXT_RELEASE_ERROR)
            context.users -= 1
            if context.users:
                return
            del self._machine.default_contexts[device]
        self._drop(context)

    def aclrtCreateContext(self, out: Any, device: int) -> None:
        require_valid(out, "the context pointer is NULL")
        out[0] = self._machine.thread.context = self._new_context(device).handle

    def aclrtDestroyContext(self, handle: int) -> None:
        context = self._context(handle, Status.RT_CONTEXT_NULL)
        if context.users:
            raise Refusal("a default context ends with aclrtResetDevice", Status.RT_CONTEXT_NULL)
        self._drop(context)

    def aclrtGetCurrentContext(self, out: Any) -> None:
        require_valid(out, "the context pointer is NULL")
        out[0] = self._machine.current_context().handle

    def aclrtSetCurrentContext(self, handle: int) -> None:
        self._machine.thread.context = self._context(handle, Status.RT_PARAM_INVALID).handle

    def _require_device(self, device: int) -> None:
        count = self._machine.device_count
        if not 0 <= device < count:
            raise Refusal(
                f"there is no device {device}: the emulator has {count} (see ACLNN_PY_DEVICES)",
                Status.RT_INVALID_DEVICEID,
            )

    def _new_context(self, device: int) -> Context:
        self._require_device(device)
        context = Context(device, self._machine.lock)
        self._machine.contexts[context.handle] = context
        return context

    def _context(self, handle: int, status: int) -> Context:
        require_valid(handle, "the context is NULL")
        context = self._machine.contexts.get(handle)
        if context is None:
            raise Refusal("the context was destroyed, or is not one", status)
        return context

    def _drop(self, context: Context) -> None:
        machine = self._machine
        for stream in machine.streams_of(context):
            stream.run_until(stream.submitted)
        with machine.lock:
            for handle, stream in list(machine.streams.items()):
                if stream.context is context:
                    del machine.streams[handle]
            del machine.contexts[context.handle]
            # A device's memory lasts as long as any of its contexts.
            if all(other.device != context.device for other in list(machine.contexts.values())):
                machine.heap.free_all(context.device)
