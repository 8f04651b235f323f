"""The samples of a user's own operator, as cases for `selftest`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi.chips import ASCEND_910B
from aclnn_py.abi.dtypes import as_dtype, dtype_from_code
from aclnn_py.abi.signature import Parameter, parameter_kind
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.kit.inference import described, outputs_of
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.record import Record
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.expected import Arguments, Expected, Reference


def cases_for(record: Record, samples: Iterable[Mapping[str, Any]]) -> list[Case]:
    name, cases = record.signature.name, []
    for index, sample in enumerate(samples):
        try:
            cases.append(Case(name, _arguments(record, sample)))
        except (TypeError, ValueError, Refusal) as error:
            raise ValueError(f"{name}, samples[{index}]: {error}") from None
    return cases


def reference_for(
    record: Record,
    emulation: Callable[..., Any],
    written: Sequence[int],
    reference: Callable[..., Any] | None,
) -> Reference:
    parameters = record.signature.parameters
    outputs = [parameters[position].name for position in sorted(written)]

    def by_the_reference(call: Arguments) -> Expected:
        assert reference is not None
        inputs = [each for each in parameters if each.name in record.names_of("in", "inout")]
        found = reference(*(_value(call, each, widened=True) for each in inputs))
        return dict(zip(outputs, found if isinstance(found, tuple) else [found], strict=True))

    def by_the_emulation(call: Arguments) -> Expected:
        values = {each.name: _value(call, each, widened=False) for each in parameters}
        emulation(*values.values())
        return {name: values[name] for name in outputs}

    return by_the_reference if reference else by_the_emulation


def _arguments(record: Record, sample: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(sample, Mapping):
        raise TypeError(f"it must be a dict of arguments, not {type(sample).__name__}")
    parameters = {parameter.name: parameter for parameter in record.signature.parameters}
    if strangers := sorted({*sample} - {*parameters}):
        raise TypeError(f"{strangers[0]} is not among {', '.join(parameters)}")
    inputs = record.names_of("in", "inout")
    needed = [name for name in parameters if name in inputs or not record.rule]
    if missing := [name for name in needed if name not in sample and not name.endswith("Optional")]:
        raise TypeError(f"it lacks {', '.join(missing)}")
    arguments = {name: sample.get(name) for name in parameters}
    for name, (_, ctype) in parameters.items():
        if "tensor" in parameter_kind(ctype):
            arguments[name] = _each(_tensor_case, arguments[name])
    if record.rule:
        specs = {name: _each(lambda v: getattr(v, "spec", v), arguments[name]) for name in inputs}
        seen = [described(parameters[name], specs[name]) for name in inputs]
        for name, outcome in outputs_of(record, ASCEND_910B, seen).items():
            if name not in sample:
                arguments[name] = _each(_tensor_case, outcome)
    return arguments


def _tensor_case(value: Any) -> TensorCase:
    if isinstance(value, Output):
        value = TensorSpec(value.shape, value.dtype, value.format, None, 0, value.storage_shape)
    if isinstance(value, TensorSpec):
        return TensorCase(value)
    if not isinstance(value, np.ndarray):
        raise TypeError(f"a tensor must be an array or a TensorSpec, not {type(value).__name__}")
    return TensorCase(TensorSpec(value.shape, value.dtype), data=value.copy())


def _value(call: Arguments, parameter: Parameter, *, widened: bool) -> Any:
    """An argument as the user's functions get it."""
    kind, value = parameter_kind(parameter.ctype), call[parameter.name]
    if kind == "dtype":
        return (dtype_from_code(value) if isinstance(value, int) else as_dtype(value)).numpy
    if "tensor" not in kind:
        return tuple(value) if isinstance(value, list) else value
    if widened:
        return value
    return _each(lambda a, t: a.astype(t.spec.dtype), value, call.given(parameter.name))


def _each(function: Callable[..., Any], value: Any, *partners: Any) -> Any:
    if type(value) in (list, tuple):
        return [_each(function, *row) for row in zip(value, *partners, strict=True)]
    return None if value is None else function(value, *partners)
