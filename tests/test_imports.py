"""The direction of imports between the layers, and that the binding has no circle."""

import ast
import graphlib

import pytest
from support.emulate import ROOT

BELOW = {
    "abi": set(),
    "_speedups": {"abi"},
    "operators": {"abi"},
    "binding": {"abi"},
    "emulator": {"abi", "operators"},
    "functional": {"abi", "binding", "operators"},
    "conformance": {"abi", "binding", "operators", "functional"},
    "tools": {"abi", "binding", "operators", "functional", "conformance", "emulator"},
}
# One picks a backend, and the other loads the writer of case files for `error.save_case`.
UPWARD = {
    ("aclnn_py.binding.loading.backend", "emulator"),
    ("aclnn_py.binding.errors", "conformance"),
}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("aclnn_py/*/**/*.py")
}


def imports_in(node):
    """What runs, at the top or inside a function."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        for alias in node.names:
            inner = f"{node.module}.{alias.name}"
            yield inner if inner in FILES else node.module
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        yield from imports_in(ast.Module(node.orelse, []))
    else:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from imports_in(child)


@pytest.fixture(scope="module")
def graph():
    return {
        module: set(imports_in(ast.parse(path.read_text(encoding="utf-8"))))
        for module, path in FILES.items()
    }


def layer_of(module):
    return module.split(".")[1]


def test_the_reader_sees_late_imports_and_not_those_for_types():
    source = "if TYPE_CHECKING:\n import a\nelse:\n import b\ndef f():\n from aclnn_py import abi"
    assert list(imports_in(ast.parse(source))) == ["b", "aclnn_py.abi"]


def test_imports_run_one_way(graph):
    upward = [
        (module, other)
        for module, others in graph.items()
        for other in others & FILES.keys()
        if layer_of(other) not in {layer_of(module), "_speedups", *BELOW[layer_of(module)]}
        and (module, layer_of(other)) not in UPWARD
    ]
    assert upward == []


def test_what_is_known_of_operators_needs_no_torch(graph):
    users = [m for m, others in graph.items() if any(o.startswith("torch") for o in others)]
    assert [module for module in users if layer_of(module) in ("abi", "operators")] == []


@pytest.mark.parametrize("layer", ["abi", "binding", "functional"])
def test_there_is_no_circle(graph, layer):
    inside = {module for module in graph if layer_of(module) == layer}
    graphlib.TopologicalSorter({module: graph[module] & inside for module in inside}).prepare()
