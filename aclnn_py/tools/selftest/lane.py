"""Runs one device's cases, round after round, replacing the worker whenever it is lost."""

from __future__ import annotations

import collections
import itertools
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from aclnn_py.tools.output import CommandError
from aclnn_py.tools.selftest.model import Outcome, Target, Trial, Verdict
from aclnn_py.tools.workers.serving import HOST_SECONDS
from aclnn_py.tools.workers.supervisor import STARTUP_SECONDS, Worker, WorkerLost

# With this many operators costing a worker and none computing between, the device is dead.
_HOPELESS_OPERATORS = 5
_BATCH_SIZE = 64


class Limits(NamedTuple):
    """`timeout` is for each case. `duration`, if given, ends the run instead of `rounds`."""

    timeout: float
    rounds: int
    duration: float | None
    from_files: bool


class Lane(threading.Thread):
    """Fills in the verdicts of its `trials`, and calls `on_failure` at each one's first."""

    def __init__(
        self,
        target: Target,
        trials: list[Trial],
        limits: Limits,
        environment: Mapping[str, str],
        on_failure: Callable[[Target, Trial], None],
    ) -> None:
        super().__init__(daemon=True)
        self.problems: list[str] = []
        self.rounds = self.runs = self.failures = 0
        self.operator = ""
        self._target = target
        self._trials = trials
        self._limits = limits
        self._environment = environment
        self._on_failure = on_failure
        self._worker: Worker | None = None
        self._stopped = False
        self._lost_to: set[str] = set()

    def stop(self) -> None:
        """End at once. The case under way gets no verdict."""
        self._stopped = True
        if worker := self._worker:
            worker.abort()

    def run(self) -> None:
        doing = "opening the device"
        try:
            self._run_rounds()
            doing = "releasing the device"
            if self._worker and not self._stopped:
                self._worker.finish(max(self._limits.timeout, STARTUP_SECONDS))
        except WorkerLost as loss:
            self._note(f"a {loss.kind} while {doing}: {loss.detail}")
        except CommandError as error:
            self._note(str(error))
        except Exception as error:  # A thread that died in silence would pass for a success.
            self._note(f"the self-test itself failed: {error!r}")
        finally:
            self._drop_worker()

    def _run_rounds(self) -> None:
        limits = self._limits
        self._ready_worker()
        deadline = time.monotonic() + (limits.duration or float("inf"))
        while limits.duration or self.rounds < limits.rounds:
            waiting = collections.deque(self._trials)
            while waiting:
                if self._stopped or (self.runs and time.monotonic() > deadline):
                    return
                self._run_batch(waiting)
            self.rounds += 1

    def _run_batch(self, waiting: collections.deque[Trial]) -> None:
        batch = list(itertools.islice(waiting, _BATCH_SIZE))
        cases = [trial.case for trial in batch]
        verdicts = self._ready_worker().replies("run", cases, timeout=self._limits.timeout)
        judged = []
        for trial in batch:
            self.operator, started = trial.case.op, time.monotonic()
            try:
                verdict = next(verdicts)
            except WorkerLost as loss:
                verdict = _verdict_of(loss)
                self._drop_worker()
            if self._stopped:
                break
            trial.seconds += time.monotonic() - started
            judged.append((waiting.popleft(), verdict))
            if verdict.outcome.spoils_worker:
                self._drop_worker()
            if self._worker is None:
                break
        # Only now is the worker free to be asked about failures.
        for trial, verdict in judged:
            self._record(trial, verdict)
        if len(self._lost_to) >= _HOPELESS_OPERATORS:
            raise CommandError(
                f"gave up after {len(self._lost_to)} operators in a row faulted, crashed or hung; "
                "run `aclnn-py doctor`"
            )

    def _record(self, trial: Trial, verdict: Verdict) -> None:
        self.runs += 1
        trial.runs += 1
        if verdict.outcome.spoils_worker and verdict.outcome is not Outcome.EXPECTED_FAULT:
            self._lost_to.add(trial.case.op)
        elif verdict.outcome is Outcome.VALUES:
            self._lost_to.clear()
        is_first_of_its_kind = not trial.bad_runs
        trial.bad_runs += verdict.outcome.group == "failed"
        if not is_first_of_its_kind:
            return
        trial.verdict = verdict
        if trial.bad_runs:
            if doubt := self._doubt(trial):
                detail = f"{verdict.detail}. The emulator warns: {doubt}"
                trial.verdict = Verdict(Outcome.KNOWN_DIFFERENCE, detail)
            self.failures += not doubt
            self._on_failure(self._target, trial)

    def _doubt(self, trial: Trial) -> str:
        """The emulator's warning that a chip may differ, which excuses a real chip only."""
        if self._target.emulated or trial.verdict.outcome in (Outcome.ERROR, Outcome.NO_LIBRARY):
            return ""
        try:
            return str(self._ready_worker().ask("may_differ", trial.case, timeout=HOST_SECONDS))
        except CommandError:
            self._drop_worker()
            return ""

    def _ready_worker(self) -> Worker:
        if self._worker is None:
            if self._stopped:
                raise CommandError("stopped")
            self._worker = Worker("aclnn_py.tools.selftest.worker:Service", self._environment)
            timeout = max(self._limits.timeout, STARTUP_SECONDS)
            self._worker.ask("open", self._target, self._limits.from_files, timeout=timeout)
        return self._worker

    def _drop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _note(self, problem: str) -> None:
        if not self._stopped:
            self.problems.append(f"{self._target}: {problem}")


def _verdict_of(loss: WorkerLost) -> Verdict:
    """Only what happens while the case runs is the device's doing."""
    if loss.doing == "judging" and loss.kind == "hang":
        return Verdict(Outcome.SLOW_REFERENCE, loss.detail)
    if loss.doing in ("preparing", "judging"):
        return Verdict(Outcome.ERROR, f"the host, not the device, {loss}")
    return Verdict(Outcome(loss.kind), loss.detail)
