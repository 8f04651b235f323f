"""Every operator's samples, on both chips."""

import pytest

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import arrays_of, run_case, run_on, strided
from aclnn_py.operators.kit.record import dtypes_on
from aclnn_py.operators.kit.registry import find_operator, operator_names
from aclnn_py.operators.kit.sampling.catalog import cases_of, reference_of, sampled_operators

OPERATORS = operator_names()
# One sample in this many also runs on strided views.
STRIDED_EVERY = 3


def run_all(device, cases):
    failures = []
    for case in cases:
        try:
            assert run_case(device, case) in ("values", "status")
        except AssertionError as error:
            failures.append(f"sample {case.seed} ({case.why}): {error}")
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("name", OPERATORS)
def test_samples(npu, name):
    run_all(npu, cases_of(name, chip_from_soc(npu.soc)))


@pytest.mark.npu_emulator
@pytest.mark.parametrize("name", OPERATORS)
def test_faults_and_what_is_not_emulated(npu, name):
    run_all(npu, cases_of(name, chip_from_soc(npu.soc), emulator_only=True))


def resized_outputs(device, case):
    before = arrays_of(case)
    after = run_on(device, case, before)
    plain = [name for name in before if not isinstance(before[name], list)]
    return [name for name in plain if before[name].shape != after[name].shape]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("name", OPERATORS)
def test_samples_as_strided_views(npu, name):
    cases = [case for case in cases_of(name, chip_from_soc(npu.soc)) if case.values]
    run_all(npu, [strided(case, resized_outputs(npu, case)) for case in cases[::STRIDED_EVERY]])


@pytest.mark.parametrize("name", OPERATORS)
def test_samples_cover_the_operator(npu, name):
    chip = chip_from_soc(npu.soc)
    operator = find_operator(name)
    assert len(operator.nullable) == len(operator.signature.parameters)
    assert reference_of(name) is not None
    cases = cases_of(name, chip)
    assert any(case.status for case in cases), "it has no invalid sample"
    sampled = {t.spec.acl_dtype for case in cases if not case.status for t in case.tensors()}
    assert set(dtypes_on(chip, operator.dtypes)) <= sampled


def test_only_declared_operators_have_samples():
    assert sampled_operators() == sorted(OPERATORS)
