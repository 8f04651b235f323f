"""Every function of the in-process runtime, by its C name."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from aclnn_py.emulator.runtime.devices import Devices
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.emulator.runtime.reuse import Reuse
from aclnn_py.emulator.runtime.scheduling import Scheduling
from aclnn_py.emulator.runtime.transfers import Transfers

# These touch only the calling thread's state, so they need not wait for another thread's kernel.
_PER_THREAD = ("aclGetRecentErrMsg", "aclrtGetCurrentContext", "aclrtSetCurrentContext")


class Api:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.functions = _c_functions(machine.descriptors, Reuse(machine))
        shared_state = _c_functions(Devices(machine), Transfers(machine), Scheduling(machine))
        for name, function in shared_state.items():
            locked = functools.partial(self._locked, function)
            self.functions[name] = function if name in _PER_THREAD else locked

    def _locked(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self.machine.lock:
            return function(*arguments)


def _c_functions(*parts: object) -> dict[str, Callable[..., Any]]:
    return {
        name: getattr(part, name)
        for part in parts
        for name in vars(type(part))
        if name.startswith(("acl", "_Z"))
    }
