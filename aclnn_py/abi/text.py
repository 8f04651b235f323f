"""Reads text files in the encodings and line endings in which people save them."""

from __future__ import annotations

import contextlib
import math
import os
import stat
from collections.abc import Callable

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030"]
# Almost any bytes are valid in these, which have no mark. Real text in them has zero bytes.
_UNMARKED = ["utf_16_le", "utf_16_be"]
# Without O_NONBLOCK, opening a FIFO waits for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class TextError(ValueError):
    """A file is too large, is not a regular file, or does not hold text."""


def read_text(
    path: str | os.PathLike[str],
    limit: int,
    *,
    lenient: bool = False,
    notify: Callable[[str], object] | None = None,
) -> str:
    """The text of a regular file of at most `limit` bytes. See `decode_text`.

    If the file is not UTF-8, `notify` gets a sentence that names the encoding it was read in.
    """
    data = read_bytes(path, limit)
    try:
        text, encoding = _decode(data, lenient)
    except TextError as error:
        raise TextError(f"{os.fspath(path)}: {error}") from None
    if notify and encoding != "UTF-8":
        notify(f"{os.fspath(path)} is not UTF-8, and was read as {encoding}")
    return text


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """The content of a regular file of at most `limit` bytes."""
    descriptor = os.open(path, _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            what = "a folder, not a file" if stat.S_ISDIR(status.st_mode) else "not a regular file"
            raise TextError(f"{os.fspath(path)}: it is {what}")
        data = b""
        # The stated size is a hint only: a file may grow, and a read may be short.
        while max(status.st_size, len(data)) <= limit:
            chunk = os.read(descriptor, max(status.st_size, len(data)) + 1)
            data += chunk
            if not chunk or len(data) == status.st_size:
                return data
        raise TextError(f"{os.fspath(path)}: it is larger than the limit of {limit:,} bytes")
    finally:
        os.close(descriptor)


def decode_text(data: bytes, *, lenient: bool = False) -> str:
    """Text with "\\n" line endings and no byte order mark, from UTF-8, -16, -32 or GB18030.

    `lenient` adds Latin-1, which fits any bytes, for files in which only the ASCII matters.
    """
    return _decode(data, lenient)[0]


def normalize_text(text: str) -> str:
    """The text with "\\n" line endings and no byte order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, lenient: bool) -> tuple[str, str]:
    has_zeros = b"\0" in data
    if not has_zeros:
        # Every first call of an operator reads a header, and the import below takes 40 ms.
        with contextlib.suppress(UnicodeDecodeError):
            return normalize_text(data.decode()), "UTF-8"
    from charset_normalizer import from_bytes

    encodings = _ENCODINGS + _UNMARKED * has_zeros + ["latin_1"] * lenient
    # With no threshold, text is never refused for looking odd.
    match = from_bytes(data, threshold=math.inf, cp_isolation=encodings).best()
    if match is None:
        raise TextError("it is not valid UTF-8, UTF-16, UTF-32 or GB18030 text; save it as UTF-8")
    if "\0" in str(match):
        raise TextError("it is not text: it holds NUL bytes")
    return normalize_text(str(match)), match.encoding.upper().replace("_", "-")
