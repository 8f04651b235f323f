"""The cases of the vendor's test kit (atk_*.json), rewritten in our own format.

Such a case lists inputs, often under PyTorch's names or none, and leaves the rest to a script that
we do not run. So inputs go to parameters by name, then by kind and order, and the operator's rule
gives the outputs.
"""

from __future__ import annotations

import math
import re
import warnings
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi.chips import CHIPS, Chip, chip_from_soc
from aclnn_py.abi.dtypes import DType, as_dtype
from aclnn_py.abi.signature import Signature
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError
from aclnn_py.conformance import casejson, runner
from aclnn_py.conformance.casejson import FindSignature
from aclnn_py.functional import inference
from aclnn_py.functional.interface import Interface, Slot, interface_of
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.record import dtypes_on
from aclnn_py.operators.kit.sampling.case import Case, TensorCase

# Larger tensors of NaN or of an infinity get ordinary values, as we would have to spell them out.
_MAX_SPELT_OUT = 1 << 12
_NULLS = (None, "null", "None", ["null"], ["None"], [None])
# For each sort of input, the kinds of parameter that take it.
_TAKERS = {
    "tensor": ("tensor",),
    "tensors": ("tensor_list",),
    "numbers": ("int_array", "float_array", "bool_array", "scalar_list"),
    "bool": ("bool", "scalar", "int"),
    "number": ("int", "float", "scalar", "dtype", "bool"),
    "text": ("string", "dtype"),
}


class NotUnderstood(ValueError):
    """Only the case's own script could turn its inputs into the operator's arguments."""

    def __init__(self, op: str, reason: str) -> None:
        super().__init__(reason)
        self.op = op


class _Input(NamedTuple):
    name: str
    sort: str
    members: list[dict[str, Any]]


def is_atk(record: Any) -> bool:
    return isinstance(record, dict) and "inputs" in record and "op" not in record


def case_from_atk(
    record: dict[str, Any], file_name: str, find_signature: FindSignature, soc: str
) -> Case:
    signature = _signature(record, file_name, find_signature)
    interface = interface_of(signature)
    inputs = _inputs(record["inputs"], "inputs")
    outputs = _inputs(record["outputs"], "outputs") if type(record.get("outputs")) is list else []
    try:
        if record.get("expected_error_msg"):
            raise ValueError("it expects an error by its text, and gives no status")
        chips = [c for c in CHIPS if not interface.record or dtypes_on(c, interface.record.dtypes)]
        only_chip = chips[0] if len(chips) == 1 else None
        chip = only_chip or chip_from_soc(soc) or CHIPS[0]
        args = _completed(interface, _assign(interface, inputs + outputs), chip)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotUnderstood(
            signature.name, f"{signature.name}: {str(error).removeprefix(signature.name + ': ')}"
        ) from None
    number = record.get("id")
    seed = number if type(number) is int and number >= 0 else 0
    # The references of random operators hold for their own samples only.
    is_random = MODULES.get(signature.name, "").startswith("random_numbers.")
    only_soc = only_chip.soc if only_chip else None
    case = Case(signature.name, args, 0, f"ATK case {seed}", only_soc, not is_random, seed)
    if interface.record and record.get("api_type", "function") != "function":
        _require_accepted(case, chip)
    return case


