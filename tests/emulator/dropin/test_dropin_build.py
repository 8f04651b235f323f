"""Compiling the libraries, deriving their stubs, and the cache."""

import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.emulate import LAUNCHER, emulate, plain_environment, python, run

from aclnn_py.abi.headers import bundled_function_names
from aclnn_py.abi.headers.bundled import hccl_functions
from aclnn_py.emulator.dropin import DropInError, build, compiler, elf
from aclnn_py.emulator.dropin.cache import cache_root, cached_folder
from aclnn_py.emulator.dropin.interpreter import this_interpreter
from aclnn_py.emulator.dropin.wanted import NEWER_THAN_CANN, NOT_EMULATED, wanted_by
from aclnn_py.operators.kit.registry import operator_names

SOURCES = sorted(compiler.SOURCES.glob("*.c"))
WHEEL_SOURCE = """
int aclInit(void), aclrtFromTheFuture(void), HcclCommSuspend(void), rtKernelLaunch(void);
void* aclCreateThing(void);
const char* wanted = "aclnnRareGetWorkspaceSize";
int use(void) {
    aclCreateThing();
    return aclInit() + aclrtFromTheFuture() + HcclCommSuspend() + rtKernelLaunch();
}
"""


def write_value(folder):
    (folder / "value").write_text("built")


@pytest.mark.parametrize("name", ["cc", "aarch64-linux-gnu-gcc"])
def test_the_c_builds_without_a_warning(name, monkeypatch, tmp_path):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    monkeypatch.setenv("CC", f"{name} -Werror -Wpedantic -Wshadow")
    generated = tmp_path / "generated.c"
    generated.write_text('#include "forward.h"\nOPERATOR(aclnnOne)\nREFUSE(aclTwo, "no", 1)\n')
    library = tmp_path / "library.so"
    flags = ["-O2", "-Wl,--no-undefined", "-lpthread", "-ldl", "-lm"]
    compiler.build_library(library, [*SOURCES, generated, *flags])
    assert {"aclInit", "aclnnOneGetWorkspaceSize"} <= elf.dynamic_symbols(library).defined
    if name != "cc":
        assert library.read_bytes()[18] == 183  # EM_AARCH64


def test_there_is_no_assembly():
    for path in compiler.SOURCES.iterdir():
        assert path.suffix in (".c", ".h")
        assert not re.search(r"\b_*asm_*\b", path.read_text())


def test_the_headers_declare_what_is_exported_and_nothing_else(environment):
    home = Path(environment["ASCEND_HOME_PATH"])
    names = (build.CORE, build.DESCRIPTORS, build.HCCL, build.OPERATORS)
    *runtime, operators = (elf.dynamic_symbols(home / "lib64" / name).defined for name in names)
    exported = {name for name in set().union(*runtime) if re.match("acl(?!nnPy)|Hccl", name)}
    stubs = {name for name in exported if name.startswith("Hccl")} - set(hccl_functions())
    refused = set(" ".join(NOT_EMULATED.values()).split())
    assert refused <= exported
    assert exported - stubs - refused == {*bundled_function_names(), *hccl_functions(), "aclAppLog"}
    assert stubs <= set(wanted_by(this_interpreter().torch_npu).functions)
    assert {"aclnnAddbmm", "aclnnAddbmmGetWorkspaceSize"} <= operators
    assert not NEWER_THAN_CANN & operators
    assert (home / "include/acl/acl.h").is_file()


def test_stubs_follow_the_installed_torch_npu_and_refuse_by_name(cc, tmp_path):
    wheel = tmp_path / "torch_npu/lib/libtorch_npu.so"
    wheel.parent.mkdir(parents=True)
    (tmp_path / "wheel.c").write_text(WHEEL_SOURCE)
    run(cc, "-shared", "-fPIC", "-Wl,-z,now", tmp_path / "wheel.c", "-o", wheel)
    home = build.build_home(this_interpreter()._replace(torch_npu=wheel.parents[1]), [])
    code = f"""
        import ctypes
        for name in {build.LIBRARIES}:
            ctypes.CDLL("{home}/lib64/" + name, ctypes.RTLD_GLOBAL)
        ctypes.CDLL("{wheel}")
        cann = ctypes.CDLL(None)
        cann.aclGetRecentErrMsg.restype = ctypes.c_char_p
        for name in ("aclrtFromTheFuture", "HcclCommSuspend", "aclCreateThing", "aclnnRare"):
            status = cann[name + "GetWorkspaceSize" * (name == "aclnnRare")]()
            print(status, cann.aclGetRecentErrMsg().decode())
        print(cann.aclnnPyIsEmulated(b"aclnnRare"), cann.aclnnPyIsEmulated(b"aclnnAddbmm"))
    """
    runtime, hccl, pointer, operator, emulated = run(*python(code)).stdout.splitlines()
    assert runtime == "207000 aclrtFromTheFuture: this function of CANN is not emulated"
    assert hccl == "5 HcclCommSuspend: this function of CANN is not emulated"
    assert pointer.startswith("0 aclCreateThing: ")
    assert operator.startswith("561003 aclnnRare is not emulated")
    assert emulated == "0 1"


@given(cut=st.integers(0, 20_000), place=st.integers(0, 63), byte=st.integers(0, 255))
def test_a_damaged_library_is_read_or_refused(environment, tmp_path, cut, place, byte):
    data = bytearray(Path(environment["ASCEND_HOME_PATH"], "lib64/libgraph.so").read_bytes())
    data[place] = byte
    (tmp_path / "damaged.so").write_bytes(data[:cut] if cut % 2 else data)
    try:
        assert isinstance(elf.dynamic_symbols(tmp_path / "damaged.so").defined, set)
    except DropInError as error:
        message = str(error)
        assert "damaged.so" in message


