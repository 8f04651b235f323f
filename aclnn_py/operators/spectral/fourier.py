"""The two Fourier transforms that CANN has. torch_npu makes the others of matrix products."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.promotion import PART_OF, promote
from aclnn_py.operators.kit.registry import operator

_STFT_DTYPES = (dt.FLOAT32, dt.FLOAT64, *dt.COMPLEXES)
_NORMS: dict[int, Any] = {1: "backward", 2: "forward", 3: "ortho"}
_LONGEST_RFFT = 262_144


def _as_pairs(spectrum: Array) -> Array:
    return np.stack([spectrum.real, spectrum.imag], -1)


def _stft_rule(
    chip: Chip, self: TensorArg, window: TensorArg | None, n_fft: int, hop: int, *others: Any
) -> Output:
    _, _, onesided, return_complex = others
    checks.require_rank((1, 2), self)
    length = self.shape[-1]
    checks.require(
        0 < n_fft <= length, f"nFft is {n_fft}; it must be in 1..{length}, self's length"
    )
    checks.require(hop > 0, f"hopLength is {hop}; it must be positive")
    shape = *self.shape[:-1], n_fft // 2 + 1 if onesided else n_fft, (length - n_fft) // hop + 1
    if return_complex:
        return Output(shape, promote(self.dtype, dt.COMPLEX64))
    return Output((*shape, 2), PART_OF.get(self.dtype, self.dtype))


@operator(
    "aclStft",
    _stft_rule,
    dtypes=_STFT_DTYPES,
    checks="all",
    defaults={
        "hopLength": lambda self, window, n_fft: n_fft // 4,
        "winLength": lambda self, window, n_fft, hop: n_fft,
        "normalized": False,
        "onesided": lambda self, *others: not self.dtype.is_complex,
        "returnComplex": True,
    },
)
def stft(
    chip: Chip,
    self: TensorArg,
    window: TensorArg | None,
    out: TensorArg,
    n_fft: int,
    hop: int,
    width: int,
    normalized: bool,
    onesided: bool,
    return_complex: bool,
) -> Launch:
    checks.require_dtype(_STFT_DTYPES, self, out)
    checks.require_same_dtype(self, window)
    checks.require_format((Format.ND,), self)
    settings = n_fft, hop, width, normalized, onesided, return_complex
    checks.require_shape(_stft_rule(chip, self, window, *settings).shape, out)
    checks.require(0 < width <= n_fft, f"winLength is {width}; it must be in 1..{n_fft}, nFft")
    checks.require_rank((1,), window)
    checks.require_shape((width,), window, status=checks.LATE if width == n_fft else checks.INVALID)
    checks.require(not (onesided and self.dtype.is_complex), "a complex self cannot be onesided")

    def kernel(signal: Array, weights: Array | None) -> Array:
        taper = np.zeros(n_fft, signal.dtype)
        taper[(n_fft - width) // 2 :][:width] = 1 if weights is None else weights
        frames = sliding_window_view(signal, n_fft, -1)[..., ::hop, :] * taper
        transform = np.fft.rfft if onesided else np.fft.fft
        spectrum = transform(frames, norm="ortho" if normalized else None).swapaxes(-1, -2)
        return spectrum if return_complex else _as_pairs(spectrum)

    if self.is_empty:
        return NOTHING
    return Launch(kernel, [self, window], [out], needs_workspace=True)


def _rfft_rule(chip: Chip, self: TensorArg, n: int, dim: int, norm: int) -> Output:
    checks.require_rank(range(1, checks.MAX_RANK), self)
    axis = checks.axis_of(self, dim)
    frequencies = (self.shape[axis] if n == -1 else n) // 2 + 1
    return Output((*self.shape[:axis], frequencies, *self.shape[axis + 1 :], 2), self.dtype)


@operator(
    "aclRfft1D",
    _rfft_rule,
    dtypes=(dt.FLOAT32,),
    checks="all",
    defaults={"n": -1, "dim": -1, "norm": 1},
    unlisted_on="950",
)
def rfft_1d(chip: Chip, self: TensorArg, n: int, dim: int, norm: int, out: TensorArg) -> Launch:
    if self.is_empty:
        return NOTHING
    checks.require_dtype((dt.FLOAT32,), self)
    lengths = f"in 1..{_LONGEST_RFFT}, or -1 for the axis's length"
    checks.require(0 < n <= _LONGEST_RFFT or n == -1, f"n is {n}; it must be {lengths}")
    norms = "1 (backward), 2 (forward) or 3 (ortho)"
    checks.require(norm in _NORMS, f"norm is {norm}; it must be {norms}")
    checks.require_output(_rfft_rule(chip, self, n, dim, norm), out, status=checks.LATE)

    def kernel(signal: Array) -> Array:
        return _as_pairs(np.fft.rfft(signal, None if n == -1 else n, dim, _NORMS[norm]))

    return Launch(kernel, [self], [out], needs_workspace=True)
