"""Modules that register users' operators, named in the environment for every process."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence

# Entries are separated like those of PATH. Each is a module's name, after the folder to look in.
VARIABLE = "ACLNN_PY_PLUGINS"


def variable_with(plugins: Sequence[str]) -> str:
    """The variable's value with these modules or .py files added, valid in any working folder."""
    return os.pathsep.join(dict.fromkeys([*_entries(), *map(_entry, plugins)]))


def load_plugins() -> None:
    for entry in _entries():
        folder, name = os.path.split(entry)
        if name not in sys.modules:
            sys.path.insert(0, folder)
            try:
                importlib.import_module(name)
            finally:
                sys.path.remove(folder)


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
