"""Runs a job as a child, so that there is someone left to report when it has ended."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from aclnn_py.emulator.dropin.environment import Variables, with_variables

_FROM_THE_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
_PASSED_ON = (*_FROM_THE_KEYBOARD, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_REQUESTS_TO_STOP = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Ending(NamedTuple):
    # As a shell gives it: 128 and the number, for a signal.
    status: int
    words: str
    # Somebody asked us to stop it, whatever it made of that.
    was_stopped: bool = False


def run_job(command: Sequence[str], variables: Variables, stdout: int | None = None) -> Ending:
    received = []
    child = subprocess.Popen(command, env=with_variables(variables), stdout=stdout, close_fds=False)

    def pass_on(number: int, frame: object) -> None:
        received.append(number)
        if number not in _FROM_THE_KEYBOARD or not _has_the_terminal():
            child.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in _PASSED_ON}
    try:
        code = child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    was_stopped = any(number in _REQUESTS_TO_STOP for number in received)
    if code >= 0:
        return Ending(code, f"exited with status {code}", was_stopped)
    return Ending(
        128 - code, f"was ended by signal {-code} ({signal.strsignal(-code)})", was_stopped
    )


def _has_the_terminal() -> bool:
    """If so, the job gets the keyboard's signals by itself."""
    with contextlib.suppress(OSError), open("/dev/tty", "rb") as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
