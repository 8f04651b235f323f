"""What the parts of the self-test tell each other."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from typing import NamedTuple

from aclnn_py.abi.chips import ASCEND_910B, Chip, chip_from_soc
from aclnn_py.conformance.casefile import Unusable
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools.workers.machine import Survey


class Outcome(str, enum.Enum):
    """The values are the names in the JSON report."""

    VALUES = "values"
    REFUSED = "refused"
    EXPECTED_FAULT = "expected_fault"
    STATUS_ONLY = "status_only"
    TOO_LARGE = "too_large"
    NO_REFERENCE = "no_reference"
    SLOW_REFERENCE = "slow_reference"

    WRONG_VALUE = "wrong_value"
    WRONG_STATUS = "wrong_status"
    FAULT = "fault"
    CRASH = "crash"
    HANG = "hang"
    NO_LIBRARY = "no_library"
    ERROR = "error"

    KNOWN_DIFFERENCE = "known_difference"

    NOT_INSTALLED = "not_installed"
    OTHER_SIGNATURE = "other_signature"
    NOT_RUN = "not_run"

    @property
    def group(self) -> str:
        """One of GROUPS."""
        return _GROUP_OF.get(self, "failed")

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")

    @property
    def spoils_worker(self) -> bool:
        """A chip stays in error after a fault, until its process ends."""
        return self in (Outcome.FAULT, Outcome.EXPECTED_FAULT, Outcome.CRASH, Outcome.HANG)


GROUPS = ("passed", "failed", "known_differences", "skipped")
STATUS_ALONE = (
    Outcome.STATUS_ONLY,
    Outcome.TOO_LARGE,
    Outcome.NO_REFERENCE,
    Outcome.SLOW_REFERENCE,
)
_GROUP_OF = {
    **dict.fromkeys(
        (Outcome.VALUES, Outcome.REFUSED, Outcome.EXPECTED_FAULT, *STATUS_ALONE), "passed"
    ),
    Outcome.KNOWN_DIFFERENCE: "known_differences",
    **dict.fromkeys((Outcome.NOT_INSTALLED, Outcome.OTHER_SIGNATURE, Outcome.NOT_RUN), "skipped"),
}


class Verdict(NamedTuple):
    outcome: Outcome
    detail: str = ""


class Target(NamedTuple):
    """A device under test."""

    backend: str
    soc: str
    index: int  # type: ignore[assignment]
    emulated: bool

    @property
    def chip(self) -> Chip:
        """Whose rules it is held to."""
        return chip_from_soc(self.soc) or ASCEND_910B

    def __str__(self) -> str:
        return f"{self.soc} device {self.index}"


@dataclass
class Trial:
    """A case on one target, and how it has fared over all rounds. The first failure is kept."""

    case: Case
    place: str
    verdict: Verdict = field(default=Verdict(Outcome.NOT_RUN))
    runs: int = 0
    bad_runs: int = 0
    seconds: float = 0.0
    saved_as: str | None = None
    replay: str | None = None

    @property
    def title(self) -> str:
        return f"{self.place}: {self.case.why}" if self.case.why else self.place


@dataclass
class Results:
    """`problems` are failures that belong to no case, such as a device that does not open."""

    survey: Survey
    trials: dict[Target, list[Trial]]
    source: str
    without_samples: list[str] = field(default_factory=list)
    for_other_chips: int = 0
    unusable: list[Unusable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    rounds: int = 0
    seconds: float = 0.0
    interrupted: bool = False

    def having(self, group: str) -> list[tuple[Target, Trial]]:
        pairs = ((target, trial) for target, trials in self.trials.items() for trial in trials)
        return [pair for pair in pairs if pair[1].verdict.outcome.group == group]

    @property
    def ok(self) -> bool:
        return not (self.problems or self.interrupted or self.having("failed"))
