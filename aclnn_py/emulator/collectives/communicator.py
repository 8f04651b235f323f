"""One rank of a communicator: the worker that runs its calls, and the watch that ends a hang."""

from __future__ import annotations

import collections
import contextlib
import functools
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from aclnn_py.abi import relay
from aclnn_py.abi.status import HcclStatus, Status
from aclnn_py.emulator.collectives import environment, rendezvous
from aclnn_py.emulator.collectives.calls import Collective, Message
from aclnn_py.emulator.collectives.exchange import NOTHING, Disagreement, Exchange
from aclnn_py.emulator.collectives.link import Broken, Transfer, shortest_group_timeout
from aclnn_py.emulator.dropin.backlog import Backlog, Worker
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.watch import journal
from aclnn_py.operators.kit.refusal import Refusal

_GLANCE_MS = 100


class _Wait(NamedTuple):
    call: str
    since: float
    peers: Callable[[], list[int]]


class Communicator:
    def __init__(
        self, native: Native, backlog: Backlog, name: str, rank: int, size: int, device: int
    ) -> None:
        self.name, self.rank, self.size, self.device = name, rank, size, device
        self.failure: Refusal | None = None
        self._timeout = environment.exec_timeout()
        self._native, self._backlog = native, backlog
        self.handle: int = native.new_communicator(name.encode(), rank, size)
        self._exchange: Exchange | None = None
        self._members: list[rendezvous.Member] = []
        self._worker = Worker(f"HCCL rank {rank}")
        # Sends are buffered. This one waits until they have been received.
        self._outbox = Worker(f"HCCL sends of rank {rank}")
        self._waits: dict[Worker, _Wait] = {}
        self._failing = threading.Lock()
        # By peer, as the calls were made: messages sent, and receives begun.
        self._sent = collections.Counter[int]()
        self._begun = collections.Counter[int]()
        self._to_self = collections.deque[Message]()
        self._has_warned = False
        # The program has its own cause for ending, which torch_npu's watchdog must not bury.
        self._is_abandoned = False

    def start(self, root: rendezvous.Root, closed: Callable[[], object]) -> threading.Event:
        """Begin to look for the other ranks. The event is set when that has ended, in any way."""
        member, ended = rendezvous.this_member(self.size, self.device), threading.Event()

        def join() -> None:
            with self._failures("the making of the communicator"):
                link, self._members = rendezvous.join(root, self.rank, member, self.require_health)
                self._exchange = Exchange(link, self.rank, self.size)
                # After this, no rank needs the store.
                self._waits[self._worker] = self._wait_in("its first exchange", time.monotonic())
                self._exchange.move("hello", [NOTHING] * self.size, [NOTHING] * self.size)
            self._waits.clear()
            rendezvous.stop_serving(root)
            ended.set()

        self._worker.submit(join)
        threading.Thread(target=self._watch, args=(closed,), name="HCCL watch", daemon=True).start()
        return ended

    def require_health(self) -> None:
        if self.failure:
            raise Refusal(str(self.failure), self.failure.status)

    def queue(self, call: Collective, stream: int) -> None:
        task = functools.partial(self._run, call, self._backlog.ticket(stream), time.monotonic())
        self._worker.submit(task)

    def as_calls(self, messages: list[Message]) -> list[Collective]:
        """A call for each of these messages, which a chip would start all at once."""
        sent_before = self._sent.copy()
        for message in messages:
            (self._sent if message.sends else self._begun)[message.peer] += 1
        return [
            self._sending(message, self._begun[message.peer])
            if message.sends
            else self._receiving(message, sent_before[message.peer])
            for message in messages
        ]

    def finish(self, *, patient: bool) -> None:
        """Wait until nothing is queued. Unless `patient`, what is still queued fails."""
        if not patient and (self._worker.is_busy or self._outbox.is_busy):
            self._is_abandoned = True
            self._fail(f"the program ended{self._still_waiting()}", HcclStatus.INTERNAL)
        self._worker.join()
        self._outbox.join()

    def _sending(self, message: Message, receives_begun: int) -> Collective:
        def run(ranks: Exchange, text: str) -> None:
            if message.peer == self.rank:
                self._to_self.append(message._replace(data=message.data.copy()))
                return
            transfers = ranks.send(text, message.peer, message.data, receives_begun)
            wait = _Wait(text, time.monotonic(), lambda: [message.peer])
            self._outbox.submit(functools.partial(self._deliver, wait, transfers))

        return Collective(f"HcclSend({message.contents})", run)

    def _deliver(self, wait: _Wait, transfers: list[Transfer]) -> None:
        self._waits[self._outbox] = wait
        with self._failures(wait.call):
            for transfer in transfers:
                transfer.wait()
        self._waits.pop(self._outbox, None)

    def _receiving(self, message: Message, sent_before: int) -> Collective:
        place = relay.users_line() if sent_before else ("", 0)

        def run(ranks: Exchange, text: str) -> None:
            peer, sent_as = message.peer, f"HcclSend({message.contents})"
            if peer == self.rank:
                message.data[:] = self._to_self.popleft().data
            elif ranks.receive(text, peer, message.data, sent_as) < sent_before:
                self._warn_of_crossed_sends(peer, place)

        return Collective(f"HcclRecv({message.contents})", run)

    def _warn_of_crossed_sends(self, peer: int, place: tuple[str, int]) -> None:
        if not self._has_warned:
            self._has_warned = True
            text = (
                f"{self._ranks(sorted([self.rank, peer]))} each send to the other before they "
                "receive. That works here because sends are buffered, but on a chip a send waits "
                "for its receive, so both may hang. Let one of them receive first, or use "
                "batch_isend_irecv"
            )
            journal.note("may_differ", "HcclRecv", cause=text, where="{}:{}".format(*place))
            warnings.warn_explicit(text, relay.ChipMayDifferWarning, *place)

    def _run(self, call: Collective, ticket: int, called_at: float) -> None:
        while not self.failure and not self._backlog.await_turn(ticket, _GLANCE_MS):
            pass
        if not self.failure and self._exchange:
            self._waits[self._worker] = self._wait_in(call.text, called_at)
            with self._failures(call.text), np.errstate(all="ignore"):
                call.run(self._exchange, call.text)
            self._waits.pop(self._worker, None)
        # On a chip, each of these failures shows as a task that times out.
        fault = self.failure and Refusal(str(self.failure), Status.RT_FFTS_PLUS_TIMEOUT)
        self._backlog.finish(ticket, None if self._is_abandoned else fault)

    def _wait_in(self, call: str, since: float) -> _Wait:
        assert self._exchange
        return _Wait(call, since, self._exchange.awaited)

    @contextlib.contextmanager
    def _failures(self, call: str) -> Iterator[None]:
        try:
            yield
        except Disagreement as found:
            ours, theirs = self._ranks([self.rank]), self._ranks([found.peer])
            text = (
                f"the ranks disagree: {ours} calls {found.ours}, but {theirs} calls {found.theirs}"
            )
            # The connections stay, so that the others find the cause and not its effect.
            self._fail(text, HcclStatus.PARA, cut=False)
        except Broken as broken:
            cause = "died, failed or left the communicator"
            self._fail(f"in {call}, {self._ranks(broken.peers)} {cause}", HcclStatus.REMOTE)
        except Refusal as refusal:
            self._fail(str(refusal), refusal.status)
        except Exception as error:
            self._fail(f"in {call}, {type(error).__name__}: {error}", HcclStatus.INTERNAL)

    def _fail(self, cause: str, status: int, *, cut: bool = True) -> None:
        with self._failing:
            if not self.failure:
                self.failure = Refusal(self._said(cause), status)
                # Printed too, since torch_npu's watchdog may end the process before anyone asks.
                sys.stderr.write(f"aclnn-py: {self.failure}\n")
                text = str(self.failure).encode(errors="replace")
                if not self._is_abandoned:
                    self._native.fail_communicator(self.handle, status, text)
            if cut and self._exchange:
                self._exchange.link.cut()

    def _watch(self, closed: Callable[[], object]) -> None:
        told: _Wait | None = None
        while True:
            closing = self._native.await_closing(self.handle, _GLANCE_MS)
            if closing and self._worker.is_busy and not self._worker.becomes_idle(1):
                self._fail(f"it was destroyed{self._still_waiting()}", HcclStatus.INTERNAL)
            if closing and (self.failure or self._outbox.becomes_idle(_GLANCE_MS / 1000)):
                break
            for wait in list(self._waits.values()):
                waited = time.monotonic() - wait.since
                if waited > self._timeout:
                    limit = f"{self._timeout:g} s (HCCL_EXEC_TIMEOUT)"
                    self._fail(f"{self._late(wait)} within {limit}", HcclStatus.TIMEOUT)
                elif wait is not told and waited > 0.5 and waited > 0.8 * shortest_group_timeout():
                    # The watchdog will abort the process, and it names nobody.
                    told, near = wait, f"in {waited:.0f} s, and the group's timeout is near"
                    sys.stderr.write(f"aclnn-py: {self._said(self._late(wait))} {near}\n")
        if self.failure:
            self._fail("", self.failure.status)
        self.finish(patient=True)
        with self._failing:
            if self._exchange:
                self._exchange.link.close()
            self._exchange = None
        self._backlog.end_idle_threads()
        closed()
        self._native.forget_communicator(self.handle)

    def _late(self, wait: _Wait) -> str:
        return f"{self._ranks(wait.peers() or [self.rank])} did not come to {wait.call}"

    def _still_waiting(self) -> str:
        return "".join(f", and {self._late(wait)}" for wait in list(self._waits.values()))

    def _said(self, text: str) -> str:
        name = f" in {self.name!r}" if self.name else ""
        return f"HCCL on {self._ranks([self.rank])}{name}: {text}"

    def _ranks(self, ranks: list[int] | tuple[int, ...]) -> str:
        return rendezvous.ranks_text(ranks, self._members)
