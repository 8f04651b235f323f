"""Declarations as they were read from a header."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

ParameterKind: TypeAlias = Literal[
    "tensor",
    "tensor_list",
    "scalar",
    "scalar_list",
    "int_array",
    "float_array",
    "bool_array",
    "string",
    "dtype",
    "bool",
    "int",
    "float",
]

_INTEGERS = (
    *("int8_t", "int16_t", "int32_t", "int64_t", "signed char", "short", "int", "long"),
    *("uint8_t", "uint16_t", "uint32_t", "uint64_t", "unsigned char", "unsigned short"),
    *("unsigned int", "unsigned long", "long long", "unsigned long long", "size_t", "aclFormat"),
)
_KINDS: dict[str, ParameterKind] = {
    "aclTensor*": "tensor",
    "aclTensorList*": "tensor_list",
    "aclScalar*": "scalar",
    "aclScalarList*": "scalar_list",
    "aclIntArray*": "int_array",
    "aclFloatArray*": "float_array",
    "aclBoolArray*": "bool_array",
    "char*": "string",
    "aclDataType": "dtype",
    "bool": "bool",
    "float": "float",
    "double": "float",
    **dict.fromkeys(_INTEGERS, "int"),
}


class Parameter(NamedTuple):
    """One parameter. `ctype` has one spelling per type, such as "const aclTensor*" or "int64_t"."""

    name: str
    ctype: str


class Function(NamedTuple):
    """Any C function."""

    name: str
    returns: str
    parameters: tuple[Parameter, ...]


class Signature(NamedTuple):
    """An operator. `parameters` are phase one's, without the workspace size and the executor."""

    name: str
    parameters: tuple[Parameter, ...]
    header: str
    line: int

    def __str__(self) -> str:
        parameters = ", ".join(f"{each.ctype} {each.name}" for each in self.parameters)
        return f"{self.name}({parameters})"

    def is_called_like(self, other: Signature) -> bool:
        """Whether both take the same values in the same order, whatever their names."""
        ours, theirs = (
            [ctype.removeprefix("const ") for _, ctype in each.parameters] for each in (self, other)
        )
        return ours == theirs


def parameter_kind(ctype: str) -> ParameterKind:
    """What an operator's parameter of this type carries. Every type in a Signature has a kind."""
    kind = _KINDS.get(ctype.removeprefix("const "))
    if kind is None:
        raise ValueError(f"the type {ctype!r} cannot be passed to an operator")
    return kind
