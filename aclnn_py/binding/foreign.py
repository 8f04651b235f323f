"""Tensors on device memory that someone else allocated."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from aclnn_py.abi.ffi import address_of, ffi
from aclnn_py.abi.specs import as_int
from aclnn_py.binding import torch_tensors
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.storage import OwnerUses, Part, Storage
from aclnn_py.binding.tensor import Tensor

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device

# Past this many owners of wrapped memory that wait for one stream, wrapping more waits too.
_RETAINED_LIMIT = 256


def wrap(device: Device, address: Any, descriptor: Descriptor, owner: object) -> Tensor:
    card = device._open_card()
    start, spec = _as_address(address), descriptor.spec
    if start % spec.acl_dtype.alignment or (descriptor.storage_nbytes and not start):
        raise ValueError(
            f"address is {start:#x}; it must be the start of the storage, aligned for "
            f"{spec.acl_dtype}"
        )
    size = descriptor.storage_nbytes
    if isinstance(owner, Tensor) and owner._card is card:
        whole = owner._storage
        if whole.address <= start < whole.address + whole.nbytes:
            if start + size > whole.address + whole.nbytes:
                raise ValueError(f"{spec} reaches past the memory of its owner, {owner}")
            return Tensor(device, Part(start, size, whole), descriptor)
    if len((queue := card.current_queue()).retained) > _RETAINED_LIMIT:
        queue.synchronize()
    return Tensor(device, Storage(start, size, OwnerUses(owner)), descriptor)


def from_dlpack(device: Device, source: Any) -> Tensor:
    from aclnn_py.binding import dlpack

    card = device._open_card()
    if not hasattr(source, "__dlpack__"):
        raise TypeError(f"source must speak DLPack, and a {type(source).__name__} does not")
    if isinstance(source, Tensor) and source._card is card:
        return source
    if torch_tensors.is_on_npu(source):  # it knows its storage and its format; a capsule not
        borrowed = torch_tensors.borrow(device, "source", source)
        torch_tensors.torch_queue(card, ()).synchronize()
        return device.wrap(borrowed._storage.address, borrowed.spec, owner=source)
    place = kind, index = source.__dlpack_device__()
    if kind == dlpack.CPU:
        return device.tensor(source)
    if (kind, index) != (dlpack.NPU, device.index) or card.in_process or type(source) is Tensor:
        raise ValueError(f"source is on the DLPack device {place}, not on {card.name}")
    address, spec, owner = dlpack.borrow(source)
    return device.wrap(address, spec, owner=owner)


def _as_address(address: Any) -> int:
    if isinstance(address, ctypes.c_void_p | ctypes._Pointer):
        return ctypes.cast(address, ctypes.c_void_p).value or 0
    if isinstance(address, ffi.CData):
        return address_of(address)
    return as_int("address", address, 0, 2**64 - 1)
