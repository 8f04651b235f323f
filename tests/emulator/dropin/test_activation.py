"""aclnn_py.emulator.activate, in processes that no launcher prepared."""

import sys
import textwrap

from support.emulate import plain_environment, python, run
from support.standin import build_standin

START = """
import ctypes, os, subprocess, sys
import numpy as np
import aclnn_py as aclnn
from aclnn_py.emulator import activate, register

def register_sevens(name):
    declaration = f'''
        aclnnStatus {name}GetWorkspaceSize(aclTensor* out, uint64_t* size, aclOpExecutor** e);
        aclnnStatus {name}(void* memory, uint64_t size, aclOpExecutor* e, aclrtStream stream);'''
    register(name, declaration=declaration)(lambda out: out.fill(7))
"""


def output(code, **options):
    return run(*python(START + textwrap.dedent(code)), **options).stdout.splitlines()


def test_the_binding_then_takes_its_hardware_path_and_still_says_emulated():
    lines = output("""
        activate("950", devices=3)
        device = aclnn.Device(2)
        print(device.backend, device.emulated, device.soc)
        with device:
            print(aclnn.hardtanh(np.float32([-2, 0.5])).tolist())
        child = "import aclnn_py; d = aclnn_py.Device(2); print(d.backend, d.soc)"
        print(subprocess.check_output([sys.executable, "-c", child], text=True), end="")
    """)
    assert lines == ["library True Ascend950PR_9599", "[-1.0, 0.5]", "library Ascend950PR_9599"]


def test_operators_may_be_registered_before_or_after():
    lines = output("""
        register_sevens("aclnnEarly")
        activate()
        device = aclnn.Device(backend="library")
        register_sevens("aclnnLate")
        for name in ("aclnnEarly", "aclnnLate"):
            out = device.empty(2, "int32")
            device.call(name, out)
            print(out.numpy().tolist(), hasattr(ctypes.CDLL("libopapi.so"), name))
    """)
    assert lines == ["[7, 7] True", "[7, 7] False"]


def test_memory_that_is_freed_under_a_running_kernel_lasts_to_its_end(environment):
    # So large that the C library would unmap it.
    code = """
        cann, address = ctypes.CDLL("libascendcl.so"), ctypes.c_void_p()

        @register("aclnnInplaceZero")
        def free_and_fill(out):
            print(cann.aclrtFree(address))
            out.fill(0)

        device = aclnn.Device(backend="library")
        cann.aclrtSetDevice(0)
        cann.aclrtMalloc(ctypes.byref(address), ctypes.c_size_t(40 << 20), 0)
        spec = aclnn.TensorSpec([10 << 20], "float32")
        device.call("aclnnInplaceZero", device.wrap(address.value, spec))
        device.synchronize()
        print(cann.aclrtFree(address))
    """
    assert output(code, env=environment) == ["0", "107000"]


def test_a_second_call_cannot_change_the_machine():
    lines = output("""
        activate("950", memory="1GiB")
        activate()
        activate("DAV_3510", devices=1, memory=1 << 30)
        for change in ({"soc": "910B"}, {"devices": 2}, {"memory": "2GiB"}):
            try:
                activate(**change)
            except RuntimeError as error:
                print(error)
        print(os.environ["ACLNN_PY_SOC"])
    """)
    assert [line.partition(" with ")[0] for line in lines] == [
        *["this process already emulates 1 x Ascend950PR_9599"] * 3,
        "Ascend950PR_9599",
    ]


def test_a_bad_argument_changes_nothing():
    lines = output("""
        before = dict(os.environ)
        for mistake in ({"soc": "310P"}, {"devices": 1.5}, {"memory": -1}, {"plugins": "a b"}):
            try:
                activate(**mistake)
            except ValueError:
                print(os.environ == before)
    """)
    assert lines == ["True"] * 4


def test_it_is_too_late_once_cann_is_loaded(cache, tmp_path):
    real = build_standin(tmp_path, kernels=False).environment(ACLNN_PY_CACHE=cache)
    done = run(
        *python(f"{START}\nctypes.CDLL('libascendcl.so')\nactivate()"), env=real, check=False
    )
    assert "CANN's own libraries are loaded in this process already" in done.stderr


def test_no_operator_is_loaded_until_one_is_called():
    lines = output("""
        activate()
        ctypes.CDLL("libascendcl.so").aclInit(None)
        loaded = [name for name in sys.modules if ".operators." in name or "bridge" in name]
        print([name for name in loaded if ".kit" not in name and not name.endswith(".index")])
    """)
    assert lines == ["[]"]


def test_the_rest_of_the_package_needs_no_compiler(tmp_path):
    code = "import aclnn_py, numpy; print(aclnn_py.hardtanh(numpy.float32([3])))"
    bare = plain_environment(PATH=tmp_path, ACLNN_PY_CACHE=tmp_path)
    assert run(sys.executable, "-c", code, env=bare).stdout == "[1.]\n"
    assert not list(tmp_path.iterdir())
