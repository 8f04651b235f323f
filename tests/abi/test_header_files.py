import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.header_samples import declare, spelled

from aclnn_py.abi.headers import (
    BUNDLED_INCLUDE,
    HeaderError,
    HeaderIndex,
    HeaderWarning,
    bundled_index,
    files,
    index,
    read_headers,
)

pytestmark = pytest.mark.filterwarnings("error")

CORE = {
    "aclnnAddbmm",
    "aclnnInplaceAddbmm",
    "aclnnConvolutionBackward",
    "aclnnConvTbcBackward",
    "aclnnHardtanhBackward",
    "aclnnReflectionPad3dBackward",
}
OTHER = declare(parameters="int64_t other")


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_the_vendors_headers_agree_with_ours(shared):
    operators = read_headers(shared / "headers")
    assert set(operators) == CORE
    assert read_headers(*(shared / "headers").iterdir()) == operators
    assert set(HeaderIndex(shared / "headers").names()) == CORE
    for name, signature in operators.items():
        assert signature.parameters == bundled_index().find(name).parameters


def test_the_vendors_checker_declares_no_operator(shared):
    with pytest.raises(HeaderError, match=r"checker\.cpp declares no operator"):
        read_headers(shared / "headers" / "convtbc_backward_checker.cpp")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le", "utf-16-be", "latin-1"]
)
def test_headers_as_people_save_them(tmp_path, encoding, newline):
    # In GB18030 the comment's last byte is a backslash, which must not swallow the next line.
    text = "/* © */\n// 算子功能：乗\n" + declare()  # noqa: RUF001
    path = tmp_path / "foo.h"
    path.write_bytes(text.replace("\n", newline).encode(encoding, errors="replace"))
    for signature in (read_headers(path)["aclnnFoo"], HeaderIndex(path).find("aclnnFoo")):
        assert signature == ("aclnnFoo", (("self", "const aclTensor*"),), str(path), 3)


def test_folders_are_searched_through_links_and_level2_fills_the_gaps(tmp_path):
    root = tmp_path / "include"
    write(root, {"a.h": declare("aclnnA"), "deep/er/b.hpp": declare("aclnnB")})
    write(root, {"level2/c.h": declare("aclnnC"), "d.cpp": declare("aclnnD"), "._a.h": "\0"})
    write(root, {"level2/a.h": declare("aclnnA").replace("self", "stale")})
    write(tmp_path, {"elsewhere/e.h": declare("aclnnE")})
    (root / "link").symlink_to(tmp_path / "elsewhere")
    (root / "loop").symlink_to(root)
    expected = ["aclnnA", "aclnnB", "aclnnC", "aclnnE"]
    assert sorted(read_headers(root)) == HeaderIndex(root).names() == expected
    for signature in (read_headers(root)["aclnnA"], HeaderIndex(root).find("aclnnA")):
        assert signature.header == str(root / "a.h")


BAD_FILES = [
    (lambda path: path.write_bytes(b"\x7fELF\0\0\0\0" * 9), "not text"),
    (lambda path: path.write_bytes(b" " * ((4 << 20) + 1)), "limit of 4,194,304 bytes"),
    (os.mkfifo, "not a regular file"),
]


@pytest.mark.parametrize(("make", "cause"), BAD_FILES)
def test_a_bad_file_is_refused_if_named_and_skipped_in_a_folder(tmp_path, make, cause):
    write(tmp_path, {"foo.h": declare()})
    make(tmp_path / "bad.h")
    with pytest.raises(HeaderError, match=rf"bad\.h: .*{cause}"):
        read_headers(tmp_path / "bad.h")
    with pytest.warns(HeaderWarning, match=rf"bad\.h: .*{cause}"):
        assert list(read_headers(tmp_path)) == ["aclnnFoo"]
    with pytest.warns(HeaderWarning, match=rf"bad\.h: .*{cause}"):
        assert HeaderIndex(tmp_path).names() == ["aclnnFoo"]


