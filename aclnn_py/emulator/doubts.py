"""Warnings that hold for any operator, once its checks have accepted a call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from aclnn_py.abi.chips import Chip
from aclnn_py.abi.signature import parameter_kind
from aclnn_py.operators.kit.launch import Launch, tensors_in
from aclnn_py.operators.kit.record import Record
from aclnn_py.operators.kit.refusal import chip_may_differ


def warn_of_doubts(operator: Record, chip: Chip, values: Sequence[Any], launch: Launch) -> None:
    name = operator.signature.name
    if operator.unlisted_on == chip.family:
        chip_may_differ(
            f"the vendor's page does not list the {chip.family} for {name}, so that chip may lack "
            "its kernel"
        )
    if not launch.refusal and (unwritten := _unwritten(operator, values, launch)):
        chip_may_differ(
            f"{name} accepts this call but leaves {' and '.join(unwritten)} unwritten, so the "
            "result is whatever the memory held before"
        )


def _unwritten(operator: Record, values: Sequence[Any], launch: Launch) -> list[str]:
    """The outputs with elements that the caller asked for and will not get."""
    written = tensors_in(launch.writes)
    outputs = [value for value, role in zip(values, operator.roles, strict=True) if role == "out"]
    if outputs == written:
        return []
    for parameter, mask in zip(operator.signature.parameters, values, strict=True):
        if parameter_kind(parameter.ctype) == "bool_array" and len(mask or ()) == len(outputs):
            outputs = [out if wanted else None for out, wanted in zip(outputs, mask, strict=True)]
    handles = {tensor.handle for tensor in written}
    missing = [tensor for tensor in tensors_in(outputs) if tensor.handle not in handles]
    # A None among the writes stands for an output that is NULL, or that a flag has turned off.
    turned_off = launch.writes.count(None) - outputs.count(None)
    names = [tensor.name for tensor in missing if not tensor.is_empty]
    return names if len(names) > turned_off else []
