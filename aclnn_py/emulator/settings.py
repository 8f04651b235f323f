"""The emulated machine's size, from the environment."""

from __future__ import annotations

import contextlib
import functools
import os
import re

MAX_DEVICES = 64
_LARGEST_DEFAULT_MEMORY = 8 << 30
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}

_chosen_memory: int | None = None


def device_count(default: int = 2) -> int:
    text = os.environ.get("ACLNN_PY_DEVICES", "").strip()
    if not text:
        return default
    if not re.fullmatch(r"[0-9]{1,2}", text) or not 1 <= int(text) <= MAX_DEVICES:
        raise ValueError(f"ACLNN_PY_DEVICES is {text!r}; it must be from 1 to {MAX_DEVICES}")
    return int(text)


def memory_size() -> int:
    """Bytes of memory on each emulated device."""
    if _chosen_memory is not None:
        return _chosen_memory
    if text := os.environ.get("ACLNN_PY_MEMORY", "").strip():
        return parse_size(text, "ACLNN_PY_MEMORY")
    return _default_memory()


def set_memory_size(size: int | str | None) -> None:
    """Set each emulated device's memory, in bytes or as text such as "512MiB".

    None returns to ACLNN_PY_MEMORY or the default: a quarter of the host's memory, up to 8 GiB.
    """
    global _chosen_memory
    _chosen_memory = None if size is None else parse_size(str(size), "size")


def parse_size(text: str, name: str) -> int:
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]+)?) *(?:([kmgt])i?)?b?", text.strip().lower())
    size = int(float(match[1]) * _UNITS[match[2] or ""]) if match else 0
    if not 0 < size < 1 << 48:
        raise ValueError(f"{name} is {text!r}; it must be a size such as 512MiB or 4GiB")
    return size


@functools.cache
def _default_memory() -> int:
    limits = [4 * _LARGEST_DEFAULT_MEMORY]
    with contextlib.suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    # A container may be given much less than its host has.
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with contextlib.suppress(ValueError, OSError), open(path, "rb") as file:
            limits.append(int(file.read()))
    return min(limits) // 4 >> 20 << 20
