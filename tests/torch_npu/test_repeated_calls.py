"""Calls that were seen before skip phase one, and nothing else about them changes."""

import warnings

import pytest
import torch

import aclnn_py as aclnn
from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import run_case
from aclnn_py.emulator.phases import Phases
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.sampling.catalog import cases_of

CALLS = {
    "plain": lambda x: x[:6] * x[6:] + 2,
    "views at other offsets": lambda x: torch.cat([x[1:4], x[5:8], x[1:4]]),
    "in place": lambda x: x.mul_(x),
    "a list in place": lambda x: torch._foreach_add_([x[:6], x[6:]], 1.5) and x,
    "strided": lambda x: x.view(3, 4).t() @ x.view(3, 4),
    "empty": lambda x: torch.cat([x[:0], x]),
    "several outputs": lambda x: torch.stack(torch.var_mean(x)),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_results_are_those_of_the_cpu(name, monkeypatch):
    planned, original, kept = [], Phases._plan, []
    monkeypatch.setattr(Phases, "_plan", lambda *given: planned.append(1) or original(*given))
    for _ in range(4):
        on_cpu = torch.randn(12)
        kept.append(on_npu := on_cpu.npu())  # so that each round has other addresses
        planned.clear()
        torch.testing.assert_close(CALLS[name](on_npu).cpu(), CALLS[name](on_cpu))
    assert not planned


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
def test_every_kernel_can_run_again():
    device = aclnn.Device(backend="library")
    for name in MODULES:
        cases = cases_of(name, chip_from_soc(device.soc))
        for case in [case for case in cases if case.values and not case.fault][-1:] * 4:
            run_case(device, case)


def test_a_warning_comes_each_time_and_only_for_its_overlap():
    device = aclnn.Device(backend="library")
    memory, spec = device.zeros(24, "float32"), aclnn.TensorSpec(8, "float32")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for start in (8, 8, 8, 1, 1, 1, 8):
            source, out = (device.wrap(memory.address + 4 * at, spec) for at in (0, start))
            device.call("aclnnHardtanhBackward", source, source, -1.0, 1.0, out)
    assert [each.category for each in caught] == [aclnn.ChipMayDifferWarning] * 3


def test_a_users_operator_takes_over_a_call_that_was_seen_before():
    x = torch.ones(3).npu()
    assert [x.neg().tolist() for _ in range(3)] == [[-1] * 3] * 3
    aclnn.emulator.register("aclnnNeg")(lambda self, out: out.fill(7))
    try:
        assert x.neg().tolist() == [7] * 3
    finally:
        aclnn.emulator.unregister("aclnnNeg")
    assert x.neg().tolist() == [-1] * 3
