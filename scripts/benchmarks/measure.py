"""Timing rivals side by side, and handing the rows to the parent process."""

import json
import os
import time
import timeit
from collections.abc import Callable
from typing import NamedTuple

ROUNDS = int(os.environ.get("BENCHMARK_ROUNDS", 15))
_MOST_SECONDS = ROUNDS / 3


class Row(NamedTuple):
    group: str
    name: str
    ours: float
    peer: float
    unit: str = "s"
    # The largest ratio that meets the target; None where only the group's mean has one.
    limit: float | None = None
    # The ratio without the C extension, where that was measured too.
    without: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.peer


def emit(row: Row) -> None:
    print("row", json.dumps(row), flush=True)


def race(*rivals: Callable[[], object], rounds: int = ROUNDS, seconds: float = 0.05) -> list[float]:
    """Each rival's best time per call.

    They take turns, so that a busy moment cannot favour one. A turn lasts about `seconds` and has
    several timings, as the first may still compete with the spinning threads of the rival before.
    A rival that has used up `_MOST_SECONDS` takes no more turns.
    """
    best = [timeit.timeit(rival, number=1) for rival in rivals]
    spent = list(best)
    for _ in range(rounds):
        for index, rival in enumerate(rivals):
            number = max(1, int(0.002 / best[index]))
            end, timings = time.perf_counter() + seconds, 0
            while spent[index] < _MOST_SECONDS and (timings < 2 or time.perf_counter() < end):
                taken = timeit.timeit(rival, number=number)
                best[index] = min(best[index], taken / number)
                spent[index] += taken
                timings += 1
    return best
