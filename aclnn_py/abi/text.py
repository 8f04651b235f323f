"""Reads text files in the encodings and line endings in which people save them."""

from __future__ import annotations

import codecs
import os
import stat

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
# Without O_NONBLOCK, opening a FIFO waits for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class TextError(ValueError):
    """A file is too large, is not a regular file, or does not hold text."""


def read_text(path: str | os.PathLike[str], limit: int, *, lenient: bool = False) -> str:
    """The text of a regular file of at most `limit` bytes. See `decode_text`."""
    data = read_bytes(path, limit)
    try:
        return decode_text(data, lenient=lenient)
    except TextError as error:
        raise TextError(f"{os.fspath(path)}: {error}") from None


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
    """Text with "\\n" line endings and no byte order mark, from UTF-8, UTF-16 or GB18030.

    If `lenient`, bytes that fit no encoding become U+FFFD instead of raising TextError.
    """
    encodings = _likely_encodings(data)
    for encoding in encodings:
        try:
            text = data.decode(encoding)
            break
        except UnicodeDecodeError:
            continue
    else:
        if not lenient:
            raise TextError(f"it is not valid {' or '.join(encodings)} text")
        text = data.decode(encodings[0], errors="replace")
    if "\0" in text:
        raise TextError("it is not text: it holds NUL bytes")
    return normalize_text(text)


def normalize_text(text: str) -> str:
    """The text with "\\n" line endings and no byte order mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    if b"\0" in data:
        # In UTF-16 every ASCII character has a zero high byte. A stray NUL is not enough.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if abs(even - odd) * 20 >= len(data):
            return ("UTF-16-BE" if even > odd else "UTF-16-LE",)
    return ("UTF-8", "GB18030")
