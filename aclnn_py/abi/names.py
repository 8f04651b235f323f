"""Finding operators by the names that people type."""

from __future__ import annotations

import fnmatch
import os
from collections.abc import Iterable

from aclnn_py.abi.headers.operators import PHASE_ONE_SUFFIX

CORE_OPERATORS = (
    "aclnnAddbmm",
    "aclnnInplaceAddbmm",
    "aclnnConvolutionBackward",
    "aclnnConvTbcBackward",
    "aclnnHardtanhBackward",
    "aclnnReflectionPad3dBackward",
)


def exact_match(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant. Letter case, underscores and the "aclnn" prefix do not count."""
    wanted = _key(typed)
    matches = [name for name in names if _key(name) == wanted]
    return typed if typed in matches else next(iter(matches), None)


def search(typed: str, names: Iterable[str]) -> list[str]:
    """The names that hold the text, or that fit it if it has wildcards; or the "core" ones."""
    if typed.lower() == "core":
        return [name for name in names if name in CORE_OPERATORS]
    pattern = _key(typed) if "*" in typed or "?" in typed else f"*{_key(typed)}*"
    return [name for name in names if fnmatch.fnmatchcase(_key(name), pattern)]


def select(typed: str, names: Iterable[str]) -> list[str]:
    """What one `--op` stands for: an operator's name, or else a search."""
    names = list(names)
    exact = exact_match(typed, names)
    return [exact] if exact else search(typed, names)


def nearest(typed: str, names: Iterable[str]) -> list[str]:
    """Up to three names that may have been meant, the likeliest first."""
    import difflib

    by_key = {_key(name): name for name in names}
    return [by_key[each] for each in difflib.get_close_matches(_key(typed[:200]), by_key, 3, 0.7)]


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A clause that offers near names, or nothing."""
    near = nearest(typed, names)
    return f"; did you mean {' or '.join(near)}?" if near else ""


def is_misspelling(typed: str, names: Iterable[str]) -> bool:
    """Whether one slip of the fingers turns a name into this. Another version is no slip."""
    return any(_is_slip(_key(typed), _key(name)) for name in names)


def _is_slip(typed: str, name: str) -> bool:
    for _ in ("start", "end"):
        shared = len(os.path.commonprefix([typed, name]))  # noqa: RUF071 (not paths)
        typed, name = typed[shared:][::-1], name[shared:][::-1]
    is_swap = len(typed) == 2 and typed == name[::-1]
    return (is_swap or max(len(typed), len(name)) == 1) and not (typed + name).isdigit()


def _key(name: str) -> str:
    bare = name.strip().removesuffix(PHASE_ONE_SUFFIX).lower().replace("_", "")
    return bare.removeprefix("aclnn")
