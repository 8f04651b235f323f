"""Device memory, reused in stream order."""

from __future__ import annotations

import collections
import threading
from collections.abc import Callable
from typing import NamedTuple

from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.binding.context import Context
from aclnn_py.binding.errors import AclError
from aclnn_py.binding.queue import Queue, Uses, unfinished, wait_for

_OUT_OF_MEMORY = (Status.ACL_BAD_ALLOC, Status.RT_MEMORY_ALLOCATION, Status.RT_DEVICE_OOM)
_HUGE_PAGES_FIRST = 0
_HBM = 1
# With this many blocks of one size held up by other streams, waiting beats allocating more.
_BUSY_BLOCKS = 32
# The cache is emptied when it holds more than this share of the card and still lacks a size.
_CACHE_SHARE = 4


class MemoryInfo(NamedTuple):
    """Bytes that live tensors hold, that are kept for reuse, and that the card reports."""

    allocated: int
    cached: int
    free: int
    total: int


class Block(NamedTuple):
    """One aclrtMalloc."""

    address: int
    size: int
    uses: Uses


class Storage:
    """The memory behind tensors: a block of the pool, or someone else's, which `owner` keeps."""

    __slots__ = ("_block", "_owner", "_returned", "address", "nbytes", "uses")

    def __init__(
        self,
        block: Block,
        nbytes: int,
        returned: collections.deque[Block] | None = None,
        owner: object = None,
    ) -> None:
        self._block = block
        self._returned = returned
        self._owner = owner
        self.address = block.address
        self.uses = block.uses
        self.nbytes = nbytes

    def __del__(self) -> None:
        # Finalisers run on any thread and at any time, so this takes no lock and calls no C.
        if self._returned is not None:
            self._returned.append(self._block)
        elif self._owner is not None:
            for queue, epoch in self.uses.items():
                if epoch > queue.finished:
                    queue.retained.append((epoch, self._owner))


def padded_size(nbytes: int) -> int:
    """Kernels may touch up to 32 bytes past a tensor's size rounded up to 32."""
    return ((nbytes + 31) // 32 * 32 + 32 + 511) // 512 * 512


def _size_class(nbytes: int) -> int:
    """Large sizes are rounded up by at most a sixteenth, so that near sizes share blocks."""
    size = padded_size(nbytes)
    step = 1 << max(size.bit_length() - 5, 9)
    return (size + step - 1) // step * step


class Pool:
    """A released block may serve later work on its own stream at once, and others once idle."""

    def __init__(self, context: Context, release_abandoned: Callable[[], None]) -> None:
        self._context = context
        self._release_abandoned = release_abandoned
        self._returned: collections.deque[Block] = collections.deque()
        self._free: dict[int, list[Block]] = {}
        self._reserved = 0
        self._cached = 0
        self._cache_limit = 0
        self._lock = threading.RLock()

    def allocate(self, nbytes: int, queue: Queue) -> Storage:
        """Memory for work on `queue`. The host must wait for its `uses` before touching it."""
        if not nbytes:
            return Storage(Block(0, 0, {}), 0)
        block = self._reuse(_size_class(nbytes), queue)
        if block is not None:
            return Storage(block, nbytes, self._returned)
        with self._context.bound():
            return Storage(self._grow(nbytes, queue), nbytes, self._returned)

    def empty_cache(self) -> None:
        with self._context.bound():
            self._release_abandoned()
            with self._lock:
                self._collect()
                blocks = [block for same_size in self._free.values() for block in same_size]
                self._free.clear()
                self._cached = 0
            try:
                while blocks:
                    wait_for(blocks[-1].uses)
                    self._context.call("aclrtFree", blocks[-1].address)
                    with self._lock:
                        self._reserved -= blocks.pop().size
            finally:
                self._returned.extend(blocks)

    def info(self) -> MemoryInfo:
        free, total = ffi.new("size_t*"), ffi.new("size_t*")
        with self._context.bound():
            self._context.call("aclrtGetMemInfo", _HBM, free, total)
        with self._lock:
            self._collect()
            return MemoryInfo(self._reserved - self._cached, self._cached, free[0], total[0])

    def _collect(self) -> None:
        while self._returned:
            block = self._returned.popleft()
            self._free.setdefault(block.size, []).append(block)
            self._cached += block.size

    def _reuse(self, size: int, queue: Queue) -> Block | None:
        with self._lock:
            self._collect()
            blocks = self._free.get(size, [])
            for index in range(len(blocks) - 1, -1, -1):
                for user, epoch in blocks[index].uses.items():
                    if user is not queue and epoch > user.finished:
                        break
                else:
                    self._cached -= size
                    return blocks.pop(index)
        return None

    def _grow(self, nbytes: int, queue: Queue) -> Block:
        size = _size_class(nbytes)
        busy = self._free.get(size, [])[:]
        if len(busy) >= _BUSY_BLOCKS:
            for user in unfinished(busy[0].uses):
                user.synchronize()
            if block := self._reuse(size, queue):
                return block
        if self._cached > self._cache_limit:
            self._cache_limit = self.info().total // _CACHE_SHARE
            if self._cached > self._cache_limit:
                self.empty_cache()
        try:
            return self._malloc(size)
        except AclError as error:
            if error.status not in _OUT_OF_MEMORY:
                raise
        self.empty_cache()
        return self._malloc(padded_size(nbytes))

    def _malloc(self, size: int) -> Block:
        address = self._context.create("aclrtMalloc", min(size, 2**64 - 1), _HUGE_PAGES_FIRST)
        with self._lock:
            self._reserved += size
        return Block(address, size, {})
