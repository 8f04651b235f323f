"""Applies an operator's output rule to a call, with no device."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.formats import Format, default_format
from aclnn_py.abi.signature import Parameter, parameter_kind
from aclnn_py.abi.specs import Scalar
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import tensors_in
from aclnn_py.operators.kit.outputs import Outcome, Output
from aclnn_py.operators.kit.record import Record

_PYTHON_DTYPES = {bool: dt.BOOL, int: dt.INT64, float: dt.FLOAT64, complex: dt.COMPLEX128}


def outputs_of(record: Record, chip: Chip, inputs: Sequence[Any]) -> dict[str, Outcome]:
    """The `out` parameters by name, each with its format, for the others as phase one gets them."""
    assert record.rule is not None
    found: Any = record.rule(chip, *inputs)
    outcomes = found if type(found) is tuple else (found,)
    tensors = tensors_in(inputs)

    def settled(outcome: Any) -> Any:
        if isinstance(outcome, list):
            return list(map(settled, outcome))
        return outcome and outcome._replace(format=_format_of(outcome, tensors))

    return dict(zip(record.names_of("out"), map(settled, outcomes), strict=True))


def _format_of(output: Output, inputs: Sequence[TensorArg]) -> Format:
    if output.format is not None and (output.storage_shape or not output.format.is_private):
        return output.format
    rank = len(output.shape)
    kin = (each.format for each in inputs if each.rank == rank and not each.format.is_private)
    return next(kin, default_format(rank))


def described(parameter: Parameter, value: Any) -> Any:
    """A Python argument as phase one would get it. A tensor is given by its TensorSpec."""
    return _described(parameter.name, parameter_kind(parameter.ctype), value)


def _described(name: str, kind: str, value: Any) -> Any:
    if value is None:
        return None
    if kind.endswith("_list"):
        member = kind.removesuffix("_list")
        return tuple(_described(f"{name}[{i}]", member, each) for i, each in enumerate(value))
    if kind == "tensor":
        layout = value.strides, value.offset, value.format, value.storage_shape
        return TensorArg(name, id(value), value.shape, value.acl_dtype, *layout, 0)
    if kind == "scalar":
        if isinstance(value, np.generic):
            value = Scalar(value, value.dtype)
        if isinstance(value, Scalar):
            return ScalarArg(name, np.frombuffer(value.bits, value.dtype).item(), value.acl_dtype)
        return ScalarArg(name, value, _PYTHON_DTYPES[type(value)])
    if kind == "dtype":
        return dt.dtype_from_code(value) if isinstance(value, int) else dt.as_dtype(value)
    return tuple(value) if kind.endswith("_array") else value
