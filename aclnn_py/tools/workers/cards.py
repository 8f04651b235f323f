"""A worker for each card, side by side. One that is lost is replaced."""

from __future__ import annotations

import argparse
import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from typing import Any, TypeVar

from aclnn_py.tools.case_files import CaseFiles, read_case_files
from aclnn_py.tools.output import CommandError
from aclnn_py.tools.workers.machine import Survey
from aclnn_py.tools.workers.serving import DeviceFault
from aclnn_py.tools.workers.supervisor import STARTUP_SECONDS, Worker, WorkerLost

Result = TypeVar("Result")

# A healthy card takes seconds to open or to release, whatever --timeout says.
_OPENING_SECONDS = 20
# After this many crashes or hangs with no work done between them, a card is given up.
_HOPELESS_LOSSES = 2
_REFRESH_SECONDS = 0.1


def survey_backend(
    args: argparse.Namespace, environment: Mapping[str, str] | None = None
) -> tuple[Survey, CaseFiles]:
    """The backend that `args` ask for, and the cases of any `--cases`."""
    timeout = max(args.timeout, STARTUP_SECONDS)
    with Worker("aclnn_py.tools.workers.machine:Surveyor", environment) as worker:
        try:
            survey = worker.ask("survey", args.backend, args.soc, timeout=timeout)
            read = functools.partial(worker.replies, "read", timeout=timeout)
            files = read_case_files(vars(args).get("cases", []), vars(args).get("op", []), read)
            worker.finish(timeout)
        except WorkerLost as loss:
            raise CommandError(
                f"a {loss.kind} before any case ran: {loss.detail}. Run `aclnn-py doctor`"
            ) from None
    return survey, files


class Card:
    """One card's worker. `given_up` says why it is not asked any more."""

    def __init__(self, service: str, survey: Survey, index: int, timeout: float) -> None:
        self.index = index
        self.given_up = ""
        self._service = service
        self._survey = survey
        self._timeout = timeout
        self._worker: Worker | None = None
        self._losses = 0
        self._lock = threading.Lock()

    def replies(self, method: str, *arguments: Any) -> Iterator[Any]:
        """CommandError if the request fails in any way."""
        worker = self._ready_worker()
        try:
            yield from worker.replies(method, *arguments, timeout=self._timeout)
        except (WorkerLost, DeviceFault) as error:
            self.drop_worker()
            self._losses += isinstance(error, WorkerLost)
            if self._losses >= _HOPELESS_LOSSES:
                self.given_up = f"given up, as it crashed or hung {self._losses} times in a row"
            raise

    def ask(self, method: str, *arguments: Any) -> Any:
        (reply,) = self.replies(method, *arguments)
        return reply

    def start(self) -> None:
        self._ready_worker()

    def note_success(self) -> None:
        self._losses = 0

    def release(self) -> None:
        """End the worker in good order. The next request starts another."""
        try:
            if self._worker:
                self._worker.finish(max(self._timeout, _OPENING_SECONDS))
        finally:
            self.drop_worker()

    def drop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def abort(self) -> None:
        """End at once, from any thread."""
        with self._lock:
            self.given_up = self.given_up or "interrupted"
            if worker := self._worker:
                worker.abort()

    def _ready_worker(self) -> Worker:
        with self._lock:
            if self.given_up:
                raise CommandError(self.given_up)
            if self._worker:
                return self._worker
            worker = self._worker = Worker(self._service)
        try:
            timeout = max(self._timeout, _OPENING_SECONDS)
            worker.ask("open", self._survey, self.index, timeout=timeout)
        except CommandError as error:
            self.given_up = f"it did not open: {error}"
            self.drop_worker()
            raise CommandError(self.given_up) from None
        return worker


class Cards:
    """Use it in a `with` block, which ends quietly on Ctrl-C, so that a report can follow.

    `problems` are failures that belong to no measurement.
    """

    def __init__(self, service: str, survey: Survey, indices: Sequence[int], timeout: float):
        self.all = [Card(service, survey, index, timeout) for index in indices]
        self.problems: list[str] = []
        self.interrupted = False
        self._threads = futures.ThreadPoolExecutor(len(indices))

    def side_by_side(
        self,
        job: Callable[[Card], Result],
        cards: Iterable[Card],
        meanwhile: Callable[[], object] = lambda: None,
    ) -> dict[Card, Result | CommandError]:
        running = {card: self._threads.submit(_attempt, job, card) for card in cards}
        while futures.wait(running.values(), _REFRESH_SECONDS).not_done:
            meanwhile()
        return {card: future.result() for card, future in running.items()}

    def release(self, cards: Iterable[Card]) -> None:
        for card, error in self.side_by_side(Card.release, cards).items():
            if error:
                self.problems.append(f"device {card.index}: {error}")

    def __enter__(self) -> Cards:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> bool:
        self.interrupted = kind is KeyboardInterrupt
        try:
            if kind is None:
                self.release(self.all)
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            for card in self.all:
                card.abort()
            self._threads.shutdown()
            for card in self.all:
                card.drop_worker()
        return self.interrupted


def _attempt(job: Callable[[Card], Result], card: Card) -> Result | CommandError:
    try:
        return job(card)
    except CommandError as error:
        return error
