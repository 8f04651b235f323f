"""Many calls, many threads and Ctrl-C at any moment leave nothing behind."""

import contextlib
import gc
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.custom_operators import registered

import aclnn_py as aclnn

VALUES = np.array([-2, -0.5, 0.5, 2], np.float32)
THREADS = 8


@pytest.mark.slow
def test_100_000_calls_from_8_threads_half_of_them_refused(emulator):
    def work(calls):
        x, wrong = emulator.tensor(VALUES), emulator.empty(4, "float16")
        refused = 0
        with emulator.stream() if calls % 2 else contextlib.nullcontext():
            for _ in range(calls // 2):
                result = aclnn.hardtanh_backward(x, x)
                try:
                    aclnn.hardtanh_backward(x, wrong)
                except aclnn.AclError as error:
                    refused += error.detail.count("float16") == 1
        assert result.numpy().tolist() == [0, -0.5, 0.5, 0]
        return refused

    def blocks_after(calls):
        with ThreadPoolExecutor(THREADS) as pool:
            # An odd count puts the thread on a stream of its own.
            counts = [calls // THREADS + thread % 2 for thread in range(THREADS)]
            assert sum(pool.map(work, counts)) == calls // 2
        emulator.synchronize()
        gc.collect()
        return sys.getallocatedblocks()

    warm = blocks_after(1600)
    assert blocks_after(100_000) - warm < 2000
    assert emulator.memory_info().cached < 1 << 20


def interrupted_at(step, action):
    """Run `action` with a real SIGINT at its nth function call. False if it has fewer."""
    calls = 0

    def trace(frame, event, argument):
        nonlocal calls
        # Python itself drops what is raised in a finaliser.
        calls += frame.f_code.co_name not in ("__del__", "_remove", "<genexpr>")
        if calls == step:
            calls += 1
            signal.raise_signal(signal.SIGINT)

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    assert calls < step, "Ctrl-C was swallowed"
    return False


@pytest.mark.parametrize("way", ["typed", "list", "plan", "refused"])
def test_ctrl_c_at_every_step_is_raised_and_leaks_nothing(emulator, way):
    x = emulator.tensor(VALUES)

    def run_a_plan():
        with emulator.plan("aclnnHardtanh", x[::2], -1, 1.5, emulator.empty(2, "float32")) as plan:
            plan.run()

    def refused():
        with contextlib.suppress(aclnn.AclError):
            emulator.call("aclnnHardtanh", x, None, 1, x)

    action = {
        "typed": lambda: aclnn.hardtanh_backward(x[::2], x[::2]).numpy(),
        "list": lambda: emulator.call("aclnnCat", [x, x], 0, emulator.empty(8, "float32")),
        "plan": run_a_plan,
        "refused": refused,
    }[way]
    action()
    step = 1
    while interrupted_at(step, action):
        emulator.synchronize()
        assert set(aclnn.emulator.live_objects()) <= {"allocations"}, f"at step {step}"
        step += 1
    assert step > 20
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert aclnn.hardtanh(x).numpy().tolist() == [-1, -0.5, 0.5, 1]


def test_ctrl_c_stops_a_synchronise_between_kernels_and_the_rest_runs_later(emulator):
    def count(total):
        if not total[0]:
            signal.raise_signal(signal.SIGINT)
        total += 1

    total = emulator.tensor(np.zeros(1, np.int32))
    with registered("aclnnCount", "aclTensor* total", count) as name:
        for _ in range(3):
            emulator.call(name, total)
        with pytest.raises(KeyboardInterrupt):
            emulator.synchronize()
        assert not emulator.default_stream.query()
        assert total.numpy().tolist() == [3]


def test_a_second_ctrl_c_stops_a_kernel(emulator):
    def stuck(total):
        while True:
            signal.raise_signal(signal.SIGINT)

    with registered("aclnnCount", "aclTensor* total", stuck) as name:
        emulator.call(name, emulator.empty(1, "int32"))
        with pytest.raises(KeyboardInterrupt):
            emulator.synchronize()
