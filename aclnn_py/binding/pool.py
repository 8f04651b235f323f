"""Device memory, reused in stream order."""

from __future__ import annotations

import collections
import threading
import weakref
from collections.abc import Callable
from typing import NamedTuple

from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.status import Status
from aclnn_py.binding.context import Context
from aclnn_py.binding.errors import AclError
from aclnn_py.binding.queue import Queue, Uses, wait_for
from aclnn_py.binding.storage import Storage

OUT_OF_MEMORY = (Status.ACL_BAD_ALLOC, Status.RT_MEMORY_ALLOCATION, Status.RT_DEVICE_OOM)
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


class Block:
    """One aclrtMalloc."""

    __slots__ = ("address", "lease", "size", "uses")

    def __init__(self, address: int, size: int) -> None:
        self.address = address
        self.size = size
        self.uses: Uses = {}
        self.lease: Lease | None = None


class Lease(weakref.ref[Storage]):
    """Reports that a block's Storage is gone.

    Unlike a `__del__` it runs no Python code, so it takes no lock and cannot swallow a Ctrl-C.
    """

    __slots__ = ("block",)
    block: Block


def padded_size(nbytes: int) -> int:
    """Kernels may touch up to 32 bytes past a tensor's size rounded up to 32."""
    return ((nbytes + 31) // 32 * 32 + 32 + 511) // 512 * 512


def _size_class(nbytes: int) -> int:
    """Large sizes are rounded up by at most a sixteenth, so that near sizes share blocks."""
    size = padded_size(nbytes)
    step = 1 << max(size.bit_length() - 5, 9)
    return (size + step - 1) // step * step


class Pool:
    """A released block may serve later work on its own stream at once, and others once idle.

    A block changes hands in statements with no call between them, where Ctrl-C cannot strike.
    """

    def __init__(self, context: Context, release_abandoned: Callable[[], None]) -> None:
        self._context = context
        self._release_abandoned = release_abandoned
        self._blocks: set[Block] = set()
        self._ended: collections.deque[Lease] = collections.deque()
        self._free: dict[int, list[Block]] = collections.defaultdict(list)
        self._cache_limit = 0
        self._lock = threading.RLock()

    def allocate(self, nbytes: int, queue: Queue) -> Storage:
        """Memory for work on `queue`. The host must wait for its `uses` before touching it."""
        storage = Storage(0, nbytes, {})
        if nbytes and not self._lease(storage, _size_class(nbytes), queue):
            with self._context.bound():
                # Another thread may take the block that was added.
                while not self._lease(storage, self._supply(nbytes), queue):
                    pass
        return storage

    def empty_cache(self) -> None:
        with self._context.bound():
            self._release_abandoned()
            with self._lock:
                self._collect()
                blocks = [block for same_size in self._free.values() for block in same_size]
                self._free.clear()
            try:
                while blocks:
                    wait_for(blocks[-1].uses)
                    self._context.call("aclrtFree", blocks[-1].address)
                    self._blocks.remove(blocks.pop())
            finally:
                for block in blocks:
                    self._add_free(block)

    def info(self) -> MemoryInfo:
        free, total = ffi.new("size_t*"), ffi.new("size_t*")
        with self._context.bound():
            self._context.call("aclrtGetMemInfo", _HBM, free, total)
        with self._lock:
            cached = self._cached_bytes()
            reserved = sum(block.size for block in self._blocks.copy())
        return MemoryInfo(reserved - cached, cached, free[0], total[0])

    def _cached_bytes(self) -> int:
        with self._lock:
            self._collect()
            return sum(size * len(blocks) for size, blocks in self._free.items())

    def _add_free(self, block: Block) -> None:
        with self._lock:
            self._free[block.size].append(block)

    def _collect(self) -> None:
        while self._ended:
            block = self._ended[0].block
            del self._ended[0]
            block.lease = None
            self._free[block.size] += [block]

    def _lease(self, storage: Storage, size: int, queue: Queue) -> bool:
        with self._lock:
            self._collect()
            blocks = self._free.get(size, [])
            for index in range(len(blocks) - 1, -1, -1):
                block = blocks[index]
                for user, epoch in block.uses.items():
                    if user is not queue and epoch > user.finished:
                        break
                else:
                    lease = Lease(storage, self._ended.append)
                    lease.block, block.lease = block, lease
                    del blocks[index]
                    storage.address, storage.uses = block.address, block.uses
                    return True
        return False

    def _supply(self, nbytes: int) -> int:
        """Make a block available, and return its size."""
        size = _size_class(nbytes)
        busy = self._free.get(size, [])[:]
        if len(busy) >= _BUSY_BLOCKS:
            wait_for(busy[0].uses)
            return size
        if (cached := self._cached_bytes()) > self._cache_limit:
            self._cache_limit = self.info().total // _CACHE_SHARE
            if cached > self._cache_limit:
                self.empty_cache()
        try:
            return self._malloc(size)
        except AclError as error:
            if error.status not in OUT_OF_MEMORY:
                raise
        self.empty_cache()
        return self._malloc(padded_size(nbytes))

    def _malloc(self, size: int) -> int:
        address = self._context.create("aclrtMalloc", min(size, 2**64 - 1), _HUGE_PAGES_FIRST)
        block = Block(address, size)
        self._blocks.add(block)
        self._add_free(block)
        return size
