"""`aclnn-py doctor` on sound and broken stand-ins. Only its probe loads them, in a subprocess."""

import json
import os
import shutil

import pytest
from support.standin import KERNELS, StandIn, write

from aclnn_py.binding.loading.layout import Home
from aclnn_py.tools.cli import main
from aclnn_py.tools.doctor.findings import CHAIN
from aclnn_py.tools.doctor.machine import examine_kernels

NODES = ["davinci0", "davinci1", "davinci_manager", "devmm_svm", "hisi_hdc"]


@pytest.fixture
def doctor(capsys):
    def run(*arguments):
        status = main(["doctor", *arguments])
        output = capsys.readouterr().out
        return status, json.loads(output) if "--json" in arguments else " ".join(output.split())

    return run


@pytest.fixture
def server(bare_machine, spare, monkeypatch):
    """A sound machine, with the stand-in where its driver is looked for."""
    for node in NODES:
        write(bare_machine / "dev" / node, "")
    set_variables(monkeypatch, spare.environment())
    return spare


def set_variables(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))


def details(report, status):
    return [
        f"{each['check']}: {each['detail']}"
        for each in report["findings"]
        if each["status"] == status
    ]


def test_a_sound_server(server, doctor):
    status, report = doctor("--json", "--backend", "npu")
    assert (status, report["ok"], report["emulated"], report["backend"]) == (0, True, False, "npu")
    assert {each["status"] for each in report["findings"]} == {"ok"}
    checks = tuple(dict.fromkeys(each["check"] for each in report["findings"]))
    assert checks == ("C extension", *CHAIN[:-1])
    found = "\n".join(details(report, "ok"))
    for phrase in [
        "driver: 25.0.rc1",
        "CANN version: 9.1.0",
        "runtime: lib64/libacl_rt.so",
        "libraries: lib64/libopapi_legacy.so (built-in)",
        "chip: device 1: Ascend910B3, 60.0 of 64.0 GiB free",
        "operator: device 1: aclnnHardtanhBackward",
    ]:
        assert phrase in found


def remove(path):
    return lambda standin: shutil.rmtree(standin.prefix / path)


def overwrite(library):
    return lambda standin: write(standin.lib64 / library, "junk")


def variables(**values):
    return lambda _: values


def fault(setting):
    return variables(STANDIN_FAULT=setting)


def without_nodes(standin):
    (standin.prefix.parent / "dev/davinci_manager").unlink()
    return {"STANDIN_DEVICES": 0}


def without_operators(standin):
    for library in standin.lib64.glob("libopapi*"):
        library.unlink()


def with_older_kernels(standin):
    write(standin.home / "ascend_ops_install.info", "version=8.5.0\n")
    return {"STANDIN_FAULT": "aclnnHardtanhBackward=561003"}


def with_a_package_that(statement):
    def damage(standin):
        source = f"#include <stdlib.h>\n__attribute__((constructor)) void f() {{ {statement}; }}"
        standin.compile(standin.prefix / "mine/op_api/lib/libcust_opapi.so", text=source)
        return {"ASCEND_CUSTOM_OPP_PATH": standin.prefix / "mine"}

    return damage


