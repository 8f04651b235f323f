import collections
import re
import shutil
import subprocess

import pytest
from support.c_constants import python_constants

from aclnn_py.abi.headers import (
    BUNDLED_INCLUDE,
    bundled_function,
    bundled_function_names,
    bundled_index,
    read_headers,
)
from aclnn_py.abi.headers.bundled import BundledIndex
from aclnn_py.abi.names import CORE_OPERATORS

pytestmark = pytest.mark.filterwarnings("error")

HEADERS = sorted(BUNDLED_INCLUDE.rglob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-fsyntax-only", f"-I{BUNDLED_INCLUDE}"]


@pytest.fixture(params=["c99", "c++11"])
def compile_sources(request, cc, tmp_path):
    """Compiles each text as a translation unit of its own."""
    is_c = request.param == "c99"
    compiler = cc if is_c else shutil.which("c++") or pytest.skip("no C++ compiler")

    def run(*texts):
        paths = [tmp_path / f"{number}.{'c' if is_c else 'cpp'}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        command = [compiler, f"-std={request.param}", *STRICT, *paths]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr[:4000]

    return run


def including(paths):
    return "".join(f'#include "{path.relative_to(BUNDLED_INCLUDE).as_posix()}"\n' for path in paths)


def test_the_headers_compile_alone_and_together(compile_sources):
    alone = [path for path in HEADERS if path.parent.name != "aclnnop"]
    alone += [BUNDLED_INCLUDE / "aclnnop" / name for name in ("aclnn_util.h", "aclnn_addbmm.h")]
    compile_sources(including(HEADERS * 2), *(including([path]) for path in alone))


def test_every_operator_header_stands_alone():
    """They all start alike, so one that compiles alone vouches for the rest."""
    for path in (BUNDLED_INCLUDE / "aclnnop").glob("*.h"):
        directives = re.findall(r"^#.*", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert directives[:2] == ["#pragma once", '#include "aclnn/aclnn_base.h"'], path.name


def test_the_compiler_reads_what_we_read(compile_sources):
    """Declaring a function again with other types, or with another linkage, is an error."""
    functions = [bundled_function(name) for name in bundled_function_names()]
    prototypes = [(f.returns, f.name, [each.ctype for each in f.parameters]) for f in functions]
    for name, signature in read_headers(BUNDLED_INCLUDE).items():
        ctypes = [*(each.ctype for each in signature.parameters), "uint64_t*", "aclOpExecutor**"]
        prototypes.append(("aclnnStatus", f"{name}GetWorkspaceSize", ctypes))
        prototypes.append(("aclnnStatus", name, ["void*", "uint64_t", "aclOpExecutor*", "void*"]))
    lines = [
        f"ACL_API {r} {name}({', '.join(types) or 'void'});\n" for r, name, types in prototypes
    ]
    compile_sources(including(HEADERS) + "".join(lines))


def test_the_index_and_the_full_read_agree():
    operators = read_headers(BUNDLED_INCLUDE)
    assert {name: bundled_index().find(name) for name in bundled_index().names()} == operators


def test_python_and_the_headers_give_the_same_numbers():
    text = "".join(path.read_text(encoding="utf-8") for path in HEADERS)
    pairs = re.findall(r"^(?:#define| +) ?(ACL\w+) (?:= )?(-?\d+),?$", text, re.MULTILINE)
    in_headers = {name: int(value) for name, value in pairs}
    expected = python_constants()
    assert {name: in_headers.get(name) for name in expected} == expected


def test_every_operator_has_the_vendors_names_and_types(shared):
    vendor = {}
    for row in (shared / "cann" / "signatures.tsv").read_text().splitlines():
        name, _, parameters = row.split("\t")
        # A const on a parameter that is passed by value is no part of the signature.
        vendor[name] = [re.sub(r"^const (?!.*\*)", "", each) for each in parameters.split("; ")][
            :-2
        ]
    ours = {
        name: [f"{each.ctype} {each.name}" for each in signature.parameters]
        for name, signature in read_headers(BUNDLED_INCLUDE).items()
        if name in vendor
    }
    assert ours == vendor


def test_no_operator_is_declared_twice():
    text = "".join(path.read_text(encoding="utf-8") for path in HEADERS)
    counts = collections.Counter(re.findall(r"(\w+)GetWorkspaceSize\(", text))
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("name", CORE_OPERATORS)
def test_finding_an_operator_reads_few_files(name):
    index = BundledIndex(BUNDLED_INCLUDE / "aclnnop")
    assert index.find(name).name == name
    assert index._header.cache_info().currsize < 12