@pytest.mark.parametrize("name", ["a b", "x)\nint y;", "", "1st", "é"])
def test_only_identifiers_are_written_into_c(name):
    with pytest.raises(DropInError, match="cannot be the name of a C function"):
        build.build_home(this_interpreter(), [name])


def test_a_second_launch_needs_no_compiler(environment, tmp_path):
    first = build.build_home(this_interpreter(), operator_names())
    output = emulate("--print-env", env=plain_environment(PATH=tmp_path)).stdout
    assert f"ASCEND_HOME_PATH={first}\n" in output


@pytest.mark.parametrize("victim", ["value", "manifest"])
@pytest.mark.parametrize("damage", [lambda data: data[:3], lambda data: b"", bytes.swapcase])
def test_a_damaged_folder_is_built_again(victim, damage):
    builds = []

    def fill(folder):
        builds.append(write_value(folder))

    folder = cached_folder("damaged", [], write_value)
    (folder / victim).write_bytes(damage((folder / victim).read_bytes()))
    for _ in range(2):
        assert (cached_folder("damaged", [], fill) / "value").read_text() == "built"
    assert len(builds) == 1


def test_a_truncated_library_is_replaced(environment):
    library = Path(environment["ASCEND_HOME_PATH"], "lib64", build.CORE)
    os.truncate(library, 5000)
    emulate("--", *python(f"import ctypes; assert not ctypes.CDLL('{build.CORE}').aclInit(None)"))


def test_content_decides_the_folder():
    keys = (["a", "b"], ["a", "b"], ["ab"], ["a", "c"])
    first, same, joined, other = (cached_folder("test", key, write_value) for key in keys)
    assert first == same
    assert len({first, joined, other}) == 3


def test_a_changed_source_is_rebuilt(monkeypatch, tmp_path):
    keys = []
    monkeypatch.setattr(build, "cached_folder", lambda kind, key, fill: keys.append(key))
    shutil.copytree(compiler.SOURCES.parent, tmp_path / "dropin")
    monkeypatch.setattr(build, "SOURCES", tmp_path / "dropin/c")
    build._core()
    (tmp_path / "dropin/c/core.h").write_text("/* changed */")
    build._core()
    assert keys[0] != keys[1]


def test_a_compiler_for_another_machine_is_refused_whatever_is_cached(environment, monkeypatch):
    def build_for_risc_v(output, inputs):
        output.write_bytes(b"\x7fELF".ljust(18, b"\0") + b"\xf3\0")

    monkeypatch.setattr(build, "build_library", build_for_risc_v)
    monkeypatch.setenv("CC", "riscv64-linux-gnu-gcc")
    with pytest.raises(DropInError, match=r"riscv64-linux-gnu-gcc\) builds for another kind"):
        build.build_home(this_interpreter(), [])


def test_a_folder_that_lost_a_file_is_rebuilt():
    (cached_folder("test", ["lost"], write_value) / "value").unlink()
    assert (cached_folder("test", ["lost"], write_value) / "value").read_text() == "built"


def test_a_failed_build_leaves_nothing(monkeypatch, tmp_path):
    def fail(folder):
        write_value(folder)
        raise KeyboardInterrupt

    monkeypatch.setenv("ACLNN_PY_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        cached_folder("test", ["fails"], fail)
    assert [path.name for path in cache_root().iterdir()] == ["test.lock"]


def test_processes_that_start_at_once_share_one_private_build(tmp_path):
    folder = tmp_path / "a folder's name"
    code = "import ctypes, os; ctypes.CDLL('libopapi.so'); print(os.environ['ASCEND_HOME_PATH'])"
    options = {"env": plain_environment(ACLNN_PY_CACHE=folder), "stdout": subprocess.PIPE}
    command = [*LAUNCHER, "--", *python(code)]
    racers = [subprocess.Popen(command, umask=0, **options) for _ in range(3)]
    homes = {racer.communicate(timeout=180)[0] for racer in racers}
    assert [racer.returncode for racer in racers] == [0] * 3
    assert len(homes) == len(list(folder.glob("*/core-*"))) == 1
    assert [stat.S_IMODE(root.stat().st_mode) for root in folder.iterdir()] == [0o700]


@pytest.mark.parametrize("inner", [False, True])
def test_a_cache_that_others_can_write_is_refused(monkeypatch, tmp_path, inner):
    monkeypatch.setenv("ACLNN_PY_CACHE", str(tmp_path))
    (cache_root() if inner else tmp_path).chmod(0o777)
    with pytest.raises(DropInError, match="another user could write"):
        cache_root()


def test_a_cache_that_cannot_stand_in_the_library_path_is_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("ACLNN_PY_CACHE", str(tmp_path / "a:b"))
    with pytest.raises(DropInError, match="LD_LIBRARY_PATH"):
        cache_root()


def test_without_a_home_the_cache_is_a_temporary_folder(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.delenv("ACLNN_PY_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert cache_root().parent == tmp_path / f"aclnn-py-{os.getuid()}"


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        ("", "no C compiler was found. Install one (Debian and Ubuntu: apt install gcc"),
        ("no-such-cc", "CC is 'no-such-cc', which was not found"),
        (f"{sys.executable} -c 'exit(\"broken\")'", "It said:\nbroken"),
    ],
)
def test_a_missing_or_broken_compiler_is_explained(tmp_path, variable, message):
    bare = plain_environment(ACLNN_PY_CACHE=tmp_path, PATH=tmp_path, CC=variable)
    done = emulate("--", sys.executable, "-V", env=bare, check=False)
    assert (done.returncode, done.stdout) == (125, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_other_systems_are_told_so(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(DropInError, match="need Linux"):
        build.build_home(this_interpreter(), [])
