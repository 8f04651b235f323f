"""Brings a function's operands to a device, and its results back in the caller's kind."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from aclnn_py.abi import relay
from aclnn_py.abi.chips import ASCEND_910B, chip_from_soc
from aclnn_py.abi.dtypes import Array, DType, as_dtype
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding import torch_tensors
from aclnn_py.binding.call import Call
from aclnn_py.binding.current import current_device
from aclnn_py.binding.descriptor import Descriptor, row_major
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import FallbackWarning, MissingSymbolError
from aclnn_py.binding.launch import launch, launch_and_resize
from aclnn_py.binding.queue import Queue
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.transfer import host_array, is_torch_tensor
from aclnn_py.functional.shortcuts import Journal, journal

Result = TypeVar("Result")

_DLPACK_NPU = 12
# While a function works for torch_npu tensors: the torch tensors that it has allocated.
_torch_results: ContextVar[dict[Tensor, Any] | None] = ContextVar("torch_results", default=None)
_warned: set[str] = set()


def new_result(like: Tensor, shape: Shape, dtype: DType) -> Tensor:
    """A contiguous tensor for a result or a step on the way, on the device of `like`."""
    return allocate(like._device, row_major(shape, dtype))


def allocate(device: Device, descriptor: Descriptor) -> Tensor:
    allocated = _torch_results.get()
    if allocated is None:
        tensor = device._allocate(descriptor)
        if notes := journal.get():
            notes.fresh.append(tensor)
        return tensor
    torch, spec = sys.modules["torch"], descriptor.spec
    dtype = getattr(torch, spec.acl_dtype.name, None)
    if dtype is None or spec.acl_dtype.is_packed or spec.format.is_private:
        raise TypeError(f"a torch tensor cannot hold {spec}; pass device.from_dlpack(operand)")
    result = torch.empty_strided(
        spec.shape, spec.strides, dtype=dtype, device=f"npu:{device.index}"
    )
    borrowed: Tensor = torch_tensors.borrow(device, "the result", result)
    tensor = borrowed.with_format(spec.format)
    allocated[tensor] = result
    return tensor


def submit(call: Call, *tensors: Tensor) -> None:
    """Launch on the current stream: torch's if the caller's tensors are torch_npu's."""
    launch(call, tensors, _queue_for(call, tensors))
    if notes := journal.get():
        notes.launches.append((call, tensors))


def submit_and_resize(call: Call, *tensors: Tensor) -> list[Tensor]:
    return launch_and_resize(call, tensors, _queue_for(call, tensors))


def _queue_for(call: Call, tensors: Sequence[Tensor]) -> Queue:
    if _torch_results.get() is None:
        return call.card.current_queue()
    return torch_tensors.torch_queue(call.card, tensors)


def require_output(out: Tensor | TensorSpec, shape: Shape, name: str = "out") -> None:
    """CANN does not always check an output, and would then write past it or over itself."""
    spec = out._spec if isinstance(out, Tensor) else out
    if spec.shape != shape:
        raise ValueError(f"{name} is {spec.shape}, but the result is {shape}")
    if 0 in spec.strides:
        _require_distinct_elements(name, spec.shape, spec.strides)


class Stage:
    """The operands of one call, by name. Those in `written` receive results.

    Other results are torch_npu tensors if an operand is one, else device tensors if an operand is
    on a device, else torch tensors if an operand is one, and otherwise NumPy arrays.
    """

    def __init__(self, device: Device, given: Mapping[str, Any], written: Iterable[str]) -> None:
        self._device = device
        self._given = given
        self._written = [name for name in written if name in given]
        self._on_host: dict[str, Array] = {}
        # By identity, since one object in two places stays one tensor.
        self._tensors: dict[int, Tensor] = {}
        for name, value in given.items():
            if _index_of_device(value) is None:
                self._on_host[name] = _on_host(name, value)
            elif id(value) not in self._tensors:
                self._tensors[id(value)] = self._borrow(name, value)
        for name in self._written:
            if name in self._on_host:
                _require_writable(name, given[name], self._on_host[name])
        self._allocated: dict[Tensor, Any] | None = None
        if torch_tensors.any_on_npu(given.values()):
            self._allocated = {}

    def spec_of(self, name: str) -> TensorSpec:
        """As the operator will see it. Nothing is copied yet."""
        array = self._on_host.get(name)
        if array is None:
            return self._tensors[id(self._given[name])]._spec
        return row_major(array.shape, as_dtype(array.dtype)).spec

    def tensor_of(self, name: str, *, unread_as: TensorSpec | None = None) -> Tensor:
        """The operand on the device. An output's contents need not go there."""
        key = id(self._given[name])
        if key not in self._tensors:
            array, device = self._on_host[name], self._device
            if unread_as is None:
                self._tensors[key] = device.tensor(array)
            else:
                self._tensors[key] = device.empty(array.shape, array.dtype, unread_as.format)
        return self._tensors[key]

    def run(self, work: Callable[[], Result]) -> Result:
        """Do the work where the operands want it, and bring what it wrote back to them."""
        token = _torch_results.set(self._allocated)
        # A shortcut would not go to torch's stream, and none is taken while a journal is open.
        notes = journal.set(journal.get() if self._allocated is None else Journal())
        try:
            results = work()
        finally:
            journal.reset(notes)
            _torch_results.reset(token)
        for name in self._written:
            if name in self._on_host:
                self._on_host[name][...] = self.tensor_of(name).numpy()
            if is_torch_tensor(self._given[name]):
                sys.modules["torch"].autograd.graph.increment_version(self._given[name])
        return results

    def keep_changes(self, name: str) -> None:
        """For an operand that the operator may have written, for all we know."""
        if name in self._on_host:
            array, after = self._on_host[name], self.tensor_of(name).numpy()
            if array.astype(after.dtype, copy=False).tobytes() != after.tobytes():
                _require_writable(name, self._given[name], array)
                array[...] = after

    def deliver(self, result: Tensor | None) -> Any:
        if result is None:
            return None
        if self._allocated is not None:
            return _as_npu_tensor(result, self._allocated)
        has_no_array = result.format.is_private or result.spec.acl_dtype.is_packed
        if has_no_array or len(self._on_host) < len(self._given):
            return result
        to_torch = any(map(is_torch_tensor, self._given.values()))
        return _as_cpu_tensor(result.numpy()) if to_torch else result.numpy()

    def _borrow(self, name: str, value: Any) -> Tensor:
        if isinstance(value, Tensor) or torch_tensors.is_on_npu(value):
            return torch_tensors.borrow(self._device, name, value)  # type: ignore[no-any-return]
        return self._device.from_dlpack(value)


