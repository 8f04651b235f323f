"""DLPack, in both directions.

An NPU's memory has the device type kDLExtDev, as in torch_npu. NumPy builds and parses the
capsules, whose deleters must be C functions; only the device and the dtype are changed here.
"""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.queue import wait_for_values

if TYPE_CHECKING:
    from aclnn_py.binding.tensor import Tensor

CPU, NPU = 1, 12
_KIND_CODES = {"int": 0, "uint": 1, "float": 2, "complex": 5, "bool": 6}
_OTHER_CODES = {dt.BFLOAT16: 4, dt.FLOAT8_E4M3FN: 10, dt.FLOAT8_E5M2: 12}
_PLAIN = (
    *dt.INTEGERS,
    *dt.WIDE_UNSIGNED,
    dt.FLOAT16,
    dt.FLOAT32,
    dt.FLOAT64,
    dt.BOOL,
    *dt.COMPLEXES,
)
_CODES = {**{dtype: _KIND_CODES[dtype.kind] for dtype in _PLAIN}, **_OTHER_CODES}
_DTYPES = {(code, dtype.bits): dtype for dtype, code in _CODES.items()}


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def device_of(tensor: Tensor) -> tuple[int, int]:
    return NPU, tensor.device.index


def export(tensor: Tensor, dl_device: tuple[int, int] | None, copy: bool | None) -> Any:
    """A capsule of the same memory once its work is done, or of a copy if the CPU is asked for."""
    dtype, to_cpu = tensor.spec.acl_dtype, dl_device is not None and dl_device[0] == CPU
    if dtype not in _CODES or tensor.format.is_private:
        raise BufferError(f"DLPack cannot describe {tensor}")
    if to_cpu and copy is False:
        raise BufferError("a Tensor cannot reach the CPU without a copy")
    if to_cpu:
        array = tensor.numpy().view(_stand_in(dtype))
    elif dl_device is not None and tuple(dl_device) != device_of(tensor):
        raise BufferError(f"{tensor} cannot be exported to the DLPack device {dl_device}")
    elif tensor._card.in_process:
        raise BufferError(
            "no other library can reach the in-process emulator's memory. Use .numpy(), ask for "
            "a copy on the CPU, or run under `aclnn-py emulate`"
        )
    else:
        tensor = tensor.copy() if copy else tensor
        wait_for_values(tensor._uses)
        array = np.asarray(_Unreadable(tensor))
    # The unversioned capsule, which torch_npu needs and every consumer must take.
    capsule = array.__dlpack__()
    described = _DLTensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    described.code = _CODES[dtype]
    if not to_cpu:
        described.device_type, described.device_id = device_of(tensor)
        described.data, described.byte_offset = tensor.address, 0
    return capsule


def borrow(source: Any) -> tuple[int, TensorSpec, object]:
    """The address and the layout of a producer's device memory, and what keeps it alive."""
    # The capsule stays unconsumed, so that dropping it calls the producer's deleter.
    capsule = source.__dlpack__()
    return *_parse(_DLTensor.from_address(_capsule_pointer(capsule, b"dltensor"))), capsule


def _parse(described: _DLTensor) -> tuple[int, TensorSpec]:
    dtype = _DTYPES.get((described.code, described.bits))
    if dtype is None or described.lanes != 1:
        raise BufferError(f"CANN has no dtype for DLPack's code {described.code}")
    shape = described.shape[: described.ndim]
    strides = described.strides[: described.ndim] if described.strides else None
    start = described.data + described.byte_offset
    if start % dtype.alignment:
        raise BufferError(f"source is at {start:#x}, which is misaligned for {dtype}")
    return start, TensorSpec(shape, dtype, None, strides)


def _stand_in(dtype: DType) -> np.dtype[Any]:
    return dtype.numpy if dtype in _PLAIN else np.dtype(f"u{dtype.nbytes(1)}")


class _Unreadable:
    """Gives NumPy a tensor's layout, and a reason to keep it alive. The array is never read."""

    def __init__(self, tensor: Tensor) -> None:
        dtype = _stand_in(tensor.spec.acl_dtype)
        self._tensor = tensor
        self._somewhere: Array = np.empty(1, dtype)
        self.__array_interface__ = {
            "version": 3,
            "shape": tensor.shape,
            "typestr": dtype.str,
            "strides": tuple(stride * dtype.itemsize for stride in tensor.strides),
            "data": (self._somewhere.ctypes.data, False),
        }
