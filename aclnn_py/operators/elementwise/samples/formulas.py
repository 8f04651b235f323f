"""Float64 references that more than one table uses."""

from __future__ import annotations

import math
from collections.abc import Callable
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


def larger(x: Any, y: Any) -> Any:
    return np.where((x > y) | (x != x), x, y)


def smaller(x: Any, y: Any) -> Any:
    return np.where((x < y) | (x != x), x, y)


def add_product(x: Any, y: Any, z: Any, value: Any) -> Any:
    return x + value * (y * z)


def add_quotient(x: Any, y: Any, z: Any, value: Any) -> Any:
    return x + value * (y / z)


def gradient(function: Callable[..., Any]) -> Callable[..., Any]:
    """Of a smooth function, from the function itself: by a step along the imaginary axis."""
    return lambda grad, x, *settings: grad * function(x + 1e-30j, *settings).imag * 1e30
