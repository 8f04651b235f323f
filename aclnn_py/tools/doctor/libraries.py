"""Where each loaded library came from, and which operators hide others."""

from __future__ import annotations

import os
from collections.abc import Iterator

from aclnn_py.binding.errors import BackendError
from aclnn_py.binding.loading import host, layout, linker
from aclnn_py.binding.loading.installation import Export, Installation, Provider
from aclnn_py.binding.loading.layout import Home
from aclnn_py.tools.doctor.findings import FAILED, NO_DEVICE, OK, WARNING, Finding, failure
from aclnn_py.tools.output import listed

_MOST_NAMES = 5


def examine_runtime_files(home: Home) -> Iterator[Finding]:
    """The linker finds dependencies through LD_LIBRARY_PATH, which may lead out of the home."""
    for name in (*layout.RUNTIME_LIBRARIES, layout.DESCRIPTOR_LIBRARY):
        library = linker.loaded_library(name)
        if library is None:
            continue
        if os.path.realpath(library.path) == os.path.realpath(os.path.join(home.lib64, name)):
            yield Finding("runtime", OK, _shown(os.path.join(home.lib64, name), home))
        else:
            detail = f"{library.path} is loaded, which is not part of {home.path}"
            remedy = f"Source {home.set_env} in a new shell"
            yield Finding("runtime", WARNING, detail, remedy, explains=NO_DEVICE)
    driver = linker.loaded_library(host.DRIVER_LIBRARY)
    if driver and not layout.is_dummy(driver.path):
        yield Finding("runtime", OK, driver.path)


def examine_provider(installation: Installation, provider: Provider, home: Home) -> Finding:
    if error := installation.load_failure(provider):
        return failure("libraries", error)
    detail = f"{_shown(provider.path, home)} ({provider.kind})"
    if os.path.realpath(loaded := provider.library().path) != provider.real_path:
        detail += f" is replaced by {loaded}, which was loaded before it"
        return Finding("libraries", WARNING, detail, f"Source {home.set_env} in a new shell")
    if provider.is_package and not provider.declared_names():
        remedy = "Put its headers in the package's op_api/include"
        return Finding(
            "libraries", WARNING, f"{detail} has no header, so it cannot be called", remedy
        )
    return Finding("libraries", OK, detail)


def examine_operator_count(installation: Installation, home: Home) -> Finding:
    if not home.operator_libraries():
        detail = f"{home.lib64} has no operator library (libopapi.so or libopapi_*.so)"
        return Finding("libraries", FAILED, detail, "Install CANN's operator package for your chip")
    detail = f"callable operators: {len(installation.operator_names())}"
    if not home.header_folders():
        detail += f"; {home.path} has no include/aclnnop, so only those that aclnn_py declares"
        return Finding("libraries", WARNING, detail, "Install the CANN toolkit, for its headers")
    return Finding("libraries", OK, detail)


def examine_shadowing(installation: Installation) -> list[Finding]:
    """Only packages are reported: CANN's own libraries repeat each other by design."""
    providers = installation.providers()
    hiding: dict[str, list[str]] = {}
    if any(each.is_package for each in providers):
        for name in sorted({name for each in providers for name in each.declared_names()}):
            exports = installation.exports(name)
            if len(exports) > 1 and exports[0].provider.is_package:
                hidden = _describe_hidden(installation, name, exports[1])
                hiding.setdefault(exports[0].provider.path, []).append(hidden)
    remedy = (
        "If that is not meant, take the package out of ASCEND_CUSTOM_OPP_PATH or vendors/config.ini"
    )
    findings = [
        Finding("shadowing", WARNING, f"{library} hides {listed(hidden, _MOST_NAMES)}", remedy)
        for library, hidden in hiding.items()
    ]
    return findings or [Finding("shadowing", OK, "no package hides another library's operator")]


def _describe_hidden(installation: Installation, name: str, hidden: Export) -> str:
    where = hidden.file if hidden.provider.is_package else os.path.basename(hidden.file)
    try:
        used, other = installation.operator(name).signature, hidden.signature(name)
    except BackendError:
        return f"{name} of {where} (a header is missing)"
    if len(used.parameters) != len(other.parameters):
        counts = f"{len(used.parameters)} parameters instead of {len(other.parameters)}"
        return f"{name} of {where} ({counts})"
    return f"{name} of {where}"


def _shown(path: str, home: Home) -> str:
    """A path inside the home, without the part that the report has already given."""
    return path.removeprefix(home.path + os.sep)
