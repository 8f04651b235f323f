"""Pairs declarations into operators, and decides which of them can be called safely."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from aclnn_py.abi.headers.declarations import Mention, find_mentions, read_function
from aclnn_py.abi.headers.errors import HeaderError
from aclnn_py.abi.headers.source import strip_source
from aclnn_py.abi.signature import Parameter, Signature, parameter_kind

PHASE_ONE_SUFFIX = "GetWorkspaceSize"

# The two-phase convention, which every operator's declarations are checked against.
STATUS = "aclnnStatus"
PHASE_ONE_TAIL = ("uint64_t*", "aclOpExecutor**")
PHASE_TWO = ("void*", "uint64_t", "aclOpExecutor*", "aclrtStream")

# Other spellings that make no difference to the convention on a 64-bit machine.
_SAME_AS = {
    "int": STATUS,
    "int32_t": STATUS,
    "aclError": STATUS,
    "size_t": "uint64_t",
    "size_t*": "uint64_t*",
    "aclrtStream": "void*",
    "const void*": "void*",
    "const aclOpExecutor*": "aclOpExecutor*",
}


class Unreadable(NamedTuple):
    """An operator that is declared, but that we would have to guess at."""

    name: str
    header: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.header}:{self.line}: cannot read {self.name}: {self.cause}"


Declared: TypeAlias = Signature | Unreadable


def declared_operators(text: str, origin: str) -> list[Declared]:
    """Every declaration of an operator in this text, in order. A name may come more than once."""
    code, macros = strip_source(text)
    mentions: dict[str, list[Mention]] = {}
    for mention in find_mentions(code):
        mentions.setdefault(mention.name, []).append(mention)

    declared: list[Declared] = []
    for function, phase_ones in mentions.items():
        name = function.removesuffix(PHASE_ONE_SUFFIX)
        if name in (function, ""):
            continue
        phase_two_fault = _phase_two_fault(name, mentions.get(name, []), macros)
        for mention in phase_ones:
            if mention.is_use:
                continue
            try:
                parameters = _read_phase_one(mention, macros)
                if phase_two_fault:
                    raise HeaderError(phase_two_fault)
                declared.append(Signature(name, parameters, origin, mention.line))
            except HeaderError as error:
                declared.append(Unreadable(name, origin, mention.line, str(error)))
    return declared


def reconcile(declarations: Iterable[Declared]) -> dict[str, Declared]:
    """One entry per operator. It is readable only if all of its declarations are, and agree."""
    operators: dict[str, Declared] = {}
    for later in declarations:
        first = operators.setdefault(later.name, later)
        if isinstance(first, Unreadable):
            continue
        if isinstance(later, Unreadable):
            operators[later.name] = later
        elif later.parameters != first.parameters:
            cause = f"it is declared with other parameters at {first.header}:{first.line}"
            operators[later.name] = Unreadable(later.name, later.header, later.line, cause)
    return operators


def _read_phase_one(mention: Mention, macros: frozenset[str]) -> tuple[Parameter, ...]:
    parameters = _read_phase(mention, macros)
    if not _same_types(parameters[-2:], PHASE_ONE_TAIL):
        raise HeaderError(f"its last two parameters are not ({', '.join(PHASE_ONE_TAIL)})")
    for parameter in parameters[:-2]:
        try:
            parameter_kind(parameter.ctype)
        except ValueError as error:
            raise HeaderError(f"parameter {parameter.name}: {error}") from None
    return parameters[:-2]


def _phase_two_fault(name: str, mentions: list[Mention], macros: frozenset[str]) -> str | None:
    declarations = [mention for mention in mentions if not mention.is_use]
    if not declarations:
        return f"its second phase, {name}({', '.join(PHASE_TWO)}), is not declared"
    for mention in declarations:
        try:
            if not _same_types(_read_phase(mention, macros), PHASE_TWO):
                raise HeaderError(f"its parameters are not ({', '.join(PHASE_TWO)})")
        except HeaderError as error:
            return f"in its second phase, on line {mention.line}, {error}"
    return None


def _read_phase(mention: Mention, macros: frozenset[str]) -> tuple[Parameter, ...]:
    function = read_function(mention, macros)
    if _plain(function.returns) != STATUS:
        raise HeaderError(f"it returns {function.returns}, not {STATUS}")
    return function.parameters


def _same_types(parameters: tuple[Parameter, ...], ctypes: tuple[str, ...]) -> bool:
    return [_plain(each.ctype) for each in parameters] == [_plain(ctype) for ctype in ctypes]


def _plain(ctype: str) -> str:
    return _SAME_AS.get(ctype, ctype)
