"""Turns off the threads of NumPy's BLAS while the kernels' own threads call it.

Only NumPy's copy is touched, so PyTorch keeps its threads. The setting is the whole process's:
meanwhile, NumPy products on other threads use one core.
"""

from __future__ import annotations

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterator

import numpy as np

_NUMPY_FOLDER = os.path.realpath(os.path.dirname(np.__file__))


class Threads:
    def __init__(self, count: Callable[[], int], set_count: Callable[[int], object]) -> None:
        self.count = count
        self._set_count = set_count
        self._lock = threading.RLock()
        self._users = 0
        self._usual_count = count()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)

    @contextlib.contextmanager
    def turned_off(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._usual_count = self.count()
                self._set_count(1)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._set_count(self._usual_count)

    def limit(self, most: int) -> None:
        with self._lock:
            self._usual_count = min(self._usual_count if self._users else self.count(), most)
            if not self._users:
                self._set_count(self._usual_count)

    def _after_fork(self) -> None:
        # The threads that would have turned them on again do not exist in the child.
        if self._users:
            self._set_count(self._usual_count)
        self._lock, self._users = threading.RLock(), 0


@functools.cache
def find_threads() -> Threads | None:
    """None for a BLAS whose threads cannot be set."""
    from threadpoolctl import ThreadpoolController

    loaded = ThreadpoolController().select(user_api="blas").lib_controllers
    # A wheel has its own copy in numpy.libs or numpy/.dylibs. Other builds use the system's.
    own = [each for each in loaded if each.filepath.startswith(_NUMPY_FOLDER)] or loaded
    return Threads(own[0].get_num_threads, own[0].set_num_threads) if own else None
