"""What the ranks say to each other. Every collective is a `move`, a `reduce` or both.

A call begins with an envelope to each peer, which says what the call is and holds small data.
Terms are combined in rank order, so every rank gets the same bits in every run.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.emulator.collectives.link import Broken, Link, Transfer
from aclnn_py.operators.kit.parallel import slices

# Writes the combination of two runs of bytes to a third, which may be one of them.
Combine: TypeAlias = Callable[[Array, Array, Array], None]

_COLLECTIVES, _MESSAGES = 0, 1
# The call, the bytes that the sender gives, and those that it expects. For a send, the last is
# the number of receives that the sender had begun.
_HEAD = struct.Struct("112sQQ")
_ENVELOPE = 2048
_SMALL = _ENVELOPE - _HEAD.size
# Bytes that are combined at once. Twice this is all the memory that a reduction needs.
_PIECE = 1 << 21
NOTHING: Array = np.empty(0, np.uint8)


class Disagreement(Exception):
    def __init__(self, peer: int, ours: str, theirs: str) -> None:
        self.peer, self.ours, self.theirs = peer, ours, theirs


class _Envelope(NamedTuple):
    call: str
    gives: int
    number: int
    data: Array


class Exchange:
    """One rank's side. All arrays are of bytes, and lists have an entry for each rank."""

    def __init__(self, link: Link, rank: int, size: int) -> None:
        self.link, self.rank, self.size = link, rank, size
        self._peers = [peer for peer in range(size) if peer != rank]
        self._inbox: dict[int, Array] = {}
        self._awaited: int | None = None

    def awaited(self) -> list[int]:
        """The ranks that the running call waits for. Any thread may ask."""
        absent = [peer for peer, envelope in self._inbox.items() if not envelope[0]]
        return absent or [peer for peer in [self._awaited] if peer is not None]

    def move(self, call: str, outgoing: Sequence[Array], incoming: Sequence[Array]) -> None:
        small = self._agree(call, outgoing, incoming)
        for peer, data in small.items():
            incoming[peer][:] = data
        self._transfer(outgoing, incoming, _SMALL)
        incoming[self.rank][:] = outgoing[self.rank]

    def reduce(self, call: str, outgoing: Sequence[Array], out: Array, combine: Combine) -> None:
        """`out` becomes the combination of what every rank has for this one."""
        terms = {**self._agree(call, outgoing, [out] * self.size), self.rank: outgoing[self.rank]}
        sends = [
            self.link.send(peer, _COLLECTIVES, outgoing[peer][start : start + _PIECE])
            for peer in self._peers
            if outgoing[peer].size > _SMALL
            for start in range(0, outgoing[peer].size, _PIECE)
        ]
        scratch = np.empty((2, min(out.size, _PIECE)), np.uint8)
        for start in range(0, out.size, _PIECE):
            piece = out[start : start + _PIECE]
            total = partial = scratch[0, : piece.size]
            for rank in range(self.size):
                if rank in terms:
                    term = terms[rank][start : start + _PIECE]
                else:
                    term = scratch[min(rank, 1), : piece.size]
                    self._finish([self.link.receive(rank, _COLLECTIVES, term)])
                if rank:
                    combine(total, term, piece if rank == self.size - 1 else partial)
                total = partial if rank else term
            if self.size == 1:
                piece[:] = total
        self._finish(sends)

    def all_reduce(self, call: str, data: Array, out: Array, combine: Combine, width: int) -> None:
        """Each rank combines one share and hands it round, unless an envelope holds it all."""
        if data.size <= _SMALL:
            self.reduce(call, [data] * self.size, out, combine)
            return
        count = data.size // width
        runs = slices(count, block_size=-(-count // self.size))
        shares = [slice(run.start * width, run.stop * width) for run in runs]
        shares += [slice(0)] * (self.size - len(shares))
        own = out[shares[self.rank]]
        self.reduce(call, [data[share] for share in shares], own, combine)
        self._transfer([own] * self.size, [out[share] for share in shares], 0)

    def send(self, call: str, peer: int, data: Array, receives_begun: int) -> list[Transfer]:
        """Begin to send a copy, and return at once."""
        parts = [
            _sealed(call, data, receives_begun),
            *([data.copy()] if data.size > _SMALL else []),
        ]
        return [self.link.send(peer, _MESSAGES, part) for part in parts]

    def receive(self, call: str, peer: int, out: Array, sent_as: str) -> int:
        """Returns the number of receives that the peer had begun when it sent this."""
        raw = np.empty(_ENVELOPE, np.uint8)
        self._finish([self.link.receive(peer, _MESSAGES, raw)])
        envelope = _opened(raw)
        if envelope.call != sent_as:
            raise Disagreement(peer, call, envelope.call)
        if out.size > _SMALL:
            self._finish([self.link.receive(peer, _MESSAGES, out)])
        else:
            out[:] = envelope.data
        return envelope.number

    def _agree(
        self, call: str, outgoing: Sequence[Array], incoming: Sequence[Array]
    ) -> dict[int, Array]:
        """Swap envelopes, and return the data that came in them."""
        link = self.link
        self._inbox = inbox = {peer: np.zeros(_ENVELOPE, np.uint8) for peer in self._peers}
        transfers = [link.receive(peer, _COLLECTIVES, raw) for peer, raw in inbox.items()]
        for peer in inbox:
            sealed = _sealed(call, outgoing[peer], incoming[peer].size)
            transfers.append(link.send(peer, _COLLECTIVES, sealed))
        self._finish(transfers)
        theirs = {peer: _opened(raw) for peer, raw in inbox.items()}
        for peer, envelope in theirs.items():
            if envelope.call != call:
                raise Disagreement(peer, call, envelope.call)
        for peer, (_, gives, expects, _) in theirs.items():
            if (gives, expects) != (incoming[peer].size, outgoing[peer].size):
                side = f"{call}, giving the other {{}} bytes and expecting {{}}".format
                ours = side(outgoing[peer].size, incoming[peer].size)
                raise Disagreement(peer, ours, side(gives, expects))
        return {peer: each.data for peer, each in theirs.items() if each.gives <= _SMALL}

    def _transfer(self, outgoing: Sequence[Array], incoming: Sequence[Array], above: int) -> None:
        sides = (self.link.receive, incoming), (self.link.send, outgoing)
        self._finish(
            [
                begin(peer, _COLLECTIVES, data[peer])
                for begin, data in sides
                for peer in self._peers
                if data[peer].size > above
            ]
        )

    def _finish(self, transfers: list[Transfer]) -> None:
        if gone := {transfer.peer for transfer in transfers if transfer.failed_at_once}:
            raise Broken(*sorted(gone))
        for transfer in transfers:
            self._awaited = transfer.peer
            transfer.wait()
        self._awaited = None


def _sealed(call: str, data: Array, number: int) -> Array:
    raw = np.zeros(_ENVELOPE, np.uint8)
    _HEAD.pack_into(raw.data, 0, call.encode(), data.size, number)
    if data.size <= _SMALL:
        raw[_HEAD.size : _HEAD.size + data.size] = data
    return raw


def _opened(raw: Array) -> _Envelope:
    call, gives, number = _HEAD.unpack_from(raw.data)
    data = raw[_HEAD.size : _HEAD.size + gives]
    return _Envelope(call.rstrip(b"\0").decode(errors="replace"), gives, number, data)
