"""Keeps a job's distinct calls as cases, for `emulate --record` to write out when it has ended."""

from __future__ import annotations

import collections
import math
import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.signature import Signature
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.emulator.job import Access
from aclnn_py.emulator.watch import Orders, journal
from aclnn_py.operators.kit.arguments import ScalarArg, TensorArg
from aclnn_py.operators.kit.launch import tensors_in
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.record import Record
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.sampling.case import MAX_ELEMENTS, Case, TensorCase

# Of calls that differ only in plain numbers, as an optimizer's do at every step.
MOST_VARIANTS = 8
_LARGEST_BOUND = 1024


class Recorder:
    def __init__(self, orders: Orders, chip: Chip) -> None:
        self._folder, self._keeps_data, self._chip = orders.journal, orders.record == "data", chip
        self._seen = collections.defaultdict[object, set[str]](set)

    def refused(self, signature: Signature, values: Sequence[Any], refusal: Refusal) -> None:
        if case := self._new_case(signature, values, {}):
            self.keep(replace(case, status=int(refusal.status), values=False))

    def case(self, record: Record, values: Sequence[Any], accesses: list[Access]) -> Case | None:
        """For a call that is about to run, unless it has been seen."""
        inputs = [each for each, role in zip(values, record.roles, strict=True) if role != "out"]
        arrays = {access.name: access.array for access in accesses}
        read = {t.name: arrays[t.name] for t in tensors_in(inputs) if t.name in arrays}
        return self._new_case(record.signature, values, read)

    def keep(self, case: Case, fault: Refusal | None = None) -> None:
        if fault and self._keeps_data:
            case = replace(case, fault=int(fault.status))
        # Only the command that made this private folder reads it.
        with open(os.path.join(self._folder, f"{os.getpid()}.cases"), "ab") as file:
            file.write(pickle.dumps(replace(case, values=case.values and not fault)))

    def _new_case(
        self, signature: Signature, values: Sequence[Any], arrays: Mapping[str, Array]
    ) -> Case | None:
        tensors = tensors_in(values)
        layouts = tuple((t.name, t.shape, t.strides, t.dtype, t.format) for t in tensors)
        variants = self._seen[signature.name, layouts]
        if len(variants) >= MOST_VARIANTS or (variant := repr(values)) in variants:
            return None
        variants.add(variant)
        if sum(tensor.size for tensor in tensors) > MAX_ELEMENTS:
            arrays = {}
        try:
            arguments = [self._argument(value, arrays) for value in values]
        except ValueError:  # a case file cannot hold it, such as a negative size
            return None
        args = dict(zip((each.name for each in signature.parameters), arguments, strict=True))
        firsts: dict[object, str] = {}
        for value in values:
            if isinstance(value, TensorArg) and value.address:
                first = firsts.setdefault((value.address, args[value.name].spec), value.name)
                if first != value.name:
                    args[value.name] = TensorCase(args[first].spec, same_as=first)
        why = os.path.basename(journal.place())
        return Case(signature.name, args, why=why, soc=self._chip.soc)

    def _argument(self, value: Any, arrays: Mapping[str, Array]) -> Any:
        if isinstance(value, tuple):
            return [self._argument(member, arrays) for member in value]
        if isinstance(value, ScalarArg):
            return Scalar(value.value, value.dtype)
        if not isinstance(value, TensorArg):
            return value
        layout = value.format, value.strides, value.offset, value.storage_shape
        spec, array = TensorSpec(value.shape, value.dtype, *layout), arrays.get(value.name)
        if array is None or array.shape != spec.shape or array.dtype.names or spec.format.is_nz:
            return TensorCase(spec)
        if self._keeps_data:
            return TensorCase(spec, np.array(array))
        return TensorCase(spec, between=_bounds(array))


def recorded_in(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("*.cases")):
        with path.open("rb") as file:
            while file.peek(1):
                try:
                    yield pickle.load(file)
                except (EOFError, pickle.UnpicklingError):  # its process was killed as it wrote
                    break


def _bounds(array: Array) -> tuple[float, float] | None:
    """Enough for random contents to be valid: an index's range, or a float's sign and magnitude."""
    if array.dtype.kind in "bc":
        return None
    if array.dtype.kind in "iu":
        least, most = int(array.min()), int(array.max())
        # Below 0 lie marks such as ignore_index, and the numbers between are no indices.
        return (min(least, 0) if most < 0 else 0), min(most + 1, 2**62)
    values = widen(array)
    values = values[np.isfinite(values)]
    if not values.any():
        return None
    bound = 2.0 ** math.ceil(math.log2(min(float(np.abs(values).max()), _LARGEST_BOUND)))
    if values.min() >= 0:
        return bound / 16, bound
    return -bound, (bound if values.max() > 0 else -bound / 16)
