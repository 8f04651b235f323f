"""Runs a case on a device, and judges the status and the values."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np

from aclnn_py.abi.chips import ASCEND_910B, chip_from_soc
from aclnn_py.abi.dtypes import Array, as_dtype
from aclnn_py.abi.layout import contiguous_strides, element_range
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.abi.status import describe_status
from aclnn_py.binding.device import Device
from aclnn_py.binding.errors import AclError
from aclnn_py.binding.tensor import Tensor
from aclnn_py.conformance.tolerance import assert_close, widened
from aclnn_py.operators.kit.sampling.case import MAX_ELEMENTS, Case, TensorCase
from aclnn_py.operators.kit.sampling.catalog import reference_of
from aclnn_py.operators.kit.sampling.encoded import stored
from aclnn_py.operators.kit.sampling.expected import (
    UNSPECIFIED,
    Arguments,
    Close,
    Exact,
    Holds,
)

# How far a case was judged: in full, or for its status alone and why.
Judged: TypeAlias = Literal["values", "status", "too large", "no reference"]
# Only "running" is the device's work.
Stage: TypeAlias = Literal["preparing", "running", "judging"]
# Inputs of fewer elements take no time to draw, and are not worth telling of.
_QUICK_ELEMENTS = 1 << 14


class WrongValue(AssertionError):
    """A tensor does not hold what the reference says."""


class ReferenceFailed(Exception):
    """The reference raised its `__cause__`. It was written for the samples, not for every call."""


class WrongStatus(AssertionError):
    """Phase one did not give the case's status."""


class LaunchFailed(AssertionError):
    """Phase one accepted the call, but it did not run."""


def run_case(
    device: Device, case: Case, on_stage: Callable[[Stage], object] = lambda stage: None
) -> Judged:
    """Raise AssertionError unless the device does what the case says."""
    with warnings.catch_warnings():
        # A sample of a vendor's bug expects the formula, which is what the emulator computes.
        warnings.simplefilter("ignore", ChipMayDifferWarning)
        if case.fault:
            _judge_fault(device, case)
            return "status"
        wants_values = case.values and not case.status
        if not wants_values or is_too_large(case):
            _judge_status(device, case)
            return "too large" if wants_values else "status"
        try:
            before = _prepared(case, on_stage)
            after = run_on(device, case, before)
        except Exception:
            # Only now, since phase one is a good part of a small case's time.
            _judge_status(device, case)
            raise
    on_stage("judging")
    reference = reference_of(case.op)
    if reference is None:
        return "no reference"
    chip = chip_from_soc(device.soc) or ASCEND_910B
    wide = {name: _each(widened, value) for name, value in before.items()}
    try:
        with np.errstate(all="ignore"):
            expected = reference(Arguments(case, chip, wide))
    except Exception as error:
        raise ReferenceFailed(f"the reference of {case.op} raised {error!r}") from error
    try:
        _judge_values(case, before, after, dict(expected))
    except AssertionError as error:
        raise WrongValue(str(error)) from None
    return "values"


def is_too_large(case: Case) -> bool:
    return element_count(case) > MAX_ELEMENTS


def element_count(case: Case) -> int:
    specs = [tensor.spec for tensor in case.tensors()]
    sizes = (max(math.prod(spec.shape), math.prod(spec.storage_shape)) for spec in specs)
    return sum(sizes)


def specs_of(case: Case) -> dict[str, Any]:
    """The case's arguments for `Device.check`."""
    return {**case.args, **{n: _each(lambda t: t.spec, v) for n, v in _tensor_arguments(case)}}


def arrays_of(case: Case) -> dict[str, Any]:
    """The seeded contents of each tensor, or list of tensors, before the call."""
    random = np.random.default_rng(case.seed)
    arrays: dict[str, Any] = {}
    for name, value in _tensor_arguments(case):
        twin = getattr(value, "same_as", None)
        arrays[name] = (
            arrays[twin] if twin else _each(lambda t: _contents(stored(t), random), value)
        )
    return arrays


def tensors_of(device: Device, case: Case, arrays: dict[str, Any]) -> dict[str, Any]:
    """The case's tensors on the device, with these contents."""

    def upload(tensor: TensorCase, array: Array) -> Tensor:
        on_device = device.allocate(tensor.spec)
        _storage_of(on_device).copy_from(array)
        return on_device

    tensors: dict[str, Any] = {}
    for name, value in _tensor_arguments(case):
        twin = getattr(value, "same_as", None)
        tensors[name] = tensors[twin] if twin else _each(upload, value, arrays[name])
    return tensors


def run_on(device: Device, case: Case, arrays: dict[str, Any]) -> dict[str, Any]:
    """Run the case on these contents. The result is the contents afterwards."""
    tensors = tensors_of(device, case, arrays)
    try:
        tensors.update(device.call_and_wait(case.op, **{**case.args, **tensors}))
    except AclError as error:
        raise LaunchFailed(
            f"phase one accepted the call, but running it failed: {error}"
        ) from error
    return {name: _each(lambda t: _storage_of(t).numpy(), v) for name, v in tensors.items()}


def _storage_of(tensor: Tensor) -> Tensor:
    spec = stored(TensorCase(tensor.spec)).spec
    return tensor if spec is tensor.spec else tensor.device.wrap(tensor.address, spec, owner=tensor)


