"""The largest and smallest elements, and where they are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import DType
from aclnn_py.operators.kit.sampling.case import Case, TensorCase
from aclnn_py.operators.kit.sampling.cases import (
    INF,
    INVALID,
    NAN,
    RANK_9,
    accepted,
    nulls,
    refused,
    relabelled,
    retyped,
    shape_of,
    sweep,
    tensor,
    tensor_of,
    valid,
)
from aclnn_py.operators.kit.sampling.catalog import samples
from aclnn_py.operators.kit.sampling.expected import Arguments, Exact, Expected, Reference
from aclnn_py.operators.kit.sampling.loops import fold, folded_shape
from aclnn_py.operators.reductions.samples.sums import over_dims, reduction

Picker = Callable[[list[Any]], Any]
AWKWARD = [[1, NAN, 5, NAN], [2, 2, -INF, -INF], [INF, 0, INF, 0]]


def _place(best: Picker) -> Picker:
    def first_nan_or_best(values: list[Any]) -> int:
        nans = [i for i, value in enumerate(values) if value != value]
        return nans[0] if nans else values.index(best(values))

    return first_nan_or_best


def _value(best: Picker) -> Picker:
    return lambda values: values[_place(best)(values)]


def picking(pickers: Mapping[str, Picker], dim: str = "", keep: str = "") -> Reference:
    """The reference whose outputs, by name, are picked from each group of elements."""

    def reference(call: Arguments) -> Expected:
        if not call.self.size:
            return {}
        dims = call[dim] if dim else []
        dims = dims if isinstance(dims, list) else [dims]
        kept = bool(keep and call[keep])
        return {name: Exact(fold(call.self, dims, kept, pick)) for name, pick in pickers.items()}

    return reference


def over_everything(outputs: Sequence[str], dtypes: Sequence[DType]) -> Iterator[Case]:
    def make(x: TensorCase) -> Case:
        return valid(self=x, **{name: tensor((), x.spec.acl_dtype) for name in outputs})

    base = make(tensor(()))
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype)), dtypes)
    yield base
    yield accepted(base, "NaN", self=tensor_of(AWKWARD))
    yield accepted(base, "empty", self=tensor((0, 2)))
    yield from nulls(base, "self", *outputs)
    yield refused(base, "rank 9", self=tensor(RANK_9))
    yield refused(base, "the wrong shape", self=tensor((2,)), **{outputs[0]: tensor((2,))})


def one_dim(keep_name: str, outputs: Mapping[str, str], **others: Any) -> Callable[..., Case]:
    """A maker of calls along one dim. An output has the dtype given for it, or else self's."""

    def make(x: TensorCase, dim: int, keep: bool = False) -> Case:
        shape = folded_shape(shape_of(x), [dim], keep)
        results = {name: tensor(shape, own or x.spec.acl_dtype) for name, own in outputs.items()}
        return valid(
            f"{shape_of(x)} along {dim}", self=x, dim=dim, **{keep_name: keep}, **results, **others
        )

    return make


def along_one_dim(
    make: Callable[..., Case], outputs: Mapping[str, str], dtypes: Sequence[DType]
) -> Iterator[Case]:
    base = make(tensor((2, 3, 4)), 1)
    yield from sweep(lambda dtype: make(tensor((2, 5), dtype), -1), dtypes)
    yield base
    yield make(tensor((3, 2)), 0, True)
    yield make(tensor(()), -1)
    yield make(tensor((0, 3)), 1)
    yield make(tensor_of(AWKWARD), 1)
    yield from nulls(base, "self", *outputs)
    yield refused(base, "dim out of range", dim=-4)
    yield refused(make(tensor(RANK_9), 0), "rank 9")
    for name, dtype in outputs.items():
        yield refused(base, f"{name}'s shape", **{name: tensor((2, 3), dtype or "float32")})


