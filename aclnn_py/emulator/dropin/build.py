"""Builds the libraries, and lays them out like an installation of CANN."""

from __future__ import annotations

import os
import platform
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from aclnn_py.abi.headers import BUNDLED_INCLUDE
from aclnn_py.abi.headers.bundled import hccl_functions
from aclnn_py.abi.status import HcclStatus, Status
from aclnn_py.emulator.dropin import DropInError, elf
from aclnn_py.emulator.dropin.cache import cached_folder
from aclnn_py.emulator.dropin.compiler import SOURCES, build_library, chosen_compiler
from aclnn_py.emulator.dropin.interpreter import Interpreter
from aclnn_py.emulator.dropin.wanted import NEWER_THAN_CANN, NOT_EMULATED, wanted_by

CORE = "libascendcl.so"
DESCRIPTORS = "libnnopbase.so"
OPERATORS = "libopapi.so"
HCCL = "libhccl.so"
_OTHER_STUBS = "libacl_op_compiler.so"
# torch_npu needs these to exist, and takes nothing from them but halGetAPIVersion, in the core.
_EMPTY = ("libascend_hal.so", "libge_runner.so", "libgraph.so", "libacl_tdt_channel.so")
LIBRARIES = (CORE, DESCRIPTORS, OPERATORS, HCCL, _OTHER_STUBS, *_EMPTY)
# The names that programs written for CANN 9 link to.
_ALIASES = {
    "libacl_rt.so": CORE,
    "libhcomm.so": HCCL,
    **{f"libopapi_{part}.so": OPERATORS for part in ("math", "nn", "cv", "transformer")},
}

# Executors live in Python, with the operators.
EXECUTOR_FUNCTIONS = (
    "aclSetAclOpExecutorRepeatable",
    "aclDestroyAclOpExecutor",
    *(
        f"aclSet{kind}{side}TensorAddr"
        for kind in ("", "Dynamic")
        for side in ("", "Input", "Output")
    ),
)
# So do graphs.
CAPTURE_FUNCTIONS = (
    "aclmdlRIExecuteAsync",
    *(
        f"aclmdlRICapture{part}{edge}"
        for part in ("", "TaskGrp", "TaskUpdate")
        for edge in ("Begin", "End")
    ),
)
# ACL_ERROR_FEATURE_UNSUPPORTED. At the runtime's own 207000, torch_npu would only warn and go on.
_UNSUPPORTED = 200006
_C_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_RETURNS_NO_STATUS = re.compile(r"acl(op)?Create\w+|aclGetTensorDesc[A-Z][a-z]+(Dims)?")
# A captured launch of these may be updated with other lengths, so they also say the largest
# workspace that they can need.
_SIZED_FOR_GRAPHS = (
    "aclnnFlashAttentionUnpaddingScoreGradV5",
    "aclnnFlashAttentionVarLenScoreV5",
    "aclnnFusedInferAttentionScoreV3",
    "aclnnFusedInferAttentionScoreV4",
    "aclnnFusedInferAttentionScoreV5",
)


def build_home(interpreter: Interpreter, operators: Iterable[str]) -> Path:
    """An installation with these operators, and all that the interpreter's torch_npu wants."""
    require_linux()
    wanted = wanted_by(interpreter.torch_npu)
    core = _core()
    parts = [
        core,
        _runtime_libraries(core, wanted.functions),
        operator_library(OPERATORS, {*operators, *wanted.operators} - NEWER_THAN_CANN),
    ]
    # c/python.c reads this.
    embedding = os.fsencode(f"{interpreter.executable}\0{interpreter.shared_library or ''}\0")

    def fill(home: Path) -> None:
        # torch_npu checks that the last three exist.
        for name in ("lib64", "opp", "runtime", "compiler"):
            (home / name).mkdir()
        for library in (path for part in parts for path in part.glob("*.so")):
            shutil.copy(library, home / "lib64")
        for alias, library_name in _ALIASES.items():
            (home / "lib64" / alias).symlink_to(library_name)
        (home / "include").symlink_to(BUNDLED_INCLUDE)
        (home / "python").write_bytes(embedding)

    folders = map(str, (BUNDLED_INCLUDE, *parts))
    return cached_folder("cann", [Path(__file__).read_bytes(), embedding, *folders], fill)


def require_linux() -> None:
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        raise DropInError(
            "the drop-in libraries need Linux on x86-64 or aarch64, as CANN and torch_npu do. "
            "The rest of aclnn_py works here"
        )


