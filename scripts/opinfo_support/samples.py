"""Run one sample on the CPU and on the emulated chip, and judge it."""

from __future__ import annotations

import re
from typing import IO, Any, NamedTuple

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from opinfo_support import host_copies
from opinfo_support.verdicts import Verdict

# For float32, ten times tighter than PyTorch's own comparison of a device with the CPU. For the
# others, four units in the last place of 1.
TOLERANCES = {"float32": 1e-4, "float16": 2**-8, "bfloat16": 2**-5}

_CALL = re.compile(r"^\[aclnn-py\] (acl\w+)(?:\(.*?\)| launch) -> (\d+)(.*)", re.MULTILINE)
_NOT_EMULATED = re.compile(r"(?:(aclnn\w+)\W+)?([^\n:]*?) ?is not emulated")
_ABSENT = re.compile(r"(acl\w+) or \w+ not in libopapi")
_FALLBACK = re.compile(r"([\w:.]+)'? is not (?:currently supported on the NPU|supported by NPU)")
_CHECK_STATUSES = ("161001", "161002", "561000", "561103")
_ONLY_MOVING = re.compile(r"aclnn(Cast|Inplace(Copy|Zero|One|FillScalar|FillTensor))")
# PyTorch wants these entries' other tensors on the host, whatever the input's device.
_HOST_ARGUMENTS = ("tensor_split",)
_SVDS = ("svd", "linalg.svd")


class Outcome(NamedTuple):
    verdict: Verdict
    detail: str = ""
    operators: tuple[str, ...] = ()
    missing: str = ""


def judge(entry: Any, sample: Any, dtype: str, log: IO[str]) -> Outcome:
    """`log` is where this process's stderr goes, and so the emulator's trace."""
    try:
        expected = _call(entry, sample, "cpu")
    except Exception as error:
        return Outcome(Verdict.NO_SAMPLES, f"the CPU rejects it: {_first_line(error)}")
    log.read()
    try:
        with host_copies.recording() as record:
            actual = _call(entry, sample, "npu")
        torch.npu.synchronize()
        actual = tree_map(lambda each: each.cpu() if torch.is_tensor(each) else each, actual)
        if entry.name in _SVDS and not sample.input.requires_grad:
            actual, expected = (_svd_invariants(each, entry.name) for each in (actual, expected))
    except Exception as error:
        return _failure(error, log.read())
    text = log.read()
    operators = tuple(name for name, _, _ in _CALL.findall(text))
    difference = _difference(actual, expected, TOLERANCES[dtype])
    if difference and dtype != "float32" and _is_unrounded(entry, sample, dtype, actual, expected):
        difference = ""
    if difference:
        is_random = entry.has_nondeterministic_output or _draws_random_numbers(entry, sample)
        if not is_random or _layouts(actual) != _layouts(expected):
            return Outcome(Verdict.WRONG, difference, operators)
    if fallback := _FALLBACK.search(text):
        return Outcome(Verdict.ON_CPU, fallback[1], operators)
    if fetcher := host_copies.fetching_operator(record):
        return Outcome(Verdict.ON_CPU, f"{fetcher}, with no warning", operators)
    if difference or entry.has_nondeterministic_output:
        return Outcome(Verdict.RANDOM, "", operators)
    computes = not all(_ONLY_MOVING.fullmatch(name) for name in operators)
    return Outcome(Verdict.RIGHT if computes else Verdict.NO_COMPUTING, "", operators)


def _is_unrounded(entry: Any, sample: Any, dtype: str, actual: Any, expected: Any) -> bool:
    """The CPU rounds some sums after each term, so its float32 result is right too."""
    try:
        precise = _call(entry, sample, "cpu", widened=getattr(torch, dtype))
        rounded = tree_map(
            lambda a, b: a.to(b.dtype) if torch.is_tensor(a) else a, precise, expected
        )
    except Exception:
        return False
    return not _difference(actual, rounded, TOLERANCES[dtype])


def _call(entry: Any, sample: Any, device: str, widened: Any = None) -> Any:
    others = "cpu" if entry.name in _HOST_ARGUMENTS else device
    first = tree_map(lambda each: _copy_to(each, device, widened), sample.input)
    rest = sample.args, sample.kwargs
    args, kwargs = tree_map(lambda each: _copy_to(each, others, widened), rest)
    result = entry(first, *args, **kwargs)
    leaves = _differentiable((first, args, kwargs))
    return _gradients(sample.output_process_fn_grad(result), leaves) if leaves else result


def _differentiable(value: Any) -> list[Any]:
    return [each for each in tree_leaves(value) if torch.is_tensor(each) and each.requires_grad]


