import os
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.operators.kit import blas, parallel
from aclnn_py.operators.kit.parallel import (
    fill_in_blocks,
    map_blocks,
    map_products,
    slices,
    thread_count,
    tiles,
)


@pytest.fixture
def three_threads(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", lambda: 3)


def on_three_threads(work):
    """Runs work() once on each of three threads; the barrier fails unless they all take part."""
    barrier = threading.Barrier(3, timeout=30)

    def together(_):
        barrier.wait()
        return work()

    return map_blocks(together, range(3))


@pytest.mark.parametrize(
    ("setting", "count"),
    [("", 6), ("1", 1), (" 4 ", 4), ("2,1", 2), ("64", 6), ("0", 6), ("-1", 6), ("many", 6)],
)
def test_thread_count(monkeypatch, setting, count):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(6)), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert thread_count() == count


@given(st.lists(st.integers(1, 6), max_size=4), st.integers(1, 5), st.integers(1, 40))
def test_tiles_cover_each_item_once(shape, item_size, block_size):
    visits = np.zeros(shape, int)
    for tile in tiles(shape, item_size, block_size):
        visits[tile] += 1
        assert visits[tile].ndim == len(shape)
        assert visits[tile].size * item_size <= max(block_size, item_size)
    assert (visits == 1).all()


def test_slices():
    assert slices(5, 3, 7) == [slice(0, 2), slice(2, 4), slice(4, 5)]
    assert slices(8, 1, 5) == [slice(0, 4), slice(4, 8)]
    assert slices(0) == []


@pytest.fixture
def blas_counts(monkeypatch):
    """Each thread count that a stand-in for OpenBLAS has had."""
    counts = [5]
    threads = blas.Threads(lambda: counts[-1], counts.append)
    monkeypatch.setattr(blas, "find_threads", lambda: threads)
    return counts


def test_numpys_own_openblas_is_found():
    if "openblas" not in np.show_config("dicts")["Build Dependencies"]["blas"]["name"]:
        pytest.skip("this NumPy has another BLAS")
    threads = blas.find_threads()
    before = threads.count()
    with threads.turned_off():
        assert threads.count() == 1
    assert threads.count() == before


@pytest.mark.usefixtures("three_threads")
class TestOnThreads:
    def test_results_keep_their_order(self):
        assert map_blocks(lambda i: i * i, range(500)) == [i * i for i in range(500)]

    def test_one_block_runs_inline(self):
        assert map_blocks(lambda _: threading.get_ident(), [0]) == [threading.get_ident()]

    def test_errstate_reaches_the_helpers(self):
        for state in ("raise", "ignore"):
            with np.errstate(all=state):
                assert on_three_threads(lambda: np.geterr()["over"]) == [state] * 3

    def test_nesting(self):
        assert on_three_threads(lambda: sum(map_blocks(abs, range(-4, 0)))) == [10] * 3

    def test_a_helpers_error_reaches_the_caller(self):
        caller = threading.get_ident()
        with pytest.raises(ZeroDivisionError):
            on_three_threads(lambda: 1 / (threading.get_ident() == caller))

    def test_an_interrupt_waits_for_running_blocks(self):
        caller, interrupted, finished = threading.get_ident(), threading.Event(), []

        def work():
            if threading.get_ident() == caller:
                interrupted.set()
                raise KeyboardInterrupt
            interrupted.wait()
            finished.append(np.ones(1 << 20).sum())

        with pytest.raises(KeyboardInterrupt):
            on_three_threads(work)
        assert len(finished) == 2

    @pytest.mark.parametrize(("blocks", "counts"), [(2, [5]), (3, [5, 1, 5])])
    def test_blas_keeps_its_threads_unless_all_of_ours_have_work(self, blas_counts, blocks, counts):
        assert map_products(abs, range(blocks)) == [*range(blocks)]
        assert blas_counts == counts

    def test_blas_gets_its_threads_back_once_after_nesting_and_errors(self, blas_counts):
        with pytest.raises(ZeroDivisionError):
            map_products(lambda _: map_products(lambda i: 1 / i, range(3)), range(3))
        assert blas_counts == [5, 1, 5]

    def test_another_blas_is_called_from_one_thread(self, monkeypatch):
        monkeypatch.setattr(blas, "find_threads", lambda: None)
        assert {*map_products(lambda _: threading.get_ident(), range(9))} == {threading.get_ident()}

    def test_idle_helpers_hold_no_arrays(self):
        array = np.zeros(3)
        alive = weakref.ref(array)
        on_three_threads(array.sum)
        del array
        assert alive() is None

    def test_fill_broadcasts_and_follows_strides(self):
        out = np.zeros((50, 80))
        column, row = np.arange(50.0)[:, None], np.arange(40.0)
        fill_in_blocks(lambda o, a, b: np.add(a, b, out=o), out[:, ::2], column, row, block_size=16)
        np.testing.assert_array_equal(out[:, ::2], column + row)
        assert not out[:, 1::2].any()


PRELUDE = """
import atexit, os, threading
from aclnn_py.operators.kit import parallel
parallel.thread_count = (2).__int__
def total():
    print(sum(parallel.map_blocks(abs, range(100))), flush=True)
"""
AFTER_FORK = """
total()
if os.fork() == 0:
    barrier = threading.Barrier(2, timeout=30)
    parallel.map_blocks(lambda _: barrier.wait(), range(2))
    total()
    os._exit(0)
os.wait()
"""
AT_EXIT = """
class Late:
    def __del__(self, total=total):
        total()
late = Late()
atexit.register(total)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("script", [AFTER_FORK, AT_EXIT], ids=["after fork", "at exit"])
def test_unusual_moments(script):
    command = [sys.executable, "-c", PRELUDE + script]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert result.stdout.split() == ["4950", "4950"], result.stderr
