"""How a grouped product's tensors fall into groups.

Each of x, weight and out is one tensor for all groups, or a list with a tensor for each.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.indexing.positions import in_range
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.axes import length_along
from aclnn_py.operators.kit.refusal import Refusal, device_fault
from aclnn_py.operators.kit.storage import is_flipped, is_transposed

Tensors: TypeAlias = Sequence[TensorArg]

UNSPLIT, BY_ROWS, BY_TERMS = -1, 0, 2
ENDS, SIZES, PAIRS = range(3)


class Groups(NamedTuple):
    """The arguments that decide the shapes, by the vendor's names."""

    x: Tensors
    weight: Tensors
    group_list: TensorArg | Shape | None = None
    split_item: int = 0
    # The first version lacks it, and goes by the numbers of tensors.
    group_type: int | None = None
    group_list_type: int = ENDS

    @property
    def has_one_output(self) -> bool:
        return self.split_item > 1

    @property
    def split(self) -> int:
        if self.group_type is not None:
            return self.group_type
        return UNSPLIT if len(self.x) == len(self.weight) and not self.has_one_output else BY_ROWS

    @property
    def is_stacked(self) -> bool:
        """Whether the weights are one tensor of matrices."""
        return self.split == BY_ROWS and len(self.weight) == 1

    @property
    def listed(self) -> int:
        given = self.group_list
        return length_along(given, 0) if isinstance(given, TensorArg) else len(given or ())

    @property
    def number(self) -> int:
        if self.split == BY_TERMS and self.has_one_output:
            return self.listed
        return self.weight[0].shape[0] if self.is_stacked else len(self.weight)


def output_shapes(groups: Groups) -> list[Shape]:
    xs, weights = groups.x, groups.weight
    for name, tensors in (("x", xs), ("weight", weights)):
        checks.require(tensors, f"{name} is an empty list; it needs a tensor")
    checks.require_rank(range(2, 7), *xs, *weights)
    rows, widths = xs[0].shape[0], [weight.shape[-1] for weight in weights]
    if groups.split == BY_TERMS:
        return (
            [(groups.number, rows, widths[0])]
            if groups.has_one_output
            else [(rows, n) for n in widths]
        )
    if groups.has_one_output:
        return [(sum(x.shape[0] for x in xs), widths[0])]
    if len(xs) == len(weights):
        return [(*x.shape[:-1], width) for x, width in zip(xs, widths, strict=True)]
    ends = groups.group_list
    if not isinstance(ends, tuple) or len(ends) != len(weights):
        raise Refusal("an output for each weight needs an x for each, or groupList as an array")
    return [(end - start, n) for start, end, n in zip((0, *ends), ends, widths, strict=False)]


def check_groups(chip: Chip, groups: Groups, outs: Tensors) -> None:
    xs, weights, split = groups.x, groups.weight, groups.split
    checks.require(
        groups.split_item in range(4), f"splitItem is {groups.split_item}; it must be in 0..3"
    )
    checks.require(
        split in (UNSPLIT, BY_ROWS, BY_TERMS), f"groupType is {split}; it must be -1, 0 or 2"
    )
    shapes = output_shapes(groups)
    most = 1024 if chip.is_950 else 128
    checks.require(len(weights) <= most, f"weight has {len(weights)} tensors; the limit is {most}")
    if split == UNSPLIT:
        fits = len(xs) == len(weights) and not groups.has_one_output
    elif split == BY_ROWS:
        fits = len(xs) in (1, len(weights)) and (groups.has_one_output or len(xs) < len(weights))
    else:
        fits = len(xs) == 1 and groups.has_one_output == (len(weights) == 1)
    checks.require(
        fits and len(outs) == len(shapes),
        f"x, weight and out have {len(xs)}, {len(weights)} and {len(outs)} tensors, which does not "
        f"go with groupType {split} and splitItem {groups.split_item}. One output takes splitItem "
        "2 or 3, and an output for each x takes groupType -1",
    )
    checks.require_rank((xs[0].rank if split == UNSPLIT else 2,), *xs)
    checks.require_rank((3 if groups.is_stacked else 2,), *weights)
    checks.require_plain_format(*xs, *outs)
    _check_matrices(chip, groups)
    for shape, out in zip(shapes, outs, strict=True):
        checks.require_shape(shape, out)
    _check_list(chip, groups)


