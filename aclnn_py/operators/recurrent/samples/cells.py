"""One step of an LSTM."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    accepted,
    by_position,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    sweep,
    tensor,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, cancelling
from aclnn_py.operators.kit.sampling.formulas import logistic


def _stepped(call: Arguments) -> Expected:
    sums = call.inputGates + call.hiddenGates
    if call.inputBiasOptional is not None:
        sums = sums + call.inputBiasOptional + call.hiddenBiasOptional
    i, f, _, o = np.hsplit(logistic(sums), 4)
    g = np.hsplit(np.tanh(sums), 4)[2]
    c = f * call.cx + i * g
    results = {"hyOut": o * np.tanh(c), "cyOut": c, "storageOut": np.hstack([i, f, g, o])}
    return {name: cancelling(values) for name, values in results.items()}


@samples("aclnnThnnFusedLstmCell", _stepped)
def thnn_fused_lstm_cell(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike, batch: int = 2) -> Case:
        gates, state, bias = (tensor(shape, dtype) for shape in [(batch, 12), (batch, 3), (12,)])
        tensors = gates, gates, state, bias, bias, state, state, gates
        return by_position("aclnnThnnFusedLstmCell", "", *tensors)

    base = make("float32")
    yield from sweep(make, dt.FLOATS_BUT_BF16)
    yield make("float32", batch=0)
    yield accepted(base, "no biases", inputBiasOptional=None, hiddenBiasOptional=None)
    yield from nulls(base, "cx", "hiddenBiasOptional")
    yield reshaped(base, INVALID, "three gates", hiddenGates=(2, 9))
    yield retyped(base, INVALID, "two dtypes", cx="float16")
    yield reshaped(base, cx=6)
    yield reshaped(base, hyOut=(3, 2))


def _stepped_back(call: Arguments) -> Expected:
    i, f, g, o = np.hsplit(call.storage, 4)
    dc = call.gradCOptional + call.gradHyOptional * o / np.cosh(call.cy) ** 2
    by_gate = np.hstack([dc * g, dc * call.cx, dc * i, call.gradHyOptional * np.tanh(call.cy)])
    gates = by_gate * np.hstack([i - i**2, f - f**2, 1 - g**2, o - o**2])
    results = {"gradGatesOut": gates, "gradCxOut": dc * f}
    if call.hasBias:
        results["gradBiasOut"] = gates.sum(0)
    return {name: cancelling(values) for name, values in results.items()}


@samples("aclnnThnnFusedLstmCellBackward", _stepped_back)
def thnn_fused_lstm_cell_backward(chip: Chip) -> Iterator[Case]:
    def make(dtype: DTypeLike, batch: int = 2) -> Case:
        gates, state = tensor((batch, 12), dtype, between=(0, 1)), tensor((batch, 3), dtype)
        arguments = *[state] * 4, gates, True, gates, state, tensor(12, dtype)
        return by_position("aclnnThnnFusedLstmCellBackward", "", *arguments)

    base = make("float32")
    yield from sweep(make, dt.FLOATS_BUT_BF16)
    yield accepted(base, "no bias", hasBias=False)
    yield from nulls(base, "gradHyOptional", "gradCOptional")
    yield refused(make("float32", batch=0), "an empty batch")
    yield reshaped(base, INVALID, "a short bias", gradBiasOut=3)
    yield relabelled(base, cx="NCHW")
    yield retyped(base, cy="float16")
    yield reshaped(base, cy=(3, 2))
