"""The links that can be examined without loading a library."""

from __future__ import annotations

import os
from collections.abc import Iterator

from aclnn_py.binding.loading import host, layout
from aclnn_py.binding.loading.layout import Home
from aclnn_py.binding.loading.native import missing_variables
from aclnn_py.tools.doctor.findings import NO_DEVICE, NO_KERNEL, OK, WARNING, Finding

_KERNEL_CONFIG = "built-in/op_impl/ai_core/tbe/kernel/config"
_SHARED_NODES = (host.MANAGER_NODE, "devmm_svm", "hisi_hdc")
# A SoC name's prefix, and the folders that may hold its kernels.
_KERNEL_FOLDERS = {
    "Ascend910_93": ("ascend910_93",),
    "Ascend910_95": ("ascend950", "ascend910_95"),
    "Ascend950": ("ascend950", "ascend910_95"),
    "Ascend350": ("ascend350",),
    "Ascend031": ("ascend031",),
    "Ascend035": ("ascend035",),
    "Ascend310P": ("ascend310p",),
    "Ascend310B": ("ascend310b",),
    **{f"Ascend910B{digit}": ("ascend910b",) for digit in "1234"},
    "Ascend910": ("ascend910",),
}


def examine_driver() -> Finding:
    folder = host.driver_folder()
    if host.driver_library() is None:
        if elsewhere := _first_on_path(host.DRIVER_LIBRARY):
            return Finding("driver", OK, f"{elsewhere}, found through LD_LIBRARY_PATH")
        detail = f"{folder} has no {host.DRIVER_LIBRARY}"
        return Finding("driver", WARNING, detail, host.driver_remedy(), explains=NO_DEVICE)
    return Finding("driver", OK, f"{host.driver_version() or 'unknown version'} in {folder}")


def examine_nodes() -> Finding:
    chips = host.chip_nodes()
    shared = [host.node_path(name) for name in _SHARED_NODES]
    missing = [path for path in shared if not os.path.exists(path)]
    if not chips:
        missing.insert(0, host.node_path("davinciN"))
    denied = [path for path in chips + shared if _is_denied(path)]
    if denied:
        detail = f"no permission to open {', '.join(denied)}"
        remedy = f"Add this user to the group {_group_of(denied[0])}, then log in again"
    elif missing:
        detail = f"missing: {', '.join(missing)}"
        remedy = (
            "In a container, pass each with --device. On a host, check that `npu-smi info` works, "
            "and reboot after installing the driver"
        )
    else:
        names = ", ".join(map(os.path.basename, chips))
        return Finding("device nodes", OK, f"{names} and the shared nodes are accessible")
    return Finding("device nodes", WARNING, detail, remedy, explains=NO_DEVICE)


def examine_environment(home: Home) -> Iterator[Finding]:
    yield Finding("environment", OK, f"CANN is in {home.path}, found through {home.origin}")
    source = f"Source {home.set_env} in a new shell"
    if unset := missing_variables(home):
        yield Finding("environment", OK, f"aclnn_py sets what is unset: {', '.join(unset)}")
    if not os.path.isdir(home.opp):
        detail = f"the kernels' folder (ASCEND_OPP_PATH) {home.opp} does not exist"
        yield Finding("environment", WARNING, detail, source, explains=NO_KERNEL)
    if other := _other_runtime_on_path(home):
        detail = f"LD_LIBRARY_PATH leads to another runtime first: {other}"
        yield Finding("environment", WARNING, detail, source)
    if problem := host.visible_devices_problem():
        remedy = "List the devices in ascending order with no spaces, such as 0,2,3; or unset it"
        yield Finding("environment", WARNING, problem, remedy, explains=NO_DEVICE)
    yield from _examine_package_folders(home)


def examine_version(home: Home) -> Iterator[Finding]:
    version = home.version()
    if version is None:
        yield Finding("CANN version", OK, "not recorded in the installation")
        return
    yield Finding("CANN version", OK, version)
    kernels = home.kernel_version()
    if kernels not in (None, version):
        detail = f"the operator package is {kernels}, but the toolkit is {version}"
        remedy = f"Install the operator package of release {version}"
        yield Finding("CANN version", WARNING, detail, remedy, explains=NO_KERNEL)


def examine_kernels(home: Home, soc: str) -> Finding:
    # CANN prefers opp_latest, where a newer operator package lies beside an older toolkit.
    roots = (os.path.join(home.path, "opp_latest"), home.opp)
    root = next(filter(os.path.isdir, roots), home.opp)
    installed = layout.list_folder(os.path.join(root, _KERNEL_CONFIG))
    known = (folders for prefix, folders in _KERNEL_FOLDERS.items() if soc.startswith(prefix))
    for folder in next(known, (soc.lower(),)):
        if folder in installed:
            return Finding("kernel package", OK, f"{folder} in {root}")
    others = f"only for {', '.join(installed)}" if installed else "nor for any other chip"
    return Finding(
        "kernel package",
        WARNING,
        f"{root} has no kernels for {soc}, {others}",
        f"Install CANN's operator package for {soc} (Ascend-cann-kernels in 8.x, the ops package "
        "in 9.x), of the same release as the toolkit",
        explains=NO_KERNEL,
    )


def _examine_package_folders(home: Home) -> Iterator[Finding]:
    for folder in layout.custom_packages():
        if not os.path.isdir(folder):
            detail = f"ASCEND_CUSTOM_OPP_PATH names {folder}, which is not a folder"
            yield Finding("environment", WARNING, detail, "Correct or remove that entry")
    vendors = os.path.join(home.opp, "vendors")
    listed = layout.custom_packages() + layout.vendor_packages(home)
    for name in layout.list_folder(vendors):
        folder = os.path.join(vendors, name)
        has_library = os.path.isfile(os.path.join(folder, layout.CUSTOM_LIBRARY))
        if has_library and os.path.realpath(folder) not in map(os.path.realpath, listed):
            remedy = f"Add it to the load_priority= line of {vendors}/config.ini"
            yield Finding("environment", WARNING, f"the vendor package {name} is not used", remedy)


def _first_on_path(library: str) -> str | None:
    paths = (os.path.join(folder, library) for folder in layout.path_list("LD_LIBRARY_PATH"))
    return next(
        (path for path in paths if os.path.isfile(path) and not layout.is_dummy(path)), None
    )


def _other_runtime_on_path(home: Home) -> str | None:
    name = layout.RUNTIME_LIBRARIES[0]
    first = _first_on_path(name)
    own = os.path.realpath(os.path.join(home.lib64, name))
    return first if first and os.path.realpath(first) != own else None


def _is_denied(node: str) -> bool:
    return os.path.exists(node) and not os.access(node, os.R_OK | os.W_OK)


def _group_of(node: str) -> str:
    import grp  # Not on Windows, which has no nodes either.

    group = os.stat(node).st_gid
    try:
        return grp.getgrgid(group).gr_name
    except KeyError:
        return f"with id {group}"
