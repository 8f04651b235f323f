"""The reference cases: CANN's status for each, and the values where PyTorch defines them."""

import json

import pytest

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.casefile import case_from_json
from aclnn_py.conformance.runner import run_case

FILES = [
    "addbmm",
    "conv_tbc_backward",
    "convolution_backward",
    "hardtanh_backward",
    "reflection_pad3d_backward",
]


@pytest.mark.parametrize("name", FILES)
def test_shared_cases(npu, shared, name):
    lines = (shared / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case_from_json(json.loads(line)) for line in lines]
    family = chip_from_soc(npu.soc).family
    failures, judged = [], 0
    for number, case in enumerate(cases, 1):
        if chip_from_soc(case.soc).family == family:
            judged += 1
            try:
                assert run_case(npu, case) == ("values" if case.values else "status")
            except AssertionError as error:
                failures.append(f"line {number} ({case.why}): {error}")
    assert judged
    assert not failures, "\n".join(failures)
