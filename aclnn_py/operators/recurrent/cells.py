"""One step of an LSTM, after its two matrix products."""

from __future__ import annotations

from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.recurrent.kernels import LSTM


def _require_gates(cx: TensorArg, gates: list[TensorArg], biases: list[TensorArg | None]) -> None:
    checks.require_rank((2,), cx)
    batch, hidden = cx.shape
    checks.require_shape((batch, LSTM.gates * hidden), *gates)
    checks.require_shape((LSTM.gates * hidden,), *biases)


def _cell_rule(
    chip: Chip, from_input: TensorArg, from_hidden: TensorArg, cx: TensorArg, *biases: Any
) -> tuple[Output, ...]:
    return like(cx), like(cx), like(from_input)


@operator(
    "aclnnThnnFusedLstmCell",
    _cell_rule,
    out=3,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="all",
    unlisted_on="950",
)
def thnn_fused_lstm_cell(
    chip: Chip,
    from_input: TensorArg,
    from_hidden: TensorArg,
    cx: TensorArg,
    input_bias: TensorArg | None,
    hidden_bias: TensorArg | None,
    hy: TensorArg,
    cy: TensorArg,
    storage: TensorArg,
) -> Launch:
    paired = (input_bias is None) == (hidden_bias is None)
    checks.require(paired, "one bias is NULL; give both or neither", checks.NULL)
    if from_input.is_empty:
        return NOTHING
    _require_gates(cx, [from_input, from_hidden, storage], [input_bias, hidden_bias])
    checks.require_same_shape(cx, hy, cy)
    reads = [from_input, from_hidden, cx, input_bias, hidden_bias]
    checks.require_dtype(dt.FLOATS_BUT_BF16, from_input)
    checks.require_same_dtype(*reads, hy, cy, storage)

    def kernel(first: Array, second: Array, c: Array, *biases: Array | None) -> tuple[Array, ...]:
        bias = sum(widen(each) for each in biases if each is not None)
        i, g, f, o, h, c, _ = LSTM.step(widen(first) + bias, widen(second), [widen(c)])
        return h, c, np.concatenate([i, f, g, o], -1)

    return Launch(kernel, reads, [hy, cy, storage], needs_workspace=True)


def _cell_backward_rule(chip: Chip, *inputs: Any) -> tuple[Output, ...]:
    _, _, cx, _, storage, has_bias = inputs
    return like(storage), like(cx), Output(storage.shape[-1:], cx.dtype).filled_if(has_bias)


@operator(
    "aclnnThnnFusedLstmCellBackward",
    _cell_backward_rule,
    out=3,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="all",
    defaults={"hasBias": True},
    unlisted_on="950",
)
def thnn_fused_lstm_cell_backward(
    chip: Chip,
    grad_hy: TensorArg,
    grad_cy: TensorArg,
    cx: TensorArg,
    cy: TensorArg,
    storage: TensorArg,
    has_bias: bool,
    grad_gates: TensorArg,
    grad_cx: TensorArg,
    grad_bias: TensorArg,
) -> Launch:
    """Despite their names, CANN requires both gradients."""
    reads = [grad_hy, grad_cy, cx, cy, storage]
    writes = [grad_gates, grad_cx, grad_bias if has_bias else None]
    checks.require_dtype(dt.FLOATS_BUT_BF16, grad_hy)
    checks.require_same_dtype(*reads, grad_gates, grad_cx, grad_bias)
    _require_gates(cx, [storage, grad_gates], writes[2:])
    checks.require_same_shape(cx, cy, grad_hy, grad_cy, grad_cx)
    checks.require(cx.size, f"cx is {cx.shape}; it may not be empty")
    checks.require_format((Format.ND,), *reads, grad_gates, grad_cx, grad_bias)

    def kernel(*arrays: Array) -> tuple[Array, ...]:
        dh, dc, before, after, gates = map(widen, arrays)
        i, f, g, o = np.split(gates, LSTM.gates, -1)
        slopes, _, by_state = LSTM.step_back([i, g, f, o, np.tanh(after)], [before], [dh, dc])
        return slopes, by_state[-1], slopes.sum(0)

    return Launch(kernel, reads, writes, needs_workspace=True)
