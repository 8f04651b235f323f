"""HCCL's functions that reach Python. dropin/c/collectives.c has the others."""

from __future__ import annotations

import atexit
import functools
import os
import sys
import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.ffi import ffi
from aclnn_py.abi.headers.bundled import hccl_functions
from aclnn_py.abi.signature import Function
from aclnn_py.abi.status import HcclStatus, Status
from aclnn_py.emulator import tracing
from aclnn_py.emulator.collectives import calls, rendezvous
from aclnn_py.emulator.collectives.calls import Collective, Message
from aclnn_py.emulator.collectives.checks import not_null, require, require_rank
from aclnn_py.emulator.collectives.communicator import Communicator
from aclnn_py.emulator.collectives.exchange import NOTHING
from aclnn_py.emulator.dropin.forwarded import ArgumentReader, reader_for
from aclnn_py.emulator.dropin.native import Native, pointer_type
from aclnn_py.emulator.dropin.runtime import DropInRuntime
from aclnn_py.operators.kit.refusal import Refusal

MAX_RANKS = 1 << 15
_CONFIG_MAGIC = (0xF0F0F0F0).to_bytes(4, "little")
_CONFIG_NAME = slice(32, 160)


class Rank(NamedTuple):
    hccl: Hccl
    chip: Chip
    rank: int
    size: int

    def buffer(self, name: str, address: int, count: int, dtype: DType) -> Array:
        return self.hccl.buffer(name, address, count, dtype)

    def host_bytes(self, name: str, address: int, size: int) -> bytes:
        return bytes(self.hccl.host_memory(name, address, size))


class _Held(NamedTuple):
    communicator: Communicator
    stream: int
    work: Collective | Message


class _Group(threading.local):
    """The calls between HcclGroupStart and HcclGroupEnd."""

    def __init__(self) -> None:
        self.depth = 0
        self.held: list[_Held] = []


