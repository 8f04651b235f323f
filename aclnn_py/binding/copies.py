"""Fills and copies that stay on the device, or go straight from one card to another."""

from __future__ import annotations

import functools

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.binding.call import Call
from aclnn_py.binding.card import Card
from aclnn_py.binding.descriptor import row_major
from aclnn_py.binding.launch import launch
from aclnn_py.binding.queue import wait_for_values
from aclnn_py.binding.tensor import Tensor

_DEVICE_TO_DEVICE = 3
# Every chip fills and copies these. Another dtype goes as the integers of its width.
_COMMON = (*dt.BASIC, dt.BOOL, *dt.COMPLEXES)
_INTEGER_OF_WIDTH = {dtype.bits: dtype for dtype in dt.SIGNED_INTEGERS}


def clear(tensor: Tensor) -> None:
    if size := tensor.nbytes:
        _queue("aclrtMemsetAsync", (tensor.address, size, 0, size), tensor)


def fill(tensor: Tensor, value: Scalar) -> None:
    if not any(value.bits):
        clear(tensor)
    elif tensor.size:
        tensor = _movable(tensor.reshape(-1))
        if tensor.spec.acl_dtype is not value.acl_dtype:
            value = Scalar(int.from_bytes(value.bits, "little", signed=True), tensor.dtype)
        _call("aclnnInplaceFillScalar", tensor, value)


def cast(tensor: Tensor, dtype: dt.DType) -> Tensor:
    if tensor.format.is_private:
        raise ValueError(f"a tensor in the private format {tensor.format} cannot be converted")
    result = tensor._device._allocate(row_major(tensor.shape, dtype, tensor.format))
    _call("aclnnCast", tensor, dtype, result)
    return result


def copy(tensor: Tensor) -> Tensor:
    spec = tensor.spec
    plain = not spec.format.is_private
    layout = row_major(spec.shape, spec.acl_dtype, spec.format) if plain else tensor._descriptor
    result = tensor._device._allocate(layout)
    _copy_on_card(result, tensor)
    return result


def copy_and_wait(target: Tensor, source: Tensor) -> None:
    """From any device. The dtypes are equal, and the source broadcasts to the target."""
    card = target._card
    if card.installation is not source._card.installation:
        # Such as a card and the emulator: only the host reaches both.
        target.copy_from(source.numpy())
        return
    wait_for_values(source._uses, but=source._card.current_queue())
    wait_for_values(target._uses)
    if source._card is not card:
        source = source.contiguous()
        if _same_bytes(target, source):
            _copy_between_cards(target, source)
            return
        arrived = target._device._allocate(row_major(source.shape, source.spec.acl_dtype))
        _copy_between_cards(arrived, source)
        source = arrived
    elif _share_memory(target, source):
        source = copy(source)
    _copy_on_card(target, source)
    wait_for_values(target._uses)


def _copy_on_card(target: Tensor, source: Tensor) -> None:
    if not target.size:
        return
    if _same_bytes(target, source):
        _queue("aclrtMemcpyAsync", _copy_arguments(target, source), target, source)
    else:
        _call("aclnnInplaceCopy", _movable(target), _movable(source.broadcast_to(target.shape)))


def _copy_between_cards(target: Tensor, source: Tensor) -> None:
    if not target.size:
        return
    _allow_access(source._card, target._card)
    _allow_access(target._card, source._card)
    wait_for_values(source._uses)
    wait_for_values(target._uses)
    with source._card.context.bound():
        source._card.context.call("aclrtMemcpy", *_copy_arguments(target, source))


@functools.cache
def _allow_access(card: Card, peer: Card) -> None:
    """It fails if someone else has done it, and the copy may work without: that will tell."""
    context, name = card.context, "aclrtDeviceEnablePeerAccess"
    if card.installation.has_function(name):
        with context.bound():
            if context.function(name)(peer.index, 0):
                context.read_error()


def _same_bytes(target: Tensor, source: Tensor) -> bool:
    """Whether each is one run of bytes, in the same order."""
    if target.format.is_private or source.format.is_private:
        if target.spec != source.spec:
            raise ValueError(f"{source} and {target} must have one layout, as a format is private")
        return True
    if source.spec.acl_dtype.is_packed:
        for each in (target, source):
            each.view("uint8")  # which says why packed elements cannot be reached
    return target.shape == source.shape and target.is_contiguous and source.is_contiguous


def _copy_arguments(target: Tensor, source: Tensor) -> tuple[int, ...]:
    if source.format.is_private:
        size = source._descriptor.storage_nbytes
        return target._storage.address, size, source._storage.address, size, _DEVICE_TO_DEVICE
    return target.address, target.nbytes, source.address, source.nbytes, _DEVICE_TO_DEVICE


def _share_memory(first: Tensor, second: Tensor) -> bool:
    one, other = first._storage, second._storage
    return one.address < other.address + other.nbytes and other.address < one.address + one.nbytes


def _movable(tensor: Tensor) -> Tensor:
    spec = tensor.spec
    if spec.acl_dtype in _COMMON or spec.acl_dtype.is_packed:
        return tensor
    layout = spec.format, spec.strides, spec.offset, spec.storage_shape
    return tensor._as(TensorSpec(spec.shape, _INTEGER_OF_WIDTH[spec.acl_dtype.bits], *layout))


def _call(name: str, first: Tensor, *others: object) -> None:
    call = Call(first._card, name, (first, *others))
    launch(call, call.tensors)


def _queue(function: str, arguments: tuple[int, ...], *tensors: Tensor) -> None:
    card = tensors[0]._card
    queue = card.current_queue()
    with card.context.bound():
        try:
            card.context.call(function, *arguments, queue.handle)
        finally:
            for tensor in tensors:
                tensor._uses[queue] = queue.epoch
    if card.blocking:
        queue.synchronize()
