"""Times one job on several cards side by side, and finds those that are slower than their peers."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools import timing
from aclnn_py.tools.output import CommandError
from aclnn_py.tools.workers.cards import Card, Cards

Figures: TypeAlias = dict[Card, dict[str, Any]]

# A card is slow only if it is in every one of this many rounds.
ROUNDS = 3


class Job(NamedTuple):
    """`work` is a built-in workload's name, or a case."""

    work: str | Case
    dtype: str
    size: str
    repeat: int


def time_side_by_side(cards: Cards, job: Job, some: Iterable[Card]) -> Figures:
    """Each card's figures, or its "error"."""
    prepared = cards.side_by_side(lambda card: card.ask("prepare", *job[:3]), some)
    ready = [card for card, error in prepared.items() if error is None]
    timed = cards.side_by_side(lambda card: card.ask("time", job.repeat), ready)
    figures: Figures = {}
    for card, outcome in (prepared | timed).items():
        if isinstance(outcome, CommandError):
            figures[card] = {"error": str(outcome)}
        else:
            figures[card] = {"error": None, **outcome}
            card.note_success()
    return figures


def find_slow(cards: Cards, job: Job, first: Figures) -> dict[Card, float]:
    """The slow cards, with how many times their peers' latency they take.

    A card that throttles is slow only while all work. A busy host hides a slow card unless each
    works alone. So both are tried.
    """
    timed = [card for card, figures in first.items() if not figures["error"]]

    def together() -> Figures:
        return time_side_by_side(cards, job, timed)

    def alone() -> Figures:
        return {card: time_side_by_side(cards, job, [card])[card] for card in timed}

    slow = _confirmed(cards, _slower(first, _median), together, ROUNDS - 1)
    doubtful = _slower(first, timing.fastest)
    rest = {card: ratio for card, ratio in doubtful.items() if card not in slow}
    return slow | _confirmed(cards, rest, alone, ROUNDS)


def _confirmed(
    cards: Cards, suspects: dict[Card, float], measure: Callable[[], Figures], rounds: int
) -> dict[Card, float]:
    for left in reversed(range(rounds)):
        if not suspects:
            break
        if not left:  # Where its memory lies can make one process slower than the next.
            cards.release(suspects)
        slower = _slower(measure(), _median)
        suspects = {card: ratio for card, ratio in slower.items() if card in suspects}
    return suspects


def _slower(figures: Figures, usual: Callable[[Mapping[str, Any]], float]) -> dict[Card, float]:
    timed = {card: each for card, each in figures.items() if not each["error"]}
    slower = {}
    for card, own in timed.items():
        peers = [each for other, each in timed.items() if other is not card]
        if peers and timing.exceeds(timing.fastest(own), statistics.median_low(map(usual, peers))):
            slower[card] = _median(own) / max(statistics.median_low(map(_median, peers)), 1e-3)
    return slower


def _median(figures: Mapping[str, Any]) -> float:
    return float(figures["latency_us"])
