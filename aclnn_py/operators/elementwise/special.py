"""Special functions that NumPy lacks.

The polynomials are our own fits to the C library's erfc, good to float32. Float64 needs more, and
is rare enough on an NPU to be left to that library, an element at a time.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from aclnn_py.abi.dtypes import Array

# atanh(erf(x)) / x as a polynomial in x * x. The relative error of erf is below 1e-7.
_ERF = (
    *(1.12837927, 0.102769056, -0.000191830501, -0.000619785098),
    *(8.76375512e-05, -5.66852045e-06, 1.41855189e-07),
)
# log(erfc(x) / t) + x * x as a polynomial in t = 2 / (2 + x), to 6e-10 for x in 0..10.5.
_ERFC = (
    *(-1.26550445718, 0.999732811392, 0.379156229064, 0.0451770627743, 0.144255704641),
    *(-1.10418988663, 2.74225756449, -5.89239937348, 8.71125270002, -8.02916449933),
    *(4.48094760857, -1.40159922447, 0.190077760671),
)
_HALF_ROOT_PI = math.sqrt(math.pi) / 2


def _polynomial(coefficients: Sequence[float], x: Array) -> Array:
    total: Array = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total += coefficient
        total *= x
    total += coefficients[0]
    return total


def _each(function: Callable[[float], float], x: Array) -> Array:
    values = np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size)
    return values.reshape(x.shape).astype(x.dtype)


def erf(x: Array) -> Array:
    if x.dtype == np.float64:
        return _each(math.erf, x)
    inner = _polynomial(_ERF, x * x)
    inner *= x
    np.tanh(inner, out=inner)
    return inner


def _upper_tail(x: Array) -> Array:
    """erfc of float64 values that are not negative."""
    t = 2 / (2 + x)
    tail: Array = t * np.exp(_polynomial(_ERFC, t) - x * x)
    return tail


def erfc(x: Array) -> Array:
    if x.dtype == np.float64:
        return _each(math.erfc, x)
    tail = _upper_tail(np.abs(x, dtype=np.float64))
    return np.where(x < 0, 2 - tail, tail).astype(x.dtype)


def erfinv(y: Array) -> Array:
    size = np.abs(y, dtype=np.float64)
    # Winitzki's estimate is within 0.2%, and each of Halley's steps triples the digits.
    log = np.log1p(-size * size)
    half = 2 / (math.pi * 0.147) + log / 2
    x = np.sqrt(np.sqrt(half * half - log / 0.147) - half)
    for _ in range(2):
        step = (_upper_tail(x) - (1 - size)) * _HALF_ROOT_PI * np.exp(x * x)
        x += step / (1 - x * step)
    # Near zero, 1 - erfc has lost its digits, and the series is short.
    series = _polynomial((1, math.pi / 12, 7 * math.pi**2 / 480), size * size)
    x = np.where(size < 0.05, _HALF_ROOT_PI * size * series, x)
    signed: Array = np.copysign(np.where(size == 1, np.inf, x), y)
    return signed.astype(y.dtype)


def _lgamma_or_infinity(x: float) -> float:
    try:
        return math.lgamma(x)
    except (ValueError, OverflowError):  # a pole, or a huge argument
        return math.inf


def lgamma(x: Array) -> Array:
    return _each(_lgamma_or_infinity, x)


def sigmoid(x: Array) -> Array:
    denominator: Array = np.exp(-x)
    denominator += 1
    np.divide(1, denominator, out=denominator)
    return denominator


def log1p_exp(x: Array) -> Array:
    """log(1 + exp(x)), without overflow."""
    result: Array = np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))
    return result
