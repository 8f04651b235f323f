"""Sharing the runtime with others in the process, threads, forks and exit."""

import pytest

PRELUDE = """
import atexit, ctypes, os, sys, threading, types
import numpy as np
from support.standin.inside import *
from aclnn_py.binding.errors import *
from aclnn_py.binding.loading.backend import choose_backend, on_exit

def note(event):
    with open(os.environ["STANDIN_LOG"], "a") as log:
        print(event, file=log)
"""
WORK = "tensor = npu().tensor(np.ones(3, np.float32))\n"
# As torch_npu does: an exit handler at import, which finalises only what it initialised.
IMPORT_PEER = """
sys.modules["torch_npu"] = types.ModuleType("torch_npu")
owner = []
atexit.register(lambda: (runtime().aclrtResetDevice(0), owner == [0] and runtime().aclFinalize()))
"""
START_PEER = "owner.append(runtime().aclInit(None))\n"


@pytest.fixture
def events(tmp_path):
    """Runs a program, and returns the stand-in's log of it."""

    def run(standin, *code, **changes):
        log = tmp_path / "log"
        standin.run(PRELUDE, *code, STANDIN_LOG=log, **changes)
        return log.read_text().splitlines()

    return run


def test_exit_runs_the_hooks_and_then_finalises(cann, events):
    hooks = "on_exit(lambda: note('first')); on_exit(lambda: note('second'))"
    reference = ["aclFinalizeReference"] if cann.release == "9.1" else []
    assert events(cann, WORK, hooks) == ["aclInit", "second", "first", *reference, "aclFinalize"]


def test_a_failing_hook_is_shown_and_stops_nothing(cann8, events):
    code = "sys.excepthook = lambda kind, *_: note(kind.__name__); on_exit(lambda: 1 / 0)"
    assert events(cann8, WORK, code) == ["aclInit", "ZeroDivisionError", "aclFinalize"]


def test_a_runtime_that_another_initialised_is_theirs_to_finalise(cann, events):
    # An emulated device comes first, so that our exit handler is older than the owner's.
    early = "aclnn.Device(backend='emulator'); on_exit(lambda: note('hook'))"
    log = events(cann, early, IMPORT_PEER, START_PEER, WORK)
    assert log == ["aclInit", "aclInit again", "hook", "aclFinalize"]


def test_our_exit_leaves_the_runtime_to_a_later_user(cann, events):
    reference = ["aclFinalizeReference"] if cann.release == "9.1" else []
    assert events(cann, IMPORT_PEER, WORK, START_PEER) == ["aclInit", "aclInit again", *reference]


def test_we_leave_before_the_owner_of_a_borrowed_stream(cann8, events):
    code = """
        on_exit(lambda: note("hook"))
        atexit.register(note, "owner destroys its stream")
        stream = ctypes.c_void_p()
        runtime().aclrtCreateStream(ctypes.byref(stream))
        tensor._card.borrowed_queue(stream.value)
        """
    assert events(cann8, WORK, code)[1:] == ["hook", "aclFinalize", "owner destroys its stream"]


def test_libraries_that_are_already_loaded_win_over_the_environment(cann8, cann9, events):
    code = f"""
        ctypes.CDLL("{cann8.lib64}/libascendcl.so")
        device = npu()
        assert "8.1.RC1" in device.reason and "already loaded" in device.reason
        device.call("aclnnCount", 1)
        assert last_launch() == ["libaclnn_math.so:aclnnCount", 1]
        assert "{cann9.home}" not in open("/proc/self/maps").read()
        """
    assert events(cann9, code) == ["aclInit", "aclFinalize"]


def test_threads_that_race_to_be_first_share_one_initialisation(cann8, events):
    code = """
        from concurrent.futures import ThreadPoolExecutor

        barrier = threading.Barrier(8)
        def choose(_):
            barrier.wait()
            return choose_backend("npu").installation
        with ThreadPoolExecutor(8) as pool:
            assert len(set(pool.map(choose, range(8)))) == 1
        """
    assert events(cann8, code) == ["aclInit", "aclFinalize"]


