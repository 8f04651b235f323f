"""Cases as JSON, one object a line."""

from __future__ import annotations

from typing import Any

from aclnn_py.binding.specs import Scalar, TensorSpec
from aclnn_py.tools.conformance.case import Case, TensorCase


def case_from_json(record: dict[str, Any]) -> Case:
    args = {name: _argument(value) for name, value in record["args"].items()}
    values = record.get("values", False)
    return Case(record["op"], args, record["status"], record.get("why", ""), record["soc"], values)


def _argument(value: Any) -> Any:
    if isinstance(value, list):
        return [_argument(member) for member in value]
    if not isinstance(value, dict):
        return value
    return Scalar(**value) if "value" in value else TensorCase(TensorSpec(**value))
