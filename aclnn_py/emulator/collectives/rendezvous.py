"""How the ranks of a new communicator find each other. The root info holds a store's address."""

from __future__ import annotations

import collections
import json
import os
import re
import socket
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from aclnn_py.abi.status import HcclStatus
from aclnn_py.emulator.collectives import environment
from aclnn_py.emulator.collectives.link import Link, Store, reach_store, serve_store
from aclnn_py.emulator.tracing import job_rank
from aclnn_py.operators.kit import parallel
from aclnn_py.operators.kit.refusal import Refusal

ROOT_INFO_BYTES = 4108
_ROOT_INFO = re.compile(rb"aclnn-py ([0-9a-f.:]+) ([0-9]{1,5})\0*")
_PAUSE = 0.02


class Root(NamedTuple):
    address: str
    port: int


class Member(NamedTuple):
    """What a rank tells the others."""

    size: int
    # Its rank in the whole job, where that is known.
    job_rank: int | None
    host: str
    process: int
    # Equal for two ranks only if they are sure to be on one card of one emulated machine.
    card: str


# A store is served from HcclGetRootInfo until its communicator has been made.
_served: dict[Root, Store] = {}


def new_root_info() -> bytes:
    address = environment.own_address()
    store, port = serve_store(address)
    _served[Root(address, port)] = store
    return f"aclnn-py {address} {port}".encode().ljust(ROOT_INFO_BYTES, b"\0")


def read_root_info(info: bytes) -> Root:
    if match := _ROOT_INFO.fullmatch(info):
        return Root(match[1].decode(), int(match[2]))
    raise Refusal("rootInfo is not what HcclGetRootInfo gave", HcclStatus.PARA)


def stop_serving(root: Root) -> None:
    _served.pop(root, None)


def this_member(size: int, device: int) -> Member:
    machine = os.getppid() if "TORCHELASTIC_RUN_ID" in os.environ else os.getpid()
    card = f"{machine} {os.environ.get('ASCEND_RT_VISIBLE_DEVICES')} {device}"
    return Member(size, job_rank(), socket.gethostname(), os.getpid(), card)


def join(
    root: Root, rank: int, member: Member, keep_trying: Callable[[], None]
) -> tuple[Link, list[Member]]:
    """Wait for every rank. `keep_trying` is called meanwhile, and raises to give up."""
    timeout, address = environment.connect_timeout(), environment.own_address()
    try:
        store = reach_store(root.address, root.port, timeout)
        if store.add(f"claims/{rank}", 1) > 1:
            raise Refusal(f"two callers claim to be rank {rank}", HcclStatus.PARA)
        store.set(f"member/{rank}", json.dumps(member))
        members = _all_members(store, rank, member, timeout, keep_trying)
        link = Link(store, rank, member.size, address, timeout)
    except (OSError, RuntimeError) as error:
        raise Refusal(_unreachable(root, error), HcclStatus.TCP_CONNECT) from None
    parallel.share_cores(len({each.process for each in members if each.host == member.host}))
    return link, members


def ranks_text(ranks: Sequence[int], members: Sequence[Member] = ()) -> str:
    """Such as "ranks 1 and 3", with their numbers in the job where those are others."""

    def listed(numbers: Sequence[object]) -> str:
        *most, last = map(str, numbers)
        return f"ranks {', '.join(most)} and {last}" if most else f"rank {last}"

    in_job = [members[rank].job_rank for rank in ranks] if members else list(ranks)
    if None in in_job or in_job == list(ranks):
        return listed(ranks)
    return f"{listed(in_job)} ({listed(ranks)} of this communicator)"


def _all_members(
    store: Store, rank: int, own: Member, timeout: float, keep_trying: Callable[[], None]
) -> list[Member]:
    deadline, members = time.monotonic() + timeout, {rank: own}
    while missing := [peer for peer in range(own.size) if peer not in members]:
        keep_trying()
        if time.monotonic() > deadline:
            raise Refusal(_absent(missing, timeout), HcclStatus.TIMEOUT)
        try:
            arrived = [peer for peer in missing if store.check([f"member/{peer}"])]
            texts = store.multi_get([f"member/{peer}" for peer in arrived]) if arrived else []
        except RuntimeError:
            message = f"the rank that made the root info left, before {ranks_text(missing)} came"
            raise Refusal(message, HcclStatus.REMOTE) from None
        for peer, text in zip(arrived, texts, strict=True):
            members[peer] = Member(*json.loads(text))
            if members[peer].size != own.size:
                sizes = f"rank {rank} gives {own.size}, and rank {peer} gives {members[peer].size}"
                raise Refusal(f"the ranks disagree on nRanks: {sizes}", HcclStatus.PARA)
        if len(arrived) < len(missing):
            time.sleep(_PAUSE)
    ordered = [members[peer] for peer in range(own.size)]
    _require_own_cards(ordered)
    return ordered


def _require_own_cards(members: list[Member]) -> None:
    on_card = collections.defaultdict(list)
    for rank, member in enumerate(members):
        on_card[member.host, member.card].append(rank)
    for ranks in on_card.values():
        if len(ranks) > 1:
            raise Refusal(
                f"{ranks_text(ranks, members)} use the same device. Each needs its own: call "
                "torch.npu.set_device(LOCAL_RANK) or aclrtSetDevice first",
                HcclStatus.PARA,
            )


def _absent(missing: list[int], timeout: float) -> str:
    return f"{ranks_text(missing)} did not join within {timeout:g} s (HCCL_CONNECT_TIMEOUT)"


def _unreachable(root: Root, error: Exception) -> str:
    advice = "It has ended, or the network does not lead there"
    if root.address == environment.LOOPBACK:
        advice = "It has ended, or it is on another host: then set HCCL_SOCKET_IFNAME or HCCL_IF_IP"
    cause = str(error).partition("\n")[0]
    return f"cannot reach the root rank at {root.address}, port {root.port} ({cause}). {advice}"
