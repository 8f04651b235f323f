"""Special functions that NumPy lacks.

The polynomials are our own fits to the C library's erfc and its inverse, good to float32.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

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
# erfinv(y) / y as a polynomial in log(3 - log(1 - y * y)) - 2, to 2e-8 for float32 values of y.
_ERFINV = (
    *(1.9465194543, 1.6453175621, 0.4208113138, -0.14447199328, 0.077482048721),
    *(0.12278449749, -0.092827012676, -0.078596579964, 0.08415993706, 0.051177410337),
    *(-0.063865262307, -0.029965704231, 0.038582517054, 0.013142825136, -0.01583723709),
    *(-0.0032595931495, 0.0031623329294, 0.00022042829473),
)
# Float64 takes a Taylor series at the nearest of these nodes. Past them, erfc is 2 or 0.
_STEP, _FIRST, _LAST, _TERMS = 2.0**-8, -6, 28, 11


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


@functools.cache
def _series(function: Callable[[float], float]) -> Array:
    """The Taylor coefficients of erf or erfc, a column for each node, by Hermite's rule."""
    nodes = np.arange(_FIRST, _LAST + _STEP, _STEP)
    slopes = np.exp(-nodes * nodes) * (2 if function is math.erf else -2) / math.sqrt(math.pi)
    rows = [_each(function, nodes), slopes]
    for n in range(2, _TERMS):
        rows.append(-2 * (nodes * rows[-1] + rows[-2] * (n - 2) / (n - 1)) / n)
    return np.array(rows)


def _by_series(function: Callable[[float], float], x: Array) -> Array:
    inside = x.clip(_FIRST, _LAST)
    nearest = np.rint(inside / _STEP)
    offset, columns = inside - nearest * _STEP, (nearest - _FIRST / _STEP).astype(np.intp)
    total = np.zeros(x.shape)
    for row in _series(function)[::-1]:
        total *= offset
        total += row.take(columns, mode="clip")
    return np.copysign(total, x) if function is math.erf else total


def erf(x: Array) -> Array:
    if x.dtype == np.float64:
        return _by_series(math.erf, x)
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
        return _by_series(math.erfc, x)
    tail = _upper_tail(np.abs(x, dtype=np.float64))
    tail -= np.signbit(x) * np.float32(2)
    result: Array = np.abs(tail).astype(x.dtype)
    return result


def erfinv(y: Array) -> Array:
    squared = np.square(y, dtype=np.float64)
    ratio = _polynomial(_ERFINV, np.log(3 - np.log(1 - squared)) - 2)
    ratio[squared == 1] = np.inf
    result: Array = (ratio * y).astype(y.dtype)
    return result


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


def log1p(x: Array) -> Any:
    """NumPy's float32 log is vectorised everywhere, and its log1p is not."""
    if x.dtype != np.float32:
        return np.log1p(x)
    rounded = x + 1
    # What the sum lost. It is NaN at -1 and at infinity, which fmin drops.
    error = np.fmin((rounded - 1 - x) / rounded, np.float32(1))
    return np.copysign(np.log(rounded) - error, x)


def arctan2(y: Array, x: Array) -> Any:
    """Twice as quick as NumPy's in float32, which is left the ratios that have no value."""
    result = np.arctan(y / x)
    if x.dtype != np.float32 or np.isnan(result).any():
        return np.arctan2(y, x)
    result += np.copysign(np.float32(np.pi), y) * np.signbit(x)
    return result


def log1p_exp(x: Array) -> Array:
    """log(1 + exp(x)), without overflow."""
    result: Array = np.maximum(x, 0) + log1p(np.exp(-np.abs(x)))
    return result
