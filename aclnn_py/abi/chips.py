"""The chips whose rules we know, and the names that people use for them."""

from __future__ import annotations

import re
from typing import NamedTuple


class Chip(NamedTuple):
    soc: str
    arch: str

    @property
    def is_950(self) -> bool:
        return self.arch == "DAV_3510"

    @property
    def family(self) -> str:
        """Whose rules the chip follows: "910B" (the Atlas A3's 910_93 too) or "950"."""
        return "950" if self.is_950 else "910B"

    @property
    def hf32_mantissa_bits(self) -> int:
        return 10 if self.is_950 else 11

    @property
    def memory(self) -> int | None:
        """A card's nominal memory in bytes, by the runtime's platform files; None if not known."""
        model = self.soc.removeprefix("Ascend")
        return next((size << 30 for size, models in _GIB.items() if model in models.split()), None)


ASCEND_910B = Chip("Ascend910B2", "DAV_2201")
ASCEND_950 = Chip("Ascend950PR_9599", "DAV_3510")
CHIPS = (ASCEND_910B, ASCEND_950)

_FAMILY_NAMES = {
    "910b": ASCEND_910B,
    "ascend910b": ASCEND_910B,
    "dav_2201": ASCEND_910B,
    "950": ASCEND_950,
    "ascend950": ASCEND_950,
    "dav_3510": ASCEND_950,
}
_GIB = {
    32: "910B4",
    64: "910B1 910B2 910B3 910_9362 910_9372 910_9381 910_9382 910_9391 910_9392",
    84: "950PR_957c",
    96: "950PR_957d",
    112: "950PR_957b 950PR_958b",
    128: "950PR_9579 950PR_9589 950PR_9599",
}
_DAV_2201_NAME = re.compile(r"ASCEND910(B(?:[1-4]|2C|4-1)|_93(?:6[23]|72|8[12]|9[12]))")
_DAV_3510_NAME = re.compile(r"ASCEND((?:950(?:PR|DT)_95|910_95|350_35)[0-9A-Z])([0-9A-Z]X?)")


def chip_from_soc(soc: str) -> Chip | None:
    """The chip with this full SoC name, as aclrtGetSocName reports it; None for other chips.

    Plain "Ascend910B" is not one of ours here: a runtime means the first-generation 910 by it.
    """
    name = soc.upper()
    if match := _DAV_2201_NAME.fullmatch(name):
        return Chip(f"Ascend910{match[1]}", "DAV_2201")
    if match := _DAV_3510_NAME.fullmatch(name):
        # The vendor spells a model's last letters in lower case (957bx) and the others not (95A1).
        return Chip(f"Ascend{match[1]}{match[2].lower()}", "DAV_3510")
    return None


def is_family_name(name: str) -> bool:
    """Whether a user's name stands for any chip of a family, rather than for one model."""
    return name.strip().lower() in _FAMILY_NAMES


def parse_chip(name: str) -> Chip:
    """The chip that a user means: a full SoC name or a family, in any letter case."""
    if not isinstance(name, str):
        raise TypeError(f"soc must be a name such as '910B' or '950', not {name!r}")
    chip = _FAMILY_NAMES.get(name.strip().lower()) or chip_from_soc(name.strip())
    if chip is None:
        raise ValueError(
            f"unknown soc {name!r}; use 910B (DAV_2201), 950 (DAV_3510), or a full name "
            f"such as {ASCEND_910B.soc} or {ASCEND_950.soc}"
        )
    return chip
