"""Brings a typed function's arrays to a device, and its results back in the caller's kind."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

import numpy as np

from aclnn_py.abi import relay
from aclnn_py.abi.chips import ASCEND_910B, chip_from_soc
from aclnn_py.abi.dtypes import Array, DType, as_dtype
from aclnn_py.abi.layout import Shape
from aclnn_py.binding import torch_tensors
from aclnn_py.binding.call import Call
from aclnn_py.binding.descriptor import row_major
from aclnn_py.binding.device import Device, call_caches, current_device
from aclnn_py.binding.errors import FallbackWarning, MissingSymbolError
from aclnn_py.binding.launch import launch
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.transfer import host_array, is_torch_tensor
from aclnn_py.functional.typed.arguments import Operand

Builder = TypeVar("Builder", bound=Callable[..., Call])

# While a typed function works for torch_npu tensors: the torch tensors that it has allocated.
_torch_results: ContextVar[dict[Tensor, Any] | None] = ContextVar("torch_results", default=None)
_warned: set[str] = set()


def cached_call(build: Builder) -> Builder:
    """Remember the Call that a function builds from a card and plain values."""
    cached = functools.lru_cache(maxsize=256, typed=True)(build)
    call_caches.append(cached.cache_clear)

    def look_up(*arguments: Any) -> Call:
        try:
            return cached(*arguments)
        except TypeError:  # unhashable or wrong: `build` takes it or says what is wrong
            pass
        return build(*arguments)

    return look_up  # type: ignore[return-value]


def new_result(like: Tensor, shape: Shape, dtype: DType) -> Tensor:
    """A contiguous tensor for a result or a step on the way, on the device of `like`."""
    device = like._device
    allocated = _torch_results.get()
    if allocated is None:
        return device._allocate(row_major(shape, dtype))
    torch = sys.modules["torch"]
    result = torch.empty(shape, dtype=getattr(torch, dtype.name), device=f"npu:{device.index}")
    tensor: Tensor = torch_tensors.borrow(device, "the result", result)
    allocated[tensor] = result
    return tensor


def submit(call: Call, *tensors: Tensor) -> None:
    """Launch on the current stream: torch's if the caller's tensors are torch_npu's."""
    on_torch = _torch_results.get() is not None
    launch(call, tensors, torch_tensors.torch_queue(call.card, tensors) if on_torch else None)


def require_output(out: Tensor, shape: Shape, name: str = "out") -> None:
    """CANN does not always check an output, and would then write past it or over itself."""
    spec = out._spec
    if spec.shape != shape:
        raise ValueError(f"{name} is {spec.shape}, but the result is {shape}")
    if 0 in spec.strides:
        _require_distinct_elements(name, spec.shape, spec.strides)


def output_for(out: Tensor | None, like: Tensor, shape: Shape) -> Tensor:
    """The caller's `out`, or a new result of `like`'s dtype."""
    if out is None:
        return new_result(like, shape, like._spec.acl_dtype)
    require_output(out, shape)
    return out


class AnyOperands(Protocol):
    def __call__(self, first: Operand, /, *others: Any) -> Operand: ...


def takes_any_operands(
    operator: str, operands: int, *, optional: str = "out", written: str = "out"
) -> Callable[[Callable[..., Any]], AnyOperands]:
    """Let a function on Tensors take arrays and torch tensors for its first `operands` parameters.

    The last may be None if it is named `optional`. The one named `written` receives the result.
    Other results are device tensors if an operand is one, torch tensors if an operand is one, and
    otherwise NumPy arrays.
    """

    def decorate(function: Callable[..., Any]) -> AnyOperands:
        names = function.__code__.co_varnames[:operands]
        checked = operands - 1 if names[-1] == optional else operands

        def dispatch(*arguments: Any) -> Any:
            for value in arguments[:checked]:
                if type(value) is not Tensor:
                    break
            else:
                if type(last := arguments[operands - 1]) is Tensor or last is None:
                    return function(*arguments)
            rows = zip(names, arguments, strict=False)
            given = {name: value for name, value in rows if value is not None or name != optional}

            def on_tensors(tensors: dict[str, Tensor]) -> Any:
                return function(*map(tensors.get, names), *arguments[operands:])

            return _staged(operator, on_tensors, given, written)

        return dispatch

    return decorate


