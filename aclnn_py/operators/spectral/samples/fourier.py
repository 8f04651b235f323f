"""Fourier transforms, against the matrix of the transform."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    LATE,
    accepted,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Close, Expected


def _waves(positions: Array, frequencies: int, period: int) -> Array:
    return np.asarray(np.exp(-2j * np.pi * np.outer(positions, range(frequencies)) / period))


def _expected(spectrum: Array, terms: int, *, in_pairs: bool) -> Expected:
    values = spectrum[..., None].copy().view(np.float64) if in_pairs else spectrum
    return {"out": Close(values, reduction_length=max(terms, 2))}


def _short_time(call: Arguments) -> Expected:
    n, window = call.nFft, call.windowOptional
    inside = np.arange(call.winLength) + (n - call.winLength) // 2
    starts = np.arange(0, call.self.shape[-1] - n + 1, call.hopLength)
    frames = call.self[..., starts[:, None] + inside] * (1 if window is None else window)
    spectrum = frames @ _waves(inside, n // 2 + 1 if call.onesided else n, n)
    spectrum = spectrum.swapaxes(-1, -2) / (n**0.5 if call.normalized else 1)
    return _expected(spectrum, n, in_pairs=not call.returnComplex)


@samples("aclStft", _short_time)
def stft(chip: Chip) -> Iterator[Case]:
    wide = dt.FLOAT64, dt.COMPLEX128

    def make(dtype: DType) -> Case:
        return valid(
            self=tensor((2, 20), dtype),
            windowOptional=tensor(5, dtype),
            out=tensor((2, 8, 5), dt.COMPLEX128 if dtype in wide else dt.COMPLEX64),
            nFft=8,
            hopLength=3,
            winLength=5,
            normalized=False,
            onesided=False,
            returnComplex=True,
        )

    base = make(dt.FLOAT32)
    yield from sweep(make, (dt.FLOAT32, dt.FLOAT64, *dt.COMPLEXES))
    yield accepted(
        base, "one side, in pairs", onesided=True, returnComplex=False, out=tensor((2, 5, 5, 2))
    )
    yield accepted(base, "no window", windowOptional=None, normalized=True)
    yield reshaped(base, 0, "one signal", self=20, out=(8, 5))
    yield reshaped(base, 0, "no signals", self=(0, 20), out=(0, 8, 5))
    yield from nulls(base, "self", "out")
    yield refused(base, "frames longer than the signal", nFft=21)
    yield refused(base, "no hop", hopLength=0)
    yield relabelled(reshaped(base, self=(1, 2, 20)), self="ND")
    yield reshaped(base, windowOptional=(1, 5))
    yield refused(base, "a window longer than a frame", winLength=9)
    yield reshaped(base, INVALID, "a window of another length", windowOptional=4)
    yield retyped(base, INVALID, "a window of another dtype", windowOptional="float64")
    yield relabelled(base, self="NCHW")
    one_side = tensor((2, 5, 5), "complex64")
    yield refused(make(dt.COMPLEX64), "complex and onesided", onesided=True, out=one_side)


def _real_transform(call: Arguments) -> Expected:
    if not call.self.size:
        return {}
    n = call.self.shape[call.dim] if call.n == -1 else call.n
    signal = np.moveaxis(call.self, call.dim, -1)[..., :n]
    spectrum = signal @ _waves(np.arange(signal.shape[-1]), n // 2 + 1, n)
    spectrum /= {1: 1, 2: n, 3: n**0.5}[call.norm]
    return _expected(np.moveaxis(spectrum, -1, call.dim), n, in_pairs=True)


@samples("aclRfft1D", _real_transform)
def rfft_1d(chip: Chip) -> Iterator[Case]:
    base = valid(self=tensor((3, 8)), n=-1, dim=-1, norm=1, out=tensor((3, 5, 2)))
    yield from sweep(lambda dtype: retyped(base, 0, self=dtype), (dt.FLOAT32,))
    yield accepted(base, "cut short", n=5, norm=2, out=tensor((3, 3, 2)))
    yield accepted(base, "padded, along the rows", n=6, dim=0, norm=3, out=tensor((4, 8, 2)))
    yield reshaped(base, 0, "no signals", self=(0, 8), out=(0, 5, 2))
    yield from nulls(base, "self", "out")
    yield refused(base, "no length", n=0)
    yield refused(base, "too long", n=262_145)
    yield reshaped(base, self=())
    yield refused(base, "an unknown norm", norm=0)
    yield refused(base, "a dim out of range", dim=2)
    yield reshaped(base, LATE, "no axis for the pairs", out=(3, 5))
