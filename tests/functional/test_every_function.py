"""Every operator's function, on its valid samples with the outputs left out."""

import pytest
from support.function_samples import call_without_outputs, each, uploaded, valid_samples

from aclnn_py.binding import copies
from aclnn_py.binding.device import Device
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.registry import find_operator

pytestmark = pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")


@pytest.fixture(autouse=True)
def _outputs_start_as_zeros(monkeypatch):
    """So that those which an operator leaves alone can be compared too."""

    def allocate(*arguments, plain=Device._allocate):
        copies.clear(tensor := plain(*arguments))
        return tensor

    monkeypatch.setattr(Device, "_allocate", allocate)


def by_a_raw_call(device, case, results):
    """With outputs of the sample's shapes, whose values the test of the samples vouches for."""

    def output(given, ours):
        if ours is None or ours.format.is_private:
            return given
        return device.zeros(given.shape, ours.dtype, ours.format)

    arguments = uploaded(device, case)
    for name in find_operator(case.op).names_of("out"):
        if arguments.get(name) is None:
            arguments[name] = results[name] = None
        elif results[name] is not None:
            arguments[name] = each(output, arguments[name], results[name])
    return arguments | device.call_and_wait(case.op, **arguments)


def contents(tensor):
    if tensor.format.is_private or tensor.spec.acl_dtype.is_packed:
        return tensor.shape, tensor.dtype
    return tensor.shape, tensor.dtype, tensor.numpy().tobytes()


def hold_against_raw_calls(device, cases):
    for case in cases:
        with device:
            results = call_without_outputs(case.op, uploaded(device, case))
        for name, result in results.items():
            results[name] = each(lambda r: r if hasattr(r, "spec") else device.tensor(r), result)
        expected = by_a_raw_call(device, case, results)
        for name, result in results.items():
            same = result is None or each(contents, result) == each(contents, expected.get(name))
            assert same, f"{name} of sample {case.seed} ({case.why})"


@pytest.mark.parametrize("name", MODULES)
def test_a_first_sample(npu, name):
    hold_against_raw_calls(npu, valid_samples(name, npu)[:1])


@pytest.mark.slow
@pytest.mark.parametrize("name", MODULES)
def test_the_other_samples(npu, name):
    hold_against_raw_calls(npu, valid_samples(name, npu)[1:])
