"""One direction of one recurrent layer, forward and backward.

Sequences are (steps, batch, features), and weights and gates lie as in PyTorch. All is float32;
the states are rounded to the operator's dtype after each step, as the chip stores them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.elementwise.special import sigmoid
from aclnn_py.operators.kit.numerics import round_to

Arrays = Sequence[Array]


class Weights(NamedTuple):
    of_input: Array
    of_hidden: Array
    input_bias: Array | None = None
    hidden_bias: Array | None = None


class Cell(NamedTuple):
    """`step(from input, from hidden, states)` gives what is saved for the backward pass.

    `step_back(saved, earlier states, gradients of the states)` gives the gradients of the two
    projections, and of the earlier states as far as they do not pass through a projection.
    """

    gates: int
    saved: int
    # Where the states lie among what is saved. The first is the hidden state.
    states: tuple[int, ...]
    step: Callable[[Array, Array, Arrays], Arrays]
    step_back: Callable[[Arrays, Arrays, Arrays], tuple[Array, Array, list[Array]]]


def _lstm_step(from_input: Array, from_hidden: Array, states: Arrays) -> Arrays:
    i, f, g, o = np.split(from_input + from_hidden, 4, -1)
    i, f, g, o = sigmoid(i), sigmoid(f), np.tanh(g), sigmoid(o)
    c = f * states[-1] + i * g
    squashed = np.tanh(c)
    return i, g, f, o, o * squashed, c, squashed


def _lstm_step_back(
    saved: Arrays, earlier: Arrays, slopes: Arrays
) -> tuple[Array, Array, list[Array]]:
    i, g, f, o, *_, squashed = saved
    dh, dc = slopes
    dc = dc + dh * o * (1 - squashed * squashed)
    parts = dc * g * i * (1 - i), dc * earlier[-1] * f * (1 - f), dc * i * (1 - g * g)
    gates = np.concatenate([*parts, dh * squashed * o * (1 - o)], -1)
    return gates, gates, [np.zeros_like(dh), dc * f]


def _gru_step(from_input: Array, from_hidden: Array, states: Arrays) -> Arrays:
    (xr, xz, xn), (hr, hz, hn) = np.split(from_input, 3, -1), np.split(from_hidden, 3, -1)
    r, z = sigmoid(xr + hr), sigmoid(xz + hz)
    n = np.tanh(xn + r * hn)
    return r, z, n, hn, n + z * (states[0] - n)


def _gru_step_back(
    saved: Arrays, earlier: Arrays, slopes: Arrays
) -> tuple[Array, Array, list[Array]]:
    r, z, n, hn, _ = saved
    (dh,) = slopes
    dn = dh * (1 - z) * (1 - n * n)
    shared = dn * hn * r * (1 - r), dh * (earlier[0] - n) * z * (1 - z)
    return np.concatenate([*shared, dn], -1), np.concatenate([*shared, dn * r], -1), [dh * z]


LSTM = Cell(4, 7, (4, 5), _lstm_step, _lstm_step_back)
GRU = Cell(3, 5, (4,), _gru_step, _gru_step_back)


def _project(values: Array, weight: Array, bias: Array | None) -> Array:
    flat = values.reshape(-1, values.shape[-1]) @ weight.T
    return (flat if bias is None else flat + bias).reshape(*values.shape[:-1], len(weight))


class Layer(NamedTuple):
    """Where `mask` (steps, batch, any) is false, the states stay as they are and y is 0."""

    cell: Cell
    weights: Weights
    initial: Arrays
    mask: Array | None
    reverse: bool

    def forward(self, x: Array, dtype: DType) -> tuple[Array, Arrays, Array]:
        """y, the final states, and what is saved as (cell.saved, steps, batch, hidden)."""
        cell, weights, states = self.cell, self.weights, self.initial
        from_input = _project(x, weights.of_input, weights.input_bias)
        saved = np.empty((cell.saved, len(x), *states[0].shape), np.float32)
        for step in self._order(len(x)):
            from_hidden = _project(states[0], weights.of_hidden, weights.hidden_bias)
            saved[:, step] = cell.step(from_input[step], from_hidden, states)
            for place, state in zip(cell.states, states, strict=True):
                saved[place, step] = self._masked(step, round_to(saved[place, step], dtype), state)
            states = [saved[place, step] for place in cell.states]
        return self._masked(slice(None), saved[cell.states[0]], 0), states, saved

    def backward(
        self, x: Array, saved: Arrays, dy: Array, slopes: Arrays
    ) -> tuple[Array, Arrays, Weights]:
        """The gradients of x, the initial states and the weights, from those of y and the last."""
        cell, weights = self.cell, self.weights
        pairs = zip(cell.states, self.initial, strict=True)
        earlier = [self._shifted(saved[place], first) for place, first in pairs]
        by_input, by_hidden = np.empty((2, *x.shape[:2], len(weights.of_input)), np.float32)
        for step in self._order(len(x))[::-1]:
            here = [[each[step] for each in group] for group in (saved, earlier)]
            *gates, passed = cell.step_back(here[0], here[1], [slopes[0] + dy[step], *slopes[1:]])
            by_input[step], by_hidden[step] = (self._masked(step, each, 0) for each in gates)
            passed[0] = passed[0] + by_hidden[step] @ weights.of_hidden
            slopes = [self._masked(step, *pair) for pair in zip(passed, slopes, strict=True)]
        over = (0, 1)
        gradients = Weights(
            np.tensordot(by_input, x, (over, over)),
            np.tensordot(by_hidden, earlier[0], (over, over)),
            by_input.sum(over),
            by_hidden.sum(over),
        )
        return _project(by_input, weights.of_input.T, None), slopes, gradients

    def _order(self, steps: int) -> range:
        return range(steps)[:: -1 if self.reverse else 1]

    def _shifted(self, states: Array, first: Array) -> Array:
        """Each step's state before that step."""
        parts = (states[1:], first[None]) if self.reverse else (first[None], states[:-1])
        return np.concatenate(parts)

    def _masked(self, step: int | slice, values: Array, otherwise: Array | int) -> Array:
        if self.mask is None:
            return values
        mask = self.mask[step]
        return np.where(mask[..., :1], values, np.asarray(otherwise, np.float32))
