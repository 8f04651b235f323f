"""aclnn_py/operators/index.py: which module holds each operator's record."""

import importlib.util
import pkgutil

import aclnn_py.operators
from aclnn_py.operators.kit import registry

HEAD = '''\
"""Which module holds each operator's record. Written by scripts/generate; do not edit."""

MODULES = {
'''


def text() -> str:
    found = pkgutil.walk_packages(aclnn_py.operators.__path__, f"{registry.PACKAGE}.")
    modules = [each.name for each in found if not each.ispkg and _is_of_a_family(each.name)]
    for module in modules:
        importlib.import_module(module)
    rows = [
        f'    "{name}": "{module.removeprefix(f"{registry.PACKAGE}.")}",\n'
        for module in modules
        for name in _declared_by(module)
    ]
    return f"{HEAD}{''.join(sorted(rows))}}}\n"


def _is_of_a_family(module: str) -> bool:
    parts = module.split(".")
    return len(parts) == 4 and parts[2] != "kit"


def _declared_by(module: str) -> list[str]:
    """Runs it once more, now that what it imports has declared its own."""
    kept, registry.declared = registry.declared, {}
    spec = importlib.util.find_spec(module)
    spec.loader.exec_module(importlib.util.module_from_spec(spec))
    names, registry.declared = list(registry.declared), kept
    return names
