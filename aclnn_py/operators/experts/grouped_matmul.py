"""GroupedMatmul: a product for each group of rows or of terms. All versions are one kernel."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array, DType
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.experts.group_products import (
    Extras,
    natural_dtype,
    product_of,
    refuse_unemulated,
)
from aclnn_py.operators.experts.groups import (
    BY_ROWS,
    BY_TERMS,
    Groups,
    Tensors,
    check_groups,
    output_shapes,
    spans,
)
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import NOTHING, Launch
from aclnn_py.operators.kit.numerics import store
from aclnn_py.operators.kit.outputs import Output
from aclnn_py.operators.kit.refusal import device_fault
from aclnn_py.operators.kit.signatures import declare
from aclnn_py.operators.kit.storage import (
    as_int4,
    decoding,
    is_flipped,
    matrix_reader,
    require_tiles,
)

_NOTE = "an offset; on the 950, 8-bit and 4-bit floats, and integers times int4"


class _Reserved(NamedTuple):
    """The hints change no result, and the lists must be empty."""

    tuning_config: Shape | None = None
    quant_group_size: int = 0
    activation_input: Tensors | None = None
    activation_quant_scale: Tensors | None = None
    activation_quant_offset: Tensors | None = None
    activation_feature_out: Tensors | None = None
    dyn_quant_scale_out: Tensors | None = None


class _Outputs(NamedTuple):
    y: Tensors = ()
    out: Tensors = ()


def _unpacked(groups: Groups) -> Groups:
    return groups._replace(
        x=tuple(map(as_int4, groups.x)), weight=tuple(map(as_int4, groups.weight))
    )


def _rule(
    chip: Chip, groups: Groups, extras: Extras, reserved: _Reserved
) -> dict[str, list[Output]]:
    groups = _unpacked(groups)
    outputs = [Output(shape, natural_dtype(groups, extras)) for shape in output_shapes(groups)]
    return dict.fromkeys(_Outputs._fields, outputs)


def _check_tiles(weight: TensorArg) -> None:
    require_tiles(weight)
    outer, inner = weight.shape[:-3:-1] if is_flipped(weight) else weight.shape[-2:]
    width = 256 // weight.dtype.bits
    checks.require(
        not (outer % 16 or inner % width),
        f"{weight.name} is {weight}; in FRACTAL_NZ it must be whole tiles of (16, {width})",
    )


def _plan(
    takes: Sequence[DType],
    is_nz: bool,
    chip: Chip,
    groups: Groups,
    extras: Extras,
    reserved: _Reserved,
    outputs: _Outputs,
) -> Launch:
    groups, outs = _unpacked(groups), outputs.y or outputs.out
    given = [each[0].name for each in reserved[2:] if each and not each[0].is_empty]
    checks.require(not given, f"{given and given[0]} is reserved; pass no tensor")
    refuse_unemulated(chip, groups, extras)
    check_groups(chip, groups, outs)
    product = product_of(chip, groups, extras, outs)
    checks.require_dtype((*takes, dt.INT4), groups.x[0])
    for weight in groups.weight:
        if weight.format.is_nz:
            _check_tiles(weight)
        else:
            checks.require(not is_nz, f"{weight.name} is {weight.format}; it must be FRACTAL_NZ")
    hint = (reserved.tuning_config or (0,))[0]
    message = f"tuningConfig starts with {hint}; that must be a number of rows that x has"
    checks.require(0 <= hint <= max(x.shape[0] for x in groups.x), message)
    if all(out.is_empty for out in outs):
        return NOTHING
    weights, matrix_of = (
        matrix_reader(groups.weight[0]) if groups.is_stacked else (groups.weight, None)
    )
    *by_column, row_scale, _ = extras.lists()
    listed = groups.group_list if isinstance(groups.group_list, TensorArg) else None

    def kernel(
        xs: list[Array], matrices: Any, ends: Any, by_row: list[Array], *rest: list[Array]
    ) -> None:
        *others, ys = rest
        for number, x, terms, rows, y in _pieces(
            groups, xs, ys, groups.group_list if ends is None else ends
        ):
            if y.size and not x.size and groups.split == BY_TERMS:
                y[...] = 0
            elif y.size:
                weight = (
                    matrix_of(matrices, number)
                    if matrix_of
                    else matrices[number % len(matrices)][terms]
                )
                own = [
                    (each[0] if groups.is_stacked else each)[number] if each else None
                    for each in others
                ]
                result = product(
                    x.reshape(y.size // y.shape[-1], -1),
                    weight,
                    *own,
                    by_row[0][rows] if by_row else None,
                )
                store(y, result.reshape(y.shape))

    reads = groups.x, weights, listed, row_scale, *by_column
    launch = Launch(kernel, reads, (outs,), fills_outputs=True, needs_workspace=True)
    return decoding(launch)


def _pieces(
    groups: Groups, xs: list[Array], ys: list[Array], group_list: Any
) -> Iterator[tuple[int, Array, slice, slice, Array]]:
    """For each group: its number, its x, its part of a shared weight, its rows, and its output."""
    whole = slice(None)
    if len(xs) > 1 or not groups.listed or groups.split < BY_ROWS:
        if groups.has_one_output:
            ys = np.split(ys[0], np.cumsum([len(x) for x in xs[:-1]]))
        yield from (
            (number, x, whole, whole, y) for number, (x, y) in enumerate(zip(xs, ys, strict=True))
        )
        return
    total = xs[0].shape[groups.split == BY_TERMS]
    for number, part in spans(group_list, groups.group_list_type, total, groups.number):
        if groups.split == BY_ROWS:
            yield (
                number,
                xs[0][part],
                whole,
                part,
                ys[0][part] if groups.has_one_output else ys[number],
            )
        elif groups.has_one_output:
            yield number, xs[0][:, part], part, whole, ys[0][number]
        elif part.stop - part.start == groups.weight[number].shape[0]:
            yield number, xs[0][:, part], whole, whole, ys[number]
        else:
            raise device_fault(f"groupList gives group {number} other terms than its weight has")


def _declare(
    name: str, dtypes: Sequence[DType] = (*dt.FLOATS, dt.INT8), *, is_nz: bool = False
) -> None:
    plan = functools.partial(_plan, dtypes, is_nz)
    declare(name, (Groups, Extras, _Reserved, _Outputs), _rule, plan, dtypes, "main", note=_NOTE)


_declare("aclnnGroupedMatmul", (*dt.HALVES, dt.INT8))
_declare("aclnnGroupedMatmulV2")
_declare("aclnnGroupedMatmulV3")
_declare("aclnnGroupedMatmulV4")
_declare("aclnnGroupedMatmulV5")
_declare("aclnnGroupedMatmulWeightNz", (*dt.HALVES, dt.INT8), is_nz=True)
