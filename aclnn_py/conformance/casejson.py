"""Reads one case from a JSON object. docs/bring-up/case-files.md describes the fields."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from aclnn_py.abi.chips import parse_chip
from aclnn_py.abi.dtypes import as_dtype
from aclnn_py.abi.formats import as_format
from aclnn_py.abi.headers import bundled_index
from aclnn_py.abi.layout import element_range
from aclnn_py.abi.names import did_you_mean, exact_match, is_misspelling
from aclnn_py.abi.signature import Signature, parameter_kind
from aclnn_py.abi.specs import Scalar, TensorSpec, as_int
from aclnn_py.abi.status import Status
from aclnn_py.binding import values
from aclnn_py.conformance.datafiles import data_file, has_data_files
from aclnn_py.conformance.runner import element_count
from aclnn_py.operators.kit.registry import find_operator, operator_names
from aclnn_py.operators.kit.sampling.case import MAX_ELEMENTS, Case, TensorCase

# The newest. It adds a case's `fault` and a tensor's `file`, and is written only for those.
VERSION = 2

FindSignature: TypeAlias = Callable[[str], Signature | None]

_CASE_FIELDS = ("version", "op", "soc", "args", "status", "values", "why", "seed", "basis")
SPEC_FIELDS = ("shape", "dtype", "format", "strides", "offset", "storage_shape")
_TENSOR_FIELDS = (*SPEC_FIELDS, "data", "file", "between", "same_as")
_NOT_FINITE = ("nan", "inf", "-inf", "+inf", "infinity", "-infinity")
_MEMBER_KINDS = {
    "tensor_list": "tensor",
    "scalar_list": "scalar",
    "int_array": "int",
    "float_array": "float",
    "bool_array": "bool",
}
_MEMBER_TYPES = {"int": "int64_t", "float": "float", "bool": "bool"}


class FieldError(ValueError):
    """What is wrong with one field, such as "args.self.dtype"."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"field {field}: {problem}")


class NotEmulated(FieldError):
    """A case names an operator that we lack, rather than misspelling one."""

    def __init__(self, name: str) -> None:
        super().__init__("op", f"{_shown(name)} is neither emulated nor installed")
        self.name = name


def emulated_signature(name: str) -> Signature | None:
    operator = find_operator(name)
    return operator.signature if operator else None


def case_from_json(
    record: Any, find_signature: FindSignature = emulated_signature, folder: Path | None = None
) -> Case:
    """The case that a JSON object describes. A ValueError names the field at fault.

    `folder` is where its data files are.
    """
    if not isinstance(record, dict):
        raise ValueError(f"a case must be a JSON object, not {_shown(record)}")
    with in_field("version"):
        version = _integer(record.get("version", 1))
        if not 1 <= version <= VERSION:
            raise ValueError(f"this aclnn_py reads version 1 or {VERSION}, not {version}")
    # In version 1, `fault` is anybody's note. With no version, a number there is not taken for one.
    has_fault = version > 1 or ("version" not in record and type(record.get("fault")) is int)
    fields = (*_CASE_FIELDS, "fault") if has_fault else _CASE_FIELDS
    for key in record.keys() - set(fields):
        # Other fields are people's own notes, but a misspelt one must not be dropped in silence.
        if hint := did_you_mean(key, fields):
            raise FieldError(key, f"it is unknown{hint}")
    _require(record, ("op", "args", "status"), "")
    with in_field("op"):
        signature = signature_named(_text(record["op"]), find_signature)
    with in_field("soc"):
        soc = None if record.get("soc") is None else parse_chip(_soc_name(record["soc"])).soc
    with in_field("status"):
        status = _status(record["status"])
    with in_field("fault"):
        fault = _status(_optional(record, "fault", 0)) if has_fault else 0
        if fault and status:
            raise ValueError("a call that is refused does not run, so its status must be 0")
    with in_field("values"):
        judge_values = _boolean(_optional(record, "values", False))
    with in_field("why"):
        why = _text(_optional(record, "why", ""))
    with in_field("seed"):
        seed = as_int("it", _integer(_optional(record, "seed", 0)), 0)
    args = _arguments(signature, record["args"])
    args = {name: _with_files(f"args.{name}", value, folder) for name, value in args.items()}
    is_run = judge_values and not status
    if is_run or fault:
        _check_storage(args)
    case = Case(signature.name, args, status, why, soc, is_run, seed, fault)
    if fault and element_count(case) > MAX_ELEMENTS:
        raise FieldError("fault", f"the case is too large to run: over {MAX_ELEMENTS:,} elements")
    if record.get("version") == 1 and has_data_files(case):
        raise FieldError("version", f"a tensor's file needs version {VERSION}")
    return case


