"""From a call's Python arguments to its outputs, with no device."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from aclnn_py.abi import names
from aclnn_py.abi.chips import ASCEND_910B, Chip, parse_chip
from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.signature import Parameter
from aclnn_py.abi.specs import Scalar, TensorSpec, as_int
from aclnn_py.binding import values
from aclnn_py.binding.descriptor import row_major
from aclnn_py.binding.loading.backend import requested_soc
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional.interface import REQUIRED, Interface, Slot, interface_of
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.inference import described, outputs_of
from aclnn_py.operators.kit.outputs import Outcome, Output
from aclnn_py.operators.kit.refusal import Refusal

_MEMBERS: dict[str, values.Converter] = {
    "int_array": as_int,
    "float_array": lambda name, value: _in_float32(values.as_float32(name, value)),
    "bool_array": values.as_bool,
}


def infer(name: str, /, *args: Any, soc: str | None = None, **kwargs: Any) -> dict[str, Any]:
    """The outputs of a call, as TensorSpecs by the header's names. It opens no device.

    Inputs go by the header's names or in its order, with a TensorSpec for each tensor, and have
    the defaults of `aclnn_py.functional`. A tensor list gives a list, and an output that is passed
    as NULL gives None. Where the data decides a shape, this is the largest. Where the caller does,
    pass that output too. `soc` defaults to ACLNN_PY_SOC, or else the 910B.

    It does not judge the call; `Device.check` does.
    """
    if not isinstance(name, str):
        raise TypeError(f"an operator is named by a string such as 'aclnnAdd', not {name!r}")
    record = registry.find_operator(name)
    if record is None and not bundled_index().find(name):
        hint = names.did_you_mean(name, registry.operator_names())
        raise ValueError(f"{name} is no operator{hint}")
    if record is None or record.rule is None:
        raise ValueError(f"{name} has no output rule; aclnn.emulator.register can give it one")
    soc = requested_soc(soc)
    interface = interface_of(record.signature)
    try:
        bound = interface.bind(args, kwargs, by_header=True)
        for slot, value in bound.items():
            if slot.holds_tensors:
                bound[slot] = each_tensor(slot, slot.declared, value, _as_spec)
        bound = complete(bound, lambda slot: slot.declared)
        outcomes = outcomes_of(interface, parse_chip(soc) if soc else ASCEND_910B, bound)
        return {
            slot.declared: _specs(slot.declared, outcomes[slot], bound[slot]) for slot in outcomes
        }
    except (TypeError, ValueError) as error:
        raise named(name, error) from None


def named(function: str, error: Exception) -> Exception:
    """The same complaint about an argument, under the function's name."""
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"{function}: {error}")


def each_tensor(slot: Slot, name: str, value: Any, convert: values.Converter) -> Any:
    """Convert a tensor, or each member of a list. None stays None."""
    if value is None:
        return None
    if slot.kind == "tensor":
        return convert(name, value)
    if not isinstance(value, list | tuple):
        raise TypeError(f"{name} must be a list of tensors, not {type(value).__name__}")
    return [None if v is None else convert(f"{name}[{i}]", v) for i, v in enumerate(value)]


def complete(bound: Mapping[Slot, Any], name_of: Callable[[Slot], str]) -> dict[Slot, Any]:
    """The arguments with their defaults, judged and in plain types. Tensors are TensorSpecs."""
    done: dict[Slot, Any] = {}
    for slot, value in bound.items():
        is_one_for_all = slot.kind == "int_array" and isinstance(value, int | np.integer)
        if (
            (value is None or is_one_for_all)
            and slot.role != "out"
            and slot.default is not REQUIRED
        ):
            default = _applied(slot.default, done) if callable(slot.default) else slot.default
            value = [value] * max(len(default or ()), 1) if is_one_for_all else default
        done[slot] = value if slot.holds_tensors else _plain(slot, name_of(slot), value)
    return done


def outcomes_of(interface: Interface, chip: Chip, bound: Mapping[Slot, Any]) -> dict[Slot, Outcome]:
    """What the rule says of each output, for arguments from `complete`."""
    record = interface.record
    assert record is not None
    found = _applied(lambda *inputs: outputs_of(record, chip, inputs), bound)
    return {slot: found[slot.declared] for slot in interface.outputs}


def spec_of(name: str, output: Output) -> TensorSpec:
    if output.shape_from == "caller":
        raise TypeError(f"no input decides the shape of {name}, so give {name}=")
    if output.storage_shape:
        return TensorSpec(output.shape, output.dtype, output.format, None, 0, output.storage_shape)
    return row_major(tuple(output.shape), output.dtype, output.format).spec


def _applied(rule: Callable[..., Any], bound: Mapping[Slot, Any]) -> Any:
    inputs = {slot: value for slot, value in bound.items() if slot.role != "out"}
    try:
        return rule(*[described(Parameter(s.name, s.ctype), value) for s, value in inputs.items()])
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None
    except (AttributeError, TypeError):
        for slot, value in inputs.items():
            if not slot.is_nullable and (value is None or (type(value) is list and None in value)):
                raise TypeError(f"{slot.name} cannot be or hold None") from None
        raise


def _plain(slot: Slot, name: str, value: Any) -> Any:
    """As the operator will get it. One number stands for an array of one."""
    kind = slot.kind
    if value is None and slot.ctype.endswith("*"):
        return None
    if kind == "scalar":
        return _scalar(name, value)
    if kind == "scalar_list":
        return values.as_items(name, value, _scalar)
    if kind in _MEMBERS:
        items = [value] if isinstance(value, numbers.Number | np.generic) else value
        return values.as_items(name, items, _MEMBERS[kind])
    converted = values.converter_for(slot.ctype)(name, value)
    if kind == "string":
        return value.decode(errors="surrogateescape") if isinstance(value, bytes) else value
    return _in_float32(converted) if slot.ctype == "float" else converted


def _scalar(name: str, value: Any) -> Any:
    values.as_scalar(name, value)
    if isinstance(value, np.generic | np.ndarray):
        return Scalar(value, value.dtype)
    if isinstance(value, Scalar | bool):
        return value
    return complex(value) if isinstance(value, complex) else _real(value)


def _real(value: Any) -> float:
    return int(value) if isinstance(value, int) else float(value)


def _in_float32(number: float) -> float:
    return float(np.float32(number))


def _as_spec(name: str, value: Any) -> TensorSpec:
    if isinstance(value, TensorSpec | Tensor):
        return value if isinstance(value, TensorSpec) else value.spec
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        return TensorSpec(value.shape, as_dtype(value.dtype))
    raise TypeError(f"{name} must be a TensorSpec, not {type(value).__name__}")


def _specs(name: str, outcome: Outcome, given: Any) -> Any:
    if isinstance(outcome, list):
        members = given if given and len(given) == len(outcome) else [None] * len(outcome)
        return [_specs(name, *pair) for pair in zip(outcome, members, strict=True)]
    if outcome is not None and given is not None:
        if outcome.shape_from == "caller":
            return given
        if outcome.dtype_from == "caller":
            outcome = outcome._replace(dtype=given.acl_dtype)
    return outcome and spec_of(name, outcome)
