"""Which device is current."""

from __future__ import annotations

from aclnn_py.abi import forks
from aclnn_py.binding.device import Device, entered_devices

_default: Device | None = None
_default_lock = forks.ProcessLock()


def set_default_device(device: Device | None) -> None:
    """Choose the device for NumPy arguments outside any `with device:`, in every thread.

    None returns to a `Device()` that is made on first need.
    """
    global _default
    if device is not None and not isinstance(device, Device):
        raise TypeError(f"device must be a Device or None, not {type(device).__name__}")
    _default = device


def current_device() -> Device:
    """The device that functions send NumPy arrays to."""
    global _default
    if entered := entered_devices.get():
        return entered[0]
    with _default_lock:
        if _default is None or _default._closed:
            _default = Device()
        return _default