def operator_library(name: str, operators: Iterable[str]) -> Path:
    """The folder of a library that exports both phases of each operator."""
    core = _core()
    needed = [core / CORE, core / DESCRIPTORS]
    lines = _lines("OPERATOR({})", operators)
    if "OPERATOR(aclnnNpuFormatCast)" in lines:
        lines += "FORWARD(aclnnNpuFormatCastCalculateSizeAndFormat)\n"
    if sized := [each for each in _SIZED_FOR_GRAPHS if f"OPERATOR({each})" in lines]:
        lines += _lines("FORWARD({}GetMaxWorkspaceSize)", sized)
    return _generated("operators", {name: lines}, needed)


def _core() -> Path:
    sources = sorted(SOURCES.glob("*.c"))
    headers = sorted([*SOURCES.glob("*.h"), *BUNDLED_INCLUDE.glob("acl/*.h")])
    headers += sorted([*BUNDLED_INCLUDE.glob("aclnn/*.h"), *BUNDLED_INCLUDE.glob("hccl/*.h")])
    forwarded = _lines("FORWARD({})", EXECUTOR_FUNCTIONS)
    in_core = _lines("FORWARD({})", CAPTURE_FUNCTIONS)
    for feature, names in NOT_EMULATED.items():
        in_core += _refusals(f"{feature} is not emulated", _UNSUPPORTED, names.split())

    def fill(folder: Path) -> None:
        generated = _write_source(folder / CORE, in_core)
        build_library(folder / CORE, ["-O2", *sources, generated, "-lpthread", "-ldl", "-lm"])
        _require_this_machine(folder / CORE)
        _build_generated(folder / DESCRIPTORS, forwarded, [folder / CORE])

    files = [path.read_bytes() for path in (*sources, *headers, SOURCES.with_name("compiler.py"))]
    # A home folder may be shared by machines of several kinds.
    host = [platform.machine(), _libc(), chosen_compiler()]
    return cached_folder("core", [*host, forwarded, in_core, *files], fill)


def _require_this_machine(library: Path) -> None:
    if elf.machine(library) != platform.machine():
        raise DropInError(
            f"the C compiler ({chosen_compiler() or 'cc'}) builds for another kind of machine; "
            f"set CC to one for {platform.machine()}"
        )


def _runtime_libraries(core: Path, functions: Sequence[str]) -> Path:
    """The other libraries that torch_npu loads, with a refusal for each function that we lack."""
    defined = elf.dynamic_symbols(core / CORE).defined
    missing = set(functions) - defined - set(EXECUTOR_FUNCTIONS)
    forwarded = set(hccl_functions()) - defined
    hccl = {name for name in missing if name.startswith("Hccl")}
    pointers = set(filter(_RETURNS_NO_STATUS.fullmatch, missing))
    reason = "this function of CANN is not emulated"
    sources = {
        **dict.fromkeys(_EMPTY, ""),
        HCCL: _lines("FORWARD({})", forwarded)
        + _refusals(reason, HcclStatus.NOT_SUPPORT, hccl - forwarded),
        _OTHER_STUBS: _refusals(reason, 0, pointers)
        + _refusals(reason, Status.RT_FEATURE_NOT_SUPPORT, missing - hccl - pointers),
    }
    return _generated("stubs", sources, [core / CORE])


def _refusals(reason: str, status: int, names: Iterable[str]) -> str:
    return _lines(f'REFUSE({{}}, "{reason}", {status:d})', names)


def _lines(template: str, names: Iterable[str]) -> str:
    names = sorted(names)
    for name in names:
        if not _C_NAME.fullmatch(name):
            raise DropInError(f"{name!r} cannot be the name of a C function")
    return "".join(f"{template.format(name)}\n" for name in names)


def _generated(kind: str, sources: dict[str, str], needed: list[Path]) -> Path:
    def fill(folder: Path) -> None:
        for name, source in sources.items():
            _build_generated(folder / name, source, needed)

    return cached_folder(kind, [*map(str, needed), *sources, *sources.values()], fill)


def _build_generated(library: Path, lines: str, needed: list[Path]) -> None:
    # There is nothing to optimise, and a thousand functions compile quickest so.
    build_library(library, ["-O0", _write_source(library, lines), *needed])


def _write_source(library: Path, lines: str) -> Path:
    source = library.with_suffix(".c")
    source.write_text(f'#include "forward.h"\n{lines}', encoding="ascii")
    return source


def _libc() -> str:
    try:
        return os.confstr("CS_GNU_LIBC_VERSION") or ""
    except (ValueError, OSError):
        return ""
