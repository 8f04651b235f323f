"""The part of the examination that runs native code, in a process of its own.

It writes one JSON object a line: a "step" before anything that may crash or hang, each "finding",
and the "backend" once that is known.
"""

from __future__ import annotations

import json
import os
import sys
from typing import TextIO

from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError, BackendError
from aclnn_py.binding.loading import host
from aclnn_py.binding.loading.backend import Backend, choose_backend, native_runtime
from aclnn_py.binding.loading.native import NativeRuntime
from aclnn_py.tools.doctor import chips, libraries, machine
from aclnn_py.tools.doctor.findings import FAILED, NO_DEVICE, OK, WARNING, Finding, failure


class Probe:
    def __init__(self, channel: TextIO, requested: str, soc: str | None) -> None:
        self._channel = channel
        self._requested = requested
        self._soc = soc

    def run(self) -> None:
        if self._requested == "emulator":
            self._step("runtime", "starting the emulator")
            backend: Backend | None = choose_backend("emulator", self._soc)
        else:
            backend = self._start_native()
        if backend is not None:
            self._send("backend", [backend.name, backend.emulated, backend.reason])
            for index in range(backend.device_count):
                self._try_chip(index, backend)
        self._step("exit", "finalising")

    def _start_native(self) -> Backend | None:
        self._step("runtime", "loading the runtime libraries")
        try:
            native = native_runtime()
        except BackendError as error:
            needs_driver = host.DRIVER_LIBRARY in error.cause and host.driver_library() is None
            self._report(failure("runtime", error, NO_DEVICE if needs_driver else ""))
            return None
        if native.emulated:
            self._send("backend", ["library", True, native.description])
        self._report(*libraries.examine_runtime_files(native.home))
        self._step("runtime", "initialising the runtime")
        try:
            count = native.start()
        except BackendError as error:
            self._report(failure("runtime", error, NO_DEVICE))
            return None
        try:
            backend = choose_backend(self._requested, self._soc)
        except BackendError as error:
            self._report(failure("runtime", error))
            return None
        self._report(_examine_count(count))
        self._examine_libraries(native)
        if not native.emulated:
            self._report(machine.examine_kernels(native.home, native.soc))
        return backend

    def _examine_libraries(self, native: NativeRuntime) -> None:
        installation = native.installation
        for provider in installation.providers():
            self._step("libraries", f"loading {provider.path}")
            self._report(libraries.examine_provider(installation, provider, native.home))
        self._step("libraries", "reading the headers")
        self._report(libraries.examine_operator_count(installation, native.home))
        self._report(*libraries.examine_shadowing(installation))

    def _try_chip(self, index: int, backend: Backend) -> None:
        trials = [
            ("chip", "opening", chips.examine_memory),
            ("copy", "copying to", chips.examine_copy),
            ("operator", f"running {chips.OPERATOR} on", chips.examine_operator),
        ]
        device = None
        for check, doing, examine in trials:
            self._step(check, f"{doing} device {index}")
            try:
                device = device or Device(index, backend.name, self._soc)
                finding = examine(device)
            except (AclError, BackendError, MemoryError) as error:
                finding = Finding(check, FAILED, str(error), chips.HEALTH_REMEDY)
            self._report(finding._replace(detail=f"device {index}: {finding.detail}"))
            if finding.status == FAILED:
                return

    def _step(self, check: str, doing: str) -> None:
        self._send("step", [check, doing])

    def _report(self, *findings: Finding) -> None:
        for finding in findings:
            self._send("finding", finding)

    def _send(self, kind: str, content: object) -> None:
        print(json.dumps({kind: content}), file=self._channel, flush=True)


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


def main() -> None:
    # Libraries print on stdout, so the messages get a descriptor of their own.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    requested, soc = json.loads(sys.argv[1])
    Probe(channel, requested, soc).run()