def test_macros_can_be_expanded_by_a_compiler_first(tmp_path, cc):
    start = '#include "aclnn/aclnn_base.h"\n#define IN(name) const aclTensor* name\n'
    parameters = "IN(self),\n#ifndef OLD\nbool keep,\n#endif\nint dim"
    write(tmp_path, {"foo.h": start + declare(parameters=parameters, before="ACLNN_API ")})
    command = [cc, "-E", "-P", f"-I{BUNDLED_INCLUDE}", "foo.h", "-o", "plain.h"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=60)
    signature = read_headers(tmp_path / "plain.h")["aclnnFoo"]
    assert spelled(signature) == "const aclTensor* self, bool keep, int dim"


def test_nothing_to_read(tmp_path):
    with pytest.raises(TypeError, match="at least one"):
        read_headers()
    with pytest.raises(FileNotFoundError, match="absent"):
        read_headers(tmp_path / "absent.h")
    with pytest.raises(HeaderError, match="declares no operator"):
        read_headers(tmp_path)
    assert HeaderIndex(tmp_path / "absent", tmp_path).names() == []


def test_a_folder_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FOLDER_ENTRIES", 2)
    write(tmp_path, dict.fromkeys(["a.h", "b.h", "c.h"], declare()))
    with pytest.raises(HeaderError, match="more than 2 files"):
        read_headers(tmp_path)


def test_files_that_disagree_are_not_resolved(tmp_path):
    write(tmp_path, {"a.h": declare(), "b.h": OTHER})
    message = r"b\.h:1: cannot read aclnnFoo: .*other parameters at .*a\.h:1"
    with pytest.warns(HeaderWarning, match=message) as caught:
        assert read_headers(tmp_path) == {}
    assert caught[0].filename == __file__
    with pytest.raises(HeaderError, match=message):
        HeaderIndex(tmp_path).find("aclnnFoo")


def test_an_index_prefers_its_earlier_path(tmp_path):
    write(tmp_path, {"custom/a.h": OTHER, "cann/a.h": declare() + declare("aclnnBar")})
    headers = HeaderIndex(tmp_path / "custom", str(tmp_path / "cann"))
    assert headers.paths == (tmp_path / "custom", tmp_path / "cann")
    assert spelled(headers.find("aclnnFoo")) == "int64_t other"
    assert headers.names() == ["aclnnBar", "aclnnFoo"]


def test_an_index_tells_unreadable_from_absent(tmp_path):
    write(tmp_path, {"a.h": declare(parameters="Thing x") + f"/* {declare('aclnnOld')} */"})
    headers = HeaderIndex(tmp_path)
    assert headers.names() == ["aclnnFoo"]
    assert headers.find("aclnnOld") is headers.find("aclnnFo") is headers.find("") is None
    with pytest.raises(HeaderError, match=r"a\.h:1: cannot read aclnnFoo: .*'Thing'"):
        headers.find("aclnnFoo")


def test_an_index_parses_only_what_is_asked_for(tmp_path, monkeypatch):
    headers = HeaderIndex(tmp_path)
    write(tmp_path, {f"{n}.h": declare(f"aclnnOp{n}") for n in range(5)})
    parsed = []
    parse = index.declared_operators

    def record(text, origin):
        parsed.append(origin)
        return parse(text, origin)

    monkeypatch.setattr(index, "declared_operators", record)
    assert headers.find("aclnnOp3") == headers.find("aclnnOp3")
    assert parsed == [str(tmp_path / "3.h")]


def test_an_index_serves_many_threads(tmp_path):
    names = [f"aclnnOp{n}" for n in range(64)]
    write(tmp_path, {f"{name}.h": declare(name) for name in names})
    with ThreadPoolExecutor(8) as pool:
        assert [each.name for each in pool.map(HeaderIndex(tmp_path).find, names)] == names
