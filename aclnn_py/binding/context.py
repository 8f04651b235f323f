"""Calling the runtime on behalf of one card: its context, and statuses as exceptions."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from aclnn_py.abi import interrupts, relay
from aclnn_py.abi.ffi import ffi
from aclnn_py.binding.errors import AclError
from aclnn_py.binding.loading.backend import Backend

new: Callable[..., Any] = ffi.new
HANDLE_CELL = ffi.typeof("uintptr_t*")
# For `leave`: the thread had no context, and must have none again.
_NONE = -1


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.cell = new(HANDLE_CELL)
        # The context that we left on this thread, which had none.
        self.left_bound: Context | None = None


_thread = _PerThread()


class _TorchWatch:
    """An import hook that finds nothing. It only clears the thread before torch_npu looks at it."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        context = _thread.left_bound
        if name == "torch_npu" and context and not context.unusable:
            _thread.left_bound = None
            if context.current() == context.handle:
                context.leave(_NONE)


class Context:
    """A card's default context. CANN keeps a current one per thread, so every call binds it.

    A thread that had none stays bound, which is much quicker. But torch_npu takes a thread's
    context as its choice of device, so beside it only device 0 may stay.
    """

    def __init__(self, backend: Backend, index: int) -> None:
        self.installation = backend.installation
        self.function = backend.installation.function
        self.label = f"emulated {backend.soc}" if backend.emulated else backend.soc
        # Set in a forked child and at exit, where the runtime must not be called any more.
        self.unusable: Callable[[], Exception] | None = None
        self._get_current = self.function("aclrtGetCurrentContext")
        self._set_current = self.function("aclrtSetCurrentContext")
        # A torch_npu call that CANN refuses leaves its cache key on the thread. Our calls would
        # all be looked up under it, and the second would run the kernels of the first.
        address = self.installation.symbol("UnInitPTACacheThreadLocal")
        self.drop_foreign_cache_key = ffi.cast("void(*)(void)", address) if address else None
        self.index = index
        self._in_process = backend.in_process
        with interrupts.held():
            previous = self.current() or self._without_context()
            self.call("aclrtSetDevice", index)
            self.handle = self.create("aclrtGetCurrentContext")
            self.leave(previous)

    def current(self) -> int:
        """The thread's context, whoever set it; 0 for none."""
        cell = _thread.cell
        if self._get_current(cell):
            self.read_error()
            return 0
        return cell[0]  # type: ignore[no-any-return]

    def enter(self) -> int:
        """Bind this thread to the card. The result is for `leave`."""
        if self.unusable:
            raise self.unusable()
        previous = self.current() or self._without_context()
        if previous == self.handle:
            return 0
        if status := self._set_current(self.handle):
            self.fail(status, "aclrtSetCurrentContext")
        return previous

    def leave(self, previous: int) -> None:
        """Give the thread its context back: torch_npu caches which one it has."""
        if previous > 0:
            self._set_current(previous)
        elif previous:
            # CANN takes no NULL context, but destroying the current one leaves none.
            self.call("aclrtDestroyContext", self.create("aclrtCreateContext", self.index))

    @contextlib.contextmanager
    def bound(self) -> Iterator[None]:
        """For all but the launch itself: the context is bound, and Ctrl-C waits."""
        with interrupts.held():
            previous = self.enter()
            try:
                yield
            finally:
                self.leave(previous)

    def call(self, name: str, *arguments: Any) -> None:
        if status := self.function(name)(*arguments):
            self.fail(status, name)

    def create(self, name: str, *arguments: Any) -> int:
        """Call a function whose first parameter receives a handle."""
        cell = new(HANDLE_CELL)
        self.call(name, cell, *arguments)
        return int(cell[0])

    def read_error(self) -> str:
        """The thread's error text. It piles up until read, so tolerated errors read it too."""
        if not self.installation.has_function("aclGetRecentErrMsg"):
            return ""
        text = self.function("aclGetRecentErrMsg")()
        return bytes(ffi.string(text)).decode(errors="replace").strip() if text else ""  # type: ignore[arg-type]

    def fail(self, status: int, function: str, pending: tuple[str, ...] = ()) -> NoReturn:
        detail = self.read_error()
        for item in relay.collect():
            if not isinstance(item, Warning):
                raise item
        raise relay.cause_of(detail) or AclError(status, function, detail, self.label, pending)

    def _without_context(self) -> int:
        if not self.index or self._in_process:
            return 0
        if "torch_npu" in sys.modules:
            return _NONE
        _thread.left_bound = self
        if _TorchWatch not in sys.meta_path:
            sys.meta_path.insert(0, _TorchWatch)
        return 0


def deliver_warnings() -> None:
    for item in relay.collect():
        if not isinstance(item, Warning):
            raise item
        relay.warn(item)
