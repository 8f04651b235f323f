"""A suite for test_pytest_plugin.py to run. Each test's second word is how it must end."""

import threading

import numpy as np
import pytest

import aclnn_py as aclnn

kept = []


@pytest.fixture(scope="module")
def weights():
    return [aclnn.Device(0, "emulator", soc).empty(4, "float32") for soc in ("910B", "950")]


@pytest.fixture(scope="module")
def late_weights():
    return [aclnn.Device(0, "emulator", soc).empty(4, "float32") for soc in ("910B", "950")]


@pytest.fixture
def tensor(npu):
    return npu.empty(4, "float32")


@pytest.fixture
def basket():
    return []


def test_passed_as_the_current_device(npu, request):
    seen = [aclnn.current_device()]
    thread = threading.Thread(target=lambda: seen.append(aclnn.current_device()))
    thread.start()
    thread.join()
    assert [device is npu for device in seen] == [True, True]
    assert request.node.callspec.id in npu.soc


def test_passed_with_other_fixtures(basket, tmp_path, monkeypatch, npu, tensor, weights):
    basket.append(npu.empty(4, "float32"))
    monkeypatch.setattr(pytest, "held", npu.empty(4, "float32"), raising=False)


def test_passed_with_a_wide_fixture_asked_for_late(npu, request):
    assert request.getfixturevalue("late_weights")


def test_passed_with_garbage_and_open_streams(npu):
    cycle = [npu.empty(4, "float32"), npu.default_stream.record()]
    cycle.append(cycle)
    kept.append(npu.stream())
    with pytest.raises(aclnn.AclError) as refusal:
        npu.call("aclnnAbs", cycle[0], None)
    assert refusal.value.status == 161001


def test_passed_after_closing_the_device(npu):
    npu.close()


@pytest.mark.npu_may_leak
def test_passed_with_a_leak_that_is_meant(npu):
    kept.append(npu.empty(4, "float32"))


def test_error_for_a_leaked_stream(npu):
    kept.append(aclnn.Device(0, "emulator", npu.soc).stream())


def test_error_for_a_pending_fault(npu):
    source, index = npu.tensor(np.ones(2, np.float32)), npu.tensor(np.array([99]))
    npu.call("aclnnIndexSelect", source, 0, index, npu.empty(1, "float32"))


def test_passed_after_a_fault(npu):
    assert aclnn.hardtanh(np.float32([3])) == 1


@pytest.mark.npu_hardware
def test_skipped_without_hardware(npu):
    assert not npu.emulated


def test_failed_with_no_false_alarm(npu):
    held = npu.empty(4, "float32")
    assert held is None


def test_error_for_a_leaked_tensor(npu, weights):
    kept.append(npu.empty(4, "float32"))
