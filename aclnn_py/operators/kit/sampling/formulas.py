"""Float64 formulas that references are made of. They share nothing with the kernels."""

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


def backward_of(function: Callable[..., Any]) -> Callable[..., Any]:
    """Of a smooth function, from the function itself: by a step along the imaginary axis."""
    return lambda grad, x, *settings: grad * function(x + 1e-30j, *settings).imag * 1e30


def tanh_gelu(x: Any) -> Any:
    return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def gelu(x: Any, approximate: int) -> Any:
    return tanh_gelu(x) if approximate == 1 else x * erfc(-x / math.sqrt(2)) / 2


def gelu_backward(grad: Any, x: Any, approximate: str) -> Any:
    if approximate == "tanh":
        return backward_of(tanh_gelu)(grad, x)
    density = np.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    return grad * (erfc(-x / math.sqrt(2)) / 2 + x * density)


def fast_gelu(x: Any) -> Any:
    return x * logistic(1.702 * x)


def silu(x: Any) -> Any:
    return x * logistic(x)


def given_or(value: Any, default: Any) -> Any:
    return default if value is None else value
