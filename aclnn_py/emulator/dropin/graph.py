"""Runs the call of a graph operator that c/graph.c has written down."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.formats import format_from_code, nz_shape
from aclnn_py.abi.layout import contiguous_strides
from aclnn_py.abi.status import Status
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.emulator.job import Job
from aclnn_py.operators.graph.table import GraphOperand, find_graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import Refusal

if TYPE_CHECKING:
    from aclnn_py.emulator.watch.watcher import Watcher


def run_graph_operator(
    runtime: DropInRuntime,
    name_address: int,
    text_address: int,
    stream: int,
    watcher: Watcher | None,
) -> None:
    name = ctypes.string_at(name_address).decode(errors="replace")
    lines = [line.split(" ") for line in ctypes.string_at(text_address).decode().splitlines()]
    runtime.current_device()
    judge = functools.partial(_judge, name, lines)
    if watcher:
        inputs, outputs = _unnamed("input", lines), _unnamed("output", lines)
        launch = watcher.judge(name, inputs + outputs, outputs, judge)
    else:
        launch = judge(runtime.chip)
    with _inside(name):
        job = watcher.job(name, inputs + outputs, launch) if watcher else Job(name, launch, runtime)
    runtime.submit(stream, job)


def _judge(name: str, lines: list[list[str]], chip: Chip) -> Launch:
    row = find_graph_operator(name)
    attributes = dict(_attribute(*line[1:]) for line in lines if line[0] == "attribute")
    with _inside(name):
        inputs = _operands(row.inputs, [line[1:] for line in lines if line[0] == "input"])
        outputs = _operands(row.outputs, [line[1:] for line in lines if line[0] == "output"])
        return row.launch(chip, inputs | outputs, attributes)


@contextlib.contextmanager
def _inside(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        status = Status.ACL_INVALID_PARAM if refusal.status == checks.INVALID else refusal.status
        raise Refusal(f"in the graph operator {name}, {refusal}", status) from None


def _unnamed(role: str, lines: list[list[str]]) -> list[TensorArg]:
    """The sound tensors on the device, also of an operator that has no row to name them."""
    operands = []
    for at, line in enumerate(line[1:] for line in lines if line[0] == role):
        with contextlib.suppress(Refusal):
            operands.append(_operand(f"{role}{at}", *map(int, line)))
    return [each for each in operands if isinstance(each, TensorArg)]


def _operands(names: list[str], lines: list[list[str]]) -> dict[str, GraphOperand]:
    checks.require(len(lines) <= len(names), f"{len(lines)} tensors stand for {' '.join(names)}")
    given = {
        name: _operand(name, *map(int, line)) for name, line in zip(names, lines, strict=False)
    }
    return dict.fromkeys(names) | given


def _operand(
    name: str,
    code: int,
    format: int,
    on_host: int,
    address: int,
    nbytes: int,
    width: int,
    *shape: int,
) -> GraphOperand:
    dtype = dt.dtype_from_code(code)
    if dtype is dt.UNDEFINED:
        return None
    checks.require(min(shape, default=0) >= 0, f"{name} is {shape}; no size may be negative")
    strides = contiguous_strides(shape)
    tensor = TensorArg(name, 0, shape, dtype, strides, 0, format_from_code(format), shape, address)
    if tensor.format.is_nz and tensor.rank > 1 and width > 0:
        tensor.storage_shape = nz_shape(shape, width)
    needed = dtype.nbytes(math.prod(tensor.storage_shape))
    checks.require(needed <= nbytes, f"{name} is {tensor}, but its buffer has only {nbytes} bytes")
    if not on_host:
        return tensor
    checks.require(address or not needed, f"{name} has a NULL address")
    return np.frombuffer(ctypes.string_at(address, needed), dtype.numpy).reshape(shape)


def _attribute(name: str, kind: str, digits: str) -> tuple[str, Any]:
    data = bytes.fromhex(digits)
    value: Any
    if kind == "text":
        value = data.decode(errors="replace")
    else:
        values = np.frombuffer(data, kind.removesuffix("[]")).tolist()
        value = tuple(values) if kind.endswith("[]") else values[0]
    return bytes.fromhex(name).decode(errors="replace"), value
