"""A Launch bound to device memory, ready to run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, Operand
from aclnn_py.operators.kit.numerics import store
from aclnn_py.operators.kit.refusal import Refusal, device_fault, not_emulated

_WORKSPACE_ALIGNMENT = 32


class Allocation(Protocol):
    """One result of aclrtMalloc. `bytes` is all of it, as uint8."""

    @property
    def address(self) -> int: ...

    @property
    def bytes(self) -> Array: ...


class Memory(Protocol):
    def allocation_at(self, address: int, name: str) -> Allocation:
        """The current device's allocation that holds the address, or a Refusal about `name`."""

    def set_view_shape(self, handle: int, shape: Shape) -> None:
        """Record a data-dependent shape in a tensor's descriptor, if that still exists."""


class Access(NamedTuple):
    name: str
    allocation: Allocation
    array: Array
    writes: bool


class Job:
    """Building one checks every address. `accesses` is all the memory that `run` touches."""

    def __init__(self, name: str, launch: Launch, memory: Memory) -> None:
        self.name = name
        self.resizes_outputs = launch.resizes_outputs
        self.accesses: list[Access] = []
        self.resizes_outputs = launch.resizes_outputs
        self._launch = launch
        self._memory = memory
        self._inputs = [self._bind(operand, writes=False) for operand in launch.reads]
        self._outputs = [self._bind(operand, writes=True) for operand in launch.writes]

    def use_workspace(self, address: int, size: int) -> None:
        allocation, start = self._locate("the workspace", address, _WORKSPACE_ALIGNMENT)
        if start + size > allocation.bytes.size:
            raise Refusal(
                f"the workspace needs {size} bytes, but its allocation has only "
                f"{allocation.bytes.size - start} from that address"
            )
        scratch = allocation.bytes[start : start + size]
        self.accesses.append(Access("the workspace", allocation, scratch, True))

    def run(self) -> None:
        try:
            with np.errstate(all="ignore"):
                self._run()
        except Refusal as refusal:
            raise Refusal(f"{self.name}: {refusal}", refusal.status) from None
        except MemoryError:
            message = f"{self.name}: the host has too little memory to emulate this call"
            raise Refusal(message, Status.RT_MEMORY_ALLOCATION) from None
        except Exception as error:
            note = f"raised by the emulation of {self.name}"
            error.__notes__ = [*getattr(error, "__notes__", ()), note]
            raise

    def _run(self) -> None:
        launch = self._launch
        if launch.fills_outputs:
            launch.kernel(*map(self._apart_from_outputs, self._inputs), *self._outputs)
        elif len(self._outputs) == 1:
            self._store(launch.writes[0], self._outputs[0], launch.kernel(*self._inputs))
        else:
            results = launch.kernel(*self._inputs)
            for row in zip(launch.writes, self._outputs, results, strict=True):
                self._store(*row)

    def _store(self, operand: Operand, out: Any, result: Any) -> None:
        if operand is None:
            return
        if not isinstance(operand, TensorArg):
            for row in zip(operand, out, result, strict=True):
                self._store(*row)
        elif self._launch.resizes_outputs:
            self._store_resized(operand, out, np.asarray(result))
        else:
            store(out, np.asarray(result))

    def _store_resized(self, tensor: TensorArg, out: Array, result: Array) -> None:
        if result.size > out.size:
            raise device_fault(f"the result is {result.shape}, too large for {tensor.name}")
        if out.flags.c_contiguous:
            store(out.reshape(-1)[: result.size], result.reshape(-1))
        else:
            out.flat[: result.size] = result.reshape(-1)
        self._memory.set_view_shape(tensor.handle, result.shape)

    def _apart_from_outputs(self, operand: Any) -> Any:
        if isinstance(operand, list):
            return [self._apart_from_outputs(member) for member in operand]
        for access in self.accesses:
            if access.writes and operand is not None and np.may_share_memory(operand, access.array):
                if self._launch.elementwise and _is_same_view(operand, access.array):
                    continue
                return operand.copy(order="K")
        return operand

    def _bind(self, operand: Operand, *, writes: bool) -> Any:
        if operand is None:
            return None
        if isinstance(operand, TensorArg):
            return self._view(operand, writes)
        return [self._bind(member, writes=writes) for member in operand]

    def _view(self, tensor: TensorArg, writes: bool) -> Array:
        if tensor.format.is_private:
            raise not_emulated(f"{tensor.name}'s private format {tensor.format}")
        if tensor.dtype.is_packed:
            raise not_emulated(f"{tensor.name}'s packed dtype {tensor.dtype}")
        dtype = tensor.dtype.numpy
        if tensor.is_empty:
            return np.empty(tensor.shape, dtype)
        width = dtype.itemsize
        # The vendor's pages ask for 32 bytes, but torch_npu packs tensors end to end.
        allocation, base = self._locate(tensor.name, tensor.address, width)
        first, end = layout.element_range(tensor.shape, tensor.strides, tensor.offset)
        if first < 0 or base + end * width > allocation.bytes.size:
            raise Refusal(
                f"{tensor.name} is a view of bytes {first * width}..{end * width}, past its "
                f"allocation, which has {allocation.bytes.size - base} from that address"
            )
        # The stride of an axis of length one may be anything, even too large for NumPy.
        axes = zip(tensor.shape, tensor.strides, strict=True)
        strides = [stride * width if size > 1 else 0 for size, stride in axes]
        start = base + tensor.offset * width
        array: Array = np.ndarray(tensor.shape, dtype, allocation.bytes, start, strides)
        array.flags.writeable = writes
        self.accesses.append(Access(tensor.name, allocation, array, writes))
        return array

    def _locate(self, name: str, address: int, alignment: int) -> tuple[Allocation, int]:
        if not address:
            raise Refusal(f"{name} has a NULL address", Status.PARAM_NULLPTR)
        allocation = self._memory.allocation_at(address, name)
        if address % alignment:
            raise Refusal(
                f"{name} is at {address:#x}, which is misaligned: it needs a multiple of "
                f"{alignment} bytes"
            )
        return allocation, address - allocation.address


def _is_same_view(first: Array, second: Array) -> bool:
    if (first.shape, first.strides, first.dtype) != (second.shape, second.strides, second.dtype):
        return False
    # A view that repeats its elements would read what it has just written.
    repeats = any(
        size > 1 and not step for size, step in zip(first.shape, first.strides, strict=True)
    )
    return not repeats and first.ctypes.data == second.ctypes.data


def workspace_size(launch: Launch, tensors: Sequence[TensorArg]) -> int:
    """Nonzero where CANN's would be. Kernels here use host memory, so a token size will do."""
    if not launch.needs_workspace and all(tensor.is_contiguous for tensor in tensors):
        return 0
    nbytes = sum(tensor.dtype.nbytes(tensor.size) for tensor in tensors)
    return min(nbytes // 512 + 1, 128) * 512
