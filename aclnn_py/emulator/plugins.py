"""Modules that register users' operators, named in the environment for every process."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence

# Entries are separated like those of PATH. Each is a module's name, after the folder to look in.
VARIABLE = "ACLNN_PY_PLUGINS"

_loaded: set[str] = set()


def variable_with(plugins: Sequence[str]) -> str:
    """The variable's value with these modules or .py files added, valid in any working folder."""
    return os.pathsep.join(dict.fromkeys([*_entries(), *map(_entry, plugins)]))


def load_plugins() -> None:
    for entry in _entries():
        if entry not in _loaded:
            _load(entry)
            _loaded.add(entry)


def _load(entry: str) -> None:
    folder, name = os.path.split(entry)
    sys.path.insert(0, folder)
    try:
        # This also waits for another thread that is importing it.
        module = importlib.import_module(name)
    finally:
        sys.path.remove(folder)
    found = getattr(module, "__file__", None)
    if os.path.isfile(file := f"{entry}.py") and not (found and os.path.samefile(file, found)):
        raise ImportError(f"the plugin {file} has the name of another module; rename it")


def _entries() -> list[str]:
    return [entry for entry in os.environ.get(VARIABLE, "").split(os.pathsep) if entry]


def _entry(plugin: str) -> str:
    is_file = plugin.endswith(".py")
    if is_file and not os.path.isfile(plugin):
        raise ValueError(f"the plugin {plugin!r} does not exist")
    entry = os.path.abspath(plugin.removesuffix(".py"))
    parts = [os.path.basename(entry)] if is_file else plugin.split(".")
    if not all(part.isidentifier() for part in parts) or os.pathsep in entry:
        raise ValueError(
            f"the plugin {plugin!r} must be a module's name or a .py file that has one, in a "
            f"folder whose path has no {os.pathsep!r}"
        )
    return entry
