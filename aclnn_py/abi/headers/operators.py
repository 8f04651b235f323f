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
    """Every declaration of an operator in this text. A name may come more than once."""
    source = strip_source(text)
    functions: dict[str, list[Mention]] = {}
    for mention in find_mentions(source.code):
        if not mention.is_use:
            functions.setdefault(mention.name, []).append(mention)

    declared: list[Declared] = []
    for function, mentions in functions.items():
        if name := _operator_name(function):
            phase_two_fault = _phase_two_fault(name, functions.get(name, []), source.macros)
            for mention in mentions:
                try:
                    parameters = _read_phase_one(mention, source.macros)
                    if phase_two_fault:
                        raise HeaderError(phase_two_fault)
                    declared.append(Signature(name, parameters, origin, mention.line))
                except HeaderError as error:
                    declared.append(Unreadable(name, origin, mention.line, str(error)))
        elif (
            function.startswith("aclnn")
            and function + PHASE_ONE_SUFFIX not in functions
            and _phase_two_fault(function, mentions, source.macros) is None
        ):
            cause = f"its first phase, {function}{PHASE_ONE_SUFFIX}(...), is not declared"
            declared.append(Unreadable(function, origin, mentions[0].line, cause))

    comment_line = text.count("\n") - source.unclosed_comment.count("\n") + 1
    for mention in find_mentions(source.unclosed_comment):
        if mention.name not in functions and (name := _operator_name(mention.name)):
            cause = "the comment that starts on this line is never closed"
            declared.append(Unreadable(name, origin, comment_line, cause))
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


def _operator_name(function: str) -> str:
    """The operator whose first phase has this name; empty for any other function."""
    return function.removesuffix(PHASE_ONE_SUFFIX) if function.endswith(PHASE_ONE_SUFFIX) else ""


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
    if not mentions:
        return f"its second phase, {name}({', '.join(PHASE_TWO)}), is not declared"
    for mention in mentions:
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
