"""Saves each failure as a case file, with the command that replays it."""

from __future__ import annotations

import argparse
import hashlib
import os
import shlex
import shutil
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

from aclnn_py.conformance.casefile import case_line
from aclnn_py.conformance.datafiles import has_data_files, with_data_in
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.tools import output
from aclnn_py.tools.selftest.model import Target, Trial


class Saver:
    def __init__(self, args: argparse.Namespace, default_timeout: float) -> None:
        self._folder = os.path.abspath(args.save)
        self._lock = threading.Lock()
        self._options = []
        for plugin in args.plugin:
            is_file = plugin.endswith(".py")
            self._options += ["--plugin", os.path.abspath(plugin) if is_file else plugin]
        if args.timeout != default_timeout:
            self._options += ["--timeout", f"{args.timeout:f}".rstrip("0").rstrip(".")]

    def save(self, target: Target, trial: Trial) -> None:
        case = replace(trial.case, soc=trial.case.soc or target.chip.soc)
        # Named by its content, so that another run neither piles up copies nor overwrites others.
        digest = hashlib.sha256(case_line(case).encode()).hexdigest()[:8]
        name = f"{case.op}-{target.chip.family}-{digest}.jsonl"
        notes = {"observed": trial.verdict.detail, "observed_on": _observer(target)}
        with self._lock:
            try:
                trial.saved_as = _write(self._folder, name, case, notes)
            except OSError as error:
                unusable, self._folder = self._folder, tempfile.mkdtemp(prefix="aclnn-py-failures-")
                output.complain(f"cannot write {unusable} ({error.strerror}); using {self._folder}")
                trial.saved_as = _write(self._folder, name, case, notes)
        trial.replay = shlex.join(self._command(target, trial.saved_as))

    def _command(self, target: Target, path: str) -> list[str]:
        command = [*_program(), "selftest", "--cases", path, "--backend", target.backend]
        if target.index or not target.emulated:
            command += ["--device", str(target.index)]
        if target.emulated and target.backend == "library":
            machine = ["--soc", target.soc, "--devices", str(target.index + 1)]
            command = [*_program(), "emulate", *machine, "--", *command]
        return command + self._options


def _observer(target: Target) -> str:
    return f"emulated {target}" if target.emulated else str(target)


def _write(folder: str, name: str, case: Case, notes: dict[str, str]) -> str:
    os.makedirs(folder, exist_ok=True)
    if has_data_files(case):
        case = with_data_in(Path(folder), case)
    path = os.path.join(folder, name)
    with open(path, "w", encoding="ascii") as file:
        file.write(case_line(case, **notes))
    return path


def _program() -> list[str]:
    """`aclnn-py`, if that finds this very installation."""
    found = shutil.which("aclnn-py")
    if found and os.path.dirname(found) == os.path.dirname(sys.executable):
        return ["aclnn-py"]
    return [sys.executable, "-m", "aclnn_py"]
