"""Troubles that users of other aclnn bindings have met, and that no other test covers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import aclnn_py as aclnn


def test_a_default_numpy_array_is_refused_and_not_cast(emulator):
    with pytest.raises((aclnn.AclError, TypeError), match=r"float64.*float32"):
        aclnn.hardtanh_backward(np.ones(1), np.ones(1))


def test_a_result_does_not_inherit_its_inputs_strides(npu):
    values = np.linspace(-2, 2, 6, dtype=np.float32).reshape(2, 3)
    transposed = npu.tensor(values).transpose()
    result = aclnn.hardtanh_backward(transposed, transposed)
    assert result.strides == (2, 1)
    assert np.array_equal(result.numpy(), np.where(abs(values) < 1, values, 0).T)


def test_an_empty_axis_is_named(emulator):
    spec = aclnn.TensorSpec((1, 0, 2, 2, 2), "float32")
    with pytest.raises(aclnn.AclError, match=r"\(1, 0, 2, 2, 2\).*(axis|channel|empty)"):
        emulator.check("aclnnReflectionPad3dBackward", spec, spec, [0] * 6, spec)


def test_tensor_lists_are_destroyed_when_calls_fail_too(emulator):
    part, out = emulator.tensor(np.ones(2, np.float32)), emulator.empty(4, "float32")
    before = aclnn.emulator.live_objects()
    for _ in range(100):
        emulator.call("aclnnCat", [part, part], 0, out)
        with pytest.raises(aclnn.AclError):
            emulator.call("aclnnCat", [part, part], 5, out)
    assert aclnn.emulator.live_objects() == before


def test_memory_can_be_queried_first_thing_in_a_thread(npu):
    with ThreadPoolExecutor(1) as fresh:
        info = fresh.submit(npu.memory_info).result()
    assert 0 < info.free <= info.total