def _declare(best: Picker, whole: str, over: str, with_indices: str, index_only: str) -> None:
    @samples(whole, picking({"out": _value(best)}))
    def whole_cases(chip: Chip) -> Iterator[Case]:
        yield from over_everything(["out"], dt.ORDERED)

    @samples(over, picking({"out": _value(best)}, "dim", "keepDim"))
    def over_cases(chip: Chip) -> Iterator[Case]:
        make = reduction(("dim", "keepDim"), "out")
        yield from sweep(lambda dtype: make(tensor((2, 3), dtype), [1]), dt.ORDERED)
        yield from over_dims(make, "dim")
        yield make(tensor_of(AWKWARD), [1])
        yield refused(make(tensor((3, 0)), [1]), "an empty dim")
        yield refused(make(tensor((2, 3)), [1, -1]), "a dim twice")
        yield refused(make(tensor((2,)), [0], out="float16"), "out's dtype")

    both = {"out": _value(best), "indices": _place(best)}

    @samples(with_indices, picking(both, "dim", "keepdim"))
    def with_indices_cases(chip: Chip) -> Iterator[Case]:
        outputs = {"out": "", "indices": "int64"}
        dtypes = (*dt.FLOATS, dt.INT64, dt.BOOL, *([dt.INT32] if chip.is_950 else []))
        yield from along_one_dim(one_dim("keepdim", outputs), outputs, dtypes)
        yield retyped(
            one_dim("keepdim", outputs)(tensor((2, 3)), 1), INVALID, "out's dtype", out="float16"
        )

    @samples(index_only, picking({"out": _place(best)}, "dim", "keepdim"))
    def index_cases(chip: Chip) -> Iterator[Case]:
        dtypes = (*dt.NUMBERS, dt.UINT16) if chip.is_950 and best is max else dt.NUMBERS
        make = one_dim("keepdim", {"out": "int64"})
        yield from along_one_dim(make, {"out": "int64"}, dtypes)
        yield accepted(make(tensor((5,)), 0), "int32", out=tensor((), "int32"))
        yield (accepted if best is max else refused)(make(tensor((3, 0)), 1), "an empty dim")
        if best is min:
            yield retyped(make(tensor((5,)), 0), INVALID, "a float index", out="float32")
            yield relabelled(make(tensor((5,)), 0), self="FRACTAL_NZ")


_declare(max, "aclnnMax", "aclnnAmax", "aclnnMaxDim", "aclnnArgMax")
_declare(min, "aclnnMin", "aclnnAmin", "aclnnMinDim", "aclnnArgMin")

_BOTH = {"minOut": _value(min), "maxOut": _value(max)}


@samples("aclnnAminmaxAll", picking(_BOTH))
def aminmax_all(chip: Chip) -> Iterator[Case]:
    yield from over_everything(list(_BOTH), dt.ORDERED)


@samples("aclnnAminmaxDim", picking(_BOTH, "dim", "keepDim"))
def aminmax_dim(chip: Chip) -> Iterator[Case]:
    outputs = dict.fromkeys(_BOTH, "")
    make = one_dim("keepDim", outputs)
    yield from along_one_dim(make, outputs, dt.ORDERED)
    yield refused(make(tensor((3, 0)), 1), "an empty dim")


@samples("aclnnAminmax", picking(_BOTH, "dim", "keepDim"))
def aminmax(chip: Chip) -> Iterator[Case]:
    make = reduction(("dim", "keepDim"), *_BOTH)
    base = make(tensor((2, 3, 2)), [0, 2], True)
    yield from sweep(lambda dtype: make(tensor((2, 3), dtype), [1]), dt.ORDERED)
    yield base
    yield make(tensor((0, 3)), [1])
    yield from nulls(base, "self", "dim", *_BOTH)
    yield refused(base, "maxOut's dtype", maxOut=tensor((1, 3, 1), "float16"))
    yield refused(make(tensor((0, 3)), [0, 1]), "empty, with two dims")
