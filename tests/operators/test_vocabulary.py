"""The operators' words mean one thing each."""

import ast
import collections
import re

import pytest
from support.emulate import ROOT

from aclnn_py.abi import dtypes as dt

FOLDER = ROOT / "aclnn_py" / "operators"


def names_in(source):
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if not any("overload" in ast.unparse(each) for each in node.decorator_list):
                yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (each.id for each in getattr(target, "elts", [target]))


@pytest.fixture(scope="module")
def defined():
    paths = [*FOLDER.rglob("*.py"), ROOT / "aclnn_py" / "abi" / "dtypes.py"]
    return {path: list(names_in(path.read_text(encoding="utf-8"))) for path in paths}


def test_the_reader_sees_each_kind_of_definition():
    assert list(names_in("A, B = 1, 2\nC: int = 3\ndef f(): D = 4\nclass E: ...")) == list("ABCfE")


def test_no_module_defines_a_name_twice(defined):
    counts = collections.Counter((path, name) for path, names in defined.items() for name in names)
    assert [place for place, count in counts.items() if count > 1] == []


def test_no_module_gives_a_dtype_groups_name_a_meaning_of_its_own(defined):
    groups = {
        name
        for name, value in vars(dt).items()
        if re.match("[A-Z]", name) and isinstance(value, tuple)
    }
    ours = [
        (path, name) for path, names in defined.items() if FOLDER in path.parents for name in names
    ]
    assert [(path, name) for path, name in ours if name.lstrip("_") in groups] == []
