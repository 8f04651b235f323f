"""Python's names for operators and their parameters."""

from __future__ import annotations

import re
from collections.abc import Sequence

from aclnn_py.binding.keywords import python_name

_BETWEEN_WORDS = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]|V\d)")
# Parts of names whose capitals do not mark the words as people write them.
_SPELLINGS = {
    "1D": "1d",
    "2D": "_2d",
    "3D": "_3d",
    "AdamW": "Adamw",
    "AlltoAll": "Alltoall",
    "GeGlu": "Geglu",
    "MatMul": "Matmul",
    "RRelu": "Rrelu",
    "SwiGlu": "Swiglu",
    "XLogY": "Xlogy",
}
_PART = re.compile("|".join(f"{part}(?![a-z])" for part in _SPELLINGS))
_SUFFIXES = re.compile(r"(?<=.)(Optional|Ref)+$")
_PARAMETERS = {"keepdim": "keep_dim", "keep_dims": "keep_dim", "keepdims": "keep_dim"}


def snake_case(name: str) -> str:
    return _BETWEEN_WORDS.sub("_", name).lower()


def bare_name(operator: str) -> str:
    return re.sub(r"^acl(nn)?(?=[A-Z])", "", operator)


def function_name(operator: str) -> str:
    respelt = _PART.sub(lambda part: _SPELLINGS[part[0]], bare_name(operator))
    return python_name(snake_case(respelt))


def parameter_names(declared: Sequence[str]) -> list[str]:
    """In snake case, without "Optional" or "Ref". Two that would be equal keep what they had."""
    names = [snake_case(_SUFFIXES.sub("", name)) for name in declared]
    names = [_PARAMETERS.get(name, name) for name in names]
    if "input" not in names:
        names = ["input" if name == "self" else name for name in names]
    for spelling in (snake_case, str):
        rows = zip(names, declared, strict=True)
        names = [name if names.count(name) == 1 else spelling(whole) for name, whole in rows]
    return list(map(python_name, names))
