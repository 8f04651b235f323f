"""Walks the chain from the driver to a running operator."""

from __future__ import annotations

from collections.abc import Callable

from aclnn_py import _speedups
from aclnn_py.binding.errors import BackendError
from aclnn_py.binding.loading import host, layout
from aclnn_py.binding.loading.backend import requested_backend, requested_soc, sign_of_ascend
from aclnn_py.tools.doctor import machine
from aclnn_py.tools.doctor.findings import (
    FAILED,
    OK,
    Finding,
    Report,
    confirm_suspicions,
    failure,
)
from aclnn_py.tools.doctor.probing import run_probe

NO_ASCEND = "this machine has no Ascend driver, no device node and no CANN"


def examine(
    backend: str | None, soc: str | None, timeout: float, on_step: Callable[[str], None]
) -> Report:
    """Unlike a Device, this does not fall back from a broken installation: that is the finding."""
    report = _examine_chain(backend, soc, timeout, on_step)
    return report._replace(findings=[Finding("C extension", OK, _speedups.state), *report.findings])


def _examine_chain(
    backend: str | None, soc: str | None, timeout: float, on_step: Callable[[str], None]
) -> Report:
    requested, soc = requested_backend(backend), requested_soc(soc)
    if requested == "emulator":
        report = run_probe("emulator", soc, timeout, on_step)
        return report._replace(reason="the emulator was asked for")
    if not sign_of_ascend() and host.driver_library() is None:
        if requested == "auto":
            return run_probe("emulator", soc, timeout, on_step)._replace(reason=NO_ASCEND)
        remedy = f"{host.driver_remedy()}. Then install CANN and source its set_env.sh"
        return Report([Finding("driver", FAILED, NO_ASCEND, remedy)], requested, False, "")

    hardware = [machine.examine_driver(), machine.examine_nodes()]
    try:
        home = layout.find_home()
    except BackendError as error:
        return Report([*hardware, failure("environment", error)], requested, False, "")
    files = [*machine.examine_environment(home), *machine.examine_version(home)]
    report = run_probe(requested, soc, timeout, on_step)
    if report.emulated and report.backend == "library":
        hardware = []  # The drop-in libraries need none.
    return report._replace(findings=confirm_suspicions(hardware + files + report.findings))
