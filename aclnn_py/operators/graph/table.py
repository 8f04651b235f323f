"""The table of graph operators. The other modules of this folder add its rows."""

from __future__ import annotations

import functools
import importlib
import inspect
import os
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import Status
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import find_operator

# In device memory, in the host's, or left out.
GraphOperand: TypeAlias = "TensorArg | Array | None"
Planner = TypeVar("Planner", bound=Callable[..., Launch])

_PRIVATE_FORMATS = (
    "torch_npu takes this route unless torch.npu.config.allow_internal_format = False. Older "
    "releases (2.9) need that line, or --soc Ascend910_9391, where it is the default"
)
_NO_ACLNN_FORM = (
    "torch_npu takes this route where a call has no aclnn form, for tensors in a private format, "
    "and with jit_compile=True. Turn that off, or compute this step with other operators"
)
# By how the operator's name starts.
_ADVICE = {
    ("Conv", "Deconv", "DepthwiseConv", "TransData"): _PRIVATE_FORMATS,
    ("DynamicGRU",): "torch_npu takes this route for npu_gru, and for an nn.GRU in bfloat16 or of "
    "mixed dtypes. Use nn.GRU in float32 or float16",
}


class Row(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    plan: Callable[..., Launch]
    fixed: Mapping[str, Any]

    def launch(
        self, chip: Chip, operands: Mapping[str, GraphOperand], attributes: Mapping[str, Any]
    ) -> Launch:
        parameters = inspect.signature(self.plan).parameters
        rest = [each for each in parameters.values() if each.kind is each.VAR_KEYWORD]
        arguments = {}
        for name, operand in operands.items():
            if taken_by := [parameters[name]] if name in parameters else rest:
                _require_kind(name, operand, taken_by[0].annotation)
                arguments[name] = operand
        for name, value in attributes.items():
            allowed = self.fixed.get(name, [])
            if name in parameters:
                arguments.setdefault(name, value)
            elif value not in (allowed if isinstance(allowed, list) else [allowed]):
                raise not_emulated(f"{name}={value!r}")
        try:
            inspect.signature(self.plan).bind(chip, **arguments)
        except TypeError as error:
            raise Refusal(f"an attribute is left out: {error}") from None
        return self.plan(chip, **arguments)


def _require_kind(name: str, operand: GraphOperand, annotation: str) -> None:
    if operand is None:
        checks.require("None" in annotation, f"{name} is left out, and it is required")
    elif isinstance(operand, TensorArg) and "TensorArg" not in annotation:
        raise not_emulated(f"{name} in device memory")
    elif not isinstance(operand, TensorArg) and "Array" not in annotation:
        raise not_emulated(f"{name} in host memory")


_rows: dict[str, Row] = {}


def graph_operator(
    name: str, inputs: str, outputs: str, fixed: Mapping[str, Any] | None = None
) -> Callable[[Planner], Planner]:
    """Add a row. `inputs` and `outputs` name the tensors in order, with spaces between them.

    The function gets the chip, then by name the tensors and attributes that it has parameters for,
    and returns a Launch. A tensor's annotation says what it may be: TensorArg, Array if it lies in
    host memory, None if it is left out. Any other attribute must have its value in `fixed`, or
    one of a list there.
    """

    def declare(plan: Planner) -> Planner:
        _rows[name] = Row(inputs.split(), outputs.split(), plan, fixed or {})
        return plan

    return declare


def as_aclnn(name: str, chip: Chip, *arguments: Any) -> Launch:
    """The launch of a graph operator's aclnn kin."""
    record = find_operator(name)
    assert record is not None
    return record.plan(chip, *arguments)


@functools.cache
def graph_operators() -> Mapping[str, Row]:
    for module in pkgutil.iter_modules([os.path.dirname(__file__)]):
        importlib.import_module(f"{__package__}.{module.name}")
    return _rows


def find_graph_operator(name: str) -> Row:
    if row := graph_operators().get(name):
        return row
    advice = next((text for kin, text in _ADVICE.items() if name.startswith(kin)), _NO_ACLNN_FORM)
    message = f"the graph operator {name[:256]} is not emulated. {advice}"
    raise Refusal(message, Status.RT_FEATURE_NOT_SUPPORT)
