"""The emulator in the shape of a shared library: symbols that are C function pointers."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from aclnn_py.abi import forks
from aclnn_py.abi.chips import Chip, parse_chip
from aclnn_py.abi.ffi import address_of, function_type, phase_one_type, phase_two_type
from aclnn_py.abi.headers import BUNDLED_INCLUDE, bundled_function
from aclnn_py.abi.headers.operators import PHASE_ONE_SUFFIX
from aclnn_py.abi.signature import Function, Parameter, Signature
from aclnn_py.emulator.callbacks import as_c_function
from aclnn_py.emulator.plugins import load_plugins
from aclnn_py.emulator.runtime.api import Api
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.operators.kit.registry import find_operator, operator_names

# C++'s `operator delete[]`, which releases what aclGetViewShape and its relatives return.
_DELETE_ARRAY = Function("_ZdaPv", "void", (Parameter("array", "void*"),))

# The declarations by which a caller in this process has typed its function pointers.
handed_out: dict[str, Signature] = {}


class EmulatedHeaders:
    """The declarations of the bundled operators and of those that users registered."""

    paths = (BUNDLED_INCLUDE,)

    def names(self) -> list[str]:
        return operator_names()

    def find(self, name: str) -> Signature | None:
        operator = find_operator(name)
        if operator is None:
            return None
        handed_out[name] = operator.signature
        return operator.signature


class EmulatedLibrary:
    """One chip's function table, as if it were a machine of its own."""

    def __init__(self, chip: Chip) -> None:
        self.path = f"the {chip.soc} emulator"
        self.headers = EmulatedHeaders()
        self._chip = chip
        self._callbacks: dict[object, Any] = {}

    @forks.cached_property
    def api(self) -> Api:
        return Api(Machine(self._chip))

    def find(self, symbol: str) -> int | None:
        # A user may yet declare one of our operators with other types.
        operator = find_operator(symbol.removesuffix(PHASE_ONE_SUFFIX))
        key = symbol, operator and phase_one_type(operator.signature)
        with _lock:
            if key not in self._callbacks:
                callback = self._runtime_function(symbol) or self._phase(symbol)
                if callback is None:
                    return None
                self._callbacks[key] = callback
            return address_of(self._callbacks[key])

    def _runtime_function(self, symbol: str) -> Any:
        method = self.api.functions.get(symbol)
        if method is None:
            return None
        declared = _DELETE_ARRAY if symbol == _DELETE_ARRAY.name else bundled_function(symbol)
        returns_status = declared.returns in ("aclError", "aclnnStatus")
        return self._callback(function_type(declared), method, returns_status)

    def _phase(self, symbol: str) -> Any:
        name = symbol.removesuffix(PHASE_ONE_SUFFIX)
        operator = find_operator(name)
        if operator is None:
            return None
        phases = self.api.machine.phases
        if name == symbol:
            return self._callback(phase_two_type(), functools.partial(phases.phase_two, name))
        ctype = phase_one_type(operator.signature)
        return self._callback(ctype, functools.partial(phases.phase_one, name))

    def _callback(self, ctype: Any, function: Callable[..., Any], status: bool = True) -> Any:
        return as_c_function(ctype, function, self.api.machine.report, returns_status=status)


_lock = forks.ProcessLock()
_libraries: dict[Chip, EmulatedLibrary] = {}


def emulated_library(chip: Chip) -> EmulatedLibrary:
    load_plugins()
    with _lock:
        if chip not in _libraries:
            _libraries[chip] = EmulatedLibrary(chip)
        return _libraries[chip]


def live_objects(soc: str | None = None) -> dict[str, int]:
    """How many objects of each kind exist in the in-process emulator, on one chip or on all.

    Kinds with none are left out. Memory that a Device keeps for reuse counts among the
    "allocations" until its `empty_cache`.
    """
    wanted = None if soc is None else parse_chip(soc)
    counts: dict[str, int] = {}
    for chip, library in list(_libraries.items()):
        if wanted in (None, chip):
            for kind, count in library.api.machine.live_objects().items():
                counts[kind] = counts.get(kind, 0) + count
    return {kind: count for kind, count in counts.items() if count}
