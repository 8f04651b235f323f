"""Grouped products."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DTypeLike
from aclnn_py.operators.experts.samples.group_products import (
    ACTIVATIONS,
    grouped_product,
    in_int4,
    words,
)
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INVALID,
    changed,
    faulty,
    nulls,
    parameter_names,
    refused,
    shape_of,
    tensor,
    tensor_of,
    unemulated,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.encoded import in_nz

_K, _N = 32, 64
_ENDS = [2, 2, 5]


class _Form:
    """Makes the cases of one version, from the arguments of the latest."""

    def __init__(self, op: str) -> None:
        self.names = parameter_names(op)
        self.takes_array = op in ("aclnnGroupedMatmul", "aclnnGroupedMatmulV2")
        self.can_stack = op != "aclnnGroupedMatmul"
        self.is_nz = op.endswith("Nz")

    def each(self, dtype: DTypeLike, *shape: int, **options: Any) -> list[TensorCase]:
        """A tensor of this shape for each of the three groups."""
        return (
            [tensor((3, *shape), dtype, **options)]
            if self.can_stack
            else [tensor(shape, dtype, **options)] * 3
        )

    def ends(self, values: Any) -> Any:
        return values if self.takes_array else tensor_of(values, "int64")

    def __call__(self, why: str, dtype: Any = "float16", status: Any = 0, **args: Any) -> Case:
        usual = {
            "x": [tensor((5, _K), dtype)],
            "weight": self.weight(dtype),
            "groupList": self.ends(_ENDS),
            "splitItem": 2,
            "out": [tensor((5, _N), "int32" if dt.as_dtype(dtype) is dt.INT8 else dtype)],
            **args,
        }
        values = {
            name: usual.get(
                "out" if name == "y" else name.removesuffix("Optional"),
                None if name.endswith("Optional") else 0,
            )
            for name in self.names
        }
        return changed(valid(**values), status, why)

    def weight(self, dtype: DTypeLike) -> list[TensorCase]:
        return [in_nz((3, _K, _N), dtype)] if self.is_nz else self.each(dtype, _K, _N)


def _shape_cases(make: _Form) -> Iterator[Case]:
    def halves(*shapes: tuple[int, ...]) -> list[TensorCase]:
        return [tensor(shape, "float16") for shape in shapes]

    apart = {
        "x": halves((2, 1, 3), (1, 4, 5)),
        "weight": halves((3, 2), (5, 6)),
        "groupList": None,
        "groupType": -1,
        "splitItem": 0,
    }
    three, transposed = halves((_K, _N)) * 3, [tensor((5, _K), "float16", strides=(1, 5))]
    yield make("each by itself", **apart, bias=halves((2,), (6,)), out=halves((2, 1, 2), (1, 4, 6)))
    yield make("a weight each", weight=three)
    yield make("an x each", x=halves((2, _K), (0, _K), (3, _K)), weight=three)
    cut = {"weight": three, "splitItem": 1, "out": halves((2, _N), (0, _N), (3, _N))}
    yield make("an output each", status=INVALID * (not make.takes_array), **cut)
    yield make("no x", status=INVALID, x=[])
    yield make("a vector", status=INVALID, x=halves((_K,)))
    yield make("a batch", status=INVALID, x=halves((5, 1, _K)))
    yield make("an unknown splitItem", status=INVALID, splitItem=4)
    yield make("two xs for three weights", status=INVALID, x=halves((2, _K), (3, _K)), weight=three)
    yield make("one matrix for all", status=INVALID, weight=three[:1])
    yield make("too many weights", status=INVALID, weight=three * 342)
    yield make("a private x", status=INVALID, x=[tensor((5, _K), "float16", "FRACTAL_NZ")])
    yield make("a transposed x", status=INVALID, x=transposed)
    yield make("other terms", status=INVALID, x=halves((5, 3)))
    yield make("other widths", status=INVALID, weight=[*three[:2], *halves((_K, 3))])
    yield make("out's shape", status=INVALID, out=halves((4, _N)))
    yield make("no list", status=INVALID, groupList=None)
    yield make("too short a list", status=INVALID, groupList=make.ends([2, 5]))
    falling = make("falling ends", groupList=make.ends([3, 2, 5]))
    yield (refused if make.takes_array else faulty)(falling, "falling ends")
    if make.can_stack:
        by_terms = {"groupType": 2, "x": transposed, "groupList": make.ends([9, 9, _K])}
        stacked = {"weight": three[:1], "out": halves((3, 5, _N))}
        listed = {
            "weight": halves((9, 2), (0, 3), (_K - 9, 4)),
            "out": halves((5, 2), (5, 3), (5, 4)),
            "splitItem": 0,
        }
        yield make("by terms", **by_terms, **stacked)
        yield make("by terms, a weight each", **by_terms, **listed)
        yield make(
            "by terms, with a bias", status=INVALID, **by_terms, **stacked, bias=halves((_N,))
        )
        yield make("by terms, untransposed", status=INVALID, groupType=2, **stacked)
        yield make("by columns", status=INVALID, groupType=1)
        if not make.takes_array:
            yield faulty(
                make("", **{**by_terms, "groupList": make.ends([1, 2, _K])}, **listed),
                "terms of other weights",
            )


def _list_cases(chip: Chip, make: _Form) -> Iterator[Case]:
    pairs = {"groupList": make.ends([[2, 3], [0, 2], [1, 0]]), "groupListType": 2}
    yield make("sizes", groupList=make.ends([2, 0, 3]), groupListType=1)
    yield make("rows of no group stay", groupList=make.ends([1, 2, 3]))
    yield make("pairs", status=INVALID * chip.is_950, **pairs)
    yield make("a list in int32", status=INVALID, groupList=tensor_of(_ENDS, "int32"))
    yield make("a matrix of ends", status=INVALID, groupList=pairs["groupList"])
    yield make("a reserved list", status=INVALID, activationInput=[tensor(1)])
    yield make("an activation of floats", status=INVALID, actType=1)
    yield faulty(make("", groupListType=1), "ends taken for sizes")
    if "tuningConfigOptional" in make.names:
        yield make("a hint", tuningConfig=[2])
        yield make("a hint past x's rows", status=INVALID, tuningConfig=[6])


def _dtype_cases(chip: Chip, make: _Form) -> Iterator[Case]:
    def out(dtype: DTypeLike) -> list[TensorCase]:
        return [tensor((5, _N), dtype)]

    for dtype in dt.HALVES:
        factors = {
            name: make.each(dtype, _N, between=(1, 2))
            for name in ("antiquantScale", "antiquantOffset")
        }
        yield make(
            f"{dtype}", dtype, bias=make.each("float32" if dtype is dt.BFLOAT16 else dtype, _N)
        )
        yield make(f"{dtype} by int8", dtype, weight=make.weight("int8"), **factors)
    if not make.is_nz:
        yield make("float32", "float32", INVALID * (not make.can_stack))
    yield make(
        "a narrow bias", "bfloat16", INVALID * (not chip.is_950), bias=make.each("bfloat16", _N)
    )
    exact = [words(shape_of(each)) for each in make.each("int64", _N)]
    yield make("int8 into int32", "int8", bias=make.each("int32", _N))
    yield make("int8 into int8", "int8", bias=make.each("int32", _N), scale=exact, out=out("int8"))
    yield make("two floats", status=INVALID, weight=make.weight("bfloat16"))
    yield make("out's dtype", status=INVALID, out=out("float32"))
    yield make(
        "two dtypes in a list",
        status=INVALID,
        x=[tensor((2, _K), "float16"), tensor((0, _K)), tensor((3, _K))],
        weight=[tensor((_K, _N), "float16")] * 3,
    )
    yield make("a scale for floats", status=INVALID, scale=make.each("float32", _N))
    yield make("two biases", status=INVALID, bias=[tensor(_N, "float16")] * 2)
    yield make("the bias's shape", status=INVALID, bias=make.each("float16", 3))
    yield make("int8 weights alone", status=INVALID, weight=make.weight("int8"))
    yield make("int8 into float32", "int8", INVALID, out=out("float32"))
    yield make("a float bias for int32", "int8", INVALID, bias=make.each("float16", _N))
    yield make("no scale", "int8", INVALID, out=out("float16"))
    yield make(
        "a float scale for int8", "int8", INVALID, scale=make.each("float32", _N), out=out("int8")
    )
    yield unemulated(make("", "int8", offset=make.each("float32", _N)), "an offset")
    if "actType" not in make.names:
        return
    by_row, small = [tensor(5)], (0.01, 0.02)
    for activation in ACTIVATIONS:
        scaled = {"scale": make.each("float32", _N, between=small), "perTokenScale": by_row}
        yield make(
            f"activation {activation}", "int8", **scaled, actType=activation, out=out("float16")
        )
    narrow = {"scale": make.each("bfloat16", _N, between=small), "out": out("bfloat16")}
    yield make("a bias after the scale", "int8", **narrow, bias=make.each("bfloat16", _N))
    yield make(
        "a wide scale for bfloat16",
        "int8",
        INVALID * (not chip.is_950),
        scale=make.each("float32", _N),
        out=out("bfloat16"),
    )
    yield make("two lists of rows' scales", "int8", INVALID, **narrow, perTokenScale=by_row * 2)
    yield make("too few rows' scales", "int8", INVALID, **narrow, perTokenScale=[tensor(4)])
    if not make.is_nz:
        for blocks in (2, 3):
            factors = {
                name: make.each("float16", blocks, _N)
                for name in ("antiquantScale", "antiquantOffset")
            }
            packed = [in_int4(3, _K, _N)]
            yield make(
                f"int4 in {blocks} blocks", status=INVALID * (blocks == 3), weight=packed, **factors
            )


def _int4_cases(chip: Chip, make: _Form) -> Iterator[Case]:
    usual = {
        "weight": [in_int4(3, _K, _N)],
        "scale": [words((3, 2, _N))],
        "perTokenScale": [tensor(5)],
        "out": [tensor((5, _N), "float16")],
    }
    base = make("int8 by int4", "int8", **usual, bias=[tensor((3, _N))])
    if chip.is_950:
        yield unemulated(base, base.why)
        return
    yield base
    yield make("int4 by int4", x=[in_int4(5, _K)], **{**usual, "scale": [words((3, _N))]})
    yield refused(base, "no bias", biasOptional=None)
    yield refused(base, "a float32 result", out=[tensor((5, _N))])
    yield refused(base, "a float scale", scaleOptional=[tensor((3, 2, _N))])
    yield refused(base, "a 16-bit bias", biasOptional=[tensor((3, _N), "float16")])
    yield refused(base, "too few rows' scales", perTokenScaleOptional=[tensor(4)])


def _declare(op: str) -> None:
    @samples(op, grouped_product)
    def cases(chip: Chip) -> Iterator[Case]:
        make = _Form(op)
        yield from _dtype_cases(chip, make)
        yield from nulls(make(""), "x", "weight")
        if "actType" in make.names:
            yield from _list_cases(chip, make)
        if make.is_nz:
            yield make("transposed", weight=[in_nz((3, _K, _N), "float16", transposed=True)])
            yield make("plain weights", status=INVALID, weight=make.each("float16", _K, _N))
            yield make(
                "part of a tile",
                status=INVALID,
                x=[tensor((5, 8), "float16")],
                weight=[in_nz((3, 8, _N), "float16")],
            )
            yield make(
                "bad tiles",
                status=INVALID,
                weight=[tensor((3, _K, _N), "float16", "FRACTAL_NZ", strides=(4096, 128, 2))],
            )
            return
        yield from _shape_cases(make)
        if "actType" in make.names:
            yield from _int4_cases(chip, make)
        long = {"x": [tensor((5, 65536), "float16")], "weight": make.each("float16", 65536, _N)}
        yield replace(
            make("a long inner axis", status=INVALID * (not chip.is_950), **long), values=False
        )


_declare("aclnnGroupedMatmul")
_declare("aclnnGroupedMatmulV2")
_declare("aclnnGroupedMatmulV3")
_declare("aclnnGroupedMatmulV4")
_declare("aclnnGroupedMatmulV5")
_declare("aclnnGroupedMatmulWeightNz")
