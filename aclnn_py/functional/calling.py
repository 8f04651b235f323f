"""One call of an operator's function: judge, infer, stage, launch and deliver."""

from __future__ import annotations

import cmath
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import ASCEND_910B, chip_from_soc
from aclnn_py.abi.signature import Signature
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.binding.call import TENSOR, Call
from aclnn_py.binding.descriptor import Descriptor
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import MissingSymbolError
from aclnn_py.binding.tensor import Tensor
from aclnn_py.functional import staging
from aclnn_py.functional.inference import complete, each_tensor, named, outcomes_of, spec_of
from aclnn_py.functional.interface import Interface, Slot, interface_of
from aclnn_py.operators.kit.outputs import Outcome, Output

_NUMBERS = {bool: dt.BOOL, int: dt.INT64, float: dt.FLOAT32, complex: dt.COMPLEX64}
_KIND_RANKS = {"bool": 0, "uint": 1, "int": 1, "float": 2, "complex": 3}


def call_operator(declared: Signature, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    interface = interface_of(declared)
    try:
        device = staging.choose_device(declared.name, _flattened(interface, args, kwargs))
        # A package may declare the name otherwise. If it is missing, the arguments come first.
        try:
            installed = device._card.installation.operator(declared.name).signature
            interface = interface_of(installed)
        except MissingSymbolError:
            pass
        work = _Work(interface, device, interface.bind(args, kwargs))
    except (TypeError, ValueError) as error:
        raise named(interface.name, error) from None
    return work.run()


class _Work:
    """Tensors go by name here, the members of a list as "x[0]". Making one calls no C."""

    def __init__(self, interface: Interface, device: Device, bound: dict[Slot, Any]) -> None:
        self._interface = interface
        self._device = device
        self._given: dict[str, Any] = {}
        # The outputs to allocate.
        self._fresh: dict[str, TensorSpec] = {}
        # The outputs whose contents need not reach the device, with the rule's formats.
        self._unread: dict[str, TensorSpec] = {}
        self._from_data: list[str] = []
        self._turned_off: list[str] = []
        self._names = {
            slot: each_tensor(slot, slot.name, value, functools.partial(self._take, slot))
            for slot, value in bound.items()
            if slot.holds_tensors
        }
        _numbers_as_arrays(self._given)
        written = [name for slot in self._names if slot.role != "in" for name in self._flat(slot)]
        self._stage = staging.Stage(device, self._given, written if interface.record else ())
        specs = {slot: _mapped(self._spec_of, names) for slot, names in self._names.items()}
        self._values = complete({**bound, **specs}, lambda slot: slot.name)
        for name in written:
            if name in self._given:
                staging.require_output(self._spec_of(name), self._spec_of(name).shape, name)
        if interface.infers and interface.outputs:
            self._infer()

    def run(self) -> Any:
        marks = {slot: _mapped(lambda _: TENSOR, names) for slot, names in self._names.items()}
        arguments = [marks.get(slot, value) for slot, value in self._values.items()]
        call = Call(self._device._card, self._interface.signature.name, arguments)
        tensors = self._stage.run(lambda: self._launch(call))
        if self._interface.record is None:
            for name in self._given:
                self._stage.keep_changes(name)

        def result(name: str) -> Any:
            if name in self._turned_off:
                return None
            if name in self._fresh:
                return self._stage.deliver(tensors[name])
            given = self._given[name]
            return _start_of(given, tensors[name]) if name in self._from_data else given

        results = [_mapped(result, self._names[slot]) for slot in self._interface.results]
        if len(results) > 1:
            return self._interface.result_type(*results)
        return results[0] if results else None

    def _launch(self, call: Call) -> dict[str, Tensor]:
        stage, slots = self._stage, sorted(self._names, key=lambda slot: slot.kind != "tensor")
        # Inputs go first, as one may be an output too.
        tensors = {name: stage.tensor_of(name) for name in self._given if name not in self._unread}
        for name, spec in self._unread.items():
            tensors[name] = stage.tensor_of(name, unread_as=spec)
        for name, spec in self._fresh.items():
            tensors[name] = staging.allocate(self._device, Descriptor(spec))
        names = [name for slot in slots for name in self._flat(slot)]
        if self._from_data:
            resized = staging.submit_and_resize(call, *map(tensors.__getitem__, names))
            return tensors | dict(zip(names, resized, strict=False))
        staging.submit(call, *map(tensors.__getitem__, names))
        return tensors

    def _take(self, slot: Slot, name: str, value: Any) -> str:
        if slot.role == "out" and isinstance(value, TensorSpec):
            Descriptor(value).require_inside_storage()
            self._fresh[name] = value
        elif slot.role != "in" and type(value) in _NUMBERS:
            raise TypeError(f"{name} receives a result, so it cannot be a number")
        else:
            self._given[name] = value
        return name

    def _flat(self, slot: Slot) -> list[str]:
        names = self._names[slot]
        return list(filter(None, names if isinstance(names, list) else [names]))

    def _spec_of(self, name: str) -> TensorSpec:
        return self._fresh.get(name) or self._stage.spec_of(name)

    def _infer(self) -> None:
        chip = chip_from_soc(self._device.soc) or ASCEND_910B
        try:
            outcomes = outcomes_of(self._interface, chip, self._values)
        except (TypeError, ValueError):
            if any(self._names[slot] is None for slot in self._interface.outputs):
                raise
            return  # nothing is to be allocated, so the chip may judge
        for slot, outcome in outcomes.items():
            self._names[slot] = self._settle(slot.name, self._names[slot], outcome)

    def _settle(self, name: str, given: Any, outcome: Outcome) -> Any:
        """Hold a given output against the rule's, or note one to allocate."""
        if outcome is None:
            return given
        if not isinstance(outcome, Output):
            members = [None] * len(outcome) if given is None else given
            if len(members) != len(outcome):
                raise ValueError(f"{name} has {len(members)} tensors; it must have {len(outcome)}")
            rows = enumerate(zip(members, outcome, strict=True))
            return [self._settle(f"{name}[{index}]", *pair) for index, pair in rows]
        if outcome.shape_from == "data":
            self._from_data.append(name)
        if given is None:
            self._fresh[name] = spec_of(name, outcome)
            if not outcome.is_filled:
                self._turned_off.append(name)
            return name
        spec = self._spec_of(name)
        if outcome.shape_from != "caller":
            staging.require_output(spec, outcome.shape, name)
            spec = spec_of(name, outcome)
        if name in self._given and outcome.is_filled:
            self._unread[name] = spec
        return name


def _mapped(function: Any, names: Any) -> Any:
    if isinstance(names, list):
        return [_mapped(function, name) for name in names]
    return None if names is None else function(names)


def _flattened(
    interface: Interface, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    names = [slot.name for slot in interface.inputs]
    names += [f"argument {index + 1}" for index in range(len(names), len(args))]
    flat: dict[str, Any] = {}
    for name, value in (*zip(names, args, strict=False), *kwargs.items()):
        if isinstance(value, list | tuple):
            flat |= {f"{name}[{index}]": member for index, member in enumerate(value)}
        else:
            flat[name] = value
    return flat


def _numbers_as_arrays(given: dict[str, Any]) -> None:
    """As in NumPy, a Python number takes the dtype of the first tensor that can hold its kind."""
    numbers = {name: value for name, value in given.items() if type(value) in _NUMBERS}
    others = [each for each in given.values() if numbers and hasattr(each, "dtype")]
    for name, number in numbers.items():
        own = _NUMBERS[type(number)]
        dtypes = (dt.as_dtype(each.dtype) for each in others if own is not dt.BOOL)
        fit = (each for each in dtypes if _KIND_RANKS[each.kind] >= _KIND_RANKS[own.kind])
        dtype = next(fit, own)
        try:
            array = np.frombuffer(Scalar(number, dtype).bits, dtype.numpy).reshape(())
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if cmath.isfinite(number) and not cmath.isfinite(array.item()):
            raise ValueError(f"{name} is {number}, which does not fit {dtype}")
        given[name] = array


def _start_of(given: Any, resized: Tensor) -> Any:
    """The part of a given output that an operator filled, in the caller's kind."""
    if resized.shape == tuple(given.shape):
        return given
    if isinstance(given, Tensor) or not hasattr(given, "reshape"):
        return resized
    return given.reshape(-1)[: resized.size].reshape(resized.shape)
