"""Whole LSTMs and GRUs. A gradient is held to the forward pass's slope in a few directions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    NULL,
    accepted,
    by_position,
    changed,
    nulls,
    parameter_names,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    tensor_of,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Holds, cancelling
from aclnn_py.operators.kit.sampling.formulas import logistic
from aclnn_py.operators.kit.sampling.loops import known_values

_STEPS, _BATCH, _FEATURES, _HIDDEN = 3, 2, 4, 2
_STEP = 1e-6


class _Net(NamedTuple):
    is_lstm: bool
    has_bias: bool = True
    layers: int = 1
    both_ways: bool = False
    batch_first: bool = False
    sizes: Any = None

    def run(self, x: Array, params: list[Array], states: list[Array]) -> list[Any]:
        """The outputs in the header's order."""
        if self.sizes is not None:
            x = x.reshape(len(self.sizes), -1, x.shape[-1])
        x = x.swapaxes(0, 1) if self.batch_first else x
        each, ways = 2 + 2 * self.has_bias, 1 + self.both_ways
        final, saved, outputs = [state.copy() for state in states], [], []
        for at in range(self.layers * ways):
            w_ih, w_hh, b_ih, b_hh, *_ = *params[at * each : (at + 1) * each], 0, 0
            y, kept = np.zeros((*x.shape[:2], w_hh.shape[1])), {}
            for t in sorted(range(len(x)), reverse=at % ways == 1):
                live = slice(None if self.sizes is None else self.sizes[t])
                sums = x[t] @ w_ih.T + b_ih, final[0][at] @ w_hh.T + b_hh
                kept[t] = self._step(*sums, [state[at] for state in final], live)
                y[t, live] = final[0][at, live]
            saved.append(np.stack([kept[t] for t in range(len(x))], 1))
            outputs.append(y)
            if len(outputs) == ways:
                x, outputs = np.concatenate(outputs, 2), []
        return [x.swapaxes(0, 1) if self.batch_first else x, *final, *np.stack(saved, 1)]

    def _step(self, a: Array, b: Array, states: list[Array], live: slice) -> Array:
        """Advances the states in place."""
        h, n = states[0], states[0].shape[1]
        gates = logistic(a + b)
        first, second = gates[:, :n], gates[:, n : 2 * n]
        if self.is_lstm:
            g, o = np.tanh(a + b)[:, 2 * n : 3 * n], gates[:, 3 * n :]
            c = second * states[1] + first * g
            h[live], states[1][live] = (o * np.tanh(c))[live], c[live]
            return np.stack([first, g, second, o, h, states[1], np.tanh(c)])
        new = np.tanh(a[:, 2 * n :] + first * b[:, 2 * n :])
        h[:] = (1 - second) * new + second * h
        return np.stack([first, second, new, b[:, 2 * n :], h])

    def values(self) -> tuple[Array, list[Array], list[Array]]:
        ways, rows = 1 + self.both_ways, (3 + self.is_lstm) * _HIDDEN
        shapes: list[Any] = []
        for at in range(self.layers * ways):
            columns = _FEATURES if at < ways else ways * _HIDDEN
            shapes += [(rows, columns), (rows, _HIDDEN), *[(rows,)] * (2 * self.has_bias)]
        leading = (_BATCH, _STEPS) if self.batch_first else (_STEPS, _BATCH)
        x = known_values((*leading, _FEATURES))
        params = [known_values(shape, seed) / 4 for seed, shape in enumerate(shapes)]
        states = known_values((1 + self.is_lstm, self.layers * ways, _BATCH, _HIDDEN), 99)
        return x if self.sizes is None else x.reshape(-1, _FEATURES), params, list(states)


def _problem(call: Arguments, is_lstm: bool, sizes: Any, like: Array) -> tuple[_Net, list[Array]]:
    both_ways = call["bidirectional" if is_lstm else "bidirection"]
    batch_first = call.batchFirst and sizes is None
    net = _Net(is_lstm, call.hasBias, call.numLayers, both_ways, batch_first, sizes)
    given = call.hx if is_lstm or call.hx is None else [call.hx]
    return net, given or [np.zeros(like.shape)] * (1 + is_lstm)


def _forward(op: str, call: Arguments) -> Expected:
    net, states = _problem(call, op == "aclnnLSTM", call.batchSizes, call.hy)
    results = dict(
        zip(parameter_names(op)[10:], net.run(call.input, call.params, states), strict=True)
    )
    return {
        name: list(map(cancelling, values)) if name.endswith("Out") else cancelling(values)
        for name, values in results.items()
        if call.train or not name.endswith("Out")
    }