def _with_files(field: str, value: Any, folder: Path | None) -> Any:
    """`_tensor` leaves a file's name as the data."""
    if isinstance(value, list):
        return [_with_files(f"{field}[{at}]", each, folder) for at, each in enumerate(value)]
    if not isinstance(value, TensorCase) or not isinstance(value.data, str):
        return value
    with in_field(f"{field}.file"):
        return replace(value, data=data_file(folder, value.data, value.spec))


def signature_named(name: str, find_signature: FindSignature) -> Signature:
    signature = find_signature(name) or find_signature(exact_match(name, operator_names()) or name)
    if signature is not None:
        return signature
    declared = {*bundled_index().names(), *operator_names()}
    if known := exact_match(name, declared):
        raise NotEmulated(known)
    if re.fullmatch(r"aclnn[A-Z]\w{1,100}", name, re.ASCII) and not is_misspelling(name, declared):
        raise NotEmulated(name)
    hint = did_you_mean(name, declared)
    raise ValueError(f"{_shown(name)} is neither emulated nor installed{hint}")


def _arguments(signature: Signature, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise FieldError("args", f"it must be an object, not {_shown(given)}")
    names = [parameter.name for parameter in signature.parameters]
    _refuse_unknown(given, names, "args.", f"the parameters of {signature.name}")
    _require(given, [name for name in names if not name.endswith("Optional")], "args.")
    args: dict[str, Any] = {}
    for name, ctype in signature.parameters:
        args[name] = argument_from_json(
            f"args.{name}", parameter_kind(ctype), ctype, given.get(name)
        )
        _check_alias(name, args)
    return args


def argument_from_json(field: str, kind: str, ctype: str, value: Any) -> Any:
    with in_field(field):
        if value is None and ctype.endswith("*"):
            return None
        if kind == "tensor":
            return _tensor(field, value)
        if kind == "scalar":
            return _scalar(field, value)
        if member_kind := _MEMBER_KINDS.get(kind):
            member_type = _MEMBER_TYPES.get(member_kind, "*")
            return [
                argument_from_json(f"{field}[{index}]", member_kind, member_type, member)
                for index, member in enumerate(_list(value))
            ]
        plain: Any
        if ctype in ("aclDataType", "aclFormat"):
            plain = value if isinstance(value, str) else _integer(value)
        else:
            plain = {"int": _integer, "float": _real, "bool": _boolean}.get(kind, _text)(value)
        values.converter_for(ctype)("it", plain)
        return plain


def _tensor(field: str, value: Any) -> TensorCase:
    if not isinstance(value, dict):
        raise ValueError(f"it must be a tensor (an object) or null, not {_shown(value)}")
    _refuse_unknown(value, _TENSOR_FIELDS, f"{field}.", "the fields of a tensor")
    _require(value, ("shape", "dtype"), f"{field}.")
    readers: dict[str, Callable[[Any], Any]] = {
        "dtype": lambda name: as_dtype(_text(name)),
        "format": as_format,
        "offset": _size,
        "data": _numbers,
        "file": _text,
        "between": _bounds,
        "same_as": _text,
    }
    read = {}
    for key, member in value.items():
        if member is not None or key in ("shape", "dtype"):
            with in_field(f"{field}.{key}"):
                reader: Callable[[Any], Any] = readers.get(key, _sizes)
                read[key] = reader(member)
    spec = TensorSpec(**{key: read[key] for key in SPEC_FIELDS if key in read})
    if "data" in read and "file" in read:
        raise ValueError("it has both data and a file")
    if "data" in read:
        with in_field(f"{field}.data"):
            _check_data(read["data"], spec)
    if "between" in read:
        with in_field(f"{field}.between"):
            _check_bounds(read["between"], spec)
    return TensorCase(
        spec, read.get("data", read.get("file")), read.get("between"), read.get("same_as")
    )


def _check_data(data: Any, spec: TensorSpec) -> None:
    array = np.asarray(data, object)
    flat = array.reshape(-1).tolist()
    if list in set(map(type, flat)):
        raise ValueError("its rows differ in length")
    is_laid_out = not flat or array.shape in (spec.shape, (len(flat),))
    if len(flat) != math.prod(spec.shape) or not is_laid_out:
        raise ValueError(f"it has shape {[*array.shape]}, not {[*spec.shape]}")
    for member in set(flat):
        if spec.acl_dtype.is_integer or isinstance(member, complex) or abs(member) > 1e308:
            Scalar(member, spec.acl_dtype)  # refuses what the dtype cannot hold


def _check_bounds(bounds: tuple[float, float], spec: TensorSpec) -> None:
    (low, high), dtype = bounds, spec.acl_dtype
    if not dtype.is_floating and not dtype.is_complex:
        if math.ceil(low) >= math.ceil(high):
            raise ValueError(f"no whole number is at least {low} and below {high}")
        for extreme in (math.ceil(low), math.ceil(high) - 1):
            as_int("a bound", extreme)
            if dtype.is_integer:
                Scalar(extreme, dtype)  # refuses what the dtype cannot hold


def _check_storage(args: dict[str, Any]) -> None:
    """Only a case that runs needs memory behind each view."""
    for name, value in args.items():
        for member in value if isinstance(value, list) else [value]:
            if isinstance(member, TensorCase) and 0 not in (spec := member.spec).shape:
                needed = element_range(spec.shape, spec.strides, spec.offset)[1]
                if needed > math.prod(spec.storage_shape):
                    problem = f"it is too small to run the case: the view needs {needed} elements"
                    raise FieldError(f"args.{name}.storage_shape", problem)


def _check_alias(name: str, args: dict[str, Any]) -> None:
    field, value = f"args.{name}.same_as", args[name]
    if isinstance(value, list) and any(getattr(member, "same_as", None) for member in value):
        raise FieldError(field, "a member of a list cannot have it")
    if isinstance(value, TensorCase) and value.same_as is not None:
        twin = args.get(value.same_as)
        if value.same_as == name or not isinstance(twin, TensorCase):
            raise FieldError(field, f"{_shown(value.same_as)} is not an earlier tensor parameter")
        if twin.same_as is not None:
            raise FieldError(field, f"{value.same_as} is itself {twin.same_as}; name that one")
        if twin.spec != value.spec:
            raise FieldError(field, f"{value.same_as} has another shape, dtype or layout")


def _scalar(field: str, value: Any) -> Any:
    if not isinstance(value, dict) or "real" in value:
        number = _number(value)
        values.as_scalar("it", number)
        return number
    _refuse_unknown(value, ("value", "dtype"), f"{field}.", "the fields of a scalar")
    _require(value, ("value", "dtype"), f"{field}.")
    with in_field(f"{field}.dtype"):
        dtype = as_dtype(_text(value["dtype"]))
    with in_field(f"{field}.value"):
        return Scalar(_number(value["value"]), dtype)


def _status(value: Any) -> int:
    if isinstance(value, str):
        name = value.strip().upper().removeprefix("ACLNN_").removeprefix("ERR_")
        if name in Status.__members__:
            return int(Status[name])
        value = int(name) if name.isdecimal() else value
    return as_int("it", _integer(value), 0, 2**31 - 1)


def _soc_name(value: Any) -> str:
    return "950" if value == 950 else _text(value)


def _number(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() == {"real", "imag"}:
        return complex(_real(value["real"]), _real(value["imag"]))
    return value if isinstance(value, bool) else _real(value)


def _numbers(value: Any) -> Any:
    if not isinstance(value, list):
        return _number(value)
    is_plain = set(map(type, value)) <= {bool, int, float}
    return value if is_plain else [_numbers(member) for member in value]


def _real(value: Any) -> float:
    if isinstance(value, str) and value.strip().lower() in _NOT_FINITE:
        return float(value)
    if not isinstance(value, int | float):
        raise ValueError(f"it must be a number, not {_shown(value)}")
    return value


def _bounds(value: Any) -> tuple[float, float]:
    bounds = [_real(member) for member in _list(value)]
    if len(bounds) != 2 or not 0 <= bounds[1] - bounds[0] < 1e308:
        raise ValueError("it must be two finite numbers, the lower one first")
    return bounds[0], bounds[1]


def _integer(value: Any) -> int:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise ValueError(f"it must be a whole number, not {_shown(value)}")
    return value


def _size(value: Any) -> int:
    return as_int("it", _integer(value), 0)


def _sizes(value: Any) -> list[int]:
    return [as_int(f"item {at}", _integer(each), 0) for at, each in enumerate(_list(value))]


def _boolean(value: Any) -> bool:
    if not isinstance(value, int) or value not in (0, 1):
        raise ValueError(f"it must be true or false, not {_shown(value)}")
    return bool(value)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"it must be text, not {_shown(value)}")
    return value


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"it must be a list, not {_shown(value)}")
    return value


def _optional(record: dict[str, Any], key: str, default: Any) -> Any:
    return default if record.get(key) is None else record[key]


def _require(record: dict[str, Any], keys: Collection[str], prefix: str) -> None:
    for key in keys:
        if key not in record:
            raise FieldError(prefix + key, "it is missing")


def _refuse_unknown(record: dict[str, Any], known: Collection[str], prefix: str, what: str) -> None:
    for key in record:
        if key not in known:
            hint = did_you_mean(key, known) or f": {', '.join(known)}"
            raise FieldError(prefix + key[:60], f"it is not among {what}{hint}")


@contextlib.contextmanager
def in_field(name: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        raise FieldError(name, str(error).removeprefix("it: ")) from None


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