def _check_matrices(chip: Chip, groups: Groups) -> None:
    xs, weights = groups.x, groups.weight
    if groups.split == BY_TERMS:
        message = "with groupType 2, x must be a transposed view, as x.t() gives"
        checks.require(is_transposed(xs[0]) or xs[0].is_empty, message)
        pairs = [(xs[0], sum(weight.shape[0] for weight in weights))]
    else:
        checks.require(
            not any(map(is_flipped, xs)), "x may be a transposed view only with groupType 2"
        )
        pairs = [(x, weight.shape[-2]) for x, weight in zip(itertools.cycle(xs), weights)]
    for x, terms in pairs:
        checks.require(
            x.shape[-1] == terms, f"{x.name} is {x.shape}, but its weight has {terms} rows"
        )
    kinds = {(is_flipped(each), each.shape[-1] * groups.has_one_output) for each in weights}
    checks.require(
        len(kinds) == 1,
        "the weights must all be transposed or none, and for one output equally wide",
    )
    for tensor in () if chip.is_950 else (*xs, *weights):
        inner = tensor.shape[-1 - is_flipped(tensor)]
        message = f"{tensor.name} is {tensor.shape}; the 910B's inner axis ends at 65535"
        checks.require(inner <= 65535, message)


def _check_list(chip: Chip, groups: Groups) -> None:
    given, kind = groups.group_list, groups.group_list_type
    kinds = (ENDS, SIZES, PAIRS) if groups.split == BY_ROWS and not chip.is_950 else (ENDS, SIZES)
    checks.require(
        kind in kinds, f"groupListType is {kind}; here it must be {checks.one_of(kinds)}"
    )
    if not groups.listed:
        is_needed = groups.split != UNSPLIT and len(groups.x) == 1
        checks.require(not is_needed, "x is one tensor for all groups, so groupList is needed")
        return
    most = 1024 if isinstance(given, TensorArg) else 128
    message = (
        f"groupList has {groups.listed} entries for {groups.number} groups; {most} is the most"
    )
    checks.require(groups.number == groups.listed <= most, message)
    if isinstance(given, TensorArg):
        checks.require_dtype((dt.INT64,), given)
        checks.require_shape((groups.number, 2) if kind == PAIRS else (groups.number,), given)
        return
    assert given is not None
    sizes, total = np.diff(given, prepend=0).tolist(), groups.x[0].shape[groups.split == BY_TERMS]
    if len(groups.x) == 1:
        fits = min(sizes) >= 0 and given[-1] == total
    else:
        fits = sizes == [x.shape[0] for x in groups.x]
    checks.require(fits, f"groupList is {list(given)}; it must rise through the ends of x's groups")


def spans(group_list: Any, kind: int, total: int, count: int) -> list[tuple[int, slice]]:
    """Each group's number, and its part of an axis of length `total`. They may leave a rest."""
    entries = np.asarray(group_list)
    numbers, sizes = entries.T if kind == PAIRS else (np.arange(len(entries)), entries)
    sizes = np.diff(sizes, prepend=0) if kind == ENDS else sizes
    if sizes.min() < 0 or sizes.max() > total or sizes.sum() > total:
        meaning = "ends" if kind == ENDS else "sizes"
        raise device_fault(
            f"groupList holds {meaning} (groupListType {kind}), which give groups of {sizes.min()} "
            f"to {sizes.max()} and {sizes.sum()} in all, but there are {total} to share out"
        )
    ends = np.cumsum(sizes).tolist()
    rows = zip(in_range(numbers, count, "groupList").tolist(), [0, *ends], ends, strict=False)
    return [(number, slice(start, end)) for number, start, end in rows]
