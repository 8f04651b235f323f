"""The dynamic linker, called directly.

The loaders of cffi and ctypes both ask for RTLD_NOW, which rejects CANN libraries that work, and
cffi's closes a library when it is collected. Ours bind lazily and stay open.
"""

from __future__ import annotations

import ctypes
import functools
import os
import sys

AVAILABLE = sys.platform == "linux"  # CANN exists for no other system.
_RTLD_DI_LINKMAP = 2


class _SymbolInfo(ctypes.Structure):
    _fields_ = (
        ("file", ctypes.c_char_p),
        ("base", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


class _LinkMap(ctypes.Structure):
    _fields_ = (("base", ctypes.c_void_p), ("file", ctypes.c_char_p))


@functools.cache
def _libdl() -> ctypes.CDLL:
    # All are bound now, because binding one later would clear the text that dlerror holds.
    libdl = ctypes.CDLL(None)
    libdl.dlopen.argtypes = (ctypes.c_char_p, ctypes.c_int)
    libdl.dlopen.restype = ctypes.c_void_p
    libdl.dlsym.argtypes = (ctypes.c_void_p, ctypes.c_char_p)
    libdl.dlsym.restype = ctypes.c_void_p
    libdl.dladdr.argtypes = (ctypes.c_void_p, ctypes.c_void_p)
    libdl.dlinfo.argtypes = (ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
    libdl.dlerror.restype = ctypes.c_char_p
    return libdl


class NativeLibrary:
    """A shared library that is open, and stays so."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        link_map = ctypes.POINTER(_LinkMap)()
        _libdl().dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(link_map))
        self.path = os.path.abspath(os.fsdecode(link_map.contents.file))

    def find(self, symbol: str) -> int | None:
        """The symbol's address, in this library or in one that it depends on."""
        if not symbol.isidentifier():
            return None
        address: int | None = _libdl().dlsym(self._handle, symbol.encode())
        return address


def open_library(path: str, *, share_symbols: bool = False) -> NativeLibrary:
    """Load a library, or raise OSError. With `share_symbols`, later ones can bind to it."""
    libdl = _libdl()
    scope = os.RTLD_GLOBAL if share_symbols else os.RTLD_LOCAL
    handle = libdl.dlopen(os.fsencode(path), os.RTLD_LAZY | scope)
    if not handle:
        raise OSError(os.fsdecode(libdl.dlerror() or b"no cause given").removeprefix(f"{path}: "))
    return NativeLibrary(handle)


def loaded_library(name: str) -> NativeLibrary | None:
    """The library of this name that is already in the process. Loads nothing."""
    if not AVAILABLE:
        return None
    handle = _libdl().dlopen(os.fsencode(name), os.RTLD_LAZY | os.RTLD_NOLOAD)
    return NativeLibrary(handle) if handle else None


def defining_file(address: int) -> str | None:
    """The real path of the library that an address lies in."""
    info = _SymbolInfo()
    if not _libdl().dladdr(address, ctypes.byref(info)) or not info.file:
        return None
    return os.path.realpath(os.fsdecode(info.file))
