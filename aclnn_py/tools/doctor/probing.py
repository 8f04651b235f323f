"""Runs the probe, and turns its crash or hang into a finding."""

from __future__ import annotations

from collections.abc import Callable

from aclnn_py.tools.doctor.findings import CHIP_LINKS, FAILED, Finding, Opened, Report
from aclnn_py.tools.output import CommandError
from aclnn_py.tools.workers.supervisor import Worker, WorkerLost

_REMEDIES = {
    "crash": "Check that driver, firmware, toolkit and custom packages are of matching releases, "
    "and reinstall what was being loaded. CANN's log is under ~/ascend/log",
    "hang": "See with `npu-smi info` whether the chip is healthy or held by another process. On a "
    "slow machine, raise --timeout",
}


def run_probe(
    requested: str, soc: str | None, timeout: float, on_step: Callable[[str], None]
) -> Report:
    """`timeout` is the number of seconds that each step may take."""
    findings: list[Finding] = []
    opened = Opened(requested, requested == "emulator", "", 0)
    first_chip, interrupted = 0, False
    while True:
        check, chip = "runtime", first_chip
        try:
            with Worker("aclnn_py.tools.doctor.probe:Probe", on_step=on_step) as worker:
                for reply in worker.replies("run", requested, soc, first_chip, timeout=timeout):
                    if isinstance(reply, Finding):
                        findings.append(reply)
                    elif isinstance(reply, Opened):
                        opened = reply
                    else:
                        check, chip = reply
                check = "exit"
                worker.finish(timeout)
        except WorkerLost as loss:
            findings.append(Finding(check, FAILED, str(loss), _REMEDIES[loss.kind]))
        except CommandError as error:
            findings.append(Finding(check, FAILED, str(error), _REMEDIES["crash"]))
        except KeyboardInterrupt:
            interrupted = True
        # The chips behind one that was lost get a new process.
        first_chip = chip + 1
        if interrupted or check not in CHIP_LINKS or first_chip >= opened.device_count:
            return Report(findings, opened.backend, opened.emulated, opened.reason, interrupted)
