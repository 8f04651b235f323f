"""When one time is longer than another beyond the noise. `bench` and `compare` share the rule.

Noise only ever adds time. So the fastest call of the one is held against a usual call of the other.
"""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from typing import Any

MARGIN = 0.15
# A launch alone varies by this much from process to process.
_LEAST_MICROSECONDS = 20


def summarise(microseconds: Sequence[float]) -> dict[str, Any]:
    """The median, and as its multiples the fastest time and the upper quartile."""
    ordered = sorted(microseconds)
    median = statistics.median(ordered)
    bounds = ordered[0], ordered[len(ordered) * 3 // 4]
    return {"latency_us": median, "spread": [each / median if median else 1 for each in bounds]}


def fastest(figures: Mapping[str, Any]) -> float:
    return float(figures["latency_us"] * figures["spread"][0])


def upper_quartile(figures: Mapping[str, Any]) -> float:
    return float(figures["latency_us"] * figures["spread"][1])


def exceeds(microseconds: float, usual: float, margin: float = MARGIN) -> bool:
    return microseconds > max(usual * (1 + margin), usual + _LEAST_MICROSECONDS)
