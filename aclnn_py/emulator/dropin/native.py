"""The functions through which Python reads and changes the state of libascendcl.so."""

from __future__ import annotations

import ctypes
import enum
import os
from typing import Any

from aclnn_py.abi.ffi import ffi, function_type
from aclnn_py.abi.headers import bundled_function
from aclnn_py.abi.signature import Function, Parameter
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin import DropInError
from aclnn_py.operators.kit.refusal import Refusal

# As in c/core.h.
INTERFACE_VERSION = 3


class Detour(enum.IntEnum):
    CAPTURE = 1
    UPDATE = 2


def pointer_type(returns: str, *parameters: str) -> Any:
    return function_type(Function("", returns, tuple(Parameter("", each) for each in parameters)))


class Native:
    def __init__(self, path: bytes) -> None:
        self._library = ctypes.CDLL(os.fsdecode(path))
        bind = self._bind
        if bind("aclnnPyEmulatorVersion", "int")() != INTERFACE_VERSION:
            raise DropInError("the libraries were built by another release of aclnn-py")
        self.connect = bind("aclnnPyConnect", "void", "void*", "void*", "void*")
        self.interrupted = bind("aclnnPyInterrupted", "void")
        self.read_arguments = bind("aclnnPyReadArguments", "void", "void*", "char*", "char*")
        self.read_descriptor = bind(
            "aclnnPyReadDescriptor", "int64_t", "int", "void*", "char*", "int64_t"
        )
        self.new_array = bind("aclnnPyNewArray", "void*", "uint64_t")
        self.is_alive = bind("aclnnPyIsAlive", "bool", "void*")
        self.find_allocation = bind("aclnnPyFindAllocation", "int", "void*", "uint64_t*")
        self.current_device = bind("aclnnPyCurrentDevice", "int", "char*")
        self.check_stream = bind("aclnnPyCheckStream", "int", "char*", "void*")
        self._open_detour = bind("aclnnPyOpenDetour", "void*", "void*", "int", "int")
        self.detour_of = bind("aclnnPyDetourOf", "void*", "void*", "bool")
        self.close_detour = bind("aclnnPyCloseDetour", "int", "void*", "bool")
        self.queue_transfer = bind("aclnnPyQueueTransfer", "int", "void*", "char*")
        self.transfer_size = ctypes.c_size_t.in_dll(self._library, "aclnnPyTransferSize").value
        self._fault = bind("aclnnPyFault", "void", "void*", "int", "char*")
        self.backlog_of = bind("aclnnPyBacklog", "uint64_t", "void*")
        self.drain_stream = bind("aclnnPyDrainStream", "bool", "void*")
        self.take_ticket = bind("aclnnPyTakeTicket", "uint64_t", "void*")
        self.await_turn = bind("aclnnPyAwaitTurn", "bool", "uint64_t", "int")
        self.finish_ticket = bind("aclnnPyFinishTicket", "void", "uint64_t", "int", "char*")
        self.keep_data = bind("aclnnPyKeepData", "void*", "void*")
        self.drop_data = bind("aclnnPyDropData", "void", "void*")
        self.is_stopping = bind("aclnnPyIsStopping", "bool")
        self.new_communicator = bind("aclnnPyNewCommunicator", "void*", "char*", "int", "int")
        self.fail_communicator = bind("aclnnPyFailCommunicator", "void", "void*", "int", "char*")
        self.await_closing = bind("aclnnPyAwaitClosing", "bool", "void*", "int")
        self.destroy_communicator = bind("HcclCommDestroy", "int", "void*")
        self.forget_communicator = bind("aclnnPyForgetCommunicator", "void", "void*")
        self.remember = bind(
            "aclnnPyRemember", "bool", "char*", "void*", "char*", "uint64_t", "uint64_t"
        )
        self.forget_repeats = bind("aclnnPyForgetRepeats", "void")
        self.has_answered = bind("aclnnPyHasAnswered", "bool")
        self.take_executor = bind("aclnnPyTakeExecutor", "size_t", "void*", "uint64_t*")
        self.marks_of = bind("aclnnPyMarksOf", "void*", "void*")
        self.forget = bind("aclnnPyForget", "void", "void*", "uint64_t", "bool")
        self._set_error = bind("aclnnPySetError", "void", "char*")

    def function(self, name: str) -> Any:
        """One of CANN's functions."""
        return ffi.cast(function_type(bundled_function(name)), self._address(name))

    def require_stream(self, stream: int) -> None:
        """Refuse unless this thread may queue work on the stream."""
        if status := self.check_stream(b"", stream):
            raise self.refusal(status)

    def begin_detour(self, stream: int, kind: Detour, mode: int = 0) -> int:
        handle: int = self._open_detour(stream, kind, mode)
        if not handle:
            raise Refusal("the host is out of memory", Status.ACL_BAD_ALLOC)
        return handle

    def fault(self, stream: int, fault: Refusal) -> None:
        """Keep a task's failure for the next wait."""
        self._fault(stream, fault.status, str(fault).encode(errors="replace"))

    def set_error(self, text: str) -> None:
        self._set_error(text.encode(errors="replace"))

    def refusal(self, status: int) -> Refusal:
        """The failure of the call that this thread has just made."""
        text = self.function("aclGetRecentErrMsg")()
        return Refusal(c_text(text) if text else "", status)

    def _bind(self, name: str, returns: str, *parameters: str) -> Any:
        return ffi.cast(pointer_type(returns, *parameters), self._address(name))

    def _address(self, name: str) -> int:
        return ctypes.cast(self._library[name], ctypes.c_void_p).value or 0


def c_text(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))
