"""Tensors, scalars, arrays and lists. As in CANN, creating one checks next to nothing."""

from __future__ import annotations

import collections
import itertools
from typing import Any

import numpy as np

from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import dtype_from_code
from aclnn_py.abi.ffi import address_of, ffi
from aclnn_py.abi.formats import format_from_code
from aclnn_py.abi.layout import Shape
from aclnn_py.abi.signature import ParameterKind
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.refusal import Refusal

_MAX_RANK = 25
_MEMBER_OF: dict[ParameterKind, ParameterKind] = {"tensor_list": "tensor", "scalar_list": "scalar"}

# Never reused, so that a stale handle cannot pass for a new one.
handles = itertools.count(0x00D0_0000_0000_0000, 64)


def require_pointers(**pointers: Any) -> None:
    for name, pointer in pointers.items():
        if not pointer:
            raise Refusal(f"{name} is NULL", Status.PARAM_NULLPTR)


def _items(pointer: Any, count: int) -> tuple[Any, ...]:
    if count and not pointer:
        raise Refusal(f"an array of {count} values is NULL", Status.PARAM_NULLPTR)
    return tuple(ffi.unpack(pointer, count)) if count else ()


class Descriptors:
    """The methods with CANN's names are its functions."""

    def __init__(self) -> None:
        self._objects: dict[int, tuple[ParameterKind, Any]] = {}
        self._shape_arrays: dict[int, Any] = {}

    def live_objects(self) -> dict[str, int]:
        counts = collections.Counter(f"{kind}s" for kind, _ in list(self._objects.values()))
        return {**counts, "shape_arrays": len(self._shape_arrays)}

    def is_alive(self, handle: int) -> bool:
        return handle in self._objects

    def get(self, kind: ParameterKind, handle: int, name: str) -> Any:
        found, value = self._objects.get(handle, (None, None))
        if found == kind:
            return value
        if not handle:
            raise Refusal(f"{name} is NULL", Status.PARAM_NULLPTR)
        cause = f"it is a {found}" if found else "it was already destroyed, or never created"
        raise Refusal(f"{name} is not a live {kind} descriptor: {cause}")

    def read(self, kind: ParameterKind, handle: int, name: str) -> Any:
        value = self.get(kind, handle, name)
        if kind == "tensor":
            return TensorArg(
                name,
                handle,
                value.shape,
                value.dtype,
                value.strides,
                value.offset,
                value.format,
                value.storage_shape,
                value.address,
            )
        if kind == "scalar":
            return ScalarArg(name, *value)
        if kind in _MEMBER_OF:
            return tuple(
                self.read(_MEMBER_OF[kind], member, f"{name}[{index}]") if member else None
                for index, member in enumerate(value)
            )
        return value

    def set_view_shape(self, handle: int, shape: Shape) -> None:
        if self.is_alive(handle):
            tensor = self.get("tensor", handle, "the output")
            tensor.shape, tensor.strides = shape, layout.contiguous_strides(shape)

    def aclCreateTensor(self, *description: Any) -> int:
        return self._create("tensor", _describe_tensor(*description))

    def aclInitTensor(self, handle: int, *description: Any) -> None:
        self._tensor(handle)
        self._objects[handle] = ("tensor", _describe_tensor(*description))

    def aclCreateScalar(self, address: int, code: int) -> int:
        require_pointers(value=address)
        dtype = dtype_from_code(code)
        if not dtype.bits or dtype.numpy.names:
            raise Refusal(f"a scalar of dtype {dtype} is not emulated")
        bits = ffi.buffer(ffi.cast("char*", address), dtype.nbytes(1))[:]
        return self._create("scalar", (np.frombuffer(bits, dtype.numpy).item(), dtype))

    def aclCreateIntArray(self, values: Any, count: int) -> int:
        return self._create("int_array", _items(values, count))

    def aclCreateFloatArray(self, values: Any, count: int) -> int:
        return self._create("float_array", _items(values, count))

    def aclCreateBoolArray(self, values: Any, count: int) -> int:
        return self._create("bool_array", _items(values, count))

    def aclCreateTensorList(self, members: Any, count: int) -> int:
        return self._create("tensor_list", _items(members, count))

    def aclCreateScalarList(self, members: Any, count: int) -> int:
        return self._create("scalar_list", _items(members, count))

    def aclDestroyTensor(self, handle: int) -> None:
        self._destroy("tensor", handle)

    def aclDestroyScalar(self, handle: int) -> None:
        self._destroy("scalar", handle)

    def aclDestroyIntArray(self, handle: int) -> None:
        self._destroy("int_array", handle)

    def aclDestroyFloatArray(self, handle: int) -> None:
        self._destroy("float_array", handle)

    def aclDestroyBoolArray(self, handle: int) -> None:
        self._destroy("bool_array", handle)

    def aclDestroyTensorList(self, handle: int) -> None:
        self._destroy("tensor_list", handle)

    def aclDestroyScalarList(self, handle: int) -> None:
        self._destroy("scalar_list", handle)

    def aclGetViewShape(self, handle: int, values: Any, count: Any) -> None:
        self._give_array(self._tensor(handle).shape, values, count)

    def aclGetViewStrides(self, handle: int, values: Any, count: Any) -> None:
        self._give_array(self._tensor(handle).strides, values, count)

    def aclGetStorageShape(self, handle: int, values: Any, count: Any) -> None:
        self._give_array(self._tensor(handle).storage_shape, values, count)

    def aclGetViewOffset(self, handle: int, out: Any) -> None:
        _give(self._tensor(handle).offset, out)

    def aclGetFormat(self, handle: int, out: Any) -> None:
        _give(self._tensor(handle).format, out)

    def aclGetDataType(self, handle: int, out: Any) -> None:
        _give(self._tensor(handle).dtype.code, out)

    def aclGetRawTensorAddr(self, handle: int, out: Any) -> None:
        _give(self._tensor(handle).address, out)

    def aclSetRawTensorAddr(self, handle: int, address: int) -> None:
        self._tensor(handle).address = address

    def aclGetIntArraySize(self, handle: int, out: Any) -> None:
        _give(len(self.get("int_array", handle, "the array")), out)

    def aclGetFloatArraySize(self, handle: int, out: Any) -> None:
        _give(len(self.get("float_array", handle, "the array")), out)

    def aclGetBoolArraySize(self, handle: int, out: Any) -> None:
        _give(len(self.get("bool_array", handle, "the array")), out)

    def aclGetTensorListSize(self, handle: int, out: Any) -> None:
        _give(len(self.get("tensor_list", handle, "the list")), out)

    def aclGetScalarListSize(self, handle: int, out: Any) -> None:
        _give(len(self.get("scalar_list", handle, "the list")), out)

    def _ZdaPv(self, address: int) -> None:
        if address:
            del self._shape_arrays[address]

    def _tensor(self, handle: int) -> TensorArg:
        tensor: TensorArg = self.get("tensor", handle, "the tensor")
        return tensor

    def _create(self, kind: ParameterKind, value: object) -> int:
        handle = next(handles)
        self._objects[handle] = (kind, value)
        return handle

    def _destroy(self, kind: ParameterKind, handle: int) -> None:
        if not handle:
            return
        value = self.get(kind, handle, "the descriptor to destroy")
        del self._objects[handle]
        if kind in _MEMBER_OF:
            stale = [
                i for i, each in enumerate(value) if each and not self._objects.pop(each, None)
            ]
            if stale:
                raise Refusal(
                    f"member {stale[0]} was already destroyed: a list destroys its members, so "
                    "none may be destroyed separately or listed twice"
                )

    def _give_array(self, items: Shape, values: Any, count: Any) -> None:
        require_pointers(values=values, count=count)
        array = ffi.new("int64_t[]", [*items, 0])
        self._shape_arrays[address_of(array)] = array
        values[0], count[0] = array, len(items)


def _give(value: int, out: Any) -> None:
    require_pointers(result=out)
    out[0] = value


def _describe_tensor(
    dims: Any,
    rank: int,
    dtype: int,
    strides: Any,
    offset: int,
    format: int,
    storage_dims: Any,
    storage_rank: int,
    address: int,
) -> TensorArg:
    if max(rank, storage_rank) > _MAX_RANK:
        raise Refusal(f"a shape holds at most {_MAX_RANK} dimensions")
    shape = _items(dims, rank)
    return TensorArg(
        "",
        0,
        shape,
        dtype_from_code(dtype),
        _items(strides, rank) if strides else layout.contiguous_strides(shape),
        offset,
        format_from_code(format),
        _items(storage_dims, storage_rank),
        address,
    )
