"""Folders that are built once, and kept under a name that their content decides."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from aclnn_py.emulator.dropin import DropInError

CACHE_VARIABLE = "ACLNN_PY_CACHE"
_FORMAT = "dropin-2"
# Written last, with the name and a checksum of all that the folder must hold.
_MANIFEST = "manifest"


def cached_folder(kind: str, key: Iterable[str | bytes], fill: Callable[[Path], None]) -> Path:
    """The folder for this key. If there is none yet, `fill` makes its content."""
    digest = hashlib.sha256()
    for part in key:
        data = os.fsencode(part)
        digest.update(b"%d:%b" % (len(data), data))
    root = cache_root()
    folder = root / f"{kind}-{digest.hexdigest()[:24]}"
    if _is_complete(folder):
        return folder
    # The lock saves work. What keeps readers safe is that a folder appears in one step.
    with _locked(root / f"{kind}.lock"):
        if not _is_complete(folder):
            with tempfile.TemporaryDirectory(prefix="building-", dir=root) as scratch:
                _build(Path(scratch, folder.name), folder, fill)
    return folder


def cache_root() -> Path:
    """A folder that only this user can write, since we load code from it."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        candidates = [chosen]
    else:
        caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        # Containers often run with no home that they can write.
        fallback = os.path.join(tempfile.gettempdir(), f"aclnn-py-{os.getuid()}")
        candidates = [*filter(os.path.isabs, [os.path.join(caches, "aclnn-py")]), fallback]
    problems = []
    for candidate in candidates:
        try:
            return _private_folder(Path(os.path.realpath(candidate), _FORMAT))
        except OSError as error:
            problems.append(str(error))
    raise DropInError(
        f"there is no folder to build the libraries in: {'; '.join(problems)}. "
        f"Set {CACHE_VARIABLE} to a folder of your own"
    )


def _private_folder(root: Path) -> Path:
    if any(character in str(root) for character in ":;$"):
        raise OSError(f"{root} cannot stand in LD_LIBRARY_PATH, where : ; and $ are special")
    for folder in (root.parent, root):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
        is_shared = folder != root and status.st_uid in (0, os.getuid())
        if is_shared and (status.st_mode & stat.S_ISVTX or not status.st_mode & stat.S_IWOTH):
            continue
        if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            raise OSError(f"another user could write to {folder}")
    if os.statvfs(root).f_flag & os.ST_NOEXEC:
        raise OSError(f"{root} is mounted noexec")
    if not os.access(root, os.W_OK):
        raise OSError(f"{root} is read-only")
    return root


def _build(draft: Path, folder: Path, fill: Callable[[Path], None]) -> None:
    draft.mkdir()
    fill(draft)
    checksums = {str(path.relative_to(draft)): _checksum(path) for path in draft.rglob("*")}
    (draft / _MANIFEST).write_text(json.dumps(checksums))
    if not _is_complete(folder):
        shutil.rmtree(folder, ignore_errors=True)
        try:
            draft.rename(folder)
        except OSError:
            if not _is_complete(folder):
                raise


def _is_complete(folder: Path) -> bool:
    """Cleaners remove some of a folder's files, and a full disk or a crash cuts others short."""
    try:
        checksums = json.loads((folder / _MANIFEST).read_bytes())
        return all(_checksum(folder / name) == each for name, each in checksums.items())
    except (OSError, ValueError, AttributeError):
        return False


def _checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes()) if stat.S_ISREG(path.lstat().st_mode) else 0


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    import fcntl

    with open(path, "wb") as file:
        with contextlib.suppress(OSError):  # some network file systems have no locks
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
