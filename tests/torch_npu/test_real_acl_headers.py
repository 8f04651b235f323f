"""A compiler checks our runtime declarations against the real ones, which torch_npu ships."""

import re
import shutil
import subprocess

import pytest
from support.c_constants import python_constants
from support.emulate import torch_npu_folder

from aclnn_py.abi.headers import BUNDLED_INCLUDE
from aclnn_py.abi.headers.declarations import find_mentions, read_function
from aclnn_py.abi.headers.source import strip_source

OURS = "\n".join(path.read_text() for path in sorted((BUNDLED_INCLUDE / "acl").glob("*.h")))


@pytest.fixture(scope="module")
def complaints():
    """What the compiler has to say against some assertions about the real headers."""
    folder = torch_npu_folder() or pytest.skip("torch_npu is not installed")
    compiler = shutil.which("c++") or pytest.skip("no C++ compiler")
    include = folder / "include"
    folders = [f"-I{include}", f"-I{include / 'third_party/acl/inc'}"]

    def run(assertions):
        source = '#include <type_traits>\n#include "acl/acl.h"\n#include "acl/acl_op_compiler.h"\n'
        source += "".join(f'static_assert({test}, "{name}");\n' for name, test in assertions)
        command = [compiler, "-std=c++17", "-w", "-fsyntax-only", *folders, "-x", "c++", "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True, timeout=120)
        return result.stderr if result.returncode else None

    return run


def assertions_about(header):
    """One assertion for each function, typedef, enumerator and number in our text."""
    code = strip_source(header).code
    if variadic := re.search(r"ACL_API (\w+) (\w+)(\([^()]*\.\.\.\));", code):
        returns, name, parameters = variadic.groups()
        yield name, f"std::is_same_v<decltype({name}), {returns}{parameters}>"
        code = code.replace(variadic[0], "")
    for function in map(read_function, find_mentions(code)):
        ours = f"{function.returns}({', '.join(each.ctype for each in function.parameters)})"
        yield function.name, f"std::is_same_v<decltype({function.name}), {ours}>"
    for meaning, name in re.findall(r"typedef ([\w*]+) (\w+);", code):
        yield name, f"std::is_same_v<{name}, {meaning}>"
    for members, enum in re.findall(r"typedef enum \{(.*?)\} (\w+);", code, re.DOTALL):
        yield enum, f"sizeof({enum}) == sizeof(int)"
        for name, value in (member.split("=") for member in members.rstrip(", \n").split(",")):
            yield name.strip(), f"{enum}::{name.strip()} == {value}"
    for name, value in re.findall(r"^#define (\w+) (\d\w*)$", header, re.MULTILINE):
        yield name, f"{name} == {value}"


def test_our_declarations_are_the_real_ones(complaints):
    assert complaints(assertions_about(OURS)) is None


def test_pythons_numbers_are_the_real_ones(complaints):
    constants = [item for item in python_constants().items() if item[0].startswith("ACL_")]
    assert complaints((name, f"{name} == {value}") for name, value in constants) is None


@pytest.mark.parametrize(
    ("right", "wrong", "name"),
    [
        ("aclrtSetDevice(int32_t", "aclrtSetDevice(int64_t", "aclrtSetDevice"),
        ("aclError aclrtFree(", "void aclrtFree(", "aclrtFree"),
        ("typedef int aclError", "typedef long aclError", "aclError"),
        ("ACL_BF16 = 27", "ACL_BF16 = 28", "ACL_BF16"),
        ("ACL_EVENT_SYNC 0x1U", "ACL_EVENT_SYNC 0x2U", "ACL_EVENT_SYNC"),
    ],
)
def test_a_wrong_declaration_is_caught(complaints, right, wrong, name):
    assert name in complaints(assertions_about(OURS.replace(right, wrong)))
