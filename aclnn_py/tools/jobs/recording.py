"""Writes the calls that a job has made as case files, one for each operator."""

from __future__ import annotations

import collections
from dataclasses import replace
from pathlib import Path

from aclnn_py.abi.chips import parse_chip
from aclnn_py.binding.device import Device
from aclnn_py.conformance import runner
from aclnn_py.conformance.casefile import case_line
from aclnn_py.conformance.datafiles import with_data_in
from aclnn_py.emulator.watch.recorder import recorded_in
from aclnn_py.operators.kit.sampling.case import Case, TensorCase


def write_recording(journals: Path, folder: Path, soc: str, has_data: bool) -> int:
    """The result is the number of cases."""
    device = Device(0, "emulator", soc)
    lines = collections.defaultdict[str, list[str]](list)
    seen = set()
    for case in recorded_in(journals):
        # Ranks repeat each other's calls.
        key = repr({name: _without_contents(value) for name, value in case.args.items()})
        if (case.op, key) not in seen:
            seen.add((case.op, key))
            case = with_data_in(folder, case) if has_data else _safe_on_random_data(device, case)
            lines[case.op].append(case_line(case))
    for name, each in lines.items():
        (folder / f"{name}-{parse_chip(soc).family}.jsonl").write_text("".join(each), "ascii")
    return len(seen)


def _without_contents(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_contents, value))
    return (value.spec, value.same_as) if isinstance(value, TensorCase) else value


def _safe_on_random_data(device: Device, case: Case) -> Case:
    """Some inputs must agree with each other, as a gradient's do with the forward pass."""
    if not case.values or runner.is_too_large(case):
        return case
    try:
        runner.run_case(device, case)
    except Exception:
        return replace(case, values=False, why=f"{case.why}; its values need --record-data")
    return case
