"""Every function of the in-process runtime, by its C name."""

from __future__ import annotations

from aclnn_py.emulator.callbacks import c_functions
from aclnn_py.emulator.runtime.devices import Devices
from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.emulator.runtime.reuse import Reuse
from aclnn_py.emulator.runtime.scheduling import Scheduling
from aclnn_py.emulator.runtime.transfers import Transfers


class Api:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        parts = (Reuse, Devices, Transfers, Scheduling)
        self.functions = c_functions(machine.descriptors, *(part(machine) for part in parts))