def test_calls_bring_their_own_context_and_restore_the_callers(cann9, events):
    code = """
        from concurrent.futures import ThreadPoolExecutor

        runtime().aclInit(None)
        runtime().aclrtSetDevice(1)
        device = npu(0)
        tensor = device.tensor(np.full(3, 0.5, np.float32))
        def work():
            return aclnn.hardtanh_backward(tensor, tensor).numpy().tolist()
        assert work() == [0.5] * 3
        assert current_device() == 1
        with raises(AclError, "161001"):
            device.call("aclnnHardtanhBackward", tensor, None, 0, 1, tensor)
        assert current_device() == 1
        for job, result in [(work, [0.5] * 3), (lambda: device.memory_info().total, 64 << 30)]:
            with ThreadPoolExecutor(1) as new_thread:
                assert new_thread.submit(job).result() == result
        """
    assert events(cann9, code) == ["aclInit", "aclInit again"]


def test_visible_devices_set_after_import_are_renumbered(cann9):
    code = """
        os.environ["ASCEND_RT_VISIBLE_DEVICES"] = "1,3"
        assert choose_backend().device_count == 2
        npu(1)
        """
    cann9.run(PRELUDE, code, STANDIN_DEVICES=4)


FORK = """
import warnings
warnings.simplefilter("ignore", DeprecationWarning)  # NumPy's threads
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
    note("child has left")
    sys.exit()
"""


def test_a_forked_child_is_refused_and_leaves_the_runtime_alone(cann8, events):
    child = """
        for use in [npu, aclnn.Device, tensor.numpy]:
            with raises(BackendError, "forked", "spawn"):
                use()
        assert aclnn.Device(backend="emulator").tensor(np.ones(1)).numpy() == 1
        """
    log = events(cann8, WORK, "on_exit(lambda: note('hook'))", FORK, child)
    assert log == ["aclInit", "child has left", "hook", "aclFinalize"]


def test_a_fork_before_first_use_is_fine(cann8, events):
    assert events(cann8, FORK, WORK) == ["aclInit", "aclFinalize", "child has left"]


def test_a_child_forked_after_torch_npu_started_is_refused(cann8, events):
    parent = """
        runtime().aclInit(None)
        sys.modules["torch_npu.npu"] = types.SimpleNamespace(_original_pid=os.getpid())
        """
    child = """
        with raises(BackendError, "forked"):
            aclnn.Device()
        """
    assert events(cann8, parent, FORK, child) == ["aclInit", "child has left"]


def test_the_child_of_a_parent_that_fell_back_falls_back_too(cann8, events):
    quiet = "import warnings; warnings.simplefilter('ignore', FallbackWarning)"
    emulated = "assert aclnn.Device().emulated"
    log = events(cann8, quiet, emulated, FORK, emulated, STANDIN_DEVICES=0)
    assert log == ["aclInit", "child has left", "aclFinalize"]


def test_torch_npu_finds_no_device_chosen_for_it(cann9, tmp_path):
    """It takes the context of its thread, when it starts, as the user's choice of device."""
    (tmp_path / "torch_npu.py").touch()
    code = f"""
        import sys
        from support.standin.inside import *

        sys.path.insert(0, {str(tmp_path)!r})
        device = npu(1)
        tensor = device.zeros(3, "float32")
        assert current_device() == 1
        import torch_npu
        assert current_device() == -1
        aclnn.hardtanh_backward(tensor, tensor).numpy()
        assert current_device() == -1
        assert aclnn.hardtanh_backward(tensor, tensor).to(npu(0)).numpy().tolist() == [0] * 3
        aclnn.hardtanh_backward(tensor, tensor)
        assert current_device() == 0
        """
    cann9.run(code)
