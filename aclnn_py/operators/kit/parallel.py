"""Runs a kernel in cache-sized blocks, on every core that the process may use.

NumPy releases the GIL, so plain threads do. Blocks are cut by size alone, never by the number of
threads, so sums keep their order from run to run. A single block runs inline.
"""

from __future__ import annotations

import collections
import contextlib
import itertools
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.kit import blas

# Elements. A few float32 arrays of this size fit in a core's own cache.
BLOCK_SIZE = 1 << 16

Item = TypeVar("Item")
Result = TypeVar("Result")


_sharers = 1


def share_cores(processes: int) -> None:
    """Leave room for the other ranks of a job on this host."""
    global _sharers
    _sharers = max(_sharers, processes)
    if _sharers > 1 and (threads := blas.find_threads()):
        threads.limit(thread_count())


def thread_count() -> int:
    """This process's share of the cores, or OMP_NUM_THREADS if that is fewer."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    cores = max(cores // _sharers, 1)
    # OpenMP allows a list, with one number for each level of nesting.
    wanted = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores, int(wanted) or cores) if wanted.isdecimal() else cores


def slices(count: int, item_size: int = 1, block_size: int = BLOCK_SIZE) -> list[slice]:
    """Cut `count` items of `item_size` elements each into even runs of up to `block_size`."""
    runs = -(-count // max(block_size // max(item_size, 1), 1))
    step = -(-count // runs) if runs else 1
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def tiles(
    shape: Sequence[int], item_size: int = 1, block_size: int = BLOCK_SIZE
) -> list[tuple[slice, ...]]:
    """Like `slices`, for items laid out in `shape`. Each index keeps the rank of its array."""
    for axis in reversed(range(len(shape))):
        if item_size * shape[axis] > block_size:
            outer = [slices(size, block_size=1) for size in shape[:axis]]
            return list(itertools.product(*outer, slices(shape[axis], item_size, block_size)))
        item_size *= shape[axis]
    return [()]


def map_blocks(work: Callable[[Item], Result], blocks: Iterable[Item]) -> list[Result]:
    """`[work(block) for block in blocks]` on all cores, under the caller's `np.errstate`.

    Blocks must not write to the same memory. None is still running when this returns or raises.
    """
    items = list(blocks)
    helpers = min(thread_count(), len(items)) - 1 if len(items) > 1 else 0
    if helpers <= 0 or sys.is_finalizing():
        return [work(item) for item in items]
    return _Job(work, items).run(helpers)


def map_products(work: Callable[[Item], Result], blocks: Iterable[Item]) -> list[Result]:
    """`map_blocks` for work that calls BLAS, whose threads would fight with ours.

    Ours also share out the work between the products, so they are used if all get a block.
    """
    items = list(blocks)
    threads = blas.find_threads() if len(items) > 1 and 1 < thread_count() <= len(items) else None
    if threads is None:
        return [work(item) for item in items]
    with threads.turned_off():
        return map_blocks(work, items)


def fill_in_blocks(
    fill: Callable[..., object], out: Array, *inputs: Array, block_size: int = BLOCK_SIZE
) -> None:
    """Run the elementwise `fill(out, *inputs)` on matching blocks, none of them 0-d or empty.

    The inputs broadcast to the shape of `out`.
    """
    if not out.size:
        return
    arrays = [out, *(x if x.shape == out.shape else np.broadcast_to(x, out.shape) for x in inputs)]
    if all(array.flags.c_contiguous for array in arrays):
        arrays = [array.reshape(-1) for array in arrays]
    if out.size <= block_size:
        fill(*arrays)
    else:
        blocks = tiles(arrays[0].shape, block_size=block_size)
        map_blocks(lambda tile: fill(*(array[tile] for array in arrays)), blocks)


class _Job:
    """The caller works too and waits only for helpers that have begun, so nesting cannot hang."""

    def __init__(self, work: Callable[[Any], Any], items: list[Any]) -> None:
        self._work = work
        self._pending = collections.deque(enumerate(items))
        self._results: list[Any] = [None] * len(items)
        self._errors: list[BaseException] = []
        self._errstate = np.geterr()

    def run(self, helpers: int) -> list[Any]:
        seats = [threading.Lock() for _ in range(helpers)]
        try:
            _pool.invite(self, seats)
            self._drain()
        finally:
            self._pending.clear()
            for seat in seats:
                self._wait_for(seat)
            results, errors = self._results, self._errors
            # A helper may still hold this job; it must not keep the caller's arrays alive.
            del self._work, self._results, self._errors
        if errors:
            raise errors[0]
        return results

    def help(self, seat: threading.Lock) -> None:
        with seat, np.errstate(**self._errstate):
            try:
                self._drain()
            except BaseException as error:
                self._pending.clear()
                self._errors.append(error)

    def _drain(self) -> None:
        while True:
            try:
                position, item = self._pending.popleft()
            except IndexError:
                return
            self._results[position] = self._work(item)

    def _wait_for(self, seat: threading.Lock) -> None:
        # Ctrl-C waits too: the helper writes to memory that the caller may free next.
        while True:
            try:
                with seat:
                    return
            except KeyboardInterrupt as interrupt:
                self._errors.insert(0, interrupt)


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._invitations: queue.SimpleQueue[tuple[_Job, threading.Lock]] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._size = 0

    def invite(self, job: _Job, seats: list[threading.Lock]) -> None:
        # Where no thread can start, as during exit, the caller does all the work.
        with self._lock, contextlib.suppress(RuntimeError):
            while self._size < len(seats):
                threading.Thread(target=self._serve, name="aclnn_py kernel", daemon=True).start()
                self._size += 1
        for seat in seats[: self._size]:
            self._invitations.put((job, seat))

    def _serve(self) -> None:
        while True:
            job, seat = self._invitations.get()
            job.help(seat)


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.reset)
