"""Which Python runs the operators, and what it has installed.

Another interpreter describes itself by running this file, so it imports only the standard library.
"""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple


class Interpreter(NamedTuple):
    executable: str
    shared_library: str | None
    torch_npu: Path | None


def this_interpreter() -> Interpreter:
    return Interpreter(sys.executable, _shared_library(), package_folder("torch_npu"))


def package_folder(name: str) -> Path | None:
    """Where a package is installed, without importing it."""
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:  # a test has put a mock in sys.modules
        return None
    return Path(spec.origin).parent if spec and spec.origin else None


def _shared_library() -> str | None:
    setting = sysconfig.get_config_var
    # Conda's and Debian's interpreters are static, but come with a shared library too.
    stem = f"libpython{setting('LDVERSION')}.so"
    # The build's own record is wrong for an installation that was moved.
    folders = [os.path.join(sys.base_prefix, "lib"), setting("LIBDIR") or ""]
    folders.append(os.path.join(folders[-1], setting("MULTIARCH") or ""))
    paths = (os.path.join(folder, name) for folder in folders for name in (f"{stem}.1.0", stem))
    return next((path for path in paths if os.path.isabs(path) and os.path.isfile(path)), None)


if __name__ == "__main__":
    print(json.dumps([*this_interpreter(), package_folder("aclnn_py")], default=str))
