"""Samples of the packing of scales and offsets."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from aclnn_py.abi.chips import Chip
from aclnn_py.operators.kit.sampling.case import Case
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    TILING,
    accepted,
    nulls,
    refused,
    relabelled,
    reshaped,
    retyped,
    tensor,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected


def _packed(call: Arguments) -> Expected:
    fractions, exponents = np.frexp(call.scale)
    cut = np.rint if getattr(call, "roundMode", 0) else np.trunc
    scales = np.ldexp(cut(fractions * 2048) / 2048, exponents).astype(np.float32)
    offsets = 0 if call.offset is None else np.rint(call.offset).clip(-256, 255).astype(np.int64)
    return {"out": Exact(scales.view(np.uint32).astype(np.int64) + offsets % 512 * 2**37 + 2**46)}


def _cases(chip: Chip, **mode: int) -> Iterator[Case]:
    base = valid(
        "",
        scale=tensor(40),
        offset=tensor(40, between=(-300, 300)),
        **mode,
        out=tensor(40, "int64"),
    )
    yield base
    yield accepted(base, "no offset", offset=None, out=tensor(40, "uint64"))
    yield reshaped(base, 0, "one scale", scale=(1,))
    yield reshaped(base, 0, "one offset", offset=(1,))
    yield reshaped(base, 0, scale=(1, 40), offset=(1, 40), out=(1, 40))
    yield reshaped(base, 0 if chip.is_950 else INVALID, scale=(2, 40), out=(2, 40))
    yield from nulls(base, "scale")
    yield retyped(base, scale="float16")
    yield retyped(base, out="int32")
    yield relabelled(base, scale="NCL")
    yield reshaped(base, scale=())
    yield reshaped(base, offset=(3,))
    yield reshaped(base, TILING, out=(3,))
    if mode:
        yield accepted(base, "rounded", roundMode=1)
        yield refused(base, "an unknown rounding", roundMode=2)


samples("aclnnTransQuantParamV2", _packed)(_cases)
samples("aclnnTransQuantParamV3", _packed)(lambda chip: _cases(chip, roundMode=0))
