"""What `memtest` writes: 64-bit words that follow from their position, so none need be kept."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import numpy.typing as npt

Words: TypeAlias = npt.NDArray[np.uint64]
# From the number of the first word, how many words there are, and the number of the round.
Pattern: TypeAlias = Callable[[int, int, int], Words]

WORD_BYTES = 8
# Multiplying by an odd number can be undone. A word with a wrong bit then names no position.
_SPREAD = 0x9E3779B97F4A7C15
_GATHER = pow(_SPREAD, -1, 1 << 64)


def addresses(first: int, count: int, round_number: int) -> Words:
    return np.arange(first + 1, first + 1 + count, dtype=np.uint64) * np.uint64(_SPREAD)


def positions_named_by(words: Words) -> Words:
    """The numbers of the words to which `addresses` gives these values."""
    return words * np.uint64(_GATHER) - np.uint64(1)


def walking_ones(first: int, count: int, round_number: int) -> Words:
    """The bit moves on from word to word, and from round to round."""
    shifts = (np.arange(64) + (first + round_number) % 64) % 64
    return np.tile(np.uint64(1) << shifts.astype(np.uint64), -(-count // 64))[:count]


def random_words(first: int, count: int, round_number: int) -> Words:
    return np.random.SFC64([first, round_number]).random_raw(count)


def _inverted(pattern: Pattern) -> Pattern:
    return lambda *position: ~pattern(*position)


# The first two alone give every bit both values, and every word a value of its own.
PATTERNS: dict[str, Pattern] = {
    "addresses": addresses,
    "inverted addresses": _inverted(addresses),
    "random": random_words,
    "walking ones": walking_ones,
    "walking zeros": _inverted(walking_ones),
}
