"""A watched job's collectives. A preflight moves only small ones, and may have no other rank."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.emulator.collectives import rendezvous
from aclnn_py.emulator.collectives.api import Hccl
from aclnn_py.emulator.collectives.calls import Caller, Collective, Message, Work
from aclnn_py.emulator.collectives.communicator import Communicator
from aclnn_py.emulator.collectives.exchange import NOTHING, Combine, Exchange
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.emulator.watch import journal, orders
from aclnn_py.emulator.watch.sketch import SMALL
from aclnn_py.emulator.watch.watcher import note_failure
from aclnn_py.operators.kit.refusal import Refusal

_NO_ROOT = b"aclnn-py 127.0.0.1 0".ljust(rendezvous.ROOT_INFO_BYTES, b"\0")


class WatchedHccl(Hccl):
    def __init__(self, native: Native, runtime: DropInRuntime) -> None:
        super().__init__(native, runtime)
        self._is_preflight = bool(orders().preflight)
        if orders().world_size:
            self._new_communicator, self._new_root_info = LoneCommunicator, lambda: _NO_ROOT

    def _plan(self, name: str, caller: Caller, arguments: dict[str, int]) -> Work:
        journal.note("operators", name)
        noting = _Noting(caller)
        try:
            work = super()._plan(name, noting, arguments)
        except Refusal as refusal:
            counts = [f"{key} {n}" for key, n in arguments.items() if key.lower().endswith("count")]
            note_failure(name, ", ".join(counts), refusal)
            if not self._is_preflight:
                raise
            work = []
        if not self._is_preflight:
            return work
        is_root = name == "HcclBroadcast" and arguments["root"] == caller.rank
        for address, size in noting.received if caller.size > 1 and not is_root else ():
            self._native.forget(address, size, size > SMALL)
        return [_abridged(part) for part in work]


class _Noting:
    """A caller that notes the address and size of each buffer that a call writes."""

    def __init__(self, caller: Caller) -> None:
        self.chip, self.rank, self.size = caller.chip, caller.rank, caller.size
        self.received: list[tuple[int, int]] = []
        self._caller = caller

    def buffer(self, name: str, address: int, count: int, dtype: DType) -> Array:
        data = self._caller.buffer(name, address, count, dtype)
        if name != "sendBuf" and count:
            self.received.append((address, data.size))
        return data

    def host_bytes(self, name: str, address: int, size: int) -> bytes:
        return self._caller.host_bytes(name, address, size)


def _abridged(work: Collective | Message) -> Collective | Message:
    if isinstance(work, Message):
        return work._replace(data=_if_small(work.data))
    abridged: Any = _Abridged
    return work._replace(run=lambda ranks, text: work.run(abridged(ranks), text))


def _if_small(data: Array, parts: int = 1) -> Array:
    return data if data.size * parts <= SMALL else NOTHING


class _Abridged:
    """An exchange that leaves large parts out. Both ends of a part know its size, so they agree."""

    def __init__(self, ranks: Exchange) -> None:
        self._ranks = ranks

    def move(self, call: str, outgoing: Sequence[Array], incoming: Sequence[Array]) -> None:
        self._ranks.move(call, self._small(outgoing), self._small(incoming))

    def reduce(self, call: str, outgoing: Sequence[Array], out: Array, combine: Combine) -> None:
        self._ranks.reduce(call, self._small(outgoing), _if_small(out, len(outgoing)), combine)

    def all_reduce(self, call: str, data: Array, out: Array, combine: Combine, width: int) -> None:
        self._ranks.all_reduce(call, _if_small(data), _if_small(out), combine, width)

    def _small(self, parts: Sequence[Array]) -> list[Array]:
        return [_if_small(part, len(parts)) for part in parts]


class _Mirror:
    """An exchange in which every other rank gives what this one does."""

    def __init__(self, rank: int, size: int) -> None:
        self._rank, self._size = rank, size

    def move(self, call: str, outgoing: Sequence[Array], incoming: Sequence[Array]) -> None:
        own = outgoing[self._rank]
        for part in incoming:
            part[:] = own if part.size == own.size else 0

    def reduce(self, call: str, outgoing: Sequence[Array], out: Array, combine: Combine) -> None:
        self.all_reduce(call, outgoing[self._rank], out, combine, 0)

    def all_reduce(self, call: str, data: Array, out: Array, combine: Combine, width: int) -> None:
        own = data.copy()
        out[:] = own
        for digit in f"{self._size:b}"[1:]:
            combine(out, out, out)
            if digit == "1":
                combine(out, own, out)


class LoneCommunicator(Communicator):
    """One rank whose peers do not exist. Its calls are done as soon as they are queued."""

    def start(self, root: rendezvous.Root, closed: Callable[[], object]) -> threading.Event:
        threading.Thread(target=self._watch, args=(closed,), name="HCCL watch", daemon=True).start()
        ended = threading.Event()
        ended.set()
        return ended

    def queue(self, call: Collective, stream: int) -> None:
        mirror: Any = _Mirror(self.rank, self.size)
        with self._failures(call.text), np.errstate(all="ignore"):
            call.run(mirror, call.text)

    def as_calls(self, messages: list[Message]) -> list[Collective]:
        def as_call(message: Message) -> Collective:
            text = f"{'HcclSend' if message.sends else 'HcclRecv'}({message.contents})"
            return Collective(text, lambda *_: None if message.sends else message.data.fill(0))

        return list(map(as_call, messages))
