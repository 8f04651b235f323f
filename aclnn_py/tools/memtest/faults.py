"""Turns words that came back wrong into faults that a person can act on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from aclnn_py.tools.memtest.patterns import WORD_BYTES, Words, positions_named_by

MAX_LISTED = 32


@dataclass
class Fault:
    """`offset` counts bytes from the start of the tested memory; `address` is the device's.

    Of "bits" and "unstable", `bits` are the byte's wrong ones, from 0 to 7; "unstable" says that a
    second read gave something else. Of an "alias", the `bytes` from `offset` on held what was
    written from `alias_of` on, and `bits` are those in which the two offsets differ.
    """

    kind: Literal["bits", "unstable", "alias"]
    offset: int
    address: int
    pattern: str
    bits: list[int] = field(default_factory=list)
    bytes: int = 1
    written: int | None = None
    read: int | None = None
    alias_of: int | None = None

    def __str__(self) -> str:
        where = f"offset {self.offset:#x} ({self.offset:,}; address {self.address:#x})"
        bits = f"bit{'s' * (len(self.bits) > 1)} {', '.join(map(str, self.bits))}"
        if self.kind == "alias":
            return (
                f"{where}: aliased addresses. {self.bytes:,} bytes hold what was written at "
                f"offset {self.alias_of:#x}; the offsets differ in {bits}"
            )
        seen = f"wrote {self.written:#04x}, read {self.read:#04x}, with the pattern {self.pattern}"
        doubt = ". A second read differed, so the link may be at fault"
        return f"{where}: {bits} wrong; {seen}{doubt * (self.kind == 'unstable')}"


class Faults:
    """The first faults of one card. `wrong_bytes` counts every wrong read."""

    def __init__(self) -> None:
        self.listed: list[Fault] = []
        self.wrong_bytes = 0

    def add_aliases(self, offset: int, address: int, want: Words, got: Words, span: int) -> None:
        """For the pattern "addresses", which has been written over the first `span` bytes."""
        named = positions_named_by(got)
        (words,) = np.nonzero((got != want) & (named < span // WORD_BYTES))
        sources = named[words].astype(np.int64)
        breaks = np.flatnonzero((np.diff(words) != 1) | (np.diff(sources) != 1)) + 1
        ends = [*breaks[:MAX_LISTED].tolist(), len(words)] if len(words) else []
        for start, end in zip([0, *ends], ends[:MAX_LISTED], strict=False):
            at, source = int(words[start]) * WORD_BYTES, int(sources[start]) * WORD_BYTES
            self._add_alias(offset + at, address + at, (end - start) * WORD_BYTES, source)

    def add_bits(
        self, offset: int, address: int, pattern: str, want: Words, got: Words, again: Words
    ) -> None:
        written, read, reread = (words.view(np.uint8) for words in (want, got, again))
        is_wrong = written != read
        self.wrong_bytes += int(np.count_nonzero(is_wrong))
        for alias in (each for each in self.listed if each.kind == "alias"):
            start = alias.offset - offset
            is_wrong[max(start, 0) : max(start + alias.bytes, 0)] = False
        known = {each.offset: each for each in self.listed}
        for at in np.flatnonzero(is_wrong)[: 2 * MAX_LISTED].tolist():
            fault = known.get(offset + at)
            if fault is None:
                fault = Fault("bits", offset + at, address + at, pattern)
                fault.kind = "bits" if read[at] == reread[at] else "unstable"
                fault.written, fault.read = int(written[at]), int(read[at])
                self._add(fault)
            fault.bits = sorted({*fault.bits, *_bits_of(int(written[at] ^ read[at]))})

    def _add_alias(self, offset: int, address: int, size: int, source: int) -> None:
        for known in self.listed:
            is_parallel = (
                known.alias_of is not None and known.alias_of - known.offset == source - offset
            )
            if is_parallel and known.offset <= offset <= known.offset + known.bytes:
                known.bytes = max(known.bytes, offset + size - known.offset)
                return
        bits = _bits_of(offset ^ source)
        self._add(Fault("alias", offset, address, "addresses", bits, size, alias_of=source))

    def _add(self, fault: Fault) -> None:
        if len(self.listed) < MAX_LISTED:
            self.listed.append(fault)


def _bits_of(number: int) -> list[int]:
    return [bit for bit in range(number.bit_length()) if number >> bit & 1]