def choose_device(operator: str, given: Mapping[str, Any]) -> Device:
    """The one that the operands lie on, or else the current one."""
    first: tuple[str, Device] | None = None
    for name, value in given.items():
        if (index := _index_of_device(value)) is not None:
            device = value._device if isinstance(value, Tensor) else _native_device(index)
            first = first or (name, device)
            if device._card is not first[1]._card:
                raise ValueError(
                    f"{first[0]} is on {first[1]._card.name}, but {name} is on {device._card.name}"
                )
    return first[1] if first else _device_with(operator, current_device())


def _index_of_device(value: Any) -> int | None:
    if isinstance(value, Tensor):
        return value._device.index
    if is_torch_tensor(value):
        return value.device.index if value.device.type == "npu" else None
    if isinstance(value, np.ndarray | type) or not hasattr(value, "__dlpack_device__"):
        return None
    kind, index = value.__dlpack_device__()
    return int(index) if kind == _DLPACK_NPU else None


@functools.cache
def _native_device(index: int) -> Device:
    return Device(index, "library")


def _device_with(operator: str, device: Device) -> Device:
    """The device, or the emulator if `auto` chose a CANN that lacks the operator."""
    if not device._may_fall_back:
        return device
    try:
        device._card.installation.operator(operator)
    except MissingSymbolError as error:
        emulator = Device(0, "emulator", (chip_from_soc(device.soc) or ASCEND_910B).soc)
        if operator not in emulator.ops:
            return device
        if operator not in _warned:
            _warned.add(operator)
            relay.warn(FallbackWarning(f"{operator} runs on the CPU emulator: {error}"))
        return emulator
    return device


def _on_host(name: str, value: Any) -> Array:
    if not (hasattr(value, "__array__") or hasattr(value, "__dlpack__")):
        raise TypeError(
            f"{name} must be a NumPy array, a Tensor or a torch tensor, not {type(value).__name__}"
        )
    return host_array(name, value)


def _require_writable(name: str, value: Any, array: Array) -> None:
    if is_torch_tensor(value):
        if value.is_conj() or value.is_neg():
            raise ValueError(f"{name} is a lazy view, so it cannot receive the result")
    elif not isinstance(value, np.ndarray) and hasattr(value, "__array__"):
        raise TypeError(f"{name} receives the result, so it cannot be a {type(value).__name__}")
    if not array.flags.writeable:
        raise ValueError(f"{name} is read-only, so it cannot receive the result")
    _require_distinct_elements(name, array.shape, array.strides)


def _require_distinct_elements(name: str, shape: Shape, strides: Shape) -> None:
    repeats = any(size > 1 and not stride for size, stride in zip(shape, strides, strict=True))
    if repeats and 0 not in shape:
        raise ValueError(f"{name} is a broadcast view, whose elements share their memory")


def _as_npu_tensor(result: Tensor, allocated: dict[Tensor, Any]) -> Any:
    """The torch tensor behind a result, which may be a view of what `new_result` gave."""
    if result in allocated:
        return allocated[result]
    base = next(allocated[each] for each in allocated if each._storage is result._storage)
    return base.as_strided(result.shape, result.strides, result.offset)


def _as_cpu_tensor(array: Array) -> Any:
    torch = sys.modules["torch"]
    if array.dtype.isbuiltin == 1:
        return torch.from_numpy(array)
    bits = torch.from_numpy(array.view(f"i{array.itemsize}"))
    return bits.view(getattr(torch, as_dtype(array.dtype).name))
