"""Talks to a worker process, and notices when it crashes or hangs."""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from typing import IO, Any

from aclnn_py.tools.output import CommandError
from aclnn_py.tools.selftest.model import Outcome, Verdict
from aclnn_py.tools.selftest.worker import GREETING

STARTUP_SECONDS = 120

# The child imports the packages that we did. Ctrl-C is the parent's to deal with.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "sys.path[:] = sys.path[1:]; import json; sys.path[:] = json.loads(sys.argv[1]); "
    "from aclnn_py.tools.selftest.worker import main; main()"
)
_LAST_OUTPUT_BYTES = 4000
_ENDED = object()


class WorkerLost(Exception):
    """The worker crashed or hung, and is gone."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(detail)
        self.verdict = Verdict(outcome, detail)


class Worker:
    def __init__(self, environment: Mapping[str, str]) -> None:
        paths = [path for path in sys.path if isinstance(path, str)]
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (`kill` closes it)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, json.dumps(paths)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            env=environment,
        )
        assert self._process.stdin
        self._requests = self._process.stdin
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._forward, args=(self._process.stdout,), daemon=True).start()

    def send(self, method: str, *arguments: Any) -> None:
        with contextlib.suppress(OSError, ValueError):  # `receive` tells how it died
            self._requests.write(pickle.dumps((method, arguments)))
            self._requests.flush()

    def receive(self, timeout: float) -> Any:
        try:
            reply = self._replies.get(timeout=timeout)
            if reply is _ENDED:
                raise WorkerLost(Outcome.CRASH, self._ending(self._process.wait(timeout)))
        except (queue.Empty, subprocess.TimeoutExpired):
            raise WorkerLost(Outcome.HANG, f"no answer in {timeout:g} s") from None
        if isinstance(reply, CommandError):
            raise reply
        return reply

    def ask(self, method: str, *arguments: Any, timeout: float) -> Any:
        """For the requests that may load libraries, and so get time to start."""
        self.send(method, *arguments)
        return self.receive(max(timeout, STARTUP_SECONDS))

    def finish(self, timeout: float) -> None:
        """Let it end by itself, so that CANN releases the device. WorkerLost if that goes wrong."""
        with contextlib.suppress(OSError):
            self._requests.close()
        try:
            status = self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise WorkerLost(Outcome.HANG, f"it did not end in {timeout:g} s") from None
        if status:
            raise WorkerLost(Outcome.CRASH, self._ending(status))

    def abort(self) -> None:
        """End the process, from any thread."""
        self._process.kill()

    def kill(self) -> None:
        self.abort()
        # A process that is stuck inside the driver does not die, even when killed.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        with contextlib.suppress(OSError):
            self._requests.close()
        self._output.close()

    def _forward(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            # A start-up hook may print before the worker has taken its output over.
            while pipe.readline() not in (GREETING, b""):
                pass
            while True:
                self._replies.put(pickle.load(pipe))
        self._replies.put(_ENDED)

    def _ending(self, status: int) -> str:
        names = {-number: number.name for number in signal.Signals}
        ending = f"the process ended with {names.get(status, f'exit status {status}')}"
        size = self._output.seek(0, os.SEEK_END)
        self._output.seek(max(0, size - _LAST_OUTPUT_BYTES))
        output, _, stack = self._output.read().decode(errors="replace").partition("Fatal Python")
        frames = [line.strip() for line in stack.splitlines() if line.startswith("  File ")]
        if frames:
            ending += f" at {frames[0].removeprefix('File ')}"
        lines = [line for line in output.strip().splitlines() if not line.startswith("  File ")]
        return f"{ending}; its last output was: {lines[-1][:300]}" if lines else ending