# The damage; then the link that must be named, a phrase of its detail and one of its remedy.
BROKEN = {
    "no driver": (remove("driver"), "driver", "no libascend_hal.so", "Install the Ascend driver"),
    "dummy driver": (StandIn.replace_driver_with_dummy, "driver", "no libascend_hal.so", "mount"),
    "no node": (without_nodes, "device nodes", "davinci_manager", "--device"),
    "wrong home": (variables(ASCEND_HOME_PATH="/none"), "environment", "/none", "set_env.sh"),
    "bad device list": (
        variables(ASCEND_RT_VISIBLE_DEVICES="1,0"),
        "environment",
        "ASCEND_RT_VISIBLE_DEVICES='1,0'",
        "ascending",
    ),
    "wrong opp": (variables(ASCEND_OPP_PATH="/none"), "environment", "ASCEND_OPP_PATH", "set_env"),
    "mixed releases": (with_older_kernels, "CANN version", "8.5.0", "release 9.1.0"),
    "not sourced": (variables(LD_LIBRARY_PATH=""), "runtime", "libacl_rt.so", "cann/set_env.sh"),
    "damaged runtime": (overwrite("libnnopbase.so"), "runtime", "libnnopbase.so", "damaged"),
    "init fails": (fault("aclInit=507899"), "runtime", "507899", "npu-smi"),
    "load crashes": (fault("load=crash"), "runtime", "(SIGSEGV) while loading", "matching"),
    "init hangs": (fault("aclInit=hang"), "runtime", "hung while initialising", "--timeout"),
    "damaged operators": (overwrite("libopapi_nn.so"), "libraries", "libopapi_nn.so", "damaged"),
    "no operators": (without_operators, "libraries", "no operator library", "operator package"),
    "package aborts": (with_a_package_that("abort()"), "libraries", "mine/op_api/lib", "custom"),
    "package exits": (with_a_package_that("exit(0)"), "libraries", "exit status 0", "custom"),
    "no kernels": (remove(f"cann/{KERNELS}"), "kernel package", "nor for any", "Ascend910B3"),
    "other chip's kernels": (
        variables(STANDIN_SOC="Ascend950PR_9599"),
        "kernel package",
        "only for ascend910b",
        "Ascend950PR_9599",
    ),
    "chip does not open": (fault("aclrtSetDevice=507033"), "chip", "507033", "npu-smi"),
    "bad copies": (fault("aclrtMemcpy=corrupt"), "copy", "1 of 1,048,576 bytes", "Do not trust"),
    "wrong answer": (variables(STANDIN_WRONG_ANSWER=1), "operator", "gave [1.0, 2.0", "selftest"),
    "operator crashes": (fault("aclnnHardtanhBackward=crash"), "operator", "last words", "log"),
    "exit crashes": (fault("aclFinalize=crash"), "exit", "SIGSEGV", "matching"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_the_first_broken_link_is_named(server, doctor, monkeypatch, name):
    damage, check, detail, remedy = BROKEN[name]
    set_variables(monkeypatch, damage(server) or {})
    status, report = doctor("--json", "--timeout", "3" if "hangs" in name else "1m")
    assert (status, report["ok"], report["emulated"]) == (1, False, False)
    first = report["first_failure"]
    assert first["check"] == check, report
    assert detail in first["detail"]
    assert remedy in first["remedy"]


def test_nodes_that_the_user_may_not_open(server, doctor, monkeypatch):
    # Root may open anything, so the answer is made up.
    access = os.access
    monkeypatch.setattr(
        os, "access", lambda path, mode: "davinci1" not in path and access(path, mode)
    )
    monkeypatch.setenv("STANDIN_FAULT", "aclInit=507899")
    status, text = doctor()
    assert status == 1
    assert "First broken link: device nodes" in text
    assert "no permission to open" in text
    assert "Add this user to the group" in text
    assert "Not checked: libraries, shadowing" in text


def test_what_looks_wrong_but_works_is_only_a_warning(server, cann8, doctor, monkeypatch, tmp_path):
    shutil.rmtree(tmp_path / "dev")
    server.add_package(tmp_path / "[red]mine", {"aclnnCount": "int64_t n, bool extra"})
    server.add_package(server.home / "opp/vendors/forgotten", {"aclnnCount": "int64_t n"})
    changes = {
        "ASCEND_CUSTOM_OPP_PATH": f"{tmp_path}/[red]mine:/none\x1b[2J",
        "ASCEND_RT_VISIBLE_DEVICES": "0,5",
        "LD_LIBRARY_PATH": f"{cann8.lib64}:{server.lib64}:{server.driver}",
    }
    set_variables(monkeypatch, changes)
    status, report = doctor("--json")
    assert (status, report["first_failure"]) == (0, None)
    warnings = "\n".join(details(report, "warning"))
    for phrase in [
        "device nodes: missing",
        f"leads to another runtime first: {cann8.lib64}",
        "vendor package forgotten is not used",
        "devices: 1, with ASCEND_RT_VISIBLE_DEVICES=0,5",
        "hides aclnnCount of libopapi_math.so (2 parameters instead of 1)",
    ]:
        assert phrase in warnings
    text = doctor()[1]
    assert "[red]mine" in text.replace(" ", "")
    assert "\x1b" not in text


def test_a_machine_with_no_ascend(bare_machine, doctor):
    status, text = doctor("--soc", "950")
    assert status == 0
    assert "no Ascend driver, no device node and no CANN" in text
    assert "emulator" in text.lower()
    assert "Ascend950PR_9599" in text
    assert "aclnnHardtanhBackward gave the right values" in text
    status, report = doctor("--json", "--backend", "npu")
    assert (status, report["first_failure"]["check"]) == (1, "driver")


def test_drop_in_libraries_are_called_emulated(server, doctor):
    mark = "int aclnnPyEmulatorVersion(void) { return 1; }"
    server.compile(server.lib64 / "libascendcl.so", text=mark, needs=["acl_rt"])
    shutil.rmtree(server.prefix.parent / "dev")
    status, report = doctor("--json")
    assert (status, report["emulated"], report["backend"]) == (0, True, "library")
    assert not details(report, "warning")
    status, report = doctor("--json", "--backend", "npu")
    assert (status, report["emulated"]) == (1, True)
    assert "needs real hardware" in report["first_failure"]["detail"]


@pytest.mark.parametrize("timeout", ["0", "-1", "nan", "1e30", "soon"])
def test_a_bad_timeout_is_wrong_usage(capsys, timeout):
    assert main(["doctor", f"--timeout={timeout}"]) == 2
    assert "--timeout" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("soc", "folder"),
    [
        ("Ascend350_354f", "ascend350"),
        ("Ascend950DT_9581x", "ascend950"),
        ("Ascend910_9362", "ascend910_93"),
        ("Ascend910B4-1", "ascend910b"),
        ("Ascend910B", "ascend910"),
        ("Ascend035A", "ascend035"),
    ],
)
def test_a_chip_is_matched_with_its_kernels(soc, folder, tmp_path, monkeypatch):
    monkeypatch.delenv("ASCEND_OPP_PATH", raising=False)
    (tmp_path / KERNELS / folder).mkdir(parents=True)
    assert examine_kernels(Home(str(tmp_path), ""), soc).detail.startswith(f"{folder} in ")
