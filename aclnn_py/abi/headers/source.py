"""Reduces a header to its code, in one pass that keeps every line's number.

This is no preprocessor: only a compiler knows which macros are set. `#if 0` and `#if 1` are
decided. Every other directive leaves a "#" behind, which spoils a declaration that it interrupts.
"""

from __future__ import annotations

import re
from typing import NamedTuple

# Each of these matches whatever follows its first characters, so none can backtrack.
_COMMENT = r"/\*.*?(?:\*/|\Z)|//[^\n]*"
_STRING = r'"(?:[^"\n\\]+|\\.?)*"?'
_DIRECTIVE = rf'#(?:[^\n/"]+|{_COMMENT}|{_STRING}|/)*'
_NOT_CODE = re.compile(rf"{_COMMENT}|{_STRING}|'\\?[^\n]'|{_DIRECTIVE}|\n[ \t]*(?=\*)", re.DOTALL)
_DIRECTIVE_NOISE = re.compile(rf"{_COMMENT}|[#()]", re.DOTALL)


class Source(NamedTuple):
    code: str
    macros: frozenset[str]
    unclosed_comment: str  # from its opener to the end of the file; usually empty


class _Branch(NamedTuple):
    """Where we are in one #if ... #endif."""

    live: bool  # this branch may be compiled
    settled: bool  # no later branch can be
    certain: bool  # every condition so far was a literal


class _Directives:
    """Follows the directives of one file."""

    def __init__(self) -> None:
        self.macros: set[str] = set()
        self._branches = [_Branch(live=True, settled=False, certain=False)]

    @property
    def live(self) -> bool:
        return self._branches[-1].live

    def follow(self, directive: str) -> bool:
        """Take in one directive; return whether its effect on the code is known."""
        keyword, *words = _DIRECTIVE_NOISE.sub(" ", directive).split() or [""]
        nested = len(self._branches) > 1
        if keyword in ("if", "ifdef", "ifndef"):
            return self._enter(words, settled=not self.live, certain=True)
        if keyword in ("elif", "elifdef", "elifndef", "else") and nested:
            before = self._branches.pop()
            condition = ["1"] if keyword == "else" else words
            return self._enter(condition, settled=before.settled, certain=before.certain)
        if keyword == "endif" and nested:
            return self._branches.pop().certain
        if keyword == "define" and self.live:
            self.macros.update(words[:1])
        return not self.live

    def _enter(self, condition: list[str], *, settled: bool, certain: bool) -> bool:
        never, always = condition == ["0"], condition == ["1"]
        certain = certain and (settled or never or always)
        self._branches.append(_Branch(not (settled or never), settled or always, certain))
        return certain


def strip_source(text: str) -> Source:
    """The code without comments, directives, dead branches and the insides of literals."""
    text = "\n" + _join_continued_lines(text)
    directives = _Directives()
    pieces = []
    position = 0
    between_declarations = True
    unclosed_comment = ""
    while True:
        match = _NOT_CODE.search(text, position)
        start, end = match.span() if match else (len(text), len(text))
        code = text[position:start]
        if not directives.live:
            code = "\n" * code.count("\n")
        elif code.strip():
            between_declarations = code.rstrip().endswith((";", "{", "}", "/"))
        pieces.append(code)
        if match is None:
            return Source("".join(pieces)[1:], frozenset(directives.macros), unclosed_comment)

        stand_in = " "
        if text[start] == "#":
            stand_in = " " if directives.follow(match[0]) else "#"
        elif text[start] in "\"'" and directives.live:
            stand_in = '""'
        elif text[start] == "\n" and between_declarations:
            # No declaration starts with "*", so this is a line of a comment that lost its opener.
            end = _end_of_comment_line(text, end)
        elif text.startswith("/*", start) and not text.endswith("*/", start + 2, end):
            unclosed_comment = match[0]
        pieces.append(stand_in + "\n" * text.count("\n", start, end))
        position = end


def _join_continued_lines(text: str) -> str:
    """As compilers do, this overlooks blanks after the backslash. Line numbers are kept."""
    if "\\" not in text:
        return text
    lines = []
    unfinished = []
    for line in text.split("\n"):
        if line.rstrip().endswith("\\"):
            unfinished.append(line.rstrip()[:-1])
        else:
            lines.append("".join(unfinished) + line + "\n" * len(unfinished))
            unfinished = []
    if unfinished:
        lines.append("".join(unfinished) + "\n" * (len(unfinished) - 1))
    return "\n".join(lines)


def _end_of_comment_line(text: str, start: int) -> int:
    end = text.find("\n", start)
    if end < 0:
        end = len(text)
    closer = text.find("*/", start, end)
    return end if closer < 0 else closer + 2
