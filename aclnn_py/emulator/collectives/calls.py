"""HCCL's collectives: the checks of each, in the vendor's order, and the bytes that it moves.

A function gets the caller and then the header's parameters, but for the communicator and the
stream. It returns the work to queue.
"""

from __future__ import annotations

import itertools
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.status import HcclStatus
from aclnn_py.emulator.collectives import checks
from aclnn_py.emulator.collectives.checks import not_null, require
from aclnn_py.emulator.collectives.exchange import NOTHING, Exchange

_ITEM = struct.Struct("i4xQQII")  # HcclSendRecvItem


class Caller(Protocol):
    @property
    def chip(self) -> Chip: ...

    @property
    def rank(self) -> int: ...

    @property
    def size(self) -> int: ...

    def buffer(self, name: str, address: int, count: int, dtype: DType) -> Array:
        """The bytes of device memory, which last as long as the array does."""

    def host_bytes(self, name: str, address: int, size: int) -> bytes: ...


class Collective(NamedTuple):
    # What all ranks must agree on.
    text: str
    run: Callable[[Exchange, str], None]


class Message(NamedTuple):
    sends: bool
    peer: int
    data: Array
    contents: str


Work: TypeAlias = Sequence[Collective | Message]


def all_reduce(on: Caller, send: int, receive: int, count: int, code: int, op: int) -> Work:
    not_null(sendBuf=send, recvBuf=receive)
    checks.require_count(count=count)
    how = checks.reduction(on.chip, code, op)
    data = on.buffer("sendBuf", send, count, how.dtype)
    out = on.buffer("recvBuf", receive, count, how.dtype)

    def run(ranks: Exchange, text: str) -> None:
        ranks.all_reduce(text, _apart(data, out, out), out, how.combine, how.dtype.nbytes(1))

    return [Collective(f"HcclAllReduce(count={count}, dataType={how.dtype}, op={how.name})", run)]


def reduce(on: Caller, send: int, receive: int, count: int, code: int, op: int, root: int) -> Work:
    not_null(sendBuf=send, recvBuf=receive)
    checks.require_count(count=count)
    how = checks.reduction(on.chip, code, op)
    checks.require_rank(on.size, root=root)
    data = on.buffer("sendBuf", send, count, how.dtype)
    out = on.buffer("recvBuf", receive, count * (on.rank == root), how.dtype)

    def run(ranks: Exchange, text: str) -> None:
        ranks.reduce(text, _only(root, _apart(data, out, out), on.size), out, how.combine)

    text = f"HcclReduce(count={count}, dataType={how.dtype}, op={how.name}, root={root})"
    return [Collective(text, run)]


def reduce_scatter(on: Caller, send: int, receive: int, count: int, code: int, op: int) -> Work:
    not_null(sendBuf=send, recvBuf=receive)
    checks.require_count(recvCount=count)
    how = checks.reduction(on.chip, code, op)
    text = f"HcclReduceScatter(recvCount={count}, dataType={how.dtype}, op={how.name})"
    parts = _parts(on, "sendBuf", send, [count] * on.size, how.dtype)
    return _scattering(text, on, parts, on.buffer("recvBuf", receive, count, how.dtype), how)


def reduce_scatter_v(
    on: Caller, send: int, counts: int, starts: int, receive: int, count: int, code: int, op: int
) -> Work:
    sizes, offsets = _arrays(on, sendCounts=counts, sendDispls=starts)
    if not any(sizes):
        return []
    checks.require_count(recvCount=count)
    how = checks.reduction(on.chip, code, op, uneven=True)
    _require_own_count(on, "recvCount", count, "sendCounts", sizes)
    parts = _parts(on, "sendBuf", send, sizes, how.dtype, offsets)
    text = f"HcclReduceScatterV(dataType={how.dtype}, op={how.name})"
    return _scattering(text, on, parts, on.buffer("recvBuf", receive, count, how.dtype), how)


def broadcast(on: Caller, address: int, count: int, code: int, root: int) -> Work:
    not_null(buf=address)
    checks.require_rank(on.size, root=root)
    checks.require_count(count=count)
    dtype = checks.moved_dtype(on.chip, code)
    data = on.buffer("buf", address, count, dtype)
    outgoing = [data if on.rank == root else NOTHING] * on.size
    text = f"HcclBroadcast(count={count}, dataType={dtype}, root={root})"
    return _moving(text, on, outgoing, _only(root, data, on.size))


def scatter(on: Caller, send: int, receive: int, count: int, code: int, root: int) -> Work:
    not_null(recvBuf=receive, sendBuf=send or on.rank != root)
    checks.require_rank(on.size, root=root)
    checks.require_count(recvCount=count)
    dtype = checks.moved_dtype(on.chip, code)
    parts = _parts(on, "sendBuf", send, [count * (on.rank == root)] * on.size, dtype)
    incoming = _only(root, on.buffer("recvBuf", receive, count, dtype), on.size)
    text = f"HcclScatter(recvCount={count}, dataType={dtype}, root={root})"
    return _moving(text, on, parts, incoming)


