"""Times and verifies copies over one card's links, in a worker process."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.binding.tensor import Tensor
from aclnn_py.tools import timing
from aclnn_py.tools.workers.machine import CardService
from aclnn_py.tools.workers.serving import announce

_FILLS = (0x00, 0xFF, 0x55, 0xAA)


class Copier(CardService):
    """Each copy is verified, outside its time, and has other data than the copy before."""

    def host_link(self, pinned: bool, size: int, repeat: int) -> Iterator[dict[str, Any]]:
        """The figures of the way to the card, and then of the way back."""
        announce("allocating")
        tensor = self.device.empty(size, "uint8")
        sent, received = (
            self.device.empty_pinned(size, "uint8") if pinned else np.empty(size, np.uint8)
            for _ in range(2)
        )
        # The card fills its memory by itself, so whatever is wrong here happened on the way back.
        back = _Link(size)
        for value in _FILLS:
            announce("copying to the host")
            _fill(tensor, value)
            sent[:], received[:] = value, value ^ 0xFF
            back.verify(sent, tensor.numpy(out=received))
        there = _Link(size)
        for data in _payloads(size, repeat):
            sent[:] = data
            there.time("copying from the host", lambda: tensor.copy_from(sent))
            back.time("copying to the host", lambda: tensor.numpy(out=received))
            if not np.array_equal(sent, received):
                reads_alike = np.array_equal(received, tensor.numpy())
                (there if reads_alike and not back.wrong_bytes else back).verify(sent, received)
        yield there.figures() | ({"verified": False} if back.wrong_bytes else {})
        yield back.figures()

    def peer_link(self, peer: int, size: int, repeat: int) -> Iterator[dict[str, Any]]:
        other = self.open_device(peer)
        announce("allocating")
        source, target = self.device.empty(size, "uint8"), other.empty(size, "uint8")
        received, link = np.empty(size, np.uint8), _Link(size)

        def copy() -> None:
            target.copy_from(source)
            self.device.synchronize()
            other.synchronize()

        for data in _payloads(size, repeat):
            announce("copying from the host")
            source.copy_from(data)
            link.time(f"copying to device {peer}", copy)
            announce(f"copying from device {peer} to the host")
            link.verify(data, target.numpy(out=received))
        yield link.figures()


class _Link:
    def __init__(self, size: int) -> None:
        self.wrong_bytes = 0
        self._size = size
        self._first_wrong = ""
        self._microseconds: list[float] = []

    def time(self, doing: str, copy: Callable[[], object]) -> None:
        announce(doing)
        started = time.perf_counter()
        copy()
        self._microseconds.append((time.perf_counter() - started) * 1e6)

    def verify(self, sent: Array, received: Array) -> None:
        is_wrong = sent != received
        if not self.wrong_bytes and is_wrong.any():
            at = int(is_wrong.argmax())
            self._first_wrong = f"at offset {at:,}, {sent[at]:#04x} arrived as {received[at]:#04x}"
        self.wrong_bytes += int(np.count_nonzero(is_wrong))

    def figures(self) -> dict[str, Any]:
        figures = timing.summarise(self._microseconds[1:])  # The first copy warms up.
        error = f"it corrupts data: {self.wrong_bytes:,} bytes were wrong; {self._first_wrong}"
        return {
            **figures,
            "throughput": self._size / figures["latency_us"] / 1e3,
            "unit": "GB/s",
            "verified": not self.wrong_bytes,
            "wrong_bytes": self.wrong_bytes,
            "error": error if self.wrong_bytes else None,
        }


def _payloads(size: int, repeat: int) -> Iterator[Array]:
    data = np.random.SFC64().random_raw(size // 8).view(np.uint8)
    for _ in range(1 + repeat):
        data += 0x55  # changes every byte
        yield data


def _fill(tensor: Tensor, value: int) -> None:
    context = tensor._card.context
    with context.bound():
        context.call("aclrtMemset", tensor.address, tensor.nbytes, value, tensor.nbytes)
