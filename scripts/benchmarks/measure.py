"""Timing rivals side by side, and handing the rows to the parent process."""

import json
import time
import timeit
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    group: str
    name: str
    ours: float
    peer: float
    unit: str = "s"
    # The largest ratio that meets the target; None where only the group's mean has one.
    limit: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.peer


def emit(row: Row) -> None:
    print("row", json.dumps(row), flush=True)


def race(*rivals: Callable[[], object], rounds: int = 5, seconds: float = 0.05) -> list[float]:
    """Each rival's best time per call.

    They take turns, so that a busy moment cannot favour one. A turn lasts about `seconds` and has
    several timings, as the first may still compete with the spinning threads of the rival before.
    """
    numbers = []
    for rival in rivals:
        rival()
        once = min(timeit.repeat(rival, number=1, repeat=2))
        numbers.append(max(1, int(0.002 / once)))
    best = [float("inf")] * len(rivals)
    for _ in range(rounds):
        for index, (rival, number) in enumerate(zip(rivals, numbers, strict=True)):
            end, timings = time.perf_counter() + seconds, 0
            while timings < 2 or time.perf_counter() < end:
                best[index] = min(best[index], timeit.timeit(rival, number=number) / number)
                timings += 1
    return best
