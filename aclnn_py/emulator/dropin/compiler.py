"""Runs the C compiler."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from aclnn_py.abi.headers import BUNDLED_INCLUDE
from aclnn_py.emulator.dropin import DropInError

SOURCES = Path(__file__).parent / "c"
_FLAGS = ("-std=gnu11", "-shared", "-fPIC", "-fvisibility=hidden", "-Wall", "-Wextra")
# Each library finds the others beside itself, and stays loaded, since Python holds its addresses.
_LINK_FLAGS = ("-Wl,-rpath,$ORIGIN", "-Wl,-z,nodelete", "-Wl,--no-as-needed")


def chosen_compiler() -> str:
    return os.environ.get("CC", "").strip()


def find_compiler() -> list[str]:
    if chosen := chosen_compiler():
        try:
            command = shlex.split(chosen)
        except ValueError:
            command = [chosen]
        if not shutil.which(command[0]):
            raise DropInError(f"CC is {chosen!r}, which was not found; set it to a C compiler")
        return command
    for name in ("cc", "gcc", "clang"):
        if shutil.which(name):
            return [name]
    raise DropInError(
        "the drop-in libraries are compiled on first use, and no C compiler was found. Install "
        "one (Debian and Ubuntu: apt install gcc libc6-dev; Fedora and openEuler: dnf install "
        "gcc), or name one in CC. The rest of aclnn_py needs none"
    )


def build_library(output: Path, inputs: Sequence[str | Path]) -> None:
    """Compile and link `inputs`, which are sources, libraries and flags."""
    command = [
        *find_compiler(),
        *_FLAGS,
        f"-I{BUNDLED_INCLUDE}",
        f"-I{SOURCES}",
        *_LINK_FLAGS,
        f"-Wl,-soname,{output.name}",
        *("-o", str(output)),
        *map(str, inputs),
    ]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise DropInError(f"the C compiler did not start: {error}") from None
    if done.returncode or not output.is_file():
        raise DropInError(
            f"{command[0]} could not build {output.name}. It needs the C library's headers "
            f"(libc6-dev or glibc-devel). It said:\n{done.stderr[-4000:]}"
        )
