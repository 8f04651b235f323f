"""A device."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from aclnn_py.abi.dtypes import Array, DTypeLike, as_dtype
from aclnn_py.abi.formats import FormatLike, as_format
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.specs import Scalar, ShapeLike, TensorSpec, as_int, as_ints
from aclnn_py.binding import copies, foreign, launch, torch_tensors, transfer
from aclnn_py.binding.call import Call
from aclnn_py.binding.card import Card, entered_streams, leave_block, open_card
from aclnn_py.binding.descriptor import Descriptor, row_major
from aclnn_py.binding.errors import MissingSymbolError
from aclnn_py.binding.keywords import in_header_order, position_of
from aclnn_py.binding.loading.backend import choose_backend
from aclnn_py.binding.plan import Plan
from aclnn_py.binding.pool import MemoryInfo
from aclnn_py.binding.queue import Queue, wait_for_values
from aclnn_py.binding.resource import Resource
from aclnn_py.binding.stream import Event, Stream
from aclnn_py.binding.tensor import Tensor

if TYPE_CHECKING:
    from aclnn_py.binding.namespace import Operators

Held = TypeVar("Held", bound=Resource)

# The devices of the enclosing `with` blocks, innermost first.
entered_devices: ContextVar[tuple[Device, ...]] = ContextVar("entered_devices", default=())
# What must forget its operators when a user adds some.
call_caches: list[Callable[[], None]] = []


class Device:
    """One NPU, real or emulated.

    `backend` is "auto" (an NPU if one answers, else the emulator), "npu", "emulator" or "library";
    `soc` chooses the emulated chip. They default to ACLNN_PY_BACKEND and ACLNN_PY_SOC. Afterwards
    `backend` and `soc` say what was chosen, `emulated` whether it is no chip, and `reason` why.

    Devices for one card share its memory and its default stream. Any thread may use one. Inside
    `with device:`, functions send NumPy arrays to it.
    """

    def __init__(self, index: int = 0, backend: str | None = None, soc: str | None = None) -> None:
        self.index = as_int("index", index, 0, 2**31 - 1)
        chosen = choose_backend(backend, soc)
        self.backend = chosen.name
        self.soc = chosen.soc
        self.emulated = chosen.emulated
        self.reason = chosen.reason
        self._may_fall_back = chosen.auto and not chosen.in_process
        self._card = open_card(chosen, self.index)
        self._create_tensor = self._card.context.function("aclCreateTensor")
        self._resources: weakref.WeakSet[Resource] = weakref.WeakSet()
        self._closed = False

    def tensor(
        self, array: Any, format: FormatLike | None = None, *, dtype: DTypeLike | None = None
    ) -> Tensor:
        """A contiguous copy of an array or of a device's tensor, converted if `dtype` is given.

        By default its format follows its rank.
        """
        self._open_card()
        if (source := self._on_device(array)) is not None:
            if dtype is not None and as_dtype(dtype) is not source.spec.acl_dtype:
                wait_for_values(source._uses)
                source = source.astype(dtype)
            tensor = self.empty(source.shape, source.dtype, format)
            copies.copy_and_wait(tensor, source)
            return tensor
        array = transfer.host_array("array", array)
        if dtype is not None:
            array = transfer.converted(array, as_dtype(dtype))
        tensor = self.empty(array.shape, array.dtype, format)
        transfer.upload(self._card.context, tensor._storage, tensor._spec, array)
        return tensor

    def zeros(self, shape: ShapeLike, dtype: DTypeLike, format: FormatLike | None = None) -> Tensor:
        """A contiguous tensor whose bits are all 0, cleared on the current stream."""
        tensor = self.empty(shape, dtype, format)
        copies.clear(tensor)
        return tensor

    def full(
        self, shape: ShapeLike, value: Any, dtype: DTypeLike, format: FormatLike | None = None
    ) -> Tensor:
        """A contiguous tensor of one value, filled on the current stream."""
        scalar = Scalar(value.value if isinstance(value, Scalar) else value, dtype)
        tensor = self.empty(shape, dtype, format)
        copies.fill(tensor, scalar)
        return tensor

    def empty(self, shape: ShapeLike, dtype: DTypeLike, format: FormatLike | None = None) -> Tensor:
        """A contiguous tensor that holds junk."""
        self._open_card()
        label = None if format is None else as_format(format)
        return self._allocate(row_major(as_ints("shape", shape, 0), as_dtype(dtype), label))

    def empty_pinned(self, shape: ShapeLike, dtype: DTypeLike) -> Array:
        """A NumPy array in pinned host memory, for quicker copies. It holds junk."""
        from aclnn_py.binding import pinned

        return pinned.empty_pinned(self._open_card(), as_ints("shape", shape, 0), as_dtype(dtype))

    def allocate(self, spec: TensorSpec) -> Tensor:
        """A tensor of any layout, such as a private format's, that holds junk."""
        self._open_card()
        return self._allocate(_describe(spec))

    def wrap(self, address: Any, spec: TensorSpec, *, owner: object = None) -> Tensor:
        """A tensor on device memory that someone else allocated.

        `address` (an int, or a ctypes or cffi pointer) is the start of the storage that `spec`
        describes. `owner` is kept alive until the tensor is dropped and its work has run. With a
        Tensor as the owner, this views that tensor's memory in any layout.
        """
        return foreign.wrap(self, address, _describe(spec), owner)

    def from_dlpack(self, source: Any) -> Tensor:
        """A tensor from any DLPack producer: on the same memory if it is on this device."""
        return foreign.from_dlpack(self, source)

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> None:
        """Queue any operator, with its parameters by the names or in the order of its header.

        Outputs are arguments too, and None is NULL. A name that is a Python keyword may take a
        trailing underscore. Values go to C unjudged: a refusal raises AclError.
        """
        call, queue = self._encode(name, args, kwargs)
        launch.launch(call, call.tensors, queue)

    def call_and_wait(self, name: str, /, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        """Run an operator whose output shapes depend on the data, such as aclnnNonzero.

        Pass outputs of the largest possible size. The result holds each tensor argument by its
        name, as a view with the shape that the operator gave it.
        """
        call, queue = self._encode(name, args, kwargs)
        resized = launch.launch_and_resize(call, call.tensors, queue)
        results, signature = dict(zip(call.tensor_names, resized, strict=False)), call.signature
        for key in kwargs:  # which may be another release's name
            declared = signature.parameters[position_of(signature, key)].name
            if declared in results and key != f"{declared}_":
                results[key] = results[declared]
        return results

    def check(self, name: str, /, *args: Any, **kwargs: Any) -> int:
        """Raise the AclError that `call` would, or return the workspace size. Nothing runs.

        A TensorSpec may stand for any tensor, so nothing need be allocated.
        """
        return launch.check(self._encode(name, args, kwargs, specs_allowed=True)[0])

    def plan(self, name: str, /, *args: Any, **kwargs: Any) -> Plan:
        """Plan a call once, to run it many times with little cost on the host."""
        signature = self._open_card().installation.operator(name).signature
        return self._hold(Plan(self, signature, in_header_order(signature, args, kwargs)))

    @property
    def ops(self) -> Operators:
        """Every operator as a function: `device.ops.aclnnAdd(...)`. `in` tests for one."""
        from aclnn_py.binding.namespace import Operators

        return Operators(self)

    def add_operators(
        self, header: str | os.PathLike[str], library: str | os.PathLike[str]
    ) -> None:
        """Make the operators of a header and its library callable on this backend's devices.

        They win over CANN's own. The in-process emulator loads no library: register an emulation.
        """
        self._open_card().installation.add(header, library)
        for clear in call_caches:
            clear()

    def stream(self) -> Stream:
        """A new stream. Launches inside its `with` block go to it."""
        return self._hold(Stream(self._open_card()))

    @property
    def default_stream(self) -> Stream:
        return Stream(self._open_card(), default=True)

    @property
    def current_stream(self) -> Stream:
        entered = (stream for stream in entered_streams.get() if stream._card is self._card)
        return next(entered, None) or self.default_stream

    def event(self) -> Event:
        """A new event, not yet recorded."""
        return self._hold(Event(self._open_card()))

    def synchronize(self) -> None:
        """Wait for all that was queued on this card, and raise AclError if any of it faulted."""
        self._open_card().synchronize()

    @property
    def blocking(self) -> bool:
        """Whether each launch on this card waits, so that a fault is raised by its own call."""
        return self._card.blocking

    @blocking.setter
    def blocking(self, value: bool) -> None:
        self._card.blocking = bool(value)

    def memory_info(self) -> MemoryInfo:
        return self._open_card().pool.info()

    def empty_cache(self) -> None:
        """Give the memory that is kept for reuse back to the card."""
        self._open_card().pool.empty_cache()

    def close(self) -> None:
        """Wait for the card, close this object's streams, events and plans, and empty the cache.

        Tensors stay valid, and so do other Device objects for the card.
        """
        closed, self._closed = self._closed, True
        if closed or self._card.context.unusable:
            return
        try:
            self._card.synchronize()
        finally:
            for resource in list(self._resources):
                resource.close()
            self._card.pool.empty_cache()

    def __enter__(self) -> Device:
        self._open_card()
        entered_devices.set((self, *entered_devices.get()))
        return self

    def __exit__(self, *exception: object) -> None:
        leave_block(entered_devices, self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other._card is self._card

    def __hash__(self) -> int:
        return hash(self._card)

    def __reduce__(self) -> str:
        raise TypeError("a Device cannot be copied or pickled; make a new one")

    def __repr__(self) -> str:
        return f"<{self._card.name}, backend {self.backend}: {self.reason}>"

    def _open_card(self) -> Card:
        if self._closed:
            raise ValueError("the device is closed")
        if unusable := self._card.context.unusable:
            raise unusable()
        return self._card

    def _hold(self, resource: Held) -> Held:
        self._resources.add(resource)
        return resource

    def _allocate(self, descriptor: Descriptor) -> Tensor:
        card = self._card
        storage = card.pool.allocate(descriptor.storage_nbytes, card.current_queue())
        return Tensor(self, storage, descriptor)

    def _on_device(self, value: Any) -> Tensor | None:
        """A Tensor on the memory of a value that lies on a card."""
        if torch_tensors.is_on_npu(value):
            return Device(value.device.index, "library").from_dlpack(value)
        return value if isinstance(value, Tensor) else None

    # A Tensor reaches these through its device, as they need calls, and calls need Tensor.
    _copy = staticmethod(copies.copy)
    _copy_and_wait = staticmethod(copies.copy_and_wait)
    _cast = staticmethod(copies.cast)

    def _encode(
        self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], specs_allowed: bool = False
    ) -> tuple[Call, Queue]:
        card = self._open_card()
        try:
            signature = card.installation.operator(name).signature
        except MissingSymbolError:
            # A wrong keyword in code that is meant for a card is worth knowing of on a laptop.
            if declared := card.emulated and bundled_index().find(name):
                for key in kwargs:
                    position_of(declared, key)
            raise
        arguments = in_header_order(signature, args, kwargs)
        borrowed = torch_tensors.borrow_all(self, signature, arguments)
        call = Call(card, name, borrowed, specs_allowed=specs_allowed)
        if borrowed is arguments:
            return call, card.current_queue()
        return call, torch_tensors.current_queue(card, call)


def device_count(backend: str | None = None, soc: str | None = None) -> int:
    """How many devices the backend has."""
    return choose_backend(backend, soc).device_count


def _describe(spec: TensorSpec) -> Descriptor:
    if not isinstance(spec, TensorSpec):
        raise TypeError(f"spec must be a TensorSpec, not {type(spec).__name__}")
    descriptor = Descriptor(spec)
    descriptor.require_inside_storage()
    return descriptor