def _require_accepted(case: Case, chip: Chip) -> None:
    """A case with a script of its own often lists arguments that the script goes on to change."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            Device(0, "emulator", chip.soc).check(case.op, **runner.specs_of(case))
    except AclError as error:
        reason = f"{case.op} refuses it as it stands, without its own script: {error.detail}"
        raise NotUnderstood(case.op, reason) from None


def _signature(record: dict[str, Any], file_name: str, find_signature: FindSignature) -> Signature:
    in_file_name = re.search(r"atk_(aclnn[A-Za-z0-9]+)", file_name)
    name = record.get("aclnn_name") or (in_file_name and in_file_name[1])
    if record.get("kernel_name") and not name:
        raise NotUnderstood(str(record["kernel_name"]), "it tests a kernel, not an aclnn operator")
    with casejson.in_field("aclnn_name"):
        if not isinstance(name, str):
            raise ValueError("it must name the operator")
        return casejson.signature_named(f"aclnn{name.removeprefix('aclnn')}", find_signature)


def _inputs(entries: Any, field: str) -> list[_Input]:
    if not isinstance(entries, list):
        raise casejson.FieldError(field, "it must be a list")
    inputs = []
    for at, entry in enumerate(entries):
        members = entry if isinstance(entry, list) else [entry]
        if not all(isinstance(each, dict) and type(each.get("type")) is str for each in members):
            raise casejson.FieldError(f"{field}[{at}]", "it must be an object that has a type")
        first = members[0] if members else {"type": "attrs"}
        if first["type"].startswith("tensor"):
            sort = "tensor" if entry is first else "tensors"
        elif entry is not first:
            sort = "numbers"
        elif first.get("dtype") in ("string", "str", "torch_dtype"):
            sort = "text"
        else:
            sort = "bool" if str(first.get("dtype")).endswith("bool") else "number"
        inputs.append(_Input(_plain_name(str(first.get("name") or "")), sort, members))
    return inputs


def _plain_name(name: str) -> str:
    return re.sub(r"(optional|ref|(?<=dim)s)+$", "", name.lower().replace("_", ""))


def _assign(interface: Interface, inputs: list[_Input]) -> dict[Slot, Any]:
    """The arguments that the case gives. Attributes that fit no parameter are its script's."""
    slots = {_plain_name(slot.declared): slot for slot in interface.slots}
    labels = [
        each for each in inputs if each.name in ("format", "formate") and each.name not in slots
    ]
    label = _value(labels[0].members[0]) if labels else None
    chosen: dict[Slot, _Input] = {}
    nameless = []
    for each in (each for each in inputs if each not in labels):
        slot = slots.get(each.name)
        if slot and slot not in chosen and (slot.kind in _TAKERS[each.sort] or _is_null(each)):
            chosen[slot] = each
        else:
            nameless.append(each)
    for each in nameless:
        free = [slot for slot in (*interface.inputs, *interface.outputs) if slot not in chosen]
        takers = [slot for slot in free if slot.kind in _TAKERS[each.sort]]
        if each.members and each.members[0].get("dtype") == "non_param":
            takers = [slot for slot in free if slot.role != "out"]
        if takers:
            chosen[takers[0]] = each
        elif each.sort.startswith("tensor"):
            raise ValueError(f"no parameter is left for the tensor {each.name or 'without a name'}")
    return {slot: _argument(slot, each, label) for slot, each in chosen.items()}


def _is_null(given: _Input) -> bool:
    return len(given.members) == 1 and (
        given.members[0].get("dtype") == "non_param"
        or given.members[0].get("range_values", 0) in _NULLS
        or (given.sort == "tensor" and given.members[0].get("shape") is None)
    )


def _argument(slot: Slot, given: _Input, label: Any) -> Any:
    if _is_null(given) and (slot.is_nullable or slot.kind != "tensor"):
        return None
    kind = slot.kind.removesuffix("_list").removesuffix("_array")
    values = [_member(kind, each, label) for each in given.members]
    value = values[0] if kind == slot.kind else values
    return casejson.argument_from_json(slot.declared, slot.kind, slot.ctype, value)


def _member(kind: str, entry: dict[str, Any], label: Any) -> Any:
    if kind == "tensor":
        return _tensor(entry, entry.get("format") or entry.get("formate") or label)
    value = _value(entry)
    if kind == "scalar" and entry["type"].startswith("scalar"):
        dtype = _dtype(entry.get("dtype"))
        if dtype.is_integer:
            value = _clipped(float(value) if isinstance(value, str) else value, dtype)
        return {"value": bool(value) if dtype.kind == "bool" else value, "dtype": dtype.name}
    if isinstance(value, str) and kind != "string":
        truth = {"true": True, "false": False}.get(value.lower())
        value = _dtype(value).name if kind == "dtype" else float(value) if truth is None else truth
    if kind == "bool" and isinstance(value, int | float):
        return bool(value)
    return int(value) if kind == "int" and isinstance(value, bool) else value


