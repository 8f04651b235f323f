"""The part of the examination that runs native code, in a worker process."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from typing import TypeAlias

from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.binding.loading import host
from aclnn_py.binding.loading.backend import Backend, choose_backend, native_runtime
from aclnn_py.binding.loading.native import NativeRuntime
from aclnn_py.tools.doctor import chips, libraries, machine
from aclnn_py.tools.doctor.findings import FAILED, NO_DEVICE, OK, WARNING, Finding, Opened, failure
from aclnn_py.tools.workers.serving import announce

# A pair names the link and the chip that come next.
Reply: TypeAlias = Finding | Opened | tuple[str, int]


class Probe:
    def run(self, requested: str, soc: str | None, first_chip: int) -> Iterator[Reply]:
        """From a later chip on, the installation has been examined already."""
        backend: Backend | None
        if requested == "emulator" or first_chip:
            announce("starting the emulator" if requested == "emulator" else "starting again")
            backend = choose_backend(requested, soc)
        else:
            backend = yield from _start_native(requested, soc)
        if backend is not None:
            yield Opened(backend.name, backend.emulated, backend.reason, backend.device_count)
            for index in range(first_chip, backend.device_count):
                yield from _try_chip(index, backend, soc)


def _start_native(requested: str, soc: str | None) -> Generator[Reply, None, Backend | None]:
    announce("loading the runtime libraries")
    try:
        native = native_runtime()
    except BackendError as error:
        needs_driver = host.DRIVER_LIBRARY in error.cause and host.driver_library() is None
        yield failure("runtime", error, NO_DEVICE if needs_driver else "")
        return None
    if native.emulated:
        yield Opened("library", True, native.description, 0)
    yield from libraries.examine_runtime_files(native.home)
    announce("initialising the runtime")
    try:
        count = native.start()
    except BackendError as error:
        yield failure("runtime", error, NO_DEVICE)
        return None
    try:
        backend = choose_backend(requested, soc)
    except BackendError as error:
        yield failure("runtime", error)
        return None
    yield _examine_count(count)
    yield from _examine_libraries(native)
    if not native.emulated:
        yield machine.examine_kernels(native.home, native.soc)
    return backend


def _examine_libraries(native: NativeRuntime) -> Iterator[Reply]:
    installation = native.installation
    yield "libraries", 0
    for provider in installation.providers():
        announce(f"loading {provider.path}")
        yield libraries.examine_provider(installation, provider, native.home)
    announce("reading the headers")
    yield libraries.examine_operator_count(installation, native.home)
    yield from libraries.examine_shadowing(installation)


def _try_chip(index: int, backend: Backend, soc: str | None) -> Iterator[Reply]:
    trials = [
        ("chip", "opening", chips.examine_memory),
        ("copy", "copying to", chips.examine_copy),
        ("operator", f"running {chips.OPERATOR} on", chips.examine_operator),
    ]
    device = None
    for check, doing, examine in trials:
        yield check, index
        announce(f"{doing} device {index}")
        try:
            device = device or Device(index, backend.name, soc)
            finding = examine(device)
        except (AclError, BackendError, MemoryError) as error:
            finding = Finding(check, FAILED, str(error), chips.HEALTH_REMEDY)
        yield finding._replace(detail=f"device {index}: {finding.detail}")
        if finding.status == FAILED:
            return


def _examine_count(count: int) -> Finding:
    detail = f"initialised; devices: {count}"
    visible = os.environ.get(host.VISIBLE_DEVICES)
    if visible is None:
        return Finding("runtime", OK, detail)
    detail += f", with {host.VISIBLE_DEVICES}={visible}"
    if count < len(visible.removesuffix(",").split(",")):
        remedy = "CANN stops reading that list at the first entry that is not a device: correct it"
        return Finding("runtime", WARNING, detail, remedy)
    return Finding("runtime", OK, detail)
