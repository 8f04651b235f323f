"""Turns off the threads of NumPy's BLAS while the kernels' own threads call it.

Only NumPy's copy is touched, so PyTorch keeps its threads. The setting is the whole process's:
meanwhile, NumPy products on other threads use one core.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator

# OpenBLAS's names in NumPy 2's wheels, in NumPy 1's, and in a system library.
_NAMES = ("scipy_openblas_{}64_", "openblas_{}64_", "openblas_{}")
_NUMPY_CORES = ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath")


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
    """None for a BLAS other than OpenBLAS."""
    for module in filter(None, map(sys.modules.get, _NUMPY_CORES)):
        for name in _NAMES:
            # A look-up in NumPy's extension also searches the libraries that it links to.
            with contextlib.suppress(OSError, AttributeError):
                library = ctypes.CDLL(module.__file__)
                count = getattr(library, name.format("get_num_threads"))
                return Threads(count, getattr(library, name.format("set_num_threads")))
    return None