def _gradients(result: Any, leaves: list[Any]) -> list[Any]:
    outputs = _differentiable(result)
    if not outputs:
        return []
    weights = [
        torch.linspace(1, 2, out.numel()).bfloat16().reshape(out.shape).to(out.dtype).to(out.device)
        for out in outputs
    ]
    return list(torch.autograd.grad(outputs, leaves, weights, materialize_grads=True))


def _copy_to(value: Any, device: str, widened: Any) -> Any:
    """A tensor keeps its strides and its place in its storage. `widened` becomes float32."""
    if isinstance(value, torch.dtype) and value == widened:
        return torch.float32
    if isinstance(value, str | torch.device) and str(value) == "cpu":
        return device
    if not torch.is_tensor(value):
        return value
    if value.layout != torch.strided:
        return value.to(device, copy=True)
    stored = value.untyped_storage().nbytes() // value.element_size()
    storage = value.detach().as_strided((stored,), (1,), 0).to(device, copy=True)
    storage = storage.float() if value.dtype == widened else storage
    copy = storage.as_strided(value.shape, value.stride(), value.storage_offset())
    return copy.detach().requires_grad_(value.requires_grad)


def _failure(error: Exception, log: str) -> Outcome:
    calls = _CALL.findall(log)
    operators = tuple(name for name, _, _ in calls)
    refusals = [call for call in calls if call[1] != "0"]
    if refusals:
        name, status, message = refusals[-1]
        detail = f"{name}: {status}{message}"
        if "is not emulated" in message:
            what = message.partition(": ")[2].partition(" is not emulated")[0]
            missing = name if what == name else f"{name}: {what}"
            return Outcome(Verdict.NOT_EMULATED, missing, operators, missing)
        checked = status in _CHECK_STATUSES and f"{name} launch" not in log
        return Outcome(Verdict.CHIP_REFUSES if checked else Verdict.WRONG, detail, operators)
    if unknown := _NOT_EMULATED.search(str(error)):
        missing = unknown[1] or unknown[2].strip()
        return Outcome(Verdict.NOT_EMULATED, missing, operators, missing)
    if absent := _ABSENT.search(str(error)):
        return Outcome(Verdict.NOT_EMULATED, absent[1], operators, absent[1])
    # torch_npu marks the failures of the library under it.
    ours = re.search(r"error code is|call \w+ failed", str(error))
    verdict = Verdict.WRONG if ours else Verdict.TORCH_NPU_REJECTS
    return Outcome(verdict, _first_line(error), operators)


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def _difference(actual: Any, expected: Any, tolerance: float) -> str:
    if isinstance(expected, str):
        return "" if actual == expected else f"{actual!r} is not {expected!r}"
    try:
        # Values come first, so that a known difference of dtypes cannot hide wrong ones.
        for check_dtype in (False, True):
            options = {"equal_nan": True, "check_dtype": check_dtype}
            torch.testing.assert_close(
                actual, expected, **_tolerances(expected, tolerance), **options
            )
    except (AssertionError, TypeError) as error:
        return " ".join(str(error).split())[:300]
    return ""


def _svd_invariants(factors: Any, name: str) -> tuple[Any, ...]:
    """The factors' signs are free. Their product is not, and they must be orthonormal."""
    u, s, vh = factors
    vh = vh.mT if name == "svd" else vh
    rank = s.shape[-1]
    return s, (u[..., :rank] * s[..., None, :]) @ vh[..., :rank, :], u.mT @ u, vh @ vh.mT


def _tolerances(expected: Any, tolerance: float) -> dict[str, float]:
    def is_exact(value: Any) -> bool:
        return torch.is_tensor(value) and not (value.is_floating_point() or value.is_complex())

    tolerance = 0.0 if all(map(is_exact, tree_leaves(expected))) else tolerance
    return {"rtol": tolerance, "atol": tolerance}


def _layouts(value: Any) -> list[object]:
    return [(each.shape, each.dtype) for each in tree_leaves(value) if torch.is_tensor(each)]


class _GeneratorWatch(TorchDispatchMode):  # type: ignore[misc]
    """Looks around each operator, because OpInfo's random entries restore the generator."""

    drew = False

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        before = torch.get_rng_state()
        result = func(*args, **(kwargs or {}))
        self.drew |= not torch.equal(before, torch.get_rng_state())
        return result


def _draws_random_numbers(entry: Any, sample: Any) -> bool:
    watch = _GeneratorWatch()
    with watch:
        _call(entry, sample, "cpu")
    return watch.drew
