"""Tensors in device memory."""

from __future__ import annotations

import functools
import math
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import Array, DTypeLike, as_dtype
from aclnn_py.abi.formats import Format, FormatLike, as_format, default_format
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.specs import ShapeLike, TensorSpec, as_ints
from aclnn_py.binding import transfer, views
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.storage import Storage

if TYPE_CHECKING:
    from aclnn_py.binding.device import Device

_pack_span = struct.Struct("QQ").pack


class Tensor:
    """A strided view of device memory, from `Device.tensor`, `Device.empty` or an operator.

    Views share their memory, which returns to the device's pool when the last of them is dropped.
    """

    __slots__ = (
        "__weakref__",
        "_card",
        "_create",
        "_descriptor",
        "_device",
        "_packed",
        "_span",
        "_spec",
        "_storage",
        "_uses",
    )

    def __init__(self, device: Device, storage: Storage, descriptor: Descriptor) -> None:
        self._device = device
        self._card = device._card
        self._storage = storage
        self._uses = storage.uses
        self._descriptor = descriptor
        self._spec = descriptor.spec
        self._packed = descriptor.packed
        self._span = _pack_span(storage.address, storage.nbytes)
        # Makes a fresh aclTensor, as each call needs.
        self._create = functools.partial(
            device._create_tensor, *descriptor.arguments, storage.address
        )

    @property
    def device(self) -> Device:
        return self._device

    @property
    def spec(self) -> TensorSpec:
        """Its description, without the memory."""
        return self._spec

    @property
    def shape(self) -> Shape:
        return self._spec.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._spec.dtype

    @property
    def format(self) -> Format:
        return self._spec.format

    @property
    def strides(self) -> Shape:
        """In elements, not bytes."""
        return self._spec.strides

    @property
    def offset(self) -> int:
        """Elements from the start of the storage."""
        return self._spec.offset

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self._spec.acl_dtype.nbytes(self.size)

    @property
    def is_contiguous(self) -> bool:
        return layout.is_contiguous(self.shape, self.strides)

    @property
    def address(self) -> int:
        """The device address of its first element."""
        return self._storage.address + self._spec.acl_dtype.nbytes(self.offset)

    def numpy(self, out: Array | None = None) -> Array:
        """A copy on the host, in `out` if given. It waits for the work that uses this memory."""
        if out is None:
            return transfer.download(self._card.context, self._storage, self._spec)
        transfer.download_into(self._card.context, self._storage, self._spec, out)
        return out

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a Tensor is in device memory, so NumPy cannot use it without a copy")
        return self.numpy() if dtype is None else self.numpy().astype(dtype, copy=False)

    def item(self) -> Any:
        """Its one element as a Python number. It waits like `numpy`."""
        if self.size != 1:
            raise ValueError(f"item() needs a tensor of one element, not of shape {self.shape}")
        return self.numpy().item()

    def copy_from(self, array: Any) -> None:
        """Overwrite it with an array or a device's tensor of its dtype, broadcast to its shape.

        It waits for the work that uses either, and for the copy.
        """
        source: Any = self._device._on_device(array)
        if source is None:
            source = transfer.host_array("array", array)
        if as_dtype(source.dtype) is not self._spec.acl_dtype:
            raise TypeError(f"array is {source.dtype}, but the tensor is {self._spec.acl_dtype}")
        if layout.broadcast_shapes(source.shape, self.shape) != self.shape:
            raise ValueError(f"array is {source.shape}, which does not broadcast to {self.shape}")
        if isinstance(source, Tensor):
            self._device._copy_and_wait(self, source)
        else:
            array = np.broadcast_to(source, self.shape)
            transfer.upload(self._card.context, self._storage, self._spec, array)

    def copy(self) -> Tensor:
        """A contiguous copy, made on the current stream."""
        return self._device._copy(self)

    def contiguous(self) -> Tensor:
        """Itself if it is contiguous, and otherwise a `copy`."""
        return self if self.is_contiguous else self.copy()

    def astype(self, dtype: DTypeLike) -> Tensor:
        """A contiguous copy in this dtype, made on the current stream by aclnnCast."""
        wanted = as_dtype(dtype)
        return self.copy() if wanted is self._spec.acl_dtype else self._device._cast(self, wanted)

    def to(self, device: Device) -> Tensor:
        """Itself if it is on that device, and otherwise a finished, contiguous copy there."""
        if not hasattr(device, "_open_card"):
            raise TypeError(f"device must be a Device, not {type(device).__name__}")
        if device._card is self._card:
            return self
        private = self.format.is_private
        moved = (
            device.allocate(self._spec)
            if private
            else device.empty(self.shape, self.dtype, self.format)
        )
        self._device._copy_and_wait(moved, self)
        return moved

    @property
    def T(self) -> Tensor:
        """A view with the axes reversed."""
        return self.transpose()

    def __getitem__(self, key: Any) -> Tensor:
        return self._view(views.index(self._spec, key))

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a 0-d tensor has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        raise TypeError("a Tensor has no truth value; look at its .numpy()")

    def transpose(self, *axes: Any) -> Tensor:
        """A view with the axes in this order, as in NumPy; reversed if none is given."""
        order = _shape_argument("axes", axes) if axes else tuple(reversed(range(self.ndim)))
        return self._view(views.permute(self._spec, order))

    def reshape(self, *shape: Any) -> Tensor:
        """A view of a contiguous tensor in another shape. One size may be -1."""
        return self._view(views.reshape(self._spec, _shape_argument("shape", shape)))

    def broadcast_to(self, shape: ShapeLike) -> Tensor:
        """A view that repeats elements. Use it as an input only."""
        return self._view(views.broadcast(self._spec, as_ints("shape", shape, 0)))

    def with_format(self, format: FormatLike) -> Tensor:
        """The same view under another format label. No data moves."""
        spec, label = self._spec, as_format(format)
        if label is spec.format:
            return self
        return self._as(
            TensorSpec(
                spec.shape, spec.acl_dtype, label, spec.strides, spec.offset, spec.storage_shape
            )
        )

    def view(self, dtype: DTypeLike) -> Tensor:
        """A contiguous tensor's bits as another dtype. The last axis grows or shrinks to fit."""
        transfer.require_plain_layout(self._spec)
        old, wanted = self._spec.acl_dtype, as_dtype(dtype)
        last = self.shape[-1] if self.shape else 1
        fits = wanted.bits and not (
            last * old.bits % wanted.bits or self.offset * old.bits % wanted.bits
        )
        if not (fits and self.is_contiguous and (self.shape or old.bits == wanted.bits)):
            raise ValueError(f"{self} cannot be viewed as {wanted} without a copy")
        shape = (*self.shape[:-1], last * old.bits // wanted.bits) if self.shape else ()
        offset = self.offset * old.bits // wanted.bits
        return self._as(TensorSpec(shape, wanted, self.format, offset=offset))

    def __dlpack_device__(self) -> tuple[int, int]:
        from aclnn_py.binding import dlpack

        return dlpack.device_of(self)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        from aclnn_py.binding import dlpack

        return dlpack.export(self, dl_device, copy)

    def __reduce__(self) -> str:
        raise TypeError("a Tensor cannot be copied or pickled; use its .numpy()")

    def __repr__(self) -> str:
        return (
            f"<Tensor {self._spec.acl_dtype}{list(self.shape)} {self.format} on {self._card.name}>"
        )

    def _view(self, view: views.View) -> Tensor:
        spec = self._spec
        if spec.format.is_private:
            raise ValueError(f"a tensor in the private format {spec.format} has no views")
        rank = len(view.shape)
        label = spec.format if rank == self.ndim else default_format(rank)
        if 0 in view.shape:  # CANN tells an empty tensor by its storage, too
            return self._as(TensorSpec(view.shape, spec.acl_dtype, label))
        stored = (self._storage.nbytes * 8 // spec.acl_dtype.bits,)
        return self._as(
            TensorSpec(view.shape, spec.acl_dtype, label, view.strides, view.offset, stored)
        )

    def _as(self, spec: TensorSpec) -> Tensor:
        return Tensor(self._device, self._storage, Descriptor(spec))


def _shape_argument(name: str, values: tuple[Any, ...]) -> Shape:
    """Both f(2, 3) and f((2, 3))."""
    return as_ints(name, values[0] if len(values) == 1 else values)