def _value(entry: dict[str, Any]) -> Any:
    """An attribute's value. Of a range, that is its middle."""
    given = entry.get("range_values")
    if isinstance(given, list) and len(given) == 1:
        given = given[0]
    if entry.get("dtype") in ("string", "str", "torch_dtype"):
        return given[0] if isinstance(given, list) and given else given
    if (bounds := _bounds(given)) is None:
        return given
    low, high = bounds
    is_whole = re.match("u?int|.*bool", str(entry.get("dtype")))
    return math.floor((low + high) / 2) if is_whole else (low + high) / 2


def _bounds(given: Any) -> tuple[float, float] | None:
    """Of a list, an interval in text such as "(0, 1]", or a normal distribution."""
    if isinstance(given, dict):
        mean, deviation = (np.asarray(given.get(key, 1), float) for key in ("mean", "std"))
        middle = (mean.min() + mean.max()) / 2
        given = [middle - 2 * deviation.max(), middle + 2 * deviation.max()]
    elif isinstance(given, str) and "," in given:
        given = given.strip("()[] ").split(",")
    if not isinstance(given, list) or len(given) < 2:
        return None
    low, high = (pick(np.asarray(given, float).ravel().tolist()) for pick in (min, max))
    # An open end stands for ordinary values on that side.
    low = low if math.isfinite(low) else min(high, 2) - 4
    return low, high if math.isfinite(high) else max(low, -2) + 4


def _tensor(entry: dict[str, Any], label: Any) -> dict[str, Any]:
    dtype, shape, given = _dtype(entry.get("dtype")), entry.get("shape"), entry.get("range_values")
    tensor = {"shape": shape, "dtype": dtype.name}
    if not isinstance(shape, list) or not all(type(size) is int for size in shape):
        return tensor  # Reading it says what is wrong.
    label = label[0] if isinstance(label, list) and label else label
    if label and (label == "ND" or len(label) == len(shape)):  # One label serves all tensors.
        tensor["format"] = label
    given = given[0] if isinstance(given, list) and len(given) == 1 else given
    if given in ("nan", "inf", "-inf"):
        is_spelt_out = dtype.is_floating and math.prod(shape) <= _MAX_SPELT_OUT
        return tensor | ({"data": [given] * math.prod(shape)} if is_spelt_out else {})
    bounds = (given, given) if isinstance(given, int | float) else _bounds(given)
    if bounds is None:
        return tensor
    low, high = bounds
    if not (dtype.is_floating or dtype.is_complex):
        low = _clipped(low, dtype)
        high = 2 if dtype.kind == "bool" and high >= 1 else max(_clipped(high, dtype), low + 1)
    return tensor | {"between": [low, high]}


def _clipped(number: float, dtype: DType) -> int:
    bits = 1 if dtype.kind == "bool" else min(dtype.bits - (dtype.kind == "int"), 62)
    return int(min(max(number, -(1 << bits) * (dtype.kind == "int")), (1 << bits) - 1))


def _dtype(name: Any) -> DType:
    text = str(name).lower().removeprefix("torch.").removesuffix("_t")
    spelt = re.sub("^fp8_?", "float8_", text).replace("fp", "float")
    return as_dtype({"int": "int32", "long": "int64", "attr_bool": "bool"}.get(text, spelt))


def _completed(interface: Interface, given: dict[Slot, Any], chip: Chip) -> dict[str, Any]:
    """With the defaults, and with the outputs that the case leaves out."""
    specs = {slot.declared: _described(value) for slot, value in given.items()}
    bound = inference.complete(
        interface.bind((), specs, by_header=True), lambda slot: slot.declared
    )
    args = {slot.declared: value for slot, value in bound.items()}
    if interface.infers and any(slot not in given for slot in interface.outputs):
        outputs = inference.infer(interface.signature.name, soc=chip.soc, **specs)
        for name, spec in outputs.items():
            args[name] = (
                [*map(TensorCase, spec)] if type(spec) is list else spec and TensorCase(spec)
            )
    return args | {slot.declared: value for slot, value in given.items() if slot.holds_tensors}


def _described(value: Any) -> Any:
    if isinstance(value, list):
        return [_described(member) for member in value]
    return value.spec if isinstance(value, TensorCase) else value
