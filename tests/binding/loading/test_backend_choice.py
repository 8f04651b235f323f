"""Choosing a backend on sound, broken and absent installations."""

import pickle
import shutil

import pytest
from support.standin import StandIn, write

from aclnn_py.binding.errors import FallbackWarning, MissingLibraryError, MissingSymbolError
from aclnn_py.binding.loading import backend as backends
from aclnn_py.binding.loading import linker
from aclnn_py.binding.loading.backend import choose_backend

PRELUDE = """
import os, warnings
from support.standin.inside import *
from aclnn_py.binding.errors import *
from aclnn_py.binding.loading.backend import choose_backend
"""


@pytest.mark.filterwarnings("error")
def test_a_machine_with_no_ascend_gets_the_emulator_quietly(bare_machine):
    chosen = choose_backend()
    assert (chosen.name, chosen.soc) == ("emulator", "Ascend910B2")
    assert (chosen.emulated, chosen.in_process, chosen.auto) == (True, True, True)
    assert "neither CANN nor" in chosen.reason


def test_defaults_are_read_at_each_call(bare_machine, monkeypatch):
    first = choose_backend()
    monkeypatch.setenv("ACLNN_PY_BACKEND", " Emulator ")
    monkeypatch.setenv("ACLNN_PY_SOC", "dav_3510")
    second = choose_backend()
    assert (second.soc, second.auto) == ("Ascend950PR_9599", False)
    assert "ACLNN_PY_BACKEND" in second.reason
    assert second.installation is not first.installation
    assert choose_backend("auto", "910b").installation is first.installation


@pytest.mark.parametrize(
    ("arguments", "variable", "error", "message"),
    [
        (["gpu"], None, ValueError, "unknown backend 'gpu'; use one of auto, npu"),
        ([""], None, ValueError, "unknown backend"),
        ([0], None, TypeError, "backend must be one of"),
        (["auto", "310P"], None, ValueError, "unknown soc '310P'"),
        (["auto", 950], None, TypeError, "soc must be a name"),
        ([], "ACLNN_PY_BACKEND", ValueError, "unknown ACLNN_PY_BACKEND 'wrong'"),
        ([], "ACLNN_PY_SOC", ValueError, "ACLNN_PY_SOC: unknown soc 'wrong'"),
    ],
)
def test_bad_names(bare_machine, monkeypatch, arguments, variable, error, message):
    if variable:
        monkeypatch.setenv(variable, "wrong")
    with pytest.raises(error, match=message):
        choose_backend(*arguments)


@pytest.mark.skipif(not linker.AVAILABLE, reason="CANN exists for Linux only")
def test_a_device_node_without_cann_is_worth_a_warning(bare_machine, monkeypatch):
    monkeypatch.setattr(backends, "_native", None)
    monkeypatch.setattr("aclnn_py.binding.loading.native.loaded_runtime", lambda: None)
    write(bare_machine / "dev/davinci_manager", "")
    with pytest.warns(FallbackWarning, match="CANN was not found") as caught:
        assert choose_backend().name == "emulator"
    assert caught[0].filename == __file__
    with pytest.raises(MissingLibraryError, match="CANN was not found") as error:
        choose_backend("npu")
    copy = pickle.loads(pickle.dumps(error.value))
    assert (str(copy), copy.remedy) == (str(error.value), error.value.remedy)


@pytest.mark.filterwarnings("error")
def test_a_system_without_dlopen(bare_machine, monkeypatch):
    monkeypatch.setattr(linker, "AVAILABLE", False)
    monkeypatch.setattr(linker, "_libdl", None)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(bare_machine))
    assert choose_backend().name == "emulator"
    with pytest.raises(MissingLibraryError, match="need Linux"):
        choose_backend("npu")


def test_the_emulator_names_what_it_lacks():
    installation = choose_backend("emulator").installation
    assert "aclnnAddbmm" in installation.operator_names()
    with pytest.raises(MissingSymbolError, match=r"not emulated\. Did you mean aclnnAddbmm"):
        installation.operator("aclnnAdbmm")


def test_a_sound_installation(cann):
    version = {"8.1": "8.1.RC1", "9.1": "9.1.0"}[cann.release]
    cann.run(
        PRELUDE,
        f"""
        assert "libascendcl" not in open("/proc/self/maps").read()
        device = aclnn.Device()
        assert (device.backend, device.soc, device.emulated) == ("npu", "Ascend910B3", False)
        assert "CANN {version} in {cann.home}" in device.reason
        assert aclnn.Device(backend="library").backend == "library"
        assert choose_backend().device_count == 2
        for soc in ["910B", "dav_2201", "ascend910b3"]:
            assert choose_backend("auto", soc).name == choose_backend("npu", soc).name == "npu"
        for soc, emulated in [("950", "Ascend950PR_9599"), ("Ascend910B4", "Ascend910B4")]:
            device = aclnn.Device(soc=soc)
            assert (device.backend, device.soc) == ("emulator", emulated)
            assert "the device is Ascend910B3" in device.reason
            with raises(BackendError, soc, "the device is Ascend910B3"):
                aclnn.Device(backend="npu", soc=soc)
        """,
    )


def test_a_chip_whose_rules_we_do_not_know_is_still_an_npu(cann9):
    code = """
        assert aclnn.Device().soc == "Ascend910B"
        assert aclnn.Device(soc="910B").emulated  # That name is the first-generation 910's.
        """
    cann9.run(PRELUDE, code, STANDIN_SOC="Ascend910B")


