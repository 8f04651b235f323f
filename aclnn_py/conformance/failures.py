"""The call behind an AclError, as a case file."""

from __future__ import annotations

import contextlib
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.binding.errors import AclError, FailedCall
from aclnn_py.binding.tensor import Tensor
from aclnn_py.conformance.casefile import case_line
from aclnn_py.conformance.casejson import emulated_signature
from aclnn_py.conformance.datafiles import with_data_in
from aclnn_py.operators.kit.sampling.case import Case, TensorCase


def save_failure(error: AclError, call: FailedCall, path: str | os.PathLike[str]) -> None:
    ours = emulated_signature(call.signature.name)
    signature = ours if ours and ours.is_called_like(call.signature) else call.signature
    args: dict[str, Any] = {}
    firsts: dict[int, str] = {}
    for (name, _), value in zip(signature.parameters, call.arguments, strict=True):
        is_alias = isinstance(value, Tensor) and firsts.setdefault(id(value), name) != name
        if is_alias:
            args[name] = TensorCase(value.spec, same_as=firsts[id(value)])
        else:
            args[name] = _described(value, with_data=call.was_accepted)
    chip = chip_from_soc(call.soc)
    case = Case(signature.name, args, error.status, soc=chip and chip.soc, values=False)
    if call.was_accepted:
        case = with_data_in(Path(path).parent, replace(case, status=0, fault=error.status))
    Path(path).write_text(case_line(case, observed=str(error)), "ascii")


def _described(value: Any, with_data: bool) -> Any:
    if isinstance(value, list | tuple):
        return [_described(member, with_data) for member in value]
    if isinstance(value, TensorSpec):
        return TensorCase(value)
    if not isinstance(value, Tensor):
        return value.tolist() if getattr(value, "ndim", 0) else value
    if with_data and not value.dtype.names and not value.spec.format.is_private:
        with contextlib.suppress(AclError):  # a chip may answer nothing after a fault
            return TensorCase(value.spec, value.numpy())
    return TensorCase(value.spec)
