"""A stack of recurrent layers: the shapes of its tensors, and the passes through it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.recurrent.kernels import Arrays, Cell, Layer, Weights

Tensors: TypeAlias = tuple[TensorArg, ...]


class Stack(NamedTuple):
    """A packed input is padded, as torch_npu packs it: (steps * batch, features)."""

    cell: Cell
    steps: int
    batch: int
    features: int
    hidden: int
    layers: int
    directions: int
    has_bias: bool
    batch_first: bool

    @property
    def state_shape(self) -> Shape:
        return self.layers * self.directions, self.batch, self.hidden

    @property
    def output_shape(self) -> Shape:
        leading = (self.batch, self.steps) if self.batch_first else (self.steps, self.batch)
        return *leading, self.directions * self.hidden

    @property
    def saved_shape(self) -> Shape:
        return self.steps, self.batch, self.hidden

    def require_parameters(self, name: str, tensors: Tensors, miscounted: int) -> None:
        rows, each = self.cell.gates * self.hidden, self._each
        _require_count(name, tensors, each * self.state_shape[0], miscounted)
        for position, tensor in enumerate(tensors):
            is_first = position < each * self.directions
            columns = self.features if is_first else self.output_shape[-1]
            shapes = (rows, columns), (rows, self.hidden), (rows,), (rows,)
            checks.require_shape(shapes[position % each], tensor)

    def require_saved(self, lists: Sequence[Tensors], miscounted: int) -> None:
        for tensors in lists:
            _require_count("a list of gates or states", tensors, self.state_shape[0], miscounted)
            checks.require_shape(self.saved_shape, *tensors)

    def forward(
        self, dtype: DType, x: Array, params: Arrays, initial: Arrays, sizes: Array | None
    ) -> tuple[Array, Array, list[list[Array]]]:
        """The output, the final states, and each thing that is saved as a list over the layers."""
        x, layers = self._by_step(x), self._layers(params, initial, sizes)
        results = []
        for first in range(0, len(layers), self.directions):
            results += [each.forward(x, dtype) for each in layers[first : first + self.directions]]
            x = np.concatenate([y for y, _, _ in results[first:]], -1)
        final = np.stack([states for _, states, _ in results], 1)
        saved = [[each[place] for _, _, each in results] for place in range(self.cell.saved)]
        return self._as_given(x), final, saved

    def backward(
        self,
        x: Array,
        params: Arrays,
        initial: Arrays,
        sizes: Array | None,
        saved: Sequence[Arrays],
        upstream: Sequence[Array | None],
    ) -> tuple[Array, Array, list[Array]]:
        """The gradients of x, the first states and params, from those of y and the last states."""
        layers = self._layers(params, initial, sizes)
        dy, *final = upstream
        slopes = self._by_step(np.zeros(self.output_shape, np.float32) if dy is None else dy)
        by_state = np.stack([self._state(each) for each in final], 1)
        by_weight: list[Array] = []
        for first in range(0, len(layers), self.directions)[::-1]:
            below = saved[self.cell.states[0]][first - self.directions : first]
            source = widen(np.concatenate(below, -1)) if first else self._by_step(x)
            parts, below_slopes = np.split(slopes, self.directions, -1), []
            for at in range(first, first + self.directions)[::-1]:
                kept = [widen(each[at]) for each in saved]
                found = layers[at].backward(source, kept, parts[at - first], list(by_state[at]))
                below_slopes.append(found[0])
                by_state[at] = found[1]
                by_weight[:0] = [each for each in found[2] if each is not None][: self._each]
            slopes = np.sum(below_slopes, 0)
        return self._as_given(slopes).reshape(x.shape), by_state.swapaxes(0, 1), by_weight

    @property
    def _each(self) -> int:
        return 4 if self.has_bias else 2

    def _layers(self, params: Arrays, initial: Arrays, sizes: Array | None) -> list[Layer]:
        given: Sequence[Array | None] = initial or [None] * len(self.cell.states)
        states = [self._state(each) for each in given]
        mask = None if sizes is None else (sizes[:, None] > np.arange(self.batch))[..., None]
        return [
            Layer(
                self.cell,
                Weights(*map(widen, params[at * self._each :][: self._each])),
                [state[at] for state in states],
                mask,
                reverse=at % self.directions == 1,
            )
            for at in range(self.state_shape[0])
        ]

    def _state(self, values: Array | None) -> Array:
        return np.zeros(self.state_shape, np.float32) if values is None else widen(values)

    def _by_step(self, values: Array) -> Array:
        return self._as_given(widen(values)).reshape(self.steps, self.batch, values.shape[-1])

    def _as_given(self, values: Array) -> Array:
        return values.swapaxes(0, 1) if self.batch_first else values


def stack_of(
    cell: Cell,
    input: TensorArg,
    params: Tensors,
    batch_sizes: TensorArg | None,
    has_bias: bool,
    layers: int,
    bidirectional: bool,
    batch_first: bool,
) -> Stack:
    checks.require(layers > 0, f"numLayers is {layers}; it must be positive")
    checks.require(params and params[0].rank, "params does not start with a matrix")
    checks.require_rank((3 if batch_sizes is None else 2,), input)
    if batch_sizes is None:
        steps, batch = input.shape[1::-1] if batch_first else input.shape[:2]
    else:
        steps, batch_first = batch_sizes.size, False
        message = f"input is {input.shape}; it must have a whole batch for each of {steps} steps"
        checks.require(steps and input.shape[0] % steps == 0, message)
        batch = input.shape[0] // steps
    sizes = steps, batch, input.shape[-1], params[0].shape[0] // cell.gates
    return Stack(cell, *sizes, layers, 1 + bidirectional, has_bias, batch_first)


def _require_count(name: str, tensors: Tensors, count: int, status: int) -> None:
    message = f"{name} has {len(tensors)} tensors; these layers, directions and biases need {count}"
    checks.require(len(tensors) == count, message, status)
