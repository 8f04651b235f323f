"""Layouts by letter: Batch, Sequence, N heads of size D, H for N * D, T for packed tokens."""

from __future__ import annotations

from typing import NamedTuple

from aclnn_py.abi.dtypes import Array
from aclnn_py.abi.layout import Shape
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg


class Sizes(NamedTuple):
    """Packed tokens count as one sample."""

    batch: int
    heads: int
    length: int
    size: int

    def shape_in(self, layout: str) -> Shape:
        letters = dict(zip("BNSD", self, strict=True), H=self.heads * self.size, T=self.length)
        return tuple(letters[letter] for letter in layout)


def sizes_of(tensor: TensorArg, layout: str, heads: int, status: int = checks.INVALID) -> Sizes:
    """`heads` counts only where the layout has H. The caller checks that they divide it."""
    message = f"{tensor.name} is {tensor.shape}; its axes must be {layout}"
    checks.require(tensor.rank == len(layout), message, status)
    found = dict(zip(layout.replace("T", "S"), tensor.shape, strict=True))
    if "H" in found:
        found |= {"N": heads, "D": found["H"] // max(heads, 1)}
    return Sizes(*(found.get(letter, 1) for letter in "BNSD"))


def heads_first(array: Array, layout: str, heads: int) -> Array:
    """A view as (B, N, S, D)."""
    if "H" in layout:
        array = array.reshape(*array.shape[:-1], heads, array.shape[-1] // heads)
    letters = layout.replace("H", "ND").replace("T", "S")
    if "B" not in letters:
        array, letters = array[None], f"B{letters}"
    return array.transpose([letters.index(letter) for letter in "BNSD"])