class Hccl:
    def __init__(self, native: Native, runtime: DropInRuntime) -> None:
        self._native, self._runtime = native, runtime
        self._communicators: dict[int, Communicator] = {}
        self._group = _Group()
        self._new_communicator, self._new_root_info = Communicator, rendezvous.new_root_info
        self._tracing = tracing.is_on()
        self._others: dict[str, Callable[..., None]] = {
            "HcclGetRootInfo": self._get_root_info,
            "HcclCommInitRootInfo": self._init_without_config,
            "HcclCommInitRootInfoConfig": self._init_with_config,
            "HcclCommInitAll": self._init_all,
            "HcclGroupStart": self._start_group,
            "HcclGroupEnd": self._end_group,
        }
        # Registered after torch_npu's own, so it runs before that waits for the device.
        atexit.register(self._finish, os.getpid())

    def serve(self, name: str, arguments: int) -> None:
        function, reader = _declared(name)
        values = reader.read(self._native, arguments)
        try:
            if name in self._others:
                self._others[name](*values)
            else:
                self._call(function, values)
        except Refusal as refusal:
            status = refusal.status if refusal.status <= max(HcclStatus) else HcclStatus.RUNTIME
            if self._tracing:
                tracing.log(f"{name}(...) -> {status} {HcclStatus(status).name}: {refusal}")
            raise Refusal(f"{name}: {refusal}", status) from None

    def buffer(self, name: str, address: int, count: int, dtype: DType) -> Array:
        if not count:
            return NOTHING
        not_null(**{name: address})
        try:
            allocation = self._runtime.allocation_at(address, name)
        except Refusal as refusal:
            raise Refusal(str(refusal), HcclStatus.PARA) from None
        start, size = address - allocation.address, dtype.nbytes(count)
        room = allocation.bytes.size - start
        require(
            size <= room, f"{name} needs {size} bytes, but its allocation has {room} from there"
        )
        require(not address % dtype.nbytes(1), f"{name} is at {address:#x}, misaligned for {dtype}")
        return self._runtime.backlog.kept(allocation)[start : start + size]

    def host_memory(self, name: str, address: int, size: int) -> memoryview:
        not_null(**{name: address})
        on_host = self._native.find_allocation(address, ffi.new("uint64_t[5]")) < 0
        require(on_host, f"{name} is in device memory; it must be on the host")
        return memoryview(ffi.buffer(ffi.cast("char*", address), size))

    def _call(self, function: Function, values: list[int]) -> None:
        _, counts = calls.FUNCTIONS[function.name]
        named = dict(zip((each.name for each in function.parameters), values, strict=True))
        if counts and not any(named[count] for count in counts):
            return
        *_, handle, stream = values
        not_null(stream=stream, comm=handle)
        communicator = self._communicators.get(handle)
        if communicator is None:
            raise Refusal("comm was destroyed, or is not a communicator", HcclStatus.PARA)
        device = self._runtime.current_device()
        where = f"comm is on device {communicator.device}, but this thread is on device {device}"
        require(device == communicator.device, where)
        if self._native.check_stream(b"", stream):
            raise self._native.refusal(HcclStatus.PARA)
        communicator.require_health()
        caller = Rank(self, self._runtime.chip, communicator.rank, communicator.size)
        work = self._plan(function.name, caller, named)
        self._group.held += [_Held(communicator, stream, part) for part in work]
        if not self._group.depth:
            self._release()

    def _plan(self, name: str, caller: calls.Caller, arguments: dict[str, int]) -> calls.Work:
        *own, _, _ = arguments.values()
        return calls.FUNCTIONS[name][0](caller, *own)

    def _start_group(self) -> None:
        self._group.depth += 1

    def _end_group(self) -> None:
        require(self._group.depth, "no group was started on this thread", HcclStatus.NOT_SUPPORT)
        self._group.depth -= 1
        if not self._group.depth:
            self._release()

    def _release(self) -> None:
        held, self._group.held = self._group.held, []
        for stream in dict.fromkeys(each.stream for each in held):
            replay = functools.partial(self._replay, [e for e in held if e.stream == stream])
            if self._runtime.captures.takes_step(stream, "a collective", replay):
                held = [each for each in held if each.stream != stream]
        self._queue(held)

    def _replay(self, held: list[_Held], stream: int) -> None:
        if any(each.communicator.handle not in self._communicators for each in held):
            message = "the graph has a collective whose communicator was destroyed"
            raise Refusal(message, Status.RT_INVALID_HANDLE)
        self._queue([each._replace(stream=stream) for each in held])

    def _queue(self, held: list[_Held]) -> None:
        """Sends go first and never wait, so their order cannot matter."""
        held.sort(key=lambda each: not (isinstance(each.work, Message) and each.work.sends))
        messages: dict[Communicator, list[Message]] = {}
        for communicator, _, work in held:
            if isinstance(work, Message):
                messages.setdefault(communicator, []).append(work)
        ready = {owner: iter(owner.as_calls(each)) for owner, each in messages.items()}
        for communicator, stream, work in held:
            call = next(ready[communicator]) if isinstance(work, Message) else work
            if self._tracing:
                peer = f" with rank {work.peer}" if isinstance(work, Message) else ""
                place = f"as rank {communicator.rank} of {communicator.size}"
                tracing.log(f"{call.text}{peer} {place} -> 0 SUCCESS")
            communicator.queue(call, stream)

    def _get_root_info(self, address: int) -> None:
        out = self.host_memory("rootInfo", address, rendezvous.ROOT_INFO_BYTES)
        self._runtime.current_device()
        out[:] = self._new_root_info()

    def _init_without_config(self, size: int, info: int, rank: int, out: int) -> None:
        self._init(size, info, rank, 0, out)

    def _init_with_config(self, size: int, info: int, rank: int, config: int, out: int) -> None:
        not_null(config=config)
        self._init(size, info, rank, config, out)

    def _init(self, size: int, info: int, rank: int, config: int, out: int) -> None:
        handles = self.host_memory("comm", out, 8).cast("Q")
        raw = bytes(self.host_memory("rootInfo", info, rendezvous.ROOT_INFO_BYTES))
        require(0 < size <= MAX_RANKS, f"nRanks is {size}; it must be from 1 to {MAX_RANKS}")
        require_rank(size, rank=rank)
        name = ""
        if config:
            fields = bytes(self.host_memory("config", config, _CONFIG_NAME.stop))
            require(fields[8:12] == _CONFIG_MAGIC, "config was not set up by HcclCommConfigInit")
            name = fields[_CONFIG_NAME].partition(b"\0")[0].decode(errors="replace")
        device = self._runtime.current_device()
        (handles[0],) = self._create(raw, name, size, {rank: device})

    def _init_all(self, count: int, address: int, out: int) -> None:
        installed = ffi.new("uint32_t*")
        self._native.function("aclrtGetDeviceCount")(installed)
        require(0 < count <= installed[0], f"ndev is {count}; there are {installed[0]} devices")
        devices = self.host_memory("devices", address, 4 * count).cast("i").tolist()
        handles = self.host_memory("comms", out, 8 * count)
        known = all(0 <= device < installed[0] for device in devices)
        require(known, f"devices is {devices}; there are {installed[0]} devices")
        made = self._create(self._new_root_info(), "", count, dict(enumerate(devices)))
        handles[:] = np.array(made, np.uint64).tobytes()

    def _create(self, info: bytes, name: str, size: int, devices: dict[int, int]) -> list[int]:
        """A communicator for each of these ranks, once all ranks have joined."""
        root, backlog = rendezvous.read_root_info(info), self._runtime.backlog
        made = [
            self._new_communicator(self._native, backlog, name, r, size, d)
            for r, d in devices.items()
        ]
        self._communicators |= {each.handle: each for each in made}
        forget = self._communicators.pop
        endings = [each.start(root, functools.partial(forget, each.handle)) for each in made]
        for ended in endings:
            # After Ctrl-C the ranks go on looking for each other, and later calls wait for that.
            while not ended.wait(0.05) and not self._native.is_stopping():
                pass
        if failures := [each.failure for each in made if each.failure]:
            for each in made:
                self._native.destroy_communicator(each.handle)
            raise failures[0]
        return [each.handle for each in made]

    def _finish(self, process: int) -> None:
        """No thread may be inside Gloo when Python shuts down."""
        if os.getpid() != process:
            return
        patient = not hasattr(sys, "last_type") and not self._native.is_stopping()
        communicators = list(self._communicators.values())
        try:
            for communicator in communicators if patient else ():
                communicator.finish(patient=True)
        finally:
            for communicator in communicators:
                communicator.finish(patient=False)


@functools.cache
def _declared(name: str) -> tuple[Function, ArgumentReader]:
    """Every parameter is read as a number: of 64 bits, or of 32 for a rank or an enum."""
    function = hccl_functions()[name]
    narrow = ("uint32_t", "HcclDataType", "HcclReduceOp")
    words = ("uint32_t" if each.ctype in narrow else "uint64_t" for each in function.parameters)
    return function, reader_for(pointer_type("int", *words))