def strided(case: Case, resized: Container[str] = ()) -> Case:
    """The same case with each plain tensor a view: its axes reversed in memory, with gaps.

    The outputs in `resized`, whose shapes depend on the data, stay contiguous as they must.
    """

    def spread(tensor: TensorCase) -> TensorCase:
        spec = tensor.spec
        is_plain = spec == TensorSpec(spec.shape, spec.acl_dtype, spec.format)
        if not is_plain or 0 in spec.shape or tensor.dense or stored(tensor) is not tensor:
            return tensor
        strides = [2 * stride for stride in reversed(contiguous_strides(spec.shape[::-1]))]
        return replace(tensor, spec=TensorSpec(spec.shape, spec.acl_dtype, spec.format, strides, 3))

    spread_out = {
        name: _each(spread, value) for name, value in _tensor_arguments(case) if name not in resized
    }
    return replace(case, args={**case.args, **spread_out})


def _prepared(case: Case, on_stage: Callable[[Stage], object]) -> dict[str, Any]:
    if element_count(case) < _QUICK_ELEMENTS:
        return arrays_of(case)
    on_stage("preparing")
    arrays = arrays_of(case)
    on_stage("running")
    return arrays


def _tensor_arguments(case: Case) -> Iterator[tuple[str, Any]]:
    """By name, so that seeded contents do not depend on the order of `args`. Aliases come last."""
    for name in sorted(case.args, key=lambda n: (bool(getattr(case.args[n], "same_as", None)), n)):
        value = case.args[name]
        members = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(member, TensorCase) for member in members):
            yield name, value


def _each(function: Callable[..., Any], value: Any, *partners: Any) -> Any:
    """Apply a function to a tensor, or to each member of a list that is not None."""
    if isinstance(value, list | tuple):
        return [_each(function, *row) for row in zip(value, *partners, strict=True)]
    return None if value is None else function(value, *partners)


def _contents(tensor: TensorCase, random: np.random.Generator) -> Array:
    spec, values = tensor.spec, _values(tensor, random)
    if not values.size or spec.strides == contiguous_strides(spec.shape):
        return values
    # Elements that share their memory must get one value.
    memory = np.zeros(element_range(spec.shape, spec.strides, 0)[1], spec.dtype)
    steps = [stride * memory.itemsize for stride in spec.strides]
    view: Array = np.ndarray(spec.shape, spec.dtype, memory, strides=steps)
    view[...] = values
    return view.copy()


def _values(tensor: TensorCase, random: np.random.Generator) -> Array:
    spec, dtype = tensor.spec, tensor.spec.acl_dtype
    if tensor.data is not None:
        with np.errstate(all="ignore"):
            exact = np.asarray(tensor.data, spec.dtype if dtype.is_integer else None)
            return exact.astype(spec.dtype).reshape(spec.shape)
    if spec.dtype.names:
        return np.zeros(spec.shape, spec.dtype)
    shape = spec.shape
    default = {"bool": (0, 2), "uint": (0, 10), "int": (-9, 10)}.get(dtype.kind, (-2, 2))
    low, high = tensor.between or default
    if dtype.is_complex:
        values = random.uniform(low, high, shape) + 1j * random.uniform(low, high, shape)
    elif dtype.is_floating:
        values = random.uniform(low, high, shape)
    else:
        values = random.integers(math.ceil(low), math.ceil(high), shape)
    return np.asarray(values).astype(spec.dtype)


def _judge_status(device: Device, case: Case) -> None:
    status, detail = 0, ""
    try:
        device.check(case.op, **specs_of(case))
    except AclError as error:
        status, detail = error.status, f": {error.detail}"
    if status != case.status:
        raise WrongStatus(
            f"expected status {describe_status(case.status)}, got {describe_status(status)}{detail}"
        ) from None


def _judge_fault(device: Device, case: Case) -> None:
    _judge_status(device, case)
    status = 0
    try:
        run_on(device, case, arrays_of(case))
    except LaunchFailed as error:
        status = getattr(error.__cause__, "status", 0)
    if status != case.fault:
        raise WrongStatus(
            f"expected the fault {describe_status(case.fault)}, got {describe_status(status)}"
        )


def _judge_values(
    case: Case, before: dict[str, Any], after: dict[str, Any], expected: dict[str, Any]
) -> None:
    for name, value in expected.items():
        if name not in case.args:
            raise KeyError(f"the reference of {case.op} gives {name}, which is no parameter")
        if name in after and value is not None:
            _judge_output(name, after[name], value)
    written = {id(before[name]) for name in expected if name in before}
    for name, value in before.items():
        if id(value) not in written:
            _judge_output(f"{name}, which should not change", after[name], _each(Exact, value))


def _judge_output(name: str, got: Any, want: Any) -> None:
    if want is UNSPECIFIED or got is None:
        return
    if isinstance(got, list):
        for index, (member, wanted) in enumerate(zip(got, want, strict=True)):
            _judge_output(f"{name}[{index}]", member, wanted)
    elif isinstance(want, Holds):
        if not want.test(widened(got)):
            raise AssertionError(f"{name} fails the test: {want.description}")
    elif isinstance(want, Exact):
        _judge_exactly(name, got, np.asarray(want.values))
    else:
        close = want if isinstance(want, Close) else Close(want)
        assert_close(
            got,
            close.values,
            dtype=close.dtype or as_dtype(got.dtype),
            cube_math_type=close.cube_math_type,
            reduction_length=close.reduction_length,
            scale=close.scale,
            name=name,
        )


def _judge_exactly(name: str, got: Array, want: Array) -> None:
    if fields := got.dtype.names:
        got, want = got[fields[0]], want[fields[0]]
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a complex value loses its imaginary part, as it should
        want = want.astype(got.dtype)
    if got.shape != want.shape or got.tobytes() != want.tobytes():
        assert_close(got, want, rtol=0, atol=0, name=name)
