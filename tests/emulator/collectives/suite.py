"""HCCL through its C functions. test_collectives.py runs this under `aclnn-py emulate`."""

import ctypes
import functools
import operator
import os
import socket
import threading
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from emulator.collectives.ranks import (
    CODES,
    FLOAT32,
    IS_950,
    PROD,
    SUM,
    Item,
    call,
    communicator,
    created,
    message,
    status_of,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from aclnn_py import ChipMayDifferWarning

SIZE = 3
# In an envelope, past one, with empty shares, and in several pieces.
COUNTS = [1, 480, 481, 1_700_001]
OPS = [operator.add, operator.mul, np.maximum, np.minimum]


@pytest.fixture(scope="module")
def ranks():
    with communicator(SIZE) as made:
        yield made


def values(count, dtype="f4", size=SIZE):
    generator = np.random.default_rng(count)
    return [
        (generator.standard_normal(count) * 3)
        .astype("i8" if np.dtype(dtype).kind in "iu" else "f8")
        .astype(dtype)
        for _ in range(size)
    ]


def assert_bits(got, expected):
    np.testing.assert_array_equal(got.view("u1"), np.ascontiguousarray(expected).view("u1"))


def run(ranks, name, inputs, out_count, arguments, in_place=False):
    """`arguments(rank, source, target)` are the call's. Returns what each rank then holds."""
    dtype, targets = inputs[0].dtype, []
    for rank, data in zip(ranks, inputs, strict=True):
        source = rank.upload(data)
        targets.append(source if in_place else rank.upload(np.zeros(out_count, dtype)))
        rank.call(name, *arguments(rank.number, source, targets[-1]))
    return [rank.download(at, out_count, dtype) for rank, at in zip(ranks, targets, strict=True)]


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("count", COUNTS)
def test_every_rank_gets_the_bits_of_a_sum_in_rank_order(ranks, count, in_place):
    data = values(count)
    arguments = lambda _, *buffers: (*buffers, count, FLOAT32, SUM)  # noqa: E731
    for got in run(ranks, "HcclAllReduce", data, count, arguments, in_place):
        assert_bits(got, data[0] + data[1] + data[2])


@pytest.mark.parametrize("op", range(4))
@pytest.mark.parametrize("dtype", CODES, ids=str)
def test_the_dtypes_and_reductions_of_each_chip(ranks, dtype, op):
    reduced = "int8 int16 int32 int64 float16 float32 bfloat16" + " uint64 float64" * IS_950
    data, code = values(700, dtype), CODES[dtype]
    if dtype.name not in reduced.split() or (op == PROD and dtype.name in ("int16", "bfloat16")):
        address = ranks[0].upload(data[0])
        assert ranks[0].status_of("HcclAllReduce", address, address, 700, code, op) == 5
        assert dtype.name in message()
        return
    for got in run(ranks, "HcclAllReduce", data, 700, lambda _, *at: (*at, 700, code, op)):
        assert_bits(got, functools.reduce(OPS[op], data))


@pytest.mark.parametrize("count", COUNTS[:3])
def test_the_rooted_calls(ranks, count):
    data, parts = values(count), values(SIZE * count)
    got = run(ranks, "HcclBroadcast", data, count, lambda _, at, __: (at, count, FLOAT32, 1), True)
    assert_bits(np.stack(got), np.stack([data[1]] * SIZE))
    got = run(ranks, "HcclScatter", parts, count, lambda _, *at: (*at, count, FLOAT32, 2))
    assert_bits(np.concatenate(got), parts[2])
    got = run(ranks, "HcclReduce", data, count, lambda _, *at: (*at, count, FLOAT32, SUM, 1))
    assert_bits(np.stack(got), np.stack([0 * got[0], data[0] + data[1] + data[2], 0 * got[0]]))


@pytest.mark.parametrize("count", [*COUNTS[:3], 600_000])
def test_the_even_calls(ranks, count):
    data, parts, whole = values(count), values(SIZE * count), SIZE * count
    for got in run(ranks, "HcclAllGather", data, whole, lambda _, *at: (*at, count, FLOAT32)):
        assert_bits(got, np.concatenate(data))
    for in_place in (False, True):
        arguments = lambda _, *at: (*at, count, FLOAT32, SUM)  # noqa: E731
        got = run(ranks, "HcclReduceScatter", parts, count, arguments, in_place)
        assert_bits(np.concatenate(got), parts[0] + parts[1] + parts[2])
    sides = lambda _, source, target: (source, count, FLOAT32, target, count, FLOAT32)  # noqa: E731
    got = run(ranks, "HcclAlltoAll", parts, whole, sides)
    assert_bits(np.stack(got), np.reshape(parts, (SIZE, SIZE, -1)).swapaxes(0, 1).reshape(SIZE, -1))


@pytest.mark.parametrize("own_place", [True, False])
def test_a_gather_from_inside_its_own_output(ranks, own_place):
    data, count = values(SIZE * 900), 900
    starts = [rank * count if own_place else 7 for rank in range(SIZE)]
    arguments = lambda rank, at, _: (at + 4 * starts[rank], at, count, FLOAT32)  # noqa: E731
    expected = np.concatenate(
        [each[at : at + count] for each, at in zip(data, starts, strict=True)]
    )
    for got in run(ranks, "HcclAllGather", data, SIZE * count, arguments, True):
        assert_bits(got, expected)


@settings(max_examples=15)
@given(st.lists(st.sampled_from([0, 1, 5, 600]), min_size=SIZE**2, max_size=SIZE**2))
def test_the_uneven_calls(ranks, flat):
    counts, room = np.reshape(flat, (SIZE, SIZE)), 601
    data, starts, row = values(SIZE * room), [2 * room, 0, room], counts[0].tolist()

    def part(rank, peer, count):
        return data[rank][starts[peer] : starts[peer] + count]

    def swap(rank, source, target):
        given, taken = counts[rank].tolist(), counts[:, rank].tolist()
        return source, given, starts, FLOAT32, target, taken, starts, FLOAT32

    def gather(rank, source, target):
        return source, row[rank], target, row, starts, FLOAT32

    def scatter(rank, source, target):
        return source, row, starts, target, row[rank], FLOAT32, SUM

    def by_matrix(_, source, target):
        return source, flat, FLOAT32, target, FLOAT32

    calls = {"AlltoAllV": swap, "AllGatherV": gather, "ReduceScatterV": scatter}
    got = {
        name: run(ranks, f"Hccl{name}", data, SIZE * room, arguments)
        for name, arguments in {**calls, "AlltoAllVC": by_matrix}.items()
    }
    for rank in range(SIZE):
        expected = {name: np.zeros(SIZE * room, "f4") for name in got}
        for peer, at in enumerate(starts):
            count, taken = counts[peer, rank], counts[:peer, rank].sum()
            expected["AlltoAllV"][at : at + count] = part(peer, rank, count)
            expected["AlltoAllVC"][taken : taken + count] = data[peer][counts[peer, :rank].sum() :][
                :count
            ]
            expected["AllGatherV"][at : at + row[peer]] = data[peer][: row[peer]]
            expected["ReduceScatterV"][: row[rank]] += part(peer, rank, row[rank])
        for name in got:
            np.testing.assert_array_equal(got[name][rank], expected[name], name)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count", [2, 5000])
@pytest.mark.parametrize("way", ["batch", "group"])
def test_a_ring_that_starts_all_at_once(ranks, way, count):
    data, targets = values(count), []
    for rank in ranks:
        source, before, after = (
            rank.upload(data[rank.number]),
            *((rank.number + step) % SIZE for step in (-1, 1)),
        )
        targets.append(rank.upload(np.zeros(3 * count, "f4")))
        items = [(1, targets[-1], before), (0, source, after)]
        items += [(0, source, before), (1, targets[-1] + 4 * count, after)]
        if way == "batch":
            items += [(1, targets[-1] + 8 * count, rank.number), (0, source, rank.number)]
            made = [Item(kind, address, count, FLOAT32, peer) for kind, address, peer in items]
            rank.call("HcclBatchSendRecv", (Item * 6)(*made), 6)
            continue
        call("HcclGroupStart")
        for receives, address, peer in items:
            call("HcclGroupStart")
            rank.call("HcclRecv" if receives else "HcclSend", address, count, FLOAT32, peer)
            call("HcclGroupEnd")
        call("HcclGroupEnd")
    for rank, target in enumerate(targets):
        own = data[rank] if way == "batch" else np.zeros(count, "f4")
        expected = np.concatenate([data[rank - 1], data[(rank + 1) % SIZE], own])
        assert_bits(ranks[rank].download(target, 3 * count), expected)


@pytest.mark.parametrize(("orders", "warns"), [(("SR", "SR"), True), (("SRRS", "RSSR"), False)])
def test_only_sends_that_cross_get_a_warning(orders, warns):
    with communicator(2) as pair, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for rank, order in zip(pair, orders, strict=True):
            address = rank.upload(np.ones(2, "f4"))
            for step in order:
                name = "HcclSend" if step == "S" else "HcclRecv"
                rank.call(name, address, 2, FLOAT32, 1 - rank.number)
        for rank in pair:
            call("aclrtSynchronizeStream", rank.bound().stream)
    assert {each.category for each in caught} == ({ChipMayDifferWarning} if warns else set())


def test_what_follows_a_collective_waits_for_it_and_the_host_does_not(ranks):
    first, *others = ranks
    address, copy = first.upload(np.ones(4, "f4")), first.upload(np.zeros(4, "f4"))
    side, event, state = created("aclrtCreateStream"), created("aclrtCreateEvent"), ctypes.c_int()
    first.call("HcclAllReduce", address, address, 4, FLOAT32, SUM)
    call("aclrtRecordEvent", event, first.stream)
    call("aclrtStreamWaitEvent", side, event)
    call("aclrtMemcpyAsync", copy, 16, address, 16, 3, side)
    call("aclrtMemsetAsync", copy, 4, 0, 4, side)
    call("aclrtFree", address)  # a mistake, which must not crash
    call("aclrtQueryEventStatus", event, ctypes.byref(state))
    assert state.value == 0
    call("aclrtStreamQuery", side, ctypes.byref(state))
    assert state.value == 1
    assert status_of("aclrtSynchronizeStreamWithTimeout", side, 5) == 507046
    for rank in others:
        at = rank.upload(np.ones(4, "f4"))
        rank.call("HcclAllReduce", at, at, 4, FLOAT32, SUM)
    first.bound()
    call("aclrtSynchronizeStream", side)
    assert first.download(copy, 4).tolist() == [0, 3, 3, 3]


AT, OTHER, HOST = "device memory", "other device memory", "host memory"
REFUSED = [
    ("AllReduce", (0, 0, 0, 99, 99), 0, ""),
    ("AllReduce", (0, AT, 1, FLOAT32, SUM), 2, "sendBuf is NULL"),
    ("AllReduce", (AT, AT, 1 << 35, FLOAT32, SUM), 1, "count is 34359738368"),
    ("AllReduce", (AT, AT, 1, 12, SUM), 5, "dataType is 12"),
    ("AllReduce", (AT, AT, 1, FLOAT32, 4), 1, "op is 4"),
    ("AllReduce", (AT, AT, 99, FLOAT32, SUM), 1, "sendBuf needs 396 bytes"),
    ("AllReduce", (AT, HOST, 1, FLOAT32, SUM), 1, "a host pointer"),
    ("Broadcast", (AT, 1, FLOAT32, SIZE), 1, "root is 3"),
    ("Broadcast", (AT, 1, 15, SIZE - 1), None if IS_950 else 5, "float8_e4m3fn"),
    ("Reduce", (AT, AT, 1, FLOAT32, SUM, SIZE), 1, "root is 3"),
    ("Scatter", (0, AT, 1, FLOAT32, 0), 2, "sendBuf is NULL"),
    ("AllGather", (AT, OTHER, 8, FLOAT32), 1, "recvBuf needs 96 bytes"),
    ("AllGatherV", (AT, 1, OTHER, 0, [0, 1, 2], FLOAT32), 2, "recvCounts is NULL"),
    ("AllGatherV", (AT, 1, OTHER, AT, [0, 1, 2], FLOAT32), 1, "must be on the host"),
    ("AllGatherV", (AT, 2, OTHER, [1] * 3, [0, 1, 2], FLOAT32), 1, "recvCounts[0] is 1"),
    ("ReduceScatterV", (0, [0] * 3, [0] * 3, 0, 0, FLOAT32, SUM), 0, ""),
    ("ReduceScatterV", (AT, [1] * 3, [0] * 3, OTHER, 1, 10, SUM), 5, "float64"),
    ("ReduceScatterV", (AT, [1] * 3, [0] * 3, OTHER, 1, 5, SUM), None if IS_950 else 5, "int64"),
    ("ReduceScatterV", (AT, [1] * 3, [0] * 3, OTHER, 1, 4, PROD), None if IS_950 else 5, "prod"),
    ("AlltoAll", (AT, 1, FLOAT32, AT, 1, FLOAT32), 1, "the same"),
    ("AlltoAll", (AT, 1, FLOAT32, OTHER, 2, FLOAT32), 1, "recvCount 2"),
    ("AlltoAll", (AT, 1, FLOAT32, OTHER, 1, 2), 1, "float32 and int32"),
    ("AlltoAllV", (AT, [1] * 3, [0] * 3, 4, OTHER, [2] * 3, [0] * 3, 4), 1, "itself"),
    ("Send", (AT, 1, FLOAT32, 0), 5, "this rank itself"),
    ("Recv", (AT, 1, FLOAT32, SIZE), 1, "srcRank is 3"),
    ("BatchSendRecv", (0, 1), 2, "sendRecvInfo is NULL"),
]


@pytest.mark.parametrize(
    ("name", "arguments", "status", "words"), [r for r in REFUSED if r[2] is not None]
)
def test_the_statuses_of_wrong_calls(ranks, name, arguments, status, words):
    host = np.zeros(16, "f4")
    places = {AT: ranks[0].upload(host), OTHER: ranks[0].upload(host), HOST: host.ctypes.data}
    arguments = [places[each] if isinstance(each, str) else each for each in arguments]
    assert ranks[0].status_of(f"Hccl{name}", *arguments) == status
    assert words in message()


def test_wrong_handles(ranks):
    first, second, _ = ranks
    second.bound()
    for comm, stream, status in [
        (0, second.stream, 2),
        (second.comm, 0, 2),
        (second.stream, second.stream, 1),
        (first.comm, second.stream, 1),
        (second.comm, first.stream, 1),
    ]:
        assert status_of("HcclBarrier", comm, stream) == status
    assert status_of("HcclCommDestroy", second.stream) == 1
    assert status_of("HcclGroupEnd") != 0
    number = ctypes.c_uint32()
    for name, expected in [("HcclGetRankId", 1), ("HcclGetRankSize", SIZE)]:
        call(name, second.comm, ctypes.byref(number))
        assert number.value == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        (("AllReduce", 4, 4, 0), ("AllReduce", 9000, 4, 0), ["count=4", "count=9000"]),
        (("AllReduce", 4, 4, 0), ("AllReduce", 4, 2, 0), ["float32", "int32"]),
        (("AllReduce", 4, 4, 0), ("AllReduce", 4, 4, 2), ["op=sum", "op=max"]),
        (("Reduce", 4, 4, 0, 0), ("Reduce", 4, 4, 0, 1), ["root=0", "root=1"]),
        (("AllReduce", 4, 4, 0), ("AllGather", 4, 4), ["HcclAllReduce", "HcclAllGather"]),
    ],
)
def test_ranks_that_disagree_all_see_both_sides(ours, theirs, words):
    with communicator(SIZE) as made:
        for rank, (name, *arguments) in zip(made, (ours, ours, theirs), strict=True):
            address = rank.upload(np.zeros(9000, "f4"))
            rank.call(f"Hccl{name}", address, address, *arguments)
        for rank in made:
            status, text = rank.failure()
            assert status == 1
            assert all(word in text for word in [*words, "rank 2 calls"])
            assert rank.status_of("HcclBarrier") == 1