def _backward(is_lstm: bool, call: Arguments) -> Expected:
    sizes = call["batchSizesOptional" if is_lstm else "batchSizes"]
    net, states = _problem(call, is_lstm, sizes, call.dhPrevOut)
    upstream = [call.dy, call.dh, *([call.dc] if is_lstm else [])]
    point, count = [call.input, *states, *call.params], 1 + len(states)
    share = 1e-2 if call.dtype_of("input") is dt.FLOAT16 else 1e-4

    def loss(at: int, shift: Array) -> float:
        moved = [values + shift if i == at else values for i, values in enumerate(point)]
        pairs = zip(upstream, net.run(moved[0], moved[count:], moved[1:count]), strict=False)
        return sum(float(np.vdot(weight, out)) for weight, out in pairs if weight is not None)

    def has_the_slopes(at: int, gradient: Array) -> bool:
        for way in np.random.default_rng(at).normal(size=(2, *gradient.shape)):
            slope = (loss(at, way * _STEP) - loss(at, -way * _STEP)) / (2 * _STEP)
            if not abs(np.vdot(gradient, way) - slope) <= share * np.linalg.norm(gradient) + 1e-8:
                return False
        return True

    found = [Holds("the slopes", functools.partial(has_the_slopes, i)) for i in range(len(point))]
    named = zip(("dxOut", "dhPrevOut", "dcPrevOut"), found[:count], strict=False)
    return {**dict(named), "dparamsOut": found[count:]}


def _call(op: str, net: _Net, dtype: DType = dt.FLOAT32) -> Case:
    def given(values: Any) -> Any:
        return [tensor_of(each, dtype) for each in values]

    def blank(values: Any) -> Any:
        return [tensor(np.shape(each), dtype) for each in values]

    x, params, states = net.values()
    y, *results = net.run(x, params, states)
    saved = results[len(states) :]
    inputs = tensor_of(x, dtype), given(params), given(states) if net.is_lstm else given(states)[0]
    sizes = None if net.sizes is None else tensor_of(net.sizes, "int64")
    counts, ways = (sizes, net.has_bias, net.layers), (net.both_ways, net.batch_first)
    if "Backward" not in op:
        outputs = *blank([y, *states]), *map(blank, saved)
        return by_position(op, str(net), *inputs, *counts, 0.0, True, *ways, *outputs)
    dy = y if sizes is None else y.reshape(len(x), -1)
    kept, outputs = (
        (*blank([dy, *states]), *map(given, saved)),
        (*blank([x, *states]), blank(params)),
    )
    if net.is_lstm:
        settings = *counts, 0.0, True, *ways, None
        return by_position(
            op, str(net), inputs[0], inputs[2], inputs[1], *kept, *settings, *outputs
        )
    return by_position(op, str(net), *inputs, *kept, *counts, *ways, *outputs)


def _sampler(op: str, is_lstm: bool) -> Callable[[Chip], Iterator[Case]]:
    def cases(chip: Chip) -> Iterator[Case]:
        net, is_backward = _Net(is_lstm), "Backward" in op
        base = _call(op, net)
        for dtype in dt.FLOATS_BUT_BF16:
            yield _call(op, net, dtype)
        for layers, both_ways in [(1, True), (2, False), (2, True)]:
            yield _call(
                op, _Net(is_lstm, both_ways == (layers == 2), layers, both_ways, layers == 1)
            )
        yield from nulls(base, "input", "params")
        yield retyped(base, INVALID, "bfloat16", input="bfloat16")
        yield reshaped(base, INVALID, "other features", input=(_STEPS, _BATCH, 3))
        yield refused(base, "no layers", numLayers=0)
        yield reshaped(base, input=(_STEPS, _FEATURES))
        yield retyped(base, **{"dxOut" if is_backward else "output": "float16"})
        yield reshaped(base, **{"dxOut" if is_backward else "output": (1, 1, 1)})
        yield reshaped(base, **{"dhPrevOut" if is_backward else "hy": (1, 1, 1)})
        yield refused(base, "a state too small", **{"h" if is_backward else "hOut": [tensor(1)]})
        yield changed(base, NULL if is_lstm and is_backward else INVALID, "two layers", numLayers=2)
        if is_lstm:
            packed = _call(op, _Net(True, layers=2, both_ways=True, sizes=[2, 2, 1]))
            sizes = "batchSizesOptional" if is_backward else "batchSizes"
            yield packed
            yield retyped(packed, **{sizes: "int32"})
            yield reshaped(packed, **{sizes: (3, 1)})
            yield reshaped(packed, INVALID, "packed with no padding", input=(5, _FEATURES))
            yield changed(base, NULL if is_backward else INVALID, "no c", hx=base.args["hx"][:1])
        else:
            yield refused(base, "packed", batchSizes=tensor_of([2, 2, 1], "int64"))
        if is_backward:
            yield reshaped(base, dy=(1, 1, 1))
            yield refused(base, "gradients too small", dparamsOut=[tensor(1)] * 4)
        if not is_backward:
            unsaved = dict.fromkeys(name for name in base.args if name.endswith("Out"))
            yield accepted(base, "inference, from no state", train=False, hx=None, **unsaved)
            yield from nulls(base, "hOut")
            yield refused(base, "no params", params=[])
        elif is_lstm:
            yield accepted(base, "only the output's gradient", dh=None, dc=None)
            yield accepted(base, "only the states' gradients", dy=None)
            yield relabelled(base, input="ND")
        else:
            yield reshaped(base, INVALID, "no steps", input=(0, _BATCH, _FEATURES))

    return cases


for _op, _is_lstm in (("aclnnLSTM", True), ("aclnnGRU", False)):
    samples(_op, functools.partial(_forward, _op))(_sampler(_op, _is_lstm))
for _op, _is_lstm in (("aclnnLstmBackward", True), ("aclnnGRUBackward", False)):
    samples(_op, functools.partial(_backward, _is_lstm))(_sampler(_op, _is_lstm))
