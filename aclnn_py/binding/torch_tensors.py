"""torch_npu's tensors as ours, with no copy. Whoever passes one has already imported torch."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from aclnn_py.abi.formats import Format, format_from_code
from aclnn_py.abi.signature import Signature
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.call import Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.queue import Queue, wait_for_values
from aclnn_py.binding.storage import Storage
from aclnn_py.binding.tensor import Tensor
from aclnn_py.binding.transfer import is_torch_tensor

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device

_PLAIN_FORMATS = (Format.NCHW, Format.NHWC, Format.ND, Format.NCDHW, Format.NCL)


def is_on_npu(value: Any) -> bool:
    return is_torch_tensor(value) and value.device.type == "npu"


def any_on_npu(values: Iterable[Any]) -> bool:
    return "torch_npu" in sys.modules and any(
        any_on_npu(value) if isinstance(value, list | tuple) else is_on_npu(value)
        for value in values
    )


def borrow(device: Device, name: str, value: Any) -> Any:
    """A torch_npu tensor as a Tensor on the same memory. Any other value stays as it is.

    Nothing need keep the memory alive, as long as the work goes to torch's current stream: its
    allocator reuses memory in the order of that stream.
    """
    if not is_on_npu(value):
        return value
    if device._card.in_process or value.device.index != device.index:
        raise ValueError(
            f"{name} is on torch's {value.device}, but the call is for {device._card.name}"
            + (" in the in-process emulator" if device._card.in_process else "")
        )
    label = format_from_code(int(sys.modules["torch_npu"].get_npu_format(value)))
    if label not in _PLAIN_FORMATS:
        raise ValueError(
            f"{name} has the private format {label}, which strides do not describe; convert it "
            "with torch_npu.npu_format_cast(tensor, 2)"
        )
    if value.is_conj() or value.is_neg():
        raise ValueError(f"{name} is a lazy view; use its .resolve_conj().resolve_neg()")
    memory = value.untyped_storage()
    if value.numel():
        stored = memory.nbytes() // value.element_size()
        spec = TensorSpec(
            value.shape, value.dtype, None, value.stride(), value.storage_offset(), stored
        )
    else:
        spec = TensorSpec(value.shape, value.dtype)
    storage = Storage(memory.data_ptr(), memory.nbytes(), {})
    return Tensor(device, storage, Descriptor(spec))


def borrow_all(device: Device, signature: Signature, arguments: Sequence[Any]) -> Sequence[Any]:
    if not any_on_npu(arguments):
        return arguments
    # One torch tensor in two places must stay one tensor.
    borrowed: dict[int, Any] = {}

    def convert(name: str, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [convert(name, member) for member in value]
        return borrowed.setdefault(id(value), borrow(device, name, value))

    rows = zip(signature.parameters, arguments, strict=True)
    return [convert(parameter.name, value) for parameter, value in rows]


def torch_queue(card: Card, tensors: Iterable[Tensor]) -> Queue:
    """Torch's current stream, once the work that we queued elsewhere for `tensors` is done.

    Reading `npu_stream` drains torch_npu's own task queue, so the number is never kept.
    """
    handle = sys.modules["torch"].npu.current_stream(card.index).npu_stream
    queue = card.borrowed_queue(handle)
    for tensor in tensors:
        wait_for_values(tensor._uses, but=queue)
    return queue


def current_queue(card: Card, call: Call) -> Queue:
    return torch_queue(card, call.tensors)