def test_uneven_counts_and_messages_that_disagree():
    with communicator(2) as pair:
        for rank, counts in zip(pair, ([0, 2], [0, 0]), strict=True):
            source, target = (rank.upload(np.zeros(4, "f4")) for _ in range(2))
            taken = [3 * rank.number, 0]
            rank.call("HcclAlltoAllV", source, counts, [0, 0], 4, target, taken, [0, 0], 4)
        for rank in pair:
            assert "8 bytes and expecting 0" in (text := rank.failure()[1])
            assert "0 bytes and expecting 12" in text
    with communicator(2) as (first, second):
        first.call("HcclSend", first.upload(np.zeros(4, "f4")), 4, FLOAT32, 1)
        second.call("HcclRecv", second.upload(np.zeros(4, "f4")), 3, FLOAT32, 0)
        assert (
            "HcclRecv(count=3, dataType=float32), but rank 0 calls HcclSend(count=4"
            in second.failure()[1]
        )


def test_a_rank_that_never_comes_is_named(monkeypatch):
    monkeypatch.setenv("HCCL_EXEC_TIMEOUT", "0.5")
    with communicator(4) as made:
        for rank in made[::2]:
            rank.call("HcclBarrier")
        for rank in made[::2]:
            status, text = rank.failure()
            assert status == 9
            assert "ranks 1 and 3 did not come to HcclBarrier" in text


