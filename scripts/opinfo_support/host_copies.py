"""Notice when torch_npu fetches operands to compute on the CPU, which it may do with no warning."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import torch


def recording() -> Any:
    """Only the profiler sees the copies that an operator makes inside itself."""
    return torch.autograd.profiler.profile(record_shapes=True)


def fetching_operator(record: Any) -> str:
    """The first operator that copied floats to the host. Indices and lengths go there routinely."""
    events = record.kineto_results.experimental_event_tree()
    return next((event.name for event in events if _fetches([event])), "")


def _fetches(events: Iterable[Any]) -> bool:
    return any(_is_fetch(event) or _fetches(event.children) for event in events)


def _is_fetch(event: Any) -> bool:
    if event.name != "aten::copy_":
        return False
    target, source = event.extra_fields.inputs[:2]
    if target is None or source is None:
        return False
    inexact = source.dtype.is_floating_point or source.dtype.is_complex
    return bool(inexact and (source.device.type, target.device.type) == ("npu", "cpu"))
