"""The parent's side: it talks to a worker process, and notices when that crashes or hangs."""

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
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any

from aclnn_py.tools.output import CommandError
from aclnn_py.tools.workers.serving import GREETING, Done, Step

STARTUP_SECONDS = 120

# The child imports the packages that we did. Ctrl-C is the parent's to deal with.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "sys.path[:] = sys.path[1:]; import json; sys.path[:] = json.loads(sys.argv[1]); "
    "from aclnn_py.tools.workers.serving import serve; serve(sys.argv[2])"
)
_LAST_OUTPUT_BYTES = 20_000
_ENDED = object()


class WorkerLost(CommandError):
    """The worker crashed or hung. `cause` is a signal, an exit status, or the time that passed."""

    def __init__(self, hung: bool, doing: str, cause: str, last_words: str = "") -> None:
        self.kind = "hang" if hung else "crash"
        self.doing = doing
        self.detail = cause if hung else f"the process ended with {cause}{last_words}"
        during = f" while {doing}" if doing else ""
        super().__init__(
            f"hung{during}: {cause}" if hung else f"crashed ({cause}){during}{last_words}"
        )


class Worker:
    """A process that serves one class, named as "module:Class". See `serving`."""

    def __init__(
        self,
        service: str,
        environment: Mapping[str, str] | None = None,
        on_step: Callable[[str], object] | None = None,
    ) -> None:
        paths = [path for path in sys.path if isinstance(path, str)]
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, json.dumps(paths), service],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            env=environment,
        )
        assert self._process.stdin
        self._requests = self._process.stdin
        self._on_step = on_step
        self._step = Step("starting Python", STARTUP_SECONDS)
        self._unfinished = 0
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._forward, args=(self._process.stdout,), daemon=True).start()

    def replies(self, method: str, *arguments: Any, timeout: float) -> Iterator[Any]:
        """Make a request. `timeout` is how many seconds the worker may be silent at a time."""
        with contextlib.suppress(OSError, ValueError):  # `_receive` tells how it died
            self._requests.write(pickle.dumps((method, arguments, timeout)))
            self._requests.flush()
        self._unfinished += 1
        while self._unfinished:
            message = self._receive(max(timeout, self._step.seconds))
            if isinstance(message, Step):
                self._step = message
                if self._on_step and message.doing:
                    self._on_step(message.doing)
            elif isinstance(message, Done):
                self._unfinished -= 1
            elif isinstance(message, CommandError):
                raise message
            else:
                self._step = Step("")
                yield message

    def ask(self, method: str, *arguments: Any, timeout: float) -> Any:
        """A request's one reply."""
        (reply,) = self.replies(method, *arguments, timeout=timeout)
        return reply

    def finish(self, timeout: float) -> None:
        """Let it end by itself, so that CANN releases the device. WorkerLost if that goes wrong."""
        self._step = Step("finalising")
        with contextlib.suppress(OSError):
            self._requests.close()
        if status := self._wait(timeout):
            raise self._crash(status)

    def abort(self) -> None:
        """End the process, from any thread."""
        self._process.kill()

    def close(self) -> None:
        self.abort()
        # A process that is stuck inside the driver does not die, even when killed.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        with contextlib.suppress(OSError):
            self._requests.close()
        self._output.close()

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _receive(self, timeout: float) -> Any:
        try:
            message = self._messages.get(timeout=timeout)
        except queue.Empty:
            raise self._hang(timeout) from None
        if message is _ENDED:  # A library may also call exit(0) half way.
            raise self._crash(self._wait(timeout))
        return message

    def _wait(self, timeout: float) -> int:
        try:
            return self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise self._hang(timeout) from None

    def _forward(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            # A start-up hook may print before the worker has taken its output over.
            while pipe.readline() not in (GREETING, b""):
                pass
            while True:
                self._messages.put(pickle.load(pipe))
        self._messages.put(_ENDED)

    def _hang(self, timeout: float) -> WorkerLost:
        return WorkerLost(True, self._step.doing, f"no answer in {timeout:g} s")

    def _crash(self, status: int) -> WorkerLost:
        names = {-number: number.name for number in signal.Signals}
        size = self._output.seek(0, os.SEEK_END)
        self._output.seek(max(0, size - _LAST_OUTPUT_BYTES))
        output, _, stack = self._output.read().decode(errors="replace").partition("Fatal Python")
        frames = [line.strip() for line in stack.splitlines() if line.startswith("  File ")]
        words = f", at {frames[0].removeprefix('File ')}" if frames else ""
        if lines := [
            line for line in output.strip().splitlines() if not line.startswith("  File ")
        ]:
            words += f"; its last output was: {lines[-1][:300]}"
        return WorkerLost(
            False, self._step.doing, names.get(status, f"exit status {status}"), words
        )
