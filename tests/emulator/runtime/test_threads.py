"""Threads and forks: a kernel holds up only its own stream, and a child finds no lock held."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.emulate import python, run

from aclnn_py import Device
from aclnn_py.emulator import register, unregister
from aclnn_py.emulator.runtime.streams import Record, Stream

pytestmark = pytest.mark.npu_emulator

# Forks at every so many steps of another thread's first call. Each child makes that call too.
FORKS = """
    import faulthandler, os, sys, threading
    import numpy as np
    import aclnn_py as aclnn

    def first_call():
        x = aclnn.current_device().tensor(np.ones(3, np.float32)).astype("bfloat16")
        return aclnn.hardtanh(x, 0, 0.5).numpy().tolist() == [0.5] * 3

    paused, resumed, steps = threading.Semaphore(0), threading.Semaphore(0), [0]

    def pause(frame, event, argument):
        steps[0] += 1
        if steps[0] % {stride} == 0:
            paused.release()
            resumed.acquire(timeout=0.05)  # the fork may wait for this thread

    def work():
        sys.setprofile(pause)
        first_call()

    (thread := threading.Thread(target=work)).start()
    children = []
    while thread.is_alive():
        if paused.acquire(timeout=0.01):
            if not (child := os.fork()):
                faulthandler.dump_traceback_later(60, exit=True)
                os._exit(not first_call())
            children.append(child)
            while paused.acquire(blocking=False):
                pass
            resumed.release()
    print(*(os.waitpid(child, 0)[1] for child in children))
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_runs_whenever_it_is_forked_during_a_first_call():
    done = run(*python(FORKS.format(stride=5_000)))
    statuses = done.stdout.split()
    assert len(statuses) > 3
    assert set(statuses) == {"0"}, done.stderr


def test_kernels_on_two_devices_run_at_once():
    meeting = threading.Barrier(2, timeout=30)

    @register("aclnnAbs")
    def meet(x, out):
        meeting.wait()
        out[...] = abs(x)

    def work(index):
        device = Device(index, backend="emulator")
        x = device.tensor(np.float32([-index]))
        device.call("aclnnAbs", x, x)
        return x.numpy().item()

    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(work, [0, 1])) == [0, 1]
    finally:
        unregister("aclnnAbs")


def test_threads_run_each_task_once_and_in_order_on_streams_that_wait_for_each_other():
    lock, done = threading.RLock(), []
    streams = [Stream(None, lock), Stream(None, lock)]
    for number in range(300):
        ours, other = streams[number % 2], streams[1 - number % 2]
        ours.wait_for(Record(other))
        ours.submit("a task", lambda number=number: done.append(number))
    threads = [threading.Thread(target=each.synchronize, daemon=True) for each in streams * 2]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(30)
    finally:
        sys.setswitchinterval(interval)
    assert done == list(range(300))
