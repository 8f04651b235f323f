"""Finds function declarations in stripped code, and reads their types."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from aclnn_py.abi.headers.errors import HeaderError
from aclnn_py.abi.signature import Function, Parameter

MAX_PARAMETERS = 256
MAX_PARAMETER_LENGTH = 256

# Only attributes that leave the ABI alone; any other makes a parameter unreadable.
_HARMLESS = r"(?:__)?(?:visibility|deprecated|unused|maybe_unused|nodiscard|warn_unused_result)"
_ATTRIBUTE = rf'{_HARMLESS}(?:__)?\s*(?:\([\s"]*\)\s*)?'
_DECORATION = re.compile(
    rf"__attribute__\s*\(\(\s*{_ATTRIBUTE}\)\)|\[\[{_ATTRIBUTE}\]\]"
    r'|\bACL_DEPRECATED_MESSAGE\([\s"]*\)|\bstd::(?=\w+_t\b)'
    r"|\b(?:ACLNN_API|ACL_API|ACL_FUNC_VISIBILITY|__restrict__|__restrict|restrict)\b"
)
_CALL_SHAPE = re.compile(r"\b(\w+)\s*\(")
_PARAMETER_LIST = re.compile(r"([^(){};]*)(.?)\s*(?:(__asm__|__asm|asm)\b)?")
_TOKEN = re.compile(r"\w+|\S")
_DEFAULT_VALUE = re.compile(r'-?[\w.]+(?:[-+]\d+f?)?|""')

_INTEGER_WORDS = frozenset(("signed", "unsigned", "char", "short", "int", "long"))
_KEYWORDS = _INTEGER_WORDS | {"const", "volatile", "void", "bool", "_Bool", "float", "double"}
# As the last word of an unnamed parameter, these would pass for its name and leave another type.
_WIDENING_WORDS = frozenset(("__int64", "__int128", "_Complex", "__complex__", "complex"))
_INTEGER_SIZES = {
    "": "int",
    "int": "int",
    "char": "char",
    "short": "short",
    "int short": "short",
    "long": "long",
    "int long": "long",
    "long long": "long long",
    "int long long": "long long",
}


class Mention(NamedTuple):
    """A name followed by "(": a declaration, if it turns out to read as one."""

    name: str
    line: int
    before: str  # the code since the last statement or mention
    code: str
    start: int  # of the parameter list in `code`

    @property
    def is_use(self) -> bool:
        """Whether this is a call inside an expression, or names a class's member."""
        words = _TOKEN.findall(self.before.rstrip()[-16:])
        return bool(words) and words[-1] in ("return", *"=(,?:!.>|")


def find_mentions(code: str) -> Iterator[Mention]:
    code = _DECORATION.sub(lambda match: " " + "\n" * match[0].count("\n"), code)
    line = 1
    position = 0
    for match in _CALL_SHAPE.finditer(code):
        line += code.count("\n", position, match.start())
        gap = code[position : match.start()]
        before = gap[max(map(gap.rfind, ";{}")) + 1 :]
        yield Mention(match[1], line, before, code, match.end())
        position = match.start()


def read_function(mention: Mention, macros: frozenset[str] = frozenset()) -> Function:
    """The function that is declared here. Raises HeaderError with the cause alone."""
    match = _PARAMETER_LIST.match(mention.code, mention.start)
    assert match is not None
    inside, closer, label = match.groups()
    if "#" in inside:
        raise HeaderError("a preprocessor directive interrupts its parameters")
    if closer == "(":
        raise HeaderError("its parameters hold a macro call or a function pointer, or lack a ')'")
    if closer != ")":
        raise HeaderError("its parameter list is not closed")
    if label:
        raise HeaderError("an asm label gives its symbol another name")
    if inside.count(",") >= MAX_PARAMETERS:
        raise HeaderError(f"it has more than {MAX_PARAMETERS} parameters")
    for word in (mention.name, *_TOKEN.findall(inside)):
        if word in macros:
            raise HeaderError(f"{word} is a macro, and macros are not expanded")
    return Function(mention.name, _read_return_type(mention.before), _read_parameters(inside))


