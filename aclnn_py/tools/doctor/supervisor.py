"""Runs the probe, and turns its crash or hang into a finding."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import IO

from aclnn_py.tools.doctor.findings import FAILED, Finding, Report

# The child must import the packages that we did.
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; from aclnn_py.tools.doctor.probe import main; main()"
)
_STARTUP_SECONDS = 120
_LAST_OUTPUT_BYTES = 400
_CRASH_REMEDY = (
    "Check that driver, firmware, toolkit and custom packages are of matching releases, and "
    "reinstall what was being loaded. CANN's log is under ~/ascend/log"
)
_HANG_REMEDY = (
    "See with `npu-smi info` whether the chip is healthy or held by another process. On a slow "
    "machine, raise --timeout"
)


def run_probe(
    requested: str, soc: str | None, timeout: float, on_step: Callable[[str], None]
) -> Report:
    """`timeout` is the number of seconds that each step may take."""
    arguments = [json.dumps([requested, soc]), *map(str, sys.path)]
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=output,
        )
        try:
            report = Report([], requested, emulated=requested == "emulator", reason="")
            return _follow(process, output, report, timeout, on_step)
        finally:
            process.kill()
            # A process that is stuck inside the driver does not die, even when killed.
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(2)


def _follow(
    process: subprocess.Popen[bytes],
    output: IO[bytes],
    report: Report,
    timeout: float,
    on_step: Callable[[str], None],
) -> Report:
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
    check, doing, limit = "runtime", "starting Python", max(timeout, _STARTUP_SECONDS)
    try:
        while line := lines.get(timeout=limit):
            if not line.startswith(b'{"'):
                continue  # Printed by a start-up hook, before the probe took stdout over.
            message = json.loads(line)
            if "step" in message:
                (check, doing), limit = message["step"], timeout
                on_step(doing)
            elif "finding" in message:
                report.findings.append(Finding(*message["finding"]))
            else:
                report = Report(report.findings, *message["backend"])
        status = process.wait(limit)
    except (queue.Empty, subprocess.TimeoutExpired):
        detail = f"hung while {doing}: no answer in {limit:g} s"
        report.findings.append(Finding(check, FAILED, detail, _HANG_REMEDY))
        return report
    # A library may also call exit(0) half way.
    if status or check != "exit":
        detail = f"crashed ({_describe(status)}) while {doing}{_last_words(output)}"
        report.findings.append(Finding(check, FAILED, detail, _CRASH_REMEDY))
    return report


def _forward(pipe: IO[bytes], lines: queue.SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            lines.put(line)
    lines.put(b"")


def _describe(status: int) -> str:
    try:
        return signal.Signals(-status).name
    except ValueError:
        return f"exit status {status}"


def _last_words(output: IO[bytes]) -> str:
    size = output.seek(0, os.SEEK_END)
    output.seek(max(0, size - _LAST_OUTPUT_BYTES))
    lines = output.read().decode(errors="replace").strip().splitlines()
    return f"; its last output was: {lines[-1]}" if lines else ""
