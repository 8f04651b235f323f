"""Reads the descriptors that c/descriptors.c keeps."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import dtype_from_code
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.formats import format_from_code
from aclnn_py.abi.signature import ParameterKind
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.refusal import Refusal

# As in c/core.h.
KINDS: dict[ParameterKind, int] = {
    "tensor": 1,
    "scalar": 2,
    "int_array": 3,
    "float_array": 4,
    "bool_array": 5,
    "tensor_list": 6,
    "scalar_list": 7,
}
_ITEM_CODES = {"int_array": "q", "float_array": "f", "bool_array": "?"}
_TENSOR_HEAD = struct.Struct("qqqQqq")
_WORD = struct.Struct("q")
_USUAL_SIZE = 256


def read_descriptor(native: Native, kind: ParameterKind, handle: int, name: str) -> Any:
    data = _words(native, kind, handle, name)
    if kind == "tensor":
        return _tensor(data, handle, name)
    (first,) = _WORD.unpack_from(data)
    if kind == "scalar":
        dtype = dtype_from_code(first)
        if not dtype.bits or dtype.numpy.names:
            raise Refusal(f"{name} is a scalar of dtype {dtype}, which is not emulated")
        return ScalarArg(name, np.frombuffer(data, dtype.numpy, 1, _WORD.size).item(), dtype)
    items = struct.unpack_from(f"{first}{_ITEM_CODES.get(kind, 'Q')}", data, _WORD.size)
    if kind in _ITEM_CODES:
        return items
    member: ParameterKind = "tensor" if kind == "tensor_list" else "scalar"
    return tuple(
        read_descriptor(native, member, item, f"{name}[{index}]") if item else None
        for index, item in enumerate(items)
    )


def _words(native: Native, kind: ParameterKind, handle: int, name: str) -> Any:
    capacity = _USUAL_SIZE
    while True:
        words = ffi.new("char[]", capacity)
        size = native.read_descriptor(KINDS[kind], handle, words, capacity)
        if size < 0:
            cause = "it was already destroyed, or never created"
            if native.is_alive(handle):
                cause = "it is of another kind"
            raise Refusal(f"{name} is not a live {kind} descriptor: {cause}")
        if size <= capacity:
            return ffi.buffer(words)
        capacity = size


def _tensor(data: Any, handle: int, name: str) -> TensorArg:
    dtype, format, offset, address, rank, storage_rank = _TENSOR_HEAD.unpack_from(data)
    dims = struct.unpack_from(f"{2 * rank + storage_rank}q", data, _TENSOR_HEAD.size)
    return TensorArg(
        name,
        handle,
        dims[:rank],
        dtype_from_code(dtype),
        dims[rank : 2 * rank],
        offset,
        format_from_code(format),
        dims[2 * rank :],
        address,
    )
