"""Serves the calls that the libraries hand to Python. c/python.c imports it at the first one."""

from __future__ import annotations

import functools
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from aclnn_py.abi import relay
from aclnn_py.abi.ffi import address_of, function_type, phase_one_type, phase_two_type
from aclnn_py.abi.headers import bundled_function
from aclnn_py.abi.headers.operators import PHASE_ONE_SUFFIX
from aclnn_py.abi.signature import Signature
from aclnn_py.emulator.callbacks import as_c_function, c_functions
from aclnn_py.emulator.dropin.forwarded import ArgumentReader, reader_for
from aclnn_py.emulator.dropin.graph import run_graph_operator
from aclnn_py.emulator.dropin.native import Native, c_text, pointer_type
from aclnn_py.emulator.dropin.repeats import Repeats
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.emulator.phases import Phases
from aclnn_py.emulator.plugins import load_plugins
from aclnn_py.emulator.watch import orders
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import find_operator

if TYPE_CHECKING:
    from aclnn_py.emulator.collectives.api import Hccl
    from aclnn_py.emulator.watch.watcher import Watcher

_SHOWN_FRAMES = 4

bridges: dict[bytes, Bridge] = {}


def connect(library: bytes, embedded: bool) -> None:
    """Two threads may get here at once; the first to finish serves both."""
    load_plugins()
    bridge = bridges.get(library) or bridges.setdefault(library, Bridge(Native(library), embedded))
    bridge.connect()


