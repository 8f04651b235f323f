"""Loading a library with CANN's precautions, and saying what to do when that fails."""

from __future__ import annotations

import os

from aclnn_py.binding.errors import MissingLibraryError
from aclnn_py.binding.loading import host, layout, linker
from aclnn_py.binding.loading.layout import Home
from aclnn_py.binding.loading.linker import NativeLibrary


def open_built_in(path: str, home: Home, *, share_symbols: bool = False) -> NativeLibrary:
    """Load one of CANN's own libraries, unless the process already has one of that name."""
    loaded = linker.loaded_library(os.path.basename(path))
    return open_file(loaded.path if loaded else path, home, share_symbols=share_symbols)


def open_package(path: str, home: Home) -> NativeLibrary:
    """Load a custom or vendor library. The owner rule is torch_npu's, so both run the same code."""
    if os.path.exists(path) and (owner := os.stat(path).st_uid) not in (0, os.getuid()):
        raise MissingLibraryError(
            f"{path} was skipped: it belongs to another user (uid {owner})",
            remedy="It must belong to you or to root",
        )
    return open_file(path, home)


def open_file(path: str, home: Home, *, share_symbols: bool = False) -> NativeLibrary:
    layout.refuse_dummy(path)
    try:
        return linker.open_library(path, share_symbols=share_symbols)
    except OSError as error:
        remedy = _remedy(str(error), home)
        raise MissingLibraryError(f"{path} did not load: {error}", remedy=remedy) from None


def _remedy(failure: str, home: Home) -> str:
    """What mends the failure that the dynamic linker reported."""
    dependency, absent, _ = failure.partition(": cannot open shared object file")
    if dependency == host.DRIVER_LIBRARY and host.driver_library():
        folders = os.pathsep.join(host.driver_library_folders())
        return f"Add {folders} to LD_LIBRARY_PATH before Python starts"
    if dependency == host.DRIVER_LIBRARY:
        return host.driver_remedy()
    if absent:
        return (
            f"Source {home.set_env} before Python starts, so that LD_LIBRARY_PATH holds the folder "
            f"of {dependency}"
        )
    if "undefined symbol" in failure or "version `" in failure:
        return "It was built against other releases of its libraries: check LD_LIBRARY_PATH"
    if "static TLS" in failure:
        return f"Name {failure.partition(':')[0]} in LD_PRELOAD before Python starts"
    # The linker also says "No such file" of a library for another processor.
    return f"The file is absent, damaged, unreadable or not built for {os.uname().machine}"
