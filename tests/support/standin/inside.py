"""For the programs that run against a stand-in: they look at it without the binding's help."""

import contextlib
import ctypes
import json

import aclnn_py as aclnn


def _call(function, returns):
    pointer = getattr(ctypes.CDLL("libnnopbase.so"), function)
    pointer.restype = returns
    return pointer()


def last_plan():
    return json.loads(_call("standinLastPlan", ctypes.c_char_p))


def last_launch():
    return json.loads(_call("standinLastLaunch", ctypes.c_char_p) or "null")


def live_objects():
    return _call("standinLiveObjects", ctypes.c_int64)


def runtime():
    return ctypes.CDLL("libascendcl.so")


def current_device():
    device = ctypes.c_int32(-1)
    runtime().aclrtGetDevice(ctypes.byref(device))
    return device.value


def npu(index=0):
    return aclnn.Device(index, backend="npu")


@contextlib.contextmanager
def raises(kind, *phrases):
    """Like pytest.raises, which is too slow to import in every program, but for the exact type."""
    try:
        yield
    except kind as error:
        caught = error
    else:
        raise AssertionError(f"{kind.__name__} was not raised")
    assert type(caught) is kind, repr(caught)
    for phrase in phrases:
        assert str(phrase) in str(caught), f"{phrase!r} is not in: {caught}"
