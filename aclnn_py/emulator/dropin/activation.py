"""Loads the drop-in libraries into the running process."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path

from aclnn_py.abi.chips import parse_chip
from aclnn_py.emulator.dropin import DropInError
from aclnn_py.emulator.dropin.build import CORE, LIBRARIES, require_linux
from aclnn_py.emulator.dropin.environment import (
    Options,
    Variables,
    machine_variables,
)
from aclnn_py.emulator.dropin.launcher import prepare
from aclnn_py.emulator.plugins import load_plugins

_TOTAL_MEMORY = 301


def activate(
    soc: str | None = None,
    *,
    devices: int | None = None,
    memory: int | str | None = None,
    plugins: Sequence[str] = (),
    trace: bool = False,
) -> None:
    """Stand in for CANN in this process and its children. Call it before `import torch`.

    The arguments are the options of `aclnn-py emulate`. Where the libraries are loaded already,
    it raises RuntimeError if it asks for another machine than theirs.
    """
    require_linux()
    options = Options(
        soc, devices, memory, [plugins] if isinstance(plugins, str) else plugins, trace
    )
    core = _loaded_core()
    if core is None:
        _set(prepare(options))
        _load(Path(os.environ["ASCEND_HOME_PATH"]))
    else:
        variables = machine_variables(options)
        _require_same_machine(core, options, variables)
        _set(variables)
    load_plugins()


def _loaded_core() -> ctypes.CDLL | None:
    try:
        core = ctypes.CDLL(CORE, os.RTLD_NOLOAD | os.RTLD_LAZY)
    except OSError:
        return None
    if not hasattr(core, "aclnnPyEmulatorVersion"):
        raise DropInError(
            "CANN's own libraries are loaded in this process already; call activate() before "
            "`import torch`, and before anything else that uses them"
        )
    return core


def _require_same_machine(core: ctypes.CDLL, options: Options, variables: Variables) -> None:
    core.aclrtGetSocName.restype = ctypes.c_char_p
    soc = (core.aclrtGetSocName() or b"").decode()
    count, memory = ctypes.c_uint32(), ctypes.c_int64()
    core.aclrtGetDeviceCount(ctypes.byref(count))
    core.aclrtGetDeviceInfo(0, _TOTAL_MEMORY, ctypes.byref(memory))
    if (
        (options.soc is not None and parse_chip(options.soc).soc != soc)
        or options.devices not in (None, count.value)
        or (options.memory is not None and variables["ACLNN_PY_MEMORY"] != str(memory.value))
    ):
        raise DropInError(
            f"this process already emulates {count.value} x {soc} with {memory.value} bytes each, "
            "which cannot change; start another process"
        )


def _set(variables: Variables) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _load(home: Path) -> None:
    # LD_LIBRARY_PATH was read when the process began, but a loaded library answers to its name.
    for name in LIBRARIES:
        ctypes.CDLL(str(home / "lib64" / name), os.RTLD_GLOBAL)
