"""An operator as Python sees it: names, roles and defaults, from its record and its header."""

from __future__ import annotations

import collections
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from aclnn_py.abi import forks, names
from aclnn_py.abi.cube import KEEP_DTYPE
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.functional.naming import bare_name, function_name, parameter_names
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.record import Record, Role

_LIKE_AN_OUTPUT = re.compile(r"(^(y|out|output|result)|Out|Output)(Optional)?$")


class _Required:
    def __repr__(self) -> str:
        return "<required>"


REQUIRED = _Required()


class Slot(NamedTuple):
    """One parameter. A `default` that is a function is worked out from the inputs before it."""

    name: str
    declared: str
    ctype: str
    kind: str
    role: Role
    default: Any
    is_nullable: bool

    @property
    def holds_tensors(self) -> bool:
        return self.kind in ("tensor", "tensor_list")

    @property
    def shown_default(self) -> Any:
        return None if callable(self.default) else self.default


class Interface:
    """Without a record, or with one that has no rule, the caller must give the outputs."""

    def __init__(self, signature: Signature, record: Record | None) -> None:
        self.signature = signature
        self.record = record
        self.infers = bool(record and record.rule)
        self.name = function_name(signature.name)
        declared = [parameter.name for parameter in signature.parameters]
        roles = record.roles if record else guess_roles(signature)
        nullable = record.nullable if record else ["Optional" in name for name in declared]
        rows = zip(parameter_names(declared), signature.parameters, roles, nullable, strict=True)
        self.slots = [
            Slot(name, *parameter, parameter_kind(parameter.ctype), role, REQUIRED, may_be_null)
            for name, parameter, role, may_be_null in rows
        ]
        self.slots = [slot._replace(default=self._default_of(slot)) for slot in self.slots]
        self.inputs = [slot for slot in self.slots if slot.role != "out"]
        self.outputs = [slot for slot in self.slots if slot.role == "out"]
        # What works only in place returns what it changed.
        self.results = self.outputs or [slot for slot in self.slots if slot.role == "inout"]
        self.result_name = f"{bare_name(signature.name)}Result"

    @forks.cached_property
    def result_type(self) -> Any:
        fields = [slot.name for slot in self.results]
        named_tuple: Any = collections.namedtuple
        made = named_tuple(self.result_name, fields, rename=True, module=__package__)
        name = self.signature.name
        made.__reduce__ = lambda result: (_unpickled, (name, *result))
        return made

    def bind(
        self, args: Sequence[Any], kwargs: Mapping[str, Any], *, by_header: bool = False
    ) -> dict[Slot, Any]:
        """A value for each parameter, in the header's order: None for one that has a default."""
        slots = {slot.declared if by_header else slot.name: slot for slot in self.slots}
        if len(args) > len(self.inputs):
            outputs = ", ".join(f"{key}=" for key, slot in slots.items() if slot.role == "out")
            hint = f"; give outputs as {outputs}" if outputs else ""
            raise TypeError(f"it takes {len(self.inputs)} inputs, not {len(args)}{hint}")
        given = {slot.declared: value for slot, value in zip(self.inputs, args, strict=False)}
        for key, value in kwargs.items():
            slot = slots.get(key) or (slots.get(key.removesuffix("_")) if by_header else None)
            if slot is None:
                hint = names.did_you_mean(key, slots) or f"; it has {', '.join(slots)}"
                raise TypeError(f"it has no parameter {key!r}{hint}")
            if slot.declared in given:
                raise TypeError(f"it got two values for {key}")
            given[slot.declared] = value
        absent = [key for key, slot in slots.items() if slot.default is REQUIRED]
        if missing := [key for key in absent if slots[key].declared not in given]:
            hint = ""
            if any(slots[key].role == "out" for key in missing):
                hint = "; the outputs of this operator are not known, so give each by name"
            raise TypeError(f"it is missing {', '.join(missing)}{hint}")
        return {slot: given.get(slot.declared) for slot in self.slots}

    def _default_of(self, slot: Slot) -> Any:
        if slot.role == "out":
            return None if self.infers or slot.is_nullable else REQUIRED
        if self.record and slot.declared in self.record.defaults:
            default = self.record.defaults[slot.declared]
            if default is ...:
                return REQUIRED
            return tuple(default) if isinstance(default, list) else default
        if slot.name == "cube_math_type":
            return KEEP_DTYPE
        if not slot.ctype.endswith("*"):
            return REQUIRED
        if "Optional" in slot.declared:
            return None
        # A list is nullable if its members are, and a main operand only to give NULL a status.
        is_main = slot is self.slots[0] or slot.name in ("input", "other")
        return None if slot.is_nullable and not is_main and "_list" not in slot.kind else REQUIRED


def guess_roles(signature: Signature) -> tuple[Role, ...]:
    """From the names and `const`, which are no more than hints."""
    roles: dict[str, Role] = {}
    tensors = [each for each in signature.parameters if "tensor" in parameter_kind(each.ctype)]
    in_place = "Inplace" in signature.name
    for later, (name, ctype) in enumerate(reversed(tensors)):
        is_first = name == tensors[0].name and (in_place or len(tensors) > 1)
        is_among_the_last = len(roles) == later
        is_writable = not ctype.startswith("const ")
        is_named_so = tensors[-1].ctype.startswith("const ") and _LIKE_AN_OUTPUT.search(name)
        if name.removesuffix("Optional").endswith("Ref") or (is_first and in_place):
            roles[name] = "inout"
        elif is_among_the_last and not is_first and (is_writable or is_named_so):
            roles[name] = "out"
    if tensors and not roles:
        roles[tensors[-1].name] = "out" if len(tensors) > 1 else "inout"
    return tuple(roles.get(name, "in") for name, _ in signature.parameters)


@functools.cache
def interface_of(declared: Signature) -> Interface:
    """Of an operator as some header declares it. Its record counts if it is for the same types."""
    record = registry.find_operator(declared.name)
    if record and record.signature.is_called_like(declared):
        same = record.signature == declared
        return Interface(declared, record) if same else interface_of(record.signature)
    return Interface(declared, None)


def _unpickled(operator: str, *values: Any) -> Any:
    record = registry.find_operator(operator)
    return interface_of(record.signature).result_type(*values) if record else values


registry.listeners.append(interface_of.cache_clear)
