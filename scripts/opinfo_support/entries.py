"""Choose OpInfo entries, and run each in a process of its own."""

from __future__ import annotations

import collections
import fnmatch
import functools
import gc
import importlib
import inspect
import multiprocessing
import os
import tempfile
import warnings
from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import IO, Any

import torch
import torch_npu  # noqa: F401
from torch.testing._internal.common_methods_invocations import op_db

from aclnn_py.operators.kit.registry import find_operator, operator_names
from opinfo_support.samples import Outcome, judge
from opinfo_support.verdicts import Result, Verdict


def select(patterns: Sequence[str]) -> list[Any]:
    """The entries whose names, with or without their variant, match a pattern; all for none."""

    def matches(entry: Any, pattern: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for name in (entry.name, entry.full_name))

    for pattern in patterns:
        if not any(matches(entry, pattern) for entry in op_db):
            raise ValueError(f"no OpInfo entry matches {pattern!r}")
    return [entry for entry in op_db if any(matches(entry, each) for each in patterns or ["*"])]


def run_isolated(
    entry: Any, timeout: float, backward: bool = False, dtype: str = "float32"
) -> Result:
    """A fork confines a crash or a device fault, and resets torch_npu's warn-once messages."""
    dtypes = entry.supported_backward_dtypes("cpu") if backward else entry.supported_dtypes("cpu")
    if getattr(torch, dtype) not in dtypes:
        return Result(entry.full_name, Verdict.NO_SAMPLES)
    _warm_up()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with receiver, tempfile.NamedTemporaryFile("r", errors="replace") as log:
        child = context.Process(target=_child, args=(entry, backward, dtype, log, sender))
        child.start()
        sender.close()
        try:
            if not receiver.poll(timeout):
                return Result(entry.full_name, Verdict.CRASHED, f"no end after {timeout:g} s")
            result: Result = receiver.recv()
        except EOFError:
            child.join()
            log.seek(0)
            last_words = " ".join(log.read()[-300:].split())
            return Result(entry.full_name, Verdict.CRASHED, f"exit {child.exitcode}: {last_words}")
        finally:
            child.kill()
            child.join()
    return result


@functools.cache
def _warm_up() -> None:
    """What each fork would otherwise do anew, at more cost than most entries' own work."""
    inspect.stack()  # OpInfo's samples look at it
    importlib.import_module("aclnn_py.emulator.dropin.bridge")
    for name in operator_names():
        find_operator(name)
    gc.freeze()


def _child(entry: Any, backward: bool, dtype: str, log: IO[str], sender: Connection) -> None:
    sink = os.open(log.name, os.O_WRONLY | os.O_APPEND)
    os.dup2(sink, 1)
    os.dup2(sink, 2)
    warnings.simplefilter("always")
    torch.set_num_threads(1)
    torch.npu.conv.allow_hf32 = False
    torch.manual_seed(0)
    samples = entry.sample_inputs("cpu", getattr(torch, dtype), requires_grad=backward)
    outcomes = [judge(entry, sample, dtype, log) for sample in samples]
    sender.send(_summary(entry.full_name, outcomes))


def _summary(name: str, outcomes: Sequence[Outcome]) -> Result:
    if not outcomes:
        return Result(name, Verdict.NO_SAMPLES)
    weights = list(Verdict)
    number, worst = min(enumerate(outcomes), key=lambda pair: weights.index(pair[1].verdict))
    return Result(
        name,
        worst.verdict,
        f"sample {number}: {worst.detail}" if worst.detail else "",
        dict(collections.Counter(outcome.verdict.value for outcome in outcomes)),
        sorted({operator for outcome in outcomes for operator in outcome.operators}),
        sorted({outcome.missing for outcome in outcomes if outcome.missing}),
        [outcome.detail for outcome in outcomes if outcome.verdict is Verdict.WRONG],
    )
