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


def write_recording(journals: Path, folder: Path, soc: str) -> int:
    """The result is the number of cases."""
    device = Device(0, "emulator", soc)
    lines = collections.defaultdict[str, list[str]](list)
    seen = set()
    for case in recorded_in(journals):
        # Ranks repeat each other's calls.
        key = repr({name: _without_contents(value) for name, value in case.args.items()})
        if (case.op, key) not in seen:
            seen.add((case.op, key))
            lines[case.op].append(case_line(with_data_in(folder, _replayable(device, case))))
    for name, each in lines.items():
        (folder / f"{name}-{parse_chip(soc).family}.jsonl").write_text("".join(each), "ascii")
    return len(seen)


def _without_contents(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_contents, value))
    return (value.spec, value.same_as) if isinstance(value, TensorCase) else value


def _replayable(device: Device, case: Case) -> Case:
    """A replay must neither fault a card nor blame it, so each case is tried on the emulator.

    Random contents break where inputs must agree, as a gradient's do with the forward pass, and
    some references hold only for calls like their samples.
    """
    if not case.values or runner.is_too_large(case):
        return case
    unjudged = replace(case, values=False, why=f"{case.why}; no reference covers its values")
    try:
        runner.run_case(device, case)
    except runner.ReferenceFailed:  # selftest says so by itself
        return case
    except runner.LaunchFailed:  # `bench` runs it all the same
        return replace(unjudged, args={k: _with_zero_indices(v) for k, v in case.args.items()})
    except Exception:
        return unjudged
    return case


def _with_zero_indices(value: object) -> object:
    if isinstance(value, list):
        return list(map(_with_zero_indices, value))
    if isinstance(value, TensorCase) and value.between and value.spec.acl_dtype.is_integer:
        return replace(value, between=(0, 1))
    return value