class Bridge:
    def __init__(self, native: Native, embedded: bool) -> None:
        self._native = native
        self._embedded = embedded
        self._runtime = DropInRuntime(native)
        self._watcher: Watcher | None = None
        if orders().journal:
            from aclnn_py.emulator.watch import watcher

            self._watcher = watcher.Watcher(native, self._runtime)
        self.phases = Phases(self._runtime, self._watcher)
        self._repeats = Repeats(native)
        self._capture_functions = c_functions(self._runtime.captures)
        self._readers: dict[str, tuple[Signature, ArgumentReader]] = {}
        self._found: dict[str, Any] = {}
        self._hccl: dict[int, Hccl] = {}
        launch_type = pointer_type("int", "char*", "void*", "uint64_t", "void*", "void*")
        self._entries = [
            self._callback(pointer_type("int", "char*", "void*"), self._forward),
            self._callback(launch_type, self._launch),
            self._callback(pointer_type("int", "char*", "size_t", "void*"), self._repeats.run),
        ]

    def connect(self) -> None:
        self._native.connect(*map(address_of, self._entries))

    def _callback(self, ctype: Any, function: Callable[..., None]) -> Any:
        def serve(*arguments: Any) -> None:
            function(*arguments)
            _issue_warnings()

        return as_c_function(ctype, serve, self._report, returns_status=True)

    def _report(self, text: str) -> None:
        for item in relay.collect():
            if isinstance(item, KeyboardInterrupt):
                self._native.interrupted()
            elif not isinstance(item, Warning):
                text += "\n" + "".join(traceback.format_tb(item.__traceback__, -_SHOWN_FRAMES))
                relay.note_cause(text, item)
                # Many C programs print only the status, which says nothing of an exception.
                if self._embedded:
                    print(f"aclnn-py: {text}", file=sys.stderr)
            elif item.__traceback__:  # a warning that a filter has made an error
                relay.note_cause(text, item)
        self._native.set_error(text)

    def _forward(self, c_name: Any, arguments: int) -> None:
        function = c_text(c_name)
        if function.endswith(PHASE_ONE_SUFFIX):
            self._phase_one(function.removesuffix(PHASE_ONE_SUFFIX), arguments, c_name)
        elif function.endswith("GetMaxWorkspaceSize"):  # lengths do not change our workspace
            self._phase_one(function.removesuffix("GetMaxWorkspaceSize"), arguments)
        elif function.startswith("Hccl"):
            self._collectives().serve(function, arguments)
        elif function == "aclnnNpuFormatCastCalculateSizeAndFormat":
            from aclnn_py.emulator.dropin import format_cast  # it loads a record

            format_cast.calculate_size_and_format(self._native, self._runtime, arguments)
        elif function == "aclnnPyKeepTransfer":
            reader = reader_for(pointer_type("int", "void*", "void*"))
            self._runtime.captures.keep_transfer(*reader.read(self._native, arguments))
        elif function == "aclnnPyNoteCopy" and self._watcher:
            reader = reader_for(pointer_type("int", "uint64_t", "uint64_t"))
            self._watcher.copy(*reader.read(self._native, arguments))
        elif function.startswith("aclnnPy"):
            reader = reader_for(pointer_type("int", "char*", "void**"))
            symbol, address = reader.read(self._native, arguments)
            self._find(c_text(symbol), address)
        else:
            reader = reader_for(function_type(bundled_function(function)))
            values = reader.read(self._native, arguments)
            if function in self._capture_functions:
                self._capture_functions[function](*values)
            else:
                self._change_executor(function, values)

    def _collectives(self) -> Hccl:
        from aclnn_py.emulator.collectives.api import Hccl

        kind = Hccl
        if self._watcher:
            from aclnn_py.emulator.watch.ranks import WatchedHccl as kind
        # Ranks that are threads may get here at once; all use the first.
        return self._hccl.get(0) or self._hccl.setdefault(0, kind(self._native, self._runtime))

    def _launch(self, name: Any, workspace: int, size: int, executor: int, stream: int) -> None:
        function = c_text(name)
        if function == "aclopCompileAndExecute":
            run_graph_operator(self._runtime, executor, workspace, stream, self._watcher)
        elif not (self._watcher and function in self._watcher.passed_over):
            self._phase_two(function, workspace, size, executor, stream)

    def _phase_two(self, name: str, workspace: int, size: int, executor: int, stream: int) -> None:
        self._take_over(executor)
        self.phases.phase_two(name, workspace, size, executor, stream)

    def _take_over(self, handle: int) -> None:
        if handle not in self.phases.executors and (executor := self._repeats.taken(handle)):
            self.phases.executors[handle] = executor

    def _phase_one(self, name: str, arguments: int, function: Any = None) -> None:
        """With `function`, C may answer the same call by itself from now on."""
        operator = find_operator(name)
        # Without a signature there are no arguments to read, and the phases refuse by name.
        values: list[Any] = [None, None]
        if operator is not None:
            signature, reader = self._readers.get(name, (None, None))
            if reader is None or signature is not operator.signature:
                reader = reader_for(phase_one_type(operator.signature))
                self._readers[name] = operator.signature, reader
            values = reader.read(self._native, arguments)
        elif self._watcher and self._watcher.passes_over(name, arguments):
            return
        self._plan(name, *values, source=function and (function, arguments))

    def _plan(self, name: str, *values: Any, source: tuple[Any, int] | None = None) -> None:
        self._native.has_answered()  # the calls that C has answered came before this one
        executor = self.phases.phase_one(name, *values)
        try:
            if source and not self.phases.sees_every_call:
                self._repeats.offer(*source, executor)
            _issue_warnings()
        except BaseException:
            self.phases.destroy_executor(values[-1][0])
            raise

    def _find(self, symbol: str, address: Any) -> None:
        name = symbol.removesuffix(PHASE_ONE_SUFFIX)
        operator = find_operator(name)
        if operator is None:
            raise Refusal("")
        if address:
            ctype = phase_two_type() if name == symbol else phase_one_type(operator.signature)
            phase: Any = self._phase_two if name == symbol else self._plan
            callback = self._callback(ctype, functools.partial(phase, name))
            address[0] = address_of(self._found.setdefault(symbol, callback))

    def _change_executor(self, function: str, arguments: Sequence[int]) -> None:
        executor = arguments[0]
        self._take_over(executor)
        if function == "aclSetAclOpExecutorRepeatable":
            if self._native.has_answered():
                self.phases.forget_latest()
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
            index = member if function == "aclSetTensorAddr" else None
            self.phases.set_tensor_address(executor, tensor, address, index)


def _issue_warnings() -> None:
    """Here, since only the binding would collect them afterwards."""
    if relay.posted:
        for item in relay.collect():
            if isinstance(item, Warning):
                relay.warn(item)
