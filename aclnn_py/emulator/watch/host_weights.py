"""In a preflight, large weights are not filled on the host, so that they take no memory there.

Their values would be dropped on the way to the device anyway.
"""

from __future__ import annotations

import functools
import os
import re
import zipfile
from collections.abc import Callable
from typing import Any

from aclnn_py.emulator.watch import journal

# As in sketch.py, which would import NumPy.
_SMALL = 1 << 20
# The Hugging Face cache links its files to blobs that are named by their hashes.
_CHECKPOINT = re.compile(rb"(\.safetensors|model[^/]*\.bin|/blobs/[0-9a-f]+)$")
_CASTS = {"half": "float16", "bfloat16": "bfloat16", "float": "float32"}


def leave_unfilled(torch: Any) -> None:
    parameter = torch.nn.Parameter

    def is_large(tensor: Any) -> bool:
        is_plain = type(tensor) in (torch.Tensor, parameter) and tensor.layout is torch.strided
        return bool(is_plain and tensor.is_cpu and tensor.nbytes > _SMALL)

    def filling(fill: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(fill)
        def unless_large(tensor: Any, *args: Any, **named: Any) -> Any:
            return _noted(tensor) if is_large(tensor) else fill(tensor, *args, **named)

        return unless_large

    def is_weight(tensor: Any) -> bool:
        """Module.to and its kin turn gradients off."""
        if type(tensor) is parameter:
            return not torch.is_grad_enabled()
        return not tensor.requires_grad and _is_in_checkpoint(tensor.data_ptr())

    @functools.wraps(move := torch.Tensor.to)
    def to(tensor: Any, *args: Any, **named: Any) -> Any:
        given = (*args, *named.values())
        dtype = next((each for each in given if isinstance(each, torch.dtype)), tensor.dtype)
        if dtype != tensor.dtype and is_large(tensor) and is_weight(tensor):
            tensor = _noted(torch.empty_like(tensor, dtype=dtype))
        return move(tensor, *args, **named)

    def casting(method: str, dtype: Any) -> Callable[..., Any]:
        plain = getattr(torch.Tensor, method)
        return lambda weight, **named: plain(weight, **named) if named else to(weight, dtype)

    for name in ("normal_", "uniform_"):
        setattr(torch.Tensor, name, filling(getattr(torch.Tensor, name)))
    for name in ("copy_", "fill_", "zero_"):
        setattr(parameter, name, filling(getattr(torch.Tensor, name)))
    for method, dtype in _CASTS.items():
        setattr(parameter, method, casting(method, getattr(torch, dtype)))
    torch.nn.init._no_grad_trunc_normal_ = filling(torch.nn.init._no_grad_trunc_normal_)
    torch.Tensor.to, torch.load = to, _mapping(torch.load)


def _is_in_checkpoint(address: int) -> bool:
    """Whether it lies in a file of weights that is mapped."""
    with open("/proc/self/maps", "rb") as maps:
        spans = (line.split()[0].split(b"-") for line in maps if _CHECKPOINT.search(line))
        return any(int(start, 16) <= address < int(end, 16) for start, end in spans)


def _noted(tensor: Any) -> Any:
    journal.note("guessed", "weights", cause="large tensors on the host were left unfilled")
    return tensor


def _mapping(load: Callable[..., Any]) -> Callable[..., Any]:
    """A checkpoint that is mapped is read only where it is touched."""

    @functools.wraps(load)
    def mapped(f: Any, *args: Any, **named: Any) -> Any:
        if isinstance(f, str | os.PathLike) and os.path.isfile(f) and zipfile.is_zipfile(f):
            named["mmap"] = True
        return load(f, *args, **named)

    return mapped
