"""What can be said of a sample or an entry."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field


class Verdict(enum.Enum):
    """In order of weight: an entry gets the first that any of its samples has."""

    CRASHED = "crashed"
    WRONG = "wrong"
    KNOWN_DIFFERENCE = "known difference"
    NOT_EMULATED = "not emulated"
    CHIP_REFUSES = "refused by the chip's checks"
    TORCH_NPU_REJECTS = "rejected by torch_npu"
    ON_CPU = "run on the CPU by torch_npu"
    RANDOM = "random or uninitialised"
    RIGHT = "right"
    NO_COMPUTING = "no computing operator"
    NO_SAMPLES = "no samples"


FAILURES = (Verdict.CRASHED, Verdict.WRONG)


@dataclass
class Result:
    name: str
    verdict: Verdict
    detail: str = ""
    # How many samples got each verdict, by its text.
    samples: dict[str, int] = field(default_factory=dict)
    operators: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # What was wrong with each sample that was.
    differences: list[str] = field(default_factory=list)
