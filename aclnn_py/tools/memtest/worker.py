"""Writes the patterns over one card's memory and reads them back, in a worker process."""

from __future__ import annotations

import contextlib
import itertools
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.errors import AclError
from aclnn_py.binding.pool import OUT_OF_MEMORY
from aclnn_py.binding.tensor import Tensor
from aclnn_py.tools.memtest.faults import Fault, Faults
from aclnn_py.tools.memtest.patterns import PATTERNS, WORD_BYTES
from aclnn_py.tools.output import CommandError
from aclnn_py.tools.workers.machine import CardService
from aclnn_py.tools.workers.serving import announce

_CHUNK_BYTES = 8 << 20
_SMALLEST_BLOCK = 2 << 20
# The runtime needs some memory of its own, to copy at all.
_LARGEST_RESERVE = 256 << 20
_HUGE_PAGES_FIRST = 0
# However little time there is, this many patterns are verified: see PATTERNS.
_ESSENTIAL_PATTERNS = 2


@dataclass
class Progress:
    """`tested_bytes` have had both values in every bit. `done` is the share of the work."""

    free_bytes: int = 0
    tested_bytes: int = 0
    verified_bytes: int = 0
    wrong_bytes: int = 0
    rounds: int = 0
    patterns: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    doing: str = "opening"
    done: float = 0.0


class MemoryTest(CardService):
    def run(self, limit: int | None, rounds: int, duration: float | None) -> Iterator[Progress]:
        """With a `duration`, there are as many rounds as fit."""
        announce("asking for the free memory")
        free = self.device.memory_info().free
        size = min(limit or free, free - min(free // 16, _LARGEST_RESERVE))
        self._faults = Faults()
        self._progress = progress = Progress(free, faults=self._faults.listed)
        with contextlib.ExitStack() as blocks:
            chunks = list(self._allocate(size // WORD_BYTES * WORD_BYTES, blocks))
            if not chunks:
                raise CommandError(f"no memory could be allocated, of {free:,} free bytes")
            self._buffer = self.device.empty_pinned(max(len(t) for _, t in chunks), "uint64")
            started, seconds = time.monotonic(), duration or math.inf
            passes = itertools.count() if duration else range(rounds * len(PATTERNS))
            for number in passes:
                now = time.monotonic()
                left = started + seconds - now
                if left <= 0 and number >= _ESSENTIAL_PATTERNS:
                    break
                # What is written must be read as well, and the first pattern is followed by its
                # inverse over the same memory.
                write_until = now + {0: left / 4, 1: math.inf}.get(number, left / 2)
                for share in self._pass(chunks, number, write_until):
                    by_time = (time.monotonic() - started) / seconds
                    by_work = (number + share) / (rounds * len(PATTERNS))
                    progress.done = min(by_time if duration else by_work, 1)
                    yield progress
            announce("freeing the memory")
        yield progress

    def _pass(
        self, chunks: list[tuple[int, Tensor]], number: int, write_until: float
    ) -> Iterator[float]:
        """Write one pattern, and only then read it, so that neither caches nor aliases can hide."""
        round_number, position = divmod(number, len(PATTERNS))
        name, pattern = list(PATTERNS.items())[position]
        progress, written = self._progress, []
        for offset, chunk in chunks:
            progress.doing = f"writing {name}"
            announce(f"writing {name} at offset {offset:#x}")
            buffer = self._buffer[: len(chunk)]
            buffer[:] = pattern(offset // WORD_BYTES, len(chunk), round_number)
            chunk.copy_from(buffer)
            written.append((offset, chunk))
            yield len(written) / len(chunks) / 2
            if time.monotonic() > write_until:
                break
        span = sum(chunk.nbytes for _, chunk in written)
        for count, (offset, chunk) in enumerate(written, 1):
            progress.doing = f"reading {name}"
            announce(f"reading {name} at offset {offset:#x}")
            want = pattern(offset // WORD_BYTES, len(chunk), round_number)
            got = chunk.numpy(out=self._buffer[: len(chunk)])
            if not np.array_equal(want, got):
                if name == "addresses":
                    self._faults.add_aliases(offset, chunk.address, want, got, span)
                self._faults.add_bits(offset, chunk.address, name, want, got, chunk.numpy())
                progress.wrong_bytes = self._faults.wrong_bytes
            progress.verified_bytes += chunk.nbytes
            progress.tested_bytes += chunk.nbytes * (number == _ESSENTIAL_PATTERNS - 1)
            yield 0.5 + count / len(written) / 2
        if number == 0:
            del chunks[len(written) :]
        if len(written) == len(chunks):
            progress.patterns += [name] * (not round_number)
            progress.rounds += position == len(PATTERNS) - 1

    def _allocate(self, size: int, blocks: contextlib.ExitStack) -> Iterator[tuple[int, Tensor]]:
        """Chunks with their offsets. The pool would pad each block with memory that none reads."""
        context, offset, block_size = self.device._card.context, 0, size
        while block_size := min(block_size, size - offset):
            announce(f"allocating {block_size:,} bytes")
            try:
                with context.bound():
                    address = context.create("aclrtMalloc", block_size, _HUGE_PAGES_FIRST)
            except AclError as error:
                if error.status not in OUT_OF_MEMORY:
                    raise
                block_size = block_size // 2 // _SMALLEST_BLOCK * _SMALLEST_BLOCK
                continue
            blocks.callback(self._free, address)
            for start in range(0, block_size, _CHUNK_BYTES):
                words = min(_CHUNK_BYTES, block_size - start) // WORD_BYTES
                chunk = self.device.wrap(address + start, TensorSpec((words,), "uint64"))
                yield offset + start, chunk
            offset += block_size

    def _free(self, address: int) -> None:
        context = self.device._card.context
        with context.bound():
            context.call("aclrtFree", address)