def test_a_rank_that_leaves_is_named():
    with communicator(SIZE) as made:
        made[0].call("HcclBarrier")
        made[1].call("HcclBarrier")
        call("HcclCommDestroy", made[2].comm)
        status, text = made[0].failure()
        assert status == 21
        assert "rank 2 died" in text


def init(info, size, rank, device):
    call("aclrtSetDevice", device)
    comm = ctypes.c_void_p()
    status = status_of("HcclCommInitRootInfo", size, info, rank, ctypes.byref(comm))
    return status, message()


def root_info():
    info = ctypes.create_string_buffer(4108)
    call("aclrtSetDevice", 0)
    call("HcclGetRootInfo", info)
    return info


@pytest.mark.parametrize(
    ("callers", "status", "words"),
    [
        ([(3, 0, 0), (3, 2, 2)], 9, "rank 1 did not join within 1 s"),
        ([(2, 0, 0), (3, 1, 1)], 1, "disagree on nRanks"),
        ([(2, 0, 0), (2, 0, 1)], 1, "two callers claim to be rank 0"),
        ([(2, 0, 0), (2, 1, 0)], 1, "ranks 0 and 1 use the same device"),
        ([(2, 2, 0)], 1, "rank is 2"),
        ([(0, 0, 0)], 1, "nRanks is 0"),
    ],
)
def test_communicators_that_cannot_be_made(monkeypatch, callers, status, words):
    monkeypatch.setenv("HCCL_CONNECT_TIMEOUT", "1")
    info = root_info()
    with ThreadPoolExecutor(len(callers)) as pool:
        outcomes = list(pool.map(lambda caller: init(info, *caller), callers))
    assert all(got for got, _ in outcomes)
    assert any(got == status and words in text for got, text in outcomes), outcomes


