"""CANN's functions for running an executor more than once."""

from __future__ import annotations

from aclnn_py.emulator.runtime.machine import Machine
from aclnn_py.operators.kit.refusal import Refusal


class Reuse:
    def __init__(self, machine: Machine) -> None:
        self._phases = machine.phases
        self._descriptors = machine.descriptors

    def aclSetAclOpExecutorRepeatable(self, executor: int) -> None:
        self._phases.set_repeatable(executor)

    def aclDestroyAclOpExecutor(self, executor: int) -> None:
        self._phases.destroy_executor(executor)

    def aclSetTensorAddr(self, executor: int, index: int, tensor: int, address: int) -> None:
        self._descriptors.aclSetRawTensorAddr(tensor, address)
        self._phases.set_tensor_address(executor, tensor, address, index)

    def aclSetInputTensorAddr(self, executor: int, index: int, tensor: int, address: int) -> None:
        self._descriptors.aclSetRawTensorAddr(tensor, address)
        self._phases.set_tensor_address(executor, tensor, address)

    def aclSetDynamicTensorAddr(
        self, executor: int, index: int, member: int, tensors: int, address: int
    ) -> None:
        members = self._descriptors.get("tensor_list", tensors, "the list")
        if member >= len(members):
            raise Refusal(f"relativeIndex is {member}, but the list has {len(members)} tensors")
        self.aclSetInputTensorAddr(executor, index, members[member], address)

    aclSetOutputTensorAddr = aclSetInputTensorAddr
    aclSetDynamicInputTensorAddr = aclSetDynamicOutputTensorAddr = aclSetDynamicTensorAddr
