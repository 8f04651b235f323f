"""Calls that were seen before: c/repeats.c answers their phase one, and their kernels run here."""

from __future__ import annotations

import copy
import itertools
import struct
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import layout, relay
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.ffi import ffi, phase_one_type
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.emulator.dropin.descriptors import KINDS
from aclnn_py.emulator.dropin.forwarded import number_class
from aclnn_py.emulator.dropin.native import Native
from aclnn_py.emulator.job import kept_apart, needs_copies, run_kernel, view_of
from aclnn_py.emulator.phases import Executor
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import Operand, tensors_in
from aclnn_py.operators.kit.refusal import Refusal

# A caching allocator hands out the same addresses again, so their arrays are kept: so many in all.
_KEPT_ARRAYS = 50_000
_EXECUTOR_WORDS = 2 + 2 * 512


class Repeats:
    def __init__(self, native: Native) -> None:
        self._native = native
        self._numbers = itertools.count()
        # By entry: the executor of the call that made it.
        self._models: dict[int, Executor] = {}
        # By the words of a launch: the entry, and where the host has each tensor.
        self._ready: dict[bytes, tuple[Executor, list[Any], list[Any], bool]] = {}
        self._kept = 0
        registry.on_change.append(native.forget_repeats)

    def offer(self, function: Any, arguments: int, executor: Executor) -> None:
        """Remember a call that has run before, unless it must warn or cannot be replayed."""
        launch = executor.launch
        if not executor.from_cache or not launch.repeatable or launch.resizes_outputs:
            return
        given = set(map(id, tensors_in(executor.values)))
        if threading.get_ident() in relay.posted or not given.issuperset(map(id, executor.tensors)):
            return
        number, kinds = next(self._numbers), _kinds(executor.signature)
        self._models[number] = executor
        if not self._native.remember(function, arguments, kinds, number, executor.workspace_size):
            del self._models[number]

    def run(self, words: Any, size: int, stream: int) -> None:
        key = ffi.unpack(words, size)
        executor, inputs, outputs, overlaps = self._ready.get(key) or self._bind(key)  # type: ignore[arg-type]
        if overlaps:
            inputs = kept_apart(executor.launch, inputs, outputs)
        try:
            run_kernel(executor.name, executor.launch, inputs, outputs)
        except Refusal as fault:
            self._native.fault(stream, fault)

    def taken(self, handle: int) -> Executor | None:
        """One of C's executors as an ordinary one, for a use that C does not serve."""
        words = ffi.new("uint64_t[]", _EXECUTOR_WORDS)
        count = self._native.take_executor(handle, words)
        if not count:
            return None
        number, device, *rest = words[0:count]
        model = self._models[number]
        executor, pairs = copy.copy(model), zip(rest[::2], rest[1::2], strict=True)
        executor.device, executor.descriptors, executor.addresses = device, {}, {}
        for (name, ctype), value in zip(model.signature.parameters, model.values, strict=True):
            if value is None or parameter_kind(ctype) not in KINDS:
                continue
            members = value if isinstance(value, tuple) else ()
            for each in [value, *(m for m in members if isinstance(m, TensorArg | ScalarArg))]:
                own_handle, executor.addresses[id(each)] = next(pairs)
                if each is value:
                    executor.descriptors[own_handle] = name
        return executor

    def _bind(self, key: bytes) -> tuple[Executor, list[Any], list[Any], bool]:
        number, *starts = struct.unpack(f"{len(key) // 8}Q", key)
        executor = self._models[number]
        places = dict(zip(map(id, tensors_in(executor.values)), starts, strict=True))

        def bound(operand: Operand | Sequence[Operand], writes: bool) -> Any:
            if isinstance(operand, TensorArg):
                return _array_at(places[id(operand)], operand, writes)
            return None if operand is None else [bound(each, writes) for each in operand]

        launch = executor.launch
        inputs, outputs = bound(launch.reads, False), bound(launch.writes, True)
        if self._kept > _KEPT_ARRAYS:
            self._ready, self._kept = {}, 0
        self._kept += len(starts) + 1
        ready = self._ready[key] = executor, inputs, outputs, needs_copies(launch, inputs, outputs)
        return ready


def _array_at(start: int, tensor: TensorArg, writes: bool) -> Array:
    if tensor.is_empty:
        return np.empty(tensor.shape, tensor.dtype.numpy)
    first, end = layout.element_range(tensor.shape, tensor.strides, tensor.offset)
    memory = ffi.buffer(ffi.cast("char*", start), tensor.dtype.nbytes(end - first))
    return view_of(tensor, memory, -tensor.dtype.nbytes(first), writes)


def _kinds(signature: Signature) -> bytes:
    """A letter for each argument, as `add_argument` reads them."""
    letters = list(map(number_class, phase_one_type(signature).args))
    for position, parameter in enumerate(signature.parameters):
        kind = parameter_kind(parameter.ctype)
        letters[position] = "s" if kind == "string" else str(KINDS.get(kind, letters[position]))
    return "".join(letters).encode()
