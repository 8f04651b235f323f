"""A timer's handler, such as a test timeout's, may raise anywhere. The stream must survive it."""

import contextlib
import itertools
import sys
import threading

import pytest

from aclnn_py.emulator.job import Access
from aclnn_py.emulator.runtime.memory import Allocation
from aclnn_py.emulator.runtime.streams import Stream, conflicts


class Timeout(BaseException):
    pass


@pytest.mark.parametrize("step", range(1, 30))
def test_a_stream_survives_an_exception_wherever_a_signal_handler_can_run(step):
    stream, memory, events = (
        Stream(None, threading.RLock()),
        Allocation(0, 8, 0),
        itertools.count(1),
    )

    def strike(frame, event, argument):
        if event in ("call", "c_return") and next(events) == step:
            raise Timeout

    with contextlib.suppress(Timeout):
        sys.setprofile(strike)
        try:
            for _ in range(2):
                stream.submit("a task", lambda: None, [Access("out", memory, memory.bytes, True)])
            stream.synchronize()
        finally:
            sys.setprofile(None)
    stream.synchronize()
    assert stream.finished == stream.submitted
    assert not list(conflicts(memory, memory.bytes, True))
