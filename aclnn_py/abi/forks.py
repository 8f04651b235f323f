"""A forked child has one thread, so it must not inherit a lock that another was holding."""

from __future__ import annotations

import _imp
import importlib
import os
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

Value = TypeVar("Value")

_PATIENCE_SECONDS = 10
# Imports that a fork has waited for in vain, such as one that runs a server.
_endless: set[str] = set()


def in_child(action: Callable[[], object]) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=action)


class ProcessLock:
    """A reentrant lock that a child finds free. It lasts as long as the process."""

    def __init__(self) -> None:
        self._renew()
        in_child(self._renew)

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def _renew(self) -> None:
        # Unless the forking thread holds it, and so will release it in the child too.
        lock: threading.RLock | None = getattr(self, "_lock", None)
        if lock and lock.acquire(blocking=False):
            lock.release()
        else:
            self._lock = threading.RLock()


class cached_property(Generic[Value]):
    """functools' own holds a lock before Python 3.12. Here two threads may both compute."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> cached_property[Value]: ...

    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


def _others_imports() -> set[str]:
    locks = getattr(getattr(importlib, "_bootstrap", None), "_module_locks", {})
    owners = {name: getattr(lock(), "owner", None) for name, lock in list(locks.items())}
    return {name for name, owner in owners.items() if owner != threading.get_ident()} - _endless


def _finish_imports() -> None:
    """A child would wait for ever for a module that another thread was importing.

    A first call imports much: our own modules, and parts of NumPy as kernels need them.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    _imp.acquire_lock()  # no import can begin under it
    while names := _others_imports():
        if time.monotonic() > deadline:
            _endless.update(names)
        _imp.release_lock()
        try:
            time.sleep(0.01)
        finally:
            _imp.acquire_lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_finish_imports, after_in_parent=_imp.release_lock, after_in_child=_imp.release_lock
    )