def test_an_installation_in_the_users_home_needs_no_variables(cann8, tmp_path):
    standin = cann8.copy(tmp_path / "Ascend")
    standin.run(
        PRELUDE,
        f"""
        import numpy as np
        from aclnn_py.binding.loading import layout

        layout.PREFIXES = layout.PREFIXES[1:]  # Not the machine's own CANN, if it has one.
        ones = np.ones(2, np.float32)
        with npu():  # The stand-in, like CANN, finds no kernel without ASCEND_OPP_PATH.
            assert aclnn.hardtanh_backward(ones, ones / 2).tolist() == [1, 1]
        assert os.environ["ASCEND_HOME_PATH"] == "{standin.home}"
        assert os.environ["ASCEND_AICPU_PATH"] == "/kept"
        """,
        HOME=tmp_path,
        ASCEND_HOME_PATH=None,
        ASCEND_OPP_PATH=None,
        ASCEND_AICPU_PATH="/kept",
        LD_LIBRARY_PATH=standin.driver,
    )


@pytest.mark.parametrize("front", ["absent", "empty"])
def test_the_runtime_may_be_in_libacl_rt_alone(spare, front):
    (spare.lib64 / "libascendcl.so").unlink()
    if front == "empty":
        spare.compile(spare.lib64 / "libascendcl.so")
    spare.compile(spare.lib64 / "libnnopbase.so", "descriptors.c", "echo.c")
    spare.run(PRELUDE, "npu().call('aclnnCount', 1)")


def remove_driver(standin):
    shutil.rmtree(standin.prefix / "driver")


def preload_dummy_runtime(standin):
    dummy = standin.compile(standin.home / "devlib/libascendcl.so")
    return {"LD_PRELOAD": dummy}


BROKEN = {
    "no driver": (remove_driver, "libascend_hal.so", "Install the Ascend driver"),
    "driver off the path": (
        lambda standin: {"LD_LIBRARY_PATH": standin.lib64},
        "libascend_hal.so",
        "driver/lib64 to LD_LIBRARY_PATH",
    ),
    "dummy driver": (StandIn.replace_driver_with_dummy, "sees no device", "the dummy", "devlib"),
    "dummy runtime": (preload_dummy_runtime, "devlib/libascendcl.so is a link-time dummy"),
    "set_env.sh not sourced": (lambda _: {"LD_LIBRARY_PATH": None}, "libacl_rt.so", "/set_env.sh"),
    "damaged": (
        lambda standin: write(standin.lib64 / "libascendcl.so", "junk"),
        "libascendcl.so did not load",
        "damaged",
    ),
    "no descriptors": (
        lambda standin: (standin.lib64 / "libnnopbase.so").unlink(),
        "libnnopbase.so is missing",
    ),
    "init fails": (lambda _: {"STANDIN_FAULT": "aclInit=500000"}, "aclInit", "500000", "EZ9999"),
    "dummy answers": (lambda _: {"STANDIN_FAULT": "aclInit=100039"}, "link-time dummy answered"),
    "no chips": (lambda _: {"STANDIN_DEVICES": 0}, "reports 0", "npu-smi info"),
    "count fails": (lambda _: {"STANDIN_FAULT": "aclrtGetDeviceCount=507899"}, "507899"),
    "descending": (lambda _: {"ASCEND_RT_VISIBLE_DEVICES": "1,0"}, "'1,0'", "ascending"),
    "invisible": (lambda _: {"ASCEND_RT_VISIBLE_DEVICES": "7"}, "VISIBLE_DEVICES=7 exist"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_installation_is_an_error_for_npu_and_a_warning_for_auto(spare, name):
    damage, *phrases = BROKEN[name]
    output = spare.run(
        PRELUDE,
        f"""
        from aclnn_py.binding.loading import host

        host.DRIVER_PREFIX, host.INSTALL_INFO = "{spare.prefix}", os.devnull
        try:
            npu()
        except BackendError as error:
            print(message := str(error))
        with warnings.catch_warnings(record=True) as caught:
            device = aclnn.Device()
        assert [each.category for each in caught] == [FallbackWarning]
        assert message in str(caught[0].message) and message in device.reason
        assert (device.backend, device.emulated) == ("emulator", True)
        """,
        **damage(spare) or {},
    )
    assert all(phrase in output for phrase in phrases), output


def test_drop_in_libraries_are_never_taken_for_hardware(spare):
    marks = """
        #include <string.h>
        int aclnnPyEmulatorVersion(void) { return 1; }
        int aclnnPyIsEmulated(const char* name) { return strcmp(name, "aclnnOld") != 0; }
        """
    spare.compile(spare.lib64 / "libascendcl.so", text=marks, needs=["acl_rt"])
    (spare.headers / "computing.h").unlink()
    spare.run(
        PRELUDE,
        """
        with raises(BackendError, "needs real hardware", "drop-in"):
            npu()
        for name in ["auto", "library"]:
            chosen = choose_backend(name)
            assert (chosen.name, chosen.emulated, chosen.in_process) == ("library", True, False)
        names = chosen.installation.operator_names()
        assert "aclnnHardtanhBackward" in names and "aclnnOld" not in names
        with raises(MissingSymbolError, "aclnnOld is not emulated"):
            chosen.installation.operator("aclnnOld")
        """,
    )


def test_real_libraries_need_no_emulator(cann9):
    code = "import sys; npu(); assert 'aclnn_py.emulator.library' not in sys.modules"
    cann9.run(PRELUDE, code)
