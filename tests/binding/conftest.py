import gc

import pytest

import aclnn_py as aclnn


def settled_objects(device):
    gc.collect(0)
    device.synchronize()
    device.empty_cache()
    return aclnn.emulator.live_objects(device.soc)


@pytest.fixture
def emulator():
    """The in-process 910B as the current device. The test must leave no object behind."""
    device = aclnn.Device(backend="emulator", soc="910B")
    before = settled_objects(device)
    with device:
        yield device
    device.close()
    observer = aclnn.Device(backend="emulator", soc="910B")
    if settled_objects(observer) != before:
        gc.collect()
    after = settled_objects(observer)
    assert {kind: count for kind, count in after.items() if count > before.get(kind, 0)} == {}