def _staged(
    operator: str, function: Callable[[dict[str, Tensor]], Any], given: dict[str, Any], written: str
) -> Any:
    on_host = {name: _on_host(name, v) for name, v in given.items() if not _is_on_device(v)}
    if written in on_host:
        _require_writable(written, given[written], on_host[written])
    device = _choose_device(operator, {n: v for n, v in given.items() if n not in on_host})
    tensors = _to_device(device, given, on_host)

    allocated: dict[Tensor, Any] | None = {} if torch_tensors.any_on_npu(given.values()) else None
    token = _torch_results.set(allocated)
    try:
        results = function(tensors)
    finally:
        _torch_results.reset(token)

    if written in given:
        if written in on_host:
            on_host[written][...] = tensors[written].numpy()
        if is_torch_tensor(given[written]):
            sys.modules["torch"].autograd.graph.increment_version(given[written])
        return given[written]

    def deliver(result: Tensor | None) -> Any:
        if result is None:
            return None
        if allocated is not None:
            return _as_npu_tensor(result, allocated)
        if len(on_host) < len(given):
            return result
        to_torch = any(map(is_torch_tensor, given.values()))
        return _as_cpu_tensor(result.numpy()) if to_torch else result.numpy()

    if isinstance(results, Tensor):
        return deliver(results)
    return type(results)(*map(deliver, results))


def _is_on_device(value: Any) -> bool:
    return isinstance(value, Tensor) or torch_tensors.is_on_npu(value)


def _on_host(name: str, value: Any) -> Array:
    if not hasattr(value, "__array__"):
        raise TypeError(
            f"{name} must be a NumPy array, a Tensor or a torch tensor, not {type(value).__name__}"
        )
    return host_array(name, value)


def _require_writable(name: str, value: Any, array: Array) -> None:
    if is_torch_tensor(value):
        if value.is_conj() or value.is_neg():
            raise ValueError(f"{name} is a lazy view, so it cannot receive the result")
    elif not isinstance(value, np.ndarray):
        raise TypeError(f"{name} receives the result, so it cannot be a {type(value).__name__}")
    if not array.flags.writeable:
        raise ValueError(f"{name} is read-only, so it cannot receive the result")
    _require_distinct_elements(name, array.shape, array.strides)


def _require_distinct_elements(name: str, shape: Shape, strides: Shape) -> None:
    repeats = any(size > 1 and not stride for size, stride in zip(shape, strides, strict=True))
    if repeats and 0 not in shape:
        raise ValueError(f"{name} is a broadcast view, whose elements share their memory")


def _choose_device(operator: str, on_device: dict[str, Any]) -> Device:
    if not on_device:
        return _device_with(operator, current_device())
    devices = {
        name: value.device if isinstance(value, Tensor) else _device_of_torch(value.device.index)
        for name, value in on_device.items()
    }
    (first_name, first), *others = devices.items()
    for name, device in others:
        if device != first:
            raise ValueError(
                f"{first_name} is on {first._card.name}, but {name} is on {device._card.name}"
            )
    return first


@functools.cache
def _device_of_torch(index: int) -> Device:
    return Device(index, "library")


def _device_with(operator: str, device: Device) -> Device:
    """The device, or the emulator if `auto` chose a CANN that lacks the operator."""
    if not device._may_fall_back:
        return device
    try:
        device._card.installation.operator(operator)
    except MissingSymbolError as error:
        if operator not in _warned:
            _warned.add(operator)
            relay.warn(FallbackWarning(f"{operator} runs on the CPU emulator: {error}"))
        return Device(0, "emulator", (chip_from_soc(device.soc) or ASCEND_910B).soc)
    return device


def _to_device(
    device: Device, given: dict[str, Any], on_host: dict[str, Array]
) -> dict[str, Tensor]:
    # One object in two places stays one tensor.
    by_identity: dict[int, Tensor] = {}
    for name, value in given.items():
        if id(value) in by_identity:
            continue
        if name not in on_host:
            by_identity[id(value)] = torch_tensors.borrow(device, name, value)
        elif name == "out":
            by_identity[id(value)] = device.empty(on_host[name].shape, on_host[name].dtype)
        else:
            by_identity[id(value)] = device.tensor(on_host[name])
    return {name: by_identity[id(value)] for name, value in given.items()}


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
