"""What the emulator offers of each operator, in words, for `ops` and the support table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import CHIPS
from aclnn_py.operators.kit.record import dtypes_on
from aclnn_py.operators.kit.registry import find_operator

CHECKS = {
    "all": "all of the vendor's checks are reproduced",
    "main": "only the main checks are reproduced, so a chip may refuse more",
    "page": "known from the vendor's page alone, so a chip may refuse more",
    "user": "a plugin's emulation, with the plugin's own checks",
}
LEGEND = "f, i, u and c stand for float, int, uint and complex; bf16 is bfloat16."

_KINDS = ("float", "int", "uint", "bool", "complex", "other")


class Support(NamedTuple):
    """`dtypes` are the main operand's, by chip family. A chip with none lacks the operator."""

    checks: str
    dtypes: dict[str, list[str]]
    note: str


def support_of(name: str) -> Support | None:
    operator = find_operator(name)
    if operator is None:
        return None
    chips = () if operator.checks == "user" else CHIPS
    dtypes = {chip.family: _in_order(dtypes_on(chip, operator.dtypes)) for chip in chips}
    return Support(operator.checks, dtypes, operator.note)


def abbreviated(dtypes: Sequence[str]) -> str:
    """As LEGEND says."""
    return " ".join(map(dt.short_name, dtypes)) or "none"


def dtypes_in_brief(dtypes: dict[str, list[str]]) -> str:
    """Such as "f16 f32; 950 also bf16"."""
    first = next(iter(dtypes.values()), [])
    shared = [name for name in first if all(name in some for some in dtypes.values())]
    if not shared:
        return "; ".join(f"{family}: {abbreviated(some)}" for family, some in dtypes.items())
    parts = [abbreviated(shared)]
    for family, some in dtypes.items():
        if extra := [name for name in some if name not in shared]:
            parts.append(f"{family} also {abbreviated(extra)}")
    return "; ".join(parts)


def _in_order(dtypes: Sequence[dt.DType]) -> list[str]:
    ordered = sorted(set(dtypes), key=lambda each: (_KINDS.index(each.kind), each.bits, each.code))
    return [each.name for each in ordered]
