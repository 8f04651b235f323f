"""Serves the calls that the libraries hand to Python. c/python.c imports it at the first one."""

from __future__ import annotations

import functools
import os
import struct
import sys
import traceback
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

from aclnn_py.abi import relay
from aclnn_py.abi.ffi import address_of, ffi, function_type, phase_one_type
from aclnn_py.abi.headers import bundled_function
from aclnn_py.abi.headers.operators import PHASE_ONE_SUFFIX
from aclnn_py.abi.signature import Signature
from aclnn_py.emulator.callbacks import as_c_function
from aclnn_py.emulator.dropin.native import Native, c_text, pointer_type
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.emulator.phases import Phases
from aclnn_py.emulator.plugins import load_plugins
from aclnn_py.emulator.refusal import Refusal
from aclnn_py.emulator.registry import find_operator

_EMULATOR = os.path.dirname(os.path.dirname(__file__)) + os.sep
_BINDING = os.path.join(os.path.dirname(os.path.dirname(_EMULATOR)), "binding", "")
_INTEGER_CODES = {1: "b7x", 2: "h6x", 4: "i4x", 8: "q"}
_OTHER_CODES = {"_Bool": "?7x", "float": "f4x", "double": "d"}
_SHOWN_FRAMES = 4

_bridges: dict[bytes, Bridge] = {}


def connect(library: bytes) -> None:
    """Two threads may get here at once; the first to finish serves both."""
    load_plugins()
    bridge = _bridges.get(library) or _bridges.setdefault(library, Bridge(Native(library)))
    bridge.connect()


class ArgumentReader:
    """Takes a forwarded call's arguments from the registers and the stack."""

    def __init__(self, ctype: Any) -> None:
        codes = list(map(_struct_code, ctype.args))
        self._classes = bytes(b"if"[code[0] in "fd"] for code in codes)
        self._words = struct.Struct("=" + "".join(codes))
        self._pointers = [(i, each) for i, each in enumerate(ctype.args) if each.kind == "pointer"]

    def read(self, native: Native, arguments: int) -> list[Any]:
        words = ffi.new("char[]", self._words.size)
        native.read_arguments(arguments, self._classes, words)
        values = list(self._words.unpack(ffi.buffer(words)))
        for position, ctype in self._pointers:
            values[position] = ffi.cast(ctype, values[position])
        return values


def _struct_code(ctype: Any) -> str:
    """Only the low bytes of a word count: a caller may leave anything in the others."""
    if ctype.kind == "pointer":
        return "Q"
    if ctype.cname in _OTHER_CODES:
        return _OTHER_CODES[ctype.cname]
    code = _INTEGER_CODES[ffi.sizeof(ctype)]
    return code if int(ffi.cast(ctype, -1)) < 0 else code[0].upper() + code[1:]


class Bridge:
    def __init__(self, native: Native) -> None:
        self._native = native
        self._runtime = DropInRuntime(native)
        self.phases = Phases(self._runtime)
        self._readers: dict[str, tuple[Signature, ArgumentReader]] = {}
        self._callbacks = [
            self._callback(self._forward, "char*", "void*"),
            self._callback(self._launch, "char*", "void*", "uint64_t", "void*", "void*"),
        ]

    def connect(self) -> None:
        self._native.connect(*map(address_of, self._callbacks))

    def _callback(self, function: Callable[..., None], *parameters: str) -> Any:
        ctype = pointer_type("int", *parameters)
        return as_c_function(ctype, function, self._report, returns_status=True)

    def _forward(self, c_name: Any, arguments: int) -> None:
        function = c_text(c_name)
        if function.endswith(PHASE_ONE_SUFFIX):
            self._phase_one(function.removesuffix(PHASE_ONE_SUFFIX), arguments)
        elif function == "aclnnPyIsEmulated":
            (name,) = _reader(pointer_type("int", "char*")).read(self._native, arguments)
            if find_operator(c_text(name)) is None:
                raise Refusal("")
        else:
            reader = _reader(function_type(bundled_function(function)))
            self._change_executor(function, reader.read(self._native, arguments))
        if relay.posted:
            self._deliver_warnings()

    def _launch(self, name: Any, workspace: int, size: int, executor: int, stream: int) -> None:
        self.phases.phase_two(c_text(name), workspace, size, executor, stream)
        if relay.posted:
            self._deliver_warnings()

    def _phase_one(self, name: str, arguments: int) -> None:
        operator = find_operator(name)
        if operator is None:
            # Its arguments cannot be read without a signature. The phases word the refusal.
            return self.phases.phase_one(name, None, None)
        signature, reader = self._readers.get(name, (None, None))
        if reader is None or signature is not operator.signature:
            reader = _reader(phase_one_type(operator.signature))
            self._readers[name] = operator.signature, reader
        return self.phases.phase_one(name, *reader.read(self._native, arguments))

    def _change_executor(self, function: str, arguments: Sequence[int]) -> None:
        executor = arguments[0]
        if function == "aclSetAclOpExecutorRepeatable":
            self.phases.set_repeatable(executor)
        elif function == "aclDestroyAclOpExecutor":
            self.phases.destroy_executor(executor)
        else:
            *_, member, tensor, address = arguments
            if "Dynamic" in function:
                members = self._runtime.read("tensor_list", tensor, "the list")
                if member >= len(members):
                    raise Refusal(f"relativeIndex is {member}, but the list has {len(members)}")
                tensor = members[member].handle if members[member] else 0
            if status := self._native.function("aclSetRawTensorAddr")(tensor, address):
                raise self._native.refusal(status)
            self.phases.set_tensor_address(executor, tensor, address)

    def _deliver_warnings(self) -> None:
        """The binding collects what was posted, but no other caller knows to."""
        if not _called_by_binding():
            for item in relay.collect():
                if isinstance(item, Warning):
                    relay.warn(item)

    def _report(self, text: str) -> None:
        if relay.posted and not _called_by_binding():
            for item in relay.collect():
                if isinstance(item, KeyboardInterrupt):
                    self._native.interrupted()
                elif not isinstance(item, Warning):
                    frames = traceback.format_tb(item.__traceback__, -_SHOWN_FRAMES)
                    text += "\n" + "".join(frames)
        self._native.set_error(text)


@functools.cache
def _reader(ctype: Any) -> ArgumentReader:
    return ArgumentReader(ctype)


def _called_by_binding() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_filename.startswith(_EMULATOR):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(_BINDING)
