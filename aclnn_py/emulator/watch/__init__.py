"""What runs inside a job under `preflight`, or under `emulate --report` and its kin."""

from __future__ import annotations

import os
from typing import NamedTuple


class Orders(NamedTuple):
    """They reach every process of the job through the environment. Empty text means no."""

    # The folder for each process's journal.
    journal: str = ""
    preflight: str = ""
    # The job's number of ranks, of which only the first runs.
    world_size: str = ""
    # "calls", or "data" to keep the tensors' contents too.
    record: str = ""

    def variables(self) -> dict[str, str | None]:
        return {_variable(name): value or None for name, value in self._asdict().items()}


def orders() -> Orders:
    return Orders(*(os.environ.get(_variable(name), "") for name in Orders._fields))


def _variable(name: str) -> str:
    return f"ACLNN_PY_{name.upper()}"
