"""Copies between NumPy arrays and device memory. Each waits for the work that uses the memory."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi import layout
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.context import Context
from aclnn_py.binding.queue import wait_for_values
from aclnn_py.binding.storage import Storage

_HOST_TO_DEVICE, _DEVICE_TO_HOST = 1, 2


def is_torch_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def host_array(name: str, value: Any) -> Array:
    """An array, a NumPy scalar or a CPU torch tensor as an array that shares its memory."""
    if is_torch_tensor(value):
        torch = sys.modules["torch"]
        if value.device.type != "cpu" or value.layout != torch.strided:
            raise TypeError(
                f"{name} is a {value.layout} tensor on {value.device}, not a host array"
            )
        value = value.detach().resolve_conj().resolve_neg()
        if dt.as_dtype(value.dtype).numpy.isbuiltin != 1:  # bfloat16 and the like: by their bits
            bits = getattr(torch, f"int{8 * value.element_size()}")
            return np.asarray(value.view(bits).numpy()).view(dt.as_dtype(value.dtype).numpy)
        return np.asarray(value.numpy())
    masked = sys.modules.get("numpy.ma")
    if masked is not None and isinstance(value, masked.MaskedArray):
        raise TypeError(f"{name} is a masked array, whose mask would be lost; use its .filled()")
    speaks_only_dlpack = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
    array = np.from_dlpack(value) if speaks_only_dlpack else np.asarray(value)
    try:
        dt.as_dtype(array.dtype)
    except TypeError as error:
        raise TypeError(f"{name}: {error}") from None
    return array


def converted(array: Array, dtype: dt.DType) -> Array:
    if not dtype.bits or (dtype.numpy.names and array.dtype != dtype.numpy):
        raise TypeError(f"NumPy cannot convert to {dtype}; use .astype() on the device")
    return array.astype(dtype.numpy, copy=False)


def download(context: Context, storage: Storage, spec: TensorSpec) -> Array:
    if layout.is_contiguous(spec.shape, spec.strides):
        array = np.empty(spec.shape, _host_dtype(spec))
        _copy(context, storage, spec, array, _DEVICE_TO_HOST)
        return array
    return _strided(_download_span(context, storage, spec), spec).copy()


def download_into(context: Context, storage: Storage, spec: TensorSpec, out: Array) -> None:
    if not isinstance(out, np.ndarray) or host_array("out", out).dtype != _host_dtype(spec):
        what = f"a {out.dtype} array" if isinstance(out, np.ndarray) else type(out).__name__
        raise TypeError(f"out must be a NumPy array of {spec.acl_dtype}, not {what}")
    if out.shape != spec.shape or not out.flags.writeable:
        what = f"{out.shape}" if out.flags.writeable else "read-only"
        raise ValueError(f"out is {what}; it must be writable and of shape {spec.shape}")
    if out.flags.c_contiguous and layout.is_contiguous(spec.shape, spec.strides):
        _copy(context, storage, spec, out, _DEVICE_TO_HOST)
    else:
        out[...] = download(context, storage, spec)


def upload(context: Context, storage: Storage, spec: TensorSpec, array: Array) -> None:
    """Write an array of the view's shape and dtype, whatever its strides and byte order."""
    if layout.is_contiguous(spec.shape, spec.strides):
        span = np.ascontiguousarray(array, _host_dtype(spec))
    else:
        span = _download_span(context, storage, spec)
        _strided(span, spec)[...] = array
    _copy(context, storage, spec, span, _HOST_TO_DEVICE)


def require_plain_layout(spec: TensorSpec) -> None:
    """In a private format, the shape and the strides do not say where the elements are."""
    if spec.format.is_private and spec.storage_shape != spec.shape:
        raise ValueError(
            f"a {spec.format} tensor of shape {spec.shape} is stored as {spec.storage_shape}; "
            "use device.wrap(t.address, TensorSpec(t.spec.storage_shape, t.dtype), owner=t)"
        )


def _host_dtype(spec: TensorSpec) -> np.dtype[Any]:
    require_plain_layout(spec)
    if spec.acl_dtype.is_packed:
        raise TypeError(f"{spec.acl_dtype} is packed; copy its bytes through .view('uint8')")
    return spec.dtype


def _download_span(context: Context, storage: Storage, spec: TensorSpec) -> Array:
    first, end = layout.element_range(spec.shape, spec.strides, spec.offset)
    span = np.empty(end - first, _host_dtype(spec))
    _copy(context, storage, spec, span, _DEVICE_TO_HOST)
    return span


def _strided(span: Array, spec: TensorSpec) -> Array:
    strides = [stride * span.itemsize for stride in spec.strides]
    return np.ndarray(spec.shape, span.dtype, span.view(np.uint8), 0, strides)


def _copy(context: Context, storage: Storage, spec: TensorSpec, host: Array, kind: int) -> None:
    if not host.size:
        return
    on_device = storage.address + spec.offset * host.itemsize
    on_host = host.ctypes.data
    target, source = (on_device, on_host) if kind == _HOST_TO_DEVICE else (on_host, on_device)
    with context.bound():
        wait_for_values(storage.uses)
        context.call("aclrtMemcpy", target, host.nbytes, source, host.nbytes, kind)
