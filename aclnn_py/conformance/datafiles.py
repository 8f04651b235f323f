"""A tensor's contents in a .npy file beside its case file. Pickles are never read or written."""

from __future__ import annotations

import hashlib
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.operators.kit.sampling.case import MAX_ELEMENTS, Case, TensorCase

_NUMBERS = "biufc"


@dataclass(frozen=True)
class DataFile:
    """Stands for a tensor's `data`, and is read only when the case runs."""

    path: Path

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(_mapped(self.path), dtype)


def data_file(folder: Path | None, name: str, spec: TensorSpec) -> DataFile:
    """The file that a case names, or a ValueError if it cannot be that tensor's."""
    if folder is None:
        raise ValueError("only a case in a file can name one")
    path = Path(os.path.realpath(folder / name))
    if os.path.isabs(name) or not path.is_relative_to(os.path.realpath(folder)):
        raise ValueError(f"{name!r} lies outside the case file's folder")
    if not path.is_file():
        raise ValueError(f"there is no file {name!r} beside the case file")
    if math.prod(spec.shape) > MAX_ELEMENTS:
        raise ValueError(f"a tensor in a file may have {MAX_ELEMENTS:,} elements")
    try:
        array = _mapped(path)
    except Exception as error:  # NumPy's reader of headers raises many kinds
        raise ValueError(f"{name!r} is not a whole .npy file of numbers: {error}") from None
    if array.shape != spec.shape:
        raise ValueError(f"{name!r} has shape {[*array.shape]}, not {[*spec.shape]}")
    _require_held(name, array, spec)
    return DataFile(path)


def with_data_in(folder: Path, case: Case) -> Case:
    """The same case, with the data of each tensor written to a file that its contents name."""

    def moved(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(moved, value))
        if not isinstance(value, TensorCase) or value.data is None:
            return value
        array = np.asarray(value.data).reshape(value.spec.shape)
        if array.dtype.type.__module__ != "numpy":  # such as bfloat16, which float32 holds exactly
            array = array.astype(np.float32)
        digest = hashlib.sha256(f"{array.dtype}{array.shape}".encode() + array.tobytes())
        path = folder / f"{digest.hexdigest()[:16]}.npy"
        np.save(path, array, allow_pickle=False)
        return replace(value, data=DataFile(path))

    return replace(case, args={name: moved(value) for name, value in case.args.items()})


def has_data_files(case: Case) -> bool:
    return any(isinstance(tensor.data, DataFile) for tensor in case.tensors())


def _mapped(path: Path) -> Array:
    """Unlike np.load, this knows no other format. It refuses objects, and files cut short."""
    array: Array = np.lib.format.open_memmap(path, "r")  # type: ignore[no-untyped-call,unused-ignore]
    return array


def _require_held(name: str, array: Array, spec: TensorSpec) -> None:
    dtype, kind = spec.acl_dtype, array.dtype.kind
    is_whole = not dtype.is_floating and not dtype.is_complex
    kinds = "biu" if is_whole else "biuf" if dtype.is_floating else _NUMBERS
    if kind not in kinds or spec.dtype.names:
        raise ValueError(f"{name!r} holds {array.dtype}, which cannot be read as {dtype}")
    if is_whole and array.size and not np.can_cast(array.dtype, spec.dtype):
        limits = np.iinfo(spec.dtype) if dtype.is_integer else None
        low, high = (limits.min, limits.max) if limits else (0, 1)
        if int(array.min()) < low or int(array.max()) > high:
            raise ValueError(f"{name!r} has values that {dtype} cannot hold")
