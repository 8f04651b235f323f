"""A Launch bound to device memory, ready to run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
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

    def __init__(
        self, name: str, launch: Launch, memory: Memory, addresses: Mapping[int, int] = {}
    ) -> None:
        self.name = name
        self._addresses = addresses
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
        inputs = kept_apart(self._launch, self._inputs, self._outputs)
        run_kernel(self.name, self._launch, inputs, self._outputs, self._memory)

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
        address = self._addresses.get(id(tensor), tensor.address)
        # The vendor's pages ask for 32 bytes, but torch_npu packs tensors end to end.
        allocation, base = self._locate(tensor.name, address, width)
        first, end = layout.element_range(tensor.shape, tensor.strides, tensor.offset)
        if first < 0 or base + end * width > allocation.bytes.size:
            raise Refusal(
                f"{tensor.name} is a view of bytes {first * width}..{end * width}, past its "
                f"allocation, which has {allocation.bytes.size - base} from that address"
            )
        array = view_of(tensor, allocation.bytes, base, writes)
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


def view_of(tensor: TensorArg, memory: Any, base: int, writes: bool) -> Array:
    """`base` is where the tensor's address lies in `memory`."""
    dtype = tensor.dtype.numpy
    # The stride of an axis of length one may be anything, even too large for NumPy.
    axes = zip(tensor.shape, tensor.strides, strict=True)
    strides = [stride * dtype.itemsize if size > 1 else 0 for size, stride in axes]
    start = base + tensor.offset * dtype.itemsize
    array: Array = np.ndarray(tensor.shape, dtype, memory, start, strides)
    array.flags.writeable = writes
    return array


def run_kernel(
    name: str, launch: Launch, inputs: list[Any], outputs: list[Any], memory: Memory | None = None
) -> None:
    """`memory` is needed for a launch that resizes its outputs."""
    try:
        with np.errstate(all="ignore"):
            if launch.fills_outputs:
                launch.kernel(*inputs, *outputs)
                return
            results = launch.kernel(*inputs)
            results = [results] if len(outputs) == 1 else results
            _store(launch.writes, outputs, results, memory if launch.resizes_outputs else None)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}", refusal.status) from None
    except MemoryError:
        message = f"{name}: the host has too little memory to emulate this call"
        raise Refusal(message, Status.RT_MEMORY_ALLOCATION) from None
    except Exception as error:
        error.__notes__ = [*getattr(error, "__notes__", ()), f"raised by the emulation of {name}"]
        raise


def _store(writes: Sequence[Operand], outputs: Any, results: Any, resizes: Memory | None) -> None:
    for operand, out, result in zip(writes, outputs, results, strict=True):
        if not isinstance(operand, TensorArg):
            if operand is not None:
                _store(operand, out, result, resizes)
        elif resizes:
            _store_resized(operand, out, np.asarray(result), resizes)
        else:
            store(out, np.asarray(result))


def _store_resized(tensor: TensorArg, out: Array, result: Array, memory: Memory) -> None:
    if result.size > out.size:
        raise device_fault(f"the result is {result.shape}, too large for {tensor.name}")
    if out.flags.c_contiguous:
        store(out.reshape(-1)[: result.size], result.reshape(-1))
    else:
        out.flat[: result.size] = result.reshape(-1)
    memory.set_view_shape(tensor.handle, result.shape)


def kept_apart(launch: Launch, inputs: list[Any], outputs: list[Any]) -> list[Any]:
    """The inputs, with a copy of each that the kernel would overwrite before it has read it."""
    if not launch.fills_outputs:
        return inputs
    written = list(_arrays_in(outputs))

    def apart(operand: Any) -> Any:
        if isinstance(operand, list):
            return list(map(apart, operand))
        is_at_risk = operand is not None and _is_overwritten(operand, written, launch)
        return operand.copy(order="K") if is_at_risk else operand

    return list(map(apart, inputs))


def needs_copies(launch: Launch, inputs: list[Any], outputs: list[Any]) -> bool:
    written = list(_arrays_in(outputs)) if launch.fills_outputs else []
    return any(_is_overwritten(array, written, launch) for array in _arrays_in(inputs))


def _arrays_in(operands: list[Any]) -> Iterator[Array]:
    for operand in operands:
        members = operand if isinstance(operand, list) else [operand]
        yield from (member for member in members if member is not None)


def _is_overwritten(array: Array, written: list[Array], launch: Launch) -> bool:
    return any(
        np.may_share_memory(array, out) and not (launch.elementwise and _is_same_view(array, out))
        for out in written
    )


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
