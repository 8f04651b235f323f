"""Float64 references that more than one table uses."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

erf = np.vectorize(math.erf, otypes=[float])
erfc = np.vectorize(math.erfc, otypes=[float])


def logistic(x: Any) -> Any:
    return 1 / (1 + np.exp(-x))


def sign(x: Any) -> Any:
    return x / abs(x) if np.iscomplexobj(x) else np.select([x > 0, x < 0], [1, -1], 0)


def lerp(start: Any, end: Any, weight: Any) -> Any:
    return (1 - weight) * start + weight * end
