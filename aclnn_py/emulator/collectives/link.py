"""Moves bytes between the ranks of a communicator. Only this module knows Gloo and its store."""

from __future__ import annotations

import contextlib
import datetime
import math
import socket
import sys
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.status import HcclStatus
from aclnn_py.operators.kit.refusal import Refusal

# The communicator keeps the time, and ends a wait by `Link.cut`.
_NEVER = datetime.timedelta(days=3650)
_SILENT_CHANNEL = 99


class Store(Protocol):
    """What the ranks use of torch's TCPStore to find each other."""

    def add(self, key: str, amount: int) -> int: ...
    def set(self, key: str, value: str) -> None: ...
    def check(self, keys: list[str]) -> bool: ...
    def multi_get(self, keys: list[str]) -> list[bytes]: ...


class Broken(Exception):
    """The connections to these peers have ended."""

    def __init__(self, *peers: int) -> None:
        self.peers = peers


class Transfer:
    """A send or a receive that has begun. Its bytes must stay as they are until `wait` returns."""

    def __init__(self, begin: Callable[..., Any], peer: int, channel: int, data: Array) -> None:
        self.peer = peer
        self._work = None
        with contextlib.suppress(RuntimeError):  # `wait` reports it, after the others have begun
            self._work = begin([sys.modules["torch"].from_numpy(data)], peer, channel)

    @property
    def failed_at_once(self) -> bool:
        return self._work is None

    def wait(self, timeout: datetime.timedelta = _NEVER) -> None:
        try:
            if self._work is not None and self._work.wait(timeout):
                return
        except RuntimeError:
            pass
        raise Broken(self.peer)


class Link:
    """Between two ranks, the transfers of one channel are matched in order."""

    def __init__(self, store: Store, rank: int, size: int, address: str, timeout: float) -> None:
        distributed = import_torch().distributed
        options = distributed.ProcessGroupGloo._Options()
        options._devices = [distributed.ProcessGroupGloo.create_device(hostname=address)]
        options._timeout = datetime.timedelta(seconds=timeout)
        options._threads = 1
        self._group = distributed.ProcessGroupGloo(store, rank, size, options)
        self._peers = [peer for peer in range(size) if peer != rank]

    def send(self, peer: int, channel: int, data: Array) -> Transfer:
        return Transfer(self._group.send, peer, channel, data)

    def receive(self, peer: int, channel: int, data: Array) -> Transfer:
        return Transfer(self._group.recv, peer, channel, data)

    def close(self) -> None:
        """Now, because Gloo aborts the process if it is taken down while Python shuts down."""
        del self._group

    def cut(self) -> None:
        """End every transfer, also for the peers. Gloo does that when any wait times out."""
        for peer in self._peers:
            with contextlib.suppress(Broken):
                hopeless = self.receive(peer, _SILENT_CHANNEL, np.empty(1, np.uint8))
                hopeless.wait(datetime.timedelta(milliseconds=1))


def serve_store(address: str) -> tuple[Store, int]:
    """A new store and its port. torch alone would listen on every interface."""
    distributed = import_torch().distributed
    listener = socket.create_server((address, 0), family=_family(address), backlog=1024)
    port = listener.getsockname()[1]
    options = {"is_master": True, "wait_for_workers": False, "master_listen_fd": listener.detach()}
    return distributed.TCPStore(address, port, **options), port


def reach_store(address: str, port: int, timeout: float) -> Store:
    distributed = import_torch().distributed
    # The store was there before its address was handed out, and torch would retry to the end.
    socket.create_connection((address, port), timeout).close()
    store: Store = distributed.TCPStore(address, port, timeout=datetime.timedelta(seconds=timeout))
    return store


def import_torch() -> Any:
    try:
        import torch.distributed
    except ImportError as error:
        raise Refusal(
            f"the emulated HCCL carries its bytes with PyTorch's Gloo, but {sys.executable} cannot "
            f"import torch ({error}). Run `pip install torch`; the CPU build is enough",
            HcclStatus.NOT_SUPPORT,
        ) from None
    if not (torch.distributed.is_available() and torch.distributed.is_gloo_available()):
        message = "the emulated HCCL needs Gloo, and this PyTorch was built without it"
        raise Refusal(message, HcclStatus.NOT_SUPPORT)
    return torch


def _family(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def shortest_group_timeout() -> float:
    """Of this process's torch_npu groups, in seconds. HCCL is never told of them."""
    torch, seconds = import_torch(), [math.inf]
    for group in list(torch.distributed.distributed_c10d._world.pg_map):
        with contextlib.suppress(RuntimeError, AttributeError):  # a group of another backend
            seconds.append(group._get_backend(torch.device("npu")).options._timeout.total_seconds())
    return min(seconds)
