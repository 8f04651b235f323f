"""A case as strict JSON, which casejson.py reads."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.abi.formats import Format
from aclnn_py.abi.specs import Scalar, TensorSpec
from aclnn_py.conformance.casejson import SPEC_FIELDS, VERSION
from aclnn_py.conformance.datafiles import DataFile, has_data_files
from aclnn_py.operators.kit.sampling.case import Case, TensorCase


def case_to_json(case: Case) -> dict[str, Any]:
    """Strict JSON, from which `case_from_json` makes the same call on the same data."""
    return {
        "version": VERSION if case.fault or has_data_files(case) else 1,
        "op": case.op,
        "soc": case.soc,
        "args": {name: _encoded(value) for name, value in case.args.items()},
        "status": int(case.status),
        **({"fault": int(case.fault)} if case.fault else {}),
        "values": case.values,
        "why": case.why,
        "seed": case.seed,
    }


def _encoded(value: Any) -> Any:
    if isinstance(value, TensorCase):
        return _encoded_tensor(value)
    if isinstance(value, np.generic):
        value = Scalar(value, value.dtype)
    if isinstance(value, Scalar):
        return {"value": _encoded(value.value), "dtype": value.acl_dtype.name}
    if isinstance(value, list | tuple | range):
        return [_encoded(member) for member in value]
    if isinstance(value, complex):
        return {"real": _encoded(value.real), "imag": _encoded(value.imag)}
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Format):
        return value.name
    if value is None or isinstance(value, str | int):
        return value
    return as_dtype(value).name


def _encoded_tensor(tensor: TensorCase) -> dict[str, Any]:
    spec = tensor.spec
    record = {"shape": [*spec.shape], "dtype": spec.acl_dtype.name, "format": spec.format.name}
    layout: dict[str, Any] = {}
    if spec != TensorSpec(spec.shape, spec.acl_dtype, spec.format):
        layout = {name: _encoded(getattr(spec, name)) for name in SPEC_FIELDS[3:]}
    file = tensor.data.path.name if isinstance(tensor.data, DataFile) else None
    contents = {
        "data": None if tensor.data is None or file else _encoded_data(tensor),
        "file": file,
        "between": tensor.between and _encoded(np.asarray(tensor.between, object).tolist()),
        "same_as": tensor.same_as,
    }
    return record | layout | {key: each for key, each in contents.items() if each is not None}


def _encoded_data(tensor: TensorCase) -> Any:
    exact = np.asarray(tensor.data, tensor.spec.dtype if tensor.spec.acl_dtype.is_integer else None)
    if exact.dtype.kind == "b":
        exact = exact.view(np.uint8)  # A mask of millions must fit a file.
    nested = exact.reshape(tensor.spec.shape).tolist()
    is_plain = exact.dtype.kind in "iuf" and np.isfinite(exact).all()
    return nested if is_plain else _encoded(nested)
