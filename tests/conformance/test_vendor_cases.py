"""The calls of the vendor's own tests, for every operator that has a record."""

import collections
import functools
import json

import pytest

import aclnn_py as aclnn
from aclnn_py.conformance.casefile import case_from_json
from aclnn_py.conformance.runner import run_case
from aclnn_py.operators.index import MODULES

FAMILIES = sorted({module.split(".")[0] for module in MODULES.values()})


@functools.cache
def cases_by_family(folder):
    found = collections.defaultdict(list)
    for name in ("unit.jsonl", "system.jsonl"):
        lines = (folder / name).read_text(encoding="utf-8").splitlines()
        for number, line in enumerate(lines, 1):
            fields = json.loads(line)
            if module := MODULES.get(fields["op"]):
                found[module.split(".")[0]].append((f"{name}:{number}", fields))
    return found


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("family", FAMILIES)
def test_the_statuses_of_the_vendors_tests(shared, family):
    device_of = functools.cache(lambda soc: aclnn.Device(backend="emulator", soc=soc))
    failures = []
    for where, fields in cases_by_family(shared / "vendor_cases")[family]:
        case = case_from_json(fields)
        try:
            run_case(device_of(case.soc), case)
        except AssertionError as error:
            failures.append(f"{where} {case.op} ({case.why}): {error}")
    assert not failures, "\n".join(failures)
