"""The environment variables under which a program finds the drop-in libraries."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aclnn_py.abi.chips import parse_chip
from aclnn_py.emulator import plugins, settings

# Each variable's value; None for one that must not be set.
Variables = dict[str, str | None]


class Options(NamedTuple):
    """None leaves the choice to the environment."""

    soc: str | None = None
    devices: int | None = None
    memory: int | str | None = None
    plugins: Sequence[str] = ()
    trace: bool = False


def machine_variables(options: Options) -> Variables:
    """The emulator's own settings, checked, and in the plain forms that C reads."""
    variables: Variables = {}
    soc = os.environ.get("ACLNN_PY_SOC", "").strip() if options.soc is None else options.soc
    if soc or options.soc is not None:
        variables["ACLNN_PY_SOC"] = parse_chip(soc).soc
    devices = (
        settings.device_count(default=0) or None if options.devices is None else options.devices
    )
    if devices is not None:
        if type(devices) is not int or not 1 <= devices <= settings.MAX_DEVICES:
            raise ValueError(f"devices is {devices!r}; it must be from 1 to {settings.MAX_DEVICES}")
        variables["ACLNN_PY_DEVICES"] = str(devices)
    memory = settings.memory_size() if options.memory is None else options.memory
    variables["ACLNN_PY_MEMORY"] = str(settings.parse_size(str(memory), "memory"))
    if options.trace:
        variables["ACLNN_PY_TRACE"] = "1"
    if options.plugins:
        variables[plugins.VARIABLE] = plugins.variable_with(options.plugins)
    return variables


def installation_variables(home: Path) -> Variables:
    """What CANN's set_env.sh would set, and how torch_npu must run."""
    folders = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    others = [folder for folder in folders if folder and folder != str(home / "lib64")]
    return {
        "ASCEND_HOME_PATH": str(home),
        "ASCEND_TOOLKIT_HOME": str(home),
        "ASCEND_OPP_PATH": str(home / "opp"),
        # Operators that were compiled for a chip would take our handles for pointers.
        "ASCEND_CUSTOM_OPP_PATH": None,
        "LD_LIBRARY_PATH": os.pathsep.join([str(home / "lib64"), *others]),
        # c/settings.c says why.
        "TASK_QUEUE_ENABLE": "0",
        # 2^18 cycles. By default, NumPy's idle BLAS threads spin through the next operators.
        "OPENBLAS_THREAD_TIMEOUT": os.environ.get("OPENBLAS_THREAD_TIMEOUT", "18"),
    }


def with_variables(variables: Variables) -> dict[str, str]:
    """This process's environment, changed."""
    changed = {**os.environ, **variables}
    return {name: value for name, value in changed.items() if value is not None}
