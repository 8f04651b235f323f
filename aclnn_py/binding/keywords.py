"""Matches the arguments of `Device.call` with a header's parameters."""

from __future__ import annotations

import functools
import keyword
from collections.abc import Mapping, Sequence
from typing import Any

from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.signature import Signature

# What CANN 8.1 calls a parameter that was renamed later.
_OLD_SPELLINGS = {
    ("aclnnAvgPool3dBackward", "gradOutput"): "gradOuput",
    ("aclnnFakeQuantPerTensorAffineCachemask", "fakeQuantEnabled"): "fakeQuantEnbled",
    ("aclnnIsClose", "equalNan"): "equal_nan",
}


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def in_header_order(
    signature: Signature, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> list[Any]:
    """One value per parameter. Only those that a header calls "...Optional" may be left out."""
    count = len(signature.parameters)
    if len(args) > count:
        raise TypeError(f"{signature.name} takes {count} arguments, not {len(args)}")
    given = dict(enumerate(args))
    for key, value in kwargs.items():
        position = position_of(signature, key)
        if position in given:
            name = signature.parameters[position].name
            raise TypeError(f"{signature.name} got two values for {name}")
        given[position] = value
    if len(given) < count:
        optional = {at for key, at in _positions(signature).items() if key.endswith("Optional")}
        rows = enumerate(signature.parameters)
        if missing := [name for at, (name, _) in rows if at not in given and at not in optional]:
            raise TypeError(f"{signature.name} is missing {', '.join(missing)}; it is {signature}")
    return [given.get(position) for position in range(count)]


def position_of(signature: Signature, key: str) -> int:
    position = _positions(signature).get(key)
    if position is None:
        raise TypeError(f"{signature.name} has no parameter {key!r}; it is {signature}")
    return position


@functools.cache
def _positions(signature: Signature) -> dict[str, int]:
    """By the header's own names and by those of other releases, so that one program suits all."""
    own = {name: at for at, (name, _) in enumerate(signature.parameters)}
    others: dict[str, int] = {}
    ours = bundled_index().find(signature.name)
    if ours is not None and ours.is_called_like(signature):
        others = {name: at for at, (name, _) in enumerate(ours.parameters)}
        if any(own.get(name, at) != at for name, at in others.items()):  # another order
            others = {}
        others |= {_OLD_SPELLINGS.get((ours.name, name), name): at for name, at in others.items()}
    return {key: at for name, at in (others | own).items() for key in (name, python_name(name))}
