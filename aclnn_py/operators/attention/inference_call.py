"""The arguments of attention for inference, and the sizes that follow from them."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from aclnn_py.abi.layout import Shape
from aclnn_py.operators.attention.layouts import Sizes, sizes_of
from aclnn_py.operators.attention.masks import UNLIMITED
from aclnn_py.operators.attention.options import present
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.checks import TILING

# After an underscore comes the layout of the output.
PLAIN_LAYOUTS = ("BSH", "BSND", "BNSD", "BNSD_BSND", "TND", "NSD")
NARROW_LAYOUTS = ("NTD", "NTD_TND", "BSH_BNSD", "BSND_BNSD")
LATENT_LAYOUTS = ("BSH_NBSD", "BSND_NBSD", "BNSD_NBSD", "TND_NTD")
_INFERENCE_LAYOUTS = (*PLAIN_LAYOUTS, *NARROW_LAYOUTS, *LATENT_LAYOUTS)


class Call(NamedTuple):
    query: TensorArg
    # A list has one tensor, or one for each sample.
    key: TensorArg | tuple[TensorArg, ...]
    value: TensorArg | tuple[TensorArg, ...]
    pse_shift: TensorArg | None = None
    atten_mask: TensorArg | None = None
    actual_seq_lengths: Shape | None = None
    actual_seq_lengths_kv: Shape | None = None
    block_table: TensorArg | None = None
    query_rope: TensorArg | None = None
    key_rope: TensorArg | None = None
    learnable_sink: TensorArg | None = None
    num_heads: int = 1
    scale_value: float = 1.0
    pre_tokens: int = UNLIMITED
    next_tokens: int = UNLIMITED
    input_layout: str = "BSH"
    # 0 for as many as the query has.
    num_key_value_heads: int = 0
    sparse_mode: int = 0
    inner_precise: int = 0
    block_size: int = 0
    softmax_lse_flag: bool = False
    pse_type: int = 0

    @property
    def keys(self) -> tuple[TensorArg, ...]:
        return self.key if isinstance(self.key, tuple) else (self.key,)

    @property
    def values(self) -> tuple[TensorArg, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)

    @property
    def layout(self) -> str:
        return self.input_layout.partition("_")[0]

    @property
    def out_layout(self) -> str:
        return self.input_layout.rpartition("_")[2]

    @property
    def is_packed(self) -> bool:
        return "T" in self.layout

    @property
    def is_paged(self) -> bool:
        return present(self.block_table) is not None

    @property
    def key_heads(self) -> int:
        return self.num_key_value_heads or self.num_heads

    def query_sizes(self) -> Sizes:
        message = (
            f"inputLayout is {self.input_layout!r}; it must be {checks.one_of(_INFERENCE_LAYOUTS)}"
        )
        checks.require(self.input_layout in _INFERENCE_LAYOUTS, message, TILING)
        return sizes_of(self.query, self.layout, self.num_heads, TILING)

    def cache_layout(self, cache: TensorArg) -> str:
        """In a paged cache, B counts the blocks and S the tokens of one."""
        return ("BSH" if cache.rank == 3 else "BNSD") if self.is_paged else self.layout

    def cache_sizes(self, cache: TensorArg) -> Sizes:
        if self.is_paged and cache.rank == 5:  # each head is cut into strips, as NZ is
            blocks, heads, strips, tokens, width = cache.shape
            return Sizes(blocks, heads, tokens, strips * width)
        return sizes_of(cache, self.cache_layout(cache), self.key_heads, TILING)

    def row_counts(self) -> list[int]:
        """The number of queries in each sequence. One query always counts."""
        query = self.query_sizes()
        if self.is_packed:
            return _steps(self.actual_seq_lengths)
        given = self.actual_seq_lengths if query.length > 1 else None
        return _for_each(given or (query.length,), query.batch)

    def key_counts(self) -> list[int]:
        if self.is_packed and not self.is_paged:
            return _steps(self.actual_seq_lengths_kv)
        whole = tuple(self.cache_sizes(each).length for each in self.keys)
        return _for_each(self.actual_seq_lengths_kv or whole, len(self.row_counts()))


def _steps(ends: Shape | None) -> list[int]:
    return [end - start for start, end in itertools.pairwise((0, *(ends or ())))]


def _for_each(lengths: Shape, batch: int) -> list[int]:
    return list(lengths * batch if len(lengths) == 1 else lengths[:batch])


class Quantization(NamedTuple):
    """Of an int8 cache, and of an int8 output."""

    # Those of key and value, stacked. The separate ones win.
    antiquant_scale: TensorArg | None = None
    antiquant_offset: TensorArg | None = None
    key_antiquant_scale: TensorArg | None = None
    key_antiquant_offset: TensorArg | None = None
    value_antiquant_scale: TensorArg | None = None
    value_antiquant_offset: TensorArg | None = None
    quant_scale2: TensorArg | None = None
    quant_offset2: TensorArg | None = None
    antiquant_mode: int = 0
    key_antiquant_mode: int = 0
    value_antiquant_mode: int = 0


class Unemulated(NamedTuple):
    """The tensors are refused by name. The rest means nothing without them."""

    deq_scale1: TensorArg | None = None
    quant_scale1: TensorArg | None = None
    deq_scale2: TensorArg | None = None
    dequant_scale_query: TensorArg | None = None
    key_rope_antiquant_scale: TensorArg | None = None
    query_padding_size: TensorArg | None = None
    kv_padding_size: TensorArg | None = None
    key_shared_prefix: TensorArg | None = None
    value_shared_prefix: TensorArg | None = None
    actual_shared_prefix_len: Shape | None = None
    q_start_idx: Shape | None = None
    kv_start_idx: Shape | None = None
    query_quant_mode: int = 0


class Results(NamedTuple):
    attention_out: TensorArg
    softmax_lse: TensorArg | None = None