def all_gather(on: Caller, send: int, receive: int, count: int, code: int) -> Work:
    not_null(sendBuf=send, recvBuf=receive)
    checks.require_count(sendCount=count)
    dtype = checks.moved_dtype(on.chip, code)
    outgoing = [on.buffer("sendBuf", send, count, dtype)] * on.size
    parts = _parts(on, "recvBuf", receive, [count] * on.size, dtype)
    return _moving(f"HcclAllGather(sendCount={count}, dataType={dtype})", on, outgoing, parts)


def all_gather_v(
    on: Caller, send: int, count: int, receive: int, counts: int, starts: int, code: int
) -> Work:
    sizes, offsets = _arrays(on, recvCounts=counts, recvDispls=starts)
    if not any(sizes):
        return []
    checks.require_count(sendCount=count)
    dtype = checks.moved_dtype(on.chip, code)
    _require_own_count(on, "sendCount", count, "recvCounts", sizes)
    outgoing = [on.buffer("sendBuf", send, count, dtype)] * on.size
    parts = _parts(on, "recvBuf", receive, sizes, dtype, offsets)
    return _moving(f"HcclAllGatherV(dataType={dtype})", on, outgoing, parts)


def all_to_all(
    on: Caller, send: int, count: int, code: int, receive: int, expected: int, other_code: int
) -> Work:
    not_null(sendBuf=send, recvBuf=receive)
    require(count == expected, f"sendCount is {count} and recvCount {expected}; they must be equal")
    checks.require_count(recvCount=count)
    dtype = _swapped_dtype(on, send, receive, code, other_code)
    outgoing = _parts(on, "sendBuf", send, [count] * on.size, dtype)
    incoming = _parts(on, "recvBuf", receive, [count] * on.size, dtype)
    return _moving(f"HcclAlltoAll(count={count}, dataType={dtype})", on, outgoing, incoming)


def all_to_all_v(
    on: Caller,
    send: int,
    counts: int,
    starts: int,
    code: int,
    receive: int,
    expected: int,
    places: int,
    other_code: int,
) -> Work:
    rows = _arrays(on, sendCounts=counts, sdispls=starts, recvCounts=expected, rdispls=places)
    dtype = _swapped_dtype(on, send, receive, code, other_code)
    outgoing = _parts(on, "sendBuf", send, rows[0], dtype, rows[1])
    incoming = _parts(on, "recvBuf", receive, rows[2], dtype, rows[3])
    return _moving(f"HcclAlltoAllV(dataType={dtype})", on, outgoing, incoming)


def all_to_all_vc(
    on: Caller, send: int, matrix: int, code: int, receive: int, other_code: int
) -> Work:
    not_null(sendCountMatrix=matrix)
    raw = on.host_bytes("sendCountMatrix", matrix, 8 * on.size**2)
    counts = np.frombuffer(raw, np.uint64).reshape(on.size, on.size)
    dtype = _swapped_dtype(on, send, receive, code, other_code)
    outgoing = _parts(on, "sendBuf", send, counts[on.rank].tolist(), dtype)
    incoming = _parts(on, "recvBuf", receive, counts[:, on.rank].tolist(), dtype)
    return _moving(f"HcclAlltoAllVC(dataType={dtype})", on, outgoing, incoming)


def barrier(on: Caller) -> Work:
    return _moving("HcclBarrier()", on, [NOTHING] * on.size, [NOTHING] * on.size)


def send(on: Caller, address: int, count: int, code: int, peer: int) -> Work:
    return [_message(on, True, address, count, code, peer, alone=True)]


def receive(on: Caller, address: int, count: int, code: int, peer: int) -> Work:
    return [_message(on, False, address, count, code, peer, alone=True)]


def batch(on: Caller, items: int, count: int) -> Work:
    not_null(sendRecvInfo=items)
    raw, messages = on.host_bytes("sendRecvInfo", items, count * _ITEM.size), []
    for kind, address, size, code, peer in _ITEM.iter_unpack(raw):
        require(kind in (0, 1), f"sendRecvType is {kind}; it must be 0 (send) or 1 (receive)")
        if size:
            messages.append(_message(on, not kind, address, size, code, peer, alone=False))
    own = [each for each in messages if each.peer == on.rank]
    sent, received = ([m.contents for m in own if m.sends == side] for side in (True, False))
    require(sent == received, f"this rank sends itself {sent}, but receives {received}")
    return messages


