import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.abi.text import TextError, decode_text, read_text

ENCODINGS = ["utf-8", "gb18030", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_saved_form_reads_alike(encoding, mark, newline):
    text = "name: 一个算子\n\nend\n"
    assert decode_text((mark + text.replace("\n", newline)).encode(encoding)) == text


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_survives(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"caf\xe9\n", "not valid UTF-8, .* or GB18030"),
        ("abc".encode("utf-16")[:-1], "not valid UTF-8, UTF-16"),
        (b"one stray \0 byte in a line of text", "NUL"),
        (bytes(64), "NUL"),
    ],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data, cause):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(TextError, match=f"bad: .*{cause}"):
        read_text(tmp_path / "bad", 100)


def test_lenient_decoding_reads_any_bytes():
    assert decode_text(b"caf\xe9\n", lenient=True) == "caf\xe9\n"


@given(
    st.lists(st.sampled_from(["梯度", "龘靐", "café", "😀", "①", "—", "Привет", " "])).map("".join),
    st.sampled_from([*ENCODINGS, "utf-16", "utf-32", "utf-8-sig"]),
)
def test_a_case_keeps_its_notes_however_odd(note, encoding):
    text = f'{{"op": "aclnnAbs", "why": "{note}", "status": 0, "args": {{"self": null}}}}\n'
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-8", None), ("utf-8-sig", None), ("cp1252", "GB18030"), ("utf-16", "UTF-16")],
)
def test_another_encoding_than_utf_8_is_told_of(tmp_path, encoding, named):
    path, notes = tmp_path / "file", []
    path.write_text("its résumés", encoding=encoding)
    read_text(path, 100, notify=notes.append)
    assert notes == ([f"{path} is not UTF-8, and was read as {named}"] if named else [])


@pytest.mark.parametrize("size", [0, 1, 1000])
def test_the_limit_is_exact(tmp_path, size):
    path = tmp_path / "file"
    path.write_text("a" * size)
    assert read_text(path, size) == "a" * size
    path.write_text("a" * (size + 1))
    with pytest.raises(TextError, match="larger than the limit"):
        read_text(path, size)


def test_only_regular_files_are_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", os.devnull):
        with pytest.raises(TextError, match="not a regular file"):
            read_text(path, 100)
    with pytest.raises(TextError, match="a folder"):
        read_text(tmp_path, 100)
