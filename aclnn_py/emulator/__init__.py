"""The callee's side of the C ABI: a strict runtime and NumPy operators."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aclnn_py.emulator.custom import register, unregister
    from aclnn_py.emulator.dropin.activation import activate
    from aclnn_py.emulator.library import live_objects
    from aclnn_py.emulator.settings import memory_size, set_memory_size

__all__ = ["activate", "live_objects", "memory_size", "register", "set_memory_size", "unregister"]

# Imported on first use, so that a first call pays for none of them.
_MODULE_OF = {
    "activate": "dropin.activation",
    "live_objects": "library",
    "memory_size": "settings",
    "register": "custom",
    "set_memory_size": "settings",
    "unregister": "custom",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