# With the parameters that, if 0, make the call succeed before anything is checked.
FUNCTIONS: dict[str, tuple[Callable[..., Work], tuple[str, ...]]] = {
    "HcclAllGather": (all_gather, ("sendCount",)),
    "HcclAllGatherV": (all_gather_v, ()),
    "HcclAllReduce": (all_reduce, ("count",)),
    "HcclAlltoAll": (all_to_all, ("sendCount", "recvCount")),
    "HcclAlltoAllV": (all_to_all_v, ()),
    "HcclAlltoAllVC": (all_to_all_vc, ()),
    "HcclBarrier": (barrier, ()),
    "HcclBatchSendRecv": (batch, ("itemNum",)),
    "HcclBroadcast": (broadcast, ("count",)),
    "HcclRecv": (receive, ("count",)),
    "HcclReduce": (reduce, ("count",)),
    "HcclReduceScatter": (reduce_scatter, ("recvCount",)),
    "HcclReduceScatterV": (reduce_scatter_v, ()),
    "HcclScatter": (scatter, ("recvCount",)),
    "HcclSend": (send, ("count",)),
}


def _message(
    on: Caller, sends: bool, address: int, count: int, code: int, peer: int, *, alone: bool
) -> Message:
    buffer, rank = ("sendBuf", "destRank") if sends else ("recvBuf", "srcRank")
    not_null(**{buffer: address})
    checks.require_count(count=count)
    dtype = checks.moved_dtype(on.chip, code)
    require(peer != on.rank or not alone, f"{rank} is this rank itself", HcclStatus.NOT_SUPPORT)
    checks.require_rank(on.size, **{rank: peer})
    data = on.buffer(buffer, address, count, dtype)
    return Message(sends, peer, data, f"count={count}, dataType={dtype}")


def _moving(text: str, on: Caller, outgoing: list[Array], incoming: list[Array]) -> Work:
    own = outgoing[on.rank]
    sizes = f"{own.size} bytes, but expects {incoming[on.rank].size}"
    require(own.size == incoming[on.rank].size, f"this rank gives itself {sizes}")

    def run(ranks: Exchange, text: str) -> None:
        # A call may work in place. Only a part that stays where it is needs no copy then.
        copies = {id(part): part for part in outgoing}
        for key, part in copies.items():
            for rank, out in enumerate(incoming if part.size else ()):
                stays = part is own and rank == on.rank
                copies[key] = _apart(copies[key], out, out if stays else NOTHING)
        ranks.move(text, [copies[id(part)] for part in outgoing], incoming)

    return [Collective(text, run)]


def _scattering(
    text: str, on: Caller, parts: list[Array], out: Array, how: checks.Reduction
) -> Work:
    def run(ranks: Exchange, text: str) -> None:
        places = _only(on.rank, out, on.size)
        outgoing = [_apart(part, out, place) for part, place in zip(parts, places, strict=True)]
        ranks.reduce(text, outgoing, out, how.combine)

    return [Collective(text, run)]


def _apart(data: Array, out: Array, harmless: Array) -> Array:
    """A copy if writing `out` would change the data, unless the data is exactly `harmless`."""
    if not np.may_share_memory(data, out):
        return data
    is_harmless = data.size == harmless.size and data.ctypes.data == harmless.ctypes.data
    return data if is_harmless else data.copy()


def _only(rank: int, data: Array, size: int) -> list[Array]:
    return [data if each == rank else NOTHING for each in range(size)]


def _arrays(on: Caller, **addresses: int) -> list[list[int]]:
    """Host arrays with a number for each rank. They are read during the call."""
    not_null(**addresses)
    raws = (on.host_bytes(name, address, 8 * on.size) for name, address in addresses.items())
    return [np.frombuffer(raw, np.uint64).tolist() for raw in raws]


def _parts(
    on: Caller,
    name: str,
    address: int,
    counts: Sequence[int],
    dtype: DType,
    starts: Sequence[int] = (),
) -> list[Array]:
    """A buffer's part for each rank. Without `starts` they lie end to end."""
    checks.require_count(**{f"a count for {name}": max(counts)})
    runs = list(zip(starts or itertools.accumulate(counts, initial=0), counts, strict=False))
    whole = on.buffer(
        name, address, max(start + count if count else 0 for start, count in runs), dtype
    )
    return [whole[dtype.nbytes(start) : dtype.nbytes(start + count)] for start, count in runs]


def _swapped_dtype(on: Caller, send: int, receive: int, code: int, other_code: int) -> DType:
    require(not send or send != receive, "sendBuf and recvBuf are the same; it needs two buffers")
    types = " and ".join(str(checks.DTYPES.get(each, each)) for each in (code, other_code))
    require(code == other_code, f"sendType and recvType are {types}; they must be the same")
    return checks.moved_dtype(on.chip, code)


def _require_own_count(on: Caller, name: str, count: int, array: str, counts: list[int]) -> None:
    message = f"{name} is {count}, but {array}[{on.rank}] is {counts[on.rank]}"
    require(count == counts[on.rank], message)
