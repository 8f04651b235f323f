"""ConvTbc in float32. With time as the first axis, each tap is one product of contiguous rows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi.dtypes import Array


def _taps(input: Array, weight: Array, pad: int) -> Iterator[tuple[int, slice, slice]]:
    """Each tap that meets data, with the time steps that it joins in the input and the output."""
    steps = len(input) + 2 * pad - len(weight) + 1
    for tap in range(len(weight)):
        first, end = max(pad - tap, 0), min(len(input) + pad - tap, steps)
        if first < end:
            yield tap, slice(first + tap - pad, end + tap - pad), slice(first, end)


def _rows(tensor: Array) -> Array:
    steps, batch, channels = tensor.shape
    return tensor.reshape(steps * batch, channels)


def add_output(output: Array, input: Array, weight: Array, pad: int) -> None:
    """Add the convolution to a contiguous `output`."""
    for tap, read, written in _taps(input, weight, pad):
        rows = _rows(output[written])
        rows += _rows(input[read]) @ weight[tap]


def fill_grad_input(grad_input: Array, grad_output: Array, weight: Array, pad: int) -> None:
    """`grad_input` must be contiguous. Neither it nor `grad_output` may be empty."""
    for number, (tap, read, written) in enumerate(_taps(grad_input, weight, pad)):
        rows, factors = _rows(grad_input[read]), (_rows(grad_output[written]), weight[tap].T)
        if number:
            rows += np.matmul(*factors)
        else:
            np.matmul(*factors, out=rows)
            grad_input[: read.start] = grad_input[read.stop :] = 0


def fill_grad_weight(grad_weight: Array, grad_output: Array, input: Array, pad: int) -> None:
    taps = list(_taps(input, grad_weight, pad))
    if len(taps) < len(grad_weight):
        grad_weight.fill(0)
    for tap, read, written in taps:
        np.matmul(_rows(input[read]).T, _rows(grad_output[written]), out=grad_weight[tap])


def grad_bias_of(grad_output: Array) -> Array:
    total: Array = _rows(grad_output).sum(axis=0, dtype=np.float64)
    return total.astype(np.float32)