def test_a_wrong_or_dead_root_info():
    assert init(ctypes.create_string_buffer(b"junk", 4108), 1, 0, 0)[0] == 1
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        info = ctypes.create_string_buffer(b"aclnn-py 127.0.0.1 %d" % closed.getsockname()[1], 4108)
        status, text = init(info, 2, 1, 0)
    assert status == 11
    assert "HCCL_SOCKET_IFNAME" in text


def open_sockets():
    links = []
    for path in Path("/proc/self/fd").iterdir():
        if path.is_symlink():
            links.append(os.readlink(path))
    return {link[8:-1] for link in links if link.startswith("socket:")}


def test_it_listens_on_loopback_alone_and_leaves_nothing():
    with communicator(2):
        pass
    sockets, threads = open_sockets(), set(threading.enumerate())
    info, comm = root_info(), ctypes.c_void_p()
    with communicator(SIZE) as made:
        tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
        rows = [line.split() for t in tables if t.exists() for line in t.read_text().splitlines()]
        ours = open_sockets() - sockets
        assert {row[1].split(":")[0][-8:] for row in rows if row[9] in ours} == {"0100007F"}
        for rank in made:
            rank.call("HcclBarrier")
    call("aclrtSetDevice", 0)
    call("HcclCommInitRootInfo", 1, info, 0, ctypes.byref(comm))
    call("HcclCommDestroy", comm)
    assert open_sockets() <= sockets
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize("size", [2, 4])
def test_a_ranks_memory_grows_with_neither_the_ranks_nor_the_data(size):
    data = np.ones(8 << 20, ml_dtypes.bfloat16).view("f4")
    with communicator(size) as made:
        addresses = [rank.upload(data) for rank in made]
        tracemalloc.start()
        for rank, address in zip(made, addresses, strict=True):
            rank.call("HcclAllReduce", address, address, data.size, FLOAT32, SUM)
        for rank in made:
            call("aclrtSynchronizeStream", rank.bound().stream)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak / size < 5 << 20
