"""aclnn_py/functional/__init__.pyi: each declared operator's function, for editors and checkers."""

import itertools

from aclnn_py.abi.headers import bundled_index
from aclnn_py.functional import manual
from aclnn_py.functional.interface import REQUIRED, Interface, Slot, interface_of

HEAD = """\
# Written by scripts/generate. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence as _Sequence
from typing import Any as _Any, Generic as _Generic

from typing_extensions import NamedTuple as _NamedTuple

from aclnn_py.functional.hints import (
    Bools, DTypeName, Float, Floats, FormatName, Int, Ints, Number, Numbers, Operand,
    Operands, Out, Outs, T,
)
"""
HINTS = {
    "tensor": "Operand",
    "tensor_list": "Operands",
    "scalar": "Number",
    "scalar_list": "Numbers",
    "int_array": "Ints",
    "float_array": "Floats",
    "bool_array": "Bools",
    "string": "str",
    "dtype": "DTypeName",
    "bool": "bool",
    "int": "Int",
    "float": "Float",
}


def text() -> str:
    index = bundled_index()
    interfaces = [interface_of(index.find(name)) for name in index.names()]
    return HEAD + "".join(map(stub, sorted(interfaces, key=lambda each: each.name)))


def stub(interface: Interface) -> str:
    required = itertools.takewhile(lambda slot: slot.default is REQUIRED, interface.inputs)
    lead = next((slot for slot in required if slot.holds_tensors), None)
    parameters = []
    slots = {slot.name: slot for slot in interface.slots}
    for shown in manual.python_signature(interface).parameters.values():
        if shown.kind is shown.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        hint = hint_of(slots[shown.name], lead) + " | None" * (shown.default is None)
        default = "" if shown.default is shown.empty else f" = {literal(shown.default)}"
        parameters.append(f"{shown.name}: {hint}{default}")

    kind = "T" if lead else "_Any"
    results = [result_of(slot, kind) for slot in interface.results]
    returned, declaration = next(iter(results), "None"), ""
    if len(results) > 1:
        returned = f"_{interface.result_name}[{kind}]"
        declaration = f"class _{interface.result_name}(_NamedTuple, _Generic[T]):\n"
        for field, slot in zip(interface.result_type._fields, interface.results, strict=True):
            hides_a_method = "  # type: ignore" * hasattr(tuple, field)
            declaration += f"    {field}: {result_of(slot, 'T')}{hides_a_method}\n"
    summary = manual.summary(interface).replace("\\", "\\\\").replace('"""', "'" * 3)
    head = f"def {interface.name}({', '.join(parameters)}) -> {returned}:"
    return f'\n{declaration}{head}\n    """{summary}"""\n'


def hint_of(slot: Slot, lead: Slot | None) -> str:
    if slot is lead:
        return "T" if slot.kind == "tensor" else "_Sequence[T]"
    if slot.role == "out":
        return "Out" if slot.kind == "tensor" else "Outs"
    return "FormatName" if slot.ctype == "aclFormat" else HINTS[slot.kind]


def result_of(slot: Slot, kind: str) -> str:
    return kind if slot.kind == "tensor" else f"list[{kind}]"


def literal(value: object) -> str:
    is_simple = value is None or type(value) in (bool, int, float, str)
    return repr(value) if is_simple and repr(value) not in ("inf", "-inf", "nan") else "..."
