"""Attention in which a mask keeps or drops whole blocks of scores."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.core import Attended, Block, Scoring, attend, differentiate
from aclnn_py.operators.attention.layouts import heads_first, sizes_of
from aclnn_py.operators.attention.masks import UNLIMITED
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch, refused_in_phase_two
from aclnn_py.operators.kit.outputs import Output, like
from aclnn_py.operators.kit.refusal import Refusal, not_emulated
from aclnn_py.operators.kit.registry import operator

_KEY_BLOCK = 128
_DEFAULTS = {
    "qInputLayout": "TND",
    "kvInputLayout": "TND",
    "numKeyValueHeads": 1,
    "maskType": 0,
    "preTokens": UNLIMITED,
    "nextTokens": UNLIMITED,
}


class _Call(NamedTuple):
    query: TensorArg
    key: TensorArg
    value: TensorArg
    mask: TensorArg
    block: tuple[int, ...]
    # Each sample's own length, not a running total.
    lengths: tuple[int, ...] | None
    key_lengths: tuple[int, ...] | None
    layout: str
    key_layout: str
    key_heads: int
    scale: float

    def check(self) -> None:
        checks.require_dtype(dt.HALVES, self.query)
        checks.require_same_dtype(self.query, self.key, self.value)
        layouts = f"the layouts are {self.layout} and {self.key_layout}"
        known = self.layout == self.key_layout and self.layout in ("TND", "BNSD", "BSND")
        checks.require(known, f"{layouts}; both must be TND, or both BNSD")
        is_block = len(self.block) == 2 and min(self.block) > 0
        checks.require(is_block, f"blockShape is {list(self.block)}; it must be two positive sizes")
        checks.require_rank((4,), self.mask)
        if self.layout == "BSND":
            raise not_emulated("the layout BSND")

    def check_tiling(self, head_sizes: Sequence[int]) -> None:
        query, key = (sizes_of(each, self.layout, 0) for each in (self.query, self.key))
        sizes = f"the head size is {query.size}; it must be {checks.one_of(head_sizes)}"
        checks.require(query.size in head_sizes, sizes)
        shared = self.key_heads > 0 and query.heads % self.key_heads == 0
        checks.require(shared, f"{self.key_heads} key heads cannot serve {query.heads} query heads")
        wanted = query._replace(heads=self.key_heads, length=key.length).shape_in(self.layout)
        checks.require_shape(wanted, self.key, self.value)
        aligned = f"blockShape is {list(self.block)}; its second must be a multiple of {_KEY_BLOCK}"
        checks.require(self.block[1] % _KEY_BLOCK == 0, aligned)
        given = {self.lengths is not None, self.key_lengths is not None}
        both = "give both lists of lengths or, outside TND, neither"
        checks.require(given == {True} or (given == {False} and self.layout != "TND"), both)
        batch, longest = len(self.lengths or ()) if self.layout == "TND" else query.batch, []
        for lengths, room in ((self.lengths, query.length), (self.key_lengths, key.length)):
            lengths = (room,) * batch if lengths is None else lengths
            needed = sum(lengths) if self.layout == "TND" else max(lengths, default=0)
            fits = len(lengths) == batch and min(lengths, default=0) >= 0 and needed <= room
            checks.require(
                fits, f"the lengths {list(lengths)} do not fit {batch} samples in {room}"
            )
            longest.append(max(lengths, default=0))
        blocks = [-(-length // size) for length, size in zip(longest, self.block, strict=True)]
        checks.require_dtype((dt.INT8, dt.UINT8, dt.BOOL), self.mask)
        blocks = np.maximum(blocks, self.mask.shape[2:]).tolist()
        checks.require_shape((batch, query.heads, *blocks), self.mask)

    def samples(
        self, mask: Array, by_query: Sequence[Array], by_key: Sequence[Array]
    ) -> Iterator[tuple[Scoring, list[Array], list[Array]]]:
        for sample, kept in enumerate(mask):
            bias = functools.partial(self._bias, kept)
            queries = [self._part(each, self.lengths, sample) for each in by_query]
            keys = [self._part(each, self.key_lengths, sample) for each in by_key]
            yield Scoring(self.scale, self.query.dtype, bias=bias), queries, keys

    def _part(self, array: Array, lengths: Sequence[int] | None, sample: int) -> Array:
        array = heads_first(array, self.layout, 0)
        if self.layout == "TND" and lengths is not None:
            return array[:, :, sum(lengths[:sample]) : sum(lengths[: sample + 1])]
        return array[sample : sample + 1, :, : None if lengths is None else lengths[sample]]

    def _bias(self, kept: Array, block: Block) -> Array:
        rows, columns = (np.arange(each.start, each.stop) for each in block[2:])
        by_block = np.where(kept[block.heads], np.float32(0), np.float32(-np.inf))
        return by_block[:, rows[:, None] // self.block[0], columns // self.block[1]]


def _require_no_masking(mask: TensorArg | None, kind: int, before: int, after: int) -> None:
    checks.require(
        (mask, kind, before, after) == (None, 0, UNLIMITED, UNLIMITED),
        f"attenMaskOptional must be NULL, maskType 0, and preTokens and nextTokens {UNLIMITED}",
    )


def _sums_of(query: TensorArg) -> Output:
    return Output((*query.shape[:-1], 1), dt.FLOAT32)


def _forward_rule(chip: Chip, query: TensorArg, *others: Any) -> tuple[Output, Output | None]:
    return like(query), _sums_of(query) if others[-1] == 1 else None


@operator(
    "aclnnBlockSparseAttention",
    _forward_rule,
    out=2,
    dtypes=dt.HALVES,
    checks="main",
    note="BSND, and block tables",
    defaults={**_DEFAULTS, "innerPrecise": 0, "blockSize": 0, "softmaxLseFlag": 0},
)
def block_sparse_attention(
    chip: Chip,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    mask: TensorArg,
    further_mask: TensorArg | None,
    block: tuple[int, ...],
    lengths: tuple[int, ...] | None,
    key_lengths: tuple[int, ...] | None,
    table: TensorArg | None,
    layout: str,
    key_layout: str,
    key_heads: int,
    mask_type: int,
    scale: float,
    precision: int,
    page_size: int,
    before: int,
    after: int,
    gives_lse: int,
    out: TensorArg,
    lse: TensorArg | None,
) -> Launch:
    settings = block, lengths, key_lengths, layout, key_layout, key_heads, scale
    call = _Call(query, key, value, mask, *settings)
    call.check()
    checks.require(precision in (0, 1, 4), f"innerPrecise is {precision}; it must be 0, 1 or 4")
    if table is not None or page_size:
        raise not_emulated("a block table")
    checks.require(lse or gives_lse != 1, "softmaxLseOptional is asked for, but NULL", checks.LATE)
    lse = lse if gives_lse == 1 else None
    checks.require_output(like(query), out, status=checks.LATE)
    checks.require_output(_sums_of(query), lse, status=checks.LATE)
    try:
        _require_no_masking(further_mask, mask_type, before, after)
        in_float16 = precision == 1 and query.dtype is dt.BFLOAT16
        checks.require(not in_float16, "innerPrecise is 1, which bfloat16 cannot have; use 0")
        call.check_tiling((64, 128))
    except Refusal as refusal:
        return refused_in_phase_two(refusal)

    def kernel(q: Array, k: Array, v: Array, kept: Array) -> tuple[Array, Array]:
        result, logs = np.zeros_like(q), np.zeros(_sums_of(query).shape, np.float32)
        for scoring, (rows, into, log), keys in call.samples(kept, [q, result, logs], [k, v]):
            maxima, sums = attend(rows, keys[0], keys[1], scoring, into)
            log[...] = maxima + np.log(sums)
        return result, logs

    return Launch(kernel, [query, key, value, mask], [out, lse], needs_workspace=True)


def _backward_rule(chip: Chip, grad: TensorArg, *inputs: Any) -> tuple[Output, ...]:
    return tuple(map(like, inputs[:3]))


@operator(
    "aclnnBlockSparseAttentionGrad",
    _backward_rule,
    out=3,
    dtypes=dt.HALVES,
    checks="main",
    note="BSND",
    defaults=_DEFAULTS,
)
def block_sparse_attention_grad(
    chip: Chip,
    grad: TensorArg,
    query: TensorArg,
    key: TensorArg,
    value: TensorArg,
    out: TensorArg,
    lse: TensorArg,
    mask: TensorArg,
    further_mask: TensorArg | None,
    block: tuple[int, ...],
    lengths: tuple[int, ...] | None,
    key_lengths: tuple[int, ...] | None,
    layout: str,
    key_layout: str,
    key_heads: int,
    mask_type: int,
    scale: float,
    before: int,
    after: int,
    *gradients: TensorArg,
) -> Launch:
    settings = block, lengths, key_lengths, layout, key_layout, key_heads, scale
    call = _Call(query, key, value, mask, *settings)
    call.check()
    for model, alike in zip(
        (query, key, value, query, query), (*gradients, out, grad), strict=True
    ):
        checks.require_output(like(model), alike)
    checks.require_output(_sums_of(query), lse)
    _require_no_masking(further_mask, mask_type, before, after)
    checks.require(layout != "TND" or (lengths and key_lengths), "TND needs both lists of lengths")
    try:
        call.check_tiling((128,))
    except Refusal as refusal:
        return refused_in_phase_two(refusal)

    def kernel(kept: Array, q: Array, k: Array, v: Array, *saved: Array) -> list[Array]:
        results = dq, dk, dv = [np.zeros_like(each) for each in (q, k, v)]
        for scoring, rows, keys in call.samples(kept, [q, dq, *saved], [k, v, dk, dv]):
            attended = Attended(rows[2], rows[3], np.ones_like(rows[3]), rows[4])
            differentiate(rows[0], keys[0], keys[1], scoring, attended, [rows[1], *keys[2:]])
        return results

    return Launch(
        kernel, [mask, query, key, value, out, lse, grad], gradients, needs_workspace=True
    )
