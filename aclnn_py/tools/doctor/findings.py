"""What an examination finds."""

from __future__ import annotations

from typing import NamedTuple

from aclnn_py.binding.errors import BackendError

OK, WARNING, FAILED = "ok", "warning", "failed"
NO_DEVICE, NO_KERNEL = "no device", "no kernel"

CHIP_LINKS = ("chip", "copy", "operator")
# The links, in the order in which they are examined.
CHAIN = (
    "driver",
    "device nodes",
    "environment",
    "CANN version",
    "runtime",
    "libraries",
    "shadowing",
    "kernel package",
    *CHIP_LINKS,
    "exit",
)


class Finding(NamedTuple):
    """One observation about a link of the chain.

    Installations vary, in containers above all, so a missing file alone is only a warning. If
    another finding shows the `symptom` that it `explains`, it becomes the broken link.
    """

    check: str
    status: str
    detail: str
    remedy: str = ""
    symptom: str = ""
    explains: str = ""


class Opened(NamedTuple):
    """The backend that the probe reached."""

    backend: str
    emulated: bool
    reason: str
    device_count: int


class Report(NamedTuple):
    """`backend` is the one that was examined; `emulated` says that no NPU took part."""

    findings: list[Finding]
    backend: str
    emulated: bool
    reason: str
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return self.first_failure is None and not self.interrupted

    @property
    def first_failure(self) -> Finding | None:
        return next((each for each in self.findings if each.status == FAILED), None)

    @property
    def unchecked(self) -> list[str]:
        """The links that a failure kept the examination from reaching."""
        if self.ok or self.emulated:
            return []
        links = CHAIN[:-1]  # There is an exit however far the examination got.
        reached = (links.index(each.check) for each in self.findings if each.check in links)
        return list(links[max(reached, default=-1) + 1 :])


def failure(check: str, error: BackendError, symptom: str = "") -> Finding:
    return Finding(check, FAILED, error.cause, error.remedy, symptom)


def confirm_suspicions(findings: list[Finding]) -> list[Finding]:
    symptoms = {each.symptom for each in findings if each.symptom}
    return [
        each._replace(status=FAILED) if each.explains in symptoms else each for each in findings
    ]