def read_type(tokens: list[str]) -> str:
    """The one spelling of a type. A const that the caller cannot see is dropped."""
    first_star = tokens.index("*") if "*" in tokens else len(tokens)
    specifiers, pointers = tokens[:first_star], tokens[first_star:]
    base = _read_base_type([word for word in specifiers if word != "const"])
    if base is None or not set(pointers) <= {"*", "const"}:
        raise HeaderError(f"{' '.join(tokens)!r} is not a type that can be read")
    if pointers and "const" in specifiers:
        base = f"const {base}"
    return base + "".join(pointers).removesuffix("const").replace("const", " const")


def _read_base_type(words: list[str]) -> str | None:
    if words and _INTEGER_WORDS.issuperset(words):
        signs = [word for word in words if word.endswith("signed")]
        size = _INTEGER_SIZES.get(" ".join(sorted(word for word in words if word not in signs)))
        if size is None or len(signs) > 1:
            return None
        return " ".join([*signs, size]) if "unsigned" in signs or size == "char" else size
    if words[:1] in (["struct"], ["enum"]):
        words = words[1:]
    if len(words) != 1 or not _is_identifier(words[0]):
        return None
    return "bool" if words == ["_Bool"] else words[0]


def _read_return_type(before: str) -> str:
    """The type that ends `before`. Ahead of it may stand anything, such as an export macro."""
    tokens = _TOKEN.findall(before.rstrip()[-MAX_PARAMETER_LENGTH:])
    start = len(tokens) - 1
    while start >= 0 and tokens[start] in ("*", "const"):
        start -= 1
    if start < 0 or not _is_identifier(tokens[start]):
        raise HeaderError("it has no return type")
    while start > 0 and tokens[start - 1] in (*_INTEGER_WORDS, "const"):
        start -= 1
    if {"static", "typedef"}.intersection(tokens[max(start - 2, 0) : start]):
        raise HeaderError("it is static or a typedef, so no library exports it")
    return read_type(tokens[start:])


def _read_parameters(inside: str) -> tuple[Parameter, ...]:
    if inside.strip() in ("", "void"):
        return ()
    parameters: dict[str, Parameter] = {}
    for number, text in enumerate(inside.split(","), start=1):
        text = " ".join(text.split())
        try:
            name, ctype = _read_parameter(text)
        except HeaderError as error:
            raise HeaderError(f"parameter {number}, {text[:60]!r}: {error}") from None
        name = name or f"arg{number}"
        if name in parameters:
            raise HeaderError(f"two parameters are named {name}")
        parameters[name] = Parameter(name, ctype)
    return tuple(parameters.values())


@functools.lru_cache(maxsize=1024)
def _read_parameter(text: str) -> Parameter:
    if len(text) > MAX_PARAMETER_LENGTH:
        raise HeaderError(f"it is longer than {MAX_PARAMETER_LENGTH} characters")
    declaration, has_default, default = text.partition("=")
    if has_default and not _DEFAULT_VALUE.fullmatch(default.strip()):
        raise HeaderError("its default value is not a plain literal or name")
    tokens = _TOKEN.findall(declaration)
    if not tokens:
        raise HeaderError("it is empty")
    if "&" in tokens:
        raise HeaderError("a C++ reference cannot be passed")
    if text == "...":
        raise HeaderError("variable arguments cannot be passed")
    array = []
    if tokens[-2:] == ["[", "]"]:
        tokens, array = tokens[:-2], ["*"]
    name = ""
    has_type_before = not {"const", "struct", "enum"}.issuperset(tokens[:-1])
    if has_type_before and _is_identifier(tokens[-1]) and tokens[-1] not in _KEYWORDS:
        name = tokens.pop()
    if name in _WIDENING_WORDS and {"signed", "unsigned", "float", "double"}.intersection(tokens):
        raise HeaderError("it is not a type that can be read")
    return Parameter(name, read_type(tokens + array))


def _is_identifier(token: str) -> bool:
    return token.isascii() and token.isidentifier()
