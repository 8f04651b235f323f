"""The machine's side: the driver, the device nodes, and which devices a process may see."""

from __future__ import annotations

import os

from aclnn_py.binding.loading.layout import list_folder, read_settings

DEVICE_FOLDER = "/dev"
INSTALL_INFO = "/etc/ascend_install.info"
DRIVER_PREFIX = "/usr/local/Ascend"
DRIVER_LIBRARY = "libascend_hal.so"
MANAGER_NODE = "davinci_manager"
VISIBLE_DEVICES = "ASCEND_RT_VISIBLE_DEVICES"


def sign_of_device() -> bool:
    return any(os.path.exists(node_path(name)) for name in (MANAGER_NODE, "davinci0"))


def node_path(name: str) -> str:
    return os.path.join(DEVICE_FOLDER, name)


def chip_nodes() -> list[str]:
    """/dev/davinci0 and so on: one for each chip."""
    names = list_folder(DEVICE_FOLDER)
    return [node_path(name) for name in names if name.startswith("davinci") and name[7:].isdigit()]


def driver_folder() -> str:
    prefix = read_settings(INSTALL_INFO).get("driver_install_path_param") or DRIVER_PREFIX
    return os.path.join(prefix, "driver")


def driver_version() -> str | None:
    return read_settings(os.path.join(driver_folder(), "version.info")).get("version")


def driver_library_folders() -> list[str]:
    lib64 = os.path.join(driver_folder(), "lib64")
    return [os.path.join(lib64, "driver"), os.path.join(lib64, "common"), lib64]


def driver_library() -> str | None:
    paths = (os.path.join(folder, DRIVER_LIBRARY) for folder in driver_library_folders())
    return next(filter(os.path.isfile, paths), None)


def driver_remedy() -> str:
    return f"Install the Ascend driver; in a container, mount {driver_folder()} from the host"


def visible_devices_problem() -> str | None:
    """Why CANN will not read ASCEND_RT_VISIBLE_DEVICES as its author meant it."""
    value = os.environ.get(VISIBLE_DEVICES)
    if value is None:
        return None
    setting = f"{VISIBLE_DEVICES}={value!r}"
    if not value:
        return f"{setting} hides every device"
    entries = value.removesuffix(",").split(",")
    if not all(entry.isascii() and entry.isdigit() and len(entry) < 10 for entry in entries):
        return f"{setting} is read only up to the first entry that is not a plain number"
    numbers = [int(entry) for entry in entries]
    if numbers != sorted(set(numbers)):
        return f"{setting} must list each device once, in ascending order"
    return None
