"""The symbols that an installed torch_npu wants of CANN. They differ from release to release."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple

from aclnn_py.emulator.dropin import elf
from aclnn_py.emulator.dropin.cache import cached_folder

_CANN_SYMBOL = re.compile(r"(?:acl|rt[A-Z]|Msprof|Hccl)\w+", re.ASCII)
_OPERATOR = re.compile(rb"(acl\w+)GetWorkspaceSize\0")
# torch_npu chooses its route by the symbols that exist, and CANN 9.1.0 has none of these. So they
# are not exported, even if they are emulated; the binding finds those through aclnnPyFindOperator.
NEWER_THAN_CANN = {
    "aclnnLessScalar",
    "aclnnTopkV2",
    "aclnnScatterReduce",
    "aclnnInplaceScatterReduce",
}
# What torch_npu looks up only when a program asks for the feature. Its own error for a missing
# function reads like a broken installation.
NOT_EMULATED = {
    "a host function on a stream": "aclrtLaunchHostFunc aclrtLaunchCallback aclrtSubscribeReport",
    "memory that processes share": "aclrtIpcMemGetExportKey aclrtIpcMemImportByKey",
    "a dump of a graph": "aclmdlRIDebugPrint aclmdlRIDebugJsonPrint",
    "a condition in a graph": "aclmdlRICondHandleCreate",
    "a limit on the cores": "aclrtSetDeviceResLimit aclrtSetStreamResLimit",
    "the device's utilisation": "aclrtGetDeviceUtilizationRate",
    "prefetching": "aclrtCmoAsync",
}


class Wanted(NamedTuple):
    operators: list[str]
    # Those that it links to, which must exist for it to load.
    functions: list[str]


def wanted_by(package: Path | None) -> Wanted:
    """`package` is torch_npu's folder."""
    if package is None:
        return Wanted([], [])
    libraries = sorted([*package.glob("_C*.so"), *package.glob("lib/*.so")])
    # Hashing their 100 MB would take longer than all the rest of a launch.
    key = [f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in libraries]

    def fill(folder: Path) -> None:
        (folder / "wanted.json").write_text(json.dumps(_scan(libraries)))

    folder = cached_folder("wanted", [Path(__file__).read_bytes(), *key], fill)
    return Wanted(*json.loads((folder / "wanted.json").read_text()))


def _scan(libraries: list[Path]) -> Wanted:
    operators: set[bytes] = set()
    functions: set[str] = set()
    for library in libraries:
        operators.update(_OPERATOR.findall(library.read_bytes()))
        functions.update(filter(_CANN_SYMBOL.fullmatch, elf.dynamic_symbols(library).undefined))
    return Wanted(sorted(name.decode() for name in operators), sorted(functions))
