"""The arguments of attention for training, and the sizes that follow from them."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from aclnn_py.abi.layout import Shape
from aclnn_py.operators.attention.layouts import Sizes, sizes_of
from aclnn_py.operators.attention.masks import UNLIMITED
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg

_TRAINING_LAYOUTS = ("BNSD", "BSND", "BSH", "SBH", "TND")
# pseType: whether the shift is added before or after scaling, or holds the slopes of ALiBi.
AFTER_SCALING, BEFORE_SCALING, SLOPES, SLOPES_OF_ROOTS = range(4)
# A shift may hold only this many last rows of a causal bias that depends on the distance alone.
COMPRESSED_SHIFT_ROWS = 1024
# Each row's maximum and sum are repeated to fill a 32-byte block.
STATISTIC_COPIES = 8


class Call(NamedTuple):
    query: TensorArg
    key: TensorArg
    value: TensorArg
    head_num: int
    input_layout: str
    query_rope: TensorArg | None = None
    key_rope: TensorArg | None = None
    pse_shift: TensorArg | None = None
    drop_mask: TensorArg | None = None
    # Reserved: the chip does not read it.
    padding_mask: TensorArg | None = None
    atten_mask: TensorArg | None = None
    sink: TensorArg | None = None
    d_scale_q: TensorArg | None = None
    d_scale_k: TensorArg | None = None
    d_scale_v: TensorArg | None = None
    prefix: Shape | None = None
    actual_seq_q_len: Shape | None = None
    actual_seq_kv_len: Shape | None = None
    q_start_idx: Shape | None = None
    kv_start_idx: Shape | None = None
    scale_value: float = 1.0
    keep_prob: float = 1.0
    pre_tokens: int = UNLIMITED
    next_tokens: int = UNLIMITED
    inner_precise: int = 0
    sparse_mode: int = 0
    pse_type: int = BEFORE_SCALING
    softmax_layout: str | None = ""
    # Only for 8-bit floats.
    out_dtype: int = 0
    # Of the dropout that the V4 forms draw themselves.
    seed: int = 0
    offset: int = 0

    @property
    def is_packed(self) -> bool:
        return self.input_layout == "TND"

    def sizes(self) -> tuple[Sizes, Sizes, Sizes]:
        """Those of query, key and value."""
        layout = self.input_layout
        message = f"inputLayout is {layout!r}; it must be {checks.one_of(_TRAINING_LAYOUTS)}"
        checks.require(layout in _TRAINING_LAYOUTS, message)
        query = sizes_of(self.query, layout, self.head_num)
        key_heads = max(sizes_of(self.key, layout, 1).size // max(query.size, 1), 1)
        return query, sizes_of(self.key, layout, key_heads), sizes_of(self.value, layout, key_heads)

    def lengths(self) -> list[tuple[int, int]]:
        """The numbers of queries and keys in each sequence."""
        query, key, _ = self.sizes()
        if not self.is_packed:
            return [(query.length, key.length)] * query.batch
        return list(
            zip(_steps(self.actual_seq_q_len), _steps(self.actual_seq_kv_len), strict=False)
        )


def _steps(ends: Shape | None) -> list[int]:
    """A list of ends may be padded with zeros."""
    return [max(end - start, 0) for start, end in itertools.pairwise((0, *(ends or ())))]


class Results(NamedTuple):
    softmax_max_out: TensorArg
    softmax_sum_out: TensorArg
    attention_out_out: TensorArg
    # Reserved: the chip does not write it.
    softmax_out_out: TensorArg | None = None


class Saved(NamedTuple):
    dy: TensorArg
    softmax_max: TensorArg
    softmax_sum: TensorArg
    attention_in: TensorArg
    # Reserved: the chip does not read it.
    softmax_in: TensorArg | None = None
    d_scale_dy: TensorArg | None = None
    d_scale_o: TensorArg | None = None


class Gradients(NamedTuple):
    dq_out: TensorArg
    dk_out: TensorArg
    dv_out: TensorArg
    dq_rope_out: TensorArg | None = None
    dk_rope_out: TensorArg | None = None
    dsink_out: TensorArg | None = None
    # Reserved: the chip does not write it.
    dpse_out: TensorArg | None = None
