"""Whole LSTMs and GRUs. Like CANN, they take `dropout` and apply none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.formats import Format
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch, tensors_in
from aclnn_py.operators.kit.outputs import Outcome, Output, like
from aclnn_py.operators.kit.refusal import Refusal, chip_may_differ
from aclnn_py.operators.kit.registry import operator
from aclnn_py.operators.recurrent.kernels import GRU, LSTM, Cell
from aclnn_py.operators.recurrent.stack import Stack, Tensors, stack_of

_SETTINGS = {"hasBias": True, "numLayers": 1, "batchFirst": False}
_LSTM_DEFAULTS = {**_SETTINGS, "dropout": 0.0, "train": False, "bidirectional": False}


def _require_one_dtype(input: TensorArg, *operands: Any) -> None:
    checks.require_dtype(dt.FLOATS_BUT_BF16, input)
    checks.require_same_dtype(input, *tensors_in(operands))


def _require_sizes(batch_sizes: TensorArg | None) -> None:
    checks.require_rank((1,), batch_sizes)
    checks.require_dtype((dt.INT64,), batch_sizes)


def _refuse_packing(batch_sizes: TensorArg | None) -> None:
    checks.require(batch_sizes is None, "batchSizes is given, but a GRU takes no packed sequence")


def _forward_outputs(cell: Cell, input: TensorArg, params: Tensors, *others: Any) -> Any:
    _, batch_sizes, has_bias, layers, _, train, *directions = others
    stack = stack_of(cell, input, params, batch_sizes, has_bias, layers, *directions)
    states = [Output(stack.state_shape, input.dtype)] * len(cell.states)
    saved = [Output(stack.saved_shape, input.dtype)] * stack.state_shape[0] if train else None
    return Output(stack.output_shape, input.dtype), *states, *[saved] * cell.saved


def _lstm_rule(chip: Chip, *inputs: Any) -> Any:
    return _forward_outputs(LSTM, *inputs)


def _gru_rule(chip: Chip, *inputs: Any) -> Any:
    return _forward_outputs(GRU, *inputs)


def _forward(
    stack: Stack,
    reads: tuple[TensorArg, Tensors, Tensors, TensorArg | None],
    results: Tensors,
    saved: Sequence[Tensors | None],
) -> Launch:
    input, params, initial, _ = reads
    lists = [each for each in saved if each is not None and None not in each]
    if len(lists) < len(saved):
        raise Refusal("train is true, but an output for the gates is NULL", checks.NULL)
    _require_one_dtype(input, params, initial, results, *lists)
    stack.require_parameters("params", params, checks.INVALID)
    stack.require_saved(lists, checks.INVALID)
    checks.require_shape(stack.output_shape, results[0])
    checks.require_shape(stack.state_shape, *initial, *results[1:])
    if input.is_empty:
        return NOTHING

    def kernel(*arrays: Any) -> tuple[Any, ...]:
        output, final, kept = stack.forward(input.dtype, *arrays)
        return output, *final, *kept[: len(lists)]

    return Launch(kernel, reads, [*results, *lists], needs_workspace=True)


@operator(
    "aclnnLSTM",
    _lstm_rule,
    out=10,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    defaults=_LSTM_DEFAULTS,
)
def lstm(
    chip: Chip,
    input: TensorArg,
    params: Tensors,
    hx: Tensors | None,
    batch_sizes: TensorArg | None,
    has_bias: bool,
    layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    output: TensorArg,
    hy: TensorArg,
    cy: TensorArg,
    *saved: Tensors | None,
) -> Launch:
    checks.require(len(hx or ()) in (0, 2), "hx must hold two tensors, h and c")
    _require_sizes(batch_sizes)
    stack = stack_of(LSTM, input, params, batch_sizes, has_bias, layers, bidirectional, batch_first)
    reads = input, params, hx or (), batch_sizes
    return _forward(stack, reads, (output, hy, cy), saved if train else ())


@operator(
    "aclnnGRU",
    _gru_rule,
    out=7,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    defaults={**_SETTINGS, "dropout": 0.0, "train": False, "bidirection": False},
    unlisted_on="950",
)
def gru(
    chip: Chip,
    input: TensorArg,
    params: Tensors,
    hx: TensorArg | None,
    batch_sizes: TensorArg | None,
    has_bias: bool,
    layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    output: TensorArg,
    hy: TensorArg,
    *saved: Tensors | None,
) -> Launch:
    _refuse_packing(batch_sizes)
    stack = stack_of(GRU, input, params, None, has_bias, layers, bidirectional, batch_first)
    reads = input, params, (hx,) if hx else (), None
    return _forward(stack, reads, (output, hy), saved if train else ())


def _backward(
    stack: Stack,
    reads: tuple[TensorArg, Tensors, Tensors, TensorArg | None],
    saved: Sequence[Tensors],
    upstream: Sequence[TensorArg | None],
    results: Tensors,
    dparams: Tensors,
) -> Launch:
    input, params, initial, batch_sizes = reads
    miscounted = checks.NULL if stack.cell is LSTM else checks.INVALID
    stack.require_saved(saved, miscounted)
    stack.require_parameters("params", params, miscounted)
    stack.require_parameters("dparamsOut", dparams, miscounted)
    _require_one_dtype(input, params, initial, *saved, upstream, results, dparams)
    leading = stack.output_shape[:2] if batch_sizes is None else input.shape[:1]
    dy = upstream[0]
    if batch_sizes is not None and dy is not None and dy.shape == stack.output_shape:
        chip_may_differ(
            f"aclnnLstmBackward got a packed sequence's dy as {dy.shape}, as torch_npu passes it. "
            "CANN's source takes it only as a matrix, so a chip may refuse this call"
        )
    else:
        checks.require_shape((*leading, stack.output_shape[2]), dy)
    checks.require_same_shape(input, results[0])
    checks.require_shape(stack.state_shape, *initial, *upstream[1:], *results[1:])
    if input.is_empty or not stack.hidden:
        return NOTHING

    def kernel(x: Array, weights: Any, states: Any, sizes: Any, slopes: Any, *kept: Any) -> Any:
        dx, by_state, by_weight = stack.backward(x, weights, states, sizes, kept, slopes)
        return dx, *by_state, by_weight

    return Launch(kernel, [*reads, upstream, *saved], [*results, dparams], needs_workspace=True)


def _lstm_backward_rule(
    chip: Chip, input: TensorArg, hx: Tensors, params: Tensors, *others: Any
) -> tuple[Outcome, ...]:
    _require_both_states(hx)
    return like(input), like(hx[0]), like(hx[1]), list(map(like, params))


def _require_both_states(hx: Tensors) -> None:
    checks.require(len(hx) == 2, "hx must hold two tensors, h and c", checks.NULL)


@operator(
    "aclnnLstmBackward",
    _lstm_backward_rule,
    out=4,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    defaults={**_LSTM_DEFAULTS, "train": True},
)
def lstm_backward(
    chip: Chip,
    input: TensorArg,
    hx: Tensors,
    params: Tensors,
    dy: TensorArg | None,
    dh: TensorArg | None,
    dc: TensorArg | None,
    i: Tensors,
    g: Tensors,
    f: Tensors,
    o: Tensors,
    h: Tensors,
    c: Tensors,
    tanhc: Tensors,
    batch_sizes: TensorArg | None,
    has_bias: bool,
    layers: int,
    dropout: float,
    train: bool,
    bidirectional: bool,
    batch_first: bool,
    output_mask: tuple[bool, ...] | None,
    dx: TensorArg,
    dh_prev: TensorArg,
    dc_prev: TensorArg,
    dparams: Tensors,
) -> Launch:
    """CANN does not read `output_mask`, and gives every gradient."""
    _require_both_states(hx)
    _require_sizes(batch_sizes)
    stack = stack_of(LSTM, input, params, batch_sizes, has_bias, layers, bidirectional, batch_first)
    saved, reads = (i, g, f, o, h, c, tanhc), (input, params, hx, batch_sizes)
    launch = _backward(stack, reads, saved, (dy, dh, dc), (dx, dh_prev, dc_prev), dparams)
    for tensor in tensors_in([input, hx, params, dy, dh, dc, *saved, *launch.writes]):
        checks.require_format((Format.NCL if tensor.rank == 3 else Format.ND,), tensor)
    return launch


def _gru_backward_rule(
    chip: Chip, input: TensorArg, params: Tensors, hx: TensorArg, *others: Any
) -> tuple[Outcome, ...]:
    return like(input), like(hx), list(map(like, params))


@operator(
    "aclnnGRUBackward",
    _gru_backward_rule,
    out=3,
    dtypes=dt.FLOATS_BUT_BF16,
    checks="main",
    defaults={**_SETTINGS, "bidirection": False},
    unlisted_on="950",
)
def gru_backward(
    chip: Chip,
    input: TensorArg,
    params: Tensors,
    hx: TensorArg,
    dy: TensorArg,
    dh: TensorArg,
    r: Tensors,
    z: Tensors,
    n: Tensors,
    hn: Tensors,
    h: Tensors,
    batch_sizes: TensorArg | None,
    has_bias: bool,
    layers: int,
    bidirectional: bool,
    batch_first: bool,
    dx: TensorArg,
    dh_prev: TensorArg,
    dparams: Tensors,
) -> Launch:
    _refuse_packing(batch_sizes)
    stack = stack_of(GRU, input, params, None, has_bias, layers, bidirectional, batch_first)
    checks.require(input.size and hx.size, f"input is {input} and hx is {hx}; none may be empty")
    reads = input, params, (hx,), None
    return _backward(stack, reads, (r, z, n, hn, h), (dy, dh), (dx, dh_prev), dparams)
